// Swaps Clang's predefined macros for the host compiler's in all files but the toolchain's own.

#include "HostMacros.h"

#include "HostLookup.h"

#include "clang/Lex/MacroArgs.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Clang first learns each of the host's macros under a name that begins so.
constexpr StringRef HostPrefix = "ACC2CUDA_HOST_MACRO_";

/// Stands for a type-generic built-in function that only the host's compiler has. Like most of
/// those, it gives a value of its first argument's type. No device can call it.
constexpr StringRef ForeignBuiltin = R"(
void __builtin_of_host_compiler(int, ...);
#define ACC2CUDA_FIRST_OF(first, ...) first
#define ACC2CUDA_FOREIGN_BUILTIN(...) \
  (__builtin_of_host_compiler(0 __VA_OPT__(,) __VA_ARGS__), ACC2CUDA_FIRST_OF(__VA_ARGS__,) + 0)
)";

/// What the C library's <complex.h> defines for GCC, and may not for Clang.
constexpr StringRef ComplexMakers = R"(
#define ACC2CUDA_CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define ACC2CUDA_CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define ACC2CUDA_CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))
)";

StringRef leadingName(StringRef Text) {
  return Text.take_while([](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; });
}

/// The compilers agree on what these say of types and spell it differently. Clang's headers define
/// macros that need Clang's spelling.
bool describesType(StringRef Name) {
  static const llvm::Regex Names("^__(U?INT|SIZE_|PTRDIFF|WCHAR|WINT|SIG_ATOMIC|L?LONG|SHRT|SCHAR|"
                                 "BOOL|FLT|L?DBL|DECIMAL|CHAR(8|16|32)_|CLANG_ATOMIC|seg_)");
  return Names.match(Name) && !Name.contains("_FAST");
}

class MacroSwapper : public PPCallbacks {
public:
  MacroSwapper(Preprocessor &PP, const ASTContext &AST, const HostPreprocessor &Host,
               std::function<bool(SourceLocation)> IsUserCode)
      : PP(PP), SM(PP.getSourceManager()), AST(AST), Host(Host), IsUserCode(std::move(IsUserCode)),
        HostIsGcc(isGcc(Host)) {}

  /// This follows FileChanged, from which the recorder learns whose file it is.
  void LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    const SourceLocation Loc = SM.getLocForStartOfFile(File);
    // The predefined macros are all known once their text gives way to a file.
    HasStarted |= File == PP.getPredefinesFileID();
    if (!HasStarted || File == PP.getPredefinesFileID())
      return;
    if (Hidden.empty())
      findDifferences(Loc);
    if (!Toolchains.contains(File)) {
      const bool IsToolchains =
          SrcMgr::isSystem(Kind) && !IsUserCode(Loc) && belongsToToolchain(File);
      Toolchains[File] = IsToolchains;
    }
    const bool IsUsers = !Toolchains.lookup(File);
    if (std::exchange(ShowsHost, IsUsers) != IsUsers)
      for (auto &[Name, Other] : Hidden)
        define(Name, std::exchange(Other, PP.getMacroInfo(Name)), Loc);
    if (IsUsers && HostIsGcc && PP.getLangOpts().C11 && infoOf("_Complex_I") != nullptr)
      for (const StringRef Name : {"CMPLX", "CMPLXF", "CMPLXL"})
        if (IdentifierInfo *Maker = PP.getIdentifierInfo(Name); !Maker->hadMacroDefinition())
          define(Maker, infoOf("ACC2CUDA_" + Name), Loc);
    if (IsUsers && Scanned.insert(File).second)
      defineForeignBuiltins(SM.getBufferData(File), Loc);
  }

  /// A feature test is a macro of one token, which becomes the answer just before it is expanded.
  void MacroExpands(const clang::Token &Name, const MacroDefinition &Definition, SourceRange,
                    const MacroArgs *Arguments) override {
    MacroInfo *Info = Definition.getMacroInfo();
    if (!FeatureTestMacros.contains(Info) || Arguments == nullptr)
      return;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the macro is our own.
    auto &Value = const_cast<clang::Token &>(Info->getReplacementToken(0));
    PP.CreateString(answer(Name, *Arguments), Value);
  }

