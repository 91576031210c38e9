// Small questions about types, expressions and directives that several analyses ask.

#include "SyntaxQueries.h"

#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

bool holdsPointers(const Type *Ty) {
  if (!Ty)
    return true;
  switch (Ty->Kind) {
  case TypeKind::Bool:
  case TypeKind::Integer:
  case TypeKind::Floating:
  case TypeKind::Complex:
    return false;
  case TypeKind::Array:
    return holdsPointers(Ty->Element);
  case TypeKind::Record:
    return Ty->Fields.empty() ||
           std::ranges::any_of(Ty->Fields, [](const Field &F) { return holdsPointers(F.Ty); });
  case TypeKind::Other:
    return Ty->Size != 0;
  default:
    return true;
  }
}

const Expr &withoutAddressOf(const Expr &E) {
  return E.Kind == ExprKind::AddressOf ? *E.Operands[0] : E;
}

const Expr &withoutCasts(const Expr &E) {
  return E.Kind == ExprKind::Cast ? withoutCasts(*E.Operands[0]) : E;
}

bool containsExpression(const Expr &Whole, const Expr &Part) {
  return isSameExpression(Whole, Part) ||
         std::ranges::any_of(Whole.Operands,
                             [&](const Expr *Inner) { return containsExpression(*Inner, Part); });
}

const Stmt &withoutBraces(const Stmt &S) {
  return S.Kind == StmtKind::Block && S.Children.size() == 1 ? withoutBraces(*S.Children[0]) : S;
}

std::vector<const Expr *> expressionsOf(const Stmt &S) {
  std::vector<const Expr *> Result = {S.Value, S.Step};
  for (const Declarator &Declared : S.Declarators)
    Result.push_back(Declared.Init);
  std::erase(Result, nullptr);
  return Result;
}

std::vector<const Stmt *> statementsOf(const Stmt &S) {
  std::vector<const Stmt *> Result = S.Children;
  if (S.Init)
    Result.insert(Result.begin(), S.Init);
  return Result;
}

std::string globalKey(const Variable &V) {
  return std::to_string(V.Declared.value_or(0)) +
         V.HostName.substr(V.HostName.starts_with("::") ? 2 : 0);
}

const Stmt *breakOutOf(const Stmt &S) {
  if (S.Kind == StmtKind::Break)
    return &S;
  if (!S.isLoop() && S.Kind != StmtKind::Switch)
    for (const Stmt *Child : S.Children)
      if (const Stmt *Found = breakOutOf(*Child))
        return Found;
  return nullptr;
}

const Function *definitionOf(const Expr &Call) {
  const Function *Found = Call.Target ? Call.Target->Definition : nullptr;
  return Found && Found->Body ? Found : nullptr;
}

const Variable *parameterFor(const Expr &Call, size_t Operand) {
  const std::vector<const Variable *> &Parameters = definitionOf(Call)->Parameters;
  return Operand < Parameters.size() ? Parameters[Operand] : nullptr;
}

bool isOutputArgument(const Expr &Call, size_t Operand) {
  return Call.Target && Call.Target->FromSystem && Operand > 0 &&
         isOneOf(Call.Target->Name,
                 {"modf", "modff", "frexp", "frexpf", "sincos", "sincosf", "remquo", "remquof"}) &&
         isPointer(*Call.Operands[Operand]);
}

const Expr *argumentOf(const Stmt &Construct, TokenRange Range) {
  const auto Found = Construct.Arguments.find(Range);
  return Found == Construct.Arguments.end() ? nullptr : Found->second;
}

const Clause *clauseNaming(const Stmt &Construct, ClauseKind Kind, const Variable &V) {
  for (const Clause &Candidate : Construct.Pragma->Clauses) {
    if (Candidate.Kind != Kind)
      continue;
    for (const Operand &Item : Candidate.Operands)
      if (const Expr *Base = argumentOf(Construct, Item.Base);
          Base && names(withoutAddressOf(*Base), V))
        return &Candidate;
  }
  return nullptr;
}

static const Stmt *firstLoopIn(const Stmt &S) {
  if (S.Kind == StmtKind::For || S.Kind == StmtKind::RangeFor)
    return &S;
  if (S.Kind == StmtKind::Block)
    for (const Stmt *Child : S.Children)
      if (const Stmt *Found = firstLoopIn(*Child))
        return Found;
  return nullptr;
}

std::vector<const Stmt *> associatedLoops(const Stmt &Construct) {
  if (!Construct.Pragma->isLoop() || Construct.Children.empty())
    return {};
  size_t Count = 1;
  if (const Clause *Tile = Construct.Pragma->find(ClauseKind::Tile))
    Count = Tile->Arguments.size();
  if (const Clause *Collapse = Construct.Pragma->find(ClauseKind::Collapse))
    if (const Expr *Depth = argumentOf(Construct, Collapse->Arguments.front()))
      Count = std::max<std::int64_t>(Count, Depth->Value.value_or(1));

  std::vector<const Stmt *> Loops;
  for (const Stmt *Loop = firstLoopIn(*Construct.Children[0]); Loop && Loops.size() < Count;
       Loop = firstLoopIn(*Loop->Children[0]))
    Loops.push_back(Loop);
  return Loops;
}

