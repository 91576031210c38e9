// Positions and spellings of tokens.

#include "acc2cuda/Source/SourceText.h"

#include <algorithm>
#include <string_view>

namespace acc2cuda {

unsigned SourceText::addFile(std::string Path, std::string Text) {
  SourceFile File{.Path = std::move(Path), .Text = std::move(Text), .LineStarts = {0}};
  for (unsigned Offset = 0; Offset < File.Text.size(); ++Offset)
    if (File.Text[Offset] == '\n')
      File.LineStarts.push_back(Offset + 1);
  Files.push_back(std::move(File));
  return Files.size() - 1;
}

Position SourceText::position(unsigned File, unsigned Offset) const {
  const std::vector<unsigned> &Starts = Files[File].LineStarts;
  const auto Next = std::ranges::upper_bound(Starts, Offset);
  return {Files[File].Path, static_cast<unsigned>(Next - Starts.begin()), Offset - Next[-1] + 1};
}

Position SourceText::position(TokenIndex Index) const {
  if (Tokens.empty())
    return {};
  const FileRange &Place = Tokens[std::min<size_t>(Index, Tokens.size() - 1)].Place;
  return position(Place.File, Place.Begin);
}

Position SourceText::presumed(unsigned File, unsigned Line) const {
  const std::vector<Renumbering> &All = Files[File].Renumberings;
  const auto Next = std::ranges::upper_bound(All, Line, {}, &Renumbering::From);
  if (Next == All.begin())
    return {Files[File].Path, Line, 1};
  return {Next[-1].Path, Next[-1].Line + (Line - Next[-1].From), 1};
}

std::string SourceText::lineAt(unsigned File, unsigned Offset) const {
  const std::string &Text = Files[File].Text;
  const unsigned Start = Offset + 1 - position(File, Offset).Column;
  return Text.substr(Start, Text.find_first_of("\r\n", Start) - Start);
}

std::string SourceText::unusedName(std::string Wanted) const {
  while (std::ranges::count(Tokens, Wanted, &Token::Text) != 0 ||
         std::ranges::count(Macros, Wanted, &Macro::Name) != 0)
    Wanted += Wanted.ends_with('_') ? "0" : "_";
  return Wanted;
}

TokenIndex SourceText::skip(TokenIndex Index) const {
  int Depth = 0;
  do {
    const std::string &Text = Tokens[Index++].Text;
    Depth +=
        static_cast<int>(Text == "(" || Text == "[") - static_cast<int>(Text == ")" || Text == "]");
  } while (Depth > 0);
  return Index;
}

std::string SourceText::spell(TokenRange Range) const {
  std::string Result;
  for (TokenIndex Index = Range.Begin; Index < Range.End;) {
    const Token &Next = Tokens[Index];
    std::string_view Text = Next.Text;
    TokenIndex After = Index + 1;
    if (Next.Expansion && Range.contains(Expansions[*Next.Expansion].Tokens)) {
      const Expansion &Whole = Expansions[*Next.Expansion];
      const std::string_view Written =
          std::string_view(Files[Whole.Written.File].Text)
              .substr(Whole.Written.Begin, Whole.Written.End - Whole.Written.Begin);
      if (!Whole.IsFrozen && Written.find_first_of("\n/") == std::string_view::npos) {
        Text = Written;
        After = Whole.Tokens.End;
      }
    }
    // Tokens that macros brought together must not fuse into one.
    const bool WouldFuse =
        Index > Range.Begin && (Next.Expansion || Tokens[Index - 1].Expansion) &&
        (Next.Kind == TokenKind::Punctuation
             ? std::string_view("+-&|<>=*/").find(Text.front()) != std::string_view::npos &&
                   std::string_view("+-&|<>=/").find(Result.back()) != std::string_view::npos
             : Tokens[Index - 1].Kind != TokenKind::Punctuation);
    if (Index > Range.Begin && (Next.SpaceBefore || WouldFuse))
      Result += ' ';
    Result += Text;
    Index = After;
  }
  return Result;
}

} // namespace acc2cuda
