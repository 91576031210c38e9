// Plans a compute construct, by the steps in Region.h.

#include "Region.h"

#include "Legality.h"

namespace acc2cuda {
namespace {

void planKernels(PlanContext &C, ConstructPlan &Result) {
  Split Parts = splitRegion(C);
  Result.Current = C.Current = findCurrentValues(C);
  for (Piece &Each : Parts.Pieces) {
    const Kernel &K =
        Result.Kernels.emplace_back(planKernel(C, std::move(Each.Statements), Each.Count));
    if (Each.Count == Gangs::One && K.Launch.MaxThreads > 1)
      C.P.Report.warning(K.Range.Begin,
                         "this code runs in one gang, because the host cannot run what lies around "
                         "its parallel loops; give those loops regions of their own");
  }
  for (const LoopSite *Site : Parts.HostLoops) {
    reportVerdict(C, judge(C, *Site, *Site->Loop), 0);
    C.P.Report.remark(Site->Loop->Range.Begin, "schedule",
                      "the host runs this loop, and launches the kernels in it");
  }
}

void warnIfSequential(const PlanContext &C, const ConstructPlan &Result) {
  const auto IsParallel = [](const Kernel &K) {
    return !K.Body.Calls.empty() || K.Launch.Lanes != "1" ||
           llvm::any_of(K.Body.Loops, [](const LoopPlan &Loop) { return Loop.Spread.Along != 0; });
  };
  const auto WasWantedParallel = [](const auto &Entry) {
    return !Entry.second.find(ClauseKind::Seq);
  };
  if (C.Construct->Pragma->isSerial() || C.find(ClauseKind::NumGangs) ||
      hasErrorIn(C.P, *C.Construct) || llvm::any_of(Result.Kernels, IsParallel) ||
      llvm::none_of(C.Sites, WasWantedParallel))
    return;
  Diagnostic &Warning =
      C.P.Report.warning(C.Construct->Range.Begin, "this region runs on one thread of the device");
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (const std::string Why = Site != nullptr ? judge(C, *Site, S).Reason : ""; !Why.empty())
      C.P.Report.note(Warning, S.Range.Begin, "this loop runs in order: " + Why);
    return true;
  });
}

/// Run in order, the code would leave the pointer changed, and a kernels region promises as much of
/// its other scalars.
void reportLostPointers(const PlanContext &C) {
  const VariableSet Written = effectsOf(*C.Body).Written;
  for (const Variable *V : exposedVariables(C, *C.Body)) {
    if (!C.isKernels() || V->Ty->Kind != TypeKind::Pointer || !Written.contains(V) ||
        C.declares(*V))
      continue;
    const std::string Change = "this region changes its own copy of the pointer " + quoted(*V);
    if (C.Options.ForDevice && useByRoutines(C, *V) != GlobalUse::None)
      C.P.Report.error(C.Construct->Range.Begin,
                       Change + ", and the routines that it calls would see the old value; pass "
                                "it to them, or change it between regions");
    else if (isReadAfter(*C.Construct, *V, *C.Owner.Code->Body) ||
             useByRoutines(C, *V) != GlobalUse::None)
      C.P.Report.warning(C.Construct->Range.Begin, Change + ", and other code sees the old value");
  }
}

void planForDevice(PlanContext &C, ConstructPlan &Result) {
  const Stmt &Construct = *C.Construct;
  if (!C.Owner.Place.Obstacle.empty())
    C.P.Report.error(Construct.Range.Begin, C.Owner.Place.Obstacle);
  Result.Structs = structsOfMembers(C.P.Source, Construct);
  Result.Data = explicitItems(C.P, C.Owner.Code, Construct);
  planKernels(C, Result);
  planCodeBetweenLaunches(C, Result);
  addImplicitItems(C, Result);
  sortItems(Result.Data, Construct.Pragma->Kind);
  warnIfSequential(C, Result);
  if (C.Options.Checks)
    Result.Conflicts = findConflicts(C);
  Result.IsCompared = C.Options.Compares && canBeCompared(C);
}

} // namespace

ConstructPlan planRegion(Program &P, const PlanOptions &Options, const AnnotatedFunction &Owner,
                         const Stmt &Construct) {
  PlanContext C{P, Options, Owner, &Construct, Construct.Children.front()};
  findLoopSites(C);
  checkLoops(C);
  if (hasErrorIn(P, Construct))
    return {.Construct = &Construct};
  reportLostPointers(C);
  ConstructPlan Result{.Construct = &Construct, .Fallback = planHostVersion(C)};
  // Taken before the split, after which the host knows no number that a clause names.
  Surroundings OnEntry = surroundingsOf(C, *C.Body);
  if (Options.ForDevice)
    planForDevice(C, Result);
  OnEntry.Current = Result.Current;
  if (C.isKernels())
    Result.Aliases = scalarAliasesIn(*C.Body, OnEntry);
  return Result;
}

} // namespace acc2cuda
