// Finds the operands of a product, and puts their panels in the tree.

#include "Panels.h"

#include "KernelQueries.h"
#include "acc2cuda/Analysis/Locality.h"
#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

static bool isDouble(const Expr *E) {
  return E->Ty->Kind == TypeKind::Floating && E->Ty->Size == 8;
}

/// Matches `s += a * b` and `s = s + a * b`, and returns s.
static const Expr *sumOfProducts(const Panels &Found) {
  const Stmt &Step = unwrapped(*Found.Steps.Loop->Children.front());
  const Expr *E = Step.Kind == StmtKind::Expression ? Step.Value : nullptr;
  if (E == nullptr || E->Kind != ExprKind::Assign || Found.Operands.size() != 2)
    return nullptr;
  const Expr *Sum = E->Operands[0];
  const Expr *Term = E->Operands[1];
  if (E->Name == "=" && Term->Kind == ExprKind::Binary && Term->Name == "+" &&
      isSameExpression(*Term->Operands[0], *Sum))
    Term = Term->Operands[1];
  else if (E->Name != "+=")
    return nullptr;
  const std::array Factors{Found.Operands[0].Load.Element, Found.Operands[1].Load.Element};
  const bool IsProduct = Term->Kind == ExprKind::Binary && Term->Name == "*" &&
                         std::ranges::is_permutation(Term->Operands, Factors);
  return IsProduct && Sum->Var != nullptr && isDouble(Sum) && llvm::all_of(Factors, isDouble)
             ? Sum
             : nullptr;
}

const Type *Panels::widest() const {
  return std::ranges::max(Operands, {},
                          [](const Operand &Each) { return Each.Load.Element->Ty->Size; })
      .Load.Element->Ty;
}

HostExpr Panels::bytes(const TileLayout &Layout) const {
  std::int64_t Bytes = 0;
  for (const Operand &Each : Operands)
    Bytes += static_cast<std::int64_t>(Each.Load.Element->Ty->Size);
  return {HostOp::PanelBytes,
          {host::labelled("side", Layout.side()), host::labelled("bytes", Bytes)}};
}

Nodes Panels::declarations() const {
  Nodes Result;
  for (const auto &[Load, Index, IsContiguous] : Operands)
    Result.push_back(
        {op::DeclarePanels{Load.function("_panel", {Index, Steps.Index}), IsContiguous}});
  return Result;
}

void Panels::insertLoop(Node &Code, const Variable *Accumulator) const {
  op::ForEachStep Loop{.Header = Steps, .Sum = Accumulator};
  for (const Operand &Each : Operands) {
    Loop.Panels.push_back(Each.Load.Stem + "_panel");
    for (const TokenRange Mention :
         Accumulator == nullptr ? Each.Load.Mentions : std::vector<TokenRange>())
      insert(Code, {op::Rename{.Name = Loop.Panels.back(), .IsPerOutput = true}, Mention});
  }
  insert(Code, {std::move(Loop), Steps.Loop->Range});
}

std::optional<Panels> findPanels(const Node &Kernel, const CountedLoop &Rows,
                                 const CountedLoop &Columns, const CountedLoop &Steps,
                                 llvm::ArrayRef<const Stmt *> Before, const Program &P) {
  constexpr size_t MostOperands = 4;
  constexpr std::int64_t FewestSteps = 16;
  if (!headsForBound(Steps) || constantTrips(Steps).value_or(FewestSteps) < FewestSteps)
    return std::nullopt;
  const Stmt &Nest = *(Rows.Loop->Range.contains(Columns.Loop->Range) ? Rows : Columns).Loop;
  const std::vector<EarlyLoad> Loads =
      findEarlyLoads(Kernel, *Steps.Loop->Children.front(), Before, P);
  Panels Result{Steps};
  for (const CountedLoop *Side : {&Rows, &Columns}) {
    const size_t Earlier = Result.Operands.size();
    for (const EarlyLoad &Each : Loads)
      if (Each.hasPlainAddress() && Each.Needs.contains(Side->Index) &&
          Each.Needs.contains(Steps.Index) && Side->Index->Name != Steps.Index->Name &&
          Each.needsOnly({Side->Index, Steps.Index}, Nest))
        Result.Operands.push_back(
            {Each, Side->Index,
             strideOf(*Steps.Loop, *Each.Element) < strideOf(*Side->Loop, *Each.Element)});
    if (Result.Operands.size() == Earlier)
      return std::nullopt;
  }
  Result.Sum = sumOfProducts(Result);
  return Result.Operands.size() <= MostOperands ? std::optional(std::move(Result)) : std::nullopt;
}

} // namespace acc2cuda
