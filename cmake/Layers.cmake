# Finds Clang and defines how a layer of the translator, and its unit test, are declared.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

# Linked statically, the translator starts sooner and runs where there is no LLVM.
if(EXISTS ${LLVM_LIBRARY_DIR}/libclangSema.a AND EXISTS ${LLVM_LIBRARY_DIR}/libLLVMSupport.a)
  set(have_static_llvm ON)
endif()
option(ACC2CUDA_STATIC_LLVM "Link Clang and LLVM into the translator" ${have_static_llvm})
option(ACC2CUDA_SELF_CONTAINED "Link zlib, zstd and the C++ library into it too" OFF)

if(ACC2CUDA_STATIC_LLVM)
  # Clang's own targets would bring the shared LLVM with them, so the archives are named directly.
  set(static_clang CodeGen Tooling Format Frontend Driver Options Serialization Parse Sema APINotes
      AnalysisLifetimeSafety Analysis Edit ASTMatchers AST ToolingInclusions ToolingCore Rewrite
      Support Lex Basic)
  list(TRANSFORM static_clang REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
  execute_process(
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles
            frontendopenmp frontendhlsl frontenddriver windowsdriver option object plugins
            nvptx passes linker irreader coverage
    OUTPUT_VARIABLE static_llvm COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(static_llvm UNIX_COMMAND "${static_llvm}")
  list(PREPEND static_llvm ${static_clang})
  list(JOIN static_llvm , static_llvm)
  set(static_llvm $<LINK_GROUP:RESCAN,${static_llvm}>)
  if(ACC2CUDA_SELF_CONTAINED)
    find_library(ACC2CUDA_ZLIB libz.a REQUIRED)
    find_library(ACC2CUDA_ZSTD libzstd.a REQUIRED)
    list(APPEND static_llvm ${ACC2CUDA_ZLIB} ${ACC2CUDA_ZSTD} -static-libstdc++ -static-libgcc)
  else()
    list(APPEND static_llvm $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB>
         $<TARGET_NAME_IF_EXISTS:zstd::libzstd_shared>)
  endif()
  list(APPEND static_llvm -pthread ${CMAKE_DL_LIBS})
endif()

# A program chooses by its ACC2CUDA_STATIC_LLVM property; the unit tests link sooner without it.
set(is_static $<BOOL:$<TARGET_PROPERTY:ACC2CUDA_STATIC_LLVM>>)

add_library(acc2cudaLLVM INTERFACE)
target_include_directories(acc2cudaLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(acc2cudaLLVM INTERFACE "$<${is_static}:${static_llvm}>"
                      $<$<NOT:${is_static}>:LLVM>)

add_library(acc2cudaClang INTERFACE)
target_link_libraries(acc2cudaClang INTERFACE $<$<NOT:${is_static}>:clang-cpp> acc2cudaLLVM)

# acc2cuda_layer(<Name> [USES <layers>...]) builds lib/<Name> as acc2cuda<Name>.
function(acc2cuda_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  list(TRANSFORM arg_USES PREPEND acc2cuda)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(acc2cuda${name} STATIC ${sources})
  target_include_directories(acc2cuda${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(acc2cuda${name} PUBLIC -Wno-missing-field-initializers
                         PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wreserved-identifier>)
  # Users run the default build, and Clang's own code may be linked to these copies of its inlines.
  target_compile_options(acc2cuda${name} PRIVATE $<$<CONFIG:>:-O1>)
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
