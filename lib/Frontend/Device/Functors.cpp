// Lets a function object reach a kernel as a lambda does, with device addresses in its pointers.
//
// Each class on the way to a pointer gets a member, acc2cuda_pointers, that names them all.

#include "Device.h"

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

bool isFunctor(const Unit &U, const VarDecl &Var) {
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

/// The list follows from the class's text alone, so that every file gives it the same one.
static std::string pointerList(const Unit &U, const CXXRecordDecl &Pattern) {
  std::string Text = " public: void acc2cuda_pointers(const acc2cuda::Captures &captures) const {";
  for (const CXXBaseSpecifier &Base : Pattern.bases())
    Text +=
        " captures.part(\"\", static_cast<const " +
        U.Out.Source.spell(U.Tokens.rangeOf(SourceRange(Base.getBaseTypeLoc(), Base.getEndLoc()))) +
        " &>(*this));";
  for (const FieldDecl *Member : Pattern.fields()) {
    const QualType T = Member->getType();
    if (Member->getIdentifier() != nullptr && !Member->isBitField() && !T->isReferenceType() &&
        !T->isArithmeticType())
      Text += " captures.part(\"" + Member->getNameAsString() + "\", this->" +
              deviceName(U, Member->getName()) + ");";
  }
  return Text + " } ";
}

/// Returns whether a T holds a pointer that can be listed.
static bool listPointers(const Unit &U, QualType T, Editor &Edits) {
  const CXXRecordDecl *Class = U.AST.getBaseElementType(T)->getAsCXXRecordDecl();
  if (Class == nullptr)
    return U.AST.getBaseElementType(T)->isObjectPointerType();
  if (Class->isUnion() || Class->getIdentifier() == nullptr ||
      !U.Tokens.isUserCode(Class->getLocation()))
    return false;
  bool Holds = false;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Holds |= listPointers(U, Base.getType(), Edits);
  for (const FieldDecl *Member : Class->fields())
    Holds |= listPointers(U, Member->getType(), Edits);
  const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
  Pattern = Pattern != nullptr ? Pattern : Class;
  if (!Holds || llvm::any_of(Pattern->bases(), std::mem_fn(&CXXBaseSpecifier::isPackExpansion)))
    return false;
  Edits.wrap(SourceRange(Pattern->getBraceRange().getEnd()), pointerList(U, *Pattern));
  return true;
}

void prepareFunctors(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  for (const Site &Each : Graph.Sites) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Each.Function);
    if (Method != nullptr && Method->getParent()->isLambda() && Each.IsUsers &&
        !Edits.isInRegion(Method->getLocation()))
      for (const FieldDecl *Capture : Method->getParent()->fields())
        listPointers(U, Capture->getType(), Edits);
    if (Each.Region == nullptr)
      continue;
    llvm::DenseSet<const VarDecl *> Seen;
    forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *) {
      if (const VarDecl *Var = namedVariable(S);
          Var != nullptr && Seen.insert(Var).second && isFunctor(U, *Var))
        listPointers(U, Var->getType().getNonReferenceType(), Edits);
    });
  }
}

} // namespace acc2cuda
