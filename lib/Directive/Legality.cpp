// The rules between the clauses of one directive, and the choice among its device_type groups.

#include "Grammar.h"
#include "Steps.h"

#include <algorithm>
#include <map>
#include <utility>

namespace acc2cuda {

using enum ClauseKind;
using grammar::ClauseSet;
using grammar::inQuotes;
using grammar::Trait;

constexpr ClauseSet Levels{Gang, Worker, Vector};
constexpr ClauseSet RoutineLevels = Levels | ClauseSet{Seq};

static std::string nameAsWritten(const Line &Tokens, const Clause &Written) {
  return inQuotes(Tokens.text(Written.Range.Begin));
}

static bool hasAnyOf(const Directive &Parsed, ClauseSet Kinds) {
  return std::ranges::any_of(Parsed.Clauses,
                             [&](const Clause &Each) { return Kinds.contains(Each.Kind); });
}

/// Whether two different clauses answer the same question.
static bool areRivals(DirectiveKind On, ClauseKind First, ClauseKind Second) {
  const auto BothIn = [&](ClauseSet Set) { return Set.contains(First) && Set.contains(Second); };
  if (On == DirectiveKind::Routine)
    return BothIn(RoutineLevels);
  return BothIn({Read, Write, Update, Capture}) || BothIn({Seq, Independent, Auto}) ||
         (BothIn(RoutineLevels) && (First == Seq || Second == Seq));
}

static void checkTogether(Line &Tokens, DirectiveKind On, const std::vector<Clause> &Group) {
  std::map<ClauseKind, const Clause *> Earlier;
  for (const Clause &Later : Group) {
    for (const auto &[Kind, First] : Earlier) {
      std::string Problem;
      if (Kind == Later.Kind && !grammar::ruleOf(Kind).Is.contains(Trait::Repeatable))
        Problem = " may appear only once";
      else if (Kind != Later.Kind && areRivals(On, Kind, Later.Kind))
        Problem = " cannot be combined with " + nameAsWritten(Tokens, *First);
      else
        continue;
      Tokens.note(Tokens.error(Later.Range.Begin, nameAsWritten(Tokens, Later) + Problem),
                  First->Range.Begin, "the other clause is here");
      break;
    }
    Earlier.emplace(Later.Kind, &Later);
  }
}

/// Leaves in Parsed the default clauses, overridden by those for NVIDIA or, failing that, for `*`.
static void chooseDeviceGroup(Line &Tokens, Directive &Parsed) {
  std::vector<Clause> Defaults;
  std::map<std::string, std::vector<Clause>> ByDevice;
  std::vector<std::string> Devices;
  for (const Clause &Next : Parsed.Clauses) {
    if (Next.Kind == DeviceType && grammar::hasDeviceGroups(Parsed.Kind)) {
      Devices = Next.Names;
      std::ranges::sort(Devices);
      Devices.erase(std::ranges::unique(Devices).begin(), Devices.end());
      for (const std::string &Each : Devices)
        ByDevice.try_emplace(Each);
    } else if (Devices.empty()) {
      Defaults.push_back(Next);
    } else if (grammar::ruleOf(Next.Kind).Is.contains(Trait::PerDevice)) {
      for (const std::string &Each : Devices)
        ByDevice[Each].push_back(Next);
    } else {
      Tokens.error(Next.Range.Begin, nameAsWritten(Tokens, Next) +
                                         " cannot follow 'device_type'; move it before the first");
    }
  }

  checkTogether(Tokens, Parsed.Kind, Defaults);
  for (const auto &[Name, Group] : ByDevice)
    checkTogether(Tokens, Parsed.Kind, Group);

  Parsed.Clauses = std::move(Defaults);
  const std::vector<Clause> &Specific = ByDevice[ByDevice.contains("nvidia") ? "nvidia" : "*"];
  for (const Clause &Winner : Specific)
    std::erase_if(Parsed.Clauses, [&](const Clause &Default) {
      return Default.Kind == Winner.Kind || areRivals(Parsed.Kind, Default.Kind, Winner.Kind);
    });
  Parsed.Clauses.insert(Parsed.Clauses.end(), Specific.begin(), Specific.end());
}

/// The clause that sets a level's size on a compute construct.
static ClauseKind sizeClauseOf(ClauseKind Level) {
  if (Level == Gang)
    return NumGangs;
  return Level == Worker ? NumWorkers : VectorLength;
}

static void checkLevel(Line &Tokens, const Directive &Parsed, Clause &Level) {
  const TokenIndex At = Level.Range.Begin;
  const std::string Name = nameAsWritten(Tokens, Level);
  if (Parsed.Kind == DirectiveKind::Routine) {
    if (!Level.Arguments.empty() || Level.Chunk)
      Tokens.nonstandard(At, Name + " on a routine takes no size; the caller's is used",
                         std::string(nameOf(Level.Kind)));
    Level.Arguments.clear();
    Level.Chunk.reset();
    return;
  }
  if (Parsed.isKernels() && !Level.Dimension.empty())
    Tokens.error(At, "'gang(dim:)' is not allowed in 'kernels'; use 'parallel'");
  if (!Level.Arguments.empty() && !Level.Dimension.empty())
    Tokens.error(At, "'gang' cannot have both a number and 'dim:'; give the number in 'num_gangs'");
  if (Level.Arguments.empty() || !Parsed.isCompute())
    return;

  const std::string Size(nameOf(sizeClauseOf(Level.Kind)));
  const std::string Bare(nameOf(Level.Kind));
  if (Parsed.isSerial())
    Tokens.nonstandard(At, "the size in " + Name + " has no effect: 'serial' runs on one thread",
                       Bare);
  else if (Parsed.has(sizeClauseOf(Level.Kind)))
    Tokens.nonstandard(At, Name + " and " + inQuotes(Size) + " both give a size; keep one", Bare);
  else if (!Parsed.isKernels())
    Tokens.nonstandard(At, Name + " takes a size only in 'kernels'; taken as " + inQuotes(Size),
                       Bare + " " + Size + "(" + Tokens.spell(Level.Arguments.front()) + ")");
}

static void checkGangDimensions(Line &Tokens, const Directive &Parsed) {
  const Clause *Count = Parsed.find(NumGangs);
  const size_t Dimensions = Count ? Count->Arguments.size() : 1;
  if (Dimensions > 1 && Parsed.isKernels())
    Tokens.error(Count->Arguments[1].Begin, "'num_gangs' takes one number on 'kernels'");
  else if (Dimensions > 3)
    Tokens.error(Count->Arguments[3].Begin, "'num_gangs' takes at most three numbers");

  const Clause *Reduces = Parsed.find(Reduction);
  const Clause *Gangs = Parsed.find(Gang);
  if (!Reduces)
    return;
  if (Dimensions > 1 && (Gangs || !Parsed.isLoop()))
    Tokens.error(Reduces->Range.Begin, "a reduction across gangs needs gangs of one dimension; "
                                       "give 'num_gangs' one number, and use 'collapse'");
  else if (Gangs && Tokens.literal(Gangs->Dimension).value_or(1) > 1)
    Tokens.error(Reduces->Range.Begin,
                 "a reduction is not allowed on a loop over gang dimension 2 or 3");
}

/// deviceptr and use_device name a pointer or an array, and attach and detach one pointer.
static void checkPointerOperands(Line &Tokens, Clause &List) {
  for (Operand &Item : List.Operands) {
    if (std::ranges::none_of(Item.Subscripts, &Subscript::IsSection))
      continue;
    const std::string Base = Tokens.spell(Item.Base);
    const std::string Problem = nameAsWritten(Tokens, List) + " takes a name, not a section";
    if (List.Kind == Attach || List.Kind == Detach) {
      Tokens.error(Item.Range.Begin, Problem).FixIt = Base;
      continue;
    }
    Tokens.nonstandard(Item.Range.Begin, Problem + "; taken as " + inQuotes(Base), Base);
    Item = {.Range = Item.Base, .Base = Item.Base};
  }
}

/// Whether one variable may be in both clauses.
static bool canShare(const Directive &Parsed, const Clause &First, const Clause &Second) {
  if (Parsed.Kind == DirectiveKind::Declare)
    return false;
  constexpr ClauseSet Copies{Private, Firstprivate, Reduction};
  if (!Copies.contains(First.Kind) || !Copies.contains(Second.Kind))
    return true;
  if (First.Kind == Second.Kind)
    return First.Operator == Second.Operator;
  // On a combined construct, firstprivate is the region's and the others are the loop's.
  return Parsed.isLoop() && (First.Kind == Firstprivate || Second.Kind == Firstprivate);
}

static void checkRepeatedVariables(Line &Tokens, Directive &Parsed) {
  std::multimap<std::string, const Clause *> Seen;
  for (Clause &List : Parsed.Clauses) {
    std::vector<Operand> Kept;
    for (const Operand &Item : List.Operands) {
      const std::string Name = Tokens.spell(Item.Range);
      bool Redundant = false;
      for (auto [It, End] = Seen.equal_range(Name); It != End && !Redundant; ++It) {
        const Clause &First = *It->second;
        if (!canShare(Parsed, First, List))
          Tokens.error(Item.Range.Begin,
                       inQuotes(Name) + " is already in " + inQuotes(Tokens.spell(First.Range)));
        // A second private copy or reduction of the same variable would say nothing new.
        Redundant = First.Kind == List.Kind &&
                    ClauseSet{Private, Firstprivate, Reduction}.contains(List.Kind);
      }
      if (!Redundant) {
        Seen.emplace(Name, &List);
        Kept.push_back(Item);
      }
    }
    List.Operands = std::move(Kept);
  }
}

/// Each variable of a reduction on `kernels` may go to another loop.
static void separateReductions(Directive &Parsed) {
  for (const Clause &Each : std::exchange(Parsed.Clauses, {})) {
    if (Each.Kind != Reduction)
      Parsed.Clauses.push_back(Each);
    else
      for (const Operand &Item : Each.Operands)
        Parsed.Clauses.emplace_back(Each).Operands = {Item};
  }
}

static void checkRequired(Line &Tokens, Directive &Parsed) {
  const grammar::DirectiveRule &Rule = grammar::ruleOf(Parsed.Kind);
  const TokenIndex Name = Parsed.Range.Begin + 1;
  if (Parsed.Kind == DirectiveKind::Routine && !hasAnyOf(Parsed, RoutineLevels)) {
    Tokens.nonstandard(Name, "'routine' needs 'gang', 'worker', 'vector' or 'seq'; taken as 'seq'",
                       Tokens.spell({Name, Parsed.Range.End}) + " seq");
    Parsed.Clauses.push_back({.Kind = Seq, .Range = {Name, Name + 1}});
  }
  if (Rule.NeedsOneOf.empty() || hasAnyOf(Parsed, Rule.NeedsOneOf))
    return;
  const std::string Message =
      inQuotes(Rule.Name) + " needs " + grammar::alternatives(grammar::namesIn(Rule.NeedsOneOf));
  if (Parsed.Kind == DirectiveKind::Data)
    Tokens.nonstandard(Name, Message + "; this one maps nothing");
  else
    Tokens.error(Name, Message);
}

void resolveClauses(Line &Tokens, Directive &Parsed) {
  chooseDeviceGroup(Tokens, Parsed);
  if (Tokens.failed())
    return;
  for (Clause &Each : Parsed.Clauses) {
    if (Levels.contains(Each.Kind))
      checkLevel(Tokens, Parsed, Each);
    else if (ClauseSet{Deviceptr, UseDevice, Attach, Detach}.contains(Each.Kind))
      checkPointerOperands(Tokens, Each);
    else if (Parsed.Kind == DirectiveKind::Set && Each.Names.size() > 1)
      Tokens.error(Each.Range.Begin, "'set' takes one device type");
  }
  checkGangDimensions(Tokens, Parsed);
  checkRepeatedVariables(Tokens, Parsed);
  checkRequired(Tokens, Parsed);
  if (Parsed.Kind == DirectiveKind::Kernels)
    separateReductions(Parsed);
}

} // namespace acc2cuda
