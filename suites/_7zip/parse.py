"""Reads the LZMA benchmark of 7-Zip and p7zip, from 9.04 on."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from wizard.api import (
    TOTAL_MISMATCH,
    TRUNCATED,
    Fact,
    Finding,
    FindingKind,
    Label,
    LogMarks,
    Metric,
    Output,
    Parsed,
    show_size,
)

_BANNER = r"^\s*7-Zip (?:\(\w\) )?(?:\[\d+\] )?\s*(\d{1,3}\.\d\d)\b"
_SIDE = r"((?: +\d{1,12}){3,4})"  # Avr has no speed before version 17
_ROW = rf"^\s*(\d\d|Avr):{_SIDE} *\|?{_SIDE}\s*$"
_TOTAL = r"^\s*Tot: +(\d{1,9}) +(\d{1,12}) +(\d{1,12})\s*$"
_SCORES = r"7-zip (?:total scores|MIPS)(?: \(\d consecutive runs\))?: (\d{1,9}(?:, ?\d{1,9}){0,8})\b"
_Sides = tuple[list[float], list[float]]  # compressing and decompressing
_BUSY_SHARE = 0.6  # compression alone keeps 70 to 95% of many threads busy

MARKS = LogMarks(
    inside=rf"{_BANNER}|{_TOTAL}|{_SCORES}|^\s*(Avr:{_SIDE} |\d\d:{_SIDE} +\|{_SIDE})"
    r"|^\s*(p7zip Version |RAM (size|usage): +\d+ MB)|Compressing +\| +Decompressing",
    first=_BANNER,
)

_THREADS_IDLE = FindingKind(
    "threads-idle",
    "7-Zip got {usage:.0f}% of one CPU where it wanted {wanted}%",
    "look for other load, a CPU limit, swapping, or more threads than CPUs",
    "On a run without load, the threads were busy for under 60% of the time",
)
_UNEQUAL_MEAN = TOTAL_MISMATCH.worded(
    "7-Zip's table gives {printed:.0f} MIPS where its rows give {mean:.0f}",
    "rows are missing, or the log was altered",
)
_OUT_OF_MEMORY = TRUNCATED.worded(
    "7-Zip's output ends before its total, so there is no score",
    "it wanted {usage} of {size} MB, so use fewer threads or a smaller dictionary",
)


@dataclass
class _Table:
    labels: dict[str, Label] = field(default_factory=dict)
    rows: list[tuple[int, _Sides]] = field(default_factory=list)  # by the dictionary's exponent
    averages: _Sides | None = None
    total: tuple[float, float] | None = None  # usage and rating
    scores: list[float] = field(default_factory=list)  # totals of repeats, as sbc-bench lists them


def _is_whole(figures: Sequence[float]) -> bool:
    """A rating is about its usage times its rating per CPU, and at most a tenth of that once it is cut."""
    usage, per_cpu, rating = figures[-3:]
    return rating >= 0.2 * usage / 100 * per_cpu


def _tables(lines: list[str]) -> list[_Table]:
    tables = [_Table()]
    for line in lines:
        table = tables[-1]
        if threads := re.search(r"# Benchmark threads: +(\d{1,5})\b", line):
            tables.append(_Table({"threads": int(threads[1])}))
        elif (row := re.match(_ROW, line)) and len(row[2].split()) == len(row[3].split()):
            sides = list(map(float, row[2].split())), list(map(float, row[3].split()))
            if table.averages or table.total or table.scores:
                tables.append(table := _Table())
            if row[1] == "Avr" and _is_whole(sides[1]):
                table.averages = sides
            elif row[1] != "Avr" and int(row[1]) <= 40 and _is_whole(sides[1]):
                table.rows.append((int(row[1]), sides))
        elif (total := re.match(_TOTAL, line)) and _is_whole(list(map(float, total.groups()))):
            if table.total or table.scores:
                tables.append(table := _Table())
            table.total = float(total[1]), float(total[3])
        elif scores := re.search(_SCORES, line):
            tables.append(_Table(scores=[float(score) for score in scores[1].split(",")]))
            if single := re.search(r"single-threaded: (\d{1,9})\b", line):
                tables.append(_Table({"threads": 1}, scores=[float(single[1])]))
    return [table for table in tables if table != _Table()]


def _mismatch(table: _Table) -> Finding | None:
    """Avr is the mean of the rows, and Tot that of both Avr."""
    if not table.averages:
        return None
    ratings = [side[-1] for side in table.averages]
    pairs = [(table.total[1], statistics.mean(ratings))] if table.total else []
    exponents = sorted({exponent for exponent, _ in table.rows})
    if len(exponents) > 1 and exponents[0] in (18, 22) and len(exponents) == exponents[-1] - exponents[0] + 1:
        means = (statistics.mean(sides[side][-1] for _, sides in table.rows) for side in (0, 1))
        pairs += zip(ratings, means)
    for printed, mean in pairs:
        if not math.isclose(printed, mean, rel_tol=0.02, abs_tol=1):
            return _UNEQUAL_MEAN(printed=printed, mean=mean)
    return None


def _metrics(table: _Table) -> Iterator[Metric]:
    labels = table.labels
    for exponent, sides in table.rows:
        for name, figures in zip(("compress_row", "decompress_row"), sides):
            point = {**labels, "size": 1 << exponent}
            yield Metric(name, figures[-1], "MIPS", labels=point, axis="size", detail=True)
    for name, (*speed, _, per_cpu, rating) in zip(("compress", "decompress"), table.averages or ()):
        yield Metric(name, rating, "MIPS", labels=labels)
        yield Metric(f"{name}_per_cpu", per_cpu, "MIPS", labels=labels, detail=True)
        if speed:
            yield Metric(f"{name}_speed", speed[0], "KiB/s", labels=labels, detail=True)
    if table.total:
        yield Metric("total", table.total[1], "MIPS", labels=labels)
        yield Metric("cpu_usage", table.total[0], "%", None, labels, detail=True)
    yield from (Metric("total", score, "MIPS", labels=labels) for score in table.scores)


def _idle_threads(usage: float, threads: Label | None, output: Output) -> Iterator[Finding]:
    unloaded = output.labels.get("load", "idle") == "idle"
    if isinstance(threads, int) and unloaded and usage < _BUSY_SHARE * 100 * threads:
        yield _THREADS_IDLE(usage=usage, wanted=100 * threads)


def _cut_short(text: str) -> Finding:
    size, usage = (re.search(rf"RAM {word}: +(\d{{1,9}}) MB", text) for word in ("size", "usage"))
    if size and usage and int(usage[1]) > 0.8 * int(size[1]):
        return _OUT_OF_MEMORY(usage=usage[1], size=size[1])
    return TRUNCATED(tool="7-Zip", end="its total, so there is no score")


def parse(output: Output) -> Iterator[Parsed]:
    yield from (Fact("version", banner[1]) for line in output.lines if (banner := re.match(_BANNER, line)))
    tables = _tables(output.lines)
    for table in tables:
        mismatch = _mismatch(table)
        doubt = "its rows give another total" if mismatch else None
        yield from (replace(metric, not_comparable=doubt) for metric in _metrics(table))
        if mismatch:
            yield mismatch
        if table.total:
            yield from _idle_threads(table.total[0], table.labels.get("threads"), output)
    if exponents := {exponent for table in tables for exponent, _ in table.rows}:
        ends = dict.fromkeys(show_size(1 << end(exponents)) for end in (min, max))
        yield Fact("dictionaries", " to ".join(ends))
    if not tables or not all(table.total or table.scores for table in tables):
        yield _cut_short(output.text)
