"""Reads ramlat's table and rambw's samples. Neither names its unit."""

from __future__ import annotations

import re
import statistics
from collections.abc import Iterator
from typing import Optional

from wizard.api import KIB, MIB, TRUNCATED, Direction, FindingKind, Label, LogMarks, Metric, Output, Parsed

BANDWIDTH_SAMPLES = 10
_HEADER = r"^\s*size:((?: +(?:\dx(?:32|64|PTR)|\d{1,2}B))+)\s*$"
_FIGURES = r"(?P<figures>(?: +\d{1,9}(?:\.\d{0,3})?)+)\s*$"
_ROW = rf"^\s*(?P<size>\d{{1,9}})(?P<unit>k):{_FIGURES}"
_CORE = r"cpu\d{1,4}(?: \([^()]{1,60}\))?"
# As sbc-bench repeats a row.
_SUMMARY_ROW = rf"^\s*(?:\* )?(?:(?P<core>{_CORE}) )?(?P<size>\d{{1,4}})(?P<unit>M) latency:{_FIGURES}"
_COLUMNS = ["1x32", "2x32", "1x64", "2x64", "1xPTR", "2xPTR", "4xPTR", "8xPTR"]
_Mode = tuple[str, str, Optional[Direction]]  # a metric's name, unit and direction
_LATENCY: _Mode = ("latency", "ns", "lower")

MARKS = LogMarks(
    inside=rf"{_HEADER}|^\s*\d+k:( +[\d.]+){{8}}\s*$|Executing ramlat|\./ram(lat|bw)\b"
    r"|\dM latency:( +[\d.]+){8}",
)

_UNIT_UNKNOWN = FindingKind(
    "unit-unknown",
    "ramlat does not print its unit",
    "import the log with its command line",
)


def _ramlat_mode(output: Output, figures: list[str]) -> _Mode:
    """Only nanoseconds are printed with decimals. Otherwise the command tells: the last of -b and -n wins."""
    if output.key or any("." in figure for figure in figures) or "results in ns" in output.text:
        return _LATENCY
    command = re.search(r"\bramlat((?: +-?[\w,]+){0,20}) *$", output.text, re.MULTILINE)
    if not command:
        return "figure", "unknown", None
    mode = next((word for word in reversed(command[1].split()) if word in ("-b", "-n")), None)
    if mode == "-n":
        return _LATENCY
    return ("chain_bandwidth", "MB/s", "higher") if mode else ("accesses", "1/ms", "higher")


def _is_whole(figures: list[str], columns: list[str]) -> bool:
    """Nanoseconds under 1000 have four digits, so a last figure with fewer is cut."""
    in_nanoseconds = any("." in figure for figure in figures)
    return len(figures) == len(columns) and not (in_nanoseconds and len(figures[-1].replace(".", "")) < 4)


def _ramlat(output: Output) -> Iterator[Parsed]:
    columns, started, damaged = _COLUMNS, False, False
    cells: list[tuple[int, str, str, str]] = []  # size, core, column and figure
    for line in output.lines:
        if header := re.match(_HEADER, line):
            columns, started = header[1].split(), True
        elif row := re.match(_ROW, line) or re.match(_SUMMARY_ROW, line):
            size = int(row["size"]) * (KIB if row["unit"] == "k" else MIB)
            figures, core = row["figures"].split(), row.groupdict().get("core") or ""
            if _is_whole(figures, columns):
                cells += [(size, core, *cell) for cell in zip(columns, figures)]
            else:
                damaged = True
    name, unit, better = _ramlat_mode(output, [cell[-1] for cell in cells])
    for size, core, column, figure in cells:
        labels: dict[str, Label] = {"chains": column, "size": size}
        if core:
            labels["core"] = core
        detail = "1xPTR" in columns and column != "1xPTR"
        yield Metric(name, float(figure), unit, better, labels, axis="size", detail=detail)
    if cells and better is None:
        yield _UNIT_UNKNOWN()
    area = re.fullmatch(r"ramlat-(\d{1,9})k", output.key)
    largest = max((cell[0] for cell in cells), default=0)
    if damaged or (started and not cells) or (area and largest < int(area[1]) * KIB):
        yield TRUNCATED(tool="ramlat", end="its table is whole")


def _rambw(output: Output) -> Iterator[Parsed]:
    command = re.search(r"\brambw\b(.*)", output.text)
    if not (output.key.startswith("rambw") or (command and not output.key)):
        return
    lines = output.lines[output.text.count("\n", 0, command.start()) if command else 0 :]
    rows = (re.fullmatch(r"(\d{1,9})(?: DDR-.*)?", line.strip()) for line in lines)
    samples = [int(row[1]) for row in rows if row]
    if len(samples) < (BANDWIDTH_SAMPLES if output.key else 1):
        yield TRUNCATED(tool="rambw", end="its last sample")
        return
    threads = re.search(r"-t (\d{1,5})\b", command[1]) if command else None
    labels = {"threads": int(threads[1])} if threads else {}
    yield Metric("read_bandwidth", statistics.median(samples), "MB/s", labels=labels)


def parse(output: Output) -> Iterator[Parsed]:
    yield from _ramlat(output)
    yield from _rambw(output)
