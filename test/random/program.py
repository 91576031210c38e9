"""One program: a function that declares variables, works on them, and prints their checksums."""

import re
from collections import Counter
from dataclasses import dataclass

from dice import Dice, Recipe
from frame import Frame
from host import steps
from text import Lines, braced
from variables import Pool, declare_array, declare_scalar

# A line that only declares a name, and so can go if nothing uses it.
DECLARATION = re.compile(r"^ *(?:[a-zV][\w<>]* |\*)+((?:[fnprvw]|table|at|put|view)\d\w*)\b.*[;}]$")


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
    """Leaves out the aliases, numbers and working arrays that nothing names."""
    while True:
        uses = Counter(re.findall(r"\w+", "\n".join(lines)))
        unused = {at for at, line in enumerate(lines)
                  if (found := DECLARATION.match(line)) and uses[found[1]] == 1}
        if not unused:
            return lines
        unused |= {at - 1 for at in unused if lines[at - 1].startswith("#pragma acc routine")}
        lines = [line for at, line in enumerate(lines) if at not in unused]


def write_program(recipe: Recipe, label: int) -> Program:
    dice = Dice(recipe.seed)
    dice.recipe, dice.label = recipe, label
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
    body += frame.wait_for(frame.variables) + ending
    lines = dice.globals + entry_point(dice, members, dice.locals + body)
    return Program(recipe, label, without_unused(lines), dice.optional_parts)
