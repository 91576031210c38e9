// The checks by which the host can tell, at launch, that subscripts do not wrap.
//
// A subscript that takes steps of less than 2^31 can wrap only by running through half of its
// type's range, for which its array would need 2^31 elements. So the host must check larger steps,
// and subscripts whose wild values a guard may skip. For the rest it checks the bounds where it
// knows them, and else the array's length.

#include "WrapChecks.h"

#include "Accesses/Bounds.h"

#include <algorithm>

namespace acc2cuda {
namespace {

enum class Outcome : std::uint8_t { Checked, Unbounded, Unchecked };

class WrapChecker {
public:
  WrapChecker(const AccessSummary &Summary, const HostValues &Host)
      : Summary(Summary), Host(Host) {}

  /// Lead, if set, is how far the array's other subscripts may be above this one.
  Outcome check(const Context &When, const NoWrap &Claim, std::optional<std::int64_t> Lead);

  Facts Needed;
  std::vector<AnyOf> Signs;
  bool MayBeShifted = false;

private:
  bool require(const Facts &Given, const Polynomial &Room);
  bool checkSign(const Context &When, const Polynomial &Value, const Range &Loose,
                 std::optional<std::int64_t> Lead);

  const AccessSummary &Summary;
  const HostValues &Host;
};

} // namespace

/// Has the host check that Room is not negative, unless it cannot or has enough to check.
bool WrapChecker::require(const Facts &Given, const Polynomial &Room) {
  constexpr size_t MostChecks = 4;
  if (const std::optional<std::int64_t> Fixed = Room.constant())
    return *Fixed >= 0;
  const auto Implies = [&](const Polynomial &Strong, const Polynomial &Weak) {
    return Summary.proves(Given, Weak - Strong);
  };
  if (Summary.provesByTypes(Given, Room) ||
      std::ranges::any_of(Needed, [&](const Polynomial &Other) { return Implies(Other, Room); }))
    return true;
  if (!Host.canEvaluate(Room))
    return false;
  std::erase_if(Needed, [&](const Polynomial &Other) { return Implies(Room, Other); });
  if (Needed.size() == MostChecks)
    return false;
  Needed.push_back(Room);
  return true;
}

/// An unsigned subscript that comes out negative is one of 2^31 or more, unless a guard skips it.
/// Returns false where the host cannot tell which.
bool WrapChecker::checkSign(const Context &When, const Polynomial &Value, const Range &Loose,
                            std::optional<std::int64_t> Lead) {
  constexpr size_t MostChecks = 8;
  if (Summary.provesByTypes(When.Known + When.Implied, Value) ||
      Summary.provesByTypes(Loose.Given, Loose.Least))
    return true;
  const std::optional<Range> Tight =
      When.Doubt ? std::nullopt : RangeFinder(Summary, Host).find(Value, When.Known, true);
  const Range &Its = Tight ? *Tight : Loose;
  MayBeShifted |= Lead.has_value();
  if (Signs.size() == MostChecks || (Lead && !Tight))
    return false;
  AnyOf Check = {Tight ? Its.Least : Its.Greatest};
  if (Summary.provesByTypes(Its.Given, Check.front()))
    return Tight.has_value();
  if (Lead)
    Check.push_back(-Its.Greatest - *Lead - 1);
  for (const Polynomial &Fact : Its.Given)
    if (!Summary.provesByTypes({}, Fact) && std::ranges::count(Check, -Fact - 1) == 0)
      Check.push_back(-Fact - 1);
  std::erase_if(Check, [](const Polynomial &P) { return P.constant().has_value(); });
  if (Check.empty())
    return false;
  const auto Implies = [](const AnyOf &Strong, const AnyOf &Weak) {
    return std::ranges::equal(Strong, Weak,
                              [](auto &A, auto &B) { return (B - A).constant() >= 0; });
  };
  std::erase_if(Signs, [&](const AnyOf &Other) { return Implies(Check, Other); });
  if (std::ranges::none_of(Signs, [&](const AnyOf &Other) { return Implies(Other, Check); }))
    Signs.push_back(std::move(Check));
  return Tight.has_value();
}

Outcome WrapChecker::check(const Context &When, const NoWrap &Claim,
                           std::optional<std::int64_t> Lead) {
  const Facts Known = When.Known + When.Implied;
  if (Summary.provesInRange(Known, Claim))
    return Outcome::Checked;
  std::set<Symbol> Counts;
  for (const unsigned Entry : When.Loops)
    Counts.merge(Summary.symbolsBehind({Summary.Loops[Entry].Last.value_or(0)}));

  bool IsDense = true;
  for (const unsigned Entry : When.Loops) {
    const std::optional<Polynomial> Stride =
        Claim.Value.coefficientOf(Summary.Loops[Entry].Counter);
    const auto IsRowLength = [&](const auto &Term) {
      return std::abs(Term.second) < 1 << 12 &&
             std::ranges::all_of(Term.first, [&](Symbol S) { return Counts.contains(S); });
    };
    if (Stride && std::ranges::all_of(Stride->terms(), IsRowLength))
      continue;
    IsDense = false;
    if (!Stride || !require({}, INT32_MAX - *Stride) || !require({}, *Stride - INT32_MIN))
      return Outcome::Unchecked;
  }

  const bool MustCheck = When.IsGuarded && !IsDense;
  const Outcome Otherwise = MustCheck ? Outcome::Unchecked : Outcome::Unbounded;
  const std::optional<Range> Its =
      RangeFinder(Summary, Host)
          .find(Claim.Value, Summary.withDefinitions(Known, {Claim.Value}), false);
  const auto [Least, Greatest] = limitsOf(*Claim.Ty);
  if (!Its || !require(Its->Given, Greatest - Its->Greatest))
    return Otherwise;
  const bool FitsBelow = MustCheck || Claim.Ty->IsSigned ? require(Its->Given, Its->Least - Least)
                                                         : checkSign(When, Claim.Value, *Its, Lead);
  return FitsBelow ? Outcome::Checked : Otherwise;
}

/// For each root whose accesses have one subscript but for a constant, which is all that they
/// presume of: the greatest of those.
static std::map<const Variable *, std::optional<Polynomial>>
leadingSubscripts(const std::vector<const Access *> &Accesses) {
  std::map<const Variable *, std::optional<Polynomial>> Result;
  for (const Access *Each : Accesses) {
    const Place &Where = Each->Where;
    // A pointer's own value is no element.
    if (Where.objectLength() == Where.Steps.size())
      continue;
    const Polynomial &Own = Where.Steps[Where.objectLength()].Index;
    const bool IsPlain = Where.Presumed.size() == 1 && Where.Presumed[0].Value == Own;
    std::optional<Polynomial> &Leader = Result.try_emplace(Where.Root, Own).first->second;
    if (!IsPlain || !Leader || !(Own - *Leader).constant())
      Leader.reset();
    else if ((Own - *Leader).constant() > 0)
      Leader = Own;
  }
  return Result;
}

WrapChecks checkWrapping(const AccessSummary &Summary, const HostValues &Host,
                         const std::vector<const Access *> &Accesses, Positions Wanted) {
  WrapChecks Result;
  WrapChecker Checker(Summary, Host);
  std::map<const Variable *, std::optional<Polynomial>> Leaders;
  if (Wanted == Positions::Relative)
    Leaders = leadingSubscripts(Accesses);
  std::map<std::tuple<unsigned, Polynomial, const Type *, std::optional<std::int64_t>>, Outcome>
      Seen;
  for (const Access *Each : Accesses) {
    const std::optional<Polynomial> &Leader = Leaders[Each->Where.Root];
    for (const NoWrap &Claim : Each->Where.Presumed) {
      const std::optional<std::int64_t> Lead =
          Leader ? (*Leader - Claim.Value).constant() : std::nullopt;
      const auto [Entry, IsNew] = Seen.try_emplace({Each->When, Claim.Value, Claim.Ty, Lead});
      if (IsNew)
        Entry->second = Checker.check(Summary.contextOf(*Each), Claim, Lead);
      if (Entry->second == Outcome::Unchecked)
        return {.Unchecked = Each};
      if (Entry->second == Outcome::Unbounded)
        Result.Unbounded.push_back(Each);
    }
  }
  for (const Polynomial &Each : Checker.Needed)
    Result.Needed.push_back({Each});
  Result.Needed.insert(Result.Needed.end(), Checker.Signs.begin(), Checker.Signs.end());
  Result.MayBeShifted = Checker.MayBeShifted;
  return Result;
}

} // namespace acc2cuda
