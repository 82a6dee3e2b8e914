"""Reads nbench's table and its two blocks of indices."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from wizard.api import (
    PARTIAL_INDEX,
    TOTAL_MISMATCH,
    TRUNCATED,
    UNSTABLE,
    Fact,
    Finding,
    LogMarks,
    Metric,
    Output,
    Parsed,
)

from .indices import TESTS, index_metric, index_of, is_complete

_NAMES = {test.title: name for name, test in TESTS.items()}
_NUMBER = r"\d{1,15}(?:\.\d{1,15})?(?:e[+-]\d{1,2})?"
_TITLE = rf"^\s*({'|'.join(_NAMES)}) *:"
# The second form is that of a build without -DLINUX.
_RATE = re.compile(rf": +({_NUMBER}) +: +[\d.]+ +: +\d+\.\d\d\s*$|Iterations/sec\.: +({_NUMBER}) +Index")
_INDEX = r"^\s*(MEMORY|INTEGER|FLOATING-POINT) INDEX *: *(\d{1,9}\.\d{3})"
_BANNER = r"BYTEmark\S* (\(tm\) )?Native Mode Benchmark"
_COMPLAINT = re.compile(r"\*\*Error opening file|\*\*COMMAND FILE ERROR|error in opening file|^Usage: ")

MARKS = LogMarks(
    inside=rf"{_BANNER}|{_TITLE}|{_INDEX}|^\s*TEST +: Iterations/sec"
    r"|ORIGINAL BYTEMARK RESULTS|LINUX DATA BELOW",
    first=_BANNER,
)

_BOGUS_INDEX = PARTIAL_INDEX.worded(
    "nbench counted each skipped test as 1.0, so the indices that rest on one are left out",
    "run whole groups",
)
_DISAGREEING = UNSTABLE.worded(
    "nbench's 30 samples of {name} did not agree within 5%", "run it on a quiet machine"
)
_UNEQUAL_INDEX = TOTAL_MISMATCH.worded(
    "nbench's {name} is {printed}, and its rows give {recomputed}",
    "the log was altered, or comes from a port with other baselines",
)
_COMPLAINED = TRUNCATED.worded("nbench did not run as asked: {complaint}")


def _rates(lines: list[str]) -> Iterator[tuple[str, float | None, bool]]:
    """Each test, its rate, and whether it was unstable. Then two warnings stand between name and rate."""
    name, unstable = None, False
    for line in lines:
        if title := re.match(_TITLE, line):
            if name:
                yield name, None, unstable
            name, unstable = _NAMES[title[1]], False
        unstable = unstable or "** WARNING" in line
        if name and (rate := _RATE.search(line)):
            yield name, float(rate[1] or rate[2]), unstable
            name = None
    if name:
        yield name, None, unstable


def _printed_indices(lines: list[str]) -> Iterator[tuple[str, float]]:
    prefix = None
    for line in lines:
        index = re.match(_INDEX, line)
        if "ORIGINAL BYTEMARK" in line:
            prefix = "original_"
        elif "LINUX DATA BELOW" in line or (index and index[1] == "MEMORY"):
            prefix = ""
        if index and prefix is not None:
            yield f"{prefix}{index[1].lower().replace('floating-point', 'float')}_index", float(index[2])


def _indices(lines: list[str], rates: dict[str, float]) -> Iterator[Metric | Finding]:
    has_bogus = False
    for index, value in _printed_indices(lines):
        if is_complete(index, rates) and not math.isclose(
            value, index_of(index, rates), rel_tol=0.02, abs_tol=0.002
        ):
            yield index_metric(index, value, "its rows give another index")
            yield _UNEQUAL_INDEX(name=index, printed=value, recomputed=index_of(index, rates))
        elif is_complete(index, rates):
            yield index_metric(index, value)
        elif not rates:
            yield index_metric(index, value, "the log does not show that all its tests ran")
        else:
            has_bogus = True
    if has_bogus:
        yield _BOGUS_INDEX()


def _runs(lines: list[str]) -> list[list[str]]:
    """With no banners between them, a test or an index that comes again opens the next run."""
    runs: list[list[str]] = [[]]
    seen: set[str] = set()
    for line in lines:
        found = re.match(_TITLE, line) or re.match(r"\s*(MEMORY) INDEX", line)
        if found and found[1] in seen:
            runs.append([])
            seen = set()
        if found:
            seen.add(found[1])
        runs[-1].append(line)
    return runs


def parse(output: Output) -> Iterator[Parsed]:
    for lines in _runs(output.lines):
        yield from _read_run(lines)


def _read_run(lines: list[str]) -> Iterator[Parsed]:
    for line in lines:
        field, _, value = (part.strip() for part in line.partition(":"))
        if field in ("C compiler", "libc") and value:
            yield Fact(field.split()[-1], value)
    rates, unfinished = {}, False
    for name, rate, unstable in _rates(lines):
        if rate is None:
            unfinished = True
            continue
        rates[name] = rate
        yield Metric(name, rate, "iterations/s")
        if unstable:
            yield _DISAGREEING(name=name)
    indices = list(_indices(lines, rates))
    yield from indices
    # nbench exits with 0 after most of its complaints.
    if complaint := next((line.strip() for line in lines if _COMPLAINT.search(line)), None):
        yield _COMPLAINED(complaint=complaint[:100].rstrip("."))
    elif unfinished or not (rates or indices):
        yield TRUNCATED(tool="nbench", end="a test's result")
