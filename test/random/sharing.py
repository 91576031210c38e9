"""Divides the places of a scope among the iterations of a loop."""

from dataclasses import dataclass, field, replace

from datatypes import UNSIGNED
from dice import Dice
from places import Ordinal, Place, Scope, Span, Use
from text import Lines, plus, times
from wrapping import hashed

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
    # The translator may find reductions in it, and regroup their terms.
    is_auto: bool = False


@dataclass
class Division:
    places: list[Place] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    # Declarations that open the body.
    setup: Lines = field(default_factory=list)
    # Each iteration must fill these before it reads them.
    unset: list[Place] = field(default_factory=list)
    # A clause protects these from the loop.
    private: list[Place] = field(default_factory=list)
    # The loop leaves these with no certain value.
    spoilt: list[Place] = field(default_factory=list)


def part(dice: Dice, place: Place, ordinals: list[Ordinal], is_last: bool,
         overlap: int = 0) -> Place | None:
    """The elements that belong to one iteration, if there are enough to go round.

    If no loop is to follow these, one element will do.
    """
    if is_last and len(place.spans) == 1 and (place.is_overwritten or dice.chance(0.6)):
        text, count = "0", 1
        for ordinal in ordinals:
            text, count = plus(times(text, ordinal.count), ordinal.text), count * ordinal.count
        return place.narrowed(0, Span(1, place.spans[0].at(text))) if count <= place.size else None
    for ordinal in dice.sample(ordinals, len(ordinals)) if dice.chance(0.2) else ordinals:
        fitting = [dimension for dimension, span in enumerate(place.spans)
                   if span.size >= ordinal.count + overlap]
        if not fitting:
            return None
        dimension = dice.choice(fitting)
        span = place.spans[dimension]
        if overlap or dice.chance(0.5):
            span = span.block(ordinal.text, ordinal.count, overlap)
        else:
            span = span.cycle(ordinal.text, ordinal.count)
        place = place.narrowed(dimension, span)
    return place


