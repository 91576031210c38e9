// Bracket-aware searches over a directive's tokens.

#include "Line.h"

#include "Grammar.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

using grammar::inQuotes;

static std::string_view closerOf(std::string_view Opener) {
  if (Opener == "(")
    return ")";
  if (Opener == "[")
    return "]";
  return Opener == "{" ? "}" : "";
}

static bool isOneOf(std::string_view Text, std::initializer_list<std::string_view> Choices) {
  return llvm::is_contained(Choices, Text);
}

bool Line::matchBrackets() {
  std::vector<TokenIndex> Open;
  for (TokenIndex At = Whole.Begin; At < Whole.End; ++At) {
    After.push_back(At + 1);
    if (!closerOf(text(At)).empty()) {
      Open.push_back(At);
    } else if (isOneOf(text(At), {")", "]", "}"})) {
      if (Open.empty()) {
        error(At, inQuotes(text(At)) + " closes nothing");
        return false;
      }
      if (closerOf(text(Open.back())) != text(At))
        break;
      After[Open.back() - Whole.Begin] = At + 1;
      Open.pop_back();
    }
  }
  if (!Open.empty()) {
    const std::string_view Opener = text(Open.back());
    error(Open.back(),
          "this " + inQuotes(Opener) + " has no matching " + inQuotes(closerOf(Opener)));
    return false;
  }
  // From the right, so that an inner argument list is known before the one around it.
  for (TokenIndex At = Whole.End; At-- > Whole.Begin + 1;)
    if (text(At) == "<" && is(At - 1, TokenKind::Word))
      After[At - Whole.Begin] = afterTemplateArguments(At).value_or(At + 1);
  return true;
}

// Names are not looked up here, so `<` opens template arguments only where its `>` is followed by
// something that cannot start the right side of a comparison, or by a call.
std::optional<TokenIndex> Line::afterTemplateArguments(TokenIndex Open) const {
  int Depth = 1;
  for (TokenIndex At = Open + 1; At < Whole.End;) {
    const std::string_view Text = text(At);
    if (isOneOf(Text, {")", "]", "}", "?", ":", "&&", "||"}))
      break;
    if (Text == "<")
      ++Depth;
    else if (Text == ">" || Text == ">>")
      Depth -= static_cast<int>(Text.size());
    if (Depth <= 0) {
      if (isOneOf(text(At + 1), {"::", "(", "{", "[", ")", "]", ",", ":", ".", "->", "?", "/", "%",
                                 "==", "!=", "&&", "||"}))
        return At + 1;
      break;
    }
    At = Text == "<" ? At + 1 : skip(At);
  }
  return std::nullopt;
}

std::string_view Line::text(TokenIndex At) const {
  return Whole.contains(At) ? std::string_view(Source->Tokens[At].Text) : std::string_view();
}

bool Line::is(TokenIndex At, TokenKind Kind) const {
  return Whole.contains(At) && Source->Tokens[At].Kind == Kind;
}

TokenIndex Line::skip(TokenIndex At) const { return After[At - Whole.Begin]; }

TokenIndex Line::find(TokenRange Range, std::string_view Separator) const {
  unsigned Conditionals = 0;
  for (TokenIndex At = Range.Begin; At < Range.End; At = skip(At)) {
    if (text(At) == "?")
      ++Conditionals;
    else if (Conditionals > 0 && text(At) == ":")
      --Conditionals;
    else if (Conditionals == 0 && text(At) == Separator)
      return At;
  }
  return Range.End;
}

std::vector<TokenRange> Line::split(TokenRange Range) const {
  std::vector<TokenRange> Parts;
  do {
    Parts.push_back({Range.Begin, find(Range, ",")});
    Range.Begin = Parts.back().End + 1;
  } while (Range.Begin <= Range.End);
  return Parts;
}

bool Line::takeLabel(TokenRange &Range, std::string_view Word) const {
  if (!Range.contains(Range.Begin + 1) || text(Range.Begin) != Word || text(Range.Begin + 1) != ":")
    return false;
  Range.Begin += 2;
  return true;
}

std::optional<long long> Line::literal(TokenRange Range) const {
  const bool Negative = text(Range.Begin) == "-";
  const TokenIndex Digits = Range.Begin + (Negative ? 1 : 0);
  long long Value = 0;
  if (Digits + 1 != Range.End || !is(Digits, TokenKind::Number) ||
      llvm::StringRef(text(Digits)).rtrim("uUlL").getAsInteger(0, Value))
    return std::nullopt;
  return Negative ? -Value : Value;
}

TokenIndex Line::onLine(TokenIndex At) const {
  return Whole.empty() ? Whole.Begin : std::min(At, Whole.End - 1);
}

Diagnostic &Line::error(TokenIndex At, std::string Message) {
  Failed = true;
  return Report->error(onLine(At), std::move(Message));
}

Diagnostic &Line::warning(TokenIndex At, std::string Message) {
  return Report->warning(onLine(At), std::move(Message));
}

void Line::nonstandard(TokenIndex At, std::string Message, std::string FixIt) {
  Diagnostic &Said = Report->nonstandard(onLine(At), std::move(Message));
  Said.FixIt = std::move(FixIt);
  Failed |= Said.Level == Severity::Error;
}

void Line::unknown(TokenIndex At, std::string_view What, std::span<const std::string_view> Known) {
  std::string Message = "unknown " + std::string(What) + " " + inQuotes(text(At));
  const std::string_view Meant = grammar::closest(text(At), Known);
  if (!Meant.empty())
    Message += "; did you mean " + inQuotes(Meant) + "?";
  else if (!Known.empty())
    Message += "; expected " + grammar::alternatives(Known);
  error(At, std::move(Message)).FixIt = Meant;
}

void Line::note(Diagnostic &Parent, TokenIndex At, std::string Message) const {
  Report->note(Parent, onLine(At), std::move(Message));
}

} // namespace acc2cuda
