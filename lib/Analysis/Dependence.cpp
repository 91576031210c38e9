// Tests each write in a loop against each access, and says what stands in the way.

#include "acc2cuda/Analysis/Dependence.h"

#include "Memo.h"
#include "Subscripts.h"
#include "Trees.h"
#include "acc2cuda/Analysis/Scalars.h"

namespace acc2cuda {

static std::string quoted(const std::string &Text) { return "'" + Text + "'"; }

static bool isWholeVariable(const Place &P) { return P.Root && P.Steps.empty() && !P.IsVague; }

/// The array or pointer that a place lies in, as the user would call it.
static std::string nameOf(const Place &P) {
  std::string Name = P.Root->HostName;
  for (size_t At = 0; At < P.objectLength(); ++At)
    if (P.Steps[At].Kind == Step::Member)
      Name += "." + P.Steps[At].Name;
  return quoted(Name.starts_with("this.") ? Name.substr(Name.find('.') + 1) : Name);
}

namespace {

/// An array or other object as the host can point to it.
struct HostObject {
  std::string Address;
  /// What to take the size of: one element, or the whole.
  std::string Unit;
  /// The step that subscripts it, unless it is one object.
  std::optional<size_t> Subscript;
};

class DependenceFinder {
public:
  DependenceFinder(const DependenceQuery &Query, const Surroundings &Known, const Trace &T,
                   const TracedLoop &Loop);
  Dependence run();

private:
  bool isShared(const Access &A) const;
  void testPair(const Access &Write, const Access &Other);
  bool surelyDepends(const Access &Write, const Access &Read, const Overlap &How) const;
  bool separate(const Overlap &How);
  std::optional<HostObject> hostObject(const Place &P) const;
  std::optional<HostObject> memberPointer(const Place &P) const;
  std::optional<std::string> hostBytes(const HostObject &Object, bool &IsTight) const;
  void addCondition(Condition New);
  void ruleOutWrapping(const Access &A);
  void refuse(Verdict Result, const Access &Write, const Access &Other, const Overlap &How);
  Obstacle explain(Verdict Result, const Access &Write, const Access &Other,
                   const Overlap &How) const;
  Obstacle explainScalar(const Variable &V) const;
  std::string describe(const Access &A) const;

