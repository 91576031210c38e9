// Turns polynomials into expressions in the values that the host has when it launches a statement.

#include "HostValues.h"

#include "SyntaxQueries.h"

namespace acc2cuda {

bool HostValues::knows(const Variable &V) const {
  return Known.HasLaunch && (hasKind(V.Ty, TypeKind::Container) || holds(Known.KnownAtLaunch, V));
}

bool HostValues::canEvaluate(Symbol S) const {
  const SymbolInfo &Info = Summary.info(S);
  switch (Info.Kind) {
  case SymbolKind::Stored:
    return Info.Holder && knows(*Info.Holder);
  case SymbolKind::Quotient:
  case SymbolKind::Minimum:
  case SymbolKind::Maximum:
    return canEvaluate(Info.Operands[0]) && canEvaluate(Info.Operands[1]);
  case SymbolKind::Converted:
    return (Info.Ty->Size <= 4 || Info.Ty->IsSigned) && canEvaluate(Info.Operands[0]);
  default:
    return false;
  }
}

bool HostValues::canEvaluate(const Polynomial &P) const {
  return !P.overflowed() &&
         std::ranges::all_of(P.symbols(), [&](Symbol S) { return canEvaluate(S); });
}

HostExpr HostValues::nameOf(const SymbolInfo &Stored) const {
  return Known.Current.contains(Stored.Holder) ? host::current(*Stored.Holder) : Stored.OnHost;
}

HostExpr HostValues::symbol(Symbol S) const {
  const SymbolInfo &Info = Summary.info(S);
  if (Info.Kind == SymbolKind::Stored)
    return Info.MayBeHuge ? HostExpr(HostOp::Saturated, {nameOf(Info)}) : nameOf(Info);
  if (Info.Kind == SymbolKind::Converted) {
    const Polynomial &Whole = Info.Operands[0];
    const Symbol Lone = Whole.constant() ? S : *Whole.symbols().begin();
    HostExpr Operand =
        Whole == Polynomial::of(Lone) && Summary.info(Lone).Kind == SymbolKind::Stored
            ? nameOf(Summary.info(Lone))
            : valueOf(Whole);
    if (Info.Ty->Size > 4)
      return host::widen(std::move(Operand));
    return host::prefix(Info.Ty->IsSigned ? "(int)" : "(unsigned)", std::move(Operand));
  }
  const HostExpr Left = valueOf(Info.Operands[0]);
  const HostExpr Right = valueOf(Info.Operands[1]);
  // The host must not divide by zero where the program never would.
  if (Info.Kind == SymbolKind::Quotient)
    return Right.number() > 0 ? host::binary(Left, "/", Right)
                              : HostExpr(HostOp::Quotient, {Left, Right});
  return host::choose(host::binary(Left, Info.Kind == SymbolKind::Minimum ? "<" : ">", Right), Left,
                      Right);
}

HostExpr HostValues::term(const Monomial &Product, std::int64_t Coefficient, bool Widens) const {
  const bool IsUnit = std::abs(Coefficient) == 1 && !Product.empty();
  Widens |= Product.size() + !IsUnit > 1;
  HostExpr Result = IsUnit ? HostExpr() : Coefficient;
  for (const Symbol S : Product) {
    const Type *Ty = Summary.info(S).Ty;
    const bool IsUnsigned = Ty && !Ty->IsSigned && Ty->Size >= 4 && !Summary.info(S).MayBeHuge;
    const bool IsNarrow = !Ty || Ty->Size < 8;
    HostExpr Factor = IsUnsigned || (Widens && IsNarrow) ? host::widen(symbol(S)) : symbol(S);
    if (!Result.empty())
      Result = host::binary(std::move(Result), "*", std::move(Factor));
    else
      Result = Coefficient < 0 ? host::prefix("-", std::move(Factor)) : std::move(Factor);
    Widens = false;
  }
  return Result;
}

HostExpr HostValues::valueOf(const Polynomial &P) const {
  std::vector<std::pair<Monomial, std::int64_t>> Terms(P.terms().begin(), P.terms().end());
  // A positive term leads, then the highest powers; the constant comes last.
  std::ranges::stable_sort(Terms, std::greater{},
                           [](const auto &Term) { return Term.first.size(); });
  const auto Positive =
      std::ranges::find_if(Terms, [](const auto &Term) { return Term.second > 0; });
  if (Positive != Terms.end())
    std::rotate(Terms.begin(), Positive, Positive + 1);

  // A bound such as n + 1 is one that the program itself counts up to.
  bool Widens = Terms.size() > 1U + (P.constantTerm() != 0) || P.constantTerm() > 1;
  HostExpr Result;
  for (const auto &[Product, Coefficient] : Terms) {
    Result = Result.empty() ? term(Product, Coefficient, Widens)
                            : host::binary(std::move(Result), Coefficient < 0 ? "-" : "+",
                                           term(Product, std::abs(Coefficient), Widens));
    Widens &= Product.empty();
  }
  return Result.empty() ? 0 : Result;
}

/// Splits P into Left - Right, where neither has a negative coefficient and Left no constant.
static std::pair<Polynomial, Polynomial> sidesOf(const Polynomial &P) {
  Polynomial Left;
  for (const auto &[Product, Coefficient] : P.terms())
    if (!Product.empty() && Coefficient > 0)
      Left = Left + Polynomial(Product, Coefficient);
  return {Left, Left - P};
}

HostExpr HostValues::nonNegative(const Polynomial &P) const {
  const auto [Left, Right] = sidesOf(P);
  if (Left == 0)
    return host::binary(valueOf(Right - Right.constantTerm()), "<=", P.constantTerm());
  if (Right.constantTerm() > 0)
    return host::binary(valueOf(Left), ">", valueOf(Right - 1));
  return host::binary(valueOf(Left), ">=", valueOf(Right));
}

HostExpr HostValues::anyNonNegative(const std::vector<Polynomial> &Sides) const {
  HostExpr Result;
  for (const Polynomial &Each : Sides)
    Result = host::either(std::move(Result), nonNegative(Each));
  return Result;
}

HostExpr HostValues::nonZero(const Polynomial &P) const {
  const auto [Left, Right] = sidesOf(sidesOf(P).first == 0 ? -P : P);
  return host::binary(valueOf(Left), "!=", valueOf(Right));
}

HostExpr conjunction(llvm::ArrayRef<Condition> Conditions) {
  HostExpr Result;
  for (const Condition &Each : Conditions)
    Result = host::both(std::move(Result), Each.Test);
  return Result;
}

} // namespace acc2cuda
