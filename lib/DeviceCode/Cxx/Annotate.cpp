// Makes a C++ file's routines serve host and device, and keeps its names clear of CUDA's.

#include "../DevicePasses.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Everything in the user's files that annotation depends on, instantiations included.
class Survey : public UserCodeVisitor {
public:
  explicit Survey(const Unit &U) : UserCodeVisitor(U.Tokens), U(U) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    Functions.push_back(F);
    return true;
  }

  bool VisitVarDecl(const VarDecl *Var) override {
    if (Var->isConstexpr() && Var->hasInit() && U.unreadIn(Var->getInit()->getSourceRange()) &&
        !Var->getInit()->isValueDependent() && Var->evaluateValue() == nullptr)
      GccConstants.push_back(Var);
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    if (!isa<UsingDecl, UsingShadowDecl>(D))
      rename(*D, D->getLocation());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    rename(*E->getDecl(), E->getLocation());
    return true;
  }

  bool VisitOverloadExpr(const OverloadExpr *E) override {
    for (const NamedDecl *Candidate : E->decls())
      rename(*Candidate, E->getNameLoc());
    return true;
  }

  bool VisitUsingDecl(const UsingDecl *D) override {
    for (const UsingShadowDecl *Shadow : D->shadows())
      rename(*Shadow->getTargetDecl(), D->getLocation());
    return true;
  }

  bool VisitImaginaryLiteral(const ImaginaryLiteral *E) override {
    if (const std::optional<TokenIndex> At = U.Tokens.indexOf(E->getBeginLoc()))
      Imaginary.emplace(*At, E->getType());
    return true;
  }

  std::vector<const FunctionDecl *> Functions;
  std::map<TokenIndex, QualType> Imaginary;
  /// Those declared `constexpr` whose values only GCC can work out, such as `sqrt(2.0)`.
  std::vector<const VarDecl *> GccConstants;
  /// Where the user's own `min` and `max` are named. The library has others.
  std::set<TokenIndex> OwnMinMax;

private:
  void rename(const NamedDecl &D, SourceLocation Loc) {
    if (D.getIdentifier() == nullptr || (D.getName() != "min" && D.getName() != "max") ||
        !U.Tokens.isUserCode(D.getLocation()))
      return;
    const DeclContext *Scope = D.getDeclContext()->getRedeclContext();
    if (const std::optional<TokenIndex> At = U.Tokens.indexOf(Loc);
        At && (Scope->isTranslationUnit() || (isa<VarDecl>(D) && !Scope->isRecord())))
      OwnMinMax.insert(*At);
  }

  const Unit &U;
};

/// Finds the variables of the function around a region that only sizeof or decltype names there.
class UnevaluatedUses : public ConstDynamicRecursiveASTVisitor {
public:
  UnevaluatedUses(const Unit &U, const Site &In, Editor &Edits)
      : U(U), In(In), Edits(Edits), Text(U.Tokens.rangeOf(In.body()->getSourceRange())) {
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) {
      Evaluated.insert(namedVariable(S));
    });
  }

  /// A kernel declares its function's types again, ahead of its own variables.
  void traverseLocalTypes() {
    IsInLocalType = true;
    for (const Decl *D : In.Region->Owner->decls())
      if (isa<TypedefNameDecl, TagDecl>(D) && !D->isImplicit() &&
          U.Tokens.indexOf(D->getLocation()).value_or(Text.Begin) < Text.Begin)
        TraverseDecl(D);
  }

  bool TraverseIfStmt(const IfStmt *S) override {
    return U.directiveOf(S) != nullptr ? TraverseStmt(S->getElse())
                                       : ConstDynamicRecursiveASTVisitor::TraverseIfStmt(S);
  }

  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc Loc, bool Qualifier) override {
    const auto *Name = dyn_cast<DeclRefExpr>(Loc.getUnderlyingExpr());
    if (Name != nullptr && !isMissing(*Name->getDecl()))
      keepDeclaredType(Loc, *Name->getDecl());
    if (Name == nullptr || !isMissing(*Name->getDecl()))
      return ConstDynamicRecursiveASTVisitor::TraverseDecltypeTypeLoc(Loc, Qualifier);
    replace(Loc.getSourceRange(), "acc2cuda::Named<" + typeOf(*Name->getDecl()) + ">");
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    if (E->isNonOdrUse() == NOUR_Unevaluated && isMissing(*E->getDecl()))
      replace(E->getSourceRange(), "acc2cuda::declared<" + typeOf(*E->getDecl()) + ">()");
    return true;
  }

