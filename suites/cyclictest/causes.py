"""Reads rtla timerlat's analysis of a late wake-up: what held the CPU, and for how long."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wizard.api import Finding, FindingKind, Output, Result, Table

TRACE_KEY = "trace-above-"
# By rtla's name for it: the name of each part among a finding's values, and its words.
_PARTS = {
    "IRQ handler delay": ("timer_delay", "late timer interrupt"),
    "Timerlat IRQ duration": ("timer_handler", "timer's own handler"),
    "Blocking thread": ("blocking_thread", "running thread"),
    "NMI interference": ("nmi", "NMIs"),
    "IRQ interference": ("irq", "interrupts"),
    "Softirq interference": ("softirq", "softirqs"),
    "Thread interference": ("other_threads", "other threads"),
}
_TIME = r"(\d{1,12}\.\d+) us"
_HIT = re.compile(r"## CPU (\d{1,5}) hit stop tracing")
_PART = re.compile(rf"({'|'.join(_PARTS)}):?\s+(\(exit from idle\))?\s*{_TIME}")
_MEMBER = re.compile(rf"(\S.{{0,60}}:\d+)\s+{_TIME}$")  # a thread and its pid, or an interrupt and its number
_TOTAL = re.compile(rf"(?:Thread|IRQ) latency:\s+{_TIME} \(100%\)")
_SUMMARY_ROW = re.compile(r"\d+ #\d+ +\|.*\| +\d+ +\d+ +\d+ +(\d{1,12})(?: \||$)")
# The frames down to the last of these are the timer's interrupt, not what it interrupted.
_TIMER_FRAME = re.compile(r"timerlat_irq|hrtimer_interrupt|apic_timer|el[01]\w*_irq|(?:do|handle\w*)_irq$")
_FRAMES_SHOWN = 4

_CAUSE = FindingKind(
    "latency-cause",
    "A traced wake-up on CPU {cpu} came {late_us:.0f} us late, and {share:.0%} of that went to {cause}",
    when="`cyclictest.trace_above` stopped the trace",
    severity="note",
)
_NOT_REACHED = FindingKind(
    "trace-not-stopped",
    "No wake-up came {threshold} us late during the trace (the worst took {worst} us), so no cause is known",
    "lower cyclictest.trace_above, or raise cyclictest.trace_duration",
    severity="note",
)
_UNREAD = FindingKind(
    "trace-unread",
    "rtla gave no analysis that benchwiz can read",
    "see benchwiz show --log {key}",
)


def parse_trace(output: Output) -> Iterator[Finding]:
    """It gives no metric: the tracer adds latency of its own."""
    _, *pieces = _HIT.split(output.text)
    analyses = (_cause(int(cpu), text) for cpu, text in zip(pieces[::2], pieces[1::2]))
    rows = (_SUMMARY_ROW.match(line.strip()) for line in output.lines)
    peaks = [int(row[1]) for row in rows if row]
    if causes := list(filter(None, analyses)):
        yield from causes
    elif peaks and "hit stop tracing" not in output.text:
        threshold = output.key.removeprefix(TRACE_KEY).removesuffix("us")
        yield _NOT_REACHED(threshold=threshold, worst=max(peaks))
    elif output.exit_status in (0, 2):  # otherwise the step has failed, and says so
        yield _UNREAD(key=output.key)


def _cause(cpu: int, analysis: str) -> Finding | None:
    total = _TOTAL.search(analysis)
    if not total or not (late := float(total[1])):
        return None
    spent: dict[str, float] = {}
    members: dict[str, Counter[str]] = {}
    frames = []
    name, is_from_idle = "", False
    for line in map(str.strip, analysis[: total.start()].split("\n")):
        if part := _PART.match(line):
            name = _PARTS[part[1]][0]
            spent[name] = float(part[3])
            is_from_idle = is_from_idle or bool(part[2])
        elif line.startswith("-> "):
            frames.append(line.removeprefix("-> "))
        elif member := _MEMBER.match(line):
            members.setdefault(name, Counter())[member[1]] += round(float(member[2]) * 1000)
    if not spent:
        return None
    holders = {name: found.most_common(1)[0][0] for name, found in members.items()}
    largest = max(spent, key=spent.__getitem__)
    values: dict[str, str | float] = {
        "cpu": cpu,
        "late_us": late,
        "share": round(min(1, spent[largest] / late), 4),
        "cause": _cause_words(largest, holders, is_from_idle=is_from_idle),
        "stack": " < ".join(_interrupted(frames)[:_FRAMES_SHOWN]),
        **{f"{name}_us": microseconds for name, microseconds in spent.items()},
        **{f"{name}_by": holder for name, holder in holders.items()},
    }
    return _CAUSE(fails=False, suite=None, step=None, **values)


def _cause_words(name: str, holders: dict[str, str], *, is_from_idle: bool) -> str:
    holder = holders.get(name)
    if name == "timer_delay":
        if is_from_idle:
            return "waking the CPU from idle"
        running = f" under {holders['blocking_thread']}" if "blocking_thread" in holders else ""
        return (
            f"a late timer interrupt: interrupts were off{running}, or firmware or a hypervisor had the CPU"
        )
    if name == "blocking_thread" and holder:
        return f"the thread {holder}, which kept the CPU"
    words = dict(_PARTS.values())[name]
    if name == "timer_handler":
        return f"the {words}"
    return f"{words}, above all {holder}" if holder else words


def _interrupted(frames: Sequence[str]) -> Sequence[str]:
    ends = [index + 1 for index, frame in enumerate(frames) if _TIMER_FRAME.search(frame)]
    return frames[max(ends, default=0) :]


def cause_tables(results: Sequence[Result]) -> Iterator[Table]:
    """The worst wake-up of each cell; the findings name those of all repeats."""
    worst: dict[str, Finding] = {}
    for result in results:
        for finding in (finding for finding in result.findings if finding.code == _CAUSE.code):
            case = ", ".join(str(value) for value in result.cell.values())
            worst[case] = max(worst.get(case, finding), finding, key=_lateness)
    for case, finding in worst.items():
        values, late = finding.values, _lateness(finding)
        times = {part: float(values.get(f"{part[0]}_us", 0)) for part in _PARTS.values()}
        rows = [
            [words, str(values.get(f"{name}_by", "-")), f"{spent:.1f}", f"{spent / late:.0%}"]
            for (name, words), spent in sorted(times.items(), key=lambda item: -item[1])
            if spent
        ]
        notes = [f"The timer interrupted {values['stack']}."] if values["stack"] else []
        notes.append("Traced by rtla timerlat after the measurement, so it is none of the samples above.")
        title = f"What held CPU {values['cpu']} for {late:.0f} us" + (f" ({case})" if case else "")
        yield Table(title, ["part", "mostly", "us", "share"], rows, notes)


def _lateness(finding: Finding) -> float:
    return float(finding.values["late_us"])
