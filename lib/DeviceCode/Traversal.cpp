// What runs in a piece of device code, what it names, and how to refuse it.

#include "CallGraph.h"

#include "C/StorageOrder.h"
#include "acc2cuda/DeviceCode/DeviceCode.h"
#include "acc2cuda/DeviceCode/TargetBranches.h"

using namespace clang;

namespace acc2cuda {

static bool asksIfConstantEvaluated(const clang::Expr &Condition) {
  const clang::Expr *E = Condition.IgnoreParenImpCasts();
  if (const auto *And = dyn_cast<BinaryOperator>(E); And != nullptr && And->getOpcode() == BO_LAnd)
    return asksIfConstantEvaluated(*And->getLHS());
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call != nullptr && Call->getDirectCallee() != nullptr &&
         Call->getDirectCallee()->getNameAsString().ends_with("is_constant_evaluated");
}

static llvm::SmallVector<const clang::Stmt *> partsOfDeclaration(const DeclStmt &S) {
  llvm::SmallVector<const clang::Stmt *> Parts;
  for (const Decl *D : S.decls()) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (Var == nullptr || Var->isConstexpr())
      continue;
    Parts.push_back(Var->getInit());
    if (const auto *Tuple = dyn_cast<DecompositionDecl>(Var))
      for (const BindingDecl *Binding : Tuple->flat_bindings())
        if (const VarDecl *Holder = Binding->getHoldingVar())
          Parts.push_back(Holder->getInit());
  }
  return Parts;
}

/// The parts of a statement that run. Some may be null.
static llvm::SmallVector<const clang::Stmt *> evaluatedParts(const Unit &U, const clang::Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S)) {
    if (U.directiveOf(If) != nullptr)
      return {If->getElse()};
    if (If->isConsteval())
      return {If->isNegatedConsteval() ? If->getThen() : If->getElse()};
    if (const std::optional<const clang::Stmt *> Taken = If->getNondiscardedCase(U.AST))
      return {If->getInit(), *Taken};
    if (asksIfConstantEvaluated(*If->getCond()))
      return {If->getElse()};
    llvm::SmallVector<const clang::Stmt *> Parts(If->children());
    llvm::erase_if(Parts, [&](const clang::Stmt *Part) {
      return (Part == If->getThen() || Part == If->getElse()) && isOnlyForHost(*If, Part);
    });
    return Parts;
  }
  if (const auto *Call = dyn_cast<CallExpr>(&S); Call != nullptr &&
                                                 Call->getDirectCallee() != nullptr &&
                                                 asksForTarget(*Call->getDirectCallee()))
    return {};
  if (const auto *Call = dyn_cast<CallExpr>(&S);
      Call && (streamOf(U, *Call) || endsProgram(U, *Call))) {
    llvm::SmallVector<const clang::Stmt *> Parts(Call->arguments());
    llvm::erase_if(Parts, [&](const clang::Stmt *Each) {
      return cast<clang::Expr>(Each)->IgnoreParenImpCasts() == streamOf(U, *Call);
    });
    return Parts;
  }
  // The program ends before the exception is made.
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&S))
    return {messageOf(*Throw)};
  if (const auto *Try = dyn_cast<CXXTryStmt>(&S))
    return {Try->getTryBlock()};
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(S))
    return {};
  if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
    return partsOfDeclaration(*Declaration);
  if (const auto *Generic = dyn_cast<GenericSelectionExpr>(&S))
    return {Generic->getResultExpr()};
  if (const auto *Choice = dyn_cast<ChooseExpr>(&S))
    return {Choice->getChosenSubExpr()};
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&S))
    return {Argument->getExpr()};
  if (const auto *Initialiser = dyn_cast<CXXDefaultInitExpr>(&S))
    return {Initialiser->getExpr()};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
    llvm::SmallVector<const clang::Stmt *> Parts(Lambda->capture_inits());
    llvm::append_range(Parts, globalsCapturedBy(U, *Lambda));
    return Parts;
  }
  llvm::SmallVector<const clang::Stmt *> Parts(S.children());
  if (const auto *List = dyn_cast<InitListExpr>(&S))
    Parts.push_back(List->getArrayFiller());
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(&S))
    Parts.push_back(Loop->getCommonExpr()->getSourceExpr());
  return Parts;
}

