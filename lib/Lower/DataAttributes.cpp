// Answers whose a variable is: the program's, the region's, the host's or the device's.

#include "Data/ImplicitData.h"
#include "Schedule/ClassifyLoop.h"

namespace acc2cuda {
namespace {

bool isDataClause(ClauseKind Kind) {
  return Kind <= ClauseKind::Deviceptr || Kind == ClauseKind::DeviceResident ||
         Kind == ClauseKind::Link;
}

template <class Test>
std::optional<ClauseKind> clauseNaming(const Stmt &Directive, const Variable &V, Test IsWanted) {
  for (const ClauseUse &Use : clausesOf(Directive))
    if (IsWanted(Use.Written->Kind))
      for (const Operand &Item : Use.Written->Operands)
        if (Use.variableOf(Item) == &V)
          return Use.Written->Kind;
  return std::nullopt;
}

/// Whether a loop in the region reduces into V, which nothing around that loop makes private. Such
/// a scalar needs a copy clause by the letter; every compiler supplies it.
bool isReducedByLoop(const LowerContext &C, const Variable &V) {
  bool Reduces = false;
  walk(*C.Construct, [&](const Stmt &S) {
    const auto Names = [&](ClauseKind Wanted) {
      return S.Pragma != nullptr &&
             clauseNaming(S, V, [&](ClauseKind Kind) { return Kind == Wanted; });
    };
    Reduces = Reduces || Names(ClauseKind::Reduction);
    return !Reduces && !Names(ClauseKind::Private);
  });
  return Reduces && readsIncomingValue(*C.Body, V);
}

/// Whether a parallel construct updates a scalar that no clause names and the host reads later.
bool isUnstatedResult(const LowerContext &C, const Variable &V) {
  return C.Construct != nullptr && !C.isKernels() && !C.Construct->Pragma->isSerial() &&
         V.Ty->Kind <= TypeKind::Complex && !C.declares(V) && !visibleClause(C, V) &&
         !clauseNaming(*C.Construct, V, [](ClauseKind) { return true; }) &&
         !isReducedByLoop(C, V) && effectsOf(*C.Body).Written.contains(&V) &&
         readsIncomingValue(*C.Body, V) && isLiveAfter(*C.Owner.Code, *C.Construct, V);
}

bool isInvariant(const LowerContext &C, const Variable &V, const Stmt &Kernel,
                 const Effects &Does) {
  return !isDeclaredIn(V, Kernel.Range) && !Does.Written.contains(&V) &&
         privateClause(C, V) != ClauseKind::Private;
}

/// Whether a gang may run several of a marked loop's iterations at once.
bool mayHaveSeveralThreads(const LowerContext &C, const LoopSite &Site) {
  const auto IsOne = [](const ClauseUse &Use) {
    return Use && !Use.Written->Arguments.empty() &&
           Use.at(Use.Written->Arguments.front()).Value == 1;
  };
  const Axes Named = Site.levels();
  const bool HasWorkers = (Named == 0 ? static_cast<bool>(C.find(ClauseKind::NumWorkers))
                                      : (Named & axis::Worker) != 0) &&
                          !IsOne(C.find(ClauseKind::NumWorkers));
  const bool HasLanes =
      (Named == 0 || (Named & axis::Vector) != 0) && !IsOne(C.find(ClauseKind::VectorLength));
  const std::optional<CountedLoop> Header = countedLoop(*Site.Loop);
  const bool IsOneTrip = Site.Next == nullptr && Header && constantTrips(*Header).value_or(2) < 2;
  return Site.HasDirective && !Site.find(ClauseKind::Seq) && (HasWorkers || HasLanes) && !IsOneTrip;
}

/// V, if the region's routines use it.
const DeviceGlobal *asRoutineGlobal(const LowerContext &C, const Variable &V) {
  for (const DeviceGlobal *Each : routineGlobals(C))
    if (V.Declared && Each->Declared == V.Declared)
      return Each;
  return nullptr;
}

} // namespace

VariableSet exposedVariables(const LowerContext &C, const Stmt &S,
                             const std::map<const Stmt *, VariableSet> &Hidden,
                             const std::set<TokenRange> &Skipped) {
  VariableSet Result;
  const auto Add = [&](const Expr *E) {
    walk(*E, [&](const Expr &Part) {
      if (Skipped.contains(Part.Range))
        return false;
      if (Part.Var != nullptr && !Part.Var->IsDeviceConstant)
        Result.insert(Part.Var);
      return true;
    });
  };
  llvm::for_each(ownExpressions(S), Add);
  for (const Stmt *Child : S.Children)
    Result.merge(exposedVariables(C, *Child, Hidden, Skipped));

  const LoopSite *Site = C.siteOf(S);
  if (Site == nullptr)
    return Result;
  if (const ClauseUse Gang = Site->find(ClauseKind::Gang);
      Gang && Gang.Written->Chunk && !Gang.Written->Chunk->empty())
    Add(&Gang.at(*Gang.Written->Chunk));
  for (const Variable *V : variablesIn(Site->Clauses, ClauseKind::Private))
    Result.erase(V);
  if (const Variable *Index = Site->privateIndex())
    Result.erase(Index);
  if (const auto More = Hidden.find(&S); More != Hidden.end())
    for (const Variable *V : More->second)
      Result.erase(V);
  return Result;
}

std::optional<ClauseKind> visibleClause(const LowerContext &C, const Variable &V) {
  for (const Stmt *Inner = C.Construct; Inner != nullptr; Inner = Inner->Parent) {
    if (Inner->Pragma != nullptr)
      if (const auto Kind = clauseNaming(*Inner, V, isDataClause))
        return Kind;
    for (const Stmt *Declare : directivesIn(*C.Owner.Code->Body, DirectiveKind::Declare))
      if (Declare->Parent == Inner->Parent && Declare->Range.Begin < Inner->Range.Begin)
        if (const auto Kind = clauseNaming(*Declare, V, isDataClause))
          return Kind;
  }
  return V.DeclaredAs;
}

std::vector<NamedData> visibleData(const LowerContext &C) {
  std::vector<NamedData> Result;
  for (const Stmt *Inner = C.Construct; Inner != nullptr; Inner = Inner->Parent)
    if (Inner->Pragma != nullptr)
      for (const ClauseUse &Use : clausesOf(*Inner))
        if (Use.Written->Kind <= ClauseKind::Present)
          for (const Operand &Item : Use.Written->Operands)
            Result.push_back({Use.Written->Kind, &Use.at(Item.Base), !Item.Subscripts.empty(),
                              Inner != C.Construct && Inner->Pragma->has(ClauseKind::If)});
  return Result;
}

Modifiers visibleDefault(const LowerContext &C) {
  for (const Stmt *Inner = C.Construct; Inner != nullptr; Inner = Inner->Parent)
    if (const Clause *Default =
            Inner->Pragma != nullptr ? Inner->Pragma->find(ClauseKind::Default) : nullptr)
      return Default->Has;
  return {};
}

std::optional<ClauseKind> privateClause(const LowerContext &C, const Variable &V) {
  if (C.Construct == nullptr)
    return std::nullopt;
  return clauseNaming(*C.Construct, V, [&](ClauseKind Kind) {
    return Kind == ClauseKind::Firstprivate ||
           (Kind == ClauseKind::Private && !C.Construct->Pragma->isLoop());
  });
}

bool isUnstatedReduction(const LowerContext &C, const Variable &V) {
  // Where only gangs share the loop, each can rightly accumulate into a copy that is thrown away.
  const auto Races = [&](const auto &Entry) {
    const LoopSite &Site = Entry.second;
    return mayHaveSeveralThreads(C, Site) && !Site.find(ClauseKind::Auto) &&
           reductionOf(Site.body(), V).has_value();
  };
  return isUnstatedResult(C, V) && reductionOf(*C.Body, V) && llvm::any_of(C.Sites, Races);
}

bool isUnstatedCounter(const LowerContext &C, const Variable &V) {
  const auto IsPrivate = [](ClauseKind Kind) { return Kind == ClauseKind::Private; };
  const auto Counts = [&](const Stmt *Atomic) {
    if (!atomicTargets(*Atomic).contains(&V))
      return false;
    bool IsInParallelLoop = false;
    for (const Stmt *Outer = Atomic; Outer != C.Construct->Parent; Outer = Outer->Parent) {
      if (Outer->Pragma != nullptr && clauseNaming(*Outer, V, IsPrivate))
        return false;
      const LoopSite *Site = C.siteOf(*Outer);
      IsInParallelLoop = IsInParallelLoop ||
                         (Site != nullptr && Site->HasDirective && !Site->find(ClauseKind::Seq));
    }
    return IsInParallelLoop;
  };
  return !C.find(ClauseKind::NumGangs) && isUnstatedResult(C, V) &&
         llvm::any_of(directivesIn(*C.Body, DirectiveKind::Atomic), Counts);
}

bool isSharedWithProgram(const LowerContext &C, const Variable &V) {
  if (C.Construct == nullptr)
    return V.Where == Storage::Global || V.Where == Storage::Captured || V.IsReference;
  if (C.declares(V) || privateClause(C, V))
    return false;
  if (!V.Ty->isScalar())
    return true;
  if (V.Ty->Kind == TypeKind::Pointer)
    return false;
  const auto IsReduction = [](ClauseKind Kind) { return Kind == ClauseKind::Reduction; };
  return C.isKernels() || visibleClause(C, V) || clauseNaming(*C.Construct, V, IsReduction) ||
         isReducedByLoop(C, V) || isUnstatedReduction(C, V) || isUnstatedCounter(C, V);
}

bool isPointerResult(const LowerContext &C, const Variable &V) {
  return C.isKernels() && V.Ty->Kind == TypeKind::Pointer && !C.declares(V) &&
         !privateClause(C, V) && effectsOf(*C.Body).Written.contains(&V) &&
         isLiveAfter(*C.Owner.Code, *C.Construct, V) && exposedVariables(C, *C.Body).contains(&V);
}

bool mayBePresent(const LowerContext &C, const Variable &V) {
  return visibleClause(C, V) ||
         llvm::any_of(directivesIn(*C.Owner.Code->Body, DirectiveKind::EnterData),
                      [&](const Stmt *S) { return clauseNaming(*S, V, isDataClause).has_value(); });
}

bool mayBePresentUnseen(const LowerContext &C, const Variable &V) {
  return C.isKernels() && isSharedWithProgram(C, V) && !V.Ty->IsConst && isPlainNumber(*V.Ty) &&
         (V.Where == Storage::Global || V.IsReference || isAddressedIn(*C.Owner.Code->Body, V));
}

GlobalUse useByRoutines(const LowerContext &C, const Variable &V) {
  const bool MayBeCaptured = C.isKernels() && V.Declared && V.Ty->isScalar() && !C.declares(V) &&
                             isAddressedIn(*C.Owner.Code->Body, V);
  if (C.Construct == nullptr || (V.Where != Storage::Global && !MayBeCaptured))
    return GlobalUse::None;
  // Each function has its own Variable for a global. Taking a namesake for V is only cautious.
  const auto LastWord = [](llvm::StringRef Name) { return Name.substr(Name.rfind(':') + 1); };
  const auto IsSame = [&](const Variable *Other) {
    if (V.Where != Storage::Global)
      return Other->IsCapturedByReference && Other->Declared == V.Declared;
    return Other->Where == Storage::Global && LastWord(Other->HostName) == LastWord(V.HostName);
  };
  // Constructors and default arguments are not among the callees.
  if (const DeviceGlobal *Global = asRoutineGlobal(C, V); Global && effectsOf(*C.Body).CallsUnknown)
    return Global->MayBeAssigned || !V.Ty->isScalar() ? GlobalUse::Writes : GlobalUse::Reads;
  GlobalUse Result = GlobalUse::None;
  for (const Function *Callee : calleesOf(*C.Body)) {
    const Stmt *Body = Callee->Body;
    // A lambda made in the region captures the region's own copy.
    if (V.Where != Storage::Global && C.Body->Range.contains(Body->Range))
      continue;
    const Effects Does = effectsOf(*Body);
    if (llvm::any_of(Does.Written, IsSame) || llvm::any_of(Does.Escaped, IsSame))
      return GlobalUse::Writes;
    if (llvm::any_of(Does.Mentioned, IsSame))
      Result = GlobalUse::Reads;
  }
  return Result;
}

bool isExchangedPointer(const LowerContext &C, const Variable &V) {
  return C.isKernels() && V.Ty->Kind == TypeKind::Pointer && !privateClause(C, V) &&
         asRoutineGlobal(C, V) != nullptr &&
         (effectsOf(*C.Body).Written.contains(&V) || useByRoutines(C, V) == GlobalUse::Writes);
}

bool isNeededAfter(const LowerContext &C, const Stmt &S, const Variable &V) {
  if (isReadAfter(S, V, *C.Body) || isPointerResult(C, V))
    return true;
  if (!isSharedWithProgram(C, V))
    return false;
  return C.Construct == nullptr || mayBePresent(C, V) ||
         isLiveAfter(*C.Owner.Code, *C.Construct, V);
}

VariableSet atomicTargets(const Stmt &S) {
  VariableSet Result;
  walk(S, [&](const Stmt &Each) {
    if (!isDirective(Each, DirectiveKind::Atomic))
      return true;
    const auto Match = matchAtomic(Each);
    if (const auto *Operation = std::get_if<AtomicOperation>(&Match))
      if (const Variable *V = owningVariable(*Operation->Target))
        Result.insert(V);
    return false;
  });
  return Result;
}

LaunchContext launchContextOf(const LowerContext &C, const Stmt &S) {
  LaunchContext Result{.Source = &C.P.Source,
                       .HasLaunch = C.Construct != nullptr,
                       .PointersAreSafe = C.Options.PointersAreSafe};
  if (C.Construct == nullptr)
    return Result;
  const Effects &Does = effectsOf(S);
  for (const Variable *V : Does.Mentioned) {
    if (isDeclaredIn(*V, S.Range))
      continue;
    const bool IsOnHost = V->Ty->isScalar() && !C.OnDevice.contains(V);
    if (IsOnHost && isInvariant(C, *V, S, Does))
      Result.KnownAtLaunch.insert(V);
    else if (V->Ty->Kind == TypeKind::Record && isSharedWithProgram(C, *V))
      Result.Structs.insert(V);
    if (IsOnHost && !C.MayBeAliased.contains(V) && !(C.IsOnHost && isSharedWithProgram(C, *V)))
      Result.Copies.insert(V);
    if (V->Ty->Kind == TypeKind::Pointer && visibleClause(C, *V) == ClauseKind::Deviceptr)
      Result.DevicePointers.insert(V);
  }
  Result.Current = C.Current;
  Result.MayAskDevice = C.Options.ForDevice && (C.isKernels() || !C.find(ClauseKind::Async));
  return Result;
}

bool isKnownAtLaunch(const LowerContext &C, const Expr &E, const Stmt &Kernel) {
  const Effects Does = effectsOf(Kernel);
  bool IsKnown = true;
  walk(E, [&](const Expr &Part) {
    const auto Divides = [&] { return Part.Name == "/" || Part.Name == "%"; };
    switch (Part.Kind) {
    case ExprKind::Variable:
      IsKnown = IsKnown && isInvariant(C, *Part.Var, Kernel, Does) &&
                (!C.OnDevice.contains(Part.Var) ||
                 (!C.declares(*Part.Var) && !effectsOf(*C.Body).Written.contains(Part.Var)));
      break;
    case ExprKind::Binary:
      IsKnown = IsKnown && (!Divides() || Part.Operands[1]->Value.value_or(0) != 0);
      break;
    case ExprKind::Dereference: // Any other pointer may hold a device address.
      IsKnown = IsKnown && Part.Operands[0]->Var != nullptr &&
                Part.Operands[0]->Var->Where == Storage::This;
      break;
    case ExprKind::Call:
      IsKnown = IsKnown && Part.Target != nullptr && Part.Target->Touches == Purity::Pure;
      break;
    case ExprKind::Subscript:
      IsKnown = IsKnown && Part.Operands[0]->Ty->Kind == TypeKind::Array && Part.Operands[1]->Value;
      break;
    default:
      IsKnown = IsKnown && Part.Kind != ExprKind::Assign && Part.Kind != ExprKind::Increment &&
                Part.Kind != ExprKind::Opaque;
    }
    return IsKnown;
  });
  return IsKnown;
}

} // namespace acc2cuda
