"""What the code at one point of a program may touch, and how.

A program is free of races by construction. Each iteration of a parallel loop is given its own part
of a place, or may only read it, or may only update it in a way whose order does not matter.
Those rules are about memory, not names: each access may take any of the place's routes.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from datatypes import Type
from text import SERIAL, Lines, minus, plus, times


class Use(Enum):
    OWN = auto()
    READ = auto()
    # It holds the parts of other iterations too, so only code that runs in order may read it.
    WATCH = auto()
    # Gangs run this code redundantly. One gang loop may take the place; nothing else may touch it.
    RESERVED = auto()
    # Nothing reads it but the iterations of one loop, each of which fills it first.
    SCRATCH = auto()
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
class Route:
    """Another way to spell a place's elements, or the rows of a matrix."""

    # An lvalue, in which @ stands for the first subscript less the origin.
    form: str
    origin: str = "0"
    # If it names one element: the spans of a place that surely holds that element.
    within: tuple[Span, ...] | None = None
    # It has another type, and may cover only a part of the element.
    is_punned: bool = False
    # A call that changes the element by the value $.
    setter: str = ""

    def spell(self, form: str, subscripts: list[str]) -> str:
        first, *rest = subscripts or ["0"]
        return form.replace("@", minus(first, self.origin)) + "".join(f"[{k}]" for k in rest)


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
    # It is a temporary of a parallel loop that no clause makes private. An atomic construct or
    # an alias would say that the iterations share it.
    is_temporary: bool = False
    # Assignments replace its values, and only other routes than its name read them.
    is_overwritten: bool = False
    # The routes that loads and stores may take. None is the place's own name.
    readers: tuple[Route | None, ...] = (None,)
    writers: tuple[Route | None, ...] = (None,)
    # Its name is a global's, though it may be a private copy.
    is_global: bool = False
    # The name by which a routine can reach it, if there is one.
    global_name: str = ""
    # The type of a matrix's rows.
    row: str = ""
    # Its name is the call of a function that can have effects, which no loop's header may hold.
    is_call: bool = False
    # Its name converts to a pointer.
    decays: bool = True

    @property
    def size(self) -> int:
        return math.prod(span.size for span in self.spans)

    @property
    def is_contiguous(self) -> bool:
        return len(self.spans) == 1 and self.spans[0].stride == 1

    @property
    def has_aliases(self) -> bool:
        return any((*self.readers, *self.writers))

    def named(self, subscripts: list[str]) -> str:
        return self.name + "".join(f"[{k}]" for k in subscripts)

    def at(self, *positions: str) -> str:
        return self.named([span.at(k) for span, k in zip(self.spans, positions)])

    def first(self) -> str:
        return self.at(*["0"] * len(self.spans))

    def used(self, use: Use, operator: str = "") -> Place:
        return replace(self, use=use, operator=operator)

    def copied(self) -> Place:
        """A private copy has the name, but none of the other routes lead to it."""
        return replace(self, readers=(None,), writers=(None,), global_name="")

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
    # Subscripts and bounds are so simple that the sections of pointers can be inferred.
    is_affine: bool = False
    # If it is one tight nest with a short body, as most optimisations want: how many loops deep.
    depth: int = 0
    # A value is loaded between its loops.
    has_pivot: bool = False
    # The trip counts of that nest, if it is a large one.
    sides: tuple[int, ...] = ()
    # It has one gang of one worker of one lane.
    is_one_thread: bool = False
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
    work: int = 4000
    # The statements that may leave this point.
    jumps: tuple[str, ...] = ()

    def is_innermost(self, more: int = 0) -> bool:
        """Whether a tight nest is complete, with that many more loops."""
        return 0 < self.region.depth <= len(self.ordinals) + more

    def having(self, *uses: Use) -> list[Place]:
        return [place for place in self.places
                if place.use in uses and place.name not in self.region.taken]

    def adding(self, *places: Place) -> Scope:
        return replace(self, places=(*self.places, *places))

    def apart_from(self, *places: Place) -> Scope:
        """What surely shares no memory with the places."""
        return self.without(*places, *self.having(Use.WATCH))

    def without(self, *places: Place) -> Scope:
        return replace(self, places=tuple(each for each in self.places if each not in places))
