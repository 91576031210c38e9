// Asks for deeper unrolling of long sequential loops whose loads no store holds up, so that a
// thread has several iterations' loads under way at once. No arithmetic is reordered.

#include "Pass.h"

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
bool canLoadAhead(const Stmt &Body, const op::Kernel &K) {
  const Effects Does = effectsOf(Body);
  const bool HasRestricted = llvm::any_of(K.Parameters, std::mem_fn(&Parameter::IsRestrict));
  bool Loads = Does.ReadsIndirectly && !Does.WritesIndirectly;
  for (const Parameter &Each : K.Parameters) {
    const Variable &V = *Each.Var;
    if (V.Ty->Element == nullptr || !Does.Mentioned.contains(&V))
      continue;
    if (!mayWriteThrough(Body, V))
      Loads = Loads || !Does.WritesIndirectly || HasRestricted;
    else if (!Each.IsRestrict)
      return false;
  }
  return Loads && !Does.CallsUnknown;
}

void unroll(Node &Kernel, const PassContext &C) {
  const auto &K = Kernel.get<op::Kernel>();
  Node &Body = Kernel.Children.front();
  std::vector<TokenRange> Chosen;
  const auto Consider = [&](const Stmt &S) {
    if (!isShortTextWithManyTrips(S, *K.Root) || !canLoadAhead(*S.Children.front(), K))
      return true;
    // The tree may have a loop there that the user's text has not.
    const std::vector<Node *> Path = pathTo(Body, S.Children.front()->Range);
    if (llvm::none_of(Path, std::mem_fn(&Node::is<op::ForEachOutput>)))
      Chosen.push_back(S.Range);
    return false;
  };
  // Only within the innermost spread loops does each thread go its own way.
  for (const Node *Each : nodesOf<op::Loop>(Body))
    if (const auto &Loop = Each->get<op::Loop>();
        (Loop.Along & K.Shape.Team) == K.Shape.Team && nodesOf<op::Loop>(*Each).size() == 1)
      walk(Loop.body(), Consider);
  for (const TokenRange Loop : Chosen) {
    insert(Body, {op::Unroll{}, Loop});
    C.Report.remark(Loop.Begin, "schedule", "unrolled 8 times, since no store holds up its loads");
  }
}

} // namespace

void unrollLoops(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { unroll(Kernel, C); });
}

} // namespace acc2cuda
