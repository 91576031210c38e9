// Points device code's calls and globals at what the device has in their place.

#include "Printing.h"

using namespace clang;

namespace acc2cuda {
namespace {

class Redirector {
public:
  Redirector(const Unit &U, const Site &In, Editor &Edits) : U(U), In(In), Edits(Edits) {}

  void visit(const clang::Stmt &S, const clang::Stmt *Parent) {
    if (U.isCxxForClang() && !isa<DeclRefExpr, MemberExpr>(S))
      return;
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(&S))
      visitRangeLoop(*Loop);
    else if (isOptimiserBarrier(S))
      visitBarrier(cast<GCCAsmStmt>(S));
    else if (const auto *Call = dyn_cast<CallExpr>(&S))
      visitCall(*Call);
    else if (const VarDecl *Var = namedVariable(S))
      visitVariable(cast<clang::Expr>(S), *Var, Parent);
    else if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      if (const auto *F = dyn_cast<FunctionDecl>(Name->getDecl());
          F != nullptr && !isa<CXXMethodDecl>(F))
        visitFunction(*Name, *F);
  }

private:
  bool servesHost(SourceLocation Loc) const { return U.Out.IsCxx && !Edits.isInRegion(Loc); }

  bool isWritten(const DeclRefExpr &Name) const {
    const std::optional<TokenIndex> At = U.Tokens.indexOf(Name.getLocation());
    return At && U.Out.Source.Tokens[*At].Text == Name.getDecl()->getNameAsString();
  }

  void visitFunction(const DeclRefExpr &Name, const FunctionDecl &F) {
    if (!isWritten(Name))
      return;
    const SourceRange Range(Name.getBeginLoc(), Name.getLocation());
    if (const std::string Bound = boundName(U, F); !Bound.empty()) {
      if (servesHost(Name.getLocation()))
        Edits.wrap(Name.getSourceRange(), "ACC2CUDA_PICK(" + Bound + ", ", ")");
      else
        Edits.replace(Name.getSourceRange(), deviceName(U, Bound));
    } else if (isLibraryFunction(U, F)) {
      if (const Availability Found = availabilityOf(U, F); Found.How == Availability::Kind::Renamed)
        Edits.replace(Range, Found.Name);
    }
  }

  void visitVariable(const clang::Expr &E, const VarDecl &Var, const clang::Stmt *Parent) {
    if (const RecordDecl *Union = Var.getType()->getAsRecordDecl();
        Union != nullptr && Union->isAnonymousStructOrUnion() &&
        (Var.isFileVarDecl() || (In.Region != nullptr && !Edits.isInRegion(Var.getBeginLoc())))) {
      refuse(U, In, E.getExprLoc(),
             "device code cannot use an anonymous union that is declared outside it; name it");
      return;
    }
    if (isCopiedConstant(U, In, Var)) {
      const std::string Copy = symbolOf(U, Var) + "_copy";
      Edits.wrap(SourceRange(In.body()->getBeginLoc()), "",
                 " ACC2CUDA_COPY_CONSTANT(" + Copy + ", (" + hostName(U, Var) + "));");
      Edits.replace(E.getSourceRange(), Copy + ".value");
      return;
    }
    if (const VarDecl *Global = fetchedGlobal(U, In, E)) {
      const QualType T = Global->getMostRecentDecl()->getType();
      const std::string Symbol = symbolOf(U, *Global);
      const std::string Name = hostName(U, *Global);
      const std::string Host = Edits.isInRegion(E.getExprLoc()) ? "::" + Name : Name;

      if (!U.Out.IsCxx)
        Edits.replace(E.getSourceRange(),
                      "(*(" + typeName(U, U.AST.getPointerType(T)) + ")" + Symbol + ")");
      else if (Edits.isInRegion(E.getExprLoc()) || isa<MemberExpr>(E))
        Edits.replace(E.getSourceRange(), "ACC2CUDA_FETCH((" + Host + "), " + Symbol + ")");
      else
        Edits.wrap(E.getSourceRange(), "ACC2CUDA_FETCH((", "), " + Symbol + ")");
      // A kernel has its own copy of a local class, with its default values.
      if (isInDefaultValue(U, In, E))
        Edits.addToKernels({.Range = U.Tokens.rangeOf(E.getSourceRange()),
                            .Replacement = "ACC2CUDA_FETCH((::" + Name + "), " + Symbol + ")"});
      return;
    }
    // The device has such a constant's value, and no object for a reference to bind to.
    const auto *Name = dyn_cast<DeclRefExpr>(&E);
    const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(Parent);
    const bool IsConstant =
        isPlainConstant(Var) || (Var.isConstexpr() && Var.getType()->isScalarType() &&
                                 !U.Tokens.isUserCode(Var.getLocation()));
    if (!IsConstant || U.isCxxForClang() || !Var.isFileVarDecl() ||
        (Name != nullptr && Name->isNonOdrUse()) ||
        (Load != nullptr && Load->getCastKind() == CK_LValueToRValue))
      return;
    const auto *Address = dyn_cast_or_null<UnaryOperator>(Parent);
    if (Address != nullptr && Address->getOpcode() == UO_AddrOf)
      exceedNvcc(U, In, E.getExprLoc(),
                 "the constant '" + Var.getNameAsString() +
                     "' has no address on the device; copy it to a local variable first");
    else if (U.Out.IsCxx && Var.getType()->isRealFloatingType())
      Edits.wrap(E.getSourceRange(), "+");
    else if (U.Out.IsCxx)
      Edits.wrap(E.getSourceRange(),
                 "(decltype(" + U.Out.Source.spell(U.Tokens.rangeOf(E.getSourceRange())) + "))");
  }

