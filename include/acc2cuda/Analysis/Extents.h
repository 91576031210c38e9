// Which of a variable's bytes a statement may change, and which elements a part of it touches.

#ifndef ACC2CUDA_ANALYSIS_EXTENTS_H
#define ACC2CUDA_ANALYSIS_EXTENTS_H

#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

/// Whether S may write, by way of V, the object itself or the one that the pointer V leads to. What
/// pointers in that object lead to does not count.
bool mayWriteObject(const Stmt &S, const Variable &V);

/// Whether S, or a function that it calls, may write a global by its name.
bool mayWriteGlobal(const Stmt &S, TokenIndex Declared);

/// Where extentOf has no answer because only a launch can put them in order: the extents of all the
/// accesses. Empty if some have none.
std::vector<Extent> separateExtentsOf(const Stmt &S, const Variable &Pointer,
                                      const LaunchContext &Known);

/// The extent of what Part, a loop in S or else all of S, touches of Array or a private copy of it.
std::optional<Extent> extentWithin(const Stmt &S, const Stmt &Part, const Variable &Array,
                                   const LaunchContext &Known);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_EXTENTS_H
