// Lays out the source beside its CUDA, linked line by line and region by region.

#include "acc2cuda/Report/Report.h"

#include "Highlight.h"
#include "PageAssets.h"
#include "Words.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace acc2cuda {

using llvm::StringRef;

namespace {

/// One line of a listing. Zero means none, in each of the numbers.
struct Row {
  StringRef Text;
  unsigned Number = 0;
  /// The line of the input that it is, or came from.
  unsigned SourceLine = 0;
  /// Counts Translation::Regions from 1.
  unsigned Region = 0;
};

struct LineMarker {
  unsigned Line = 0;
  std::optional<std::string> Path;
};

} // namespace

static std::vector<Row> rowsOf(StringRef Text) {
  Text.consume_front(ByteOrderMark);
  std::vector<Row> Rows;
  while (!Text.empty()) {
    const auto [Line, Rest] = Text.split('\n');
    Rows.push_back({.Text = Line.rtrim('\r'), .Number = static_cast<unsigned>(Rows.size() + 1)});
    Text = Rest;
  }
  return Rows;
}

/// The bytes of a string literal, given what follows its opening quote.
static std::string unescape(StringRef Literal) {
  std::string Bytes;
  while (!Literal.empty() && Literal.front() != '"') {
    unsigned Code = 0;
    const bool Escaped = Literal.size() > 1 && Literal.consume_front("\\");
    if (Escaped && !Literal.take_front(3).getAsInteger(8, Code)) {
      Bytes += static_cast<char>(Code);
      Literal = Literal.substr(3);
    } else {
      Bytes += Literal.front();
      Literal = Literal.drop_front();
    }
  }
  return Bytes;
}

static std::optional<LineMarker> parseLineMarker(StringRef Text) {
  LineMarker Marker;
  Text = Text.ltrim();
  if (!Text.consume_front("#line ") || Text.consumeInteger(10, Marker.Line))
    return std::nullopt;
  if (Text.consume_front(" \""))
    Marker.Path = unescape(Text);
  return Marker;
}

static std::vector<Row> sourceRows(const Translation &Result, StringRef Path, StringRef Source) {
  std::vector<Row> Rows = rowsOf(Source);
  for (Row &Each : Rows)
    Each.SourceLine = Each.Number;
  for (const auto &[Index, Region] : llvm::enumerate(Result.Regions))
    if (Region.Where.Path == Path)
      for (unsigned Line = std::max(Region.Where.Line, 1U);
           Line <= std::min<size_t>(Region.LastLine, Rows.size()); ++Line)
        Rows[Line - 1].Region = Index + 1;
  return Rows;
}

/// Gives each kernel, from the comment above it to its closing brace, to the region that made it.
static void claimKernels(std::vector<Row> &Rows, const Translation &Result) {
  std::map<StringRef, unsigned> Owners;
  for (const auto &[Index, Region] : llvm::enumerate(Result.Regions))
    for (const std::string &Kernel : Region.Kernels)
      Owners.emplace(Kernel, Index + 1);

  for (size_t Head = 0; Head < Rows.size(); ++Head) {
    if (!Rows[Head].Text.contains("__global__"))
      continue;
    unsigned Region = 0;
    size_t Last = Head;
    for (; Last + 1 < Rows.size(); ++Last) {
      llvm::SmallVector<StringRef> Words;
      llvm::SplitString(Rows[Last].Text, Words, " (<");
      for (const StringRef Word : Words)
        if (const auto Owner = Owners.find(Word); Owner != Owners.end())
          Region = Owner->second;
      if (Rows[Last].Text.find_first_of("{;") != StringRef::npos)
        break;
    }
    if (Region == 0 || !Rows[Last].Text.contains('{'))
      continue;
    for (size_t Depth = 0; Last + 1 < Rows.size(); ++Last) {
      Depth += Rows[Last].Text.count('{');
      Depth -= std::min(Depth, Rows[Last].Text.count('}'));
      if (Depth == 0)
        break;
    }
    size_t First = Head;
    while (First > 0 && (Rows[First - 1].Text.ltrim().starts_with("//") ||
                         Rows[First - 1].Text.ltrim().starts_with("template")))
      --First;
    for (size_t Index = First; Index <= Last; ++Index)
      Rows[Index].Region = Region;
    Head = Last;
  }
}

/// The rows of generated text. Its `#line` directives become links, and are not shown.
static std::vector<Row> generatedRows(StringRef Text, StringRef Path,
                                      const std::vector<Row> &Source) {
  std::vector<Row> Rows;
  bool InInput = false;
  bool InKernel = false;
  unsigned Line = 0;
  for (Row Next : rowsOf(Text)) {
    if (const std::optional<LineMarker> Marker = parseLineMarker(Next.Text)) {
      InInput = Marker->Path ? *Marker->Path == Path : InInput;
      Line = Marker->Line;
      continue;
    }
    if (InInput && Line >= 1 && Line <= Source.size()) {
      Next.SourceLine = Line;
      Next.Region = Source[Line - 1].Region;
    }
    Rows.push_back(Next);
    InKernel |= Next.Text.contains("__global__");
    // What follows a kernel is its launcher, which comes from no line of the input.
    if (InKernel && Next.Text == "}") {
      InKernel = false;
      Line = 0;
    } else if (Line != 0) {
      ++Line;
    }
  }
  return Rows;
}

