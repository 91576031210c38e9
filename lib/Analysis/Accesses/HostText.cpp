// Writes polynomials as C, in the values that the host has when it launches a statement.

#include "HostText.h"

#include "SyntaxQueries.h"

namespace acc2cuda {

std::string nameOfCurrent(const Variable &V) { return "acc2cuda_this_" + V.Name + "_now"; }

bool HostText::knows(const Variable &V) const {
  return Known.HasLaunch && (hasKind(V.Ty, TypeKind::Container) || holds(Known.KnownAtLaunch, V));
}

bool HostText::canSpell(Symbol S) const {
  const SymbolInfo &Info = Summary.info(S);
  switch (Info.Kind) {
  case SymbolKind::Stored:
    return Info.Holder && knows(*Info.Holder);
  case SymbolKind::Quotient:
  case SymbolKind::Minimum:
  case SymbolKind::Maximum:
    return canSpell(Info.Operands[0]) && canSpell(Info.Operands[1]);
  case SymbolKind::Converted:
    return (Info.Ty->Size <= 4 || Info.Ty->IsSigned) && canSpell(Info.Operands[0]);
  default:
    return false;
  }
}

bool HostText::canSpell(const Polynomial &P) const {
  return !P.overflowed() && std::ranges::all_of(P.symbols(), [&](Symbol S) { return canSpell(S); });
}

static constexpr std::string_view Widen = "(acc2cuda_int)";

std::string HostText::nameOf(const SymbolInfo &Stored, Style How) const {
  return How == Code && Known.Current.contains(Stored.Holder) ? nameOfCurrent(*Stored.Holder)
                                                              : Stored.HostText;
}

std::string HostText::spell(Symbol S, Style How) const {
  const SymbolInfo &Info = Summary.info(S);
  if (Info.Kind == SymbolKind::Stored)
    return Info.MayBeHuge && How == Code ? "acc2cuda_saturated(" + nameOf(Info, How) + ")"
                                         : nameOf(Info, How);
  if (Info.Kind == SymbolKind::Converted) {
    const Polynomial &Whole = Info.Operands[0];
    const Symbol Lone = Whole.constant() ? S : *Whole.symbols().begin();
    const std::string Operand =
        Whole == Polynomial::of(Lone) && Summary.info(Lone).Kind == SymbolKind::Stored
            ? nameOf(Summary.info(Lone), How)
            : "(" + spell(Whole, How) + ")";
    if (Info.Ty->Size > 4)
      return How == Code ? std::string(Widen) + Operand : Operand;
    return (Info.Ty->IsSigned ? "(int)" : "(unsigned)") + Operand;
  }
  const std::string Left = spell(Info.Operands[0], How);
  const std::string Right = spell(Info.Operands[1], How);
  if (Info.Kind == SymbolKind::Quotient) {
    const std::string Dividend = Info.Operands[0].terms().size() > 1 ? "(" + Left + ")" : Left;
    if (Info.Operands[1].constant() > 0)
      return "(" + Dividend + " / " + Right + ")";
    // The host must not divide by zero where the program never would.
    const std::string Quotient = Dividend + " / (" + Right + ")";
    return How == Prose ? "(" + Quotient + ")" : "(" + Right + " != 0 ? " + Quotient + " : 0)";
  }
  return "(" + Left + (Info.Kind == SymbolKind::Minimum ? " < " : " > ") + Right + " ? " + Left +
         " : " + Right + ")";
}

std::string HostText::term(const Monomial &Product, std::int64_t Magnitude, bool Widens,
                           Style How) const {
  Widens |= Product.size() + (Magnitude != 1) > 1;
  std::string Text = Magnitude != 1 || Product.empty() ? std::to_string(Magnitude) : "";
  for (const Symbol S : Product) {
    const Type *Ty = Summary.info(S).Ty;
    const bool IsUnsigned = Ty && !Ty->IsSigned && Ty->Size >= 4 && !Summary.info(S).MayBeHuge;
    const bool IsNarrow = !Ty || Ty->Size < 8;
    Text += Text.empty() ? "" : " * ";
    if (How == Code && (IsUnsigned || (Widens && IsNarrow)))
      Text += Widen;
    Text += spell(S, How);
    Widens = false;
  }
  return Text;
}

std::string HostText::spell(const Polynomial &P, Style How) const {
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
  std::string Text;
  for (const auto &[Product, Coefficient] : Terms) {
    if (!Text.empty())
      Text += Coefficient < 0 ? " - " : " + ";
    else if (Coefficient < 0)
      Text += "-";
    Text += term(Product, std::abs(Coefficient), Widens, How);
    Widens &= Product.empty();
  }
  return Text.empty() ? "0" : Text;
}

std::string HostText::factor(const Polynomial &P) const {
  return P.terms().size() > 1 ? "(" + spell(P) + ")" : spell(P);
}

/// Splits P into Left - Right, where neither has a negative coefficient and Left no constant.
static std::pair<Polynomial, Polynomial> sidesOf(const Polynomial &P) {
  Polynomial Left;
  for (const auto &[Product, Coefficient] : P.terms())
    if (!Product.empty() && Coefficient > 0)
      Left = Left + Polynomial(Product, Coefficient);
  return {Left, Left - P};
}

std::string HostText::nonNegative(const Polynomial &P, Style How) const {
  const auto [Left, Right] = sidesOf(P);
  if (Left == 0)
    return spell(Right - Right.constantTerm(), How) + " <= " + std::to_string(P.constantTerm());
  if (Right.constantTerm() > 0)
    return spell(Left, How) + " > " + spell(Right - 1, How);
  return spell(Left, How) + " >= " + spell(Right, How);
}

std::string HostText::anyNonNegative(const std::vector<Polynomial> &Sides, Style How) const {
  const char *const Or = How == Code ? " || " : " or ";
  std::string Text;
  for (const Polynomial &Each : Sides)
    Text += (Text.empty() ? "" : Or) + nonNegative(Each, How);
  return How == Code && Sides.size() > 1 ? "(" + Text + ")" : Text;
}

std::string HostText::nonZero(const Polynomial &P, Style How) const {
  const auto [Left, Right] = sidesOf(sidesOf(P).first == 0 ? -P : P);
  return spell(Left, How) + " != " + spell(Right, How);
}

} // namespace acc2cuda
