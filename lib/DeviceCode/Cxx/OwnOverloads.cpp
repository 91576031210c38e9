// Keeps a program's own `round(float)`, and its like, apart from the overloads that nvcc declares
// before every file.

#include "../DevicePasses.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool clashesWithNvcc(const Unit &U, const FunctionDecl &F) {
  if (F.getIdentifier() == nullptr || F.getNumParams() == 0 || F.isExternC() ||
      F.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
      !F.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      !U.Tokens.isUserCode(F.getFirstDecl()->getLocation()))
    return false;
  const auto AllAre = [&](BuiltinType::Kind Kind) {
    return llvm::all_of(F.parameters(), [&](const ParmVarDecl *P) {
      return P->getType().getNonReferenceType()->isSpecificBuiltinType(Kind);
    });
  };
  if (F.getName() == "abs")
    return F.getParamDecl(0)->getType().getNonReferenceType()->isArithmeticType();
  return isMath(F.getName()) && (AllAre(BuiltinType::Float) || AllAre(BuiltinType::LongDouble));
}

class NameFinder : public UserCodeVisitor {
public:
  explicit NameFinder(const Unit &U) : UserCodeVisitor(U.Tokens), U(U) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override { return note(*F, F->getLocation()); }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    const auto *F = dyn_cast<FunctionDecl>(E->getDecl());
    return F == nullptr || note(*F, E->getLocation());
  }

  /// For each name of a function, whether it means one that clashes, over all instantiations.
  std::map<TokenIndex, std::set<bool>> Meanings;

private:
  bool note(const FunctionDecl &F, SourceLocation Loc) {
    if (F.getIdentifier() != nullptr && (isMath(F.getName()) || F.getName() == "abs"))
      if (const std::optional<TokenIndex> At = U.Tokens.indexOf(Loc))
        Meanings[*At].insert(clashesWithNvcc(U, F));
    return true;
  }

  const Unit &U;
};

} // namespace

void renameOwnOverloads(const Unit &U, Editor &Edits) {
  NameFinder Finder(U);
  Finder.TraverseDecl(U.AST.getTranslationUnitDecl());
  for (const auto &[At, Clashes] : Finder.Meanings) {
    const std::string &Name = U.Out.Source.Tokens[At].Text;
    if (!Clashes.contains(true))
      continue;
    const auto IsAround = [&](const Directive &D) { return D.Range.contains(At); };
    if (Clashes.size() == 1 && llvm::none_of(U.Out.Directives, IsAround))
      Edits.addEverywhere({.Range = {At, At + 1}, .Replacement = "ACC2CUDA_OWN(" + Name + ")"});
    else
      needClang(U, At,
                "nvcc would choose CUDA's '" + Name +
                    "' here, and not the program's; give that another name");
  }
}

} // namespace acc2cuda
