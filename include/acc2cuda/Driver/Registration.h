// Ties device code that Clang compiled to the host's object.

#ifndef ACC2CUDA_DRIVER_REGISTRATION_H
#define ACC2CUDA_DRIVER_REGISTRATION_H

#include "acc2cuda/Nvptx/DeviceImage.h"

#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

/// What to append to the host's assembly: the module of acc2cuda/host/module.h, and the fat binary
/// at a path, unless that is empty.
std::string registrationOf(const DeviceImage &Image, llvm::StringRef HostAssembly,
                           llvm::StringRef FatBinary);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_REGISTRATION_H
