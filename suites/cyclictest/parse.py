"""Turns a run of cyclictest into metrics, and says what is wrong with it."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wizard.api import (
    CUT_SHORT,
    TRUNCATED,
    Duration,
    Fact,
    Finding,
    FindingKind,
    Label,
    LogMarks,
    Metric,
    Output,
    Parsed,
    convert,
    parse_cpus,
    show_cpus,
)

from .causes import TRACE_KEY, parse_trace
from .reading import Reading, Thread, read_runs

# Each with the count of samples of which one lies beyond it.
PERCENTILES = {"p99": 100, "p99.9": 1000, "p99.99": 10_000}
OVERFLOW = ">="
_DEFAULT_INTERVAL = 1000

MARKS = LogMarks(
    inside=r"T: *\d+ *\( *\d+\) .{0,20}I: *\d+ +C:|^ *policy: \S+ loadavg|High resolution timers not"
    r"|# (?:(?:Min|Avg|Max) Latencies:|Histogram$|Histogram Overflow|/dev/cpu_dma_latency set)"
    r'|^ *"file_version": \d|^ *"cycles": \d+,',
)

_NO_PRIVILEGE = FindingKind(
    "no-privilege",
    "cyclictest was refused real-time priority",
    "run it as root, outside a container or cgroup that has no real-time budget",
)
_DAMAGED = TRUNCATED.worded("cyclictest's output is incomplete, so figures are missing", "use the whole log")
_NO_HRTIMERS = FindingKind(
    "no-hrtimers",
    "The kernel has no high-resolution timers, so these figures show its tick and not its latency",
    "enable CONFIG_HIGH_RES_TIMERS",
    effect="excluded",
)
_NOT_REALTIME = FindingKind(
    "not-realtime",
    "The threads had no real-time priority",
    "run cyclictest with -p 80",
)
_WRONG_CPU = FindingKind(
    "wrong-cpu",
    "No thread was pinned to {cpus}",
    "check the cpuset that it runs in",
    effect="excluded",
)


def parse(output: Output) -> Iterator[Parsed]:
    if output.key.startswith(TRACE_KEY):
        yield from parse_trace(output)
        return
    if "Unable to change scheduling policy" in output.text:
        yield _NO_PRIVILEGE()
    readings = list(read_runs(output.text))
    for number, reading in enumerate(readings, 1):
        findings = list(_findings(reading, output.key))
        flaw = next((finding.code for finding in findings if finding.effect == "excluded"), None)
        run: dict[str, Label] = {"run": number} if len(readings) > 1 else {}
        if flaw:  # the label keeps these figures from being pooled with sound ones
            run["marked"] = flaw
        for metric in _metrics(reading, brief=output.key.startswith("window-")):
            yield replace(
                metric, labels={**run, **metric.labels}, not_comparable=flaw and flaw.replace("-", " ")
            )
        yield from findings
        yield from (Fact(name, value) for name, value in reading.facts.items())


def percentile(histogram: Mapping[str, int], one_in: int, most: float) -> tuple[float, bool]:
    """The nearest-rank value, and whether it lies in the overflow and so is only a lower bound."""
    total = sum(histogram.values())
    if total < one_in:
        return most, False
    left = total - total // one_in
    buckets = sorted(
        (int(name.lstrip(OVERFLOW)), name.startswith(OVERFLOW), n) for name, n in histogram.items()
    )
    for value, is_overflow, count in buckets:
        left -= count
        if left <= 0:
            return value, is_overflow
    return most, False


def _metrics(reading: Reading, *, brief: bool) -> Iterator[Metric]:
    threads = list(reading.threads.values())
    if not threads:
        return
    overall = list(_figures(threads, reading))
    if brief:
        yield from (metric for metric in overall if metric.name in ("max", "avg", "min"))
        return
    yield from overall
    by_cpu = len({thread.cpu for thread in threads} - {None}) == len(threads)
    for index, thread in reading.threads.items() if by_cpu or len(threads) > 1 else ():
        labels = {"cpu": thread.cpu} if by_cpu and thread.cpu is not None else {"thread": index}
        for metric in _figures([thread], reading):
            yield replace(metric, labels=labels, detail=True, histogram=None)


def _figures(threads: Sequence[Thread], reading: Reading) -> Iterator[Metric]:
    unit, histogram = reading.unit, _histogram(threads, reading)
    weights = [thread.cycles or 1 for thread in threads]
    average = sum(thread.average * weight for thread, weight in zip(threads, weights)) / sum(weights)
    most = max(thread.most for thread in threads)
    yield Metric("max", most, unit, "lower", pool="max", histogram=histogram)
    yield Metric("avg", round(average, 2), unit, "lower")
    yield Metric("min", min(thread.least for thread in threads), unit, "lower", pool="min")
    if histogram:
        for name, one_in in PERCENTILES.items():
            value, at_least = percentile(histogram, one_in, most)
            yield Metric(name, value, unit, "lower", at_least=at_least)
        yield Metric("overflows", sum(thread.overflows for thread in threads), "samples", None, detail=True)
    if all(thread.cycles for thread in threads):
        yield Metric("cycles", sum(weights), "samples", None, detail=True)


def _histogram(threads: Sequence[Thread], reading: Reading) -> dict[str, int] | None:
    counts: Counter[int] = Counter()
    for thread in threads:
        if thread.histogram is None:
            return None
        counts.update(thread.histogram)
    histogram = {str(bucket): count for bucket, count in sorted(counts.items()) if count}
    if overflows := sum(thread.overflows for thread in threads):
        bound = max(reading.histogram_range or 0, max(counts, default=0) + 1)
        histogram[f"{OVERFLOW}{bound}"] = overflows
    return histogram or None


def _findings(reading: Reading, key: str) -> Iterator[Finding]:
    if reading.damaged:
        yield _DAMAGED()
    if share := _share_done(reading, key):
        yield CUT_SHORT(tool="cyclictest", share=share)
    if any("timers" in warning for warning in reading.warnings):
        yield _NO_HRTIMERS()
    if reading.priority == 0:
        yield _NOT_REALTIME()
    if missed := _missed_cpus(reading):
        yield _WRONG_CPU(cpus=missed)


def _share_done(reading: Reading, key: str) -> float | None:
    """How much of a run that was cut short took place. A signal leaves a normal summary and status 0."""
    threads = [thread for thread in reading.threads.values() if thread.cycles]
    if not threads:
        return None
    longest = max(threads, key=lambda thread: thread.cycles or 0)
    cycles = longest.cycles or 0
    # Versions without JSON do not repeat their command line, but the step's key has the length too.
    planned = re.fullmatch(r"(\d+)-loops|(\d+s)-every-(\d+)us", key) or [None] * 4
    interval = reading.interval or int(reading.option("i", "interval") or planned[3] or _DEFAULT_INTERVAL)
    shares = []
    if loops := int(reading.option("l", "loops") or planned[1] or 0):
        # The last frame of the live display lags by a few loops.
        lag = 0 if reading.interval is None else 20_000 // max(1, interval) + 1
        shares.append((cycles / loops, cycles + lag >= loops))
    with contextlib.suppress(ValueError):
        wanted = Duration(most=10**9).parse(
            reading.option("D", "duration", r"\d{1,9}[smhdSMHD]?") or planned[2]
        )
        # A late wake-up skips periods, at most as many as it was late.
        late = convert(max(0, longest.average), reading.unit, "us")
        covered = (cycles + 2) * (interval + (late if longest.most >= interval else 0)) / 1e6
        shares.append((cycles * interval / 1e6 / wanted, covered + 0.1 >= wanted * 0.99))
    if not shares or any(is_done for _, is_done in shares):
        return None
    return min(0.99, max(share for share, _ in shares))


def _missed_cpus(reading: Reading) -> str | None:
    if any("affinity" in warning for warning in reading.warnings):
        return "one of its CPUs"
    used = {thread.cpu for thread in reading.threads.values()}
    with contextlib.suppress(ValueError):
        asked = parse_cpus(reading.option("a", "affinity", r"\d[\d,-]*") or "")
        threads = int(reading.option("t", "threads") or 1)
        if used - {None} and threads >= len(asked) and (missed := set(asked) - used):
            return f"CPU {show_cpus(missed)}"
    return None
