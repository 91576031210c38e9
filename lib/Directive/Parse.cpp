// Reads a directive's name and cuts the rest of its line into clauses.

#include "Grammar.h"
#include "Steps.h"

namespace acc2cuda {

using grammar::inQuotes;

/// Reads the directive's name at At, and moves past it.
static std::optional<DirectiveKind> parseName(Line &Tokens, TokenIndex &At) {
  const std::string First(Tokens.text(At));
  const std::string Both = First + " " + std::string(Tokens.text(At + 1));
  std::optional<DirectiveKind> Found;
  std::vector<std::string_view> Known;
  for (const grammar::DirectiveRule &Rule : grammar::directives()) {
    if (Rule.Name == Both) {
      At += 2;
      return Rule.Kind;
    }
    if (Rule.Name == First)
      Found = Rule.Kind;
    Known.push_back(Rule.Name);
  }
  if (Found)
    ++At;
  else if (First.empty())
    Tokens.error(At, "expected a directive after 'acc', such as 'parallel loop'");
  else if (First == "enter" || First == "exit")
    Tokens.error(At, "expected 'data' after " + inQuotes(First)).FixIt = First + " data";
  else if (First == "end")
    Tokens.error(At, "in C and C++ a construct ends with its statement; remove this directive");
  else
    Tokens.unknown(At, "directive", Known);
  return Found;
}

/// A word with the parentheses after it, if there are any.
static TokenRange wordAndArguments(const Line &Tokens, TokenIndex Word) {
  return {Word, Tokens.text(Word + 1) == "(" ? Tokens.skip(Word + 1) : Word + 1};
}

/// Reads what wait, cache and routine have in parentheses, and returns where the clauses start.
static TokenIndex parseOwnArgument(Line &Tokens, TokenIndex AfterName, Directive &Result) {
  const TokenRange Range = wordAndArguments(Tokens, AfterName - 1);
  if (Result.Kind == DirectiveKind::Wait || Result.Kind == DirectiveKind::Cache) {
    Clause Own{.Kind = Result.Kind == DirectiveKind::Wait ? ClauseKind::Wait : ClauseKind::Cache,
               .Range = Range};
    parseArguments(Tokens, Result.Kind, Own);
    Result.Clauses.push_back(std::move(Own));
  } else if (Range.End != AfterName && Result.Kind == DirectiveKind::Routine) {
    Result.RoutineName = Tokens.inside(AfterName);
    if (Tokens.split(Result.RoutineName).size() > 1 ||
        !(Tokens.is(AfterName + 1, TokenKind::Word) || Tokens.text(AfterName + 1) == "::"))
      Tokens.error(AfterName + 1, "expected the name of one function in 'routine(...)'");
  } else if (Range.End != AfterName) {
    Tokens.error(AfterName, inQuotes(nameOf(Result.Kind)) + " takes clauses, not an argument");
  }
  return Range.End;
}

static void reportUnknownClause(Line &Tokens, TokenIndex Word, const Directive &On) {
  std::vector<std::string_view> Known = grammar::namesIn(grammar::ruleOf(On.Kind).Allowed);
  if (On.isCompute() && !On.isLoop() && On.Clauses.empty())
    Known.emplace_back("loop");
  if (Tokens.text(Word) == "loop" && On.isCompute())
    Tokens.error(Word, "'loop' must come straight after the directive's name, before any clause");
  else if (!grammar::closest(Tokens.text(Word), Known).empty())
    Tokens.unknown(Word, "clause", Known);
  else
    Tokens.error(Word, "unknown clause " + inQuotes(Tokens.text(Word)) + " on " +
                           inQuotes(nameOf(On.Kind)));
}

static void reportMisplacedClause(Line &Tokens, TokenIndex Word, ClauseKind Kind,
                                  const Directive &On) {
  std::vector<std::string_view> Homes;
  for (const grammar::DirectiveRule &Rule : grammar::directives())
    if (Rule.Allowed.contains(Kind) &&
        !(Directive{.Kind = Rule.Kind}.isLoop() && Rule.Kind != DirectiveKind::Loop))
      Homes.push_back(Rule.Name);
  Tokens.error(Word, inQuotes(Tokens.text(Word)) + " is not allowed on " +
                         inQuotes(nameOf(On.Kind)) +
                         (Homes.empty() ? "; it is a directive of its own"
                                        : "; it belongs on " + grammar::alternatives(Homes)));
}

/// Some research compilers number the dimensions of a launch: `num_gangs[1](n)`, `worker[0]`.
static bool isIndexed(const Line &Tokens, TokenIndex Word, ClauseKind Kind) {
  using enum ClauseKind;
  return Tokens.text(Word + 1) == "[" &&
         grammar::ClauseSet{NumGangs, NumWorkers, VectorLength, Gang, Worker, Vector}.contains(
             Kind);
}

/// Reads the clause that starts at Word, and returns where it ends.
static TokenIndex parseClause(Line &Tokens, TokenIndex Word, Directive &Result) {
  const TokenRange Range = wordAndArguments(Tokens, Word);
  const std::optional<ClauseKind> Kind = grammar::clauseNamed(Tokens.text(Word), Result.Kind);
  if (!Kind) {
    reportUnknownClause(Tokens, Word, Result);
    return Range.End;
  }
  const grammar::DirectiveRule &Rule = grammar::ruleOf(Result.Kind);
  if (Rule.Tolerated.contains(*Kind) && Result.isKernels()) {
    Tokens.nonstandard(
        Word, inQuotes(Tokens.text(Word)) + " is not a clause of " + inQuotes(Rule.Name) +
                  (*Kind == ClauseKind::Reduction ? "; taken as one of the loop that accumulates"
                                                  : "; the region gets its own copy"));
  } else if (Rule.Tolerated.contains(*Kind)) {
    Tokens.nonstandard(Word,
                       inQuotes(Tokens.text(Word)) + " is a clause of 'loop', not of " +
                           inQuotes(Rule.Name) + "; taken as one of the loop that follows",
                       "#pragma acc loop " + Tokens.spell(Range));
  } else if (!Rule.Allowed.contains(*Kind)) {
    reportMisplacedClause(Tokens, Word, *Kind, Result);
    return Range.End;
  }
  if (isIndexed(Tokens, Word, *Kind)) {
    const TokenIndex AfterIndex = Tokens.skip(Word + 1);
    Tokens.nonstandard(Word, inQuotes(Tokens.spell({Word, AfterIndex})) +
                                 " is not OpenACC; the clause is left out and the launch shape is "
                                 "chosen for you, so remove it");
    return wordAndArguments(Tokens, AfterIndex - 1).End;
  }
  Clause Parsed{.Kind = *Kind, .Range = Range};
  parseArguments(Tokens, Result.Kind, Parsed);
  Result.Clauses.push_back(std::move(Parsed));
  return Range.End;
}

static void parseClauses(Line &Tokens, TokenIndex At, Directive &Result) {
  while (At < Tokens.end()) {
    const std::string_view Text = Tokens.text(At);
    if (Tokens.is(At, TokenKind::Word)) {
      At = parseClause(Tokens, At, Result);
    } else if (Text == "," && Tokens.is(At + 1, TokenKind::Word)) {
      ++At;
    } else if ((Text == "," || Text == ";") && At + 1 == Tokens.end()) {
      Tokens.nonstandard(At++, "a directive does not end with " + inQuotes(Text) + "; remove it");
    } else {
      Tokens.error(At, "expected a clause, not " + inQuotes(Text));
      return;
    }
  }
}

std::optional<Directive> parseDirective(const SourceText &Source, TokenRange Range,
                                        Diagnostics &Report) {
  Line Tokens(Source, Range, Report);
  TokenIndex At = Range.Begin + 1;
  const std::optional<DirectiveKind> Kind = parseName(Tokens, At);
  if (!Kind || !Tokens.matchBrackets())
    return std::nullopt;

  Directive Result{.Kind = *Kind, .Range = Range};
  parseClauses(Tokens, parseOwnArgument(Tokens, At, Result), Result);
  // With a clause missing or half read, the rules between clauses would only add noise.
  if (!Tokens.failed())
    resolveClauses(Tokens, Result);
  if (Tokens.failed())
    return std::nullopt;
  return Result;
}

} // namespace acc2cuda
