// The user's files, and the tokens the parser saw in them.
//
// Every later layer names source by token number. Tokens are numbered in the order the parser met
// them, after macro expansion, so a range can start or end inside a macro or a directive. System
// headers have no tokens.

#ifndef ACC2CUDA_SOURCE_SOURCETEXT_H
#define ACC2CUDA_SOURCE_SOURCETEXT_H

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace acc2cuda {

using TokenIndex = unsigned;

/// The tokens from Begin up to, and not including, End.
struct TokenRange {
  TokenIndex Begin = 0;
  TokenIndex End = 0;

  bool empty() const { return Begin >= End; }
  bool contains(TokenIndex Index) const { return Begin <= Index && Index < End; }
  bool contains(TokenRange Inner) const { return Begin <= Inner.Begin && Inner.End <= End; }
  friend auto operator<=>(const TokenRange &, const TokenRange &) = default;
};

/// Bytes of one entry of SourceText::Files.
struct FileRange {
  unsigned File = 0;
  unsigned Begin = 0;
  unsigned End = 0;
};

/// A place as a message gives it. Lines and columns count from 1; line 0 is nowhere.
struct Position {
  std::string Path;
  unsigned Line = 0;
  unsigned Column = 0;
  friend auto operator<=>(const Position &, const Position &) = default;
};

enum class TokenKind : std::uint8_t { Word, Number, String, Punctuation, Other };

struct Token {
  /// Word covers identifiers and keywords.
  TokenKind Kind = TokenKind::Other;
  std::string Text;
  /// Where a message about it points: the token itself, or the macro invocation that made it.
  FileRange Place;
  /// The entry of SourceText::Expansions that made it.
  std::optional<unsigned> Expansion;
  bool SpaceBefore = false;
};

/// One outermost macro invocation.
struct Expansion {
  FileRange Written;
  TokenRange Tokens;
  /// Every entry of SourceText::Macros that took part.
  std::vector<unsigned> Macros;
  /// The invocation would give other tokens in a generated file, so its own must be printed.
  bool IsFrozen = false;
};

/// One definition of a macro.
struct Macro {
  std::string Name;
  /// What follows `#define `.
  std::string Definition;
  /// The tokens over which this definition is in force.
  TokenRange Lifetime;
  bool FromSystem = false;
};

/// An `#include` line.
struct Inclusion {
  unsigned Begin = 0;
  unsigned End = 0;
  /// The absolute path of the file it found.
  std::string Found;
  /// The entry of SourceText::Files it opened; none for a system header or one already included.
  std::optional<unsigned> File;
  bool BesideIncluder = false;
};

/// A `#pragma` or `_Pragma` for another tool, such as OpenMP.
struct ForeignPragma {
  /// The token that follows it. One that a macro made is itself the token before that.
  TokenIndex Next = 0;
  /// Its distinct identifiers in order, such as "omp", then those of the macros that they name.
  std::vector<std::string> Words;
};

/// The effect of a `#line` directive: the line numbered From in the file counts as Line of Path.
struct Renumbering {
  unsigned From = 0;
  unsigned Line = 0;
  std::string Path;
};

/// One inclusion of one file. The main file is the first.
struct SourceFile {
  /// As the compiler would name it in a message.
  std::string Path;
  std::string AbsolutePath;
  std::string Text;
  std::vector<unsigned> LineStarts;
  std::vector<Renumbering> Renumberings;
  std::vector<Inclusion> Inclusions;
  /// What conditional directives left out.
  std::vector<FileRange> Skipped;
  /// Its tokens, and those of the files it includes.
  TokenRange Tokens;
  /// Text is no longer the file's own, so the output cannot just include the file.
  bool IsAltered = false;
};

struct SourceText {
  std::vector<SourceFile> Files;
  std::vector<Token> Tokens;
  std::vector<Expansion> Expansions;
  std::vector<Macro> Macros;
  /// In order.
  std::vector<ForeignPragma> Pragmas;

  /// Adds a file with no tokens yet, and returns its number.
  unsigned addFile(std::string Path, std::string Text);

  Position position(unsigned File, unsigned Offset) const;
  Position position(TokenIndex Index) const;
  /// The `__FILE__` and `__LINE__` of a line.
  Position presumed(unsigned File, unsigned Line) const;

  /// The line that holds a byte, without its line ending.
  std::string lineAt(unsigned File, unsigned Offset) const;

  /// The token after this one, or after the bracket that closes it if it is `(` or `[`.
  TokenIndex skip(TokenIndex Index) const;

  /// The tokens on one line with no comments, keeping the name of each macro that lies wholly in
  /// the range.
  std::string spell(TokenRange Range) const;

  /// Wanted, or something like it if a token or a macro has that name.
  std::string unusedName(std::string Wanted) const;
};

} // namespace acc2cuda

#endif // ACC2CUDA_SOURCE_SOURCETEXT_H
