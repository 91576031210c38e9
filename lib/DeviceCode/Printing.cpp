// Refuses the two uses of printf that need its count of characters: its result, and `%n`.
//
// The host formats a kernel's output later, so the kernel never learns that count.

#include "Printing.h"

#include "llvm/Support/Regex.h"

using namespace clang;

namespace acc2cuda {
namespace {

class PrintChecker {
public:
  PrintChecker(const Unit &U, const Site &In) : U(U), In(In) {}

  void visit(const clang::Stmt &S, const clang::Stmt *Parent) {
    if (isUnused(S, Parent))
      Unused.insert(&S);
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (Name != nullptr && !printerNamed(Name->getDecl()).empty())
      U.Out.Device.Headers.insert("print.h");
    const auto *Call = dyn_cast<CallExpr>(&S);
    const bool HasStream = Call != nullptr && streamOf(U, *Call) != nullptr &&
                           Call->getDirectCallee()->getName() == "fprintf";
    if (Call == nullptr || (!HasStream && printerNamed(Call->getDirectCallee()) != "printf"))
      return;
    const auto *Format =
        dyn_cast<StringLiteral>(Call->getArg(HasStream ? 1 : 0)->IgnoreParenImpCasts());
    if (!Unused.contains(&S))
      refuse(U, In, Call->getExprLoc(),
             "on the device printf cannot tell how many characters it printed; call it in a "
             "statement of its own");
    else if (Format != nullptr && storesCount(Format->getString()))
      refuse(U, In, Format->getBeginLoc(),
             "on the device printf cannot tell how many characters it printed; remove the '%n'");
  }

private:
  StringRef printerNamed(const Decl *D) const {
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    if (F == nullptr || F->getIdentifier() == nullptr)
      return "";
    StringRef Name = F->getName();
    Name.consume_front("__builtin_");
    return llvm::is_contained({"printf", "puts", "putchar"}, Name) && isLibraryFunction(U, *F)
               ? Name
               : "";
  }

  static bool storesCount(StringRef Format) {
    return llvm::Regex("(^|[^%])(%%)*%[0-9$]*[hljzt]*n").match(Format);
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
  /// The statements, and the expressions whose values go nowhere.
  llvm::DenseSet<const clang::Stmt *> Unused;
};

} // namespace

void checkPrinting(const Unit &U, const CallGraph &Graph) {
  for (const Site &Each : Graph.Sites) {
    if (!Each.IsUsers)
      continue;
    PrintChecker Checker(U, Each);
    forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      Checker.visit(S, Parent);
    });
  }
}

} // namespace acc2cuda
