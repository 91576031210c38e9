// Parses what a clause has in parentheses.

#include "Grammar.h"
#include "Steps.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace acc2cuda {

using grammar::Form;
using grammar::inQuotes;
using grammar::Modifier;

namespace {

class ArgumentParser {
public:
  ArgumentParser(Line &Tokens, DirectiveKind On, Clause &Result)
      : Tokens(&Tokens), On(On), Result(&Result), Name(inQuotes(Tokens.text(Result.Range.Begin))) {}

  void parse();

private:
  TokenRange expression(TokenRange Range);
  TokenRange positive(TokenRange Range);
  TokenRange positiveOrStar(TokenRange Range);
  void modifier(TokenRange Word);
  void variables(TokenRange Inside);
  void reduction(TokenRange Inside);
  void sizes(TokenRange Inside);
  void gang(TokenRange Inside);
  void queues(TokenRange Inside);
  void defaultAttribute(TokenRange Inside);
  void deviceType(TokenRange Word);
  void boundName(TokenRange Inside);

  Line *Tokens;
  DirectiveKind On;
  Clause *Result;
  /// The clause as the user spelt it, in quotes.
  std::string Name;
};

} // namespace

static bool isOneToken(TokenRange Range) { return Range.Begin + 1 == Range.End; }

/// What a clause that needs parentheses looks like inside them; empty if it needs none.
static std::string_view exampleOf(const grammar::ClauseRule &Rule) {
  switch (Rule.Takes) {
  case Form::Variables:
    return "variables";
  case Form::Reduction:
    return "operator:variables";
  case Form::Expression:
    return Rule.Kind == ClauseKind::If ? "condition" : "number";
  case Form::Sizes:
  case Form::Collapse:
    return "number";
  case Form::Default:
    return "present";
  case Form::DeviceTypes:
    return "nvidia";
  case Form::Name:
    return "name";
  default:
    return "";
  }
}

TokenRange ArgumentParser::expression(TokenRange Range) {
  if (Range.empty() || (isOneToken(Range) && Tokens->is(Range.Begin, TokenKind::Punctuation)))
    Tokens->error(Range.Begin, "expected an expression in " + Name);
  else if (const TokenIndex Comma = Tokens->find(Range, ","); Comma != Range.End)
    Tokens->error(Comma, Name + " takes one expression");
  else if (const TokenIndex Colon = Tokens->find(Range, ":"); Colon != Range.End)
    Tokens->error(Range.Begin, inQuotes(Tokens->spell({Range.Begin, Colon + 1})) +
                                   " is not a modifier that " + Name + " takes here");
  return Range;
}

TokenRange ArgumentParser::positive(TokenRange Range) {
  if (Tokens->literal(Range).value_or(1) < 1)
    Tokens->error(Range.Begin, "the number in " + Name + " must be at least 1");
  return expression(Range);
}

TokenRange ArgumentParser::positiveOrStar(TokenRange Range) {
  if (isOneToken(Range) && Tokens->text(Range.Begin) == "*")
    return {Range.Begin, Range.Begin};
  return positive(Range);
}

void ArgumentParser::modifier(TokenRange Word) {
  std::vector<std::string_view> Allowed;
  std::optional<Modifier> Found;
  for (const auto &[Spelt, Means] : grammar::modifiers()) {
    if (!grammar::ruleOf(Result->Kind).Modifiers.contains(Means))
      continue;
    Allowed.push_back(Spelt);
    if (isOneToken(Word) && Tokens->text(Word.Begin) == Spelt)
      Found = Means;
  }
  if (Allowed.empty()) {
    Tokens->error(Word.Begin, Name + " takes no modifier before its variables");
    return;
  }
  if (!Found) {
    Tokens->unknown(Word.Begin, Name + " modifier", Allowed);
    return;
  }
  if (Found == Modifier::Capture && !Directive{.Kind = On}.hasBody())
    Tokens->error(Word.Begin, "'capture' is allowed only on data and compute constructs");
  Modifiers &Has = Result->Has;
  Has.Readonly |= Found == Modifier::Readonly;
  Has.Zero |= Found == Modifier::Zero;
  Has.AlwaysIn |= Found == Modifier::Always || Found == Modifier::AlwaysIn;
  Has.AlwaysOut |= Found == Modifier::Always || Found == Modifier::AlwaysOut;
  Has.Capture |= Found == Modifier::Capture;
}

