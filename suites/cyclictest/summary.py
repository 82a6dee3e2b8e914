"""What shows only across loads: the ratio to idle, the pass mark and the tables."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wizard.api import Finding, Label, Labels, Metric, Result, Setup, Table, show_cpus

from .parse import OVERFLOW, PERCENTILES, percentile
from .questions import LIMIT

_Key = tuple[tuple[str, Label], ...]
_Row = Mapping[str, Metric]
_OF_THE_LOAD = ("load", "generator", "network")
_IN_THE_NOTES = ("generator", "network", "marked")
_OF_ONE_THREAD = ("cpu", "thread")
_COLUMNS = ("min", "avg", *PERCENTILES, "max")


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
        yield Finding(
            "histogram-overflow",
            f"{min(metric.name for metric in bounds)} lies beyond the histogram and is only known to be "
            f"at least {min(metric.value for metric in bounds):.0f} {bounds[0].unit}; "
            "raise cyclictest.histogram.",
        )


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
        yield Finding(
            "latency-limit",
            f"The latency reached {worst.value:.0f} us with the load {result.labels.get('load', 'idle')}, "
            f"above the limit of {limit} us; isolate CPUs, use PREEMPT_RT, or trace it with rtla timerlat.",
            fails=True,
            step=result.id,
        )
    elif flawed := [
        (result, metric) for result, metric in peaks if metric.not_comparable and not result.window
    ]:
        yield Finding(
            "latency-limit",
            f"The limit of {limit} us is unproven, since a measurement was flawed "
            f"({flawed[0][1].not_comparable}); run it again.",
            fails=True,
            step=flawed[0][0].id,
        )


def tables(setup: Setup, metrics: Sequence[Metric], results: Sequence[Result]) -> Iterator[Table]:
    rows: dict[tuple[_Key, str], dict[str, Metric]] = {}
    for metric in metrics:
        rows.setdefault((_key(metric.labels), "ns" if metric.unit == "ns" else "us"), {})[metric.name] = (
            metric
        )
    for unit in ("us", "ns"):
        measured = [row for row in rows.values() if "max" in row and row["max"].unit == unit]
        overall = [row for row in measured if not row["max"].detail]
        threads = [row for row in measured if row["max"].detail]
        if overall:
            yield _table(f"Wake-up latency ({unit})", overall, list(_notes(setup, overall)))
        if len(threads) > len(overall):
            each = "CPU" if "cpu" in threads[0]["max"].labels else "thread"
            yield _table(f"Latency of each {each} ({unit})", threads)


def _table(title: str, rows: Sequence[_Row], notes: Sequence[str] = ()) -> Table:
    labels = [row["max"].labels for row in rows]
    names = [
        name
        for name in dict.fromkeys(name for found in labels for name in found if name not in _IN_THE_NOTES)
        if name == "load" or len({found.get(name) for found in labels}) > 1
    ]
    names.sort(key=lambda name: name in _OF_ONE_THREAD)
    columns = [name for name in (*_COLUMNS, "max_over_idle") if any(_cell(row, name) != "-" for row in rows)]
    body = [
        [*(str(found.get(name, "-")) for name in names), *(_cell(row, name) for name in columns)]
        for row, found in zip(rows, labels)
    ]
    for row, cells in zip(rows, body):
        cells[0 if names else -1] += " *" if row["max"].not_comparable else ""
    return Table(title, [*names, *(name.replace("_over_", "/") for name in columns)], body, notes)


def _cell(row: _Row, name: str) -> str:
    if metric := row.get(name):
        places = 1 if name in ("avg", "max_over_idle") or metric.value % 1 else 0
        return f"{OVERFLOW * metric.at_least}{metric.value:.{places}f}"
    # Windows are too short for percentiles of their own, but their histograms add up.
    if name in PERCENTILES and (histogram := row["max"].histogram):
        value, at_least = percentile(histogram, PERCENTILES[name], row["max"].value)
        return f"{OVERFLOW * at_least}{value:.0f}"
    return "-"


def _notes(setup: Setup, rows: Sequence[_Row]) -> Iterator[str]:
    machine, peaks = setup.machine, [row["max"] for row in rows]
    if machine.preempt_rt is not None:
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
    counts = [
        row["cycles"].value if "cycles" in row else sum(row["max"].histogram.values())
        for row in rows
        if row["max"].histogram
    ]
    if counts and (thin := [name for name, one_in in PERCENTILES.items() if min(counts) < one_in]):
        yield f"With only {min(counts):,.0f} samples, {' and '.join(thin)} cannot differ from the max."
    if flaws := sorted({peak.not_comparable for peak in peaks if peak.not_comparable}):
        yield f"* Kept out of comparisons: {'; '.join(flaws)}."
