// The flags of NVIDIA's OpenACC compilers.

#ifndef ACC2CUDA_LIB_DRIVER_NVIDIAFLAGS_H
#define ACC2CUDA_LIB_DRIVER_NVIDIAFLAGS_H

#include "acc2cuda/Driver/Options.h"

namespace acc2cuda {

/// If Flag is one of NVIDIA's, or a misspelling of one, applies it to Opts and gives the host
/// compiler's flags that stand for it.
std::optional<Arguments> takeNvidiaFlag(llvm::StringRef Flag, Options &Opts);

/// Applies the value of ACC2CUDA_TARGET.
void overrideTarget(llvm::StringRef Name, Options &Opts);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DRIVER_NVIDIAFLAGS_H
