"""The statements of a compute construct or a routine: loops, control flow, variables and calls."""

import math
from dataclasses import dataclass, replace

from datatypes import UNSIGNED, scalar_type, shared_type
from dice import Dice
from expressions import (accumulation, change, condition, element, fill, load, lone_atomic, observe,
                         value)
from headers import Header, headers
from places import Ordinal, Place, Region, Scope, Span, Use, keeping
from routes import Call, Site, parameter, with_alias
from sharing import Divider, Terms, part
from text import Lines, braced, indented, pragma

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
    if scope.region.depth:
        named = [level for level in named if level != "worker" and (level != "vector"
                                                                    or scope.is_innermost(1))]
    if "worker" in named and "gang" not in named and dice.chance(0.6):
        named = ["worker"]
    if scope.region.construct == "routine" and (not named or scope.is_redundant):
        named = [scope.levels[0], *(level for level in named if level != scope.levels[0])]
    # The outermost independent loop of a construct is a gang loop, whether it says so or not.
    last = LEVELS.index(named[-1]) if named else 0
    return named, tuple(level for level in scope.levels if LEVELS.index(level) > last)


def spell_level(dice: Dice, scope: Scope, level: str) -> str:
    if level == "gang" and dice.chance(0.02 if scope.region.depth else 0.15):
        return f"gang(static:{dice.choice(['*', '1', '3'])})"
    if scope.region.construct == "kernels" and scope.region.may_size and dice.chance(
            0.05 if scope.region.depth else 0.2):
        return f"{level}({dice.choice([2, 3, 8] if level != 'vector' else [8, 32, 48, 64])})"
    return level


def cache(dice: Dice, scope: Scope, ordinal: Ordinal) -> tuple[Lines, Scope]:
    """Confines an array to a window: an iteration's own part, or one that slides with the loop."""
    arrays = [place for place in scope.having(Use.READ, Use.OWN) if place.is_contiguous and (
        place.size >= ordinal.count + 2 if place.use == Use.READ else place.is_shared)]
    if not arrays:
        return [], scope
    array, = dice.choices(arrays, [3 if each.use == Use.READ else 1 for each in arrays])
    span = array.spans[0]
    window = (Span(3, span.at(ordinal.text)) if array.use == Use.READ
              else Span(min(span.size, 3), span.offset))
    return ([pragma(f"cache({array.name}[{window.offset}:{window.size}])")],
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
        "promised": may_promise * (2 if in_kernels else 12 if scope.levels else 1),
        "plain": (listed is None) * (6 if in_kernels else 1 if region.depth else 3),
        "seq": 0.2 if region.depth else 0.7,
        "auto": (7 if in_kernels and listed is not None else 1) * (not scope.is_redundant)})
    clauses, levels, named = [kind], scope.levels, list[str]()
    if kind == "promised":
        named, levels = choose_levels(dice, scope)
        clauses = [spell_level(dice, scope, level) for level in named]
        clauses += ["independent"] * (in_kernels or dice.chance(0.1))
    elif kind == "auto" and in_kernels and dice.chance(0.5):
        clauses = []
    terms = Terms(kind == "promised", kind != "plain", named == ["gang"], listed,
                  kind == "auto" or in_kernels)

    is_grid = region.has_gang_grid and scope.is_redundant and terms.is_promised
    depth = dice.weighted({1: 20, 2: 15 if dice.is_plain else 5, 3: 2, 4: 0.5})
    if region.depth:
        depth = 1 if region.has_pivot else min(depth, max(1, region.depth - len(scope.ordinals)))
    nest = headers(dice, scope, 2 if is_grid else depth)
    ordinals = [each.ordinal for each in nest]
    division = Divider(dice, scope, ordinals, terms).divide()
    between: Lines = []
    if is_grid:
        between = [pragma("loop", *["gang"] * ("gang" not in named), *clauses, *division.clauses)]
        clauses, division.clauses = ["gang(dim:2)"], []
    elif 1 < len(nest) < 4 and terms.is_promised and not region.sides and dice.chance(0.25):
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
    if kind == "plain" and not region.depth and dice.chance(0.2 if in_kernels else 1):
        jumps += ["break", *scope.jumps]
    inner = Scope(region, tuple(division.places), levels,
                  scope.is_redundant and not terms.is_promised, (*scope.ordinals, *ordinals),
                  scope.work // math.prod(each.count for each in ordinals),
                  () if region.is_affine else tuple(jumps))
    body = division.setup
    if terms.is_promised and not region.sides and dice.wants(
            "caches", 0.24 if inner.is_innermost() else 0.05):
        directive, inner = cache(dice, inner, ordinals[-1])
        body += dice.optional(directive, [])
    for place in division.unset:
        body += fill(dice, inner, place)
        inner = inner.adding(place)
    body += block(dice, inner, must_change=True)
    if scope.is_redundant and terms.is_promised:
        given = {place.name for place in division.places + division.unset}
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
        lines += fill(dice, scope.apart_from(*made.spoilt), place)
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
    """Reaches a place through a local pointer or reference alone."""
    places = [place for place in scope.having(Use.OWN, Use.READ)
              if place.is_contiguous or not place.spans]
    if not places:
        return []
    place, name = dice.choice(places), dice.name("p")
    kind = f"{'const ' * (place.use == Use.READ)}{place.type.name}"
    if dice.is_cxx and place.size == 1:
        declaration, spans = f"{kind} &{name} = {place.first()};", tuple[Span, ...]()
    else:
        qualifier = "__restrict " * (not scope.having(Use.WATCH) and dice.chance(0.3))
        declaration, spans = f"{kind} *{qualifier}{name} = &{place.first()};", (Span(place.size),)
    alias = replace(place.copied(), name=name, spans=spans, operand="", decays=True)
    return braced("", [declaration, *block(dice, scope.without(place).adding(alias))])


