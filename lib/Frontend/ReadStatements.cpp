// Copies functions and their statements, turning each marker back into its directive.

#include "Callers.h"
#include "ImplicitCode.h"
#include "Reader.h"
#include "acc2cuda/DeviceCode/DeviceCode.h"
#include "acc2cuda/DeviceCode/TargetBranches.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

StmtKind kindOf(const clang::Stmt &S) {
  switch (S.getStmtClass()) {
  case clang::Stmt::NullStmtClass:
    return StmtKind::Empty;
  case clang::Stmt::DeclStmtClass:
    return StmtKind::Declaration;
  case clang::Stmt::CompoundStmtClass:
    return StmtKind::Block;
  case clang::Stmt::IfStmtClass:
    return StmtKind::If;
  case clang::Stmt::ForStmtClass:
    return StmtKind::For;
  case clang::Stmt::CXXForRangeStmtClass:
    return StmtKind::RangeFor;
  case clang::Stmt::WhileStmtClass:
    return StmtKind::While;
  case clang::Stmt::DoStmtClass:
    return StmtKind::Do;
  case clang::Stmt::SwitchStmtClass:
    return StmtKind::Switch;
  case clang::Stmt::CaseStmtClass:
  case clang::Stmt::DefaultStmtClass:
    return StmtKind::Case;
  case clang::Stmt::LabelStmtClass:
    return StmtKind::Label;
  case clang::Stmt::BreakStmtClass:
    return StmtKind::Break;
  case clang::Stmt::ContinueStmtClass:
    return StmtKind::Continue;
  case clang::Stmt::GotoStmtClass:
    return StmtKind::Goto;
  case clang::Stmt::ReturnStmtClass:
    return StmtKind::Return;
  default:
    return isa<clang::Expr>(S) ? StmtKind::Expression : StmtKind::Opaque;
  }
}

/// OpenMP's directives that stand before the tokens of Range.
auto openMPBefore(const SourceText &Source, TokenRange Range) {
  const auto From = [&](TokenIndex Next) {
    return std::ranges::lower_bound(Source.Pragmas, Next, {}, &ForeignPragma::Next);
  };
  return llvm::make_filter_range(
      llvm::make_range(From(Range.Begin), From(Range.End)),
      [](const ForeignPragma &Each) { return !Each.Words.empty() && Each.Words.front() == "omp"; });
}

} // namespace

const Function &UnitReader::function(const FunctionDecl &F) {
  if (const Function *Known = Functions.lookup(&F))
    return *Known;
  Function &Result = U.Out.Functions.emplace_back();
  Functions[&F] = &Result;
  FunctionReader(*this, &F).read(Result);
  return Result;
}

void UnitReader::noteConstexprBranches(const FunctionDecl &F) {
  for (const FunctionDecl *Version : {&F, &patternOf(F)})
    forEachPart(Version->getBody(), [&](const clang::Stmt &Part) {
      const auto *If = dyn_cast<IfStmt>(&Part);
      if (If == nullptr || !If->isConstexpr())
        return;
      if (Version != &F) {
        Branches.try_emplace({If->getIfLoc(), 0}, If->getThen());
        Branches.try_emplace({If->getIfLoc(), 1}, If->getElse());
      } else if (const auto Kept = If->getNondiscardedCase(U.AST)) {
        Branches[{If->getIfLoc(), *Kept == If->getThen() ? 0 : 1}] = *Kept;
      }
    });
}

const clang::Stmt *UnitReader::constexprBranch(SourceLocation If, unsigned Which) const {
  return Branches.lookup({If, Which});
}

