# Every test, in four kinds that `ctest -R` can pick: unit/, translate, run/ and integration/.

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list IN LISTS unit_tests)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

find_program(ACC2CUDA_LIT NAMES lit lit-${LLVM_VERSION_MAJOR} llvm-lit
             HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_program(ACC2CUDA_FILECHECK FileCheck
             HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)
cmake_path(GET ACC2CUDA_FILECHECK PARENT_PATH test_tools)
function(acc2cuda_lit_test name)
  add_test(NAME ${name}
           COMMAND ${ACC2CUDA_LIT} --succinct --verbose --no-progress-bar --workers 1
                   --param build=${PROJECT_BINARY_DIR} --param llvm=${test_tools}
                   --param cmake=${CMAKE_COMMAND} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set_tests_properties(${name} PROPERTIES COST 100)
endfunction()
acc2cuda_lit_test(translate)
acc2cuda_lit_test(integration)

file(GLOB topics CONFIGURE_DEPENDS LIST_DIRECTORIES true run/*)
foreach(folder IN LISTS topics ITEMS ${PROJECT_SOURCE_DIR}/examples)
  cmake_path(GET folder FILENAME topic)
  if(NOT IS_DIRECTORY ${folder})
    continue()
  endif()
  set(run_programs ${CMAKE_CURRENT_SOURCE_DIR}/run-programs ${folder} --jobs 1
                   --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_test(NAME run/emulate/${topic} COMMAND ${run_programs} --target emulate)
  if(TARGET acc2cuda_rt_cuda)
    add_test(NAME run/gpu/${topic} COMMAND ${run_programs} --target gpu --gpu-optional)
    set_tests_properties(run/gpu/${topic} PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endforeach()

add_test(NAME run/multicore
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-programs run/kernels run/atomics --jobs 1
                 --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} --target multicore --flags=-O0
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(run/multicore PROPERTIES ENVIRONMENT ACC_NUM_CORES=3)
add_test(NAME run/emulate/random
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/random/run 1-260 --reach --jobs 1
                 --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME run/emulate/random-passes
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/random/run 261-308 --disable-passes --batch 8 --jobs 1
                 --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME run/emulate/random-clang
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/random/run 309-324 --flags=-acc-device-compiler=clang
                 --jobs 1 --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_test(NAME run/emulate/bench
         COMMAND ${PROJECT_SOURCE_DIR}/bench/run --emulate --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                 --out ${CMAKE_CURRENT_BINARY_DIR}/bench)