  bool isViewed(const clang::Expr *E) const {
    const auto *Call = dyn_cast_or_null<CallExpr>(E != nullptr ? E->IgnoreImplicit() : nullptr);
    if (const auto *Copy =
            dyn_cast_or_null<CXXConstructExpr>(E != nullptr ? E->IgnoreImplicit() : nullptr))
      return Copy->getNumArgs() == 1 && isViewed(Copy->getArg(0));
    const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
    return F != nullptr && isLibraryFunction(U, *F) &&
           availabilityOf(U, *F).How == Availability::Kind::Viewed;
  }

  /// The device has other constraints and registers than those that the statement names.
  void visitBarrier(const GCCAsmStmt &Asm) {
    const TokenRange Whole = U.Tokens.rangeOf(Asm.getSourceRange());
    TokenIndex From = Whole.Begin;
    std::string Between = "(";
    for (const auto [Index, Operand] : llvm::enumerate(Asm.children())) {
      const TokenRange Kept = U.Tokens.rangeOf(Operand->getSourceRange());
      const bool IsOutput = Index < Asm.getNumOutputs();
      Edits.replace(TokenRange{From, Kept.Begin},
                    Between + (IsOutput ? "acc2cuda::conceal(" : "(void)("));
      From = Kept.End;
      Between = "), ";
    }
    Edits.replace(TokenRange{From, Whole.End}, Between + "acc2cuda::optimiser_barrier())");
  }

  void visitRangeLoop(const CXXForRangeStmt &Loop) {
    const DeclStmt *Begin = Loop.getBeginStmt();
    if (Begin != nullptr && isViewed(cast<VarDecl>(Begin->getSingleDecl())->getInit()))
      Edits.wrap(Loop.getRangeInit()->getSourceRange(), "acc2cuda::view(", ")");
  }

  /// Before C++14 nvcc lacks the templates of <cmath> that turn their arguments into doubles.
  void promoteArguments(const CallExpr &Call) {
    const FunctionDecl *F = Call.getDirectCallee();
    if (U.AST.getLangOpts().CPlusPlus14 || F == nullptr || !F->isTemplateInstantiation() ||
        !F->isInStdNamespace() || !Call.getType()->isDoubleType() ||
        availabilityOf(U, *F).How != Availability::Kind::Native)
      return;
    for (unsigned Index = 0; Index < F->getNumParams(); ++Index)
      if (isa<SubstTemplateTypeParmType>(F->getParamDecl(Index)->getType()) &&
          !Call.getArg(Index)->getType()->isDoubleType())
        Edits.cast(*Call.getArg(Index), "double");
  }

