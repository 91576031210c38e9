// Schedules loops by the specification's levels: a gang is a block, a worker a row of it
// (threadIdx.y), and a vector lane a thread of the row (threadIdx.x).

#include "Schedule/Schedule.h"
#include "acc2cuda/Analysis/ThreadIndices.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace acc2cuda {
namespace {

constexpr Axes Threads = axis::Worker | axis::Vector;
/// A routine keeps shared memory for this many workers, so its callers bring no more.
constexpr std::int64_t RoutineWorkers = 8;
constexpr std::array OutermostFirst{axis::Gang3, axis::Gang2, axis::Gang, axis::Worker,
                                    axis::Vector};

/// The levels outside all of Levels.
Axes outside(Axes Levels) {
  Axes Result = 0;
  for (const Axes Each : OutermostFirst) {
    if ((Levels & Each) != 0)
      break;
    Result |= Each;
  }
  return Result;
}

/// The levels inside all of Levels.
Axes inside(Axes Levels) {
  Axes Result = 0;
  for (const Axes Each : llvm::reverse(OutermostFirst)) {
    if ((Levels & Each) != 0)
      break;
    Result |= Each;
  }
  return Result;
}

class TeamScheduler {
public:
  TeamScheduler(const LowerContext &C, const Stmt &Root, Gangs Count)
      : C(C), Root(Root), Count(Count), KeepsLevels(asksForThreadIndex(C.P, Root)) {}

  void assign(const Stmt &S, Axes Free, bool IsOutermost) {
    checkCalls(S, Free);
    const LoopSite *Site = C.siteOf(S);
    SpreadLoop Spread;
    if (Site != nullptr) {
      Spread.Classes = {classifyLoop(C, *Site, Root)};
      collapse(Spread);
      Spread.Along = choose(Spread, Free, IsOutermost);
    }
    if (Spread.Along == 0) {
      for (const Stmt *Child : S.Children)
        assign(*Child, Free, IsOutermost);
      return;
    }
    InOrder.push_back(&(Result.Loops[&S] = Spread));
    assign(Spread.body(), Free & inside(Spread.Along), false);
  }

  void planLaunch() {
    const bool WantsWorkers = (Named & axis::Worker) != 0 || !sizeOf(axis::Worker).first.empty();
    Result.Launch.Team = Used & (WantsWorkers ? Threads : axis::Vector);
    for (auto &[Loop, Spread] : Result.Loops)
      Spread.Along &= axis::Gangs | Result.Launch.Team;
    planBlock();
    if (InOrder.size() == 2 && !CallsRoutines && !KeepsLevels)
      fitLanesToRows(C, Root, *InOrder[0], *InOrder[1], Result);
    if (C.Options.Optimise && !CallsRoutines && Result.Launch.Team == axis::Vector &&
        sizeOf(axis::Vector).first.empty())
      fitLanesToLoops();
    planGrid();
  }

  Schedule Result;

private:
  void checkCalls(const Stmt &S, Axes Free) {
    const auto Check = [&](const Expr &E) {
      if (E.Target == nullptr || E.Target->Parallelism == Level::Seq)
        return true;
      static constexpr std::array Needs{axis::Gang | Threads, Threads, axis::Vector};
      static constexpr std::array Names{"gang", "worker", "vector"};
      const auto Index = static_cast<size_t>(E.Target->Parallelism);
      if ((Needs.at(Index) & ~Free) != 0)
        C.Report.error(E.Range.Begin, "'" + E.Target->Name + "' is a " + Names.at(Index) +
                                          " routine, and that level is not free here: a loop "
                                          "or routine around the call has taken it");
      Used |= Needs.at(Index);
      Named |= Needs.at(Index);
      CallsRoutines = true;
      return true;
    };
    for (const Expr *E : ownExpressions(S))
      walk(*E, Check);
  }