void forEachEvaluated(const Unit &U, const Site &In, StmtVisitor Visit) {
  const auto Walk = [&](const auto &Self, const clang::Stmt *S, const clang::Stmt *Parent) -> void {
    if (S == nullptr)
      return;
    Visit(*S, Parent);
    for (const clang::Stmt *Part : evaluatedParts(U, *S))
      Self(Self, Part, S);
  };
  if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(In.Function))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      Walk(Walk, Initialiser->getInit(), nullptr);
  Walk(Walk, In.body(), nullptr);
}

void refuse(const Unit &U, const Site &In, SourceLocation Loc, const std::string &Message) {
  const Site *Current = &In;
  while (!U.Tokens.indexOf(Loc) && Current->Caller != nullptr) {
    Loc = Current->CalledAt;
    Current = Current->Caller;
  }
  Diagnostics &Report = U.Out.Report;
  const TokenIndex At = U.Tokens.indexOf(Loc).value_or(0);
  // One call of a library can lead to many things that the device lacks.
  if (!Current->Refused.insert(Loc).second)
    return;
  Diagnostic &Error = Report.error(At, Message);
  for (const Site *Inner = &In; Inner != Current; Inner = Inner->Caller)
    if (Inner->Caller == Current)
      Report.note(Error, At,
                  "that happens inside '" + Inner->Function->getQualifiedNameAsString() + "'");
  for (; Current->Caller != nullptr; Current = Current->Caller)
    if (const std::optional<TokenIndex> Call = U.Tokens.indexOf(Current->CalledAt))
      Report.note(Error, *Call, "'" + Current->Function->getNameAsString() + "' is called here");
  if (Current->Region != nullptr)
    Report.note(Error, Current->Region->Pragma->Range.Begin, "in this compute region");
  else if (const Directive *Routine = U.routineOf(*Current->Function))
    Report.note(Error, Routine->Range.Begin,
                "'" + Current->Function->getNameAsString() + "' is a routine");
  foldNotes(Error);
}

/// What an error adds if Clang is ruled out. It reads a C++ file's host code too.
static std::optional<std::string> whyNotClang(const Unit &U) {
  if (U.Compiler == DeviceCompiler::Nvcc)
    return "";
  if (!U.Out.IsCxx || U.Unread.empty() || U.Out.Device.IsForClang)
    return std::nullopt;
  const Position Where = U.Out.Source.position(U.Unread.front().Tokens.Begin);
  return " (Clang cannot take over from nvcc, since only GCC can read " + Where.Path + ":" +
         std::to_string(Where.Line) + ")";
}

void needClang(const Unit &U, const Site &In, SourceLocation Loc, const std::string &Message) {
  if (const std::optional<std::string> Why = whyNotClang(U)) {
    refuse(U, In, Loc, Message + *Why);
    return;
  }
  for (const Site *Each = &In; !U.Tokens.indexOf(Loc) && Each->Caller != nullptr;
       Each = Each->Caller)
    Loc = Each->CalledAt;
  needClang(U, U.Tokens.indexOf(Loc).value_or(0), Message);
}

void needClang(const Unit &U, TokenIndex At, const std::string &Message) {
  if (const std::optional<std::string> Why = whyNotClang(U))
    U.Out.Report.error(At, Message + *Why);
  else if (!U.Out.Device.BeyondNvcc && !U.Out.Device.IsForClang)
    U.Out.Device.BeyondNvcc = At;
}

void exceedNvcc(const Unit &U, const Site &In, SourceLocation Loc, const std::string &Message) {
  if (U.Out.IsCxx)
    needClang(U, In, Loc, Message);
  else
    refuse(U, In, Loc, Message);
}

const VarDecl *namedVariable(const clang::Stmt &S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return dyn_cast<VarDecl>(Name->getDecl());
  const auto *Member = dyn_cast<MemberExpr>(&S);
  return Member != nullptr ? dyn_cast<VarDecl>(Member->getMemberDecl()) : nullptr;
}

const FieldDecl *memberOf(const clang::Expr &Place) {
  const auto *Access = dyn_cast<MemberExpr>(&Place);
  const auto *Member = Access != nullptr ? dyn_cast<FieldDecl>(Access->getMemberDecl()) : nullptr;
  return Member != nullptr && !Member->getType()->isReferenceType() ? Member : nullptr;
}

