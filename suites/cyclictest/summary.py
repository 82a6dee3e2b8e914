"""What shows only across loads: the ratio to idle, the pass mark and the tables."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wizard.api import Finding, FindingKind, Label, Labels, Metric, Result, Setup, Table, show_cpus

from .causes import cause_tables
from .parse import OVERFLOW, PERCENTILES, percentile
from .questions import LIMIT

_Key = tuple[tuple[str, Label], ...]
_Row = Mapping[str, Metric]
_OF_THE_LOAD = ("load", "generator", "network")
_IN_THE_NOTES = ("generator", "network", "marked")
_OF_ONE_THREAD = ("cpu", "thread")
_COLUMNS = ("min", "avg", *PERCENTILES, "max")

_HISTOGRAM_OVERFLOW = FindingKind(
    "histogram-overflow",
    "{name} lies beyond the histogram and is only known to be at least {least:.0f} {unit}",
    "raise cyclictest.histogram",
)
_LATENCY_LIMIT = FindingKind(
    "latency-limit",
    "The latency reached {worst:.0f} us with the load {load}, above the limit of {limit} us",
    "isolate CPUs, use PREEMPT_RT, or find the cause with cyclictest.trace_above",
    severity="failure",
)
_LIMIT_UNPROVEN = _LATENCY_LIMIT.worded(
    "The limit of {limit} us is unproven, since a measurement was flawed ({flaw})", "run it again"
)


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding | Metric]:
    overall = [
        (result, metric)
        for result in results
        for metric in result.metrics
        if not any(name in metric.labels for name in _OF_ONE_THREAD)
    ]
    yield from _ratios_to_idle(overall)
    yield from _judge_limit(setup.get(LIMIT), overall)
    if bounds := [metric for _, metric in overall if metric.at_least]:
        name, least = min(metric.name for metric in bounds), min(metric.value for metric in bounds)
        yield _HISTOGRAM_OVERFLOW(name=name, least=least, unit=bounds[0].unit)


def _key(labels: Labels, without: Sequence[str] = ()) -> _Key:
    return tuple(sorted((name, value) for name, value in labels.items() if name not in without))


def _ratios_to_idle(overall: Iterable[tuple[Result, Metric]]) -> Iterator[Metric]:
    samples: dict[tuple[str, _Key], list[float]] = {}
    for result, metric in overall:
        if metric.name in ("max", "avg") and result.status == "ok" and not metric.not_comparable:
            samples.setdefault((metric.name, _key({**result.labels, **metric.labels})), []).append(
                metric.value
            )
    values = {
        key: max(found) if key[0] == "max" else statistics.median(found) for key, found in samples.items()
    }
    for (name, key), value in values.items():
        labels = dict(key)
        idle = values.get((name, _key({**dict(_key(labels, _OF_THE_LOAD)), "load": "idle"})))
        if idle and labels.get("load", "idle") != "idle":
            yield Metric(f"{name}_over_idle", round(value / idle, 3), "x", None, labels, detail=name != "max")


def _judge_limit(limit: int | None, overall: Iterable[tuple[Result, Metric]]) -> Iterator[Finding]:
    peaks = [(result, metric) for result, metric in overall if metric.name == "max"]
    if not limit or not peaks:
        return
    result, worst = max(peaks, key=lambda peak: peak[1].value)
    if worst.value > limit:
        yield _LATENCY_LIMIT(
            worst=worst.value, load=result.labels.get("load", "idle"), limit=limit, step=result.id
        )
    elif flawed := [
        (result, metric) for result, metric in peaks if metric.not_comparable and not result.window
    ]:
        yield _LIMIT_UNPROVEN(limit=limit, flaw=str(flawed[0][1].not_comparable), step=flawed[0][0].id)


def tables(setup: Setup, metrics: Sequence[Metric], results: Sequence[Result]) -> Iterator[Table]:
    rows: dict[tuple[_Key, str], dict[str, Metric]] = {}
    for metric in metrics:
        rows.setdefault((_key(metric.labels), "ns" if metric.unit == "ns" else "us"), {})[metric.name] = (
            metric
        )
    for unit in ("us", "ns"):
        measured = [row for row in rows.values() if "max" in row and row["max"].unit == unit]
        sound = {_case(row) for row in measured if "marked" not in row["max"].labels}
        apart = [row for row in measured if "marked" in row["max"].labels and _case(row) in sound]
        kept = [row for row in measured if "marked" not in row["max"].labels or _case(row) not in sound]
        overall = [row for row in kept if not row["max"].detail]
        threads = [row for row in kept if row["max"].detail]
        flaws = dict.fromkeys(filter(None, (row["max"].not_comparable for row in kept)))
        marks = {flaw: "!" * number for number, flaw in enumerate(flaws, 1)}
        if overall:
            everything = [row for row in measured if not row["max"].detail]
            notes = [*_notes(setup, everything), *_thin_notes(overall, marks)]
            notes += (f"{mark} Kept out of comparisons: {flaw}." for flaw, mark in marks.items())
            notes += _apart_notes([row for row in apart if not row["max"].detail], _naming_labels(overall))
            if any(_is_disturbed(row, overall) for row in overall):
                notes.append("A * means that a step behind it was disturbed; see that run's findings.")
            yield _table(f"Wake-up latency ({unit})", overall, marks, notes)
        if len(threads) > len(overall):
            each = "CPU" if "cpu" in threads[0]["max"].labels else "thread"
            yield _table(f"Latency of each {each} ({unit})", threads, marks)
    yield from cause_tables(results)


def _case(row: _Row) -> _Key:
    return _key(row["max"].labels, ("marked",))


def _apart_notes(rows: Sequence[_Row], names: Sequence[str]) -> Iterator[str]:
    """Such as the windows in which a load was switched. They belong to no load, but the user saw them."""
    by_flaw: dict[str, list[Metric]] = {}
    for row in rows:
        by_flaw.setdefault(str(row["max"].not_comparable), []).append(row["max"])
    for flaw, peaks in by_flaw.items():
        peak = max(peaks, key=lambda peak: peak.value)
        case = " ".join(str(peak.labels.get(name, "-")) for name in names)
        worst = f"{peak.value:.0f} {peak.unit}" + (f" ({case})" if case else "")
        yield f"The table leaves out a measurement that reached {worst}: {flaw}."


def _is_disturbed(row: _Row, rows: Sequence[_Row]) -> bool:
    """Whether either figure behind its ratio to idle is."""
    if "max_over_idle" not in row:
        return False
    idle = _key({**dict(_key(row["max"].labels, _OF_THE_LOAD)), "load": "idle"})
    return any(each["max"].disturbed for each in rows if each is row or _key(each["max"].labels) == idle)


def _naming_labels(rows: Sequence[_Row]) -> list[str]:
    labels = [row["max"].labels for row in rows]
    names = [
        name
        for name in dict.fromkeys(name for found in labels for name in found if name not in _IN_THE_NOTES)
        if name == "load" or len({found.get(name) for found in labels}) > 1
    ]
    return sorted(names, key=lambda name: name in _OF_ONE_THREAD)


def _mark(row: _Row, marks: Mapping[str, str]) -> str:
    flaw = row["max"].not_comparable
    return f" {marks[flaw]}" if flaw else ""


def _table(title: str, rows: Sequence[_Row], marks: Mapping[str, str], notes: Sequence[str] = ()) -> Table:
    labels, names = [row["max"].labels for row in rows], _naming_labels(rows)
    columns = [name for name in (*_COLUMNS, "max_over_idle") if any(_cell(row, name) != "-" for row in rows)]
    body = [
        [*(str(found.get(name, "-")) for name in names), *(_cell(row, name) for name in columns)]
        for row, found in zip(rows, labels)
    ]
    for row, cells in zip(rows, body):
        if _is_disturbed(row, rows):
            cells[-1] += " *"
        cells[0 if names else -1] += _mark(row, marks)
    return Table(title, [*names, *columns], body, notes)


def _cell(row: _Row, name: str) -> str:
    if metric := row.get(name):
        if name == "max_over_idle":
            return f"{metric.value:.{0 if metric.value >= 99.95 else 1 if metric.value >= 9.995 else 2}f}x"
        return f"{OVERFLOW if metric.at_least else ''}{_latency(metric.value)}"
    # Windows are too short for percentiles of their own, but their histograms add up.
    if name in PERCENTILES and (histogram := row["max"].histogram):
        value, at_least = percentile(histogram, PERCENTILES[name], row["max"].value)
        return f"{OVERFLOW if at_least else ''}{value:.0f}"
    return "-"


def _latency(value: float) -> str:
    """With the digits that a comparison gives it."""
    return f"{value:.3g}" if value < 10 else f"{value:.{1 if value % 1 else 0}f}"


def _notes(setup: Setup, rows: Sequence[_Row]) -> Iterator[str]:
    machine, peaks = setup.machine, [row["max"] for row in rows]
    if machine.preempt_rt is not None and len({peak.labels.get("boot") for peak in peaks}) <= 1:
        yield (
            f"PREEMPT_RT: {'yes' if machine.preempt_rt else 'no'}; "
            f"isolcpus: {show_cpus(machine.isolated_cpus) or 'none'}; "
            f"nohz_full: {show_cpus(machine.nohz_full_cpus) or 'none'}."
        )
    if limit := setup.get(LIMIT):
        verdict = "above" if max(peak.value for peak in peaks) > limit else "within"
        yield f"The max is {verdict} the limit of {limit} us."
    if programs := {
        name for peak in peaks for name in str(peak.labels.get("generator", "")).split("+") if name
    }:
        yield f"Loads by {' and '.join(sorted(programs))}."
    if any(peak.labels.get("network") == "loopback" for peak in peaks):
        yield "The network load ran over loopback: it did not touch the network card."


def _thin_notes(rows: Sequence[_Row], marks: Mapping[str, str]) -> Iterator[str]:
    """Names the rows that have too few samples for some percentile."""
    names = _naming_labels(rows)
    alike: dict[str, list[tuple[str, float]]] = {}
    for row in rows:
        peak = row["max"]
        if peak.histogram:
            count = row["cycles"].value if "cycles" in row else sum(peak.histogram.values())
            if thin := " and ".join(name for name, one_in in PERCENTILES.items() if count < one_in):
                words = [str(peak.labels.get(name, "-")) for name in names]
                head = " ".join([*(word + _mark(row, marks) for word in words[:1]), *words[1:]])
                alike.setdefault(thin, []).append((head, count))
    for thin, found in alike.items():
        heads, counts = zip(*found)
        span = " to ".join(f"{count:,.0f}" for count in sorted({min(counts), max(counts)}))
        where = f"In {', '.join(heads)}: with" if names else "With"
        yield f"{where} only {span} samples, {thin} cannot differ from the max."