  const DependenceQuery &Query;
  const Surroundings &Known;
  const Trace &T;
  const TracedLoop &Loop;
  HostText Host;
  AliasRules Rules;
  std::vector<const Access *> Shared;
  Facts RowLengths;
  std::set<std::pair<std::string, std::string>> Separated;
  /// What averts the sure dependences so far; nothing once one of them cannot be averted.
  std::optional<std::vector<Condition>> Averting{std::in_place};
  Dependence Found{.Result = Verdict::Independent};
};

} // namespace

DependenceFinder::DependenceFinder(const DependenceQuery &Query, const Surroundings &Known,
                                   const Trace &T, const TracedLoop &Loop)
    : Query(Query), Known(Known), T(T), Loop(Loop), Host(T, Known),
      Rules{Loop.Depth, Known.PointersAreSafe} {
  for (const Stmt *Outer : Query.Unsynchronised)
    if (const TracedLoop *Traced = T.find(*Outer))
      Rules.SharedDepth = std::min(Rules.SharedDepth, Traced->Depth);

  for (size_t At = Loop.Begin; At < Loop.End; ++At) {
    const Access &Next = T.Accesses[At];
    const auto Repeats = [&](const Access *Earlier) {
      return Earlier->When == Next.When && Earlier->IsWrite == Next.IsWrite &&
             Earlier->Atomic == Next.Atomic && Earlier->Where == Next.Where;
    };
    // The header only sets the index, but each thread repeats what it reads.
    if ((At >= Loop.Body || !Next.IsWrite) && isShared(Next) &&
        std::ranges::none_of(Shared, Repeats))
      Shared.push_back(&Next);
  }
}

bool DependenceFinder::isShared(const Access &A) const {
  if (Loop.Depth < 64 && (A.OwnCopies >> Loop.Depth & 1))
    return false;
  const Variable *Root = A.Where.Root;
  if (!Root || A.Where.objectLength() > 0)
    return true;
  const auto Handled = Query.Handled.find(Root);
  return Handled == Query.Handled.end() || *Handled != Root;
}

std::optional<HostObject> DependenceFinder::hostObject(const Place &P) const {
  if (!P.Root || T.Locals.contains(P.Root) || !T.Inside->Variables.contains(P.Root))
    return std::nullopt;
  std::string Name = P.Root->HostName;
  const size_t Length = P.objectLength();
  if (Length == 0 && !hasKind(P.Root->Ty, TypeKind::Array))
    return HostObject{"&" + Name, Name};

  if (Length > 0 && !Host.knows(*P.Root))
    return std::nullopt;
  for (size_t At = 0; At + 1 < Length; ++At) {
    if (P.Steps[At].Kind != Step::Member || P.IsConcealed)
      return std::nullopt;
    Name += "." + P.Steps[At].Name;
  }
  const Type *Holder = Length > 0 ? P.Steps[Length - 1].Whole : P.Root->Ty;
  return HostObject{Holder->IsClass ? Name + ".data()" : Name, Name + "[0]", Length};
}

/// The device's value of `s.data` or `p->data`, which has no Unit.
std::optional<HostObject> DependenceFinder::memberPointer(const Place &P) const {
  const size_t Length = P.objectLength();
  if (!Known.MayAskDevice || !P.Root || P.IsConcealed || Length < 2 || T.Inside->CallsUnknown ||
      !hasKind(P.Steps[Length - 1].Whole, TypeKind::Pointer))
    return std::nullopt;
  const bool IsIndirect = hasKind(P.Root->Ty, TypeKind::Pointer);
  const size_t FirstMember = IsIndirect ? 2 : 0;
  const auto Struct = Known.Structs.find(P.Root);
  if (IsIndirect ? Length < 4 || !Host.knows(*P.Root) || P.Steps[1].Index != 0
                 : Struct == Known.Structs.end() || *Struct != P.Root)
    return std::nullopt;
  std::string Name = P.Root->HostName;
  for (size_t At = FirstMember; At + 1 < Length; ++At) {
    if (P.Steps[At].Kind != Step::Member || P.Steps[At].Name.empty() ||
        (P.Steps[At].Whole && P.Steps[At].Whole->IsUnion))
      return std::nullopt;
    Name += (IsIndirect && At == FirstMember ? "->" : ".") + P.Steps[At].Name;
  }
  const auto MayRepoint = [](const Access &A) {
    const bool IsOwnScalar = A.Where.Root && A.Where.Steps.empty() &&
                             A.Where.Root->Ty->isScalar() && !A.Where.Root->IsReference;
    return A.IsWrite && !IsOwnScalar && (!A.Ty || holdsPointers(A.Ty));
  };
  if (std::ranges::any_of(T.Accesses, MayRepoint))
    return std::nullopt;
  return HostObject{"acc2cuda_stored_pointer(&acc2cuda_this_region, &" + Name + ")", ""};
}

/// The arguments of acc2cuda_apart for all that the loop touches of an object.
std::optional<std::string> DependenceFinder::hostBytes(const HostObject &Object,
                                                       bool &IsTight) const {
  std::optional<Range> Touched = Range{.IsTight = true};
  if (Object.Subscript) {
    RangeFinder Finder(T, Host);
    std::vector<Range> Ranges;
    for (const Access *Each : Shared) {
      const std::optional<HostObject> Its = hostObject(Each->Where);
      if (!Its || Its->Address != Object.Address)
        continue;
      std::optional<Range> Found = Finder.find(*Each, *Object.Subscript);
      if (!Found)
        return std::nullopt;
      Ranges.push_back(*std::move(Found));
    }
    Touched = Finder.hull(Ranges, false);
  }
  if (!Touched)
    return std::nullopt;
  IsTight &= Touched->IsTight;
  const auto Bytes = [&](const Polynomial &Elements) -> std::string {
    const std::string Size = "(acc2cuda_int)sizeof(" + Object.Unit + ")";
    if (Elements == 0)
      return "0";
    return Elements == 1 ? Size : Host.factor(Elements) + " * " + Size;
  };
  return Object.Address + ", " + Bytes(Touched->Least) + ", " + Bytes(Touched->Greatest + 1);
}

void DependenceFinder::addCondition(Condition New) {
  if (std::ranges::count(Found.Conditions, New.Code, &Condition::Code) == 0)
    Found.Conditions.push_back(std::move(New));
}

/// An unsigned offset may stand for a negative one, by making the subscript wrap.
void DependenceFinder::ruleOutWrapping(const Access &A) {
  const Facts &Bounds = T.contextOf(A).Known;
  for (const Polynomial &Subscript : A.Where.subscripts()) {
    for (const Symbol S : Subscript.symbols()) {
      const SymbolInfo &Info = T.info(S);
      if (Info.Kind != SymbolKind::Stored || Info.Ty->IsSigned || Info.Ty->Size != 4 ||
          !Host.canSpell(S) || T.depthOf(Subscript) == 0 ||
          std::ranges::any_of(Bounds, [&](const Polynomial &P) { return P.mentions(S); }))
        continue;
      const Polynomial Room = Polynomial(INT32_MAX) - Polynomial::of(S);
      addCondition({Host.nonNegative(Room), Host.nonNegative(Room, HostText::Prose)});
    }
  }
}

/// Adds a check that two objects do not overlap, if the host can make one.
bool DependenceFinder::separate(const Overlap &How) {
  const auto Find = [&](const Place &P) {
    const std::optional<HostObject> Direct = hostObject(P);
    return Direct ? Direct : memberPointer(P);
  };
  const std::optional<HostObject> One = Find(How.First);
  const std::optional<HostObject> Other = Find(How.Second);
  if (!One || !Other || One->Address == Other->Address)
    return false;
  if (!Separated.insert(std::minmax(One->Address, Other->Address)).second)
    return true;

  bool IsTight = true;
  const std::optional<std::string> OneBytes = hostBytes(*One, IsTight);
  const std::optional<std::string> OtherBytes = hostBytes(*Other, IsTight);
  std::string Code = "acc2cuda_separate_arrays(&acc2cuda_this_region, " + One->Address + ", " +
                     Other->Address + ")";
  if (OneBytes && OtherBytes && !One->Unit.empty() && !Other->Unit.empty()) {
    // Loose bounds may run into an array that merely lies next door.
    const std::string Apart = "acc2cuda_apart(" + *OneBytes + ", " + *OtherBytes + ")";
    Code = IsTight ? Apart : "(" + Apart + " || " + Code + ")";
  }
  addCondition({Code, nameOf(How.First) + " and " + nameOf(How.Second) + " do not overlap"});
  return true;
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
  if (T.Inside->Variables.contains(&V) && !readsIncomingValue(Body, V))
    return {"more than one iteration may assign " + Name,
            "add 'private(" + V.HostName + ")' if its value is not needed after the loop"};
  return {Name + " carries a value from one iteration to the next", ""};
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
            Where == Other.Where
                ? "keep the running value in a scalar, or update it under '#pragma acc atomic'"
                : "write the results to a second array"};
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
  return SubscriptTest(T, Loop, Write, Read, How.Subscripts, Loop.Depth).surelyMeet();
}

