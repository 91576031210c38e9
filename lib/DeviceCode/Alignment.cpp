// Finds the loads and stores whose address may not be aligned, and has them go by bytes.
//
// nvcc does that by itself only where the expression names a member of a packed struct. It forgets
// a typedef's lower alignment, and a pointer or a reference has none to remember. So once device
// code takes the address of a misaligned object, every access of that type through a pointer or a
// reference goes by bytes.

#include "DevicePasses.h"
#include "llvm/Support/MathExtras.h"

using namespace clang;

namespace acc2cuda {

/// The array or struct that a place is a part of, if the expression names it.
static const clang::Expr *wholeOf(const clang::Expr &Place) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Place)) {
    const clang::Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isArrayType() ? Base : nullptr;
  }
  const auto *Access = dyn_cast<MemberExpr>(&Place);
  return Access != nullptr && !Access->isArrow() && isa<FieldDecl>(Access->getMemberDecl()) &&
                 !Access->getMemberDecl()->getType()->isReferenceType()
             ? Access->getBase()->IgnoreParenImpCasts()
             : nullptr;
}

namespace {

class AccessFinder {
public:
  explicit AccessFinder(const Unit &U) : U(U) {}

  /// Notes the types of the misaligned objects whose addresses a site takes.
  void findLooseTypes(const Site &In) {
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      const auto *E = dyn_cast<clang::Expr>(&S);
      if (E == nullptr)
        return;
      const bool IsTransparent = isa<ParenExpr>(E) || (isa<ImplicitCastExpr>(E) && !isLoad(*E));
      const clang::Stmt *User = Users.lookup_or(Parent, Parent);
      if (IsTransparent)
        Users[E] = User;
      else if (isPlace(*E) && isMisaligned(*E) && !isAccess(*E, User) && !takesPart(*E, User) &&
               !isLent(*E, User))
        addLoose(E->getType());
    });
  }

  void findAccesses(const Site &In) {
    llvm::DenseSet<const clang::Stmt *> InAtomic;
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      if (const clang::Stmt *Atomic = atomicStatement(U, S))
        forEachPart(Atomic, [&](const clang::Stmt &Part) { InAtomic.insert(&Part); });
      const auto *E = dyn_cast<clang::Expr>(&S);
      if (E == nullptr || !isPlace(*E))
        return;
      const clang::Stmt *User = Users.lookup_or(Parent, Parent);
      const bool IsCopied = isLent(*E, User) && (isMisaligned(*E) || needsGuard(*E));
      if (IsCopied)
        Found.Lent.insert(U.Tokens.rangeOf(E->getSourceRange()));
      if (InAtomic.contains(E) && isAccess(*E, User) && !isLoad(*User)) {
        if (isMisaligned(*E))
          refuse(U, In, E->getExprLoc(),
                 "an atomic operation needs an aligned address, which a packed struct does not "
                 "give; align this member");
        Targets.insert(spell(*E));
      } else if ((IsCopied || isAccess(*E, User)) && needsGuard(*E) &&
                 !(InAtomic.contains(E) && Targets.contains(spell(*E)))) {
        Found.ByBytes.insert(U.Tokens.rangeOf(E->getSourceRange()));
      }
    });
  }

  UnalignedPlaces Found;