void ArgumentParser::variables(TokenRange Inside) {
  if (const TokenIndex Colon = Tokens->find(Inside, ":"); Colon != Inside.End) {
    for (const TokenRange Word : Tokens->split({Inside.Begin, Colon}))
      modifier(Word);
    Inside.Begin = Colon + 1;
  }
  Result->Operands = parseOperands(*Tokens, Inside);
}

void ArgumentParser::reduction(TokenRange Inside) {
  if (Tokens->text(Inside.Begin + 1) != ":" || Inside.empty()) {
    Tokens->error(Inside.Begin, "expected an operator and ':', as in 'reduction(+:sum)'");
    return;
  }
  const std::string_view Written = Tokens->text(Inside.Begin);
  std::vector<std::string_view> Known;
  for (const auto &[Spelt, Means] : grammar::reductionOperators()) {
    Known.push_back(Spelt);
    if (Spelt == Written)
      Result->Operator = Means;
  }
  if (Written == "-")
    Tokens->nonstandard(Inside.Begin,
                        "'-' is not a reduction operator; taken as '+', which adds "
                        "up what the iterations subtract",
                        "+");
  else if (std::ranges::find(Known, Written) == Known.end())
    Tokens->error(Inside.Begin, "unknown reduction operator " + inQuotes(Written) + "; expected " +
                                    grammar::alternatives(Known));
  Result->Operands = parseOperands(*Tokens, {Inside.Begin + 2, Inside.End});
}

void ArgumentParser::sizes(TokenRange Inside) {
  for (const TokenRange Size : Tokens->split(Inside))
    Result->Arguments.push_back(Result->Kind == ClauseKind::Tile ? positiveOrStar(Size)
                                                                 : positive(Size));
}

void ArgumentParser::gang(TokenRange Inside) {
  for (TokenRange Part : Tokens->split(Inside)) {
    const TokenIndex At = Part.Begin;
    bool Repeated = false;
    if (Tokens->takeLabel(Part, "dim")) {
      Repeated = !Result->Dimension.empty();
      Result->Dimension = expression(Part);
      if (const long long Dimension = Tokens->literal(Part).value_or(1);
          Dimension < 1 || Dimension > 3)
        Tokens->error(Part.Begin, "a gang dimension is 1, 2 or 3");
    } else if (Tokens->takeLabel(Part, "static")) {
      Repeated = Result->Chunk.has_value();
      Result->Chunk = positiveOrStar(Part);
    } else {
      Tokens->takeLabel(Part, "num");
      Repeated = !Result->Arguments.empty();
      Result->Arguments.push_back(positive(Part));
    }
    if (Repeated)
      Tokens->error(At, "'gang' takes at most one each of 'num:', 'dim:' and 'static:'");
  }
}

void ArgumentParser::queues(TokenRange Inside) {
  if (Tokens->takeLabel(Inside, "devnum")) {
    const TokenIndex Colon = Tokens->find(Inside, ":");
    Result->DeviceNumber = expression({Inside.Begin, Colon});
    if (Colon == Inside.End) {
      Tokens->nonstandard(Colon, "'devnum:' is followed by ':' and a list of queues; taken as "
                                 "every queue of that device");
      return;
    }
    Inside.Begin = Colon + 1;
  }
  Tokens->takeLabel(Inside, "queues");
  for (const TokenRange Queue : Tokens->split(Inside))
    Result->Arguments.push_back(expression(Queue));
}

void ArgumentParser::defaultAttribute(TokenRange Inside) {
  Result->Has.DefaultNone = Tokens->text(Inside.Begin) == "none";
  Result->Has.DefaultPresent = Tokens->text(Inside.Begin) == "present";
  if (!isOneToken(Inside) || !(Result->Has.DefaultNone || Result->Has.DefaultPresent))
    Tokens->error(Inside.Begin, "'default' takes 'none' or 'present'");
}

