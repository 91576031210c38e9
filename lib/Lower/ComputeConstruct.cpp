// Plans a compute construct, by the steps in ComputeConstruct.h.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

void planKernels(LowerContext &C, ConstructPlan &Result) {
  Split Parts = splitRegion(C);
  Result.Current = C.Current = findCurrentValues(C);
  for (Piece &Each : Parts.Pieces) {
    const Kernel &K =
        Result.Kernels.emplace_back(planKernel(C, std::move(Each.Statements), Each.Count));
    if (Each.Count == Gangs::One && K.Launch.MaxThreads > 1)
      C.Report.warning(K.Range.Begin,
                       "this code runs in one gang, because the host cannot run what lies around "
                       "its parallel loops; give those loops regions of their own");
  }
  for (const LoopSite *Site : Parts.HostLoops) {
    reportLoop(C, classifyLoop(C, *Site, *Site->Loop), 0);
    C.Report.remark(Site->Loop->Range.Begin, "schedule",
                    "the host runs this loop, and launches the kernels in it");
  }
}

void warnIfSequential(const LowerContext &C, const ConstructPlan &Result) {
  const auto IsParallel = [](const Kernel &K) {
    return !K.Body.Calls.empty() || K.Launch.Lanes != "1" ||
           llvm::any_of(K.Body.Loops, [](const LoopPlan &Loop) { return Loop.Spread.Along != 0; });
  };
  const auto WasWantedParallel = [](const auto &Entry) {
    return !Entry.second.find(ClauseKind::Seq);
  };
  if (C.Construct->Pragma->isSerial() || C.find(ClauseKind::NumGangs) ||
      C.Report.hasErrorIn(C.Construct->Range) || llvm::any_of(Result.Kernels, IsParallel) ||
      llvm::none_of(C.Sites, WasWantedParallel))
    return;
  Diagnostic &Warning =
      C.Report.warning(C.Construct->Range.Begin, "this region runs on one thread of the device");
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (const std::string Why = Site != nullptr ? classifyLoop(C, *Site, S).Reason : "";
        !Why.empty())
      C.Report.note(Warning, S.Range.Begin, "this loop runs in order: " + Why);
    return true;
  });
}

/// A kernel changes its own copy of a pointer, which the host takes over when the region ends.
void reportLostPointers(const LowerContext &C) {
  for (const Variable *V : exposedVariables(C, *C.Body)) {
    if (!C.isKernels() || V->Ty->Kind != TypeKind::Pointer ||
        !effectsOf(*C.Body).Written.contains(V) || C.declares(*V))
      continue;
    if (useByRoutines(C, *V) != GlobalUse::None)
      C.Report.error(C.Construct->Range.Begin,
                     "this region changes its own copy of the pointer " + quoted(*V) +
                         ", and the routines that it calls would see the old value; pass it to "
                         "them, or change it between regions");
    else if (isPointerResult(C, *V) && llvm::StringRef(V->HostName).ends_with(")"))
      C.Report.error(C.Construct->Range.Begin,
                     "this region cannot give the iterator '" + V->Name +
                         "' its last value, which later code may read; declare it in the region");
  }
}

/// Whether the region, or one of its loops, has its own copy of a variable at a token.
bool isCopiedAt(const LowerContext &C, const Variable &V, TokenIndex At) {
  const auto Writes = [&](const Stmt *S) { return effectsOf(*S).Written.contains(&V); };
  bool ByClause = false;
  bool IsWrittenWithNoClause = false;
  walk(*C.Construct, [&](const Stmt &S) {
    if (S.Pragma != nullptr)
      for (const ClauseKind Kind :
           {ClauseKind::Private, ClauseKind::Firstprivate, ClauseKind::Reduction})
        if (variablesIn(clausesOf(S), Kind).contains(&V)) {
          ByClause |= S.Range.contains(At);
          return false;
        }
    IsWrittenWithNoClause |= S.Pragma == nullptr && Writes(&S) && llvm::none_of(S.Children, Writes);
    return true;
  });
  return ByClause || (IsWrittenWithNoClause &&
                      !(isSharedWithProgram(C, V) && exposedVariables(C, *C.Body).contains(&V)));
}

/// A lambda captures no global, so one made in the region would miss the region's own copy of it.
void reportUncapturedGlobals(const LowerContext &C) {
  const auto &Uses = C.P.Device.GlobalUses;
  const auto Within =
      llvm::make_range(Uses.lower_bound(C.Body->Range.Begin), Uses.lower_bound(C.Body->Range.End));
  if (Within.empty())
    return;
  VariableSet Named = effectsOf(*C.Body).Mentioned;
  walk(*C.Construct, [&](const Stmt &S) {
    for (const Expr *Argument : llvm::make_second_range(S.Arguments))
      if (Argument->Var != nullptr)
        Named.insert(Argument->Var);
    return true;
  });
  for (const auto &[At, Global] : Within)
    for (const Variable *V : Named)
      if (V->Where == Storage::Global && V->Declared == C.P.Device.Globals[Global].Declared &&
          isCopiedAt(C, *V, At))
        C.Report.error(At, "a lambda cannot capture the private copy of the global " + quoted(*V) +
                               "; pass it as an argument, or bind a local reference to it");
}

void planLaunches(LowerContext &C, ConstructPlan &Result) {
  Result.Structs = structsOfMembers(C.P.Source, *C.Construct);
  Result.Data = explicitItems(C.P, C.Report, C.Owner.Code, *C.Construct);
  planKernels(C, Result);
  planCodeBetweenLaunches(C, Result);
}

/// The region once more, with the scalars that may be aliased in device memory. It runs with the
/// first plan's data mapped.
ConstructPlan planWithAliases(LowerContext C, const ConstructPlan &First) {
  C.OnDevice.clear();
  C.Current.clear();
  ConstructPlan Result{.Construct = C.Construct};
  planQuietly(C, [&] {
    planLaunches(C, Result);
    addImplicitItems(C, Result);
  });
  sortItems(Result.Data, C.Construct->Pragma->Kind);
  Result.Structs.clear();
  std::erase_if(Result.Data, [&](const DataItem &Item) {
    return llvm::any_of(First.Data,
                        [&](const DataItem &Mapped) { return Mapped.Base == Item.Base; });
  });
  return Result;
}

void planForDevice(LowerContext &C, ConstructPlan &Result) {
  const Stmt &Construct = *C.Construct;
  if (!C.Owner.Place.Obstacle.empty())
    C.Report.error(Construct.Range.Begin, C.Owner.Place.Obstacle);
  reportLostPointers(C);
  reportUncapturedGlobals(C);
  planLaunches(C, Result);
  Result.AliasedUnless = conjunction(findAliasedScalars(C));
  addImplicitItems(C, Result);
  sortItems(Result.Data, Construct.Pragma->Kind);
  if (!Result.AliasedUnless.empty())
    Result.Aliased = std::make_shared<ConstructPlan>(planWithAliases(C, Result));
  C.MayBeAliased.clear();
  warnIfSequential(C, Result);
  if (C.Options.Checks)
    Result.Conflicts = findConflicts(C);
  Result.IsCompared = C.Options.Compares && canBeCompared(C);
}

} // namespace

ConstructPlan planRegion(LowerContext C) {
  const Stmt &Construct = *C.Construct;
  findLoopSites(C);
  checkLoops(C);
  if (C.Report.hasErrorIn(Construct.Range))
    return {.Construct = &Construct};
  ConstructPlan Result{.Construct = &Construct, .Fallback = planHostVersion(C)};
  if (C.Options.ForDevice)
    planForDevice(C, Result);
  return Result;
}

} // namespace acc2cuda
