"""A loop around runs of small regions, with scalar arithmetic, early exits and swapped pointers.

Arrays hold unsigned numbers. A floating-point sum starts from a whole number and has small whole
terms, so its order is free. The arithmetic on it has no sum of a product, so it rounds one way.
"""

import re
from collections.abc import Callable

from dice import Dice
from text import Lines, braced, indented, pragma

SCALARS = "stuv"


class TimeLoop:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.side = dice.choice([5, 9, 17, 24]) * dice.recipe.scale
        self.size = self.side ** 2 + 8
        self.kinds = {each: dice.choice(["double", "double", "float"])
                      for each in [*SCALARS, "total"]}
        self.queue = dice.choice(["", "", "", "async", "async(3)"])
        self.odds_of_calls = dice.choice([0, 0, 0.5, 1])
        self.usual_space = dice.choice(["line", "line", "inside", "square"])
        # Each step is like the last, so that the host can run ahead of the loop's tests.
        self.repeats = not self.queue and dice.chance(0.5)
        self.functions: Lines = []
        # Constants that the loop's body has declared so far.
        self.constants: list[str] = []

    def arrays(self) -> list[str]:
        """Two that are apart. `d` overlaps `c`, and `a` and `b` may have been swapped."""
        return self.dice.sample(["a", "b", self.dice.choice("ccd")], 2)

    def space(self) -> tuple[Lines, str]:
        """The headers of a nest, and its element."""
        kind = self.usual_space if self.dice.chance(0.85) else "shorter"
        i = self.dice.choice("iiik")
        if kind == "square":
            return (["for (int j = 0; j < m; j++)", f"for (int {i} = 1; {i} < m; {i}++)"],
                    f"j * m + {i}")
        first, bound = {"line": (1, "< n"), "inside": (2, "<= n - 2"), "shorter": (1, "< m")}[kind]
        return [f"for (int {i} = {first}; {i} {bound}; {i}++)"], i

    def term(self) -> str:
        scalar = self.dice.choice([*SCALARS, *self.constants * 3])
        return self.dice.choice(["3u" if self.repeats else "(unsigned)step", "7u"] + [
            f"({scalar} < 1000 ? (unsigned)({scalar} * 4096) : 9u)"] * 3)

    def update(self) -> Lines:
        (target, source), (headers, at) = self.arrays(), self.space()
        shift = self.dice.choice(["", "", "", "", " + 1", " - 1"])
        return [*headers, f"{target}[{at}] = {target}[{at}] * 3u + {source}[{at}{shift}] + "
                f"{self.term()};"]

    def edge(self) -> Lines:
        """Of one array. Some meet at corners, or read what another writes."""
        target, source = self.dice.choice([
            ("i", "m + i"), ("(m - 1) * m + i", "(m - 2) * m + i"), ("i * m", "i * m + 1"),
            ("i * m + m - 1", "i * m + m - 2"), ("m + i", "2 * m + i")])
        first = self.dice.choice([1, 1, 1, 0])
        return [f"for (int i = {first}; i < m - 1; i++)", f"a[{target}] += a[{source}] * 5u;"]

    def region(self, nest: Lines, reduction: str = "") -> Lines:
        dice, depth = self.dice, len(nest) - 1
        kind = dice.choice(["parallel loop"] * 3 + ["kernels loop independent"])
        code = [pragma(kind, "collapse(2)" * (depth == 2), reduction, "default(present)",
                       self.queue), *nest[:-1], *indented(nest[-1:])]
        return self.outlined(code, reduction) if dice.chance(self.odds_of_calls) else code

    def outlined(self, code: Lines, reduction: str) -> Lines:
        """The same in a function, whose arrays have names of their own."""
        text, name = "\n".join(code), self.dice.global_name("sweep")
        words = dict.fromkeys(re.findall(r"\b(?:[abcdmnstuv]|step|total|ratio\d+)\b", text))
        arrays: dict[str, str] = dict(zip([each for each in words if each in "abcd"], "xy"))
        parameters = [f"unsigned *{arrays[each]}" if each in arrays else
                      f"{self.kinds.get(each, 'int')} {each}" for each in words]
        body = re.sub(r"\b[abcd]\b", lambda found: arrays[found.group()], text).splitlines()
        result = reduction.partition(":")[2].rstrip(")")
        self.functions += braced(
            f"static {self.kinds.get(result, 'void')} {name}({', '.join(parameters)})",
            body + [f"return {result};"] * bool(result))
        return [f"{result} = " * bool(result) + f"{name}({', '.join(words)});"]

    def reduction(self) -> Lines:
        dice, result = self.dice, self.dice.choice(SCALARS)
        (array, _), (headers, at) = self.arrays(), self.space()
        if dice.chance(0.3):
            term = f"{array}[{at}] % 999"
            return self.region([*headers, f"if ({term} > {result}) {result} = {term};"],
                               f"reduction(max:{result})")
        return [f"{result} = {dice.choice(['1', 'step + 1'])};", *self.region(
            [*headers, f"{result} += {array}[{at}] % 16;"], f"reduction(+:{result})")]

    def product_and_sum(self) -> Lines:
        """A nest, and a sum along all that it may have written."""
        dice, nest, result = self.dice, self.update(), self.dice.choice(SCALARS)
        first, bound = dice.choice([(0, "n"), (0, "n"), (1, "n + 2"), (3, "n"), (0, "n - 4")])
        term = f"{nest[-1][0]}[i{dice.choice(['', '', '', ' + 1'])}] % 16"
        return [*self.region(nest), f"{result} = 1;", *self.region(
            [f"for (int i = {first}; i < {bound}; i++)", f"{result} += {term};"],
            f"reduction(+:{result})")]

    def arithmetic(self) -> Lines:
        dice = self.dice
        target, one, other = dice.choices(SCALARS, k=3)
        value = dice.choice([f"{one} / {other}", f"{one} / {other}", one, f"sqrt({one})",
                             f"{one} / 3 + 1", f"{one} / (m * m)",
                             f"fabs(-{one})" if self.repeats else f"fmin({one}, 40)"])
        if dice.chance(0.6):
            return [f"{target} {dice.choice(['=', '=', '/='])} {value};"]
        self.constants.append(name := dice.name("ratio"))
        self.kinds[name] = dice.choice(["double", "float"])
        return [f"{dice.choice(['const ', ''])}{self.kinds[name]} {name} = {value};"]

    def kernels(self) -> Lines:
        nests = [self.update() for _ in range(self.dice.randint(2, 3))]
        return [pragma("kernels default(present)", self.queue), *braced("", [
            line for nest in nests for line in
            [pragma("loop independent", "collapse(2)" * (len(nest) == 3)), *nest]])]

    def way_out(self) -> Lines:
        """A test of a sum that only grows."""
        dice, (array, _) = self.dice, self.arrays()
        goal = f"{dice.randint(2, 90)}.0 * m"
        test = dice.choice([f"total > {goal}", f"!(sqrt(total) <= sqrt({goal}))",
                            f"step > 140 || total / ({goal}) >= 1"])
        leave = dice.choice(["break;", "{ ended = step; break; }", "{ s = total / 3; break; }",
                             '{ show_number("ended", step + (unsigned)total); break; }'])
        return [*self.region(["for (int i = 0; i < m; i++)", f"total += {array}[i] % 3;"],
                             "reduction(+:total)"), f"if ({test}) {leave}"]

    def interruption(self) -> Lines:
        dice = self.dice
        look = [pragma("wait"), pragma("update self(a[0:9])"), 'SHOW("early", a[0], 9);']
        regular = [
            ["{ unsigned *other = a; a = b; b = other; }"],
            ["{ unsigned *old = a; a = b; b = old; }"],
            braced(f"if (step % {dice.choice([19, 47])} == 3)", look),
            [f"if (step % {dice.choice([5, 31])} == 4) continue;"],
            [f"if (step > 2 && {dice.choice(SCALARS)} > {dice.choice([3, 900])} + 9 * n) break;"]]
        return dice.choice(regular[:4] if self.repeats else regular + [
            ["n -= n > m;"],
            [f"if (step > 5 && (unsigned)fmin({dice.choice(SCALARS)}, 9999) % 23 == 0) break;"]])

    def body(self) -> Lines:
        dice = self.dice
        makers: dict[Callable[[], Lines], float] = {
            lambda: self.region(self.update()): 5,
            lambda: [line for _ in range(dice.randint(2, 4))
                     for line in self.region(self.edge())]: 0.7,
            self.reduction: 2.5 * (not self.queue), self.product_and_sum: 1 * (not self.queue),
            self.arithmetic: 3, self.kernels: 0.7,
            self.interruption: 1.5}
        count = dice.randint(3, 10)
        exits = dice.sample(range(count), dice.choice([1, 1, 2]) if self.repeats else 0)
        return [line for number in range(count)
                for line in (self.way_out if number in exits else dice.weighted(makers))()]

    def definition(self, name: str) -> Lines:
        dice, size = self.dice, self.size
        loop = braced(f"for (int step = 0; step < {dice.choice([1, 7, 60, 60, 150, 150])}; step++)",
                      self.body())
        return self.functions + braced(f"static void {name}(void)", [
            f"int m = opaque({self.side}), n = m * m;",
            f"unsigned *pool = (unsigned *)malloc({3 * size} * sizeof(unsigned));",
            f"unsigned *a = pool, *b = a + {size}, *c = b + {size}, "
            f"*d = c + opaque({dice.choice([0, 1, 2])});",
            *(f"{self.kinds[each]} {each} = {number + 2};" for number, each in enumerate(SCALARS)),
            f"{self.kinds['total']} total = 0;", "int ended = 0;",
            f"SCRAMBLE(unsigned, pool[0], {3 * size}, 0);",
            pragma(f"data copy(pool[0:{3 * size}])"), *braced("", [*loop, pragma("wait")]),
            f'SHOW("pool", pool[0], {3 * size});',
            *(f'show_number("{each}", {each} < 1e9 ? (unsigned long)({each} * 1e9) : 0);'
              for each in dice.sample([*SCALARS, "total", "ended"], 3)),
            "free(pool);"])


def time_loop(dice: Dice) -> Lines:
    """The rest of a program has no say."""
    dice.seed(f"time loop {dice.recipe.seed}")
    name = f"time_loop_{dice.label}"
    definitions, calls = dice.optional((TimeLoop(dice).definition(name), [f"{name}();"]),
                                       (list[str](), list[str]()))
    dice.globals += definitions
    return calls
