// Reads the flags of NVIDIA's OpenACC compilers.

#ifndef ACC2CUDA_LIB_DRIVER_NVIDIAFLAGS_H
#define ACC2CUDA_LIB_DRIVER_NVIDIAFLAGS_H

#include "acc2cuda/Driver/Options.h"

namespace acc2cuda {

/// If Word is one of NVIDIA's flags, or a misspelling of one, applies it to Opts and gives GCC's
/// flags that stand for it. Its value may be the first of Rest, which is then taken too.
std::optional<Arguments> takeNvidiaFlag(llvm::StringRef Word, llvm::ArrayRef<std::string> &Rest,
                                        Options &Opts);

/// Applies the value of ACC2CUDA_TARGET.
void overrideTarget(llvm::StringRef Name, Options &Opts);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DRIVER_NVIDIAFLAGS_H
