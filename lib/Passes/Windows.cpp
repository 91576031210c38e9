// Finds the operands of a sliding window, and puts them in the tree.

#include "Windows.h"

#include "KernelQueries.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// Proves that an element is a function of `Output + Sign * Step`.
class SlideTest {
public:
  SlideTest(const EarlyLoad &Load, const Variable &Output, const Variable &Step, int Sign)
      : Load(Load), Output(Output), Step(Step), Sign(Sign) {}

  bool holdsFor(const Expr &E) const {
    if (const std::optional<Terms> Sum = termsOf(E, E.Ty->Size);
        Sum && Sum->OfStep == Sign * Sum->OfOutput)
      return true;
    if (const Expr *Value = definitionOf(E))
      return holdsFor(*Value);
    return !E.Operands.empty() && E.Kind != ExprKind::Opaque &&
           llvm::all_of(E.Operands, [&](const Expr *Part) { return holdsFor(*Part); });
  }

private:
  /// How often each index is added.
  struct Terms {
    int OfOutput = 0;
    int OfStep = 0;
  };

  const Expr *definitionOf(const Expr &E) const {
    const auto Found = llvm::find_if(Load.Definitions, [&](const auto &Each) {
      return E.Kind == ExprKind::Variable && Each.first == E.Var;
    });
    return Found != Load.Definitions.end() ? Found->second : nullptr;
  }

  bool isInvariant(const Expr &E) const {
    return llvm::all_of(effectsOf(E).Mentioned, [&](const Variable *V) {
      const auto Defined =
          llvm::find_if(Load.Definitions, [&](const auto &Each) { return Each.first == V; });
      return Defined != Load.Definitions.end() ? isInvariant(*Defined->second)
                                               : V != &Output && V != &Step;
    });
  }

  /// Nothing unless E is such a sum, modulo the range of an integer of that size.
  std::optional<Terms> termsOf(const Expr &E, std::uint64_t Size) const {
    if (isInvariant(E))
      return Terms{};
    const Type &T = *E.Ty;
    if (T.Kind != TypeKind::Integer && T.Kind != TypeKind::Pointer)
      return std::nullopt;
    if (E.Kind == ExprKind::Variable && (E.Var == &Output || E.Var == &Step))
      return Terms{E.Var == &Output ? 1 : 0, E.Var == &Step ? 1 : 0};
    const Expr *Source = E.Kind == ExprKind::Cast ? E.Operands[0] : definitionOf(E);
    if (Source != nullptr) {
      const bool KeepsValue = T.Size >= Size || (T.IsSigned && T.Size > Source->Ty->Size) ||
                              (T.IsSigned == Source->Ty->IsSigned && T.Size >= Source->Ty->Size);
      // A pointer to another type would count in other units.
      return KeepsValue && T.Kind == TypeKind::Integer && Source->Ty->Kind == T.Kind
                 ? termsOf(*Source, Size)
                 : std::nullopt;
    }
    if (E.Kind != ExprKind::Binary || (E.Name != "+" && E.Name != "-") ||
        (T.Size < Size && (!T.IsSigned || T.Wraps)))
      return std::nullopt;
    const std::optional<Terms> Left = termsOf(*E.Operands[0], Size);
    const std::optional<Terms> Right = termsOf(*E.Operands[1], Size);
    const int Factor = E.Name == "+" ? 1 : -1;
    if (!Left || !Right)
      return std::nullopt;
    return Terms{Left->OfOutput + (Factor * Right->OfOutput),
                 Left->OfStep + (Factor * Right->OfStep)};
  }

  const EarlyLoad &Load;
  const Variable &Output;
  const Variable &Step;
  int Sign;
};

} // namespace

