"""The choices that make one program."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from text import Lines

T = TypeVar("T")

# Each program leaves some of these out, and has much of some others. That finds more than an even
# mixture does, in which one hard construct keeps the translator from optimising any.
FEATURES = {
    "aliases": "other names that the host makes for a variable",
    "local-aliases": "other names that device code makes",
    "objects": "aliases held by structs, tables, classes and lambdas",
    "accessors": "aliases behind routines",
    "punning": "aliases of another type",
    "wrapping": "subscripts that wrap or narrow",
    "watching": "loops that read what their other iterations write",
    "pivots": "a value read just before a loop that may overwrite it",
    "folds": "an inner loop that only accumulates",
    "rounding": "floating-point results that depend on the order of their terms",
    "nans": "maxima and minima of values that may be NaN",
    "unlisted": "accumulations into a scalar that is in no clause",
    "caches": "cache directives",
    "atomics": "atomic updates of what one iteration owns",
    "scratch": "working arrays that no clause makes private",
    "pools": "arrays that lie next to each other",
    "inference": "pointers in no clause",
    "procedures": "regions in a function that is given the arrays",
    "closures": "lambdas handed to a template, and function objects with state",
    "openmp": "OpenMP around and between regions",
    "observers": "results that only a cleanup handler or a destructor reads",
    "idioms": "paired gang loops, swapped pointers, late constants, fetches at exit, products",
}


@dataclass(frozen=True)
class Dialect:
    is_cxx: bool
    # It has OpenMP, signed arithmetic that wraps, and no rule against mixing types.
    is_extended: bool

    @property
    def flags(self) -> list[str]:
        return ["-fopenmp", "-fwrapv", "-fno-strict-aliasing"] * self.is_extended


@dataclass(frozen=True)
class Recipe:
    """All that a program depends on."""

    seed: int
    without: frozenset[str] = frozenset()
    # Multiplies the sides of its large nests.
    scale: int = 1
    # "patterns" or "time-loops", if it has that part and nothing else.
    only: str = ""
    # The numbers of the optional parts that are left out.
    omitted: frozenset[int] = frozenset()

    @property
    def dialect(self) -> Dialect:
        return Dialect(self.seed % 2 == 1, self.seed % 6 >= 4)


class Dice(random.Random):
    """All the choices of one program, and its supply of names."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.recipe, self.label = Recipe(seed), seed
        self.is_cxx, self.is_extended = self.recipe.dialect.is_cxx, self.recipe.dialect.is_extended
        # Tight nests with simple subscripts, of which the dependence analysis can make most.
        self.is_plain = self.chance(0.75)
        self.tastes = {feature: self.weighted({0: 5, 1: 2, 4: 3}) for feature in FEATURES}
        self.tastes["aliases"] = self.weighted({0: 3, 1: 2, 4: 5})
        # It has nests of so many iterations that each thread takes several.
        self.is_large = self.is_plain and self.tastes["folds"] > 1 and self.chance(0.25)
        self.names = 0
        self.optional_parts = 0
        # Declarations for the top of the function being written, and for the file before it.
        self.locals: Lines = []
        self.globals: Lines = []

    @property
    def largest_array(self) -> int:
        return 10000 * self.recipe.scale ** 2 if self.is_large else 4000

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def likes(self, feature: str) -> int:
        """A factor for the feature's odds: 0, 1 or 4."""
        return 0 if feature in self.recipe.without else self.tastes[feature]

    def wants(self, feature: str, probability: float) -> bool:
        return self.chance(probability * self.likes(feature))

    def optional(self, part: T, otherwise: T) -> T:
        """The program is valid with either, and no later choice depends on which it has."""
        self.optional_parts += 1
        return otherwise if self.optional_parts in self.recipe.omitted else part

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def global_name(self, prefix: str) -> str:
        return f"{self.name(prefix)}_{self.label}"

    def hidden(self, number: int, kind: str = "int") -> str:
        """A variable whose value the translator cannot know."""
        name = self.name("n")
        self.locals.append(f"{self.choice(['', 'const '])}{kind} {name} = opaque({number});")
        return name
