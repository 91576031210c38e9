// Prints diagnostics as a compiler does, and as JSON.

#include "acc2cuda/Report/Report.h"

#include "Words.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/raw_ostream.h"

namespace acc2cuda {

using Colors = llvm::raw_ostream::Colors;

namespace {

/// A source line as a terminal should show it, and the screen column of one of its bytes.
struct Excerpt {
  std::string Text;
  unsigned Caret = 0;
};

} // namespace

/// Expands tabs, and replaces what a terminal cannot print or would obey.
static Excerpt excerptOf(llvm::StringRef Line, unsigned Offset) {
  constexpr unsigned TabStop = 8;
  Excerpt Result;
  unsigned Column = 0;
  for (size_t At = Line.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0; At < Line.size();) {
    llvm::StringRef Character = Line.substr(At, llvm::getNumBytesForUTF8(Line[At]));
    if (!llvm::json::isUTF8(Character))
      Character = Character.take_front();
    const int Width = llvm::sys::unicode::columnWidthUTF8(Character);
    if (Character == "\t") {
      const unsigned Spaces = TabStop - Column % TabStop;
      Result.Text.append(Spaces, ' ');
      Column += Spaces;
    } else if (Width < 0) {
      Result.Text += "\uFFFD";
      ++Column;
    } else {
      Result.Text += Character;
      Column += Width;
    }
    At += Character.size();
    if (At <= Offset)
      Result.Caret = Column;
  }
  return Result;
}

static Colors colourOf(Severity Level) {
  switch (Level) {
  case Severity::Remark:
    return Colors::BLUE;
  case Severity::Note:
    return Colors::CYAN;
  case Severity::Warning:
    return Colors::MAGENTA;
  case Severity::Error:
    break;
  }
  return Colors::RED;
}

static void printInColour(llvm::raw_ostream &Out, Colors Colour, const llvm::Twine &Text) {
  if (Out.has_colors()) {
    Out.enable_colors(true);
    Out.changeColor(Colour, /*Bold=*/true) << Text;
    Out.resetColor();
  } else {
    Out << Text;
  }
}

static void printExcerpt(llvm::raw_ostream &Out, const Diagnostic &Message) {
  constexpr size_t LeastGutter = 5;
  const std::string Number = std::to_string(Message.Where.Line);
  const size_t Gutter = std::max(LeastGutter, Number.size());
  const Excerpt Shown = excerptOf(Message.SourceLine, std::max(Message.Where.Column, 1U) - 1);
  Out.indent(Gutter - Number.size()) << Number << " | " << Shown.Text << '\n';
  for (const llvm::StringRef Mark : {llvm::StringRef("^"), llvm::StringRef(Message.FixIt)}) {
    if (Mark.empty())
      continue;
    (Out.indent(Gutter) << " | ").indent(Shown.Caret);
    printInColour(Out, Colors::GREEN, Mark);
    Out << '\n';
  }
}

static void printHeading(llvm::raw_ostream &Out, const Diagnostic &Message) {
  const Position &Where = Message.Where;
  std::string Place = Where.Path.empty() ? "acc2cuda" : Where.Path;
  if (Where.Line != 0)
    Place += ":" + std::to_string(Where.Line) + ":" + std::to_string(Where.Column);
  printInColour(Out, Colors::SAVEDCOLOR, Place + ": ");
  printInColour(Out, colourOf(Message.Level), nameOf(Message.Level) + ": ");
  Out << Message.Message << '\n';
}

static void print(llvm::raw_ostream &Out, const Diagnostic &Message, Severity Topmost) {
  printHeading(Out, Message);
  // A file has many remarks, and they read best as a list.
  if (Topmost != Severity::Remark && !Message.SourceLine.empty())
    printExcerpt(Out, Message);
  else if (!Message.FixIt.empty())
    Out << "    write: " << Message.FixIt << '\n';
  for (const Diagnostic &Note : Message.Notes)
    print(Out, Note, Topmost);
}

void printDiagnostics(llvm::raw_ostream &Out, std::span<const Diagnostic> Messages,
                      Remarks Wanted) {
  for (const Diagnostic &Message : Messages)
    if (Message.Level != Severity::Remark || Wanted == Remarks::Show)
      print(Out, Message, Message.Level);
}

static void printArray(llvm::json::OStream &Json, std::span<const Diagnostic> Messages) {
  Json.arrayBegin();
  for (const Diagnostic &Message : Messages) {
    Json.objectBegin();
    Json.attribute("severity", nameOf(Message.Level));
    Json.attribute("file", asUtf8(Message.Where.Path));
    Json.attribute("line", Message.Where.Line);
    Json.attribute("column", Message.Where.Column);
    Json.attribute("message", asUtf8(Message.Message));
    if (!Message.Topic.empty())
      Json.attribute("topic", Message.Topic);
    if (!Message.FixIt.empty())
      Json.attribute("fixit", asUtf8(Message.FixIt));
    if (!Message.Notes.empty()) {
      Json.attributeBegin("notes");
      printArray(Json, Message.Notes);
      Json.attributeEnd();
    }
    Json.objectEnd();
  }
  Json.arrayEnd();
}

void printDiagnosticsAsJson(llvm::raw_ostream &Out, std::span<const Diagnostic> Messages) {
  llvm::json::OStream Json(Out, /*IndentSize=*/2);
  printArray(Json, Messages);
  Out << '\n';
}

} // namespace acc2cuda