  void collapse(SpreadLoop &Spread) const {
    while (Spread.Classes.back().IsParallel) {
      const LoopSite &Last = *Spread.Classes.back().Site;
      if (Last.Next == nullptr || Last.Next != &unwrapped(Last.body()))
        return;
      LoopClass Next = classifyLoop(C, *C.siteOf(*Last.Next), Root);
      if (!Next.IsParallel || !isInvariantIn(Next.Header, *Spread.site().Loop))
        return;
      Spread.Classes.push_back(std::move(Next));
    }
  }

  /// Whether iterations that the program gives to one gang may go to several of its threads: not
  /// if they use the gang's private data, which they would then share.
  bool canShareGang(const SpreadLoop &Spread) const {
    const LoopClass &Class = Spread.Classes.front();
    if (!Class.Carried.empty())
      return false;
    const Stmt &Loop = *Spread.site().Loop;
    const VariableSet Reduced = variablesIn(Spread.site().Clauses, ClauseKind::Reduction);
    return llvm::none_of(exposedVariables(C, Loop), [&](const Variable *V) {
      const bool IsOfGang = isDeclaredIn(*V, Root.Range) || privateClause(C, *V);
      const bool IsData = (!V->Ty->isScalar() && !isUnchangedObject(Loop, *V)) ||
                          (V->Ty->Kind == TypeKind::Pointer && privateClause(C, *V));
      return IsOfGang && IsData && !isDeclaredIn(*V, Loop.Range) && !Reduced.contains(V) &&
             !Class.Inferred.contains(V) && !Class.Temporaries.contains(V) &&
             mayWriteThrough(Loop, *V);
    });
  }

  bool holdsLoopDirective(const Stmt &S) const {
    return llvm::any_of(C.Sites, [&](const auto &Entry) {
      return Entry.second.HasDirective && S.Range.contains(Entry.first->Range);
    });
  }

  Axes choose(const SpreadLoop &Spread, Axes Free, bool IsOutermost) {
    const LoopClass &Class = Spread.Classes.front();
    const LoopSite &Site = Spread.site();
    const bool IsAsked = Site.isMarked();
    if (!Class.IsParallel || (!Class.IsPromised && !Class.Kept.empty()))
      return 0;
    if (!IsAsked && !IsOutermost && !wantsLanes(C, *Site.Loop, Root, {}))
      return 0;
    // Its threads would take the gangs from a loop within, which every gang would then run.
    if (!IsAsked && Count == Gangs::Redundant && (Free & axis::Gang) != 0 &&
        holdsLoopDirective(Spread.body()))
      return 0;
    const Axes Own = Site.Head == nullptr ? Site.levels() : 0;
    Axes Inner = levelsWithin(C, Spread.body());
    if (Own != 0)
      Inner &= inside(Own & axis::Gangs);
    // Left to a loop within, the gangs would each run the code around that loop.
    else if (IsOutermost && Count == Gangs::Any)
      Inner &= Threads;
    const Axes Allowed = Free & outside(Inner);

    Axes Along = Own & Free;
    // Each gang runs a loop with no directive for itself, unless the number of gangs is ours.
    if ((Along & axis::Gangs) == 0 && (IsAsked || Count != Gangs::Redundant))
      Along |= Allowed & axis::Gang;
    if (KeepsLevels && (Own & Free) != 0) {
      Named |= Along;
      Used |= Along;
      return Along;
    }
    const bool HasInner = Inner != 0 || (Own == 0 && (Free & Threads & ~Along) == 0) ||
                          wantsLanes(C, Spread.body(), Root, stridesOf(*Site.Loop));
    if (HasInner && Along == 0)
      Along = (Allowed & axis::Worker) != 0 || Inner != 0 ? Allowed & axis::Worker : Free & Threads;
    if (HasInner && (Along & axis::Gang) != 0 && hasRaggedRows(C, Root, Spread) &&
        canShareGang(Spread))
      Along |= Allowed & axis::Worker;
    Named |= Along & (Own | (HasInner ? axis::Worker : 0));
    if ((Along & axis::Vector) != 0 ||
        (!HasInner && ((Along & axis::Gangs) == 0 || canShareGang(Spread))))
      Along |= Free & Threads;
    Used |= Along;
    return Along;
  }

