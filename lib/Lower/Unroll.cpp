// Asks for deeper unrolling of long sequential loops whose loads no store holds up, so that a
// thread has several iterations' loads under way at once. No arithmetic is reordered.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

bool isShortTextWithManyTrips(const Stmt &Loop, const Stmt &Root) {
  constexpr TokenIndex MostTokens = 160;
  constexpr std::int64_t FewestTrips = 64;
  if (Loop.Kind != StmtKind::For || Loop.Range.End - Loop.Range.Begin > MostTokens)
    return false;
  bool IsInnermost = true;
  walk(*Loop.Children.front(),
       [&](const Stmt &Inner) { return IsInnermost = IsInnermost && !Inner.isLoop(); });
  const std::optional<CountedLoop> Header = countedLoop(Loop);
  return IsInnermost && Header && isInvariantIn(*Header, Root) &&
         constantTrips(*Header).value_or(FewestTrips) >= FewestTrips;
}

/// Whether Body reads an array that it does not write, and writes only `__restrict__` ones.
bool canLoadAhead(const Stmt &Body, const Kernel &K) {
  const Effects Does = effectsOf(Body);
  const std::vector<const Variable *> &Restricted =
      K.IfSeparate ? K.IfSeparate->Restricted : K.Restricted;
  bool Loads = Does.ReadsIndirectly && !Does.WritesIndirectly;
  for (const Parameter &Each : K.Parameters) {
    const Variable &V = *Each.Var;
    if (V.Ty->Element == nullptr || !Does.Mentioned.contains(&V))
      continue;
    if (!mayWriteThrough(Body, V))
      Loads = Loads || !Does.WritesIndirectly || !Restricted.empty();
    else if (!llvm::is_contained(Restricted, &V))
      return false;
  }
  return Loads && !Does.CallsUnknown;
}

} // namespace

void planUnrolling(const LowerContext &C, const Stmt &Root, const Schedule &Plan, Kernel &K) {
  if (K.Batched)
    return;
  const auto Consider = [&](const Stmt &S) {
    if (!isShortTextWithManyTrips(S, Root) || !canLoadAhead(*S.Children.front(), K))
      return true;
    K.Body.Unrolled.push_back(&S);
    C.Report.remark(S.Range.Begin, "schedule",
                    "unrolled 8 times, since no store holds up its loads");
    return false;
  };
  // Only within the innermost spread loops does each thread go its own way.
  walk(Root, [&](const Stmt &S) {
    const auto Spread = Plan.Loops.find(&S);
    if (Spread == Plan.Loops.end() || (Spread->second.Along & Plan.Threads) != Plan.Threads)
      return true;
    const Stmt &Body = Spread->second.body();
    if (llvm::any_of(llvm::make_first_range(Plan.Loops),
                     [&](const Stmt *Other) { return Body.Range.contains(Other->Range); }))
      return true;
    walk(Body, Consider);
    return false;
  });
}

} // namespace acc2cuda
