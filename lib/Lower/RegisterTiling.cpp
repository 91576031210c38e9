// Gives each thread of a two-dimensional nest several outputs, where their inner loops read the
// same elements, as in a matrix product.
//
// The outputs' inner loops become one, which is legal because the outputs are independent and that
// loop has the same iterations for all. At a ragged edge a thread repeats an output up to the end
// of the inner loop, so nothing before that point may write memory. No arithmetic is reordered.

#include "Schedule/Schedule.h"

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

bool isLocalScalar(const Kernel &K, const Variable &V) {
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

} // namespace

void planBatching(const LowerContext &C, const Stmt &Root, const Schedule &Plan, Kernel &K) {
  constexpr size_t MostCarried = 3;
  const auto IsPlain = [](const AxisRequest &Request) {
    return !Request.Trips.empty() && Request.Blocks.empty() && Request.Threads.empty();
  };
  const auto Outer = Plan.Loops.find(&unwrapped(Root));
  if (!K.Launch.IsNest || Plan.Loops.size() != 2 || Outer == Plan.Loops.end() ||
      !K.Reductions.empty() || !K.LastValues.empty() || !K.Body.Atomics.empty() ||
      !K.Body.Caches.empty() || !llvm::all_of(K.Launch.Grid, IsPlain))
    return;
  const auto Inner = Plan.Loops.find(&unwrapped(Outer->second.body()));
  if (Inner == Plan.Loops.end() || Inner->second.body().Kind != StmtKind::Block)
    return;
  const CountedLoop &Rows = Outer->second.Classes.front().Header;
  const CountedLoop &Columns = Inner->second.Classes.front().Header;
  const Stmt &Body = Inner->second.body();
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

  const Stmt &Repeated = asOneStatement(C, llvm::ArrayRef(&*Body.Children.begin(), &*Shared + 1));
  Effects Does = effectsOf(Repeated);
  Batching Result{.Body = &Body, .Inner = *Shared, .InnerLoop = &Loop};
  Does.Written.merge(Does.Declared);
  for (const Variable *V : Does.Written)
    if (V != Steps->Index && !isDeclaredInInnerScope(*V, Body))
      Result.Carried.push_back(V);
  const auto IsFit = [&](const Variable *V) { return isLocalScalar(K, *V); };
  const auto DeclaresTypes = [](const Stmt *S) {
    return S->Kind == StmtKind::Declaration && S->Declarators.empty();
  };
  // The outputs have one index between them, and no copies for the loop's private clause.
  VariableSet Transient = variablesIn(C.siteOf(Loop)->Clauses, ClauseKind::Private);
  Transient.insert(Steps->Index);
  const auto IsReadLater = [&](const Variable *V) { return isReadAfter(**Shared, *V, Body); };
  if (isDeclaredIn(*Steps->Index, {Body.Range.Begin, Loop.Range.Begin}))
    Result.Index = Steps->Index;
  if (Does.WritesIndirectly || Does.CallsUnknown || !Does.Escaped.empty() ||
      Result.Carried.size() > MostCarried || !llvm::all_of(Result.Carried, IsFit) ||
      llvm::any_of(Body.Children, DeclaresTypes) || llvm::any_of(Transient, IsReadLater) ||
      reusesName(Root) || (Result.Index != nullptr && !IsFit(Result.Index)))
    return;
  for (const AxisRequest &Request : K.Launch.Grid)
    Result.Grid.push_back({.Trips = "(" + Request.Trips + " + " + std::to_string(BatchSize - 1) +
                                    ") / " + std::to_string(BatchSize),
                           .Threads = "16"});
  std::vector<Condition> Conditions = Outer->second.Classes.front().Conditions;
  llvm::append_range(Conditions, Inner->second.Classes.front().Conditions);
  Result.Condition = conjunction(Conditions);
  K.Batched = std::move(Result);
  C.Report.remark(Loop.Range.Begin, "schedule",
                  "in a large nest, each thread runs this loop for 4 x 4 outputs at once, which "
                  "share their loads");
}

} // namespace acc2cuda
