"""The statements of a compute construct or a routine: loops, control flow, variables and calls."""

import math
from dataclasses import dataclass, replace

from expressions import change, condition, element, fill, lone_atomic, observe, value
from headers import Header, headers
from places import TYPES, UNSIGNED, Ordinal, Place, Region, Scope, Span, Use, keeping
from sharing import Divider, Terms
from text import Dice, Lines, braced, indented, pragma

LEVELS = ("gang", "worker", "vector")


@dataclass(frozen=True)
class Loop:
    """A loop in parts, so that its directive can join that of a compute construct."""

    setup: Lines
    # None if it has no directive.
    clauses: list[str] | None
    code: Lines
    private: list[Place]
    spoilt: list[Place]
    # An index whose last value may be read.
    survivor: str


def choose_levels(dice: Dice, scope: Scope) -> tuple[list[str], tuple[str, ...]]:
    """The levels that an independent loop names, and those left for its body."""
    odds = {"gang": 0.7, "worker": 0.5, "vector": 0.8} if "gang" not in scope.levels else {
        "gang": 0.7, "worker": 0.15, "vector": 0.2}
    named = [level for level in scope.levels if dice.chance(odds[level])]
    if "worker" in named and "gang" not in named and dice.chance(0.6):
        named = ["worker"]
    if scope.region.construct == "routine" and (not named or scope.is_redundant):
        named = [scope.levels[0], *(level for level in named if level != scope.levels[0])]
    # The outermost independent loop of a construct is a gang loop, whether it says so or not.
    last = LEVELS.index(named[-1]) if named else 0
    return named, tuple(level for level in scope.levels if LEVELS.index(level) > last)


def spell_level(dice: Dice, scope: Scope, level: str) -> str:
    if level == "gang" and dice.chance(0.1):
        return f"gang(static:{dice.choice(['*', '1', '3'])})"
    if scope.region.construct == "kernels" and scope.region.may_size and dice.chance(0.2):
        return f"{level}({dice.choice([2, 3, 8] if level != 'vector' else [8, 32, 48, 64])})"
    return level


def cache(dice: Dice, scope: Scope, ordinal: Ordinal) -> tuple[Lines, Scope]:
    """Confines the reads of an array to a window that slides with the loop."""
    arrays = [place for place in scope.having(Use.READ)
              if place.is_contiguous and place.size >= ordinal.count + 2]
    if not arrays:
        return [], scope
    array = dice.choice(arrays)
    window = Span(3, array.spans[0].at(ordinal.text))
    return ([pragma(f"cache({array.name}[{window.offset}:3])")],
            scope.without(array).adding(array.narrowed(0, window)))


def nested(dice: Dice, nest: list[Header], between: Lines, body: Lines) -> Lines:
    """between goes before the innermost loop."""
    code = [*between, *braced(nest[-1].text, body)]
    for each in reversed(nest[:-1]):
        needs_braces = bool(between) or dice.chance(0.5)
        code = braced(each.text, code) if needs_braces else [each.text, *indented(code)]
    return code


