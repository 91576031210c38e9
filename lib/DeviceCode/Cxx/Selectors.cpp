// Tests a type by its name. One of the user's may be declared after the template, or have no name,
// and is tested by its build, and by name only where another has the same.

#include "Selectors.h"

#include "../DeviceNames.h"
#include "../Library.h"

using namespace clang;

namespace acc2cuda {
namespace {

class UserTypeFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit UserTypeFinder(const Unit &U) : U(U) {}

  bool VisitTagType(const TagType *T) override {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(T->getDecl());
    return !U.Tokens.isUserCode(T->getDecl()->getLocation()) &&
           (Instance == nullptr ||
            TraverseTemplateArguments(Instance->getTemplateArgs().asArray()));
  }

private:
  const Unit &U;
};

} // namespace

static bool hasUserType(const Unit &U, QualType T) { return !UserTypeFinder(U).TraverseType(T); }

/// What acc2cuda::type_code gives for a canonical type.
static uint64_t codeOf(const ASTContext &AST, QualType T) {
  const auto Append = [&](QualType Inner, unsigned Digit) {
    return (codeOf(AST, Inner) * 10) + Digit;
  };
  if (T.isConstQualified()) {
    Qualifiers Others;
    const QualType Bare = AST.getUnqualifiedArrayType(T, Others);
    Others.removeConst();
    return Append(AST.getQualifiedType(Bare, Others), 4);
  }
  if (T->isReferenceType() || (T->isPointerType() && !T.isVolatileQualified()))
    return Append(T->getPointeeType(), T->isPointerType() ? 5 : 6);
  if (isStdClass(T, "vector"))
    return Append(cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl())
                      ->getTemplateArgs()[0]
                      .getAsType(),
                  3);
  if (T->isIncompleteType() || T->isFunctionType())
    return 0;
  return (AST.getTypeSizeInChars(T).getQuantity() * 10) + (T->isStructureOrClassType() ? 1 : 2);
}

static std::string sameType(const Unit &U, const std::string &Parameter, QualType T) {
  return "acc2cuda::detail::Same<" + Parameter + ", " +
         (hasUserType(U, T) ? typeName(U, T) : T.getAsString(U.AST.getPrintingPolicy())) +
         ">::value";
}

bool addSelectors(const Unit &U, TokenIndex Top, ArrayRef<TemplateParameter> Parameters,
                  ArrayRef<TemplateArgument> Arguments, ArrayRef<ArrayRef<TemplateArgument>> All,
                  std::vector<std::string> &Tests) {
  const auto HasName = [&](QualType T) {
    return !hasUserType(U, T) || (!hasStandIn(T) && isNameableAt(U, T, Top));
  };
  for (const auto [Index, Argument] : llvm::enumerate(Arguments.take_front(Parameters.size()))) {
    const std::string &Name = Parameters[Index].Argument;
    if (Name.empty())
      continue;
    if (Argument.getKind() == TemplateArgument::Integral) {
      Tests.push_back("(long long)" + Name + " == " + llvm::toString(Argument.getAsIntegral(), 10));
      continue;
    }
    if (Argument.getKind() != TemplateArgument::Type)
      return false;
    const QualType T = Argument.getAsType().getCanonicalType();
    if (!hasUserType(U, T)) {
      Tests.push_back(sameType(U, Name, T));
      continue;
    }
    const uint64_t Code = codeOf(U.AST, T);
    Tests.push_back("acc2cuda::type_code<" + Name + ">() == " + std::to_string(Code) + "U");
    for (const ArrayRef<TemplateArgument> Other : All) {
      if (Index >= Other.size() || Other[Index].getKind() != TemplateArgument::Type)
        continue;
      const QualType Rival = Other[Index].getAsType().getCanonicalType();
      if (Rival == T || Rival->isDependentType() || codeOf(U.AST, Rival) != Code)
        continue;
      if (HasName(T)) {
        Tests.back() = sameType(U, Name, T);
        break;
      }
      if (HasName(Rival))
        Tests.push_back("!" + sameType(U, Name, Rival));
    }
  }
  return true;
}

} // namespace acc2cuda
