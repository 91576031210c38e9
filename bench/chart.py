"""Draws the benchmarks' bar charts and the sweep's plot as SVG."""

from __future__ import annotations

import math

COLOURS = {"acc2cuda": "#3f8f1d", "GCC": "#a3abb5"}
WIDTH = 720
LEFT = 120
TOP = 64
BAR = 13
GAP = 8
# Pixels for a ratio of 1, and the ratio at which a bar is cut off.
UNIT = 260
LONGEST = 2.0

# The sweep's plot has a panel for each type, side by side.
CURVE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"]
PANEL_LEFT = 50
PANEL_TOP = 84
PANEL_WIDTH = 290
PANEL_HEIGHT = 220
PANEL_GAP = 60
CENTRED = 'text-anchor="middle"'


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{words}</text>'


def figure(height: int, left: int, title: str, parts: list[str]) -> str:
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(left, 22, title, 'font-size="15" font-weight="bold"'),
        *parts,
        "</svg>\n",
    ])


def bar(x: float, y: float, length: float, compiler: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{length:.1f}" height="{BAR - 1}" '
            f'fill="{COLOURS[compiler]}"/>')


def draw_chart(ratios: dict[str, dict[str, float]], baseline: str) -> str:
    """Takes each compiler's time on each workload, as a multiple of the baseline's."""
    compilers = [name for name in COLOURS if any(name in row for row in ratios.values())]
    row_height = BAR * len(compilers) + GAP
    bottom = TOP + row_height * len(ratios)
    parts = [
        f'<path d="M{LEFT + UNIT} {TOP - GAP}V{bottom}" stroke="#68717c" stroke-dasharray="3"/>',
        text(LEFT + UNIT, bottom + 15, baseline, CENTRED),
    ]
    for index, compiler in enumerate(compilers):
        x = LEFT + 110 * index
        parts += [bar(x, 34, BAR - 1, compiler), text(x + BAR + 4, 44, compiler)]
    for index, (workload, row) in enumerate(ratios.items()):
        y = TOP + row_height * index
        middle = y + (row_height - GAP) / 2
        parts.append(text(LEFT - GAP, middle + 4, workload, 'text-anchor="end"'))
        for compiler in compilers:
            ratio = row.get(compiler, 0.0)
            length = UNIT * min(ratio, LONGEST)
            label = f"{ratio:.2f}" if compiler in row else "no result"
            parts.append(bar(LEFT, y, length, compiler))
            parts.append(text(LEFT + length + 4, y + BAR - 3,
                              f"&#187; {label}" if ratio > LONGEST else label,
                              'stroke="white" stroke-width="3" paint-order="stroke"'))
            y += BAR
    return figure(bottom + 26, LEFT, f"Time as a multiple of {baseline}'s (shorter is faster)",
                  parts)


def aspect_label(exponent: int) -> str:
    side = "1" + "0" * (abs(exponent) % 3) + ["", "k", "M"][abs(exponent) // 3]
    return f"1:{side}" if exponent < 0 else f"{side}:1"


def panel(left: int, curves: dict[str, dict[int, float]], highest: float,
          limit: float) -> list[str]:
    """Both axes are logarithmic, and the vertical one runs from 1 to `highest`."""
    decades = max(max(curve) for curve in curves.values())
    bottom = PANEL_TOP + PANEL_HEIGHT

    def x_of(exponent: int) -> float:
        return left + PANEL_WIDTH * (exponent + decades) / (2 * decades)

    def y_of(ratio: float) -> float:
        return bottom - PANEL_HEIGHT * math.log(ratio, highest)

    def level(ratio: float, attributes: str) -> str:
        return f'<path d="M{left} {y_of(ratio):.1f}h{PANEL_WIDTH}" {attributes}/>'

    parts = [text(left + PANEL_WIDTH / 2, bottom + 36, "first side : last side", CENTRED)]
    for ratio in (1, 1.5, 2, 3, 5, 10) if highest <= 10 else (1, 3, 10, 100, 1000, 10000):
        if ratio <= highest:
            parts += [level(ratio, 'stroke="#e1e4e8"'),
                      text(left - GAP, y_of(ratio) + 4, f"{ratio:g}", 'text-anchor="end"')]
    parts += [level(limit, 'stroke="#68717c" stroke-dasharray="3"'),
              text(x_of(0), y_of(limit) - 4, "limit", CENTRED)]
    for exponent in range(-decades, decades + 1, 2):
        parts.append(text(x_of(exponent), bottom + 18, aspect_label(exponent), CENTRED))
    for curve, colour in zip(curves.values(), CURVE_COLOURS):
        points = " ".join(f"{x_of(at):.1f},{y_of(ratio):.1f}" for at, ratio in curve.items())
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" '
                     'stroke-width="2"/>')
    return parts


def draw_sweep(ratios: dict[str, dict[str, dict[int, float]]], limit: float) -> str:
    """Takes times as multiples of the best shape's: by type, kind of loop and aspect ratio."""
    worst = max(max(curve.values()) for curves in ratios.values() for curve in curves.values())
    parts = []
    for index, (kind, colour) in enumerate(zip(next(iter(ratios.values())), CURVE_COLOURS)):
        x = PANEL_LEFT + 110 * index
        parts += [f'<path d="M{x} 40h18" stroke="{colour}" stroke-width="3"/>',
                  text(x + 24, 44, kind)]
    for index, (element, curves) in enumerate(ratios.items()):
        left = PANEL_LEFT + (PANEL_WIDTH + PANEL_GAP) * index
        parts.append(text(left, PANEL_TOP - 12, element, 'font-weight="bold"'))
        parts += panel(left, curves, 1.1 * max(worst, limit), limit)
    return figure(PANEL_TOP + PANEL_HEIGHT + 50, PANEL_LEFT,
                  "Time as a multiple of the best shape's (lower is faster)", parts)
