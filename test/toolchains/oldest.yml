# The oldest of each tool that an installed acc2cuda works with.
name: acc2cuda-oldest
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-nvcc=12.0
  - gxx_linux-64=8
  - sysroot_linux-64=2.28
