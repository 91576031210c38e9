// Reads `optimize` and `scalar_storage_order`, each as a pragma and as an attribute, and `pack`.

#include "GccPragmas.h"

#include <limits>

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

class PackingWatcher : public PPCallbacks {
public:
  PackingWatcher(const SourceManager &SM, const TokenRecorder &Tokens, std::vector<Use> &Uses)
      : SM(SM), Tokens(Tokens), Uses(Uses) {}

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
    if (Introducer != PIK_HashPragma || !Tokens.isUserCode(Loc))
      return;
    const StringRef Line =
        SM.getBufferData(SM.getFileID(Loc)).substr(SM.getFileOffset(Loc)).split('\n').first;
    if (Line.split("pragma").second.ltrim().take_while(llvm::isAlpha) == "pack")
      Pragma = {Loc, Loc.getLocWithOffset(static_cast<int>(Line.size()))};
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (Pragma.fullyContains(Name.getLocation()))
      Uses.push_back({Tokens.nextIndex(), Name.getIdentifierInfo()->getName().str()});
  }

private:
  const SourceManager &SM;
  const TokenRecorder &Tokens;
  std::vector<Use> &Uses;
  SourceRange Pragma;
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

GccPragmas::GccPragmas(Preprocessor &PP, const TokenRecorder &Tokens) {
  PP.addPPCallbacks(std::make_unique<PackingWatcher>(PP.getSourceManager(), Tokens, PackingMacros));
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

  if (U.HostIsGcc)
    for (const Use &Each : PackingMacros)
      U.Out.Report.error(
          Each.At,
          "GCC does not expand '" + Each.Operands +
              "' in the '#pragma pack' above, and so does not pack; write the number there");

  // GCC itself ignores the order in C++.
  if (U.Out.IsCxx)
    return;
  TokenIndex End = std::numeric_limits<TokenIndex>::max();
  for (const Use &Each : llvm::reverse(StorageOrders)) {
    if (Each.Operands.starts_with("big"))
      U.ByteSwapped.push_back({Each.At, End});
    End = Each.At;
  }
  for (const Use &Each : attributesNamed(U.Out.Source, "scalar_storage_order"))
    if (Each.Operands.starts_with("\"big"))
      U.ByteSwapped.push_back({Each.At, Each.At + 1});
}

} // namespace acc2cuda
