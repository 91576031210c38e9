// Parses a directive given as text, and prints what came of it on one line.

#ifndef ACC2CUDA_TEST_UNIT_DIRECTIVE_PARSED_H
#define ACC2CUDA_TEST_UNIT_DIRECTIVE_PARSED_H

#include "acc2cuda/Directive/Directive.h"

#include <algorithm>
#include <cctype>

namespace acc2cuda {

class Parsed {
public:
  /// Text is what follows `#pragma acc`.
  explicit Parsed(const std::string &Text, Strictness Mode = Strictness::Lenient) {
    lex("acc " + Text);
    Diagnostics Report(Source, Mode);
    Result = parseDirective(Source, {0, static_cast<TokenIndex>(Source.Tokens.size())}, Report);
    Messages = Report.sorted();
  }

  /// The directive with every part that the parser told apart in braces or labelled.
  std::string structure() const {
    if (!Result)
      return "rejected";
    std::string Text = std::string(nameOf(Result->Kind)) + labelled("name", Result->RoutineName);
    for (const Clause &Each : Result->Clauses)
      Text += " " + describe(Each);
    return Text;
  }

  /// Each message as "severity at 'rest of the line': message [fix-it]".
  std::string messages() const {
    std::string Text;
    for (const Diagnostic &Each : Messages)
      Text += std::string(Each.Level == Severity::Error ? "error" : "warning") + " at '" +
              Each.SourceLine.substr(Each.Where.Column - 1) + "': " + Each.Message +
              (Each.FixIt.empty() ? "" : " [" + Each.FixIt + "]") + "\n";
    return Text;
  }

  std::string expressions() const {
    std::string Text;
    for (const TokenRange Range : Result->expressions())
      Text += braced(Range);
    return Text;
  }

private:
  static Token tokenAt(std::string_view Rest) {
    const auto InWord = [](unsigned char C) { return std::isalnum(C) || C == '_'; };
    if (InWord(Rest[0]))
      return {std::isdigit(Rest[0]) ? TokenKind::Number : TokenKind::Word,
              std::string(Rest.begin(), std::ranges::find_if_not(Rest, InWord))};
    if (Rest[0] == '"')
      return {TokenKind::String, std::string(Rest.substr(0, Rest.find('"', 1) + 1))};
    for (const char *Pair : {"::", "->", "&&", "||", "<<", ">>", "<=", ">=", "==", "!="})
      if (Rest.starts_with(Pair))
        return {TokenKind::Punctuation, Pair};
    return {TokenKind::Punctuation, std::string(1, Rest[0])};
  }

  void lex(const std::string &Text) {
    Source.addFile("test.c", Text);
    for (size_t At = 0; (At = Text.find_first_not_of(" \t", At)) != std::string::npos;) {
      Token Next = tokenAt(std::string_view(Text).substr(At));
      Next.SpaceBefore = At > 0 && Text[At - 1] == ' ';
      Next.Place.Begin = At;
      Next.Place.End = At += Next.Text.size();
      Source.Tokens.push_back(std::move(Next));
    }
  }

  std::string braced(TokenRange Range) const { return "{" + Source.spell(Range) + "}"; }

  std::string labelled(const std::string &Label, TokenRange Range) const {
    return Range.empty() ? "" : "." + Label + braced(Range);
  }

  std::string describe(const Clause &Shown) const {
    std::string Text(nameOf(Shown.Kind));
    const Modifiers &Has = Shown.Has;
    for (const auto &[IsSet, Name] : {std::pair{Has.Readonly, ".readonly"},
                                      {Has.Zero, ".zero"},
                                      {Has.AlwaysIn, ".in"},
                                      {Has.AlwaysOut, ".out"},
                                      {Has.Capture, ".capture"},
                                      {Has.Force, ".force"},
                                      {Has.DefaultNone, ".none"},
                                      {Has.DefaultPresent, ".present"}})
      Text += IsSet ? Name : "";
    if (Shown.Kind == ClauseKind::Reduction)
      Text += "." + std::string(nameOf(Shown.Operator));
    for (const Operand &Item : Shown.Operands) {
      Text += braced(Item.Base);
      for (const Subscript &Bounds : Item.Subscripts)
        Text += "[" + braced(Bounds.Start) + (Bounds.IsSection ? braced(Bounds.Length) : "") + "]";
    }
    for (const TokenRange Argument : Shown.Arguments)
      Text += braced(Argument);
    for (const std::string &Name : Shown.Names)
      Text += "{" + Name + "}";
    return Text + labelled("dim", Shown.Dimension) + labelled("devnum", Shown.DeviceNumber) +
           (Shown.Chunk ? ".static" + braced(*Shown.Chunk) : "");
  }

  SourceText Source;
  std::optional<Directive> Result;
  std::vector<Diagnostic> Messages;
};

} // namespace acc2cuda

#endif // ACC2CUDA_TEST_UNIT_DIRECTIVE_PARSED_H
