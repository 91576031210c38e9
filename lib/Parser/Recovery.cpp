// Finds how much of the AST Clang's errors have damaged, and whether that can be spared.

#include "Recovery.h"

#include "clang/Basic/DiagnosticSema.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool holds(const SourceManager &SM, SourceRange Range, SourceLocation Loc) {
  return Loc.isValid() && Range.isValid() &&
         SM.isPointWithin(Loc, Range.getBegin(), Range.getEnd());
}

/// GCC works out more while compiling than Clang does, such as `sqrt(2.0)`.
bool wantsConstant(const ParseError &Error) {
  return Error.ID == diag::err_constexpr_var_requires_const_init ||
         Error.ID == diag::err_init_element_not_constant;
}

bool isSemantic(const ParseError &Error) { return Error.ID >= diag::DIAG_START_AST; }

/// After an error of the preprocessor's or of our own, not even the tokens are the host compiler's.
bool isLexical(const ParseError &Error) {
  return (Error.ID >= diag::DIAG_START_DRIVER && Error.ID < diag::DIAG_START_PARSE) ||
         Error.ID >= diag::DIAG_UPPER_LIMIT;
}

/// An expression with an error, and the text in which Clang may have reported that.
struct Mark {
  SourceRange Lost;
  SourceRange Blamed;
};

/// What has happened to a function, in all its instantiations, or to a global's initialiser.
struct Damage {
  /// Where an error leaves the declaration itself sound.
  SourceRange Extent;
  std::vector<Mark> Marks;
  /// Statements or declarations may be missing.
  bool IsUnbounded = false;
  /// Its text decides types or constants elsewhere.
  bool IsNeeded = false;
  /// The constructors and destructors among them, whose bodies the analyses look into.
  std::vector<const FunctionDecl *> Implicit;
};

class DamageFinder : public ConstDynamicRecursiveASTVisitor {
public:
  DamageFinder(const Unit &U, const DetachedInitialisers &Detached, ArrayRef<ParseError> Errors)
      : U(U), Detached(Detached), Errors(Errors) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (D == nullptr)
      return true;
    const llvm::SaveAndRestore InOwner(Current, Current != nullptr ? Current : open(*D));
    const llvm::SaveAndRestore Outside(Root, static_cast<const clang::Expr *>(nullptr));
    const auto *F = dyn_cast<FunctionDecl>(D);
    const llvm::SaveAndRestore Generic(IsInPattern,
                                       F != nullptr ? F->isDependentContext() : IsInPattern);
    if (const auto *Value = dyn_cast<ValueDecl>(D); Current != nullptr)
      Current->IsUnbounded |= D->isInvalidDecl() || (Value != nullptr && hasErrorInType(*Value));
    ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
    if (const auto *Var = dyn_cast<VarDecl>(D); Var != nullptr && Current != nullptr)
      markInitialiser(*Var);
    return true;
  }

  bool TraverseStmt(const clang::Stmt *S) override {
    if (S == nullptr || Current == nullptr)
      return true;
    const auto *E = dyn_cast<clang::Expr>(S);
    const llvm::SaveAndRestore Whole(Root, E != nullptr && Root != nullptr ? Root : E);
    // A use of a variable whose initialiser has an error is flagged too, but keeps its type.
    if (E != nullptr && E->containsErrors() &&
        (isa<RecoveryExpr>(E) || (!IsInPattern && E->isInstantiationDependent())) &&
        Marked.insert(Root).second)
      Current->Marks.push_back({Root->getSourceRange(), Root->getSourceRange()});
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
  }

  bool VisitLambdaExpr(const LambdaExpr *E) override {
    Current->IsUnbounded |= E->getCallOperator()->isInvalidDecl();
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        if (Instance->getPointOfInstantiation().isValid())
          TraverseDecl(Instance);
    return true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Cast) override {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens());
        Name != nullptr && Cast->getCastKind() == CK_LValueToRValue)
      if (const std::optional<TokenIndex> At = U.Tokens.indexOf(Name->getLocation()))
        Loads.insert(*At);
    return true;
  }

  /// By the declaration as it is written.
  std::map<SourceLocation, Damage> Found;
  /// The names of variables that are only loaded there.
  llvm::DenseSet<TokenIndex> Loads;

