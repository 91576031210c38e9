// Lists what the user's files offer to indirect calls: the functions whose addresses they take,
// their routines, and their classes' overriders.

#include "CallGraph.h"

using namespace clang;

namespace acc2cuda {
namespace {

class Survey : public UserCodeVisitor {
public:
  Survey(const Unit &U, llvm::SetVector<const FunctionDecl *> &PointedTo,
         llvm::SetVector<const CXXRecordDecl *> &Polymorphic)
      : UserCodeVisitor(U.Tokens), PointedTo(PointedTo), Polymorphic(Polymorphic) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    Called.insert(Call->getCallee()->IgnoreParenImpCasts());
    const auto *Conversion = dyn_cast_or_null<CXXConversionDecl>(Call->getDirectCallee());
    if (Conversion != nullptr && Conversion->getParent()->isLambda())
      PointedTo.insert(Conversion->getParent()->getLambdaCallOperator());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    if (const auto *F = dyn_cast<FunctionDecl>(Name->getDecl());
        F != nullptr && !Called.erase(Name) && !Name->isNonOdrUse())
      PointedTo.insert(F->getFirstDecl());
    return true;
  }

  bool VisitCXXRecordDecl(const CXXRecordDecl *Class) override {
    if (Class->isThisDeclarationADefinition() && !Class->isDependentContext() &&
        Class->isPolymorphic())
      Polymorphic.insert(Class);
    return true;
  }

private:
  llvm::SetVector<const FunctionDecl *> &PointedTo;
  llvm::SetVector<const CXXRecordDecl *> &Polymorphic;
  llvm::DenseSet<const clang::Expr *> Called;
};

/// A function's type without what a pointer to it may drop or lack.
QualType plainType(ASTContext &AST, QualType T) {
  const auto *Prototype = T->getAs<FunctionProtoType>();
  return Prototype != nullptr
             ? AST.getFunctionType(Prototype->getReturnType(), Prototype->getParamTypes(), {})
             : T;
}

} // namespace

void TargetFinder::survey() {
  if (std::exchange(IsSurveyed, true))
    return;
  Survey(U, PointedTo, Polymorphic).TraverseDecl(U.AST.getTranslationUnitDecl());
  // Another file may take a routine's address.
  for (const FunctionDecl *Routine : llvm::make_first_range(U.Routines))
    if (Routine->isExternallyVisible() && !isa<CXXMethodDecl>(Routine))
      PointedTo.insert(Routine);
}

std::vector<const CXXRecordDecl *> TargetFinder::heirsOf(const CXXRecordDecl &Base) {
  survey();
  std::vector<const CXXRecordDecl *> Found;
  llvm::copy_if(Polymorphic, std::back_inserter(Found), [&](const CXXRecordDecl *Each) {
    return !Each->isAbstract() && (declaresSameEntity(Each, &Base) || Each->isDerivedFrom(&Base));
  });
  return Found;
}

std::vector<const FunctionDecl *> TargetFinder::targetsOf(const CallExpr &Call) {
  survey();
  std::vector<const FunctionDecl *> Found;
  if (isVirtualCall(Call)) {
    const auto &Method = *cast<CXXMethodDecl>(Call.getDirectCallee());
    for (const CXXRecordDecl *Class : heirsOf(*Method.getParent()))
      if (const CXXMethodDecl *Overrider = Method.getCorrespondingMethodInClass(Class))
        Found.push_back(Overrider);
    return Found;
  }
  QualType Wanted = Call.getCallee()->getType();
  if (Wanted->isSpecificPlaceholderType(BuiltinType::BoundMember))
    Wanted = clang::Expr::findBoundMemberType(Call.getCallee());
  if (!Wanted.isNull() && !Wanted->getPointeeType().isNull())
    Wanted = Wanted->getPointeeType();
  for (const FunctionDecl *F : PointedTo) {
    if (Wanted.isNull() || F->isDependentContext() ||
        !U.AST.typesAreCompatible(plainType(U.AST, Wanted), plainType(U.AST, F->getType())))
      continue;
    const auto *Method = dyn_cast<CXXMethodDecl>(F);
    if (Method == nullptr || !Method->isVirtual())
      Found.push_back(F);
    else
      for (const CXXRecordDecl *Class : heirsOf(*Method->getParent()))
        Found.push_back(Method->getCorrespondingMethodInClass(Class));
  }
  std::erase(Found, nullptr);
  return Found;
}

} // namespace acc2cuda