private:
  void replace(SourceRange Range, std::string Replacement) {
    Edits.addToKernels({.Range = U.Tokens.rangeOf(Range), .Replacement = std::move(Replacement)});
  }

  /// A kernel may have a reference for a variable, or a copy for a reference.
  void keepDeclaredType(DecltypeTypeLoc Loc, const ValueDecl &D) {
    if (IsInLocalType || !isa<VarDecl>(D) ||
        Text.contains(U.Tokens.indexOf(D.getLocation()).value_or(0)))
      return;
    const QualType T = D.getType();
    const bool IsConst =
        T.getNonReferenceType().isConstQualified() && !asWritten(D).getType()->isDependentType();
    Edits.wrap(Loc.getSourceRange(),
               std::string("acc2cuda::Named<") + (IsConst ? "const " : "") +
                   "acc2cuda::Unreferenced<",
               asWritten(D).getType()->isReferenceType() ? "> &>" : ">>");
  }

  bool isMissing(const ValueDecl &D) const {
    const auto *Var = dyn_cast<VarDecl>(&D);
    if (IsInLocalType)
      return Var != nullptr && Var->isLocalVarDeclOrParm() && !isPlainConstant(*Var) &&
             Var->getDeclContext() == In.Region->Owner;
    return Var != nullptr && Var->isLocalVarDeclOrParm() && !Evaluated.contains(Var) &&
           !isPlainConstant(*Var) && !Text.contains(U.Tokens.indexOf(D.getLocation()).value_or(0));
  }

  std::string typeOf(const ValueDecl &D) const {
    Variable Spelt{.Name = D.getNameAsString()};
    spellVariable(U, *In.Region->Owner, D, Spelt);
    // The kernel may have no use for such a type.
    if (!Spelt.TypeIsSpelt && IsInLocalType)
      return "decltype(" + Spelt.Name + ")";
    if (!Spelt.TypeIsSpelt)
      refuse(U, In, In.body()->getBeginLoc(),
             "the region needs the type of '" + Spelt.Name +
                 "' but not its value, and that type is deduced; give it a name with 'using'");
    return (D.getType().isConstQualified() && !D.getType()->isArrayType()
                ? "const acc2cuda::Named<" + Spelt.OnDevice.declare("") + ">"
                : Spelt.OnDevice.declare(""));
  }

  const Unit &U;
  const Site &In;
  Editor &Edits;
  TokenRange Text;
  llvm::DenseSet<const VarDecl *> Evaluated;
  bool IsInLocalType = false;
};

} // namespace

/// The first token after a declaration's template headers and attributes in double brackets.
static std::optional<TokenIndex> firstSpecifier(const Unit &U, const FunctionDecl &F) {
  std::optional<TokenIndex> At = U.Tokens.indexOf(F.getInnerLocStart());
  while (At && U.Out.Source.Tokens[*At].Text == "[")
    At = U.Out.Source.skip(*At);
  return At;
}

static bool isInferred(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return F.isImplicit() || F.getFirstDecl()->isDefaulted() ||
         (Method != nullptr && Method->getParent()->isLambda());
}

/// With SkipsCheck, nvcc is not to mind that the function also calls what only the host has. That
/// is safe only because the call graph has shown that the device never runs those calls.
static void annotate(const Unit &U, const FunctionDecl &Pattern, bool SkipsCheck, Editor &Edits) {
  for (const FunctionDecl *D : Pattern.redecls()) {
    const std::optional<TokenIndex> At = firstSpecifier(U, *D);
    if (!At || isInferred(*D))
      continue;
    std::string Keywords;
    for (const StringRef Keyword : {"__host__", "__device__"})
      if (!hasCudaKeyword(U, *D, Keyword))
        Keywords += Keyword.str() + " ";
    if (SkipsCheck && D->isThisDeclarationADefinition()) {
      const TokenIndex First = firstTokenOf(U, *D);
      Edits.addEverywhere({.Range = {First, First + 1}, .Before = "ACC2CUDA_HOST_CALLS_TOO "});
    }
    if (!Keywords.empty())
      Edits.addEverywhere({.Range = {*At, *At + 1}, .Before = Keywords});
  }
}

static const FunctionDecl *rootOf(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method != nullptr && Method->size_overridden_methods() != 0)
    return rootOf(**Method->begin_overridden_methods());
  return patternOf(F).getFirstDecl();
}

