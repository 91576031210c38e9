"""The many ways to write a loop that runs a given number of times at most."""

from dataclasses import dataclass

from dice import Dice
from expressions import value
from places import Ordinal, Place, Scope, Use
from text import Lines, plus, times

TRIPS = [1, 2, 3, 3, 4, 5, 7, 8, 13, 17, 20, 31, 32, 33, 40, 64, 70, 130, 300]


@dataclass(frozen=True)
class Header:
    text: str
    ordinal: Ordinal
    # Declarations that go before the loop.
    setup: Lines
    # The index, if it outlives the loop.
    survivor: str = ""


def trip_count(dice: Dice, scope: Scope, most: int) -> tuple[str, Lines, int | None]:
    """An expression, the declarations that it needs, and its value if that is always the same."""
    outer = [ordinal for ordinal in scope.ordinals if ordinal.count <= most]
    rare = 0 if scope.region.is_affine else 0.1 if scope.region.depth else 0.5
    kind = dice.weighted({"constant": 4, "hidden": 5 * (scope.region.construct != "routine"),
                          "triangular": 3 * rare * bool(outer), "data": rare, "loaded": rare / 2})
    if kind == "hidden":
        trips = 0 if dice.chance(0.04) else most
        return dice.hidden(trips), [], trips
    if kind == "triangular":
        return f"(int){dice.choice(outer).text}", [], None
    if kind == "data":
        name = dice.name("n")
        return name, [f"int {name} = {value(dice, scope, 0)} % {most + 1};"], None
    if kind == "loaded":
        places = tuple(place for place in scope.having(Use.READ) if not place.is_call)
        steady = Scope(scope.region, places, ordinals=scope.ordinals)
        return f"(int)({value(dice, steady, 0)} % {most + 1})", [], None
    return str(most), [], most


def ragged_header(dice: Dice, scope: Scope, most: int) -> Header:
    """Both bounds come from data, as for a row of a sparse matrix."""
    index, first, end = dice.name("i"), dice.name("n"), dice.name("n")
    return Header(f"for (int {index} = {first}; {index} < {end}; {index}++)", Ordinal(index, most),
                  [f"int {first} = {value(dice, scope, 0)} % 3;",
                   f"int {end} = {value(dice, scope, 0)} % {most + 1};"])


def pointer_header(dice: Dice, place: Place, most: int) -> Header:
    index, start = dice.name("i"), f"&{place.first()}"
    return Header(f"for (const {place.type.name} *{index} = {start}; {index} < {start} + {most}; "
                  f"{index}++)", Ordinal(f"(int)({index} - {start})", most), [])


def counted_header(dice: Dice, scope: Scope, most: int) -> Header:
    trips, setup, known = trip_count(dice, scope, most)
    index = dice.name("i")
    kind = dice.weighted({"int": 10, "long": 1, "unsigned": 1, "size_t": 1,
                          "short": 0.5 * (not scope.region.is_affine)})
    is_signed = kind in ("int", "long", "short")
    low = dice.weighted({0: 6, 1: 2, 5: 1, -3: is_signed})
    size = dice.weighted({1: 30 if dice.is_plain else 8, 2: 1, 3: 1})
    size = 1 if scope.region.is_affine else size
    is_hidden = size > 1 and scope.region.construct != "routine" and dice.chance(0.3)
    step = dice.hidden(size) if is_hidden else str(size)
    goes_down = dice.chance(0.15)
    if goes_down and not is_signed:
        low += size
    end = plus(times(trips, step), low)

    if goes_down:
        first, sign = f"{end} - {step}", "-"
        tests = [f"{index} >= {low}", f"{index} > {low - 1}", f"{low} <= {index}"]
    else:
        first, sign = str(low), "+"
        tests = [f"{index} < {end}"] * 5 + [f"{end} > {index}"]
        tests += [f"{index} <= {end} - 1"] * (is_signed or low > 0)
        tests += [f"{index} != {end}"] * (size == 1 and dice.chance(0.3))
    steps = [f"{index} {sign}= {step}", f"{index} = {index} {sign} {step}"]
    steps += [f"{index}{sign * 2}", f"{sign * 2}{index}"] * 4 * (size == 1)

    start, survivor = f"{kind} {index} = {first}", ""
    if scope.region.construct != "routine" and dice.chance(0.15):
        dice.locals.append(f"{kind} {index};")
        start, survivor = f"{index} = {first}", index
    ordinal = index if low == 0 else f"({index} {'-' if low > 0 else '+'} {abs(low)})"
    if size > 1:
        ordinal = f"({ordinal} / {step})"
    comment = "" if known is None else f" /* {known} trips */"
    return Header(f"for ({start}; {dice.choice(tests)}; {dice.choice(steps)}){comment}",
                  Ordinal(ordinal, most), setup, survivor)


def header(dice: Dice, scope: Scope, most: int) -> Header:
    if scope.region.is_affine:
        return counted_header(dice, scope, most)
    arrays = [place for place in scope.having(Use.READ)
              if place.is_contiguous and place.size >= most]
    if arrays and dice.chance(0.01 if dice.is_plain else 0.04):
        return pointer_header(dice, dice.choice(arrays), most)
    if scope.ordinals and dice.chance(0.03 if dice.is_plain else 0.08):
        return ragged_header(dice, scope, most)
    return counted_header(dice, scope, most)


def headers(dice: Dice, scope: Scope, count: int) -> list[Header]:
    """A rectangular nest, mostly short enough for each iteration to have a place to write."""
    if sides := scope.region.sides[len(scope.ordinals):][:count]:
        return [counted_header(dice, scope, side) for side in sides]
    sizes = [place.size for place in scope.having(Use.OWN, Use.RESERVED) if place.size > 1]
    room = min(scope.work, max(sizes)) if sizes and dice.chance(0.85) else scope.work
    result = []
    for left in reversed(range(count)):
        fitting = [trips for trips in TRIPS if trips <= max(1, room >> left)]
        # A short loop leaves room for the loops in it.
        most = (max if scope.is_innermost(count - left) else min)(
            dice.choices(fitting, k=dice.randint(1, 2) if scope.region.depth or room > 300 else 1))
        result.append(header(dice, scope, most))
        room //= most
    return result
