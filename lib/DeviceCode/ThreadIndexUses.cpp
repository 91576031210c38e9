// Finds the code that leads, by any chain of calls, to a function that numbers threads.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static const FunctionDecl *calleeOf(const clang::Stmt &S) {
  const FunctionDecl *Called = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    Called = Call->getDirectCallee();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    Called = Construction->getConstructor();
  return Called != nullptr ? Called->getCanonicalDecl() : nullptr;
}

static bool numbersThreads(const FunctionDecl *F) {
  return F != nullptr && F->getIdentifier() != nullptr && F->getName().starts_with("__pgi_");
}

void findThreadIndexUses(const Unit &U, const CallGraph &Graph) {
  llvm::SetVector<const Site *> Asking;
  llvm::DenseMap<const Site *, std::vector<const Site *>> Callers;
  for (const Site &Each : Graph.Sites) {
    for (const Site *Called : Each.Callees)
      Callers[Called].push_back(&Each);
    if (Each.IsUsers)
      forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *) {
        if (numbersThreads(calleeOf(S)))
          Asking.insert(&Each);
      });
  }
  llvm::DenseSet<const FunctionDecl *> Functions;
  for (size_t Next = 0; Next < Asking.size(); ++Next) {
    Asking.insert_range(Callers[Asking[Next]]);
    if (const FunctionDecl *F = Asking[Next]->Function)
      Functions.insert(F->getCanonicalDecl());
  }
  for (const Site *Each : Asking)
    forEachEvaluated(U, *Each, [&](const clang::Stmt &S, const clang::Stmt *) {
      if (const FunctionDecl *Called = calleeOf(S);
          numbersThreads(Called) || Functions.contains(Called))
        if (const std::optional<TokenIndex> At = U.Tokens.indexOf(S.getBeginLoc()))
          U.Out.Device.ThreadIndexUses.insert(*At);
    });
}

} // namespace acc2cuda
