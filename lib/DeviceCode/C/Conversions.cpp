// Finds the conversions of C that C++ would refuse, or make differently.

#include "Dialect.h"
#include "StorageOrder.h"

using namespace clang;

namespace acc2cuda {

/// Whether C++ converts one pointer type to the other by itself.
static bool convertsInCxx(const ASTContext &AST, QualType From, QualType To) {
  if (!From->isPointerType() || !To->isPointerType())
    return false;
  const QualType Source = From->getPointeeType();
  const QualType Target = To->getPointeeType();
  return Target.isAtLeastAsQualifiedAs(Source, AST) &&
         ((Target->isVoidType() && !Source->isFunctionType()) ||
          ASTContext::hasSameUnqualifiedType(Source, Target));
}

static bool mayNarrow(const ImplicitCastExpr &E) {
  const clang::Expr *From = E.getSubExpr()->IgnoreParens();
  if (const auto *Number = dyn_cast<IntegerLiteral>(From))
    return Number->getValue().ugt(E.getType()->isBooleanType() ? 1 : 127);
  return !(isa<FloatingLiteral>(From) && E.getType()->isRealFloatingType()) &&
         !E.getType()->isSpecificBuiltinType(BuiltinType::LongDouble);
}

/// C converts the argument of sqrt or abs, where C++ would choose another function.
static bool isOverloadedInCxx(const Unit &U, const CallExpr *Call) {
  const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
  return F != nullptr && isLibraryFunction(U, *F) && !F->isVariadic() &&
         (F->getName() == "abs" || llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
            return P->getType()->isRealFloatingType() && !P->getType()->isFloat32Type();
          }));
}

bool isComparison(const clang::Stmt *S) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
  return Binary != nullptr && Binary->isComparisonOp();
}

bool needsCast(const Unit &U, const ImplicitCastExpr &E, const clang::Stmt *Parent) {
  const clang::Expr &From = *E.getSubExpr();
  const QualType To = E.getType();
  if (To->isVectorType())
    return E.getCastKind() == CK_BitCast;
  switch (E.getCastKind()) {
  case CK_AtomicToNonAtomic:
    return true;
  case CK_LValueToRValue:
    return isSwapped(U, From);
  case CK_BitCast:
  case CK_NoOp:
    return To->isPointerType() && !convertsInCxx(U.AST, From.getType(), To) &&
           !(isComparison(Parent) && From.getType()->isVoidPointerType());
  case CK_NullToPointer:
    return !isa<IntegerLiteral>(From.IgnoreParens()) &&
           !(isComparison(Parent) && From.getType()->isPointerType());
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
    return true;
  case CK_ArrayToPointerDecay:
    return isa<StringLiteral>(From.IgnoreParens()) &&
           !isa_and_nonnull<CastExpr, ArraySubscriptExpr>(Parent);
  case CK_IntegralCast:
    if (From.getSourceBitField() != nullptr && isSwapped(U, *From.IgnoreImpCasts()))
      return true;
    [[fallthrough]];
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
    if (isa_and_nonnull<InitListExpr>(Parent))
      return mayNarrow(E);
    return isOverloadedInCxx(U, dyn_cast_or_null<CallExpr>(Parent)) &&
           !To->isSpecificBuiltinType(BuiltinType::LongDouble);
  default:
    return false;
  }
}

/// GCC's C computes in the width of a bit-field that is wider than an int. Returns the width of an
/// integer expression by that rule.
static unsigned widthInGcc(const ASTContext &AST, const clang::Expr &Value) {
  const clang::Expr &E = *Value.IgnoreParenImpCasts();
  const unsigned Declared = E.getType()->isIntegerType() ? AST.getIntWidth(E.getType()) : 0;
  if (Declared <= AST.getIntWidth(AST.IntTy))
    return Declared;
  if (const FieldDecl *Bits = E.getSourceBitField())
    return Bits->getBitWidthValue();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary != nullptr && Unary->isArithmeticOp())
    return widthInGcc(AST, *Unary->getSubExpr());
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (Binary == nullptr || Binary->isAssignmentOp() || Binary->isCommaOp() ||
      Binary->getLHS()->getType()->isPointerType())
    return Declared;
  const unsigned Left = widthInGcc(AST, *Binary->getLHS());
  return Binary->isShiftOp() || Left == Declared
             ? Left
             : std::max(Left, widthInGcc(AST, *Binary->getRHS()));
}

void keepExcessPrecision(const clang::Expr &E, Editor &Edits) {
  const auto IsHalf = [](QualType T) { return T->isFloat16Type() || T->isBFloat16Type(); };
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (Binary == nullptr || !IsHalf(Binary->getRHS()->getType()))
    return;
  if (Binary->isAdditiveOp() || Binary->isMultiplicativeOp())
    Edits.cast(*Binary->getLHS(), "float");
  if (Binary->isAdditiveOp() || Binary->isMultiplicativeOp() || Binary->isCompoundAssignmentOp())
    Edits.cast(*Binary->getRHS(), "float");
}

void keepBitFieldWidth(const Unit &U, const clang::Expr &E, Editor &Edits) {
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (!U.HostIsGcc || !E.getType()->isUnsignedIntegerType() ||
      !((Unary != nullptr && Unary->isArithmeticOp()) ||
        (Binary != nullptr && !Binary->isAssignmentOp())))
    return;
  if (const unsigned Width = widthInGcc(U.AST, E); Width > 32 && Width < 64)
    Edits.wrap(E.getSourceRange(), "((",
               ") & 0x" + llvm::utohexstr(llvm::maxUIntN(Width), /*LowerCase=*/true) + "UL)");
}

} // namespace acc2cuda
