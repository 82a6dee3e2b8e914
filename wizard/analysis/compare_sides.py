"""The sides of a comparison, and which of their results belong in one row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from wizard.axes.labels import MARK, conditions, is_condition, meaning_of, meanings
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.results import Metric, Verdict
from wizard.model.run import Run
from wizard.model.step import Label, Labels
from wizard.model.sweep import PREFIX
from wizard.values import frozen

Item = TypeVar("Item", Metric, Verdict)
# These part a comparison by label into tables that each have their own baseline.
PANELS = ("run", "section")


@frozen
class Side:
    """A run, or all results that have one value of a label. Each result comes with its row's labels."""

    name: str
    runs: Sequence[Run]
    selection: Labels
    metrics: Sequence[tuple[Labels, Metric]]
    verdicts: Sequence[tuple[Labels, Verdict]]
    conditions: Mapping[tuple[str, str], str]  # by suite and label: those left out of the rows


@frozen
class RunGroup(Run):
    """Runs whose figures are pooled, under the header of the newest."""

    members: Sequence[Run] = ()  # newest first


def runs_in(run: Run) -> Sequence[Run]:
    return run.members if isinstance(run, RunGroup) else [run]


def run_names(runs: Sequence[Run]) -> list[str]:
    """Labels, with the run's number where several have one; or else folder names."""
    labels = Counter(run.header.label for run in runs)
    folders = Counter(run.path.name for run in runs)
    numbers = Counter(run.header.sequence for run in runs)
    names = []
    for number, run in enumerate(runs, 1):
        if run.header.label and labels[run.header.label] == 1:
            names.append(run.header.label)
        # A folder that was given a name, such as a board's in a fleet, says more than a number.
        elif run.header.label and run.path.name == run.header.id and numbers[run.header.sequence] == 1:
            names.append(f"{run.header.label} #{run.header.sequence}")
        else:
            names.append(run.path.name if folders[run.path.name] == 1 else f"{run.path.name} #{number}")
    return names


def _results(run: Run) -> list[Metric | Verdict]:
    return [*run.metrics, *run.verdicts]


def _values(results: Iterable[Metric | Verdict]) -> dict[tuple[str, str], list[Label]]:
    """The values that each label of each suite takes, in order of appearance."""
    found: dict[tuple[str, str], dict[Label, None]] = {}
    for result in results:
        for key, value in result.labels.items():
            found.setdefault((result.suite, key), {})[value] = None
    return {key: list(values) for key, values in found.items()}


def comparable_labels(run: Run) -> list[str]:
    """The labels by which this run can be compared with itself, the likeliest first."""
    axes = {metric.axis for metric in run.metrics} - set(conditions())
    varying = (key for (_, key), values in _values(_results(run)).items() if len(values) > 1)
    keys, order = dict.fromkeys(key for key in varying if key not in axes), conditions()
    return sorted(keys, key=lambda key: order.index(key) if key in order else len(order))


def label_named(word: str, runs: Sequence[Run]) -> str:
    known = {key: None for run in runs for (_, key), v in _values(_results(run)).items() if len(v) > 1}
    aliased = (meaning.name for meaning in meanings().values() if word.lower() in meaning.aliases)
    for key in (word, word.lower(), *aliased, word.removeprefix(PREFIX)):
        if key in known:
            return key
    if len(ending := [key for key in known if key.endswith(f".{word}")]) == 1:
        return ending[0]
    choices = f"; what varies is {', '.join(known)}" if known else ""
    raise BadInput(f"these results do not vary by {word!r}{did_you_mean(word, known) or choices}")


def sides_by_label(runs: Sequence[Run], key: str) -> list[Side]:
    metrics: dict[Label, list[tuple[Labels, Metric]]] = {}
    verdicts: dict[Label, list[tuple[Labels, Verdict]]] = {}
    unlisted: dict[Label, dict[tuple[str, str], str]] = {}
    for run, name in zip(runs, run_names(runs)):
        values = _values(_results(run))
        results = [r for r in _results(run) if key in r.labels and len(values[r.suite, key]) > 1]
        followers = _followers(results, key)
        for result in results:
            side = result.labels[key]
            left_out = {(result.suite, k): str(v) for k, v in result.labels.items()}
            left_out = {pair: value for pair, value in left_out.items() if pair in followers}
            unlisted.setdefault(side, {}).update(left_out)
            labels = {
                k: v for k, v in result.labels.items() if k != key and (result.suite, k) not in left_out
            }
            row = {"run": name, **labels} if len(runs) > 1 else labels
            if isinstance(result, Metric):
                metrics.setdefault(side, []).append((row, result))
            else:
                verdicts.setdefault(side, []).append((row, result))
    numeric = not any(isinstance(side, str) for side in unlisted)
    ordered = (
        sorted(unlisted, key=float)
        if numeric
        else sorted(unlisted, key=lambda side: side != meaning_of(key).unstated)
    )
    members = [member for run in runs for member in runs_in(run)]
    return [
        Side(str(side), members, {key: side}, metrics.get(side, ()), verdicts.get(side, ()), unlisted[side])
        for side in ordered
    ]


def _followers(results: Sequence[Metric | Verdict], key: str) -> set[tuple[str, str]]:
    """By suite, the labels that only follow the compared one, as a thread count may follow a log."""
    sides: dict[tuple[str, Label], list[Metric | Verdict]] = {}
    for result in results:
        sides.setdefault((result.suite, result.labels[key]), []).append(result)
    taken = [(suite, _values(members)) for (suite, _), members in sides.items()]
    followers = set()
    for pair in _values(results):
        by_side = {tuple(values.get(pair, ())) for suite, values in taken if suite == pair[0]}
        if pair[1] not in (key, *PANELS) and len(by_side) > 1 and max(map(len, by_side)) == 1:
            followers.add(pair)
    return followers


