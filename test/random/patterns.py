"""The nests for which the translator has a special schedule or version, and near misses of each.

Their sizes are just large enough for that version to be launched. Floating-point numbers are whole
and small, so that every order of their terms gives the same result.
"""

from collections.abc import Callable
from functools import partial

from dice import Dice
from sketch import EXACT, WRAPPING, Sketch, opened
from text import Lines, braced, plus, pragma, times


def choose_operator(dice: Dice, kind: str, is_atomic: bool = False) -> str:
    return dice.choice(["+", "+"] + ["max", "min"] * (not is_atomic)
                       + ["*", "^", "|", "&"] * (kind in WRAPPING))


def limit_for(operator: str) -> int:
    """Sums stay exact, and the other operators do not soon reach a value that no term changes."""
    return 8 if operator == "+" else 60000


def update(dice: Dice, operator: str, target: str, term: str) -> str:
    if operator in ("max", "min"):
        test = f"{term} {'>' if operator == 'max' else '<'} {target}"
        return dice.choice([f"if ({test}) {target} = {term};",
                            f"{target} = {test} ? {term} : {target};"])
    bit = f"({term} < 32 ? 1u << {term} : 0u)"
    term = {"*": f"({term} | 1u)", "|": bit, "&": f"~{bit}"}.get(operator, term)
    forms = [f"{target} {operator}= {term};"] * 3 + [
        f"{target} = {target} {operator} {term};", f"{target} = {term} {operator} {target};"]
    return dice.choice(forms + [f"{target} -= {term};", f"{target}++;"] * (operator == "+"))


def step(kind: str, target: str, term: str) -> str:
    """It depends on the order of the terms, where the type can stand that."""
    return f"{target} = {target} * 3u + {term};" if kind in WRAPPING else f"{target} += {term};"


def add_total(s: Sketch, term: str, odds: float) -> Lines:
    """Perhaps a reduction of the whole nest."""
    if not s.tag("total", s.dice.chance(odds)):
        return []
    s.locals.append("unsigned total = 5;")
    s.reductions.append("reduction(+:total)")
    s.ending.append('show_number("total", total);')
    return [f"total += (unsigned)(long long){term};"]


def ragged(s: Sketch, side: int) -> int:
    return side * s.scale - s.dice.choice([0, 1, 1, 2, 3, 15, 17, 31])


