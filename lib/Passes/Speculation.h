// Whether a loop may run ahead of the tests of its results.
//
// The device cancels the kernels of the steps that are too many, and the host puts back its
// variables. Nothing else can be undone. So a step must make the same calls as the one before
// whenever its tests go the same way; the runtime then sees whether that one did more than launch
// kernels.

#ifndef ACC2CUDA_LIB_PASSES_SPECULATION_H
#define ACC2CUDA_LIB_PASSES_SPECULATION_H

#include "KeepingScopes.h"

namespace acc2cuda {

struct Speculation {
  /// A Guess or a FollowTest for each test of the loop. Empty if it cannot run ahead.
  Nodes Tests;
  /// The first test of a future that would end it, if it has one.
  const Expr *Exit = nullptr;
  /// What stands in the way.
  std::string Obstacle;
};

Speculation planSpeculation(const KeepingScope &Window, const SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_SPECULATION_H
