"""Reads the output of any of micro's parts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wizard.api import (
    TRUNCATED,
    FindingKind,
    Labels,
    LogMarks,
    Metric,
    Outcome,
    Output,
    Parsed,
    Verdict,
    convert,
)

from .fit import fit_line

_HEADING = r"benchwiz micro, version \d+: (\w+)"
_POINT = r"micro (\w+) +count +(\d{1,10}) took +(\d{1,18}) ns"
_SWEPT = r"micro (\w+) +swept (\d{1,2}) (given|fitted) counts, each of ([1-9]\d{0,8}) operations"
_SLEEP = (
    r"micro sleep +(\d{1,9}) us x +\d+ late by least (-?\d{1,18}) median (-?\d{1,18}) most (-?\d{1,18}) ns"
)
_FAULT = r"micro fault (\w+) (begins|caught|missed)(?:: (.*))?"

MARKS = LogMarks(
    inside="|".join([_HEADING, _POINT, _SWEPT, _SLEEP, _FAULT, "micro (finished|skipped:)"]), first=_HEADING
)

_CUT_SWEEP = TRUNCATED.worded("The sweep of {name} has lost some of its lines", "run it again")
_NONLINEAR = FindingKind(
    "nonlinear",
    'The figure for "{name}" is rough, since {flaw}',
    "run it again on a quiet machine, or see the times in its log",
    "A point is off the line by 15% of the longest time, or over half of that time is fixed",
)
_WOKE_EARLY = FindingKind("woke-early", "A sleep of {asked} us ended {early:g} us early, which POSIX forbids")
_FAULT_NOT_CONTAINED = FindingKind(
    "fault-not-contained",
    "The system did not contain {name}: {note}",
    when="The child ran on or hung, or the parent died with it",
    severity="failure",
)


def _sweeps(text: str) -> Iterator[Parsed]:
    sweeps: dict[str, dict[int, float]] = {}
    for name, count, taken in re.findall(_POINT, text):
        sweeps.setdefault(name, {})[int(count)] = float(taken)
    threads = re.search(r"micro threads (\d{1,9})\b", text)
    for name, number, origin, operations in re.findall(_SWEPT, text):
        times = sweeps.pop(name, {})
        if len(times) != int(number) or len(times) < 2:
            yield _CUT_SWEEP(name=name)
            continue
        labels: Labels = {"yielders": int(threads[1])} if threads and name == "yield_threads" else {}
        line = fit_line(times)
        # A line that does not rise has no cost to give, so the plain average stands in.
        cost = line.slope if line.slope > 0 else times[max(times)] / max(*times, 1)
        yield Metric(name, round(cost / int(operations), 3), "ns", "lower", labels)
        if origin == "given":
            for count, taken in times.items():
                yield Metric(f"{name}_total", taken, "ns", "lower", {**labels, "count": count}, axis="count")
        if line.flaw:
            yield _NONLINEAR(name=name, flaw=line.flaw)


def _sleeps(text: str) -> Iterator[Parsed]:
    for asked, least, median, most in re.findall(_SLEEP, text):
        labels = {"asked_us": int(asked)}
        yield Metric("sleep_late", convert(int(median), "ns", "us"), "us", "lower", labels)
        yield Metric("sleep_late_max", convert(int(most), "ns", "us"), "us", "lower", labels, pool="max")
        if int(least) < 0:
            early = convert(-int(least), "ns", "us")
            yield _WOKE_EARLY(asked=asked, early=early)


def _faults(text: str, output: Output) -> Iterator[Parsed]:
    last_words = {name: (word, note) for name, word, note in re.findall(_FAULT, text)}
    for name, (word, note) in last_words.items():
        if word == "caught":
            yield Verdict(name, "pass", note)
            continue
        if word == "missed":
            verdict: Outcome = "fail"
        elif output.ended == "timeout":
            verdict, note = "timeout", "the child hung"
        elif output.ended == "crash" or (output.exit_status or 0) < 0:
            verdict, note = "crash", "the parent did not survive"
        else:
            continue
        yield Verdict(name, verdict, note)
        yield _FAULT_NOT_CONTAINED(name=name, note=note)


def parse(output: Output) -> Iterator[Parsed]:
    text = "\n".join(output.lines)
    yield from _sweeps(text)
    yield from _sleeps(text)
    yield from _faults(text, output)
    heading = re.search(_HEADING, text)
    if skipped := re.search("micro skipped: (.*)", text):
        yield Verdict(heading[1] if heading else "micro", "skip", skipped[1])
    if "micro finished" not in text:
        yield TRUNCATED(tool="micro", end="its last line")
