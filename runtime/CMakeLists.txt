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
target_precompile_headers(acc2cuda_rt_core PRIVATE <algorithm> <atomic> <deque> <functional> <map>
                          <memory> <mutex> <optional> <ranges> <set> <span> <string> <vector>)

add_library(acc2cuda_rt_curand OBJECT curand/xorwow.cpp)
target_link_libraries(acc2cuda_rt_curand PUBLIC acc2cuda_rt_headers)
target_include_directories(acc2cuda_rt_curand SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

function(acc2cuda_runtime backend)
  add_library(acc2cuda_rt_${backend} STATIC ${ARGN} $<TARGET_OBJECTS:acc2cuda_rt_core>
              $<TARGET_OBJECTS:acc2cuda_rt_curand>)
  target_link_libraries(acc2cuda_rt_${backend} PUBLIC acc2cuda_rt_headers)

  # It names no CUDA library: the user's library brings that of its own toolkit.
  add_library(acc2cuda_${backend} SHARED $<TARGET_OBJECTS:acc2cuda_rt_${backend}>
              $<TARGET_OBJECTS:acc2cuda_rt_core> $<TARGET_OBJECTS:acc2cuda_rt_curand>)
  add_dependencies(acc2cuda_${backend} acc2cuda_rt_${backend})
  target_link_libraries(acc2cuda_${backend} PRIVATE acc2cuda_rt_headers)
  target_link_options(acc2cuda_${backend} PRIVATE LINKER:-z,nodelete
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
endfunction()

acc2cuda_runtime(host host/backend.cpp)

acc2cuda_runtime(emulator emulator/backend.cpp emulator/context.cpp emulator/faults.cpp
                 emulator/streams.cpp emulator/targets.cpp emulator/threads.cpp
                 emulator/watchdog.cpp)

add_library(acc2cuda_rt_check STATIC check/areas.cpp check/checker.cpp check/device.cpp
            check/hooks.cpp check/kernel.cpp check/mirrors.cpp check/queues.cpp check/report.cpp
            check/strays.cpp)
target_link_libraries(acc2cuda_rt_check PUBLIC acc2cuda_rt_headers)

if(CUDAToolkit_FOUND)
  file(GLOB cuda_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS cuda/*.cpp)
  acc2cuda_runtime(cuda ${cuda_sources})
  target_link_libraries(acc2cuda_rt_cuda PUBLIC CUDA::cudart_static)
endif()

add_library(acc2cuda_rt_heap OBJECT heap/entry_points.cpp heap/heap.cpp)
target_link_libraries(acc2cuda_rt_heap PUBLIC acc2cuda_rt_headers)
foreach(kind managed pinned)
  add_library(acc2cuda_rt_${kind} STATIC heap/${kind}.cpp $<TARGET_OBJECTS:acc2cuda_rt_heap>)
  target_link_libraries(acc2cuda_rt_${kind} PUBLIC acc2cuda_rt_headers)
endforeach()
