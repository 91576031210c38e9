// Gives a thread consecutive iterations of an outer loop, unrolled, where they read many of the
// same elements, as those of a window or a stencil do. The compiler then loads each element once.
//
// Such a nest also gets a thread for each iteration or strip, as does any that makes as many loads.
// Out of a loop that strides over the grid, a compiler would hoist an address for each load, into
// registers that cost occupancy.
//
// The iterations are independent and each runs as it is written, so no arithmetic is reordered.

#include "KernelQueries.h"
#include "Separation.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Locality.h"
#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace acc2cuda {

namespace {

/// For each iteration.
constexpr size_t FewestLoads = 9;

/// Whether Body is arithmetic that is worth writing out many times.
bool isLight(const Stmt &Body) {
  constexpr TokenIndex MostTokens = 400;
  bool IsLight = Body.Range.End - Body.Range.Begin <= MostTokens &&
                 directivesIn(Body, DirectiveKind::Atomic).empty() && jumpOutOf(Body) == nullptr;
  walkExpressions(Body, [&](const Expr &E) {
    static const std::set<std::string> Cheap{"min",   "max",   "abs",   "fmin", "fmax", "fabs",
                                             "fminf", "fmaxf", "fabsf", "fma",  "fmaf", "clamp"};
    const Callee *Called = E.Target;
    const bool IsSmall =
        Called != nullptr && Called->Definition != nullptr &&
        Called->Definition->Body->Range.End - Called->Definition->Body->Range.Begin <= 50 &&
        calleesOf(*Called->Definition->Body).empty();
    IsLight = IsLight && E.Kind != ExprKind::Opaque &&
              (E.Kind != ExprKind::Call || IsSmall ||
               (Called != nullptr && Cheap.contains(Called->Name)));
    return IsLight;
  });
  walk(Body, [&](const Stmt &S) {
    return IsLight = IsLight && S.Kind != StmtKind::Label && S.Kind != StmtKind::Opaque;
  });
  return IsLight;
}

/// The share of their loads that four iterations still make, or 1 if they make few anyway.
double shareOfLoads(const Stmt &Loop, const Stmt &Body, Loads Counted) {
  constexpr unsigned Iterations = 4;
  const size_t One = countLoads(Loop, Body, 1, Counted).value_or(0);
  const std::optional<size_t> All =
      One >= FewestLoads ? countLoads(Loop, Body, Iterations, Counted) : std::nullopt;
  return All ? static_cast<double>(*All) / static_cast<double>(One * Iterations) : 1;
}

void unrollAllIn(Node &Kernel, const Stmt &Body, const SourceText &Source) {
  constexpr std::int64_t MostTrips = 32;
  for (const Stmt *Each : sequentialLoops(Kernel))
    if (Body.Range.contains(Each->Range) &&
        constantTrips(*Each).value_or(MostTrips + 1) <= MostTrips)
      unroll(Kernel, *Each, 0, Source);
}

/// Whether the host's count of a loop's iterations is the kernel's: it counts up by one between
/// signed integers that are worked out from the kernel's arguments.
bool hasExactTrips(const op::Kernel &K, const CountedLoop &Header) {
  const auto IsSigned = [](const Type *T) {
    return T->Kind == TypeKind::Integer && T->IsSigned && T->Size >= 4 && !T->Wraps;
  };
  const auto IsExact = [&](const Expr *Bound) {
    bool Holds =
        Bound != nullptr && IsSigned(Bound->Ty) && Bound->Ty->Size <= Header.Index->Ty->Size;
    if (Holds)
      walk(*Bound, [&](const Expr &E) {
        const Parameter *Given = E.Var != nullptr ? parameterFor(K, *E.Var) : nullptr;
        const bool IsArgument =
            Given != nullptr &&
            (Given->How == Passing::Value ||
             (Given->How == Passing::CurrentValue && E.Range.End == E.Range.Begin + 1));
        Holds = Holds && IsSigned(E.Ty) &&
                (E.Value || IsArgument || E.Kind == ExprKind::Binary || E.Kind == ExprKind::Unary ||
                 E.Kind == ExprKind::Cast);
        return Holds && !E.Value;
      });
    return Holds;
  };
  return Header.Step == nullptr && !Header.Subtracts && Header.Test <= Comparison::LessEqual &&
         IsSigned(Header.Index->Ty) && IsExact(Header.First) && IsExact(Header.Bound);
}

struct StripChoice {
  /// Among the nest's loops.
  size_t Number = 0;
  unsigned Size = 1;
  bool IsGuarded = false;
};

StripChoice chooseStrips(llvm::ArrayRef<op::Loop *> Loops) {
  const Stmt &Body = Loops.back()->body();
  // Of two loops that save the same, the outer one's neighbours are less likely to be in the cache.
  double Best = 0.81;
  StripChoice Result;
  for (const auto [Number, Each] : llvm::enumerate(Loops)) {
    const Stmt &Loop = *Each->Headers[0].Loop;
    const double Share = Each->Along != axis::GridX && mayReach(*Each, 8)
                             ? shareOfLoads(Loop, Body, Loads::Moving)
                             : 1;
    if (Share >= Best)
      continue;
    Best = Share;
    const bool IsSmallWindow = Share < 0.38 && countLoads(Loop, Body, 1, Loads::Moving) <= 49;
    Result =
        Share < 0.6 ? StripChoice{Number, IsSmallWindow ? 16U : 8U} : StripChoice{Number, 4, true};
  }
  return Result;
}

/// Whether a nest loads so much that it needs its registers for that.
bool isStencil(Node &Kernel, llvm::ArrayRef<op::Loop *> Loops, const SourceText &Source) {
  const auto &K = Kernel.get<op::Kernel>();
  const auto *const Inner = std::ranges::find(Loops, axis::GridX, &op::Loop::Along);
  const Stmt &Body = Loops.back()->body();
  // Lowering has the host's value for a number on the device that a macro names.
  const auto IsExact = [&](const op::Loop *Each) {
    const CountedLoop &Header = Each->Headers[0];
    const bool HasMacro = llvm::any_of(
        llvm::seq(Header.Loop->Range.Begin, Each->body().Range.Begin), [&](TokenIndex At) {
          return Source.Tokens[At].Expansion && Source.Tokens[At].Kind == TokenKind::Word;
        });
    return hasExactTrips(K, Header) && (!HasMacro || K.Known.Current.empty());
  };
  return Loops.front()->Headers[0].Loop == &unwrapped(*K.Root) && isRectangular(Loops) &&
         llvm::all_of(Loops, IsExact) && !contains<op::Cache, op::ReduceGangs>(Kernel) &&
         !hasGlobalPrivates(Kernel) && isLight(Body) && mayReach(**Inner, 32) &&
         countLoads(*(*Inner)->Headers[0].Loop, Body, 1, Loads::Moving) >= FewestLoads;
}

/// In a nest, for a version of the kernel in which stores hold up no loads.
void coverNest(Node &Kernel, const PassContext &C) {
  const std::vector<op::Loop *> Loops = freeNestOf(Kernel);
  if (Loops.size() < 2 || !isStencil(Kernel, Loops, C.P.Source))
    return;
  const Stmt &Body = Loops.back()->body();
  const auto [Number, Size, IsGuarded] = chooseStrips(Loops);
  const CountedLoop &Header = Loops[Number]->Headers[0];
  const Separation Found = findSeparation(Kernel, C.Options);
  const auto HoldsUpLoads = [&](const Variable *V) {
    return mayWriteThrough(Body, *V) && !Found.Checked.contains(V);
  };
  const auto Hides = [&](const Variable *V) { return V->Name == Header.Index->Name; };
  if (Found.Checked.empty() || llvm::any_of(Found.Routes, HoldsUpLoads) ||
      llvm::any_of(effectsOf(Body).Declared, Hides))
    return;

  Node Covered = Kernel;
  auto &Version = Covered.get<op::Kernel>();
  for (op::Loop *Each : opsOf<op::Loop>(Covered))
    Each->IsCovered = true;
  if (Size > 1) {
    op::Loop &Loop = *opsOf<op::Loop>(Covered)[Number];
    Loop.How = Distribution::Strips;
    Loop.StripSize = Size;
    HostExpr &Trips = Version.Shape.Grid[std::countr_zero(Loop.Along)].Trips;
    Trips = host::binary(host::sum(host::widen(Trips), Size - 1), "/", Size);
    insert(Covered.Children.front(), {op::ForEachInStrip{Header.Index, IsGuarded}, Body.Range});
  }
  if (Size > 1 && !IsGuarded) {
    Version.Shape.MaxThreads = 128;
    Version.Shape.MinBlocks = 4;
  }
  Version.Suffix += Size > 1 ? "_strips" : "_covered";
  qualify(Version, Found.Checked);
  unrollAllIn(Covered, Body, C.P.Source);
  HostExpr Fits{HostOp::SizeTest, {host::labelled("strip", Size)}, "covers_nest"};
  for (const AxisRequest &Each : Version.Shape.Grid)
    Fits.Operands.push_back(Each.Trips);
  if (Loops.size() == 2)
    Fits.Operands.push_back(host::labelled("planes", 1));
  C.Report.remark(Header.Loop->Range.Begin, "schedule",
                  Size > 1 ? "in a large nest, each thread runs " + std::to_string(Size) +
                                 " iterations in a row, which share their loads"
                           : "each iteration has a thread of its own, with no loop around it");
  const HostExpr Condition =
      host::both(host::both(Fits, conditionOf(Version.Shape)), Found.Condition);
  addVersion(Kernel, Condition, std::move(Covered));
}

/// The lanes for all but the first of some collapsed loops, if a thread had better run that one.
std::optional<std::int64_t> lanesWithoutFirst(const op::Loop &Loop, const SourceText &Source) {
  if (Loop.Along != axis::Vector || Loop.How != Distribution::Cyclic || Loop.Headers.size() < 3 ||
      !isLight(Loop.body()))
    return std::nullopt;
  // Its header comes to stand within the others' scopes.
  const CountedLoop &First = Loop.Headers.front();
  const auto IsHidden = [&](TokenIndex At) {
    return llvm::any_of(llvm::drop_begin(Loop.Headers), [&](const CountedLoop &Each) {
      return Each.Index->Name == Source.Tokens[At].Text;
    });
  };
  if (llvm::any_of(llvm::seq(First.Loop->Range.Begin, First.Loop->Children.front()->Range.Begin),
                   IsHidden))
    return std::nullopt;
  std::int64_t Lanes = 1;
  for (const CountedLoop &Each : Loop.Headers) {
    const std::int64_t Trips = constantTrips(*Each.Loop).value_or(0);
    if (Trips < 2 || Trips > 16)
      return std::nullopt;
    Lanes *= &Each == &Loop.Headers.front() ? 1 : Trips;
  }
  const bool Pays = Lanes > 16 && Lanes <= 256 &&
                    shareOfLoads(*Loop.Headers.front().Loop, Loop.body(), Loads::All) < 0.81;
  return Pays ? std::optional(Lanes) : std::nullopt;
}

/// In a gang, for the small cubes of a spectral element.
void keepFirstLoops(Node &Kernel, const PassContext &C) {
  LaunchShape &Shape = Kernel.get<op::Kernel>().Shape;
  // Nothing may lower the number of lanes at launch.
  if (Shape.Team != axis::Vector || !Shape.ThreadCondition.empty() ||
      contains<op::TeamCall, op::ReduceGangs, op::BeginReduction>(Kernel) ||
      hasGlobalPrivates(Kernel))
    return;
  std::int64_t Most = 0;
  std::vector<const Stmt *> Bodies;
  for (op::Loop *Each : opsOf<op::Loop>(Kernel)) {
    if (const std::optional<std::int64_t> Lanes = lanesWithoutFirst(*Each, C.P.Source)) {
      Each->KeepsFirst = true;
      Most = std::max(Most, *Lanes);
      Bodies.push_back(&Each->body());
      C.Report.remark(Each->Headers[0].Loop->Range.Begin, "schedule",
                      "each thread runs all of this loop, whose iterations share their loads");
    }
  }
  if (Most == 0)
    return;
  for (const Stmt *Body : Bodies)
    unrollAllIn(Kernel, *Body, C.P.Source);
  Shape.RowLanes = {};
  Shape.MaxThreads = std::bit_ceil(static_cast<unsigned>(Most));
  Shape.Lanes = Shape.MaxThreads;
  Shape.MinBlocks = 512 / Shape.MaxThreads;
}

} // namespace

void coarsenThreads(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    if (Kernel.get<op::Kernel>().Shape.IsNest)
      coverNest(Kernel, C);
    else
      keepFirstLoops(Kernel, C);
  });
}

} // namespace acc2cuda
