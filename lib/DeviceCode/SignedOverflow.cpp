// Makes signed arithmetic wrap around, by handing one operand of each operation to wrapping.h.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static bool isBitField(const clang::Expr &E) {
  const clang::Expr *Bare = E.IgnoreParenImpCasts();
  return Bare->refersToBitField() || Bare->getSourceBitField() != nullptr;
}

/// No reference can be bound to such a place.
static bool isPackedMember(const clang::Expr &Place) {
  const clang::Expr *E = Place.IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           isPackedMember(*Element->getBase());
  const auto *Access = dyn_cast<MemberExpr>(E);
  const auto *Member = Access != nullptr ? dyn_cast<FieldDecl>(Access->getMemberDecl()) : nullptr;
  return Member != nullptr &&
         (Member->hasAttr<PackedAttr>() || Member->getParent()->hasAttr<PackedAttr>() ||
          Member->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
          (!Access->isArrow() && isPackedMember(*Access->getBase())));
}

namespace {

class Wrapper {
public:
  Wrapper(const Unit &U, Editor &Edits) : U(U), Edits(Edits) {}

  void visit(const clang::Stmt &S) {
    if (const clang::Stmt *Atomic = atomicStatement(U, S))
      spareAtomic(*Atomic);
    else if (const Directive *D = U.directiveOf(&S))
      spareReductions(*D, *cast<IfStmt>(S).getElse());
    else if (const auto *Loop = dyn_cast<ForStmt>(&S))
      visitLoop(*Loop);
    else if (Spared.contains(&S))
      return;
    else if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
      visitBinary(*Binary);
    else if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
      visitUnary(*Unary);
  }

  /// An element or a member that is reduced into is copied alone, and nothing tests its sum.
  void spareReductions(const Directive &D, const clang::Stmt &Body) {
    llvm::StringSet<> Targets;
    for (const Clause &Each : D.Clauses)
      for (const Operand &Item : Each.Operands)
        if (Each.Kind == ClauseKind::Reduction)
          Targets.insert(spell(Item.Range));
    if (Targets.empty())
      return;
    forEachPart(&Body, [&](const clang::Stmt &Part) {
      for (const clang::Stmt *Child : Part.children())
        if (const auto *E = dyn_cast_or_null<clang::Expr>(Child);
            E != nullptr && isa<ArraySubscriptExpr, MemberExpr, CallExpr>(E->IgnoreImpCasts()) &&
            Targets.contains(spell(*E)))
          Spared.insert(&Part);
    });
  }

private:
  std::string spell(TokenRange Range) const {
    std::string Text;
    for (TokenIndex At = Range.Begin; At < Range.End; ++At)
      Text += U.Out.Source.Tokens[At].Text;
    return StringRef(Text).starts_with("this->") ? Text.substr(6) : Text;
  }

  std::string spell(const clang::Expr &E) const {
    return spell(U.Tokens.rangeOf(E.IgnoreParenImpCasts()->getSourceRange()));
  }

  bool mayOverflow(QualType T) const {
    return T->isSignedIntegerType() && U.AST.getIntWidth(T) >= U.AST.getIntWidth(U.AST.IntTy);
  }

  /// False for an operator that the compiler has made up, as for a fold expression.
  bool isWritten(SourceLocation Operator, StringRef Text) const {
    const std::optional<TokenIndex> At = U.Tokens.indexOf(Operator);
    return At && U.Out.Source.Tokens[*At].Text == Text;
  }

  /// The statement is taken apart, and the operation on its target is the hardware's.
  void spareAtomic(const clang::Stmt &Atomic) {
    llvm::StringSet<> Targets;
    forEachPart(&Atomic, [&](const clang::Stmt &Part) {
      if (const clang::Expr *Target = targetOf(Part))
        Targets.insert(spell(*Target));
    });
    const auto IsTarget = [&](const clang::Stmt &Part) {
      return isa<clang::Expr>(Part) && Targets.contains(spell(cast<clang::Expr>(Part)));
    };
    forEachPart(&Atomic, [&](const clang::Stmt &Part) {
      if (anyPart(&Part, IsTarget))
        Spared.insert(&Part);
    });
  }

