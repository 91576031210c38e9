"""Subscripts whose arithmetic wraps or narrows, so that it differs from that of whole numbers."""

from dice import Dice
from places import Ordinal, Scope
from text import Lines


def hashed(dice: Dice, ordinal: Ordinal, most: int, setup: Lines | None = None) -> Ordinal:
    """A number below `most` that would differ for each iteration if nothing wrapped.

    It may use a variable, if there is a `setup` to declare it in.
    """
    kind, width = dice.weighted({("unsigned", 32): 6, ("unsigned short", 16): 1,
                                 ("unsigned char", 8): 1, ("int", 32): 3})
    bits = dice.randint(2, min(6, most.bit_length() - 1))
    factor = dice.randrange(1 << width - 2, 1 << width - 1)
    products = [f"{ordinal.text} * {factor}L", f"(unsigned){ordinal.text} * {factor}u"]
    if dice.is_extended:
        products += [f"(int){ordinal.text} * {factor}"] * 2
    product = dice.choice(products)
    if setup is not None and dice.chance(0.5):
        mixed = dice.name("hash")
        setup.append(f"{kind} {mixed} = {product};")
    else:
        mixed = f"({kind})({product})"
    top = dice.choice([f"({mixed} >> {width - bits})", f"({mixed} / {1 << width - bits})"])
    return Ordinal(f"({top} + {1 << bits - 1})" if kind == "int" else top, 1 << bits)


def disguised(dice: Dice, scope: Scope, subscript: str) -> str:
    """The same number, by way of terms that cancel only because they wrap."""
    def unknown(number: int, kind: str) -> str:
        if scope.region.construct == "routine" or dice.chance(0.3):
            return f"({kind}){number}"
        return dice.hidden(number, kind)

    if not scope.ordinals or scope.region.is_affine or dice.chance(0.4):
        step = dice.randint(1, 3)
        return f"(unsigned)({subscript} + {step}) + {unknown(-step, 'unsigned')}"
    ordinal = dice.choice(scope.ordinals).text
    kind = dice.weighted({"unsigned short": 1 * (not dice.is_large), "long": 2, "unsigned": 2,
                          "int": 2 * dice.is_extended})
    if kind == "unsigned short":
        return f"(unsigned short)({subscript} + {ordinal} * 65536)"
    if kind == "long":
        return f"({dice.choice(['unsigned', 'int'])})({subscript} + {ordinal} * 4294967296L)"
    half = unknown(65536, kind)
    return f"({kind})({subscript}) + ({kind}){ordinal} * {half} * {half}"
