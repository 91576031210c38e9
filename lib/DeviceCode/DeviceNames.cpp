// The names that variables, types and functions have in device code.

#include "DeviceNames.h"

#include "Library.h"

using namespace clang;

namespace acc2cuda {

/// The words of C++, and the macros of the headers that a kernels' file includes, that a C program
/// is free to use as names.
static bool isReservedInCxx(StringRef Name) {
  static const llvm::StringSet<> Words = wordsOf(
      "alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class "
      "co_await co_return co_yield compl concept const_cast consteval constexpr constinit decltype "
      "delete dynamic_cast explicit export false friend inline mutable namespace new noexcept not "
      "not_eq nullptr operator or or_eq private protected public reinterpret_cast requires "
      "restrict static_assert static_cast template this thread_local throw true try typeid "
      "typename typeof "
      "using virtual wchar_t xor xor_eq BIG_ENDIAN BUFSIZ BYTE_ORDER EOF HUGE_VAL INFINITY "
      "LITTLE_ENDIAN MAXFLOAT M_E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_SQRT2 NAN RAND_MAX SNAN linux "
      "unix");
  return Words.contains(Name);
}

/// Whether the user's C++ declares at file scope a name that CUDA's headers declare there too.
static bool clashesWithCuda(const Unit &U, const IdentifierInfo &Name) {
  if (!isTakenByCuda(Name.getName()))
    return false;
  const auto Found = U.AST.getTranslationUnitDecl()->lookup(&Name);
  return !Found.empty() && llvm::all_of(Found, [&](const NamedDecl *D) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    return U.Tokens.isUserCode(D->getLocation()) && !isa<UsingShadowDecl, UsingDecl>(D) &&
           (Function == nullptr || !isLibraryFunction(U, *Function));
  });
}

std::string deviceName(const Unit &U, StringRef Name) {
  const auto Found = U.AST.Idents.find(Name);
  if (Found == U.AST.Idents.end() || Found->getValue()->getTokenID() != tok::identifier)
    return Name.str();
  const bool IsTaken = U.Out.IsCxx ? clashesWithCuda(U, *Found->getValue()) : isReservedInCxx(Name);
  std::string Free = Name.str();
  while (IsTaken && U.AST.Idents.find(Free) != U.AST.Idents.end())
    Free += '_';
  return Free;
}

std::string tagName(const Unit &U, const TagDecl &Tag) {
  const TagDecl &First = *Tag.getCanonicalDecl();
  const NamedDecl *Namer = &First;
  if (First.getIdentifier() == nullptr && First.getTypedefNameForAnonDecl() != nullptr)
    Namer = First.getTypedefNameForAnonDecl();
  const IdentifierInfo *Name = Namer->getIdentifier();

  // C keeps tags apart from typedef names, and a local one from the file's. C++ has one scope here.
  const auto IsOtherType = [&](const NamedDecl *D) {
    const auto *Other = dyn_cast<TypeDecl>(D);
    return Other != nullptr && (Namer != &First || !isa<TagDecl>(Other)) &&
           !ASTContext::hasSameType(U.AST.getTypeDeclType(Other),
                                    U.AST.getCanonicalTagType(&First));
  };
  if (Name != nullptr && First.getParentFunctionOrMethod() == nullptr &&
      llvm::none_of(U.AST.getTranslationUnitDecl()->lookup(Name), IsOtherType))
    return deviceName(U, Name->getName());
  const unsigned Number = U.Tokens.indexOf(First.getLocation()).value_or(First.getID());
  return (Name != nullptr ? Name->getName().str() : "unnamed") + "_" + std::to_string(Number);
}

std::string boundName(const Unit &U, const FunctionDecl &F) {
  const Directive *Routine = U.routineOf(F);
  const Clause *Bind = Routine != nullptr ? Routine->find(ClauseKind::Bind) : nullptr;
  if (Bind == nullptr || Bind->Names.empty() || Bind->Names.front() == F.getNameAsString())
    return "";
  return Bind->Names.front();
}

std::string hostName(const Unit &U, const VarDecl &V) {
  if (!U.Out.IsCxx)
    return V.getNameAsString();
  const std::string Name = deviceName(U, V.getName());
  if (const auto *Class = dyn_cast<CXXRecordDecl>(V.getDeclContext()))
    return typeName(U, U.AST.getCanonicalTagType(Class)) + "::" + Name;
  PrintingPolicy Policy = U.AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  V.printNestedNameSpecifier(Stream, Policy);
  Text += Name;
  if (const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(&V))
    printTemplateArgumentList(Stream, Instance->getTemplateArgs().asArray(), Policy);
  return Text;
}

std::string symbolOf(const Unit &U, const VarDecl &V) {
  std::string Symbol;
  for (const char Letter : hostName(U, V) + "_device")
    if (Letter == '-')
      Symbol += "minus";
    else if (llvm::isAlnum(Letter) || !Symbol.ends_with('_'))
      Symbol += llvm::isAlnum(Letter) ? Letter : '_';
  // Two underscores in a row are kept apart from one, so that no two globals share a symbol.
  if (V.getName().contains("__") || V.getName().ends_with("_"))
    Symbol += std::to_string(V.getName().size());
  // So are `grid::step_x`, `grid_step::x` and `grid_step_x`.
  if (const std::string Name = hostName(U, V);
      Name.find("::") != std::string::npos &&
      (Name.find('_') != std::string::npos ||
       U.AST.Idents.find(StringRef(Symbol).rsplit("_device").first) != U.AST.Idents.end()))
    Symbol +=
        "_" + std::to_string(U.Tokens.indexOf(V.getCanonicalDecl()->getLocation()).value_or(0));
  while (U.AST.Idents.find(Symbol) != U.AST.Idents.end())
    Symbol += "_address";
  return Symbol;
}

} // namespace acc2cuda
