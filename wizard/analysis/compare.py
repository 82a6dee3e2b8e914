"""Puts runs side by side, or the results of a run by one of its labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from statistics import geometric_mean

from wizard.analysis.compare_cells import Cell, baseline_cell, cell_against
from wizard.analysis.compare_leads import concerns_of
from wizard.analysis.compare_obstacles import Obstacles
from wizard.analysis.compare_setups import (
    Difference,
    Setup,
    Unknowns,
    differences,
    setup_of,
    swapped_files,
    unknowns,
)
from wizard.analysis.compare_sides import (
    PANELS,
    Side,
    comparable_labels,
    label_named,
    run_names,
    sides_by_label,
    sides_by_run,
)
from wizard.analysis.compare_systems import system_of, unread_parts, with_leads
from wizard.analysis.compare_unstated import unmet_counts, with_labels_stated
from wizard.analysis.compare_verdicts import VerdictChange, verdict_changes
from wizard.catalog import record_of
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.findings import INCOMPLETE_RUN, NOT_COMPARABLE, Finding, FindingKind
from wizard.model.results import Metric
from wizard.model.run import Run, SuiteRecord
from wizard.model.step import Label, Labels
from wizard.model.verdicts import some_names
from wizard.units import Direction, convert, is_convertible
from wizard.values import frozen, replace

__all__ = ["Cell", "Comparison", "Mean", "Row", "comparable_labels", "compare_runs"]

MOST_SIDES = 500
_CLEAR_CHANGE = 0.05
Panel = tuple[tuple[str, Label], ...]

_ROWS_NOT_COMPARABLE = NOT_COMPARABLE.worded("{count} rows are not comparable: {reason}")
_ROW_NOT_COMPARABLE = NOT_COMPARABLE.worded("1 row is not comparable: {reason}")
_SWAP_UNSEEN = FindingKind(
    "swap-unseen",
    "No figure of {side} differs clearly, which does not show that {files} makes no difference: it may "
    "never be called while the program is timed",
    "count its calls, or try a version of it that is slow on purpose",
    "The sides differ in a `preload` or in `objects`, and no row differs significantly by over 5%",
)
_RUN_FINDINGS = FindingKind("run-findings", "{run} has findings of its own: {codes}")


@frozen
class Row:
    suite: str
    name: str
    labels: Labels
    unit: str
    better: Direction | None
    detail: bool
    baseline: int  # which side
    cells: Sequence[Cell | None]  # one per side
    is_worst_case: bool = False  # the top of a distribution, whose other figures are rows beside it

    @property
    def panel(self) -> Panel:
        """Its table. Logs and hosts may be different systems, which no mean may span."""
        return _panel(self.labels, (*PANELS, "log", "host"))

    @property
    def is_shared(self) -> bool:
        return sum(cell is not None for cell in self.cells) > 1


@frozen
class Mean:
    """Geometric means of the gains in one table of a suite, by side."""

    suite: str
    panel: Panel
    gains: Sequence[float | None]
    counts: Sequence[int]
    of_worst_cases: bool = False  # the table's other figures are left out


@frozen
class Comparison:
    runs: Sequence[Run]
    by: str | None  # the label; None where the sides are the runs
    sides: Sequence[Side]
    differences: Sequence[Difference]  # between the sides
    run_differences: Sequence[Difference]  # between the runs, where those are not the sides
    rows: Sequence[Row]
    means: Sequence[Mean]
    verdict_changes: Sequence[VerdictChange]
    findings: Sequence[Finding]
    unknowns: Unknowns
    only: Sequence[str] = ()  # the patterns that chose its rows


def compare_runs(
    runs: Sequence[Run],
    *,
    by: str | None = None,
    baseline: str | None = None,
    only: Sequence[str] = (),
    across_versions: bool = False,
) -> Comparison:
    """`baseline` names a side (default: the first), and `only` holds patterns of suite or metric names."""
    if only:
        runs = narrowed(runs, only)
    if by is None and len(runs) == 1:
        by = next(iter(comparable_labels(runs[0])), None)
        if by is None:
            raise BadInput(f"{runs[0].name} has one variant, load and thread count; name a second run")
    by = by and label_named(by, runs)
    sides, unmatched = _sides(runs, by, baseline)
    setups = [setup_of(side) for side in sides]
    records = suite_records(runs)
    obstacles = Obstacles(sides, setups, records, across_versions)
    rows = [
        replace(row, is_worst_case=row.name == records[row.suite].conventions.worst_case)
        for row in _rows(sides, obstacles, bool(by))
        if not by or records[row.suite].conventions.ratios.get(row.name) != by
    ]
    changes = verdict_changes(sides)
    paired = {row.suite for row in rows if row.is_shared}
    if not by:
        unmatched += unmet_counts(runs, run_names(runs), paired)
    tested = [{verdict.suite for _, verdict in side.verdicts} for side in sides]
    if not paired and not any(tested[0] & suites for suites in tested[1:]):
        causes = [finding.message for finding in unmatched if finding.severity != "note"]
        raise BadInput("\n".join([f"there is no result in common to compare: {_holdings(sides)}", *causes]))
    run_sides = sides_by_run(runs) if by and len(runs) > 1 else []
    concerns = concerns_of(cell.metric for row in rows if row.is_shared for cell in row.cells if cell)
    systems = [system_of(side) for side in sides] if not by or _spans_boots(runs) else []
    run_systems = [system_of(side) for side in run_sides]
    # The runs say best whose record is lacking, since each side by a label has them all.
    recorded = zip(run_sides, run_systems) if run_sides else zip(sides, systems)
    unknown = replace(
        unknowns(sides, setups, by, records),
        systems=[side.name for side, system in recorded if system is None],
        system_parts=unread_parts([*systems, *run_systems]),
    )
    return Comparison(
        runs,
        by or None,
        sides,
        with_leads(differences(setups), systems, concerns),
        with_leads(differences([setup_of(side) for side in run_sides]), run_systems, concerns),
        rows,
        list(_means(rows)),
        changes,
        [*unmatched, *_unseen_swaps(sides, setups, rows), *_findings(runs, rows)],
        unknown,
        only,
    )


def _spans_boots(runs: Sequence[Run]) -> bool:
    """Otherwise all values of a label were measured on one system."""
    return any(len(run.boots) > 1 for run in runs)


def _sides(runs: Sequence[Run], by: str | None, baseline: str | None) -> tuple[list[Side], list[Finding]]:
    """The baseline first; and what was assumed, or could not be, to match their labels."""
    by_label = sides_by_label(runs, by) if by else []
    names = [side.name for side in by_label] if by else run_names(runs)
    if len(names) > MOST_SIDES:
        raise BadInput(f"that makes {len(names):,} sides; at most {MOST_SIDES} can be compared")
    folders = [] if by else [run.path.name for run in runs]
    if baseline in folders and baseline not in names:
        baseline = names[folders.index(baseline)]
    first = 0 if baseline is None else _side_named(baseline, names)
    order = sorted(range(len(names)), key=lambda index: index != first)
    if by:
        return [by_label[index] for index in order], []
    stated = with_labels_stated(runs, names, first)
    by_run = sides_by_run(stated.runs, stated.assumed)
    return [by_run[index] for index in order], list(stated.findings)


def suite_records(runs: Sequence[Run]) -> dict[str, SuiteRecord]:
    """Of each suite that has figures, from the first run that has any."""
    first = {metric.suite: run.header for run in reversed(runs) for metric in run.metrics}
    return {name: record_of(header, name) for name, header in first.items()}


def _fits(text: str, pattern: str) -> bool:
    return fnmatchcase(text.lower(), pattern.lower())


def is_named(suite: str, name: str, pattern: str) -> bool:
    """Whether the pattern asks for this result itself, and not only for its suite."""
    return _fits(name, pattern) or _fits(f"{suite}.{name}", pattern)


def narrowed(runs: Sequence[Run], patterns: Sequence[str]) -> list[Run]:
    known = {(m.suite, m.name) for r in runs for m in r.metrics}
    known |= {(v.suite, v.name) for r in runs for v in r.verdicts}
    kept = set()
    for pattern in patterns:
        found = {pair for pair in known if is_named(*pair, pattern) or _fits(pair[0], pattern)}
        if not found:
            # Several words are a table's name for a figure, which no key is near to.
            near = "" if " " in pattern else did_you_mean(pattern, {word for pair in known for word in pair})
            keys = dict.fromkeys(f"{m.suite}.{m.name}" for run in runs for m in run.metrics if not m.detail)
            choices = f"; --only takes keys: {some_names(list(keys), 40)}" if keys else ""
            raise BadInput(f"no suite or result is called {pattern!r}{near or choices}")
        kept |= found
    return [
        replace(
            run,
            metrics=[metric for metric in run.metrics if (metric.suite, metric.name) in kept],
            verdicts=[verdict for verdict in run.verdicts if (verdict.suite, verdict.name) in kept],
        )
        for run in runs
    ]


def _side_named(name: str, names: Sequence[str]) -> int:
    if name not in names:
        raise BadInput(f"the baseline must be one of {', '.join(names[:12])}{did_you_mean(name, names)}")
    return names.index(name)


def _holdings(sides: Sequence[Side]) -> str:
    def suites(side: Side) -> str:
        found = {metric.suite for _, metric in side.metrics} | {v.suite for _, v in side.verdicts}
        return ", ".join(sorted(found)) or "nothing"

    return "; ".join(f"{side.name} has {suites(side)}" for side in sides[:6])


def _panel(labels: Labels, keys: Sequence[str] = PANELS) -> Panel:
    return tuple((key, labels[key]) for key in keys if key in labels)


def _rows(sides: Sequence[Side], obstacles: Obstacles, by_label: bool) -> Iterator[Row]:
    found: dict[object, tuple[Labels, dict[int, Metric]]] = {}
    baselines: dict[tuple[str, Panel], int] = {}
    for index, side in enumerate(sides):
        for labels, metric in side.metrics:
            key = (metric.suite, metric.name.casefold(), frozenset(labels.items()))
            if index in found.get(key, ({}, {}))[1]:  # one name in two units
                found.setdefault((key, metric.unit), (labels, {}))[1][index] = metric
            else:
                found.setdefault(key, (labels, {}))[1][index] = metric
            baselines.setdefault((metric.suite, _panel(labels)), index if by_label else 0)
    for labels, metrics in found.values():
        first = next(iter(metrics.values()))
        base = baselines[first.suite, _panel(labels)]
        cells: list[Cell | None] = [None] * len(sides)
        for index, metric in metrics.items():
            if index == base:
                cells[index] = baseline_cell(metric)
            else:
                obstacle = obstacles.between(first, base, index)
                cells[index] = cell_against(in_unit(metric, first.unit), metrics.get(base), obstacle)
        yield Row(first.suite, first.name, labels, first.unit, first.better, first.detail, base, cells)


def in_unit(metric: Metric, unit: str) -> Metric:
    if metric.unit == unit or not is_convertible(metric.unit, unit):
        return metric
    converted = (convert(value, metric.unit, unit) for value in (metric.value, *metric.samples))
    value, *samples = (float(f"{value:.12g}") for value in converted)
    return replace(metric, value=value, samples=samples, unit=unit)


def scores(rows: Sequence[Row]) -> list[Row]:
    """The rows that count: in each suite those that are no detail, or all where there are only details."""
    scored = {row.suite for row in rows if not row.detail}
    return [row for row in rows if not row.detail or row.suite not in scored]


def _means(rows: Sequence[Row]) -> Iterator[Mean]:
    tables: dict[tuple[str, Panel], list[Row]] = {}
    for row in scores(rows):
        tables.setdefault((row.suite, row.panel), []).append(row)
    for (suite, panel), table in tables.items():
        # A steady minimum and average would hide a doubled worst case.
        worst = [row for row in table if row.is_worst_case]
        columns = zip(*(row.cells for row in worst or table))
        gains = [[gain for cell in column if cell and (gain := cell.gain)] for column in columns]
        means = [geometric_mean(column) if column else None for column in gains]
        yield Mean(suite, panel, means, [len(column) for column in gains], bool(worst))


def _unseen_swaps(sides: Sequence[Side], setups: Sequence[Setup], rows: Sequence[Row]) -> Iterator[Finding]:
    rated: dict[tuple[str, int, int], list[Cell]] = {}
    for row in rows:
        for side, cell in enumerate(row.cells):
            if cell and cell.base and not cell.not_comparable:
                rated.setdefault((row.suite, row.baseline, side), []).append(cell)
    for (suite, base, side), cells in rated.items():
        files = swapped_files(setups[base], setups[side], suite)
        if files and not any(map(_is_clear_change, cells)):
            yield _SWAP_UNSEEN(side=sides[side].name, files=", ".join(files), suite=suite)


def _is_clear_change(cell: Cell) -> bool:
    """Of many equal rows one is significant by chance, but seldom by much."""
    return bool(cell.significant and cell.ratio and abs(cell.ratio - 1) > _CLEAR_CHANGE)


def _findings(runs: Sequence[Run], rows: Sequence[Row]) -> Iterator[Finding]:
    reasons: dict[tuple[str, str], int] = {}
    for row in (row for row in rows if row.is_shared):
        for reason in dict.fromkeys(cell.not_comparable for cell in row.cells if cell):
            if reason:
                reasons[row.suite, reason] = reasons.get((row.suite, reason), 0) + 1
    for (suite, reason), count in reasons.items():
        kind = _ROW_NOT_COMPARABLE if count == 1 else _ROWS_NOT_COMPARABLE
        yield kind(count=count, reason=reason.rstrip("."), suite=suite)
    for run, name in zip(runs, run_names(runs)):
        if run.status != "complete":
            yield INCOMPLETE_RUN(run=name, status=run.status)
        codes = dict.fromkeys(finding.code for finding in run.findings)
        if codes:
            yield _RUN_FINDINGS(run=name, codes=", ".join(codes))
