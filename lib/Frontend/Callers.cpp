// Walks the host's call graph backwards from the functions that hold directives.

#include "Callers.h"

#include "clang/AST/Mangle.h"

using namespace clang;

namespace acc2cuda {
namespace {

class CallFinder : public UserCodeVisitor {
public:
  explicit CallFinder(const Unit &U) : UserCodeVisitor(U.Tokens), U(U) {}

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (!F->doesThisDeclarationHaveABody() || F->isDependentContext() || F->isConstexpr() ||
        F->isTemplateInstantiation() || F->getParentFunctionOrMethod() != nullptr ||
        !U.AST.getSourceManager().isWrittenInMainFile(F->getLocation()) ||
        U.unreadIn(F->getSourceRange()) != nullptr)
      return true;
    forEachPart(F->getBody(), [&](const clang::Stmt &S) {
      if (const auto *Call = dyn_cast<CallExpr>(&S);
          Call != nullptr && Call->getDirectCallee() != nullptr)
        CallersOf[Call->getDirectCallee()->getCanonicalDecl()].push_back(F);
    });
    return true;
  }

  llvm::DenseMap<const FunctionDecl *, std::vector<const FunctionDecl *>> CallersOf;

private:
  const Unit &U;
};

} // namespace

std::vector<const FunctionDecl *>
findCallers(const Unit &U, const llvm::DenseSet<const FunctionDecl *> &OnDevice) {
  CallFinder Calls(U);
  Calls.TraverseDecl(U.AST.getTranslationUnitDecl());
  llvm::SetVector<const FunctionDecl *> Found = U.Annotated;
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (!OnDevice.contains(Found[Next]))
      for (const FunctionDecl *Caller : Calls.CallersOf.lookup(Found[Next]->getCanonicalDecl()))
        if (!OnDevice.contains(Caller) && !U.levelOf(*Caller))
          Found.insert(Caller);
  return Found.getArrayRef().drop_front(U.Annotated.size()).vec();
}

bool mayHaveCopies(const FunctionDecl &F) {
  return (F.isInlined() && F.isExternallyVisible()) || F.isTemplateInstantiation() ||
         F.getParentFunctionOrMethod() != nullptr;
}

std::string symbolOf(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!F.isExternallyVisible() || mayHaveCopies(F) || F.isWeak() || F.isMain() ||
      F.isMultiVersion() || F.isDependentContext() ||
      isa<CXXConstructorDecl, CXXDestructorDecl>(F) || (Method != nullptr && Method->isVirtual()))
    return "";
  std::string Name = ASTNameGenerator(F.getASTContext()).getName(&F);
  return llvm::all_of(Name, [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; })
             ? Name
             : "";
}

} // namespace acc2cuda
