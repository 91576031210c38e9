// Makes and resolves the marks in generated text.

#include "Layout.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace acc2cuda {
namespace {

constexpr char OriginBegin = '\x01';
constexpr char OriginEnd = '\x02';
constexpr char BreakInToken = '\x03';
constexpr char Escape = '\x07';
constexpr size_t LineWidth = 96;

bool isMark(char Letter) {
  return (Letter >= OriginBegin && Letter <= Escape) || Letter == Realign[0];
}

bool isBlank(llvm::StringRef Text) { return Text.ltrim(" \t").empty(); }

/// Whether a line looks like the user's own `#line 7` or `# 7`.
bool mayRenumber(llvm::StringRef Line) {
  Line = Line.ltrim();
  if (!Line.consume_front("#"))
    return false;
  Line = Line.ltrim();
  return Line.starts_with("line") || (!Line.empty() && llvm::isDigit(Line.front()));
}

unsigned lineOf(const SourceText &Source, unsigned File, unsigned Offset) {
  const std::vector<unsigned> &Starts = Source.Files[File].LineStarts;
  return std::ranges::upper_bound(Starts, Offset) - Starts.begin();
}

class Writer {
public:
  Writer(const SourceText &Source, llvm::ArrayRef<TokenIndex> AnchorTokens) : Source(Source) {
    for (const TokenIndex Index : AnchorTokens) {
      const FileRange &Place = Source.Tokens[Index].Place;
      Anchors.emplace(Place.File, lineOf(Source, Place.File, Place.Begin));
    }
  }

  std::string run(llvm::StringRef Marked) {
    for (size_t At = 0; At < Marked.size(); ++At) {
      const char Letter = Marked[At];
      if (Letter == OriginBegin) {
        const size_t End = Marked.find(OriginEnd, At);
        noteOrigin(Marked.slice(At + 1, End));
        At = End;
      } else if (Letter == Indent[0] || Letter == Outdent[0]) {
        Depth += Letter == Indent[0] ? 1 : -1;
      } else if (Letter == Realign[0]) {
        At = realign(Marked, At);
      } else if (Letter == '\n' || Letter == BreakInToken) {
        endLine(Letter == BreakInToken);
      } else {
        if (isBlank(Line))
          LineDepth = Depth;
        Line += Letter == Escape ? static_cast<char>(Marked[++At] - 'A') : Letter;
      }
    }
    if (!isBlank(Line))
      endLine(false);
    return std::move(Text);
  }

private:
  void noteOrigin(llvm::StringRef Mark) {
    if (!isBlank(Line) || Continues)
      return;
    const auto [File, Number] = Mark.split(':');
    Wanted = {std::stoul(File.str()), std::stoul(Number.str())};
  }

  /// Returns where the blanks that are to be dropped end.
  size_t realign(llvm::StringRef Marked, size_t At) {
    if (isBlank(Line)) {
      Line.clear();
      Wanted.reset();
      return At;
    }
    return std::min(Marked.find_first_not_of(" \t", At + 1), Marked.size()) - 1;
  }

  /// Gives a line with no origin that of the last anchor, where a `#line` can stand.
  void pin() {
    const llvm::StringRef Code = llvm::StringRef(Line).trim();
    if (Wanted) {
      const auto Next = Anchors.upper_bound(*Wanted);
      const bool HasOne = Next != Anchors.begin() && std::prev(Next)->first == Wanted->first;
      Anchor = HasOne ? std::prev(Next)->second : 0;
      InComment = false;
    } else if (Anchor != 0 && !Continues && !InComment && !Code.empty() && !Code.starts_with('#') &&
               !Code.starts_with("//")) {
      Text += "#line " + std::to_string(Anchor) + "\n";
      IsPinned = true;
    }
    // One past each position, so that 0 is none.
    const size_t Opens = Code.rfind("/*") + 1;
    const size_t Closes = Code.rfind("*/") + 1;
    InComment = Opens == Closes ? InComment : Opens > Closes;
  }

  void renumber(Position Place, bool HasCode) {
    const bool IsNewFile = !Current || Current->Path != Place.Path;
    if (!std::exchange(IsPinned, false) &&
        (Place == Current || (!HasCode && Anchors.empty() && !IsNewFile)))
      return;
    Text += "#line " + std::to_string(Place.Line) +
            (IsNewFile ? " " + stringLiteral(Place.Path) : "") + "\n";
    Current = std::move(Place);
  }

  void endLine(bool IsInToken) {
    pin();
    const bool IsEmpty = isBlank(Line) && !Continues;
    // No message ever points at a line of braces.
    const bool HasCode = !llvm::StringRef(Line).trim(" \t\r{}").empty();
    if (Wanted)
      renumber(Source.presumed(Wanted->first, Wanted->second), HasCode);
    if (!IsEmpty) {
      const bool StaysPut = Continues || Line.starts_with('#');
      Text += std::string(StaysPut ? 0 : 2 * std::max(LineDepth, 0), ' ') + Line;
    }
    Text += "\n";
    Continues = IsInToken || llvm::StringRef(Line).rtrim("\r").ends_with('\\');
    if (Current)
      ++Current->Line;
    if (mayRenumber(Line))
      Current.reset();
    Wanted.reset();
    Line.clear();
  }

