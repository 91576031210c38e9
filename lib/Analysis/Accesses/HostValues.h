// Turns polynomials into expressions in the values that the host has when it launches a statement.

#ifndef ACC2CUDA_ANALYSIS_ACCESSES_HOSTVALUES_H
#define ACC2CUDA_ANALYSIS_ACCESSES_HOSTVALUES_H

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

class HostValues {
public:
  HostValues(const AccessSummary &Summary, const LaunchContext &Known)
      : Summary(Summary), Known(Known) {}

  bool canEvaluate(Symbol S) const;
  bool canEvaluate(const Polynomial &P) const;
  /// Whether the host has the variable's value, or for a container its size and address.
  bool knows(const Variable &V) const;

  /// With the casts that make it safe from overflow.
  HostExpr valueOf(const Polynomial &P) const;
  HostExpr nonNegative(const Polynomial &P) const;
  HostExpr anyNonNegative(const std::vector<Polynomial> &Sides) const;
  HostExpr nonZero(const Polynomial &P) const;

private:
  HostExpr nameOf(const SymbolInfo &Stored) const;
  HostExpr symbol(Symbol S) const;
  HostExpr term(const Monomial &Product, std::int64_t Coefficient, bool Widens) const;

  const AccessSummary &Summary;
  const LaunchContext &Known;
};

/// A test of numbers alone, which says what it means.
inline Condition conditionOf(const HostExpr &Test) { return {Test, toProse(Test)}; }

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ACCESSES_HOSTVALUES_H
