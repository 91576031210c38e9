// Asks for deeper unrolling of long sequential loops whose loads no store holds up, so that a
// thread has several iterations' loads under way at once. No arithmetic is reordered.

#include "KernelQueries.h"

namespace acc2cuda {
namespace {

bool isShortText(const Stmt &Loop) {
  constexpr TokenIndex MostTokens = 160;
  bool IsInnermost = true;
  walk(*Loop.Children.front(),
       [&](const Stmt &Inner) { return IsInnermost = IsInnermost && !Inner.isLoop(); });
  return IsInnermost && Loop.Range.End - Loop.Range.Begin <= MostTokens;
}

bool isShortTextWithManyTrips(const Stmt &Loop, const Stmt &Root) {
  constexpr std::int64_t FewestTrips = 64;
  const std::optional<CountedLoop> Header =
      Loop.Kind == StmtKind::For ? countedLoop(Loop) : std::nullopt;
  return Header && isShortText(Loop) && isInvariantIn(*Header, Root) &&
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

void unrollIn(Node &Kernel, const PassContext &C) {
  auto &K = Kernel.get<op::Kernel>();
  Node &Body = Kernel.Children.front();
  std::vector<op::Loop> Terms;
  std::vector<const Stmt *> Chosen;
  const std::vector<const Stmt *> Sequential = sequentialLoops(Kernel);
  const auto Consider = [&](const Stmt &S) {
    if (!llvm::is_contained(Sequential, &S) || !isShortTextWithManyTrips(S, *K.Root) ||
        !canLoadAhead(*S.Children.front(), K))
      return true;
    // The tree may have a loop there that the user's text has not.
    const std::vector<Node *> Path = pathTo(Body, S.Children.front()->Range);
    if (llvm::none_of(Path, std::mem_fn(&Node::is<op::ForEachOutput, op::ForEachInStrip>)))
      Chosen.push_back(&S);
    return false;
  };
  // Only within the innermost spread loops does each thread go its own way.
  for (const Node *Each : nodesOf<op::Loop>(Body)) {
    const auto &Loop = Each->get<op::Loop>();
    if (Loop.How == Distribution::Terms)
      Terms.push_back(Loop);
    else if ((Loop.Along & K.Shape.Team) == K.Shape.Team && nodesOf<op::Loop>(*Each).size() == 1)
      walk(Loop.body(), Consider);
  }
  // Lanes whose rows differ in length would each leave an unrolled loop at another point.
  for (const op::Loop &Loop : Terms) {
    const bool Pays =
        isShortText(*Loop.Headers.back().Loop) && isInvariantIn(Loop.Headers.front(), *K.Root);
    unroll(Kernel, *Loop.Headers.front().Loop, Pays ? 4 : 1, C.P.Source);
  }
  for (const Stmt *Loop : Chosen) {
    if (!unroll(Kernel, *Loop, 8, C.P.Source))
      continue;
    // Asking for one resident block frees the registers that the loads need.
    K.Shape.MinBlocks = std::max(K.Shape.MinBlocks, 1U);
    C.Report.remark(Loop->Range.Begin, "schedule",
                    "unrolled 8 times, since no store holds up its loads");
  }
}

} // namespace

void unrollLoops(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { unrollIn(Kernel, C); });
}

} // namespace acc2cuda
