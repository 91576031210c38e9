// Counts the reductions that statements and functions make, and cuts the host's code into windows.

#include "KeepingScopes.h"

#include "FutureVariables.h"
#include "KernelQueries.h"
#include "Observers.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda {
namespace {

/// The runtime has slots for a step of this many launches with results.
constexpr unsigned MostReductions = 16;
constexpr unsigned TooMany = MostReductions + 1;

class ScopeFinder {
public:
  ScopeFinder(Module &M, const Program &P)
      : M(M), Source(P.Source), IsCxx(P.IsCxx), Blind(findDeferrable(Source, M)) {
    for (FunctionTree &F : M.Functions)
      if (!F.Routine)
        Functions.try_emplace(F.Source->Code, F, Source, Blind);
    countReductions();
  }

  std::deque<KeepingScope> run() {
    std::vector<KeepingScope> Windows;
    for (FunctionTree &F : M.Functions)
      if (!F.Routine && !hasTwins(M, F))
        findWindows(Functions.at(F.Source->Code), F.Source->Code->Body->Children, Windows);
    const auto KeepsNothing = [](const KeepingScope *Each) { return Each->Results.empty(); };
    std::erase_if(Windows, [&](const KeepingScope &Each) {
      return llvm::all_of(Each.withCallees(), KeepsNothing);
    });
    // A function that a window calls has none of its own.
    std::set<const FunctionTree *> Called;
    for (const KeepingScope &Each : Windows)
      for (const KeepingScope *Callee : Each.withCallees())
        if (Callee != &Each)
          Called.insert(Callee->F);
    for (KeepingScope &Each : Scopes)
      if (!Called.contains(Each.F))
        Each = {.F = Each.F};
    llvm::copy_if(Windows, std::back_inserter(Scopes),
                  [&](const KeepingScope &Each) { return !Called.contains(Each.F); });
    return std::move(Scopes);
  }

private:
  struct HostFunction {
    HostFunction(FunctionTree &F, const SourceText &Source, const Deferrable &Blind)
        : F(F), Observers(Source, F, Blind), InClauses(findInClauses(*F.Source->Code)) {}

    /// A branch that calls into another file may go on deferring, but not keeping.
    bool isSuspended(const Stmt &S) const {
      const auto CallsOut = [&](const Stmt *Each) {
        return Observers.calleeElsewhere(*Each) != nullptr;
      };
      return Observers.isSuspended(S) ||
             (S.Parent != nullptr && S.Parent->Kind == StmtKind::If && S.Parent->Init != &S &&
              (CallsOut(&S) || (S.Kind == StmtKind::Block && llvm::any_of(S.Children, CallsOut))));
    }

    FunctionTree &F;
    const ObserverFinder Observers;
    const VariableSet InClauses;
    unsigned Reductions = 0;
    KeepingScope *Body = nullptr;
  };

  /// TooMany also stands for what no window can hold.
  unsigned reductionsIn(const HostFunction &In, const Stmt &S, bool IsOneStep = false) const {
    if (isRegion(S))
      return llvm::count_if(nodesOf<op::Launch>(constructOf(In.F, S)),
                            [](const Node *Each) { return contains<op::ReduceGangs>(*Each); });
    if (In.Observers.calleeElsewhere(S) != nullptr)
      return TooMany;
    unsigned Count = 0;
    for (const Function *Called : In.Observers.calleesHere(S))
      Count += Functions.at(Called).Reductions;
    for (const Stmt *Child : S.Children)
      Count += In.isSuspended(*Child) ? 0 : reductionsIn(In, *Child);
    return S.isLoop() && !IsOneStep && Count != 0 ? TooMany : std::min(Count, TooMany);
  }

  // A recursion with a reduction in it counts up to TooMany. A function cannot settle its callers'
  // futures before a branch, and another copy of it might not expect any.
  void countReductions() {
    for (auto &[Code, Each] : Functions)
      walk(*Code->Body, [&](const Stmt &S) {
        if (!Blind.contains(Code) || Each.isSuspended(S))
          Each.Reductions = TooMany;
        return !isRegion(S) && Each.Reductions == 0;
      });
    for (bool HasChanged = true; std::exchange(HasChanged, false);)
      for (auto &[Code, Each] : Functions) {
        const unsigned Count =
            Each.Reductions < TooMany ? reductionsIn(Each, *Code->Body) : TooMany;
        const unsigned Now = Code->MayHaveCopies && Count != 0 ? TooMany : Count;
        HasChanged |= std::exchange(Each.Reductions, Now) != Now;
      }
  }

  void fill(KeepingScope &Scope, const HostFunction &In) {
    for (const Stmt *Top : Scope.Statements)
      walk(*Top, [&](const Stmt &S) {
        if (&S != Top && In.isSuspended(S)) {
          Scope.Suspended.push_back(&S);
          return false;
        }
        Scope.OnHost.push_back(&S);
        for (const Function *Called : In.Observers.calleesHere(S))
          if (!Called->MayHaveCopies)
            Scope.Callees.insert(bodyOf(Functions.at(Called)));
        return !isRegion(S);
      });
    findEligible(Scope, In.InClauses, Source);
  }

