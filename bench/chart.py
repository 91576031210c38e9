"""Draws the benchmark's bar chart as SVG."""

from __future__ import annotations

COLOURS = {"acc2cuda": "#3f8f1d", "GCC": "#a3abb5"}
WIDTH = 720
LEFT = 120
TOP = 64
BAR = 13
GAP = 8
# Pixels for a ratio of 1, and the ratio at which a bar is cut off.
UNIT = 260
LONGEST = 2.0


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{words}</text>'


def bar(x: float, y: float, length: float, compiler: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{length:.1f}" height="{BAR - 1}" '
            f'fill="{COLOURS[compiler]}"/>')


def draw_chart(ratios: dict[str, dict[str, float]], baseline: str) -> str:
    """Takes each compiler's time on each workload, as a multiple of the baseline's."""
    compilers = [name for name in COLOURS if any(name in row for row in ratios.values())]
    row_height = BAR * len(compilers) + GAP
    bottom = TOP + row_height * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 26}" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 22, f"Time as a multiple of {baseline}'s (shorter is faster)",
             'font-size="15" font-weight="bold"'),
        f'<path d="M{LEFT + UNIT} {TOP - GAP}V{bottom}" stroke="#68717c" stroke-dasharray="3"/>',
        text(LEFT + UNIT, bottom + 15, baseline, 'text-anchor="middle"'),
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
    return "\n".join([*parts, "</svg>\n"])
