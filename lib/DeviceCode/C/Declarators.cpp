// Writes anew the local declarations of C that C++ would refuse.

#include "Dialect.h"

using namespace clang;

namespace acc2cuda {

TokenRange withAttributes(const Unit &U, const TagDecl &Tag) {
  const SourceText &Source = U.Out.Source;
  TokenRange Text = U.Tokens.rangeOf(Tag.getSourceRange());
  while (!Text.empty() && Source.Tokens[Text.End].Text.starts_with("__attribute"))
    Text.End = Source.skip(Text.End + 1);
  return Text;
}

static bool needsNewDeclarator(const Decl *D) {
  const auto *Var = dyn_cast<VarDecl>(D);
  if (Var == nullptr)
    return false;
  const QualType T = Var->getType();
  const bool IsImplicitInt = Var->getTypeSpecStartLoc().isInvalid();
  return (T->isPointerType() && T->isVariablyModifiedType()) || IsImplicitInt ||
         leafOf(T).isAtomicType() || (T.isConstQualified() && !Var->hasInit());
}

/// Gives each variable a declaration of its own, from its type, and keeps its initialiser.
static void redeclare(const Unit &U, const DeclStmt &S, bool AssignsLater, Editor &Edits) {
  TokenRange Rest = U.Tokens.rangeOf(S.getSourceRange());
  std::string Separator;
  for (const Decl *D : S.decls()) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (Var == nullptr)
      continue;
    const std::string Name = deviceName(U, Var->getName());
    const bool Assigns = AssignsLater && Var->hasInit() && Var->hasLocalStorage();
    const QualType T = Assigns || !Var->hasInit()
                           ? U.AST.getUnqualifiedArrayType(Var->getType().getUnqualifiedType())
                           : Var->getType();
    std::string Head =
        Separator + (Var->isStaticLocal() ? "static " : "") + spellType(U, T).declare(Name);
    if (const auto *Cleanup = Var->getAttr<CleanupAttr>())
      Head +=
          " __attribute__((cleanup(" + deviceName(U, Cleanup->getFunctionDecl()->getName()) + ")))";
    TokenRange Whole = U.Tokens.rangeOf(Var->getSourceRange());
    const TokenRange Init =
        Var->hasInit() ? U.Tokens.rangeOf(Var->getInit()->getSourceRange()) : TokenRange{};
    if (Assigns && (T->isArrayType() || isa<InitListExpr>(Var->getInit()))) {
      Head += "; acc2cuda::initialise(" + Name + ",";
      Edits.wrap(Init, "{", "})");
    } else if (Var->hasInit()) {
      Head += Assigns ? "; " + Name + " =" : " =";
    }
    Edits.replace(TokenRange{Rest.Begin, Var->hasInit() ? Init.Begin : Whole.End}, Head);
    Rest.Begin = std::max(Whole.End, Init.End);
    Separator = "; ";
  }
}

void redeclareIfNeeded(const Unit &U, const DeclStmt &S, const clang::Stmt *Parent,
                       ArrayRef<Jump> Jumps, Editor &Edits) {
  const bool IsJumpedOver = isJumpedOver(U, S, Parent, Jumps);
  if (IsJumpedOver || llvm::any_of(S.decls(), needsNewDeclarator))
    redeclare(U, S, IsJumpedOver, Edits);
}

} // namespace acc2cuda