  void visitCall(const CallExpr &Call) {
    promoteArguments(Call);
    const bool IsVirtual = isVirtualCall(Call);
    if (!IsVirtual && !isViewed(&Call))
      return;
    const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
    const clang::Expr &Object = Member != nullptr ? *Member->getBase() : *Call.getArg(0);
    const auto *Name = dyn_cast<DeclRefExpr>(Object.IgnoreImpCasts());
    if (Name != nullptr && Name->getDecl()->isImplicit())
      return;
    if (IsVirtual) {
      nameOverrider(Call, Member);
    } else if (Member != nullptr && Member->isImplicitAccess()) {
      Edits.wrap(Member->getSourceRange(), "acc2cuda::view(*this).");
    } else if (Member != nullptr && Member->isArrow()) {
      Edits.wrap(Object.getSourceRange(), "acc2cuda::view(*", ")");
      Edits.replace(SourceRange(Member->getOperatorLoc()), ".");
    } else {
      Edits.wrap(Object.getSourceRange(), "acc2cuda::view(", ")");
    }
  }

  /// An object that the host made points to the host's table of virtual functions.
  void nameOverrider(const CallExpr &Call, const MemberExpr *Member) {
    const CXXMethodDecl *Final = finalOverrider(Call);
    if (Final == nullptr)
      return;
    const std::string Class = Final->getParent()->getNameAsString() + "::";
    if (Member != nullptr) {
      Edits.wrap(SourceRange(Member->getMemberLoc()), Class);
      return;
    }
    const auto &Operator = cast<CXXOperatorCallExpr>(Call);
    const std::string Name = ")." + Class + Final->getNameAsString();
    const TokenRange Object = U.Tokens.rangeOf(Call.getArg(0)->getSourceRange());
    const TokenRange Whole = U.Tokens.rangeOf(Call.getSourceRange());
    if (Operator.getOperator() != OO_Call && Operator.getOperator() != OO_Subscript)
      return;
    Edits.wrap(Object, "(", Name);
    Edits.replace(TokenRange{Object.End, Object.End + 1}, "(");
    Edits.replace(TokenRange{Whole.End - 1, Whole.End}, ")");
  }

  const Unit &U;
  const Site &In;
  Editor &Edits;
};

} // namespace

/// A kernel has a name of its own. The one in a library's macro, as in `assert`, may stay.
static void keepFunctionName(const Unit &U, const Site &In, Editor &Edits) {
  forEachPart(In.body(), [&](const clang::Stmt &Part) {
    const auto *Name = dyn_cast<PredefinedExpr>(&Part);
    if (Name == nullptr || Name->getFunctionName() == nullptr ||
        U.AST.getSourceManager().isInSystemMacro(Name->getLocation()))
      return;
    // In C, GCC's __PRETTY_FUNCTION__ is the plain name too.
    if (!U.Out.IsCxx)
      Edits.replace(
          Name->getSourceRange(),
          '"' + (In.Region != nullptr ? In.Region->Owner : In.Function)->getNameAsString() + '"');
    else if (In.Region != nullptr && Name->getIdentKind() <= PredefinedIdentKind::Function)
      Edits.replace(Name->getSourceRange(), '"' + Name->getFunctionName()->getString().str() + '"');
  });
}

void redirectUses(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  markPrinting(U, Graph, Edits);
  for (const Site &Each : Graph.Sites) {
    if (!Each.IsUsers)
      continue;
    keepFunctionName(U, Each, Edits);
    Redirector Visitor(U, Each, Edits);
    forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      Visitor.visit(S, Parent);
    });
  }
}

} // namespace acc2cuda
