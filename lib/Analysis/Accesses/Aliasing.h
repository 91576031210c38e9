// Whether two accesses can be to the same memory, whatever their subscripts.

#ifndef ACC2CUDA_ANALYSIS_ACCESSES_ALIASING_H
#define ACC2CUDA_ANALYSIS_ACCESSES_ALIASING_H

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

struct AliasRules {
  /// The two accesses are in the same iteration of this many outermost loops.
  unsigned SharedDepth = 0;
  /// If null, every scalar that is an object of its own counts as a copy.
  const LaunchContext *Known = nullptr;
  /// No pointer takes a scalar for an array, unless code in sight has taken its address.
  bool TrustsScalars = true;

  bool pointersAreSafe() const { return Known != nullptr && Known->PointersAreSafe; }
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
std::optional<Overlap> overlapOf(const AccessSummary &Summary, const Access &First,
                                 const Access &Second, const AliasRules &Rules);

/// All of an access on which it depends whether overlapOf gives anything.
using Route = std::tuple<Place, const Type *, bool, bool>;
Route routeOf(const Access &A);
std::vector<const Access *> oneOfEachRoute(const std::vector<const Access *> &Accesses);

/// Whether V is one of Known.Copies, which no callee changes behind the statement's back.
bool isCopy(const AccessSummary &Summary, const LaunchContext &Known, const Variable &V);

/// The variable or member that holds the last pointer on the way to a place, if it has a name.
std::string pointerNameOf(const Place &P);

/// Whether the place is an element whose subscript is not a constant.
bool walksArray(const Place &P);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ACCESSES_ALIASING_H
