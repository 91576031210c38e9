// The least and greatest values of a subscript, in terms that the host can evaluate.

#include "Bounds.h"

#include <algorithm>
#include <ranges>

namespace acc2cuda {

bool RangeFinder::proves(const Facts &Known, const Polynomial &P) {
  if (P.constant() >= 0 || Summary.proves(Known + Assumed, P))
    return true;
  if (!Question && Host.canEvaluate(P) && !Summary.proves(Known + Assumed, -P - 1) && !P.constant())
    Question = P;
  return false;
}

std::optional<Polynomial> RangeFinder::greatestOf(const std::vector<Polynomial> &Candidates,
                                                  const Facts &Known, bool Tight) {
  for (const Polynomial &Best : Candidates)
    if ((Tight || Host.canEvaluate(Best) || Candidates.size() == 1) &&
        std::ranges::all_of(Candidates, [&](const Polynomial &Other) {
          return &Other == &Best || proves(Known, Best - Other);
        }))
      return Best;
  if (Tight || Candidates.empty())
    return std::nullopt;
  // Any of the bounds will do; the best is one that needs no further elimination.
  const auto Named = std::ranges::find_if(Candidates, [&](auto &P) { return Host.canEvaluate(P); });
  return Named != Candidates.end() ? *Named : Candidates.front();
}

bool RangeFinder::eliminate(Symbol S, Range &Found, bool Tight) {
  if (Tight && Summary.info(S).Kind != SymbolKind::Counter)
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
  for (const Polynomial &Fact : Tight || Host.canEvaluate(P) ? Facts{} : Found.Given) {
    // A remainder is bounded as a whole, though neither of its terms is.
    if (P.degree() > 1 && Host.canEvaluate(P - Fact))
      Found.Least = P - Fact;
    if (P.degree() > 1 && Host.canEvaluate(P + Fact))
      Found.Greatest = P + Fact;
  }
  std::set<Symbol> Symbols;
  for (const Polynomial &Each : Found.Given + Facts{P})
    Symbols.merge(Each.symbols());
  for (const Symbol S : std::views::reverse(Symbols))
    if (!Host.canEvaluate(S) && (!eliminate(S, Found, Tight) || Found.Given.size() > MaxFacts))
      return std::nullopt;
  if (!Host.canEvaluate(Found.Least) || !Host.canEvaluate(Found.Greatest) ||
      std::ranges::any_of(Found.Given, &Polynomial::overflowed))
    return std::nullopt;
  return Found;
}

std::optional<Range> RangeFinder::find(const Access &A, size_t At) {
  if (At >= A.Where.Steps.size() || A.Where.Steps[At].Kind != Step::Element)
    return std::nullopt;
  const Polynomial &Subscript = A.Where.Steps[At].Index;
  if (Summary.contextOf(A).Doubt == 0)
    if (std::optional<Range> Found = find(Subscript, Summary.contextOf(A).Known, true))
      return Found;
  return find(Subscript, Summary.factsAt(A), false);
}

std::optional<Range> RangeFinder::hull(const std::vector<Range> &Ranges, bool Tight) {
  const auto Outermost = [&](Polynomial Range::*End, std::int64_t Direction) -> const Range * {
    const auto Covers = [&](const Range &One, const Range &Other) {
      return (One.IsTight || !Tight) && proves(Other.Given, (One.*End - Other.*End) * Direction) &&
             (!Tight || One.Given == Other.Given ||
              std::ranges::all_of(One.Given, [&](auto &P) { return proves(Other.Given, P); }));
    };
    const Range *Best = nullptr;
    for (const Range &Next : Ranges)
      if (!Best || (!Covers(*Best, Next) && Covers(Next, *Best)))
        Best = &Next;
    return std::ranges::all_of(Ranges, [&](const Range &Other) { return Covers(*Best, Other); })
               ? Best
               : nullptr;
  };
  const Range *First = Outermost(&Range::Least, -1);
  const Range *Last = First ? Outermost(&Range::Greatest, 1) : nullptr;
  if (!Last)
    return std::nullopt;
  return Range{First->Least, Last->Greatest, First->Given, First->IsTight && Last->IsTight};
}

} // namespace acc2cuda