void FunctionReader::read(Function &Result) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Owner);
  Result.Name = Owner->getNameAsString();
  Result.Symbol = symbolOf(*Owner);
  Result.MayHaveCopies = mayHaveCopies(*Owner);
  if (Method != nullptr && Method->isImplicitObjectMemberFunction()) {
    // A lambda's `this` is that of the function around it, and not its closure.
    const QualType T = Method->getThisType();
    Result.Parameters.push_back(Method->getParent()->isLambda() ? &newVariable("closure", T)
                                                                : &thisPointer(T));
  }
  for (const ParmVarDecl *Parameter : Owner->parameters())
    Result.Parameters.push_back(&variable(*Parameter));
  Result.Body = statement(Owner->getBody());

  for (const ForeignPragma &Each : openMPBefore(U.Out.Source, Result.Body->Range)) {
    bool IsPrivate = false;
    for (const std::string &Word : Each.Words) {
      IsPrivate = Word == "private" || (IsPrivate && NamesTaken.contains(deviceName(U, Word)));
      if (!IsPrivate)
        ReadByOpenMP.insert(deviceName(U, Word));
    }
  }
  for (Variable *V : llvm::make_second_range(Variables))
    V->IsReadByOpenMP = ReadByOpenMP.contains(V->Name);
}

void FunctionReader::noteOpenMP(Stmt &S) const {
  S.FollowsOpenMP =
      !InRegion && !openMPBefore(U.Out.Source, {S.Range.Begin, S.Range.Begin + 1}).empty();
}

Stmt *FunctionReader::directive(const Directive &D, const clang::Expr &Marker,
                                const clang::Stmt *Body) {
  Stmt &Result = U.Out.Statements.emplace_back(Stmt{.Kind = StmtKind::Directive, .Range = D.Range});
  Result.Pragma = &D;
  for (const auto [Range, Operand] : llvm::zip(D.expressions(), markerOperands(Marker))) {
    Expr *Argument = expression(Operand);
    Argument->Range = Range;
    Result.Arguments[Range] = Argument;
  }
  if (Body == nullptr || U.Directives.lookup(Body->getBeginLoc()) == &D)
    return &Result;
  const bool WasInRegion = std::exchange(InRegion, InRegion || D.isCompute());
  addChild(Result, Body);
  InRegion = WasInRegion;
  return &Result;
}

void FunctionReader::addChild(Stmt &Parent, const clang::Stmt *Child) {
  if (Child == nullptr)
    return;
  Stmt *Read = statement(Child);
  noteOpenMP(*Read);
  Read->Parent = &Parent;
  Parent.Children.push_back(Read);
  Parent.Range.End = std::max(Parent.Range.End, Read->Range.End);
}

void FunctionReader::addInit(Stmt &Parent, const clang::Stmt *Init) {
  if (Init == nullptr)
    return;
  Stmt *Read = statement(Init);
  Read->Parent = &Parent;
  Parent.Init = Read;
}

void FunctionReader::noteNested(const StmtExpr &E) {
  const auto IsMarker = [&](const clang::Stmt &Part) {
    return U.Directives.contains(Part.getBeginLoc());
  };
  if (Current == nullptr || !anyPart(&E, IsMarker) || !NestedRead.insert(&E).second)
    return;
  const auto [Entry, IsNew] = NestedOf.try_emplace(Current);
  if (IsNew)
    Current->Nested = Entry->second =
        &U.Out.Statements.emplace_back(Stmt{.Kind = StmtKind::Opaque,
                                            .Range = U.Tokens.rangeOf(E.getSourceRange()),
                                            .Parent = Current});
  addChild(*Entry->second, E.getSubStmt());
}

void FunctionReader::addCondition(const clang::Expr *Test, const VarDecl *Declared, Stmt &Result) {
  if (Declared == nullptr) {
    Result.Value = expression(Test);
    return;
  }
  // `if (T x = e)` reads as the assignment of a variable that the statement declares.
  Expr *Name = name(*Test, *Declared);
  Result.Declarators.push_back({.Var = Name->Var});
  Result.Value = make(ExprKind::Assign, *Declared->getInit(),
                      {Name, passed(Declared->getInit(), Declared->getType())}, "=");
}