const Variable *indexOf(const Stmt &Loop) {
  if (Loop.Kind == StmtKind::RangeFor)
    return Loop.Declarators.empty() ? nullptr : Loop.Declarators[0].Var;
  if (!Loop.Step || (Loop.Step->Kind != ExprKind::Increment && Loop.Step->Kind != ExprKind::Assign))
    return nullptr;
  const Expr &Changed = *Loop.Step->Operands[0];
  return Changed.Kind == ExprKind::Variable ? Changed.Var : nullptr;
}

/// Whether a loop's first clause gives V a value that does not come from its last.
static bool startsAfresh(const Stmt &Loop, const Variable &V) {
  if (!Loop.Init || !Loop.Init->Value)
    return Loop.Kind == StmtKind::RangeFor || (Loop.Init && Loop.Init->Kind != StmtKind::Empty);
  unsigned Mentions = 0;
  bool IsAssigned = false;
  walk(*Loop.Init->Value, [&](const Expr &E) {
    Mentions += names(E, V) ? 1 : 0;
    IsAssigned |= E.Kind == ExprKind::Assign && E.Name == "=" && names(*E.Operands[0], V);
    return true;
  });
  return IsAssigned && Mentions == 1;
}

bool isIndexOf(const Stmt &Construct, const Variable &V) {
  return std::ranges::any_of(associatedLoops(Construct), [&](const Stmt *Loop) {
    return indexOf(*Loop) == &V && startsAfresh(*Loop, V);
  });
}

/// Rounding keeps the order of values, so it does not change which of two is chosen.
static const Expr &withoutRounding(const Expr &E) {
  return E.Kind == ExprKind::Cast && hasKind(E.Ty, TypeKind::Floating)
             ? withoutRounding(*E.Operands[0])
             : E;
}

std::optional<Extremum> matchChoice(const Expr &Test, const Expr &Chosen, const Expr &Otherwise) {
  if (Test.Kind != ExprKind::Binary || !isOneOf(Test.Name, {"<", "<=", ">", ">="}))
    return std::nullopt;
  const auto Same = [](const Expr &Left, const Expr &Right) {
    return isSameExpression(withoutRounding(Left), withoutRounding(Right));
  };
  const bool LeftIsGreater = Test.Name.front() == '>';
  if (Same(*Test.Operands[0], Chosen) && Same(*Test.Operands[1], Otherwise))
    return Extremum{LeftIsGreater, &Chosen, &Otherwise, &Otherwise};
  if (Same(*Test.Operands[1], Chosen) && Same(*Test.Operands[0], Otherwise))
    return Extremum{!LeftIsGreater, &Chosen, &Otherwise, &Otherwise};
  return std::nullopt;
}

static const Expr *returnedBy(const Stmt &S) {
  const Stmt &Only = withoutBraces(S);
  return Only.Kind == StmtKind::Return && Only.Value ? &withoutAddressOf(*Only.Value) : nullptr;
}

/// Matches a body that is `return a > b ? a : b;`, or the same with an `if`.
static std::optional<Extremum> matchChoosingBody(const Stmt &Body) {
  if (const Expr *Result = returnedBy(Body); Result && Result->Kind == ExprKind::Conditional)
    return matchExtremum(*Result);
  if (Body.Children.empty() || Body.Children[0]->Kind != StmtKind::If || Body.Children[0]->Init)
    return std::nullopt;
  const Stmt &If = *Body.Children[0];
  if (If.Children.size() + Body.Children.size() != 3)
    return std::nullopt;
  const Expr *Chosen = returnedBy(*If.Children[0]);
  const Expr *Otherwise = returnedBy(*(If.Children.size() == 2 ? If : Body).Children[1]);
  return Chosen && Otherwise ? matchChoice(*If.Value, *Chosen, *Otherwise) : std::nullopt;
}

std::optional<Extremum> matchExtremum(const Expr &E) {
  if (E.Kind == ExprKind::Conditional && E.Operands.size() == 3)
    return matchChoice(*E.Operands[0], *E.Operands[1], *E.Operands[2]);
  if (E.Kind != ExprKind::Call || !E.Target || E.Operands.size() != 2)
    return std::nullopt;

  Extremum Result{false, &withoutAddressOf(*E.Operands[0]), &withoutAddressOf(*E.Operands[1])};
  if (const Function *Definition = definitionOf(E)) {
    const std::optional<Extremum> Inner = matchChoosingBody(*Definition->Body);
    const std::vector<const Variable *> &Parameters = Definition->Parameters;
    if (!Inner || Parameters.size() != 2 || !E.Ty)
      return std::nullopt;
    const auto IsChosen = [&](const Variable *Parameter) {
      return Parameter->Ty->Kind == E.Ty->Kind &&
             (names(*Inner->Left, *Parameter) || names(*Inner->Right, *Parameter));
    };
    Result.IsMax = Inner->IsMax;
    if (Inner->IfUnordered)
      Result.IfUnordered = names(*Inner->IfUnordered, *Parameters[0]) ? Result.Left : Result.Right;
    return !isPointer(E) && std::ranges::all_of(Parameters, IsChosen) ? std::optional(Result)
                                                                      : std::nullopt;
  }
  Result.IsMax = isOneOf(E.Target->Name, {"max", "fmax", "fmaxf", "fmaxl"});
  if (isOneOf(E.Target->Name, {"max", "min"}))
    Result.IfUnordered = Result.Left;
  if (E.Target->FromSystem &&
      (Result.IsMax || isOneOf(E.Target->Name, {"min", "fmin", "fminf", "fminl"})))
    return Result;
  return std::nullopt;
}

} // namespace acc2cuda