static void annotateRoutines(const Unit &U, const CallGraph &Graph,
                             ArrayRef<const FunctionDecl *> Functions, Editor &Edits) {
  llvm::DenseSet<const FunctionDecl *> Reached;
  for (const Site &Each : Graph.Sites)
    // Clang compiles whatever is called, and need only know what other files share.
    if (Each.Function != nullptr && Each.IsUsers &&
        (!U.isCxxForClang() || isExported(U, *Each.Function)))
      Reached.insert(Each.Function->getFirstDecl());
  for (const FunctionDecl *F : Graph.Imported)
    if (boundName(U, *F).empty())
      Reached.insert(F->getFirstDecl());

  // One text serves every instantiation, and nvcc wants all overriders of a function alike.
  llvm::DenseSet<const FunctionDecl *> Roots;
  for (const FunctionDecl *F : Reached)
    Roots.insert(rootOf(*F));
  llvm::MapVector<const FunctionDecl *, bool> SkipsCheck;
  for (const FunctionDecl *F : Functions)
    if (Roots.contains(rootOf(*F)))
      SkipsCheck[patternOf(*F).getFirstDecl()] |= !U.isCxxForClang() && F->hasBody() &&
                                                  !F->isDependentContext() &&
                                                  !Reached.contains(F->getFirstDecl());
  for (const auto &[Pattern, Skips] : SkipsCheck)
    annotate(U, *Pattern, Skips, Edits);
}

/// Declares the device functions that bind clauses name and this file does not declare.
static void declareBoundRoutines(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  for (const FunctionDecl *F : Graph.Imported) {
    const std::string Bound = boundName(U, *F);
    if (Bound.empty())
      continue;
    const TokenIndex Top = topOf(U, *F->getFirstDecl());
    const auto *Prototype = F->getType()->castAs<FunctionProtoType>();
    Edits.addEverywhere({.Range = {Top, Top + 1},
                         .Before = "extern \"C\" __host__ __device__ " +
                                   spellType(U, QualType(Prototype, 0)).declare(Bound) + "; "});
  }
}

static void renameClashes(const Unit &U, const std::set<TokenIndex> &OwnMinMax, Editor &Edits) {
  std::vector<Token> &Tokens = U.Out.Source.Tokens;
  const auto IsOwnMinMax = [&](TokenIndex At) {
    return OwnMinMax.contains(At) ||
           (llvm::any_of(U.Unread,
                         [&](const UnreadCode &Each) { return Each.Tokens.contains(At); }) &&
            !llvm::is_contained({".", "->", "::"}, StringRef(Tokens[At - 1].Text)));
  };
  for (TokenIndex Index = 0; Index < Tokens.size(); ++Index) {
    const std::string &Word = Tokens[Index].Text;
    if (Tokens[Index].Kind != TokenKind::Word || !isTakenByCuda(Word) ||
        ((Word == "min" || Word == "max") && !IsOwnMinMax(Index)))
      continue;
    const bool IsLibrarys =
        Index > 1 && Tokens[Index - 1].Text == "::" && Tokens[Index - 2].Text == "std";
    const std::string Name = deviceName(U, Word);
    if (Name == Word || IsLibrarys)
      continue;
    Edits.addEverywhere({.Range = {Index, Index + 1}, .Replacement = Name});
    // Host code is also written from the tokens of clauses, to which no edit applies.
    Tokens[Index].Text = Name;
  }
}

/// The table of globals stands at the end of the file, outside every class.
static void exposeStaticMembers(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  for (const Site &Each : Graph.Sites)
    for (const VarDecl *Global : Each.Globals) {
      if (Global->getAccess() != AS_private && Global->getAccess() != AS_protected)
        continue;
      TokenRange Range{firstTokenOf(U, *Global), U.Tokens.rangeOf(Global->getSourceRange()).End};
      while (U.Out.Source.Tokens[Range.End].Text != ";")
        ++Range.End;
      Edits.wrap(TokenRange{Range.Begin, Range.End + 1},
                 "public: ", " " + getAccessSpelling(Global->getAccess()).str() + ":");
    }
}

/// A kernel must spell the types of the variables that it is given.
static void nameUnnamedTypes(const Unit &U, const Site &Region, Editor &Edits) {
  forEachEvaluated(U, Region, [&](const clang::Stmt &S, const clang::Stmt *) {
    const VarDecl *Var = namedVariable(S);
    if (Var == nullptr || Edits.isInRegion(Var->getLocation()))
      return;
    const TagDecl *Tag = leafOf(Var->getType()).getAsTagDecl();
    const TokenIndex At = Tag != nullptr ? U.Tokens.indexOf(Tag->getBeginLoc()).value_or(0) : 0;
    if (Tag != nullptr && !Tag->hasNameForLinkage() &&
        U.Out.Source.Tokens[At].Text == Tag->getKindName())
      Edits.addEverywhere({.Range = {At, At + 1}, .After = " " + tagName(U, *Tag)});
  });
}

