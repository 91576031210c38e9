// Evaluates the arithmetic that every host and device round alike.

#include "KeptValues.h"

namespace acc2cuda {
namespace {

constexpr size_t MostOperations = 32;

size_t sizeOf(const HostExpr &Value) {
  size_t Size = 1;
  for (const HostExpr &Each : Value.Operands)
    Size += sizeOf(Each);
  return Size;
}

HostExpr converted(HostExpr Value, const Type &From, const Type &To) {
  const std::string Wanted = spellArithmetic(To);
  return spellArithmetic(From) == Wanted ? std::move(Value)
                                         : host::prefix("(" + Wanted + ")", std::move(Value));
}

/// One compiler may contract a sum with a product where another does not.
std::optional<HostExpr> combined(std::optional<HostExpr> Left, llvm::StringRef Operator,
                                 std::optional<HostExpr> Right, const Type &T) {
  if (!Left || !Right)
    return std::nullopt;
  const bool IsFloating = T.Kind == TypeKind::Floating;
  const bool IsSafeSum =
      (Operator == "+" || Operator == "-") && !isProduct(*Left) && !isProduct(*Right);
  if (!(IsFloating || !T.Wraps) ||
      !(IsSafeSum || Operator == "*" || (Operator == "/" && IsFloating)))
    return std::nullopt;
  return HostExpr(HostOp::Binary, {*std::move(Left), *std::move(Right)}, Operator.str());
}

} // namespace

bool isProduct(const HostExpr &Value) {
  return Value.Op == HostOp::Prefix ? isProduct(Value.Operands[0])
                                    : Value.Op == HostOp::Binary && Value.Text == "*";
}

bool KeptValues::involvesName(const std::string &Name) const {
  const auto IsNamed = [&](const auto &Entry) { return Entry.first->Name == Name; };
  return llvm::any_of(Pending, IsNamed) || llvm::any_of(OnHost, IsNamed);
}

bool KeptValues::canHold(const Variable &V) const {
  return V.Ty->Kind == TypeKind::Floating && (V.Ty->Size == 4 || V.Ty->Size == 8) && IsPrivate(V);
}

const Variable &KeptValues::makeSymbol(const Variable &V, const std::string &Suffix) {
  const auto IsTaken = [&](const std::string &Name) {
    const auto HasName = [&](const Variable *Each) { return Each->Name == Name; };
    return llvm::any_of(Results, HasName) ||
           llvm::any_of(llvm::make_second_range(OnHost), HasName) || Words->contains(Name);
  };
  Variable &Symbol =
      Made->Variables.emplace_back(Variable{.Name = V.Name + Suffix,
                                            .HostName = V.HostName,
                                            .Ty = V.Ty,
                                            .Declared = V.Declared,
                                            .OnDevice = {spellArithmetic(*V.Ty), ""}});
  for (unsigned Number = 2; IsTaken(Symbol.Name); ++Number)
    Symbol.Name = V.Name + Suffix + std::to_string(Number);
  return Symbol;
}

HostExpr KeptValues::valueOf(const Variable &V) {
  if (Pending.contains(&V))
    return Pending[&V];
  if (!OnHost.contains(&V)) {
    const Variable *Symbol = &makeSymbol(V, "_on_host");
    OnHost[&V] = Symbol;
  }
  return host::variable(*OnHost[&V]);
}

unsigned KeptValues::keep(const Variable &V) {
  Results.push_back(&makeSymbol(V, "_kept"));
  Pending[&V] = host::variable(*Results.back());
  return Results.size() - 1;
}

std::optional<HostExpr> KeptValues::evaluateAs(const Type &T, const Expr &E) {
  std::optional<HostExpr> Value = evaluate(E);
  return Value ? std::optional(converted(*std::move(Value), *E.Ty, T)) : std::nullopt;
}

std::optional<HostExpr> KeptValues::evaluate(const Expr &E) {
  const bool IsFloating = E.Ty->Kind == TypeKind::Floating;
  if (!isPlainNumber(*E.Ty) || E.Ty->Size < 4)
    return std::nullopt;
  if (E.Value)
    return *E.Value >= 0 && *E.Value <= INT32_MAX ? std::optional(HostExpr(*E.Value))
                                                  : std::nullopt;
  switch (E.Kind) {
  case ExprKind::Constant:
    return E.Range.End == E.Range.Begin + 1 &&
                   Source->Tokens[E.Range.Begin].Kind == TokenKind::Number
               ? std::optional(host::named(E.Name))
               : std::nullopt;
  case ExprKind::Variable:
    return IsPrivate(*E.Var) ? std::optional(valueOf(*E.Var)) : std::nullopt;
  case ExprKind::Cast:
    return IsFloating ? evaluateAs(*E.Ty, *E.Operands[0]) : std::nullopt;
  case ExprKind::Binary:
    return combined(evaluateAs(*E.Ty, *E.Operands[0]), E.Name, evaluateAs(*E.Ty, *E.Operands[1]),
                    *E.Ty);
  default:
    break;
  }
  const llvm::StringRef Function =
      E.Target != nullptr && E.Target->FromSystem ? llvm::StringRef(E.Target->Name) : "";
  const bool IsExact = llvm::is_contained({"sqrt", "sqrtf", "fabs", "fabsf"}, Function);
  const bool IsNegation = E.Kind == ExprKind::Unary && E.Name == "-";
  const std::optional<HostExpr> Operand =
      IsFloating && (IsExact || IsNegation) ? evaluateAs(*E.Ty, *E.Operands[0]) : std::nullopt;
  if (!Operand)
    return std::nullopt;
  return IsNegation ? host::prefix("-", *Operand)
                    : HostExpr(HostOp::Call, {*Operand},
                               Function.take_front(4).str() + (E.Ty->Size == 4 ? "f" : ""));
}

bool KeptValues::assign(const Variable &Target, llvm::StringRef Operator, const Expr &Value) {
  if (!canHold(Target))
    return false;
  const bool Widens = Value.Ty->Kind == TypeKind::Floating && Value.Ty->Size > Target.Ty->Size;
  const Type &Common = Widens ? *Value.Ty : *Target.Ty;
  std::optional<HostExpr> Result = evaluateAs(Common, Value);
  if (Operator != "=")
    Result = combined(converted(valueOf(Target), *Target.Ty, Common), Operator.drop_back(), Result,
                      Common);
  if (!Result || sizeOf(*Result) > MostOperations)
    return false;
  Pending[&Target] = converted(*std::move(Result), Common, *Target.Ty);
  return true;
}

std::vector<Parameter> KeptValues::symbolsIn(llvm::ArrayRef<HostExpr> Values) const {
  const std::function<bool(const HostExpr &, const Variable *)> Has = [&](const HostExpr &Value,
                                                                          const Variable *V) {
    return Value.Var == V ||
           llvm::any_of(Value.Operands, [&](const HostExpr &Each) { return Has(Each, V); });
  };
  std::vector<Parameter> Found;
  for (const Variable *Each : llvm::make_second_range(OnHost))
    Found.push_back({Each});
  for (const auto [Number, Each] : llvm::enumerate(Results))
    Found.push_back({.Var = Each, .How = Passing::Kept, .Number = static_cast<unsigned>(Number)});
  std::erase_if(Found, [&](const Parameter &Each) {
    return llvm::none_of(Values, [&](const HostExpr &Value) { return Has(Value, Each.Var); });
  });
  return Found;
}

} // namespace acc2cuda
