// Makes `target` a macro just after `if`, and gives the user's files macros that keep both sides.

#include "IfTarget.h"

#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// For any compiler but NVIDIA's, <nv/target> drops one side in the preprocessor. Its conditions
/// expand to names such as `__NV_IS_HOST`.
constexpr StringRef Definitions = R"(
#define ACC2CUDA_IN_PARSER 1
#define ACC2CUDA_IF_TARGET(...) (ACC2CUDA_IS_TARGET(__VA_ARGS__))
#define ACC2CUDA_OUR_target(...) ACC2CUDA_IF_TARGET(__VA_ARGS__)
#define ACC2CUDA_WHEN(name) if (ACC2CUDA_IS_TARGET(::nv::target::ACC2CUDA_SET##name))
#define ACC2CUDA_SET__NV_IS_HOST is_host
#define ACC2CUDA_SET__NV_IS_DEVICE is_device
#define ACC2CUDA_SET__NV_ANY_TARGET any_target
#define ACC2CUDA_SET__NV_NO_TARGET no_target
#define ACC2CUDA_SIDE(...) { _NV_REMOVE_PAREN(__VA_ARGS__) }
#define ACC2CUDA_OUR_NV_IF_TARGET(set, code, ...) \
  { ACC2CUDA_WHEN(set) ACC2CUDA_SIDE(code) __VA_OPT__(else ACC2CUDA_SIDE(__VA_ARGS__)) }
#define ACC2CUDA_OUR_NV_IF_ELSE_TARGET(...) ACC2CUDA_OUR_NV_IF_TARGET(__VA_ARGS__)
#define ACC2CUDA_OUR_NV_DISPATCH_TARGET(...) { ACC2CUDA_CHOICE0(__VA_ARGS__) }
)";

constexpr StringRef Dispatchers[] = {"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"};

std::string definitions() {
  constexpr unsigned MostChoices = 16;
  std::string Text = Definitions.str();
  for (unsigned Index = 0; Index < MostChoices; ++Index)
    Text += llvm::formatv("#define ACC2CUDA_CHOICE{0}(set, code, ...) ACC2CUDA_WHEN(set) "
                          "ACC2CUDA_SIDE(code) __VA_OPT__(else ACC2CUDA_CHOICE{1}(__VA_ARGS__))\n",
                          Index, Index + 1);
  for (const unsigned SM :
       {35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 103, 110, 120})
    Text += llvm::formatv(
        "#define ACC2CUDA_SET__NV_PROVIDES_SM_{0} provides(::nv::target::sm_{0})\n"
        "#define ACC2CUDA_SET__NV_IS_EXACTLY_SM_{0} is_exactly(::nv::target::sm_{0})\n",
        SM);
  return Text;
}

class TargetMacros : public PPCallbacks {
public:
  TargetMacros(Preprocessor &PP, const TokenRecorder &Tokens, bool &HasIfTarget)
      : PP(PP), Tokens(Tokens), HasIfTarget(HasIfTarget) {}

  /// CUDA's own headers keep its macros, since their device side is not for Clang to read.
  void LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const SourceLocation Loc = PP.getSourceManager().getLocForStartOfFile(File);
    IsOn = IsOn || (PP.isMacroDefined("__NVCOMPILER") && PP.isMacroDefined("NV_IF_TARGET"));
    if (!IsOn)
      return;
    for (const StringRef Name : Dispatchers) {
      IdentifierInfo *Word = PP.getIdentifierInfo(Name);
      MacroInfo *Theirs = Originals.try_emplace(Name, PP.getMacroInfo(Word)).first->second;
      if (MacroInfo *Wanted = Tokens.isUserCode(Loc) ? ours(Name) : Theirs;
          Theirs != nullptr && PP.getMacroInfo(Word) != Wanted)
        PP.appendDefMacroDirective(Word, Wanted, Loc);
    }
  }

  void MacroExpands(const clang::Token &, const MacroDefinition &Definition, SourceRange,
                    const MacroArgs *) override {
    HasIfTarget |= FollowsIf && Definition.getMacroInfo() == ours("target");
  }

  void see(const clang::Token &Tok) {
    if (!IsOn || (!FollowsIf && Tok.isNot(tok::kw_if)))
      return;
    IdentifierInfo *Word = PP.getIdentifierInfo("target");
    const SourceLocation Loc = Tok.getLocation();
    if (std::exchange(FollowsIf,
                      !FollowsIf && !Word->hasMacroDefinition() && Tokens.isUserCode(Loc)))
      PP.appendMacroDirective(Word, new (PP.getPreprocessorAllocator()) UndefMacroDirective(Loc));
    else if (FollowsIf)
      PP.appendDefMacroDirective(Word, ours("target"), Loc);
  }

private:
  MacroInfo *ours(StringRef Name) const {
    return PP.getMacroInfo(PP.getIdentifierInfo(("ACC2CUDA_OUR_" + Name).str()));
  }

  Preprocessor &PP;
  const TokenRecorder &Tokens;
  bool &HasIfTarget;
  llvm::StringMap<MacroInfo *> Originals;
  bool IsOn = false;
  bool FollowsIf = false;
};

} // namespace

void readIfTarget(Preprocessor &PP, TokenRecorder &Tokens, bool &HasIfTarget) {
  // After the first line, which names the text `<built-in>`.
  std::string Predefines = PP.getPredefines();
  PP.setPredefines(Predefines.insert(Predefines.find('\n') + 1, definitions()));
  if (!PP.getLangOpts().CPlusPlus)
    return;
  auto Macros = std::make_unique<TargetMacros>(PP, Tokens, HasIfTarget);
  Tokens.watch([&Watcher = *Macros](const clang::Token &Tok) { Watcher.see(Tok); });
  PP.addPPCallbacks(std::move(Macros));
  Tokens.freezeMacro("ACC2CUDA_IF_TARGET");
  Tokens.freezeMacro("ACC2CUDA_WHEN");
}

void readIfOnDevice(Preprocessor &PP, TokenRecorder &Tokens, Program &Out, bool &HasIfTarget) {
  Tokens.watch([&, FollowsIf = false](const clang::Token &Tok) mutable {
    if (!std::exchange(FollowsIf, Tok.is(tok::kw_if)) || Tok.isNot(tok::kw_constexpr))
      return;
    const std::optional<TokenIndex> At = Tokens.indexOf(Tok.getLocation());
    if (!At || PP.LookAhead(0).isNot(tok::l_paren))
      return;
    const clang::Token Name = PP.LookAhead(PP.LookAhead(1).is(tok::exclaim) ? 2 : 1);
    if (Name.isNot(tok::identifier) || !Name.getIdentifierInfo()->isStr("acc_on_device"))
      return;
    HasIfTarget = true;
    for (auto *Edits : {&Out.Device.FileEdits, &Out.Device.KernelEdits})
      Edits->push_back({.Range = {*At, *At + 1}, .Replacement = ""});
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the parser is to get the next one.
    PP.Lex(const_cast<clang::Token &>(Tok));
  });
}

} // namespace acc2cuda
