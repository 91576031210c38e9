set(runtime ${PROJECT_SOURCE_DIR}/runtime)
set(portable_sources Grid.cpp LanguageTest.cpp LoopTest.cpp TeamTest.cpp)

# Grid.cpp stands in for the rest of the runtime.
acc2cuda_unit_test(DeviceTest ${portable_sources} ElementaryTest.cpp EmulatorTest.cpp
                   ${runtime}/emulator/context.cpp ${runtime}/emulator/threads.cpp
                   USES acc2cuda_rt_headers)
target_include_directories(DeviceTest PRIVATE ${runtime} ${runtime}/emulator)

add_test(NAME unit/DeviceTest/shuffled COMMAND DeviceTest --gtest_brief=1)
set_tests_properties(unit/DeviceTest/shuffled PROPERTIES ENVIRONMENT ACC2CUDA_SHUFFLE=7)

# The header is C++11, needs no system header, and survives the macros that builds often define.
add_test(NAME unit/DeviceTest/standalone
         COMMAND ${CMAKE_CXX_COMPILER} -x c++ -std=c++11 -nostdinc -fsyntax-only -Wall -Wextra -Werror
                 -DN=1 -DM=1 -DT=1 -DI=1 -include acc2cuda/device.h
                 -include acc2cuda/device/long_double_math.h -include acc2cuda/device/print.h
                 -I${runtime}/include /dev/null)

# The same kernels for a GPU. The program reports itself skipped where there is none.
if(CUDAToolkit_FOUND)
  find_package(GTest REQUIRED)
  get_target_property(gtest_headers GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
  foreach(source IN LISTS portable_sources)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${source}.gpu.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -x cu -std=c++20 -arch=sm_75 -Werror all-warnings
              -Xcompiler=-idirafter${gtest_headers}
              -I${runtime}/include -MD -MF ${object}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source}
              -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d)
    list(APPEND gpu_objects ${object})
  endforeach()
  add_executable(DeviceGpuTest ${gpu_objects})
  set_target_properties(DeviceGpuTest PROPERTIES LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(DeviceGpuTest PRIVATE GTest::gtest CUDA::cudart_static)
  add_test(NAME unit/DeviceGpuTest COMMAND DeviceGpuTest --gtest_brief=1)
  set_tests_properties(unit/DeviceGpuTest PROPERTIES SKIP_RETURN_CODE 77)
endif()
