// Steers device code clear of constructs that nvcc gets wrong.

#include "DevicePasses.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace acc2cuda {

bool losesResult(const FunctionDecl &F) {
  const CXXRecordDecl *Class = F.getReturnType()->getAsCXXRecordDecl();
  return Class != nullptr && Class->hasDefinition() && !Class->canPassInRegisters() &&
         (F.hasAttr<ConstAttr>() || F.hasAttr<PureAttr>());
}

/// The attributes are only hints, so the function does as well with one that means nothing.
static void dropPurity(const Unit &U, const FunctionDecl &F, Editor &Edits) {
  for (const FunctionDecl *D : F.redecls())
    for (const Attr *Each : D->attrs())
      if (const TokenRange Name = U.Tokens.rangeOf(Each->getRange());
          isa<ConstAttr, PureAttr>(Each) && !Name.empty())
        Edits.addEverywhere({.Range = {Name.End - 1, Name.End}, .Replacement = "__unused__"});
}

/// Takes a variable's own `restrict` from its declaration, be it a word there or part of a typedef.
static void dropRestrict(const Unit &U, const VarDecl &Var, Editor &Edits) {
  const QualType T = Var.getType();
  const TokenRange Before = U.Tokens.rangeOf({Var.getBeginLoc(), Var.getLocation()});
  if (!T.isRestrictQualified() || Before.empty())
    return;
  for (TokenIndex At = Before.End - 1; At-- > Before.Begin;) {
    const StringRef Word = U.Out.Source.Tokens[At].Text;
    if (Word == "*" || Word == "&" || Word == "&&" || Word == "," || Word == ">")
      break;
    if (Word == "__restrict" || Word == "__restrict__")
      Edits.replace(TokenRange{At, At + 1}, "");
  }
  if (!T.getLocalUnqualifiedType().isRestrictQualified())
    return;
  const auto *Owner = dyn_cast<FunctionDecl>(Var.getDeclContext());
  if (!isa<ParmVarDecl>(Var) || !Owner->isTemplateInstantiation()) {
    const TypeLoc Written = Var.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    Edits.wrap(Written.getSourceRange(), "acc2cuda::Unrestricted<", ">");
  } else if (!Owner->isConstexprSpecified()) {
    // Another spelling of the type would upset deduction.
    Edits.wrap(Owner->getBody()->getBeginLoc(), "",
               " acc2cuda::expose(" + std::string(T->isReferenceType() ? "&" : "") +
                   deviceName(U, Var.getName()) + ");");
  }
}

/// lib/Lower/Restrict.cpp says what nvcc makes of `restrict`, and puts it back where that is safe.
static void dropRestrict(const Unit &U, const Site &In, Editor &Edits) {
  if (In.Function != nullptr)
    for (const ParmVarDecl *Parameter : In.Function->parameters())
      if (Parameter->isReferenced())
        dropRestrict(U, *Parameter, Edits);
  forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
      for (const Decl *Each : Declaration->decls())
        if (const auto *Var = dyn_cast<VarDecl>(Each); Var != nullptr && !Var->isImplicit())
          dropRestrict(U, *Var, Edits);
  });
}

/// Whether an unnamed namespace in Scope could be taken for another.
static bool isOpenTo(const DeclContext &Outer, const DeclContext &Scope) {
  const auto *Space = dyn_cast<NamespaceDecl>(&Scope);
  return Space != nullptr &&
         (Space->isInline() || Space->isAnonymousNamespace() || Space->isInAnonymousNamespace() ||
          llvm::any_of(Outer.using_directives(), [&](const UsingDirectiveDecl *Using) {
            return Using->getNominatedNamespace()->Equals(Space);
          }));
}

std::string unnamedNamespaceIn(const Unit &U, const DeclContext &Scope) {
  if (!isOpenTo(*U.AST.getTranslationUnitDecl(), *Scope.getEnclosingNamespaceContext()))
    return "namespace";
  // The name stands in for internal linkage, so it must differ between files.
  std::string Text =
      cast<NamedDecl>(Scope.getEnclosingNamespaceContext())->getQualifiedNameAsString();
  for (const Token &Each : U.Out.Source.Tokens)
    Text += Each.Text;
  return "inline namespace unnamed_" + llvm::utohexstr(llvm::xxh3_64bits(Text), true);
}

static void nameNamespaces(const Unit &U, const DeclContext &Scope, Editor &Edits) {
  for (const Decl *D : Scope.decls()) {
    if (!isa<NamespaceDecl, LinkageSpecDecl>(D) || !U.Tokens.isUserCode(D->getBeginLoc()))
      continue;
    if (const auto *Space = dyn_cast<NamespaceDecl>(D);
        Space != nullptr && Space->isAnonymousNamespace()) {
      const TokenIndex First = U.Tokens.rangeOf(Space->getSourceRange()).Begin;
      if (const std::string Head = unnamedNamespaceIn(U, Scope); Head != "namespace")
        Edits.addEverywhere(
            {.Range = {First, First + (Space->isInline() ? 2 : 1)}, .Replacement = Head});
    }
    nameNamespaces(U, *cast<DeclContext>(D), Edits);
  }
}

/// Whether an expression counts the elements between two pointers or iterators.
static bool isDistance(const Unit &U, const clang::Stmt &S) {
  if (const auto *Difference = dyn_cast<BinaryOperator>(&S))
    return Difference->getOpcode() == BO_Sub && Difference->getRHS()->getType()->isPointerType() &&
           U.Tokens.rangeOf(Difference->getSourceRange()).End >
               U.Tokens.rangeOf(Difference->getLHS()->getSourceRange()).End;
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
  return F != nullptr && isLibraryFunction(U, *F) && F->getReturnType()->isSignedIntegerType() &&
         (F->getOverloadedOperator() == OO_Minus || F->getNameAsString() == "distance");
}

/// runtime/include/acc2cuda/device/opaque.h says what ptxas makes of them.
static void hideDistances(const Unit &U, const Site &In, Editor &Edits) {
  forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) {
    if (isDistance(U, S) && !cast<clang::Expr>(S).isEvaluatable(U.AST))
      Edits.wrap(S.getSourceRange(), "acc2cuda::opaque(", ")");
  });
}

void avoidNvccFaults(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  for (const Site &Each : Graph.Sites)
    if (Each.IsUsers)
      hideDistances(U, Each, Edits);
  // The kernels' file of a C file has none of the rest.
  if (!U.Out.IsCxx)
    return;
  for (const Site &Each : Graph.Sites) {
    if (!Each.IsUsers)
      continue;
    dropRestrict(U, Each, Edits);
    if (Each.Function != nullptr && losesResult(*Each.Function))
      dropPurity(U, *Each.Function, Edits);
  }
  for (const FunctionDecl *F : Graph.Imported)
    if (losesResult(*F))
      dropPurity(U, *F, Edits);
  nameNamespaces(U, *U.AST.getTranslationUnitDecl(), Edits);
}

} // namespace acc2cuda
