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

/// What programs ask for of the C library, whose headers nvcc also reads before every file.
constexpr StringRef LibraryMacros[] = {"BIG_ENDIAN",
                                       "BUFSIZ",
                                       "BYTE_ORDER",
                                       "CHAR_BIT",
                                       "CLOCKS_PER_SEC",
                                       "CLOCK_MONOTONIC",
                                       "CLOCK_REALTIME",
                                       "EOF",
                                       "EXIT_FAILURE",
                                       "FP_FAST_FMA",
                                       "HUGE_VAL",
                                       "INFINITY",
                                       "INT_MAX",
                                       "INT_MIN",
                                       "LITTLE_ENDIAN",
                                       "LLONG_MAX",
                                       "LONG_MAX",
                                       "MAXFLOAT",
                                       "M_1_PI",
                                       "M_2_PI",
                                       "M_2_SQRTPI",
                                       "M_E",
                                       "M_LN10",
                                       "M_LN2",
                                       "M_LOG10E",
                                       "M_LOG2E",
                                       "M_PI",
                                       "M_PI_2",
                                       "M_PI_4",
                                       "M_SQRT1_2",
                                       "M_SQRT2",
                                       "NAME_MAX",
                                       "NAN",
                                       "PATH_MAX",
                                       "RAND_MAX",
                                       "UINT_MAX",
                                       "__BYTE_ORDER",
                                       "__GLIBCXX__",
                                       "__GLIBC__"};

class NvccHider : public PPCallbacks {
public:
  NvccHider(Preprocessor &PP, TokenRecorder &Tokens, Program &Out)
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

  /// After `#ifndef M_PI`, nvcc would warn of a second definition. So it skips the user's, and each
  /// use is written out.
  void MacroDefined(const clang::Token &Name, const MacroDirective *) override {
    const auto Found = Misspelt.find(Name.getIdentifierInfo()->getName());
    if (Found == Misspelt.end() || !Tokens.isUserCode(Name.getLocation()))
      return;
    for (const SourceLocation Loc : Found->second)
      Tokens.fileAt(Loc)->Text.replace(SM.getFileOffset(Loc), 2, Found->first().take_front(2));
    Tokens.freezeMacro(Name.getIdentifierInfo()->getName());
    Misspelt.erase(Found);
  }

private:
  void hideInLine(SourceLocation From) {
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
      const bool IsLibrarys = File != nullptr && llvm::is_contained(LibraryMacros, Name);
      if ((!IsLibrarys &&
           llvm::none_of(NvccPrefixes, [&](StringRef Each) { return Name.starts_with(Each); })) ||
          PP.isMacroDefined(Name))
        continue;
      if (IsLibrarys)
        Misspelt[Name].push_back(SM.getComposedLoc(SM.getFileID(From), Name.data() - Text.data()));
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
  TokenRecorder &Tokens;
  Program &Out;
  /// Where each of LibraryMacros was asked for while it had no definition.
  llvm::StringMap<std::vector<SourceLocation>> Misspelt;
};

} // namespace

void hideNvccMacros(Preprocessor &PP, TokenRecorder &Tokens, Program &Out) {
  PP.addPPCallbacks(std::make_unique<NvccHider>(PP, Tokens, Out));
}

} // namespace acc2cuda
