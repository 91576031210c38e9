// Writes polynomials as C, in the values that the host has when it launches a statement.

#ifndef ACC2CUDA_ANALYSIS_ACCESSES_HOSTTEXT_H
#define ACC2CUDA_ANALYSIS_ACCESSES_HOSTTEXT_H

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

class HostText {
public:
  enum Style : std::uint8_t {
    /// With the casts that make it safe from overflow.
    Code,
    /// For a message.
    Prose,
  };

  HostText(const AccessSummary &Summary, const LaunchContext &Known)
      : Summary(Summary), Known(Known) {}

  bool canSpell(Symbol S) const;
  bool canSpell(const Polynomial &P) const;
  /// Whether the host has the variable's value, or for a container its size and address.
  bool knows(const Variable &V) const;

  std::string spell(const Polynomial &P, Style How = Code) const;
  /// The same, safe to use as a factor.
  std::string factor(const Polynomial &P) const;
  /// A comparison that says that P is not negative.
  std::string nonNegative(const Polynomial &P, Style How = Code) const;
  /// The same for at least one of them.
  std::string anyNonNegative(const std::vector<Polynomial> &Sides, Style How = Code) const;
  /// A comparison that says that P is not zero.
  std::string nonZero(const Polynomial &P, Style How = Code) const;

private:
  std::string nameOf(const SymbolInfo &Stored, Style How) const;
  std::string spell(Symbol S, Style How) const;
  std::string term(const Monomial &Product, std::int64_t Magnitude, bool Widens, Style How) const;

  const AccessSummary &Summary;
  const LaunchContext &Known;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ACCESSES_HOSTTEXT_H
