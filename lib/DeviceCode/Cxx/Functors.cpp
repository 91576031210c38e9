// Finds the function objects that a kernel can take by value, as it takes a lambda.

#include "../CallGraph.h"
#include "../DeviceNames.h"

using namespace clang;

namespace acc2cuda {

static bool isConstCallOf(const clang::Stmt &S, const VarDecl &Var) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Call != nullptr ? Call->getDirectCallee() : nullptr);
  if (Method == nullptr || !Method->isConst())
    return false;
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  const clang::Expr *Object =
      Member != nullptr ? Member->getImplicitObjectArgument() : Call->getArg(0);
  return namedVariable(*Object->IgnoreParenImpCasts()) == &Var;
}

static bool suitsOwnInstantiation(const Unit &U, const VarDecl &Var) {
  // With the other arguments, it must fit in CUDA's 4 KiB.
  constexpr std::int64_t MostBytes = 1024;
  const QualType T = Var.getType().getNonReferenceType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition() || Class->isLambda() ||
      !U.Tokens.isUserCode(Class->getLocation()) || T->isDependentType() ||
      !Class->isTriviallyCopyable() || Class->hasMutableFields() || !Var.hasLocalStorage() ||
      U.AST.getTypeSizeInChars(T).getQuantity() > MostBytes)
    return false;
  if (const QualType Written = asWritten(Var).getType();
      !Written->isDependentType() && Written->getContainedAutoType() == nullptr)
    return false;
  unsigned Mentions = 0;
  unsigned Calls = 0;
  for (const RegionSite &Region : U.Regions)
    if (Region.Owner == Var.getDeclContext() &&
        !U.AST.getSourceManager().isPointWithin(Var.getLocation(), Region.Body->getBeginLoc(),
                                                Region.Body->getEndLoc()))
      forEachEvaluated(U, {.Region = &Region}, [&](const clang::Stmt &S, const clang::Stmt *) {
        Mentions += namedVariable(S) == &Var ? 1 : 0;
        Calls += isConstCallOf(S, Var) ? 1 : 0;
      });
  return Calls != 0 && Calls == Mentions;
}

// The instantiations share the kernel's text, and may have nothing that tells them apart.
bool isFunctor(const Unit &U, const VarDecl &Var) {
  if (!suitsOwnInstantiation(U, Var))
    return false;
  llvm::DenseSet<const VarDecl *> Namesakes;
  const SourceLocation Owner = cast<Decl>(Var.getDeclContext())->getEndLoc();
  for (const RegionSite &Region : U.Regions)
    if (Region.Owner != Var.getDeclContext() && Region.Owner->getEndLoc() == Owner)
      forEachEvaluated(U, {.Region = &Region}, [&](const clang::Stmt &S, const clang::Stmt *) {
        if (const VarDecl *Named = namedVariable(S);
            Named != nullptr && Named->getLocation() == Var.getLocation())
          Namesakes.insert(Named);
      });
  return llvm::all_of(Namesakes, [&](const VarDecl *Each) {
    const CXXRecordDecl *Class = Each->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return Class == nullptr || Class->isLambda() || suitsOwnInstantiation(U, *Each);
  });
}

} // namespace acc2cuda
