// The checks by which the host can tell, at launch, that subscripts do not wrap.

#include "Wrapping.h"

#include "Bounds.h"

#include <algorithm>

namespace acc2cuda {

/// Whether the subscript could wrap only by running through half of its type's range, for which its
/// array would need 2^31 elements. Under a guard, a large stride could skip that.
static bool wrapsOnlyInHugeArray(const Trace &T, const Access &A, const Polynomial &Value) {
  std::set<Symbol> Counts;
  for (const unsigned Entry : T.contextOf(A).Loops) {
    Counts.insert(T.Loops[Entry].Counter);
    Counts.merge(T.symbolsBehind({T.Loops[Entry].Last.value_or(0)}));
  }
  const auto IsDense = [&](const auto &Term) {
    return T.depthOf({Term.first, 1}) == 0 ||
           (std::abs(Term.second) < 1 << 12 &&
            (Term.first.size() == 1 ||
             std::ranges::all_of(Term.first, [&](Symbol S) { return Counts.contains(S); })));
  };
  return !T.contextOf(A).IsGuarded || std::ranges::all_of(Value.terms(), IsDense);
}

WrapChecks checkWrapping(const Trace &T, const HostText &Host,
                         const std::vector<const Access *> &Accesses) {
  constexpr size_t MostChecks = 4;
  WrapChecks Result;
  std::set<std::tuple<unsigned, Polynomial, const Type *>> Seen;
  for (const Access *Each : Accesses) {
    for (const NoWrap &Claim : Each->Where.Presumed) {
      const Context &When = T.contextOf(*Each);
      const Facts Known = When.Known + When.Implied;
      if (!Seen.emplace(Each->When, Claim.Value, Claim.Ty).second || T.provesInRange(Known, Claim))
        continue;
      const std::optional<Range> Its =
          RangeFinder(T, Host).find(Claim.Value, T.withDefinitions(Known, {Claim.Value}), false);
      const auto [Least, Greatest] = limitsOf(*Claim.Ty);
      const Facts Rooms = Its ? Facts{Its->Least - Least, Greatest - Its->Greatest} : Facts();
      // Loose bounds may lie outside the range where the values never do.
      const auto Fails = [](const Polynomial &Room) { return Room.constant().value_or(0) < 0; };
      const bool IsHarmless = wrapsOnlyInHugeArray(T, *Each, Claim.Value);
      if (!IsHarmless && (!Its || std::ranges::any_of(Rooms, Fails)))
        return {.Unchecked = Each};
      // Below the range lies the far end of a huge array, and a guard may be what keeps it out.
      for (const Polynomial &Room : Rooms) {
        if (Room.constant() || (IsHarmless && &Room == &Rooms.front()) ||
            T.provesByTypes(Its->Given, Room))
          continue;
        const auto Implies = [&](const Polynomial &Strong, const Polynomial &Weak) {
          return T.proves(Its->Given, Weak - Strong);
        };
        if (std::ranges::any_of(Result.Needed, [&](auto &Other) { return Implies(Other, Room); }))
          continue;
        std::erase_if(Result.Needed, [&](auto &Other) { return Implies(Room, Other); });
        if (Result.Needed.size() < MostChecks)
          Result.Needed.push_back(Room);
        else if (!IsHarmless)
          return {.Unchecked = Each};
      }
    }
  }
  return Result;
}

} // namespace acc2cuda