private:
  MacroInfo *infoOf(const llvm::Twine &Name) const {
    return PP.getMacroInfo(PP.getIdentifierInfo(Name.str()));
  }

  /// Whether a system header is Clang's, CUDA's or a standard library's, and so must know who reads
  /// it. Other libraries share their folders, so this goes by the notice at the top.
  bool belongsToToolchain(FileID File) const {
    const StringRef Notice = SM.getBufferData(File).take_front(1024);
    return Toolchains.lookup(SM.getFileID(SM.getIncludeLoc(File))) ||
           SM.getFilename(SM.getLocForStartOfFile(File)).contains("/c++/") ||
           Notice.contains("GNU C Library") || Notice.contains("Part of the LLVM Project") ||
           Notice.contains_insensitive("NVIDIA Corporation");
  }

  void define(IdentifierInfo *Name, MacroInfo *Info, SourceLocation Loc) const {
    if (Info != nullptr)
      PP.appendDefMacroDirective(Name, Info, Loc);
    else if (Name->hasMacroDefinition())
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Loc));
  }

  void findDifferences(SourceLocation Loc) {
    llvm::StringSet<> Names;
    for (const std::string &Definition : Host.Macros)
      Names.insert(leadingName(Definition));
    for (const auto &Entry : PP.macros())
      if (!Entry.first->getName().starts_with("ACC2CUDA_"))
        Names.insert(Entry.first->getName());
    for (const StringRef Name : Names.keys()) {
      const MacroInfo *Clangs = infoOf(Name);
      MacroInfo *Hosts = infoOf(HostPrefix + Name);
      // From these the C library makes the FP_FAST_FMA and __STDC_IEC_559__ that programs test.
      if (Name.starts_with("__FP_FAST_FMA") || Name.starts_with("__GCC_IEC_559"))
        define(PP.getIdentifierInfo(Name), Hosts, Loc);
      else if (Clangs == nullptr ||
               (!Clangs->isBuiltinMacro() &&
                SM.isWrittenInBuiltinFile(Clangs->getDefinitionLoc()) && !describesType(Name) &&
                (Hosts == nullptr || !Hosts->isIdenticalTo(*Clangs, PP, /*Syntactically=*/true))))
        Hidden[PP.getIdentifierInfo(Name)] = Hosts;
    }
    for (const char *Test : FeatureTests)
      FeatureTestMacros.insert(Hidden[PP.getIdentifierInfo(Test)] = infoOf(HostPrefix + Test));
  }

  /// Question is a text that the host's preprocessor turns into a number.
  const std::string &ask(const std::string &Question) {
    const auto [Entry, IsNew] = Answers.try_emplace(Question);
    if (IsNew) {
      const std::string Text = Host.Expand(Question);
      const StringRef Digits = StringRef(Text).ltrim().take_while(llvm::isDigit);
      Entry->second = Digits.empty() ? "0" : Digits;
    }
    return Entry->second;
  }

  std::string spell(const clang::Token *Next) const {
    std::string Text;
    for (; Next->isNot(tok::eof); ++Next)
      Text += (Next->hasLeadingSpace() && !Text.empty() ? " " : "") + PP.getSpelling(*Next);
    return Text;
  }

  std::string answer(const clang::Token &Test, const MacroArgs &Arguments) {
    const StringRef Name = Test.getIdentifierInfo()->getName();
    const clang::Token *Operand = Arguments.getUnexpArgument(0);
    if (Operand->is(tok::identifier) && Operand->getIdentifierInfo()->hasMacroDefinition())
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it only fills a cache.
      Operand = const_cast<MacroArgs &>(Arguments).getPreExpArgument(0, PP).data();
    const std::string Question = (Name + "(" + spell(Operand) + ")").str();
    if (Name != "__has_include")
      return ask(Question);
    const StringRef Asker = SM.getFilename(SM.getExpansionLoc(Test.getLocation()));
    llvm::SmallString<128> Beside = llvm::sys::path::parent_path(Asker);
    llvm::sys::path::append(Beside, StringRef(spell(Operand)).trim('"'));
    if (Operand->is(tok::string_literal) && PP.getFileManager().getOptionalFileRef(Beside))
      return "1";
    return ask("#if " + Question + "\n1\n#endif\n");
  }

  void defineForeignBuiltins(StringRef Text, SourceLocation Loc) {
    while (!(Text = Text.substr(Text.find("__builtin_"))).empty()) {
      const StringRef Word = leadingName(Text);
      Text = Text.drop_front(Word.size());
      IdentifierInfo *Name = PP.getIdentifierInfo(Word);
      if (Text.ltrim().starts_with("(") && Name->getTokenID() == tok::identifier &&
          Name->getBuiltinID() == 0 && !Name->hadMacroDefinition() &&
          !Word.starts_with("__builtin_ia32_") &&
          ask(("__has_builtin(" + Word + ")").str()) != "0" && hostTypeOf(AST, Host, Word).isNull())
        define(Name, infoOf("ACC2CUDA_FOREIGN_BUILTIN"), Loc);
    }
  }

  Preprocessor &PP;
  const SourceManager &SM;
  const ASTContext &AST;
  const HostPreprocessor &Host;
  std::function<bool(SourceLocation)> IsUserCode;
  bool HostIsGcc;
  /// For each macro on which the compilers differ, the definition that is not in force, or null.
  llvm::DenseMap<IdentifierInfo *, MacroInfo *> Hidden;
  llvm::DenseSet<const MacroInfo *> FeatureTestMacros;
  llvm::StringMap<std::string> Answers;
  llvm::DenseSet<FileID> Scanned;
  llvm::DenseMap<FileID, bool> Toolchains;
  bool HasStarted = false;
  bool ShowsHost = false;
};

} // namespace

static std::optional<unsigned> valueOf(const HostPreprocessor &Host, StringRef Name) {
  for (const StringRef Definition : Host.Macros)
    if (unsigned Value = 0; leadingName(Definition) == Name &&
                            llvm::to_integer(Definition.drop_front(Name.size()).trim(), Value))
      return Value;
  return std::nullopt;
}

bool isGcc(const HostPreprocessor &Host) {
  return valueOf(Host, "__GNUC__") && !valueOf(Host, "__clang__");
}

bool predatesC23Enumerators(const HostPreprocessor &Host) {
  return isGcc(Host) ? *valueOf(Host, "__GNUC__") < 13
                     : valueOf(Host, "__clang_major__").value_or(20) < 20;
}

void showHostMacros(Preprocessor &PP, const ASTContext &AST, const HostPreprocessor &Host,
                    std::function<bool(SourceLocation)> IsUserCode) {
  if (Host.Macros.empty())
    return;
  std::string Added = (ForeignBuiltin + ComplexMakers).str();
  for (const std::string &Definition : Host.Macros)
    Added += ("#define " + HostPrefix + Definition + "\n").str();
  for (const std::string &Test : Host.Tests)
    Added += ("#define " + HostPrefix + Test + "(...) 0\n").str();
  // After the first line, which names the text `<built-in>`.
  std::string Predefines = PP.getPredefines();
  PP.setPredefines(Predefines.insert(Predefines.find('\n') + 1, Added));
  PP.addPPCallbacks(std::make_unique<MacroSwapper>(PP, AST, Host, std::move(IsUserCode)));
}

} // namespace acc2cuda
