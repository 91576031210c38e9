// Matches the statements that accumulate into an array's elements.

#include "acc2cuda/Analysis/Updates.h"

#include "SyntaxQueries.h"
#include "VariableUses.h"
#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

namespace {

class UpdateFinder {
public:
  UpdateFinder(const Variable &V, ReductionOperator Operator) : V(V), Operator(Operator) {}

  /// False if S uses V in any other way.
  bool statement(const Stmt &S) {
    if (S.Pragma != nullptr && S.Pragma->Kind == DirectiveKind::Atomic)
      return countMentions(S, V) == 0;
    if (S.Kind == StmtKind::If && mentions(*S.Value))
      return conditionalUpdate(S);
    for (const Expr *E : expressionsOf(S))
      if (S.Kind == StmtKind::Expression ? !discarded(*E) : mentions(*E))
        return false;
    return std::ranges::all_of(statementsOf(S),
                               [&](const Stmt *Inner) { return statement(*Inner); });
  }

  std::vector<ElementUpdate> Found;

private:
  bool mentions(const Expr &E) const { return usesOf(E).of(V).IsMentioned; }

  bool isExtremum() const {
    return Operator == ReductionOperator::Max || Operator == ReductionOperator::Min;
  }

  bool isOurs(const std::optional<Extremum> &Choice) const {
    return Choice && Operator == (Choice->IsMax ? ReductionOperator::Max : ReductionOperator::Min);
  }

  bool isOurs(std::string_view Name) const {
    return Name == nameOf(Operator) || (Name == "-" && Operator == ReductionOperator::Sum);
  }

  /// Whether the term may be converted to the element's type before it is combined.
  bool suits(const Type &Element, const Type &Term) const {
    if (!isPlainNumber(Term) || Term.Kind > Element.Kind)
      return false;
    return !isExtremum() || Element.Kind == TypeKind::Floating ||
           (Term.Size <= Element.Size && Term.IsSigned == Element.IsSigned);
  }

  bool add(const ElementUpdate &Next) {
    const Expr &Target = *Next.Target;
    if (holderOf(Target) != &V || Target.Kind == ExprKind::Variable || !isPlainNumber(*Target.Ty) ||
        Target.Ty->Kind == TypeKind::Bool || Next.Range.empty() || Target.Range.empty())
      return false;
    unsigned Mentions = 0;
    walk(Target, [&](const Expr &Part) { return (Mentions += names(Part, V) ? 1 : 0) < 2; });
    Found.push_back(Next);
    return Mentions == 1 &&
           (Next.Value == nullptr || (!mentions(*Next.Value) && !Next.Value->Range.empty() &&
                                      suits(*Target.Ty, *Next.Value->Ty)));
  }

  /// For `Target = Left op Right`, where the update evaluates each part once.
  bool addEither(const Expr &E, const Expr &Left, const Expr &Right, bool Subtracts) {
    const Expr &Target = *E.Operands[0];
    const bool IsLeft = isSameExpression(Left, Target);
    return isPure(*E.Operands[1]) && (IsLeft || (!Subtracts && isSameExpression(Right, Target))) &&
           add({E.Range, false, &Target, IsLeft ? &Right : &Left, Subtracts});
  }

  bool discarded(const Expr &E) {
    if (isBinary(E, ","))
      return discarded(*E.Operands[0]) && discarded(*E.Operands[1]);
    if (!mentions(E))
      return true;
    if (E.Kind == ExprKind::Increment)
      return isOurs("+") && add({E.Range, false, E.Operands[0], nullptr, E.Name == "--"});
    if (E.Kind != ExprKind::Assign)
      return false;
    if (E.Name != "=")
      return isOurs(std::string_view(E.Name).substr(0, E.Name.size() - 1)) &&
             add({E.Range, false, E.Operands[0], E.Operands[1], E.Name == "-="});
    const Expr &Right = *E.Operands[1];
    if (const std::optional<Extremum> Choice = matchExtremum(Right))
      return isOurs(Choice) && addEither(E, *Choice->Left, *Choice->Right, false);
    return Right.Kind == ExprKind::Binary && Operator < ReductionOperator::And &&
           isOurs(Right.Name) &&
           addEither(E, *Right.Operands[0], *Right.Operands[1], Right.Name == "-");
  }

  bool conditionalUpdate(const Stmt &If) {
    const Stmt &Branch = withoutBraces(*If.Children[0]);
    if (If.Init || If.Children.size() != 1 || Branch.Kind != StmtKind::Expression ||
        Branch.Value->Kind != ExprKind::Assign || Branch.Value->Name != "=")
      return false;
    const Expr &Target = *Branch.Value->Operands[0];
    const Expr &Term = *Branch.Value->Operands[1];
    return isPure(*If.Value) && isOurs(matchChoice(*If.Value, Term, Target)) &&
           add({If.Range, true, &Target, &Term});
  }

  const Variable &V;
  ReductionOperator Operator;
};

} // namespace

const Variable *holderOf(const Expr &Place) {
  if (Place.Kind == ExprKind::Variable)
    return Place.Var;
  if (!isLocation(Place))
    return nullptr;
  const Expr &Whole = *Place.Operands[0];
  const bool Leads = isPointer(Whole) || hasKind(Whole.Ty, TypeKind::Container);
  return Leads && Whole.Kind != ExprKind::Variable ? nullptr : holderOf(Whole);
}

unsigned countMentions(const Stmt &S, const Variable &V) {
  unsigned Count = 0;
  walkExpressions(S, [&](const Expr &E) {
    Count += names(E, V) ? 1 : 0;
    return true;
  });
  return Count;
}

std::optional<std::vector<ElementUpdate>> updatesOf(const Stmt &S, const Variable &V,
                                                    ReductionOperator Operator) {
  UpdateFinder Finder(V, Operator);
  return Finder.statement(S) ? std::optional(std::move(Finder.Found)) : std::nullopt;
}

} // namespace acc2cuda
