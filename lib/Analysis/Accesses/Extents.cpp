// Which elements a statement touches through a pointer, and whether it writes them.

#include "acc2cuda/Analysis/Extents.h"

#include "Aliasing.h"
#include "Bounds.h"
#include "Dependence/WrapChecks.h"
#include "SyntaxQueries.h"

namespace acc2cuda {

/// Whether an access through a pointer of unknown origin may be to what Base leads to.
static bool mayLoseSightOf(const AccessSummary &Summary, const Variable &Base, Use Leak) {
  const VariableUse Used = Summary.Inside->of(Base);
  const Type *Pointee = Base.Ty->Element ? Base.Ty->Element : Base.Ty;
  // Uses follows one pointer from a variable, and not those that it leads to.
  const bool HasDeeperPointers = holdsPointers(Pointee) || hasKind(Base.Ty, TypeKind::Container);
  return ((Used.Own | Used.Through) & Leak) || (Used.IsMentioned && HasDeeperPointers) ||
         (Base.IsReference && Used.IsMentioned && hasKind(Base.Ty, TypeKind::Pointer)) ||
         Summary.Inside->calleesRead(Base);
}

static bool startsFrom(const Access &A, const Variable &Base) {
  const Variable *Root = A.Where.Root;
  return Root == &Base || (Root && Root->Where == Storage::Global &&
                           Base.Where == Storage::Global && globalKey(*Root) == globalKey(Base));
}

/// Whether a write whose place the summary does not know may be to what Base leads to.
static bool mayWriteUnseen(const AccessSummary &Summary, const Variable &Base) {
  const VariableUse Used = Summary.Inside->of(Base);
  return (Used.Through & AnyWrite) || (!Base.Ty->isScalar() && (Used.Own & AnyWrite)) ||
         mayLoseSightOf(Summary, Base, LeaksWritable);
}

bool mayWriteThrough(const Stmt &S, const Variable &Base) {
  const AccessSummary &Summary = accessSummaryOf(S);
  if (Summary.IsTangled)
    return mayWriteUnseen(Summary, Base);
  return std::ranges::any_of(Summary.Accesses, [&](const Access &A) {
    if (!A.IsWrite)
      return false;
    if (!A.Where.Root)
      return mayWriteUnseen(Summary, Base) ||
             (Base.Where == Storage::Global && Summary.Inside->CallsUnknown);
    return startsFrom(A, Base) &&
           (A.Where.objectLength() > 0 || !hasKind(Base.Ty, TypeKind::Pointer));
  });
}

bool mayWriteObject(const Stmt &S, const Variable &V) {
  const AccessSummary &Summary = accessSummaryOf(S);
  if (Summary.IsTangled)
    return mayWriteUnseen(Summary, V);
  const size_t Pointers = hasKind(V.Ty, TypeKind::Pointer) || hasKind(V.Ty, TypeKind::Container);
  return std::ranges::any_of(Summary.Accesses, [&](const Access &A) {
    if (!A.IsWrite)
      return false;
    if (!A.Where.Root)
      return mayWriteUnseen(Summary, V) ||
             (V.Where == Storage::Global && Summary.Inside->CallsUnknown);
    const size_t Followed = std::ranges::count(A.Where.Steps, Step::Follow, &Step::Kind);
    return startsFrom(A, V) &&
           (Followed == Pointers || (Followed == 0 && hasKind(V.Ty, TypeKind::Container)));
  });
}

bool mayWriteGlobal(const Stmt &S, TokenIndex Declared) {
  const Uses &Used = usesOf(S);
  const std::string Place = std::to_string(Declared);
  return Used.CallsUnknown ||
         std::ranges::any_of(Used.GlobalsWritten,
                             [&](const std::string &Key) {
                               return Key.starts_with(Place) && !std::isdigit(Key[Place.size()]);
                             }) ||
         std::ranges::any_of(Used.Variables, [&](const auto &Entry) {
           return Entry.first->Declared == Declared &&
                  (Entry.second.Own & (AnyWrite | LeaksWritable));
         });
}

namespace {

/// A subscript, on one way through the choices that it depends on.
struct Case {
  Polynomial Subscript;
  Guard When;
};

class ExtentFinder {
public:
  ExtentFinder(const AccessSummary &Summary, const LaunchContext &Known,
               std::vector<const Access *> Accesses, size_t At)
      : Summary(Summary), Host(Summary, Known), Accesses(std::move(Accesses)), At(At),
        Checks(checkWrapping(Summary, Host, this->Accesses, Positions::Relative)) {}

