// Finds the elements of arrays that some statements can keep in scalars instead.

#include "ScalarReplacement.h"

#include "KernelQueries.h"
namespace acc2cuda {

namespace {

/// The array or pointer, if E is an element of it with no other pointer between.
const Variable *arrayOf(const Expr &E) {
  if (E.Kind != ExprKind::Subscript)
    return nullptr;
  const Expr &Row = *E.Operands[0];
  if (Row.Ty->IsClass)
    return nullptr;
  return Row.Var != nullptr || Row.Ty->Kind != TypeKind::Array ? Row.Var : arrayOf(Row);
}

/// Whether S, whenever it runs, assigns Element.
bool assigns(const Stmt &S, const Expr &Element) {
  if (S.Kind == StmtKind::Block) {
    const auto First = llvm::find_if(S.Children, [&](const Stmt *Child) {
      return jumpOutOf(*Child) != nullptr || assigns(*Child, Element);
    });
    return First != S.Children.end() && jumpOutOf(**First) == nullptr;
  }
  return S.Kind == StmtKind::Expression && S.Value->Kind == ExprKind::Assign &&
         isSameExpression(*S.Value->Operands[0], Element);
}

class ElementFinder {
public:
  ElementFinder(const Node &Kernel, const std::vector<const Stmt *> &Statements,
                const CountedLoop &Loop, MadeUp &Made, const Program &P)
      : Kernel(Kernel), K(Kernel.get<op::Kernel>()), Statements(Statements),
        All(Made.asOneStatement(Statements)), Loop(Loop), Made(Made), P(P) {}

  std::optional<Replacement> run() {
    const auto IsInside = [&](const Node *N) { return All.Range.contains(N->Range); };
    bool Fits = !effectsOf(All).CallsUnknown &&
                llvm::none_of(nodesOf<op::Atomic, op::Rename>(Kernel), IsInside);
    walkExpressions(All, [&](const Expr &E) {
      if (E.Ty->IsVolatile || ((E.Kind == ExprKind::Call || E.Kind == ExprKind::Opaque) &&
                               effectsOf(E).WritesIndirectly))
        Fits = false;
      else if (E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment)
        Fits = Fits && (isOwn(*E.Operands[0]) || add(*E.Operands[0]));
      return Fits;
    });
    return Fits ? std::optional(std::move(Result)) : std::nullopt;
  }

private:
  /// Whether a place lies in a variable of the thread's.
  bool isOwn(const Expr &Place) const {
    const Variable *V = owningVariable(Place);
    return V != nullptr && !V->IsReference &&
           std::ranges::count(K.Parameters, V, &Parameter::Var) == 0;
  }

  /// Whether it is the same element throughout, and can be named after the statements too.
  bool isFixed(const Expr &Element) const {
    for (const Expr *E = &Element; E->Kind == ExprKind::Subscript; E = E->Operands[0]) {
      const Effects Does = effectsOf(*E->Operands[1]);
      const auto Varies = [&](const Variable *V) {
        const auto Hides = [&](const Stmt *S) {
          return S->Kind != StmtKind::Declaration && isDeclaredIn(*V, S->Range);
        };
        return !V->Ty->isScalar() || effectsOf(All).Written.contains(V) ||
               llvm::any_of(Statements, Hides);
      };
      if (Does.ReadsIndirectly || Does.WritesIndirectly || llvm::any_of(Does.Mentioned, Varies))
        return false;
    }
    return true;
  }

  /// False if the statements use the array in any other way.
  bool findMentions(const Expr &Element, ReplacedElement &Found) const {
    bool IsAlone = true;
    walkExpressions(All, [&](const Expr &E) {
      IsAlone = IsAlone && E.Var != Found.Array &&
                !(E.Kind == ExprKind::AddressOf && isSameExpression(*E.Operands[0], Element));
      if (!isSameExpression(E, Element))
        return true;
      Found.Mentions.push_back(E.Range);
      return false;
    });
    return IsAlone &&
           llvm::none_of(Found.Mentions, [&](TokenRange Each) { return isEdited(P, Each); });
  }

  const Variable &scalarFor(const Variable &Array, const Type &T) {
    Spelling Declared = Array.ElementOnDevice;
    if (Array.Ty->Element->Kind == TypeKind::Array || !Array.TypeIsSpelt) {
      std::string First = Array.Name;
      for (const Type *Row = Array.Ty; Row->Element != nullptr; Row = Row->Element)
        First += "[0]";
      Declared = {"acc2cuda::Bare<decltype(" + First + ")>", ""};
    }
    return Made.Variables.emplace_back(Variable{
        .Name = P.Source.unusedName(Array.Name + "_element"), .Ty = &T, .OnDevice = Declared});
  }

  bool add(const Expr &Element) {
    ReplacedElement Found{arrayOf(Element)};
    if (Found.Array == nullptr)
      return false;
    if (std::ranges::count(Result.Elements, Found.Array, &ReplacedElement::Array) != 0)
      return true;
    const auto Given = std::ranges::find(K.Parameters, Found.Array, &Parameter::Var);
    if (Given == K.Parameters.end() || Given->IsResult || !isPlainNumber(*Element.Ty) ||
        (Found.Array->Ty->isScalar() && effectsOf(*K.Root).Written.contains(Found.Array)) ||
        !isFixed(Element) || !findMentions(Element, Found))
      return false;
    Found.FirstUser = *llvm::find_if(
        Statements, [&](const Stmt *S) { return S->Range.contains(Found.Mentions.front()); });
    if (Found.FirstUser == Statements.back())
      Found.IfRuns = Loop;
    const AliasResult Others =
        mayAlias(*K.Root, {.Within = All.Range, .Through = Found.Array},
                 {.Within = All.Range, .NotThrough = Found.Array}, K.Known, Granularity::Bytes);
    if (!assigns(Found.IfRuns ? *Loop.Loop->Children.front() : *Found.FirstUser, Element) ||
        Others.Kind == AliasResult::Maybe)
      return false;
    Result.Condition = host::both(Result.Condition, conjunction(Others.Conditions));
    Found.Scalar = &scalarFor(*Found.Array, *Element.Ty);
    Result.Elements.push_back(std::move(Found));
    return true;
  }

  const Node &Kernel;
  const op::Kernel &K;
  const std::vector<const Stmt *> &Statements;
  const Stmt &All;
  const CountedLoop &Loop;
  MadeUp &Made;
  const Program &P;
  Replacement Result;
};

} // namespace

std::optional<Replacement> replaceElements(const Node &Kernel,
                                           const std::vector<const Stmt *> &Statements,
                                           const CountedLoop &Loop, MadeUp &Made,
                                           const Program &P) {
  return ElementFinder(Kernel, Statements, Loop, Made, P).run();
}

} // namespace acc2cuda
