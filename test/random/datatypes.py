"""The types of variables, each with the operations that give it one right answer."""

from dataclasses import dataclass, replace

from dice import Dice


@dataclass(frozen=True)
class Type:
    name: str
    # The operators of reductions that give the same result in any order.
    operators: tuple[str, ...]
    # Stored values stay below this, so that sums neither overflow nor round. 0 if the type wraps.
    limit: int = 0
    # If its operators depend on the order after all: how an unsigned @ becomes one of its values,
    # and how one of its values becomes unsigned.
    ordered: tuple[str, str] | None = None
    # A loop in kernels or with `auto` may regroup its terms, and so has no one right answer.
    needs_order: bool = False
    # Every term of its accumulations is NaN, as in a solver that has blown up.
    blows_up: bool = False

    def store(self, value: str) -> str:
        if self.ordered:
            return self.ordered[0].replace("@", value)
        return f"({self.name})({value} % {self.limit})" if self.limit else value

    def load(self, element: str) -> str:
        if self.ordered:
            return self.ordered[1].replace("@", element)
        if self.name in ("float", "double"):
            return f"(unsigned)(long){element}"
        return element if self.name == "unsigned" else f"(unsigned){element}"


WRAPPING = ("+", "+", "*", "^", "|", "&", "max", "min")
EXACT = ("+", "+", "max", "min")
UNSIGNED = Type("unsigned", WRAPPING)
TYPES = {
    UNSIGNED: 10,
    Type("unsigned long", WRAPPING): 1,
    Type("unsigned short", WRAPPING): 0.5,
    Type("unsigned char", WRAPPING): 0.5,
    Type("int", EXACT, 100): 2,
    Type("double", EXACT, 1000): 2,
    Type("float", EXACT, 8): 1,
    Type("char", ("&&", "||"), 2): 0.5,
}
# No type has both operators, since a GPU would fuse them.
ROUNDING = [
    Type("float", ("+",), 1000, ("((float)(@ % 1000) / 7)", "(unsigned)(long)(@ * 65536)"), True),
    Type("float", ("*",), 2,
         ("((float)(9990 + @ % 11) / 10000)", "(unsigned)(long)(@ * 1073741824)"), True),
    Type("double", ("+",), 1000,
         ("((double)(@ % 1000) / 700000)", "(unsigned)(long)(@ * 1125899906842624)"), True),
]
WITH_NANS = Type("double", ("max", "min"), 1000,
                 ('(@ % 7 == 3 ? __builtin_nan("") : @ % 1000)', "(@ != @ ? 1001u : (unsigned)@)"))
# `t = t > d ? t : d` drops a NaN at the next term, so its result depends on their order unless all
# are NaN. The other ways to write it do not.
NAN_TAKING = [replace(WITH_NANS, blows_up=True), replace(WITH_NANS, needs_order=True)]


def shared_type(dice: Dice) -> Type:
    """A float could not hold the exact sum of a large nest's terms."""
    return dice.weighted({kind: odds for kind, odds in TYPES.items()
                          if not (dice.is_large and kind.name == "float")})


def scalar_type(dice: Dice, may_round: bool) -> Type:
    if may_round and dice.wants("rounding", 0.15):
        return dice.choice(ROUNDING)
    if dice.wants("nans", 0.1):
        return dice.choice([WITH_NANS, *NAN_TAKING[:1 + may_round]])
    return shared_type(dice)
