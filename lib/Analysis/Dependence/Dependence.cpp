// Tests each write in a loop against each access, and says what stands in the way.

#include "acc2cuda/Analysis/Dependence.h"

#include "Memo.h"
#include "OverlapChecks.h"
#include "ReferenceGroups.h"
#include "Subscripts.h"
#include "SyntaxQueries.h"
#include "WrapChecks.h"
#include "acc2cuda/Analysis/Scalars.h"

#include <span>

namespace acc2cuda {

static std::string quoted(const std::string &Text) { return "'" + Text + "'"; }

static bool isWholeVariable(const Place &P) { return P.Root && P.Steps.empty() && !P.IsVague; }

namespace {

/// The accesses of a loop that its iterations share, once each.
struct SharedAccesses {
  std::vector<const Access *> All;
  /// How many of them, at the start, the loop's first clause makes, and its whole header.
  size_t OfStart = 0;
  size_t OfHeader = 0;
};

class DependenceFinder {
public:
  DependenceFinder(const LaunchContext &Known, const AccessSummary &Summary,
                   const LoopSummary &Loop, const AliasRules &Rules, SharedAccesses Accesses)
      : Known(Known), Summary(Summary), Loop(Loop), Host(Summary, Known), Rules(Rules),
        Shared(std::move(Accesses)), Checks(Summary, Known, Shared.All, Granularity::Bytes) {}

  void testPairs();
  /// Written are the accesses, as the program has them, to arrays that the loop writes.
  Dependence finish(const std::vector<const Access *> &Written);

private:
  void testPair(const Access &Write, const Access &Other);
  bool surelyDepends(const Access &Write, const Access &Read, const Overlap &How) const;
  void addCondition(const Condition &New);
  void require(const AnyOf &Sides);
  bool cannotComeRound(const Place &Where) const;
  const Access *requireNoWrap(std::vector<const Access *> Written);
  void refuse(Verdict Result, const Access &Write, const Access &Other, const Overlap &How);
  Obstacle explain(Verdict Result, const Access &Write, const Access &Other,
                   const Overlap &How) const;
  Obstacle explainScalar(const Variable &V) const;
  std::string remedyFor(const Access &Write, const Access &Read) const;
  std::string describe(const Access &A) const;

