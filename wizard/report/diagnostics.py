"""The hardware counters and the timeline of a run's steps, as blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from wizard.model.codec import from_json
from wizard.model.diagnostics import Counters, Reading, Timeline
from wizard.model.results import Result, Table
from wizard.model.run import Run
from wizard.report.blocks import Block, Curves, Heading, Paragraph
from wizard.report.grouping import grouped
from wizard.report.results import more_note
from wizard.report.style import Style, varying_keys
from wizard.store.shapes import list_of, whole
from wizard.text import show_duration

_SHORT_TABLE = 12
_MOST_MARKS = 12
_MOST_POINTS = 200
_PRESSURES = {"cpu_pressure": "CPU", "memory_pressure": "memory", "io_pressure": "I/O"}


class _Stretch(NamedTuple):
    """One step's part of the timeline."""

    step: Result
    start: float
    readings: Sequence[Reading]
    cost_seconds: float

    def values(self, name: str) -> list[float]:
        return [value for reading in self.readings if (value := getattr(reading, name)) is not None]


def diagnostic_blocks(run: Run, style: Style, level: int = 2) -> Iterator[Block]:
    """What is not of the right shape is passed over: a run may be damaged, or someone else's."""
    counted = [step for step in run.steps if _has_counters(step)]
    if counted:
        yield Heading(style.say("Hardware counters"), level)
        yield _counter_table(counted, style)
    if stretches := _stretches(run.steps):
        yield Heading(style.say("Timeline"), level)
        yield from _timeline_blocks(stretches, style)


def _has_counters(step: Result) -> bool:
    counters = step.diagnostics.get("counters")
    return bool(counters) and list_of(whole(Counters))(counters)


def _namer(steps: Sequence[Result], style: Style) -> Callable[[Result], str]:
    keys = varying_keys([step.cell for step in steps])
    return lambda step: style.join([f"{step.suite} {step.key}", style.labels(step.cell, keys)])


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str], style: Style) -> Table:
    """Without the columns of which nothing is known."""
    known = [index for index in range(len(header)) if any(row[index] != "-" for row in rows)]
    shown = rows if style.details or style.document else rows[:_SHORT_TABLE]
    return Table(
        "",
        [header[index] for index in known],
        [[row[index] for index in known] for row in shown],
        [*more_note(len(rows) - len(shown), style), *notes],
    )


def _counter_table(steps: Sequence[Result], style: Style) -> Table:
    name_of = _namer(steps, style)
    pairs = [(step, from_json(Counters, data)) for step in steps for data in step.diagnostics["counters"]]
    groups = grouped(pairs, lambda pair: (name_of(pair[0]), pair[1].core))
    rows = []
    for (name, core), group in groups.items():
        repeats = [counters for _, counters in group]
        rows.append(
            [
                style.join([name, core or ""]),
                _median([counters.instructions_per_cycle for counters in repeats]),
                _median([counters.cache_miss_percent for counters in repeats], "%"),
                _median([counters.branch_miss_percent for counters in repeats], "%"),
                f"{int(min(counters.counted_percent for counters in repeats))}%",
            ]
        )
    notes = [style.say("IPC is instructions per cycle. All are of the whole program, with its start-up.")]
    if len(groups) < len(pairs):
        notes.append(style.say("Each is the median of the repeats."))
    if any(counters.counted_percent < 100 for _, counters in pairs):
        notes.append(
            style.say(
                "Counted below 100% means an estimate: the events took turns, or the step also ran on "
                "another type of core."
            )
        )
    if any(counters.user_only for _, counters in pairs):
        notes.append(style.say("The kernel's work is left out, since only root may count it here."))
    if any("-" in row for row in rows):
        notes.append(style.say("What is missing could not be counted on this CPU."))
    header = [style.say("step"), "IPC", style.say("cache misses"), style.say("branch misses")]
    return _table([*header, style.say("counted")], rows, notes, style)


def _median(values: Sequence[float | None], unit: str = "") -> str:
    known = [value for value in values if value]
    if not known:
        return "-"
    middle = median(known)
    return f"{middle:.2f}{unit}" if middle >= 0.01 else f"<0.01{unit}"