bool isOptimiserBarrier(const clang::Stmt &S) {
  const auto *Asm = dyn_cast<GCCAsmStmt>(&S);
  if (Asm == nullptr || Asm->isAsmGoto() || !StringRef(Asm->getAsmString()).trim().empty())
    return false;
  for (unsigned Index = 0; Index < Asm->getNumOutputs(); ++Index)
    if (!Asm->isOutputPlusConstraint(Index))
      return false;
  return true;
}

const clang::Stmt *atomicStatement(const Unit &U, const clang::Stmt &S) {
  const Directive *D = U.directiveOf(&S);
  return D != nullptr && D->Kind == DirectiveKind::Atomic ? cast<IfStmt>(S).getElse() : nullptr;
}

const clang::Expr *targetOf(const clang::Stmt &S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(&S);
  return Unary != nullptr && Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
}

static bool holdsOnlyNumbers(const Unit &U, QualType T) {
  T = U.AST.getBaseElementType(T);
  if (const RecordDecl *Record = T->getAsRecordDecl())
    return !isBigEndian(U, *Record) && llvm::all_of(Record->fields(), [&](const FieldDecl *Member) {
      return holdsOnlyNumbers(U, Member->getType());
    });
  return T->isIntegerType() || T->isFloat32Type() || T->isDoubleType();
}

bool isTableOfStrings(const Unit &U, const VarDecl &V) {
  const QualType Element = U.AST.getBaseElementType(V.getType());
  const auto IsInClause = [&](const Directive &D) {
    return llvm::any_of(D.Clauses, [&](const Clause &Each) {
      return llvm::any_of(Each.Operands, [&](const Operand &Item) {
        return U.Out.Source.Tokens[Item.Base.End - 1].Text == V.getName();
      });
    });
  };
  return V.getType()->isArrayType() && Element.isConstQualified() && Element->isPointerType() &&
         Element->getPointeeType()->isCharType() && V.getAnyInitializer() != nullptr &&
         !anyPart(V.getAnyInitializer(),
                  llvm::IsaPred<DeclRefExpr, CompoundLiteralExpr, CXXNewExpr>) &&
         llvm::none_of(U.Out.Directives, IsInClause);
}

bool isCopiedTable(const Unit &U, const VarDecl &V) {
  const QualType Element = U.AST.getBaseElementType(V.getType());
  const clang::Expr *Init = V.getAnyInitializer();
  return Element.isConstQualified() && !Element.isVolatileQualified() && Init != nullptr &&
         U.Tokens.isUserCode(Init->getBeginLoc()) &&
         U.unreadIn(Init->getSourceRange()) == nullptr &&
         (holdsOnlyNumbers(U, V.getType()) || isTableOfStrings(U, V)) &&
         !U.DeclaredGlobals.contains(V.getCanonicalDecl());
}

bool isCopiedConstant(const Unit &U, const Site &In, const VarDecl &Var) {
  const FunctionDecl *F = In.Function;
  return F != nullptr && !U.isCxxForClang() && F->isConstexprSpecified() &&
         !isa<CXXConstructorDecl>(F) && U.AST.getLangOpts().CPlusPlus14 &&
         F->getReturnType()->isArithmeticType() && Var.isConstexpr() && Var.isFileVarDecl() &&
         Var.getType()->isArrayType() &&
         U.AST.getBaseElementType(Var.getType())->isArithmeticType() &&
         Var.getTemplateInstantiationPattern() == nullptr;
}

/// Whether all that an object leads to is as constant as itself.
static bool isClosed(const ASTContext &AST, QualType T) {
  T = AST.getBaseElementType(T);
  if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
    return llvm::all_of(Class->fields(),
                        [&](const FieldDecl *Each) {
                          return !Each->isMutable() && isClosed(AST, Each->getType());
                        }) &&
           llvm::all_of(Class->bases(),
                        [&](const auto &Base) { return isClosed(AST, Base.getType()); });
  const QualType Target = T->getPointeeType();
  return Target.isNull() || Target->isFunctionType() ||
         (Target->isCharType() && Target.isConstQualified());
}