def local_alias(dice: Dice, scope: Scope) -> tuple[Lines, Scope]:
    """Gives a place one more route for the rest of a block."""
    places = scope.having(Use.OWN, Use.READ, Use.WATCH, Use.ATOMIC, Use.RESERVED)
    places = [place for place in places
              if (not place.operator or place.use == Use.ATOMIC) and not place.is_temporary]
    if not places:
        return [], scope
    place, site = dice.choice(places), Site([])
    return site.declarations, scope.without(place).adding(with_alias(dice, site, place))


def call(dice: Dice, scope: Scope, result: str = "") -> Lines:
    """Defines a routine and calls it. With no result to name, it returns nothing."""
    level = dice.choice([*scope.levels, "seq", "seq"])
    if level == "gang" and not (scope.is_redundant and scope.region.construct == "parallel"
                                and not scope.region.has_gang_grid):
        level = "worker"
    if not scope.region.may_promise:
        level = "seq"

    def choose(use: Use) -> list[Place]:
        fitting = [place for place in scope.having(use)
                   if (place.is_contiguous or not place.spans) and not place.operator
                   and not place.type.needs_order]
        return dice.sample(fitting, min(1, len(fitting)))

    passed, given = choose(Use.RESERVED if level == "gang" else Use.OWN) + choose(Use.READ), Call()
    scope.region.taken |= {place.name for place in passed if place.use == Use.RESERVED}
    places = (*(parameter(dice, place, given) for place in passed),
              Place("x", UNSIGNED, operand="x"))
    given.add("unsigned x", value(dice, scope, 1))

    name = dice.global_name("routine")
    levels = LEVELS[LEVELS.index(level):] if level != "seq" else ()
    region = Region("routine", dice.randint(1, 2 if dice.is_plain else 6), scope.region.may_promise)
    inner = Scope(region, places, levels, level == "gang", work=scope.work,
                  jumps=("return",) * bool(result))
    body = block(dice, inner, must_change=True) + [f"return {value(dice, inner)};"] * bool(result)
    is_implicit = level == "seq" and not any("acc loop" in line for line in body)
    if not is_implicit or dice.chance(0.6):
        dice.globals.append(pragma("routine", level))
    dice.globals += braced(
        f"static {'unsigned' if result else 'void'} {name}({', '.join(given.parameters)})", body)

    text = f"{name}({', '.join(given.arguments)})"
    if not result:
        return [f"{text};"]
    # The translator asks that a parallel routine share an assignment with no other call that can
    # have effects.
    may_assign = level == "seq" or not any(place.is_call for place in scope.places)
    targets = [place for place in scope.without(*passed).having(Use.OWN) if not place.type.limit]
    if targets and may_assign and scope.region.may_promise and dice.chance(0.4):
        return [f"{element(dice, scope, dice.choice(targets), 0)} += {text};",
                f"unsigned {result} = 1;"]
    return [f"unsigned {result} = {dice.optional(text, '1')};"]


def fold(dice: Dice, scope: Scope, total: Place) -> Lines:
    """A loop that changes nothing but one scalar."""
    steady = replace(scope, places=tuple(place.used(Use.READ)
                                         for place in scope.having(Use.OWN, Use.READ)))
    header, = headers(dice, replace(steady, work=max(scope.work, 3 if dice.is_large else 20)), 1)
    terms = []
    # Each term follows one of the loops around this one, as do the factors of a matrix product.
    for outer in [[each] for each in scope.ordinals[-2:]] or [[]]:
        inner = replace(steady, ordinals=(header.ordinal,))
        parts = [part(dice, place, outer, False) for place in steady.places]
        rows = [row for row in parts if row and row.size >= max(2, header.ordinal.count)]
        terms.append(load(dice, inner, dice.choice(rows)) if rows else value(dice, inner, 1))
    reduced = total.used(Use.REDUCE, dice.choice(total.type.operators))
    body = accumulation(dice, scope, reduced, f"({' * '.join(terms)})")
    return [*header.setup, *[pragma("loop seq")] * dice.chance(0.25), *braced(header.text, body)]


