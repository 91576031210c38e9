// Questions about a kernel's tree, and small changes to it, that several passes share.

#include "KernelQueries.h"

#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace acc2cuda {

const Parameter *parameterFor(const op::Kernel &K, const Variable &V) {
  const auto Found = std::ranges::find(K.Parameters, &V, &Parameter::Var);
  return Found != K.Parameters.end() ? &*Found : nullptr;
}

bool isRegion(const Stmt &S) { return S.Pragma != nullptr && S.Pragma->isCompute(); }

bool isWholeRegion(const op::Kernel &K) {
  return K.Root->Range.contains(unwrapped(*K.Construct->Children.front()).Range);
}

bool hasTwins(const Module &M, const FunctionTree &F) {
  return F.Source->Code->MayHaveCopies && llvm::any_of(M.Functions, [&](const FunctionTree &Other) {
           return &Other != &F && Other.Host.Range == F.Host.Range;
         });
}

bool hasOwnCopy(const Node &Kernel, const Variable &V) {
  return llvm::any_of(opsOf<op::Declare>(Kernel),
                      [&](const op::Declare *Each) { return Each->Copy.Var == &V; });
}

bool hasGlobalPrivates(const Node &Kernel) {
  const auto IsGlobal = [](const PrivateCopy &Copy) { return Copy.In == Memory::Global; };
  return llvm::any_of(opsOf<op::Declare>(Kernel),
                      [&](const op::Declare *Each) { return IsGlobal(Each->Copy); }) ||
         llvm::any_of(opsOf<op::ShareDeclared>(Kernel), [&](const op::ShareDeclared *Each) {
           return llvm::any_of(Each->Copies, IsGlobal);
         });
}

std::vector<const Stmt *> sequentialLoops(const Node &Kernel) {
  std::set<const Stmt *> Taken;
  for (const op::Loop *Loop : opsOf<op::Loop>(Kernel))
    for (const CountedLoop &Each : Loop->Headers)
      Taken.insert(Each.Loop);
  for (const op::ForEachStep *Loop : opsOf<op::ForEachStep>(Kernel))
    Taken.insert(Loop->Header.Loop);
  for (const op::BatchedLoop *Loop : opsOf<op::BatchedLoop>(Kernel))
    Taken.insert(Loop->Header.Loop);
  const std::vector<const Node *> Moved = nodesOf<op::Append>(Kernel);
  std::vector<const Stmt *> Found;
  walk(*Kernel.get<op::Kernel>().Root, [&](const Stmt &S) {
    if (llvm::any_of(Moved, [&](const Node *Each) { return Each->Range.contains(S.Range); }))
      return false;
    if (S.isLoop() && !Taken.contains(&S))
      Found.push_back(&S);
    return true;
  });
  return Found;
}

std::optional<std::int64_t> constantTrips(const Stmt &Loop) {
  const std::optional<CountedLoop> Header =
      Loop.Kind == StmtKind::For ? countedLoop(Loop) : std::nullopt;
  return Header ? constantTrips(*Header) : std::nullopt;
}

bool headsForBound(const CountedLoop &Header) {
  if (Header.Bound == nullptr || Header.Index->Ty->Kind != TypeKind::Integer)
    return false;
  const auto NeverWraps = [](const Type &T) {
    return T.Kind == TypeKind::Integer && T.IsSigned && !T.Wraps && T.Size >= 4;
  };
  const bool IsSigned = NeverWraps(*Header.Index->Ty) && NeverWraps(*Header.Bound->Ty);
  const std::optional<std::int64_t> Step = Header.Step != nullptr ? Header.Step->Value : 1;
  if (!Step)
    return IsSigned && NeverWraps(*Header.Step->Ty) &&
           Header.Step->Ty->Size <= Header.Index->Ty->Size;
  const bool Rises = (*Step > 0) != Header.Subtracts;
  return (IsSigned || *Step == 1 || *Step == -1) &&
         (Header.Test == Comparison::NotEqual || Rises == (Header.Test <= Comparison::LessEqual));
}

bool hasPragma(const Stmt &S, const SourceText &Source) {
  return std::ranges::count(Source.Pragmas, S.Range.Begin, &ForeignPragma::Next) != 0;
}

bool unroll(Node &Kernel, const Stmt &Loop, unsigned Times, const SourceText &Source) {
  const auto IsOnLoop = [&](const Node *Each) { return Each->Range == Loop.Range; };
  if (hasPragma(Loop, Source) || llvm::any_of(nodesOf<op::Unroll>(Kernel), IsOnLoop))
    return false;
  insert(Kernel.Children.front(), {op::Unroll{Times}, Loop.Range});
  return true;
}

bool isEdited(const Program &P, TokenRange Range) {
  return Range.empty() || llvm::any_of(P.Device.KernelEdits, [&](const TextEdit &Edit) {
           return Edit.Range == Range || (Edit.Replacement && Edit.Range.contains(Range));
         });
}

std::vector<const Expr *> subscriptsOf(Node &Kernel, const Variable &V, const Program &P) {
  std::vector<const Expr *> Found;
  if (hasOwnCopy(Kernel, V))
    return Found;
  walkExpressions(*Kernel.get<op::Kernel>().Root, [&](const Expr &E) {
    const Expr *Base = E.Kind == ExprKind::Subscript ? E.Operands[0] : nullptr;
    if (Base != nullptr && Base->Var == &V && !isEdited(P, Base->Range) &&
        !pathTo(Kernel.Children.front(), Base->Range).back()->is<op::Rename, op::Append>())
      Found.push_back(Base);
    return E.Kind != ExprKind::AddressOf;
  });
  return Found;
}

