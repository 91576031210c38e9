// Where a variable's value comes from and who needs it.
//
// A private clause, and a loop directive for its indices, hide the outer variable within their
// construct. Every answer errs towards keeping the value.

#ifndef ACC2CUDA_ANALYSIS_SCALARS_H
#define ACC2CUDA_ANALYSIS_SCALARS_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

/// Whether S may read the value that V had when S began.
bool readsIncomingValue(const Stmt &S, const Variable &V);

/// Whether every path through S that leaves it assigns the whole of V.
bool surelyAssigns(const Stmt &S, const Variable &V);

/// Whether code in Scope may read the value that V has when S ends. Scope contains S, and loops
/// between the two count; Scope's own repetition does not.
bool isReadAfter(const Stmt &S, const Variable &V, const Stmt &Scope);

/// Whether anything at all may read the value that V has when S ends: true for a global, a
/// reference and a variable whose address escapes in F.
bool isLiveAfter(const Function &F, const Stmt &S, const Variable &V);

/// The operator, if S uses the scalar V only to accumulate into it: `v += e`, `v = v * e`, `v++`,
/// `v = fmax(v, e)`, `v = e > v ? e : v`, `if (e < v) v = e` and their kin.
std::optional<ReductionOperator> reductionOf(const Stmt &S, const Variable &V);

/// What a floating-point maximum or minimum does about a NaN.
enum class NaNRule : std::uint8_t {
  /// As fmax does, it passes over one.
  Skips,
  /// As `if (e > v) v = e` does, it passes over a term, and keeps a NaN that it starts from.
  Keeps,
  /// As `v = v > e ? v : e` does, it takes on a term, until the next takes its place.
  Takes,
};

/// The rule by which S, as it is written, makes V a maximum or minimum.
NaNRule nanRuleOf(const Stmt &S, const Variable &V);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_SCALARS_H
