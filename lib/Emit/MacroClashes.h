// Keeps the user's macros from replacing the names that generated code takes from the library.

#ifndef ACC2CUDA_LIB_EMIT_MACROCLASHES_H
#define ACC2CUDA_LIB_EMIT_MACROCLASHES_H

#include "acc2cuda/Source/SourceText.h"

#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

/// Cuda opens with the library's includes, and calls its namespace `acc2cuda` or Alias. Each name
/// of the library's that is also a macro of the user's gets another, there and in the library.
std::string avoidMacroClashes(llvm::StringRef Cuda, llvm::StringRef Alias,
                              const SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_MACROCLASHES_H
