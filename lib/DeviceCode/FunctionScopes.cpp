// Works out where a function's kernels can stand, and what they must be told about its scope.

#include "Cxx/Selectors.h"
#include "DeviceNames.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// The function itself, or the one whose body holds the lambda.
const FunctionDecl &outsideLambdas(const FunctionDecl &F) {
  const FunctionDecl *Result = &F;
  while (const auto *Method = dyn_cast<CXXMethodDecl>(Result)) {
    const auto *Outer = dyn_cast<FunctionDecl>(Method->getParent()->getDeclContext());
    if (!Method->getParent()->isLambda() || Outer == nullptr)
      break;
    Result = Outer;
  }
  return *Result;
}

const Decl &atNamespaceScope(const Decl &D) {
  const Decl *Result = &D;
  while (!Result->getLexicalDeclContext()->getRedeclContext()->isFileContext())
    Result = cast<Decl>(Result->getLexicalDeclContext());
  const auto *Closure = dyn_cast<CXXRecordDecl>(Result);
  if (Closure == nullptr || !Closure->isLambda())
    return *Result;
  // A lambda in the initialiser of a global belongs to that global.
  const SourceManager &SM = D.getASTContext().getSourceManager();
  for (const Decl *Sibling : Result->getLexicalDeclContext()->decls())
    if (isa<VarDecl>(Sibling) &&
        SM.isPointWithin(Closure->getLocation(), Sibling->getBeginLoc(), Sibling->getEndLoc()))
      return *Sibling;
  return *Result;
}

std::vector<TemplateParameter> describe(const Unit &U, const TemplateParameterList &List) {
  std::vector<TemplateParameter> Result;
  for (const NamedDecl *Parameter : List) {
    if (Parameter->isImplicit())
      continue;
    TokenRange Range = U.Tokens.rangeOf(Parameter->getSourceRange());
    // Clang's range leaves out the namespace of a concept.
    if (const auto *Constrained = dyn_cast<TemplateTypeParmDecl>(Parameter);
        Constrained != nullptr && Constrained->getTypeConstraint() != nullptr)
      Range.Begin =
          U.Tokens.indexOf(Constrained->getTypeConstraint()->getConceptReference()->getBeginLoc())
              .value_or(Range.Begin);
    for (TokenIndex Index = Range.Begin; Index < Range.End; ++Index)
      if (U.Out.Source.Tokens[Index].Text == "=")
        Range.End = Index;
    const bool IsNamed = Parameter->getIdentifier() != nullptr;
    Result.push_back(
        {U.Out.Source.spell(Range),
         Parameter->getNameAsString() + (IsNamed && Parameter->isParameterPack() ? "..." : "")});
  }
  return Result;
}

void addMemberNames(const CXXRecordDecl &Class, std::set<std::string> &Names) {
  for (const Decl *Member : Class.decls()) {
    if (const auto *Named = dyn_cast<NamedDecl>(Member))
      Names.insert(Named->getNameAsString());
    if (const auto *Enum = dyn_cast<EnumDecl>(Member))
      for (const EnumConstantDecl *Constant : Enum->enumerators())
        Names.insert(Constant->getNameAsString());
  }
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const CXXRecordDecl *Inherited = Base.getType()->getAsCXXRecordDecl();
        Inherited != nullptr && Inherited->hasDefinition())
      addMemberNames(*Inherited->getDefinition(), Names);
  if (const auto *Outer = dyn_cast<CXXRecordDecl>(Class.getDeclContext()))
    addMemberNames(*Outer, Names);
}

/// The class of a member function, or the one that defines a friend.
const CXXRecordDecl *classAround(const FunctionDecl &F) {
  return dyn_cast<CXXRecordDecl>(isa<CXXMethodDecl>(F) ? F.getDeclContext()
                                                       : F.getLexicalDeclContext());
}

OwningClass describeClass(const Unit &U, const FunctionDecl &Method) {
  const CXXRecordDecl *Class = classAround(Method);
  if (const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern())
    Class = Pattern;
  OwningClass Result{.Name = Class->getNameAsString(),
                     .ClosingBrace = U.Tokens.indexOf(Class->getBraceRange().getEnd()).value_or(0),
                     .DefinesFunction = Method.getLexicalDeclContext()->isRecord(),
                     .ThisIsConst =
                         isa<CXXMethodDecl>(Method) && cast<CXXMethodDecl>(Method).isConst()};
  std::shared_ptr<std::set<std::string>> &Names = U.MemberNames[Class];
  if (Names == nullptr) {
    Names = std::make_shared<std::set<std::string>>();
    addMemberNames(*Class, *Names);
  }
  Result.MemberNames = Names;
  if (Result.DefinesFunction)
    return Result;
  TokenRange Qualifier = U.Tokens.rangeOf(Method.getQualifierLoc().getSourceRange());
  --Qualifier.End;
  Result.QualifiedName = U.Out.Source.spell(Qualifier);
  for (unsigned Index = 0; Index < Method.getNumTemplateParameterLists(); ++Index)
    Result.TemplateParameters.push_back(describe(U, *Method.getTemplateParameterList(Index)));
  return Result;
}

