// Decides whether equations and inequalities have a solution in integers.
//
// Equations go first, exactly, by Euclid's algorithm: that is the ZIV, SIV and GCD tests. Then
// Fourier-Motzkin elimination takes the inequalities, which gives Banerjee's bounds for symbolic
// and triangular loops too. Its real shadow refutes a system, and the Omega test's dark shadow
// proves one.

#include "Constraints.h"

#include <algorithm>
#include <numeric>

namespace acc2cuda {

void Constraints::substitute(Symbol S, const Polynomial &Value) {
  for (Polynomial &P : NonNegative)
    P = P.substituted(S, Value);
  for (Polynomial &P : Zero)
    P = P.substituted(S, Value);
}

namespace {

enum class Shadow : std::uint8_t { Real, Dark };
enum class Outcome : std::uint8_t { Empty, Inhabited, TooHard };

/// A constant, then a coefficient for each unknown.
using Row = std::vector<std::int64_t>;

class Eliminator {
public:
  Eliminator(const Constraints &System, Shadow Mode);
  Outcome run();

private:
  /// Each of these is false once the system is seen to have no solution.
  bool solveEquation();
  bool tighten();

  /// The unknown that is best eliminated next; 0 if none is left.
  size_t chooseUnknown() const;
  void eliminate(size_t Unknown);
  std::int64_t combine(std::int64_t A, std::int64_t X, std::int64_t B, std::int64_t Y);

