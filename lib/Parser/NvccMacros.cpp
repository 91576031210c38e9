// Misspells nvcc's macros where the user's C++ asks for them: `__NVCC__` becomes `NONVCC__`, which
// keeps each byte's place.

#include "HostMacros.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// How the names begin that nvcc defines, or the header that it reads before every file.
constexpr StringRef NvccPrefixes[] = {"__CUDACC_",      "__CUDA_ARCH_",         "__CUDA_API_VER_",
                                      "__NVCC_",        "__CUDART_API_VERSION", "CUDART_VERSION",
                                      "__CUDA_RUNTIME_"};

class NvccHider : public PPCallbacks {
public:
  NvccHider(Preprocessor &PP, const TokenRecorder &Tokens, Program &Out)
      : PP(PP), SM(PP.getSourceManager()), Tokens(Tokens), Out(Out) {}

  void If(SourceLocation Loc, SourceRange, ConditionValueKind) override { hideInLine(Loc); }
  void Elif(SourceLocation Loc, SourceRange, ConditionValueKind, SourceLocation) override {
    hideInLine(Loc);
  }
  void Ifdef(SourceLocation Loc, const clang::Token &, const MacroDefinition &) override {
    hideInLine(Loc);
  }
  void Ifndef(SourceLocation Loc, const clang::Token &, const MacroDefinition &) override {
    hideInLine(Loc);
  }
  void Elifdef(SourceLocation Loc, const clang::Token &, const MacroDefinition &) override {
    hideInLine(Loc);
  }
  void Elifndef(SourceLocation Loc, const clang::Token &, const MacroDefinition &) override {
    hideInLine(Loc);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;

  /// A condition may ask through a macro of the user's.
  void MacroExpands(const clang::Token &, const MacroDefinition &Definition, SourceRange,
                    const MacroArgs *) override {
    if (PP.isParsingIfOrElifDirective())
      hideInLine(Definition.getMacroInfo()->getDefinitionLoc());
  }

private:
  void hideInLine(SourceLocation From) const {
    if (From.isInvalid() || !From.isFileID())
      return;
    SourceFile *File = Tokens.fileAt(From);
    if (File == nullptr && SM.isInSystemHeader(From))
      return;
    const StringRef Text = SM.getBufferData(SM.getFileID(From));
    size_t End = Text.find('\n', SM.getFileOffset(From));
    while (End != StringRef::npos && Text.take_front(End).rtrim('\r').ends_with("\\"))
      End = Text.find('\n', End + 1);
    const auto IsInName = [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; };
    for (StringRef Rest = Text.slice(SM.getFileOffset(From), End);
         !(Rest = Rest.drop_until(IsInName)).empty(); Rest = Rest.drop_while(IsInName)) {
      const StringRef Name = Rest.take_while(IsInName);
      if (llvm::none_of(NvccPrefixes, [&](StringRef Each) { return Name.starts_with(Each); }) ||
          PP.isMacroDefined(Name))
        continue;
      if (File != nullptr) {
        File->Text.replace(Name.data() - Text.data(), 2, "NO");
        File->IsAltered = true;
      } else if (Tokens.nextIndex() == 0 && !PP.isMacroDefined("__CUDA_RUNTIME_API_H__")) {
        // A header that -include names is no part of the output, and cannot be altered.
        Out.ImpliedFlags.insert("-includeacc2cuda/nvcc_macros.h");
      }
    }
  }

  Preprocessor &PP;
  const SourceManager &SM;
  const TokenRecorder &Tokens;
  Program &Out;
};

} // namespace

void hideNvccMacros(Preprocessor &PP, const TokenRecorder &Tokens, Program &Out) {
  PP.addPPCallbacks(std::make_unique<NvccHider>(PP, Tokens, Out));
}

} // namespace acc2cuda
