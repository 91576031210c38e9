// Lets the parser ask the host's compiler about code that Clang cannot read.

#ifndef ACC2CUDA_DRIVER_HOSTQUESTIONS_H
#define ACC2CUDA_DRIVER_HOSTQUESTIONS_H

#include "acc2cuda/Driver/Toolchain.h"

namespace acc2cuda {

/// Host, able to answer for one source too. Each question runs the compiler at most once.
HostPreprocessor answeringFor(HostPreprocessor Host, const Options &Opts, const Toolchain &Tools,
                              const Input &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_HOSTQUESTIONS_H
