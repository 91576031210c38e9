"""Short steps with data of their own, each a habit of real programs that has gone wrong."""

from compute import SIDES
from dice import Dice
from frame import Frame
from text import Lines, braced, pragma


def count_to(dice: Dice, number: int) -> str:
    return dice.hidden(number) if dice.chance(0.5) else str(number)


def each(index: str, count: str | int) -> str:
    return f"for (int {index} = 0; {index} < {count}; {index}++)"


def region(dice: Dice, count: str | int, statement: str, *clauses: str) -> Lines:
    kind = dice.choice(["parallel loop", "kernels", "kernels loop independent"])
    return [pragma(kind, *clauses), each("i", count), f"  {statement}"]


def paired_loops(frame: Frame) -> Lines:
    """A gang reads in its second loop what it wrote in its first."""
    dice, rows = frame.dice, frame.dice.choice([5, 24, 150])
    first, second, count = dice.name("x"), dice.name("x"), count_to(dice, rows)
    schedule = pragma(f"loop gang(static:{dice.choice(['*', '*', 1, 4])})")
    body: Lines = []
    for target, value in ((first, "r * 7 + c"), (second, f"{first}[r][8 - c] * 3")):
        level = dice.choice(["seq", "vector", "worker"])
        body += [schedule, *braced(each("r", count), [
            pragma("loop", level), each("c", 9), f"  {target}[r][c] = {value};"])]
    gangs = f"num_gangs({dice.randint(2, 7)})" * dice.chance(0.7)
    return braced("", [f"unsigned {first}[{rows}][9], {second}[{rows}][9];",
                       pragma("parallel", gangs, f"create({first}) copyout({second})"),
                       *braced("", body), f'SHOW("{second}", {second}[0][0], {rows * 9});'])


def chunked_loop(frame: Frame) -> Lines:
    """One loop with a chunk size, as a portability layer writes it."""
    dice, size = frame.dice, frame.dice.choice([7, 500])
    name, chunk = dice.name("x"), dice.choice([1, 16])
    return braced("", [f"unsigned {name}[{size}];",
                       pragma("parallel loop", f"gang(static:{chunk}) vector copyout({name})"),
                       each("i", count_to(dice, size)), f"  {name}[i] = i * 5 + 1;",
                       f'SHOW("{name}", {name}[0], {size});'])


def swapped_pointers(frame: Frame) -> Lines:
    """Time steps whose two arrays change places, on the host or within a region."""
    dice, size = frame.dice, frame.dice.choice([8, 300])
    name, count, turns = dice.name("x"), count_to(dice, size), count_to(dice, dice.randint(1, 4))
    is_inside = dice.chance(0.5)
    if is_inside or dice.chance(0.5):
        old, new = f"{name}_old", f"{name}_new"
        declaration = f"unsigned *{old} = {name}[0], *{new} = {name}[1];"
    else:
        old, new = f"{name}_now.from", f"{name}_now.to"
        declaration = f"struct {{ unsigned *from, *to; }} {name}_now = {{{name}[0], {name}[1]}};"
    update = f"{new}[i] = {old}[i] * 3 + {old}[{count} - 1 - i];"
    if is_inside:
        step = [pragma("loop independent")] * dice.chance(0.5) + [each("i", count), f"  {update}"]
    else:
        step = region(dice, count, update)
    swap = [f"unsigned *spare = {old};", f"{old} = {new};", f"{new} = spare;"]
    return braced("", [
        f"unsigned {name}[2][{size}];", f"SCRAMBLE(unsigned, *(unsigned *){name}, {2 * size}, 0);",
        declaration,
        pragma("kernels" if is_inside else "data", f"copy({old}[0:{count}], {new}[0:{count}])"),
        *braced(each("turn", turns), step + swap), f'SHOW("{name}", {old}[0], {size});'])


