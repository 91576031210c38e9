// The least and greatest values of a subscript, in terms that the host can evaluate.

#include "Bounds.h"

#include "Trees.h"

#include <ranges>

namespace acc2cuda {

// Spelling

bool HostText::knows(const Variable &V) const {
  const auto Found = Known.KnownAtLaunch.find(&V);
  return hasKind(V.Ty, TypeKind::Container) || (Found != Known.KnownAtLaunch.end() && *Found == &V);
}

bool HostText::canSpell(Symbol S) const {
  const SymbolInfo &Info = T.info(S);
  switch (Info.Kind) {
  case SymbolKind::Stored:
    return Info.Holder && knows(*Info.Holder);
  case SymbolKind::Quotient:
  case SymbolKind::Minimum:
  case SymbolKind::Maximum:
    return canSpell(Info.Operands[0]) && canSpell(Info.Operands[1]);
  default:
    return false;
  }
}

bool HostText::canSpell(const Polynomial &P) const {
  return !P.overflowed() && std::ranges::all_of(P.symbols(), [&](Symbol S) { return canSpell(S); });
}

static constexpr std::string_view Widen = "(acc2cuda_int)";

std::string HostText::spell(Symbol S, Style How) const {
  const SymbolInfo &Info = T.info(S);
  if (Info.Kind == SymbolKind::Stored)
    return Info.HostText;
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
    const Type *Ty = T.info(S).Ty;
    const bool IsUnsigned = Ty && !Ty->IsSigned && Ty->Size >= 4;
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

std::string HostText::nonZero(const Polynomial &P, Style How) const {
  const auto [Left, Right] = sidesOf(sidesOf(P).first == 0 ? -P : P);
  return spell(Left, How) + " != " + spell(Right, How);
}

// Ranges

bool RangeFinder::proves(const Facts &Known, const Polynomial &P) {
  if (P.constant() >= 0 || T.proves(Known + Assumed, P))
    return true;
  if (!Question && Host.canSpell(P) && !T.proves(Known + Assumed, -P - 1) && !P.constant())
    Question = P;
  return false;
}

std::optional<Polynomial> RangeFinder::greatestOf(const std::vector<Polynomial> &Candidates,
                                                  const Facts &Known, bool Tight) {
  for (const Polynomial &Best : Candidates)
    if ((Tight || Host.canSpell(Best) || Candidates.size() == 1) &&
        std::ranges::all_of(Candidates, [&](const Polynomial &Other) {
          return &Other == &Best || proves(Known, Best - Other);
        }))
      return Best;
  if (Tight || Candidates.empty())
    return std::nullopt;
  // Any of the bounds will do; the best is one that needs no further elimination.
  const auto Named = std::ranges::find_if(Candidates, [&](auto &P) { return Host.canSpell(P); });
  return Named != Candidates.end() ? *Named : Candidates.front();
}

bool RangeFinder::eliminate(Symbol S, Range &Found, bool Tight) {
  if (Tight && T.info(S).Kind != SymbolKind::Counter)
    return false;
  // S is at least each of Lower, and -S at least each of Upper.
  std::vector<Polynomial> Lower;
  std::vector<Polynomial> Upper;
  Facts Rest;
  const Polynomial Self = Polynomial::of(S);
  for (const Polynomial &Fact : Found.Given) {
    const std::optional<Polynomial> Coefficient = Fact.coefficientOf(S);
    if (Coefficient == 0)
      Rest.push_back(Fact);
    else if (Coefficient == 1)
      Lower.push_back(Self - Fact);
    else if (Coefficient == -1)
      Upper.push_back(-Self - Fact);
    else if (Tight)
      return false;
  }
  for (const Polynomial &Below : Lower)
    for (const Polynomial &Above : Upper)
      if (const Polynomial Room = -Above - Below; !(Room.constant() >= 0))
        Rest.push_back(Room);

  const auto Push = [&](Polynomial &End, std::int64_t Direction) {
    const std::optional<Polynomial> Coefficient = End.coefficientOf(S);
    if (!Coefficient || Coefficient == 0)
      return Coefficient.has_value();
    const Polynomial Slope = *Coefficient * Direction;
    const bool Rises = Slope.constant() ? Slope.constant() > 0 : proves(Found.Given, Slope);
    if (!Rises && !proves(Found.Given, -Slope))
      return false;
    const std::optional<Polynomial> Bound = greatestOf(Rises ? Upper : Lower, Rest, Tight);
    if (Bound)
      End = End.substituted(S, Rises ? -*Bound : *Bound);
    return Bound.has_value();
  };
  if (!Push(Found.Least, -1) || !Push(Found.Greatest, 1))
    return false;
  Found.Given = std::move(Rest);
  return true;
}

std::optional<Range> RangeFinder::find(const Polynomial &P, Facts Known, bool Tight) {
  constexpr size_t MaxFacts = 64;
  Range Found{P, P, std::move(Known), Tight};
  for (const Polynomial &Fact : Tight || Host.canSpell(P) ? Facts{} : Found.Given) {
    // A remainder is bounded as a whole, though neither of its terms is.
    if (P.degree() > 1 && Host.canSpell(P - Fact))
      Found.Least = P - Fact;
    if (P.degree() > 1 && Host.canSpell(P + Fact))
      Found.Greatest = P + Fact;
  }
  std::set<Symbol> Symbols;
  for (const Polynomial &Each : Found.Given + Facts{P})
    Symbols.merge(Each.symbols());
  for (const Symbol S : std::views::reverse(Symbols))
    if (!Host.canSpell(S) && (!eliminate(S, Found, Tight) || Found.Given.size() > MaxFacts))
      return std::nullopt;
  if (!Host.canSpell(Found.Least) || !Host.canSpell(Found.Greatest) ||
      std::ranges::any_of(Found.Given, &Polynomial::overflowed))
    return std::nullopt;
  return Found;
}

std::optional<Range> RangeFinder::find(const Access &A, size_t At) {
  if (At >= A.Where.Steps.size() || A.Where.Steps[At].Kind != Step::Element)
    return std::nullopt;
  const Polynomial &Subscript = A.Where.Steps[At].Index;
  if (T.contextOf(A).Doubt == 0)
    if (std::optional<Range> Found = find(Subscript, T.contextOf(A).Known, true))
      return Found;
  return find(Subscript, T.factsAt(A), false);
}

std::optional<Range> RangeFinder::hull(const std::vector<Range> &Ranges, bool Tight) {
  const auto Outermost = [&](Polynomial Range::*End, std::int64_t Direction) -> const Range * {
    for (const Range &Best : Ranges) {
      const auto Covers = [&](const Range &Other) {
        return proves(Other.Given, (Best.*End - Other.*End) * Direction) &&
               (!Tight || Best.Given == Other.Given ||
                std::ranges::all_of(Best.Given, [&](auto &P) { return proves(Other.Given, P); }));
      };
      if ((Best.IsTight || !Tight) && std::ranges::all_of(Ranges, Covers))
        return &Best;
    }
    return nullptr;
  };
  const Range *First = Outermost(&Range::Least, -1);
  const Range *Last = First ? Outermost(&Range::Greatest, 1) : nullptr;
  if (!Last)
    return std::nullopt;
  return Range{First->Least, Last->Greatest, First->Given, First->IsTight && Last->IsTight};
}

} // namespace acc2cuda