def sides_by_run(runs: Sequence[Run], assumed: Sequence[Collection[tuple[str, str]]] = ()) -> list[Side]:
    """`assumed` has, for each run, the suites and labels whose value is only taken from another run."""
    values = [_values(_results(run)) for run in runs]
    renames: list[dict[tuple[str, str], dict[Label | None, Sequence[Label]]]] = [{} for _ in runs]
    for suite, key in dict.fromkeys(pair for found in values for pair in found if is_condition(pair[1])):
        taken = [found.get((suite, key), []) for found in values]
        for rename, aligned in zip(renames, _align(suite, key, taken, runs)):
            rename[suite, key] = aligned
    # Where one side's only value is listed, another's several must not pass for unknown.
    listed = {pair for found in values for pair, taken in found.items() if len(taken) == 1}
    sides = []
    for run, name, rename, found, unsure in zip(
        runs, run_names(runs), renames, values, assumed or [()] * len(runs)
    ):
        stated = (pair for pair in rename if pair in listed and pair in found and pair not in unsure)
        left_out = {pair: ", ".join(map(str, found[pair])) for pair in stated}
        for suite in _partly_marked(run):
            rename[suite, MARK] = {}
        metrics, verdicts = _placed(run.metrics, rename), _placed(run.verdicts, rename)
        sides.append(Side(name, runs_in(run), {}, metrics, verdicts, left_out))
    return sides


def _partly_marked(run: Run) -> set[str]:
    """The suites that have a figure both with a mark and without, which must stay two rows."""
    marked = {(metric.suite, metric.name) for metric in run.metrics if MARK in metric.labels}
    return {m.suite for m in run.metrics if MARK not in m.labels and (m.suite, m.name) in marked}


def _all_cpus(run: Run, counts: Sequence[Label]) -> Label | None:
    """Which of these thread counts uses the whole machine."""
    machine = run.header.machine
    whole = (len(machine.usable_cpus) or machine.logical_cpus, machine.most_threads)
    return next((count for count in whole if count != 1 and count in counts), None)


def _may_meet(suite: str, taken: Sequence[Sequence[Label]], runs: Sequence[Run]) -> bool:
    """Whether each run's only thread count shares a row with the others'."""
    having = []
    for run, counts in zip(runs, taken):
        if any(metric.suite == suite for metric in run.metrics):
            # Our own steps leave a count out only where it is one.
            having.append((run, counts if counts or run.header.imported else [1]))
    if len({tuple(counts) for _, counts in having}) <= 1:
        return True
    return all(_may_be_all_cpus(run, counts) for run, counts in having)


def _may_be_all_cpus(run: Run, counts: Sequence[Label]) -> bool:
    if not counts:  # it is unstated, and could not be assumed
        return False
    machine = run.header.machine
    if not machine.usable_cpus and not machine.logical_cpus:
        return 1 not in counts
    return _all_cpus(run, counts) is not None


def _align(
    suite: str, key: str, taken: Sequence[Sequence[Label]], runs: Sequence[Run]
) -> list[dict[Label | None, Sequence[Label]]]:
    """For each run, the rows in which each of its values of a label goes. No row: the label is dropped."""
    meaning = meaning_of(key)
    is_count = meaning.pairing == "cpu count"
    if all(len(values) <= 1 for values in taken):
        alike = len({tuple(values) for values in taken}) == 1 and meaning.role != "origin"
        stays = alike or (is_count and not _may_meet(suite, taken, runs))
        return [{} if stays else dict.fromkeys(values, ()) for values in taken]
    if is_count:
        counts = [_all_cpus(run, values) for run, values in zip(runs, taken)]
        having = [count for count, values in zip(counts, taken) if values]
        if len(set(having)) > 1 and all(having):
            return [{count: ["all"]} if count else {} for count in counts]
    if meaning.unstated is not None:
        return [{None: [meaning.unstated]} for _ in taken]
    if meaning.pairing not in ("each", "order"):
        return [{} for _ in taken]
    several = [values for values in taken if len(values) > 1]
    every = list(dict.fromkeys(value for values in several for value in values))
    # Logs are named by headings and file names, which seldom agree; as many on each side pair up in order.
    in_order = (
        meaning.pairing == "order" and len({len(values) for values in several}) == 1 and len(several) > 1
    )
    in_order = in_order and not set(several[0]).intersection(*several[1:])
    aligned: list[dict[Label | None, Sequence[Label]]] = []
    for values in taken:
        if in_order and len(values) > 1:
            aligned.append({value: [paired] for value, paired in zip(values, several[0])})
        elif not values or (len(values) == 1 and values[0] not in every):
            aligned.append({values[0] if values else None: several[0] if in_order else every})
        else:
            aligned.append({})
    return aligned


def _placed(
    results: Sequence[Item], renames: Mapping[tuple[str, str], Mapping[Label | None, Sequence[Label]]]
) -> list[tuple[Labels, Item]]:
    placed: list[tuple[Labels, Item]] = []
    keys = dict.fromkeys([*conditions(), *(key for _, key in renames)])
    for result in results:
        rows = [dict(result.labels)]
        for key in keys:
            values = renames.get((result.suite, key), {}).get(result.labels.get(key))
            if values:
                rows = [{**row, key: value} for row in rows for value in values]
            elif values is not None:
                rows = [{k: v for k, v in row.items() if k != key} for row in rows]
        placed += [(row, result) for row in rows]
    return placed
