// Finds the lambdas and local classes that reach a device, and what they take from their functions.

#include "LocalTypes.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// The types local to host functions that a type is made from.
class LocalTypes : public ConstDynamicRecursiveASTVisitor {
public:
  LocalTypes(const CallGraph &Graph, const Editor &Edits) : Edits(Edits) {
    for (const Site &Each : Graph.Sites)
      OnDevice.insert(Each.Function);
  }

  bool VisitTagType(const TagType *T) override {
    add(*T->getDecl()->getDefinitionOrSelf());
    return true;
  }

  void addType(QualType T) { TraverseType(T.getCanonicalType()); }

  void addArguments(const DeclContext *Scope) {
    for (; Scope != nullptr; Scope = Scope->getParent()) {
      const auto *F = dyn_cast<FunctionDecl>(Scope);
      if (F != nullptr && F->getTemplateSpecializationArgs() != nullptr)
        TraverseTemplateArguments(F->getTemplateSpecializationArgs()->asArray());
      if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
        TraverseTemplateArguments(Instance->getTemplateArgs().asArray());
    }
  }

  void add(const TagDecl &Tag) {
    const auto *Class = dyn_cast<CXXRecordDecl>(&Tag);
    const auto *Owner = dyn_cast_or_null<FunctionDecl>(Tag.getParentFunctionOrMethod());
    if (Owner == nullptr && (Class == nullptr || !Class->isLambda())) {
      addArguments(&Tag);
      return;
    }
    if (Edits.isInRegion(Tag.getLocation()) || (Owner != nullptr && OnDevice.contains(Owner)))
      return;
    if (const auto *Outer = dyn_cast<TagDecl>(Tag.getDeclContext()))
      add(*Outer);
    else if (Found.insert(&Tag) && Class != nullptr)
      for (const FieldDecl *Member : Class->fields())
        addType(Member->getType());
  }

  llvm::SetVector<const TagDecl *> Found;

private:
  const Editor &Edits;
  llvm::DenseSet<const FunctionDecl *> OnDevice;
};

class BorrowingFinder : public ConstDynamicRecursiveASTVisitor {
public:
  BorrowingFinder(const Unit &U, TokenRange Text) : U(U), Text(Text) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Loc) override { return use(*Loc.getDecl()); }
  bool VisitTagTypeLoc(TagTypeLoc Loc) override { return use(*Loc.getDecl()); }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    const ValueDecl &D = *E->getDecl();
    if (isa<EnumConstantDecl>(D))
      return use(*cast<EnumDecl>(D.getDeclContext()));
    if (isa<VarDecl, BindingDecl>(D) && E->isNonOdrUse() != NOUR_Unevaluated && !InPattern &&
        !Loads.contains(E))
      Found.Written.insert(D.getName());
    if (!E->refersToEnclosingVariableOrCapture() || E->isNonOdrUse() != NOUR_None)
      use(D);
    return true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *E) override {
    if (E->getCastKind() == CK_LValueToRValue)
      Loads.insert(E->getSubExpr()->IgnoreParens());
    return true;
  }

  bool VisitMemberExpr(const MemberExpr *E) override {
    if (E->isImplicitAccess() && E->getMemberDecl()->isCXXInstanceMember())
      Found.ImplicitMembers.push_back(E);
    return true;
  }

  bool VisitCXXThisExpr(const CXXThisExpr *E) override {
    if (!E->isImplicit())
      Found.Selves.push_back(E);
    return true;
  }

  bool TraverseLambdaCapture(const LambdaExpr *Lambda, const LambdaCapture *Capture,
                             const clang::Expr *Init) override {
    if (Lambda->isInitCapture(Capture))
      return ConstDynamicRecursiveASTVisitor::TraverseLambdaCapture(Lambda, Capture, Init);
    if (Capture->capturesVariable())
      Found.Recaptured.insert(Capture->getCapturedVar()->getName());
    return true;
  }

  /// A generic lambda's own text does not yet show how it uses a variable.
  bool InPattern = false;
  Borrowings Found;

private:
  bool use(const NamedDecl &D) {
    const std::optional<TokenIndex> At = U.Tokens.indexOf(D.getLocation());
    if (!At || Text.contains(*At) || !D.getDeclContext()->isFunctionOrMethod() ||
        isa<FunctionDecl>(D) || D.isTemplateParameter() || !Found.Locals.emplace(*At, &D).second)
      return true;
    const auto *Var = dyn_cast<VarDecl>(&D);
    if (isa<TypedefNameDecl>(D) || (Var != nullptr && isPlainConstant(*Var)))
      TraverseDecl(&D);
    return true;
  }

  const Unit &U;
  TokenRange Text;
  llvm::DenseSet<const clang::Expr *> Loads;
};

} // namespace

bool isClosure(const TagDecl &Tag) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Tag);
  return Class != nullptr && Class->isLambda();
}

std::string hoistedStem(const Unit &U, const TagDecl &Tag) {
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(Tag.getParentFunctionOrMethod());
  const IdentifierInfo *Function =
      Owner != nullptr ? outermostFunction(*Owner).getIdentifier() : nullptr;
  return (Function != nullptr ? Function->getName().str() + "_" : "") +
         (isClosure(Tag) ? "lambda_" : "local_") +
         std::to_string(
             U.Out.Source.position(U.Tokens.indexOf(Tag.getBeginLoc()).value_or(0)).Line);
}