def late_constant(frame: Frame) -> Lines:
    """A constant gets its value after a static initialiser has started the device."""
    dice = frame.dice
    early, constant, reader = (dice.global_name(name) for name in ("early", "late", "read"))
    value = f"(unsigned)opaque({dice.randint(1, 99)})"
    shape, use = dice.choice([("", ""), ("[2]", "[i % 2]")])
    dice.globals += [
        *braced(f"static struct {early}", braced(f"{early}()", region(dice, 9, "cells[i] = i;"))
                + ["unsigned cells[9];"], f" the_{early};"),
        f"static const unsigned {constant}{shape} = {{{value}}};",
        f"static unsigned {reader}(int i) {{ return {constant}{use} + i; }}"]
    name, term = dice.name("x"), dice.choice([f"{reader}(i)", f"{constant}{use}"])
    return braced("", [f"unsigned {name}[40];", *region(dice, 40, f"{name}[i] = {term};"),
                       f'SHOW("{name}", {name}[0], 40);'])


def fetched_at_exit(frame: Frame) -> Lines:
    """A result stays on the device until a global's destructor or an exit handler wants it."""
    dice = frame.dice
    name, handler = dice.global_name("kept"), dice.global_name("fetch")
    queue = "async(4)" * dice.chance(0.3)
    fetch = dice.choice([f"exit data copyout({name})", f"update self({name})"])
    dice.globals += [f"static unsigned {name}[50];", f"static int {name}_is_present;", *braced(
        f"static void {handler}(void)",
        [f"if (!{name}_is_present) return;", pragma(fetch, "wait" * bool(queue)),
         f'printf("{dice.label}");', f'SHOW("{name}", {name}[0], 50);', 'printf(" done\\n");'])]
    start = [pragma(f"enter data copyin({name})"), f"{name}_is_present = 1;"]
    if dice.is_cxx and dice.chance(0.6):
        dice.globals.append(f"static struct at_{name} {{ ~at_{name}() {{ {handler}(); }} }} "
                            f"the_{name};")
    else:
        start.insert(dice.choice([0, 2]), f"atexit({handler});")
    return [*braced(f"if (!{name}_is_present)", start),
            *region(dice, 50, f"{name}[i] += i * {dice.randint(1, 99)};", queue)]


def matrix_product(frame: Frame) -> Lines:
    """A product in one of its many spellings, just large enough for register tiles."""
    dice = frame.dice
    rows, columns = (side * dice.recipe.scale - dice.randrange(4) for side in dice.sample(SIDES, 2))
    planes, depth = dice.choice([1, 1, 2]), dice.choice([0, 1, 5, 5])
    name, size = dice.name("x"), planes * rows * columns
    length = size + 5 * (rows + columns)
    at = f"(p * {rows} + i) * {columns} + j" if planes > 1 else f"i * {columns} + j"
    result = f"c[{at}]"
    # A third name for the results may read the running sum.
    term = f"a[i * 5 + k] * b[k * {columns} + j]" + f" + same[{at}]" * dice.chance(0.25)
    terms = each("k", count_to(dice, depth))
    if dice.chance(0.6):
        first = [dice.choice([f"{result} = i;", f"{result} *= 3;"])] * dice.chance(0.67)
        body = [*first, terms, f"  {result} += {term};", *([f"{result} ^= j;"] * dice.chance(0.4))]
    else:
        body = ["unsigned sum = j;",
                *braced(terms, [f"unsigned t = {term};", "sum = sum * 3 + t;"]),
                *braced("", ["unsigned t = sum;", f"{result} = t;"])]
    has_total = dice.chance(0.3)
    loops = [each("p", planes)] * (planes > 1) + [each("i", count_to(dice, rows))]
    spread = f"collapse({len(loops) + 1})" if planes > 1 or dice.chance(0.6) else "tile(8, 32)"
    return braced("", [
        f"static unsigned {name}[{length}];", f"SCRAMBLE(unsigned, {name}[0], {length}, 0);",
        f"unsigned *c = {name}, *same = (unsigned *)opaque_address(c), total = 0;",
        f"const unsigned *a = same + {size}, *b = a + {5 * rows};",
        pragma("data", f"copy({name})"),
        pragma("parallel loop", spread, "default(present)", "reduction(+:total)" * has_total),
        *loops, *braced(each("j", columns), body + [f"total += {result};"] * has_total),
        f'SHOW("{name}", {name}[0], {size});', 'show_number("total", total);'])


def idiom(frame: Frame) -> Lines:
    dice = frame.dice
    step = dice.weighted({paired_loops: 2, swapped_pointers: 3, late_constant: 3 * dice.is_cxx,
                          fetched_at_exit: 2, matrix_product: 3, chunked_loop: 2})
    return dice.optional(step(frame), [])
