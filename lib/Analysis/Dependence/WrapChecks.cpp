// The checks by which the host can tell, at launch, that subscripts do not wrap.
//
// A subscript that takes steps of less than 2^31 can wrap only by running through half of its
// type's range, for which its array would need 2^31 elements. So the host must check larger steps,
// and subscripts whose wild values a guard may skip. It checks the rest where it can.

#include "WrapChecks.h"

#include "Accesses/Bounds.h"

#include <algorithm>

namespace acc2cuda {
namespace {

class WrapChecker {
public:
  WrapChecker(const AccessSummary &Summary, const HostText &Host) : Summary(Summary), Host(Host) {}

  /// False if the claim needs a check that the host cannot make.
  bool check(const Context &When, const NoWrap &Claim);

  Facts Needed;

private:
  bool require(const Facts &Given, const Polynomial &Room);

  const AccessSummary &Summary;
  const HostText &Host;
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
  if (!Host.canSpell(Room))
    return false;
  std::erase_if(Needed, [&](const Polynomial &Other) { return Implies(Room, Other); });
  if (Needed.size() == MostChecks)
    return false;
  Needed.push_back(Room);
  return true;
}

bool WrapChecker::check(const Context &When, const NoWrap &Claim) {
  const Facts Known = When.Known + When.Implied;
  if (Summary.provesInRange(Known, Claim))
    return true;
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
      return false;
  }

  const bool MustCheck = When.IsGuarded && !IsDense;
  const std::optional<Range> Its =
      RangeFinder(Summary, Host)
          .find(Claim.Value, Summary.withDefinitions(Known, {Claim.Value}), false);
  if (!Its)
    return !MustCheck;
  const auto [Least, Greatest] = limitsOf(*Claim.Ty);
  const bool FitsAbove = require(Its->Given, Greatest - Its->Greatest);
  return !MustCheck || (FitsAbove && require(Its->Given, Its->Least - Least));
}

WrapChecks checkWrapping(const AccessSummary &Summary, const HostText &Host,
                         const std::vector<const Access *> &Accesses) {
  WrapChecker Checker(Summary, Host);
  std::set<std::tuple<unsigned, Polynomial, const Type *>> Seen;
  for (const Access *Each : Accesses)
    for (const NoWrap &Claim : Each->Where.Presumed)
      if (Seen.emplace(Each->When, Claim.Value, Claim.Ty).second &&
          !Checker.check(Summary.contextOf(*Each), Claim))
        return {.Unchecked = Each};
  return {std::move(Checker.Needed)};
}

} // namespace acc2cuda
