// Combines what directives promise with what the analyses prove.

#include "Schedule/ClassifyLoop.h"

#include "acc2cuda/Analysis/Scratch.h"

namespace acc2cuda {
namespace {

bool isPromised(const LowerContext &C, const LoopSite &Site) {
  if (Site.find(ClauseKind::Independent))
    return true;
  return Site.isMarked() && !C.isKernels() && !Site.find(ClauseKind::Auto);
}

/// The user named a level or said `independent`, and so means it whatever we can prove.
bool isInsistedOn(const LoopSite &Site) {
  return Site.find(ClauseKind::Independent) ||
         (Site.Head != nullptr ? Site.Head : &Site)->levels() != 0;
}

std::optional<ReductionOperator> accumulation(const LowerContext &C, const Stmt &Body,
                                              const Variable &V) {
  const std::optional<ReductionOperator> Plain = reductionOf(Body, V);
  return Plain ? Plain : innerReduction(C, Body, V);
}

/// Whether every iteration assigns V, or else none does because an inner loop is always empty.
bool assignsAlike(const Stmt &Body, const Variable &V, const Stmt &Outer) {
  if (surelyAssigns(Body, V))
    return true;
  const Stmt &Inner = unwrapped(Body);
  if (Inner.Kind != StmtKind::For)
    return false;
  const std::optional<CountedLoop> Header = countedLoop(Inner);
  return Header && isInvariantIn(*Header, Outer) && assignsAlike(*Inner.Children.front(), V, Outer);
}

/// Whether Body assigns V before it names it otherwise. In a loop that is promised independent, it
/// then does not matter that a pointer made elsewhere might lead to V.
bool isAssignedFirst(const Stmt &Body, const Variable &V) {
  if (Body.Kind == StmtKind::Block) {
    const auto First = llvm::find_if(
        Body.Children, [&](const Stmt *S) { return effectsOf(*S).Mentioned.contains(&V); });
    return First != Body.Children.end() && !effectsOf(Body).Addressed.contains(&V) &&
           isAssignedFirst(**First, V);
  }
  const Expr *E = Body.Kind == StmtKind::Expression ? Body.Value : nullptr;
  return E != nullptr && E->Kind == ExprKind::Assign && E->Name == "=" && V.Ty->isScalar() &&
         V.Where != Storage::Global && E->Operands[0]->Var == &V &&
         !effectsOf(*E->Operands[1]).Mentioned.contains(&V);
}

/// Whether each iteration can have its own copy of an array, and at little cost.
bool isWorkingSpace(const LowerContext &C, const Stmt &Body, const Variable &V) {
  constexpr std::uint64_t MostBytes = 1024;
  return V.Ty->Kind == TypeKind::Array && V.Ty->Size != 0 && V.Ty->Size <= MostBytes &&
         !mayBePresent(C, V) && isScratchArray(Body, V);
}

/// Whether the region's code around a loop makes a pointer, reference or lambda that leads to V.
bool escapesAround(const LowerContext &C, const Stmt &Inner, const Variable &V) {
  if (&Inner == C.Body || Inner.Parent == nullptr)
    return false;
  const auto Leaks = [&](const Stmt *Beside) {
    return Beside != &Inner && !unwrapped(*Beside).isLoop() && isAddressedIn(*Beside, V) &&
           effectsOf(*Beside).Escaped.contains(&V);
  };
  return llvm::any_of(Inner.Parent->Children, Leaks) || escapesAround(C, *Inner.Parent, V);
}

/// Whether the loop may take its terms for V in another order: the program allows it, or the result
/// is the same bit for bit.
bool mayReorder(const LowerContext &C, const LoopSite &Site, const Variable &V,
                ReductionOperator Operator) {
  if (C.isKernels() || Site.isMarked())
    return true;
  const bool IsExtremum = Operator == ReductionOperator::Max || Operator == ReductionOperator::Min;
  if (numberTypeOf(V).Kind <= TypeKind::Integer || Operator >= ReductionOperator::And ||
      (IsExtremum && nanRuleOf(Site.body(), V) == NaNRule::Skips))
    return true;
  // A clause lets the iterations of a parallel loop around this one add their terms in any order.
  for (const Stmt *Outer = Site.Loop->Parent; Outer != nullptr; Outer = Outer->Parent)
    if (const LoopSite *Around = C.siteOf(*Outer); Around != nullptr && Around->isMarked() &&
                                                   !Around->find(ClauseKind::Seq) &&
                                                   !isDeclaredIn(V, Outer->Range))
      return enclosingReduction(Site, V) || isUnstatedReduction(C, V);
  return false;
}

/// Whether a pointer may lead to V, and no check at launch can choose another version if it does.
bool isSurelyInMemory(const LowerContext &C, const LoopSite &Site, const Variable &V) {
  if (C.Construct != nullptr)
    return C.MayBeAliased.contains(&V);
  return isSharedWithProgram(C, V) &&
         mayConflictWithOthers(*Site.Loop, V, launchContextOf(C, *Site.Loop)).Kind !=
             AliasResult::No;
}

/// Enters V in the class if the loop writes it. Returns whether it needs no more thought.
bool classify(const LowerContext &C, const Variable &V, const Effects &Does, LoopClass &Result) {
  const LoopSite &Site = *Result.Site;
  const Stmt &Body = Site.body();
  std::optional<ReductionOperator> Operator = enclosingReduction(Site, V);
  if (!Does.Written.contains(&V) && !(Operator && mayWriteThrough(Body, V)))
    return false;
  // A routine would not see the iteration's own copy, nor would a pointer made earlier.
  if (!Operator && !Result.IsPromised &&
      ((useByRoutines(C, V) != GlobalUse::None && isSharedWithProgram(C, V)) ||
       (isAddressedIn(*C.Body, V) && escapesAround(C, *Site.Loop, V)) ||
       isSurelyInMemory(C, Site, V)))
    return false;
  const auto Carry = [&] {
    if (V.Ty->isScalar())
      Result.Carried.insert(&V);
    return false;
  };
  // Each thread works out the loop's start for itself, perhaps after others have finished.
  if (Result.Header.First != nullptr && effectsOf(*Result.Header.First).Read.contains(&V))
    return Carry();

  const bool IsScratch = !Operator && isWorkingSpace(C, Body, V);
  if (!Operator && !IsScratch && !V.Ty->isScalar() && V.Ty->Kind != TypeKind::Record)
    return false;
  const bool IsFresh =
      IsScratch || !readsIncomingValue(Body, V) || (Result.IsPromised && isAssignedFirst(Body, V));
  if (!Operator && !IsFresh)
    Operator = accumulation(C, Body, V);
  if (Operator && !mayReorder(C, Site, V, *Operator)) {
    Result.Ordered.insert(&V);
    return Carry();
  }
  if (Operator) {
    Result.Inferred[&V] = *Operator;
    return true;
  }
  if (!IsFresh)
    return Carry();
  if (!IsScratch && isNeededAfter(C, *Site.Loop, V)) {
    if (assignsAlike(Body, V, *Site.Loop))
      Result.Kept.insert(&V);
    else if (Result.IsPromised && Does.Read.contains(&V))
      Result.Lost.insert(&V);
    else
      return false; // A flag that some iteration may set.
  }
  Result.Temporaries.insert(&V);
  return true;
}

/// Sorts the scalars that the loop writes, and returns those that need no more thought.
VariableSet classifyScalars(const LowerContext &C, LoopClass &Result) {
  const LoopSite &Site = *Result.Site;
  const Effects Does = effectsOf(Site.body());
  const VariableSet Atomics = atomicTargets(Site.body());
  VariableSet Handled = variablesIn(Site.Clauses, ClauseKind::Reduction);
  Handled.merge(variablesIn(Site.Clauses, ClauseKind::Private));
  const Variable &Index = *Result.Header.Index;
  Handled.insert(&Index);
  if (!isDeclaredIn(Index, Site.Loop->Range) && !Site.isMarked() &&
      isNeededAfter(C, *Site.Loop, Index))
    (startsAfresh(Result.Header) ? Result.Kept : Result.Carried).insert(&Index);
  for (const Variable *V : exposedVariables(C, Site.body()))
    if (!Handled.contains(V) && !isDeclaredIn(*V, Site.Loop->Range) && !Atomics.contains(V) &&
        classify(C, *V, Does, Result))
      Handled.insert(V);
  return Handled;
}

bool reducesPartOfArray(const LoopSite &Site) {
  bool Found = false;
  for (const LoopSite *Each : {&Site, Site.Head})
    if (Each != nullptr)
      forEachOperand(Each->Clauses, ClauseKind::Reduction,
                     [&](const ClauseUse &Use, const Operand &Item) {
                       const Variable *V = Use.variableOf(Item);
                       Found = Found || V == nullptr || !Item.Subscripts.empty();
                     });
  return Found;
}

bool isRepeatedIn(const Stmt &S, const Stmt &Scope) {
  return &S != &Scope && S.Parent != nullptr &&
         (S.Parent->isLoop() || isRepeatedIn(*S.Parent, Scope));
}

/// Whether several gangs reach the loop whatever we decide. Each would then run all of it, if it
/// were left in order.
bool isReachedByEveryGang(const LowerContext &C, const LoopSite &Site) {
  for (const Stmt *Outer = Site.Loop->Parent; Outer != nullptr; Outer = Outer->Parent)
    if (const LoopSite *Around = C.siteOf(*Outer);
        Around != nullptr && isPromised(C, *Around) && !Around->find(ClauseKind::Seq))
      return false;
  if (C.Construct == nullptr)
    return C.Owner.AsRoutine == Level::Gang;
  const ClauseUse Count = C.find(ClauseKind::NumGangs);
  return Count && !C.isKernels() && llvm::any_of(Count.Written->Arguments, [&](TokenRange Each) {
           return Count.at(Each).Value != 1;
         });
}

/// Whether a loop names only levels below the gangs, and no loop around it may have those.
bool isGangImplied(const LowerContext &C, const LoopSite &Site) {
  for (const Stmt *Outer = Site.Loop->Parent; Outer != nullptr; Outer = Outer->Parent)
    if (const LoopSite *Around = C.siteOf(*Outer);
        Around != nullptr && Around->isMarked() && !Around->find(ClauseKind::Seq))
      return false;
  return Site.levels() != 0 && (Site.levels() & axis::Gangs) == 0;
}

std::string indexOf(const LoopClass &Class) {
  return Class.Header.Index != nullptr ? "loop over " + quoted(*Class.Header.Index) : "loop";
}

} // namespace

const Type &numberTypeOf(const Variable &V) {
  const Type *Number = V.Ty;
  while (Number->Element != nullptr)
    Number = Number->Element;
  return *Number;
}

std::optional<ReductionOperator> enclosingReduction(const LoopSite &Site, const Variable &V) {
  for (const Stmt *Outer = Site.Loop->Parent; Outer != nullptr; Outer = Outer->Parent) {
    if (Outer->Pragma == nullptr)
      continue;
    for (const ClauseUse &Use : clausesOf(*Outer))
      for (const Operand &Item : Use.Written->Operands)
        if (Use.variableOf(Item) == &V && Use.Written->Kind >= ClauseKind::Private)
          return Use.Written->Kind == ClauseKind::Reduction &&
                         (!isReductionOnKernels(Use) || loopOfReduction(Use) != nullptr)
                     ? std::optional(Use.Written->Operator)
                     : std::nullopt;
    if (Outer->Pragma->isCompute())
      break;
  }
  return std::nullopt;
}

std::optional<ReductionOperator> innerReduction(const LowerContext &C, const Stmt &Body,
                                                const Variable &V) {
  std::optional<ReductionOperator> Operator;
  std::map<const Stmt *, VariableSet> Hidden;
  walk(Body, [&](const Stmt &S) {
    if (const LoopSite *Inner = C.siteOf(S))
      forEachOperand(Inner->Clauses, ClauseKind::Reduction,
                     [&](const ClauseUse &Use, const Operand &Item) {
                       if (Use.variableOf(Item) == &V && Item.Subscripts.empty() &&
                           Operator.value_or(Use.Written->Operator) == Use.Written->Operator) {
                         Operator = Use.Written->Operator;
                         Hidden[&S] = {&V};
                       }
                     });
    return true;
  });
  return exposedVariables(C, Body, Hidden).contains(&V) ? std::nullopt : Operator;
}

LoopClass classifyLoop(const LowerContext &C, const LoopSite &Site, const Stmt &Kernel,
                       llvm::ArrayRef<const Stmt *> Unsynchronised) {
  LoopClass Result{.Site = &Site, .IsPromised = isPromised(C, Site)};
  const auto Header = headerOf(*Site.Loop);
  if (const auto *Counted = std::get_if<CountedLoop>(&Header))
    Result.Header = *Counted;
  if (Site.find(ClauseKind::Seq) || (C.Construct != nullptr && C.Construct->Pragma->isSerial())) {
    Result.IsPromised = false;
    return Result;
  }
  if (const auto *Wrong = std::get_if<Mismatch>(&Header)) {
    Result.Reason = Wrong->Reason;
    return Result;
  }
  if (isInExpression(*Site.Loop, *C.Body)) {
    Result.Reason = "it is in a statement expression";
    return Result;
  }

  if (C.AnalysisHasNoSay && !Result.IsPromised)
    return Result;

  const VariableSet Handled = classifyScalars(C, Result);
  const bool IsTrusted = Result.IsPromised && Unsynchronised.empty();
  if (IsTrusted && (isInsistedOn(Site) || reducesPartOfArray(Site) ||
                    (!Result.Carried.empty() && isReachedByEveryGang(C, Site)))) {
    Result.IsParallel = true;
    return Result;
  }
  if (!Result.Ordered.empty()) {
    Result.Reason = "it has no directive, and " + quoted(**Result.Ordered.begin()) +
                    " depends on the order of its terms";
    Result.Remedy = "give it a loop directive with a reduction clause if any order will do";
    return Result;
  }
  if (!Result.Carried.empty()) {
    Result.Reason = quoted(**Result.Carried.begin()) + " passes from one iteration to the next";
    Result.Remedy = "set it before it is read, or name it in a reduction clause";
    return Result;
  }
  const Dependence Found = findDependence({Site.Loop, &Kernel, Unsynchronised.vec(), Handled},
                                          launchContextOf(C, Kernel));
  if (!IsTrusted) {
    Result.IsParallel = Found.Result <= Verdict::Conditional;
    if (Result.IsParallel)
      Result.Conditions = Found.Conditions;
    else
      std::tie(Result.Reason, Result.Remedy) = std::tie(Found.Reason, Found.Remedy);
    return Result;
  }

  // Only a sure dependence outweighs a promise, and the loop may be too short for it to arise. The
  // checker can tell, and so may the host at launch.
  Result.IsParallel = true;
  if (Found.Result == Verdict::Dependent) {
    const bool RunsAsMarked = C.Options.Checks || isReachedByEveryGang(C, Site);
    if (!RunsAsMarked && !Found.Conditions.empty()) {
      Result.Conditions = Found.Conditions;
      return Result;
    }
    Result.IsParallel = RunsAsMarked;
    Result.Reason = Found.Reason;
    Result.Remedy = Found.Remedy;
  } else if (Found.Result != Verdict::Independent && isRepeatedIn(Kernel, *C.Body)) {
    // A dependence may be sure only once the indices of the host's loops are known to vary.
    const Dependence Wider =
        findDependence({Site.Loop, C.Body, {}, Handled}, launchContextOf(C, *C.Body));
    if (Wider.Result == Verdict::Dependent)
      Result.Reason = Wider.Reason;
  }
  return Result;
}

VariableSet privatisedBy(const LoopClass &Class) {
  VariableSet Result = Class.Temporaries;
  for (const Variable *V : llvm::make_first_range(Class.Inferred))
    Result.insert(V);
  return Result;
}

void reportLostValue(const LowerContext &C, const LoopSite &Site, const Variable &V) {
  C.Report.warning(Site.Loop->Range.Begin,
                   "each iteration gets its own " + quoted(V) +
                       ", which keeps its old value after the loop; say so with a private clause");
}

void reportLoop(const LowerContext &C, const LoopClass &Class, Axes Along,
                const LaunchShape *Launch) {
  Diagnostics &Report = C.Report;
  const LoopSite &Site = *Class.Site;
  const TokenIndex At = Site.Loop->Range.Begin;
  if (Along == 0) {
    const std::string Why = (Class.Reason.empty() ? "" : ": " + Class.Reason) +
                            (Class.Remedy.empty() ? "" : "; " + Class.Remedy);
    const auto Header = headerOf(*Site.Loop);
    if (Class.IsParallel || !Class.IsPromised)
      Report.remark(At, Why.empty() ? "schedule" : "dependence", indexOf(Class) + ": seq" + Why);
    else if (const auto *Wrong = std::get_if<Mismatch>(&Header))
      Report.error(Wrong->At, "this loop cannot be shared out: " + Wrong->Reason +
                                  "; give it the form 'for (i = first; i < bound; i += step)', or "
                                  "mark it 'seq'");
    else if (isInExpression(*Site.Loop, *C.Body))
      Report.error(At, "one thread evaluates a statement expression, so this loop cannot be "
                       "shared out; move it to a statement of its own, or mark it 'seq'");
    else
      Report.note(Report.warning(At, "this loop is marked parallel, but runs in order" + Why), At,
                  "if its iterations never conflict, add 'independent' to its directive");
    return;
  }
  Report.remark(At, "schedule", indexOf(Class) + ": " + describeAxes(Along, Launch));
  if ((Along & axis::Gangs) != 0 && isGangImplied(C, Site))
    Report.remark(At, "schedule",
                  "'gang' is implied on the outermost loop, as OpenACC 3.3 says: the gangs share "
                  "its iterations, where GCC has each gang run them all");
  if (!Class.Reason.empty())
    Report.warning(At, "this loop runs in parallel as marked, but " + Class.Reason +
                           "; if that matters, mark it 'seq'");
  for (const Variable *V : Class.Temporaries)
    if (V->Ty->Kind == TypeKind::Array)
      Report.remark(At, "data", "private(" + V->HostName + "), inferred");
  for (const Condition &Each : Class.Conditions)
    Report.remark(At, "check", "parallel if " + Each.Meaning + ", which is checked at launch");
  for (const auto &[V, Operator] : Class.Inferred) {
    if (enclosingReduction(Site, *V))
      continue;
    const std::string Clause =
        "reduction(" + std::string(nameOf(Operator)) + ":" + V->HostName + ")";
    Report.remark(At, "reduction", Clause + ", inferred");
    if (isUnstatedReduction(C, *V))
      Report
          .nonstandard(C.Construct->Range.Begin,
                       quoted(*V) + " is in no clause, which would make it firstprivate; it is " +
                           "taken as a reduction, whose result reaches the host")
          .FixIt = Clause;
    else if (C.Construct != nullptr && !C.declares(*V) && !privateClause(C, *V) &&
             !isSharedWithProgram(C, *V) && readsIncomingValue(*C.Body, *V) &&
             isLiveAfter(*C.Owner.Code, *C.Construct, *V))
      Report
          .warning(At, quoted(*V) + " is in no clause and so is firstprivate: what this loop " +
                           "accumulates does not reach the host")
          .FixIt = Clause;
  }
  for (const Variable *V : Class.Lost)
    reportLostValue(C, Site, *V);
  for (const Variable *V : Class.Carried)
    if ((Along & axis::Block) != 0)
      Report.warning(At, "iterations of this parallel loop both read and write " + quoted(*V) +
                             "; name it in a private or reduction clause");
}

bool hasParallelism(const LowerContext &C, const Stmt &S) {
  bool Found = effectsOf(S).CallLevel != Level::Seq;
  walk(S, [&](const Stmt &Each) {
    if (const LoopSite *Site = Found ? nullptr : C.siteOf(Each))
      Found = classifyLoop(C, *Site, Each).IsParallel;
    return !Found;
  });
  return Found;
}

Axes levelsWithin(const LowerContext &C, const Stmt &S) {
  static constexpr std::array OfCall{axis::Gangs | axis::Worker | axis::Vector,
                                     axis::Worker | axis::Vector, axis::Vector, Axes{0}};
  Axes Result = OfCall.at(static_cast<size_t>(effectsOf(S).CallLevel));
  walk(S, [&](const Stmt &Each) {
    if (const LoopSite *Site = C.siteOf(Each); Site != nullptr && Site->Head == nullptr)
      Result |= Site->levels();
    return true;
  });
  return Result;
}

} // namespace acc2cuda