void FunctionReader::addDeclarators(const VarDecl &V, TokenIndex Begin, Stmt &Result) {
  const TokenRange Range{Begin, U.Tokens.rangeOf(V.getSourceRange()).End};
  const auto *Decomposition = dyn_cast<DecompositionDecl>(&V);
  const Variable *Declared = Decomposition == nullptr ? &variable(V) : nullptr;
  const clang::Expr *Written = V.getInit();
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Written);
  if (Construct != nullptr && Construct->getNumArgs() == 0 &&
      Construct->getConstructor()->isTrivial() && !Construct->requiresZeroInitialization() &&
      hasSelfContainedDestructor(V.getType()))
    Written = nullptr;
  const Expr *Init =
      Written != nullptr ? withDestructor(passed(Written, V.getType()), V.getType()) : nullptr;
  if (Decomposition == nullptr)
    Result.Declarators.push_back({Declared, Init, Range});
  else
    for (const BindingDecl *Binding : Decomposition->bindings())
      Result.Declarators.push_back({&variable(*Binding), Init, Range});
}

void FunctionReader::fillDeclaration(const DeclStmt &S, Stmt &Result) {
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  std::vector<const Expr *> Implied;
  for (const Decl *D : S.decls()) {
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D); Alias != nullptr && !InRegion)
      addLengths(Alias->getUnderlyingType(), Implied);
    const auto *V = dyn_cast<VarDecl>(D);
    if (V == nullptr)
      continue;
    TokenIndex Begin = U.Tokens.indexOf(V->getLocation()).value_or(Result.Range.Begin);
    while (Begin > Result.Range.Begin &&
           llvm::is_contained({"*", "&", "&&", "("}, StringRef(Tokens[Begin - 1].Text)))
      --Begin;
    addDeclarators(*V, Begin, Result);
    if (!InRegion)
      addLengths(V->getType(), Implied);
    if (V->hasAttr<CleanupAttr>()) {
      const Variable &Cleaned = variable(*V);
      const Expr &Name = U.Out.Expressions.emplace_back(
          Expr{.Kind = ExprKind::Variable, .Ty = Cleaned.Ty, .Var = &Cleaned});
      Implied.push_back(wrap(ExprKind::Opaque,
                             wrap(ExprKind::AddressOf, &Name, U.AST.getPointerType(V->getType())),
                             U.AST.VoidTy));
    }
  }
  if (!Implied.empty())
    Result.Value = &U.Out.Expressions.emplace_back(Expr{
        .Range = Result.Range, .Ty = Shared.type(U.AST.VoidTy), .Operands = std::move(Implied)});
}

void FunctionReader::fillIf(const IfStmt &If, Stmt &Result) {
  addInit(Result, If.getInit());
  addCondition(If.getCond(), If.getConditionVariable(), Result);
  std::array Branches{If.getThen(), If.getElse()};
  if (If.isConstexpr()) {
    const auto Kept = If.getNondiscardedCase(U.AST);
    for (const unsigned Which : {0U, 1U})
      if (const clang::Stmt *Other = Shared.constexprBranch(If.getIfLoc(), Which);
          Other != nullptr && Kept && (*Kept == If.getThen()) == (Which == 1)) {
        if (InRegion)
          Branches[Which] = Other;
        else // The statement still spans the branch that this instantiation dropped.
          Result.Range.End =
              std::max(Result.Range.End, U.Tokens.rangeOf(Other->getSourceRange()).End);
      }
    if (InRegion && Result.Value != nullptr) {
      // Which branch runs differs between instantiations, which share one plan.
      Expr *Either = make(ExprKind::Other, *If.getCond());
      Either->Value.reset();
      Result.Value = Either;
    }
  }
  for (const clang::Stmt *Branch : Branches) {
    if (!InRegion || !Shared.HasKernels || !isOnlyForHost(If, Branch)) {
      addChild(Result, Branch);
      continue;
    }
    Result.Children.push_back(&U.Out.Statements.emplace_back(
        Stmt{.Range = rangeOfBranch(U, *Branch), .Parent = &Result}));
    Result.Range.End = std::max(Result.Range.End, Result.Children.back()->Range.End);
  }
}