  KeepingScope *bodyOf(HostFunction &Called) {
    if (Called.Body == nullptr) {
      Called.Body = &Scopes.emplace_back(
          KeepingScope{.F = &Called.F, .Statements = {Called.F.Source->Code->Body}});
      fill(*Called.Body, Called);
    }
    return Called.Body;
  }

  static bool isDeferred(const HostFunction &In, const Stmt &S) {
    return In.F.IsCalledDeferring || llvm::any_of(pathTo(In.F.Host, S.Range), [](const Node *Each) {
             return llvm::any_of(Each->Children, std::mem_fn(&Node::is<op::BeginDeferring>));
           });
  }

  void addWindow(const HostFunction &In, llvm::ArrayRef<const Stmt *> Run,
                 std::vector<KeepingScope> &Windows) {
    Run = Run.drop_while([&](const Stmt *S) {
      return reductionsIn(In, *S) == 0 || (!IsCxx && isOpeningDeclaration(*S));
    });
    while (!Run.empty() && In.Observers.workIn(*Run.back()) == 0)
      Run = Run.drop_back();
    // One launch by itself gains only a quicker fetch, and only where it need not wait.
    if (Run.empty() || (Run.size() == 1 && In.Observers.workIn(*Run.front()) == 1 &&
                        !isDeferred(In, *Run.front())))
      return;
    KeepingScope Window{.F = &In.F, .IsWindow = true, .Statements = Run.vec()};
    Window.Loop = Run.front()->isLoop() ? Run.front() : nullptr;
    fill(Window, In);
    Windows.push_back(std::move(Window));
  }

  void findWindows(const HostFunction &In, llvm::ArrayRef<const Stmt *> Siblings,
                   std::vector<KeepingScope> &Windows) {
    std::vector<const Stmt *> Run;
    unsigned InRun = 0;
    const auto EndRun = [&] {
      addWindow(In, std::exchange(Run, {}), Windows);
      InRun = 0;
    };
    for (const auto [Number, S] : llvm::enumerate(Siblings)) {
      const TokenIndex Previous = Number != 0 ? Siblings[Number - 1]->Range.End : S->Range.Begin;
      const bool FollowsPragma = In.Observers.hasPragmaBefore({Previous, S->Range.Begin + 1});
      const bool Fits = !FollowsPragma && In.Observers.judge(*S) && jumpOutOf(*S) == nullptr &&
                        reductionsIn(In, *S, /*IsOneStep=*/true) < TooMany;
      const unsigned Count = Fits ? reductionsIn(In, *S) : TooMany;
      if (InRun + Count > MostReductions || S->Parent->Kind != StmtKind::Block)
        EndRun();
      if (!Fits) {
        // A loop's pragma may want the loops in it tightly nested.
        if (!isRegion(*S) && !(FollowsPragma && S->isLoop()))
          findWindows(In, S->Children, Windows);
        continue;
      }
      Run.push_back(S);
      InRun += Count;
      walk(*S, [&](const Stmt &Each) {
        const bool IsSuspended = &Each != S && In.isSuspended(Each);
        if (IsSuspended)
          findWindows(In, Each.Children, Windows);
        return !IsSuspended && !isRegion(Each);
      });
    }
    EndRun();
  }

  Module &M;
  const SourceText &Source;
  const bool IsCxx;
  const Deferrable Blind;
  std::map<const Function *, HostFunction> Functions;
  std::deque<KeepingScope> Scopes;
};

} // namespace

std::vector<const Expr *> evaluatedBy(const Stmt &S) {
  std::vector<const Expr *> Own = ownExpressions(S);
  if (S.Init != nullptr)
    Own.erase(Own.begin(), Own.begin() + std::ssize(ownExpressions(*S.Init)));
  return Own;
}

Node &constructOf(FunctionTree &F, const Stmt &Directive) {
  return **llvm::find_if(pathTo(F.Host, Directive.Range), [&](const Node *Each) {
    return Each->is<op::Construct>() && Each->Range == Directive.Range;
  });
}

KeepingScope *KeepingScope::calleeOf(const Expr &E) const {
  const auto Found = llvm::find_if(Callees, [&](const KeepingScope *Each) {
    return E.Target != nullptr && &Each->code() == E.Target->LeadsToDirectives;
  });
  return Found != Callees.end() ? *Found : nullptr;
}

std::vector<const KeepingScope *> KeepingScope::withCallees() const {
  llvm::SetVector<const KeepingScope *> All;
  All.insert(this);
  for (size_t Next = 0; Next < All.size(); ++Next)
    All.insert_range(All[Next]->Callees);
  return {All.begin(), All.end()};
}

std::deque<KeepingScope> findKeepingScopes(Module &M, const Program &P) {
  return ScopeFinder(M, P).run();
}

} // namespace acc2cuda
