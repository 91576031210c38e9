// Sorts the variables that a loop carries into futures, counters, and pointers that change places.

#include "Speculation.h"

#include "FutureFlow.h"
#include "FutureVariables.h"
#include "KernelQueries.h"

namespace acc2cuda {
namespace {

/// As ACC2CUDA_MOST_TESTS and ACC2CUDA_MOST_RESTORED.
constexpr size_t MostTests = 16;
constexpr size_t MostRestored = 16;
/// The runtime watches this many steps before it guesses.
constexpr size_t MostSwapped = 4;

bool isComparison(const Expr &E) {
  return E.Kind == ExprKind::Binary &&
         llvm::is_contained({"<", "<=", ">", ">=", "==", "!="}, E.Name);
}

bool isLogical(const Expr &E) {
  return E.Kind == ExprKind::Binary && (E.Name == "&&" || E.Name == "||");
}

/// A variable, and the expression that gives it a value.
struct Binding {
  const Variable *Var;
  const Expr *Value;
  /// It is all of an assignment or an initialiser that each step with the same tests runs once.
  bool IsPlain;
};

class Planner {
public:
  Planner(const KeepingScope &Window, const SourceText &Source)
      : Window(Window), Loop(*Window.Loop), Body(*Loop.Children.front()), Source(Source) {}

  Speculation run() {
    addTest(Loop, /*Stays=*/true);
    collect(Body, /*IsInInnerLoop=*/false);
    if (Plan.Exit == nullptr)
      return {};
    findBindings();
    findCounters();
    checkCounters();
    checkWork();
    for (Node &Each : Plan.Tests)
      if (auto *Guess = Each.getIf<op::Guess>())
        Guess->Restored = restoredAt(*Deciding.at(Guess->Of));
    if (Plan.Tests.size() > MostTests)
      refuse("the loop has too many tests");
    if (!Plan.Obstacle.empty())
      Plan.Tests.clear();
    return std::move(Plan);
  }

private:
  void refuse(const std::string &Why) {
    if (Plan.Obstacle.empty())
      Plan.Obstacle = Why;
  }

  /// The runtime compares doubles, to which an integer converts more exactly than to a float.
  bool isTakenAsWritten(const Expr &Operand) const {
    const bool IsShort = Operand.Range.End == Operand.Range.Begin + 1 &&
                         (Source.Tokens[Operand.Range.Begin].Text.size() <= 7 ||
                          Source.Tokens[Operand.Range.Begin].Text.ends_with("f"));
    return isReal(*Operand.Ty) &&
           (Operand.Ty->Size == 8 || mayBeFuture(Operand, Window, Source) ||
            (Operand.Kind == ExprKind::Constant ? IsShort : Operand.Kind != ExprKind::Cast));
  }

  bool canGuess(const Expr &E) const {
    return isComparison(E) && isWrittenInfix(E, Source) &&
           llvm::all_of(E.Operands, [&](const Expr *Each) { return isTakenAsWritten(*Each); }) &&
           llvm::any_of(E.Operands,
                        [&](const Expr *Each) { return mayBeFuture(*Each, Window, Source); });
  }

  /// With Stays, any other value of E ends the loop.
  void addTerms(const Stmt &Of, const Expr &E, std::optional<bool> Stays) {
    const auto Number = static_cast<unsigned>(Plan.Tests.size());
    if (E.Value)
      return;
    if (E.Kind == ExprKind::Unary && E.Name == "!") {
      addTerms(Of, *E.Operands[0], Stays ? std::optional(!*Stays) : std::nullopt);
    } else if (isLogical(E)) {
      for (const Expr *Each : E.Operands)
        addTerms(Of, *Each, Stays == (E.Name == "&&") ? Stays : std::nullopt);
    } else if (Stays && canGuess(E)) {
      Plan.Exit = Plan.Exit != nullptr ? Plan.Exit : &E;
      Deciding[&E] = &Of;
      Terms.push_back(&E);
      Plan.Tests.push_back(
          {op::Guess{&E, Number, *Stays}, {E.Operands[0]->Range.Begin, E.Operands[1]->Range.End}});
    } else {
      Terms.push_back(&E);
      Plan.Tests.push_back({op::FollowTest{Number, isComparison(E)}, E.Range});
      if (E.Range.empty())
        refuse("one of the loop's tests comes from a library's macro");
    }
  }