  /// The size that the construct, or else a loop, gives a level: as written, and its value if
  /// known.
  std::pair<HostExpr, std::optional<std::int64_t>> sizeOf(Axes Level) const {
    const bool IsWorker = Level == axis::Worker;
    ClauseUse Use = C.find(IsWorker ? ClauseKind::NumWorkers : ClauseKind::VectorLength);
    for (const SpreadLoop *Spread : InOrder)
      if (!Use || Use.Written->Arguments.empty())
        Use = Spread->site().find(IsWorker ? ClauseKind::Worker : ClauseKind::Vector);
    if (!Use || Use.Written->Arguments.empty())
      return {};
    const TokenRange Size = Use.Written->Arguments.front();
    return {C.written(Size), Use.at(Size).Value};
  }

  void planBlock() {
    LaunchShape &Launch = Result.Launch;
    const bool HasWorkers = (Result.Launch.Team & axis::Worker) != 0;
    Launch.Synchronises =
        HasWorkers && (CallsRoutines || llvm::any_of(InOrder, [](const SpreadLoop *Spread) {
                         return (Spread->Along & Threads) == axis::Worker;
                       }));
    std::int64_t Lanes = 1;
    if ((Result.Launch.Team & axis::Vector) != 0) {
      const auto [Given, Value] = sizeOf(axis::Vector);
      const std::int64_t Default = HasWorkers ? 32 : 128;
      Lanes = Given.empty() ? Default : Value.value_or(1024);
      Launch.Lanes = Given.empty() ? Lanes : Given;
    }
    Lanes = std::clamp<std::int64_t>(Lanes, 1, 1024);
    std::int64_t Workers = 1;
    if (HasWorkers) {
      const auto [Given, Value] = sizeOf(axis::Worker);
      Workers = Given.empty() ? std::clamp<std::int64_t>(128 / Lanes, 4, 32) : Value.value_or(1024);
      Launch.Workers = Given.empty() ? Workers : Given;
      // Shared memory for workers' privates is sized when compiling.
      const std::int64_t Most = CallsRoutines ? RoutineWorkers : 32;
      if (Launch.Synchronises && Workers > Most)
        Launch.Workers = Value || Given.empty()
                             ? Most
                             : host::choose(host::binary(Given, "<", Most), Given, Most);
      Workers = std::clamp<std::int64_t>(Workers, 1, Launch.Synchronises ? Most : 1024);
    }
    Result.MaxWorkers = std::bit_ceil<unsigned>(Workers);
    Launch.MaxThreads = std::min(Result.MaxWorkers * std::bit_ceil<unsigned>(Lanes), 1024U);
    if (Launch.Synchronises && Workers > 1 && Launch.Workers == Workers)
      Launch.MaxThreads = std::min(Launch.MaxThreads, Result.MaxWorkers * 32);
    std::vector<Condition> Conditions;
    for (const SpreadLoop *Spread : InOrder)
      for (const LoopClass &Class : Spread->Classes)
        llvm::append_range(Conditions, Class.Conditions);
    Launch.ThreadCondition = conjunction(Conditions);
  }

  /// A gang needs no more lanes than its vector loops have iterations, if they all agree.
  void fitLanesToLoops() {
    std::set<HostExpr> Trips;
    for (const SpreadLoop *Spread : InOrder)
      if ((Spread->Along & axis::Vector) != 0)
        Trips.insert((Spread->Along & axis::Gangs) != 0
                         ? HostExpr()
                         : estimateTrips(C,
                                         llvm::map_to_vector(Spread->Classes,
                                                             std::mem_fn(&LoopClass::Header)),
                                         Root));
    if (Trips.size() != 1 || Trips.begin()->empty())
      return;
    Result.Launch.RowLanes = {HostOp::SizeTest, {*Trips.begin()}, "lanes_for"};
    Result.Launch.Lanes = {HostOp::Lanes, {}};
  }

