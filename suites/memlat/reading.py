"""Reads the curve, and sets the caches that it implies beside the detected ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from wizard.api import (
    TRUNCATED,
    Finding,
    FindingKind,
    LogMarks,
    Machine,
    Metric,
    Output,
    Parsed,
    Result,
    Setup,
    Table,
    show_size,
)

from .levels import find_levels

_POINT = r"memlat +(\d{4,15}) bytes +(\d{1,9}\.\d{3}) ns"
_HEADING = r"benchwiz memlat, version \d+: (\d{1,3}) sizes"
_MOST_POINTS = 512
_LEAST_MEMORY_NS = 40  # no DRAM answers a random load sooner

MARKS = LogMarks(inside=f"{_POINT}|{_HEADING}|memlat finished", first=_HEADING)

_CUT_CURVE = TRUNCATED.worded("The latency curve is incomplete, so no cache sizes are read from it")
_CURVE_TOO_SHORT = FindingKind(
    "curve-too-short",
    "At {size} the latency is still a cache's",
    "raise memlat.max_size to reach the memory",
)
_CACHE_MISMATCH = FindingKind(
    "cache-mismatch",
    "L{level} behaves like {implied}, not the {detected} detected",
    "it may be shared with other cores or guests, or be misreported",
    "A level's implied size is not within a factor of 2 of the detected one",
)


def parse(output: Output) -> Iterator[Parsed]:
    text = "\n".join(output.lines)
    curve = {int(size): float(latency) for size, latency in re.findall(_POINT, text)[:_MOST_POINTS]}
    for size, latency in curve.items():
        yield Metric("latency", latency, "ns", "lower", {"size": size}, axis="size")
    heading = re.search(_HEADING, text)
    if not heading or int(heading[1]) != len(curve) or "memlat finished" not in text:
        yield _CUT_CURVE()
    elif levels := find_levels(curve):
        *caches, last = levels
        for number, cache in enumerate(caches, 1):
            yield Metric(f"l{number}_latency", cache.nanoseconds, "ns", "lower")
            yield Metric(f"l{number}_bytes", cache.size_bytes or 0, "B", None)
        if last.nanoseconds < _LEAST_MEMORY_NS:
            yield Metric(f"l{len(levels)}_latency", last.nanoseconds, "ns", "lower")
            yield _CURVE_TOO_SHORT(size=show_size(max(curve)))
            return
        yield Metric("memory_latency", last.nanoseconds, "ns", "lower")
        if caches:
            yield Metric("last_level_total_bytes", caches[-1].size_bytes or 0, "B", None, detail=True)


def _detected(machine: Machine, level: int) -> list[int]:
    """Several sizes where the cores differ."""
    caches = (cache for cache in machine.caches if cache.level == level and cache.type != "instruction")
    return sorted({cache.size_bytes for cache in caches if cache.size_bytes})


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    idle = [
        metric for result in results if result.cell.get("load", "idle") == "idle" for metric in result.metrics
    ]
    for level in range(1, 5):
        implied = [metric.value for metric in idle if metric.name == f"l{level}_bytes"]
        detected = _detected(setup.machine, level)
        if implied and detected and not any(0.5 <= one / other <= 2 for one in implied for other in detected):
            yield _CACHE_MISMATCH(
                level=level, implied=show_size(max(implied)), detected=show_size(detected[-1])
            )


def tables(setup: Setup, metrics: Sequence[Metric], results: Sequence[Result]) -> Iterator[Table]:
    cases: dict[frozenset[tuple[str, object]], dict[str, float]] = {}
    for metric in metrics:
        if not metric.axis:
            cases.setdefault(frozenset(metric.labels.items()), {})[metric.name] = metric.value
    rows: list[list[str]] = []
    for labels, figures in cases.items():
        own = sorted(labels - frozenset.intersection(*cases), key=str)
        case = ", ".join(f"{key} {value}" for key, value in own)
        rows += ([case, *row] if len(cases) > 1 else row for row in _rows(setup.machine, figures))
    if rows:
        header = [*([""] if len(cases) > 1 else []), "level", "latency (ns)", "implied size", "detected size"]
        yield Table("Cache levels, as one CPU sees them", header, rows)


def _rows(machine: Machine, figures: dict[str, float]) -> Iterator[list[str]]:
    for level in range(1, 9):
        latency, size = figures.get(f"l{level}_latency"), figures.get(f"l{level}_bytes")
        detected = ", ".join(map(show_size, _detected(machine, level)))
        if latency or detected:
            shown = [f"{latency:.2f}" if latency else "-", show_size(size) if size else "not seen"]
            yield [f"L{level}", *shown, detected or "unknown"]
    if "memory_latency" in figures:
        yield ["memory", f"{figures['memory_latency']:.2f}", "", ""]
