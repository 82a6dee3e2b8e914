"""What to ask before measuring latency."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from wizard.api import (
    MIB,
    PIN,
    Cpus,
    Duration,
    Flag,
    Integer,
    Leeway,
    Question,
    Setup,
    Suggestion,
    Text,
    always,
    parse_cpus,
    show_cpus,
    show_duration,
)

_MOST_SECONDS = 30 * 86400
_MOST_WINDOWS = 3600
_MOST_BUCKETS = 80_000  # of all threads together, so that the fullest histogram stays within a 2 MiB log
_LOCKED_PER_THREAD = 9 * MIB  # its whole stack, and its histogram
_GROUPS = {
    "all": "every CPU that the run may use",
    "isolated": "those set aside with isolcpus or nohz_full",
}


class _CpuChoice(Text):
    def parse(self, raw: object) -> str:
        word = str(raw).strip().lower()
        return word if word in _GROUPS else show_cpus(Cpus().parse(raw)) or "all"


def _is_pinned(setup: Setup) -> bool:
    return setup[PIN] != "none"


def _set_aside(setup: Setup) -> Sequence[int]:
    return setup.machine.isolated_cpus or setup.machine.nohz_full_cpus


def measured_cpus(setup: Setup) -> Sequence[int]:
    choice = setup[CPUS]
    if choice == "all":
        return setup.cpus
    return _set_aside(setup) if choice == "isolated" else parse_cpus(choice)


def may_lock_memory(setup: Setup) -> bool | None:
    return setup.host.permits("locked memory", (len(measured_cpus(setup)) + 1) * _LOCKED_PER_THREAD)


def loops_seconds(setup: Setup) -> float:
    return setup[LOOPS] * setup[INTERVAL] / 1e6


def _suggest_cpus(setup: Setup) -> Suggestion[str]:
    if _is_pinned(setup):
        return Suggestion("all", "every CPU that the run is pinned to")
    if cpus := _set_aside(setup):
        option = "isolcpus" if setup.machine.isolated_cpus else "nohz_full"
        return Suggestion("isolated", f"{option} sets {show_cpus(cpus)} aside for real-time work")
    return Suggestion("all", "none is isolated, so one thread on each")


def _check_cpus(choice: str, setup: Setup) -> str | None:
    if choice != "all" and _is_pinned(setup):
        return "pin already chooses the CPUs; leave out one of the two"
    if choice == "isolated" and not _set_aside(setup):
        return "no CPU is isolated; boot with isolcpus=, or give CPU numbers"
    online = setup.machine.online_cpus
    if choice not in _GROUPS and online and (absent := set(parse_cpus(choice)) - set(online)):
        return f"CPU {show_cpus(absent)} is not online; choose from {show_cpus(online)}"
    return None


def _suggest_duration(setup: Setup) -> Suggestion[int]:
    if setup[LOOPS]:
        seconds = min(_MOST_SECONDS, math.ceil(loops_seconds(setup)))
        return Suggestion(seconds, f"{setup[LOOPS]:,} loops take {show_duration(seconds)} under each load")
    if setup.machine.preempt_rt:
        return Suggestion(60, "a first look at this PREEMPT_RT kernel; a proof takes hours")
    if setup.machine.preempt_rt is None:
        return Suggestion(60, "a first look; rare peaks take hours to show")
    return Suggestion(60, "a first look; without PREEMPT_RT, expect peaks under load")


def _goes_by_duration(setup: Setup) -> bool:
    return not setup[LOOPS]


def _suggest_lock(setup: Setup) -> Suggestion[bool]:
    if may_lock_memory(setup) is not False:
        return Suggestion(True, "a page fault would count as latency")
    return Suggestion(False, "ulimit -l is too low; as root it would be locked")


def _most_buckets(setup: Setup) -> int:
    return _MOST_BUCKETS // len(measured_cpus(setup))


def _suggest_histogram(setup: Setup) -> Suggestion[int]:
    if _most_buckets(setup) < 10_000:
        return Suggestion(_most_buckets(setup), f"the most for {len(measured_cpus(setup))} threads")
    return Suggestion(10_000, "10 ms holds nearly all samples, even without PREEMPT_RT")


def _check_histogram(buckets: int, setup: Setup) -> str | None:
    if buckets > _most_buckets(setup):
        return f"on these CPUs the most is {_most_buckets(setup)}; give less, or measure fewer CPUs"
    return None


def _check_window(seconds: int, setup: Setup) -> str | None:
    if seconds and setup[DURATION] > seconds * _MOST_WINDOWS:
        return f"a run has at most {_MOST_WINDOWS} windows; lengthen them, or shorten the duration"
    if 0 < seconds * 1_000_000 < setup[INTERVAL]:
        return "a window must be longer than the interval"
    return None


def _check_trace(threshold: int, setup: Setup) -> str | None:
    if threshold and setup.host.is_on_a_cable:
        return "nothing can be traced through --port; set it to 0, or run benchwiz on the board"
    if threshold and setup.static:
        return "a bundle cannot trace; set it to 0, or run benchwiz on the board"
    if threshold and setup[WINDOW]:
        return "a trace needs one steady load, so set either this or cyclictest.window to 0"
    return None


CPUS = Question(
    "cpus",
    "CPUs",
    "A measuring thread is pinned to each of these. Loads stay off isolated CPUs unless load.where says so.",
    _CpuChoice("all, isolated, or CPUs such as 2-3", _GROUPS),
    _suggest_cpus,
    _check_cpus,
)
INTERVAL = Question(
    "interval",
    "Interval (us)",
    "How often each thread asks to be woken, in microseconds. Best is the period of your own application.",
    Integer(20, 1_000_000),
    always(1000, "cyclictest's default, used by most published figures"),
)
LOOPS = Question(
    "loops",
    "Loops",
    "Wake-ups for each thread under each load, or 0 to go by the duration alone. With both, the run ends at "
    "whichever comes first.",
    Integer(0, 2**31 - 1),
    always(0, "go by the duration"),
)
DURATION = Question(
    "duration",
    "Duration",
    "How long to measure under each load. The longer, the rarer the peaks that it finds.",
    Duration(1, _MOST_SECONDS),
    _suggest_duration,
    shorter=[Leeway(5, "coverage", "rare peaks are more easily missed", when=_goes_by_duration)],
    longer=[Leeway(_MOST_SECONDS, "coverage", "rarer peaks are found", when=_goes_by_duration)],
)
PRIORITY = Question(
    "priority",
    "Priority",
    "The SCHED_FIFO priority of the measuring threads. It needs root, or a matching ulimit -r.",
    Integer(1, 99),
    always(80, "above threaded interrupts (50), below kernel watchdogs (99)"),
)
LOCK_MEMORY = Question(
    "lock_memory",
    "Lock memory",
    "Keeps cyclictest in RAM, as a real-time application would keep itself.",
    Flag(),
    _suggest_lock,
)
HISTOGRAM = Question(
    "histogram",
    "Histogram range (us)",
    "Latencies below this are counted by the microsecond. Larger ones still count in the average and the "
    "maximum, but a percentile among them is only known to be at least this.",
    Integer(1, _MOST_BUCKETS),
    _suggest_histogram,
    _check_histogram,
)
LIMIT = Question(
    "limit",
    "Limit on the max (us)",
    "A pass mark: if any latency is above it, the run exits with status 1. 0 sets none.",
    Integer(0, 10**9),
    always(0, "none; only your application knows its deadline"),
)
WINDOW = Question(
    "window",
    "Live window",
    "Measures in windows of this length, which the screen draws live while you switch loads on and off. "
    "Nothing is measured between windows, so this is for exploring. 0 measures in one piece.",
    Duration(0, 3600),
    always(0, "one unbroken measurement misses no peak"),
    _check_window,
)
TRACE_ABOVE = Question(
    "trace_above",
    "Trace above (us)",
    "After each measurement, and under the same load, rtla timerlat traces until a wake-up is this late. The "
    "results then say what held the CPU. It needs root and the kernel's timerlat tracer. 0 traces nothing.",
    Integer(0, 10**9),
    always(0, "off; just below a max that you saw finds its cause"),
    _check_trace,
)
TRACE_DURATION = Question(
    "trace_duration",
    "Trace at most",
    "How long the trace waits for such a wake-up under each load.",
    Duration(1, _MOST_SECONDS),
    lambda setup: Suggestion(setup[DURATION], "as long as the measurement"),
    when=lambda setup: bool(setup.get(TRACE_ABOVE)),
)

QUESTIONS: tuple[Question[Any], ...] = (
    CPUS,
    INTERVAL,
    LOOPS,
    DURATION,
    PRIORITY,
    LOCK_MEMORY,
    HISTOGRAM,
    LIMIT,
    WINDOW,
    TRACE_ABOVE,
    TRACE_DURATION,
)
