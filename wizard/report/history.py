"""A history's changes and doubts as blocks, and its names, for the terminal and the web page alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare_sides import run_names
from wizard.analysis.history import FALSE_ALARMS, ChangePoint, Figure, History, Shift
from wizard.model.results import Table
from wizard.model.verdicts import some_names
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.differences import difference_blocks, unrecorded_notes
from wizard.report.grouping import grouped
from wizard.report.ratios import factor_text
from wizard.report.results import finding_blocks, more_note
from wizard.report.style import Style, varying_keys
from wizard.text import counted

_MOST_ROWS = 12
_MOST_CHANGE_POINTS = 10


class Names:
    """What a history's runs and figures are called."""

    def __init__(self, history: History) -> None:
        self.runs = run_names(history.runs)
        self.suites = grouped(history.figures, lambda figure: figure.metric.suite)
        self._keys = {
            suite: varying_keys([figure.metric.labels for figure in figures])
            for suite, figures in self.suites.items()
        }

    def in_suite(self, figure: Figure) -> str:
        metric, style = figure.metric, Style()
        name = style.join([metric.name, style.labels(metric.labels, self._keys[metric.suite])])
        return f"{name} (kept apart)" if figure.series.apart else name

    def in_full(self, figure: Figure) -> str:
        return f"{figure.metric.suite} {self.in_suite(figure)}"


def headline(history: History, names: Names) -> str:
    if len(history.runs) == 1:
        return f"1 run: {names.runs[0]}"
    return f"{counted(len(history.runs), 'run')}, from {names.runs[0]} to {names.runs[-1]}"


def change_blocks(history: History, names: Names, style: Style, level: int = 2) -> Iterator[Block]:
    points = history.change_points
    shown = points if style.details or style.document else points[-_MOST_CHANGE_POINTS:]
    if len(shown) < len(points):
        yield Heading("Earlier changes", level)
        yield Paragraph(f"At {counted(len(points) - len(shown), 'more run')}; --details lists them.")
    for point in shown:
        yield from _change_point_blocks(point, history, names, style, level)
    suspected = [(figure, figure.suspicion) for figure in history.figures if figure.suspicion]
    for (kind, run), shifts in grouped(suspected, lambda pair: _suspicion_key(*pair)).items():
        if kind == "departure":
            yield Heading(f"Unconfirmed since {names.runs[run]}", level)
            title = "Off their level, in too few runs to tell a change from bad luck; it takes three."
        else:
            yield Heading("Drifting", level)
            title = "The first and the last third of the newest level differ, with no clear step."
        yield _shift_table(shifts, names, style, title)


def _suspicion_key(figure: Figure, shift: Shift) -> tuple[str, int]:
    _, run = figure.runs_around(shift)
    return shift.kind, run if shift.kind == "departure" else 0


def _change_point_blocks(
    point: ChangePoint, history: History, names: Names, style: Style, level: int
) -> Iterator[Block]:
    leads, pair = point.leads, [names.runs[point.previous], names.runs[point.run]]
    header = history.runs[point.run].header
    when = f"{'imported on ' if header.imported else ''}{header.created[:10]}"
    yield Heading(f"Change at {pair[1]} (run {header.sequence}, {when})", level)
    yield _shift_table(point.steps, names, style)
    if between := point.run - point.previous - 1:
        yield Paragraph(
            f"It may have come sooner: {counted(between, 'run')} after {pair[0]} had no value that counts."
        )
    yield from difference_blocks(leads.differences, pair, style)
    if leads.changed_suites:
        suites = ", ".join(leads.changed_suites)
        yield Paragraph(
            f"The answers or the program of {suites} changed here, which alone can move a figure."
        )
    ids = [history.runs[index].header.id for index in (point.previous, point.run)]
    unrecorded = [name for name, run_id in zip(pair, ids) if run_id in leads.unrecorded]
    if not leads.differences and not unrecorded:
        yield Paragraph(f"Nothing that is recorded differs between {pair[0]} and {pair[1]}.")
    yield from map(Paragraph, unrecorded_notes(unrecorded, leads.unread_parts, style))
    for when, topics in (("earlier", leads.one_run_earlier), ("later", leads.one_run_later)):
        if topics:
            yield Paragraph(
                f"A change can be placed one run off. One run {when} changed: {some_names(topics, 5)}."
            )


def _shift_table(
    shifts: Sequence[tuple[Figure, Shift]], names: Names, style: Style, title: str = ""
) -> Table:
    shown = shifts if style.details or style.document else shifts[:_MOST_ROWS]
    rows = [
        [
            names.in_full(figure),
            *Style().figures([shift.before, shift.after]),
            figure.metric.unit,
            _change_text(figure, shift),
        ]
        for figure, shift in shown
    ]
    notes = more_note(len(shifts) - len(shown), style)
    return Table(title, ["", "before", "after", "unit", "change"], rows, notes)


def _change_text(figure: Figure, shift: Shift) -> str:
    is_worse = figure.is_worse(shift)
    if is_worse is None:
        word = "above" if shift.after > shift.before else "below"
    else:
        word = "worse" if is_worse else "better"
    text = factor_text(shift.ratio, word, Style()) if shift.ratio and shift.ratio > 0 else word
    return text if shift.kind == "step" else f"{text}?"


def note_blocks(history: History, style: Style) -> Iterator[Block]:
    for run, name in zip(history.runs, run_names(history.runs)):
        if run.header.note:
            yield Paragraph(style.say("Note on {run}: {note}", run=name, note=run.header.note))
    yield from finding_blocks(history.findings, style)
    yield Paragraph(summary(history))


def summary(history: History) -> str:
    judged = [figure for figure in history.figures if figure.is_judged]
    if not judged:
        return "Whether a level changed is unknown: the runs are too few."
    changed = sum(bool(figure.steps) for figure in judged)
    doubtful = sum(bool(figure.suspicion) for figure in judged)
    among = counted(len(judged), "figure")
    if changed:
        text = f"The level changed in {changed:,} of {among}."
    else:
        text = f"No change of {history.least_percent:g}% or more is confirmed in {among}."
    if doubtful:
        text += f" In doubt: {doubtful:,}."
    if changed:
        return f"{text} Plain noise alone shows a change in at most {FALSE_ALARMS:.0%} of histories."
    return f"{text} One that is recent, or small beside the noise, takes more runs to show."