  /// It is empty at a launch where a subscript may wrap, which leaves the data to a clause.
  std::optional<Extent> find() {
    std::optional<Extent> Found = Checks.Unchecked ? std::nullopt : findUnwrapped();
    return Found ? std::optional(unlessWrapped(*Found)) : std::nullopt;
  }

  ExtentList findEach() {
    constexpr size_t MostExtents = 16;
    RangeFinder Finder(Summary, Host);
    std::vector<Range> Ranges;
    ExtentList Result{.IsComplete = !Checks.Unchecked && addAllRanges({}, Finder, Ranges)};
    if (Ranges.size() > MostExtents)
      return {};
    for (Range &Each : Ranges) {
      if (!Each.IsTight)
        Each.Given.push_back(Each.Greatest - Each.Least);
      Result.Parts.push_back(unlessWrapped(spell(Each, {})));
      Result.Parts.back().MayOverrun = !Each.IsTight;
    }
    return Result;
  }

private:
  Extent unlessWrapped(Extent Found) const {
    HostExpr Test;
    for (const AnyOf &Each : Checks.Needed)
      Test = host::both(std::move(Test), Host.anyNonNegative(Each));
    Found.Length = host::choose(Test, Found.Length, 0);
    return Found;
  }

  /// An extent whose ends are surely touched, or else any that holds all accesses.
  std::optional<Extent> findUnwrapped() {
    constexpr unsigned MaxQuestions = 3;
    if (std::optional<Extent> Exact = find({}, MaxQuestions))
      return Exact;
    MustBeTight = false;
    std::optional<Extent> Loose = find({}, MaxQuestions);
    if (Loose) {
      Loose->MayOverrun = true;
      Loose->IsOverwritten = false;
    }
    return Loose;
  }

  /// Where the answer turns on a comparison of the host's values, it gives one for each outcome.
  std::optional<Extent> find(const Facts &Assumed, unsigned QuestionsLeft);

  bool addRanges(const Access &A, const Facts &Assumed, RangeFinder &Finder,
                 std::vector<Range> &Ranges) const;
  bool addAllRanges(const Facts &Assumed, RangeFinder &Finder, std::vector<Range> &Ranges) const;
  Extent spell(const Range &Whole, const Facts &Assumed) const;
  bool overwrites(const Access &Write, const Range &Whole, RangeFinder &Finder) const;
  std::optional<Polynomial> denseCount(const Polynomial &Subscript, const Context &When,
                                       std::set<Symbol> &Used) const;
  bool readsOnlyAfter(const Access &Write) const;

