# The runtime libraries, each whole in itself, and their headers. A program links one of them:
#
#   lib/libacc2cuda_rt_cuda.a      -lcudart_static -lstdc++ -lm -pthread -ldl -lrt
#   lib/libacc2cuda_rt_emulator.a  -lstdc++ -lm -pthread -ldl
#   lib/libacc2cuda_rt_host.a      -lstdc++ -lm -pthread -ldl
#
# The drivers link a shared library to lib/libacc2cuda_cuda.so or its like instead.
#
# For -gpu=managed or -gpu=pinned, every file is compiled with `-include acc2cuda/heap.h`, and
# lib/libacc2cuda_rt_managed.a or lib/libacc2cuda_rt_pinned.a is linked before the runtime. So is
# lib/libacc2cuda_rt_check.a for -acc-check.

find_package(Threads REQUIRED)
find_library(ACC2CUDA_BOOST_CONTEXT libboost_context.a REQUIRED)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include/acc2cuda-rt
     SYMBOLIC)

add_library(acc2cuda_rt_headers INTERFACE)
target_include_directories(acc2cuda_rt_headers INTERFACE include)
target_link_libraries(acc2cuda_rt_headers INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

# Every program pays for the runtime's speed, so it is optimised unless Debug is asked for.
add_compile_options($<$<CONFIG:>:-O2> -Wno-missing-field-initializers)
include_directories(.)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

file(GLOB core_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     core/*.cpp tools/*.cpp)
add_library(acc2cuda_rt_core OBJECT ${core_sources})
target_link_libraries(acc2cuda_rt_core PUBLIC acc2cuda_rt_headers)

add_library(acc2cuda_rt_curand OBJECT curand/xorwow.cpp)
target_link_libraries(acc2cuda_rt_curand PUBLIC acc2cuda_rt_headers)
target_include_directories(acc2cuda_rt_curand SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

function(acc2cuda_runtime backend)
  add_library(acc2cuda_rt_${backend} STATIC ${ARGN} $<TARGET_OBJECTS:acc2cuda_rt_core>
              $<TARGET_OBJECTS:acc2cuda_rt_curand>)
  target_link_libraries(acc2cuda_rt_${backend} PUBLIC acc2cuda_rt_headers)

  # It names no CUDA library: the user's library brings that of its own toolkit.
  set(objects ${ARGN})
  list(FILTER objects INCLUDE REGEX "\\.o$")
  list(TRANSFORM objects PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
  add_library(acc2cuda_${backend} SHARED $<TARGET_OBJECTS:acc2cuda_rt_${backend}>
              $<TARGET_OBJECTS:acc2cuda_rt_core> $<TARGET_OBJECTS:acc2cuda_rt_curand>)
  add_dependencies(acc2cuda_${backend} acc2cuda_rt_${backend})
  target_link_libraries(acc2cuda_${backend} PRIVATE acc2cuda_rt_headers ${objects})
  target_link_options(acc2cuda_${backend} PRIVATE LINKER:-z,nodelete
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
endfunction()

acc2cuda_runtime(host host/backend.cpp)

# Boost's context switch goes into the archive, so that a program needs no Boost to link.
execute_process(COMMAND ${CMAKE_AR} t ${ACC2CUDA_BOOST_CONTEXT} OUTPUT_VARIABLE members
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "(make|jump|ontop)_[^\n]*\\.o" context_objects "${members}")
add_custom_command(OUTPUT ${context_objects}
                   COMMAND ${CMAKE_AR} x ${ACC2CUDA_BOOST_CONTEXT} ${context_objects}
                   DEPENDS ${ACC2CUDA_BOOST_CONTEXT})
acc2cuda_runtime(emulator emulator/backend.cpp emulator/faults.cpp emulator/streams.cpp
                 emulator/targets.cpp emulator/threads.cpp emulator/watchdog.cpp ${context_objects})

add_library(acc2cuda_rt_check STATIC check/areas.cpp check/checker.cpp check/device.cpp
            check/hooks.cpp check/kernel.cpp check/mirrors.cpp check/queues.cpp check/report.cpp
            check/strays.cpp)
target_link_libraries(acc2cuda_rt_check PUBLIC acc2cuda_rt_headers)

if(CUDAToolkit_FOUND)
  acc2cuda_runtime(cuda cuda/backend.cpp cuda/copies.cpp cuda/graph.cpp cuda/modules.cpp
                   cuda/nvtx.cpp cuda/output.cpp cuda/parallel_copy.cpp cuda/teardown.cpp)
  target_link_libraries(acc2cuda_rt_cuda PUBLIC CUDA::cudart_static)
endif()

add_library(acc2cuda_rt_heap OBJECT heap/entry_points.cpp heap/heap.cpp)
target_link_libraries(acc2cuda_rt_heap PUBLIC acc2cuda_rt_headers)
foreach(kind managed pinned)
  add_library(acc2cuda_rt_${kind} STATIC heap/${kind}.cpp $<TARGET_OBJECTS:acc2cuda_rt_heap>)
  target_link_libraries(acc2cuda_rt_${kind} PUBLIC acc2cuda_rt_headers)
endforeach()
