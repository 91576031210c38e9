// Gives each thread of a two-dimensional nest several outputs, where their inner loops read the
// same elements, as in a matrix product.
//
// The outputs' inner loops become one, which is legal because the outputs are independent and that
// loop has the same iterations for all. At a ragged edge a thread repeats an output up to the end
// of the inner loop, so nothing before that point may write memory. No arithmetic is reordered.

#include "Pass.h"

namespace acc2cuda {
namespace {

/// Whether the loop reads an element that changes with one index and not with the other.
bool sharesLoads(const Stmt &Loop, const Variable &Along, const Variable &Across) {
  bool Found = false;
  walkExpressions(Loop, [&](const Expr &E) {
    if (E.Kind != ExprKind::Subscript || !E.Ty->isScalar())
      return true;
    const VariableSet Named = effectsOf(E).Mentioned;
    Found = Found || (Named.contains(&Along) && !Named.contains(&Across));
    return false;
  });
  return Found;
}

bool isLocalScalar(const op::Kernel &K, const Variable &V) {
  return isPlainNumber(*V.Ty) && !V.IsReference && V.TypeIsSpelt &&
         llvm::none_of(K.Parameters, [&](const Parameter &Each) { return Each.Var == &V; });
}

/// The batched form moves declarations between scopes, which must not make one hide another.
bool reusesName(const Stmt &Root) {
  Effects Does = effectsOf(Root);
  Does.Mentioned.merge(Does.Declared);
  std::set<std::string> Names;
  return !llvm::all_of(Does.Mentioned,
                       [&](const Variable *V) { return Names.insert(V->Name).second; });
}

bool isDeclaredInInnerScope(const Variable &V, const Stmt &Body) {
  return llvm::any_of(Body.Children, [&](const Stmt *S) {
    return S->Kind != StmtKind::Declaration && isDeclaredIn(V, S->Range);
  });
}

void tile(Node &Kernel, MadeUp &Made, const PassContext &C) {
  constexpr size_t MostCarried = 3;
  const auto &K = Kernel.get<op::Kernel>();
  const Stmt &Root = *K.Root;
  const auto IsPlain = [](const AxisRequest &Request) {
    return !Request.Trips.empty() && Request.Blocks.empty() && Request.Threads.empty();
  };
  const std::vector<op::Loop *> Loops = opsOf<op::Loop>(Kernel);
  if (!K.Shape.IsNest || Loops.size() != 2 ||
      contains<op::ReduceGangs, op::LastIteration, op::Atomic>(Kernel) ||
      !llvm::all_of(K.Shape.Grid, IsPlain))
    return;
  const CountedLoop &Rows = Loops[0]->Headers.front();
  const CountedLoop &Columns = Loops[1]->Headers.front();
  const Stmt &Body = Loops[1]->body();
  if (Rows.Loop != &unwrapped(Root) || Columns.Loop != &unwrapped(Loops[0]->body()) ||
      Body.Kind != StmtKind::Block)
    return;
  const auto Shared =
      llvm::find_if(Body.Children, [](const Stmt *S) { return unwrapped(*S).isLoop(); });
  if (Shared == Body.Children.end() || Shared == Body.Children.begin() ||
      Shared + 1 == Body.Children.end() || Rows.Bound == nullptr || Columns.Bound == nullptr ||
      !isInvariantIn(Columns, Root) || (*Shared)->Kind == StmtKind::Block ||
      unwrapped(**Shared).Kind != StmtKind::For || jumpOutOf(Body) != nullptr)
    return;
  const Stmt &Loop = unwrapped(**Shared);
  const std::optional<CountedLoop> Steps = countedLoop(Loop);
  if (!Steps || !isInvariantIn(*Steps, Root) || jumpOutOf(*Loop.Children.front()) != nullptr ||
      !sharesLoads(Loop, *Rows.Index, *Columns.Index) ||
      !sharesLoads(Loop, *Columns.Index, *Rows.Index))
    return;

  Effects Does = effectsOf(Made.asOneStatement({Body.Children.begin(), Shared + 1}));
  Does.Written.merge(Does.Declared);
  std::vector<const Variable *> Carried;
  for (const Variable *V : Does.Written)
    if (V != Steps->Index && !isDeclaredInInnerScope(*V, Body))
      Carried.push_back(V);
  const auto IsFit = [&](const Variable *V) { return isLocalScalar(K, *V); };
  const auto DeclaresTypes = [](const Stmt *S) {
    return S->Kind == StmtKind::Declaration && S->Declarators.empty();
  };
  // The outputs have one index between them, and no copies for the loop's private clause.
  VariableSet Transient{Steps->Index};
  for (const Stmt *S = *Shared; S->Pragma != nullptr; S = S->Children.front())
    Transient.merge(variablesIn(clausesOf(*S), ClauseKind::Private));
  const auto IsReadLater = [&](const Variable *V) { return isReadAfter(**Shared, *V, Body); };
  const bool DeclaresIndex = isDeclaredIn(*Steps->Index, {Body.Range.Begin, Loop.Range.Begin});
  if (Does.WritesIndirectly || Does.CallsUnknown || !Does.Escaped.empty() ||
      Carried.size() > MostCarried || !llvm::all_of(Carried, IsFit) ||
      llvm::any_of(Body.Children, DeclaresTypes) || llvm::any_of(Transient, IsReadLater) ||
      reusesName(Root) || (DeclaresIndex && !IsFit(Steps->Index)))
    return;

  Node Tiled = Kernel;
  auto &New = Tiled.get<op::Kernel>();
  New.Suffix += "_batched";
  std::string Condition = "acc2cuda_fills_device(&acc2cuda_this_region";
  for (AxisRequest &Request : New.Shape.Grid) {
    Request = {.Trips = "(" + Request.Trips + " + " + std::to_string(TileSize - 1) + ") / " +
                        std::to_string(TileSize),
               .Threads = "16"};
    Condition += ", " + Request.Trips;
  }
  const std::string &Parallel = K.Shape.Grid[Loops[1]->Along == axis::GridX ? 0 : 1].Condition;
  Condition += ")" + (Parallel.empty() ? "" : " && " + Parallel);
  op::ForEachOutput Each;
  for (op::Loop *Spread : opsOf<op::Loop>(Tiled)) {
    Spread->How = Distribution::Tiled;
    Each.Indices.emplace_back(Spread->Headers.front().Index, Spread->Along == axis::GridX);
  }
  Nodes Declarations;
  for (const Variable *V : Carried)
    Declarations.push_back({op::DeclareTile{V}});
  if (DeclaresIndex)
    Declarations.push_back({op::Declare{{Steps->Index}}});
  Node &Code = Tiled.Children.front();
  const TokenRange Start{Body.Children.front()->Range.Begin, (*Shared)->Range.Begin};
  insert(Code, around(op::Sequence{}, Start, Declarations));
  insert(Code, around(op::ForEachOutput{Each.Indices, {}, Carried}, Start, {}));
  insert(Code, around(op::ForEachOutput{Each.Indices, Carried}, Loop.Children.front()->Range, {}));
  insert(Code, around(op::ForEachOutput{Each.Indices, Carried, {}, true},
                      {(*Shared)->Range.End, Body.Children.back()->Range.End}, {}));
  C.Report.remark(Loop.Range.Begin, "schedule",
                  "in a large nest, each thread runs this loop for 4 x 4 outputs at once, which "
                  "share their loads");
  addVersion(Kernel, Condition, std::move(Tiled));
}

} // namespace

void tileRegisters(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { tile(Kernel, M.Made, C); });
}

} // namespace acc2cuda
