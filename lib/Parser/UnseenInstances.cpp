// Follows names from code that Clang could not read to the templates that hold directives.

#include "Recovery.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Whether an object of this type can bring in a template's code that nothing names.
bool mayHaveGenericMembers(QualType T) {
  while (!T.isNull() && (T->isAnyPointerType() || T->isReferenceType() || T->isArrayType()))
    T = T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType() : T->getPointeeType();
  if (T.isNull())
    return true;
  if (const auto *Function = T->getAs<FunctionProtoType>())
    return mayHaveGenericMembers(Function->getReturnType()) ||
           llvm::any_of(Function->param_types(), mayHaveGenericMembers);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return T->isDependentType() || T->isUndeducedType() ||
         (Class != nullptr && (Class->isLambda() || isa<ClassTemplateSpecializationDecl>(Class) ||
                               (Class->hasDefinition() && !Class->isCLike())));
}

class TemplateFinder : public UserCodeVisitor {
public:
  explicit TemplateFinder(const Unit &U) : UserCodeVisitor(U.Tokens), U(U) {}

  struct Template {
    /// Empty for an operator, a constructor and the like, which code calls without naming them.
    StringRef Name;
    TokenRange Text;
  };

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (F->isDependentContext() && F->doesThisDeclarationHaveABody())
      Templates.push_back(
          {F->getIdentifier() != nullptr && !F->isVirtualAsWritten() && !F->hasAttr<OverrideAttr>()
               ? F->getName()
               : "",
           U.Tokens.rangeOf(F->getSourceRange())});
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *E) override {
    if (E->isGenericLambda())
      Templates.push_back({"", U.Tokens.rangeOf(E->getSourceRange())});
    return true;
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    QualType T;
    if (const auto *Value = dyn_cast<ValueDecl>(D))
      T = Value->getType();
    else if (const auto *Named = dyn_cast<TypeDecl>(D))
      T = U.AST.getTypeDeclType(Named);
    if (!T.isNull() && D->getIdentifier() != nullptr && !isa<TemplateTypeParmDecl>(D) &&
        mayHaveGenericMembers(T))
      Objects.push_back(D);
    return true;
  }

  std::vector<Template> Templates;
  /// What has, or is, a type with such members.
  std::vector<const NamedDecl *> Objects;

private:
  const Unit &U;
};

class Leads {
public:
  explicit Leads(const Unit &U) : U(U), Found(U) {
    Found.TraverseDecl(U.AST.getTranslationUnitDecl());
    for (size_t Before = 0;
         std::exchange(Before, Found.Templates.size()) != Found.Templates.size();)
      std::erase_if(Found.Templates, [&](const TemplateFinder::Template &Each) {
        const auto IsInside = [&](const Directive &D) { return Each.Text.contains(D.Range); };
        if (llvm::none_of(U.Out.Directives, IsInside) && !leadsOn(Each.Text))
          return false;
        HasNameless |= Each.Name.empty();
        Names.insert(Each.Name);
        return true;
      });
  }

  /// Whether some text may use a template that has directives, or that uses such a one.
  bool leadsOn(TokenRange Text) const {
    llvm::StringSet<> Words;
    for (TokenIndex At = Text.Begin; At < Text.End; ++At)
      Words.insert(U.Out.Source.Tokens[At].Text);
    const auto IsMeant = [&](const NamedDecl *D) {
      const auto *Owner = dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod());
      return Words.contains(D->getName()) &&
             (Owner == nullptr || overlaps(U.Tokens.rangeOf(Owner->getSourceRange()), Text));
    };
    return llvm::any_of(Names.keys(), [&](StringRef Name) { return Words.contains(Name); }) ||
           (HasNameless && (Words.contains("this") || llvm::any_of(Found.Objects, IsMeant)));
  }

private:
  const Unit &U;
  TemplateFinder Found;
  llvm::StringSet<> Names;
  bool HasNameless = false;
};

} // namespace

const UnreadCode *findUnseenInstantiation(const Unit &U) {
  if (!U.Out.IsCxx)
    return nullptr;
  const Leads Templates(U);
  const auto Found = llvm::find_if(
      U.Unread, [&](const UnreadCode &Each) { return Templates.leadsOn(Each.Tokens); });
  return Found != U.Unread.end() ? &*Found : nullptr;
}

} // namespace acc2cuda
