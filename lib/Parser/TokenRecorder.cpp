// Records the user's files, tokens, macros and includes as the preprocessor meets them.

#include "acc2cuda/Parser/TokenRecorder.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"

#include <limits>

using namespace clang;

namespace acc2cuda {
namespace {

std::string absolutePathOf(FileEntryRef File, FileManager &Files) {
  llvm::SmallString<256> Path(File.getName());
  Files.makeAbsolutePath(Path);
  llvm::sys::path::remove_dots(Path);
  return Path.str().str();
}

/// Whether a header came through -isystem from a library that is neither ours, CUDA's nor the C++
/// library. Build systems name a project's dependencies so, and those may hold directives.
bool isThirdParty(const Preprocessor &PP, StringRef Path) {
  return llvm::any_of(
      PP.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries, [&](const auto &Entry) {
        const auto Holds = [&](StringRef Name) {
          return llvm::sys::fs::exists(Entry.Path + "/" + Name);
        };
        return Entry.Group == frontend::System && Path.starts_with(Entry.Path) &&
               !Path.contains("/c++/") && !Path.starts_with("/usr/include/") &&
               !Holds("stddef.h") && !Holds("openacc.h") && !Holds("cuda_runtime.h") &&
               !Holds("../cuda_runtime.h") && !Holds("omp.h");
      });
}

TokenKind kindOf(const clang::Token &Tok) {
  if (Tok.is(tok::numeric_constant))
    return TokenKind::Number;
  if (tok::isStringLiteral(Tok.getKind()))
    return TokenKind::String;
  if (Tok.isLiteral())
    return TokenKind::Other;
  return Tok.getIdentifierInfo() != nullptr ? TokenKind::Word : TokenKind::Punctuation;
}

} // namespace

class TokenRecorder::Callbacks : public PPCallbacks {
public:
  explicit Callbacks(TokenRecorder &Owner) : Owner(Owner) {}

  void FileChanged(SourceLocation Loc, FileChangeReason Reason, SrcMgr::CharacteristicKind,
                   FileID Previous) override {
    // A line marker, such as `# 1 "grid.h" 1`, also claims to enter a file.
    if (Reason == EnterFile && Owner.SM.getFileOffset(Loc) == 0)
      Owner.enterFile(Loc);
    if (Reason != ExitFile || Previous.isInvalid())
      return;
    if (const auto Left = Owner.FileNumbers.find(Previous); Left != Owner.FileNumbers.end())
      Owner.Out.Source.Files[Left->second].Tokens.End = Owner.nextIndex();
  }

  void InclusionDirective(SourceLocation Hash, const clang::Token &, StringRef, bool IsAngled,
                          CharSourceRange Name, OptionalFileEntryRef File, StringRef SearchPath,
                          StringRef, const Module *, bool, SrcMgr::CharacteristicKind) override {
    Name = Owner.SM.getExpansionRange(Name);
    Name.setBegin(Hash);
    const std::optional<FileRange> Line = Owner.placeOf(Name);
    if (!Line || !File)
      return;
    const OptionalFileEntryRef Includer = Owner.SM.getFileEntryRefForID(Owner.SM.getFileID(Hash));
    Owner.Out.Source.Files[Line->File].Inclusions.push_back(
        {.Begin = Line->Begin,
         .End = Line->End,
         .Found = absolutePathOf(*File, Owner.PP.getFileManager()),
         .BesideIncluder = !IsAngled && Includer && Includer->getDir().getName() == SearchPath});
  }

  /// The header that was read before may have been reached by another path.
  void FileSkipped(const FileEntryRef &File, const clang::Token &Name,
                   SrcMgr::CharacteristicKind) override {
    SourceFile *Includer = Owner.fileAt(Owner.SM.getExpansionLoc(Name.getLocation()));
    if (const auto *Earlier = Owner.Entered.find(File);
        Includer != nullptr && Earlier != Owner.Entered.end())
      Includer->Inclusions.back().Found = Owner.Out.Source.Files[Earlier->second].AbsolutePath;
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (const std::optional<FileRange> Place = Owner.placeOf(CharSourceRange::getCharRange(Range)))
      Owner.Out.Source.Files[Place->File].Skipped.push_back(*Place);
  }