void DependenceFinder::testPair(const Access &Write, const Access &Other) {
  if (Write.Atomic >= Atomicity::Add && Other.Atomic == Write.Atomic)
    return;
  const std::optional<Overlap> How = overlapOf(T, Write, Other, Rules);
  if (!How)
    return;
  // Once the answer is no, only a sure dependence is worth the search.
  const bool IsRefused = Found.Result >= Verdict::Unknown;
  if (IsRefused && (Other.IsWrite || !How->IsOneArray))
    return;
  const bool Differ = plainlyDiffer(T, Loop, Write, How->Subscripts, Rules.SharedDepth);
  if (Differ && (How->NeedsEqualSubscripts || IsRefused))
    return;

  if (!IsRefused) {
    ruleOutWrapping(Write);
    ruleOutWrapping(Other);
  }

  std::optional<SubscriptTest> Test;
  if (How->NeedsEqualSubscripts) {
    Test.emplace(T, Loop, Write, Other, How->Subscripts, Rules.SharedDepth);
    if (!Test->mayMeet(RowLengths))
      return;
  }
  if (How->First.Root && separate(*How))
    return;
  if (const std::optional<Facts> Needed =
          Test ? Test->rowLengths(Host, RowLengths) : std::nullopt) {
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
    addCondition(*std::move(Check));
  } else {
    refuse(Verdict::Unknown, Write, Other, *How);
  }
}

Dependence DependenceFinder::run() {
  if (Loop.Blocked)
    Found = {Verdict::Unknown, {}, Loop.Blocked->Reason, Loop.Blocked->Remedy};
  for (const Access *Write : Shared)
    for (const Access *Other : Shared)
      if (Write->IsWrite && (!Other->IsWrite || Write <= Other) && Averting)
        testPair(*Write, *Other);
  if (Found.Result != Verdict::Independent) {
    Found.Conditions = Averting.value_or(std::vector<Condition>());
    return Found;
  }

  for (const Polynomial &Needed : RowLengths)
    if (std::ranges::none_of(RowLengths,
                             [&](auto &Other) { return (Needed - Other).constant() > 0; }))
      addCondition({Host.nonNegative(Needed), Host.nonNegative(Needed, HostText::Prose)});
  for (const Condition &Each : Found.Conditions) {
    Found.Result = Verdict::Conditional;
    Found.Reason +=
        (Found.Reason.empty() ? "its iterations are independent only if " : " and ") + Each.Meaning;
  }
  if (!Separated.empty())
    Found.Remedy = "declare the pointers 'restrict', or compile with -Msafeptr";
  return Found;
}

Dependence findDependence(const DependenceQuery &Query, const Surroundings &Known) {
  const Stmt &Loop = *Query.Loop;
  const Trace &T = traceOf(Query.Kernel ? *Query.Kernel : Loop);
  const TracedLoop *Traced = T.find(Loop);
  if (T.IsTangled || !Traced)
    return {.Reason = "a 'goto', 'asm' or 'try', or a 'case' inside another statement, hides the "
                      "order in which its statements run",
            .Remedy = "add '#pragma acc loop independent' if its iterations are independent"};
  // A plan asks about each loop several times.
  const auto Listed = [](const VariableSet &Set) { return std::vector(Set.begin(), Set.end()); };
  const auto [Answer, IsNew] = memoOf(Loop).Dependences.try_emplace(
      {&T, Query.Unsynchronised, Listed(Query.Handled), Listed(Known.KnownAtLaunch),
       Listed(Known.Current), Listed(Known.Structs), Known.PointersAreSafe, Known.MayAskDevice});
  if (IsNew)
    Answer->second = DependenceFinder(Query, Known, T, *Traced).run();
  return Answer->second;
}

} // namespace acc2cuda
