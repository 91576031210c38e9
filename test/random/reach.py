"""Counts the programs that meet each optimisation and inference, so that none goes untested.

The translator's remarks say what it generated, and ACC_NOTIFY says how each kernel was launched.
"""

import math
import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field

# What a remark about each says.
REMARKS = {
    "loops interchanged": r"interchanged",
    "a cache window staged": r"is staged in shared memory",
    "an element kept in a register": r"accumulates in a register",
    "__restrict__ proved": r"__restrict__, since",
    "__restrict__ checked at launch": r"__restrict__, where",
    "a chunk size set aside": r"chunk size is set aside",
    "a loop unrolled": r"unrolled",
    "a reduction inferred": r"reduction\(.*inferred",
    "a private inferred": r"private\(.*inferred",
    "a section inferred": r"copy\w*\([ax]\d+\[(?!0:\w+\.size).*\), implicit",
    "a copyout inferred": r"copyout\(.*\), implicit",
    "waits deferred": r"waits only for results",
    "a result kept until it is read": r"stays on the device until",
    "a result that only feeds others": r"(?m)stays on the device$",
    "a loop that runs ahead of a test": r"may run ahead of it",
}


@dataclass(frozen=True)
class Version:
    """A construct has this remark and these tags, and a launch of it matches."""

    remark: str
    # It is matched with "GRID BLOCK SUFFIX", where the suffix is that of the kernel's name.
    launch: str = ""
    tags: tuple[str, ...] = ()


# The blocks that share an output lie along the grid's second axis.
ONE_LAUNCH, SPLIT = r"^\d+ (?!.*_unsegmented)", r"^\d+x\d+ (?!.*_unsegmented)"
COLUMNS_SPLIT = r"^\d+x.*_segmented"
SEGMENTED, PANELS, UNITS = "segmented reduction", "loads through shared memory", "matrix units"
ALWAYS, GATHERED, QUEUED = "each output gets its lanes", "gathers its updates", "takes its numbers"
SEVERAL_BLOCKS = r"^(?!1 )"
VERSIONS = {
    "rows segmented in one launch": Version(ALWAYS, ONE_LAUNCH, ("rows", "short")),
    "rows split across blocks": Version(ALWAYS, SPLIT, ("rows",)),
    "columns segmented in one launch": Version(SEGMENTED, r"^\d+ .*_segmented",
                                               ("columns", "short")),
    "columns split across blocks": Version(SEGMENTED, COLUMNS_SPLIT, ("columns",)),
    "stores between loops that are split": Version(SEGMENTED, COLUMNS_SPLIT, ("stores between",)),
    "a total over loops that are split": Version(ALWAYS, SPLIT, ("total",)),
    "a segmented reduction whose check fails": Version(SEGMENTED, "_unsegmented", ("aliased",)),
    "a register tile": Version(r"share their loads$", "_tiled"),
    "a window in register tiles": Version("tile of outputs", "_tiled", ("window",)),
    "a sliding window": Version("window slides", "_sliding"),
    "panels in small tiles": Version(PANELS, "_tiled"),
    "panels in large tiles": Version(PANELS, "_large_tiles"),
    "the matrix units in small tiles": Version(UNITS, "_tiled"),
    "the matrix units in large tiles": Version(UNITS, "_large_tiles"),
    "panels of a transposed operand": Version(f"{PANELS}|{UNITS}", "_tile", ("transposed",)),
    "panels of a batch of products": Version(f"{PANELS}|{UNITS}", "_tile", ("batched",)),
    "a transposition": Version("is transposed", "_tiled"),
    "a transposition with stores back": Version("is transposed", "_tiled", ("stores back",)),
    "a permutation of three loops": Version("is transposed", "_tiled", ("three loops",)),
    "atomics privatised for an array": Version(GATHERED, SEVERAL_BLOCKS, ("fits",)),
    "atomics privatised for a scalar": Version(GATHERED, SEVERAL_BLOCKS, ("scalar",)),
    "atomics on an array that does not fit": Version(GATHERED, SEVERAL_BLOCKS, ("huge",)),
    "an array reduction in shared copies": Version("share copies", SEVERAL_BLOCKS, ("fits",)),
    "captures queued at an iteration's end": Version(QUEUED, "", ("at the end",)),
    "captures queued in an inner loop": Version(QUEUED, "_queued", ("in a loop",)),
    "strips of a window": Version("(8|16) iterations in a row", "_strips"),
    "strips of a stencil": Version("4 iterations in a row", "_strips"),
    "a thread for each iteration": Version("a thread of its own", "_covered"),
    "a cube's first loop kept in a thread": Version("runs all of this loop"),
    "work arrays in shared memory": Version("each thread's .* in shared memory", "_shared"),
    "regions fused in one loop": Version("fused in one loop", "_fused"),
    "a nest fused into a longer loop": Version("fused in the loop of", "_fused"),
    "regions fused side by side": Version("fused side by side", r"^\d+x\d+x\d+ .*_fused"),
    "a fusion that the launch refuses": Version("are fused", r"^\S+ \S+ $"),
    "a table folded": Version("compiled into the kernel"),
    "a table staged": Version("the table .* is copied", "_staged"),
    "a spread loop's loads batched": Version("iterations at once", SEVERAL_BLOCKS, ("fits",)),
    "a recurrence's loads batched": Version("iterations at once", " 32 .*_shared"),
    "loads staged for a gang": Version("once for a gang", r"^\S+ \d\d+ ", ("many steps",)),
}
OVERFLOW, QUEUE_BYTES = "a queue of captures that overflows", 16384
PASSED, FAILED = "an overlap check that passes", "an overlap check that fails"
FLATTENED = "a nest flattened across a load between its loops"
GOALS = [FLATTENED, *REMARKS, PASSED, FAILED, *VERSIONS, OVERFLOW]