/// Clang gives the device its own copy of a constant whose value it knows, and of an empty object.
static bool isCompiledIn(const Unit &U, const VarDecl &Var) {
  if (const CXXRecordDecl *Class = Var.getType()->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->isEmpty())
    return U.isCxxForClang();
  const VarDecl *Definition = nullptr;
  return U.isCxxForClang() && Var.getType().isConstant(U.AST) &&
         !Var.getType().isVolatileQualified() && Var.getAnyInitializer(Definition) != nullptr &&
         Definition->hasConstantInitialization() &&
         (Var.isConstexpr() || isClosed(U.AST, Var.getType())) &&
         !U.DeclaredGlobals.contains(Var.getCanonicalDecl());
}

bool isInDefaultValue(const Unit &U, const Site &In, const clang::Stmt &S) {
  const std::optional<TokenIndex> At = U.Tokens.indexOf(S.getBeginLoc());
  return In.Region != nullptr && At &&
         (*At < In.Region->Pragma->Range.Begin ||
          *At >= U.Tokens.rangeOf(In.body()->getSourceRange()).End);
}

const VarDecl *fetchedGlobal(const Unit &U, const Site &In, const clang::Stmt &S) {
  const VarDecl *Var = namedVariable(S);
  if (Var == nullptr || !Var->hasGlobalStorage() || Var->isStaticLocal() ||
      (In.Region != nullptr && !isInDefaultValue(U, In, S)) ||
      U.CapturedGlobals.contains(cast<clang::Expr>(S).getExprLoc()) || isPlainConstant(*Var) ||
      isCopiedConstant(U, In, *Var) || isCompiledIn(U, *Var) || isStandardStream(U, *Var) ||
      Var->getTLSKind() != VarDecl::TLS_None || (!U.Out.IsCxx && isCopiedTable(U, *Var)))
    return nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(&S);
  const bool IsFolded = Name != nullptr && Name->isNonOdrUse() == NOUR_Constant &&
                        Var->getType()->isScalarType() && !Var->getType()->isPointerType();
  return IsFolded ? nullptr : Var->getCanonicalDecl();
}

bool isExported(const Unit &U, const FunctionDecl &F) {
  const auto IsTarget = [&](const auto &Routine) {
    const FunctionDecl *Bound = U.boundTo(*Routine.first);
    return Bound != nullptr && declaresSameEntity(Bound, &F);
  };
  if (U.routineOf(F) == nullptr && !hasCudaKeyword(U, F, "__device__") &&
      llvm::none_of(U.Routines, IsTarget))
    return false;
  const GVALinkage Linkage = U.AST.GetGVALinkageForFunction(&F);
  return Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR;
}

bool hasCudaKeyword(const Unit &U, const FunctionDecl &F, StringRef Keyword) {
  // The keywords are macros that leave no token, so only the text shows them.
  const SourceManager &SM = U.AST.getSourceManager();
  const auto [File, Offset] = SM.getDecomposedExpansionLoc(F.getLocation());
  if (File.isInvalid() || F.isImplicit())
    return false;
  const StringRef Before = SM.getBufferData(File).take_front(Offset);
  const StringRef Head = Before.substr(Before.find_last_of(";{}#/") + 1);
  const bool FollowsLine = Head.size() < Before.size() &&
                           StringRef("#/").contains(Before[Before.size() - Head.size() - 1]);
  return (FollowsLine ? Head.split('\n').second : Head).contains(Keyword);
}

std::vector<Jump> jumpsIn(const Unit &U, const clang::Stmt &Code) {
  std::vector<Jump> Jumps;
  forEachPart(&Code, [&](const clang::Stmt &S) {
    const auto Note = [&](SourceLocation To) {
      Jumps.push_back(
          {U.Tokens.indexOf(S.getBeginLoc()).value_or(0), U.Tokens.indexOf(To).value_or(0)});
    };
    if (const auto *Goto = dyn_cast<GotoStmt>(&S))
      Note(Goto->getLabel()->getLocation());
    if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case != nullptr;
           Case = Case->getNextSwitchCase())
        Note(Case->getBeginLoc());
  });
  return Jumps;
}

bool isJumpedOver(const Unit &U, const DeclStmt &S, const clang::Stmt *Parent,
                  ArrayRef<Jump> Jumps) {
  if (!isa_and_nonnull<CompoundStmt>(Parent))
    return false;
  const TokenRange Scope = U.Tokens.rangeOf({S.getBeginLoc(), Parent->getEndLoc()});
  return llvm::any_of(Jumps, [&](const Jump &Each) {
    return !Scope.contains(Each.From) && Scope.contains(Each.To);
  });
}

} // namespace acc2cuda
