// Decides whether equations and inequalities have a solution in integers.

#ifndef ACC2CUDA_ANALYSIS_ALGEBRA_CONSTRAINTS_H
#define ACC2CUDA_ANALYSIS_ALGEBRA_CONSTRAINTS_H

#include "Polynomial.h"

namespace acc2cuda {

/// Polynomials, each known not to be negative.
using Facts = std::vector<Polynomial>;

inline Facts operator+(Facts Left, const Facts &Right) {
  Left.insert(Left.end(), Right.begin(), Right.end());
  return Left;
}

struct Constraints {
  Facts NonNegative;
  std::vector<Polynomial> Zero;

  void substitute(Symbol S, const Polynomial &Value);
};

/// False only if there is no solution. Each product of symbols counts as an unknown of its own.
bool mayBeSolvable(const Constraints &System);

/// True only if there is a solution.
bool isSurelySolvable(const Constraints &System);

/// True only if P is never negative where the facts hold.
bool implies(const Facts &Known, const Polynomial &P);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ALGEBRA_CONSTRAINTS_H
