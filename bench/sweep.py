"""Reads what sweep.c prints, and judges how evenly each kind of loop runs over the shapes."""

from __future__ import annotations

from dataclasses import dataclass

TYPES = ("float", "double")
# The most that a kind's slowest shape may take, as a multiple of its fastest.
LIMIT = 3.0
COLUMN = 11


@dataclass(frozen=True)
class Point:
    shape: str
    seconds: float
    right: bool


# One kind of loop in one type, by the aspect ratio as a power of ten.
Curve = dict[int, Point]


def read_curves(output: str) -> dict[str, Curve]:
    curves: dict[str, Curve] = {}
    for line in output.splitlines():
        kind, exponent, shape, seconds, verdict = line.split()
        point = Point(shape, float(seconds), verdict == "right")
        curves.setdefault(kind, {})[int(exponent)] = point
    return curves


def over_best(curve: Curve) -> dict[int, float]:
    best = min(point.seconds for point in curve.values())
    return {exponent: point.seconds / best for exponent, point in curve.items()}


def print_table(element: str, curves: dict[str, Curve]) -> None:
    def print_row(label: str, cells: list[str], note: str = "") -> None:
        print(f"{label:<16}{''.join(cell.rjust(COLUMN) for cell in cells)}  {note}".rstrip())

    print_row(f"{element} ms", list(curves), "shapes")
    for exponent in next(iter(curves.values())):
        points = [curve[exponent] for curve in curves.values()]
        print_row(f"1:{10 ** -exponent:,}" if exponent < 0 else f"{10 ** exponent:,}:1",
                  [f"{1e3 * point.seconds:.3f}" if point.right else "WRONG" for point in points],
                  ", ".join(dict.fromkeys(point.shape for point in points)))
    print_row("worst over best",
              [f"{max(over_best(curve).values()):.2f}" for curve in curves.values()])


def faults(curve: Curve, limit: float) -> list[str]:
    """Names each wrong result, and the slowest shape if it is beyond the limit."""
    found = [f"{point.shape} is wrong" for point in curve.values() if not point.right]
    ratio, exponent = max((ratio, exponent) for exponent, ratio in over_best(curve).items())
    if ratio > limit:
        found.append(f"{curve[exponent].shape} takes {ratio:.2f} times as long as the best shape; "
                     f"the limit is {limit:g}")
    return found