  void addTest(const Stmt &S, std::optional<bool> Stays) {
    Steps.push_back(&S);
    Testing.insert(&S);
    if (!S.Declarators.empty() || (S.Kind == StmtKind::If && S.Init != nullptr))
      refuse("one of the loop's tests declares a variable");
    if (S.Value != nullptr)
      addTerms(S, *S.Value, Stays);
  }

  /// A step that runs ahead takes no branch that leaves the loop, or that could tell.
  void collect(const Stmt &S, bool IsInInnerLoop) {
    if (llvm::is_contained(Window.Suspended, &S) ||
        (!IsInInnerLoop && alwaysBreaks(S) && &S != &Body))
      return;
    if (S.Kind == StmtKind::If && !IsInInnerLoop)
      addTest(S, alwaysBreaks(*S.Children.front()) ? std::optional(false) : std::nullopt);
    else
      Steps.push_back(&S);
    if (IsInInnerLoop || S.isLoop())
      InInnerLoops.insert(&S);
    if (S.Init != nullptr)
      collect(*S.Init, IsInInnerLoop);
    if (!isRegion(S))
      for (const Stmt *Child : S.Children)
        collect(*Child, IsInInnerLoop || S.isLoop());
  }

  void findBindings() {
    for (const Stmt *S : Steps) {
      const bool IsOnce = !InInnerLoops.contains(S);
      for (const Declarator &Each : S->Declarators)
        if (Each.Init != nullptr)
          Bindings.push_back({Each.Var, Each.Init, IsOnce});
      for (const Expr *Whole : evaluatedBy(*S))
        walk(*Whole, [&](const Expr &E) {
          if (E.Kind != ExprKind::Assign && E.Kind != ExprKind::Increment)
            return true;
          const bool IsPlain =
              IsOnce && S->Kind == StmtKind::Expression && &E == Whole && E.Name == "=";
          if (const Variable *V = E.Operands[0]->Var)
            Bindings.push_back({V, IsPlain ? E.Operands[1] : &E, IsPlain});
          return true;
        });
    }
  }

  bool isCarried(const Variable &V) const {
    const auto Names = [&](const Expr *E) { return holds(effectsOf(*E).Mentioned, V); };
    return !isDeclaredIn(V, Body.Range) &&
           (readsIncomingValue(Body, V) || llvm::any_of(evaluatedBy(Loop), Names));
  }

  bool namesCounter(const Effects &Does) const {
    return llvm::any_of(Does.Mentioned, [&](const Variable *V) { return holds(Counters, *V); });
  }

  void findCounters() {
    VariableSet Swapped;
    for (const Binding &Each : Bindings)
      if (!holds(Window.Futures, *Each.Var) && isCarried(*Each.Var))
        (Each.Var->Ty->Kind == TypeKind::Pointer ? Swapped : Counters).insert(Each.Var);
    if (Swapped.size() > MostSwapped)
      refuse("the loop changes too many pointers");
    for (bool HasChanged = true; std::exchange(HasChanged, false);)
      for (const auto &[V, Value, IsPlain] : Bindings) {
        if (holds(Swapped, *V) && (!IsPlain || Value->Var == nullptr))
          refuse(quoted(*V) + " changes other than by a swap");
        else if (holds(Swapped, *V))
          HasChanged |= Swapped.insert(Value->Var).second;
        if (!holds(Window.Futures, *V) && namesCounter(effectsOf(*Value)))
          HasChanged |= Counters.insert(V).second;
      }
  }

  /// Whether no value of a counter can make E fault, or change what else it evaluates.
  bool isHarmless(const Expr &E) const {
    using enum ExprKind;
    if (!namesCounter(effectsOf(E)))
      return true;
    const bool Divides = E.Name.starts_with("/") || E.Name.starts_with("%");
    return (llvm::is_contained({Variable, Unary, Binary, Assign, Increment, Cast}, E.Kind) ||
            (E.Target != nullptr && E.Target->takesValues() && isReal(*E.Ty))) &&
           E.Ty->Kind <= TypeKind::Floating && !isLogical(E) &&
           !(Divides && E.Ty->Kind != TypeKind::Floating &&
             namesCounter(effectsOf(*E.Operands[1]))) &&
           llvm::all_of(E.Operands, [&](const Expr *Each) { return isHarmless(*Each); });
  }

