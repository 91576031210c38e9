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

struct ExtentList {
  std::vector<Extent> Parts;
  /// No access lies outside them.
  bool IsComplete = false;
};

/// For where extentOf has no answer: the extents of those accesses that have one, which only a
/// launch can put in order.
ExtentList separateExtentsOf(const Stmt &S, const Variable &Pointer, const LaunchContext &Known);

struct StoredExtent {
  /// The member, capture or callee's global that holds the pointers; empty for elements of a table,
  /// and `*` for all.
  std::string Name;
  /// Nothing if the host cannot bound their subscripts.
  std::optional<Extent> Touched;
};

/// How far S goes from the pointers that it loads from memory, to elements of that size.
std::vector<StoredExtent> storedExtentsOf(const Stmt &S, const LaunchContext &Known,
                                          std::uint64_t ElementSize);

/// The extent of what Part, a loop in S or else all of S, touches of Array or a private copy of it.
std::optional<Extent> extentWithin(const Stmt &S, const Stmt &Part, const Variable &Array,
                                   const LaunchContext &Known);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_EXTENTS_H
