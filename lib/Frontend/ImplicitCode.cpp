// Looks into constructors, destructors and default values for the memory that they touch.

#include "ImplicitCode.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// What becomes of the object behind a reference, as a set of these flags.
constexpr unsigned Loaded = 1;
constexpr unsigned Kept = 2;

const CXXConstructorDecl *definitionOf(const CXXConstructorDecl &Constructor) {
  return dyn_cast_or_null<CXXConstructorDecl>(Constructor.getDefinition());
}

unsigned useOfParameter(const CXXConstructorDecl &Constructor, unsigned Index);

unsigned useIn(const clang::Stmt *S, const ParmVarDecl &Parameter) {
  if (S == nullptr)
    return 0;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl() == &Parameter ? Kept : 0;
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S))
    return useIn(Copy->getCommonExpr()->getSourceExpr(), Parameter) != 0 ? Loaded : 0;
  const auto *Inner = dyn_cast<CXXConstructExpr>(S);
  unsigned Uses = 0;
  for (const auto [Index, Part] : llvm::enumerate(S->children())) {
    const unsigned Its = useIn(Part, Parameter);
    const bool IsHandedOn =
        Inner != nullptr && (Its & Kept) != 0 && Inner->getArg(Index)->isGLValue();
    Uses |= IsHandedOn ? (Its & Loaded) | useOfParameter(*Inner->getConstructor(), Index) : Its;
  }
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  return Uses != 0 && Cast != nullptr && Cast->getCastKind() == CK_LValueToRValue ? Loaded : Uses;
}

unsigned useOfParameter(const CXXConstructorDecl &Constructor, unsigned Index) {
  if (Constructor.isTrivial())
    return Loaded;
  const CXXConstructorDecl *Definition = definitionOf(Constructor);
  if (Definition == nullptr || Index >= Definition->getNumParams())
    return Loaded | Kept;
  const ParmVarDecl &Parameter = *Definition->getParamDecl(Index);
  unsigned Uses = useIn(Definition->getBody(), Parameter);
  for (const CXXCtorInitializer *Each : Definition->inits())
    Uses |= useIn(Each->getInit(), Parameter);
  return Uses;
}

bool isChangingGlobal(const ValueDecl &D) {
  const auto *Var = dyn_cast<VarDecl>(&D);
  return Var != nullptr && Var->hasGlobalStorage() && !Var->getType().isConstant(D.getASTContext());
}

/// Whether this one node follows a pointer or a reference member, or reads a global.
bool reachesOut(const clang::Stmt &S, const ASTContext &AST) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return isChangingGlobal(*Name->getDecl());
  if (const auto *Access = dyn_cast<MemberExpr>(&S))
    return (Access->isArrow() && !isa<CXXThisExpr>(Access->getBase()->IgnoreParenImpCasts())) ||
           Access->getMemberDecl()->getType()->isReferenceType() ||
           isChangingGlobal(*Access->getMemberDecl());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
    return !Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return Unary->getOpcode() == UO_Deref;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->isPtrMemOp();
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return Call->getDirectCallee() == nullptr || !Call->getDirectCallee()->hasAttr<ConstAttr>();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&S))
    return !isSelfContained(*Default->getExpr(), AST);
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S);
  return Default != nullptr && !isSelfContained(*Default->getExpr(), AST);
}

/// Whether a member gets an address within its own object, whose bytes then mean nothing elsewhere.
bool pointsIntoItself(const clang::Expr *Value) {
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Value))
    Value = Default->getExpr();
  return Value->getType()->isPointerType() &&
         anyPart(Value, [](const clang::Stmt &Part) { return isa<CXXThisExpr>(Part); });
}

} // namespace

bool isSelfContained(const clang::Expr &E, const ASTContext &AST) {
  const auto IsSelfContained = [&](const clang::Expr *Part) {
    return Part == nullptr || isSelfContained(*Part, AST);
  };
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E.IgnoreImplicit()))
    return isSelfContained(*Construct->getConstructor()) &&
           llvm::all_of(Construct->arguments(), IsSelfContained);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return IsSelfContained(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return IsSelfContained(Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(E.IgnoreImplicit()))
    return llvm::all_of(List->inits(), IsSelfContained) && IsSelfContained(List->getArrayFiller());
  return !E.HasSideEffects(AST) &&
         !anyPart(&E, [&](const clang::Stmt &Part) { return reachesOut(Part, AST); });
}

bool isSelfContained(const CXXConstructorDecl &Constructor) {
  if (Constructor.isTrivial())
    return true;
  const ASTContext &AST = Constructor.getASTContext();
  const CXXConstructorDecl *Definition = definitionOf(Constructor);
  const auto *Body =
      Definition != nullptr ? dyn_cast_or_null<CompoundStmt>(Definition->getBody()) : nullptr;
  if (Body == nullptr ||
      !hasSelfContainedDestructor(AST.getCanonicalTagType(Constructor.getParent())))
    return false;
  const auto AssignsMember = [&](const clang::Stmt *S) {
    const auto *Assign = dyn_cast<BinaryOperator>(S);
    const auto *Member = Assign != nullptr ? dyn_cast<MemberExpr>(Assign->getLHS()) : nullptr;
    return Member != nullptr && isa<CXXThisExpr>(Member->getBase()) && !reachesOut(*Member, AST) &&
           isSelfContained(*Assign->getRHS(), AST) && !pointsIntoItself(Assign->getRHS());
  };
  return llvm::all_of(Body->body(), AssignsMember) &&
         llvm::all_of(Definition->inits(),
                      [&](auto *Each) {
                        return isSelfContained(*Each->getInit(), AST) &&
                               !pointsIntoItself(Each->getInit());
                      }) &&
         llvm::none_of(Definition->parameters(), [&](const ParmVarDecl *Each) {
           return Each->getType()->isReferenceType() &&
                  useOfParameter(Constructor, Each->getFunctionScopeIndex()) == (Loaded | Kept);
         });
}

bool keepsAddress(const CXXConstructorDecl &Constructor, unsigned Parameter) {
  return useOfParameter(Constructor, Parameter) != Loaded;
}

bool hasSelfContainedDestructor(QualType T) {
  const CXXRecordDecl *Class = T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return true;
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return (Destructor == nullptr || Destructor->isDefaulted() || Destructor->hasTrivialBody()) &&
         llvm::all_of(Class->fields(),
                      [](auto *Each) { return hasSelfContainedDestructor(Each->getType()); }) &&
         llvm::all_of(Class->bases(),
                      [](auto &Each) { return hasSelfContainedDestructor(Each.getType()); });
}

} // namespace acc2cuda
