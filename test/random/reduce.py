"""Makes a failing program small, by leaving out its optional parts.

The generator writes every candidate, so each is as valid as the program that it came from.
"""

from dataclasses import replace
from pathlib import Path

from batch import Batch, Failure, Setup
from dice import Recipe
from program import Program, write_program


def still_failing(setup: Setup, folder: Path, known: Program, failure: Failure,
                  omissions: list[set[int]]) -> list[Program]:
    """The candidates that are shorter than the known program and fail like it, shortest first."""
    seen, candidates = {"\n".join(known.lines)}, list[Program]()
    for more in omissions:
        recipe = replace(known.recipe, omitted=known.recipe.omitted | more)
        text = "\n".join(write_program(recipe, known.label).lines)
        if text not in seen:
            seen.add(text)
            candidates.append(write_program(recipe, len(candidates) + 1))
    failures = Batch(setup, folder, candidates).check().failures if candidates else {}
    failing = [write_program(each.recipe, known.label) for each in candidates
               if each.label in failures and failures[each.label].kind == failure.kind]
    return sorted(failing, key=lambda each: sum(map(len, each.lines)))


def reduced(setup: Setup, folder: Path, recipe: Recipe, failure: Failure) -> Program:
    best = write_program(recipe, recipe.seed)
    parts = list(range(1, best.optional_parts + 1))
    # Runs of parts go first, since most of a program has nothing to do with its failure.
    for length in (32, 8, 2, 1, 1, 1):
        runs = [set(parts[at:at + length]) for at in range(0, len(parts), length)]
        singles = still_failing(setup, folder, best, failure, runs)
        if not singles:
            continue
        sets = [set(each.recipe.omitted) for each in singles]
        unions = [set[int]().union(*sets[:count]) for count in range(1, len(sets) + 1)]
        best = [*still_failing(setup, folder, best, failure, unions), singles[0]][0]
    return best
