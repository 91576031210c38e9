"""Lines of C."""

import re

Lines = list[str]

# Starts a line that is code in the serial run only.
SERIAL = "// serial: "


def indented(lines: Lines) -> Lines:
    return [f"  {line}" for line in lines]


def braced(head: str, body: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *indented(body), f"}}{tail}"]


def pragma(*words: str) -> str:
    return " ".join(["#pragma acc", *filter(None, words)])


def plus(left: str, right: str | int) -> str:
    if str(right) == "0":
        return left
    return str(right) if left == "0" else f"{left} + {right}"


def minus(left: str, right: str) -> str:
    """The difference may be negative, even if the terms are unsigned."""
    if right == "0":
        return left
    if left.isdigit() and right.isdigit():
        return str(int(left) - int(right))
    if left == right:
        return "0"
    if left.startswith(f"{right} + "):
        return left.removeprefix(f"{right} + ")
    return f"(long)({left}) - " + (right if right.isdigit() else f"(long)({right})")


def times(term: str, factor: str | int) -> str:
    if str(factor) == "1" or term == "0":
        return term
    is_whole = " " not in term or re.fullmatch(r"\([^()]*\)", term)
    return f"{term} * {factor}" if is_whole else f"({term}) * {factor}"
