// The shape of loops and of the nests that they form.

#include "acc2cuda/Analysis/Loops.h"

#include "acc2cuda/Analysis/Clauses.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

std::vector<const Expr *> ownExpressions(const Stmt &S) {
  std::vector<const Expr *> Result;
  if (S.Init != nullptr)
    Result = ownExpressions(*S.Init);
  for (const Declarator &Each : S.Declarators)
    Result.push_back(Each.Init);
  Result.insert(Result.end(), {S.Value, S.Step});
  std::erase(Result, nullptr);
  return Result;
}

const Stmt &unwrapped(const Stmt &S) {
  const auto Matters = [](const Stmt *Child) {
    return Child->Kind != StmtKind::Empty &&
           !(isDirective(*Child, DirectiveKind::Cache) && Child->Children.empty());
  };
  const bool IsWrapper = S.Kind == StmtKind::Block ||
                         (S.Pragma != nullptr && (S.Pragma->Kind == DirectiveKind::Loop ||
                                                  S.Pragma->Kind == DirectiveKind::Cache));
  const bool HoldsOne = IsWrapper && llvm::count_if(S.Children, Matters) == 1;
  return *(HoldsOne ? &unwrapped(**llvm::find_if(S.Children, Matters)) : &S);
}

std::variant<CountedLoop, Mismatch> headerOf(const Stmt &Loop) {
  if (Loop.Kind == StmtKind::For) {
    auto Header = matchCountedLoop(Loop);
    const auto *Counted = std::get_if<CountedLoop>(&Header);
    if (Counted == nullptr || Counted->First == nullptr)
      return Header;
    // Every thread evaluates the start.
    const Effects Does = effectsOf(*Counted->First);
    if (Does.Written.empty() && (!Does.WritesIndirectly || Does.CallsUnknown))
      return Header;
    return Mismatch{Counted->First->Range.Begin, "its start has a side effect"};
  }
  if (Loop.Init != nullptr)
    return Mismatch{Loop.Init->Range.Begin, "it has an init-statement"};
  if (const Stmt *Jump = jumpOutOf(Loop))
    return Mismatch{Jump->Range.Begin, "this statement leaves it early"};
  if (const Stmt *Jump = jumpOutOf(*Loop.Children.front()); Jump && Jump->Kind == StmtKind::Break)
    return Mismatch{Jump->Range.Begin, "this statement leaves it early"};
  return CountedLoop{.Loop = &Loop, .Index = Loop.Declarators.front().Var};
}

std::optional<CountedLoop> countedLoop(const Stmt &Loop) {
  const auto Header = headerOf(Loop);
  const auto *Counted = std::get_if<CountedLoop>(&Header);
  return Counted != nullptr ? std::optional(*Counted) : std::nullopt;
}

bool startsAfresh(const CountedLoop &Header) {
  return Header.Bound == nullptr ||
         (Header.First != nullptr && !effectsOf(*Header.First).Mentioned.contains(Header.Index));
}

bool isInvariantIn(const CountedLoop &Header, const Stmt &Outer) {
  const Effects Does = effectsOf(Outer);
  const auto Varies = [&](const Expr *Part) {
    if (Part == nullptr)
      return false;
    const Effects Uses = effectsOf(*Part);
    return Uses.WritesIndirectly || !Uses.Written.empty() ||
           llvm::any_of(Uses.Mentioned, [&](const Variable *V) {
             return isDeclaredIn(*V, Outer.Range) || Does.Written.contains(V);
           });
  };
  if (Header.Bound == nullptr)
    return !Varies(Header.Loop->Value);
  return Header.First != nullptr && !Varies(Header.First) && !Varies(Header.Bound) &&
         !Varies(Header.Step);
}

std::optional<std::int64_t> constantTrips(const CountedLoop &Header) {
  if (Header.First == nullptr || !Header.First->Value || !Header.Bound->Value)
    return std::nullopt;
  const std::int64_t Step = Header.Step != nullptr ? Header.Step->Value.value_or(0) : 1;
  constexpr std::int64_t Limit = std::int64_t{1} << 60;
  const auto IsModest = [](std::int64_t Value) { return -Limit < Value && Value < Limit; };
  if (Step == 0 || !IsModest(Step) || !IsModest(*Header.First->Value) ||
      !IsModest(*Header.Bound->Value))
    return std::nullopt;
  const bool IsInclusive =
      Header.Test == Comparison::LessEqual || Header.Test == Comparison::GreaterEqual;
  const std::int64_t Span = std::abs(*Header.Bound->Value - *Header.First->Value);
  return (Span + (IsInclusive ? 1 : 0) + std::abs(Step) - 1) / std::abs(Step);
}

} // namespace acc2cuda