  void refuseCounter(const Effects &Does) {
    for (const Variable *V : Does.Mentioned)
      if (holds(Counters, *V))
        refuse(quoted(*V) + " changes in each step, and does more than count");
  }

  void checkCounters() {
    for (const Expr *Each : Terms)
      if (!isHarmless(*Each))
        refuseCounter(effectsOf(*Each));
    for (const Stmt *S : Steps) {
      for (const Expr *Each : evaluatedBy(*S)) {
        const bool Decides = Each == S->Value && !S->Children.empty();
        if (Decides ? !Testing.contains(S) : !isHarmless(*Each))
          refuseCounter(effectsOf(*Each));
      }
      if (isRegion(*S))
        refuseCounter(effectsOf(*S->Children.front()));
      if (S->Pragma != nullptr)
        walk(*S, [&](const Stmt &Inner) {
          for (const Expr *Argument : llvm::make_second_range(Inner.Arguments))
            refuseCounter(effectsOf(*Argument));
          return isRegion(*S);
        });
    }
  }

  void checkStatement(const Stmt &S, const KeepingScope &In) {
    using enum ClauseKind;
    for (const Expr *Whole : evaluatedBy(S))
      walk(*Whole, [&](const Expr &E) {
        const bool Changes = E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment;
        const Variable *V = Changes ? E.Operands[0]->Var : nullptr;
        const Callee *Target = E.Target;
        if (Changes ? V == nullptr || !holds(In.Private, *V)
                    : Target != nullptr && Target->FromSystem && Target->Touches > Purity::Reads)
          refuse("the host changes more than its own scalars");
        if (Target != nullptr && !Target->FromSystem && In.calleeOf(E) == nullptr)
          refuse("'" + Target->Name + "' is inline, or a template");
        return true;
      });
    if (S.Pragma == nullptr)
      return;
    if (S.Pragma->Kind == DirectiveKind::EnterData || S.Pragma->Kind == DirectiveKind::ExitData ||
        llvm::any_of(std::array{If, Self, Async},
                     [&](ClauseKind Kind) { return S.Pragma->has(Kind); }) ||
        (isRegion(S) && contains<op::BorrowScalar, op::FetchPointer>(constructOf(*In.F, S))))
      refuse("the directive at line " + std::to_string(Source.position(S.Range.Begin).Line) +
             " could not be undone");
  }

  void checkWork() {
    for (const KeepingScope *Each : Window.withCallees())
      for (const Stmt *S : Each == &Window ? Steps : Each->OnHost)
        checkStatement(*S, *Each);
  }

  /// What a step changes, and the code that follows when this statement ends the loop may read.
  std::vector<const Variable *> restoredAt(const Stmt &Test) {
    const Stmt &Next = *Test.Children.front();
    VariableSet Changed = Window.Results;
    for (const Binding &Each : Bindings)
      Changed.insert(Each.Var);
    std::erase_if(Changed, [&](const Variable *V) {
      const bool IsInBranch =
          &Test != &Loop && holds(effectsOf(Next).Mentioned, *V) && !isDeclaredIn(*V, Next.Range);
      return !IsInBranch && (isDeclaredIn(*V, Loop.Range) || !isLiveAfter(Window.code(), Loop, *V));
    });
    for (const Variable *V : Changed)
      if (V->Ty->IsConst || V->Ty->Size > 8 || !V->Ty->isScalar() ||
          Changed.size() > MostRestored || scopeAt(Next, *V) != InScope::Yes ||
          isInRegister(*V, Source))
        refuse(quoted(*V) + " could not be put back");
    return {Changed.begin(), Changed.end()};
  }

  const KeepingScope &Window;
  const Stmt &Loop;
  const Stmt &Body;
  const SourceText &Source;
  Speculation Plan;
  /// The statements that a step may run while it is ahead, the loop itself included.
  std::vector<const Stmt *> Steps;
  std::set<const Stmt *> InInnerLoops;
  /// Those of them whose tests the runtime sees, and the terms of those tests.
  std::set<const Stmt *> Testing;
  std::vector<const Expr *> Terms;
  std::map<const Expr *, const Stmt *> Deciding;
  std::vector<Binding> Bindings;
  /// The numbers that differ from step to step, and are not futures.
  VariableSet Counters;
};

} // namespace

Speculation planSpeculation(const KeepingScope &Window, const SourceText &Source) {
  return Window.Loop != nullptr ? Planner(Window, Source).run() : Speculation();
}

} // namespace acc2cuda
