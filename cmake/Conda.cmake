# A toolchain file for conda-forge's Clang, sysroot and libraries, in the folder $ACC2CUDA_CONDA.

set(ACC2CUDA_CONDA $ENV{ACC2CUDA_CONDA} CACHE PATH "The environment that environment.yml describes")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ACC2CUDA_CONDA)

set(CMAKE_C_COMPILER ${ACC2CUDA_CONDA}/bin/clang)
set(CMAKE_CXX_COMPILER ${ACC2CUDA_CONDA}/bin/clang++)
# Clang's configuration there would make every program look for its libraries in the environment.
file(GLOB sysroot ${ACC2CUDA_CONDA}/*-conda-linux-gnu/sysroot)
set(CMAKE_C_FLAGS_INIT "--no-default-config --sysroot=${sysroot}")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -fuse-ld=lld)
endforeach()
set(CMAKE_BUILD_RPATH ${ACC2CUDA_CONDA}/lib)

set(CMAKE_PREFIX_PATH ${ACC2CUDA_CONDA})
set(CMAKE_LIBRARY_PATH ${sysroot}/usr/lib64)
set(CUDAToolkit_ROOT ${ACC2CUDA_CONDA})
set(ACC2CUDA_SELF_CONTAINED ON CACHE BOOL "")
