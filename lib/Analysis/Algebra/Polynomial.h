// Polynomials with integer coefficients over numbered unknowns.

#ifndef ACC2CUDA_ANALYSIS_ALGEBRA_POLYNOMIAL_H
#define ACC2CUDA_ANALYSIS_ALGEBRA_POLYNOMIAL_H

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace acc2cuda {

using Symbol = unsigned;

/// A product of symbols, in rising order; empty for 1.
using Monomial = std::vector<Symbol>;

class Polynomial {
public:
  Polynomial(std::int64_t Constant = 0) { add({}, Constant); }
  Polynomial(const Monomial &Product, std::int64_t Coefficient) { add(Product, Coefficient); }
  static Polynomial of(Symbol S) { return {Monomial{S}, 1}; }

  /// No coefficient is zero.
  const std::map<Monomial, std::int64_t> &terms() const { return Terms; }

  /// True once any coefficient has left the range of 62 bits; the terms then mean nothing.
  bool overflowed() const { return Overflowed; }

  std::optional<std::int64_t> constant() const;
  std::int64_t constantTerm() const;
  size_t degree() const;
  bool mentions(Symbol S) const;
  std::set<Symbol> symbols() const;

  /// What multiplies S, unless S appears squared.
  std::optional<Polynomial> coefficientOf(Symbol S) const;

  Polynomial substituted(Symbol S, const Polynomial &Value) const;
  Polynomial renamed(const std::function<Symbol(Symbol)> &NewName) const;

  /// A quotient and remainder such that this is Quotient * Divisor + Remainder, and no term of the
  /// remainder is a multiple of the divisor's highest. The divisor is not zero.
  std::pair<Polynomial, Polynomial> dividedBy(const Polynomial &Divisor) const;

  Polynomial operator-() const;
  friend Polynomial operator+(Polynomial Left, const Polynomial &Right);
  friend Polynomial operator-(Polynomial Left, const Polynomial &Right);
  friend Polynomial operator*(const Polynomial &Left, const Polynomial &Right);
  friend auto operator<=>(const Polynomial &, const Polynomial &) = default;

private:
  void add(const Monomial &Product, std::int64_t Coefficient);

  std::map<Monomial, std::int64_t> Terms;
  bool Overflowed = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ALGEBRA_POLYNOMIAL_H
