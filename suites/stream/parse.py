"""Reads the output of our kernels and of stream.c and stream.f 5.x."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wizard.api import (
    TRUNCATED,
    Fact,
    Finding,
    FindingKind,
    Label,
    LogMarks,
    Metric,
    Output,
    Parsed,
    convert,
)

from .rows import KERNELS, ROW_MARK, Table, certain_text, read_tables

_LEAST_TICKS = 20
_MOST_ITERATIONS = {4: 32, 8: 260}  # by element size: past these the values overflow

MARKS = LogMarks(
    inside=rf"{ROW_MARK}|STREAM [vV]ersion|benchwiz STREAM variant|Array size = {{1,12}}\d"
    r"|Number of Threads (req|counted|=)"
    r"|^\W*Function\s+(Best )?Rate|Solution Validates|Failed Validation|bytes per (array element|DOUBLE)"
    r"|clock ticks\)|Printing one line per active",
    first=r"STREAM [vV]ersion|benchwiz STREAM variant",
)

_THREAD_COUNT = FindingKind(
    "thread-count",
    "STREAM ran {threads} threads where {asked} were asked for",
    "look for an OpenMP or CPU limit",
)
_OVERSUBSCRIBED = FindingKind(
    "oversubscribed",
    "{threads} STREAM threads took turns on {cpus} CPUs",
    "use at most one thread for each CPU",
)
_CLOCK_TOO_COARSE = FindingKind(
    "clock-too-coarse",
    "A STREAM kernel took {ticks} clock ticks and {least} are needed",
    "use larger arrays",
)
_NOT_VALIDATED = FindingKind(
    "not-validated",
    "STREAM's values overflow after {most} iterations, so its validation proves nothing",
    "use fewer",
)
_VALIDATION_FAILED = FindingKind(
    "validation-failed",
    "STREAM computed wrong values, so its rates mean nothing",
    "suspect the compiler flags, the floating-point unit or the memory",
    "stream.c exits with 0 even so",
    severity="failure",
    effect="excluded",
)
_CUT_RATE = TRUNCATED.worded("STREAM's {name} row may be cut inside its rate, so it is left out")
_SEVERAL_RATES = FindingKind(
    "several-rates",
    "A {name} row has several rates and no times, so it is not STREAM's own and is left out",
    "write such a table as a CSV",
)
_NO_RATES = TRUNCATED.worded("STREAM's output ends before its {names} rate", TRUNCATED.cure)
_NO_VALIDATION = TRUNCATED.worded(
    "STREAM's output ends before its validation, so the rates are unchecked", TRUNCATED.cure
)
_UNTIMED = _CLOCK_TOO_COARSE.worded(
    "STREAM printed {printed} for its {name} rate, which is left out", "use larger arrays, or a wider format"
)


def _integer(pattern: str, text: str) -> int | None:
    found = re.search(pattern.replace("#", r" {0,20}(\d{1,15})\b"), text)
    return int(found[1]) if found else None


def _threads(text: str) -> int | None:
    counted = _integer("Threads counted = #", text) or _integer("Number of Threads =#", text)
    counted = counted or text.count("Printing one line per")
    # A whole heading with no word on threads comes from a build without OpenMP.
    whole_heading = "Array size" in text and "clock granularity" in text
    is_serial = whole_heading and "Number of Th" not in text and "MPI" not in text
    return counted or _integer("Threads requested = #", text) or (1 if is_serial else None)


def _code(text: str) -> str | None:
    """STREAM's licence wants figures from other code than its own to be labelled."""
    if "benchwiz STREAM variant" in text:
        return "benchwiz-variant"
    return "heap-variant" if "arrays are on the heap" in text else None


def _facts(text: str) -> Iterator[Fact]:
    if version := re.search(r"STREAM [vV]ersion \$Revision: ([\d.]+)", text):
        yield Fact("version", version[1])
    for name, pattern in (
        ("array_size", "Array size = #"),
        ("element_bytes", "(?:uses|Assuming) # bytes per"),
        ("iterations", "(?:Each (?:kernel|test) (?:will be executed|is run|runs)|running each test) # times"),
    ):
        if value := _integer(pattern, text):
            yield Fact(name, value)


def _thread_findings(output: Output, text: str) -> Iterator[Finding]:
    threads = _threads(text)
    asked = output.labels.get("threads") or _integer("Threads requested = #", text)
    if threads and asked and threads != asked:
        yield _THREAD_COUNT(threads=threads, asked=asked)
    cpus = _integer("CPUs used = #", text)
    if threads and cpus and threads > cpus:
        yield _OVERSUBSCRIBED(threads=threads, cpus=cpus)


def _timing_findings(text: str, facts: dict[str, str | int | float]) -> Iterator[Finding]:
    ticks = _integer(r"\(= # clock ticks", text)
    if ticks is not None and ticks < _LEAST_TICKS:
        yield _CLOCK_TOO_COARSE(ticks=ticks, least=_LEAST_TICKS)
    most = _MOST_ITERATIONS.get(int(facts.get("element_bytes", 8)))
    is_fortran = "You are running each test" in text  # whose values grow slowly
    if most and not is_fortran and int(facts.get("iterations", 0)) > most:
        yield _NOT_VALIDATED(most=most)


def _table_labels(tables: Sequence[Table], text: str) -> Iterator[dict[str, Label]]:
    code = _code(text)
    numbers: Counter[str] = Counter()
    for table in filter(None, tables):
        first = next(iter(table.values()))
        labels: dict[str, Label] = {}
        # Among several tables, a count holds only for the one that follows it.
        if threads := _threads(text if len(tables) == 1 else first.above):
            labels["threads"] = threads
        if code:
            labels["code"] = code
        if len(tables) > 1:
            numbers[first.file] += 1
            labels["table"] = f"{first.file} #{numbers[first.file]}".strip()
        yield labels


def _figures(tables: Sequence[Table], text: str) -> Iterator[Metric | Finding]:
    spoiled = "validation failed" if "Failed Validation" in text else None
    heading = re.search(r"Function\s{1,20}(?:Best )?Rate \(?([MG]i?B/s)", text)
    unit = heading[1] if heading else "MB/s"
    for table, labels in zip(tables, _table_labels(tables, text)):
        for row in table.values():
            if row.state == "whole":
                rate = convert(float(row.rate), unit, "MB/s")
                yield Metric(row.name, rate, "MB/s", labels=labels, not_comparable=spoiled)
            elif row.state == "compared":
                yield _SEVERAL_RATES(name=row.name)
            elif row.state == "cut":
                yield _CUT_RATE(name=row.name)
            else:
                yield _UNTIMED(name=row.name, printed=row.rate)


def parse(output: Output) -> Iterator[Parsed]:
    text = certain_text(output.lines)
    facts = list(_facts(text))
    yield from facts
    invalid = "Failed Validation" in text
    tables = read_tables(text)
    yield from _figures(tables, text)

    if invalid:
        yield _VALIDATION_FAILED(fails=bool(output.key))
    if missing := [name for name in KERNELS if name not in tables[-1]]:
        yield _NO_RATES(names=", ".join(missing))
    elif not invalid and "Solution Validates" not in text:
        yield _NO_VALIDATION()
    if len(tables) == 1:
        yield from _thread_findings(output, text)
    yield from _timing_findings(text, {fact.name: fact.value for fact in facts})