/// nvcc takes GNU's `2.0i`, and so the `I` of <complex.h>, for a user-defined literal. Those in
/// routines are lowered with the rest of their arithmetic.
static void respellHostImaginaries(const Unit &U, const CallGraph &Graph,
                                   const std::map<TokenIndex, QualType> &Literals) {
  for (const auto &[At, T] : Literals) {
    const auto IsItsRoutine = [&](const Site &Each) {
      return Each.Function != nullptr && Each.IsUsers &&
             U.Tokens.rangeOf(Each.body()->getSourceRange()).contains(At);
    };
    if (llvm::any_of(Graph.Sites, IsItsRoutine))
      continue;
    std::string Number = U.Out.Source.Tokens[At].Text;
    std::erase_if(Number, [](char Letter) { return StringRef("iIjJ").contains(Letter); });
    U.Out.Device.FileEdits.push_back(
        {.Range = {At, At + 1}, .Replacement = "((" + T.getAsString() + "){0, " + Number + "})"});
  }
}

/// nvcc would refuse the constant. GCC, which comes after it, still folds the value.
static void dropConstexpr(const Unit &U, const VarDecl &Var, Editor &Edits) {
  const TokenRange Head = U.Tokens.rangeOf({Var.getBeginLoc(), Var.getLocation()});
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  const auto Find = [&](StringRef Word) {
    return std::ranges::find(Tokens.begin() + Head.Begin, Tokens.begin() + Head.End, Word,
                             &Token::Text) -
           Tokens.begin();
  };
  const auto At = static_cast<TokenIndex>(Find("constexpr"));
  if (At != Head.End)
    Edits.addEverywhere(
        {.Range = {At, At + 1},
         .Replacement = std::string(Var.isInline() && !Var.isInlineSpecified() ? "inline " : "") +
                        (Find("const") == Head.End ? "const" : "")});
}

/// A kernel's copy of a constant is not const, and so could choose another overload.
static void keepConstArguments(const Unit &U, const Site &In, Editor &Edits) {
  const auto KeepConst = [&](const clang::Expr *Argument) {
    if (Argument == nullptr || !Argument->isGLValue())
      return;
    const clang::Expr *Root = Argument->IgnoreParenImpCasts();
    while (isa<MemberExpr>(Root) && !cast<MemberExpr>(Root)->isArrow())
      Root = cast<MemberExpr>(Root)->getBase()->IgnoreParenImpCasts();
    const VarDecl *Var = isa<DeclRefExpr>(Root) ? namedVariable(*Root) : nullptr;
    if (Var != nullptr && Root->getType().isConstQualified() && !Root->getType()->isArrayType() &&
        !Var->getType()->isReferenceType() && !isPlainConstant(*Var) &&
        !Edits.isInRegion(Var->getLocation()))
      Edits.wrap(Root->getSourceRange(), "acc2cuda::as_const(", ")");
  };
  forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
    if (F == nullptr || isLibraryFunction(U, *F) || !Edits.isInRegion(Call->getExprLoc()) ||
        F->getDeclContext()->getRedeclContext()->lookup(F->getDeclName()).isSingleResult())
      return;
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      KeepConst(Member->getImplicitObjectArgument());
    llvm::for_each(Call->arguments(), KeepConst);
  });
}

void prepareCxx(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  if (Graph.Sites.empty())
    return;
  Survey Found(U);
  Found.TraverseDecl(U.AST.getTranslationUnitDecl());
  declareBoundRoutines(U, Graph, Edits);
  annotateRoutines(U, Graph, Found.Functions, Edits);
  exposeStaticMembers(U, Graph, Edits);
  renameClashes(U, Found.OwnMinMax, Edits);
  if (!U.isCxxForClang())
    respellHostImaginaries(U, Graph, Found.Imaginary);
  for (const VarDecl *Each : Found.GccConstants)
    dropConstexpr(U, *Each, Edits);
  for (const Site &Each : Graph.Sites) {
    if (Each.Region == nullptr)
      continue;
    UnevaluatedUses Unevaluated(U, Each, Edits);
    Unevaluated.TraverseStmt(Each.body());
    Unevaluated.traverseLocalTypes();
    nameUnnamedTypes(U, Each, Edits);
    keepConstArguments(U, Each, Edits);
  }
  hoistClosures(U, Graph, Edits);
}

} // namespace acc2cuda
