"""Expressions, and the statements that change one element. Every value has the type unsigned."""

from dataclasses import replace

from datatypes import WITH_NANS
from dice import Dice
from places import Place, Route, Scope, Span, Use
from text import Lines, braced, plus, pragma, times
from wrapping import disguised, hashed


def position(dice: Dice, scope: Scope, span: Span, depth: int) -> str:
    if span.size == 1:
        return "0"
    fitting = [ordinal for ordinal in scope.ordinals if ordinal.count <= span.size]
    is_affine = scope.region.is_affine
    if scope.ordinals and span.size >= 4 and not is_affine and dice.wants("wrapping", 0.03):
        return hashed(dice, dice.choice(scope.ordinals), span.size).text
    if fitting and (dice.is_plain or dice.chance(0.75)):
        ordinal = fitting[-1] if dice.chance(0.6) else dice.choice(fitting)
        room = span.size - ordinal.count
        outer = [each for each in fitting if each != ordinal and each.count * ordinal.count
                 <= span.size]
        if outer and dice.chance(0.3):
            return plus(times(dice.choice(outer).text, ordinal.count), ordinal.text)
        if dice.chance(0.1):
            return f"{span.size - 1} - {ordinal.text}"
        if room >= ordinal.count and dice.chance(0.1):
            return times(ordinal.text, 2)
        return plus(ordinal.text, min(room, dice.choice([0, 0, 0, 1, 2])))
    if depth > 0 and not is_affine and dice.chance(0.1 if dice.is_plain else 0.6):
        return f"{value(dice, scope, depth - 1)} % {span.size}"
    return "0" if dice.chance(0.3) else str(dice.randrange(span.size))


def subscripts(dice: Dice, scope: Scope, place: Place, depth: int) -> list[str]:
    plain = [span.at(position(dice, scope, span, depth)) for span in place.spans]
    if place.use == Use.REDUCE and place.size == 1:
        # A clause that names one element must be spelt like the loop.
        return plain
    return [dice.optional(disguised(dice, scope, each), each) if dice.wants("wrapping", 0.04)
            else each for each in plain]


def route(dice: Dice, place: Place, routes: tuple[Route | None, ...],
          may_pun: bool = False) -> Route | None:
    usable = [each for each in routes if not each or (
        each.within in (None, place.spans) and (may_pun or not each.is_punned))]
    return dice.choice(usable or [None])


def spelt(dice: Dice, place: Place, way: Route | None, at: list[str]) -> str:
    return dice.optional(way.spell(way.form, at), place.named(at)) if way else place.named(at)


def element(dice: Dice, scope: Scope, place: Place, depth: int = 1) -> str:
    """An element to store to, with the place's own type."""
    return spelt(dice, place, route(dice, place, place.writers),
                 subscripts(dice, scope, place, depth))


def load(dice: Dice, scope: Scope, place: Place, depth: int = 1) -> str:
    way = route(dice, place, place.readers, may_pun=True)
    text = spelt(dice, place, way, subscripts(dice, scope, place, depth))
    return f"(unsigned){text}" if way and way.is_punned else place.type.load(text)


def value(dice: Dice, scope: Scope, depth: int = 2) -> str:
    readable = [place for place in scope.having(Use.OWN, Use.READ, Use.WATCH)
                if not place.is_overwritten or None not in place.readers]
    kind = dice.weighted({"load": 6 * bool(readable), "ordinal": 2 * bool(scope.ordinals),
                          "constant": 0.5, "binary": 5 * depth, "choice": 0.3 * depth})
    if kind == "load":
        place = readable[-1] if dice.chance(0.3) else dice.choice(readable)
        return load(dice, scope, place, depth)
    if kind == "ordinal":
        return f"(unsigned){dice.choice(scope.ordinals).text}"
    if kind == "constant":
        return f"{dice.randrange(1, 99)}u"
    left, right = value(dice, scope, depth - 1), value(dice, scope, depth - 1)
    if kind == "choice":
        return dice.optional(f"({condition(dice, scope)} ? {left} : {right})", left)
    both = f"({left} {dice.choice(['+', '+', '-', '^', '* 3 +'])} {right})"
    return dice.optional(dice.optional(both, left), right)


def condition(dice: Dice, scope: Scope) -> str:
    if scope.ordinals and dice.chance(0.3):
        ordinal = dice.choice(scope.ordinals)
        return f"{ordinal.text} {dice.choice(['<', '>=', '!='])} {dice.randrange(ordinal.count)}"
    return f"{value(dice, scope, 0)} % {dice.choice([2, 3, 5])} {dice.choice(['!=', '!=', '=='])} 0"


def assignment(dice: Dice, scope: Scope, place: Place, new: str) -> Lines:
    way, at = route(dice, place, place.writers, may_pun=True), subscripts(dice, scope, place, 1)
    if way and way.setter:
        return [way.spell(way.setter, at).replace("$", place.type.store(new)) + ";"]
    target = spelt(dice, place, way, at)
    if "+" in place.type.operators and not place.is_overwritten and dice.chance(0.35):
        return [f"{target} += {place.type.store(new)};"]
    if dice.chance(0.5 * (not place.is_overwritten or None not in place.readers)):
        old = spelt(dice, place, route(dice, place, place.readers), at)
        new = f"({place.type.load(old)} * 5 + {new})"
    return [f"{target} = {place.type.store(new)};"]


