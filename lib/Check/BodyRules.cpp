// Reports code in a construct's body that would miss the data which a clause gives it.

#include "acc2cuda/Analysis/HostData.h"
#include "acc2cuda/Check/Check.h"

namespace acc2cuda {
namespace {

/// The last name in an operand that is outside brackets: `data` in `rows[i].data()`.
TokenIndex lastNameIn(const SourceText &Source, TokenRange Operand) {
  TokenIndex Last = Operand.Begin;
  for (TokenIndex At = Operand.Begin; At < Operand.End; At = Source.skip(At))
    if (Source.Tokens[At].Kind == TokenKind::Word)
      Last = At;
  return Last;
}

/// In host_data a declaration hides a plain pointer or array. Other mentions of an operand are
/// edited, and a lambda could not capture what they become.
void checkLambdas(const Program &P, Diagnostics &Report, const ClauseUse &Use,
                  const Operand &Item) {
  const std::vector<Token> &Tokens = P.Source.Tokens;
  const Expr &Base = Use.at(Item.Base);
  const Variable *Root = rootVariable(
      Base.Kind == ExprKind::Call && !Base.Operands.empty() ? *Base.Operands[0] : Base);
  if (Root == nullptr)
    return;
  const TokenIndex Name = lastNameIn(P.Source, Item.Base);
  const bool IsGlobal = Root->Where == Storage::Global;
  const bool IsHidden = redirectionOf(P.Source, *Use.Holder, Item) == Redirection::Hidden;
  const auto IsQualified = [&](TokenIndex At) {
    return llvm::is_contained({".", "->", "::"}, Tokens[At - 1].Text);
  };
  const bool MayStandAlone =
      Base.Var != nullptr || Root->Where == Storage::This || !IsQualified(Name);
  const auto MissesDevice = [&](TokenIndex At) {
    if (!IsQualified(At))
      return MayStandAlone && !IsHidden;
    return Base.Var == nullptr || (IsGlobal && Tokens[At - 1].Text == "::");
  };
  walkExpressions(*Use.Holder->Children.front(), [&](const Expr &E) {
    if (E.Kind != ExprKind::Other || E.Ty->Kind != TypeKind::Closure)
      return true;
    if (IsGlobal || effectsOf(E).Mentioned.contains(Root))
      for (TokenIndex At = E.Range.Begin; At < E.Range.End; ++At)
        if (Tokens[At].Text == Tokens[Name].Text && MissesDevice(At))
          Report.error(At, "in a lambda, '" + P.Source.spell(Item.Base) +
                               "' would keep the host's address; take its address or value into "
                               "a local variable in the host_data block, and use that");
    return false;
  });
}

bool hasPrivateClauseFor(const Stmt &Body, const Variable &V) {
  bool Found = false;
  walk(Body, [&](const Stmt &S) {
    Found = Found ||
            (S.Pragma != nullptr && variablesIn(clausesOf(S), ClauseKind::Private).contains(&V));
    return !Found;
  });
  return Found;
}

/// Whether two expressions differ at most in subscripts that may have the same value.
bool mayBeSameElement(const Expr &Left, const Expr &Right) {
  if (isSameExpression(Left, Right))
    return true;
  if (Left.Kind != Right.Kind || Left.Name != Right.Name || Left.Operands.empty() ||
      Left.Kind < ExprKind::Subscript || Left.Kind > ExprKind::Member)
    return false;
  const bool AreApart = Left.Kind == ExprKind::Subscript && Left.Operands[1]->Value &&
                        Right.Operands[1]->Value &&
                        Left.Operands[1]->Value != Right.Operands[1]->Value;
  return !AreApart && mayBeSameElement(*Left.Operands[0], *Right.Operands[0]);
}

/// An operand of use_device stands for the device's data only where it is written as in the clause.
void checkOtherSpellings(const Program &P, Diagnostics &Report, const ClauseUse &Use,
                         const Operand &Item) {
  const Expr &Base = Use.at(Item.Base);
  const auto IsOperand = [&](const Expr &E) {
    return llvm::any_of(clausesOf(*Use.Holder), [&](const ClauseUse &Each) {
      return llvm::any_of(Each.Written->Operands, [&](const Operand &Other) {
        return isSameExpression(Each.at(Other.Base), E);
      });
    });
  };
  walkExpressions(*Use.Holder->Children.front(), [&](const Expr &E) {
    if (Base.Var != nullptr || E.Range.empty() || !mayBeSameElement(E, Base) || IsOperand(E))
      return true;
    Report.error(E.Range.Begin, "'" + P.Source.spell(E.Range) +
                                    "' may be an operand of use_device, and would keep the "
                                    "host's address; write it as the clause does, or call "
                                    "acc_deviceptr");
    return false;
  });
}

/// Reports constant subscripts that lie outside a section of which threads have their own copies.
void checkSubscripts(const Program &P, Diagnostics &Report, const ClauseUse &Use,
                     const Operand &Item) {
  const Variable *V = Use.variableOf(Item);
  if (V == nullptr || Item.Subscripts.empty() || !Item.Subscripts.front().IsSection)
    return;
  const Subscript &Section = Item.Subscripts.front();
  const auto Start = Section.Start.empty() ? 0 : Use.at(Section.Start).Value;
  const auto Length = Section.Length.empty() ? std::nullopt : Use.at(Section.Length).Value;
  const Stmt &Body = *Use.Holder->Children.front();
  const bool IsPointer = V->Ty->Kind == TypeKind::Pointer;
  const bool IsCopiedWhole =
      !IsPointer && V->Ty->Size != 0 && Use.Written->Kind != ClauseKind::Reduction;
  if (!Start || !Length || IsCopiedWhole || hasPrivateClauseFor(Body, *V) ||
      (IsPointer && effectsOf(Body).Written.contains(V)))
    return;
  walkExpressions(Body, [&](const Expr &E) {
    if (E.Kind == ExprKind::Subscript && E.Operands[0]->Var == V)
      if (const auto Index = E.Operands[1]->Value;
          Index && (*Index < *Start || *Index >= *Start + *Length))
        Report.error(E.Range.Begin, "this element lies outside '" + P.Source.spell(Item.Range) +
                                        "', and the threads' copies hold no others; read it into "
                                        "a variable first, or widen the section");
    // An address may be an end.
    return E.Kind != ExprKind::AddressOf;
  });
}

} // namespace

void checkBodyAgainstClauses(const Program &P, Diagnostics &Report, const Stmt &Directive) {
  using enum ClauseKind;
  for (const ClauseUse &Use : clausesOf(Directive))
    for (const Operand &Item : Use.Written->Operands)
      if (Use.Written->Kind == UseDevice) {
        checkLambdas(P, Report, Use, Item);
        checkOtherSpellings(P, Report, Use, Item);
      } else if (llvm::is_contained({Private, Firstprivate, Reduction}, Use.Written->Kind)) {
        checkSubscripts(P, Report, Use, Item);
      }
}

} // namespace acc2cuda
