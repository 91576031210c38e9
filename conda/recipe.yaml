# rattler-build build --recipe conda --channel conda-forge
package:
  name: acc2cuda
  version: 0.1.0

source:
  path: ..

build:
  script:
    - export ACC2CUDA_CONDA=$BUILD_PREFIX
    - unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    - cmake -B build -G Ninja --toolchain cmake/Conda.cmake -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build --prefix $PREFIX --strip
  # Nothing in the package looks for a library in the environment.
  dynamic_linking:
    binary_relocation: false

requirements:
  # LLVM is linked in, and the runtime takes the user's toolkit, so none of these is needed later.
  build:
    - clangdev 22.*
    - clangxx 22.*
    - cmake >=3.25
    - cuda-nvcc 12.9.*
    - cuda-nvtx-dev
    - gxx 14.2.*
    - libcurand-dev
    - lld 22.*
    - llvmdev 22.*
    - ninja
    - sysroot_linux-64 2.28.*
    - zlib
    - zstd-static
  run:
    - __glibc >=2.28

tests:
  - script:
      - acc2cuda-cc -acc=emulate -O2 $PREFIX/share/doc/acc2cuda/examples/jacobi.c -o jacobi
      - ./jacobi
    requirements:
      run:
        - gxx

about:
  summary: Translates OpenACC into readable CUDA
