// Finds where code accumulates into the elements of an array.

#ifndef ACC2CUDA_ANALYSIS_UPDATES_H
#define ACC2CUDA_ANALYSIS_UPDATES_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

/// `a[e] += v`, `a[e]++`, `a[e] = fmax(a[e], v)`, `if (v < a[e]) a[e] = v` and their kin.
struct ElementUpdate {
  /// The expression, whose value is not used, or the `if`.
  TokenRange Range;
  bool IsStatement = false;
  const Expr *Target = nullptr;
  /// Null for 1.
  const Expr *Value = nullptr;
  bool Subtracts = false;
};

/// The variable, if a place is or lies in the object that it names or points to.
const Variable *holderOf(const Expr &Place);

/// How often S's own text names V.
unsigned countMentions(const Stmt &S, const Variable &V);

/// The updates, if S does nothing with the array V but combine terms with its elements by that
/// operator, where the terms may first be combined with each other.
std::optional<std::vector<ElementUpdate>> updatesOf(const Stmt &S, const Variable &V,
                                                    ReductionOperator Operator);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_UPDATES_H