HostExpr Windows::makeLines(Node &Kernel) const {
  const TileLayout Layout{TileLayout::Line};
  LaunchShape &Shape = Kernel.get<op::Kernel>().Shape;
  std::vector<AxisRequest> Grid;
  HostExpr Pays{HostOp::SizeTest, {}, "fills_lines"};
  const std::vector<op::Loop *> Loops = opsOf<op::Loop>(Kernel);
  for (op::Loop *Loop : llvm::reverse(Loops)) {
    Pays.Operands.push_back(requestFor(Shape, Loop->Along).Trips);
    Loop->Along = axis::Gang << Grid.size();
    Grid.push_back({.Trips = Pays.Operands.back(), .Threads = Grid.empty() ? Layout.side() : 1});
  }
  Loops.back()->How = Distribution::Tiled;
  Loops.back()->Tile = Layout;
  while (Pays.Operands.size() < 3)
    Pays.Operands.push_back(host::labelled(Pays.Operands.size() == 1 ? "rows" : "planes", 1));

  // The same memory serves to exchange scalars.
  std::uint64_t Bytes = 0;
  for (const Operand &Each : Operands)
    Bytes += Each.Load.Element->Ty->Size * (Layout.side() + TileLayout::LineThreads);
  Bytes = std::max<std::uint64_t>(Bytes, Layout.side() * sizeof(double));
  const HostExpr IsSafe = conditionOf(Shape);
  Shape = {.Grid = std::move(Grid),
           .Lanes = TileLayout::LineThreads,
           .MaxThreads = TileLayout::LineThreads,
           .Turns = 1,
           .SharedBytes = static_cast<std::int64_t>(Bytes)};
  return host::both(Pays, IsSafe);
}

Nodes Windows::declarations() const {
  Nodes Result;
  for (const auto &[Load, IsBackward] : Operands)
    Result.push_back(
        {op::DeclareWindow{Load.function("_window", {Outputs.Index, Steps.Index}), IsBackward}});
  return Result;
}

void Windows::insertLoop(Node &Code, std::vector<const Variable *> Used) const {
  op::Slide Loop{.Header = Steps, .Index = Outputs.Index, .Exchanged = std::move(Used)};
  for (const Operand &Each : Operands) {
    Loop.Windows.push_back(Each.Load.Stem + "_window");
    for (const TokenRange Mention : Each.Load.Mentions)
      insert(Code, {op::Rename{.Name = Loop.Windows.back(), .IsPerOutput = true}, Mention});
  }
  insert(Code, {std::move(Loop), Steps.Loop->Range});
}

std::optional<Windows> findWindows(const Node &Kernel, const CountedLoop &Outputs,
                                   const CountedLoop &Steps, llvm::ArrayRef<const Stmt *> Before,
                                   const Program &P) {
  constexpr size_t MostOperands = 2;
  constexpr std::int64_t FewestSteps = 12;
  if (Outputs.Step != nullptr || Steps.Step != nullptr || !headsForBound(Steps) ||
      constantTrips(Steps).value_or(FewestSteps) < FewestSteps ||
      Outputs.Index->Name == Steps.Index->Name)
    return std::nullopt;
  Windows Result{Outputs, Steps};
  for (const EarlyLoad &Each : findEarlyLoads(Kernel, *Steps.Loop->Children.front(), Before, P)) {
    if (!Each.Needs.contains(Outputs.Index) || !Each.Needs.contains(Steps.Index) ||
        !Each.needsOnly({Outputs.Index, Steps.Index}, *Outputs.Loop))
      continue;
    const auto Slides = [&](int Sign) {
      return SlideTest(Each, *Outputs.Index, *Steps.Index, Sign).holdsFor(*Each.Element);
    };
    const bool IsDifference = !Slides(1);
    if (!IsDifference || Slides(-1))
      Result.Operands.push_back({Each, IsDifference != (Outputs.Subtracts != Steps.Subtracts)});
  }
  return !Result.Operands.empty() && Result.Operands.size() <= MostOperands
             ? std::optional(std::move(Result))
             : std::nullopt;
}

} // namespace acc2cuda