void addNamespaces(const FunctionDecl &F, FunctionScope &Result) {
  const DeclContext *Lexical = atNamespaceScope(F).getLexicalDeclContext();
  for (const DeclContext *Inner = F.getEnclosingNamespaceContext();
       !Inner->Encloses(Lexical->getEnclosingNamespaceContext());
       Inner = Inner->getParent()->getEnclosingNamespaceContext()) {
    Result.Open.insert(0, "namespace " + cast<NamespaceDecl>(Inner)->getNameAsString() + " {\n");
    Result.Close += "}\n";
  }
  const auto *Linkage = dyn_cast<LinkageSpecDecl>(Lexical);
  if (Linkage != nullptr && !Linkage->hasBraces())
    Lexical = Lexical->getLexicalParent();
  if (Lexical->isExternCContext()) {
    Result.Open.insert(0, "extern \"C++\" {\n");
    Result.Close += "}\n";
  }
}

std::optional<LocalDeclaration> describeLocal(const Unit &U, const FunctionDecl &Owner,
                                              const Decl &D) {
  // An instantiation of an enumeration does not know where its braces are.
  if (const auto *Enum = dyn_cast<EnumDecl>(&D);
      Enum != nullptr && Enum->getInstantiatedFromMemberEnum() != nullptr)
    return describeLocal(U, Owner, *Enum->getInstantiatedFromMemberEnum());
  LocalDeclaration Result{.Range = U.Tokens.rangeOf(D.getSourceRange()), .Packing = packingOf(D)};
  const auto *Named = dyn_cast<NamedDecl>(&D);
  if (Named != nullptr && !isa<UsingDirectiveDecl>(D))
    Result.Names = {Named->getNameAsString(), deviceName(U, Named->getNameAsString())};
  if (const auto *Tag = dyn_cast<TagDecl>(&D); Tag != nullptr && !Tag->hasNameForLinkage())
    Result.Names.push_back(tagName(U, *Tag));
  if (const auto *Enum = dyn_cast<EnumDecl>(&D))
    for (const EnumConstantDecl *Constant : Enum->enumerators())
      Result.Names.push_back(Constant->getNameAsString());
  if (const auto *Var = dyn_cast<VarDecl>(&D)) {
    if (!isPlainConstant(*Var))
      return std::nullopt;
    Variable Spelt{.Name = Result.Names.back()};
    spellVariable(U, Owner, *Var, Spelt);
    Result.Prefix =
        (Var->isConstexpr() ? "constexpr " : "const ") +
        (Spelt.TypeIsSpelt ? Spelt.OnDevice.declare(Spelt.Name) : "auto " + Spelt.Name) + " = ";
    Result.Range = U.Tokens.rangeOf(Var->getAnyInitializer()->getSourceRange());
    return Result;
  }
  // The kernels' file of a C file declares every struct at its top, and spells out local typedefs.
  if (!U.Out.IsCxx && !(isa<EnumDecl>(D) && cast<EnumDecl>(D).isFreeStanding()))
    return std::nullopt;
  const auto *Alias = dyn_cast<TypedefNameDecl>(&D);
  if (Alias != nullptr && Alias->getUnderlyingType()->isVariablyModifiedType())
    return std::nullopt;
  // It hides the overloads outside the function.
  if (const auto *F = dyn_cast<FunctionDecl>(&D);
      F != nullptr && F->getBuiltinID() == 0 &&
      U.Tokens.isUserCode(F->getFirstDecl()->getLocation())) {
    Result.Prefix = "__host__ __device__ ";
    return Result;
  }
  if (isa<TypedefNameDecl, TagDecl, UsingDecl, UsingDirectiveDecl, NamespaceAliasDecl>(D))
    return Result;
  return std::nullopt;
}

void addLocals(const Unit &U, const FunctionDecl &Owner, const clang::Stmt &S, TokenRange Scope,
               std::vector<LocalDeclaration> &Locals) {
  // A directive's marker is an `if` too, and declares nothing.
  if (isa<CompoundStmt, ForStmt, CXXForRangeStmt, IfStmt, WhileStmt, SwitchStmt>(S) &&
      U.directiveOf(&S) == nullptr)
    Scope = U.Tokens.rangeOf(S.getSourceRange());
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    for (const Decl *D : Declarations->decls()) {
      std::optional<LocalDeclaration> Local = describeLocal(U, Owner, *D);
      if (!Local || Local->Range.empty())
        continue;
      // An `extern` constant has its value's text elsewhere.
      Local->Scope = {std::max(Local->Range.End, U.Tokens.rangeOf(D->getSourceRange()).End),
                      Scope.End};
      // `typedef struct {...} A, *B;` is one declaration of all its names.
      if (!Locals.empty() && Local->Range.contains(Locals.back().Range)) {
        llvm::append_range(Local->Names, Locals.back().Names);
        Local->Packing = Locals.back().Packing;
        Locals.pop_back();
      }
      Locals.push_back(std::move(*Local));
    }
  for (const clang::Stmt *Child : S.children())
    if (Child != nullptr)
      addLocals(U, Owner, *Child, Scope, Locals);
}