class Divider:
    def __init__(self, dice: Dice, scope: Scope, ordinals: list[Ordinal], terms: Terms) -> None:
        self.dice, self.scope, self.ordinals, self.terms = dice, scope, ordinals, terms
        self.result = Division()
        self.has_several_outputs = len(scope.having(Use.OWN, Use.RESERVED)) > 1
        self.atomic_odds = 0.1 if scope.region.sides else (1 + dice.likes("atomics")) / 2
        self.is_last = scope.is_innermost(len(ordinals))
        # Each gang takes some of the iterations, and has its own copy of what it owns.
        self.splits_gangs = scope.is_redundant and terms.is_promised

    def reduce(self, place: Place, operator: str, needs_clause: bool = True) -> None:
        if self.terms.has_directive and needs_clause:
            self.result.clauses.append(f"reduction({operator}:{place.operand})")
            place = place.copied()
        self.result.places.append(place.used(Use.REDUCE, operator))

    def share_atomically(self, place: Place) -> None:
        operators = [each for each in place.type.operators if each in ("+", "*", "^", "|", "&")]
        if place.type == UNSIGNED and len(place.spans) == 1 < place.size and self.dice.chance(0.15):
            self.result.places.append(place.used(Use.TICKET))
        elif operators and not place.type.ordered:
            self.result.places.append(place.used(Use.ATOMIC, self.dice.choice(
                operators[:1] if self.dice.chance(0.6) else operators)))

    def give(self, mine: Place) -> None:
        is_filled = mine.is_overwritten and mine.size == 1 and self.dice.chance(0.6)
        (self.result.unset if is_filled else self.result.places).append(mine)

    def take_reserved(self, place: Place) -> None:
        dice = self.dice
        mine = part(dice, place, self.ordinals, self.is_last)
        if not self.splits_gangs:
            # No barrier keeps the gangs in the same iteration.
            is_combined = not place.spans or place.operator
            self.result.places += [place] if is_combined else [mine] if mine else []
            return
        if self.has_several_outputs and dice.chance(0.1):
            return
        if place.operator:
            self.reduce(place, place.operator, not self.terms.is_gang_only or dice.chance(0.7))
        elif mine and not dice.chance(self.atomic_odds / 8):
            self.give(mine.used(Use.OWN))
        elif (place.operand and place.size <= SMALL and not self.scope.region.has_gang_grid
              and not place.type.ordered and dice.chance(0.7)):
            self.reduce(place, dice.choice(place.type.operators))
        else:
            self.share_atomically(place)

    def scattered(self, place: Place) -> Place:
        """A part that a hash chooses, and that several iterations may therefore have."""
        dice, span = self.dice, place.spans[0]
        bucket = hashed(dice, dice.choice(self.ordinals), span.size, self.result.setup)
        if dice.chance(0.6):
            return place.narrowed(0, Span(1, span.at(bucket.text)))
        return place.narrowed(0, span.block(bucket.text, bucket.count))

    def divide_owned(self, place: Place) -> None:
        dice, terms, result = self.dice, self.terms, self.result
        if place.type.needs_order and terms.is_auto:
            result.places.append(place.used(Use.READ))
            return
        in_kernels = self.scope.region.construct == "kernels"
        mine = part(dice, place, self.ordinals, self.is_last)
        is_named = bool(place.operand) and place.size <= SMALL
        is_element = bool(place.spans) and place.size == 1 and "gang" not in self.scope.levels
        # A loop in a routine may not reduce into a global.
        is_element &= not (place.global_name and self.scope.region.construct == "routine")
        may_combine = not self.splits_gangs
        is_unreached = not place.is_shared and not place.has_aliases
        may_be_scratch = not terms.is_promised or is_unreached and (
            not place.spans or terms.is_gang_only and self.splits_gangs)
        # A combined construct reduces into the program's variable. Within any other but kernels,
        # that has no certain value until the region ends.
        is_combined = terms.listed is not None
        may_reduce = in_kernels or place.is_shared == is_combined and not place.is_implicit
        may_reduce = may_reduce and is_named and not place.type.ordered
        # No two threads have the same copy, so it stays firstprivate and the result is dropped.
        may_discard = place.is_implicit and not place.has_aliases and terms.is_promised and (
            self.scope.region.is_one_thread or terms.is_gang_only and self.splits_gangs)
        may_hide = terms.has_directive and place.name not in (terms.listed or ())
        in_order = not terms.is_promised
        rare = 0.3 if self.scope.region.depth else 1
        way = dice.weighted({
            "part": 12 * (mine is not None and may_combine),
            "read": 2 if self.has_several_outputs else 0.1,
            "reduce": (12 if place.type.ordered else 4) * (
                place.size <= SMALL and may_combine
                and (may_reduce if terms.has_directive else in_order)),
            "discard": 4 * dice.likes("unlisted") * may_discard,
            "reduce element": 1 * (is_element and not is_named and terms.is_promised
                                   and not place.type.ordered),
            "atomic": self.atomic_odds * may_combine,
            "private": 2 * rare * (is_named and may_hide),
            "scratch": 2 * (is_named and may_be_scratch),
            "carry": (rare if in_kernels else 8) * in_order,
            "overlap": rare * (in_order and mine is not None),
            "watch": 1.5 * dice.likes("watching") * (in_order and mine is not None),
            "scatter": 2 * dice.likes("wrapping") * (
                in_order and bool(place.spans) and place.spans[0].size >= 4
                and not self.scope.region.is_affine),
        })
        if way == "part" and mine:
            self.give(mine)
        elif way == "watch" and mine:
            result.places += [mine, place.used(Use.WATCH)]
        elif way == "scatter":
            result.places.append(self.scattered(place))
        elif way == "discard":
            self.reduce(replace(place, operand=""), dice.choice(place.type.operators), False)
            result.private.append(place)
            result.spoilt.append(place)
        elif way == "read" or way == "atomic" and place.is_temporary:
            result.places.append(place.used(Use.READ))
        elif way == "reduce":
            self.reduce(place if may_reduce else replace(place, operand=""),
                        dice.choice(place.type.operators))
        elif way == "reduce element":
            self.reduce(replace(place, operand=place.first()), dice.choice(place.type.operators))
        elif way == "atomic":
            self.share_atomically(place)
        elif way == "private":
            result.clauses.append(f"private({place.operand})")
            result.private.append(place)
            result.unset.append(replace(place.copied(), is_shared=False, is_implicit=False))
        elif way == "scratch":
            is_temporary = place.is_temporary or terms.is_promised
            result.unset.append(replace(place, is_temporary=is_temporary))
            result.spoilt += [place] * terms.is_promised
        elif way == "overlap":
            result.places.append(part(dice, place, self.ordinals, False, overlap=1) or place)
        else:
            result.places.append(place)

    def divide(self) -> Division:
        for place in self.scope.having(*Use):
            if place.use == Use.RESERVED:
                self.take_reserved(place)
            elif place.use == Use.OWN:
                self.divide_owned(place)
            elif place.use == Use.SCRATCH:
                self.result.unset += [place.used(Use.OWN)] * (not self.terms.is_promised)
            elif place.use == Use.WATCH:
                self.result.places += [place] * (not self.terms.is_promised)
            elif place.use != Use.READ and self.splits_gangs:
                continue
            elif place.use != Use.REDUCE:
                self.result.places.append(place)
            elif not place.operand:
                # No clause can name it, or none may.
                self.result.places += [place] * (not self.terms.has_directive)
            elif self.dice.chance(0.8):
                self.reduce(place, place.operator)
        return self.result
