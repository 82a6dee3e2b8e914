"""Reads cyclictest's three forms of output: summary lines, the histogram and JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

_N = r"-?\d{1,19}"
_TOKENS = re.compile(
    # A mail program may wrap a summary line at any blank.
    rf"(?P<summary>T:\s*(?P<thread>\d{{1,5}})\s*\(\s*(?P<pid>\d{{1,9}})\)\s*(?:A:\s*{_N}\s+)?"
    rf"P:\s*(?P<priority>\d{{1,3}})\s+I:\s*(?P<interval>{_N})\s+C:\s*(?P<cycles>{_N})\s+Min:\s*(?P<min>{_N})\s+"
    rf"Act:(?P<act>\s*{_N})\s+Avg:(?P<avg>\s*{_N})\s+Max:(?P<max>\s*{_N})(?!\d))"
    r'|(?P<json>"file_version")'
    r"|^[ \t]*(?P<row>\d{6,7}(?:[ \t]+\d{6,19})+)[ \t]*\n"
    rf"|# *(?P<footer>Total|M(?:in|ax) Latencies|Avg Latencies|Histogram Overflows):"
    rf"(?P<values>(?:[ \t]+{_N})+)[ \t]*\n"
    r"|(?P<heading># Histogram[ \t]*\n)"
    r"|(?P<start># /dev/cpu_dma_latency set)"
    r"|(?P<warning>High resolution timers not available|Could not set CPU affinity)"
    r"|(?P<command>\bcyclictest +-.*)",
    re.MULTILINE,
)
_MAX_FIELD_WIDTH = 8


@dataclass
class Thread:
    least: float
    average: float
    most: float
    cycles: int | None = None
    cpu: int | None = None
    histogram: dict[int, int] | None = None
    overflows: int = 0


@dataclass
class Reading:
    """One run of the program."""

    threads: dict[int, Thread] = field(default_factory=dict)
    command: str = ""
    unit: str = "us"
    interval: int | None = None
    priority: int | None = None
    histogram_range: int | None = None
    facts: dict[str, str] = field(default_factory=dict)
    warnings: set[str] = field(default_factory=set)
    damaged: bool = False

    def option(self, letter: str, name: str, value: str = r"\d{1,12}") -> str | None:
        found = re.search(rf" (?:-[mnqNSu]*{letter} ?|--{name}[= ])({value})", self.command)
        return found[1] if found else None


@dataclass
class _Draft:
    reading: Reading = field(default_factory=Reading)
    pids: dict[str, str] = field(default_factory=dict)
    rows: dict[int, list[int]] | None = None
    footers: dict[str, list[int]] = field(default_factory=dict)

    @property
    def has_results(self) -> bool:
        return bool(self.reading.threads or self.rows or self.footers or self.reading.damaged)

    def is_over_at(self, token: re.Match[str]) -> bool:
        """Whether this belongs to the next run."""
        if token["summary"]:
            return bool(self.footers) or self.pids.get(token["thread"], token["pid"]) != token["pid"]
        if token["heading"]:
            return bool(self.rows or self.footers)
        if token["json"]:
            return bool(self.reading.facts)
        return bool(token["command"] or token["start"]) and self.has_results


def read_runs(text: str) -> Iterator[Reading]:
    draft, position = _Draft(), 0
    while token := _TOKENS.search(text, position):
        position = token.end()
        if draft.is_over_at(token):
            yield _finish(draft)
            draft = _Draft()
        if token["summary"]:
            _take_summary(draft, token)
        elif token["json"]:
            position = _take_json(draft, text, token)
        elif token["heading"]:
            draft.rows = {}
        elif token["row"] and draft.rows is not None:
            bucket, *counts = map(int, token["row"].split())
            draft.rows[bucket] = counts
        elif token["footer"]:
            draft.footers[token["footer"].split()[0]] = [int(word) for word in token["values"].split()]
        elif token["warning"]:
            draft.reading.warnings.add(token["warning"])
        elif token["command"]:
            draft.reading.command = token["command"]
    if draft.has_results:
        yield _finish(draft)


def _take_summary(draft: _Draft, line: re.Match[str]) -> None:
    """A later frame of the live display replaces an earlier one."""
    reading = draft.reading
    if line.end() == len(line.string) and len(line["max"]) < _MAX_FIELD_WIDTH:
        reading.damaged = True
    elif int(line["cycles"]) > 0:
        draft.pids[line["thread"]] = line["pid"]
        least, average, most = (int(line[name]) for name in ("min", "avg", "max"))
        reading.threads[int(line["thread"])] = Thread(least, average, most, int(line["cycles"]))
        if line["thread"] == "0":
            reading.priority, reading.interval = int(line["priority"]), int(line["interval"])
        # With -N these two fields are padded to eight places instead of five.
        if all(len(line[name]) == _MAX_FIELD_WIDTH and line[name][0] == " " for name in ("act", "avg")):
            reading.unit = "ns"


def _take_json(draft: _Draft, text: str, start: re.Match[str]) -> int:
    """Returns where the document ends."""
    reading = draft.reading
    # Decoding only up to the next document keeps a file of many broken ones from taking quadratic time.
    following = text.find('"file_version"', start.end())
    try:
        # An import starts at the first line that it knows, which is the one after the opening brace.
        part = "{" + text[start.start() : following if following > 0 else None]
        document, length = json.JSONDecoder(strict=False).raw_decode(part)
        fields = {key.rstrip(":"): value for key, value in document.items()}
        threads = {int(key): _json_thread(one) for key, one in fields["thread"].items() if one["cycles"]}
        realtime = fields.get("sysinfo", {}).get("realtime")
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        reading.damaged = True
        return start.end()
    reading.threads, reading.command = threads, str(fields.get("cmdline", ""))
    reading.unit = "ns" if fields.get("resolution_in_ns") else "us"
    reading.facts = {"version": str(fields.get("rt_test_version", "unknown"))}
    if realtime is not None:
        reading.facts["preempt_rt"] = "yes" if realtime else "no"
    draft.rows, draft.footers = None, {}
    return start.start() + length - 1


def _json_thread(fields: dict[str, Any]) -> Thread:
    histogram = {int(bucket): int(count) for bucket, count in fields.get("histogram", {}).items()}
    cycles, cpu, average = int(fields["cycles"]), int(fields.get("cpu", -1)), float(fields["avg"])
    if not abs(average) < 2**63 or not 0 <= sum(histogram.values()) <= cycles < 2**63:
        raise ValueError("the counts do not add up")
    return Thread(
        int(fields["min"]),
        average,
        int(fields["max"]),
        cycles,
        cpu if cpu >= 0 else None,
        histogram,
        cycles - sum(histogram.values()),
    )


def _finish(draft: _Draft) -> Reading:
    reading = draft.reading
    if re.search(r" (?:-[mnqSu]*N|--nsecs)", reading.command):
        reading.unit = "ns"
    given_range = reading.option("[hH]", "histo(?:gram|fall)")
    reading.histogram_range = int(given_range) if given_range else None
    if draft.rows is not None or draft.footers:
        _take_histogram(draft)
    elif not given_range and not any(thread.histogram for thread in reading.threads.values()):
        for thread in reading.threads.values():
            thread.histogram, thread.overflows = None, 0
    return reading


def _take_histogram(draft: _Draft) -> None:
    reading, rows, footers = draft.reading, draft.rows or {}, draft.footers
    # -H adds a column for all threads to some lines, but never to Min.
    count = len(footers.get("Min", ()))
    if not count or any(len(footers.get(name, ())) < count for name in ("Avg", "Max")):
        reading.damaged = True
        return
    if "Total" in footers and rows:  # such versions print the empty rows too
        reading.histogram_range = reading.histogram_range or max(rows) + 1
    whole = all(len(counts) >= count for counts in (*rows.values(), footers.get("Histogram", ())))
    for index in range(count):
        least, average, most = (footers[name][index] for name in ("Min", "Avg", "Max"))
        if least > most:  # it never woke
            continue
        summary = reading.threads.get(index)
        thread = reading.threads[index] = Thread(least, average, most, summary.cycles if summary else None)
        if whole:
            histogram = {bucket: counts[index] for bucket, counts in rows.items() if counts[index]}
            total, overflows = footers.get("Total", [])[index : index + 1], footers["Histogram"][index]
            if _adds_up(thread, histogram, overflows, total):
                thread.histogram, thread.overflows = histogram, overflows
                thread.cycles = sum(histogram.values()) + overflows
            elif total:
                thread.cycles = total[0] + overflows
        # A footer quoted without its rows is whole in itself.
        reading.damaged |= thread.histogram is None and bool(rows)


def _adds_up(thread: Thread, histogram: dict[int, int], overflows: int, total: list[int]) -> bool:
    """False where rows were lost or left out, since percentiles would then be wrong."""
    counted = sum(histogram.values())
    if overflows < 0 or counted + overflows < (thread.cycles or 1):
        return False
    if total:
        return total == [counted]
    return min(histogram, default=None) == thread.least and bool(overflows or max(histogram) == thread.most)
