// Finds the user's lines that lead to an instruction.

#ifndef ACC2CUDA_LIB_NVPTX_PLACES_H
#define ACC2CUDA_LIB_NVPTX_PLACES_H

#include "Steps.h"

namespace acc2cuda {

/// A place in a function, which may have been inlined.
struct Frame {
  Position Where;
  std::string Function;
  bool IsUsers = false;
};

class Places {
public:
  explicit Places(const NvptxOptions &Options) : Options(Options) {}

  /// Innermost first.
  std::vector<Frame> framesOf(const llvm::Instruction &I);

private:
  /// The name by which the translator knows one of the user's files, or nothing.
  const std::string &userFileAt(llvm::StringRef Path);

  const NvptxOptions &Options;
  llvm::StringMap<std::string> Known;
};

/// Qualified, without parameters or a template's arguments.
std::string shortName(llvm::StringRef Symbol);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_NVPTX_PLACES_H
