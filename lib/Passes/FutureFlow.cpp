// Finds the variables that futures reach, whatever the order of the statements, and marks their
// uses.

#include "FutureFlow.h"

#include "FutureVariables.h"

namespace acc2cuda {
namespace {

/// Whether E is a call of `sqrt` or `fabs`, written in the usual way.
bool isExactCall(const Expr &E, const SourceText &Source) {
  if (E.Target == nullptr || !E.Target->FromSystem || E.Operands.size() != 1 ||
      !llvm::is_contained({"sqrt", "sqrtf", "fabs", "fabsf"}, E.Target->Name))
    return false;
  const TokenRange Argument = E.Operands[0]->Range;
  return Argument.Begin >= E.Range.Begin + 2 && Source.Tokens[E.Range.Begin].Text != "(" &&
         Argument.End + 1 == E.Range.End && Source.Tokens[Argument.Begin - 1].Text == "(" &&
         Source.Tokens[Argument.Begin - 2].Text == E.Target->Name;
}

bool isArithmetic(const Expr &E, const SourceText &Source) {
  switch (E.Kind) {
  case ExprKind::Binary:
    return isExactArithmetic(E, Source);
  case ExprKind::Call:
    return isExactCall(E, Source);
  case ExprKind::Unary:
    return E.Name == "-" && E.Operands[0]->Range.Begin > E.Range.Begin &&
           Source.Tokens[E.Operands[0]->Range.Begin - 1].Text == "-";
  default:
    return E.Kind == ExprKind::Cast;
  }
}

/// The variable that E names or assigns.
const Variable *variableOf(const Expr &E) {
  return E.Kind == ExprKind::Assign ? E.Operands[0]->Var : E.Var;
}

/// Whether E, as it is written, may be a future.
bool isSource(const Expr &E, const KeepingScope &In) {
  const KeepingScope *Callee = In.calleeOf(E);
  const Variable *V = variableOf(E);
  return Callee != nullptr ? Callee->ReturnsFuture : V != nullptr && holds(In.Futures, *V);
}

/// Calls Visit on each variable that a statement gives a value, of its own scope or a callee's.
void forEachBinding(
    const Stmt &S, KeepingScope &In,
    llvm::function_ref<void(KeepingScope &Of, const Variable &V, const Expr &Value)> Visit) {
  for (const Declarator &Each : S.Declarators)
    if (Each.Init != nullptr)
      Visit(In, *Each.Var, *Each.Init);
  for (const Expr *Whole : evaluatedBy(S))
    walk(*Whole, [&](const Expr &E) {
      if (E.Kind == ExprKind::Assign && E.Operands[0]->Var != nullptr)
        Visit(In, *E.Operands[0]->Var, *E.Operands[1]);
      if (KeepingScope *Callee = In.calleeOf(E))
        for (const auto [Parameter, Argument] : llvm::zip(Callee->code().Parameters, E.Operands))
          Visit(*Callee, *Parameter, *Argument);
      return true;
    });
}

/// The functions with a call that could not be made to expect a future.
std::set<const KeepingScope *> findUnexpected(const std::deque<KeepingScope> &Scopes) {
  std::set<const KeepingScope *> Found;
  for (const KeepingScope &Each : Scopes)
    for (const Stmt *S : Each.OnHost)
      for (const Expr *Whole : evaluatedBy(*S))
        walk(*Whole, [&](const Expr &E) {
          if (E.Range.empty() || !isReal(*E.Ty) || E.YieldsObject)
            Found.insert(Each.calleeOf(E));
          return true;
        });
  return Found;
}

class Rewriter {
public:
  Rewriter(const KeepingScope &Scope, const std::set<const Expr *> &Guesses,
           const SourceText &Source)
      : Scope(Scope), Guesses(Guesses), Source(Source) {}

