// Writes output so that nothing is lost: whole or not at all, and never over an input.

#ifndef ACC2CUDA_DRIVER_FILES_H
#define ACC2CUDA_DRIVER_FILES_H

#include "acc2cuda/Driver/Arguments.h"

#include "llvm/Support/Error.h"

namespace acc2cuda {

struct OutputFile {
  /// "-" is standard output.
  std::string Path;
  std::string Text;
};

/// No file is replaced until all have been written.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files);

llvm::Expected<std::string> readFile(const std::string &Path);

/// A path to the text, which lasts as long as this process and which its children can read.
llvm::Expected<std::string> holdInMemory(std::string Text);

/// Fails if Output is one of Inputs under any name.
llvm::Error checkIsNoInput(llvm::StringRef Output, llvm::ArrayRef<std::string> Inputs);

/// Path, whose folder is kept, with another ending in place of its extension.
std::string withEnding(llvm::StringRef Path, llvm::StringRef Ending);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_FILES_H
