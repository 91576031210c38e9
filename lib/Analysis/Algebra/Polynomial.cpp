// Polynomials with integer coefficients over numbered unknowns.

#include "Polynomial.h"

#include <algorithm>
#include <iterator>

namespace acc2cuda {

static bool isInRange(std::int64_t Value) {
  constexpr std::int64_t Limit = std::int64_t{1} << 62;
  return -Limit < Value && Value < Limit;
}

void Polynomial::add(const Monomial &Product, std::int64_t Coefficient) {
  if (Coefficient == 0)
    return;
  const auto Term = Terms.try_emplace(Product, 0).first;
  if (isInRange(Coefficient) && isInRange(Term->second + Coefficient))
    Term->second += Coefficient;
  else
    Overflowed = true;
  if (Term->second == 0)
    Terms.erase(Term);
}

Polynomial operator+(Polynomial Left, const Polynomial &Right) {
  Left.Overflowed |= Right.Overflowed;
  for (const auto &[Product, Coefficient] : Right.Terms)
    Left.add(Product, Coefficient);
  return Left;
}

Polynomial operator-(Polynomial Left, const Polynomial &Right) {
  Left.Overflowed |= Right.Overflowed;
  for (const auto &[Product, Coefficient] : Right.Terms)
    Left.add(Product, -Coefficient);
  return Left;
}

Polynomial Polynomial::operator-() const {
  Polynomial Result = *this;
  for (auto &[Product, Coefficient] : Result.Terms)
    Coefficient = -Coefficient;
  return Result;
}

Polynomial operator*(const Polynomial &Left, const Polynomial &Right) {
  constexpr size_t MaxTerms = 1024;
  Polynomial Result;
  Result.Overflowed =
      Left.Overflowed || Right.Overflowed || Left.Terms.size() * Right.Terms.size() > MaxTerms;
  if (Result.Overflowed)
    return Result;
  for (const auto &[LeftProduct, LeftCoefficient] : Left.Terms) {
    for (const auto &[RightProduct, RightCoefficient] : Right.Terms) {
      Monomial Product;
      std::ranges::merge(LeftProduct, RightProduct, std::back_inserter(Product));
      std::int64_t Coefficient = 0;
      Result.Overflowed |= __builtin_mul_overflow(LeftCoefficient, RightCoefficient, &Coefficient);
      Result.add(Product, Coefficient);
    }
  }
  return Result;
}

std::optional<std::int64_t> Polynomial::constant() const {
  return !Overflowed && degree() == 0 ? std::optional(constantTerm()) : std::nullopt;
}

std::int64_t Polynomial::constantTerm() const {
  return !Terms.empty() && Terms.begin()->first.empty() ? Terms.begin()->second : 0;
}

size_t Polynomial::degree() const {
  size_t Highest = 0;
  for (const auto &[Product, Coefficient] : Terms)
    Highest = std::max(Highest, Product.size());
  return Highest;
}

bool Polynomial::mentions(Symbol S) const {
  return std::ranges::any_of(
      Terms, [S](const auto &Term) { return std::ranges::binary_search(Term.first, S); });
}

std::set<Symbol> Polynomial::symbols() const {
  std::set<Symbol> Result;
  for (const auto &[Product, Coefficient] : Terms)
    Result.insert(Product.begin(), Product.end());
  return Result;
}

std::optional<Polynomial> Polynomial::coefficientOf(Symbol S) const {
  Polynomial Result;
  for (const auto &[Product, Coefficient] : Terms) {
    if (!std::ranges::binary_search(Product, S))
      continue;
    Monomial Rest = Product;
    if (std::erase(Rest, S) > 1)
      return std::nullopt;
    Result.add(Rest, Coefficient);
  }
  return Overflowed ? std::nullopt : std::optional(Result);
}

Polynomial Polynomial::substituted(Symbol S, const Polynomial &Value) const {
  if (!mentions(S))
    return *this;
  Polynomial Result;
  Result.Overflowed = Overflowed;
  for (const auto &[Product, Coefficient] : Terms) {
    Monomial Rest = Product;
    size_t Power = std::erase(Rest, S);
    Polynomial Term(Rest, Coefficient);
    for (; Power > 0; --Power)
      Term = Term * Value;
    Result = std::move(Result) + Term;
  }
  return Result;
}

Polynomial Polynomial::renamed(const std::function<Symbol(Symbol)> &NewName) const {
  Polynomial Result;
  Result.Overflowed = Overflowed;
  for (const auto &[Product, Coefficient] : Terms) {
    Monomial Renamed;
    std::ranges::transform(Product, std::back_inserter(Renamed), NewName);
    std::ranges::sort(Renamed);
    Result.add(Renamed, Coefficient);
  }
  return Result;
}

std::pair<Polynomial, Polynomial> Polynomial::dividedBy(const Polynomial &Divisor) const {
  const auto &Highest = *std::ranges::max_element(
      Divisor.Terms, {}, [](const auto &Term) { return std::pair(Term.first.size(), Term.first); });
  Polynomial Quotient;
  Polynomial Remainder = *this;
  while (!Remainder.Overflowed) {
    const auto Multiple = std::ranges::find_if(Remainder.Terms, [&](const auto &Term) {
      return Term.second % Highest.second == 0 && std::ranges::includes(Term.first, Highest.first);
    });
    if (Multiple == Remainder.Terms.end())
      break;
    Monomial Product;
    std::ranges::set_difference(Multiple->first, Highest.first, std::back_inserter(Product));
    const Polynomial Factor(Product, Multiple->second / Highest.second);
    Quotient = std::move(Quotient) + Factor;
    Remainder = Remainder - Factor * Divisor;
  }
  return {Quotient, Remainder};
}

} // namespace acc2cuda
