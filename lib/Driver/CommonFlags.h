// The sets of flags that more than one program of a build gets.

#ifndef ACC2CUDA_LIB_DRIVER_COMMONFLAGS_H
#define ACC2CUDA_LIB_DRIVER_COMMONFLAGS_H

#include "acc2cuda/Driver/Commands.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

Arguments select(const Arguments &Flags, llvm::function_ref<bool(llvm::StringRef)> Wanted);

/// Flags that change the size or the meaning of types, so that every compiler must agree on them.
bool changesTypes(llvm::StringRef Flag);

bool isDebugBuild(const Options &Opts);

std::string quotedIncludesBeside(const Input &Source);

/// Sends a file's allocations to the runtime's heap. The header does it in assembly, which
/// link-time optimisation would part from the calls.
Arguments heapFlags(const Options &Opts);

/// For -acc-check, the compiler calls the checker at each access as it would ThreadSanitizer. These
/// follow the user's flags, because an optimiser moves accesses, and makes some up.
Arguments checkFlags(const Options &Opts, const Toolchain &Tools, Language Lang);

/// The runtime finds the line of a call such as `acc_copyin` in the line tables, so a file that
/// makes one gets them unless its flags say otherwise.
Arguments lineTableFlags(const Options &Opts, const Input &Source);

/// What turning OpenACC on means to every reader of the user's text.
Arguments openaccFlags(const Options &Opts, const Toolchain &Tools);

/// A file that asks to be CUDA counts on what nvcc includes, even where nvcc does not compile it.
Arguments cudaHeaderFlags(const Options &Opts, const Toolchain &Tools, Language Lang);

/// The user's flags for a file in Lang. GCC only warns of the other language's standard, so that
/// one command may name sources of both.
Arguments userFlags(const Options &Opts, Language Lang);

/// The flags for the user's text once it has been translated.
Arguments translatedFlags(const Options &Opts, const Toolchain &Tools, Language Lang);

/// What the host's compiler, by itself or behind nvcc, gets for a file with device code.
Arguments flagsForCudaFile(const Options &Opts, const Toolchain &Tools, const Input &Source);

/// The standard that nvcc takes in place of a -std= flag. It knows no GNU dialects and no C++23.
std::string standardForNvcc(llvm::StringRef Flag);

/// nvcc's flags for the device's arithmetic and code.
Arguments gpuFlags(const Options &Opts);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DRIVER_COMMONFLAGS_H
