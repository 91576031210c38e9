"""One program: a function that declares variables, works on them, and prints their checksums."""

import re
from collections import Counter
from dataclasses import dataclass

from dice import Dice, Recipe
from frame import Frame
from host import steps
from patterns import pattern
from text import Lines, braced
from time_loops import time_loop
from variables import Pool, declare_array, declare_scalar

# The start of a declaration that can go if nothing uses its name.
DECLARATION = re.compile(r" *(?:template <.*?> )?(?:[a-zV][\w<>]* |[*&] ?)+"
                         r"((?:[fnprvw]|table|at|put|view|routine|procedure|each)\d\w*)\b")


@dataclass(frozen=True)
class Program:
    recipe: Recipe
    # Sets its global names apart from those of the other programs in a file.
    label: int
    lines: Lines
    optional_parts: int


def entry_point(dice: Dice, members: Lines | None, body: Lines) -> Lines:
    label = dice.label
    entry = f"static void program_{label}(void)"
    if members is not None:
        return [*braced(f"struct object_{label}", members + braced("void run()", body), ";"),
                f"{entry} {{ object_{label}().run(); }}"]
    if dice.is_cxx and dice.chance(0.25):
        return [*braced(f"template <class T> static void generic_{label}()",
                        [re.sub(r"\bunsigned (t\d|\*)", r"T \1", line) for line in body]),
                f"{entry} {{ generic_{label}<unsigned>(); }}"]
    return braced(entry, body)


def without_unused(lines: Lines) -> Lines:
    """Leaves out the functions, aliases and numbers that nothing names."""
    while True:
        uses, unused = Counter(re.findall(r"\w+", "\n".join(lines))), set[int]()
        for at, line in enumerate(lines):
            if (found := DECLARATION.match(line)) and uses[found[1]] == 1:
                has_preamble = re.fullmatch(r"#pragma acc routine.*|template.*>", lines[at - 1])
                last = lines.index("}", at) if line.endswith("{") else at
                unused |= set(range(at - bool(has_preamble), last + 1))
        if not unused:
            return lines
        lines = [line for at, line in enumerate(lines) if at not in unused]


def write_program(recipe: Recipe, label: int) -> Program:
    dice = Dice(recipe.seed)
    dice.recipe, dice.label = recipe, label
    if recipe.only:
        part = pattern(dice) if recipe.only == "patterns" else time_loop(dice)
        start = braced(f"static void program_{label}(void)", part)
        return Program(recipe, label, dice.globals + start, dice.optional_parts)
    frame = Frame(dice, dice.choice([1, 1, 2, 2, 3]), dice.chance(0.25))
    members: Lines | None = [] if dice.is_cxx and dice.chance(0.2) else None
    pool = Pool(dice)
    sizes = [dice.largest_array, dice.choice([4000, 4000, 900]),
             *dice.choices([4000, 900, 64, 8], k=dice.randint(0, 2))]
    frame.variables = [declare_array(dice, size, pool, members) for size in sizes]
    arrays = [each.whole for each in frame.variables]
    body = [f"SCRAMBLE({each.type.name}, {each.first()}, {each.size}, {each.type.limit});"
            for each in arrays]
    ending = [f'SHOW("{each.name}", {each.first()}, {each.size});' for each in arrays]
    if members is not None and frame.uses_queues:
        members.append("int regions = 0;")
        frame.bystanders.append("regions")
        ending.append('show_number("regions", regions);')
    for _ in range(dice.randint(1, 3)):
        scalar, shown = declare_scalar(dice)
        frame.variables.append(scalar)
        ending += shown
    while frame.regions > 0:
        body += steps(frame)
    body += frame.wait_for(frame.variables) + ending + pattern(dice) + time_loop(dice)
    lines = dice.globals + entry_point(dice, members, dice.locals + body)
    return Program(recipe, label, without_unused(lines), dice.optional_parts)
