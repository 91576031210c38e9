"""Counts the programs that meet each optimisation and inference, so that none goes untested.

The translator's remarks say what it generated, and ACC_NOTIFY says how each kernel was launched.
"""

import re
from collections import Counter

# What a remark about each says.
REMARKS = {
    "loops interchanged": r"interchanged",
    "a cache window staged": r"is staged in shared memory",
    "atomics privatised": r"gathers its updates",
    "a register tile": r"4 x 4 outputs",
    "an element kept in a register": r"accumulates in a register",
    "__restrict__ proved": r"__restrict__, since",
    "__restrict__ checked at launch": r"__restrict__, where",
    "a loop unrolled": r"unrolled",
    "a reduction inferred": r"reduction\(.*inferred",
    "a private inferred": r"private\(.*inferred",
    "a section inferred": r"copy\w*\([ax]\d+\[(?!0:\w+\.size).*\), implicit",
    "a copyout inferred": r"copyout\(.*\), implicit",
    "waits deferred": r"waits only for results",
}
PASSED, FAILED = "an overlap check that passes", "an overlap check that fails"
FLATTENED = "a nest flattened across a load between its loops"
GOALS = [FLATTENED, *REMARKS, PASSED, FAILED]

REMARK = re.compile(r"^\S*acc-\d+\.c(?:pp)?:(\d+):\d+: remark: (.*)", re.MULTILINE)
LAUNCH = re.compile(r"grid=(\S+) block=(\S+) kernel=\w*_line(\d+)")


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
    for grid, block, line in LAUNCH.findall(launches):
        shapes.setdefault(int(line), set()).add(f"{grid} {block}")
    lines, met = source.splitlines(), set[tuple[str, int]]()
    for line, here in remarks.items():
        goals = {goal for goal, text in REMARKS.items() if re.search(text, "\n".join(here))}
        goals |= outcome_of_check(lines[line - 1], here, shapes.get(line, set()))
        if re.search(r" t\d+ = .*\[", lines[line]) and all(
                "blockIdx" in "".join(each) for each in
                (here, remarks.get(line + 2, []) + remarks.get(line + 3, []))):
            goals.add(FLATTENED)
        met |= {(goal, owners[line]) for goal in goals}
    return Counter(goal for goal, _ in met)
