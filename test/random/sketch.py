"""A function with one loop nest, in any of its spellings, and a caller that has its data.

A pattern says what the nest computes. It writes `T` for the type of its numbers.
"""

import re
from dataclasses import dataclass

from dice import Dice
from text import Lines, braced, indented, pragma

WRAPPING = ["unsigned", "unsigned", "unsigned long", "unsigned short", "unsigned char"]
# These are exact while they hold small whole numbers.
EXACT = ["int", "long long", "float", "double", "double"]


@dataclass(frozen=True)
class Loop:
    header: str
    # Numbers its iterations from 0, in some order.
    at: str
    is_plain: bool


@dataclass(frozen=True)
class Array:
    name: str
    kind: str
    size: int
    # Its first values are below this.
    limit: int
    is_written: bool
    # If it is another name for an array, or for its end: where it starts.
    address: str = ""
    # It is filled in no fixed order, so its pattern says how to show it.
    is_unordered: bool = False


class Sketch:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.scale = dice, dice.recipe.scale
        # As many as the emulator runs at once, or at scale 8 an H100.
        self.threads = 1024 if self.scale == 1 else 132 * 32 * self.scale ** 2
        self.kinds = ["unsigned"]
        self.arrays: list[Array] = []
        self.numbers: dict[str, int] = {}
        # Everything is declared at the top of the function.
        self.is_c89 = dice.chance(0.25)
        self.is_member = dice.is_cxx and dice.chance(0.2)
        self.locals: Lines = []
        self.privates: list[str] = []
        # The function's lines after the construct, and the caller's once the data is back.
        self.ending: Lines = []
        self.results: Lines = []
        # For the construct, and for each of the nest's loop directives.
        self.clauses: list[str] = []
        self.reductions: list[str] = []
        # What reach.py cannot tell from remarks and launches.
        self.tags: list[str] = []

    def choose_kind(self, kinds: list[str]) -> str:
        """A template may have a second instantiation, with a type that is alike."""
        first = self.dice.choice(kinds)
        alike = [each for each in kinds if (each in WRAPPING) == (first in WRAPPING)]
        self.kinds = [first, self.dice.choice(alike)]
        return first

    def tag(self, text: str, holds: bool = True) -> bool:
        self.tags += [text] * (holds and text not in self.tags)
        return holds

    def number(self, name: str, value: int, odds_of_constant: float = 0.25) -> str:
        if self.dice.chance(odds_of_constant):
            return str(value)
        self.numbers[name] = value
        return name

    def input(self, name: str, size: int, limit: int, kind: str = "T") -> None:
        self.arrays.append(Array(name, kind, max(size, 1), limit, False))

    def output(self, name: str, size: int, limit: int = 8, kind: str = "T",
               is_unordered: bool = False) -> None:
        self.arrays.append(Array(name, kind, max(size, 1), limit, True, "", is_unordered))

    def alias(self, name: str, of: str, is_written: bool = False, offset: int = 0) -> None:
        """Often it is an array of its own after all, so that the check at launch passes."""
        other = next(each for each in self.arrays if each.name == of)
        address = f"{of} + {offset}" * self.tag("aliased", self.dice.chance(0.7))
        self.arrays.append(
            Array(name, other.kind, other.size - offset, other.limit, is_written, address))

    def declare(self, kind: str, name: str) -> str:
        """What starts the assignment of its first value."""
        if not self.is_c89:
            return f"{kind} {name}"
        if name not in self.privates:
            self.locals.append(f"{kind} {name};")
            self.privates.append(name)
        return name

    def unset(self, kind: str, declarator: str) -> Lines:
        """The same for a variable that gets its value later."""
        declaration = self.declare(kind, declarator)
        return [] if self.is_c89 else [f"{declaration};"]

    def loop(self, index: str, count: str, may_wrap: bool = False) -> Loop:
        """Only a loop with no directive may end by wrapping round."""
        dice = self.dice
        kind = dice.weighted({"int": 8, "long": 1, "unsigned": 1, "size_t": 1})
        form = dice.weighted({"up": 24, "from one": 2, "down": 2, "until": 1, "by twos": 1,
                              "wrapping": 8 * (may_wrap and index not in self.privates)})
        if form == "wrapping":
            kind = dice.choice(["unsigned", "size_t"])
        first, test, step, at = {
            "up": ("0", f"< {count}", "++", index),
            "from one": ("1", f"<= {count}", "++", f"({index} - 1)"),
            "down": (count, "> 0", "--", f"({index} - 1)"),
            "until": ("0", f"!= {count}", "++", index),
            "by twos": ("0", f"< 2 * {count}", " += 2", f"({index} / 2)"),
            "wrapping": (f"{count} - 1", f"< ({kind}){count}", "--", index)}[form]
        start = self.declare(kind, index)
        return Loop(f"for ({start} = {first}; {index} {test}; {index}{step})", at,
                    form == "up" and kind == "int")

    def interior(self, index: str, count: str, margin: int) -> Loop:
        """Its index is a position in an array, from the margin on."""
        start = self.declare(self.dice.weighted({"int": 6, "long": 1}), index)
        test = self.dice.choice([f"< {count} + {margin}", f"<= {count} + {margin} - 1"])
        return Loop(f"for ({start} = {margin}; {index} {test}; {index}++)", index, True)

    def in_order(self, index: str, count: str) -> tuple[Lines, str]:
        """The lines that start a sequential loop, and the number of its iteration."""
        has_directive = self.dice.chance(0.3)
        loop = self.loop(index, count, not has_directive)
        return [pragma("loop seq")] * has_directive + [loop.header], loop.at

    def construct(self, *words: str) -> str:
        dice = self.dice
        sections = ", ".join(f"{each.name}[0:{each.size}]" for each in self.arrays)
        has_own_arrays = any("[" in each for each in self.locals)
        data = dice.choice(["default(present)" * (not has_own_arrays), f"present({sections})",
                            f"copy({sections})"])
        if is_queued := dice.chance(0.15):
            self.ending.insert(0, pragma("wait(5)"))
        return pragma(*words, data, *self.clauses, "async(5)" * is_queued,
                      f"// {', '.join(self.tags)}" * bool(self.tags))

    def unmarked(self, loops: list[Loop], body: Lines) -> Lines:
        """A nest in `kernels`, which may have any dependences."""
        return [self.construct("kernels"), *opened([each.header for each in loops], body)]

    def nest(self, loops: list[Loop], body: Lines, has_lanes: bool = True) -> Lines:
        """Independent loops. Without has_lanes, they leave the vector level to the body."""
        dice = self.dice
        # If the analysis finds no parallelism, a GPU's sizes would take one thread too long.
        is_quick = self.scale == 1 or all(each.is_plain for each in loops)
        if dice.chance(0.1) and is_quick and has_lanes and not self.clauses + self.reductions:
            return self.unmarked(loops, body)
        kind = dice.weighted({"parallel loop": 3, "kernels loop independent": 1})
        indices = [re.findall(r"(\w+) =", each.header)[0] for each in loops]
        names = [each for each in self.privates if each not in indices]
        # C89 programs often leave their scalars out of the clause.
        listed = names if dice.chance(0.6) else [each for each in names if "[" in each]
        private = f"private({', '.join(each.partition('[')[0] for each in listed)})" * bool(listed)
        headers = [each.header for each in loops]
        if len(loops) == 1 or dice.chance(0.6):
            joined = f"collapse({len(loops)})" * (len(loops) > 1)
            if len(loops) == 2 and has_lanes and dice.chance(0.15):
                joined = dice.choice(["tile(32, 8)", "tile(*, *)"])
            levels = ("gang vector" if has_lanes else "gang") * dice.chance(0.3)
            return [self.construct(kind, levels, joined, private, *self.reductions),
                    *opened(headers, body)]
        lines = [self.construct(kind, *self.reductions), headers[0]]
        for each in headers[1:]:
            lines += [pragma("loop independent", private * (each is headers[-1]), *self.reductions),
                      each]
        return opened(lines, body)

    def callee(self, name: str, code: Lines) -> tuple[Lines, str]:
        """Its definition, and a call in which `@` stands for a template's arguments."""
        dice = self.dice
        is_restrict = not self.is_member and not any(
            each.address for each in self.arrays) and dice.chance(0.4)
        parameters = [f"int {each}" for each in self.numbers] + [
            f"{'const ' * (not each.is_written and dice.chance(0.8))}{each.kind} "
            f"*{'__restrict ' * is_restrict}{each.name}" for each in self.arrays]
        arguments = ", ".join([*(f"opaque({each})" for each in self.numbers.values()),
                               *(each.address or each.name for each in self.arrays)])
        body = self.locals + code + self.ending
        if self.is_member:
            members = [f"{each};" for each in parameters] + braced("void run()", body)
            return braced(f"struct {name}", members, ";"), f"{name}@{{{arguments}}}.run();"
        return (braced(f"static void {name}({', '.join(parameters)})", body),
                f"{name}@({arguments});")

    def caller(self, name: str, call: str) -> Lines:
        owned = [each for each in self.arrays if not each.address]
        lines: Lines = []
        for each in owned:
            lines += [f"{each.kind} *{each.name} = ({each.kind} *)malloc({each.size} * "
                      f"sizeof({each.kind}));",
                      f"SCRAMBLE({each.kind}, {each.name}[0], {each.size}, {each.limit});"]
        sections = ", ".join(f"{each.name}[0:{each.size}]" for each in owned)
        lines += [pragma(f"data copy({sections})"), call, *self.results]
        lines += [f'SHOW("{each.name}", {each.name}[0], {each.size});'
                  for each in owned if each.is_written and not each.is_unordered]
        lines += [f"free({each.name});" for each in owned]
        return braced(f"static void {name}(void)", lines)

    def finish(self, code: Lines) -> tuple[Lines, Lines]:
        """The definitions, and the calls that run them."""
        dice, name = self.dice, f"pattern_{self.dice.label}"
        definition, call = self.callee(f"{name}_step", code)
        if dice.is_cxx and dice.chance(0.3):
            kinds = dict.fromkeys(self.kinds[:dice.choice([1, 2])])
            return (["template <class T>", *definition,
                     "template <class T>", *self.caller(name, call.replace("@", "<T>"))],
                    [f"{name}<{each}>();" for each in kinds])
        lines = definition + self.caller(name, call.replace("@", ""))
        return [re.sub(r"\bT\b", self.kinds[0], each) for each in lines], [f"{name}();"]


def opened(head: Lines, body: Lines) -> Lines:
    """A statement whose head has several lines. A lone assignment gets no braces."""
    if len(body) == 1:
        return head + indented(body)
    return head[:-1] + braced(head[-1], body)
