// Parses each directive as the preprocessor meets it, and injects its marker.

#include "Pragmas.h"

#include "acc2cuda/Parser/Unit.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// The parser registers its handlers after the action begins, so ours goes in at the first pragma.
class Installer : public PPCallbacks {
public:
  Installer(Preprocessor &PP, PragmaHandler &Ours) : PP(PP), Ours(&Ours) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (Ours == nullptr)
      return;
    // Handlers are removed by name. The parser removes ours in the same way when it is done.
    PP.RemovePragmaHandler(Ours);
    PP.AddPragmaHandler(std::exchange(Ours, nullptr));
  }

private:
  Preprocessor &PP;
  PragmaHandler *Ours;
};

class MarkerWriter {
public:
  MarkerWriter(Preprocessor &PP, SourceLocation At) : PP(PP), At(At) {}

  void add(std::initializer_list<tok::TokenKind> Kinds) {
    for (const tok::TokenKind Kind : Kinds) {
      clang::Token &Tok = Written.emplace_back();
      Tok.startToken();
      Tok.setKind(Kind);
      Tok.setLocation(At);
      if (const char *Keyword = tok::getKeywordSpelling(Kind))
        Tok.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
    }
  }

  void addOperands(const Directive &D, ArrayRef<clang::Token> Line) {
    add({tok::l_paren});
    for (const TokenRange Range : D.expressions()) {
      add({tok::l_paren, tok::kw_void, tok::r_paren, tok::l_paren});
      llvm::append_range(Written, Line.slice(Range.Begin - D.Range.Begin, Range.End - Range.Begin));
      add({tok::r_paren, tok::comma});
    }
    add({tok::kw_sizeof, tok::l_paren, tok::kw_int, tok::r_paren, tok::r_paren});
  }

  void inject() {
    PP.EnterTokenStream(ArrayRef(Written).copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

private:
  Preprocessor &PP;
  SourceLocation At;
  std::vector<clang::Token> Written;
};

} // namespace

PragmaReader::PragmaReader(Preprocessor &PP, TokenRecorder &Tokens, Program &Out)
    : PragmaHandler("acc"), Tokens(Tokens), Out(Out) {
  PP.addPPCallbacks(std::make_unique<Installer>(PP, *this));
}

/// A cache directive where one statement is expected must leave that place to the next statement.
bool PragmaReader::takesStatement(const Directive &D) const {
  if (D.Kind != DirectiveKind::Cache || D.Range.Begin == 0)
    return D.hasBody();
  if (Out.Directives.size() > 1) {
    const Directive &Previous = Out.Directives.end()[-2];
    if (Previous.Range.End == D.Range.Begin)
      return Previous.hasBody();
  }
  const std::string &Before = Out.Source.Tokens[D.Range.Begin - 1].Text;
  return Before == ")" || Before == "else";
}

void PragmaReader::HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                                clang::Token &First) {
  Out.HasDirectives = true;
  const SourceLocation At = First.getLocation();
  if (!Tokens.isUserCode(At)) {
    DiagnosticsEngine &Engine = PP.getDiagnostics();
    Engine.Report(At, Engine.getCustomDiagID(DiagnosticsEngine::Error,
                                             "OpenACC directives in a system or -include header "
                                             "are not supported; #include the header through -I"));
    return;
  }
  const auto Begin = static_cast<TokenIndex>(Out.Source.Tokens.size());
  std::vector<clang::Token> Line;
  for (clang::Token Tok = First; Tok.isNot(tok::eod); PP.Lex(Tok)) {
    Tokens.record(Tok);
    Line.push_back(Tok);
  }
  if (Introducer.Kind == PIK_HashPragma)
    Out.Source.Tokens[Begin].Place.Begin = PP.getSourceManager().getFileOffset(Introducer.Loc);

  const auto End = static_cast<TokenIndex>(Out.Source.Tokens.size());
  std::optional<Directive> Parsed = parseDirective(Out.Source, {Begin, End}, Out.Report);
  if (!Parsed) {
    const StringRef Name = Line.size() > 1 ? Out.Source.Tokens[Begin + 1].Text : StringRef();
    LostContext = LostContext || llvm::is_contained({"data", "declare", "routine"}, Name);
    return;
  }
  const Directive &D = Out.Directives.emplace_back(std::move(*Parsed));
  Directives[At] = &D;
  if (D.Kind == DirectiveKind::Routine)
    return;

  MarkerWriter Marker(PP, At);
  if (D.Kind == DirectiveKind::Declare) {
    Marker.add({tok::kw__Static_assert, tok::l_paren, tok::kw_sizeof});
    Marker.addOperands(D, Line);
    Marker.add({tok::r_paren, tok::semi});
  } else {
    Marker.add({tok::kw_if});
    Marker.addOperands(D, Line);
    Marker.add({tok::semi, tok::kw_else});
    if (!takesStatement(D))
      Marker.add({tok::semi});
  }
  Marker.inject();
}

std::vector<const clang::Expr *> markerOperands(const clang::Expr &Condition) {
  const clang::Expr *Rest = Condition.IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Rest); Size && !Size->isArgumentType())
    Rest = Size->getArgumentExpr()->IgnoreParenImpCasts();
  std::vector<const clang::Expr *> Operands;
  const auto Take = [&](const clang::Expr *Item) {
    if (const auto *Discard = dyn_cast<CStyleCastExpr>(Item->IgnoreImplicit()))
      Operands.push_back(cast<ParenExpr>(Discard->getSubExpr()->IgnoreImplicit())->getSubExpr());
  };
  while (const auto *Comma = dyn_cast<BinaryOperator>(Rest)) {
    Take(Comma->getRHS());
    Rest = Comma->getLHS()->IgnoreImplicit();
  }
  Take(Rest);
  std::ranges::reverse(Operands);
  return Operands;
}

std::vector<const clang::Expr *> markerOperands(const clang::Expr &Condition, const Directive &D,
                                                ClauseKind Kind) {
  std::vector<const clang::Expr *> Bases;
  for (const auto [Range, Argument] : llvm::zip(D.expressions(), markerOperands(Condition)))
    for (const Clause &Each : D.Clauses)
      if (Each.Kind == Kind && std::ranges::count(Each.Operands, Range, &Operand::Base) != 0)
        Bases.push_back(Argument);
  return Bases;
}

} // namespace acc2cuda
