// Recognises a scalar that code only accumulates into.

#include "SyntaxQueries.h"
#include "VariableUses.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Scalars.h"

namespace acc2cuda {

using Operator = std::optional<ReductionOperator>;

static Operator operatorNamed(std::string_view Name) {
  static const std::map<std::string_view, ReductionOperator> Operators = {
      {"+", ReductionOperator::Sum},     {"-", ReductionOperator::Sum},
      {"*", ReductionOperator::Product}, {"&", ReductionOperator::BitAnd},
      {"|", ReductionOperator::BitOr},   {"^", ReductionOperator::BitXor},
      {"&&", ReductionOperator::And},    {"||", ReductionOperator::Or}};
  const auto Found = Operators.find(Name);
  return Found == Operators.end() ? Operator() : Found->second;
}

static ReductionOperator operatorOf(const Extremum &Choice) {
  return Choice.IsMax ? ReductionOperator::Max : ReductionOperator::Min;
}

namespace {

class ReductionFinder {
public:
  explicit ReductionFinder(const Variable &V) : V(V) {}

  /// False if S uses V in any other way than the accumulations seen so far.
  bool statement(const Stmt &S);

  Operator Found;

private:
  bool discarded(const Expr &E);
  bool agrees(Operator Next);
  Operator update(const Expr &E) const;
  Operator conditionalUpdate(const Stmt &If) const;
  Operator outermostOperator(const Expr &E) const;
  /// Whether E is V combined, once and by this operator, with values that do not depend on it.
  bool accumulates(const Expr &E, ReductionOperator By) const;
  bool keepsOperator(const Expr &Cast, ReductionOperator By) const;
  bool suits(const Expr &Term, ReductionOperator By) const;
  bool depends(const Expr &E) const;