const LambdaExpr *LambdaIndex::find(const TagDecl &Closure) {
  const DeclContext *Scope = Closure.getDeclContext();
  if (!Searched.insert(Scope).second)
    return Lambdas.lookup(&Closure);
  if (const auto *Owner = dyn_cast<FunctionDecl>(Scope))
    search(Owner->getBody());
  else if (Scope->isFileContext())
    for (const Decl *Sibling : Scope->decls())
      if (const auto *Var = dyn_cast<VarDecl>(Sibling))
        search(Var->getInit());
  return Lambdas.lookup(&Closure);
}

TokenRange LambdaIndex::textOf(const TagDecl &Tag) {
  const LambdaExpr *Lambda = isClosure(Tag) ? find(Tag) : nullptr;
  return U.Tokens.rangeOf(Lambda != nullptr ? Lambda->getSourceRange() : Tag.getSourceRange());
}

void LambdaIndex::search(const clang::Stmt *S) {
  forEachPart(S, [&](const clang::Stmt &Part) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&Part))
      Lambdas[Lambda->getLambdaClass()] = Lambda;
  });
}

Borrowings borrowingsOf(const Unit &U, ArrayRef<const TagDecl *> Instances, LambdaIndex &Lambdas) {
  BorrowingFinder Finder(U, Lambdas.textOf(*Instances.front()));
  for (const TagDecl *Tag : Instances) {
    if (!isClosure(*Tag)) {
      Finder.TraverseDecl(Tag);
      continue;
    }
    const CXXMethodDecl *Call = cast<CXXRecordDecl>(Tag)->getLambdaCallOperator();
    llvm::SmallVector<const FunctionDecl *> Bodies{Call};
    if (const FunctionTemplateDecl *Generic = Call->getDescribedFunctionTemplate())
      llvm::append_range(Bodies, Generic->specializations());
    for (const FunctionDecl *Each : Bodies) {
      Finder.InPattern = Each->isDependentContext();
      Finder.TraverseTypeLoc(Each->getTypeSourceInfo()->getTypeLoc(), true);
      Finder.TraverseStmt(Each->getBody());
    }
  }
  return std::move(Finder.Found);
}

/// The first word in a range that is a name and no member's, or the range's end.
static TokenIndex findName(const Unit &U, TokenRange Text, StringRef Name) {
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  while (!Text.empty() &&
         (Tokens[Text.Begin].Text != Name ||
          llvm::is_contained({".", "->", "::"}, StringRef(Tokens[Text.Begin - 1].Text))))
    ++Text.Begin;
  return Text.Begin;
}

std::vector<std::string> packsNamedBy(const Unit &U, const LambdaExpr &Lambda) {
  const TokenRange Body = U.Tokens.rangeOf(Lambda.getBody()->getSourceRange());
  llvm::StringSet<> Hidden;
  std::vector<std::string> Names;
  for (const auto *F = cast<FunctionDecl>(Lambda.getCallOperator()); F != nullptr;
       F = dyn_cast_or_null<FunctionDecl>(F->getParentFunctionOrMethod()))
    for (const ParmVarDecl *Each : patternOf(*F).getDefinition()->parameters())
      if (Hidden.insert(Each->getName()).second && F != Lambda.getCallOperator() &&
          Each->isParameterPack() && findName(U, Body, Each->getName()) != Body.End)
        Names.push_back(Each->getNameAsString());
  return Names;
}

bool capturesPackByReference(const Unit &U, const LambdaExpr &Lambda, StringRef Name) {
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  const TokenRange List = U.Tokens.rangeOf(Lambda.getIntroducerRange());
  const TokenIndex At = findName(U, List, Name);
  if (At == List.End)
    return Lambda.getCaptureDefault() != LCD_ByCopy;
  return Tokens[At - (Tokens[At - 1].Text == "..." ? 2 : 1)].Text == "&";
}

std::vector<const TagDecl *> localTypesOnDevice(const Unit &U, const CallGraph &Graph,
                                                const Editor &Edits, LambdaIndex &Lambdas) {
  LocalTypes Needed(Graph, Edits);
  for (const Site &Each : Graph.Sites) {
    if (Each.Region != nullptr)
      Needed.addArguments(Each.Region->Owner);
    else if (const auto *Method = dyn_cast<CXXMethodDecl>(Each.Function);
             Method != nullptr && Each.IsUsers && Method->getParent()->isLambda())
      Needed.add(*Method->getParent());
  }
  std::vector<const TagDecl *> Result;
  for (size_t Next = 0; Next < Needed.Found.size(); ++Next) {
    const TagDecl *Tag = Needed.Found[Next];
    if (!U.Tokens.isUserCode(Tag->getLocation()))
      continue;
    Result.push_back(Tag);
    for (const auto &Local : borrowingsOf(U, Tag, Lambdas).Locals)
      if (const auto *Other = dyn_cast<TagDecl>(Local.second))
        Needed.add(*Other->getDefinitionOrSelf());
  }
  return Result;
}

} // namespace acc2cuda