void ArgumentParser::deviceType(TokenRange Word) {
  const bool StartsGroup = grammar::hasDeviceGroups(On);
  const std::string Written = llvm::StringRef(Tokens->text(Word.Begin)).lower();
  if (!isOneToken(Word) ||
      !(Tokens->is(Word.Begin, TokenKind::Word) || (StartsGroup && Written == "*"))) {
    Tokens->error(Word.Begin, "expected the name of a device type, such as 'nvidia'");
    return;
  }
  llvm::StringRef Short = Written;
  Short.consume_front("acc_device_");
  std::vector<std::string_view> Known;
  for (const auto &[Spelt, Means] : grammar::deviceTypes()) {
    if (Spelt == std::string_view(Short)) {
      Result->Names.emplace_back(Means);
      return;
    }
    Known.push_back(Spelt);
  }
  Result->Names.push_back(Written);
  // Other compilers have device types of their own, so a group for an unknown one is no error.
  if (!StartsGroup)
    Tokens->unknown(Word.Begin, "device type", Known);
  else if (const std::string_view Meant = grammar::closest(Short, Known); !Meant.empty())
    Tokens
        ->warning(Word.Begin, "the clauses for the unknown device type " + inQuotes(Written) +
                                  " do not apply; did you mean " + inQuotes(Meant) + "?")
        .FixIt = Meant;
}

void ArgumentParser::boundName(TokenRange Inside) {
  const llvm::StringRef Text = Tokens->text(Inside.Begin);
  if (isOneToken(Inside) && Text.starts_with('"') && Text.size() > 2) {
    Result->Names.emplace_back(Text.drop_front().drop_back());
    return;
  }
  bool IsName = Tokens->is(Inside.End - 1, TokenKind::Word);
  std::string Qualified;
  for (TokenIndex At = Inside.Begin; At < Inside.End; ++At) {
    const bool WantsWord = (Inside.End - At) % 2 == 1;
    IsName &= WantsWord ? Tokens->is(At, TokenKind::Word) : Tokens->text(At) == "::";
    Qualified += Tokens->text(At);
  }
  if (!IsName)
    Tokens->error(Inside.Begin, "'bind' takes the name of a function, bare or in double quotes");
  Result->Names.push_back(std::move(Qualified));
}

void ArgumentParser::parse() {
  const grammar::ClauseRule &Rule = grammar::ruleOf(Result->Kind);
  const TokenIndex Word = Result->Range.Begin;
  if (isOneToken(Result->Range)) {
    if (const std::string_view Example = exampleOf(Rule); !Example.empty())
      Tokens->error(Word, Name + " needs parentheses, as in '" + std::string(Tokens->text(Word)) +
                              "(" + std::string(Example) + ")'");
    return;
  }

  TokenRange Inside = Tokens->inside(Word + 1);
  switch (Rule.Takes) {
  case Form::Nothing:
    Tokens->error(Word + 1, Name + " takes no argument");
    break;
  case Form::Variables:
    variables(Inside);
    break;
  case Form::Reduction:
    reduction(Inside);
    break;
  case Form::Expression:
  case Form::OptionalExpression: {
    const bool IsSize =
        Rule.Kind == ClauseKind::NumWorkers || Rule.Kind == ClauseKind::VectorLength;
    Result->Arguments.push_back(IsSize ? positive(Inside) : expression(Inside));
    break;
  }
  case Form::Sizes:
    sizes(Inside);
    break;
  case Form::Collapse:
    Result->Has.Force = Tokens->takeLabel(Inside, "force");
    Result->Arguments.push_back(positive(Inside));
    break;
  case Form::Gang:
    gang(Inside);
    break;
  case Form::LevelSize:
    Tokens->takeLabel(Inside, Rule.Kind == ClauseKind::Worker ? "num" : "length");
    Result->Arguments.push_back(positive(Inside));
    break;
  case Form::Queues:
    queues(Inside);
    break;
  case Form::Default:
    defaultAttribute(Inside);
    break;
  case Form::DeviceTypes:
    for (const TokenRange Type : Tokens->split(Inside))
      deviceType(Type);
    break;
  case Form::Name:
    boundName(Inside);
    break;
  }
}

void parseArguments(Line &Tokens, DirectiveKind On, Clause &Result) {
  ArgumentParser(Tokens, On, Result).parse();
}

} // namespace acc2cuda
