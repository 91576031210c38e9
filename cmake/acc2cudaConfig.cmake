# What find_package(acc2cuda) reads in an installation. It defines acc2cuda_enable().

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(acc2cuda_FOUND FALSE)
  set(acc2cuda_NOT_FOUND_MESSAGE "acc2cuda needs CMake 3.21 or later.")
  return()
endif()

get_filename_component(_acc2cuda_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY ACC2CUDA_PREFIX "${_acc2cuda_prefix}")

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/Enable.cmake")
cmake_policy(POP)
