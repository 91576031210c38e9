// Reads another tool's pragma without taking it from the preprocessor, and moves or removes one
// that stands beside a directive.

#include "ForeignPragmas.h"

#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace acc2cuda {
namespace {

class ForeignPragmaRecorder : public PPCallbacks {
public:
  ForeignPragmaRecorder(Preprocessor &PP, const TokenRecorder &Tokens, SourceText &Source,
                        std::vector<ForeignPragmas::Spelling> &Spellings)
      : PP(PP), Tokens(Tokens), Source(Source), Spellings(Spellings) {}

  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
    if (!std::exchange(HasMetAny, true))
      ignoreLoopHints();
    if (Introducer == PIK___pragma || !Tokens.isUserCode(Loc))
      return;
    StringRef Text;
    std::vector<std::string> Words = wordsAhead(Text);
    if (Words.empty() || Words.front() == "acc")
      return;
    auto Next = static_cast<TokenIndex>(Source.Tokens.size());
    ForeignPragmas::Spelling &Written = Spellings.emplace_back(Text.trim().str());
    // The recorder of tokens is told of the pragma after this, and then adds its token.
    if (Loc.isMacroID())
      Written.Token = Next++;
    else
      Written.Place = placeOf(Loc, Introducer, Text);
    Source.Pragmas.push_back({Next, std::move(Words)});
  }

private:
  /// Clang would want a loop after each, where it may find a directive's marker. Its parser has
  /// registered its handlers by now, and removes ours in their place when it is done.
  void ignoreLoopHints() {
    constexpr std::pair<StringRef, StringRef> Hints[] = {
        {"", "unroll"},    {"", "nounroll"},    {"", "unroll_and_jam"}, {"", "nounroll_and_jam"},
        {"GCC", "unroll"}, {"GCC", "nounroll"}, {"clang", "loop"}};
    for (const auto &[Space, Name] : Hints) {
      auto Handler = std::make_unique<EmptyPragmaHandler>(Name);
      PP.RemovePragmaHandler(Space, Handler.get());
      PP.AddPragmaHandler(Space, Replacements.emplace_back(std::move(Handler)).get());
    }
  }

  FileRange placeOf(SourceLocation Loc, PragmaIntroducerKind Introducer, StringRef Text) const {
    const SourceManager &SM = PP.getSourceManager();
    const StringRef All = SM.getBufferData(SM.getFileID(Loc));
    size_t End = Text.end() - All.begin();
    if (Introducer == PIK__Pragma) {
      Lexer Rest(SourceLocation(), PP.getLangOpts(), All.begin(), SM.getCharacterData(Loc),
                 All.end());
      for (clang::Token Tok; !Rest.LexFromRawLexer(Tok) && Tok.isNot(tok::r_paren);)
        ;
      End = Rest.getCurrentBufferOffset();
    }
    return {static_cast<unsigned>(Tokens.fileAt(Loc) - Source.Files.data()), SM.getFileOffset(Loc),
            static_cast<unsigned>(End)};
  }

  /// Text becomes the rest of the line, up to its last token.
  std::vector<std::string> wordsAhead(StringRef &Text) const {
    const auto &Current = *static_cast<const Lexer *>(PP.getCurrentLexer());
    const StringRef Buffer = Current.getBuffer();
    Lexer Line(SourceLocation(), PP.getLangOpts(), Buffer.begin(), Current.getBufferLocation(),
               Buffer.end());
    Line.setParsingPreprocessorDirective(true);
    llvm::SetVector<const IdentifierInfo *> Names;
    clang::Token Tok;
    for (Line.LexFromRawLexer(Tok); !Tok.isOneOf(tok::eod, tok::eof); Line.LexFromRawLexer(Tok)) {
      Text =
          Buffer.slice(Current.getBufferLocation() - Buffer.begin(), Line.getCurrentBufferOffset());
      if (Tok.is(tok::raw_identifier))
        Names.insert(PP.LookUpIdentifierInfo(Tok));
    }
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
  std::vector<ForeignPragmas::Spelling> &Spellings;
  std::vector<std::unique_ptr<PragmaHandler>> Replacements;
  bool HasMetAny = false;
};

enum class Role : std::uint8_t {
  Other,
  /// It only tunes a loop.
  Hint,
  /// OpenMP's `atomic`, with no clause that OpenACC's lacks.
  Atomic,
  /// It starts threads for a loop.
  ParallelLoop,
  /// It divides a loop among threads that are running already.
  SharedLoop,
};

Role roleOf(ArrayRef<std::string> Words, bool HasOpenMP) {
  const auto IsAmong = [](StringRef Word, std::initializer_list<StringRef> Known) {
    return llvm::is_contained(Known, Word);
  };
  const StringRef First = Words.front();
  const StringRef Second = Words.size() > 1 ? StringRef(Words[1]) : "";
  if (First != "omp")
    return IsAmong(First == "GCC" || First == "clang" ? Second : First,
                   {"ivdep", "loop", "nounroll", "nounroll_and_jam", "novector", "unroll",
                    "unroll_and_jam"})
               ? Role::Hint
               : Role::Other;
  if (IsAmong(Second, {"simd", "tile", "unroll"}))
    return Role::Hint;
  if (Second == "atomic" && llvm::all_of(Words.drop_front(2), [&](StringRef Word) {
        return IsAmong(Word, {"capture", "read", "update", "write"});
      }))
    return Role::Atomic;
  const auto IsLoop = [&](StringRef Word) {
    return IsAmong(Word, {"distribute", "for", "loop", "simd", "taskloop"});
  };
  const auto Construct = Words.drop_front().take_while([&](StringRef Word) {
    return IsLoop(Word) || IsAmong(Word, {"masked", "master", "parallel", "target", "teams"});
  });
  if (!HasOpenMP || llvm::none_of(Construct, IsLoop))
    return Role::Other;
  return IsAmong(Second, {"parallel", "target", "teams"}) ? Role::ParallelLoop : Role::SharedLoop;
}

/// The pragmas of all kinds that stand together before one statement.
struct PragmaRun {
  /// The directives before and after one of them.
  std::vector<const Directive *> Above;
  std::vector<const Directive *> Below;
  TokenIndex Statement = 0;

