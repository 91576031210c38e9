// How far each access in a loop moves from one iteration to the next.

#include "AccessSummary.h"
#include "acc2cuda/Analysis/Dependence.h"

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
static double movementOf(const AccessSummary &Summary, const Polynomial &Subscript,
                         Symbol Counter) {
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

} // namespace acc2cuda
