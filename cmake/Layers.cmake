# Finds Clang and defines how a layer of the translator, and its unit test, are declared.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

add_library(acc2cudaLLVM INTERFACE)
target_include_directories(acc2cudaLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(acc2cudaLLVM INTERFACE LLVM)

add_library(acc2cudaClang INTERFACE)
target_link_libraries(acc2cudaClang INTERFACE clang-cpp acc2cudaLLVM)

# acc2cuda_layer(<Name> <sources>... [USES <layers>...]) builds lib/<Name> as acc2cuda<Name>.
function(acc2cuda_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  list(TRANSFORM arg_USES PREPEND acc2cuda)
  add_library(acc2cuda${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(acc2cuda${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(acc2cuda${name} PUBLIC -Wno-missing-field-initializers)
  target_link_libraries(acc2cuda${name} PUBLIC acc2cudaLLVM ${arg_USES})
endfunction()

# acc2cuda_unit_test(<Name> <sources>... [USES <targets>...]) adds a GoogleTest program.
function(acc2cuda_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  find_package(GTest REQUIRED)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main ${arg_USES})
  add_test(NAME unit/${name} COMMAND ${name} --gtest_brief=1)
endfunction()