def declaration(dice: Dice, scope: Scope, form: str = "") -> tuple[Lines, Place]:
    region, owned = scope.region, scope.having(Use.OWN)
    form = form or dice.weighted({
        "scalar": 6, "late": 1, "array": 2, "listed": 0.5, "member": 0.5,
        "call": 2.5 * (not region.is_affine), "atomic": 0.5 * bool(owned),
        "lambda": 0.5 * dice.is_cxx * (not region.is_affine)})
    name = dice.name("t")
    kind = (scalar_type(dice, region.construct in ("parallel", "serial"))
            if form in ("scalar", "fold") else shared_type(dice))
    scalar = Place(name, kind, operand=name)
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
    if form == "fold":
        start = f"{kind.name} {name} = {kind.store(f'{dice.randint(4, 6)}u')};"
        return [start] + dice.optional(fold(dice, scope, scalar), []), scalar
    if form == "lambda":
        # A lambda captures no global, so OpenACC leaves open whether it sees a private copy.
        copies = [place for place in scope.places if place.is_global and not place.is_shared]
        new = f"[&] {{ return {value(dice, scope.without(*copies))}; }}()"
    else:
        new = value(dice, scope)
    return [f"{kind.name} {name} = {kind.store(new)};"], scalar


def pivot_then_loop(dice: Dice, scope: Scope) -> Lines:
    """Reads the first element of a place, and ends with a loop that uses that value."""
    places = [place for place in scope.having(Use.OWN) if place.size > 1]
    place = dice.choice(places + scope.having(Use.READ) * dice.chance(0.5))
    first = replace(place, spans=tuple(Span(1, span.offset) for span in place.spans))
    pivot = Place(dice.name("t"), UNSIGNED, use=Use.READ)
    lines = [f"unsigned {pivot.name} = {load(dice, scope, first)};"]
    others = [each for each in scope.having(Use.OWN) if each != place and dice.chance(0.7)]
    return lines + for_statement(dice, scope.without(*others).adding(pivot))


def block(dice: Dice, scope: Scope, must_change: bool = False) -> Lines:
    region = scope.region
    lines: Lines = []
    if not region.is_affine and dice.wants("local-aliases", 0.04 if region.depth else 0.1):
        lines, scope = local_alias(dice, scope)
    is_building = bool(region.depth) and not scope.is_innermost()
    owned = scope.having(Use.OWN) if scope.ordinals and region.fuel > 0 else []
    if any(place.size > 1 for place in owned) and (
            is_building and region.has_pivot or not region.depth and dice.wants("pivots", 0.05)):
        region.fuel -= 1
        return lines + dice.optional(pivot_then_loop(dice, scope), [])
    if is_building:
        return lines + dice.optional(for_statement(dice, scope), [])
    if region.has_pivot and scope.having(Use.READ) and dice.chance(0.6):
        return lines + change(dice, scope, load(dice, scope, scope.having(Use.READ)[-1]))
    if owned and (region.sides or dice.wants("folds", 0.12 if region.depth else 0.05)):
        region.fuel -= 1
        more, total = declaration(dice, scope, "fold")
        return lines + more + observe(dice, scope, total)
    declared: list[Place] = []
    has_loop = is_written = False
    for _ in range(dice.choice([1, 1, 1, 2, 3] if dice.is_plain else [1, 1, 2, 2, 3, 4])):
        region.fuel -= 1
        if region.fuel < 0:
            break
        eagerness = 0.5 if region.depth else 10 if scope.levels else 2
        wild = 0 if region.is_affine else 1
        rare = wild * (0.1 if dice.is_plain else 1)
        write = dice.weighted({
            change: 4, None: 4, for_statement: eagerness * (scope.work > 1), if_statement: 1.5,
            while_statement: 0.5 * rare, switch_statement: 0.4 * rare, skipped_block: 0.15 * rare,
            aliased_block: 0.6 * wild, call: 0.5 * wild * (1 + dice.likes("accessors")),
            jump_statement: 0.8 * rare * bool(scope.jumps)})
        has_loop, is_written = write is for_statement, True
        if write is None:
            more, place = declaration(dice, scope)
            lines += more
            declared.append(place)
            scope = scope.adding(place)
        else:
            lines += dice.optional(write(dice, scope), [])
    if scope.is_redundant and scope.having(Use.RESERVED) and region.fuel > -3:
        region.fuel -= 1
        lines += dice.optional(for_statement(dice, scope), [])
    for place in reversed(declared):
        scope = scope.without(place)
        if not has_loop or dice.chance(0.7):
            lines += dice.optional(observe(dice, scope, place), [])
    if not is_written or must_change and not has_loop:
        for _ in range(dice.randint(1, 2)):
            lines += dice.optional(change(dice, scope), [])
    return lines
