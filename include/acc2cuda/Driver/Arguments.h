// A command line as a list of words, and as a shell would take it.

#ifndef ACC2CUDA_DRIVER_ARGUMENTS_H
#define ACC2CUDA_DRIVER_ARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace acc2cuda {

using Arguments = std::vector<std::string>;

void append(Arguments &To, const Arguments &More);

bool startsWithAny(llvm::StringRef Word, llvm::ArrayRef<llvm::StringRef> Prefixes);

std::string quoteForShell(llvm::StringRef Word);

/// One line that a shell would run.
std::string showCommand(const Arguments &Command);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_ARGUMENTS_H
