// Recognises counted loops and atomic statements.

#include "acc2cuda/Analysis/Patterns.h"

#include "Scalars/VariableUses.h"
#include "SyntaxQueries.h"
#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

/// Strips the conversions that the user did not write: at most parentheses lie around theirs.
static const Expr &withoutImplicitCasts(const Expr &E) {
  if (E.Kind != ExprKind::Cast)
    return E;
  const Expr &Inner = *E.Operands[0];
  const bool IsImplicit = Inner.Range.Begin - E.Range.Begin == E.Range.End - Inner.Range.End;
  return IsImplicit ? withoutImplicitCasts(Inner) : E;
}

// Counted loops

/// Strips the conversions that leave room for every value of the index.
static const Expr &withoutWidening(const Expr &E, const Variable &Index) {
  return E.Kind == ExprKind::Cast && E.Ty->Size >= Index.Ty->Size
             ? withoutWidening(*E.Operands[0], Index)
             : E;
}

static bool isIndex(const Expr &E, const Variable &Index) {
  return names(withoutWidening(E, Index), Index);
}

static bool matchStep(const Expr &Step, CountedLoop &Result) {
  if (Step.Kind == ExprKind::Increment || Step.Name == "+=" || Step.Name == "-=") {
    Result.Step = Step.Kind == ExprKind::Assign ? Step.Operands[1] : nullptr;
    Result.Subtracts = Step.Name.front() == '-';
    return true;
  }
  const Expr &Sum = withoutWidening(*Step.Operands[1], *Result.Index);
  if (Step.Name != "=" || (!isBinary(Sum, "+") && !isBinary(Sum, "-")))
    return false;
  Result.Subtracts = Sum.Name == "-";
  if (isIndex(*Sum.Operands[0], *Result.Index))
    Result.Step = Sum.Operands[1];
  else if (!Result.Subtracts && isIndex(*Sum.Operands[1], *Result.Index))
    Result.Step = Sum.Operands[0];
  return Result.Step != nullptr;
}

static bool matchTest(const Expr &Test, CountedLoop &Result) {
  struct Reading {
    std::string_view Operator;
    Comparison IndexOnLeft;
    Comparison IndexOnRight;
  };
  static constexpr Reading Readings[] = {{"<", Comparison::Less, Comparison::Greater},
                                         {"<=", Comparison::LessEqual, Comparison::GreaterEqual},
                                         {">", Comparison::Greater, Comparison::Less},
                                         {">=", Comparison::GreaterEqual, Comparison::LessEqual},
                                         {"!=", Comparison::NotEqual, Comparison::NotEqual}};
  for (const Reading &Candidate : Readings) {
    if (!isBinary(Test, Candidate.Operator))
      continue;
    const bool OnLeft = isIndex(*Test.Operands[0], *Result.Index);
    Result.Test = OnLeft ? Candidate.IndexOnLeft : Candidate.IndexOnRight;
    Result.Bound = Test.Operands[OnLeft ? 1 : 0];
    return OnLeft || isIndex(*Test.Operands[1], *Result.Index);
  }
  return false;
}

static bool matchStart(const Stmt *Init, CountedLoop &Result) {
  if (!Init || Init->Kind == StmtKind::Empty)
    return true;
  if (Init->Kind == StmtKind::Declaration) {
    if (Init->Declarators.size() == 1 && Init->Declarators[0].Var == Result.Index)
      Result.First = Init->Declarators[0].Init;
  } else if (const Expr *Start = Init->Value; Start && Start->Kind == ExprKind::Assign &&
                                              Start->Name == "=" &&
                                              names(*Start->Operands[0], *Result.Index)) {
    Result.First = Start->Operands[1];
  }
  return Result.First != nullptr;
}

/// The innermost statement of S that assigns V, leaving out those that assign a private copy.
static const Stmt *findAssignment(const Stmt &S, const Variable &V) {
  if (!(usesOf(S).of(V).Own & Writes) ||
      (S.Kind == StmtKind::Directive &&
       (clauseNaming(S, ClauseKind::Private, V) || isIndexOf(S, V))))
    return nullptr;
  for (const Stmt *Inner : statementsOf(S))
    if (const Stmt *Found = findAssignment(*Inner, V))
      return Found;
  return S.Kind == StmtKind::Block || S.Kind == StmtKind::Directive ||
                 std::ranges::none_of(
                     expressionsOf(S),
                     [&](const Expr *E) { return usesOf(*E).of(V).Own & (Writes | Leaks); })
             ? nullptr
             : &S;
}

