// Prints trees: the user's files with their directives carried out, and the kernels. It decides
// nothing, and cannot fail.

#ifndef ACC2CUDA_EMIT_EMIT_H
#define ACC2CUDA_EMIT_EMIT_H

#include "acc2cuda/IR/CodegenOptions.h"
#include "acc2cuda/IR/Tree.h"

namespace acc2cuda {

struct Output {
  /// C++: the whole file. C: the kernels, the routines and the launchers.
  std::string Cuda;
  /// C only.
  std::string HostC;
  bool HasDeviceCode = false;
  /// By the kernel's first token.
  std::map<TokenIndex, std::string> KernelNames;
};

/// M has one tree for each function's text.
Output emit(const Program &P, const Module &M, const CodegenOptions &Options);

/// A line for each node, with all the text that the node adds to the output.
std::string dump(const Program &P, const Module &M, const CodegenOptions &Options);

/// Gives the same string for two routines, or for the device sides of two constructs, just if they
/// print alike.
using TextKey = std::function<std::string(const Node &)>;
TextKey makeTextKey(const Program &P, const CodegenOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_EMIT_EMIT_H
