// Lowers a compute construct, by the steps in ComputeConstruct.h.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

LoweredRegion lowerKernels(LowerContext &C) {
  LoweredRegion Result{explicitItems(C.P, C.Report, C.Owner.Code, *C.Construct)};
  Split Parts = splitRegion(C);
  if (C.isKernels())
    fitKernelsClauses(C, Parts);
  C.Current = findCurrentValues(C);
  for (const Piece &Each : Parts.Pieces) {
    const Stmt &Root = C.Made.asOneStatement(Each.Statements);
    Result.Launches.push_back({op::Launch{}, {}, {lowerKernel(C, Root, Each.Count)}});
    if (Parts.JoinedFor != nullptr)
      C.Report.warning(Root.Range.Begin,
                       "this code runs in one gang, because its loops share the private " +
                           quoted(*Parts.JoinedFor) +
                           "; put the clause on the loops, or use 'create'");
    else if (Each.Count == Gangs::One &&
             kernelOf(Result.Launches.back()).get<op::Kernel>().Shape.MaxThreads > 1)
      C.Report.warning(Root.Range.Begin,
                       "this code runs in one gang, because the host cannot run what lies around "
                       "its parallel loops; give those loops regions of their own");
  }
  for (const LoopSite *Site : Parts.HostLoops) {
    reportLoop(C, classifyLoop(C, *Site, *Site->Loop), 0);
    C.Report.remark(Site->Loop->Range.Begin, "schedule",
                    "the host runs this loop, and launches the kernels in it");
  }
  return Result;
}

void warnIfSequential(const LowerContext &C, const LoweredRegion &Result) {
  const auto IsParallel = [](const Node &Launch) {
    const Node &Kernel = kernelOf(Launch);
    return contains<op::TeamCall>(Kernel) || Kernel.get<op::Kernel>().Shape.Lanes != 1 ||
           llvm::any_of(opsOf<op::Loop>(Kernel), std::mem_fn(&op::Loop::Along));
  };
  const auto WasWantedParallel = [](const auto &Entry) {
    return !Entry.second.find(ClauseKind::Seq);
  };
  if (C.Construct->Pragma->isSerial() || C.find(ClauseKind::NumGangs) ||
      C.Report.hasErrorIn(C.Construct->Range) || llvm::any_of(Result.Launches, IsParallel) ||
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
    if (useByRoutines(C, *V) != GlobalUse::None && !isExchangedPointer(C, *V))
      C.Report.error(C.Construct->Range.Begin,
                     "this region changes its own copy of the pointer " + quoted(*V) +
                         ", and the lambdas that it calls would see the old value; pass it to "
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

/// A lambda that becomes a pointer to a function captures nothing, and so would miss the region's
/// own copy of a global.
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
        C.Report.error(At, "this lambda cannot capture the private copy of the global " +
                               quoted(*V) +
                               "; pass it as an argument, or bind a local reference to it");
}

/// The region once more, with the scalars that may be aliased in device memory. It runs with the
/// first version's data mapped.
Node lowerWithAliases(LowerContext C, const LoweredRegion &First, VariableSet &ReadFirst) {
  C.OnDevice.clear();
  C.Current.clear();
  Nodes Steps;
  keepOnlyErrors(C, [&] {
    LoweredRegion Region = lowerKernels(C);
    addImplicitItems(C, Region);
    std::erase_if(Region.Data, [&](const DataItem &Item) {
      return llvm::any_of(First.Data,
                          [&](const DataItem &Mapped) { return Mapped.Base == Item.Base; });
    });
    Steps = mapItems(C.P.Source, *C.Construct, Region.Data);
    std::erase_if(Steps, std::mem_fn(&Node::is<op::MembersOf>));
    llvm::append_range(Steps, runLaunches(C, Region.Launches, ReadFirst));
  });
  Node Result{op::Sequence{}, {}, std::move(Steps)};
  for (op::Kernel *Each : opsOf<op::Kernel>(Result)) {
    Each->Suffix.insert(0, "_aliased");
    Each->IsFallback = true;
  }
  return Result;
}

Nodes lowerDeviceSide(LowerContext C, op::Construct &Construct) {
  if (!C.Owner.Place.Obstacle.empty())
    C.Report.error(C.Construct->Range.Begin, C.Owner.Place.Obstacle);
  reportLostPointers(C);
  reportUncapturedGlobals(C);
  LoweredRegion Region = lowerKernels(C);
  const std::vector<Condition> Unaliased = findAliasedScalars(C);
  addImplicitItems(C, Region);
  VariableSet ReadFirst;
  Node Run{op::Sequence{}, {}, runLaunches(C, Region.Launches, ReadFirst)};
  if (C.Options.Compares)
    compareWithHost(C, Run, Construct);
  if (!Unaliased.empty())
    Run = {op::If{conjunction(Unaliased)}, {}, {Run, lowerWithAliases(C, Region, ReadFirst)}};
  C.MayBeAliased.clear();
  warnIfSequential(C, Region);
  if (C.Options.Checks)
    Construct.Conflicts = findConflicts(C);

  Nodes Steps;
  for (const Variable *V : ReadFirst)
    Steps.push_back({op::ReadCurrent{V}});
  llvm::append_range(Steps, mapItems(C.P.Source, *C.Construct, std::move(Region.Data)));
  Steps.push_back(std::move(Run));
  return Steps;
}

} // namespace

Node lowerComputeConstruct(const LowerContext &C) {
  op::Construct Construct{C.Construct};
  Node OnHost = lowerForHost(C);
  Node OnDevice{op::Sequence{}, {}, C.Options.ForDevice ? lowerDeviceSide(C, Construct) : Nodes()};
  return {std::move(Construct), C.Construct->Range, {std::move(OnDevice), std::move(OnHost)}};
}

} // namespace acc2cuda