static std::optional<Mismatch> checkInvariant(const Expr &E, const std::string &Role,
                                              const CountedLoop &Counted) {
  const Uses Used = usesOf(E);
  std::optional<Mismatch> First;
  for (const auto &[V, Its] : Used.Variables) {
    if (V == Counted.Index)
      return Mismatch{E.Range.Begin, "its " + Role + " depends on its index " + quoted(*V)};
    if (Its.Own & Writes)
      return Mismatch{E.Range.Begin, "its " + Role + " changes " + quoted(*V)};
    // Another part of an array or struct may well be assigned; dependence analysis tells.
    const Stmt *Assignment =
        V->Ty->isScalar() ? findAssignment(*Counted.Loop->Children[0], *V) : nullptr;
    if (!Assignment)
      continue;
    Mismatch Found{Assignment->Range.Begin,
                   "its body assigns " + quoted(*V) + ", on which its " + Role + " depends"};
    if (!First || std::tie(Found.At, Found.Reason) < std::tie(First->At, First->Reason))
      First = std::move(Found);
  }
  return First;
}

std::variant<CountedLoop, Mismatch> matchCountedLoop(const Stmt &Loop) {
  const TokenIndex Start = Loop.Range.Begin;
  if (Loop.Kind != StmtKind::For)
    return Mismatch{Start, "it is not a 'for' loop with an index"};
  if (!Loop.Value)
    return Mismatch{Start, "it has no test, such as 'i < n'"};

  CountedLoop Result{.Loop = &Loop, .Index = indexOf(Loop)};
  if (!Result.Index || !matchStep(*Loop.Step, Result))
    return Mismatch{Loop.Step ? Loop.Step->Range.Begin : Start,
                    "its step does not add to or subtract from one variable, as 'i += 2' does"};
  const Variable &Index = *Result.Index;
  if (Index.Ty->Kind == TypeKind::Bool || Index.Ty->Kind == TypeKind::Floating ||
      Index.Ty->Kind == TypeKind::Complex)
    return Mismatch{Start,
                    "its index " + quoted(Index) + " is not an integer, a pointer or an iterator"};
  if (Result.Step && !isIntegral(Result.Step->Ty))
    return Mismatch{Result.Step->Range.Begin, "its step is not an integer"};
  if (!matchTest(withoutCasts(*Loop.Value), Result))
    return Mismatch{Loop.Value->Range.Begin, "its test does not compare " + quoted(Index) +
                                                 " with a bound by <, <=, >, >= or !="};
  if (!matchStart(Loop.Init, Result))
    return Mismatch{Loop.Init->Range.Begin,
                    "its first clause does something other than set " + quoted(Index)};

  const Stmt &Body = *Loop.Children[0];
  if (const Stmt *Break = breakOutOf(Body))
    return Mismatch{Break->Range.Begin, "a 'break' can end it early"};
  if (const Stmt *Assignment = findAssignment(Body, Index))
    return Mismatch{Assignment->Range.Begin, "its body assigns its index " + quoted(Index)};
  if (std::optional<Mismatch> Varies = checkInvariant(*Result.Bound, "bound", Result))
    return *Varies;
  if (Result.Step)
    if (std::optional<Mismatch> Varies = checkInvariant(*Result.Step, "step", Result))
      return *Varies;
  return Result;
}

// Atomic statements

static bool isPlainAssignment(const Expr &E) { return E.Kind == ExprKind::Assign && E.Name == "="; }

static bool isAtomicOperator(std::string_view Name) {
  return isOneOf(Name, {"+", "-", "*", "/", "&", "|", "^", "<<", ">>"});
}

/// Whether `(x First a) Next b` equals `x First (a Next b)`.
static bool regroups(std::string_view First, std::string_view Next) {
  return First == "+" ? Next == "+" || Next == "-"
                      : First == Next && isOneOf(First, {"*", "&", "|", "^"});
}

/// Matches `x op e`, where e may be several terms.
static std::optional<AtomicOperation> matchLeftOperand(const Expr &Target, const Expr &E) {
  if (E.Kind != ExprKind::Binary || !isAtomicOperator(E.Name))
    return std::nullopt;
  const Expr &Left = withoutImplicitCasts(*E.Operands[0]);
  if (isSameExpression(Left, Target))
    return AtomicOperation{&Target, E.Name, E.Operands[1]->Range};
  std::optional<AtomicOperation> Result = matchLeftOperand(Target, Left);
  // After `(x + a) + b` the other terms' tokens would hold a stray parenthesis.
  if (!Result || !regroups(Result->Operator, E.Name) ||
      Result->Value.End != E.Operands[0]->Range.End)
    return std::nullopt;
  Result->Value.End = E.Operands[1]->Range.End;
  return Result;
}

static std::optional<AtomicOperation> matchUpdate(const Expr &E) {
  if (E.Kind == ExprKind::Increment)
    return AtomicOperation{E.Operands[0], E.Name.substr(1)};
  if (E.Kind != ExprKind::Assign)
    return std::nullopt;
  const Expr &Target = *E.Operands[0];
  if (E.Name != "=") {
    const std::string Operator = E.Name.substr(0, E.Name.size() - 1);
    if (!isAtomicOperator(Operator))
      return std::nullopt;
    return AtomicOperation{&Target, Operator, E.Operands[1]->Range};
  }
  const Expr &Right = withoutImplicitCasts(*E.Operands[1]);
  if (std::optional<AtomicOperation> Result = matchLeftOperand(Target, Right))
    return Result;
  if (Right.Kind == ExprKind::Binary && isAtomicOperator(Right.Name) &&
      isSameExpression(withoutImplicitCasts(*Right.Operands[1]), Target))
    return AtomicOperation{&Target, Right.Name, Right.Operands[0]->Range, true};
  return std::nullopt;
}

