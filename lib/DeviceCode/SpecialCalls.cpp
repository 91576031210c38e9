// Recognises virtual calls, and the calls on a path that ends the program.

#include "acc2cuda/DeviceCode/SpecialCalls.h"

#include "CallGraph.h"
#include "Library.h"

using namespace clang;

namespace acc2cuda {

const clang::Expr &objectOf(const CallExpr &Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  return *(Member != nullptr ? Member->getImplicitObjectArgument() : Call.getArg(0));
}

bool isVirtualCall(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  return Method != nullptr && Method->isVirtual() && (Member == nullptr || !Member->hasQualifier());
}

const CXXMethodDecl *finalOverrider(const CallExpr &Call) {
  return cast<CXXMethodDecl>(Call.getDirectCallee())
      ->getDevirtualizedMethod(&objectOf(Call), /*IsAppleKext=*/false);
}

static bool isNamed(const NamedDecl *D, std::initializer_list<StringRef> Names) {
  return D != nullptr && D->getIdentifier() != nullptr && llvm::is_contained(Names, D->getName()) &&
         (D->isInStdNamespace() || D->getDeclContext()->getRedeclContext()->isTranslationUnit());
}

bool isStandardStream(const Unit &U, const ValueDecl &D) {
  const SourceLocation First = D.getCanonicalDecl()->getLocation();
  return isNamed(&D, {"stdin", "stdout", "stderr", "cin", "cout", "cerr", "clog"}) &&
         (!U.Tokens.isUserCode(First) || U.Tokens.isAdopted(First));
}

static bool callsLibrary(const Unit &U, const CallExpr &Call,
                         std::initializer_list<StringRef> Names) {
  return isNamed(Call.getDirectCallee(), Names) && isLibraryFunction(U, *Call.getDirectCallee()) &&
         isa<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts()) &&
         !U.Tokens.rangeOf(Call.getSourceRange()).empty();
}

const DeclRefExpr *streamOf(const Unit &U, const CallExpr &Call) {
  if (!callsLibrary(U, Call, {"fprintf", "vfprintf", "fputs", "fflush"}) || Call.getNumArgs() == 0)
    return nullptr;
  const unsigned Index = Call.getDirectCallee()->getName() == "fputs" ? Call.getNumArgs() - 1 : 0;
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getArg(Index)->IgnoreParenImpCasts());
  return Name != nullptr && isNamed(Name->getDecl(), {"stdout", "stderr"}) ? Name : nullptr;
}

bool endsProgram(const Unit &U, const CallExpr &Call) {
  return callsLibrary(U, Call, {"exit", "abort", "__builtin_abort"});
}

const clang::Expr *messageOf(const CXXThrowExpr &Throw) {
  const clang::Expr *E = Throw.getSubExpr();
  for (const clang::Expr *Outer = nullptr; E != Outer;) {
    Outer = E;
    E = E->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
        Made != nullptr && Made->getNumArgs() != 0)
      E = Made->getArg(0);
  }
  if (const auto *Text = dyn_cast_or_null<StringLiteral>(E))
    return Text->isOrdinary() ? Text : nullptr;
  const VarDecl *Var = E != nullptr ? namedVariable(*E) : nullptr;
  return Var != nullptr && Var->hasLocalStorage() && Var->getType()->isPointerType() &&
                 Var->getType()->getPointeeType()->isCharType()
             ? E
             : nullptr;
}

} // namespace acc2cuda
