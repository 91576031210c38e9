# All that building and testing acc2cuda needs, from conda-forge. With this sysroot, what is built
# runs wherever there is glibc 2.28. conda-forge's LLVM needs the C++ library of GCC 14, and
# nvcc cannot read that of 14.4 as C++11.
name: acc2cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - clangdev=22
  - clangxx=22
  - cmake>=3.25
  - compiler-rt=22
  - cuda-nvcc=12.9
  - cuda-nvtx-dev
  - gmock
  - gxx=14.2
  - libcurand-dev
  - lit=22
  - lld=22
  - llvmdev=22
  - make
  - ninja
  - python>=3.10
  - sysroot_linux-64=2.28
  - zlib
  - zstd-static
