// How far each access in a loop moves from one iteration to the next.

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Locality.h"

#include <algorithm>
#include <cmath>

namespace acc2cuda {

/// What a size counts as when it is not a constant.
static constexpr double TypicalSize = 1024;
/// What a step through a table of subscripts counts as.
static constexpr double ScatteredStride = 32;

static bool dependsOn(const AccessSummary &Summary, Symbol S, Symbol Counter) {
  if (S <= Counter)
    return S == Counter;
  std::set<Symbol> Pending = {S};
  while (!Pending.empty() && *Pending.rbegin() > Counter)
    for (const Polynomial &Operand :
         Summary.info(Pending.extract(*Pending.rbegin()).value()).Operands)
      Pending.merge(Operand.symbols());
  return Pending.contains(Counter);
}

/// About how far a symbol moves when what it is worked out from moves by one.
static double sensitivityOf(SymbolKind Kind) {
  if (Kind == SymbolKind::Quotient)
    return 0;
  return Kind == SymbolKind::Stored || Kind == SymbolKind::Unknown ? ScatteredStride : 1;
}

/// About how many elements a subscript moves by.
static double movementOf(const AccessSummary &Summary, const Polynomial &Subscript, Symbol Counter,
                         unsigned Choices = 3) {
  double Direct = 0;
  double Indirect = 0;
  for (const auto &[Product, Coefficient] : Subscript.terms()) {
    const double Scale =
        Coefficient * std::pow(TypicalSize, static_cast<double>(Product.size()) - 1);
    for (const Symbol S : Product) {
      if (S == Counter)
        Direct += Scale;
      else if (dependsOn(Summary, S, Counter))
        Indirect += std::abs(Scale) * sensitivityOf(Summary.info(S).Kind);
      // A subscript that is clamped or wrapped by a choice mostly moves as its fastest arm does.
      double Fastest = 0;
      for (const Arm &Each : Summary.info(S).Arms)
        Fastest = std::max(Fastest,
                           Choices > 0 ? movementOf(Summary, Each.Value, Counter, Choices - 1) : 0);
      Indirect += std::abs(Scale) * Fastest;
    }
  }
  return std::abs(Direct) + Indirect;
}

/// About how many of its own size an access moves by.
static double strideOf(const AccessSummary &Summary, const Access &A, Symbol Counter) {
  double Stride = 0;
  for (const Step &Next : A.Where.Steps) {
    if (Next.Kind == Step::Follow)
      Stride *= TypicalSize;
    else if (Next.Kind == Step::Element && Next.Whole)
      Stride *= Next.Whole->Length ? static_cast<double>(*Next.Whole->Length) : TypicalSize;
    Stride += movementOf(Summary, Next.Index, Counter);
  }
  return Stride;
}

Strides stridesOf(const Stmt &Loop) {
  const AccessSummary &Summary = accessSummaryOf(Loop);
  const LoopSummary *Summarised = Summary.find(Loop);
  Strides Result;
  if (!Summarised)
    return Result;
  std::set<std::pair<bool, Place>> Counted;
  for (size_t At = Summarised->Body; At < Summarised->End; ++At) {
    const Access &Next = Summary.Accesses[At];
    const double Stride = strideOf(Summary, Next, Summarised->Counter);
    if (Stride == 0 || Next.IsPrivate || (Next.OwnCopies & 1) ||
        !Counted.emplace(Next.IsWrite, Next.Where).second)
      continue;
    ++(Stride <= 1 ? Result.Contiguous : Result.Strided);
    // A scattered write costs more than a scattered read, which a cache can serve.
    Result.Cost += std::log2(std::max(Stride, 1.0)) * (Next.IsWrite ? 1.5 : 1);
  }
  // Of two loops that stride through nothing, the one that walks more arrays is the better.
  Result.Cost += 1.0 / (1 + Result.Contiguous);
  return Result;
}

double strideOf(const Stmt &Loop, const Expr &Element) {
  const AccessSummary &Summary = accessSummaryOf(Loop);
  const LoopSummary *Summarised = Summary.find(Loop);
  const auto Found = std::ranges::find(Summary.Accesses, &Element, &Access::Written);
  return Summarised && Found != Summary.Accesses.end()
             ? strideOf(Summary, *Found, Summarised->Counter)
             : ScatteredStride;
}

bool hasCloserNeighbours(const Stmt &Inner, const Stmt &Outer) {
  const AccessSummary &Summary = accessSummaryOf(Outer);
  const LoopSummary *Within = Summary.find(Inner);
  const LoopSummary *Around = Summary.find(Outer);
  if (!Within || !Around)
    return false;
  // What a warp fetches, in which a broadcast is nearly free and no lane takes more than a sector.
  const auto CostOf = [](double Stride) { return std::clamp(Stride, 0.1, 8.0); };
  double Saving = 0;
  for (size_t At = Within->Body; At < Within->End; ++At) {
    const Access &Next = Summary.Accesses[At];
    const double Stride = strideOf(Summary, Next, Within->Counter);
    if (Stride != 0 && !Next.IsPrivate && !(Next.OwnCopies & 1))
      Saving += CostOf(strideOf(Summary, Next, Around->Counter)) - CostOf(Stride);
  }
  return Saving > 0;
}

} // namespace acc2cuda
