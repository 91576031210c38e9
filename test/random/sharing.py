"""Divides the places of a scope among the iterations of a loop."""

from dataclasses import dataclass, field, replace

from places import UNSIGNED, Ordinal, Place, Scope, Use
from text import Dice

# The most elements that a private copy or a reduction has.
SMALL = 80


@dataclass(frozen=True)
class Terms:
    """What kind of loop it is."""

    # Its directive says or implies that the iterations are independent.
    is_promised: bool
    has_directive: bool
    # Its only level is gang, so a gang runs its iterations in order.
    is_gang_only: bool = False
    # If it is part of a combined construct, the variables that the other clauses name.
    listed: frozenset[str] | None = None


@dataclass
class Division:
    places: list[Place] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    # Each iteration must fill these before it reads them.
    unset: list[Place] = field(default_factory=list)
    # A clause protects these from the loop.
    private: list[Place] = field(default_factory=list)
    # The loop leaves these with no certain value.
    spoilt: list[Place] = field(default_factory=list)


def part(dice: Dice, place: Place, ordinals: list[Ordinal], overlap: int = 0) -> Place | None:
    """The elements that belong to one iteration, if there are enough to go round."""
    for ordinal in dice.sample(ordinals, len(ordinals)) if dice.chance(0.2) else ordinals:
        fitting = [dimension for dimension, span in enumerate(place.spans)
                   if span.size >= ordinal.count + overlap]
        if not fitting:
            return None
        dimension = dice.choice(fitting)
        span = place.spans[dimension]
        if overlap or dice.chance(0.6):
            span = span.block(ordinal.text, ordinal.count, overlap)
        else:
            span = span.cycle(ordinal.text, ordinal.count)
        place = place.narrowed(dimension, span)
    return place


class Divider:
    def __init__(self, dice: Dice, scope: Scope, ordinals: list[Ordinal], terms: Terms) -> None:
        self.dice, self.scope, self.ordinals, self.terms = dice, scope, ordinals, terms
        self.result = Division()
        # Each gang takes some of the iterations, and has its own copy of what it owns.
        self.splits_gangs = scope.is_redundant and terms.is_promised

    def reduce(self, place: Place, operator: str, needs_clause: bool = True) -> None:
        self.result.places.append(place.used(Use.REDUCE, operator))
        if self.terms.has_directive and needs_clause:
            self.result.clauses.append(f"reduction({operator}:{place.operand})")

    def share_atomically(self, place: Place) -> None:
        operators = [each for each in place.type.operators if each in ("+", "*", "^", "|", "&")]
        if place.type == UNSIGNED and len(place.spans) == 1 < place.size and self.dice.chance(0.3):
            self.result.places.append(place.used(Use.TICKET))
        elif operators:
            self.result.places.append(place.used(Use.ATOMIC, self.dice.choice(operators)))

    def take_reserved(self, place: Place) -> None:
        dice = self.dice
        mine = part(dice, place, self.ordinals)
        if not self.splits_gangs:
            # No barrier keeps the gangs in the same iteration.
            is_combined = not place.spans or place.operator
            self.result.places += [place] if is_combined else [mine] if mine else []
            return
        if dice.chance(0.1):
            return
        if place.operator:
            self.reduce(place, place.operator, not self.terms.is_gang_only or dice.chance(0.7))
        elif mine and dice.chance(0.85):
            self.result.places.append(mine.used(Use.OWN))
        elif (place.operand and place.size <= SMALL and not self.scope.region.has_gang_grid
              and dice.chance(0.7)):
            self.reduce(place, dice.choice(place.type.operators))
        else:
            self.share_atomically(place)

    def divide_owned(self, place: Place) -> None:
        dice, terms, result = self.dice, self.terms, self.result
        in_kernels = self.scope.region.construct == "kernels"
        mine = part(dice, place, self.ordinals)
        is_named = bool(place.operand) and place.size <= SMALL
        is_element = bool(place.spans) and place.size == 1 and "gang" not in self.scope.levels
        may_combine = not self.splits_gangs
        may_be_scratch = not terms.is_promised or not place.is_shared and (
            not place.spans or terms.is_gang_only and self.splits_gangs)
        # A combined construct reduces into the program's variable. Within any other but kernels,
        # that has no certain value until the region ends.
        is_combined = terms.listed is not None
        may_reduce = in_kernels or place.is_shared == is_combined and not place.is_implicit
        may_hide = terms.has_directive and place.name not in (terms.listed or ())
        in_order = not terms.is_promised
        way = dice.weighted({
            "part": 12 * (mine is not None and may_combine),
            "read": 2,
            "reduce": 4 * (is_named and may_combine and may_reduce),
            "reduce element": 1 * (is_element and not is_named and terms.is_promised),
            "atomic": 1 * may_combine,
            "private": 2 * (is_named and may_hide),
            "scratch": 1 * (is_named and may_be_scratch),
            "carry": (1 if in_kernels else 8) * in_order,
            "overlap": 1 * (in_order and mine is not None),
        })
        if way == "part" and mine:
            result.places.append(mine)
        elif way == "read" or way == "atomic" and place.is_temporary:
            result.places.append(place.used(Use.READ))
        elif way == "reduce":
            self.reduce(place, dice.choice(place.type.operators))
        elif way == "reduce element":
            self.reduce(replace(place, operand=place.first()), dice.choice(place.type.operators))
        elif way == "atomic":
            self.share_atomically(place)
        elif way == "private":
            result.clauses.append(f"private({place.operand})")
            result.private.append(place)
            result.unset.append(replace(place, is_shared=False, is_implicit=False))
        elif way == "scratch":
            is_temporary = place.is_temporary or terms.is_promised
            result.unset.append(replace(place, is_temporary=is_temporary))
            result.spoilt += [place] * terms.is_promised
        elif way == "overlap":
            result.places.append(part(dice, place, self.ordinals, overlap=1) or place)
        else:
            result.places.append(place)

    def divide(self) -> Division:
        for place in self.scope.having(*Use):
            if place.use == Use.RESERVED:
                self.take_reserved(place)
            elif place.use == Use.OWN:
                self.divide_owned(place)
            elif place.use != Use.READ and self.splits_gangs:
                continue
            elif place.use != Use.REDUCE:
                self.result.places.append(place)
            elif not place.operand:
                # An alias has no name for a clause.
                self.result.places += [place] * (not self.terms.has_directive)
            elif self.dice.chance(0.8):
                self.reduce(place, place.operator)
        return self.result
