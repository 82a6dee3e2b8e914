"""Each figure across many runs, with the values that cannot be trusted and those that are not alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from wizard.analysis.compare import in_unit, suite_records
from wizard.analysis.compare_obstacles import Obstacles
from wizard.analysis.compare_setups import setup_of
from wizard.analysis.compare_sides import Item, Side
from wizard.analysis.results import is_partial
from wizard.axes.labels import MARK, meaning_of
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Metric
from wizard.model.run import Run
from wizard.model.verdicts import some_names
from wizard.text import counted
from wizard.values import frozen, replace

Doubt = Literal["unfinished", "failed", "invalid", "lower bound", "disturbed"]
_WHY: Mapping[Doubt, str] = {
    "unfinished": "the run has not reached its end",
    "failed": "a step of their suite failed",
    "invalid": "they are not valid",
    "lower bound": "they are only lower bounds",
    "disturbed": "the machine was disturbed",
}

_LEFT_OUT = FindingKind(
    "values-left-out",
    "Values of {runs} ({numbers}) do not count, since {why}",
    when="In `benchwiz history`, or where several runs are one side of a comparison",
)
_DISTURBED_LEFT_OUT = _LEFT_OUT.worded(
    _LEFT_OUT.text, "`--with-disturbed` counts them", "In `benchwiz history`"
)


@frozen
class Point:
    run: int  # an index
    metric: Metric  # in the unit of its series
    doubt: Doubt | None


@frozen
class Series:
    points: Sequence[Point]  # oldest first
    apart: str | None = None  # why it does not belong to the newest series of the same figure

    @property
    def newest(self) -> Metric:
        return self.points[-1].metric


def whole_side(run: Run) -> Side:
    """For what is known of the run itself; it has no rows."""
    return Side(run.name, [run], {}, (), (), {})


def series_of(runs: Sequence[Run], *, across_versions: bool = False) -> list[Series]:
    """The runs come oldest first. A figure has further series where its unit or its meaning changed."""
    sides = [whole_side(run) for run in runs]
    obstacles = Obstacles(sides, [setup_of(side) for side in sides], suite_records(runs), across_versions)
    figures: dict[object, list[tuple[list[Point], str | None]]] = {}
    for index in reversed(range(len(runs))):
        for identity, point in _points(runs[index], index):
            _place(point, figures.setdefault(identity, []), obstacles)
    return [Series(points[::-1], apart) for kinds in figures.values() for points, apart in kinds]


def _place(point: Point, kinds: list[tuple[list[Point], str | None]], obstacles: Obstacles) -> None:
    """Adds it to the first list of points that it is like, or else begins one."""
    reasons = []
    for points, _ in kinds:
        metric = in_unit(point.metric, points[0].metric.unit)
        reason = _unlikeness(metric, point.run, points, obstacles)
        if reason is None:
            points.append(Point(point.run, metric, point.doubt))
            return
        reasons.append(reason)
    kinds.append(([point], reasons[0] if reasons else None))


def _unlikeness(metric: Metric, run: int, points: Sequence[Point], obstacles: Obstacles) -> str | None:
    newest, oldest = points[0], points[-1]
    if metric.unit != newest.metric.unit:
        return f"the units differ ({metric.unit} and {newest.metric.unit})"
    if metric.better and newest.metric.better and metric.better != newest.metric.better:
        return "the runs disagree on whether higher or lower is better"
    if oldest.run == run:
        return "one run has it twice"
    # The newest may be a log that does not state what its neighbour does.
    return obstacles.between(metric, run, newest.run) or obstacles.between(metric, run, oldest.run)


def _points(run: Run, index: int) -> Iterator[tuple[object, Point]]:
    origins = _sole_origins(run.metrics)
    failed = {step.suite for step in run.steps if step.failed and step.role != "profile"}
    for metric in without_log_names(run.metrics):
        # A log does not say that the machine was idle, or that its build was the default one.
        telling = frozenset(
            (key, value)
            for key, value in metric.labels.items()
            if (metric.suite, key) not in origins and value != meaning_of(key).usual
        )
        point = Point(index, metric, _doubt(metric, run, has_failed=metric.suite in failed))
        yield (metric.suite, metric.name.casefold(), telling), point


def _sole_origins(results: Sequence[Item]) -> set[tuple[str, str]]:
    """By suite, the labels that say where all its results came from, and so keep no two apart."""
    values: dict[tuple[str, str], set[object]] = {}
    for result in results:
        for key, value in result.labels.items():
            if key != MARK and meaning_of(key).role == "origin":
                values.setdefault((result.suite, key), set()).add(value)
    return {pair for pair, found in values.items() if len(found) == 1}


def without_log_names(results: Sequence[Item]) -> Sequence[Item]:
    """A run's only log has another name each night."""
    names = {pair for pair in _sole_origins(results) if meaning_of(pair[1]).pairing == "order"}
    if not names:
        return results
    return [
        replace(
            each, labels={key: value for key, value in each.labels.items() if (each.suite, key) not in names}
        )
        for each in results
    ]


def left_out_findings(points: Iterable[Point], runs: Sequence[Run]) -> Iterator[Finding]:
    by_doubt: dict[Doubt, set[int]] = {}
    for point in points:
        if point.doubt:
            by_doubt.setdefault(point.doubt, set()).add(runs[point.run].header.sequence)
    for doubt, numbers in by_doubt.items():
        kind = _DISTURBED_LEFT_OUT if doubt == "disturbed" else _LEFT_OUT
        named = some_names([str(number) for number in sorted(numbers, reverse=True)], 5)
        yield kind(runs=counted(len(numbers), "run"), numbers=named, why=_WHY[doubt])


def _doubt(metric: Metric, run: Run, *, has_failed: bool) -> Doubt | None:
    if is_partial(run):
        return "unfinished"
    if metric.not_comparable:
        return "invalid"
    if has_failed:
        return "failed"
    if metric.at_least:
        return "lower bound"
    return "disturbed" if metric.disturbed else None