def _stretches(steps: Sequence[Result]) -> list[_Stretch]:
    """End to end, without the pauses between them."""
    stretches, start = [], 0.0
    for step in steps:
        timeline = step.diagnostics.get("timeline", {})
        if whole(Timeline)(timeline):
            readings = [from_json(Reading, reading) for reading in timeline["readings"]]
            stretches.append(_Stretch(step, start, readings, timeline["cost_seconds"]))
            start += step.seconds or 0
    return stretches


def _timeline_blocks(stretches: Sequence[_Stretch], style: Style) -> Iterator[Block]:
    seconds = sum(stretch.step.seconds or 0 for stretch in stretches)
    per_unit, unit = (3600, "h") if seconds > 10_800 else (60, "min") if seconds > 300 else (1, "s")
    pressures = {style.stored(word): _points(stretches, name, max) for name, word in _PRESSURES.items()}
    absent = []
    for topic, figure_unit, lines in (
        (style.say("Clock"), "MHz", {"": _points(stretches, "mhz", min)}),
        (style.say("Temperature"), "C", {"": _points(stretches, "celsius", max)}),
        (style.say("Pressure"), style.say("% of the time that a task waited"), pressures),
    ):
        series = {name: [(x / per_unit, y) for x, y in line] for name, line in lines.items() if line}
        places = [x for line in series.values() for x, _ in line]
        if not series:
            absent.append(topic)
        elif min(places) < max(places):
            title = style.say(
                "{topic} ({unit}) over the measured time ({time})", topic=topic, unit=figure_unit, time=unit
            )
            starts = [(each.start / per_unit, str(number)) for number, each in enumerate(stretches, 1)]
            marks = [mark for mark in starts if min(places) <= mark[0] <= max(places)]
            yield Curves(title, "time", figure_unit, series, marks if 1 < len(marks) <= _MOST_MARKS else ())
    yield _timeline_table(stretches, style)
    if absent:
        yield Paragraph(style.say("Not shown by this machine: {topics}.", topics=style.join(absent).lower()))
    cost = sum(stretch.cost_seconds for stretch in stretches)
    yield Paragraph(
        style.say(
            "The timeline cost {cost} ms of CPU time in {time}, or {share} of one CPU (readings: {count}).",
            cost=f"{cost * 1000:.1f}",
            time=show_duration(seconds),
            share=f"{cost / seconds:.2%}" if seconds else "-",
            count=sum(len(stretch.readings) for stretch in stretches),
        )
    )


def _points(
    stretches: Sequence[_Stretch], name: str, worst: Callable[[Sequence[float]], float]
) -> list[tuple[float, float]]:
    """A reading stands for the time since the one before. Of too many, the worst are kept."""
    points = []
    for stretch in stretches:
        since = 0.0
        for reading in stretch.readings:
            if (value := getattr(reading, name)) is not None:
                points.append((stretch.start + since, value))
            since = reading.seconds
    if len(points) <= _MOST_POINTS:
        return points
    width = points[-1][0] / _MOST_POINTS or 1
    slots = grouped(points, lambda point: point[0] // width)
    return [(slot[0][0], worst([value for _, value in slot])) for slot in slots.values()]


def _timeline_table(stretches: Sequence[_Stretch], style: Style) -> Table:
    name_of = _namer([stretch.step for stretch in stretches], style)
    rows = []
    for number, stretch in enumerate(stretches, 1):
        peaks = [_peak(stretch.values(name), "%") for name in _PRESSURES]
        clocks = stretch.values("mhz")
        rows.append(
            [
                f"{number} {name_of(stretch.step)}",
                show_duration(stretch.start),
                f"{min(clocks):.0f}" if clocks else "-",
                _peak(stretch.values("celsius")),
                *peaks,
            ]
        )
    header = [style.say("step"), style.say("start"), "MHz", "C", *map(style.say, _PRESSURES.values())]
    note = style.say("Each step's worst reading: the lowest clock, the highest temperature and pressure.")
    return _table(header, rows, [note], style)


def _peak(values: Sequence[float], unit: str = "") -> str:
    return f"{max(values):.1f}{unit}" if values else "-"
