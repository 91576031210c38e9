// Keeps calls such as `abs(x)` and `sqrt(x)` on the function that the host's compiler chooses.
//
// With only <cmath> or <cstdlib>, the global namespace has C's `abs(int)` and `sqrt(double)`. nvcc
// reads <math.h>, <stdlib.h> and CUDA's own headers before every file, and they add an overload for
// each type. That holds for all of the file, so host code is edited too.

#include "../DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static bool gainsOverloads(const FunctionDecl &F) {
  return F.getIdentifier() != nullptr &&
         (isMath(F.getName()) || llvm::is_contained({"abs", "div", "nexttoward"}, F.getName()));
}

/// Whether the call's unqualified name finds F together with the global namespace's functions.
static bool competesWithGlobals(const DeclRefExpr &Name, const FunctionDecl &F) {
  const DeclContext *Scope = F.getDeclContext()->getRedeclContext();
  const auto Nominates = [&](const UsingDirectiveDecl *Using) {
    return Using->getNominatedNamespace()->Equals(Scope);
  };
  return Scope->isTranslationUnit() ||
         (!Name.hasQualifier() &&
          llvm::any_of(F.getTranslationUnitDecl()->using_directives(), Nominates));
}

namespace {

class CallFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit CallFinder(const Unit &U) : U(U) { ShouldVisitTemplateInstantiations = true; }