  Shadow Mode;
  std::vector<Row> Equations;
  std::vector<Row> Inequalities;
  size_t Width = 0;
  bool Overflowed = false;
};

} // namespace

Eliminator::Eliminator(const Constraints &System, Shadow Mode) : Mode(Mode) {
  std::map<Monomial, size_t> Columns = {{{}, 0}};
  const auto Convert = [&](const std::vector<Polynomial> &From, std::vector<Row> &To) {
    for (const Polynomial &P : From) {
      // Leaving a constraint out can only add solutions.
      Overflowed |= Mode == Shadow::Dark && (P.overflowed() || P.degree() > 1);
      if (P.overflowed())
        continue;
      Row &Converted = To.emplace_back();
      for (const auto &[Product, Coefficient] : P.terms()) {
        const size_t Column = Columns.try_emplace(Product, Columns.size()).first->second;
        Converted.resize(Columns.size());
        Converted[Column] = Coefficient;
      }
    }
  };
  Convert(System.Zero, Equations);
  Convert(System.NonNegative, Inequalities);
  Width = Columns.size();
  for (std::vector<Row> *Rows : {&Equations, &Inequalities})
    for (Row &Each : *Rows)
      Each.resize(Width);
}

std::int64_t Eliminator::combine(std::int64_t A, std::int64_t X, std::int64_t B, std::int64_t Y) {
  constexpr std::int64_t Limit = std::int64_t{1} << 62;
  const auto Sum = static_cast<__int128>(A) * X + static_cast<__int128>(B) * Y;
  if (-Limit < Sum && Sum < Limit)
    return static_cast<std::int64_t>(Sum);
  Overflowed = true;
  return 0;
}

bool Eliminator::solveEquation() {
  // Replaces the unknown Pivot by itself less Factor times the unknown Column.
  const auto Shear = [&](size_t Pivot, size_t Column, std::int64_t Factor) {
    for (std::vector<Row> *Rows : {&Equations, &Inequalities})
      for (Row &Each : *Rows)
        Each[Column] = combine(1, Each[Column], -Factor, Each[Pivot]);
  };
  const Row &Equation = Equations.back();
  size_t Pivot = 0;
  for (bool OthersRemain = true; OthersRemain && !Overflowed;) {
    Pivot = 0;
    for (size_t Column = 1; Column < Width; ++Column)
      if (Equation[Column] && (!Pivot || std::abs(Equation[Column]) <= std::abs(Equation[Pivot])))
        Pivot = Column;
    OthersRemain = false;
    for (size_t Column = 0; Pivot && Column < Width; ++Column) {
      if (Column == Pivot || !Equation[Column])
        continue;
      Shear(Pivot, Column, Equation[Column] / Equation[Pivot]);
      OthersRemain |= Column > 0 && Equation[Column];
    }
  }
  if (Equation[0] != 0)
    return false;
  Equations.pop_back();
  // What is left of the equation says that the pivot is zero.
  if (Pivot)
    for (std::vector<Row> *Rows : {&Equations, &Inequalities})
      for (Row &Each : *Rows)
        Each[Pivot] = 0;
  return true;
}

/// Divides each inequality by its coefficients' common factor, and keeps the strongest of a kind.
bool Eliminator::tighten() {
  for (Row &Each : Inequalities) {
    const std::int64_t Factor = std::reduce(Each.begin() + 1, Each.end(), std::int64_t{0},
                                            std::gcd<std::int64_t, std::int64_t>);
    if (Factor == 0 && Each[0] < 0)
      return false;
    if (Factor == 0)
      Each.clear();
    if (Factor <= 1)
      continue;
    Each[0] -= (Each[0] % Factor + Factor) % Factor;
    for (std::int64_t &Coefficient : Each)
      Coefficient /= Factor;
  }
  std::erase(Inequalities, Row{});
  std::sort(Inequalities.begin(), Inequalities.end(), [](const Row &Left, const Row &Right) {
    return std::lexicographical_compare(Left.rbegin(), Left.rend(), Right.rbegin(), Right.rend());
  });
  const auto AreParallel = [](const Row &Left, const Row &Right) {
    return std::equal(Left.begin() + 1, Left.end(), Right.begin() + 1);
  };
  Inequalities.erase(std::unique(Inequalities.begin(), Inequalities.end(), AreParallel),
                     Inequalities.end());
  return true;
}

size_t Eliminator::chooseUnknown() const {
  size_t Best = 0;
  std::pair<bool, size_t> BestCost;
  for (size_t Column = 1; Column < Width; ++Column) {
    size_t Lower = 0;
    size_t Upper = 0;
    std::int64_t Highest = 0;
    std::int64_t Lowest = 0;
    for (const Row &Each : Inequalities) {
      Lower += Each[Column] > 0;
      Upper += Each[Column] < 0;
      Highest = std::max(Highest, Each[Column]);
      Lowest = std::min(Lowest, Each[Column]);
    }
    // With unit coefficients on one side the two shadows are the same, and nothing is lost.
    const std::pair Cost(Highest > 1 && Lowest < -1, Lower * Upper);
    if (Lower + Upper > 0 && (!Best || Cost < BestCost)) {
      Best = Column;
      BestCost = Cost;
    }
  }
  return Best;
}

void Eliminator::eliminate(size_t Unknown) {
  std::vector<Row> Next;
  for (const Row &Lower : Inequalities) {
    if (Lower[Unknown] == 0)
      Next.push_back(Lower);
    if (Lower[Unknown] <= 0)
      continue;
    for (const Row &Upper : Inequalities) {
      if (Upper[Unknown] >= 0)
        continue;
      Row &Combined = Next.emplace_back(Width);
      for (size_t Column = 0; Column < Width; ++Column)
        Combined[Column] = combine(-Upper[Unknown], Lower[Column], Lower[Unknown], Upper[Column]);
      if (Mode == Shadow::Dark)
        Combined[0] = combine(1, Combined[0], Lower[Unknown] - 1, Upper[Unknown] + 1);
    }
  }
  Inequalities = std::move(Next);
}

Outcome Eliminator::run() {
  constexpr size_t MaxRows = 256;
  while (!Equations.empty() && !Overflowed)
    if (!solveEquation() && !Overflowed)
      return Outcome::Empty;
  while (!Overflowed) {
    if (!tighten())
      return Outcome::Empty;
    if (Inequalities.size() > MaxRows)
      break;
    const size_t Unknown = chooseUnknown();
    if (!Unknown)
      return Outcome::Inhabited;
    eliminate(Unknown);
  }
  return Outcome::TooHard;
}

bool mayBeSolvable(const Constraints &System) {
  return Eliminator(System, Shadow::Real).run() != Outcome::Empty;
}

bool isSurelySolvable(const Constraints &System) {
  return Eliminator(System, Shadow::Dark).run() == Outcome::Inhabited;
}

/// Whether P has no negative coefficient once each symbol is counted from its least value.
static bool growsFromLowerBounds(const Facts &Known, Polynomial P) {
  for (const Symbol S : P.symbols()) {
    std::optional<std::int64_t> Least;
    for (const std::int64_t Guess : {0, 1, 2, 3})
      if (implies(Known, Polynomial::of(S) - Guess))
        Least = Guess;
    for (const Polynomial &Fact : Known)
      if (const std::optional<std::int64_t> Bound = (Polynomial::of(S) - Fact).constant())
        Least = std::max(Least, Bound);
    if (!Least)
      return false;
    P = P.substituted(S, Polynomial::of(S) + *Least);
  }
  return !P.overflowed() &&
         std::ranges::all_of(P.terms(), [](const auto &Term) { return Term.second > 0; });
}

bool implies(const Facts &Known, const Polynomial &P) {
  if (P.constant() >= 0)
    return true;
  return !mayBeSolvable({Known + Facts{-P - 1}}) ||
         (P.degree() > 1 && growsFromLowerBounds(Known, P));
}

} // namespace acc2cuda