  const LaunchContext &Known;
  const AccessSummary &Summary;
  const LoopSummary &Loop;
  HostValues Host;
  AliasRules Rules;
  SharedAccesses Shared;
  OverlapChecks Checks;
  Facts RowLengths;
  /// The entries of Found.Conditions, by their tests.
  std::map<HostExpr, size_t> Numbers;
  /// A glance at a pair costs 1.
  static constexpr std::int64_t CostOfTest = 128;
  /// How much more the pairs may cost. It keeps the time linear in the size of the loop.
  std::int64_t Budget = CostOfTest * static_cast<std::int64_t>(2048 + (4 * Shared.All.size()));
  /// What averts the sure dependences so far; nothing once one of them cannot be averted.
  std::optional<std::vector<Condition>> Averting{std::in_place};
  Dependence Found{.Result = Verdict::Independent};
};

} // namespace

static bool isShared(const DependenceQuery &Query, const LoopSummary &Loop, const Access &A) {
  if (Loop.Depth < 64 && (A.OwnCopies >> Loop.Depth & 1))
    return false;
  return !A.Where.Root || A.Where.objectLength() > 0 || !holds(Query.Handled, *A.Where.Root);
}

static SharedAccesses sharedAccesses(const DependenceQuery &Query, const AccessSummary &Summary,
                                     const LoopSummary &Loop) {
  SharedAccesses Result;
  std::set<std::tuple<unsigned, bool, bool, Atomicity, Place>> Seen;
  for (size_t At = Loop.Begin; At < Loop.End; ++At) {
    const Access &Next = Summary.Accesses[At];
    // The header only sets the index, but each thread repeats what it reads.
    if ((At < Loop.Body && Next.IsWrite) || !isShared(Query, Loop, Next) ||
        !Seen.emplace(Next.When, At < Loop.Test, Next.IsWrite, Next.Atomic, Next.Where).second)
      continue;
    Result.All.push_back(&Next);
    Result.OfStart += At < Loop.Test;
    Result.OfHeader += At < Loop.Body;
  }
  return Result;
}

void DependenceFinder::addCondition(const Condition &New) {
  const auto [Entry, IsNew] = Numbers.try_emplace(New.Test, Found.Conditions.size());
  if (IsNew)
    Found.Conditions.push_back(New);
  Found.Conditions[Entry->second].GuardsTripCount |= New.GuardsTripCount;
}

void DependenceFinder::require(const AnyOf &Sides) {
  addCondition(conditionOf(Host.anyNonNegative(Sides)));
}

/// Whether the place moves by single steps, for fewer than it would take to come round.
bool DependenceFinder::cannotComeRound(const Place &Where) const {
  const auto IsTame = [&](const NoWrap &Claim) {
    const std::optional<Polynomial> Stride = Claim.Value.coefficientOf(Loop.Counter);
    return Summary.depthOf(Claim.Value.substituted(Loop.Counter, 0)) <= Rules.SharedDepth &&
           (Stride == 0 || ((Stride == 1 || Stride == -1) &&
                            std::ranges::count(Where.Steps, Claim.Value, &Step::Index) > 0));
  };
  return !Where.Presumed.empty() && std::ranges::all_of(Where.Presumed, IsTame) && Loop.Last &&
         Summary.provesByTypes({}, UINT32_MAX - *Loop.Last);
}

/// Adds the checks that subscripts do not wrap. Returns an access that can have none, if any.
const Access *DependenceFinder::requireNoWrap(std::vector<const Access *> Written) {
  // Where all of a root's accesses are to one place, only that place's own wrapping matters.
  std::map<const Variable *, const Place *> Lone;
  for (const Access *Each : Written) {
    if (Each->Where.objectLength() == Each->Where.Steps.size())
      continue;
    const Place *&Only = Lone.try_emplace(Each->Where.Root, &Each->Where).first->second;
    if (Only && (*Only != Each->Where || Only->Presumed != Each->Where.Presumed))
      Only = nullptr;
  }
  std::erase_if(
      Lone, [&](const auto &Entry) { return !Entry.second || !cannotComeRound(*Entry.second); });
  std::erase_if(Written, [&](const Access *Each) { return Lone.contains(Each->Where.Root); });

  const WrapChecks Wrapping = checkWrapping(Summary, Host, Written, Positions::Relative);
  for (const AnyOf &Needed : Wrapping.Needed)
    require(Needed);
  for (const Access *Each : oneOfEachRoute(Wrapping.Unbounded)) {
    const Place &Where = Each->Where;
    const std::uint64_t Bytes = Where.Root && Where.objectLength() == 0 ? Where.Root->Ty->Size : 0;
    if (Bytes != 0 && Bytes <= INT32_MAX)
      continue;
    if (!Known.HasLaunch)
      return Each;
    addCondition(Checks.isShort(Where));
  }
  return Wrapping.Unchecked;
}

std::string DependenceFinder::describe(const Access &A) const {
  const TokenRange Range = A.Written->Range;
  const std::string What = A.IsWrite ? "the write of " : "the read of ";
  if (!Known.Source || Range.empty())
    return What + (A.Where.Root ? nameOf(A.Where) : "memory");
  return What + quoted(Known.Source->spell(Range));
}

Obstacle DependenceFinder::explainScalar(const Variable &V) const {
  const Stmt &Body = *Loop.Loop->Children[0];
  const std::string Name = quoted(V.HostName);
  if (const std::optional<ReductionOperator> Operator = reductionOf(Body, V))
    return {"every iteration accumulates into " + Name,
            "add 'reduction(" + std::string(nameOf(*Operator)) + ":" + V.HostName + ")'"};
  if (Summary.Inside->Variables.contains(&V) && !readsIncomingValue(Body, V))
    return {"more than one iteration may assign " + Name,
            "add 'private(" + V.HostName + ")' if its value is not needed after the loop"};
  return {Name + " carries a value from one iteration to the next", ""};
}

/// Nothing for a recurrence along an array, which only another algorithm would lift.
std::string DependenceFinder::remedyFor(const Access &Write, const Access &Read) const {
  const Place &Where = Write.Where;
  const auto Moves = [&](const Step &Each) { return Each.Index.mentions(Loop.Counter); };
  if (std::ranges::any_of(Where.Steps, Moves))
    return "";
  if (&Write < &Read && Where.objectLength() == 0 && Summary.Inside->Variables.contains(Where.Root))
    return "add 'private(" + Where.Root->HostName +
           ")' if each iteration sets it before reading it";
  return &Read < &Write && Where == Read.Where
             ? "keep the running value in a scalar, or update it under '#pragma acc atomic'"
             : "";
}

Obstacle DependenceFinder::explain(Verdict Result, const Access &Write, const Access &Other,
                                   const Overlap &How) const {
  const std::string Promise = "'#pragma acc loop independent'";
  const std::string Pair = &Write == &Other ? describe(Write) + " and the same write"
                                            : describe(Write) + " and " + describe(Other);
  const Place &Where = Write.Where;
  if (Write.Atomic != Atomicity::None && Other.Atomic != Atomicity::None)
    return {"the result of " + Pair + " depends on the order of the iterations",
            "add " + Promise + " if any order will do"};
  if (isWholeVariable(Where) && Where == Other.Where)
    return explainScalar(*Where.Root);
  if (!Where.Root || !Other.Where.Root)
    return {Pair + " may touch the same memory, through a pointer whose target is not known",
            "add " + Promise + " if they never do"};
  if (Result == Verdict::Dependent)
    return {nameOf(Where) + " carries a dependence: " + Pair +
                " in another iteration touch the same element",
            remedyFor(Write, Other)};
  if (How.First.Root)
    return {nameOf(Where) + " and " + nameOf(Other.Where) + " may overlap: " + Pair,
            "declare the pointers 'restrict', compile with -Msafeptr, or add " + Promise};
  if (!How.NeedsEqualSubscripts)
    return {"rows of " + nameOf(Where) + " may overlap: " + Pair + " in another iteration",
            "declare the row pointers 'restrict', compile with -Msafeptr, or add " + Promise};
  return {nameOf(Where) + " may carry a dependence: " + Pair +
              " in another iteration may touch the same element",
          "add " + Promise + " if they never do"};
}

void DependenceFinder::refuse(Verdict Result, const Access &Write, const Access &Other,
                              const Overlap &How) {
  if (Result <= Found.Result)
    return;
  Obstacle Why = explain(Result, Write, Other, How);
  Found = {Result, {}, std::move(Why.Reason), std::move(Why.Remedy)};
}

bool DependenceFinder::surelyDepends(const Access &Write, const Access &Read,
                                     const Overlap &How) const {
  if (!How.IsOneArray || Read.IsWrite || Write.IsReduced || Read.IsReduced ||
      Write.Atomic != Atomicity::None || Read.Atomic != Atomicity::None)
    return false;
  // A temporary only needs a copy in each iteration.
  if (isWholeVariable(Write.Where) &&
      !readsIncomingValue(*Loop.Loop->Children[0], *Write.Where.Root))
    return false;
  return SubscriptTest(Summary, Loop, Write, Read, How.Subscripts, Loop.Depth).surelyMeet();
}

void DependenceFinder::testPair(const Access &Write, const Access &Other) {
  if (Write.Atomic >= Atomicity::Add && Other.Atomic == Write.Atomic)
    return;
  --Budget;
  const std::optional<Overlap> How = overlapOf(Summary, Write, Other, Rules);
  if (!How)
    return;
  // Once the answer is no, only a sure dependence is worth the search.
  const bool IsRefused = Found.Result >= Verdict::Unknown;
  if (IsRefused && (Other.IsWrite || !How->IsOneArray))
    return;
  const bool Differ = plainlyDiffer(Summary, Loop, Write, How->Subscripts, Rules.SharedDepth);
  if (Differ && (How->NeedsEqualSubscripts || IsRefused))
    return;

  std::optional<SubscriptTest> Test;
  if (How->NeedsEqualSubscripts) {
    Budget -= CostOfTest;
    Test.emplace(Summary, Loop, Write, Other, How->Subscripts, Rules.SharedDepth);
    if (!Test->mayMeet(RowLengths))
      return;
  }
  const auto OfBound = std::span(Shared.All).first(Shared.OfHeader).subspan(Shared.OfStart);
  const bool GuardsTripCount = std::ranges::count(OfBound, &Other) > 0;
  if (std::optional<Condition> Check = IsRefused ? std::nullopt : Checks.separate(*How)) {
    Check->GuardsTripCount = GuardsTripCount;
    addCondition(*Check);
    return;
  }
  if (const std::optional<Facts> Needed =
          Test && !GuardsTripCount ? Test->rowLengths(Host, RowLengths) : std::nullopt) {
    RowLengths = RowLengths + *Needed;
    return;
  }
  if (surelyDepends(Write, Other, *How)) {
    refuse(Verdict::Dependent, Write, Other, *How);
    const std::optional<Condition> Short = Test ? Test->fewIterations(Host) : std::nullopt;
    if (Short && Averting)
      Averting->push_back(*Short);
    else
      Averting.reset();
  } else if (std::optional<Condition> Check = Test ? Test->disjointRanges(Host) : std::nullopt) {
    Check->GuardsTripCount = GuardsTripCount;
    if (!IsRefused)
      addCondition(*Check);
  } else {
    refuse(Verdict::Unknown, Write, Other, *How);
  }
}

void DependenceFinder::testPairs() {
  if (Loop.Blocked)
    Found = {Verdict::Unknown, {}, Loop.Blocked->Reason, Loop.Blocked->Remedy};
  // What a write may meet depends on its route alone.
  std::map<Route, std::vector<const Access *>> Suspects;
  for (const Access *Write : Shared.All) {
    if (!Write->IsWrite)
      continue;
    const auto [Entry, IsNew] = Suspects.try_emplace(routeOf(*Write));
    if (IsNew)
      std::ranges::copy_if(Shared.All, std::back_inserter(Entry->second), [&](const Access *Other) {
        return overlapOf(Summary, *Write, *Other, Rules).has_value();
      });
    for (const Access *Other : Entry->second) {
      if (!Averting)
        return;
      if (Budget < 0) {
        if (Found.Result == Verdict::Independent)
          Found = {Verdict::Unknown,
                   {},
                   "it has too many accesses of " +
                       (Write->Where.Root ? nameOf(Write->Where) : "memory") + " to compare",
                   "add '#pragma acc loop independent' if its iterations are independent"};
        return;
      }
      if (!Other->IsWrite || Write <= Other)
        testPair(*Write, *Other);
    }
  }
}

Dependence DependenceFinder::finish(const std::vector<const Access *> &Written) {
  if (Found.Result != Verdict::Independent) {
    Found.Conditions = Averting.value_or(std::vector<Condition>());
    return Found;
  }

  for (const Polynomial &Needed : RowLengths)
    if (std::ranges::none_of(RowLengths,
                             [&](auto &Other) { return (Needed - Other).constant() > 0; }))
      require({Needed});
  if (const Access *Unchecked = requireNoWrap(Written))
    return {Verdict::Unknown,
            {},
            "the subscript in " + describe(*Unchecked) + " may wrap round",
            "work it out in a signed or wider type, or add '#pragma acc loop independent'"};
  for (const Condition &Each : Found.Conditions) {
    Found.Result = Verdict::Conditional;
    Found.Reason +=
        (Found.Reason.empty() ? "its iterations are independent only if " : " and ") + Each.Meaning;
  }
  if (!Checks.conditions().empty())
    Found.Remedy = "declare the pointers 'restrict', or compile with -Msafeptr";
  return Found;
}

static Dependence testLoop(const DependenceQuery &Query, const LaunchContext &Known,
                           const AccessSummary &Summary, const LoopSummary &Loop) {
  AliasRules Rules{Loop.Depth, &Known};
  for (const Stmt *Outer : Query.Unsynchronised)
    if (const LoopSummary *Summarised = Summary.find(*Outer))
      Rules.SharedDepth = std::min(Rules.SharedDepth, Summarised->Depth);
  const SharedAccesses Shared = sharedAccesses(Query, Summary, Loop);
  std::set<const Variable *> Roots;
  size_t Writes = 0;
  for (const Access *Each : Shared.All) {
    Writes += Each->IsWrite;
    if (Each->IsWrite)
      Roots.insert(Each->Where.Root);
  }
  std::vector<const Access *> Written;
  std::ranges::copy_if(Shared.All, std::back_inserter(Written),
                       [&](const Access *Each) { return Roots.contains(Each->Where.Root); });

  constexpr size_t FewPairs = 1024;
  if (Writes * Written.size() > FewPairs) {
    AccessSummary Coarse = Summary;
    SharedAccesses Fewer = Shared;
    Fewer.All.resize(Shared.OfHeader);
    const std::vector<Access> Groups = mergeReferenceGroups(
        Coarse, {Shared.All.begin() + Shared.OfHeader, Shared.All.end()}, Rules.SharedDepth);
    for (const Access &Each : Groups)
      Fewer.All.push_back(&Each);
    DependenceFinder Finder(Known, Coarse, Loop, Rules, std::move(Fewer));
    Finder.testPairs();
    if (Dependence Found = Finder.finish(Written); Found.Result <= Verdict::Conditional)
      return Found;
  }
  DependenceFinder Finder(Known, Summary, Loop, Rules, Shared);
  Finder.testPairs();
  return Finder.finish(Written);
}

Dependence findDependence(const DependenceQuery &Query, const LaunchContext &Known) {
  const Stmt &Loop = *Query.Loop;
  const AccessSummary &Summary = accessSummaryOf(Query.Kernel ? *Query.Kernel : Loop);
  const LoopSummary *Summarised = Summary.find(Loop);
  if (Summary.IsTangled || !Summarised)
    return {.Reason = "a 'goto', 'asm' or 'try', or a 'case' inside another statement, hides the "
                      "order in which its statements run",
            .Remedy = "add '#pragma acc loop independent' if its iterations are independent"};
  // A plan asks about each loop several times.
  const auto [Answer, IsNew] =
      memoOf(Loop).Dependences.try_emplace({&Summary, Query.Unsynchronised, Query.Handled, Known});
  if (IsNew)
    Answer->second = testLoop(Query, Known, Summary, *Summarised);
  return Answer->second;
}

} // namespace acc2cuda
