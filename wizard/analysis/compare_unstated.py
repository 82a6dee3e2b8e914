"""Labels that a log leaves unstated: taken from the other side where only one value can be meant."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from wizard.axes.labels import meaning_of
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Metric
from wizard.model.run import Run
from wizard.model.step import Label
from wizard.model.verdicts import some_names
from wizard.values import frozen, replace

_ASSUMED = FindingKind(
    "label-assumed",
    "The {suite} log in {run} does not itself state {label}, so it is taken as {value}, the only value on "
    "the other side",
    when="A comparison with an import",
    severity="note",
)
_UNSTATED = FindingKind(
    "label-unstated",
    "The {suite} log in {run} does not itself state {label}, and the other side has {label} {values}, so "
    "these figures get no ratio",
    "number the logs with `benchwiz import {files} --list`, then state it with "
    "`benchwiz import {files} --tag N:{label}={example}`",
    "A comparison with an import, where more than one pairing is possible",
)
_OTHER_COUNTS = FindingKind(
    "counts-differ",
    "No {suite} figure has the same {label} on both sides ({counts}), so none gets a ratio",
    "measure with the same count, or with several in one run and compare it with `--by {label}`",
    "One side has one thread and the other several, or a count is not all of its machine's CPUs",
)
_OTHER_IMPORTED_COUNTS = _OTHER_COUNTS.worded(
    _OTHER_COUNTS.text,
    "measure with the same count; or, to set all CPUs against all CPUs, "
    "`benchwiz import {files} --machine logical_cpus=N`",
    "A comparison with an import",
)
UNMET_CODES = (_UNSTATED.code, _OTHER_COUNTS.code)  # these say why a suite has no row in common

Figure = tuple[str, str]  # suite and name


@frozen
class Stated:
    runs: Sequence[Run]  # with the labels that could be filled in
    assumed: Sequence[set[tuple[str, str]]]  # for each run, by suite and label
    findings: Sequence[Finding]


def with_labels_stated(runs: Sequence[Run], names: Sequence[str], baseline: int) -> Stated:
    """Our own runs state all that they know, so between them a missing label is a real difference."""
    if not any(run.header.imported for run in runs):
        return Stated(runs, [set() for _ in runs], ())
    known = [_values_by_figure(run) for run in runs]
    filled, assumed, findings = [], [], []
    for index, (run, name) in enumerate(zip(runs, names)):
        # Each run is set against the baseline, and the baseline against them all.
        others = [known[baseline]] if index != baseline else known[:index] + known[index + 1 :]
        taken, found = _settled(run, name, known[index], others)
        metrics = [replace(m, labels={**m.labels, **taken.get(_figure(m), {})}) for m in run.metrics]
        filled.append(replace(run, metrics=metrics))
        assumed.append({(suite, key) for (suite, _), labels in taken.items() for key in labels})
        findings += found
    return Stated(filled, assumed, findings)


def _figure(metric: Metric) -> Figure:
    return metric.suite, metric.name.casefold()


def _keeps_apart(key: str) -> bool:
    meaning = meaning_of(key)
    return meaning.role != "origin" and meaning.unstated is None and meaning.pairing != "each"


Values = dict[Figure, dict[str, dict["Label | None", None]]]


def _values_by_figure(run: Run) -> Values:
    """The values that each label of a figure takes, with None for where it is left out."""
    alike: dict[Figure, list[Metric]] = {}
    for metric in run.metrics:
        alike.setdefault(_figure(metric), []).append(metric)
    values: Values = {}
    for figure, metrics in alike.items():
        keys = dict.fromkeys(key for metric in metrics for key in metric.labels)
        values[figure] = {key: {metric.labels.get(key): None for metric in metrics} for key in keys}
    return values


def _settled(
    run: Run, name: str, own: Values, others: Sequence[Values]
) -> tuple[dict[Figure, dict[str, Label]], list[Finding]]:
    taken: dict[Figure, dict[str, Label]] = {}
    findings: dict[tuple[str, str, bool], Finding] = {}
    for figure, labels in own.items():
        suite = figure[0]
        # Of two logs that both leave a thread count out, at most one is likely to have the other side's.
        is_one_log = all(len(labels.get(key, ())) <= 1 for key in ("log", "section", "host"))
        for key, values in _stated_by_all(figure, others).items():
            if key in labels and None not in labels[key]:
                continue
            is_clear = len(values) == 1 and is_one_log and key not in labels
            if is_clear:
                taken.setdefault(figure, {})[key] = values[0]
                findings[suite, key, True] = _ASSUMED(run=name, label=key, value=values[0], suite=suite)
            elif run.header.imported:
                findings[suite, key, False] = _UNSTATED(
                    run=name,
                    label=key,
                    values=some_names([str(value) for value in values]),
                    files=import_files(run),
                    example=values[0],
                    suite=suite,
                )
    return taken, list(findings.values())


def _stated_by_all(figure: Figure, others: Sequence[Values]) -> dict[str, list[Label]]:
    """The labels that the other sides always give this figure."""
    having = [other[figure] for other in others if figure in other]
    stated = {}
    for key in having[0] if having else ():
        values = {value: None for labels in having for value in labels.get(key, [None])}
        if None not in values and _keeps_apart(key):
            stated[key] = [value for value in values if value is not None]
    return stated


def unmet_counts(runs: Sequence[Run], names: Sequence[str], paired: set[str]) -> Iterator[Finding]:
    """Why a suite that is not among the `paired` has no row in common, where thread counts are the cause."""
    imported = next((run for run in runs if run.header.imported), None)
    counts: dict[tuple[str, str], dict[str, dict[str, None]]] = {}
    for run, name in zip(runs, names):
        for metric in run.metrics:
            for key, value in metric.labels.items():
                if metric.suite not in paired and meaning_of(key).pairing == "cpu count":
                    counts.setdefault((metric.suite, key), {}).setdefault(name, {})[str(value)] = None
    for (suite, key), by_run in counts.items():
        if len(by_run) < 2 or set.intersection(*map(set, by_run.values())):
            continue
        held = "; ".join(f"{name}: {', '.join(values)}" for name, values in by_run.items())
        if imported:
            yield _OTHER_IMPORTED_COUNTS(label=key, counts=held, files=import_files(imported), suite=suite)
        else:
            yield _OTHER_COUNTS(label=key, counts=held, suite=suite)


def import_files(run: Run) -> str:
    """What to type after `benchwiz import` to read this run's logs again."""
    return shlex.join(run.header.files) or "FILE"
