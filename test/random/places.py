"""What the code at one point of a program may touch, and how.

A program is free of races by construction. Each iteration of a parallel loop is given its own part
of a place, or may only read it, or may only update it in a way whose order does not matter.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from text import SERIAL, Lines, plus, times


@dataclass(frozen=True)
class Type:
    name: str
    # The operators of reductions that give the same result in any order.
    operators: tuple[str, ...]
    # Stored values stay below this, so that sums neither overflow nor round. 0 if the type wraps.
    limit: int = 0

    def store(self, value: str) -> str:
        return f"({self.name})({value} % {self.limit})" if self.limit else value

    def load(self, element: str) -> str:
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


class Use(Enum):
    OWN = auto()
    READ = auto()
    # Gangs run this code redundantly. One gang loop may take the place; nothing else may touch it.
    RESERVED = auto()
    REDUCE = auto()
    ATOMIC = auto()
    # Element 0 is a counter that hands out numbers, and element 1 sums their squares.
    TICKET = auto()


@dataclass(frozen=True)
class Span:
    """The subscripts offset + k * stride of one dimension, for k below size."""

    size: int
    offset: str = "0"
    stride: int = 1

    def at(self, position: str) -> str:
        return plus(self.offset, times(position, self.stride))

    def block(self, ordinal: str, count: int, overlap: int = 0) -> Span:
        size = (self.size - overlap) // count
        return Span(size + overlap, self.at(times(ordinal, size)), self.stride)

    def cycle(self, ordinal: str, count: int) -> Span:
        return Span(self.size // count, self.at(ordinal), self.stride * count)


@dataclass(frozen=True)
class Place:
    """A scalar, or some elements of an array."""

    name: str
    type: Type
    spans: tuple[Span, ...] = ()
    use: Use = Use.OWN
    operator: str = ""
    # How a private or reduction clause names it, if one can.
    operand: str = ""
    # It is the program's variable, and not a copy that belongs to a gang or less.
    is_shared: bool = False
    # It is firstprivate with no clause to say so, which rules out a reduction.
    is_implicit: bool = False
    # It is a temporary of a parallel loop that no clause makes private. An atomic construct would
    # say that the iterations share it.
    is_temporary: bool = False

    @property
    def size(self) -> int:
        return math.prod(span.size for span in self.spans)

    @property
    def is_contiguous(self) -> bool:
        return len(self.spans) == 1 and self.spans[0].stride == 1

    def at(self, *positions: str) -> str:
        return self.name + "".join(f"[{span.at(k)}]" for span, k in zip(self.spans, positions))

    def first(self) -> str:
        return self.at(*["0"] * len(self.spans))

    def used(self, use: Use, operator: str = "") -> Place:
        return replace(self, use=use, operator=operator)

    def narrowed(self, dimension: int, span: Span) -> Place:
        spans = (*self.spans[:dimension], span, *self.spans[dimension + 1:])
        return replace(self, spans=spans, operand="")


def keeping(places: list[Place], code: Lines) -> Lines:
    """The serial run has no private copies, so it puts back what the code overwrites."""
    keep = [f"{SERIAL}keep(&{place.first()}, {place.size} * sizeof {place.first()});"
            for place in places]
    return [*keep, *code, *[f"{SERIAL}put_back();"] * len(places)]


@dataclass(frozen=True)
class Ordinal:
    """An expression that numbers the iterations of a loop, in some order, from 0 to below count."""

    text: str
    count: int


@dataclass
class Region:
    """What all the scopes of one compute construct or routine have in common."""

    construct: str
    # How many more statements it may have.
    fuel: int
    # No two places overlap, so a directive may promise that a loop is independent.
    may_promise: bool = True
    # The construct gives no sizes, so a loop in kernels may.
    may_size: bool = False
    # Its gangs form a grid of two dimensions, which rules out reductions across them.
    has_gang_grid: bool = False
    # Reserved places that a gang loop has taken.
    taken: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Scope:
    region: Region
    places: tuple[Place, ...]
    levels: tuple[str, ...] = ("gang", "worker", "vector")
    is_redundant: bool = False
    ordinals: tuple[Ordinal, ...] = ()
    # The product of the trip counts of the loops that may still be nested here.
    work: int = 6000
    # The statements that may leave this point.
    jumps: tuple[str, ...] = ()

    def having(self, *uses: Use) -> list[Place]:
        return [place for place in self.places
                if place.use in uses and place.name not in self.region.taken]

    def adding(self, *places: Place) -> Scope:
        return replace(self, places=(*self.places, *places))

    def without(self, *places: Place) -> Scope:
        return replace(self, places=tuple(each for each in self.places if each not in places))
