// Puts the helpers of acc2cuda/device/targets.h around the pointers and objects of indirect calls.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static void guardVirtualCall(const Unit &U, const CallExpr &Call, Editor &Edits) {
  const std::string Rest = ", \"" + Call.getDirectCallee()->getNameAsString() + "\", " +
                           placeLiteral(U, Call.getExprLoc()) + ")";
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  const clang::Expr &Object = *objectOf(Call).IgnoreImpCasts();
  const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(&Object);
  const VarDecl *Var = namedVariable(Object);
  if (isa<CXXConversionDecl>(Call.getDirectCallee()) || (Var != nullptr && Var->isImplicit()))
    return;
  if (Member != nullptr && Member->isImplicitAccess())
    Edits.wrap(Member->getSourceRange(), "acc2cuda::dispatching(this" + Rest + "->");
  else if (Arrow != nullptr && Arrow->getOperator() == OO_Arrow)
    Edits.wrap(Arrow->getArg(0)->getSourceRange(), "acc2cuda::dispatching_through(", Rest);
  else
    Edits.wrap(Object.getSourceRange(), "acc2cuda::dispatching(", Rest);
}

/// Whether an expression takes the address of one of the user's functions, for more than a call.
static bool takesAddress(const Unit &U, const clang::Stmt &S, const clang::Stmt *Parent) {
  const auto *E = dyn_cast<clang::Expr>(&S);
  if (E == nullptr || !isa<ImplicitCastExpr, UnaryOperator>(E) ||
      !E->getType()->isFunctionPointerType())
    return false;
  const auto *Name = dyn_cast<DeclRefExpr>(cast<clang::Expr>(*E->child_begin())->IgnoreParens());
  const auto *F = Name != nullptr ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  const auto *Call = dyn_cast_or_null<CallExpr>(Parent);
  return F != nullptr && !isLibraryFunction(U, *F) && !isa_and_nonnull<UnaryOperator>(Parent) &&
         (Call == nullptr || Call->getCallee() != E);
}

static void guard(const Unit &U, const clang::Stmt &S, const clang::Stmt *Parent, Editor &Edits) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  if (Call != nullptr && isVirtualCall(*Call) && finalOverrider(*Call) == nullptr)
    guardVirtualCall(U, *Call, Edits);
  else if (Call != nullptr && Call->getDirectCallee() == nullptr &&
           Call->getCallee()->getType()->isFunctionPointerType() &&
           Call->getCallee()->IgnoreImpCasts()->getType().getCanonicalType()->getAsRecordDecl() ==
               nullptr)
    Edits.wrap(Call->getCallee()->getSourceRange(), "acc2cuda::target(",
               ", " + placeLiteral(U, Call->getExprLoc()) + ")");
  else if (!U.Out.IsCxx && takesAddress(U, S, Parent))
    Edits.wrap(S.getSourceRange(), "acc2cuda::as_on_host(", ")");
  else
    return;
  U.Out.Device.Headers.insert("targets.h");
}

void guardIndirectCalls(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  for (const Site &Each : Graph.Sites)
    if (Each.IsUsers)
      forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
        guard(U, S, Parent, Edits);
      });
  for (const FunctionDecl *F : Graph.PointedTo)
    if (U.Out.IsCxx)
      break;
    else if (!isLibraryFunction(U, *F))
      U.Out.Device.PointedRoutines.emplace_back(F->getName(), deviceName(U, F->getName()));
    else if (availabilityOf(U, *F).How == Availability::Kind::Native)
      U.Out.Device.PointedRoutines.emplace_back(
          F->getName(),
          "(" + typeName(U, U.AST.getPointerType(F->getType())) + ")" + F->getNameAsString());
}

} // namespace acc2cuda
