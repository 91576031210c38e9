# All that building and testing acc2cuda needs, from conda-forge. With this sysroot, what is built
# runs wherever there is glibc 2.28.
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
  - cuda-cudart-dev=12
  - cuda-cudart-static=12
  - cuda-nvcc=12
  - cuda-nvtx-dev=12
  - gmock
  - gxx=12
  - libcurand-dev
  - lit=22
  - lld=22
  - llvmdev=22
  - ninja
  - python
  - sysroot_linux-64=2.28
  - zlib
  - zstd-static
