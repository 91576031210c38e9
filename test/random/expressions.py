"""Expressions, and the statements that change one element. Every value has the type unsigned."""

from dataclasses import replace

from places import Place, Scope, Span, Use
from text import Dice, Lines, braced, plus, pragma, times


def position(dice: Dice, scope: Scope, span: Span, depth: int) -> str:
    if span.size == 1:
        return "0"
    fitting = [ordinal for ordinal in scope.ordinals if ordinal.count <= span.size]
    if fitting and (dice.is_plain or dice.chance(0.75)):
        ordinal = fitting[-1] if dice.chance(0.6) else dice.choice(fitting)
        room = span.size - ordinal.count
        if dice.chance(0.1):
            return f"{span.size - 1} - {ordinal.text}"
        if room >= ordinal.count and dice.chance(0.1):
            return times(ordinal.text, 2)
        return plus(ordinal.text, min(room, dice.choice([0, 0, 0, 1, 2])))
    if depth > 0 and dice.chance(0.1 if dice.is_plain else 0.6):
        return f"{value(dice, scope, depth - 1)} % {span.size}"
    return str(dice.randrange(span.size))


def element(dice: Dice, scope: Scope, place: Place, depth: int = 1) -> str:
    return place.at(*(position(dice, scope, span, depth) for span in place.spans))


def value(dice: Dice, scope: Scope, depth: int = 2) -> str:
    readable = scope.having(Use.OWN, Use.READ)
    kind = dice.weighted({"load": 6 * bool(readable), "ordinal": 2 * bool(scope.ordinals),
                          "constant": 0.5, "binary": 5 * depth, "choice": 0.3 * depth})
    if kind == "load":
        place = readable[-1] if dice.chance(0.3) else dice.choice(readable)
        return place.type.load(element(dice, scope, place, depth))
    if kind == "ordinal":
        return f"(unsigned){dice.choice(scope.ordinals).text}"
    if kind == "constant":
        return f"{dice.randrange(1, 99)}u"
    left, right = value(dice, scope, depth - 1), value(dice, scope, depth - 1)
    if kind == "choice":
        return f"({condition(dice, scope)} ? {left} : {right})"
    return f"({left} {dice.choice(['+', '+', '-', '^', '* 3 +'])} {right})"


def condition(dice: Dice, scope: Scope) -> str:
    if scope.ordinals and dice.chance(0.3):
        ordinal = dice.choice(scope.ordinals)
        return f"{ordinal.text} {dice.choice(['<', '>=', '!='])} {dice.randrange(ordinal.count)}"
    return f"{value(dice, scope, 0)} % {dice.choice([2, 3, 5])} {dice.choice(['!=', '!=', '=='])} 0"


def assignment(dice: Dice, scope: Scope, place: Place, new: str) -> Lines:
    target = element(dice, scope, place)
    if "+" in place.type.operators and dice.chance(0.4):
        return [f"{target} += {place.type.store(new)};"]
    if dice.chance(0.6):
        new = f"({place.type.load(target)} * 5 + {new})"
    return [f"{target} = {place.type.store(new)};"]


def operand(place: Place, operator: str, new: str) -> str:
    """Keeps products from reaching 0, and bitwise results from filling up, at once."""
    shaped = {"*": f"({new} | 1)", "|": f"(1u << {new} % 32)", "&": f"~(1u << {new} % 32)"}
    if operator in ("&&", "||"):
        return f"({new} % 64 {'!=' if operator == '&&' else '=='} 0)"
    if operator in ("max", "min") and not place.type.limit:
        return f"({place.type.name}){new}"
    return place.type.store(shaped.get(operator, new))


def accumulation(dice: Dice, scope: Scope, place: Place, new: str) -> Lines:
    target, operator = element(dice, scope, place), place.operator
    new = operand(place, operator, new)
    if operator in ("max", "min"):
        beats = f"{new} {'>' if operator == 'max' else '<'} {target}"
        return dice.choice([[f"{target} = {beats} ? {new} : {target};"],
                            braced(f"if ({beats})", [f"{target} = {new};"])])
    if operator in ("&&", "||") or dice.chance(0.3):
        return [f"{target} = {target} {operator} {new};"]
    return [f"{target} {operator}= {new};"]


def atomic_update(dice: Dice, scope: Scope, place: Place, new: str) -> Lines:
    target, operator = element(dice, scope, place), place.operator
    new = operand(place, operator, new)
    forms = [f"{target} {operator}= {new};", f"{target} = {target} {operator} {new};",
             f"{target} = {new} {operator} {target};"]
    if operator == "+":
        forms += [f"{target}++;", f"--{target};", f"{target} -= {new};"]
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
    others = scope.without(place)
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
    new = value(dice, scope.without(place), 1)
    indices = [dice.name("k") for _ in place.spans]
    mixed = f"({' + '.join([new, *indices])})" if indices else new
    lines = [f"{place.at(*indices)} = {place.type.store(mixed)};"]
    for index, span in reversed(list(zip(indices, place.spans))):
        lines = braced(f"for (int {index} = 0; {index} < {span.size}; {index}++)", lines)
    levels = [level for level in scope.levels if level != "gang"]
    if indices and levels and "gang" not in scope.levels and dice.chance(0.5):
        lines.insert(0, pragma("loop", dice.choice(levels)))
    return lines


def observe(dice: Dice, scope: Scope, place: Place) -> Lines:
    """Lets a place that is about to go out of scope show in the program's results."""
    outer = replace(scope, places=tuple(each for each in scope.places if each.name != place.name))
    return change(dice, outer, place.type.load(element(dice, outer, place)))
