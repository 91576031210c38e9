# Finds the CUDA Toolkit, without which only the runtime for GPUs is left out. That runtime
# links with every toolkit from 12.0 on, whichever it was built with.

# For a project that requires CMake 3.25, the module of 3.25.1 (Debian 12's) marks nvToolsExt as
# deprecated, and fails because CUDA 13 has no such library.
set(required_cmake ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit 12 QUIET)
set(CMAKE_MINIMUM_REQUIRED_VERSION ${required_cmake})

if(NOT CUDAToolkit_FOUND)
  message(STATUS "CUDA Toolkit 12 or later was not found, so there will be no runtime for -acc=gpu")
endif()
