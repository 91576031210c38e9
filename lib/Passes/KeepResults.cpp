// Keeps the results of reductions on the device while they only feed arithmetic and later regions.
//
// Within a window, and in the functions that it calls, such a result is a future. Kernels take
// futures as arguments, and the host waits for one only where it needs the number. A loop that
// would need it only to know whether to end runs ahead, with kernels that the device can cancel.

#include "FutureFlow.h"
#include "FutureVariables.h"
#include "KernelQueries.h"
#include "Speculation.h"

namespace acc2cuda {
namespace {

void takeFutures(Node &Kernel, const KeepingScope &Scope, const Variable *Guard) {
  auto &K = Kernel.get<op::Kernel>();
  Nodes First;
  for (Parameter &Each : K.Parameters) {
    if (!holds(Scope.Futures, *Each.Var))
      continue;
    Each = {.Var = Each.Var, .How = Passing::Future, .IsResult = Each.IsResult};
    First.push_back({op::LoadFuture{Each.Var, Each.IsResult}});
    for (op::ReduceGangs *End : opsOf<op::ReduceGangs>(Kernel))
      End->Keeps |= Each.IsResult;
    if (Each.IsResult && K.Shape.IsNest && K.Shape.Turns == 0 && sequentialLoops(Kernel).empty() &&
        calleesOf(*K.Root).empty())
      K.Shape.Turns = 2;
  }
  // After the loads, so that all are under way at once.
  if (Guard != nullptr) {
    K.Parameters.push_back({Guard, Passing::Guard});
    First.push_back({op::SkipIfCancelled{}});
  }
  Nodes &Steps = Kernel.Children.front().Children;
  Steps.insert(Steps.begin(), First.begin(), First.end());
}

void rewriteRegion(const Stmt &Region, const KeepingScope &Scope, const Variable *Guard) {
  Node &Construct = constructOf(*Scope.F, Region);
  for (Node *Kernel : nodesOf<op::Kernel>(Construct))
    takeFutures(*Kernel, Scope, Guard);
  const auto IsKept = [&](const Variable *V) { return V != nullptr && holds(Scope.Results, *V); };
  for (Node *Launch : nodesOf<op::Launch>(Construct)) {
    Nodes Steps;
    for (const auto [Number, V] : llvm::enumerate(resultsOf(*Launch)))
      if (IsKept(V))
        Steps.push_back({op::TakeResult{V, static_cast<unsigned>(Number)}});
    if (!Steps.empty()) {
      Steps.insert(Steps.begin(), std::move(*Launch));
      *Launch = {op::Sequence{}, {}, std::move(Steps)};
    }
  }
  walk(Construct, [&](Node &N) {
    std::erase_if(N.Children, [&](const Node &Step) {
      return Step.is<op::Map>() && IsKept(Step.get<op::Map>().Item.Base.Var);
    });
    return true;
  });
}

void addAround(const KeepingScope &Scope, const Stmt &S, Nodes Before, Nodes After) {
  if (!Before.empty() || !After.empty())
    enclose(Scope.F->Host, around(listInPlaceOf(S), S.Range, std::move(Before), std::move(After)));
}

/// Returns the variables that it settles at its end.
VariableSet addEnds(const KeepingScope &Window) {
  const auto Settling = [&](bool OnlyIfOld, llvm::function_ref<bool(const Variable &)> IsNeeded) {
    Nodes Found;
    for (const Variable *V : Window.Futures)
      if (!V->Ty->IsConst && IsNeeded(*V))
        Found.push_back({op::Settle{V, OnlyIfOld}});
    return Found;
  };
  for (const Stmt *Branch : Window.Suspended) {
    Nodes Before =
        Settling(false, [&](const Variable &V) { return scopeAt(*Branch, V) == InScope::Yes; });
    Before.push_back({op::EndKeeping{}});
    addAround(Window, *Branch, std::move(Before),
              alwaysBreaks(*Branch) ? Nodes() : Nodes{{op::BeginKeeping{}}});
  }
  if (Window.Loop != nullptr) {
    const Stmt &Body = *Window.Loop->Children.front();
    addAround(Window, renewalPlace(*Window.Loop),
              Settling(true,
                       [&](const Variable &V) {
                         return !isDeclaredIn(V, Body.Range) &&
                                (readsIncomingValue(Body, V) || !surelyAssigns(Body, V));
                       }),
              {});
  }
  const Stmt &First = *Window.Statements.front();
  const Stmt &Last = *Window.Statements.back();
  VariableSet Settled;
  Nodes After = Settling(false, [&](const Variable &V) {
    return scopeAt(Last, V, /*IsAfter=*/true) == InScope::Yes &&
           isLiveAfter(Window.code(), Last, V) && Settled.insert(&V).second;
  });
  After.push_back({op::EndKeeping{}});
  addAround(Window, First, {{op::BeginKeeping{}}},
            &First == &Last ? std::exchange(After, {}) : Nodes());
  addAround(Window, Last, {}, std::move(After));
  return Settled;
}

void report(const KeepingScope &Scope, const VariableSet &Awaited, const PassContext &C) {
  for (const Stmt *S : Scope.OnHost)
    for (const op::TakeResult *Each :
         isRegion(*S) ? opsOf<op::TakeResult>(std::as_const(constructOf(*Scope.F, *S)))
                      : std::vector<const op::TakeResult *>())
      C.Report.remark(S->Range.Begin, "data",
                      quoted(*Each->Var) + " stays on the device" +
                          (Awaited.contains(Each->Var) ? " until the host reads it" : ""));
}

} // namespace

void keepResults(Module &M, const PassContext &C) {
  const auto Reduces = [](const FunctionTree &F) { return contains<op::ReduceGangs>(F.Host); };
  if (C.Options.HeapIsManaged || C.Options.Compares || llvm::none_of(M.Functions, Reduces))
    return;
  const SourceText &Source = C.P.Source;
  std::deque<KeepingScope> Scopes = findKeepingScopes(M, C.P);
  followFutures(Scopes, Source);

  std::set<const KeepingScope *> Guarded;
  std::set<const Expr *> Guesses;
  for (const KeepingScope &Each : Scopes) {
    const Speculation Plan = planSpeculation(Each, Source);
    if (Plan.Exit != nullptr)
      C.Report.remark(Plan.Exit->Range.Begin, "schedule",
                      Plan.Tests.empty()
                          ? "the host waits for this test in each step: " + Plan.Obstacle
                          : "the device makes this test, and the host may run ahead of it");
    for (const Node &Test : Plan.Tests) {
      insert(Each.F->Host, Test);
      if (Test.is<op::Guess>())
        Guesses.insert(Test.get<op::Guess>().Of);
    }
    if (!Plan.Tests.empty())
      std::ranges::copy(Each.withCallees(), std::inserter(Guarded, Guarded.end()));
  }

  static const Type OfGuard;
  const Variable &Guard = M.Made.Variables.emplace_back(
      Variable{.Name = "guard", .HostName = "guard", .Ty = &OfGuard, .Where = Storage::Global});
  for (const KeepingScope &Each : Scopes) {
    for (const Stmt *S : Each.OnHost)
      if (isRegion(*S))
        rewriteRegion(*S, Each, Guarded.contains(&Each) ? &Guard : nullptr);
    VariableSet Awaited = rewriteExpressions(Each, Guesses, Source);
    if (Each.IsWindow)
      Awaited.merge(addEnds(Each));
    report(Each, Awaited, C);
  }
}

} // namespace acc2cuda