private:
  static bool hasErrorInType(const ValueDecl &D) {
    return !D.getType().isNull() && D.getType()->containsErrors();
  }

  Damage *open(const Decl &D) {
    if (const auto *Var = dyn_cast<VarDecl>(&D); Var != nullptr && Var->isFileVarDecl() &&
                                                 Var->hasInit() && !Var->isTemplated() &&
                                                 Var->getTemplateInstantiationPattern() == nullptr)
      return &(Found[Var->getLocation()] = {.Extent = {Var->getLocation(), Var->getEndLoc()},
                                            .IsNeeded = true});
    const auto *F = dyn_cast<FunctionDecl>(&D);
    if (F == nullptr || (F->isTemplateInstantiation() && F->getPointOfInstantiation().isInvalid()))
      return nullptr;
    const FunctionDecl &Written = patternOf(*F);
    if (!Written.doesThisDeclarationHaveABody() || Written.getBody() == nullptr ||
        Written.isDefaulted())
      return nullptr;
    Damage &Result = Found[Written.getLocation()];
    Result.Extent = Written.getBody()->getSourceRange();
    if (isa<CXXConstructorDecl>(Written) && Written.getFunctionTypeLoc())
      Result.Extent.setBegin(Written.getFunctionTypeLoc().getRParenLoc());
    Result.IsNeeded |= Written.isConstexpr() || Written.isInvalidDecl() ||
                       Written.getDeclaredReturnType()->getContainedDeducedType() != nullptr;
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(F))
      Result.Implicit.push_back(F);
    return &Result;
  }

  void markInitialiser(const VarDecl &Var) {
    const clang::Expr *Original = Detached.lookup(&Var);
    TraverseStmt(Original);
    const clang::Expr *Init = Original != nullptr ? Original : Var.getInit();
    if (Init == nullptr)
      return;
    const SourceRange Blamed(Var.getLocation(), Var.getEndLoc());
    if (Marked.contains(Init) || llvm::any_of(Errors, [&](const ParseError &Each) {
          return wantsConstant(Each) && holds(U.AST.getSourceManager(), Blamed, Each.Loc);
        }))
      Current->Marks.push_back({Init->getSourceRange(), Blamed});
  }

  const Unit &U;
  const DetachedInitialisers &Detached;
  ArrayRef<ParseError> Errors;
  Damage *Current = nullptr;
  /// The outermost expression around the one that is visited.
  const clang::Expr *Root = nullptr;
  bool IsInPattern = false;
  llvm::DenseSet<const clang::Expr *> Marked;
};

/// After a syntax error, Clang may take the wrong brace for a function's last.
bool isBalanced(const SourceText &Source, TokenRange Range) {
  const auto Count = [&](StringRef Brace) {
    return std::ranges::count(ArrayRef(Source.Tokens).slice(Range.Begin, Range.End - Range.Begin),
                              Brace, &Token::Text);
  };
  return Count("{") == Count("}");
}

/// Statements that were dropped must not leave a body that seems to do nothing.
void emptyOfMeaning(ASTContext &AST, const FunctionDecl &F) {
  const SourceRange Range = patternOf(F).getBody()->getSourceRange();
  llvm::SmallVector<clang::Stmt *> Parts{
      RecoveryExpr::Create(AST, AST.DependentTy, Range.getBegin(), Range.getEnd(), {})};
  if (F.getBody() != nullptr)
    Parts.push_back(F.getBody());
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the AST is ours until it is read.
  const_cast<FunctionDecl &>(F).setBody(
      CompoundStmt::Create(AST, Parts, {}, Range.getBegin(), Range.getEnd()));
}

class Recoverer {
public:
  Recoverer(Unit &U, std::vector<ParseError> &Errors, const llvm::DenseSet<TokenIndex> &Loads)
      : U(U), SM(U.AST.getSourceManager()), Errors(Errors), Loads(Loads) {}

  void judge(Damage &D) {
    std::vector<ParseError *> Inside;
    for (ParseError &Each : Errors)
      if (holds(SM, D.Extent, Each.Loc))
        Inside.push_back(&Each);
    const auto IsMarked = [&](const ParseError *Error) {
      return isSemantic(*Error) && llvm::any_of(D.Marks, [&](const Mark &Each) {
               return holds(SM, Each.Blamed, Error->Loc);
             });
    };
    if (D.IsUnbounded || !llvm::all_of(Inside, IsMarked)) {
      D.Marks = {{D.Extent, D.Extent}};
      if (D.IsNeeded || !isBalanced(U.Out.Source, U.Tokens.rangeOf(D.Extent))) {
        insist(D.Extent);
        return;
      }
      for (const FunctionDecl *Each : D.Implicit)
        emptyOfMeaning(U.AST, *Each);
    }
    for (ParseError *Each : Inside)
      Each->IsExcused = true;
    for (const Mark &Each : D.Marks)
      add(Each);
  }

  /// Takes back the excuses that led to some damage.
  void insist(SourceRange Damaged) { Vital.push_back(Damaged); }