void FunctionReader::fillControl(const clang::Stmt &S, Stmt &Result) {
  if (const auto *If = dyn_cast<IfStmt>(&S)) {
    fillIf(*If, Result);
  } else if (const auto *For = dyn_cast<ForStmt>(&S)) {
    addInit(Result, For->getInit());
    addCondition(For->getCond(), For->getConditionVariable(), Result);
    Result.Step = expression(For->getInc());
    addChild(Result, For->getBody());
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(&S)) {
    addInit(Result, Each->getInit());
    Result.Value = expression(Each->getRangeInit());
    const VarDecl &Element = *Each->getLoopVariable();
    if (const auto *Decomposition = dyn_cast<DecompositionDecl>(&Element))
      for (const BindingDecl *Binding : Decomposition->bindings())
        Result.Declarators.push_back({.Var = &variable(*Binding)});
    else
      Result.Declarators.push_back({.Var = &variable(Element)});
    addChild(Result, Each->getBody());
  } else if (const auto *While = dyn_cast<WhileStmt>(&S)) {
    addCondition(While->getCond(), While->getConditionVariable(), Result);
    addChild(Result, While->getBody());
  } else if (const auto *Do = dyn_cast<DoStmt>(&S)) {
    addChild(Result, Do->getBody());
    Result.Value = expression(Do->getCond());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(&S)) {
    addInit(Result, Switch->getInit());
    addCondition(Switch->getCond(), Switch->getConditionVariable(), Result);
    addChild(Result, Switch->getBody());
  } else if (const auto *Case = dyn_cast<SwitchCase>(&S)) {
    Result.Name = isa<DefaultStmt>(S) ? "default" : "case";
    addChild(Result, Case->getSubStmt());
  } else if (const auto *Label = dyn_cast<LabelStmt>(&S)) {
    Result.Name = Label->getName();
    addChild(Result, Label->getSubStmt());
  } else if (const auto *Goto = dyn_cast<GotoStmt>(&S)) {
    Result.Name = Goto->getLabel()->getNameAsString();
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    if (Return->getRetValue() != nullptr)
      Result.Value = passed(Return->getRetValue(), Owner->getReturnType());
  } else {
    for (const clang::Stmt *Child : S.children())
      addChild(Result, Child);
  }
}

/// An instantiated fold expression has only the range of its operands.
static std::optional<TokenRange> foldAround(const SourceText &Source, TokenRange Operands) {
  const auto Is = [&](TokenIndex At, StringRef Text) {
    return At < Source.Tokens.size() && Source.Tokens[At].Text == Text;
  };
  const TokenIndex Open = Operands.Begin - (Is(Operands.Begin - 2, "...") ? 3 : 1);
  if (Operands.empty() || !Is(Open, "(") || !Is(Source.skip(Open), ";"))
    return std::nullopt;
  for (TokenIndex At = Open + 1; At < Source.skip(Open); At = Source.skip(At))
    if (Is(At, "..."))
      return TokenRange{Open, Source.skip(Open)};
  return std::nullopt;
}

Stmt *FunctionReader::statement(const clang::Stmt *S) {
  while (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    S = Attributed->getSubStmt();
  if (const Directive *D = U.directiveOf(S))
    return directive(*D, *cast<IfStmt>(S)->getCond(), cast<IfStmt>(S)->getElse());
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  if (Declarations != nullptr)
    if (const auto *Marker = dyn_cast<StaticAssertDecl>(*Declarations->decl_begin()))
      if (const Directive *D = U.Directives.lookup(Marker->getLocation()))
        return directive(*D, *Marker->getAssertExpr(), nullptr);

  Stmt &Result = U.Out.Statements.emplace_back(
      Stmt{.Kind = kindOf(*S), .Range = U.Tokens.rangeOf(S->getSourceRange())});
  const llvm::SaveAndRestore Reading(Current, &Result);
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  if (const auto *E = dyn_cast<clang::Expr>(S)) {
    Result.Value = expression(E);
    if (const std::optional<TokenRange> Fold = foldAround(U.Out.Source, Result.Range))
      Result.Range = *Fold;
  } else if (Declarations != nullptr) {
    fillDeclaration(*Declarations, Result);
  } else {
    fillControl(*S, Result);
  }
  const bool OmitsSemicolon =
      isa<clang::Expr, DoStmt, BreakStmt, ContinueStmt, GotoStmt, ReturnStmt, AsmStmt>(S);
  if (OmitsSemicolon && Result.Range.End < Tokens.size() && Tokens[Result.Range.End].Text == ";")
    ++Result.Range.End;
  return &Result;
}

} // namespace acc2cuda
