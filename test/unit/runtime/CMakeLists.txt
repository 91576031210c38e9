# One set of tests for each backend, plain and under each sanitizer. Only the runtime is compiled
# more than once.

find_package(GTest REQUIRED)
cmake_path(SET runtime NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../../runtime)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options(-Wno-missing-field-initializers)
include_directories(${runtime} ${runtime}/include)
include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})

add_library(SampleTool MODULE SampleTool.c)
set_target_properties(SampleTool PROPERTIES C_STANDARD 90 C_EXTENSIONS OFF)
target_compile_options(SampleTool PRIVATE -pedantic)

add_library(RuntimeHarness OBJECT Harness.cpp)
add_library(RuntimeCases OBJECT DataTest.cpp MessageTest.cpp ModelTest.cpp PointerTest.cpp
                                QueueTest.cpp)
target_compile_definitions(RuntimeCases PRIVATE SAMPLE_TOOL="$<TARGET_FILE:SampleTool>")
target_link_libraries(RuntimeHarness PUBLIC GTest::gtest acc2cuda_rt_headers)
target_link_libraries(RuntimeCases PUBLIC GTest::gtest)

function(runtime_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILTER" USES)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${arg_USES} RuntimeHarness)
  add_dependencies(${name} SampleTool)
  add_test(NAME unit/${name} COMMAND ${name} --gtest_brief=1 --gtest_filter=*${arg_FILTER})
endfunction()

runtime_test(RuntimeTest EmulatorTest.cpp FootprintTest.cpp FutureTest.cpp
             USES RuntimeCases acc2cuda_rt_emulator)
add_library(RuntimeManagedCases OBJECT HeapTest.cpp)
target_link_libraries(RuntimeManagedCases PUBLIC GTest::gtest)
runtime_test(RuntimeManagedTest USES RuntimeManagedCases acc2cuda_rt_managed acc2cuda_rt_emulator)
# A shared GoogleTest allocates, and so starts the heap, before the harness has described the devices.
set_tests_properties(unit/RuntimeManagedTest PROPERTIES ENVIRONMENT ACC2CUDA_EMULATED_MEMORY=256)
runtime_test(RuntimePinnedTest HeapTest.cpp USES acc2cuda_rt_pinned acc2cuda_rt_emulator)
target_compile_definitions(RuntimePinnedTest PRIVATE PINNED)

# There the sanitizer's heap serves, which has no limit.
runtime_test(RuntimeManagedAddressTest FILTER -Heap.ItTakesNoMore*
             USES RuntimeManagedCases acc2cuda_rt_managed acc2cuda_rt_emulator -fsanitize=address)

if(CUDAToolkit_FOUND)
  add_library(RuntimeCudaCases OBJECT ClusterTest.cpp CudaTest.cpp)
  target_link_libraries(RuntimeCudaCases PUBLIC GTest::gtest)
endif()

get_target_property(core_sources acc2cuda_rt_core SOURCES)
get_target_property(standard_headers acc2cuda_rt_core PRECOMPILE_HEADERS)
get_target_property(emulator_sources acc2cuda_rt_emulator SOURCES)
list(FILTER emulator_sources INCLUDE REGEX "\\.cpp$")
list(REMOVE_ITEM emulator_sources emulator/streams.cpp)
list(APPEND core_sources emulator/streams.cpp)
list(TRANSFORM core_sources PREPEND ${runtime}/)
list(TRANSFORM emulator_sources PREPEND ${runtime}/)

foreach(sanitizer Address Thread)
  string(TOLOWER -fsanitize=${sanitizer} flags)
  if(sanitizer STREQUAL Address)
    list(APPEND flags -fsanitize=undefined -fno-sanitize-recover=all)
  endif()
  # clang-tidy need see each file only once.
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  set(core Runtime${sanitizer}Core)
  add_library(${core} OBJECT ${core_sources})
  target_precompile_headers(${core} PRIVATE ${standard_headers})
  target_compile_options(${core} PUBLIC ${flags} -O0 -g1)
  target_link_options(${core} PUBLIC ${flags})

  runtime_test(Runtime${sanitizer}Test ${emulator_sources} FILTER -Scale.*
               USES ${core} RuntimeCases)
  if(CUDAToolkit_FOUND)
    get_target_property(cuda_sources acc2cuda_rt_cuda SOURCES)
    list(FILTER cuda_sources INCLUDE REGEX "\\.cpp$")
    list(REMOVE_ITEM cuda_sources cuda/driver.cpp)
    list(APPEND cuda_sources heap/heap.cpp heap/managed.cpp)
    list(TRANSFORM cuda_sources PREPEND ${runtime}/)
    runtime_test(RuntimeCuda${sanitizer}Test ${cuda_sources} FILTER -Scale.*
                 USES ${core} Runtime${sanitizer}FakeCuda RuntimeCases RuntimeCudaCases)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    add_library(Runtime${sanitizer}FakeCuda OBJECT FakeCuda.cpp)
    target_link_libraries(Runtime${sanitizer}FakeCuda PRIVATE ${core})
  endif()
endforeach()