std::string selectorOf(const Unit &U, const FunctionDecl &Instance, const FunctionDecl &Pattern) {
  const TokenIndex Top = topOf(U, Pattern);
  std::vector<std::string> Tests;
  if (const TemplateArgumentList *Arguments = Instance.getTemplateSpecializationArgs();
      Arguments != nullptr && Pattern.getDescribedFunctionTemplate() != nullptr) {
    std::vector<ArrayRef<TemplateArgument>> All;
    for (const FunctionDecl *Each : Instance.getPrimaryTemplate()->specializations())
      if (Each->getTemplateSpecializationArgs() != nullptr)
        All.push_back(Each->getTemplateSpecializationArgs()->asArray());
    if (!addSelectors(U, Top,
                      describe(U, *Pattern.getDescribedFunctionTemplate()->getTemplateParameters()),
                      Arguments->asArray(), All, Tests))
      return "";
  }
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Instance.getDeclContext());
  const auto *Written = dyn_cast<CXXRecordDecl>(Pattern.getDeclContext());
  if (Class != nullptr && Written != nullptr && Written->getDescribedTemplateParams() != nullptr) {
    const unsigned Lists = Pattern.getNumTemplateParameterLists();
    const TemplateParameterList *List = Lists > 0 ? Pattern.getTemplateParameterList(Lists - 1)
                                                  : Written->getDescribedTemplateParams();
    std::vector<ArrayRef<TemplateArgument>> All;
    for (const ClassTemplateSpecializationDecl *Each :
         Class->getSpecializedTemplate()->specializations())
      All.push_back(Each->getTemplateInstantiationArgs().asArray());
    if (!addSelectors(U, Top, describe(U, *List), Class->getTemplateInstantiationArgs().asArray(),
                      All, Tests))
      return "";
  }
  return llvm::join(Tests, " && ");
}

} // namespace

TokenIndex firstTokenOf(const Unit &U, const Decl &D) {
  SourceLocation Begin = D.getBeginLoc();
  if (const TemplateDecl *Template = D.getDescribedTemplate())
    Begin = Template->getBeginLoc();
  TokenIndex Index = U.Tokens.indexOf(Begin).value_or(0);
  const auto EndsDirective = [&](TokenIndex End) {
    const auto Found = std::ranges::lower_bound(
        U.Out.Directives, End, {}, [](const Directive &Each) { return Each.Range.End; });
    return Found != U.Out.Directives.end() && Found->Range.End == End;
  };
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  while (Index > 0 && !EndsDirective(Index) &&
         Tokens[Index - 1].Place.File == Tokens[Index].Place.File &&
         !llvm::is_contained({";", "{", "}", ":"}, StringRef(Tokens[Index - 1].Text)))
    --Index;
  return Index;
}

TokenIndex topOf(const Unit &U, const Decl &D) { return firstTokenOf(U, atNamespaceScope(D)); }

FunctionScope describeScope(const Unit &U, const FunctionDecl &F) {
  const FunctionDecl &Instance = outsideLambdas(F);
  const FunctionDecl &Outer = patternOf(Instance);
  FunctionScope Result{.Top = topOf(U, Outer)};
  Result.Name = Outer.getIdentifier() != nullptr ? Outer.getNameAsString() : "operator";
  Result.Selector = selectorOf(U, Instance, Outer);
  if (U.Out.IsCxx)
    addNamespaces(Outer, Result);
  if (const FunctionTemplateDecl *Template = Outer.getDescribedFunctionTemplate())
    Result.TemplateParameters = describe(U, *Template->getTemplateParameters());
  llvm::erase_if(Result.TemplateParameters,
                 [](const TemplateParameter &Each) { return Each.Argument.empty(); });
  addLocals(U, F, *Instance.getBody(), {}, Result.Locals);

  if (classAround(Outer) == nullptr || classAround(Outer)->isLambda())
    return Result;
  Result.Class = describeClass(U, Outer);
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(Outer))
    Result.Name = isa<CXXConstructorDecl>(Outer) ? "construct" : "destroy";
  Result.Name.insert(0, Result.Class->Name + "_");
  const CXXRecordDecl &Class = *classAround(Outer);
  if (Class.isLocalClass() != nullptr || Class.getIdentifier() == nullptr)
    Result.Obstacle = "CUDA cannot launch a kernel for a member of a local or unnamed class; "
                      "define the class by name at namespace scope";
  else if (Class.getAccess() == AS_private || Class.getAccess() == AS_protected)
    Result.Obstacle = "CUDA cannot launch a kernel for a member of a private nested class; make '" +
                      Result.Class->Name + "' public";
  return Result;
}

} // namespace acc2cuda