  VariableSet run() {
    for (const Stmt *S : Scope.OnHost) {
      for (const Declarator &Each : S->Declarators)
        visit(Each.Init, into(Scope, *Each.Var));
      const Wanted Use = S->Kind == StmtKind::Return && Scope.ReturnsFuture ? Future : Number;
      visit(S->Value, S->Kind == StmtKind::Expression ? Nothing : Use);
      visit(S->Step, Nothing);
    }
    return std::move(Awaited);
  }

private:
  /// What the code around an expression takes.
  enum Wanted : std::uint8_t { Nothing, Number, Future };

  static Wanted into(const KeepingScope &Of, const Variable &V) {
    return holds(Of.Futures, V) ? Future : Number;
  }

  void addCompute(const Expr &E) const {
    const TokenRange Last = E.Operands.back()->Range;
    TokenRange Range{E.Operands[0]->Range.Begin, Last.End};
    if (E.Kind == ExprKind::Call)
      Range = E.Range;
    else if (E.Kind == ExprKind::Unary)
      --Range.Begin;
    // A future is the same in a wider type.
    if (E.Kind != ExprKind::Cast || E.Ty->Size < E.Operands[0]->Ty->Size)
      insert(Scope.F->Host, {op::Compute{&E}, Range});
  }

  Wanted ofOperand(const Expr &E, size_t Index, Wanted OfWhole) const {
    if (const KeepingScope *Callee = Scope.calleeOf(E)) {
      const std::vector<const Variable *> &Parameters = Callee->code().Parameters;
      return Index < Parameters.size() ? into(*Callee, *Parameters[Index]) : Number;
    }
    if (E.Kind == ExprKind::Binary && E.Name == ",")
      return Index == 0 || OfWhole == Nothing ? Nothing : Number;
    return isSource(E, Scope) || Guesses.contains(&E) ||
                   (OfWhole == Future && mayBeFuture(E, Scope, Source))
               ? Future
               : Number;
  }

  // What is inserted later goes inside what has the same tokens.
  void visit(const Expr *E, Wanted Use) {
    if (E == nullptr)
      return;
    const bool IsSource = isSource(*E, Scope);
    if (IsSource && Use == Number) {
      insert(Scope.F->Host, {op::Await{E->Ty->Size == 4}, E->Range});
      if (E->Var != nullptr)
        Awaited.insert(E->Var);
    }
    if (IsSource ? E->Kind == ExprKind::Assign && E->Name != "="
                 : Use == Future && mayBeFuture(*E, Scope, Source))
      addCompute(*E);
    for (const auto [Index, Operand] : llvm::enumerate(E->Operands))
      visit(Operand, ofOperand(*E, Index, Use));
  }

  const KeepingScope &Scope;
  const std::set<const Expr *> &Guesses;
  const SourceText &Source;
  VariableSet Awaited;
};

} // namespace

bool mayBeFuture(const Expr &E, const KeepingScope &In, const SourceText &Source) {
  const auto OperandMayBe = [&](const Expr *Each) { return mayBeFuture(*Each, In, Source); };
  return isSource(E, In) || (isReal(*E.Ty) && !E.Range.empty() && isArithmetic(E, Source) &&
                             llvm::any_of(E.Operands, OperandMayBe));
}

void followFutures(std::deque<KeepingScope> &Scopes, const SourceText &Source) {
  const std::set<const KeepingScope *> Unexpected = findUnexpected(Scopes);
  for (KeepingScope &Each : Scopes)
    Each.Futures = Each.Results;
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    for (KeepingScope &Each : Scopes)
      for (const Stmt *S : Each.OnHost) {
        forEachBinding(*S, Each, [&](KeepingScope &Of, const Variable &V, const Expr &Value) {
          if (holds(Of.Eligible, V) && mayBeFuture(Value, Each, Source))
            HasChanged |= Of.Futures.insert(&V).second;
        });
        if (S->Kind == StmtKind::Return && S->Value != nullptr && !Unexpected.contains(&Each) &&
            mayBeFuture(*S->Value, Each, Source))
          HasChanged |= !std::exchange(Each.ReturnsFuture, true);
      }
}

VariableSet rewriteExpressions(const KeepingScope &Scope, const std::set<const Expr *> &Guesses,
                               const SourceText &Source) {
  return Rewriter(Scope, Guesses, Source).run();
}

} // namespace acc2cuda
