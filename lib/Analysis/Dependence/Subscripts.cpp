// Whether the subscripts of two accesses can be equal in different iterations of a loop.
//
// A linearised subscript gives an equation Stride * Rows + Rest = 0 that is not linear. Splitting
// it by the number of rows between the accesses (none, one, or more) leaves cases that are, and
// that together cover every solution. So a stride is only ever a guess, and a bad guess proves
// nothing.

#include "Subscripts.h"

#include <algorithm>
#include <ranges>

namespace acc2cuda {

/// Whether the loops' counters are the digits of the subscript: each one's stride steps over all
/// that the lesser ones can add, so that equal subscripts have equal counters.
static bool hasCountersAsDigits(const AccessSummary &Summary, Polynomial Subscript,
                                const LoopSummary &Loop, const Context &When,
                                unsigned SharedDepth) {
  if (!Subscript.mentions(Loop.Counter))
    return false;
  Polynomial Span = 1;
  while (Summary.depthOf(Subscript) > SharedDepth) {
    const LoopSummary *Least = nullptr;
    Polynomial Stride;
    std::optional<std::int64_t> LeastGap;
    for (const unsigned Entry : When.Loops | std::views::drop(SharedDepth)) {
      const Polynomial Slope = Subscript.coefficientOf(Summary.Loops[Entry].Counter).value_or(0);
      for (const Polynomial &Magnitude : {Slope, -Slope}) {
        const std::optional<std::int64_t> Gap = (Magnitude - Span).constant();
        if (Slope != 0 && Gap >= 0 && (!LeastGap || Gap < LeastGap))
          std::tie(Least, Stride, LeastGap) = std::tuple(&Summary.Loops[Entry], Magnitude, Gap);
      }
    }
    if (!Least)
      return false;
    Subscript = Subscript.substituted(Least->Counter, 0);
    if (Summary.depthOf(Subscript) <= SharedDepth)
      break;
    if (!Least->Last || Summary.depthOf(*Least->Last) > SharedDepth)
      return false;
    Span = Span + Stride * *Least->Last;
  }
  return true;
}

bool plainlyDiffer(const AccessSummary &Summary, const LoopSummary &Loop, const Access &First,
                   const SubscriptPairs &Subscripts, unsigned SharedDepth) {
  return std::ranges::any_of(Subscripts, [&](const auto &Pair) {
    const auto &[Left, Right] = Pair;
    if (Left != Right)
      return Summary.depthOf(Left) <= SharedDepth && (Left - Right).constant();
    // A counter is only ever mentioned inside its loop, so both accesses are in those that matter.
    return hasCountersAsDigits(Summary, Left, Loop, Summary.contextOf(First), SharedDepth);
  });
}

SubscriptTest::SubscriptTest(const AccessSummary &Summary, const LoopSummary &Loop,
                             const Access &First, const Access &Second,
                             const SubscriptPairs &Subscripts, unsigned SharedDepth)
    : Summary(Summary), Loop(Loop), First(First), Second(Second), SharedDepth(SharedDepth) {
  Meeting.NonNegative = Summary.factsAt(First);
  for (const Polynomial &Fact : Summary.factsAt(Second))
    Meeting.NonNegative.push_back(other(Fact));
  for (const auto &[Left, Right] : Subscripts)
    Meeting.Zero.push_back(Left - other(Right));
}

Polynomial SubscriptTest::other(const Polynomial &P) const {
  return P.renamed([&](Symbol S) { return other(S); });
}

std::vector<Constraints> SubscriptTest::inEitherOrder(const Constraints &System) const {
  const Polynomial Gap = Polynomial::of(Loop.Counter) - Polynomial::of(other(Loop.Counter));
  return {{System.NonNegative + Facts{Gap - 1}, System.Zero},
          {System.NonNegative + Facts{-Gap - 1}, System.Zero}};
}

/// Whether both accesses can still happen, in different iterations.
bool SubscriptTest::isPossible(const Facts &Assumed) const {
  return std::ranges::any_of(inEitherOrder({Meeting.NonNegative + Assumed}), mayBeSolvable);
}

/// The least invariant that multiplies something that differs between the two accesses.
std::optional<Polynomial> SubscriptTest::symbolicStride(const Polynomial &Difference) const {
  std::optional<Polynomial> Least;
  for (const Symbol S : Difference.symbols()) {
    const std::optional<Polynomial> Stride = Difference.coefficientOf(S);
    if (Summary.info(S).Depth > SharedDepth && Stride && Stride->degree() > 0 &&
        Summary.depthOf(*Stride) <= SharedDepth && (!Least || Stride->degree() < Least->degree()))
      Least = Stride->terms().rbegin()->second > 0 ? *Stride : -*Stride;
  }
  return Least;
}

/// The second least coefficient among the loops' counters, as in `100 * y + x`.
std::optional<Polynomial> SubscriptTest::constantStride(const Polynomial &Difference) const {
  std::map<Symbol, std::int64_t> Coefficients;
  for (const auto &[Product, Coefficient] : Difference.terms())
    if (Product.size() == 1 && Summary.info(Product[0]).Depth > SharedDepth)
      Coefficients[Product[0] / 2] = std::abs(Coefficient);
  std::set<std::int64_t> Sorted;
  for (const auto &[Pair, Coefficient] : Coefficients)
    Sorted.insert(Coefficient);
  return Sorted.size() > 1 ? std::optional<Polynomial>(*std::next(Sorted.begin())) : std::nullopt;
}

/// Uses linear equations to replace symbols inside products, which elimination cannot see into.
static void substituteIntoProducts(Constraints &System) {
  for (size_t At = 0; At < System.Zero.size(); ++At) {
    const Polynomial Equation = System.Zero[At];
    if (Equation.degree() != 1 || Equation.overflowed())
      continue;
    const auto &[Newest, Coefficient] = *Equation.terms().rbegin();
    if (std::abs(Coefficient) == 1)
      System.substitute(Newest[0], Polynomial::of(Newest[0]) - Equation * Coefficient);
  }
}

bool SubscriptTest::refutes(Constraints System, unsigned &Budget) const {
  if (!mayBeSolvable(System))
    return true;
  const auto IsLinear = [](const Polynomial &P) { return P.degree() <= 1; };
  if (Budget == 0 || std::ranges::all_of(System.Zero + System.NonNegative, IsLinear))
    return false;
  --Budget;
  substituteIntoProducts(System);

  const auto Split = std::ranges::find_if(
      System.Zero, [&](const Polynomial &P) { return !P.overflowed() && symbolicStride(P); });
  if (Split == System.Zero.end())
    return !mayBeSolvable(System);
  const Polynomial Stride = *symbolicStride(*Split);
  const auto [Rows, Rest] = Split->dividedBy(Stride);
  System.Zero.erase(Split);

  std::vector<Constraints> Cases = {{{}, {Rows, Rest}}, {{}, {Stride, Rest}}};
  for (const std::int64_t Sign : {1, -1}) {
    const Polynomial Length = Stride * Sign;
    for (const std::int64_t Side : {1, -1}) {
      const Polynomial Count = Rows * Sign * Side;
      Cases.push_back({{Length - 1}, {Count - 1, Rest * Side + Length}});
      Cases.push_back({{Length - 1, Count - 2, -Rest * Side - Length * 2}});
    }
  }
  return std::ranges::all_of(Cases, [&](const Constraints &Case) {
    return refutes({System.NonNegative + Case.NonNegative, System.Zero + Case.Zero}, Budget);
  });
}

bool SubscriptTest::mayMeet(const Facts &Assumed) const {
  unsigned Budget = 64;
  return !std::ranges::all_of(inEitherOrder({Meeting.NonNegative + Assumed, Meeting.Zero}),
                              [&](const Constraints &System) { return refutes(System, Budget); });
}

std::optional<Facts> SubscriptTest::rowLengths(const HostValues &Host, const Facts &Assumed) const {
  Facts Needed;
  for (Polynomial Difference : Meeting.Zero) {
    while (!Difference.overflowed()) {
      std::optional<Polynomial> Stride = symbolicStride(Difference);
      if (!Stride)
        Stride = constantStride(Difference);
      if (!Stride)
        break;
      auto [Rows, Rest] = Difference.dividedBy(*Stride);
      if (const std::optional<std::int64_t> Length = Stride->constant()) {
        const std::int64_t Offset = Rest.constantTerm();
        const std::int64_t Whole = (Offset + (Offset < 0 ? -*Length : *Length) / 2) / *Length;
        Rows = Rows + Whole;
        Rest = Rest - *Stride * Whole;
      }
      if (const std::optional<Range> Within =
              RangeFinder(Summary, Host).find(Rest, Meeting.NonNegative, false))
        for (const Polynomial &Fits : {*Stride - Within->Greatest - 1, *Stride + Within->Least - 1})
          if (Host.canEvaluate(Fits) && !Fits.constant() && std::ranges::count(Needed, Fits) == 0)
            Needed.push_back(Fits);
      Difference = Rows;
    }
  }
  if (Needed.empty() || !isPossible(Assumed + Needed) || mayMeet(Assumed + Needed))
    return std::nullopt;
  for (size_t At = Needed.size(); At-- > 0 && Needed.size() > 1;) {
    Facts Fewer = Needed;
    Fewer.erase(Fewer.begin() + At);
    if (!mayMeet(Assumed + Fewer))
      Needed = std::move(Fewer);
  }
  return Needed;
}

std::optional<Condition> SubscriptTest::disjointRanges(const HostValues &Host) const {
  for (const Polynomial &Difference : Meeting.Zero) {
    if (Difference.degree() != 1 ||
        std::ranges::none_of(Difference.symbols(), [&](Symbol S) { return Host.canEvaluate(S); }))
      continue;
    if (Host.canEvaluate(Difference))
      return conditionOf(Host.nonZero(Difference));
    const std::optional<Range> Gap =
        RangeFinder(Summary, Host).find(Difference, Meeting.NonNegative, false);
    if (!Gap)
      continue;
    Facts Sides = {Gap->Least - 1, -Gap->Greatest - 1};
    std::erase_if(Sides,
                  [&](const Polynomial &Side) { return Side.constant() || !isPossible({Side}); });
    if (!Sides.empty())
      return conditionOf(Host.anyNonNegative(Sides));
  }
  return std::nullopt;
}

std::optional<Condition> SubscriptTest::fewIterations(const HostValues &Host) const {
  // Accesses fewer iterations apart than this are most likely a recurrence.
  constexpr std::int64_t LeastDistance = 8;
  const Polynomial GetsThatFar = Polynomial::of(Loop.Counter) - (LeastDistance - 1);
  for (const Polynomial &Difference : Meeting.Zero)
    if (const std::optional<Range> Gap =
            RangeFinder(Summary, Host).find(Difference, Meeting.NonNegative, false))
      for (const Polynomial &Side : {Gap->Least - 1, -Gap->Greatest - 1})
        if (Side.degree() == 1 && isPossible({Side, GetsThatFar}))
          return conditionOf(Host.nonNegative(Side));
  return std::nullopt;
}

/// A system whose every solution is a meeting that happens, and in Sizes its free values.
std::optional<Constraints> SubscriptTest::exactSystem(std::vector<Symbol> &Sizes) const {
  Constraints System{.Zero = Meeting.Zero};
  for (const Access *Each : {&First, &Second}) {
    const Context &When = Summary.contextOf(*Each);
    if (std::max(When.Doubt, When.Switched) > Loop.Depth + 1 || When.Loops.size() <= Loop.Depth)
      return std::nullopt;
    for (const Polynomial &Fact : When.Known)
      System.NonNegative.push_back(Each == &First ? Fact : other(Fact));
  }
  for (const Symbol S : Summary.symbolsBehind(System.NonNegative + System.Zero)) {
    const SymbolInfo &Info = Summary.info(S);
    if (Info.Kind == SymbolKind::Quotient) {
      const Polynomial Divisor = S % 2 ? other(Info.Operands[1]) : Info.Operands[1];
      const Polynomial Dividend = S % 2 ? other(Info.Operands[0]) : Info.Operands[0];
      const Polynomial Remainder = Dividend - Divisor * Polynomial::of(S);
      System.NonNegative = System.NonNegative + Facts{Dividend, Remainder, Divisor - 1 - Remainder};
    } else if (Info.Kind == SymbolKind::Stored && Info.Depth <= SharedDepth) {
      Sizes.push_back(S);
    } else if (Info.Kind != SymbolKind::Counter) {
      return std::nullopt;
    }
  }
  return System;
}

bool SubscriptTest::surelyMeet() const {
  std::vector<Symbol> Sizes;
  const std::optional<Constraints> System = exactSystem(Sizes);
  if (!System)
    return false;
  std::int64_t Small = 12;
  for (const Polynomial &Equation : System->Zero)
    for (const auto &[Product, Coefficient] : Equation.terms())
      Small = std::max(Small, 4 * std::min<std::int64_t>(std::abs(Coefficient), 1 << 20));
  std::int64_t Large = 64 * Small;
  for (const Polynomial &Fact : System->NonNegative)
    Large = std::max(Large, 4 * std::min<std::int64_t>(std::abs(Fact.constantTerm()), 1LL << 40));

  using Trial = std::vector<std::int64_t>;
  Trial Meets;
  bool HasMet = false;
  bool HasMissed = false;
  // False if the trial says nothing, because the loop is too short.
  const auto Try = [&](const Trial &Values) {
    Constraints Sized = *System;
    for (size_t At = 0; At < Sizes.size(); ++At)
      Sized.substitute(Sizes[At], Values[At]);
    if (std::ranges::any_of(inEitherOrder(Sized), isSurelySolvable)) {
      if (!std::exchange(HasMet, true))
        Meets = Values;
      return true;
    }
    HasMissed = std::ranges::any_of(inEitherOrder({Sized.NonNegative}), mayBeSolvable);
    return HasMissed;
  };
  // Puts one size far below and far above the rest.
  const auto Vary = [&](Trial Values, size_t At) {
    bool Tells = false;
    for (const std::int64_t Odd : {Small + 1, Large + 3, Large + 4}) {
      Values[At] = Odd;
      Tells |= HasMissed || Try(Values);
    }
    return Tells;
  };

  for (const std::int64_t Equal : {8 * Small, 8 * Small + 1})
    if (!HasMissed)
      Try(Trial(Sizes.size(), Equal));
  std::vector<size_t> Untried;
  for (size_t At = 0; At < Sizes.size(); ++At)
    if (!Vary(Trial(Sizes.size(), 8 * Small), At))
      Untried.push_back(At);
  // A loop from `lo` to `hi` is short while they are equal, so the others vary where it is long.
  for (const size_t At : Untried)
    if (HasMet && std::ranges::any_of(System->Zero, [&](const Polynomial &Equation) {
          return Equation.mentions(Sizes[At]);
        }))
      Vary(Meets, At);
  return HasMet && !HasMissed;
}

} // namespace acc2cuda
