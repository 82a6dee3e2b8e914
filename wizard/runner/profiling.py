"""Turns the gmon files of a profiling variant into its hottest functions and a call graph."""

from __future__ import annotations

import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from wizard.model.findings import FindingKind
from wizard.model.results import Metric, Output, Parsed
from wizard.model.setup import Setup
from wizard.model.step import Argv, Step

HOTTEST = 10
MOST_PROCESSES = 256  # each one leaves a file, and all go on one command line
# Percent, cumulative and own seconds; then calls and two times per call, unless it was not counted.
_FLAT_ROW = re.compile(r" *(\d{1,3}\.\d\d) +[\d.]+ +[\d.]+(?: +\d+ +[\d.]+ +[\d.]+)? +(\S.*)")
_SAVE_REPORT = 'gprof --brief "$@" > gprof.txt && exec gprof --brief --flat-profile "$@"'

_EMPTY_PROFILE = FindingKind(
    "empty-profile",
    "gprof took no sample in the program's own code",
    "run it longer, or add -static to ldflags so that time in libc counts",
)


def profile_steps(setup: Setup, step: Step, folder: Path) -> Iterator[Step]:
    """What to run once `step` has ended, having run with GMON_OUT_PREFIX=<folder>/gmon."""
    programs = _built_programs(setup, step)
    data = sorted(path.name for path in folder.glob("gmon.*"))[:MOST_PROCESSES]
    skip = None
    if not setup.which("gprof"):
        skip = "gprof is not installed; it is in the package binutils"
    elif len(programs) != 1:
        skip = "gprof reads the data of one program, and this step ran a script or several programs"
    elif not data:
        skip = "the program wrote no profile; that takes glibc and an end through exit()"
    yield Step(
        f"{step.key}-profile",
        ["sh", "-c", _SAVE_REPORT, "gprof", *programs, *data],
        title=f"Profile of {step.title or step.key}",
        labels={"step": step.key, "section": "hottest functions"},  # a section gets a table of its own
        cwd=folder,
        role="prepare",
        skip=skip,
    )
    if not skip and (drawing := _drawing_commands(setup)):
        yield Step(
            f"{step.key}-call-graph",
            drawing[0],
            then=drawing[1:],
            title=f"Call graph of {step.title or step.key}",
            cwd=folder,
            role="prepare",
        )


def _built_programs(setup: Setup, step: Step) -> list[Path]:
    paths = (Path(step.cwd or setup.scratch, word) for argv in (step.argv, *step.then) for word in argv)
    return [path for path in dict.fromkeys(paths) if setup.build_dir in path.parents and _is_elf(path)]


def _is_elf(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"
    except OSError:
        return False


def _drawing_commands(setup: Setup) -> list[Argv]:
    if program := setup.which("gprof2dot"):
        gprof2dot = [program]
    elif importlib.util.find_spec("gprof2dot"):
        gprof2dot = [sys.executable, "-m", "gprof2dot"]
    else:
        return []
    commands: list[Argv] = [[*gprof2dot, "--strip", "--output", "call-graph.dot", "gprof.txt"]]
    if dot := setup.which("dot"):
        commands.append([dot, "-Tsvg", "-o", "call-graph.svg", "call-graph.dot"])
    return commands


def parse_profile(output: Output) -> Iterator[Parsed]:
    """Each hot function's share of the time spent in the program's own code."""
    if "Flat profile:" not in output.text:
        return
    shares: dict[str, float] = {}
    for row in filter(None, map(_FLAT_ROW.fullmatch, output.lines)):
        if float(row[1]) and len(shares) < HOTTEST:
            shares.setdefault(row[2].strip(), float(row[1]))
    for function, share in shares.items():
        yield Metric("self_time", share, "%", None, {"function": function}, not_comparable="a profile")
    if not shares:
        yield _EMPTY_PROFILE()