REMARK = re.compile(r"^\S*acc-\d+\.c(?:pp)?:(\d+):\d+: remark: (.*)", re.MULTILINE)
LAUNCH = re.compile(r"grid=(\S+) block=(\S+) kernel=\w*_line(\d+)(\w*)")
CONSTRUCT = re.compile(r"#pragma acc (?:parallel|kernels|serial)")


@dataclass
class Construct:
    directive: str
    remarks: list[str] = field(default_factory=list)
    launches: set[str] = field(default_factory=set)

    def ran(self, version: Version) -> bool:
        return (set(version.tags) <= set(self.directive.partition("// ")[2].split(", "))
                and any(re.search(version.remark, each) for each in self.remarks)
                and any(re.search(version.launch, each) for each in self.launches))

    def overflowed(self) -> bool:
        queued = re.search(r"(\d+) bytes queued", self.directive)
        return queued is not None and self.ran(Version(QUEUED, "_queued")) and any(
            int(queued[1]) > QUEUE_BYTES * math.prod(map(int, each.split()[0].split("x")))
            for each in self.launches)


def versions_run(lines: list[str], messages: str, launches: str) -> set[tuple[str, int]]:
    """The goals that take a launch, each with the line of a construct that met it."""
    starts = [number for number, line in enumerate(lines, 1) if CONSTRUCT.search(line)]
    constructs = [Construct(lines[start - 1]) for start in starts]
    for line, remark in REMARK.findall(messages):
        if place := bisect(starts, int(line)):
            constructs[place - 1].remarks.append(remark)
    for grid, block, line, suffix in LAUNCH.findall(launches):
        constructs[bisect(starts, int(line)) - 1].launches.add(f"{grid} {block} {suffix}")
    met = {(goal, start) for start, each in zip(starts, constructs)
           for goal, version in VERSIONS.items() if each.ran(version)}
    return met | {(OVERFLOW, start) for start, each in zip(starts, constructs) if each.overflowed()}


def outcome_of_check(loop: str, remarks: list[str], shapes: set[str]) -> set[str]:
    """A kernel has one thread if a check of its outermost loop fails."""
    checks = ["overlap" in each for each in remarks if "checked at launch" in each]
    is_spread = any(re.search(r"vector(\(\d\d+\))? \(blockIdx", each) for each in remarks)
    if not any(checks) or not is_spread:
        return set()
    outcomes = {PASSED} if shapes - {"1 1"} else set()
    trips = re.search(r"/\* (\d+) trips", loop)
    if "1 1" in shapes and all(checks) and trips and int(trips[1]) > 1:
        outcomes.add(FAILED)
    return outcomes


def reached(source: str, owners: dict[int, int], messages: str, launches: str) -> Counter[str]:
    """owners says which program each line of the source belongs to."""
    remarks: dict[int, list[str]] = {}
    for line, remark in REMARK.findall(messages):
        remarks.setdefault(int(line), []).append(remark)
    shapes: dict[int, set[str]] = {}
    for grid, block, line, _ in LAUNCH.findall(launches):
        shapes.setdefault(int(line), set()).add(f"{grid} {block}")
    lines = source.splitlines()
    met = {(goal, owners[line]) for goal, line in versions_run(lines, messages, launches)}
    for line, here in remarks.items():
        goals = {goal for goal, text in REMARKS.items() if re.search(text, "\n".join(here))}
        goals |= outcome_of_check(lines[line - 1], here, shapes.get(line, set()))
        if re.search(r" t\d+ = .*\[", lines[line]) and all(
                "blockIdx" in "".join(each) for each in
                (here, remarks.get(line + 2, []) + remarks.get(line + 3, []))):
            goals.add(FLATTENED)
        met |= {(goal, owners[line]) for goal in goals}
    return Counter(goal for goal, _ in met)