  const AccessSummary &Summary;
  HostValues Host;
  std::vector<const Access *> Accesses;
  /// The step that subscripts the pointer.
  size_t At;
  WrapChecks Checks;
  bool MustBeTight = true;
};

} // namespace

/// How many consecutive values the subscript takes, if it skips none. Used gathers its counters.
std::optional<Polynomial> ExtentFinder::denseCount(const Polynomial &Subscript, const Context &When,
                                                   std::set<Symbol> &Used) const {
  Polynomial Count = 1;
  Polynomial Rest = Subscript;
  for (bool Grew = true; Grew;) {
    Grew = false;
    for (const unsigned Entry : When.Loops) {
      const LoopSummary &Loop = Summary.Loops[Entry];
      const std::optional<Polynomial> Stride = Rest.coefficientOf(Loop.Counter);
      if ((Stride != Count && Stride != -Count) || !Used.insert(Loop.Counter).second)
        continue;
      Count = Count * (*Loop.Last + 1);
      Rest = Rest.substituted(Loop.Counter, 0);
      Grew = true;
    }
  }
  return Summary.depthOf(Rest) == 0 ? std::optional(Count) : std::nullopt;
}

/// Whether each read finds a value that this write has already put there.
bool ExtentFinder::readsOnlyAfter(const Access &Write) const {
  const std::vector<unsigned> &Loops = Summary.contextOf(Write).Loops;
  return std::ranges::all_of(Accesses, [&](const Access *Read) {
    if (Read->IsWrite)
      return true;
    const std::vector<unsigned> &Its = Summary.contextOf(*Read).Loops;
    const size_t Length = Write.Where.Steps.size();
    const bool FollowsLoop = Loops.empty() || Its.empty() || Its.front() != Loops.front();
    const bool FollowsInIteration =
        Read->Where.Steps.size() >= Length && Read->Where.prefix(Length) == Write.Where;
    return Read > &Write && (FollowsLoop || FollowsInIteration);
  });
}

bool ExtentFinder::overwrites(const Access &Write, const Range &Whole, RangeFinder &Finder) const {
  const Context &When = Summary.contextOf(Write);
  const auto IsRectangular = [&](unsigned Entry) {
    return Summary.Loops[Entry].Last && Summary.depthOf(*Summary.Loops[Entry].Last) == 0;
  };
  if (!Write.IsWrite || Write.Where.IsVague || Write.IsReduced || When.IsGuarded || When.Doubt ||
      !Write.Ty || !std::ranges::all_of(When.Loops, IsRectangular))
    return false;

  std::set<Symbol> Used;
  for (size_t Dimension = At; Dimension < Write.Where.Steps.size(); ++Dimension) {
    const Step &Next = Write.Where.Steps[Dimension];
    const std::optional<Range> Its = Finder.find(Write, Dimension);
    if (!Its || !Its->IsTight || (Dimension > At && !(Next.Whole && Next.Whole->Length)))
      return false;
    const Polynomial Start = Dimension == At ? Whole.Least : 0;
    const Polynomial Length = Dimension == At ? Whole.Greatest + 1 - Whole.Least
                                              : static_cast<std::int64_t>(*Next.Whole->Length);
    if (Its->Least != Start || denseCount(Next.Index, When, Used) != Length ||
        !std::ranges::all_of(Its->Given, [&](auto &P) { return Finder.proves(Whole.Given, P); }))
      return false;
  }
  const std::vector<Step> &Steps = Write.Where.Steps;
  const Type *Holder = Steps.back().Whole ? Steps.back().Whole : Steps[At - 1].Whole;
  return Holder->Element->Size == Write.Ty->Size && readsOnlyAfter(Write);
}

Extent ExtentFinder::spell(const Range &Whole, const Facts &Assumed) const {
  Facts Needed = Whole.Given;
  for (size_t Position = Needed.size(); Position-- > 0;) {
    Facts Others = Needed;
    Others.erase(Others.begin() + Position);
    if (Summary.proves(Others + Assumed, Needed[Position]))
      Needed = std::move(Others);
  }
  std::ranges::sort(Needed, {}, &Polynomial::symbols);
  HostExpr Test;
  for (const Polynomial &Fact : Needed)
    Test = host::both(std::move(Test), Host.nonNegative(Fact));
  const HostExpr Length = Host.valueOf(Whole.Greatest + 1 - Whole.Least);
  HostExpr Start = Host.valueOf(Whole.Least);
  if (Checks.MayBeShifted && !Summary.proves(Whole.Given + Assumed, Whole.Greatest))
    Start = host::choose(Host.nonNegative(Whole.Greatest), Start,
                         Host.valueOf(Whole.Least + (std::int64_t{1} << 32)));
  return {Start, host::choose(Test, Length, 0)};
}

/// Splits a case until its subscript depends on no choice, or there would be too many.
static std::vector<Case> casesOf(const AccessSummary &Summary, Case Whole) {
  constexpr size_t MaxCases = 32;
  std::vector<Case> Result = {std::move(Whole)};
  for (size_t At = 0; At < Result.size() && Result.size() < MaxCases;) {
    const std::set<Symbol> Symbols = Result[At].Subscript.symbols();
    const auto Chosen = std::find_if(Symbols.rbegin(), Symbols.rend(),
                                     [&](Symbol S) { return !Summary.info(S).Arms.empty(); });
    if (Chosen == Symbols.rend()) {
      ++At;
      continue;
    }
    const Case Split = std::move(Result[At]);
    Result.erase(Result.begin() + At);
    for (const Arm &Each : Summary.info(*Chosen).Arms) {
      Case &Part = Result.emplace_back(Split.Subscript.substituted(*Chosen, Each.Value), Each.When);
      Part.When.IsExact &= Split.When.IsExact;
      for (const Polynomial &Fact : Split.When.Known)
        Part.When.Known.push_back(Fact.substituted(*Chosen, Each.Value));
    }
  }
  return Result;
}

/// Returns false if some of the elements that the access touches have no bounds.
bool ExtentFinder::addRanges(const Access &A, const Facts &Assumed, RangeFinder &Finder,
                             std::vector<Range> &Ranges) const {
  if (std::optional<Range> Whole = Finder.find(A, At)) {
    Ranges.push_back(*std::move(Whole));
    return true;
  }
  const Context &When = Summary.contextOf(A);
  const std::vector<Case> Cases =
      casesOf(Summary, {A.Where.Steps[At].Index, {When.Known, !When.Doubt}});
  if (Cases.size() == 1)
    return false;
  for (const auto &[Subscript, Given] : Cases) {
    const Facts All = Summary.withDefinitions(Given.Known + When.Implied, {Subscript});
    if (!mayBeSolvable({All + Assumed}))
      continue;
    std::optional<Range> Its =
        Given.IsExact ? Finder.find(Subscript, Given.Known, true) : std::nullopt;
    if (!Its)
      Its = Finder.find(Subscript, All, false);
    if (!Its)
      return false;
    Ranges.push_back(*std::move(Its));
  }
  return true;
}

bool ExtentFinder::addAllRanges(const Facts &Assumed, RangeFinder &Finder,
                                std::vector<Range> &Ranges) const {
  std::set<std::pair<unsigned, Polynomial>> Seen;
  bool AllAreBounded = true;
  for (const Access *Each : Accesses) {
    if (!Seen.emplace(Each->When, Each->Where.Steps[At].Index).second ||
        !mayBeSolvable({Summary.factsAt(*Each) + Assumed}))
      continue;
    AllAreBounded &= addRanges(*Each, Assumed, Finder, Ranges);
  }
  return AllAreBounded;
}

std::optional<Extent> ExtentFinder::find(const Facts &Assumed, unsigned QuestionsLeft) {
  RangeFinder Finder(Summary, Host, Assumed);
  std::vector<Range> Ranges;
  const bool AllAreBounded = addAllRanges(Assumed, Finder, Ranges);
  if (AllAreBounded && Ranges.empty())
    return Extent{0, 0, false, true};
  if (std::optional<Range> Whole =
          AllAreBounded ? Finder.hull(Ranges, MustBeTight) : std::nullopt) {
    // Only what all the ranges need may stand in the test for an empty one.
    if (!MustBeTight) {
      std::erase_if(Whole->Given, [&](const Polynomial &Fact) {
        return !std::ranges::all_of(
            Ranges, [&](const Range &Each) { return Summary.proves(Each.Given + Assumed, Fact); });
      });
      Whole->Given.push_back(Whole->Greatest - Whole->Least);
    }
    Extent Result = spell(*Whole, Assumed);
    Result.IsOverwritten = std::ranges::any_of(
        Accesses, [&](const Access *Each) { return overwrites(*Each, *Whole, Finder); });
    return Result;
  }

  if (!Finder.Question || QuestionsLeft == 0)
    return std::nullopt;
  const Polynomial &Question = *Finder.Question;
  const std::optional<Extent> Yes = find(Assumed + Facts{Question}, QuestionsLeft - 1);
  const std::optional<Extent> No =
      Yes ? find(Assumed + Facts{-Question - 1}, QuestionsLeft - 1) : Yes;
  if (!No)
    return std::nullopt;
  const auto Choose = [&](const HostExpr &IfYes, const HostExpr &IfNo) {
    return IfYes == IfNo ? IfYes : host::choose(Host.nonNegative(Question), IfYes, IfNo);
  };
  return Extent{Choose(Yes->Start, No->Start), Choose(Yes->Length, No->Length), false,
                Yes->IsOverwritten && No->IsOverwritten};
}

/// The step at which a variable's elements are subscripted.
static size_t subscriptStep(const Variable &V) { return hasKind(V.Ty, TypeKind::Array) ? 0 : 1; }

/// The accesses to a pointer's elements. Empty if there may be others.
static std::vector<const Access *> accessesThrough(const AccessSummary &Summary,
                                                   const Variable &Pointer) {
  const size_t At = subscriptStep(Pointer);
  if (Summary.IsTangled || (At == 1 && (Summary.Inside->of(Pointer).Own & AnyWrite)))
    return {};
  std::vector<const Access *> Accesses;
  for (const Access &Each : Summary.Accesses) {
    const Place &Where = Each.Where;
    if (!Where.Root && (Summary.Lost.contains(&Pointer) || mayLoseSightOf(Summary, Pointer, Leaks)))
      return {};
    // What the elements point to in their turn is no part of the extent.
    if (!startsFrom(Each, Pointer) || Each.IsPrivate || Where.objectLength() != At)
      continue;
    if (Where.Steps.size() <= At)
      return {};
    Accesses.push_back(&Each);
  }
  return Accesses;
}

std::optional<Extent> extentOf(const Stmt &S, const Variable &Pointer, const LaunchContext &Known) {
  const AccessSummary &Summary = accessSummaryOf(S);
  const std::vector<const Access *> Accesses = accessesThrough(Summary, Pointer);
  if (Accesses.empty())
    return std::nullopt;
  std::optional<Extent> Result =
      ExtentFinder(Summary, Known, Accesses, subscriptStep(Pointer)).find();
  if (Result) {
    Result->IsWritten = mayWriteObject(S, Pointer);
    Result->IsOverwritten &= Result->IsWritten;
  }
  return Result;
}

ExtentList separateExtentsOf(const Stmt &S, const Variable &Pointer, const LaunchContext &Known) {
  const AccessSummary &Summary = accessSummaryOf(S);
  const std::vector<const Access *> Accesses = accessesThrough(Summary, Pointer);
  if (Accesses.empty())
    return {};
  return ExtentFinder(Summary, Known, Accesses, subscriptStep(Pointer)).findEach();
}

std::vector<StoredExtent> storedExtentsOf(const Stmt &S, const LaunchContext &Known,
                                          std::uint64_t ElementSize) {
  const AccessSummary &Summary = accessSummaryOf(S);
  // Each from its array's subscript on; nothing for a name that cannot have one extent.
  std::map<std::string, std::optional<std::vector<Access>>> ByName;
  for (const Access &Each : Summary.Accesses) {
    const Place &Where = Each.Where;
    const size_t At = Where.objectLength();
    if (Summary.IsTangled || (!Where.Root && (!Each.Ty || Each.Ty->Size <= ElementSize)))
      return {{"*"}};
    if (!Where.Root || At == 0 ||
        (At == 1 && !Where.IsCalleesOwn && !Summary.Inside->calleesRead(*Where.Root)))
      continue;
    auto &Group = ByName.try_emplace(pointerNameOf(Where), std::in_place).first->second;
    const Type *Holder = Where.Steps[At - 1].Whole;
    if (!Holder || !Holder->Element || Holder->Element->Size != ElementSize ||
        Where.Steps.size() == At)
      Group.reset();
    if (Group)
      Group->emplace_back(Each).Where.Steps = {Where.Steps[At - 1], Where.Steps[At]};
  }
  std::vector<StoredExtent> Result;
  for (auto &[Name, Group] : ByName) {
    StoredExtent &Found = Result.emplace_back(Name);
    if (!Group)
      continue;
    std::vector<const Access *> Accesses;
    for (Access &Each : *Group) {
      Each.IsWrite = false;
      Accesses.push_back(&Each);
    }
    Found.Touched = ExtentFinder(Summary, Known, Accesses, 1).find();
  }
  return Result;
}

std::optional<Extent> extentWithin(const Stmt &S, const Stmt &Part, const Variable &Array,
                                   const LaunchContext &Known) {
  const AccessSummary &Summary = accessSummaryOf(S);
  const size_t At = subscriptStep(Array);
  const LoopSummary *Loop = Summary.find(Part);
  if (Summary.IsTangled || (At == 1 && (Summary.Inside->of(Array).Own & AnyWrite)) ||
      (!Loop && !Part.Range.contains(S.Range)))
    return std::nullopt;
  std::vector<const Access *> Accesses;
  for (size_t Next = Loop ? Loop->Body : 0; Next < (Loop ? Loop->End : Summary.Accesses.size());
       ++Next) {
    const Access &Each = Summary.Accesses[Next];
    if (startsFrom(Each, Array) && Each.Where.objectLength() == At && Each.Where.Steps.size() > At)
      Accesses.push_back(&Each);
  }
  return Accesses.empty() ? std::nullopt : ExtentFinder(Summary, Known, Accesses, At).find();
}

} // namespace acc2cuda
