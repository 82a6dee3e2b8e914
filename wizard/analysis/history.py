"""The figures of many runs over time, and the runs at which their levels changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Literal

from wizard.analysis.compare import narrowed
from wizard.analysis.history_leads import Leads, leads_at
from wizard.analysis.history_levels import LEAST_RUNS, Levels
from wizard.analysis.history_runs import matching_runs
from wizard.analysis.series import Point, Series, left_out_findings, series_of
from wizard.model.errors import BadInput
from wizard.model.findings import NOT_COMPARABLE, Finding, FindingKind
from wizard.model.results import Metric
from wizard.model.run import Run
from wizard.model.verdicts import some_names
from wizard.text import counted
from wizard.values import frozen, replace

FALSE_ALARMS = 0.05  # for all figures together
LEAST_PERCENT = 1.0
_FALSE_SUSPICIONS = 0.01  # of each kind

_TOO_FEW_RUNS = FindingKind(
    "too-few-runs",
    "No change was sought in {figures} with fewer than {least} sound runs",
    when="`benchwiz history` needs three runs on each side of a change",
)
_KEPT_APART = NOT_COMPARABLE.worded(
    "Values of {figures} are kept apart from the newest, since {reason}", when="In `benchwiz history`"
)
_NO_LONGER_MEASURED = FindingKind(
    "not-in-newest-run",
    "The newest run lacks {figures}, last measured in run {run}",
    when="In `benchwiz history`",
)
_SEVERAL_MACHINES = FindingKind(
    "unlike-machines",
    "These runs come from {count} kinds of machine ({machines}), and going from one to another looks like "
    "noise or a change",
    "give each its own label",
    "In `benchwiz history`",
)
_DISTURBED_COUNTED = FindingKind(
    "disturbed-counted",
    "Disturbed values of {runs} are counted, so a change may be the disturbance's",
    when="With `benchwiz history --with-disturbed`",
    severity="note",
)

# step: confirmed. departure: in the last one or two runs, too few to confirm. drift: with no clear step.
Kind = Literal["step", "departure", "drift"]


@frozen
class Shift:
    kind: Kind
    at: int  # which of its figure's counted points is the first to have moved
    before: float
    after: float

    @property
    def ratio(self) -> float | None:
        return self.after / self.before if self.before else None


@frozen
class Figure:
    series: Series
    counted: Sequence[Point]  # those that the search took
    steps: Sequence[Shift] = ()
    suspicion: Shift | None = None

    @property
    def metric(self) -> Metric:
        return self.series.newest

    @property
    def is_judged(self) -> bool:
        return len(self.counted) >= LEAST_RUNS

    def runs_around(self, shift: Shift) -> tuple[int, int]:
        """The last run that counts before it, and its first."""
        return self.counted[shift.at - 1].run, self.counted[shift.at].run

    def is_worse(self, shift: Shift) -> bool | None:
        if not self.metric.better:
            return None
        return (shift.after > shift.before) == (self.metric.better == "lower")


@frozen
class ChangePoint:
    """All the steps between two runs."""

    previous: int
    run: int
    steps: Sequence[tuple[Figure, Shift]]
    leads: Leads


@frozen
class History:
    runs: Sequence[Run]  # oldest first
    figures: Sequence[Figure]
    change_points: Sequence[ChangePoint]
    findings: Sequence[Finding]
    least_percent: float


def labelled_history(pattern: str) -> History:
    """Of the runs whose labels match, with every option as usual."""
    runs, notes = matching_runs(pattern)
    history = history_of(runs)
    return replace(history, findings=[*notes, *history.findings])


def history_of(
    runs: Sequence[Run],
    *,
    only: Sequence[str] = (),
    details: bool = False,
    least_percent: float = LEAST_PERCENT,
    with_disturbed: bool = False,
    across_versions: bool = False,
) -> History:
    """The runs come oldest first. `only` holds patterns of suite or metric names."""
    chosen = narrowed(runs, only) if only else runs
    all_series = series_of(chosen if details else _with_scores_only(chosen), across_versions=across_versions)
    if not all_series:
        raise BadInput(f"there is no figure to follow in {counted(len(runs), 'run')}")
    taken = (None, "disturbed") if with_disturbed else (None,)
    figures = [Figure(series, [p for p in series.points if p.doubt in taken]) for series in all_series]
    judged = sum(figure.is_judged for figure in figures)
    figures = [_searched(each, judged, least_percent) if each.is_judged else each for each in figures]
    findings = [
        *_machine_findings(runs),
        *_lost_findings(all_series, runs),
        *_doubt_findings(figures, runs, with_disturbed),
    ]
    return History(runs, figures, list(_change_points(figures, runs)), findings, least_percent)


def _with_scores_only(runs: Sequence[Run]) -> list[Run]:
    scored = {metric.suite for run in runs for metric in run.metrics if not metric.detail}
    return [
        replace(run, metrics=[m for m in run.metrics if not m.detail or m.suite not in scored])
        for run in runs
    ]


def _searched(figure: Figure, figure_count: int, least_percent: float) -> Figure:
    values = [point.metric.value for point in figure.counted]
    levels = Levels(values)

    def matters(shift: Shift) -> bool:
        size = abs(shift.after - shift.before)
        return size > 0 and 100 * size >= least_percent * abs(shift.before)

    found = _steps(values, levels.changes(FALSE_ALARMS / figure_count))
    steps = [step for step in found if matters(step)]
    start = found[-1].at if found else 0
    suspicions = _suspicions(values, levels, start, _FALSE_SUSPICIONS / figure_count)
    return replace(figure, steps=steps, suspicion=next(filter(matters, suspicions), None))


def _steps(values: Sequence[float], splits: Sequence[int]) -> list[Shift]:
    bounds = [0, *splits, len(values)]
    return [
        Shift("step", split, median(values[start:split]), median(values[split:end]))
        for start, split, end in zip(bounds, bounds[1:], bounds[2:])
    ]


def _suspicions(values: Sequence[float], levels: Levels, start: int, most_chance: float) -> Iterator[Shift]:
    """About the newest level, which begins at `start`."""
    if split := levels.departure(start, most_chance):
        yield Shift("departure", split, median(values[start:split]), median(values[split:]))
    if count := levels.drift(start, most_chance):
        yield Shift("drift", start + count, median(values[start : start + count]), median(values[-count:]))


def _change_points(figures: Sequence[Figure], runs: Sequence[Run]) -> Iterator[ChangePoint]:
    by_runs: dict[tuple[int, int], list[tuple[Figure, Shift]]] = {}
    for figure in figures:
        for step in figure.steps:
            by_runs.setdefault(figure.runs_around(step), []).append((figure, step))
    for previous, run in sorted(by_runs, key=lambda pair: pair[::-1]):
        steps = by_runs[previous, run]
        figure, step = steps[0]
        around = [runs[point.run] for point in figure.counted[step.at - 2 : step.at + 2]]
        yield ChangePoint(previous, run, steps, leads_at(around, [figure.metric for figure, _ in steps]))


def _machine_findings(runs: Sequence[Run]) -> Iterator[Finding]:
    names = (run.header.machine.board or run.header.machine.cpu_model for run in runs)
    machines = list(dict.fromkeys(filter(None, names)))
    if len(machines) > 1:
        yield _SEVERAL_MACHINES(count=len(machines), machines=some_names(machines, 3))


def _lost_findings(all_series: Sequence[Series], runs: Sequence[Run]) -> Iterator[Finding]:
    last_runs: dict[str, list[int]] = {}
    for series in all_series:
        if not series.apart and series.points[-1].run < len(runs) - 1:
            last_runs.setdefault(series.newest.suite, []).append(series.points[-1].run)
    for suite, indexes in last_runs.items():
        number = runs[max(indexes)].header.sequence
        yield _NO_LONGER_MEASURED(figures=counted(len(indexes), "figure"), run=str(number), suite=suite)


def _doubt_findings(
    figures: Sequence[Figure], runs: Sequence[Run], with_disturbed: bool
) -> Iterator[Finding]:
    if unjudged := sum(not figure.is_judged for figure in figures):
        yield _TOO_FEW_RUNS(figures=counted(unjudged, "figure"), least=LEAST_RUNS)
    reasons = [(each.metric.suite, each.series.apart) for each in figures if each.series.apart]
    for suite, reason in dict.fromkeys(reasons):
        yield _KEPT_APART(
            figures=counted(reasons.count((suite, reason)), "figure"), reason=reason, suite=suite
        )
    doubtful = [point for figure in figures for point in figure.series.points if point.doubt]
    disturbed = {point.run for point in doubtful if point.doubt == "disturbed"}
    if with_disturbed and disturbed:
        yield _DISTURBED_COUNTED(runs=counted(len(disturbed), "run"))
        doubtful = [point for point in doubtful if point.doubt != "disturbed"]
    yield from left_out_findings(doubtful, runs)
