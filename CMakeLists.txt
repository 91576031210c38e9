cmake_minimum_required(VERSION 3.25)
project(acc2cuda VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# libstdc++ 12 uses a deprecated function of its own in std::stable_sort, and Clang reports it.
add_compile_options(-Wall -Wextra -Werror $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

include(cmake/Layers.cmake)
include(CTest)

foreach(dir lib/Source lib/Directive lib/Program lib/Analysis lib/Frontend lib/Plan lib/Emit
            lib/Report lib/Translate lib/Driver runtime tools test)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${dir}/CMakeLists.txt)
    add_subdirectory(${dir})
  endif()
endforeach()
