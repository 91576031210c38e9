// Prints the text between tokens, in place or for a copy.

#include "Gaps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace acc2cuda {
namespace {

using llvm::StringRef;

constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";

/// Where the comment lines that end a gap begin; npos if the next token does not open its line.
size_t startOfLeadingComment(StringRef Gap, bool OpensFile) {
  const auto LineStartBefore = [&](size_t End) {
    const size_t Break = Gap.take_front(End).rfind('\n');
    const size_t Start = Break + 1;
    return (Break != StringRef::npos || OpensFile) && Gap.slice(Start, End).trim().empty()
               ? Start
               : StringRef::npos;
  };
  size_t Start = LineStartBefore(Gap.size());
  while (Start != StringRef::npos && Start > 0) {
    const StringRef Before = Gap.take_front(Start - 1);
    const StringRef Line = Before.substr(Before.rfind('\n') + 1);
    size_t Opening = StringRef::npos;
    if (Line.ltrim().starts_with("//"))
      Opening = Before.size() - Line.ltrim().size();
    else if (Line.rtrim().ends_with("*/"))
      Opening = Before.rfind("/*");
    if (Opening == StringRef::npos || LineStartBefore(Opening) == StringRef::npos)
      break;
    Start = LineStartBefore(Opening);
  }
  return Start;
}

class FileGaps : public Gaps {
public:
  FileGaps(const SourceText &Source, std::set<unsigned> Edited)
      : Source(Source), Inlined(std::move(Edited)) {
    Inlined.insert(0);
    for (size_t Known = 0; Known != Inlined.size();) {
      Known = Inlined.size();
      for (const auto [Number, File] : llvm::enumerate(Source.Files))
        if (llvm::any_of(File.Inclusions,
                         [&](const Inclusion &Each) { return leadsToInlined(Each); }))
          Inlined.insert(Number);
    }
    enter(0);
  }

  bool isPrinted(unsigned File) const override { return Inlined.contains(File); }

  std::string upTo(FileRange Next, const std::string &Above) override {
    std::string Text;
    size_t LastGap = 0;
    for (bool Arrived = false; !Arrived;) {
      LastGap = Text.size();
      Arrived = step(Next, Text);
    }
    if (Above.empty())
      return Text;
    const size_t Start = startOfLeadingComment(
        StringRef(Text).substr(LastGap), LastGap == 0 ? OpensFile : Text[LastGap - 1] == '\n');
    return Start == StringRef::npos ? Text + "\n" + Above : Text.insert(LastGap + Start, Above);
  }

  std::string skip(FileRange Place) override {
    OpensFile = false;
    if (!isPrinted(Place.File))
      return "";
    const std::string Passed = upTo(Place, "");
    Stack.back().Offset = std::max(Stack.back().Offset, Place.End);
    static const llvm::Regex Directive("\n[ \t]*#");
    return Passed.find('#') != std::string::npos && Directive.match(Passed) ? Passed : "";
  }

private:
  struct Cursor {
    unsigned File;
    unsigned Offset;
    unsigned NextInclusion = 0;
  };

  /// A header that was skipped as already included must not be read again once its text is inlined.
  bool leadsToInlined(const Inclusion &Line) const {
    if (Line.File)
      return Inlined.contains(*Line.File);
    return llvm::any_of(
        Inlined, [&](unsigned File) { return Source.Files[File].AbsolutePath == Line.Found; });
  }

  void enter(unsigned File) {
    const bool HasMark = StringRef(Source.Files[File].Text).starts_with(ByteOrderMark);
    Stack.push_back({File, HasMark ? static_cast<unsigned>(ByteOrderMark.size()) : 0});
  }

  std::string take(unsigned End) {
    Cursor &Top = Stack.back();
    std::string Text = verbatim(StringRef(Source.Files[Top.File].Text).slice(Top.Offset, End));
    Top.Offset = std::max(Top.Offset, End);
    static const llvm::Regex Once("^[ \t]*#[ \t]*pragma[ \t]+once", llvm::Regex::Newline);
    return Top.File != 0 && Text.find("once") != std::string::npos ? Once.sub("", Text) : Text;
  }

