// Counts the different elements that a few iterations read, by unrolling their loops on symbols.

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Locality.h"

#include <span>

namespace acc2cuda {

namespace {

class LoadCounter {
public:
  explicit LoadCounter(const AccessSummary &Summary) : Summary(Summary) {}

  /// Adds what an access reads in each iteration of these loops. False if they are too long.
  bool add(const Access &A, std::span<const unsigned> Loops) {
    constexpr size_t MostLoads = 2048;
    if (Loops.empty()) {
      Place Where = A.Where;
      for (Step &Each : Where.Steps)
        Each.Index = valueOf(Each.Index);
      // A compiler cannot merge loads that may not happen.
      Guarded += Summary.contextOf(A).IsGuarded ? 1 : 0;
      if (!Summary.contextOf(A).IsGuarded)
        Places.insert(std::move(Where));
      return ++Visited < MostLoads;
    }
    const LoopSummary &Next = Summary.Loops[Loops.front()];
    const std::optional<std::int64_t> Last = Next.Last ? Next.Last->constant() : std::nullopt;
    for (std::int64_t Number = 0; Last && Number <= *Last; ++Number) {
      Values[Next.Counter] = Number;
      if (!add(A, Loops.subspan(1)))
        return false;
    }
    return Last.has_value();
  }

  size_t count() const { return Places.size() + Guarded; }

  /// Of the counters.
  std::map<Symbol, Polynomial> Values;

private:
  Polynomial valueOf(const Polynomial &P) {
    Polynomial Result;
    for (const auto &[Product, Coefficient] : P.terms()) {
      Polynomial Term = Coefficient;
      for (const Symbol S : Product)
        Term = Term * valueOf(S);
      Result = Result + Term;
    }
    return Result;
  }

  /// What is worked out from the same operands gets the same new symbol.
  Polynomial valueOf(Symbol S) {
    if (const auto Known = Values.find(S); Known != Values.end())
      return Known->second;
    const SymbolInfo &Info = Summary.info(S);
    if ((Info.Operands.empty() && Info.Arms.empty()) || Info.Kind == SymbolKind::Counter ||
        Depth > 4)
      return Polynomial::of(S);
    std::vector<Polynomial> Operands;
    ++Depth;
    for (const Polynomial &Each : Info.Operands)
      Operands.push_back(valueOf(Each));
    for (const Arm &Each : Info.Arms)
      Operands.push_back(valueOf(Each.Value));
    --Depth;
    const auto Fresh = static_cast<Symbol>(2 * (Summary.Symbols.size() + Derived.size()));
    return Polynomial::of(Derived.try_emplace({S, std::move(Operands)}, Fresh).first->second);
  }

  const AccessSummary &Summary;
  std::map<std::pair<Symbol, std::vector<Polynomial>>, Symbol> Derived;
  std::set<Place> Places;
  size_t Guarded = 0;
  size_t Visited = 0;
  unsigned Depth = 0;
};

} // namespace

std::optional<size_t> countLoads(const Stmt &Loop, const Stmt &Body, unsigned Iterations,
                                 Loads Counted) {
  const AccessSummary &Summary = accessSummaryOf(Loop);
  const LoopSummary *Outer = Summary.find(Loop);
  const LoopSummary *Innermost = Summary.find(*Body.Parent);
  if (!Outer || !Innermost || Summary.IsTangled)
    return std::nullopt;
  LoadCounter Counter(Summary);
  for (unsigned Number = 0; Number < Iterations; ++Number) {
    Counter.Values[Outer->Counter] = Polynomial::of(Outer->Counter) + Number;
    for (size_t At = Innermost->Body; At < Innermost->End; ++At) {
      const Access &Next = Summary.Accesses[At];
      const bool IsInMemory = Next.Where.objectLength() != 0 ||
                              (!Next.Where.Steps.empty() && Next.OwnCopies == 0 && !Next.IsPrivate);
      if (!Next.IsWrite && IsInMemory &&
          (Counted == Loads::All || strideOf(Loop, *Next.Written) != 0) &&
          !Counter.add(Next,
                       std::span(Summary.contextOf(Next).Loops).subspan(Innermost->Depth + 1)))
        return std::nullopt;
    }
  }
  return Counter.count();
}

} // namespace acc2cuda
