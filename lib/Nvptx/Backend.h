// LLVM's optimiser and its code generator for NVIDIA's GPUs.

#ifndef ACC2CUDA_LIB_NVPTX_BACKEND_H
#define ACC2CUDA_LIB_NVPTX_BACKEND_H

#include "Steps.h"

#include "llvm/Target/TargetMachine.h"

namespace acc2cuda {

class Backend {
public:
  explicit Backend(const NvptxOptions &Options);

  llvm::DataLayout layout() const { return Machine->createDataLayout(); }
  /// Inlines and folds, so that code which cannot run is gone.
  void simplify(llvm::Module &M) const { run(M, "thinlto-pre-link<O3>"); }
  void optimise(llvm::Module &M) const { run(M, "default<O3>"); }
  std::string emitPtx(llvm::Module &M) const;

private:
  void run(llvm::Module &M, llvm::StringRef Pipeline) const;

  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_NVPTX_BACKEND_H
