// Keeps the branches of `#if` that are analysed the same as those that are compiled.
//
// The user's files are read by Clang, and then compiled by the host's compiler or by nvcc, each of
// which has macros of its own. They are to see the host's compiler alone, as under any OpenACC
// compiler. System headers go on seeing whichever compiler reads them.

#include "Device.h"

using namespace clang;

namespace acc2cuda {
namespace {

class HostCompilerMask : public PPCallbacks {
public:
  HostCompilerMask(Preprocessor &PP, const TokenRecorder &Tokens, Program &Out)
      : PP(PP), Tokens(Tokens), Out(Out) {}

  void FileChanged(SourceLocation Loc, FileChangeReason, SrcMgr::CharacteristicKind,
                   FileID) override {
    // The command line's macros are all known once its text gives way to a file.
    if (Masks.empty() && PP.getSourceManager().getPresumedLoc(Loc).getFilename()[0] != '<')
      makeMasks();
    if (Masks.empty() || Tokens.isUserCode(Loc) == IsMasked)
      return;
    IsMasked = !IsMasked;
    for (const Mask &Each : Masks) {
      if (MacroInfo *Info = IsMasked ? Each.Hosts : Each.Clangs)
        PP.appendDefMacroDirective(Each.Name, Info, Loc);
      else
        PP.appendMacroDirective(Each.Name,
                                new (PP.getPreprocessorAllocator()) UndefMacroDirective(Loc));
    }
  }

  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override { hide(Condition); }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind, SourceLocation) override {
    hide(Condition);
  }
  void Ifdef(SourceLocation, const clang::Token &Name, const MacroDefinition &) override {
    hide(Name.getLocation());
  }
  void Ifndef(SourceLocation, const clang::Token &Name, const MacroDefinition &) override {
    hide(Name.getLocation());
  }

private:
  struct Mask {
    IdentifierInfo *Name;
    MacroInfo *Clangs;
    MacroInfo *Hosts;
  };

  MacroInfo *infoOf(StringRef Name) const { return PP.getMacroInfo(PP.getIdentifierInfo(Name)); }

  void makeMasks() {
    if (const MacroInfo *Version = infoOf("ACC2CUDA_HOST_GCC"))
      maskAsGcc(*Version);
    for (const StringRef Name : {"__OPTIMIZE__", "__OPTIMIZE_SIZE__"})
      if (MacroInfo *Hosts = infoOf(("ACC2CUDA_HOST" + Name).str()))
        Masks.push_back({PP.getIdentifierInfo(Name), nullptr, Hosts});
  }

  /// The driver gives the version of a host compiler that is GCC, as 13 or 13.3.0.
  void maskAsGcc(const MacroInfo &Version) {
    const std::string Text = Version.tokens_empty() ? "" : PP.getSpelling(Version.tokens().front());
    StringRef Rest = Text;
    for (const StringRef Name : {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"}) {
      const StringRef Digits = Rest.take_while(llvm::isDigit);
      Rest = Rest.split('.').second;
      clang::Token Number;
      Number.startToken();
      Number.setKind(tok::numeric_constant);
      PP.CreateString(Digits.empty() ? "0" : Digits, Number);
      MacroInfo *Info = PP.AllocateMacroInfo(infoOf(Name)->getDefinitionLoc());
      Info->setTokens(Number, PP.getPreprocessorAllocator());
      Masks.push_back({PP.getIdentifierInfo(Name), infoOf(Name), Info});
    }
    if (infoOf("__GNUG__") != nullptr)
      Masks.push_back({PP.getIdentifierInfo("__GNUG__"), infoOf("__GNUG__"), Masks.front().Hosts});
    for (const StringRef Name : {"__clang__", "__clang_major__", "__clang_minor__", "__llvm__"})
      Masks.push_back({PP.getIdentifierInfo(Name), infoOf(Name), nullptr});
  }

  /// Misspells nvcc's macros in a condition, keeping each byte's place: `__NVCC__` is `NONVCC__`.
  void hide(SourceRange Condition) {
    const SourceManager &SM = PP.getSourceManager();
    const SourceLocation Begin = SM.getExpansionLoc(Condition.getBegin());
    if (!Out.IsCxx || !Tokens.isUserCode(Begin))
      return;
    const StringRef Path = SM.getFilename(Begin);
    const auto Files = llvm::reverse(Out.Source.Files);
    SourceFile &File =
        *llvm::find_if(Files, [&](const SourceFile &Each) { return Each.Path == Path; });
    size_t End = File.Text.find('\n', SM.getFileOffset(Begin));
    while (End != std::string::npos &&
           StringRef(File.Text).take_front(End).rtrim('\r').ends_with("\\"))
      End = File.Text.find('\n', End + 1);
    for (const StringRef Prefix : {"__CUDACC_", "__CUDA_ARCH_", "__NVCC__"})
      for (size_t At = File.Text.find(Prefix, SM.getFileOffset(Begin)); At < End;
           At = File.Text.find(Prefix, At + 1)) {
        const StringRef Name = StringRef(File.Text).substr(At).take_while(
            [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; });
        if (infoOf(Name) == nullptr) {
          File.Text.replace(At, 2, "NO");
          File.IsAltered = true;
        }
      }
  }

  Preprocessor &PP;
  const TokenRecorder &Tokens;
  Program &Out;
  std::vector<Mask> Masks;
  bool IsMasked = false;
};

} // namespace

void showOnlyHostCompiler(Preprocessor &PP, const TokenRecorder &Tokens, Program &Out) {
  PP.addPPCallbacks(std::make_unique<HostCompilerMask>(PP, Tokens, Out));
}

} // namespace acc2cuda
