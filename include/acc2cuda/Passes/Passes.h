// The passes, each from trees to trees.

#ifndef ACC2CUDA_PASSES_PASSES_H
#define ACC2CUDA_PASSES_PASSES_H

#include "acc2cuda/IR/CodegenOptions.h"
#include "acc2cuda/IR/Tree.h"

namespace acc2cuda {

/// In the order in which they run. All but the last can be turned off.
std::vector<std::string> passNames();

/// Verifies M before the first pass and after each. After is told of every pass, even one that is
/// off.
void runPasses(Module &M, const Program &P, Diagnostics &Report, const CodegenOptions &Options,
               llvm::function_ref<void(const std::string &Name)> After);

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_PASSES_H
