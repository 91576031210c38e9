// The elements that a loop nest touches, as affine functions of its iterations.

#ifndef ACC2CUDA_ANALYSIS_FOOTPRINTS_H
#define ACC2CUDA_ANALYSIS_FOOTPRINTS_H

#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

/// An access to element `Origin + Shift`, plus a stride for each iteration of each loop so far.
/// Rows count as their elements, and a member as all of the struct that is one.
struct Footprint {
  /// An array, a pointer, or an object that is its own element 0.
  const Variable *Array = nullptr;
  bool IsWrite = false;
  HostExpr Origin;
  std::int64_t Shift = 0;
  std::vector<HostExpr> Strides;

  friend bool operator==(const Footprint &, const Footprint &) = default;
};

/// All that S may do to memory, or nothing if that has another form. Loops are all of its loops,
/// outermost first. Of the variables from outside, only those of InMemory have storage that counts.
std::optional<std::vector<Footprint>> footprintsOf(const Stmt &S,
                                                   llvm::ArrayRef<const Stmt *> Loops,
                                                   const VariableSet &InMemory,
                                                   const LaunchContext &Known);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_FOOTPRINTS_H