  const Variable &V;
};

} // namespace

bool ReductionFinder::depends(const Expr &E) const {
  const Uses Used = usesOf(E);
  return Used.of(V).IsMentioned || Used.calleesRead(V) || Used.calleesWrite(V);
}

/// Whether terms can be regrouped although each partial result is converted to V's type.
bool ReductionFinder::suits(const Expr &Term, ReductionOperator By) const {
  switch (By) {
  case ReductionOperator::And:
  case ReductionOperator::Or:
  case ReductionOperator::Max:
  case ReductionOperator::Min:
    return isPure(Term) && V.Ty->Kind != TypeKind::Complex;
  case ReductionOperator::BitAnd:
  case ReductionOperator::BitOr:
    return true;
  default:
    if (V.Ty->Kind == TypeKind::Bool)
      return By != ReductionOperator::Sum && hasKind(Term.Ty, TypeKind::Bool);
    return Term.Ty && Term.Ty->Kind <= V.Ty->Kind;
  }
}

bool ReductionFinder::keepsOperator(const Expr &Cast, ReductionOperator By) const {
  const Type *To = Cast.Ty;
  const Type *From = Cast.Operands[0]->Ty;
  if (!To || !From)
    return false;
  switch (By) {
  case ReductionOperator::And:
  case ReductionOperator::Or:
    return To->Kind == TypeKind::Bool || From->Kind == TypeKind::Bool || To->Size >= From->Size;
  case ReductionOperator::Max:
  case ReductionOperator::Min: {
    // Rounding keeps the order of values, and wrapping does not. An integer must come back as it
    // was, even the greatest, from which a thread's minimum starts.
    const auto Holds = [&](const Type *Ty) {
      return Ty->Kind == TypeKind::Floating && (!isIntegral(V.Ty) || Ty->Size > V.Ty->Size);
    };
    return Holds(To) || (Holds(From) && To->Kind == TypeKind::Integer && To->Size >= V.Ty->Size &&
                         To->IsSigned == V.Ty->IsSigned && isIntegral(V.Ty));
  }
  default:
    if (V.Ty->Kind == TypeKind::Bool)
      return isIntegral(To) && isIntegral(From);
    return To->Kind == V.Ty->Kind && From->Kind == V.Ty->Kind && To->Size >= V.Ty->Size;
  }
}

bool ReductionFinder::accumulates(const Expr &E, ReductionOperator By) const {
  if (names(E, V))
    return true;
  if (E.Kind == ExprKind::Cast)
    return keepsOperator(E, By) && accumulates(*E.Operands[0], By);

  const auto Combines = [&](const Expr &Partial, const Expr &Term) {
    return !depends(Term) && suits(Term, By) && accumulates(Partial, By);
  };
  if (const std::optional<Extremum> Choice = matchExtremum(E))
    return operatorOf(*Choice) == By &&
           (Combines(*Choice->Left, *Choice->Right) || Combines(*Choice->Right, *Choice->Left));
  return E.Kind == ExprKind::Binary && operatorNamed(E.Name) == By &&
         (Combines(*E.Operands[0], *E.Operands[1]) ||
          (E.Name != "-" && Combines(*E.Operands[1], *E.Operands[0])));
}

Operator ReductionFinder::outermostOperator(const Expr &E) const {
  if (const std::optional<Extremum> Choice = matchExtremum(E))
    return operatorOf(*Choice);
  return E.Kind == ExprKind::Binary ? operatorNamed(E.Name) : std::nullopt;
}

Operator ReductionFinder::update(const Expr &E) const {
  if (E.Kind == ExprKind::Increment && names(*E.Operands[0], V) && V.Ty->Kind != TypeKind::Bool)
    return ReductionOperator::Sum;
  if (E.Kind != ExprKind::Assign || !names(*E.Operands[0], V))
    return std::nullopt;
  const Expr &Right = *E.Operands[1];
  if (E.Name == "=") {
    const Operator By = outermostOperator(withoutCasts(Right));
    return By && accumulates(Right, *By) ? By : std::nullopt;
  }
  const Operator By = operatorNamed(std::string_view(E.Name).substr(0, E.Name.size() - 1));
  return By && !depends(Right) && suits(Right, *By) ? By : std::nullopt;
}

/// Matches `if (e > v) v = e;`.
Operator ReductionFinder::conditionalUpdate(const Stmt &If) const {
  const Stmt &Branch = withoutBraces(*If.Children[0]);
  if (If.Init || If.Children.size() != 1 || Branch.Kind != StmtKind::Expression)
    return std::nullopt;
  const Expr &Assignment = *Branch.Value;
  if (Assignment.Kind != ExprKind::Assign || Assignment.Name != "=" ||
      !names(*Assignment.Operands[0], V))
    return std::nullopt;
  const Expr &Term = *Assignment.Operands[1];
  const std::optional<Extremum> Choice = matchChoice(*If.Value, Term, *Assignment.Operands[0]);
  if (!Choice || depends(Term) || !suits(Term, operatorOf(*Choice)))
    return std::nullopt;
  return operatorOf(*Choice);
}

bool ReductionFinder::agrees(Operator Next) {
  if (!Found)
    Found = Next;
  return Next && Next == Found;
}

bool ReductionFinder::discarded(const Expr &E) {
  if (isBinary(E, ","))
    return discarded(*E.Operands[0]) && discarded(*E.Operands[1]);
  return !depends(E) || agrees(update(E));
}

bool ReductionFinder::statement(const Stmt &S) {
  if (S.Kind == StmtKind::Directive) {
    if (clauseNaming(S, ClauseKind::Private, V))
      return true;
    if (S.Pragma->Kind == DirectiveKind::Atomic)
      return !usesOf(S).of(V).IsMentioned;
    const Clause *Stated = clauseNaming(S, ClauseKind::Reduction, V);
    if (clauseNaming(S, ClauseKind::Firstprivate, V) || (Stated && !agrees(Stated->Operator)))
      return false;
  }
  if (S.Kind == StmtKind::If && depends(*S.Value))
    return agrees(conditionalUpdate(S));
  if (std::ranges::any_of(S.Declarators, [&](const Declarator &D) { return D.Var == &V; }))
    return false;
  for (const Expr *E : expressionsOf(S))
    if (S.Kind == StmtKind::Expression || E == S.Step ? !discarded(*E) : depends(*E))
      return false;
  return std::ranges::all_of(statementsOf(S), [&](const Stmt *Inner) { return statement(*Inner); });
}

static bool isTruthValue(const Expr &E) {
  if (E.Value)
    return *E.Value == 0 || *E.Value == 1;
  if (E.Kind == ExprKind::Cast && isTruthValue(*E.Operands[0]))
    return true;
  return hasKind(E.Ty, TypeKind::Bool) ||
         ((E.Kind == ExprKind::Binary || E.Kind == ExprKind::Unary) &&
          isOneOf(E.Name, {"!", "&&", "||", "==", "!=", "<", "<=", ">", ">="}));
}

/// Whether the function around S shows that V is only ever 0 or 1.
static bool holdsTruthValues(const Stmt &S, const Variable &V) {
  if (V.Ty->Kind == TypeKind::Bool)
    return true;
  if (S.Parent)
    return holdsTruthValues(*S.Parent, V);
  bool Holds = V.Where == Storage::Local && !V.IsReference && !usesOf(S).of(V).IsWrittenByAddress &&
               !(usesOf(S).of(V).Own & LeaksWritable);
  walk(S, [&](const Stmt &Each) {
    for (const Declarator &Declared : Each.Declarators)
      if (Declared.Var == &V)
        Holds &=
            Each.Kind != StmtKind::RangeFor && (!Declared.Init || isTruthValue(*Declared.Init));
    return Holds;
  });
  walkExpressions(S, [&](const Expr &E) {
    if ((E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment) && names(*E.Operands[0], V))
      Holds &= isOneOf(E.Name, {"=", "&=", "|="}) && isTruthValue(*E.Operands[1]);
    return Holds;
  });
  return Holds;
}

std::optional<ReductionOperator> reductionOf(const Stmt &S, const Variable &V) {
  if (!V.Ty || V.Ty->Kind > TypeKind::Complex || V.Ty->IsVolatile)
    return std::nullopt;
  ReductionFinder Finder(V);
  if (!Finder.statement(S))
    return std::nullopt;
  // Combining the threads' results would make 1 of a 5 that no iteration updates.
  const bool IsLogical =
      Finder.Found == ReductionOperator::And || Finder.Found == ReductionOperator::Or;
  return !IsLogical || holdsTruthValues(S, V) ? Finder.Found : std::nullopt;
}

NaNRule nanRuleOf(const Stmt &S, const Variable &V) {
  std::set<NaNRule> Seen;
  const auto Note = [&](const std::optional<Extremum> &Choice) {
    const auto Names = [&](const Expr *E) { return usesOf(*E).of(V).IsMentioned; };
    if (!Choice || Names(Choice->Left) == Names(Choice->Right))
      return;
    if (!Choice->IfUnordered)
      Seen.insert(NaNRule::Skips);
    else
      Seen.insert(Names(Choice->IfUnordered) ? NaNRule::Keeps : NaNRule::Takes);
  };
  walkExpressions(S, [&](const Expr &E) {
    Note(matchExtremum(E));
    return true;
  });
  walk(S, [&](const Stmt &Each) {
    const Expr *Update =
        Each.Kind == StmtKind::If ? withoutBraces(*Each.Children[0]).Value : nullptr;
    if (Update && Update->Kind == ExprKind::Assign)
      Note(matchChoice(*Each.Value, *Update->Operands[1], *Update->Operands[0]));
    return true;
  });
  if (Seen.contains(NaNRule::Takes))
    return NaNRule::Takes;
  return Seen == std::set{NaNRule::Keeps} ? NaNRule::Keeps : NaNRule::Skips;
}

} // namespace acc2cuda
