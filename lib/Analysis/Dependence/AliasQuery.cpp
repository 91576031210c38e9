// Picks the accesses of two sets from a summary, and tests each route of one against the other's.

#include "acc2cuda/Analysis/AliasQuery.h"

#include "Memo.h"
#include "OverlapChecks.h"
#include "SyntaxQueries.h"

namespace acc2cuda {

static bool comesThrough(const Place &P, const Variable &V) {
  const bool IsHandle = hasKind(V.Ty, TypeKind::Pointer) || hasKind(V.Ty, TypeKind::Container);
  // A number that both the statement and its callees name has one home on the device.
  return P.Root == &V && P.objectLength() == (IsHandle ? 1 : 0) &&
         (!P.IsCalleesOwn || V.Ty->Kind <= TypeKind::Complex);
}

static bool belongs(const AccessSummary &Summary, const Access &A, const AccessSet &Set,
                    const LaunchContext &Known) {
  const Place &P = A.Where;
  if (P.Root && P.objectLength() == 0 &&
      (Summary.Locals.contains(P.Root) || isCopy(Summary, Known, *P.Root)))
    return false;
  return (Set.Kind == AccessKind::Any || A.IsWrite == (Set.Kind == AccessKind::Write)) &&
         (!Set.Within || (A.Site.Begin < Set.Within->End && Set.Within->Begin < A.Site.End)) &&
         (!Set.Through || comesThrough(P, *Set.Through)) &&
         (!Set.NotThrough || !comesThrough(P, *Set.NotThrough));
}

/// The summary's accesses, in groups that no part of an AccessSet but Within tells apart.
static const std::vector<std::vector<const Access *>> &groupsOf(const Stmt &S,
                                                                const AccessSummary &Summary) {
  auto &Groups = memoOf(S).AccessGroups;
  if (Groups)
    return *Groups;
  Groups.emplace();
  std::map<std::pair<Route, bool>, size_t> Numbers;
  for (const Access &Each : Summary.Accesses) {
    if (Each.Where.Root && Each.Where.objectLength() == 0 &&
        Summary.Locals.contains(Each.Where.Root))
      continue;
    const auto [Entry, IsNew] = Numbers.try_emplace({routeOf(Each), Each.IsWrite}, Groups->size());
    if (IsNew)
      Groups->emplace_back();
    (*Groups)[Entry->second].push_back(&Each);
  }
  return *Groups;
}

/// One access of each group in the set. All of them are added to All, unless that is null.
static std::vector<const Access *> select(const Stmt &S, const AccessSummary &Summary,
                                          const AccessSet &Set, const LaunchContext &Known,
                                          std::vector<const Access *> *All) {
  AccessSet Anywhere = Set;
  Anywhere.Within.reset();
  std::vector<const Access *> Result;
  const auto Belongs = [&](const Access *Each) { return belongs(Summary, *Each, Set, Known); };
  for (const std::vector<const Access *> &Group : groupsOf(S, Summary)) {
    if (!belongs(Summary, *Group.front(), Anywhere, Known) || std::ranges::none_of(Group, Belongs))
      continue;
    Result.push_back(Group.front());
    if (All)
      std::ranges::copy_if(Group, std::back_inserter(*All), Belongs);
  }
  return Result;
}

bool hasAccesses(const Stmt &S, const AccessSet &Set, const LaunchContext &Known) {
  return !select(S, accessSummaryOf(S), Set, Known, nullptr).empty();
}

AliasResult mayAlias(const Stmt &S, const AccessSet &One, const AccessSet &Other,
                     const LaunchContext &Known, Granularity Compared) {
  const AccessSummary &Summary = accessSummaryOf(S);
  std::vector<const Access *> All;
  std::vector<const Access *> *Bounded = Compared == Granularity::Bytes ? &All : nullptr;
  const std::vector<const Access *> Firsts = select(S, Summary, One, Known, Bounded);
  std::vector<const Access *> Seconds = select(S, Summary, Other, Known, Bounded);
  // A tangled summary knows the variables that are named, and not where any pointer leads.
  static const Access Unknown{{.Steps = {{.Kind = Step::Follow}}, .IsVague = true}, true};
  if (Summary.IsTangled && !(One.Through && One.Through->Ty->Kind <= TypeKind::Complex))
    return {AliasResult::Maybe};
  if (Summary.IsTangled)
    Seconds = {&Unknown};

  OverlapChecks Checks(Summary, Known, std::move(All), Compared);
  for (const Access *First : Firsts) {
    for (const Access *Second : Seconds) {
      const std::optional<Overlap> How = overlapOf(Summary, *First, *Second, {.Known = &Known});
      if (How && !Checks.separate(*How))
        return {AliasResult::Maybe};
    }
  }
  if (Checks.conditions().empty())
    return {};
  return {AliasResult::NoIf, Checks.conditions(), Checks.objects()};
}

AliasResult mayConflictWithOthers(const Stmt &S, const Variable &V, const LaunchContext &Known,
                                  Granularity Compared) {
  const bool IsWritten = hasAccesses(S, {.Kind = AccessKind::Write, .Through = &V}, Known);
  return mayAlias(S, {.Through = &V},
                  {.Kind = IsWritten ? AccessKind::Any : AccessKind::Write, .NotThrough = &V},
                  Known, Compared);
}

std::vector<LoneScalar> loneScalarsOf(const Stmt &S, const LaunchContext &Known) {
  const AccessSummary &Summary = accessSummaryOf(S);
  const std::vector<const Access *> All = select(S, Summary, {}, Known, nullptr);
  std::vector<LoneScalar> Result;
  for (const Access *Own : All) {
    const Variable *V = Own->Where.Root;
    if (!V || !V->IsExposed || V->Ty->Kind > TypeKind::Complex)
      continue;
    for (const Access *Other : All) {
      if ((!Own->IsWrite && !Other->IsWrite) ||
          !overlapOf(Summary, *Own, *Other, {.Known = &Known, .TrustsScalars = false}) ||
          overlapOf(Summary, *Own, *Other, {.Known = &Known}) ||
          (Other->Where.Root && Other->Where.objectLength() == 0))
        continue;
      auto Entry = std::ranges::find(Result, V, &LoneScalar::Scalar);
      if (Entry == Result.end())
        Entry = Result.insert(Entry, {V});
      const std::string Name = pointerNameOf(Other->Where);
      Entry->Pointers.insert(Name.empty() ? "*" : Name);
    }
  }
  return Result;
}

} // namespace acc2cuda
