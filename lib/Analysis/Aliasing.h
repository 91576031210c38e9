// Whether two accesses can be to the same memory, whatever their subscripts.

#ifndef ACC2CUDA_ANALYSIS_ALIASING_H
#define ACC2CUDA_ANALYSIS_ALIASING_H

#include "Trace.h"

namespace acc2cuda {

struct AliasRules {
  /// The two accesses are in the same iteration of this many outermost loops.
  unsigned SharedDepth = 0;
  bool PointersAreSafe = false;
};

using SubscriptPairs = std::vector<std::pair<Polynomial, Polynomial>>;

/// How two accesses may come to touch the same memory.
struct Overlap {
  /// The first access's subscript and the second's, for each dimension that they have in common.
  SubscriptPairs Subscripts;
  /// They can meet only where all the subscripts are equal.
  bool NeedsEqualSubscripts = false;
  /// They do meet where all the subscripts are equal.
  bool IsOneArray = false;
  /// Unless it is one array: they cannot meet if these lie in separate objects.
  Place First;
  Place Second;
};

/// Nothing if the two never touch the same memory.
std::optional<Overlap> overlapOf(const Trace &T, const Access &First, const Access &Second,
                                 const AliasRules &Rules);

/// Whether an access that starts from another variable may be to the scalar V, on the host.
bool mayBeScalar(const Trace &T, const Access &A, const Variable &V, bool PointersAreSafe);

/// Whether the place is an element whose subscript is not a constant.
bool walksArray(const Place &P);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ALIASING_H
