// Has a loop make several iterations' loads before it runs those iterations, where a kernel would
// otherwise have too few under way: atomics hold up its loads, or its threads are few.
//
// Where every thread makes the same loads, as in a sum over all pairs, the block makes them once.

#include "EarlyLoads.h"
#include "KernelQueries.h"
#include "acc2cuda/Analysis/Loops.h"
#include "acc2cuda/Analysis/Scalars.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

class Batcher {
public:
  Batcher(Node &Kernel, const PassContext &C) : Kernel(Kernel), K(Kernel.get<op::Kernel>()), C(C) {}

  void run() {
    const std::vector<op::Loop *> Spread = freeNestOf(Kernel);
    if (Spread.empty() || contains<op::Cache, op::BatchedLoop>(Kernel))
      return;
    const op::Loop Inner = *Spread.back();
    if (contains<op::Append, op::UpdatePrivatised>(Kernel))
      batchSpreadLoop(Inner);
    else if (K.Shape.MaxThreads <= 32)
      batchRecurrences(Inner.body());
    else if (Spread.size() == 1)
      stageSharedLoop(Inner);
  }

private:
  /// The loads from the kernel's arrays that change with the loop's index, and rest on nothing else
  /// that changes in Scope.
  std::vector<EarlyLoad> loadsOf(const CountedLoop &Header, const Stmt &Scope) const {
    constexpr TokenIndex MostTokens = 300;
    constexpr size_t MostLoads = 4;
    const Stmt &Loop = *Header.Loop;
    if (Header.Bound == nullptr || Header.Index->Ty->Kind != TypeKind::Integer ||
        !Header.Index->TypeIsSpelt || !startsAfresh(Header) ||
        Loop.Range.End - Loop.Range.Begin > MostTokens || asksForTypes(C.P.Source, Loop.Range) ||
        isAddressedIn(Loop, *Header.Index) || hasPragma(Loop, C.P.Source) ||
        llvm::any_of(effectsOf(*Loop.Children.front()).Declared,
                     [&](const Variable *V) { return V->Name == Header.Index->Name; }))
      return {};
    std::vector<EarlyLoad> Loads = findEarlyLoads(Kernel, *Loop.Children.front(), {}, C.P);
    std::erase_if(Loads, [&](const EarlyLoad &Each) {
      return parameterFor(K, *Each.Array) == nullptr || !Each.Needs.contains(Header.Index) ||
             !Each.needsOnly({Header.Index}, Scope);
    });
    Loads.resize(std::min(Loads.size(), MostLoads));
    return Loads;
  }

  /// Whether a sequential loop runs just the iterations that its header gives at its start.
  bool isCounted(const CountedLoop &Header, const Stmt &Scope) const {
    const auto ReadsMemory = [](const Expr *E) {
      return E != nullptr && (effectsOf(*E).ReadsIndirectly || effectsOf(*E).CallsUnknown);
    };
    const bool KeepsIndex = !isDeclaredIn(*Header.Index, Header.Loop->Range) &&
                            isReadAfter(*Header.Loop, *Header.Index, *K.Root);
    return headsForBound(Header) && isInvariantIn(Header, Scope) &&
           jumpOutOf(*Header.Loop->Children.front()) == nullptr && !KeepsIndex &&
           llvm::none_of(std::array{Header.First, Header.Bound, Header.Step}, ReadsMemory);
  }

  void rewrite(op::BatchedLoop Loop, llvm::ArrayRef<EarlyLoad> Loads, const std::string &How) {
    Node &Code = Kernel.Children.front();
    for (const EarlyLoad &Each : Loads) {
      Loop.Loads.push_back(Each.function("_" + Loop.Header.Index->Name, {Loop.Header.Index}));
      for (const TokenRange Mention : Each.Mentions)
        insert(Code, {op::Rename{Loop.Loads.back().Name}, Mention});
      C.Report.remark(Each.Element->Range.Begin, "schedule",
                      "'" + C.P.Source.spell(Each.Element->Range) + "' is " + How);
    }
    const TokenRange Range = Loop.Header.Loop->Range;
    insert(Code, {std::move(Loop), Range});
  }