  const SourceText &Source;
  std::string Text;
  std::string Line;
  /// Where the compiler believes it is.
  std::optional<Position> Current;
  /// The file and the line that the line in hand comes from.
  std::optional<std::pair<unsigned, unsigned>> Wanted;
  std::set<std::pair<unsigned, unsigned>> Anchors;
  /// The line of the last anchor in the current file, or 0.
  unsigned Anchor = 0;
  /// Current is out of date.
  bool IsPinned = false;
  bool InComment = false;
  int Depth = 0;
  int LineDepth = 0;
  bool Continues = false;
};

} // namespace

std::string origin(const SourceText &Source, unsigned File, unsigned Offset) {
  return OriginBegin + std::to_string(File) + ":" + std::to_string(lineOf(Source, File, Offset)) +
         OriginEnd;
}

std::string origin(const SourceText &Source, TokenIndex Index) {
  const FileRange &Place = Source.Tokens[Index].Place;
  return origin(Source, Place.File, Place.Begin);
}

std::string withoutOrigins(llvm::StringRef Text) {
  std::string Result;
  for (; !Text.empty(); Text = Text.split(OriginEnd).second)
    Result += Text.split(OriginBegin).first;
  return Result;
}

std::string withOneMarker(llvm::StringRef Text) {
  const auto [Head, Rest] = Text.split(OriginBegin);
  const auto [File, Line] = Rest.split(OriginEnd).first.split(':');
  if (Line.empty())
    return Text.str();
  const auto Before = static_cast<long>(Head.count('\n') + Head.count(BreakInToken));
  return OriginBegin + File.str() + ":" +
         std::to_string(std::max(std::stol(Line.str()) - Before, 1L)) + OriginEnd +
         withoutOrigins(Text);
}

std::string verbatim(llvm::StringRef Text, bool IsToken) {
  std::string Result;
  Result.reserve(Text.size());
  for (const char Letter : Text) {
    if (isMark(Letter))
      Result += {Escape, static_cast<char>(Letter + 'A')};
    else
      Result += IsToken && Letter == '\n' ? BreakInToken : Letter;
  }
  return Result;
}

std::string indentationOf(const SourceText &Source, TokenIndex Index) {
  const FileRange &Place = Source.Tokens[Index].Place;
  const std::string Line = Source.lineAt(Place.File, Place.Begin);
  return Line.substr(0, Line.find_first_not_of(" \t"));
}

std::string continued(llvm::StringRef Text, llvm::StringRef Prefix) {
  std::string Result;
  for (const char Letter : Text) {
    Result += Letter;
    if (Letter == '\n' || Letter == Realign[0])
      Result += Prefix;
  }
  return Result;
}

std::string withoutMargin(llvm::StringRef Text, size_t Width) {
  std::string Result;
  for (size_t At = 0; At < Text.size(); ++At) {
    Result += Text[At];
    if (Text[At] == '\n' || Text[At] == Realign[0]) {
      const llvm::StringRef Rest = Text.substr(At + 1, Width);
      At += Rest.size() - Rest.ltrim(" \t").size();
    }
  }
  return Result;
}

std::string lines(llvm::ArrayRef<std::string> Lines) {
  std::string Result;
  for (const std::string &Line : Lines)
    Result += "\n" + Line;
  return Result;
}

std::string block(const std::string &Head, llvm::ArrayRef<std::string> Lines) {
  return (Head.empty() ? "{" : Head + " {") + Indent + lines(Lines) + Outdent + "\n}";
}

std::string call(const std::string &Callee, llvm::ArrayRef<std::string> Arguments) {
  std::string Result = Callee + "(";
  size_t Column = Result.size() - (Result.rfind('\n') + 1);
  for (const auto [Index, Argument] : llvm::enumerate(Arguments)) {
    Result += Index > 0 ? "," : "";
    if (Column > 8 && Column + Argument.size() > LineWidth) {
      Result += "\n    ";
      Column = 4;
    } else if (Index > 0) {
      Result += " ";
    }
    Result += continued(Argument, "    ");
    Column += Argument.size() + 2;
  }
  return Result + ")";
}

std::string stringLiteral(llvm::StringRef Text) {
  std::string Result = "\"";
  for (const char Letter : Text) {
    const auto Code = static_cast<unsigned char>(Letter);
    // Two question marks may begin a trigraph.
    if (Letter == '"' || Letter == '\\' || (Letter == '?' && Result.back() == '?'))
      Result += {'\\', Letter};
    else if (Code < ' ')
      Result +=
          {'\\', '0', static_cast<char>('0' + (Code / 8)), static_cast<char>('0' + (Code % 8))};
    else
      Result += Letter;
  }
  return Result + "\"";
}

std::string comment(llvm::StringRef Text) {
  std::string Result = "/* ";
  for (const char Letter : Text) {
    if ((Letter == '/' && Result.back() == '*') || (Letter == '*' && Result.back() == '/'))
      Result += ' ';
    Result += static_cast<unsigned char>(Letter) < ' ' ? ' ' : Letter;
  }
  return Result + " */";
}

std::string layOut(llvm::StringRef Marked, const SourceText &Source,
                   llvm::ArrayRef<TokenIndex> Anchors) {
  return Writer(Source, Anchors).run(Marked);
}

} // namespace acc2cuda
