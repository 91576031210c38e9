"""Lines of C, and the dice that choose them."""

import random
from collections.abc import Mapping
from typing import TypeVar

Lines = list[str]
T = TypeVar("T")

# Starts a line that is code in the serial run only.
SERIAL = "// serial: "


class Dice(random.Random):
    """All the choices of one program, and its supply of names."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.program = seed
        self.is_cxx = seed % 2 == 1
        # Tight nests with simple subscripts, of which the dependence analysis can make most.
        self.is_plain = self.chance(0.4)
        self.names = 0
        # Declarations for the top of the function being written, and for the file before it.
        self.locals: Lines = []
        self.globals: Lines = []

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def global_name(self, prefix: str) -> str:
        return f"{self.name(prefix)}_{self.program}"


def indented(lines: Lines) -> Lines:
    return [f"  {line}" for line in lines]


def braced(head: str, body: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *indented(body), f"}}{tail}"]


def pragma(*words: str) -> str:
    return " ".join(["#pragma acc", *filter(None, words)])


def plus(left: str, right: str | int) -> str:
    if str(right) == "0":
        return left
    return str(right) if left == "0" else f"{left} + {right}"


def times(term: str, factor: str | int) -> str:
    if str(factor) == "1" or term == "0":
        return term
    return f"({term}) * {factor}" if " " in term else f"{term} * {factor}"