def segmented(s: Sketch, is_by_rows: bool, is_split: bool) -> Lines:
    """Each output reduces over one loop or more, with stores between them."""
    dice, kind = s.dice, s.choose_kind(WRAPPING + EXACT)
    s.tag("rows" if is_by_rows else "columns")
    s.tag("short", not is_split)
    if is_split:
        count = dice.choice([1, 2, 3] if is_by_rows else [3, 17, 32, 33, 70])
        length = (16384 if is_by_rows else 4096 if count == 3 else 512) * s.scale
        length += dice.choice([0, 1, 77])
    else:
        count = dice.choice([1, 7, 33, 90]) * s.scale ** 2
        length = dice.choice([0, 1, 31, 64, 64, 65, 65, 130, 257])
    # Two loops may stand for either one.
    planes, pieces = (dice.choice([1, 1, 1, 2]) for _ in range(2))
    count, length = -(-count // planes), -(-length // pieces)
    outputs, terms = s.number("outputs", count), s.number("terms", length)
    nest = [s.loop("p", "2")] * (planes > 1) + [s.loop("j", outputs)]
    j = f"({nest[0].at} * {outputs} + {nest[1].at})" if planes > 1 else nest[0].at
    size = planes * count * pieces * length

    def inner(clause: str, body: Callable[[str], Lines]) -> Lines:
        loops = [s.loop("h", "2")] * (pieces > 1) + [s.loop("i", terms)]
        i = f"({loops[0].at} * {terms} + {loops[1].at})" if pieces > 1 else loops[0].at
        at = (f"{times(j, pieces)} * {terms} + {i}" if is_by_rows else
              f"{times(i, planes)} * {outputs} + {j}")
        directive = pragma("loop independent", "vector" * dice.chance(0.5),
                           "collapse(2)" * (pieces > 1), clause)
        return opened([directive] * dice.chance(0.85) + [each.header for each in loops], body(at))

    body: Lines = []
    names, carried = "abc"[:dice.choice([1, 2, 2, 3, 3])], "1"
    for name in names:
        operator, result = choose_operator(dice, kind), f"{name}_result"
        s.input(name, size, limit_for(operator))
        s.output(f"{name}_out", planes * count)
        extra = carried
        if name == "a" and dice.chance(0.3):
            # The terms read what is stored just before them.
            s.alias("same", "a_out")
            body.append(f"a_out[{j}] = 3;")
            extra = f"same[{j}]"
        body.append(f"{s.declare('T', result)} = {dice.choice(['1', f'(T)({j} % 8)'])};")
        body += inner(f"reduction({operator}:{result})", lambda at: [
            f"T term = {name}[{at}] + {extra};", update(dice, operator, result, "term")])
        carried = f"{name}_digit"
        body.append(f"{s.declare('unsigned', carried)} = (unsigned)(long long){result} % 5;")
        if name == names[-1] or s.tag("stores between", dice.chance(0.8)):
            body.append(f"{name}_out[{j}] {dice.choice(['=', '+='])} {result};")
    body += add_total(s, carried, 0.4)
    if dice.chance(0.25):
        s.output("scaled", size)
        body += inner("", lambda at: [f"scaled[{at}] += {carried};"])
    return s.nest(nest, body, has_lanes=False)


def product(s: Sketch, is_of_doubles: bool, is_large: bool) -> Lines:
    dice = s.dice
    kind = s.choose_kind(["double"] if is_of_doubles else WRAPPING + EXACT)
    sides = (128, 256) if is_large else (64, dice.choice([64, 128]))
    height, width = (ragged(s, side) for side in dice.sample(sides, 2))
    length = dice.choice([16, 17, 19] if is_large else [0, 1, 15, 16, 17, 32, 33, 50, 65])
    planes = 2 if s.tag("batched", not is_large and dice.chance(0.4)) else 1
    rows, columns = s.number("rows", height), s.number("columns", width)
    depth = s.number("depth", length)
    nest = [s.loop("p", "2")] * (planes > 1) + [s.loop("i", rows), s.loop("j", columns)]
    p, i, j = nest[0].at if planes > 1 else "0", nest[-2].at, nest[-1].at
    # Names that the translator could make up for two loads of the first.
    s.input("u", planes * height * length + 1, 8)
    s.input("u_2", planes * width * length, 8,
            "T" if is_of_doubles or dice.chance(0.6) else dice.choice(["short", "signed char"]))
    s.output("c", planes * height * width)
    result = f"c[{times(plus(times(p, rows), i), columns)} + {j}]"
    is_in_place = not is_of_doubles and dice.chance(0.3)
    is_reduced = is_of_doubles or not is_in_place and dice.chance(0.3)
    if is_reduced:
        loop = s.loop("k", depth)
        head, k = [pragma("loop independent reduction(+:sum)"), loop.header], loop.at
    else:
        head, k = s.in_order("k", depth)
    left, right = (
        f"{k} * {side} + {at}" if is_across else f"{at} * {depth} + {k}" for side, at, is_across in
        ((rows, i, s.tag("transposed", dice.chance(0.4))),
         (columns, j, not s.tag("transposed", dice.chance(0.4)))))
    before, steps, array = list[str](), list[str](), "u"
    start = times(p, f"{rows} * {depth}")
    if dice.chance(0.1):
        before, array = [f"const T *plane = u + {start};"], "plane"
    elif not is_large and dice.chance(0.3):
        before, left = [f"{s.declare('long', 'start')} = {start};"], f"start + {left}"
    else:
        left = plus(start, left)
    if not is_of_doubles and dice.chance(0.3):
        steps, left = [f"{s.declare('int', 'at')} = {left};"], "at"
    factors = [f"{array}[{left}]", f"u_2[{plus(times(p, f'{columns} * {depth}'), right)}]"]
    if not is_of_doubles and not is_large and dice.chance(0.3):
        factors[0] = f"({factors[0]} + {array}[{left} + 1])"
    term, target = " * ".join(dice.sample(factors, 2)), result if is_in_place else "sum"
    steps.append(dice.choice([f"sum += {term};", f"sum = sum + {term};"]) if is_reduced else
                 step(kind, target, term))
    if is_in_place:
        body = before + [f"{result} = 1;"] * dice.chance(0.5) + opened(head, steps)
    else:
        body = [*before, f"{s.declare('T', 'sum')} = {dice.choice(['0', result])};",
                *opened(head, steps), f"{result} = sum + {result};"]
    return s.nest(nest, body + add_total(s, result, 0.2))


def window(s: Sketch, is_constant: bool) -> Lines:
    """A convolution: in strips if its size is constant, and else in register tiles."""
    dice, kind = s.dice, s.choose_kind(WRAPPING + EXACT)
    if is_constant:
        tall, wide = dice.choice([(3, 3), (5, 2), (4, 4), (9, 1), (7, 2)])
        height = dice.choice([33, 47, 64, 65]) * s.scale
        width = s.threads // -(-height // (16 if tall > 5 else 8)) + dice.randint(1, 40)
    else:
        tall, wide = dice.choice([0, 1, 2, 3, 3, 4]), dice.randint(1, 4)
        height, width = ragged(s, 64), ragged(s, 128)
    s.tag("window")
    rows, columns = s.number("rows", height), s.number("columns", width)
    pitch = s.number("pitch", width + wide)
    is_plain = dice.chance(0.7)
    nest = [s.interior(index, count, 0) if is_plain else s.loop(index, count)
            for index, count in (("y", rows), ("x", columns))]
    (outer, j), (inner, i) = (s.in_order(index, s.number(name, count, is_constant)) for
                              index, name, count in (("j", "tall", tall), ("i", "wide", wide)))
    s.input("weights", tall * wide, 8)
    s.output("out", (height + tall) * (width + wide))
    y, x = (each.at for each in nest)
    result = f"out[{y} * {pitch} + {x}]"
    body = [f"{s.declare('T', 'sum')} = 0;", *opened(outer + inner, [step(
        kind, "sum", f"weights[{j} * {wide} + {i}] * in[({y} + {j}) * {pitch} + {x} + {i}]")]),
        f"{result} = sum;"]
    # In place it runs in one thread, which at a GPU's sizes would take too long.
    if dice.chance(0.25) and kind in WRAPPING and s.scale == 1:
        s.alias("in", "out")
        return s.unmarked(nest, body)
    s.input("in", (height + tall) * (width + wide), 8)
    return s.nest(nest, body)


def sliding(s: Sketch) -> Lines:
    """A FIR filter, along one row or several, whose window may run against the outputs."""
    dice, kind = s.dice, s.choose_kind(WRAPPING + EXACT)
    planes = dice.choice([1, 1, 3])
    width = 1152 * (3 * s.scale ** 2 // planes) + dice.choice([0, 1, 8, 9, 500, 1151])
    length = dice.choice([0, 1, 12, 17, 18, 19, 30, 31, 126, 127, 140])
    columns, taps = s.number("columns", width), s.number("taps", length)
    nest = [s.loop("p", "3")] * (planes > 1) + [s.loop("i", columns)]
    i, start = nest[-1].at, times(nest[0].at, width + length) if planes > 1 else "0"
    head, k = s.in_order("k", taps)
    s.input("weights", length, 8)
    s.output("out", planes * (width + length))
    result = f"out[{plus(start, i)}]"
    place = dice.choice([f"{i} + {k}", f"{k} + {i}", f"{i} + {taps} - {k}",
                         f"{columns} - {i} + {k}"] * 2 + [f"{i} + {k} / 2"])
    term = f"weights[{k}] * in[{plus(start, place)}]"
    s.input("in", planes * (width + length), 8, dice.choice(["T", "T", "short"]))
    if dice.chance(0.25):
        term = f"({term} + in[{i} + {taps} - {k}])"
    if dice.chance(0.25):
        return s.nest(nest, opened(head, [step(kind, result, term)]))
    body = [f"{s.declare('T', 'sum')} = (T)({i} % 7);", *opened(head, [step(kind, "sum", term)]),
            f"{result} += sum;"]
    return s.nest(nest, body + add_total(s, "sum", 0.2))


def stencil(s: Sketch, is_star: bool) -> Lines:
    """Neighbours along each axis, or else one from each of many planes, as in a lattice."""
    dice = s.dice
    s.choose_kind(WRAPPING + EXACT)
    margin, height = dice.choice([2, 3] if is_star else [1, 1, 5]), dice.randint(29, 35) * s.scale
    counts = {"z": 3} if dice.chance(0.4) else {}
    counts["y"] = height
    counts["x"] = (4 if is_star else 1) * s.threads // height // counts.get("z", 1) + dice.randint(
        1, 40)
    nest = [s.interior(index, s.number(f"n{index}", count), margin)
            for index, count in counts.items()]
    strides, size = dict[str, str](), 1
    for index in reversed(counts):
        strides[index] = s.number(f"step_{index}", size, index == "x")
        size *= counts[index] + 2 * margin
    at = " + ".join(times(index, strides[index]) for index in counts)
    if is_star:
        terms = [f"in[at {sign} {times(str(distance), stride)}]" for stride in strides.values()
                 for distance in range(1, margin + 1) for sign in "+-"] + ["in[at]"]
    else:
        terms = [f"in[{plane * size} + at + {plane % 3 - 1}]" for plane in range(9)]
    s.input("in", size if is_star else 9 * size, 8)
    s.output("out", size)
    body = [f"{s.declare('long', 'at')} = {at};", f"out[at] += {' + '.join(terms)};"]
    if dice.chance(0.2):
        s.alias("same", "out")
        body.append("out[at] += same[at];")
    s.clauses += [f"vector_length({dice.choice([32, 64, 1024])})"] * dice.chance(0.2)
    return s.nest(nest, body)


def transposition(s: Sketch, stores_back: bool) -> Lines:
    """One array has its neighbours along the nest's first loop, and another along its last."""
    dice = s.dice
    s.choose_kind(WRAPPING + EXACT)
    height, width = (ragged(s, side) for side in dice.sample([64, dice.choice([64, 128])], 2))
    planes = 3 if s.tag("three loops", dice.chance(0.4)) else 1
    rows, columns = s.number("rows", height), s.number("columns", width)
    nest = [s.loop("i", rows), s.loop("j", columns)]
    i, j, p = nest[0].at, nest[1].at, "0"
    if planes > 1:
        nest.insert(dice.randrange(2), plane := s.loop("p", "3"))
        p = plane.at
    along = f"({plus(times(i, planes), p)}) * {columns} + {j}"
    across = f"({plus(times(j, planes), p)}) * {rows} + {i}"
    body: Lines = []
    if dice.chance(0.3):
        body, across = [f"{s.declare('long', 'at')} = {across};"], "at"
    size, source, target = planes * height * width, f"a[{across}]", f"b[{along}]"
    s.output("b", size, 100)
    s.output("a", size, 100)
    form = "back" if s.tag("stores back", stores_back) else dice.weighted(
        {"plain": 2, "two": 1, "sometimes": 3, "aliased": 1, "skipping": 1})
    if form == "aliased":
        s.alias("same", "a", is_written=True)
        body += [f"{target} = 1;", f"same[{across}] += 2;"]
    body.append(f"{target} {dice.choice(['=', '+='])} {source};")
    if form == "back":
        body.append(dice.choice([f"{source} += 1;", f"{source} = {target} + 2;", f"{source}++;"]))
        body += [f"{target} += {source};"] * dice.chance(0.4)
    elif form == "two":
        s.input("second", size, 100, dice.choice(["T", "T", "short"]))
        body.append(f"{target} += second[{across}];")
    elif form == "sometimes":
        body.append(f"if ({target} > 40) {source} = {i} % 50;")
    elif form == "skipping":
        body += [f"if ({target} > 40) continue;", f"{target} = 7;"]
    if form in ("back", "sometimes") and dice.chance(0.4) and all(each.is_plain for each in nest):
        # Each turn reads what the last one stored.
        return s.unmarked([s.loop("turn", "2"), *nest], body)
    return s.nest(nest, body + add_total(s, target, 0.2))


def cubes(s: Sketch) -> Lines:
    """A gang applies a small matrix along each side of an element, once or twice."""
    dice = s.dice
    s.choose_kind(WRAPPING + EXACT)
    side, count = dice.choice([5, 6, 7, 8]), dice.choice([1, 3, 14]) * s.scale ** 2
    element = s.loop("e", s.number("elements", count))
    s.input("matrix", side * side, 4)
    s.input("in", count * side ** 3, 8)
    s.output("out", count * side ** 3)
    start = f"{element.at} * {side ** 3} + "

    def sweep(target: str, source: str) -> Lines:
        loops = [s.loop(index, str(side)) for index in "kji"]
        k, j, i = (each.at for each in loops)
        head, m = s.in_order("m", str(side))
        terms = [f"matrix[{m} * {side} + {own}] * {source}({z} * {side} + {y}) * {side} + {x}]"
                 for own, z, y, x in ((k, m, j, i), (j, k, m, i), (i, k, j, m))]
        return opened([pragma("loop independent vector collapse(3)", "private(m)" * s.is_c89),
                       *(each.header for each in loops)],
                      ["T sum = 0;", *opened(head, [f"sum += {' + '.join(terms)};"]),
                       f"{target}({k} * {side} + {j}) * {side} + {i}] = sum;"])

    body = [*s.unset("T", f"work[{side ** 3}]"), *sweep("work[", f"in[{start}"),
            *sweep(f"out[{start}", "work[")]
    return s.nest([element], body, has_lanes=False)


def long_loop(s: Sketch) -> int:
    """Mostly more iterations than the device has threads."""
    return s.dice.choice([1, 130, *[s.threads + 37, 2 * s.threads + 7000] * 5])


def guarded(dice: Dice, test: str, body: Lines) -> Lines:
    return dice.choice([body, body, braced(f"if ({test})", body),
                        [f"if (!({test})) continue;", *body]])


def atomics(s: Sketch, bins: list[int]) -> Lines:
    """Updates of an array with so many elements, or of a scalar for none."""
    dice, kind = s.dice, s.choose_kind(WRAPPING + EXACT)
    operator, count, size = choose_operator(dice, kind, True), long_loop(s), dice.choice(bins)
    loop = s.loop("i", s.number("count", count))
    i = loop.at
    s.tag("scalar" if size == 0 else "huge" if size > 50000 else "array")
    s.input("keys", count, size or 9, "int")
    s.input("values", count, limit_for(operator))

    def atomic(target: str) -> Lines:
        return [pragma("atomic", "update" * dice.chance(0.5)),
                update(dice, operator, target, f"values[{i}]")]

    if size == 0:
        s.locals.append("T gathered = 3;")
        s.clauses.append("copy(gathered)")
        s.ending.append('SHOW("gathered", gathered, 1);')
        return s.nest([loop], guarded(dice, f"keys[{i}] % 3", atomic("gathered")))
    form = dice.weighted({"plain": 4, "pair": 2, "two arrays": 2, "two names": 1, "own": 1})
    s.tag("fits", size <= 1000 and form not in ("two names", "own"))
    s.output("bins", count if form == "own" else size + 1, limit_for(operator))
    body = atomic(f"bins[{i}]" if form == "own" else f"bins[keys[{i}]]")
    if form == "pair":
        head, k = s.in_order("k", "2")
        body = opened(head, atomic(f"bins[keys[{i}] + {k}]"))
    elif form == "two arrays":
        s.output("hits", size, kind="int")
        body += [pragma("atomic"), f"hits[keys[{i}]]--;"]
    elif form == "two names":
        s.alias("same", "bins", is_written=True)
        body += atomic(f"same[keys[{i}] + 1]")
    elif form == "own":
        s.alias("same", "bins")
        s.output("seen", count)
        body.append(f"seen[{i}] = same[{i}];")
    return s.nest([loop], guarded(dice, f"keys[{i}] % 3", body))


def array_reduction(s: Sketch) -> Lines:
    dice, kind = s.dice, s.choose_kind(WRAPPING + EXACT)
    operator, count = choose_operator(dice, kind), long_loop(s)
    size, first = dice.choice([1, 7, 40, 100, 255, 600, 2100]), 0
    loop = s.loop("i", s.number("count", count))
    i, term = loop.at, f"values[{loop.at}]"
    s.input("keys", count, size, "int")
    s.input("values", count, limit_for(operator))
    if s.is_member or dice.chance(0.4):
        s.locals += [f"T bins[{size}];", f"SCRAMBLE(T, bins[0], {size}, {limit_for(operator)});"]
        s.ending.append(f'SHOW("bins", bins[0], {size});')
        s.reductions.append(f"reduction({operator}:bins)")
    else:
        first = dice.choice([0, 3])
        s.output("bins", first + 2 * size, limit_for(operator))
        s.reductions.append(f"reduction({operator}:bins[{first}:{s.number('size', size)}])")
        if size <= 100 and dice.chance(0.5):
            # The terms lie beyond the section.
            s.alias("same", "bins", offset=first + size)
            term = f"same[keys[{i}]]"
    s.tag("fits", size <= 1000 and "aliased" not in s.tags)
    body = [update(dice, operator, f"bins[{plus(f'keys[{i}]', first)}]", term)]
    return s.nest([loop], guarded(dice, f"keys[{i}] % 3", body + add_total(s, term, 0.3)))


def compaction(s: Sketch, is_last: bool) -> Lines:
    """Iterations append to a list, at their ends or from an inner loop. Each keeps its order."""
    dice = s.dice
    s.choose_kind(WRAPPING + EXACT)
    s.tag("at the end" if is_last else "in a loop")
    count = dice.choice([130, s.threads + 37, 6 * s.threads]) if is_last else 150 * s.scale ** 2
    length = 1 if is_last else dice.choice([0, 3, *[40, 47] * 3])
    trips = s.number("count", count)
    loop = s.loop("i", trips)
    i, kind = loop.at, dice.choice(["int", "int", "unsigned", "long"])
    s.input("values", count, 100)
    s.output("owners", count * length + 1, 1, "int", is_unordered=True)
    s.output("entries", count * length + 1, 1, is_unordered=True)
    if dice.chance(0.6):
        counter = "used"
        s.locals.append(f"{kind} used = 0;")
        s.clauses.append("copy(used)")
        s.ending.append('show_number("used", used);')
    else:
        counter = dice.choice(["counters[1]", "*counters"])
        s.output("counters", 2, 1, kind)
    gets_old = dice.chance(0.6)
    capture = dice.choice(
        [f"slot = ({counter})++;", f"{{ slot = {counter}; {counter} += 1; }}"] if gets_old else
        [f"slot = ++{counter};", f"{{ {counter} = {counter} + 1; slot = {counter}; }}"])
    head, k = ([], "0") if is_last else s.in_order("k", s.number("length", length))
    body, entry = [f"{s.declare('T', 'value')} = values[{i}] + {k};"], "value"
    if dice.chance(0.15):
        # The entry is in memory, which the loop's next turn changes.
        s.output("latest", count)
        s.alias("same", "latest")
        body, entry = body + [f"latest[{i}] = value;"], f"same[{i}]"
    append = [*s.unset(dice.choice([kind, "int"]), "slot"), pragma("atomic capture"), capture,
              f"owners[slot] = {i} + 1;", f"entries[slot] = {entry};"]
    body += braced("if (value > 9)", append) if dice.chance(0.5) else append
    # Two numbers wait for each of at least four fifths of the turns.
    s.tag(f"{count * length * 4 // 5 * 8} bytes queued", entry == "value")
    s.results.append(f"SHOW_BY_OWNER(owners, entries, {count * length + 1}, {count + 1});")
    return s.nest([loop], body if is_last else opened(head, body))


def recurrence(s: Sketch) -> Lines:
    """Each column is swept down into a work array and back up, as by a tridiagonal solver."""
    dice = s.dice
    s.choose_kind(["unsigned", "unsigned long"])
    most = dice.choice([64, 65, 80, 80, 100, 127, 400])
    length = most - dice.choice([0, 0, 1, 17, most - 1])
    count = dice.choice([1, 33, 70]) * s.scale ** 2
    columns, levels = s.number("columns", count), s.number("levels", length)
    loop = s.loop("i", columns)
    s.input("a", count * (length + 1), 0)
    s.output("out", count * (length + 1), 0)

    def at(level: str) -> str:
        return f"({level}) * {columns} + {loop.at}"

    k = s.declare("int", "k")
    down = [f"work[k] = work[k - 1] * 3 + a[{at('k')}];"]
    if dice.chance(0.35):
        # The next level reads what this one stores, perhaps by another name.
        s.alias("same", "out")
        down.append(f"out[{at('k + 1')}] += {dice.choice(['out', 'same'])}[{at('k')}];")
    head, m = s.in_order("m", levels)
    body = [*s.unset("T", f"work[{most}]"), "work[0] = 1;",
            *opened([f"for ({k} = 1; k < {levels}; k++)"], down), f"{s.declare('T', 'above')} = 0;",
            *opened(head, [f"above = above * 5 + work[{levels} - 1 - {m}] + a[{at(m)}];",
                           f"out[{at(m)}] ^= above;"])]
    return s.nest([loop], body)


def table(s: Sketch, is_constant: bool) -> Lines:
    """Each iteration reads all of a small array."""
    dice, kind = s.dice, s.choose_kind(WRAPPING + EXACT)
    count, size = dice.choice([1, 130, 700]) * s.scale ** 2, dice.choice([24, 27, 64])
    loop, first = s.loop("i", s.number("count", count)), 0
    s.input("a", count + size, 8)
    s.output("out", count + size + 3)
    if is_constant:
        element = dice.choice(["int", "float", "double"])
        forms = ["{}", "+{}", "({} + 4) / 3"] + ["{}.0", "{}.f"] * (element != "int")
        values = ", ".join(dice.choice(forms).format(dice.randrange(9)) for _ in range(size))
        is_changed = dice.chance(0.2)
        s.locals += [f"{dice.choice(['', 'static '])}{'const ' * (not is_changed)}{element} "
                     f"table[{dice.choice(['', size])}] = {{{values}}};"]
        s.locals += ["table[1] += 2;"] * is_changed
    elif dice.chance(0.3):
        s.alias("table", "out", offset=count)
    else:
        first = dice.choice([0, 3])
        s.input("table", first + size, 8)
    head, k = s.in_order("k", str(size))
    body = [f"{s.declare('T', 'sum')} = 0;",
            *opened(head, [step(kind, "sum", f"(T)table[{plus(k, first)}] * a[{loop.at} + {k}]")]),
            f"out[{loop.at}] = sum;"]
    return s.nest([loop], body)


def all_pairs(s: Sketch) -> Lines:
    """Every iteration reads the same long arrays, as in a sum of forces."""
    dice, kind = s.dice, s.choose_kind(WRAPPING)
    count, length = dice.choice([2, 129, 200]), dice.choice([0, 127, 128, 256, 257, 300, 520])
    is_in_place = dice.chance(0.2)
    count *= 1 if is_in_place else s.scale ** 2
    s.tag("many steps", length >= 128)
    loop = s.loop("i", s.number("count", count))
    head, k = s.in_order("k", s.number("length", length))
    s.input("u", length + 1, 100)
    s.output("out", max(count, length), 100)
    term = f"u[{k}] * mine + u_2[{k}]" + f" + u[{k} + 1]" * dice.chance(0.3)
    body = [f"{s.declare('unsigned', 'mine')} = {loop.at};", f"{s.declare('T', 'sum')} = 0;",
            *opened(head, [step(kind, "sum", term)]), f"out[{loop.at}] += sum;"]
    if is_in_place:
        s.alias("u_2", "out")
        return s.unmarked([loop], body)
    s.input("u_2", length, 100, dice.choice(["T", "short"]))
    return s.nest([loop], body + add_total(s, "sum", 0.3))


BOTH = (False, True)
PATTERNS: list[Callable[[Sketch], Lines]] = [
    *(partial(segmented, is_by_rows=one, is_split=other) for one in BOTH for other in BOTH),
    *(partial(product, is_of_doubles=one, is_large=other) for one in BOTH for other in BOTH),
    *(partial(window, is_constant=each) for each in BOTH),
    *(partial(stencil, is_star=each) for each in BOTH),
    *(partial(transposition, stores_back=each) for each in BOTH),
    *(partial(atomics, bins=each) for each in ([0], [1, 7, 100, 1000, 4200], [60000])),
    *(partial(compaction, is_last=each) for each in BOTH),
    *(partial(table, is_constant=each) for each in BOTH),
    sliding, array_reduction, all_pairs, recurrence, cubes]


def has_pattern(seed: int) -> bool:
    return seed % 10 < 6


def pattern(dice: Dice) -> Lines:
    """Seeds take the patterns in turn, each in C and C++. The rest of a program has no say."""
    if not has_pattern(dice.recipe.seed):
        return []
    tens, units = divmod(dice.recipe.seed, 10)
    dice.seed(f"pattern {dice.recipe.seed}")
    sketch = Sketch(dice)
    code = PATTERNS[(3 * tens + units // 2) % len(PATTERNS)](sketch)
    definitions, calls = dice.optional(sketch.finish(code), (list[str](), list[str]()))
    dice.globals += definitions
    return calls