def operand(place: Place, operator: str, new: str) -> str:
    """Keeps products from reaching 0, and bitwise results from filling up, at once."""
    shaped = {"*": f"({new} | 1)", "|": f"(1u << {new} % 32)", "&": f"~(1u << {new} % 32)"}
    if place.type.blows_up:
        return f'({new} + __builtin_nan(""))'
    if operator in ("&&", "||"):
        return f"({new} % 64 {'!=' if operator == '&&' else '=='} 0)"
    if operator in ("max", "min") and not place.type.limit:
        return f"({place.type.name}){new}"
    return place.type.store(shaped.get(operator, new))


def accumulation(dice: Dice, scope: Scope, place: Place, new: str) -> Lines:
    target, operator = element(dice, scope, place), place.operator
    new = operand(place, operator, new)
    if operator in ("max", "min"):
        before = []
        if dice.chance(0.5):
            term = dice.name("term")
            before, new = [f"{place.type.name} {term} = {new};"], term
        beats = ">" if operator == "max" else "<"
        forms = [[f"{target} = {target} {beats} {new} ? {target} : {new};"],
                 [f"{target} = {new} {beats} {target} ? {new} : {target};"],
                 braced(f"if ({new} {beats} {target})", [f"{target} = {new};"])]
        lines = dice.choice(forms[:1] if place.type.blows_up else
                            forms[1:] if place.type == WITH_NANS else forms)
        return braced("", before + lines) if before else lines
    if operator in ("&&", "||") or dice.chance(0.3):
        return [f"{target} = {target} {operator} {new};"]
    return [f"{target} {operator}= {new};"]


def atomic_update(dice: Dice, scope: Scope, place: Place, new: str) -> Lines:
    target, operator = element(dice, scope, place), place.operator
    new = operand(place, operator, new)
    forms = [f"{target} {operator}= {new};", f"{target} = {target} {operator} {new};",
             f"{target} = {new} {operator} {target};"]
    if operator == "+":
        forms += [f"{target}++;", f"--{target};", f"{target} -= {new};", forms[0], forms[0]]
    return [pragma("atomic", dice.choice(["", "update"])), dice.choice(forms)]


def ticket(dice: Dice, place: Place) -> Lines:
    mine, counter = dice.name("ticket"), place.at("0")
    forms = [f"{mine} = {counter}++;", f"{mine} = {counter} += 3;",
             f"{{ {mine} = {counter}; {counter} += 1; }}",
             f"{{ --{counter}; {mine} = {counter}; }}"]
    return braced("", [f"unsigned {mine};", pragma("atomic capture"), dice.choice(forms),
                       pragma("atomic"), f"{place.at('1')} += {mine} * {mine};"])


def lone_atomic(dice: Dice, scope: Scope, place: Place, result: str) -> Lines:
    """Any atomic construct has one outcome on a place that no one else touches."""
    others = scope.apart_from(place)
    target, new = element(dice, others, place), place.type.store(value(dice, others, 1))
    clause, statement = dice.choice([
        ("read", f"{result} = {target};"), ("write", f"{target} = {new};"),
        ("capture", f"{{ {result} = {target}; {target} = {new}; }}"),
        ("capture", f"{result} = {target} = {new} - {target};")][:3 if place.type.limit else 4])
    return [f"{place.type.name} {result} = 0;", pragma("atomic", clause), statement]


def change(dice: Dice, scope: Scope, new: str = "") -> Lines:
    """Puts a value into some place, in the way that the place allows."""
    places = scope.having(Use.OWN, Use.REDUCE, Use.ATOMIC, Use.TICKET)
    if not places:
        return []
    place = dice.choice(places)
    may_be_atomic = "+" in place.type.operators and not place.type.ordered and place.is_shared
    if place.use == Use.OWN and not new and may_be_atomic and dice.wants("atomics", 0.1):
        others = scope.apart_from(place)
        return atomic_update(dice, others, place.used(Use.OWN, "+"), value(dice, others))
    new = new or value(dice, scope)
    if place.use == Use.REDUCE:
        return accumulation(dice, scope, place, new)
    if place.use == Use.ATOMIC:
        return atomic_update(dice, scope, place, new)
    if place.use == Use.TICKET:
        # Two statements with different steps would make the numbers depend on their order.
        scope.region.taken.add(place.name)
        return ticket(dice, place)
    return assignment(dice, scope, place, new)


def fill(dice: Dice, scope: Scope, place: Place) -> Lines:
    """Gives every element of a place a value, without reading it."""
    new = value(dice, scope.apart_from(place), 1)
    positions = [dice.name("k") if span.size > 1 else "0" for span in place.spans]
    indices = [(k, span.size) for k, span in zip(positions, place.spans) if span.size > 1]
    mixed = f"({' + '.join([new, *(k for k, _ in indices)])})" if indices else new
    lines = [f"{place.at(*positions)} = {place.type.store(mixed)};"]
    for index, size in reversed(indices):
        lines = braced(f"for (int {index} = 0; {index} < {size}; {index}++)", lines)
    levels = [level for level in scope.levels if level != "gang"]
    if indices and levels and "gang" not in scope.levels and dice.chance(0.5):
        lines.insert(0, pragma("loop", dice.choice(levels)))
    return lines


def observe(dice: Dice, scope: Scope, place: Place) -> Lines:
    """Lets a place that is about to go out of scope show in the program's results."""
    outer = replace(scope, places=tuple(each for each in scope.places if each.name != place.name))
    return change(dice, outer, load(dice, outer, place))