private:
  std::string spell(const clang::Expr &E) const {
    return U.Out.Source.spell(U.Tokens.rangeOf(E.getSourceRange()));
  }

  static bool isLoad(const clang::Stmt &S) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
    return Cast != nullptr && Cast->getCastKind() == CK_LValueToRValue;
  }

  static bool isPlace(const clang::Expr &E) {
    const auto *Unary = dyn_cast<UnaryOperator>(&E);
    const QualType T = E.getType();
    return (isa<ArraySubscriptExpr, MemberExpr, DeclRefExpr, CallExpr>(E) ||
            (Unary != nullptr && Unary->getOpcode() == UO_Deref)) &&
           E.isGLValue() && E.getObjectKind() == OK_Ordinary && !T->isPlaceholderType() &&
           !T->isDependentType() && T->isObjectType() && !T->isIncompleteType() &&
           T->isConstantSizeType();
  }

  /// Whether User loads or stores the place, or copies it bit for bit.
  static bool isAccess(const clang::Expr &Place, const clang::Stmt *User) {
    if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User))
      return Binary->isAssignmentOp() && Binary->getLHS()->IgnoreParens() == &Place;
    if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User))
      return Unary->isIncrementDecrementOp();
    if (const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(User))
      return Copy->getConstructor()->isTrivial();
    if (const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(User))
      return Call->getDirectCallee() != nullptr && Call->getDirectCallee()->isTrivial();
    return User != nullptr && isLoad(*User);
  }

  /// Whether User hands a number to a library function as a reference to const, as for std::max.
  bool isLent(const clang::Expr &Place, const clang::Stmt *User) const {
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
    return F != nullptr && Place.getType()->isArithmeticType() && isLibraryFunction(U, *F) &&
           llvm::any_of(Call->arguments(), [&](const clang::Expr *Argument) {
             return Argument->IgnoreParenImpCasts() == &Place &&
                    Argument->getType().isConstQualified();
           });
  }

  static bool takesPart(const clang::Expr &Place, const clang::Stmt *User) {
    const auto *Part = dyn_cast_or_null<clang::Expr>(User);
    return Part != nullptr && wholeOf(*Part) == &Place;
  }

  uint64_t alignmentOf(QualType T) const { return U.AST.getTypeAlignInChars(T).getQuantity(); }

  bool isUnderAligned(QualType T) const {
    return alignmentOf(T) < alignmentOf(T.getCanonicalType());
  }

  /// What the address of a place is known to be a multiple of.
  uint64_t alignmentOf(const clang::Expr &Place) const {
    const clang::Expr *Whole = wholeOf(Place);
    const bool HasWhole = Whole != nullptr && isPlace(*Whole);
    if (const FieldDecl *Member = memberOf(Place)) {
      const QualType Base = cast<MemberExpr>(Place).getBase()->getType();
      return llvm::MinAlign(
          HasWhole ? alignmentOf(*Whole)
                   : alignmentOf(Base->isPointerType() ? Base->getPointeeType() : Base),
          U.AST.getFieldOffset(Member) / U.AST.getCharWidth());
    }
    return HasWhole ? llvm::MinAlign(alignmentOf(*Whole),
                                     U.AST.getTypeSizeInChars(Place.getType()).getQuantity())
                    : alignmentOf(Place.getType());
  }

  bool isMisaligned(const clang::Expr &Place) const {
    return alignmentOf(Place) < alignmentOf(Place.getType().getCanonicalType());
  }

  void addLoose(QualType T) {
    const clang::Type *Element = U.AST.getBaseElementType(T).getCanonicalType().getTypePtr();
    if (alignmentOf(QualType(Element, 0)) == 1 || !Loose.insert(Element).second)
      return;
    if (const RecordDecl *Record = Element->getAsRecordDecl())
      for (const FieldDecl *Member : Record->fields())
        if (!Member->getType()->isReferenceType() && !Member->getType()->isIncompleteType())
          addLoose(Member->getType());
    if (const CXXRecordDecl *Class = Element->getAsCXXRecordDecl())
      for (const CXXBaseSpecifier &Base : Class->bases())
        addLoose(Base.getType());
  }

  /// Whether the object that a place is in may be less aligned than nvcc takes it to be.
  bool needsGuard(const clang::Expr &Place) const {
    const clang::Expr *Root = &Place;
    while (wholeOf(*Root) != nullptr && isPlace(*wholeOf(*Root)))
      Root = wholeOf(*Root);
    if (const VarDecl *Var = namedVariable(*Root);
        Var != nullptr && !Var->getType()->isReferenceType())
      return false;
    QualType T = Root->getType();
    if (const auto *Access = dyn_cast<MemberExpr>(Root); memberOf(*Root) != nullptr)
      T = Access->isArrow() ? Access->getBase()->getType()->getPointeeType()
                            : Access->getBase()->getType();
    return alignmentOf(Place.getType().getCanonicalType()) > 1 &&
           (isUnderAligned(T) ||
            Loose.contains(U.AST.getBaseElementType(T).getCanonicalType().getTypePtr()));
  }

  const Unit &U;
  /// For parentheses and for conversions that load nothing, the expression that uses them.
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Users;
  llvm::DenseSet<const clang::Type *> Loose;
  /// What atomic statements change. Their text is taken apart, and must stay as it is.
  llvm::StringSet<> Targets;
};

} // namespace

UnalignedPlaces findUnalignedPlaces(const Unit &U, const CallGraph &Graph) {
  AccessFinder Pass(U);
  for (const Site &In : Graph.Sites)
    if (In.IsUsers)
      Pass.findLooseTypes(In);
  for (const Site &In : Graph.Sites)
    // A constexpr function may not look at the bytes of an object.
    if (In.IsUsers && (In.Function == nullptr || !In.Function->isConstexprSpecified()))
      Pass.findAccesses(In);
  return std::move(Pass.Found);
}

void guardUnalignedAccesses(const UnalignedPlaces &Places, Editor &Edits) {
  for (const TokenRange Place : Places.Lent)
    Edits.wrap(Place, "acc2cuda::aligned_copy(", ")");
  for (const TokenRange Place : Places.ByBytes)
    Edits.wrap(Place, "acc2cuda::unaligned(&", ")->value");
}

} // namespace acc2cuda
