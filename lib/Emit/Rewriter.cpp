// Walks tokens and edits together. What lies between tokens is left to a Gaps object.

#include "Rewriter.h"

#include "Gaps.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {
namespace {

class Printer {
public:
  Printer(const SourceText &Source, TokenRange Range, const EditList &All, Gaps &Between,
          const MacroTest &KeepsMacro)
      : Source(Source), Range(Range), Edits(All.startingIn(Range)), Between(Between),
        KeepsMacro(KeepsMacro) {
    for (const TextEdit &Edit : Edits)
      if (Edit.Range.End <= Range.End) {
        noteBoundary(Edit.Range.Begin);
        noteBoundary(Edit.Range.End);
      }
    noteBoundary(Range.Begin);
    noteBoundary(Range.End);
  }

  std::string run() {
    for (TokenIndex Index = Range.Begin; Index < Range.End;) {
      if (!Between.isPrinted(Source.Tokens[Index].Place.File)) {
        ++Index;
        continue;
      }
      moveTo(Index);
      const std::optional<TokenIndex> Replaced = openEdits(Index);
      Index = Replaced ? *Replaced : printToken(Index);
      const size_t End = Text.size();
      for (; !Open.empty() && Open.back()->Range.End <= Index; Open.pop_back())
        Text += Open.back()->After;
      HasLeftLine = Text.find('\n', End) != std::string::npos;
    }
    return std::move(Text);
  }

private:
  void noteBoundary(TokenIndex Index) {
    if (Index >= Source.Tokens.size())
      return;
    const std::optional<unsigned> &Number = Source.Tokens[Index].Expansion;
    if (Number && Source.Expansions[*Number].Tokens.Begin != Index)
      Opened.insert(*Number);
  }

  FileRange placeOf(TokenIndex Index) const {
    const Token &Tok = Source.Tokens[Index];
    return Tok.Expansion ? Source.Expansions[*Tok.Expansion].Written : Tok.Place;
  }

  bool beginsItsText(TokenIndex Index) const {
    const Token &Tok = Source.Tokens[Index];
    return Index == Range.Begin || !Tok.Expansion ||
           Source.Expansions[*Tok.Expansion].Tokens.Begin == Index;
  }

  /// Prints what comes before a token, and the edits that go above it.
  void moveTo(TokenIndex Index) {
    Edits = Edits.drop_while([&](const TextEdit &Edit) { return Edit.Range.Begin < Index; });
    std::string Above;
    for (const TextEdit &Edit :
         Edits.take_while([&](const TextEdit &E) { return E.Range.Begin == Index; }))
      if (Edit.IsAbove)
        Above += Edit.Before;
    const size_t Start = Text.size();
    if (beginsItsText(Index))
      Text += Between.upTo(placeOf(Index), Above);
    else
      Text += (Above.empty() ? "" : "\n" + Above) + (needsSpace(Index) ? " " : "");
    if (HasLeftLine && Text.find('\n', Start) == std::string::npos)
      Text += '\n';
    if (Index == Range.Begin || Text.find('\n', Start) != std::string::npos)
      Text += origin(Source, Index);
  }

  /// Tokens that a macro brought together must not fuse.
  bool needsSpace(TokenIndex Index) const {
    const Token &Next = Source.Tokens[Index];
    const Token &Previous = Source.Tokens[Index - 1];
    const auto IsBracket = [](const Token &Tok) {
      return Tok.Kind == TokenKind::Punctuation && llvm::StringRef("()[]{},;").contains(Tok.Text);
    };
    return Next.SpaceBefore ||
           (!IsBracket(Next) && !IsBracket(Previous) &&
            (Next.Kind == TokenKind::Punctuation) == (Previous.Kind == TokenKind::Punctuation)) ||
           Previous.Kind == TokenKind::Number;
  }

  /// Keeps a word apart from one that an edit has left before it.
  void append(llvm::StringRef Piece) {
    const auto IsInWord = [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; };
    if (!Text.empty() && !Piece.empty() && IsInWord(Text.back()) && IsInWord(Piece.front()))
      Text += ' ';
    Text += Piece;
  }

