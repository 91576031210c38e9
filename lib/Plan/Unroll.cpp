// Asks for deeper unrolling of long sequential loops that only read, so that a thread has several
// iterations' loads under way at once. No arithmetic is reordered.

#include "Schedule.h"

namespace acc2cuda {

void planUnrolling(const PlanContext &C, const Stmt &Root, const Schedule &Plan, Kernel &K) {
  constexpr TokenIndex MostTokens = 160;
  constexpr std::int64_t FewestTrips = 64;
  if (!K.Launch.IsNest || K.Batched)
    return;
  walk(Root, [&](const Stmt &S) {
    if (S.Kind != StmtKind::For || Plan.Loops.contains(&S) ||
        S.Range.End - S.Range.Begin > MostTokens)
      return true;
    const Stmt &Body = *S.Children.front();
    bool IsInnermost = true;
    walk(Body, [&](const Stmt &Inner) { return IsInnermost = IsInnermost && !Inner.isLoop(); });
    const auto Header = matchCountedLoop(S);
    const auto *Counted = std::get_if<CountedLoop>(&Header);
    const Effects Does = effectsOf(Body);
    if (!IsInnermost || Counted == nullptr || !isInvariantIn(*Counted, Root) ||
        constantTrips(*Counted).value_or(FewestTrips) < FewestTrips || !Does.ReadsIndirectly ||
        Does.WritesIndirectly || Does.CallsUnknown)
      return true;
    K.Body.Unrolled.push_back(&S);
    C.P.Report.remark(S.Range.Begin, "schedule", "unrolled 8 times, since it only reads memory");
    return false;
  });
}

} // namespace acc2cuda