  /// Its iterations are independent, so only what comes first in a load's own can matter.
  void batchSpreadLoop(const op::Loop &Loop) {
    const CountedLoop &Header = Loop.Headers[0];
    if (Loop.Along != axis::GridX || !conditionOf(K.Shape).empty())
      return;
    std::vector<EarlyLoad> Loads;
    for (EarlyLoad &Each : loadsOf(Header, *Header.Loop)) {
      while (Each.Mentions.size() > 1 && isReadFirst(K, Each, Loop.body()) != HostExpr())
        Each.Mentions.pop_back();
      if (isReadFirst(K, Each, Loop.body()) == HostExpr())
        Loads.push_back(std::move(Each));
    }
    if (Loads.empty())
      return;
    opsOf<op::Loop>(Kernel).back()->IsBatched = true;
    const unsigned Size = Loads.size() == 1 && Loads[0].Element->Ty->Size <= 4 ? 8 : 4;
    rewrite({Header, {}, Loop.Along, Size, jumpOutOf(Loop.body()) != nullptr}, Loads,
            "loaded for several iterations at once");
  }

  void batchRecurrences(const Stmt &Body) {
    constexpr std::int64_t FewestTrips = 16;
    const std::vector<const Stmt *> Loops = sequentialLoops(Kernel);
    for (const Stmt *Loop : Loops) {
      const auto IsInside = [&](const Stmt *Other) {
        return Other != Loop && Loop->Range.contains(Other->Range);
      };
      const std::optional<CountedLoop> Header =
          Loop->Kind == StmtKind::For ? countedLoop(*Loop) : std::nullopt;
      if (!Header || !Body.Range.contains(Loop->Range) || llvm::any_of(Loops, IsInside) ||
          constantTrips(*Header).value_or(FewestTrips) < FewestTrips || !isCounted(*Header, *Loop))
        continue;
      std::vector<EarlyLoad> Loads = loadsOf(*Header, *Loop);
      std::erase_if(Loads, [&](const EarlyLoad &Each) {
        return isUnwrittenIn(K, Each, Loop->Range) != HostExpr();
      });
      if (!Loads.empty())
        rewrite({*Header, {}, 0, 16}, Loads, "loaded for several iterations at once");
    }
  }

  /// An idle thread repeats the last iteration up to the loop's end, so that may change only
  /// scalars of the iteration's.
  bool changesOnlyLocals(const Stmt &S) const {
    const Effects &Does = effectsOf(S);
    const auto IsLocal = [&](const Variable *V) {
      const Parameter *Given = parameterFor(K, *V);
      return V->Ty->isScalar() && !V->IsReference && Given == nullptr;
    };
    return !Does.WritesIndirectly && !Does.CallsUnknown && Does.Escaped.empty() &&
           jumpOutOf(S) == nullptr && llvm::all_of(Does.Written, IsLocal);
  }

  void stageSharedLoop(const op::Loop &Spread) {
    constexpr std::int64_t FewestTrips = 256;
    const Stmt &Nest = *Spread.Headers[0].Loop;
    if (&unwrapped(*K.Root) != &Nest || Spread.body().Kind != StmtKind::Block ||
        contains<op::Rename>(Kernel))
      return;
    for (const Stmt *Part : Spread.body().Children) {
      if (!changesOnlyLocals(*Part))
        return;
      const Stmt &Loop = unwrapped(*Part);
      const std::optional<CountedLoop> Header =
          Loop.Kind == StmtKind::For ? countedLoop(Loop) : std::nullopt;
      if (!Header || constantTrips(*Header).value_or(FewestTrips) < FewestTrips ||
          !isCounted(*Header, Nest))
        continue;
      const std::vector<EarlyLoad> Loads = loadsOf(*Header, Nest);
      if (Loads.size() < 2)
        continue;
      opsOf<op::Loop>(Kernel).front()->How = Distribution::Lockstep;
      K.Shape.MinBlocks = std::max(K.Shape.MinBlocks, 1U);
      if (Part != Spread.body().Children.back()) {
        const Stmt &Next = **(llvm::find(Spread.body().Children, Part) + 1);
        insert(Kernel.Children.front(),
               around(op::Sequence{}, {Next.Range.Begin, Spread.body().Children.back()->Range.End},
                      {{op::SkipIdle{Spread.Headers[0].Index}}}));
      }
      rewrite({*Header}, Loads, "loaded once for a gang, through shared memory");
      return;
    }
  }

  Node &Kernel;
  op::Kernel &K;
  const PassContext &C;
};

} // namespace

void batchLoads(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { Batcher(Kernel, C).run(); });
}

} // namespace acc2cuda
