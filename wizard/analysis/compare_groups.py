"""The runs with one label as one side of a comparison: LABEL:all, or LABEL:N for the last N."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from wizard.analysis.compare_setups import differences, setup_of
from wizard.analysis.compare_sides import RunGroup
from wizard.analysis.history_runs import readable_runs
from wizard.analysis.naming import find_runs
from wizard.analysis.pooling import final_verdicts, pool_metrics
from wizard.analysis.results import is_partial, load_run
from wizard.analysis.series import left_out_findings, series_of, whole_side, without_log_names
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.findings import NOT_COMPARABLE, Finding, FindingKind
from wizard.model.results import Result
from wizard.model.run import Run, RunSummary
from wizard.model.verdicts import some_names
from wizard.store.header import is_run
from wizard.store.runs import list_runs
from wizard.text import counted
from wizard.values import fields_of, replace

_GROUP = re.compile(r"(.+):(all|[0-9]{1,9})", re.IGNORECASE)
_USABLE = (None, "disturbed")  # a comparison marks what was disturbed

_POOLED_RUNS = FindingKind(
    "pooled-runs",
    "{side} is {runs}, each giving one sample: {numbers}",
    when="A side is named as `LABEL:all` or `LABEL:N`",
    severity="note",
)
_UNFINISHED_RUNS = _POOLED_RUNS.worded("{side} leaves out what has not reached its end: {numbers}")
_MIXED_RUNS = FindingKind(
    "mixed-runs",
    "The runs of {side} differ among themselves in {topics}",
    "see whether their level changed with `benchwiz history`",
)
_UNLIKE_RUNS = NOT_COMPARABLE.worded(
    "{side} leaves out {runs} unlike its newest, since {reason}",
    when="A side is named as `LABEL:all` or `LABEL:N`",
)


def load_sides(names: Sequence[str]) -> tuple[list[Run], list[Finding]]:
    """No run is in a group and on another side too. Of two groups, the later gets the newer runs."""
    listed = list_runs() if any(map(_GROUP.fullmatch, names)) else []
    groups = {place: found for place, name in enumerate(names) if (found := _as_group(name, listed))}
    plain = {place: name for place, name in enumerate(names) if place not in groups}
    paths, notes = find_runs(list(plain.values()))
    sides = {place: load_run(path) for place, path in zip(plain, paths)}
    taken = {path.resolve() for path in paths}
    for place in sorted(groups, reverse=True):
        members = _members(names[place], *groups[place], listed, taken, notes)
        taken.update(run.path.resolve() for run in members)
        name = names[place] if names.count(names[place]) == 1 else f"{names[place]} #{place + 1}"
        sides[place] = _pooled(name, members, notes)
    return [sides[place] for place in range(len(names))], notes


def _as_group(name: str, listed: Sequence[RunSummary]) -> tuple[str, int | None] | None:
    """Its label and count. A folder or a label that only looks like a group keeps its meaning."""
    found = _GROUP.fullmatch(name)
    if not found or is_run(Path(name)) or any(run.label.lower() == name.lower() for run in listed):
        return None
    if not found[2].isdecimal():
        return found[1], None
    if not int(found[2]):
        raise BadInput(f"{name} names no run; give a count from 1, or {found[1]}:all")
    return found[1], int(found[2])


def _members(
    name: str,
    label: str,
    most: int | None,
    listed: Sequence[RunSummary],
    taken: set[Path],
    notes: list[Finding],
) -> list[Run]:
    """Newest first."""
    labelled = [run for run in listed if run.label.lower() == label.lower()]
    if not labelled:
        hint = did_you_mean(label, [run.label for run in listed])
        raise BadInput(f"no run has the label {label!r} (benchwiz runs lists them){hint}")
    unfinished: list[Run] = []
    members: list[Run] = []
    for run in readable_runs((run for run in labelled if run.path.resolve() not in taken), notes):
        if is_partial(run):
            unfinished.append(run)
        else:
            members.append(run)
        if len(members) == most:
            break
    if not members:
        raise BadInput(f"{name} is empty: each run with that label is on another side, or has not ended")
    if unfinished:
        notes.append(_UNFINISHED_RUNS(side=name, numbers=_numbers(unfinished)))
    return members


def _numbers(runs: Sequence[Run]) -> str:
    return some_names([str(run.header.sequence) for run in runs], 10)


def _pooled(name: str, members: Sequence[Run], notes: list[Finding]) -> Run:
    """Each run gives one sample, so that the scatter between runs counts as noise."""
    runs = _alike(name, members[::-1], notes)
    newest_first = runs[::-1]
    notes.append(_POOLED_RUNS(side=name, runs=counted(len(runs), "run"), numbers=_numbers(newest_first)))
    if topics := [each.topic for each in differences([setup_of(whole_side(run)) for run in runs])]:
        notes.append(_MIXED_RUNS(side=name, topics=some_names(list(dict.fromkeys(topics)), 5)))
    samples, left_out = [], []
    for series in series_of(runs):
        newest = series.newest
        usable = [point for point in series.points if point.doubt in _USABLE]
        # With no sound value, the newest run's own lets the comparison say what is wrong with it.
        usable = usable or [point for point in series.points if point.run == len(runs) - 1]
        left_out += [point for point in series.points if point.doubt not in _USABLE and point not in usable]
        for point in usable:
            samples.append(replace(point.metric, name=newest.name, labels=newest.labels, samples=()))
    notes += left_out_findings(left_out, runs)
    tests = [
        Result("", "", "", repeat=number, verdicts=without_log_names(run.verdicts))
        for number, run in enumerate(runs)
    ]
    fields = {field: getattr(runs[-1], field) for field in fields_of(Run)}
    fields.update(
        header=replace(runs[-1].header, label=name),
        status="complete",  # what failed in a member is left out above, or found among its steps
        metrics=pool_metrics([Result("", "", "", metrics=samples)]),
        verdicts=final_verdicts(tests),
        findings=[finding for run in newest_first for finding in run.findings],
    )
    return RunGroup(**fields, members=newest_first)


def _alike(name: str, runs: Sequence[Run], notes: list[Finding]) -> list[Run]:
    unlike: dict[int, str] = {}
    for series in series_of(runs):
        if series.apart:
            unlike.update({point.run: series.apart for point in series.points})
    unlike.pop(len(runs) - 1, None)
    reasons = list(unlike.values())
    for reason in dict.fromkeys(reasons):
        notes.append(_UNLIKE_RUNS(side=name, runs=counted(reasons.count(reason), "run"), reason=reason))
    return [run for index, run in enumerate(runs) if index not in unlike]