  void MacroDefined(const clang::Token &, const MacroDirective *Definition) override {
    if (const MacroDirective *Previous = Definition->getPrevious())
      Owner.endMacro(Previous->getMacroInfo());
    Owner.DefinedAt[Definition->getMacroInfo()] = Owner.nextIndex();
  }

  void MacroUndefined(const clang::Token &, const MacroDefinition &Definition,
                      const MacroDirective *) override {
    Owner.endMacro(Definition.getMacroInfo());
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &Definition, SourceRange,
                    const MacroArgs *) override {
    Owner.useMacro(Name, *Definition.getMacroInfo());
  }

  /// Another tool's `_Pragma` must survive if the macro around it is printed expanded.
  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) override {
    if (Introducer != PIK__Pragma || !Loc.isMacroID())
      return;
    const auto *Text = static_cast<const Lexer *>(Owner.PP.getCurrentLexer());
    const StringRef Line = StringRef(Text->getBufferLocation()).split('\n').first.trim();
    if (Line.take_while(llvm::isAlnum) != "acc")
      Owner.append({.Text = "_Pragma(\"" + Lexer::Stringify(Line) + "\")", .SpaceBefore = true},
                   Loc, 0);
  }

private:
  TokenRecorder &Owner;
};

TokenRecorder::TokenRecorder(Preprocessor &PP, Program &Out, const std::set<std::string> &Adopted)
    : PP(PP), SM(PP.getSourceManager()), Out(Out), Adopted(Adopted) {
  PP.addPPCallbacks(std::make_unique<Callbacks>(*this));
  PP.setTokenWatcher([this](const clang::Token &Tok) {
    record(Tok);
    for (const auto &Each : Watchers)
      Each(Tok);
  });
}

void TokenRecorder::enterFile(SourceLocation Start) {
  const FileID ID = SM.getFileID(Start);
  const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
  if (!File)
    return;
  const SourceLocation Includer = SM.getIncludeLoc(ID);
  const std::optional<FileRange> Line = placeOf(CharSourceRange::getCharRange(Includer, Includer));
  const bool IsCudas = llvm::sys::fs::exists(File->getDir().getName() + "/cuda_runtime_api.h");
  const bool IsOurs = !IsCudas && (!SM.isInSystemHeader(Start) ||
                                   isThirdParty(PP, File->getName()) || isAdopted(Start));
  if (ID != SM.getMainFileID() && !(IsOurs && Line)) {
    Out.SystemFiles.push_back(File->getName().str());
    return;
  }
  const unsigned Number = Out.Source.addFile(File->getName().str(), SM.getBufferData(ID).str());
  Out.Source.Files[Number].AbsolutePath = absolutePathOf(*File, PP.getFileManager());
  Out.Source.Files[Number].Tokens = {nextIndex(), nextIndex()};
  FileNumbers[ID] = Number;
  Entered[*File] = Number;
  if (Line)
    Out.Source.Files[Line->File].Inclusions.back().File = Number;
}

std::optional<FileRange> TokenRecorder::placeOf(CharSourceRange Range) const {
  if (Range.isInvalid())
    return std::nullopt;
  const auto [ID, Begin] = SM.getDecomposedLoc(Range.getBegin());
  const auto File = FileNumbers.find(ID);
  if (File == FileNumbers.end())
    return std::nullopt;
  unsigned End = SM.getFileOffset(Range.getEnd());
  if (Range.isTokenRange())
    End += Lexer::MeasureTokenLength(Range.getEnd(), SM, PP.getLangOpts());
  return FileRange{File->second, Begin, End};
}

bool TokenRecorder::isUserCode(SourceLocation Loc) const {
  return Loc.isValid() && FileNumbers.contains(SM.getFileID(SM.getExpansionLoc(Loc)));
}

