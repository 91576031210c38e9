# Executables, a static library and a shared one. SOURCE, a git URL, makes it fetch acc2cuda.
cmake_minimum_required(VERSION 3.25)
project(user C CXX)

if(SOURCE)
  include(FetchContent)
  FetchContent_Declare(acc2cuda GIT_REPOSITORY "${SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(acc2cuda)
else()
  find_package(acc2cuda 0.1 REQUIRED)
endif()

add_library(scale STATIC src/scale.c src/times.c src/squares.c)
target_include_directories(scale PUBLIC include)
acc2cuda_enable(scale)

add_library(total SHARED src/total.cpp)
target_include_directories(total PUBLIC include)
target_compile_features(total PRIVATE cxx_std_20)
acc2cuda_enable(total FLAGS -Minfo=accel)

add_executable(program src/main.c)
target_link_libraries(program PRIVATE scale total)
acc2cuda_enable(program)

add_executable(plain src/plain.c)
target_link_libraries(plain PRIVATE $<BUILD_INTERFACE:scale>)
