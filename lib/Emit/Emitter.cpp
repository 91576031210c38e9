// Chooses names, and copies text for the host and the device.

#include "Emitter.h"

#include "llvm/Support/xxhash.h"

#include <limits>

namespace acc2cuda {
namespace {

MacroTest inForceAt(const SourceText &Source, TokenIndex To) {
  return [&Source, To](const Expansion &Invocation) {
    return llvm::all_of(Invocation.Macros,
                        [&](unsigned Each) { return Source.Macros[Each].Lifetime.contains(To); });
  };
}

/// The routines of C++ stay where they are, so their edits for the device are among the file's.
bool isInRoutine(const Program &P, TokenRange Range) {
  return llvm::any_of(P.Annotated, [&](const AnnotatedFunction &F) {
    return F.AsRoutine && F.Code->Body->Range.contains(Range);
  });
}

} // namespace

Emitter::Emitter(const Program &P, const CodegenOptions &Options)
    : P(P), Options(Options), KernelEdits(P.Device.KernelEdits) {
  std::set<TokenIndex> Keywords;
  for (const Directive &D : P.Directives) {
    Keywords.insert(D.Range.Begin);
    for (const Clause &Each : D.Clauses)
      Keywords.insert(Each.Range.Begin);
  }
  std::string All = P.Source.Files.front().Path;
  for (const auto [Index, Tok] : llvm::enumerate(P.Source.Tokens)) {
    All += Tok.Text;
    if (Tok.Kind == TokenKind::Word && !Keywords.contains(Index))
      Words.insert(Tok.Text);
  }
  for (const Macro &Each : P.Source.Macros)
    ++DefinitionCounts[Each.Name];
  Namespace = name("acc") == "acc" ? "acc" : "acc2cuda";
  Fingerprint = llvm::utohexstr(llvm::xxh3_64bits(All) >> 32, /*LowerCase=*/true, 8);
}

std::string Emitter::name(const std::string &Wanted) const {
  std::string Name = Wanted;
  while (Words.contains(Name) || DefinitionCounts.contains(Name))
    Name += Name.ends_with('_') ? "0" : "_";
  return Name;
}

std::string Emitter::onAxes(llvm::StringRef Name, Axes Set, const std::string &First) const {
  static constexpr std::array<std::pair<Axes, const char *>, 10> Names{{{axis::Block, "Block"},
                                                                        {axis::Gang3, "Gang3"},
                                                                        {axis::Gang2, "Gang2"},
                                                                        {axis::Gang, "Gang"},
                                                                        {axis::Worker, "Worker"},
                                                                        {axis::Vector, "Vector"},
                                                                        {axis::Depth, "Depth"},
                                                                        {axis::GridX, "GridX"},
                                                                        {axis::GridY, "GridY"},
                                                                        {axis::GridZ, "GridZ"}}};
  Lines Parts;
  const auto *Exact = llvm::find_if(Names, [&](const auto &Entry) { return Entry.first == Set; });
  if (Exact != Names.end())
    Parts = {library(Exact->second)};
  else
    for (const auto &[Axis, Word] : Names)
      if (llvm::has_single_bit(Axis) && (Set & Axis) != 0)
        Parts.push_back(library(Word));
  return library(Name) + "<" + (First.empty() ? "" : First + ", ") +
         (Parts.empty() ? "0" : llvm::join(Parts, " | ")) + ">";
}

const std::string &Emitter::kernelName(const FunctionScope &Place, TokenIndex Begin) {
  const auto [Entry, IsNew] = KernelNames.try_emplace(Begin);
  if (!IsNew)
    return Entry->second;
  const std::string Plain =
      name(Place.Name + "_line" + std::to_string(P.Source.position(Begin).Line));
  Entry->second = Plain;
  for (unsigned Suffix = 2; !KernelNamesTaken.insert(Entry->second).second; ++Suffix)
    Entry->second = Plain + "_" + std::to_string(Suffix);
  return Entry->second;
}

unsigned Emitter::sharedMemoryId(TokenIndex Body, const std::string &Label) {
  return SharedMemoryIds.try_emplace({Body, Label}, SharedMemoryIds.size()).first->second;
}

std::string Emitter::spell(const HostExpr &Value) const {
  const auto Rename = [this](const HostExpr &Part) {
    return Part.Op == HostOp::Current ? currentName(*this, *Part.Var) : "";
  };
  return verbatim(toCode(Value, {"&" + region(), Rename}), true);
}

std::string Emitter::commentOn(const Directive &D) const {
  return comment("acc " + P.Source.spell({D.Range.Begin + 1, D.Range.End}));
}

void Emitter::commentOutDirectives(TokenRange Range, Edits &Out) const {
  const auto Begin = [](const Directive &D) { return D.Range.Begin; };
  for (auto Each = std::ranges::lower_bound(P.Directives, Range.Begin, {}, Begin);
       Each != P.Directives.end() && Each->Range.Begin < Range.End; ++Each) {
    const bool IsStatement = !Each->hasBody() && Each->Kind != DirectiveKind::Routine &&
                             Each->Kind != DirectiveKind::Declare &&
                             Each->Kind != DirectiveKind::Cache;
    Out.push_back({.Range = Each->Range,
                   .Replacement = Realign + marginOf(*this, Each->Range) + commentOn(*Each) +
                                  (IsStatement ? " ;" : "")});
  }
}

std::string Emitter::copyForHost(TokenRange Range, Edits Changes, TokenIndex To) const {
  commentOutDirectives(Range, Changes);
  return withoutMargin(
      copyText(P.Source, Range, EditList(std::move(Changes)), inForceAt(P.Source, To)),
      marginOf(*this, Range).size());
}

std::string Emitter::copyForDevice(TokenRange Range, Edits Changes, TokenIndex To) {
  llvm::append_range(Changes, RoutineEdits.within(Range));
  llvm::append_range(Changes, KernelEdits.within(Range));
  if (P.IsCxx && isInRoutine(P, Range))
    for (const TextEdit &Edit : P.Device.FileEdits)
      if (Range.contains(Edit.Range) &&
          llvm::none_of(Changes, [&](const TextEdit &Other) { return isSame({Edit}, {Other}); }))
        Changes.push_back(Edit);
  return copyBesideKernels(Range, std::move(Changes), To);
}

std::string Emitter::copyBesideKernels(TokenRange Range, Edits Changes, TokenIndex To) {
  if (P.IsCxx)
    return copyForHost(Range, std::move(Changes), To);
  commentOutDirectives(Range, Changes);
  const auto Keeps = [this](const Expansion &Invocation) { return keepsInOwnFile(Invocation); };
  return withoutMargin(copyText(P.Source, Range, EditList(std::move(Changes)), Keeps),
                       marginOf(*this, Range).size());
}

/// The kernels' file defines the user's macros at its top, so each must mean one thing throughout.
bool Emitter::keepsInOwnFile(const Expansion &Invocation) {
  const SourceText &Source = P.Source;
  const bool IsAssertion =
      llvm::StringRef(Source.Files[Invocation.Written.File].Text)
          .substr(Invocation.Written.Begin)
          .starts_with("assert") &&
      std::any_of(Source.Tokens.begin() + Invocation.Tokens.Begin,
                  Source.Tokens.begin() + Invocation.Tokens.End,
                  [](const Token &Tok) { return Tok.Text == "__assert_fail"; });
  const auto IsFit = [&](unsigned Number) {
    const Macro &Each = Source.Macros[Number];
    if (Each.FromSystem)
      return IsAssertion;
    return DefinitionCounts.lookup(Each.Name) == 1 && !Words.contains(Each.Name) &&
           Each.Lifetime.End == std::numeric_limits<TokenIndex>::max();
  };
  if (!llvm::all_of(Invocation.Macros, IsFit))
    return false;
  for (const unsigned Number : Invocation.Macros)
    if (!Source.Macros[Number].FromSystem)
      MacrosNeeded.insert(Number);
  return true;
}

Lines Emitter::macroDefinitions() const {
  Lines Result;
  for (const unsigned Number : MacrosNeeded)
    Result.push_back("#define " + verbatim(P.Source.Macros[Number].Definition));
  return Result;
}

std::string currentName(const Emitter &E, const Variable &V) {
  return E.name(toCode(host::current(V)));
}

std::string marginOf(const Emitter &E, TokenRange Range) {
  const auto Begin = [](const Directive &D) { return D.Range.Begin; };
  TokenIndex First = Range.Begin;
  for (auto Each = std::ranges::lower_bound(E.P.Directives, First, {}, Begin);
       Each != E.P.Directives.end() && Each->Range.Begin == First; ++Each)
    First = Each->Range.End;
  // A directive that stands alone lines up with the statement that follows, or else the one before.
  const std::vector<Token> &Tokens = E.P.Source.Tokens;
  if (First >= Tokens.size())
    return "";
  return indentationOf(E.P.Source, First) +
         (First >= Range.End && Tokens[First].Text == "}" ? "  " : "");
}

bool isSame(const Edits &Left, const Edits &Right) {
  return std::ranges::equal(Left, Right, [](const TextEdit &One, const TextEdit &Other) {
    return std::tie(One.Range, One.Before, One.After, One.Replacement) ==
           std::tie(Other.Range, Other.Before, Other.After, Other.Replacement);
  });
}

TextEdit surround(const Emitter &E, TokenRange Range, const Lines &Before, const Lines &After,
                  const std::string &Head) {
  const std::string Margin = marginOf(E, Range);
  return {.Range = Range,
          .Before =
              Realign + Margin +
              continued(Head + (Head.empty() ? "{" : " {") + Indent + lines(Before) + "\n", Margin),
          .After = continued(lines(After) + Outdent + "\n}", Margin)};
}

} // namespace acc2cuda