bool TokenRecorder::isAdopted(SourceLocation Loc) const {
  return !Adopted.empty() && Adopted.contains(SM.getFilename(SM.getExpansionLoc(Loc)).str());
}

SourceFile *TokenRecorder::fileAt(SourceLocation Loc) const {
  const auto Found = FileNumbers.find(SM.getFileID(Loc));
  return Found != FileNumbers.end() ? &Out.Source.Files[Found->second] : nullptr;
}

void TokenRecorder::record(const clang::Token &Tok) {
  if (Tok.isAnnotation() || Tok.isOneOf(tok::eof, tok::eod) || !isUserCode(Tok.getLocation()) ||
      !Indices.try_emplace(Tok.getLocation(), nextIndex()).second)
    return;
  append({.Kind = kindOf(Tok),
          .Text = PP.getSpelling(Tok),
          .SpaceBefore = Tok.hasLeadingSpace() || Tok.isAtStartOfLine()},
         Tok.getLocation(), Tok.getLength());
}

void TokenRecorder::append(Token Recorded, SourceLocation Loc, unsigned Length) {
  const std::optional<FileRange> Place = placeOf(
      Loc.isFileID()
          ? CharSourceRange::getCharRange(Loc, Loc.getLocWithOffset(static_cast<int>(Length)))
          : SM.getExpansionRange(Loc));
  if (!Place)
    return;
  Recorded.Place = *Place;
  if (Loc.isMacroID()) {
    std::vector<Expansion> &All = Out.Source.Expansions;
    if (All.empty() || All.back().Written.File != Place->File ||
        All.back().Written.End <= Place->Begin)
      All.push_back({.Written = *Place, .Tokens = {nextIndex(), nextIndex()}});
    All.back().Written.End = std::max(All.back().Written.End, Place->End);
    All.back().Tokens.End = nextIndex() + 1;
    Recorded.Expansion = All.size() - 1;
    // A message about a macro's argument points at the argument.
    const SourceLocation Visible = SM.getFileLoc(Loc);
    Recorded.Place = placeOf(CharSourceRange::getCharRange(Visible, Visible)).value_or(*Place);
  }
  Out.Source.Tokens.push_back(std::move(Recorded));
}

void TokenRecorder::useMacro(const clang::Token &Name, const MacroInfo &Info) {
  const SourceLocation Loc = SM.getExpansionLoc(Name.getLocation());
  const std::optional<FileRange> Place = placeOf(CharSourceRange::getCharRange(Loc, Loc));
  if (!Place)
    return;
  const auto [Entry, IsNew] = MacroNumbers.try_emplace(&Info, Out.Source.Macros.size());
  MacroUses.push_back({*Place, Entry->second});
  if (!IsNew)
    return;
  const SourceLocation Defined = Info.getDefinitionLoc();
  Macro Used{.Name = Name.getIdentifierInfo()->getName().str(),
             .Lifetime = {DefinedAt.lookup(&Info), std::numeric_limits<TokenIndex>::max()},
             .FromSystem = Info.isBuiltinMacro() ||
                           !(isUserCode(Defined) || SM.isWrittenInCommandLineFile(Defined))};
  Used.Definition = Used.Name;
  if (Info.isFunctionLike()) {
    std::vector<std::string> Parameters;
    for (const IdentifierInfo *Parameter : Info.params())
      Parameters.push_back(Parameter->isStr("__VA_ARGS__") ? "..." : Parameter->getName().str());
    Used.Definition += "(" + llvm::join(Parameters, ", ") + (Info.isGNUVarargs() ? "...)" : ")");
  }
  for (const clang::Token &Tok : Info.tokens()) {
    const bool IsFirst = &Tok == Info.tokens_begin();
    Used.Definition += (IsFirst || Tok.hasLeadingSpace() ? " " : "") + PP.getSpelling(Tok);
  }
  Out.Source.Macros.push_back(std::move(Used));
}

void TokenRecorder::endMacro(const MacroInfo *Info) {
  if (const auto Found = MacroNumbers.find(Info); Found != MacroNumbers.end()) {
    TokenIndex &End = Out.Source.Macros[Found->second].Lifetime.End;
    End = std::min(End, nextIndex());
  }
}

