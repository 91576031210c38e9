// Declares the host compiler's built-in functions, and keeps one error from causing others.

#include "HostLookup.h"

#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace acc2cuda {

/// Reads a type as GCC prints it, such as `const __vector(2) long long int*`.
static QualType readType(const ASTContext &AST, StringRef Text) {
  Text = Text.trim();
  const auto Derived = [&](auto Make) {
    const QualType Inner = readType(AST, Text);
    return Inner.isNull() ? Inner : Make(Inner);
  };
  if (Text.consume_back("*"))
    return Derived([&](QualType T) { return AST.getPointerType(T); });
  if (Text.consume_front("const "))
    return Derived([](QualType T) { return T.withConst(); });
  if (Text.consume_front("volatile "))
    return Derived([](QualType T) { return T.withVolatile(); });
  if (Text.consume_front("__complex__ "))
    return Derived([&](QualType T) { return AST.getComplexType(T); });
  if (unsigned Length = 0; Text.consume_front("__vector(") && !Text.consumeInteger(10, Length) &&
                           Text.consume_front(")"))
    return Derived([&](QualType T) { return AST.getVectorType(T, Length, VectorKind::Generic); });
  const llvm::StringMap<QualType> Numbers = {{"void", AST.VoidTy},
                                             {"bool", AST.BoolTy},
                                             {"char", AST.CharTy},
                                             {"signed char", AST.SignedCharTy},
                                             {"unsigned char", AST.UnsignedCharTy},
                                             {"short int", AST.ShortTy},
                                             {"short unsigned int", AST.UnsignedShortTy},
                                             {"int", AST.IntTy},
                                             {"unsigned int", AST.UnsignedIntTy},
                                             {"long int", AST.LongTy},
                                             {"long unsigned int", AST.UnsignedLongTy},
                                             {"long long int", AST.LongLongTy},
                                             {"long long unsigned int", AST.UnsignedLongLongTy},
                                             {"_Float16", AST.Float16Ty},
                                             {"float", AST.FloatTy},
                                             {"double", AST.DoubleTy},
                                             {"long double", AST.LongDoubleTy},
                                             {"__float128", AST.Float128Ty}};
  return Numbers.lookup(Text);
}

QualType hostTypeOf(const ASTContext &AST, const HostPreprocessor &Host, StringRef Name) {
  const std::string Printed = Host.TypeOf ? Host.TypeOf(Name.str()) : "";
  StringRef Text = Printed;
  Text.consume_back(" noexcept");
  if (!Text.consume_back(")"))
    return {};
  // The only other parentheses are a vector's.
  size_t Open = Text.find('(');
  while (Open != StringRef::npos && Text.take_front(Open).ends_with("__vector"))
    Open = Text.find('(', Open + 1);
  llvm::SmallVector<QualType> Types{readType(AST, Text.take_front(Open))};
  if (const StringRef Parameters = Text.substr(Open + 1); !Parameters.empty())
    for (const StringRef Each : llvm::split(Parameters, ','))
      Types.push_back(readType(AST, Each));
  if (llvm::is_contained(Types, QualType()))
    return {};
  return AST.getFunctionType(Types.front(), ArrayRef(Types).drop_front(), {});
}

namespace {

class HostBuiltins : public ExternalSemaSource {
public:
  HostBuiltins(ASTContext &AST, const HostPreprocessor &Host) : AST(AST), Host(Host) {}

  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    IdentifierInfo *Name = Result.getLookupName().getAsIdentifierInfo();
    if (Name == nullptr || Name->getBuiltinID() != 0 || Result.isForRedeclaration() ||
        Result.getLookupKind() != Sema::LookupOrdinaryName ||
        llvm::none_of(std::array{"__builtin_", "_mm", "_m_"},
                      [&](StringRef Start) { return Name->getName().starts_with(Start); }))
      return false;
    const auto [Entry, IsNew] = Declared.try_emplace(Name);
    if (IsNew)
      Entry->second = declare(*Name);
    if (Entry->second != nullptr)
      Result.addDecl(Entry->second);
    return Entry->second != nullptr;
  }

  /// A name that the host's compiler knows is no slip of the pen, and must not become another.
  TypoCorrection CorrectTypo(const DeclarationNameInfo &, int, Scope *, CXXScopeSpec *,
                             CorrectionCandidateCallback &, DeclContext *, bool,
                             const ObjCObjectPointerType *) override {
    if (Host.Objections && !Host.Objections())
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the options are our own.
      const_cast<LangOptions &>(AST.getLangOpts()).SpellChecking = false;
    return {};
  }

private:
  FunctionDecl *declare(IdentifierInfo &Name) const {
    const QualType T = hostTypeOf(AST, Host, Name.getName());
    if (T.isNull())
      return nullptr;
    auto *F = FunctionDecl::Create(AST, AST.getTranslationUnitDecl(), {}, {}, &Name, T,
                                   /*TInfo=*/nullptr, SC_Extern);
    llvm::SmallVector<ParmVarDecl *> Parameters;
    for (const QualType Each : T->castAs<FunctionProtoType>()->param_types()) {
      Parameters.push_back(
          ParmVarDecl::Create(AST, F, {}, {}, nullptr, Each, nullptr, SC_None, nullptr));
      Parameters.back()->setScopeInfo(0, Parameters.size() - 1);
    }
    F->setParams(Parameters);
    F->setImplicit();
    return F;
  }

  ASTContext &AST;
  const HostPreprocessor &Host;
  llvm::DenseMap<const IdentifierInfo *, FunctionDecl *> Declared;
};

} // namespace

void declareHostBuiltins(Sema &Sema, const HostPreprocessor &Host) {
  Sema.addExternalSource(llvm::makeIntrusiveRefCnt<HostBuiltins>(Sema.getASTContext(), Host));
}

static void detachInitialisers(Sema &Sema, DetachedInitialisers &Detached) {
  for (Decl *Each : Sema.getCurScope()->decls())
    if (auto *Var = dyn_cast<VarDecl>(Each); Var != nullptr && !Var->isInvalidDecl() &&
                                             !isa<ParmVarDecl>(Var) && !Var->isTemplated() &&
                                             Var->hasInit() && Var->getInit()->containsErrors()) {
      Detached[Var] = Var->getInit();
      Var->setInit(new (Sema.getASTContext()) OpaqueValueExpr(
          Var->getInit()->getEndLoc(), Var->getType().getNonReferenceType(),
          Var->getType()->isReferenceType() ? VK_LValue : VK_PRValue));
    }
}

// A declarator is complete once the parser asks for the token after its comma or semicolon.
void detachBadInitialisers(Sema &Sema, TokenRecorder &Tokens, const ErrorCollector &Errors,
                           DetachedInitialisers &Detached) {
  Tokens.watch([&, Handled = size_t{0}, Previous = tok::unknown](const clang::Token &Tok) mutable {
    if (Handled != Errors.Errors.size() && (Previous == tok::semi || Previous == tok::comma)) {
      detachInitialisers(Sema, Detached);
      if (Previous == tok::semi)
        Handled = Errors.Errors.size();
    }
    Previous = Tok.getKind();
  });
}

} // namespace acc2cuda