  /// Returns where to go on, if one of the edits replaces tokens.
  std::optional<TokenIndex> openEdits(TokenIndex Index) {
    for (const TextEdit &Edit : Edits) {
      if (Edit.Range.Begin != Index)
        break;
      if (Edit.IsAbove || Edit.Range.End > Range.End)
        continue;
      append(Edit.Before);
      if (Edit.Before.find('\n') != std::string::npos)
        Text += origin(Source, Index);
      if (Edit.Range.empty()) {
        Text += Edit.Replacement.value_or("") + Edit.After;
        continue;
      }
      Open.push_back(&Edit);
      if (!Edit.Replacement)
        continue;
      append(*Edit.Replacement);
      for (TokenIndex Skipped = Index; Skipped < Edit.Range.End; ++Skipped)
        Text += Between.skip(placeOf(Skipped));
      return Edit.Range.End;
    }
    return std::nullopt;
  }

  TokenIndex printToken(TokenIndex Index) {
    const Token &Tok = Source.Tokens[Index];
    const FileRange Place = placeOf(Index);
    Between.skip(Place);
    if (!Tok.Expansion) {
      append(verbatim(Tok.Text, /*IsToken=*/true));
      return Index + 1;
    }
    const Expansion &Whole = Source.Expansions[*Tok.Expansion];
    if (!Opened.contains(*Tok.Expansion) && !Whole.IsFrozen && KeepsMacro(Whole)) {
      append(verbatim(llvm::StringRef(Source.Files[Place.File].Text).slice(Place.Begin, Place.End),
                      /*IsToken=*/true));
      return Whole.Tokens.End;
    }
    // `-NEGATIVE` must not become a decrement.
    const bool MayFuse =
        Tok.Kind == TokenKind::Punctuation && llvm::StringRef("+-*&").contains(Tok.Text[0]);
    const bool IsFirst = Index == Whole.Tokens.Begin && Index != Range.Begin;
    append((IsFirst && MayFuse && !Text.ends_with(' ') ? " " : "") + verbatim(Tok.Text, true) +
           (Index + 1 == Whole.Tokens.End && MayFuse ? " " : ""));
    return Index + 1;
  }

  const SourceText &Source;
  TokenRange Range;
  llvm::ArrayRef<TextEdit> Edits;
  Gaps &Between;
  const MacroTest &KeepsMacro;
  /// The expansions that must be printed token by token.
  std::set<unsigned> Opened;
  std::vector<const TextEdit *> Open;
  /// An edit has added lines after the last token, so the rest of that token's line starts anew.
  bool HasLeftLine = false;
  std::string Text;
};

} // namespace

EditList::EditList(std::vector<TextEdit> Edits) : Sorted(std::move(Edits)) {
  std::ranges::stable_sort(Sorted, {}, [](const TextEdit &Edit) {
    return std::tuple(Edit.Range.Begin, !Edit.Range.empty(), ~Edit.Range.End,
                      Edit.Replacement.has_value());
  });
}

llvm::ArrayRef<TextEdit> EditList::startingIn(TokenRange Range) const {
  const auto Begin = [](const TextEdit &Edit) { return Edit.Range.Begin; };
  const auto First = std::ranges::lower_bound(Sorted, Range.Begin, {}, Begin);
  const auto Last = std::ranges::lower_bound(First, Sorted.end(), Range.End, {}, Begin);
  return llvm::ArrayRef(Sorted).slice(First - Sorted.begin(), Last - First);
}

std::vector<TextEdit> EditList::within(TokenRange Range) const {
  std::vector<TextEdit> Result;
  for (const TextEdit &Edit : startingIn(Range))
    if (Edit.Range.End <= Range.End)
      Result.push_back(Edit);
  return Result;
}

std::string copyText(const SourceText &Source, TokenRange Range, const EditList &Edits,
                     const MacroTest &KeepsMacro) {
  if (Range.empty())
    return "";
  return Printer(Source, Range, Edits, *copiedGaps(Source), KeepsMacro).run();
}

std::string rewriteFile(const SourceText &Source, const EditList &Edits) {
  const TokenRange All = Source.Files.front().Tokens;
  std::set<unsigned> Edited;
  for (const TextEdit &Edit : Edits.startingIn(All))
    for (const TokenIndex Index :
         {Edit.Range.Begin, std::max(Edit.Range.End, Edit.Range.Begin + 1) - 1})
      Edited.insert(Source.Tokens[Index].Place.File);
  for (const auto [Number, File] : llvm::enumerate(Source.Files))
    if (File.IsAltered)
      Edited.insert(Number);
  const std::unique_ptr<Gaps> Between = fileGaps(Source, std::move(Edited));
  const std::string Text =
      Printer(Source, All, Edits, *Between, [](const Expansion &) { return true; }).run();
  const auto End = static_cast<unsigned>(Source.Files.front().Text.size());
  return origin(Source, 0, 0) + Text + Between->upTo({0, End, End}, "");
}

} // namespace acc2cuda