static void printRow(llvm::raw_ostream &Out, const Row &Shown, Highlighter &Colours) {
  Out << R"(<div class="line" data-number=")" << Shown.Number << '"';
  if (Shown.SourceLine != 0)
    Out << " data-line=\"" << Shown.SourceLine << '"';
  if (Shown.Region != 0)
    Out << " data-region=\"" << Shown.Region << '"';
  Out << '>' << Colours.colour(Shown.Text) << "</div>\n";
}

static std::string placeOf(const Position &Where, StringRef Path) {
  return (Where.Path == Path ? "line " : escapeHtml(Where.Path) + ":") + std::to_string(Where.Line);
}

/// Says where the message is unless that is Beside, the line that it is printed under.
static void printMessage(llvm::raw_ostream &Out, const Diagnostic &Message, StringRef Path,
                         unsigned Beside) {
  Out << "<div class=\"message " << nameOf(Message.Level) << "\"><b>"
      << escapeHtml(Message.Topic.empty() ? nameOf(Message.Level) : Message.Topic) << "</b> ";
  if (Message.Where.Line != 0 && (Message.Where.Path != Path || Message.Where.Line != Beside))
    Out << placeOf(Message.Where, Path) << ": ";
  Out << escapeHtml(Message.Message);
  if (!Message.FixIt.empty())
    Out << " &rarr; <code>" << escapeHtml(Message.FixIt) << "</code>";
  for (const Diagnostic &Note : Message.Notes)
    printMessage(Out, Note, Path, Beside);
  Out << "</div>\n";
}

static void printFacts(llvm::raw_ostream &Out, StringRef Heading,
                       const std::vector<std::string> &Facts) {
  if (!Facts.empty())
    Out << "<dt>" << Heading << "</dt>";
  for (const std::string &Fact : Facts)
    Out << "<dd>" << escapeHtml(Fact) << "</dd>";
}

static void printSummary(llvm::raw_ostream &Out, const RegionSummary &Region, StringRef Path) {
  Out << "<dl class=\"summary\"><dt>Region</dt><dd>" << placeOf(Region.Where, Path) << "</dd>";
  printFacts(Out, "Kernels", Region.Kernels);
  printFacts(Out, "Launch", Region.Schedule);
  printFacts(Out, "Data", Region.DataMovement);
  Out << "</dl>\n";
}

static void printSource(llvm::raw_ostream &Out, const Translation &Result, StringRef Path,
                        const std::vector<Row> &Rows) {
  // What is about another file goes under "line 0", above the listing.
  const auto LineOf = [&](const Position &Where, unsigned Line) {
    return Where.Path == Path && Line <= Rows.size() ? Line : 0;
  };
  std::map<unsigned, std::string> Below;
  for (const Diagnostic &Message : Result.Messages) {
    const unsigned Line = LineOf(Message.Where, Message.Where.Line);
    llvm::raw_string_ostream Notes(Below[Line]);
    printMessage(Notes, Message, Path, Line);
  }
  for (const RegionSummary &Region : Result.Regions) {
    llvm::raw_string_ostream Notes(Below[LineOf(Region.Where, Region.LastLine)]);
    printSummary(Notes, Region, Path);
  }

  Out << "<section><h2>OpenACC</h2><div class=\"listing\">\n" << Below[0];
  Highlighter Colours;
  for (const Row &Each : Rows) {
    printRow(Out, Each, Colours);
    if (const auto Notes = Below.find(Each.Number); Notes != Below.end())
      Out << Notes->second;
  }
  Out << "</div></section>\n";
}

static void printGenerated(llvm::raw_ostream &Out, const Translation &Result, StringRef Path,
                           const std::vector<Row> &Source) {
  Out << "<section><h2>CUDA</h2><div class=\"listing\">\n";
  if (Result.Cuda.empty() && Result.HostC.empty())
    Out << "<p class=\"message\">Nothing was generated: the file has "
        << (Result.Succeeded ? "no directives" : "errors") << ".</p>\n";
  for (const std::string *Text : {&Result.Cuda, &Result.HostC}) {
    if (Text == &Result.HostC && !Text->empty())
      Out << "<h2>Host code, in C</h2>\n";
    std::vector<Row> Rows = generatedRows(*Text, Path, Source);
    claimKernels(Rows, Result);
    Highlighter Colours;
    for (const Row &Each : Rows)
      printRow(Out, Each, Colours);
  }
  Out << "</div></section>\n";
}

void printPage(llvm::raw_ostream &Out, const Translation &Result, std::string_view Path,
               std::string_view Source) {
  const std::string Title = escapeHtml(Path);
  Out << "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>" << Title
      << " - acc2cuda</title>\n<style>" << PageStyle << "</style>\n</head>\n<body>\n<header><h1>"
      << Title << "</h1><nav>\n";
  for (const auto &[Index, Region] : llvm::enumerate(Result.Regions))
    Out << "<button data-region=\"" << Index + 1 << "\" title=\"" << escapeHtml(Region.Directive)
        << "\">" << placeOf(Region.Where, Path) << "</button>\n";
  Out << "</nav></header>\n<main>\n";
  const std::vector<Row> Rows = sourceRows(Result, Path, Source);
  printSource(Out, Result, Path, Rows);
  printGenerated(Out, Result, Path, Rows);
  Out << "</main>\n<script>" << PageScript << "</script>\n</body>\n</html>\n";
}

} // namespace acc2cuda
