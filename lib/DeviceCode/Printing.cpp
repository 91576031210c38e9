// Marks the calls of printf whose result is used.
//
// The host formats a kernel's output later, so only those calls wait to be told their length.

#include "Printing.h"

using namespace clang;

namespace acc2cuda {
namespace {

class PrintMarker {
public:
  PrintMarker(const Unit &U, const Site &In, Editor &Edits) : U(U), In(In), Edits(Edits) {}

  void visit(const clang::Stmt &S, const clang::Stmt *Parent) {
    if (isUnused(S, Parent))
      Unused.insert(&S);
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (Name != nullptr && !printerNamed(Name->getDecl()).empty())
      U.Out.Device.Headers.insert("print.h");
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (Call == nullptr || Unused.contains(&S))
      return;
    const bool HasStream = streamOf(U, *Call) != nullptr;
    const FunctionDecl *F = Call->getDirectCallee();
    if ((HasStream ? F->getName() : printerNamed(F)).ends_with("printf"))
      Edits.wrap(Call->getArg(HasStream ? 1 : 0)->getSourceRange(), "acc2cuda::output::counted(",
                 ")");
  }

private:
  StringRef printerNamed(const Decl *D) const {
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    if (F == nullptr || F->getIdentifier() == nullptr)
      return "";
    StringRef Name = F->getName();
    Name.consume_front("__builtin_");
    return llvm::is_contained({"printf", "vprintf", "puts", "putchar"}, Name) &&
                   isLibraryFunction(U, *F)
               ? Name
               : "";
  }

  bool isUnused(const clang::Stmt &S, const clang::Stmt *Parent) const {
    if (Parent == nullptr)
      return &S == In.body();
    if (const auto *Block = dyn_cast<CompoundStmt>(Parent); Block != nullptr)
      return Unused.contains(Block) || Block->body_back() != &S;
    if (const auto *If = dyn_cast<IfStmt>(Parent))
      return &S != If->getCond();
    if (const auto *For = dyn_cast<ForStmt>(Parent))
      return &S != For->getCond();
    if (const auto *While = dyn_cast<WhileStmt>(Parent))
      return &S != While->getCond();
    if (const auto *Do = dyn_cast<DoStmt>(Parent))
      return &S != Do->getCond();
    if (const auto *Switch = dyn_cast<SwitchStmt>(Parent))
      return &S != Switch->getCond();
    if (!isa<clang::Expr>(Parent))
      return !isa<ReturnStmt, DeclStmt>(Parent);
    if (const auto *Cast = dyn_cast<CastExpr>(Parent); Cast && Cast->getCastKind() == CK_ToVoid)
      return true;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
      return &S == Binary->getLHS()
                 ? Binary->isCommaOp()
                 : (Binary->isCommaOp() || Binary->isLogicalOp()) && Unused.contains(Parent);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent))
      return &S != Choice->getCond() && Unused.contains(Parent);
    return isa<ParenExpr, CastExpr, FullExpr, StmtExpr>(Parent) && Unused.contains(Parent);
  }

  const Unit &U;
  const Site &In;
  Editor &Edits;
  /// The statements, and the expressions whose values go nowhere.
  llvm::DenseSet<const clang::Stmt *> Unused;
};

} // namespace

void markPrinting(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  for (const Site &Each : Graph.Sites) {
    if (!Each.IsUsers)
      continue;
    PrintMarker Marker(U, Each, Edits);
    forEachEvaluated(
        U, Each, [&](const clang::Stmt &S, const clang::Stmt *Parent) { Marker.visit(S, Parent); });
  }
}

} // namespace acc2cuda