static std::optional<AtomicOperation> matchRead(const Expr &E) {
  if (!isPlainAssignment(E))
    return std::nullopt;
  const Expr &Source = withoutImplicitCasts(*E.Operands[1]);
  if (!isLocation(Source) && Source.Kind != ExprKind::Call)
    return std::nullopt;
  return AtomicOperation{.Target = &Source, .Capture = E.Operands[0], .CapturesOldValue = true};
}

static std::optional<AtomicOperation> matchWrite(const Expr &E) {
  if (!isPlainAssignment(E))
    return std::nullopt;
  return AtomicOperation{E.Operands[0], "=", E.Operands[1]->Range};
}

static std::optional<AtomicOperation> matchCapture(const Expr &E) {
  if (!isPlainAssignment(E))
    return std::nullopt;
  const Expr &Update = withoutImplicitCasts(*E.Operands[1]);
  std::optional<AtomicOperation> Result = matchUpdate(Update);
  if (Result) {
    Result->Capture = E.Operands[0];
    Result->CapturesOldValue = Update.Kind == ExprKind::Increment && Update.IsPostfix;
  }
  return Result;
}

/// Matches a block in which Read captures the value that Change finds, or leaves.
static std::optional<AtomicOperation> matchCaptureBlock(const Expr &Read, const Expr &Change,
                                                        bool ReadsFirst) {
  const std::optional<AtomicOperation> Captured = matchRead(Read);
  std::optional<AtomicOperation> Result = matchUpdate(Change);
  if (!Result && ReadsFirst && isPlainAssignment(Change) &&
      !containsExpression(*Change.Operands[1], *Change.Operands[0]))
    Result = matchWrite(Change);
  if (!Captured || !Result || !isSameExpression(*Captured->Target, *Result->Target) ||
      (ReadsFirst && containsExpression(Change, *Captured->Capture)))
    return std::nullopt;
  Result->Capture = Captured->Capture;
  Result->CapturesOldValue = ReadsFirst;
  return Result;
}

static std::optional<AtomicOperation> matchCapture(const Stmt &S) {
  if (S.Kind == StmtKind::Expression)
    return matchCapture(*S.Value);
  std::vector<const Expr *> Steps;
  for (const Stmt *Child : S.Children) {
    if (Child->Kind == StmtKind::Expression)
      Steps.push_back(Child->Value);
    else if (Child->Kind != StmtKind::Empty)
      return std::nullopt;
  }
  if (S.Kind != StmtKind::Block || Steps.size() != 2)
    return std::nullopt;
  const std::optional<AtomicOperation> Result = matchCaptureBlock(*Steps[0], *Steps[1], true);
  return Result ? Result : matchCaptureBlock(*Steps[1], *Steps[0], false);
}

std::variant<AtomicOperation, Mismatch> matchAtomic(const Stmt &Construct) {
  const Stmt &Body = Construct.Children.empty() ? Construct : withoutBraces(*Construct.Children[0]);
  const Expr *Only = Body.Kind == StmtKind::Expression ? Body.Value : nullptr;
  std::optional<AtomicOperation> Result;
  std::string Wanted;
  if (Construct.Pragma->has(ClauseKind::Capture)) {
    Result = matchCapture(Body);
    Wanted = "'atomic capture' needs a statement such as 'v = x++;' or 'v = x += e;', or a block "
             "such as '{ v = x; x += e; }', in which e uses neither x nor v";
  } else if (Construct.Pragma->has(ClauseKind::Read)) {
    Result = Only ? matchRead(*Only) : std::nullopt;
    Wanted = "'atomic read' needs a statement of the form 'v = x;'";
  } else if (Construct.Pragma->has(ClauseKind::Write)) {
    Result = Only ? matchWrite(*Only) : std::nullopt;
    Wanted = "'atomic write' needs a statement of the form 'x = e;'";
  } else {
    Result = Only ? matchUpdate(*Only) : std::nullopt;
    Wanted = "'atomic update' needs a statement such as 'x++;', 'x += e;', 'x = x - (e);' or "
             "'x = (e) - x;', with one of + - * / & | ^ << >>";
  }
  if (!Result)
    return Mismatch{Body.Range.Begin, Wanted};
  if (!Result->Target->Ty || !Result->Target->Ty->isScalar())
    return Mismatch{Result->Target->Range.Begin,
                    "an atomic construct works on a scalar; apply it to one member or element"};
  return *Result;
}

} // namespace acc2cuda