  void visitLoop(const ForStmt &Loop) {
    const clang::Expr *Index = Loop.getInc() != nullptr ? targetOf(*Loop.getInc()) : nullptr;
    if (Index == nullptr)
      return;
    // Of `i = step + i`, the step is copied alone.
    if (const auto *Step = dyn_cast<BinaryOperator>(Loop.getInc()))
      if (const auto *Sum = dyn_cast<BinaryOperator>(Step->getRHS()->IgnoreParenImpCasts());
          Sum != nullptr && Sum->getOpcode() == BO_Add && spell(*Sum->getRHS()) == spell(*Index))
        WrapsRight.insert(Sum);
  }

  /// A template would deduce the declared type, where C promotes by the width.
  void promoteBitField(const clang::Expr &E) {
    if (isBitField(E))
      Edits.wrap(E.getSourceRange(), "(+", ")");
  }

  void wrapValue(const clang::Expr &E) {
    Edits.wrap(E.getSourceRange(), "acc2cuda::wrapping(", ")");
    promoteBitField(E);
  }

  void visitBinary(const BinaryOperator &E) {
    const auto *Update = dyn_cast<CompoundAssignOperator>(&E);
    const BinaryOperatorKind Kind = Update != nullptr
                                        ? BinaryOperator::getOpForCompoundAssignment(E.getOpcode())
                                        : E.getOpcode();
    if (!llvm::is_contained({BO_Add, BO_Sub, BO_Mul}, Kind) ||
        !mayOverflow(Update != nullptr ? Update->getComputationResultType() : E.getType()) ||
        !E.getLHS()->getType()->isIntegerType() ||
        !isWritten(E.getOperatorLoc(), E.getOpcodeStr()) ||
        (Update == nullptr && E.isIntegerConstantExpr(U.AST)))
      return;
    if (Update != nullptr && (isBitField(*E.getLHS()) || isPackedMember(*E.getLHS()))) {
      Edits.cast(*E.getRHS(), "unsigned long long");
    } else if (Update != nullptr) {
      Edits.wrap(E.getLHS()->getSourceRange(), "acc2cuda::wrapping_target(", ")");
    } else {
      const bool IsRight = WrapsRight.contains(&E);
      wrapValue(IsRight ? *E.getRHS() : *E.getLHS());
      promoteBitField(IsRight ? *E.getLHS() : *E.getRHS());
    }
  }

  void visitUnary(const UnaryOperator &E) {
    const clang::Expr &Operand = *E.getSubExpr();
    if (!mayOverflow(E.getType()) ||
        !isWritten(E.getOperatorLoc(), UnaryOperator::getOpcodeStr(E.getOpcode())))
      return;
    if (E.getOpcode() == UO_Minus && !E.isIntegerConstantExpr(U.AST))
      wrapValue(Operand);
    else if (E.isIncrementDecrementOp() && !isBitField(Operand) && !isPackedMember(Operand))
      Edits.wrap(Operand.getSourceRange(), "acc2cuda::wrapping_target(", ")");
  }

  const Unit &U;
  Editor &Edits;
  llvm::DenseSet<const clang::Stmt *> Spared;
  llvm::DenseSet<const clang::Stmt *> WrapsRight;
};

} // namespace

void wrapSignedArithmetic(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  if (!U.AST.getLangOpts().isSignedOverflowDefined())
    return;
  Wrapper Pass(U, Edits);
  for (const Site &In : Graph.Sites) {
    if (In.Region != nullptr)
      Pass.spareReductions(*In.Region->Pragma, *In.body());
    if (In.IsUsers)
      forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) { Pass.visit(S); });
  }
}

} // namespace acc2cuda
