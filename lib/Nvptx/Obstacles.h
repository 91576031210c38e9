// What an instruction uses that no device has.

#ifndef ACC2CUDA_LIB_NVPTX_OBSTACLES_H
#define ACC2CUDA_LIB_NVPTX_OBSTACLES_H

#include "Steps.h"

namespace acc2cuda {

struct Obstacle {
  /// As an error says it, with what to do instead.
  std::string Message;
  /// What the user's line has, if it names the thing itself.
  std::string Word;
};

class ObstacleFinder {
public:
  explicit ObstacleFinder(const NvptxOptions &Options) : Options(Options) {}

  /// Says nothing of what the functions that it calls do.
  std::optional<Obstacle> in(const llvm::Instruction &I);
  /// For a routine that other files call or define.
  static std::optional<Obstacle> toLinking(const llvm::Function &F);

private:
  const llvm::GlobalObject *missingIn(const llvm::Constant &C);
  bool isMissing(const llvm::GlobalObject &Declared) const;

  const NvptxOptions &Options;
  llvm::DenseMap<const llvm::Constant *, const llvm::GlobalObject *> Known;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_NVPTX_OBSTACLES_H
