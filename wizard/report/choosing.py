"""Which comparisons a report holds. The statistics are slow to load, and many reports compare nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wizard.analysis.compare_sides import comparable_labels
from wizard.axes.labels import meaning_of
from wizard.model.errors import BadInput
from wizard.model.run import Run
from wizard.report.options import TableOptions
from wizard.report.results import suites_of
from wizard.report.subjects import machine_name
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison


def choose_comparison(runs: Sequence[Run], options: TableOptions) -> Comparison | None:
    """The one asked for; or else run against run, one run's variants or loads, or every run's boots."""
    is_asked_for = bool(options.by or options.baseline)
    if len(runs) == 1 and not is_asked_for:
        label = next((key for key in comparable_labels(runs[0]) if meaning_of(key).leads), None)
        if not label:
            return None
        options = replace(options, by=label)
    elif not is_asked_for and _are_boards_with_boots(runs):
        options = replace(options, by="boot")
    try:
        return compared(runs, options)
    except BadInput:
        if is_asked_for:
            raise
        return None  # runs of different suites still make one report


def _are_boards_with_boots(runs: Sequence[Run]) -> bool:
    """Then the question is what the kernel does to each, and not which board is faster."""
    machines = {machine_name(run) for run in runs}
    return len(machines) == len(runs) and all("boot" in comparable_labels(run) for run in runs)


def compared(runs: Sequence[Run], options: TableOptions) -> Comparison:
    from wizard.analysis.compare import compare_runs

    return compare_runs(
        runs,
        by=options.by,
        baseline=options.baseline,
        only=options.only,
        across_versions=options.across_versions,
    )


def with_only(runs: Sequence[Run], patterns: Sequence[str]) -> list[Run]:
    """A suite that is left out takes its steps and findings along, and one that is cut its own tables."""
    from wizard.analysis.compare import narrowed

    kept = []
    for whole, run in zip(runs, narrowed(runs, patterns)):
        suites = set(suites_of(replace(run, tables=())))
        cut = {suite for suite in suites if _size(run, suite) < _size(whole, suite)}
        kept.append(
            replace(
                run,
                header=replace(run.header, builds=[b for b in run.header.builds if b.suite in suites]),
                steps=[step for step in run.steps if step.suite in suites],
                findings=[finding for finding in run.findings if finding.suite in (None, *suites)],
                tables=[table for table in run.tables if table.suite in suites - cut],
            )
        )
    return kept


def _size(run: Run, suite: str) -> int:
    return sum(metric.suite == suite for metric in run.metrics) + sum(v.suite == suite for v in run.verdicts)