  bool finish() {
    bool IsExplained = false;
    for (ParseError &Each : Errors) {
      Each.IsExcused &=
          llvm::none_of(Vital, [&](SourceRange Range) { return holds(SM, Range, Each.Loc); });
      IsExplained |= !Each.IsExcused;
    }
    // Clang says nothing of damage that follows from an earlier error.
    if (!Vital.empty() && !IsExplained)
      for (ParseError &Each : Errors)
        Each.IsExcused = false;
    return Vital.empty() && !IsExplained;
  }

private:
  void add(const Mark &M) {
    const auto Cause = llvm::find_if(
        Errors, [&](const ParseError &Each) { return holds(SM, M.Blamed, Each.Loc); });
    const ParseError &Error = Cause != Errors.end() ? *Cause : Errors.front();
    UnreadCode &Code = U.Unread.emplace_back(UnreadCode{.Text = M.Lost,
                                                        .Tokens = U.Tokens.rangeOf(M.Lost),
                                                        .ErrorAt = Error.Loc,
                                                        .Error = Error.Message.Message});
    for (TokenIndex At = Code.Tokens.Begin; At < Code.Tokens.End; ++At)
      if (const Token &Word = U.Out.Source.Tokens[At]; Word.Kind == TokenKind::Word)
        Code.Words[Word.Text] |= !Loads.contains(At);
    if (llvm::any_of(U.Out.Directives,
                     [&](const Directive &D) { return overlaps(D.Range, Code.Tokens); }))
      insist(M.Blamed);
  }

  Unit &U;
  const SourceManager &SM;
  std::vector<ParseError> &Errors;
  const llvm::DenseSet<TokenIndex> &Loads;
  std::vector<SourceRange> Vital;
};

/// Finds the bodies of compute constructs, in templates too.
class RegionFinder : public UserCodeVisitor {
public:
  explicit RegionFinder(const Unit &U) : UserCodeVisitor(U.Tokens), U(U) {}

  bool VisitIfStmt(const IfStmt *S) override {
    if (const Directive *D = U.directiveOf(S); D != nullptr && D->isCompute())
      Found.push_back(S->getSourceRange());
    return true;
  }

  std::vector<SourceRange> Found;

private:
  const Unit &U;
};

/// Leaves unexcused the errors that the host's compiler finds too. Returns whether it found none.
bool askHost(const HostPreprocessor &Host, std::vector<ParseError> &Errors) {
  const std::optional<std::string> Objections = Host.Objections();
  if (!Objections)
    return true;
  for (ParseError &Each : Errors) {
    const Position &Where = Each.Message.Where;
    Each.IsExcused &= !StringRef(*Objections)
                           .contains(llvm::sys::path::filename(Where.Path).str() + ":" +
                                     std::to_string(Where.Line) + ":");
  }
  if (llvm::all_of(Errors, [](const ParseError &Each) { return Each.IsExcused; })) {
    ParseError Own{{.Where = {Errors.front().Message.Where.Path},
                    .Message = "the host's compiler refuses this file:\n" +
                               StringRef(*Objections).rtrim().str()}};
    Errors.push_back(std::move(Own));
  }
  return false;
}

} // namespace

bool recover(Unit &U, const HostPreprocessor &Host, const DetachedInitialisers &Detached,
             std::vector<ParseError> &Errors) {
  if (!Host.Objections || llvm::any_of(Errors, isLexical))
    return false;
  DamageFinder Finder(U, Detached, Errors);
  Finder.TraverseDecl(U.AST.getTranslationUnitDecl());
  Recoverer Judge(U, Errors, Finder.Loads);
  for (Damage &Each : llvm::make_second_range(Finder.Found))
    Judge.judge(Each);
  RegionFinder Regions(U);
  Regions.TraverseDecl(U.AST.getTranslationUnitDecl());
  for (const SourceRange Each : Regions.Found)
    if (U.unreadIn(Each) != nullptr)
      Judge.insist(Each);
  if (const UnreadCode *Code = findUnseenInstantiation(U)) {
    Judge.insist(Code->ErrorAt);
    for (ParseError &Each : Errors)
      if (Each.Loc == Code->ErrorAt)
        Each.Message.Notes.push_back(
            {.Level = Severity::Note,
             .Where = Each.Message.Where,
             .Message = "this code may instantiate a template that has directives, so the "
                        "translator must read it; move what it cannot read to another function"});
  }
  const bool IsSpared = Judge.finish();
  return llvm::any_of(Errors, [](const ParseError &Each) { return Each.IsExcused; }) &&
         askHost(Host, Errors) && IsSpared;
}

} // namespace acc2cuda