def loop(dice: Dice, scope: Scope, listed: frozenset[str] | None = None) -> Loop:
    """listed is given for the loop of a combined construct."""
    region = scope.region
    in_kernels = region.construct == "kernels"
    may_promise = region.may_promise and (bool(scope.levels) or region.construct != "routine")
    kind = dice.weighted({
        "promised": may_promise * (3 if in_kernels else 12 if scope.levels else 1),
        "plain": (listed is None) * (6 if in_kernels else 3),
        "seq": 0.7, "auto": 1.0 * (not scope.is_redundant)})
    clauses, levels, named = [kind], scope.levels, list[str]()
    if kind == "promised":
        named, levels = choose_levels(dice, scope)
        clauses = [spell_level(dice, scope, level) for level in named]
        clauses += ["independent"] * (in_kernels or dice.chance(0.1))
    elif kind == "auto" and in_kernels and dice.chance(0.5):
        clauses = []
    terms = Terms(kind == "promised", kind != "plain", named == ["gang"], listed)

    is_grid = region.has_gang_grid and scope.is_redundant and terms.is_promised
    depth = dice.weighted({1: 20, 2: 15 if dice.is_plain else 5, 3: 2, 4: 0.5})
    nest = headers(dice, scope, 2 if is_grid else depth)
    ordinals = [each.ordinal for each in nest]
    division = Divider(dice, scope, ordinals, terms).divide()
    between: Lines = []
    if is_grid:
        between = [pragma("loop", *["gang"] * ("gang" not in named), *clauses, *division.clauses)]
        clauses, division.clauses = ["gang(dim:2)"], []
    elif 1 < len(nest) < 4 and terms.is_promised and dice.chance(0.25):
        clauses.append(f"tile({', '.join(dice.choice(['*', '2', '4', '7']) for _ in nest)})")
        # The loops within a tile take the inner levels.
        levels = levels if named == ["gang"] else ()
    elif len(nest) > 1:
        if dice.chance(0.15):
            shared = Place(dice.name("t"), UNSIGNED, use=Use.READ)
            between = [f"const unsigned {shared.name} = 3 * {ordinals[0].text};"]
            division.places.append(shared)
        clauses.append(f"collapse({'force:' * bool(between)}{len(nest)})")

    jumps = ["continue"]
    if kind == "plain" and dice.chance(0.2 if in_kernels else 1):
        jumps += ["break", *scope.jumps]
    inner = Scope(region, tuple(division.places), levels,
                  scope.is_redundant and not terms.is_promised, (*scope.ordinals, *ordinals),
                  scope.work // math.prod(each.count for each in ordinals), tuple(jumps))
    body: Lines = []
    if terms.is_promised and dice.chance(0.08):
        body, inner = cache(dice, inner, ordinals[-1])
    for place in division.unset:
        body += fill(dice, inner, place)
        inner = inner.adding(place)
    body += block(dice, inner, must_change=True)
    if scope.is_redundant and terms.is_promised:
        given = {place.name for place in division.places}
        region.taken |= {place.name for place in scope.having(Use.RESERVED)} & given

    return Loop([line for each in nest for line in each.setup],
                clauses + division.clauses if terms.has_directive else None,
                nested(dice, nest, between, body), division.private, division.spoilt,
                "" if terms.has_directive else nest[0].survivor)


def for_statement(dice: Dice, scope: Scope) -> Lines:
    made = loop(dice, scope)
    directive = [] if made.clauses is None else [pragma("loop", *made.clauses)]
    lines = made.setup + keeping(made.private, directive + made.code)
    for place in made.spoilt:
        lines += fill(dice, scope.without(*made.spoilt), place)
    if made.survivor and dice.chance(0.5):
        lines += change(dice, scope, f"(unsigned){made.survivor}")
    return lines


def while_statement(dice: Dice, scope: Scope) -> Lines:
    left, most = dice.name("left"), min(3, scope.work)
    start = f"int {left} = {value(dice, scope, 0)} % {most} + 1;"
    inner = replace(scope.without(*scope.having(Use.RESERVED)), work=scope.work // most,
                    ordinals=(*scope.ordinals, Ordinal(left, most)),
                    jumps=(*scope.jumps, "break", "continue"))
    body = [f"{left}--;", *block(dice, inner)]
    if dice.chance(0.5):
        return [start, *braced(f"while ({left} > 0)", body)]
    return [start, *braced("do", body, f" while ({left} > 0);")]


def if_statement(dice: Dice, scope: Scope) -> Lines:
    lines = braced(f"if ({condition(dice, scope)})", block(dice, scope))
    if dice.chance(0.4):
        lines[-1:] = braced("} else", block(dice, scope))
    return lines


def switch_statement(dice: Dice, scope: Scope) -> Lines:
    inner = replace(scope, jumps=(*scope.jumps, "break"))
    body: Lines = []
    for label in dice.sample(["case 0:", "case 1:", "default:"], dice.randint(2, 3)):
        body += braced(label, block(dice, inner)) + ["break;"] * dice.chance(0.7)
    return braced(f"switch ({value(dice, scope, 1)} % 3)", body)


def skipped_block(dice: Dice, scope: Scope) -> Lines:
    label = dice.name("skip")
    jump = f"goto {label}"
    inner = replace(scope, jumps=(*scope.jumps, jump))
    body = [f"if ({condition(dice, scope)})", f"  {jump};", *braced("", block(dice, inner))]
    return braced("", [*body, f"{label}:;"])


def jump_statement(dice: Dice, scope: Scope) -> Lines:
    jump = dice.choice(scope.jumps)
    if jump == "return":
        jump += f" {value(dice, scope, 1)}"
    before = change(dice, scope) if dice.chance(0.4) else []
    return braced(f"if ({condition(dice, scope)})", [*before, f"{jump};"])


def aliased_block(dice: Dice, scope: Scope) -> Lines:
    """Reaches a place through a local pointer or reference."""
    places = [place for place in scope.having(Use.OWN, Use.READ)
              if place.is_contiguous or not place.spans]
    if not places:
        return []
    place, name = dice.choice(places), dice.name("p")
    kind = f"{'const ' * (place.use == Use.READ)}{place.type.name}"
    if dice.is_cxx and place.size == 1:
        declaration, spans = f"{kind} &{name} = {place.first()};", tuple[Span, ...]()
    else:
        declaration, spans = f"{kind} *{name} = &{place.first()};", (Span(place.size),)
    alias = replace(place, name=name, spans=spans, operand="")
    return braced("", [declaration, *block(dice, scope.without(place).adding(alias))])


def routine(dice: Dice, scope: Scope, level: str, parameters: list[Place]) -> str:
    """Defines a routine, and returns its name."""
    name = dice.global_name("routine")
    levels = LEVELS[LEVELS.index(level):] if level != "seq" else ()
    region = Region("routine", dice.randint(2, 6), scope.region.may_promise)
    inner = Scope(region, (*parameters, Place("x", UNSIGNED, operand="x")), levels, level == "gang",
                  work=scope.work, jumps=("return",))
    body = block(dice, inner, must_change=True) + [f"return {value(dice, inner)};"]
    declared = [f"{'const ' * (each.use == Use.READ)}{each.type.name} *{each.name}"
                for each in parameters]
    head = f"static unsigned {name}({', '.join([*declared, 'unsigned x'])})"
    is_implicit = level == "seq" and not any("acc loop" in line for line in body)
    if not is_implicit or dice.chance(0.6):
        dice.globals.append(pragma("routine", level))
    dice.globals += braced(head, body)
    return name


def call(dice: Dice, scope: Scope, result: str) -> Lines:
    level = dice.choice([*scope.levels, "seq"])
    if level == "gang" and not (scope.is_redundant and scope.region.construct == "parallel"
                                and not scope.region.has_gang_grid):
        level = "worker"
    if not scope.region.may_promise:
        level = "seq"

    def choose(use: Use) -> list[Place]:
        fitting = [place for place in scope.having(use)
                   if (place.is_contiguous or not place.spans) and not place.operator]
        return dice.sample(fitting, min(1, len(fitting)))

    passed = choose(Use.RESERVED if level == "gang" else Use.OWN) + choose(Use.READ)
    scope.region.taken |= {place.name for place in passed if place.use == Use.RESERVED}
    parameters = [Place(dice.name("p"), place.type, (Span(place.size),), place.use, is_shared=True)
                  for place in passed]
    arguments = [f"&{place.first()}" for place in passed] + [value(dice, scope, 1)]
    text = f"{routine(dice, scope, level, parameters)}({', '.join(arguments)})"
    targets = [place for place in scope.without(*passed).having(Use.OWN) if not place.type.limit]
    if targets and scope.region.may_promise and dice.chance(0.4):
        return [f"{element(dice, scope, dice.choice(targets), 0)} += {text};",
                f"unsigned {result} = 1;"]
    return [f"unsigned {result} = {text};"]


def declaration(dice: Dice, scope: Scope) -> tuple[Lines, Place]:
    name, kind = dice.name("t"), dice.weighted(TYPES)
    scalar = Place(name, kind, operand=name)
    owned = scope.having(Use.OWN)
    form = dice.weighted({"scalar": 6, "late": 1, "array": 2, "listed": 0.5, "member": 0.5,
                          "call": 2.5, "atomic": 0.5 * bool(owned), "lambda": 0.5 * dice.is_cxx})
    if form == "late":
        return [f"{kind.name} {name};", *fill(dice, scope, scalar)], scalar
    if form == "array":
        size = dice.choice([size for size in (1, 2, 5, 8, 33, 70) if size <= scope.work])
        array = replace(scalar, spans=(Span(size),))
        return [f"{kind.name} {name}[{size}];", *fill(dice, scope, array)], array
    if form == "listed":
        values = ", ".join(f"({kind.name}){kind.store(value(dice, scope, 0))}" for _ in range(2))
        return [f"{kind.name} {name}[3] = {{{values}}};"], replace(scalar, spans=(Span(3),))
    if form == "member":
        return ([f"struct pair {name} = {{1, {value(dice, scope, 1)}}};"],
                Place(f"{name}.second", UNSIGNED))
    if form == "call":
        return call(dice, scope, name), replace(scalar, type=UNSIGNED)
    if form == "atomic" and not (place := dice.choice(owned)).is_temporary:
        return lone_atomic(dice, scope, place, name), replace(scalar, type=place.type)
    new = value(dice, scope)
    if form == "lambda":
        new = f"[&] {{ return {new}; }}()"
    return [f"{kind.name} {name} = {kind.store(new)};"], scalar


def block(dice: Dice, scope: Scope, must_change: bool = False) -> Lines:
    region = scope.region
    lines: Lines = []
    declared: list[Place] = []
    has_loop = False
    for _ in range(dice.choice([1, 1, 1, 2, 3] if dice.is_plain else [1, 1, 2, 2, 3, 4])):
        region.fuel -= 1
        if region.fuel < 0:
            break
        eagerness = 12 if scope.levels else 2
        rare = 0.1 if dice.is_plain else 1
        write = dice.weighted({
            change: 4, None: 4, for_statement: eagerness * (scope.work > 1), if_statement: 1.5,
            while_statement: 0.5 * rare, switch_statement: 0.4 * rare, skipped_block: 0.15 * rare,
            aliased_block: 0.6, jump_statement: 0.8 * rare * bool(scope.jumps)})
        has_loop = write is for_statement
        if write is None:
            more, place = declaration(dice, scope)
            lines += more
            declared.append(place)
            scope = scope.adding(place)
        else:
            lines += write(dice, scope)
    if scope.is_redundant and scope.having(Use.RESERVED) and region.fuel > -3:
        region.fuel -= 1
        lines += for_statement(dice, scope)
    for place in reversed(declared):
        scope = scope.without(place)
        lines += observe(dice, scope, place) if not has_loop or dice.chance(0.7) else []
    if not lines or must_change and not has_loop:
        lines += change(dice, scope) + change(dice, scope)
    return lines
