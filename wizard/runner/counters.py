"""Counts a step's programs with perf stat.

perf attaches to the worker, whose children inherit the counters. As a wrapper it would change the
program's PATH, and report status 0 for one that a signal killed.
"""

from __future__ import annotations

import contextlib
import os
import re
import select
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from wizard.model.diagnostics import Counters
from wizard.model.findings import Finding, FindingKind

# Not in groups: perf gives up on a group as a whole if the CPU lacks one of its events.
_EVENTS = ("cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses")
_START_SECONDS, _END_SECONDS = 30, 10
_LEAST_PERCENT = 1  # a count over less of the time is mostly the program's start
# The event is spelt cycles, cycles:u, cpu_core/cycles/, cpu_core/cycles:u/ or cpu_core/cycles/u.
_ROW = re.compile(
    r"(?P<count>\d{1,20}|<not \w+>);[^;]*;(?:(?P<core>\w+)/)?(?P<event>[a-z-]+)(?P<modifiers>[:/\w]*);"
    r"\d+;(?P<percent>\d{1,3}\.\d+)(?:;|$)"
)

_NO_COUNTERS = FindingKind(
    "no-counters",
    "Nothing was counted, since this machine offers no hardware counters",
    "use real hardware, or give the virtual machine a PMU",
    severity="note",
)
_NOT_PERMITTED = _NO_COUNTERS.worded(
    "Nothing was counted, since the kernel did not let perf count",
    "run as root outside a container, or lower kernel.perf_event_paranoid to 2",
)
_NEVER_RAN = _NO_COUNTERS.worded(
    "The hardware counters stood still during a step",
    "end other users of perf, or pin the run to another type of core",
)
_PERF_FAILED = _NO_COUNTERS.worded("Nothing was counted, since perf failed ({words})", "try perf stat true")


class _Count(NamedTuple):
    value: int  # as perf scaled it, to all of the step's CPU time
    percent: float
    user_only: bool


@contextlib.contextmanager
def counting(output: Path) -> Iterator[None]:
    """Counts what this process starts meanwhile. If perf fails, the step runs all the same."""
    # perf counts for as long as cat lives, and cat's echo shows that it has begun.
    argv = ["perf", "stat", "-x", ";", "-e", ",".join(_EVENTS), "-p", str(os.getpid()), "--", "cat"]
    with output.open("wb", buffering=0) as file:
        try:
            perf = subprocess.Popen(
                argv,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=file,
                env={**os.environ, "LC_ALL": "C"},
            )
        except OSError as error:
            file.write(f"{error.strerror}\n".encode())
            perf = None
    if perf and perf.stdin and perf.stdout:
        with contextlib.suppress(BrokenPipeError):
            perf.stdin.write(b"\n")
        select.select([perf.stdout], [], [], _START_SECONDS)
    try:
        yield
    finally:
        if perf:
            with contextlib.suppress(subprocess.TimeoutExpired):
                perf.communicate(timeout=_END_SECONDS)


def read_counters(text: str) -> list[Counters]:
    """One for each type of core that the step ran on."""
    by_core: dict[str | None, dict[str, _Count]] = {}
    for row in filter(None, map(_ROW.match, text.splitlines())):
        counts = by_core.setdefault(row["core"], {})
        value, percent = int(row["count"]) if row["count"].isdecimal() else 0, float(row["percent"])
        # Some hypervisors and drivers accept an event that they cannot count, and give 0.
        if value and percent >= _LEAST_PERCENT and row["event"] in _EVENTS:
            counts[row["event"]] = _Count(value, percent, "u" in row["modifiers"])
    is_hybrid = len(by_core) > 1
    return [_counters(core if is_hybrid else None, counts) for core, counts in by_core.items() if counts]


def _counters(core: str | None, counts: Mapping[str, _Count]) -> Counters:
    def ratio(part: str, whole: str, scale: int = 1) -> float | None:
        if part not in counts or whole not in counts:
            return None
        return float(f"{scale * counts[part].value / counts[whole].value:.4g}")

    percents = [count.percent for count in counts.values()]
    # perf scales each type's counts as if the step had never run on the other, so that is taken back.
    share = max(percents) / 100 if core else 1
    return Counters(
        core,
        {event: round(count.value * share) for event, count in counts.items()},
        instructions_per_cycle=ratio("instructions", "cycles"),
        cache_miss_percent=ratio("cache-misses", "cache-references", 100),
        branch_miss_percent=ratio("branch-misses", "branches", 100),
        counted_percent=min(percents),
        user_only=any(count.user_only for count in counts.values()),
    )


def why_no_counters(text: str) -> Finding:
    """From what perf printed, where that holds no count."""
    if rows := list(filter(None, map(_ROW.match, text.splitlines()))):
        is_unsupported = all(row["count"] == "<not supported>" for row in rows)
        return _NO_COUNTERS() if is_unsupported else _NEVER_RAN()
    if re.search(r"perf_event_paranoid|No permission|Operation not permitted", text):
        return _NOT_PERMITTED()
    if re.search(r"event is not supported|No supported events", text):
        return _NO_COUNTERS()
    lines = (line.strip() for line in text.splitlines())
    words = next((line for line in lines if line and line != "Error:"), "it printed nothing")
    return _PERF_FAILED(words=words[:120])
