"""The stock summary's tables from the raw values, with a reason for every blank cell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from wizard.api import KIB, Label, Metric, Result, Setup, Table

from .layout import BASIC, CELL_UNITS, LAYOUTS, MEMORY, REMOTE, SETTINGS, Column, Layout
from .questions import SUBSET, chosen_groups, is_full

_DIRECTIONS = {
    "us": " in us, lower is better",
    "ns": " in ns, lower is better",
    "MB/s": " in MB/s, higher is better",
}
_NO_VALUE = "lmbench printed no usable value"
_SILENT_STEPS = {
    "ops": "the timing came out as zero, as when the compiler removes the loop; build with gcc -O",
    "tlb": "lmbench found no TLB effect in this range",
    "mem-parallelism": "par_mem gave an impossible value",
    "remote-latency": "RPC needs libtirpc here and rpcbind there",
    "ctx": "the switch took less than the overhead that lmbench subtracts",
    "signals": "it took less than the overhead that lmbench subtracts",
    "settings": "it is unknown",
}


@dataclass
class _Row:
    labels: Mapping[str, Label]
    values: dict[str, Metric] = field(default_factory=dict)


def tables(setup: Setup, metrics: Sequence[Metric], results: Sequence[Result]) -> Iterator[Table]:
    by_labels: dict[object, _Row] = {}
    for metric in metrics:
        if metric.axis is None:
            by_labels.setdefault(frozenset(metric.labels.items()), _Row(metric.labels)).values[
                metric.name
            ] = metric
    rows = list(by_labels.values())
    local = [row for row in rows if not row.labels.keys() & {"remote", "disk"}]
    for layout in LAYOUTS:
        own = [column for column in layout.columns if layout is BASIC or column.name not in SETTINGS]
        filled = [row for row in rows if any(column.name in row.values for column in own)]
        # The log of lmbench's configuration has only the clock rate, which its summary repeats.
        clocks = {row.values["mhz"].value for row in filled if "mhz" in row.values and len(row.values) > 1}
        filled = [
            row for row in filled if set(row.values) != {"mhz"} or row.values["mhz"].value not in clocks
        ]
        tried = layout is not REMOTE and any(_results_of(column, results) for column in own)
        if shown := local if tried else filled:
            yield _table(setup, layout, own, shown, results)
    yield from _others(rows)


def _table(
    setup: Setup, layout: Layout, columns: list[Column], rows: list[_Row], results: Sequence[Result]
) -> Table:
    names = _row_names(rows)
    header = [column.header for column in columns]
    cells = [[_show(row.values[c.name]) if c.name in row.values else "" for c in columns] for row in rows]
    notes = list(_blank_notes(setup, columns, rows, results))
    if layout is MEMORY:
        header.append("guesses")
        cells = [[*line, _guess(row)] for line, row in zip(cells, rows)]
        notes += _memory_notes(setup)
    if (
        layout is BASIC
        and setup.get(SUBSET) is not None
        and (setup[SUBSET] == "development" or not is_full(setup))
    ):
        notes.append("This is a partial run by lmbench's rules.")
    if any(names):
        header, cells = ["", *header], [[name, *line] for name, line in zip(names, cells)]
    return Table(layout.title + _DIRECTIONS.get(layout.unit, ""), header, cells, notes)


def _blank_notes(
    setup: Setup, columns: list[Column], rows: list[_Row], results: Sequence[Result]
) -> Iterator[str]:
    owners: dict[tuple[str, str], list[str]] = {}
    for name, row in zip(_row_names(rows), rows):
        headers: dict[str, list[str]] = {}
        for column in columns:
            if column.name not in row.values:
                headers.setdefault(_why_blank(setup, column, row, results), []).append(column.header)
        for why, blank in headers.items():
            owners.setdefault((", ".join(blank), why), []).append(name)
    for (blank_headers, why), names in owners.items():
        where = f" for {', '.join(names)}" if len(names) < len(rows) else ""
        yield f"{blank_headers} blank{where}: {why}."


def _row_names(rows: Sequence[_Row]) -> list[str]:
    """Only what tells the rows apart, and the peer or disk that a row is about."""
    keys = dict.fromkeys(key for row in rows for key in row.labels)
    telling = [k for k in keys if k in ("remote", "disk") or len({row.labels.get(k) for row in rows}) > 1]
    return [" ".join(str(row.labels[key]) for key in telling if key in row.labels) for row in rows]


def _show(metric: Metric) -> str:
    is_count = metric.better is None
    return f"{metric.value:.0f}" if is_count or metric.value >= 99.95 else f"{metric.value:#.3g}"


def _results_of(column: Column, results: Sequence[Result]) -> list[Result]:
    return [result for result in results if f"{result.key}-".startswith(f"{column.step}-")]


def _why_blank(setup: Setup, column: Column, row: _Row, results: Sequence[Result]) -> str:
    if setup.get(SUBSET) is None:
        stock_bug = column.name == "int64_add" and "int64_bit" in row.values
        return "the stock summary never shows it" if stock_bug else "not in the imported log"
    if column.group and column.group not in chosen_groups(setup):
        return "group not chosen"
    own = [result for result in _results_of(column, results) if result.cell.items() <= row.labels.items()]
    if not own:
        return "its step did not run"
    result = own[-1]
    if result.status != "ok":
        what = {"skipped": "skipped", "timeout": "the step timed out"}.get(result.status, "the step failed")
        return f"{what}; {result.reason.rstrip('.')}" if result.reason else what
    if complaint := next((finding for finding in result.findings if finding.code == "tool-error"), None):
        return complaint.message
    return next((why for step, why in _SILENT_STEPS.items() if column.step.startswith(step)), _NO_VALUE)


def _guess(row: _Row) -> str:
    """The stock rule: two latencies within 20% of the larger are the same."""
    names = ("l1_latency", "l2_latency", "main_memory_latency")
    levels = [row.values[name].value for name in names if name in row.values]
    for level, pair in enumerate(zip(levels, levels[1:]) if len(levels) == 3 else (), 1):
        if min(pair) >= 0.8 * max(pair):
            return f"No L{level} cache?"
    return ""


def _memory_notes(setup: Setup) -> Iterator[str]:
    yield "L1 is read at 1 KiB and L2 at 128 KiB. Prefetching flatters main mem; rand mem defeats it."
    sizes = {
        cache.level: cache.size_bytes or 0 for cache in setup.machine.caches if cache.type != "instruction"
    }
    if sizes.get(1, 0) >= 128 * KIB:
        yield "128 KiB fits this machine's L1, so the L2 cell is not about L2."


def _others(rows: Sequence[_Row]) -> Iterator[Table]:
    lines = [
        [", ".join(filter(None, [metric.name, name])), _show(metric), metric.unit]
        for name, row in zip(_row_names(rows), rows)
        for metric in row.values.values()
        if metric.name not in CELL_UNITS and metric.name not in ("null_read", "null_write")
    ]
    if lines:
        yield Table("Outside the stock summary", ["", "value", "unit"], lines)
