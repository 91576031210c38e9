// Reads `optimize` and `scalar_storage_order`, each as a pragma and as an attribute, and `pack`.

#include "GccPragmas.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Use = GccPragmas::Use;

class Collector : public PragmaHandler {
public:
  Collector(StringRef Name, const TokenRecorder &Tokens, std::vector<Use> &Uses)
      : PragmaHandler(Name), Tokens(Tokens), Uses(Uses) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, clang::Token &First) override {
    if (!Tokens.isUserCode(First.getLocation()))
      return;
    Use &Found = Uses.emplace_back(Use{.At = Tokens.nextIndex()});
    clang::Token Next;
    for (PP.Lex(Next); Next.isNot(tok::eod); PP.Lex(Next))
      Found.Operands += PP.getSpelling(Next);
  }

private:
  const TokenRecorder &Tokens;
  std::vector<Use> &Uses;
};

class UnexpandedPacking : public PPCallbacks {
public:
  explicit UnexpandedPacking(Preprocessor &PP) : PP(PP) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind Introducer) override {
    const auto *Line = static_cast<const Lexer *>(PP.getCurrentLexer());
    if (Introducer == PIK___pragma || Line == nullptr)
      return;
    const StringRef Rest =
        Line->getBuffer().substr(Line->getBufferLocation() - Line->getBuffer().begin());
    if (Rest.ltrim(" \t").take_while(llvm::isAlnum) != "pack")
      return;
    Tokens.clear();
    do {
      PP.LexUnexpandedToken(Tokens.emplace_back());
      Tokens.back().setFlag(clang::Token::DisableExpand);
    } while (Tokens.back().isNot(tok::eod));
    PP.EnterTokenStream(Tokens, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

private:
  Preprocessor &PP;
  std::vector<clang::Token> Tokens;
};

/// Clang keeps no trace of an attribute that it does not know, so this goes by the tokens.
std::vector<Use> attributesNamed(const SourceText &Source, StringRef Name) {
  const std::vector<Token> &Tokens = Source.Tokens;
  std::vector<Use> Uses;
  TokenIndex EndOfList = 0;
  for (TokenIndex At = 0; At + 1 < Tokens.size(); ++At) {
    const StringRef Word = Tokens[At].Text;
    if (Word.starts_with("__attribute") && Tokens[At + 1].Text == "(")
      EndOfList = Source.skip(At + 1);
    else if (Word == "[" && Tokens[At + 1].Text == "[")
      EndOfList = Source.skip(At);
    if (At >= EndOfList || Word.trim('_') != Name || Tokens[At + 1].Text != "(")
      continue;
    Use &Found = Uses.emplace_back(Use{.At = At});
    for (TokenIndex Index = At + 2; Index + 1 < Source.skip(At + 1); ++Index)
      Found.Operands += Tokens[Index].Text;
  }
  return Uses;
}

/// A kernel is not in the function that asks for an option, so the whole file gets it.
void followOptions(const Use &Request, Program &Out) {
  for (StringRef Option : llvm::split(Request.Operands, ',')) {
    Option = Option.trim("()\" ");
    Option.consume_front("-f");
    if (Option == "wrapv" || Option == "no-strict-overflow")
      Out.ImpliedFlags.insert("-fwrapv");
    else if (Option == "no-strict-aliasing" || Option == "fp-contract=off")
      Out.ImpliedFlags.insert("-f" + Option.str());
    else if (llvm::is_contained(
                 {"single-precision-constant", "short-enums", "short-wchar", "pack-struct"},
                 Option.split('=').first))
      Out.Report.error(Request.At, "device code cannot follow the option '" + Option.str() +
                                       "', which 'optimize' asks for here; leave it out");
  }
}

} // namespace

void leavePackingUnexpanded(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<UnexpandedPacking>(PP));
}

GccPragmas::GccPragmas(Preprocessor &PP, const TokenRecorder &Tokens) {
  // The preprocessor owns its handlers.
  PP.AddPragmaHandler("GCC",
                      std::make_unique<Collector>("optimize", Tokens, Optimisations).release());
  PP.AddPragmaHandler(
      std::make_unique<Collector>("scalar_storage_order", Tokens, StorageOrders).release());
}

void GccPragmas::apply(Unit &U) const {
  for (const Use &Each : Optimisations)
    followOptions(Each, U.Out);
  for (const Use &Each : attributesNamed(U.Out.Source, "optimize"))
    followOptions(Each, U.Out);

  // GCC itself ignores the order in C++.
  if (U.Out.IsCxx)
    return;
  for (const Use &Each : StorageOrders)
    U.OrderPragmas[Each.At] = Each.Operands.starts_with("big");
  for (const Use &Each : attributesNamed(U.Out.Source, "scalar_storage_order"))
    U.OrderAttributes[Each.At] = Each.Operands.starts_with("\"big");
}

} // namespace acc2cuda
