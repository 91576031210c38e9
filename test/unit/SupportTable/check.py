#!/usr/bin/env python3
"""Checks that each row of docs/support.md names programs that use what it claims, and that the
table leaves out no directive, clause or routine."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def code_of(program: Path) -> str:
    """The program without its comments, but with the environment that they ask for."""
    files = program.parent.iterdir() if program.stem == "main" else [program]
    return re.sub(r"//(?! env:).*", "", "\n".join(map(read, files)))


def implemented() -> set[str]:
    grammar = read(ROOT / "lib/Directive/Grammar.cpp")
    header = read(ROOT / "runtime/include/openacc.h")
    return {*re.findall(r'\{(?:D::)?[A-Z]\w+, "([a-z_ ]+)"', grammar),
            *re.findall(r"\b(acc_\w+)\(", header)}


def problems() -> Iterator[str]:
    claimed = set()
    tables = read(ROOT / "docs/support.md").partition("## Limits")[0]
    rows = re.findall(r"^\| (.*) \| (?!Test )(.*)\|$", tables, re.MULTILINE)
    for feature, tests in rows:
        programs = [ROOT / link for link in re.findall(r"\]\(\.\./(test/run/[^)]+)\)", tests)]
        if not programs or not all(program.is_file() for program in programs):
            yield f"a test is missing for: {feature}"
            continue
        code = "\n".join(map(code_of, programs))
        for name in re.findall(r"`([^`]+)`", feature):
            claimed.add(name.partition("(")[0])
            if not re.search(rf"\b{re.escape(name)}(?!_)", code):
                yield f"'{name}' is not in the tests that its row names"
    for name in sorted(implemented() - claimed):
        yield f"'{name}' has no row"


if __name__ == "__main__":
    sys.exit("\n".join(f"docs/support.md: {problem}" for problem in problems()) or 0)
