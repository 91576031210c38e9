"""Builds many programs into one binary, and compares each with its serial run."""

import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from program import Program
from reach import reached
from text import SERIAL, braced

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Setup:
    drivers: Path
    target: str
    flags: list[str]
    serial_flags: list[str]
    shuffle: int
    is_build_only: bool
    counts_reach: bool


@dataclass(frozen=True)
class Failure:
    summary: str
    details: str = ""

    def __str__(self) -> str:
        excerpt = [line[:200] for line in self.details.splitlines()[:6]]
        return "\n    ".join([self.summary, *excerpt])

    @property
    def kind(self) -> str:
        """What stays the same as a program is reduced."""
        message = re.search(r"error:? (?:in '.*?' in \S+ )?(.*)", self.details)
        return re.sub(r" in .*", "", self.summary) + re.sub(r"['‘\"].*?['’\"]|\d+", "",
                                                            message[1] if message else "")


@dataclass
class Outcome:
    # What is wrong with each program that fails, by its label.
    failures: dict[int, Failure] = field(default_factory=dict)
    # How many programs met each optimisation.
    reach: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Outcome") -> None:
        self.failures |= other.failures
        self.reach += other.reach


def source_of(programs: list[Program]) -> tuple[str, dict[int, int]]:
    """One file that holds the programs, and the label of the one that each line belongs to."""
    lines, owners = ['#include "harness.h"'], dict[int, int]()
    for each in programs:
        owners |= dict.fromkeys(range(len(lines) + 1, len(lines) + len(each.lines) + 2), each.label)
        lines += ["", *each.lines]
    lines += ["", *braced("int main(int argc, char **argv)", [
        f"run(argc, argv, {each.label}, {each.recipe.seed}, program_{each.label});"
        for each in programs])]
    return "\n".join(lines) + "\n", owners


def execute(command: list[str], seconds: float,
            variables: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace",
                              env=os.environ | (variables or {}), timeout=seconds)
    except subprocess.TimeoutExpired as late:
        return subprocess.CompletedProcess(command, 1, (late.stdout or b"").decode(), str(late))


class Batch:
    """Programs of one dialect that share a binary."""

    def __init__(self, setup: Setup, folder: Path, programs: list[Program]) -> None:
        self.setup, self.folder, self.programs = setup, folder, programs
        self.dialect = programs[0].recipe.dialect
        self.text, self.owners = source_of(programs)
        self.outcome = Outcome()

    def build(self, name: str, text: str,
              command: list[str]) -> tuple[Path, subprocess.CompletedProcess[str]]:
        binary = self.folder / f"{name}-{self.programs[0].label}"
        source = binary.with_suffix(".cpp" if self.dialect.is_cxx else ".c")
        source.write_text(text)
        return binary, execute([*command, "-w", f"-I{HERE}", str(source), "-o", str(binary),
                                "-lm"], 1200)

    def results(self, binary: Path, notifies: bool = False) -> tuple[dict[int, list[str]], str]:
        """Each program's checksums, and the launches. One that stops the binary fails."""
        variables = {"ACC2CUDA_SHUFFLE": str(self.setup.shuffle),
                     "ACC_NOTIFY": str(int(notifies)),
                     "OMP_WAIT_POLICY": "passive"}
        if self.setup.target == "gpu":
            variables["ACC_DEVICE_TYPE"] = "nvidia"
        left = [each.label for each in self.programs]
        while True:
            done = execute([str(binary), *map(str, left)], 1200, variables)
            found: dict[int, list[str]] = {}
            for label, sums in re.findall(r"^(\d+)(.*) done$", done.stdout, re.MULTILINE):
                # OpenMP's threads print in any order, and exit handlers add lines.
                found[int(label)] = sorted(found.get(int(label), []) + sums.split())
            culprit = next((label for label in left if label not in found), None)
            if culprit is None:
                return found, done.stderr
            # The others run again, since their exit handlers did not.
            left.remove(culprit)
            self.outcome.failures[culprit] = Failure(
                f"its {binary.name.partition('-')[0]} run ended with status {done.returncode}",
                re.sub(r"^launch CUDA kernel.*\n", "", done.stderr, flags=re.MULTILINE))

    def blame(self, messages: str) -> None:
        """Finds the programs that do not build, and checks the others without them."""
        failures = self.outcome.failures
        for error in re.finditer(r"^\S*/acc-\d+\.c(?:pp)?[:(](\d+)[:)].*error.*", messages,
                                 re.MULTILINE):
            if (label := self.owners.get(int(error[1]))) is not None:
                failures.setdefault(label, Failure("does not build", messages[error.start():]))
        if len(self.programs) == 1:
            errors = re.sub(r"\A(?:(?!.*error).*\n)*(?=.*error)", "", messages)
            failures.setdefault(self.programs[0].label, Failure("does not build", errors))
            return
        rest = [each for each in self.programs if each.label not in failures]
        half = len(rest) // 2
        for programs in filter(None, [rest] if failures else [rest[:half], rest[half:]]):
            self.outcome.add(Batch(self.setup, self.folder, programs).check())

    def check(self) -> Outcome:
        setup, failures, flags = self.setup, self.outcome.failures, self.dialect.flags
        driver = setup.drivers / ("acc2cuda-c++" if self.dialect.is_cxx else "acc2cuda-cc")
        binary, built = self.build("acc", self.text, [
            str(driver), f"-acc={setup.target}", *flags, *["-Minfo=accel"] * setup.counts_reach,
            *setup.flags])
        if built.returncode != 0:
            self.blame(built.stderr)
        if built.returncode != 0 or setup.is_build_only:
            return self.outcome
        serial, done = self.build("serial", self.text.replace(SERIAL, ""), [
            "g++" if self.dialect.is_cxx else "gcc", *(set(flags) - {"-fopenmp"}),
            *setup.serial_flags])
        if done.returncode != 0:
            failure = Failure("the serial batch does not build", done.stderr)
            return Outcome(dict.fromkeys((each.label for each in self.programs), failure))
        expected, _ = self.results(serial)
        # A run whose launches are reported sends no graphs.
        for notifies in [False] + [True] * setup.counts_reach:
            actual, launches = self.results(binary, notifies)
            for label in expected.keys() & actual.keys():
                wrong = {each.partition("=")[0]
                         for each in set(actual[label]) ^ set(expected[label])}
                if actual[label] != expected[label]:
                    failures[label] = Failure(
                        f"differs from the serial run in {', '.join(sorted(wrong))}")
        if setup.counts_reach:
            self.outcome.reach = reached(self.text, self.owners, built.stderr, launches)
        return self.outcome
