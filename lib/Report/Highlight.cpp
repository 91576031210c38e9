// A small lexer that wraps the pieces of a line in spans.

#include "Highlight.h"

#include "Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

using llvm::StringRef;

constexpr llvm::StringLiteral Keywords[] = {
    "auto",      "bool",     "break",    "case",      "catch",   "char",    "class",    "const",
    "constexpr", "continue", "decltype", "default",   "delete",  "do",      "double",   "else",
    "enum",      "extern",   "false",    "float",     "for",     "friend",  "goto",     "if",
    "inline",    "int",      "long",     "namespace", "new",     "nullptr", "operator", "private",
    "protected", "public",   "restrict", "return",    "short",   "signed",  "sizeof",   "static",
    "struct",    "switch",   "template", "this",      "throw",   "true",    "try",      "typedef",
    "typename",  "union",    "unsigned", "using",     "virtual", "void",    "volatile", "while"};

constexpr llvm::StringLiteral CudaWords[] = {
    "__global__",        "__device__",    "__host__",   "__shared__", "__restrict__",
    "__launch_bounds__", "__syncthreads", "__syncwarp", "blockDim",   "blockIdx",
    "gridDim",           "threadIdx",     "dim3"};

std::string escapeHtml(StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::printHTMLEscaped(asUtf8(Text), Out);
  return Result;
}

static bool isWordCharacter(char Character) {
  return llvm::isAlnum(Character) || Character == '_' || !llvm::isASCII(Character);
}

static size_t lengthOfQuoted(StringRef Text) {
  size_t At = 1;
  while (At < Text.size() && Text[At] != Text.front())
    At += Text[At] == '\\' ? 2 : 1;
  return At + 1;
}

static StringRef classOfPreprocessorLine(StringRef Line) {
  for (const StringRef Word : {"#", "pragma", "acc"}) {
    Line = Line.ltrim();
    if (!Line.consume_front(Word))
      return Word == "#" ? "" : "preprocessor";
  }
  return "directive";
}

StringRef Highlighter::takePiece(StringRef &Rest) {
  if (InComment || Rest.consume_front("/*")) {
    InComment = !Rest.contains("*/");
    Rest = Rest.split("*/").second;
    return "comment";
  }
  if (Rest.starts_with("//")) {
    Rest = "";
    return "comment";
  }
  if (Rest.front() == '"' || Rest.front() == '\'') {
    Rest = Rest.substr(lengthOfQuoted(Rest));
    return "literal";
  }
  const StringRef Word = Rest.take_while(isWordCharacter);
  Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
  if (!LineClass.empty() || Word.empty())
    return LineClass;
  if (llvm::isDigit(Word.front()))
    return "literal";
  if (llvm::is_contained(CudaWords, Word))
    return "cuda";
  return llvm::is_contained(Keywords, Word) ? "keyword" : "";
}

std::string Highlighter::colour(StringRef Line) {
  if (LineClass.empty() && !InComment)
    LineClass = classOfPreprocessorLine(Line);
  std::string Result;
  StringRef Open;
  for (StringRef Rest = Line; !Rest.empty();) {
    const StringRef Before = Rest;
    const StringRef Class = takePiece(Rest);
    if (Class != Open) {
      Result += Open.empty() ? "" : "</span>";
      Result += Class.empty() ? "" : "<span class=\"" + Class.str() + "\">";
      Open = Class;
    }
    Result += escapeHtml(Before.drop_back(Rest.size()));
  }
  if (!Line.ends_with("\\"))
    LineClass = "";
  return Open.empty() ? Result : Result + "</span>";
}

} // namespace acc2cuda
