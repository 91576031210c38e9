cmake_minimum_required(VERSION 3.25)
project(acc2cuda VERSION 0.1.0 DESCRIPTION "Translates OpenACC into readable CUDA" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The build tree is laid out as an installation is, so the programs find their files in either.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# libstdc++ 12 uses a deprecated function of its own in std::stable_sort, and Clang reports it.
add_compile_options(-Wall -Wextra $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  include(CTest)
  # A warning of some other compiler should not stop a build that is only to be installed.
  if(BUILD_TESTING)
    add_compile_options(-Werror)
  endif()
endif()

include(cmake/Cuda.cmake)
include(cmake/Layers.cmake)

# Each layer uses only those before it.
foreach(layer Source Directive Program HostExpr Analysis Parser DeviceCode Frontend IR Check Lower
              Emit Passes Translate Nvptx Report Driver)
  add_subdirectory(lib/${layer})
endforeach()
add_subdirectory(tools)
add_subdirectory(runtime)

get_directory_property(runtime_libraries DIRECTORY runtime BUILDSYSTEM_TARGETS)
list(FILTER runtime_libraries INCLUDE REGEX
     "^acc2cuda_(rt_)?(host|emulator|cuda|managed|pinned|check)$")

# Everything that a user's build needs, and no tests.
add_custom_target(acc2cuda-programs)
add_dependencies(acc2cuda-programs acc2cuda ${runtime_libraries})

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packaging.cmake)
  if(BUILD_TESTING)
    add_subdirectory(test)
  endif()
else()
  set_property(GLOBAL PROPERTY ACC2CUDA_PREFIX ${PROJECT_BINARY_DIR})
  include(cmake/Enable.cmake)
endif()
