// Builds expressions for the host.

#include "acc2cuda/HostExpr/HostExpr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::host {

static Binds bindingOf(const SourceText &Source, TokenRange Range) {
  Binds Result = Binds::Postfix;
  bool WantsName = true;
  for (TokenIndex At = Range.Begin; At < Range.End; At = Source.skip(At)) {
    const Token &Next = Source.Tokens[At];
    if (Next.Text == ",")
      return Binds::AsComma;
    const bool Joins = llvm::is_contained({".", "->", "::"}, Next.Text);
    // `(T)(x)` is no call.
    const bool IsBracket =
        Next.Text == "[" ||
        (Next.Text == "(" && (At == Range.Begin || Source.Tokens[At - 1].Text != ")"));
    if (!Joins && !IsBracket && (Next.Kind == TokenKind::Punctuation || !WantsName))
      Result = Binds::Loosely;
    WantsName = Joins;
  }
  return Result;
}

HostExpr named(std::string Name) {
  HostExpr Result(HostOp::Written, {}, std::move(Name));
  // A macro would split a template's arguments.
  Result.How = llvm::StringRef(Result.Text).contains(',') ? Binds::AsComma : Binds::Postfix;
  return Result;
}

HostExpr variable(const Variable &V) {
  HostExpr Result = named(V.HostName);
  Result.Op = HostOp::Variable;
  Result.Var = &V;
  return Result;
}

HostExpr current(const Variable &V) {
  HostExpr Result(HostOp::Current, {});
  Result.Var = &V;
  return Result;
}

HostExpr written(const SourceText &Source, TokenRange Range) {
  if (Range.empty())
    return {};
  HostExpr Result(HostOp::Written, {}, Source.spell(Range));
  if (int Number = 0;
      llvm::to_integer(Result.Text, Number, 10) && std::to_string(Number) == Result.Text)
    return Number;
  Result.Range = Range;
  Result.How = bindingOf(Source, Range);
  return Result;
}

HostExpr prefix(std::string Operator, HostExpr Operand) {
  return {HostOp::Prefix, {std::move(Operand)}, std::move(Operator)};
}

HostExpr binary(HostExpr Left, std::string Operator, HostExpr Right) {
  return {HostOp::Binary, {std::move(Left), std::move(Right)}, std::move(Operator)};
}

HostExpr member(HostExpr Object, std::string Access) {
  return {HostOp::Member, {std::move(Object)}, std::move(Access)};
}

HostExpr element(HostExpr Array, HostExpr Index) {
  return {HostOp::Subscript, {std::move(Array), std::move(Index)}};
}

HostExpr addressOf(HostExpr Object) {
  if (Object.Op == HostOp::Prefix && Object.Text == "*")
    return std::move(Object.Operands.front());
  return prefix("&", std::move(Object));
}

HostExpr sizeOf(HostExpr Object) { return prefix("sizeof ", std::move(Object)); }

HostExpr lengthOf(const HostExpr &Array) {
  return binary(sizeOf(Array), "/", sizeOf(element(Array)));
}

HostExpr widen(HostExpr Operand) { return {HostOp::Widen, {std::move(Operand)}}; }

HostExpr labelled(std::string Meaning, std::int64_t Number) {
  return {HostOp::Labelled, {Number}, std::move(Meaning)};
}

HostExpr choose(HostExpr Test, HostExpr IfTrue, HostExpr IfFalse) {
  if (Test.empty())
    return IfTrue;
  return {HostOp::Conditional, {std::move(Test), std::move(IfTrue), std::move(IfFalse)}};
}

static HostExpr join(HostExpr Left, std::string Operator, HostExpr Right) {
  if (Left.empty())
    return Right;
  if (Right.empty())
    return Left;
  return binary(std::move(Left), std::move(Operator), std::move(Right));
}

HostExpr sum(HostExpr Left, HostExpr Right) { return join(std::move(Left), "+", std::move(Right)); }

HostExpr either(HostExpr Left, HostExpr Right) {
  return join(std::move(Left), "||", std::move(Right));
}

std::vector<HostExpr> conjuncts(const HostExpr &Condition) {
  if (Condition.Op == HostOp::Binary && Condition.Text == "&&")
    return Condition.Operands;
  return Condition.empty() ? std::vector<HostExpr>() : std::vector{Condition};
}

HostExpr both(HostExpr Left, const HostExpr &Right) {
  if (Left.Op != HostOp::Binary || Left.Text != "&&")
    Left = {HostOp::Binary, conjuncts(Left), "&&"};
  for (HostExpr &Test : conjuncts(Right))
    if (!llvm::is_contained(Left.Operands, Test))
      Left.Operands.push_back(std::move(Test));
  if (Left.Operands.size() > 1)
    return Left;
  return Left.Operands.empty() ? HostExpr() : std::move(Left.Operands.front());
}

} // namespace acc2cuda::host
