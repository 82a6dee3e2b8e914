"""Blocks of raw output: a heading, then rows of two numbers."""

from __future__ import annotations

import math
import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from wizard.api import KIB, MIB, TRUNCATED, Finding, FindingKind, Labels, Metric, show_size

from .layout import CELL_UNITS, metric
from .sweeps import (
    LARGEST_TCP_MESSAGE,
    MOST_CHAINS,
    PARALLELISM,
    RANDOM_HEADING,
    STRIDED_HEADING,
    SWEEPS,
    Sweep,
    load_sizes,
)

_SWEEPS = {sweep.heading: sweep for sweep in SWEEPS}
_SOCKETS = r"Socket bandwidth using ([\w.-]{1,253})"
_SWITCHES = r'"size=(\d{1,7})k(?: ovr=\S+)?'
_STRIDE = r'"stride=(\d{1,9})'
_DISK = r'"(Seek times|Zone bandwidth) for (.{1,4096})'
HEADING = "|".join([*map(re.escape, _SWEEPS), _SOCKETS, _SWITCHES, _STRIDE, _DISK])
_FEWEST_CURVE_POINTS = 4

_CUT_SWEEP = TRUNCATED.worded("lmbench's {name} sweep stops at {reached}, so that figure is left out")
IMPOSSIBLE_VALUE = FindingKind(
    "impossible-value",
    "par_mem reported more parallel loads than its {chains} chains allow, so those rows are left out",
    "use a quieter machine and a range well past the caches",
)


@dataclass
class Block:
    heading: str
    load_heading: str | None  # the last one seen of STRIDED_HEADING and RANDOM_HEADING
    mb: int | None  # the range, where it is known
    rows: list[tuple[float, float]] = field(default_factory=list)
    closed: bool = False  # by a blank line or the next heading, and not by the end of the text


def read_block(block: Block) -> Iterator[Metric | Finding]:
    if not block.rows:
        return
    if sockets := re.fullmatch(_SOCKETS, block.heading):
        yield from _sockets(block, sockets[1])
    elif switches := re.fullmatch(_SWITCHES, block.heading):
        yield from _switches(block, int(switches[1]))
    elif stride := re.fullmatch(_STRIDE, block.heading):
        yield from _loads(block, int(stride[1]))
    elif disk := re.fullmatch(_DISK, block.heading):
        yield from _disk(block, disk[1] == "Seek times", {"disk": disk[2]})
    else:
        yield from _sweep(block, _SWEEPS[block.heading])


def _point(name: str, value: float, unit: str, axis: str, labels: Labels) -> Metric:
    return replace(metric(name, value, unit, labels), axis=axis)


def _curve(name: str, points: dict[int, float], unit: str, labels: Labels) -> Iterator[Metric]:
    for size, value in points.items():
        yield _point(f"{name}_by_size", value, unit, "size", {**labels, "size": size})


def _last_row(
    name: str, points: dict[int, float], unit: str, whole: bool, labels: Labels
) -> Iterator[Metric | Finding]:
    """The stock summary takes whichever row was printed last, even of a sweep that was cut."""
    if whole:
        yield metric(name, points[max(points)], unit, labels)
    else:
        reached = show_size(max(points))
        yield _CUT_SWEEP(name=name, reached=reached)


def power_of_two(decimal_mb: float) -> int:
    """Sizes are printed in decimal megabytes, often with only two decimals."""
    size = max(1, round(decimal_mb * 1e6))
    nearest: int = 2 ** round(math.log2(size))
    return nearest if abs(size - nearest) < 0.01 * nearest else size


def _sweep(block: Block, sweep: Sweep) -> Iterator[Metric | Finding]:
    points = {power_of_two(size): value for size, value in block.rows}
    last = max(points)
    if block.mb is None:
        whole = block.closed
    elif sweep is PARALLELISM:
        whole = 2 * last > min(block.mb * 1_000_000, 1 << 30)
    else:
        whole = last >= sweep.sizes(block.mb)[-1]
    if sweep is PARALLELISM and max(points.values()) > 1.1 * MOST_CHAINS:
        points = {size: value for size, value in points.items() if value <= 1.1 * MOST_CHAINS}
        yield IMPOSSIBLE_VALUE(chains=MOST_CHAINS)
    if len(points) >= _FEWEST_CURVE_POINTS:
        yield from _curve(sweep.name, points, sweep.unit, {})
    if last in points:
        yield from _last_row(sweep.name, points, sweep.unit, whole, {})


def _sockets(block: Block, host: str) -> Iterator[Metric | Finding]:
    name, labels = (
        ("tcp_bandwidth", {}) if host == "localhost" else ("remote_tcp_bandwidth", {"remote": host})
    )
    points = {round(size * 1e6): value for size, value in block.rows}
    if len(points) >= _FEWEST_CURVE_POINTS:
        yield from _curve(name, points, "MB/s", labels)
    yield from _last_row(name, points, "MB/s", max(points) >= LARGEST_TCP_MESSAGE, labels)


def _switches(block: Block, kb: int) -> Iterator[Metric]:
    for count, value in block.rows:
        processes = int(count)
        if (cell := f"ctx_{processes}p_{kb}k") in CELL_UNITS:
            yield metric(cell, value)
        yield _point("ctx_by_processes", value, "us", "processes", {"kb": kb, "processes": processes})


def _loads(block: Block, stride: int) -> Iterator[Metric | Finding]:
    # Sizes are printed in MiB with five decimals, and all are multiples of 512 bytes.
    points = {round(size * MIB / 512) * 512: value for size, value in block.rows}
    whole = block.closed if block.mb is None else max(points) >= load_sizes(block.mb)[-1]
    is_random = block.load_heading == RANDOM_HEADING
    if len(points) >= _FEWEST_CURVE_POINTS:
        name = "random_load_latency" if is_random else "load_latency"
        in_tables = stride == (16 if is_random else 128)  # these two are plotted first
        for point in _curve(name, points, "ns", {"stride": stride}):
            yield replace(point, detail=not in_tables)
    if is_random and stride == 16:
        yield from _last_row("random_memory_latency", points, "ns", whole, {})
    elif block.load_heading == STRIDED_HEADING and stride == 128:
        for name, size in (("l1_latency", KIB), ("l2_latency", 128 * KIB)):
            if size in points:
                yield metric(name, points[size])
        yield from _last_row("main_memory_latency", points, "ns", whole, {})


def _disk(block: Block, is_seek: bool, labels: Labels) -> Iterator[Metric]:
    middle = round(statistics.median(value for _, value in block.rows), 3)
    if is_seek:
        yield metric("disk_slow_seek", middle, "ms", labels)
        return
    yield metric("disk_read", middle, "MB/s", labels)
    for offset, value in block.rows:
        yield _point("disk_read_by_offset", value, "MB/s", "offset_mb", {**labels, "offset_mb": offset})