  const Directive *find(llvm::function_ref<bool(const Directive *)> Test) const {
    for (const Directive *Each : llvm::concat<const Directive *const>(Above, Below))
      if (Test(Each))
        return Each;
    return nullptr;
  }
};

PragmaRun runAround(const Program &P, TokenIndex Next) {
  const auto IsPragma = [&](TokenIndex At) {
    return At < P.Source.Tokens.size() && P.Source.Tokens[At].Kind == TokenKind::Other &&
           (P.Source.Tokens[At].Text.empty() || P.Source.Tokens[At].Text.starts_with("_Pragma"));
  };
  const auto Split =
      std::ranges::lower_bound(P.Directives, TokenRange{Next, Next}, {}, &Directive::Range);
  PragmaRun Run{.Statement = Next};
  for (auto Each = Split;; ++Each) {
    while (IsPragma(Run.Statement))
      ++Run.Statement;
    if (Each == P.Directives.end() || Each->Range.Begin != Run.Statement)
      break;
    Run.Below.push_back(&*Each);
    Run.Statement = Each->Range.End;
  }
  for (auto Each = Split; Each != P.Directives.begin();) {
    while (IsPragma(Next - 1))
      --Next;
    --Each;
    if (Each->Range.End != Next || !Each->hasBody())
      break;
    Run.Above.push_back(&*Each);
    Next = Each->Range.Begin;
  }
  return Run;
}

} // namespace

ForeignPragmas::ForeignPragmas(Preprocessor &PP, const TokenRecorder &Tokens, Program &Out)
    : PP(PP), Out(Out) {
  PP.addPPCallbacks(std::make_unique<ForeignPragmaRecorder>(PP, Tokens, Out.Source, Spellings));
}

void ForeignPragmas::remove(const Spelling &Pragma) {
  SourceText &Source = Out.Source;
  if (Pragma.Token) {
    Token &Made = Source.Tokens[*Pragma.Token];
    Made.Text.clear();
    Expansion &Whole = Source.Expansions[*Made.Expansion];
    Whole.IsFrozen = Source.Files[Whole.Written.File].IsAltered = true;
    return;
  }
  SourceFile &File = Source.Files[Pragma.Place.File];
  std::replace_if(
      File.Text.begin() + Pragma.Place.Begin, File.Text.begin() + Pragma.Place.End,
      [](char Letter) { return Letter != '\n' && Letter != '\r'; }, ' ');
  File.IsAltered = true;
}

void ForeignPragmas::fitBesideDirectives(bool UsesHostThreads) {
  const bool HasOpenMP = PP.isMacroDefined("_OPENMP");
  std::vector<ForeignPragma> Kept;
  for (auto [Pragma, Written] : llvm::zip_equal(Out.Source.Pragmas, Spellings)) {
    const PragmaRun Run = runAround(Out, Pragma.Next);
    const Role Its = roleOf(Pragma.Words, HasOpenMP);
    const bool IsCutOff = !Run.Below.empty();
    // On the host's cores, the directive itself becomes OpenMP's.
    const bool IsDoubled = UsesHostThreads && Run.find([](const Directive *D) {
      return D->isCompute() || D->Kind == DirectiveKind::Loop;
    }) != nullptr;
    if ((Its == Role::Hint && (IsCutOff || IsDoubled)) ||
        (Its == Role::ParallelLoop && IsDoubled)) {
      remove(Written);
      continue;
    }
    if (const Directive *Atomic =
            Run.find([](const Directive *D) { return D->Kind == DirectiveKind::Atomic; });
        Its == Role::Atomic && Atomic != nullptr) {
      // The directive's own text on the host takes its place.
      remove(Written);
      Pragma.Next = Atomic->Range.End;
    } else if (Its == Role::SharedLoop && IsCutOff) {
      Out.Report.error(Run.Below.front()->Range.Begin,
                       "a directive cannot stand between '#pragma omp " + Pragma.Words[1] +
                           "' and its loop, which each of OpenMP's threads would then run whole; "
                           "put one of the two under '#ifdef _OPENACC'");
    } else if (Its == Role::ParallelLoop && IsCutOff) {
      remove(Written);
      Pragma.Next = Run.Statement;
      Out.Device.FileEdits.push_back({.Range = {Run.Statement, Run.Statement + 1},
                                      .Before = "\n#pragma " + Written.Text + "\n"});
    }
    Kept.push_back(std::move(Pragma));
  }
  std::ranges::stable_sort(Kept, {}, &ForeignPragma::Next);
  Out.Source.Pragmas = std::move(Kept);
}

} // namespace acc2cuda
