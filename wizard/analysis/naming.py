"""Finds the runs that the user names, and says which were passed over."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wizard.model.findings import INCOMPLETE_RUN, Finding, FindingKind
from wizard.model.run import Run, RunSummary
from wizard.model.verdicts import some_names
from wizard.store.runs import find_run, older_with_label, summarise

_SEVERAL_RUNS = FindingKind(
    "several-runs",
    "{count} runs have the label {label}, and only the newest is used: {newest}",
    "name an older one by its number ({older})",
    severity="note",
)
_NEWEST_RUNS = _SEVERAL_RUNS.worded(
    "{label} is named {times} times, so its newest runs are used, the oldest first: {runs}"
)
_NAMED_TWICE = FindingKind(
    "same-run",
    "Run {run} is named more than once, so it is set against itself",
    "benchwiz runs lists the others",
    severity="note",
)
_STILL_GOING = INCOMPLETE_RUN.worded("Run {run} is still going, so it has only a part of its results")
_NOTHING_YET = INCOMPLETE_RUN.worded("Run {run} is still going, and has no results yet")
_NOTHING = INCOMPLETE_RUN.worded("Run {run} has ended with no results")


def find_runs(names: Sequence[str]) -> tuple[list[Path], list[Finding]]:
    """A label that is named twice stands for its two newest runs, if it has two."""
    paths = [find_run(name) for name in names]
    notes = []
    for name in dict.fromkeys(names):
        places = [place for place, each in enumerate(names) if each == name]
        newest = paths[places[0]]
        if not (older := older_with_label(name, newest)):
            continue
        if 1 < len(places) <= len(older) + 1:
            runs = [summarise(newest), *older][: len(places)][::-1]
            for place, run in zip(places, runs):
                paths[place] = run.path
            notes.append(_NEWEST_RUNS(label=name, times=len(places), runs=_numbers(runs)))
        else:
            count, newest_id = len(older) + 1, summarise(newest).id
            notes.append(_SEVERAL_RUNS(count=count, label=name, newest=newest_id, older=_numbers(older)))
    real = [path.resolve() for path in paths]
    notes += (_NAMED_TWICE(run=summarise(path).id) for path in dict.fromkeys(real) if real.count(path) > 1)
    return paths, notes


def _numbers(runs: Sequence[RunSummary]) -> str:
    return some_names([str(run.sequence) for run in runs])


def missing_results(run: Run) -> list[Finding]:
    """To be said by a command that is about to use them."""
    name = f"{run.header.sequence} ({run.header.label})" if run.header.label else run.header.id
    is_empty = not run.metrics and not run.verdicts
    if run.status == "running":
        return [_NOTHING_YET(run=name) if is_empty else _STILL_GOING(run=name)]
    if is_empty:
        return [_NOTHING(run=name)]
    return [] if run.status in ("complete", "failed") else [INCOMPLETE_RUN(run=run.name, status=run.status)]