  /// Prints up to the next `#include`, the end of a file, or Next. Returns whether it is there.
  bool step(FileRange Next, std::string &Text) {
    Cursor &Top = Stack.back();
    const SourceFile &File = Source.Files[Top.File];
    const unsigned Goal = Top.File == Next.File ? Next.Begin : File.Text.size();
    if (Top.NextInclusion == File.Inclusions.size() ||
        File.Inclusions[Top.NextInclusion].Begin >= Goal) {
      Text += take(Goal);
      if (Top.File == Next.File)
        return true;
      Stack.pop_back();
      Text += "\n";
      return false;
    }
    const Inclusion &Line = File.Inclusions[Top.NextInclusion++];
    Text += take(Line.Begin);
    const std::string Written = take(Line.End);
    if (!leadsToInlined(Line))
      Text += Line.BesideIncluder && Top.File != 0 ? "#include \"" + Line.Found + "\"" : Written;
    else
      Text += comment(Written + (Line.File ? ", inlined:" : ", inlined above"));
    if (Line.File && Inlined.contains(*Line.File)) {
      Text += "\n" + origin(Source, *Line.File, 0);
      enter(*Line.File);
    }
    return false;
  }

  const SourceText &Source;
  std::set<unsigned> Inlined;
  std::vector<Cursor> Stack;
  bool OpensFile = true;
};

class CopiedGaps : public Gaps {
public:
  explicit CopiedGaps(const SourceText &Source) : Source(Source) {}

  bool isPrinted(unsigned) const override { return true; }

  std::string upTo(FileRange Next, const std::string &Above) override {
    if (!Last || Last->File != Next.File)
      return (Last ? "\n" : "") + Above;
    std::string Text;
    const StringRef All = StringRef(Source.Files[Next.File].Text).take_front(Next.Begin);
    for (unsigned At = Last->End; At < Next.Begin;)
      At = copyPiece(All, At, Text);
    return Text + Above;
  }

  std::string skip(FileRange Place) override {
    Last = Place;
    return "";
  }

private:
  /// The end of a line with its continuations; in a directive, a comment may continue it too.
  static unsigned endOfLine(StringRef All, unsigned At, bool IsDirective) {
    while (At < All.size() && (All[At] != '\n' || All.take_front(At).rtrim('\r').ends_with('\\'))) {
      const StringRef Rest = All.substr(At);
      IsDirective = IsDirective && !Rest.starts_with("//");
      const size_t Close =
          IsDirective && Rest.starts_with("/*") ? Rest.find("*/", 2) : StringRef::npos;
      At += Close != StringRef::npos ? Close + 2 : 1;
    }
    return At;
  }

  /// Copies one comment or blank, or passes over anything else. Returns where that ends.
  unsigned copyPiece(StringRef All, unsigned At, std::string &Text) const {
    const StringRef Rest = All.substr(At);
    unsigned End = At + 1;
    bool IsKept = llvm::isSpace(Rest.front());
    if (Rest.starts_with("/*")) {
      End = std::min(All.find("*/", At + 2), All.size() - 2) + 2;
      IsKept = true;
    } else if (Rest.starts_with("//") || Rest.front() == '#') {
      End = endOfLine(All, At, Rest.front() == '#');
      static const llvm::Regex Kept(
          "^#[ \t]*pragma[ \t]+((no)?unroll[ \t(0-9)\r]*$|pack[ \t]*\\()");
      IsKept = Rest.front() != '#' || Kept.match(All.slice(At, End));
      for (const FileRange &Skipped : Source.Files[Last->File].Skipped)
        if (Skipped.Begin <= At && At < Skipped.End)
          End = endOfLine(All, std::min<unsigned>(Skipped.End - 1, All.size()), true);
      if (!IsKept && End < All.size()) {
        Text.erase(Text.find_last_not_of(" \t") + 1);
        ++End;
      }
    }
    if (IsKept)
      Text += verbatim(All.slice(At, End));
    return End;
  }

  const SourceText &Source;
  std::optional<FileRange> Last;
};

} // namespace

std::unique_ptr<Gaps> fileGaps(const SourceText &Source, std::set<unsigned> Edited) {
  return std::make_unique<FileGaps>(Source, std::move(Edited));
}

std::unique_ptr<Gaps> copiedGaps(const SourceText &Source) {
  return std::make_unique<CopiedGaps>(Source);
}

} // namespace acc2cuda
