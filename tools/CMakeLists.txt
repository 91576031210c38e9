# One executable, and links that give it the names of the other programs.

add_executable(acc2cuda Compiler.cpp DeviceCode.cpp Info.cpp Main.cpp Translator.cpp)
target_compile_definitions(acc2cuda PRIVATE ACC2CUDA_VERSION="${PROJECT_VERSION}")
# The linker keeps the first copy of each inline function, which is one of these files'.
target_compile_options(acc2cuda PRIVATE $<$<CONFIG:>:-O1>)
target_link_libraries(acc2cuda PRIVATE acc2cudaDriver acc2cudaNvptx acc2cudaReport acc2cudaTranslate
                      acc2cudaClang)
if(ACC2CUDA_STATIC_LLVM)
  set_target_properties(acc2cuda PROPERTIES ACC2CUDA_STATIC_LLVM ON)
  target_link_options(acc2cuda PRIVATE LINKER:--gc-sections,--as-needed)
else()
  set_target_properties(acc2cuda PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
endif()
install(TARGETS acc2cuda DESTINATION bin)

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(name acc2cuda-cc acc2cuda-c++ acc2cuda-info)
  file(CREATE_LINK acc2cuda ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} SYMBOLIC)
  install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} DESTINATION bin)
endforeach()

# NVIDIA's names have a folder of their own, which is on PATH only where a user puts it.
set(nvidia_names libexec/acc2cuda/nvhpc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${nvidia_names})
foreach(name nvc nvc++ pgcc pgc++)
  file(CREATE_LINK ../../../bin/acc2cuda ${PROJECT_BINARY_DIR}/${nvidia_names}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${nvidia_names}/${name} DESTINATION ${nvidia_names})
endforeach()

# The parser's own headers lie in the same place in the build tree and in an installation.
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
set(stand_ins ${PROJECT_SOURCE_DIR}/lib/Driver/stand-ins)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/acc2cuda)
file(CREATE_LINK ${clang_headers} ${PROJECT_BINARY_DIR}/lib/acc2cuda/include SYMBOLIC)
file(CREATE_LINK ${stand_ins} ${PROJECT_BINARY_DIR}/lib/acc2cuda/stand-ins SYMBOLIC)
set(device_library ${PROJECT_SOURCE_DIR}/runtime/device)
file(CREATE_LINK ${device_library} ${PROJECT_BINARY_DIR}/lib/acc2cuda/device SYMBOLIC)

set(other_machines "altivec|hexagon|hvx|hlsl|lasx|lsx|msa|opencl|riscv|sifive|andes|vecintrin|velintrin|wasm")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  string(APPEND other_machines "|arm")
endif()
install(DIRECTORY ${clang_headers}/ DESTINATION lib/acc2cuda/include
  REGEX "/include/(${other_machines}|__clang_(cuda|hip)|fuzzer|orc|profile|xray|[a-z_]+_wrappers)" EXCLUDE)
install(DIRECTORY ${stand_ins} ${device_library} DESTINATION lib/acc2cuda)
