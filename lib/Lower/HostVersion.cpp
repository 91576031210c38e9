// Lowers a region or a routine for the host: the user's own code, with copies of what is private,
// and for -acc=multicore the loops to share among threads.

#include "Schedule/ClassifyLoop.h"
#include "acc2cuda/Analysis/ThreadIndices.h"

namespace acc2cuda {
namespace {

std::optional<HostCopy> copyFor(const LowerContext &C, const ClauseUse &Use, const Operand &Item) {
  const Variable *V = Use.variableOf(Item);
  if (V == nullptr)
    return std::nullopt;
  HostCopy Copy{V, Use.Written->Kind == ClauseKind::Firstprivate};
  if (V->Ty->Kind == TypeKind::Pointer && (!Item.Subscripts.empty() || !V->DeclaredBound.empty()))
    Copy.Section = privateSection(C, Use, Item);
  return Copy;
}

/// A copy is needed only where the program could see the variable change.
void addCopy(const LowerContext &C, const Stmt &Scope, HostCopy Copy,
             std::vector<HostCopy> &Copies) {
  const Variable &V = *Copy.Var;
  // Within a loop's directive, V would be the private copy, which ends with the loop.
  const LoopSite *Site = C.siteOf(Scope);
  const Stmt &Whole = Site != nullptr ? *Site->Whole : Scope;
  const bool Changes = V.Ty->isScalar() && !Copy.Section ? effectsOf(Scope).Written.contains(&V) ||
                                                               effectsOf(Scope).Escaped.contains(&V)
                                                         : mayWriteThrough(Scope, V);
  if (Changes && !isDeclaredIn(V, Scope.Range) && !V.Ty->IsConst &&
      (Copy.Section || !V.Ty->isScalar() || isLiveAfter(*C.Owner.Code, Whole, V) ||
       readsIncomingValue(Scope, V)) &&
      llvm::none_of(Copies, [&](const HostCopy &Each) { return Each.Var == &V; }))
    Copies.push_back(std::move(Copy));
}

/// OpenMP hides all of an array from a loop that reduces into one element of it.
bool usesOtherElements(const ClauseUse &Use, const Operand &Element, const Stmt &Loop) {
  const Variable *Array = Use.variableOf(Element);
  const Expr &Index = Use.at(Element.Subscripts.front().Start);
  bool Found = false;
  walkExpressions(Loop, [&](const Expr &E) {
    Found = Found || E.Var == Array;
    return E.Kind != ExprKind::Subscript || E.Operands[0]->Var != Array ||
           !isSameExpression(*E.Operands[1], Index);
  });
  return Found;
}

bool isReducibleOnHost(const Variable &V) {
  const Type *T = V.Ty;
  while (T->Element != nullptr && T->Kind != TypeKind::Complex && !T->IsClass)
    T = T->Element;
  return !T->IsClass;
}

/// Whether each gang has its own V, an array or a struct, which the loop may write.
bool writesGangData(const LowerContext &C, const Stmt &Loop, const Variable &V) {
  const bool IsLocalArray = V.Ty->Kind == TypeKind::Array && !V.IsReference &&
                            V.Where == Storage::Local && isDeclaredIn(V, C.Body->Range) &&
                            !C.isKernels();
  return (IsLocalArray || privateClause(C, V)) && !V.Ty->isScalar() && mayWriteThrough(Loop, V);
}

Threading conditionsOf(const LowerContext &C, const LoopClass &Class) {
  const LoopSite &Site = *Class.Site;
  std::vector<Condition> Conditions = Class.Conditions;
  std::vector<Condition> Unaliased;
  llvm::copy_if(Conditions, std::back_inserter(Unaliased),
                [](const Condition &Each) { return Each.GuardsTripCount; });
  std::erase_if(Conditions, [](const Condition &Each) { return Each.GuardsTripCount; });
  for (const Variable *V : Class.IsPromised ? VariableSet() : privatisedBy(Class)) {
    const AliasResult Found =
        mayConflictWithOthers(*Site.Loop, *V, launchContextOf(C, *Site.Loop), Granularity::Bytes);
    if (V->Ty->Kind <= TypeKind::Complex)
      llvm::append_range(Unaliased, Found.Conditions);
  }
  return {.Condition = conjunction(Conditions), .PlainUnless = conjunction(Unaliased)};
}

ThreadReduction withNaNRule(const LowerContext &C, ThreadReduction Plain, const Variable *V,
                            const Stmt &Loop) {
  // A template has one text for integers too.
  if (V == nullptr ||
      (Plain.Operator != ReductionOperator::Max && Plain.Operator != ReductionOperator::Min) ||
      (numberTypeOf(*V).Kind != TypeKind::Floating && !C.P.IsCxx))
    return Plain;
  Plain.NaNs = nanRuleOf(Loop, *V);
  Plain.Number = host::variable(*V);
  for (const Type *T = V->Ty; T->Element != nullptr; T = T->Element)
    Plain.Number = host::element(Plain.Number);
  return Plain;
}

/// Returns whether OpenMP can do them all. Reduced gathers their variables.
bool addReductions(const LowerContext &C, const LoopClass &Class, VariableSet &Reduced,
                   Threading &Result) {
  const LoopSite &Site = *Class.Site;
  bool Fits = true;
  const auto AddClauses = [&](llvm::ArrayRef<ClauseUse> Clauses, const Variable *Only = nullptr) {
    forEachOperand(Clauses, ClauseKind::Reduction, [&](const ClauseUse &Use, const Operand &Item) {
      const Variable *V = Use.variableOf(Item);
      if (Only != nullptr && V != Only)
        return;
      Fits = Fits && V != nullptr && isReducibleOnHost(*V);
      const ThreadReduction Next{Use.Written->Operator, C.spell(Item.Range),
                                 Item.Subscripts.size() == 1 && !Item.Subscripts[0].IsSection};
      Fits = Fits && !(Next.IsElement && usesOtherElements(Use, Item, *Site.Loop));
      if (std::ranges::count(Result.Reductions, Next.Target, &ThreadReduction::Target) == 0)
        Result.Reductions.push_back(withNaNRule(C, Next, V, *Site.Loop));
      if (V != nullptr)
        Reduced.insert(V);
    });
  };
  AddClauses(Site.Clauses);
  for (const ClauseUse &Use : clausesOf(*C.Construct)) {
    const Stmt *Scope = isReductionOnKernels(Use) ? loopOfReduction(Use) : C.Construct;
    if (Scope != nullptr && Scope->Range.contains(Site.Loop->Range))
      AddClauses(Use);
  }
  for (const auto &[V, Operator] : Class.Inferred) {
    // A clause further out says how much of an array is meant.
    for (const Stmt *Outer = Site.Loop; Outer != C.Construct && !Reduced.contains(V);
         Outer = Outer->Parent)
      if (Outer->Pragma != nullptr)
        AddClauses(clausesOf(*Outer), V);
    if (Reduced.insert(V).second) {
      Result.Reductions.push_back(withNaNRule(C, {Operator, V->HostName}, V, *Site.Loop));
      Fits = Fits && isReducibleOnHost(*V);
    }
  }
  return Fits;
}

std::optional<Threading> planThreads(const LowerContext &C, const LoopClass &Class) {
  const LoopSite &Site = *Class.Site;
  if (Class.Header.Bound->Ty->Kind == TypeKind::Floating) {
    C.Report.warning(Class.Header.Bound->Range.Begin,
                     "this loop runs on one core: host threads need a bound that is an integer");
    return std::nullopt;
  }
  if (asksForThreadIndex(C.P, *Site.Loop)) {
    C.Report.warning(Site.Loop->Range.Begin,
                     "this loop runs on one core: host threads have no gang, worker or lane index");
    return std::nullopt;
  }
  Threading Result = conditionsOf(C, Class);
  VariableSet Reduced = variablesIn(Site.Clauses, ClauseKind::Reduction);
  const bool Fits = addReductions(C, Class, Reduced, Result);

  // Whatever an inner loop or the region keeps private needs a copy in each thread too.
  const Effects Does = effectsOf(*Site.Loop);
  const VariableSet Exposed = exposedVariables(C, *Site.Loop);
  for (const Variable *V : Does.Mentioned) {
    if (isDeclaredIn(*V, Site.Loop->Range) || Reduced.contains(V) || V->IsDeviceConstant)
      continue;
    const bool IsGangData = writesGangData(C, *Site.Loop, *V);
    // What the threads wrote in copies would be lost. The lanes of a gang share its data.
    if (IsGangData && Exposed.contains(V) && !Class.Temporaries.contains(V) &&
        isReadAfter(*Site.Whole, *V, *C.Construct)) {
      if (Site.levels() != 0 && (Site.levels() & axis::Gangs) == 0)
        continue;
      C.Report.warning(Site.Loop->Range.Begin,
                       "this loop runs on one core: each gang has its own " + quoted(*V) +
                           ", which the loop writes and later code reads");
      return std::nullopt;
    }
    if (Class.Kept.contains(V))
      Result.Lastprivate.push_back(V->HostName);
    if (V != Class.Header.Index &&
        (Class.Temporaries.contains(V) || !Exposed.contains(V) || IsGangData))
      Result.Firstprivate.push_back(V->HostName);
  }
  if (Class.Kept.contains(Class.Header.Index))
    Result.Start = Site.Loop->Init->Value->Range;
  const auto IsSection = [&](const Variable *V) {
    return V->Ty->Kind == TypeKind::Pointer && !Does.Written.contains(V) &&
           (privateClause(C, *V) || !Exposed.contains(V)) && mayWriteThrough(*Site.Loop, *V);
  };
  if (Fits && llvm::none_of(Does.Mentioned, IsSection))
    return Result;
  C.Report.warning(Site.Loop->Range.Begin,
                   "this loop runs on one core: host threads cannot have private sections, or "
                   "reduce into members, classes, or an element of an array that has other uses");
  return std::nullopt;
}

std::vector<HostCopy> copiesOfLoop(const LowerContext &C, const LoopSite &Site) {
  std::vector<HostCopy> Copies;
  const Stmt &S = *Site.Loop;
  forEachOperand(Site.Clauses, ClauseKind::Private, [&](const ClauseUse &Use, const Operand &Item) {
    if (const std::optional<HostCopy> Copy = copyFor(C, Use, Item);
        Copy && Use.Holder != C.Construct)
      addCopy(C, S, *Copy, Copies);
  });
  for (const LoopSite *Each = &Site; Each != nullptr && Site.HasDirective;
       Each = Each->Next != nullptr ? C.siteOf(*Each->Next) : nullptr)
    if (const Variable *Index = Each->privateIndex())
      addCopy(C, S, {Index}, Copies);
  return Copies;
}

std::vector<HostCopy> copiesOfRegion(const LowerContext &C) {
  std::vector<HostCopy> Copies;
  for (const ClauseKind Kind : {ClauseKind::Private, ClauseKind::Firstprivate})
    forEachOperand(clausesOf(*C.Construct), Kind, [&](const ClauseUse &Use, const Operand &Item) {
      if (const std::optional<HostCopy> Copy = copyFor(C, Use, Item))
        addCopy(C, *C.Construct, *Copy, Copies);
    });
  const Effects &Does = effectsOf(*C.Construct);
  for (const Variable *V : exposedVariables(C, *C.Body))
    if (V->Ty->isScalar() && (Does.Written.contains(V) || Does.Escaped.contains(V)) &&
        !isSharedWithProgram(C, *V) && !isPointerResult(C, *V))
      addCopy(C, *C.Construct, {V, readsIncomingValue(*C.Body, *V)}, Copies);
  return Copies;
}

} // namespace

Node lowerForHost(LowerContext C) {
  C.IsOnHost = true;
  Node Result =
      withHostCopies(op::Sequence{}, C.Body->Range, *C.Body,
                     C.Construct != nullptr ? copiesOfRegion(C) : std::vector<HostCopy>());
  TokenRange Threaded;
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (Site == nullptr)
      return true;
    std::optional<Threading> Threads;
    if (C.Options.UsesHostThreads && C.Construct != nullptr && !Threaded.contains(S.Range)) {
      const LoopClass Class = classifyLoop(C, *Site, S);
      if (Class.IsParallel && Class.Carried.empty() && Class.Header.First != nullptr &&
          startsAfresh(Class.Header))
        Threads = planThreads(C, Class);
      if (Threads)
        Threaded = S.Range;
      C.Report.remark(S.Range.Begin, "schedule",
                      Threads ? "loop: shared among the host's cores"
                              : "loop: seq" + (Class.Reason.empty() ? "" : ": " + Class.Reason));
    }
    const auto Copies = Site->Head == nullptr ? copiesOfLoop(C, *Site) : std::vector<HostCopy>();
    if (Threads)
      insert(Result, {op::ParallelFor{&S, std::move(*Threads), Copies}, Site->Whole->Range});
    else if (!Copies.empty())
      insert(Result, withHostCopies(op::Block{}, Site->Whole->Range, S, Copies));
    return true;
  });
  return Result;
}

} // namespace acc2cuda
