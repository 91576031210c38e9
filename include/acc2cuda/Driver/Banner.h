// The comment that opens a generated file.

#ifndef ACC2CUDA_DRIVER_BANNER_H
#define ACC2CUDA_DRIVER_BANNER_H

#include "acc2cuda/Driver/Toolchain.h"

namespace acc2cuda {

/// Where a C file's host half goes, beside its kernels.
std::string hostHalfPath(llvm::StringRef CudaPath);

/// Names the source and gives the shell commands that build a program from CudaPath.
std::string makeBanner(const Options &Opts, const Toolchain &Tools, const Input &Source,
                       const Translation &Result, const std::string &CudaPath);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_BANNER_H