void TokenRecorder::noteRenumberings(FileID ID, SourceFile &File) const {
  if (!SM.getSLocEntry(ID).getFile().hasLineDirectives())
    return;
  for (unsigned Line = 1; Line <= File.LineStarts.size(); ++Line) {
    const PresumedLoc Place = SM.getPresumedLoc(SM.getComposedLoc(ID, File.LineStarts[Line - 1]));
    const Position Expected = Out.Source.presumed(FileNumbers.lookup(ID), Line);
    if (Place.isValid() &&
        (Place.getLine() != Expected.Line || Place.getFilename() != Expected.Path))
      File.Renumberings.push_back({Line, Place.getLine(), Place.getFilename()});
  }
}

bool TokenRecorder::uses(const Expansion &Invocation, ArrayRef<StringRef> Macros) const {
  return llvm::any_of(Invocation.Macros, [&](unsigned Number) {
    return llvm::is_contained(Macros, Out.Source.Macros[Number].Name);
  });
}

void TokenRecorder::freeze(ArrayRef<StringRef> Macros) const {
  for (Expansion &Each : Out.Source.Expansions)
    if (uses(Each, Macros))
      Each.IsFrozen = Out.Source.Files[Each.Written.File].IsAltered = true;
}

void TokenRecorder::freezeCounter(ArrayRef<TokenRange> Copied) const {
  const auto IsCopiedUse = [&](const Expansion &Each) {
    return uses(Each, {"__COUNTER__"}) && llvm::any_of(Copied, [&](TokenRange Range) {
             return Range.Begin < Each.Tokens.End && Each.Tokens.Begin < Range.End;
           });
  };
  if (llvm::any_of(Out.Source.Expansions, IsCopiedUse))
    freeze({"__COUNTER__"});
}

void TokenRecorder::finish() {
  PP.setTokenWatcher(nullptr);
  if (Out.Source.Files.empty())
    return;
  Out.Source.Files.front().Tokens = {0, nextIndex()};
  std::map<std::pair<unsigned, unsigned>, Expansion *> ByEnd;
  for (Expansion &Each : Out.Source.Expansions)
    ByEnd[{Each.Written.File, Each.Written.End}] = &Each;
  for (const MacroUse &Use : MacroUses) {
    const auto Next = ByEnd.upper_bound({Use.Place.File, Use.Place.Begin});
    if (Next == ByEnd.end())
      continue;
    Expansion &Around = *Next->second;
    if (Around.Written.File == Use.Place.File && Around.Written.Begin <= Use.Place.Begin &&
        !llvm::is_contained(Around.Macros, Use.Macro))
      Around.Macros.push_back(Use.Macro);
  }
  for (const auto [ID, Number] : FileNumbers)
    noteRenumberings(ID, Out.Source.Files[Number]);
  freeze(Frozen);
}

std::optional<TokenIndex> TokenRecorder::indexOf(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return std::nullopt;
  if (const auto Found = Indices.find(Loc); Found != Indices.end())
    return Found->second;
  if (!isUserCode(Loc))
    return std::nullopt;
  // The parser splits the `>>` that closes two template argument lists.
  const SourceLocation Split =
      Loc.isMacroID() ? SM.getImmediateExpansionRange(Loc).getBegin() : Loc;
  for (const SourceLocation Near : {Loc.getLocWithOffset(-1), Split, Split.getLocWithOffset(-1)})
    if (const auto Found = Indices.find(Near);
        Found != Indices.end() && StringRef(Out.Source.Tokens[Found->second].Text).starts_with(">"))
      return Found->second;
  return std::nullopt;
}

TokenRange TokenRecorder::rangeOf(SourceRange Range) const {
  const std::optional<TokenIndex> First = indexOf(Range.getBegin());
  const std::optional<TokenIndex> Last = indexOf(Range.getEnd());
  return First && Last && *First <= *Last ? TokenRange{*First, *Last + 1} : TokenRange{};
}

} // namespace acc2cuda
