// Parses the variables and array sections in a clause's list.

#include "Grammar.h"
#include "Steps.h"

namespace acc2cuda {

using grammar::inQuotes;

/// `[0::n]` and `[lo::]` lex as a scope operator that can be none.
static bool checkScopes(Line &Tokens, TokenRange Inside) {
  for (TokenIndex At = Inside.Begin; At < Inside.End; At = Tokens.skip(At)) {
    if (Tokens.text(At) == "::" &&
        (Tokens.is(At - 1, TokenKind::Number) || !Tokens.is(At + 1, TokenKind::Word))) {
      Tokens.error(At, "a section is written [start:length], with one colon").FixIt = ":";
      return false;
    }
  }
  return true;
}

static Subscript parseSubscript(Line &Tokens, TokenIndex Open) {
  const TokenRange Inside = Tokens.inside(Open);
  if (Inside.empty())
    Tokens.error(Open, "empty brackets; write a section, as in [0:length]");
  if (!checkScopes(Tokens, Inside))
    return {};
  if (const TokenIndex Comma = Tokens.find(Inside, ","); Comma != Inside.End)
    Tokens.error(Comma, "a section is written [start:length], one pair of brackets a dimension");

  const TokenIndex Colon = Tokens.find(Inside, ":");
  if (Colon == Inside.End)
    return {.Start = Inside};
  const TokenRange Length{Colon + 1, Inside.End};
  if (const TokenIndex Stride = Tokens.find(Length, ":"); Stride != Length.End)
    Tokens.error(Stride, "a section has no stride; write [start:length]");
  if (Tokens.literal(Length).value_or(0) < 0)
    Tokens.error(Length.Begin, "the length of a section cannot be negative");
  return {.Start = {Inside.Begin, Colon}, .Length = Length, .IsSection = true};
}

/// Whether the token can continue a name that has begun: `a.b`, `p->f()`, `ns::v<2>[i]`.
static bool continuesName(const Line &Tokens, TokenIndex At) {
  const auto Joins = [](std::string_view Text) {
    return Text == "." || Text == "->" || Text == "::";
  };
  const std::string_view Before = Tokens.text(At - 1);
  if (Joins(Before) || Before == "template")
    return Tokens.is(At, TokenKind::Word);
  if (Joins(Tokens.text(At)))
    return Tokens.is(At + 1, TokenKind::Word);
  return Tokens.skip(At) > At + 1 && Tokens.text(At) != "{";
}

static std::optional<Operand> parseOperand(Line &Tokens, TokenRange Item) {
  TokenIndex First = Item.Begin;
  while (First < Item.End && Tokens.text(First) == "*")
    ++First;
  if (First == Item.End || !(Tokens.is(First, TokenKind::Word) || Tokens.text(First) == "::" ||
                             Tokens.text(First) == "(")) {
    Tokens.error(First,
                 "expected a variable or an array section, not " + inQuotes(Tokens.text(First)));
    return std::nullopt;
  }

  Operand Result{.Range = Item, .Base = {Item.Begin, Tokens.skip(First)}};
  for (TokenIndex At = Tokens.skip(First); At < Item.End; At = Tokens.skip(At)) {
    if (!continuesName(Tokens, At)) {
      if (Tokens.is(At, TokenKind::Word))
        Tokens.error(At, "expected ',' before " + inQuotes(Tokens.text(At)));
      else
        Tokens.error(Item.Begin, inQuotes(Tokens.spell(Item)) +
                                     " is not a variable or a section such as 'a[start:length]'");
      return std::nullopt;
    }
    if (Tokens.text(At) == "[") {
      Result.Subscripts.push_back(parseSubscript(Tokens, At));
      continue;
    }
    if (Tokens.text(At) == "(" && Tokens.find(Tokens.inside(At), ":") != Tokens.inside(At).End) {
      Tokens.error(At, "in C and C++ a section is written [start:length], in square brackets");
      return std::nullopt;
    }
    for (const Subscript &Earlier : Result.Subscripts) {
      if (Earlier.IsSection) {
        Tokens.error(At, "a member cannot be taken of a section; name the member of each element "
                         "in a loop of 'enter data' or 'update' directives");
        return std::nullopt;
      }
    }
    Result.Subscripts.clear();
    Result.Base.End = Tokens.skip(At);
  }
  // In `*p[0:n]` the star applies last, so the brackets are no subscripts of `*p`.
  if (First != Item.Begin && !Result.Subscripts.empty()) {
    if (Result.Subscripts.back().IsSection) {
      Tokens.error(Item.Begin, "'*' cannot be applied to a section; for a section of what a "
                               "pointer points to, write (*p)[start:length]");
      return std::nullopt;
    }
    return Operand{.Range = Item, .Base = Item};
  }
  return Result;
}

std::vector<Operand> parseOperands(Line &Tokens, TokenRange List) {
  std::vector<Operand> Result;
  for (const TokenRange Item : Tokens.split(List)) {
    if (Item.empty() && Item.End == List.End && !Result.empty())
      Tokens.nonstandard(Item.Begin - 1, "a list does not end with a comma; remove it");
    else if (std::optional<Operand> Parsed = parseOperand(Tokens, Item))
      Result.push_back(std::move(*Parsed));
  }
  return Result;
}

} // namespace acc2cuda