bool asksForTypes(const SourceText &Source, TokenRange Range) {
  return llvm::any_of(llvm::seq(Range.Begin, Range.End), [&](TokenIndex At) {
    return llvm::is_contained(
        {"decltype", "__decltype", "typeof", "__typeof", "__typeof__", "typeof_unqual"},
        Source.Tokens[At].Text);
  });
}

void wrapBody(Node &Kernel, const Nodes &Before, const Nodes &After) {
  Nodes &Steps = Kernel.Children.front().Children;
  const auto Code = llvm::find_if(Steps, [](const Node &Each) { return !Each.Range.empty(); });
  Steps.insert(Steps.insert(Code + 1, After.begin(), After.end()) - 1, Before.begin(),
               Before.end());
}

bool isOpeningDeclaration(const Stmt &S) {
  const Stmt *First = *llvm::find_if(S.Parent->Children, [&](const Stmt *Each) {
    return Each == &S || Each->Kind != StmtKind::Declaration;
  });
  return First->Kind == StmtKind::Declaration;
}

bool alwaysBreaks(const Stmt &S) {
  if (S.Kind != StmtKind::Block || S.Children.empty())
    return S.Kind == StmtKind::Break;
  return alwaysBreaks(*S.Children.back()) &&
         llvm::none_of(llvm::drop_end(S.Children),
                       [](const Stmt *Each) { return jumpOutOf(*Each) != nullptr; });
}

Op listInPlaceOf(const Stmt &S) {
  return S.Parent->Kind == StmtKind::Block ? Op(op::Sequence{}) : op::Block{};
}

Node atStartOf(const Stmt &Body, Nodes First) {
  if (Body.Kind != StmtKind::Block || Body.Children.empty())
    return around(op::Block{}, Body.Range, std::move(First));
  return around(op::Sequence{},
                {Body.Children.front()->Range.Begin, Body.Children.back()->Range.End},
                std::move(First));
}

std::vector<op::Loop *> freeNestOf(Node &Kernel) {
  const LaunchShape &Shape = Kernel.get<op::Kernel>().Shape;
  const auto IsFree = [](const AxisRequest &Request) {
    // A size of one may be all that keeps a wrongly marked loop in order.
    return !Request.Trips.empty() && Request.Blocks.empty() && Request.Threads != 1;
  };
  const auto IsPlain = [](const op::Loop *Each) {
    return Each->How == Distribution::Cyclic && Each->Headers.size() == 1 &&
           Each->Headers[0].Bound != nullptr &&
           Each->Headers[0].Index->Ty->Kind == TypeKind::Integer;
  };
  std::vector<op::Loop *> Loops = opsOf<op::Loop>(Kernel);
  if (!Shape.IsNest || contains<op::LastIteration, op::LoadResult>(Kernel) ||
      !llvm::all_of(Shape.Grid, IsFree) || !llvm::all_of(Loops, IsPlain))
    Loops.clear();
  return Loops;
}

bool isRectangular(llvm::ArrayRef<op::Loop *> Loops) {
  return llvm::all_of(llvm::zip(Loops, Loops.drop_front()), [&](const auto &Pair) {
    const auto &[Outer, Inner] = Pair;
    return Inner->Headers[0].Loop == &unwrapped(Outer->body()) &&
           isInvariantIn(Inner->Headers[0], *Loops.front()->Headers[0].Loop);
  });
}

bool mayReach(const op::Loop &Loop, std::int64_t Trips) {
  return constantTrips(Loop.Headers[0]).value_or(Trips) >= Trips;
}

const AxisRequest &requestFor(const LaunchShape &Shape, Axes Along) {
  return Shape.Grid[std::countr_zero(Along)];
}

HostExpr conditionOf(const LaunchShape &Shape) {
  HostExpr Condition = Shape.ThreadCondition;
  for (const AxisRequest &Each : Shape.Grid)
    Condition = host::both(Condition, Each.Condition);
  return Condition;
}

HostExpr makeTiles(Node &Kernel, const Stmt &Rows, const Stmt &Columns, const TileLayout &Layout,
                   HostExpr SharedBytes) {
  LaunchShape &Shape = Kernel.get<op::Kernel>().Shape;
  std::vector<AxisRequest> Grid(Shape.Grid.size());
  for (op::Loop *Loop : opsOf<op::Loop>(Kernel)) {
    const Stmt *Own = Loop->Headers[0].Loop;
    const unsigned Axis = Own == &Columns ? 0 : 2 - (Own == &Rows ? 1 : 0);
    Grid[Axis] = {.Trips = requestFor(Shape, Loop->Along).Trips,
                  .Threads = Axis < 2 ? Layout.side() : 1};
    Loop->Along = axis::Gang << Axis;
    if (Axis < 2) {
      Loop->How = Distribution::Tiled;
      Loop->Tile = Layout;
    }
  }
  const HostExpr Pays{HostOp::SizeTest,
                      {host::labelled("side", Layout.side()),
                       SharedBytes.empty() ? host::labelled("no panels", 0) : SharedBytes,
                       Grid[0].Trips, Grid[1].Trips,
                       Grid.size() > 2 ? Grid[2].Trips : host::labelled("planes", 1)},
                      "fills_tiles"};
  const HostExpr IsSafe = conditionOf(Shape);
  Shape = {.Grid = std::move(Grid),
           .Lanes = 256,
           .MaxThreads = 256,
           .Turns = 1,
           .SharedBytes = std::move(SharedBytes)};
  return host::both(Pays, IsSafe);
}

} // namespace acc2cuda