  /// Of the system's headers, only what the program uses of other libraries than C++'s own matters.
  bool TraverseDecl(const Decl *D) override {
    if (D != nullptr && !isa<TranslationUnitDecl>(D) && !U.Tokens.isUserCode(D->getLocation())) {
      const SourceManager &SM = U.AST.getSourceManager();
      if ((isa<FunctionDecl>(D) && !D->isUsed()) ||
          SM.getFilename(SM.getFileLoc(D->getLocation())).contains("/c++/"))
        return true;
    }
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitLambdaExpr(const LambdaExpr *E) override {
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        TraverseStmt(Instance->getBody());
    return true;
  }

  bool VisitCastExpr(const CastExpr *E) override {
    if (E->getCastKind() == CK_FloatingCast &&
        E->getType()->isSpecificBuiltinType(BuiltinType::Float))
      RoundedToFloat.insert(E->getSubExpr()->IgnoreParens());
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *F = Call->getDirectCallee();
    const auto *Name = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    if (F == nullptr || Name == nullptr || !gainsOverloads(*F))
      return true;
    const bool IsFromC = F->isExternC() && isLibraryFunction(U, *F);
    for (const clang::Expr *Argument : Call->arguments())
      note(*Call, *Argument, IsFromC && wouldStray(*Call, *Argument));

    const auto IsNumber = [](const clang::Expr *Each) {
      return Each->getType()->isArithmeticType();
    };
    const auto IsReal = [](const clang::Expr *Each) {
      return Each->getType()->isRealFloatingType();
    };
    Choice &Callee = Callees[U.Tokens.rangeOf(Name->getSourceRange())];
    Callee.Types.insert(F->getPrimaryTemplate() != nullptr ? "template" : "function");
    if (F->getPrimaryTemplate() != nullptr && !isLibraryFunction(U, *F) &&
        !Name->hasExplicitTemplateArgs() && competesWithGlobals(*Name, *F) &&
        llvm::all_of(Call->arguments(), IsNumber) &&
        (F->getName() == "abs" || llvm::any_of(Call->arguments(), IsReal)))
      Callee.Strays = Call;
    return true;
  }

  void edit(Editor &Edits) const {
    for (const auto &[Range, Each] : Arguments)
      if (const std::string Type = Each.Types.empty() ? "" : *Each.Types.begin();
          canEdit(Range, Each))
        Edits.addEverywhere(
            {.Range = Range,
             .Before = (Each.MayBeClass ? "acc2cuda::converted<" + Type + ">" : Type) + "(",
             .After = ")"});
    // A function that is no template would win over the user's template.
    for (const auto &[Range, Each] : Callees)
      if (canEdit(Range, Each))
        Edits.addEverywhere({.Range = Range, .After = "<>"});
  }

  /// Such a call in UnreadCode may be missing from the AST, with nothing known of its argument.
  void refuseUnread(const UnreadCode &Code) const {
    const std::vector<Token> &Tokens = U.Out.Source.Tokens;
    for (TokenIndex At = Code.Tokens.Begin; At + 1 < Code.Tokens.End; ++At) {
      const std::string &Name = Tokens[At].Text;
      if (Tokens[At + 1].Text != "(" || Tokens[At - 2].Text == "std" ||
          llvm::is_contained({".", "->"}, StringRef(Tokens[At - 1].Text)) ||
          Callees.contains({At, At + 1}) || Callees.contains({At - 1, At + 1}))
        continue;
      const auto *Only = U.AST.getTranslationUnitDecl()
                             ->lookup(&U.AST.Idents.get(Name))
                             .find_first<FunctionDecl>();
      if (Only != nullptr && gainsOverloads(*Only) &&
          U.AST.getTranslationUnitDecl()->lookup(Only->getDeclName()).isSingleResult() &&
          U.AST.getTranslationUnitDecl()->using_directives().empty())
        needClang(U, At,
                  "nvcc may choose another '" + Name +
                      "' than the host's compiler here; write 'std::" + Name +
                      "', or include <math.h> and <stdlib.h>");
    }
  }

private:
  /// What one piece of text comes to, over all instantiations. Text that is not the user's has an
  /// empty range.
  struct Choice {
    /// A call that nvcc would take elsewhere.
    const CallExpr *Strays = nullptr;
    std::set<std::string> Types;
    bool MayBeClass = false;
  };

  /// Whether another overload would take this argument as it is, and give another result.
  bool wouldStray(const CallExpr &Call, const clang::Expr &Argument) const {
    const QualType From = Argument.IgnoreImpCasts()->getType();
    const QualType To = Argument.getType();
    if (!From->isArithmeticType() || ASTContext::hasSameUnqualifiedType(From, To))
      return false;
    const StringRef Name = Call.getDirectCallee()->getName();
    if (To->isIntegerType())
      return (Name == "abs" || Name == "div") && !U.AST.isPromotableIntegerType(From);
    return From->isRealFloatingType() && !(From->isSpecificBuiltinType(BuiltinType::Float) &&
                                           isExact(Name) && RoundedToFloat.contains(&Call));
  }

  void note(const CallExpr &Call, const clang::Expr &Argument, bool Strays) {
    Choice &Found = Arguments[U.Tokens.rangeOf(Argument.getSourceRange())];
    if (Argument.IgnoreImpCasts()->getType()->isArithmeticType())
      Found.Types.insert(Argument.getType().getCanonicalType().getUnqualifiedType().getAsString());
    else
      Found.MayBeClass = true;
    if (Strays)
      Found.Strays = &Call;
  }

  /// Reports a choice that needs an edit and cannot have one.
  bool canEdit(TokenRange Range, const Choice &Each) const {
    if (Each.Strays == nullptr)
      return false;
    const std::string Name = Each.Strays->getDirectCallee()->getNameAsString();
    const std::string Problem =
        "nvcc would choose another '" + Name + "' than the host's compiler ";
    if (Range.empty()) {
      const SourceManager &SM = U.AST.getSourceManager();
      needClang(U, U.Out.Directives.front().Range.Begin,
                Problem + "at " + SM.getFileLoc(Each.Strays->getBeginLoc()).printToString(SM) +
                    "; include <math.h> and <stdlib.h> before that header");
      return false;
    }
    const auto IsAround = [&](const Directive &D) { return D.Range.contains(Range); };
    if (Each.Types.size() == 1 && llvm::none_of(U.Out.Directives, IsAround))
      return true;
    needClang(U, Range.Begin, Problem + "here; write 'std::" + Name + "', or convert the argument");
    return false;
  }

  const Unit &U;
  std::map<TokenRange, Choice> Arguments;
  std::map<TokenRange, Choice> Callees;
  llvm::DenseSet<const clang::Expr *> RoundedToFloat;
};

} // namespace

void keepHostOverloads(const Unit &U, Editor &Edits) {
  CallFinder Finder(U);
  Finder.TraverseDecl(U.AST.getTranslationUnitDecl());
  Finder.edit(Edits);
  for (const UnreadCode &Each : U.Unread)
    Finder.refuseUnread(Each);
}

} // namespace acc2cuda