  AxisRequest requestFor(Axes Dimension) const {
    const auto First = llvm::find_if(
        InOrder, [&](const SpreadLoop *Spread) { return (Spread->Along & Dimension) != 0; });
    if (First == InOrder.end())
      return {.Trips = (Used & Dimension) != 0 && Dimension == axis::Gang ? HostExpr() : 1,
              .Threads = 1};
    const SpreadLoop &Spread = **First;
    std::vector<CountedLoop> Headers;
    std::vector<Condition> Conditions;
    for (const LoopClass &Class : Spread.Classes)
      Headers.push_back(Class.Header);
    for (const SpreadLoop *Each : InOrder)
      if ((Each->Along & Dimension) != 0)
        for (const LoopClass &Class : Each->Classes)
          llvm::append_range(Conditions, Class.Conditions);
    AxisRequest Request{.Trips = estimateTrips(C, Headers, Root),
                        .Condition = conjunction(Conditions)};
    if ((Spread.Along & axis::Vector) == 0)
      Request.Threads = (Spread.Along & axis::Worker) != 0 ? Result.Launch.Workers : 1;
    const ClauseUse Gang = Spread.site().find(ClauseKind::Gang);
    if (Gang && !Gang.Written->Arguments.empty())
      Request.Blocks = C.written(Gang.Written->Arguments.front());
    return Request;
  }

  void planGrid() {
    std::vector<AxisRequest> &Grid = Result.Launch.Grid;
    if (Count == Gangs::One) {
      Grid = {{.Trips = 1, .Threads = 1}};
      return;
    }
    const ClauseUse Asked = C.find(ClauseKind::NumGangs);
    const size_t Given = Asked ? Asked.Written->Arguments.size() : 0;
    size_t Needed = (Used & axis::Gang2) != 0 ? 2 : 1;
    if ((Used & axis::Gang3) != 0)
      Needed = 3;
    for (size_t Index = 0; Index < (Asked ? Given : Needed); ++Index) {
      AxisRequest &Request = Grid.emplace_back(requestFor(axis::Gang << Index));
      if (!Asked)
        continue;
      Request.Blocks = C.written(Asked.Written->Arguments[Index]);
      Request.Trips = {};
    }
    Result.HasSeveralGangs = llvm::any_of(Grid, [](const AxisRequest &Request) {
      return Request.Blocks.empty() ? Request.Trips != 1 : Request.Blocks != 1;
    });
  }

  const LowerContext &C;
  const Stmt &Root;
  Gangs Count;
  bool KeepsLevels;
  std::vector<const SpreadLoop *> InOrder;
  /// The axes that loops and routines use, and those of them that they could not do without.
  Axes Used = 0;
  Axes Named = 0;
  bool CallsRoutines = false;
};

} // namespace

Schedule scheduleTeams(const LowerContext &C, const Stmt &Root, Gangs Count) {
  if (C.Construct->Pragma->isSerial())
    return {.Launch = {.Grid = {{.Trips = 1, .Threads = 1}}}};
  TeamScheduler Scheduler(C, Root, Count);
  Scheduler.assign(Root, axis::Gangs | Threads, true);
  Scheduler.planLaunch();
  return std::move(Scheduler.Result);
}

Schedule scheduleRoutine(const LowerContext &C) {
  static constexpr std::array Levels{axis::Gangs | Threads, Threads, axis::Vector, Axes{0}};
  const Axes Free = Levels.at(static_cast<size_t>(C.Owner.AsRoutine.value_or(Level::Seq)));
  TeamScheduler Scheduler(C, *C.Body, Gangs::Redundant);
  Scheduler.assign(*C.Body, Free, false);
  Scheduler.Result.Launch.Team = Free & Threads;
  Scheduler.Result.HasSeveralGangs = (Free & axis::Gang) != 0;
  Scheduler.Result.MaxWorkers = RoutineWorkers;
  return std::move(Scheduler.Result);
}

} // namespace acc2cuda
