// Reads the words of another tool's pragma, without taking them from the preprocessor.

#include "ForeignPragmas.h"

#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace acc2cuda {
namespace {

class ForeignPragmaRecorder : public PPCallbacks {
public:
  ForeignPragmaRecorder(Preprocessor &PP, const TokenRecorder &Tokens, SourceText &Source)
      : PP(PP), Tokens(Tokens), Source(Source) {}

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
    if (Introducer == PIK___pragma || !Tokens.isUserCode(Loc))
      return;
    std::vector<std::string> Words = wordsAhead();
    if (Words.empty() || Words.front() == "acc")
      return;
    // The recorder of tokens is told of the pragma after this, and may then add its token.
    const bool HasToken = Introducer == PIK__Pragma && Loc.isMacroID();
    const auto Next = static_cast<TokenIndex>(Source.Tokens.size() + (HasToken ? 1 : 0));
    Source.Pragmas.push_back({Next, std::move(Words)});
  }

private:
  std::vector<std::string> wordsAhead() const {
    const auto &Current = *static_cast<const Lexer *>(PP.getCurrentLexer());
    const StringRef Buffer = Current.getBuffer();
    Lexer Line(SourceLocation(), PP.getLangOpts(), Buffer.begin(), Current.getBufferLocation(),
               Buffer.end());
    Line.setParsingPreprocessorDirective(true);
    llvm::SetVector<const IdentifierInfo *> Names;
    clang::Token Tok;
    for (Line.LexFromRawLexer(Tok); !Tok.isOneOf(tok::eod, tok::eof); Line.LexFromRawLexer(Tok))
      if (Tok.is(tok::raw_identifier))
        Names.insert(PP.LookUpIdentifierInfo(Tok));
    std::vector<std::string> Words;
    for (size_t Index = 0; Index < Names.size(); ++Index) {
      Words.push_back(Names[Index]->getName().str());
      if (const MacroInfo *Macro = PP.getMacroInfo(Names[Index]))
        for (const clang::Token &Part : Macro->tokens())
          if (Part.getIdentifierInfo() != nullptr)
            Names.insert(Part.getIdentifierInfo());
    }
    return Words;
  }

  Preprocessor &PP;
  const TokenRecorder &Tokens;
  SourceText &Source;
};

} // namespace

void recordForeignPragmas(Preprocessor &PP, const TokenRecorder &Tokens, SourceText &Source) {
  PP.addPPCallbacks(std::make_unique<ForeignPragmaRecorder>(PP, Tokens, Source));
}

} // namespace acc2cuda
