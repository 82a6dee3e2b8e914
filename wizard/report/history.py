"""A history's changes and doubts as blocks, and its names, for the terminal and the web page alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare_sides import run_names
from wizard.analysis.history import FALSE_ALARMS, ChangePoint, Figure, History, Shift
from wizard.catalog import record_of
from wizard.model.results import Table
from wizard.model.verdicts import some_names
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.differences import difference_blocks, unrecorded_notes
from wizard.report.grouping import grouped
from wizard.report.ratios import factor_text
from wizard.report.results import finding_blocks, more_note
from wizard.report.style import Style, varying_keys

_MOST_ROWS = 12
_MOST_CHANGE_POINTS = 10


class Names:
    """What a history's runs and figures are called."""

    def __init__(self, history: History, style: Style) -> None:
        self.style = style
        self.runs = run_names(history.runs)
        self.suites = grouped(history.figures, lambda figure: figure.metric.suite)
        self._keys = {
            suite: varying_keys([figure.metric.labels for figure in figures])
            for suite, figures in self.suites.items()
        }
        newest = {metric.suite: run.header for run in history.runs for metric in run.metrics}
        self._records = {suite: record_of(newest[suite], suite) for suite in self.suites}

    def of_suite(self, suite: str) -> str:
        """A terminal keeps to the keys, here and for figures, since --only takes those."""
        return self.style.suite_title(self._records[suite]) if self.style.document else suite

    def in_suite(self, figure: Figure) -> str:
        metric, style = figure.metric, self.style.of(self._records[figure.metric.suite])
        name = style.figure_name(metric.name) if style.document else metric.name
        name = style.join([name, style.labels(metric.labels, self._keys[metric.suite])])
        return style.say("{figure} (kept apart)", figure=name) if figure.series.apart else name

    def in_full(self, figure: Figure) -> str:
        return f"{self.of_suite(figure.metric.suite)} {self.in_suite(figure)}"


def headline(history: History, names: Names) -> str:
    style, first, last = names.style, names.runs[0], names.runs[-1]
    if len(history.runs) == 1:
        return style.say("1 run: {run}", run=first)
    return style.say(
        "{count:,} runs, from {first} to {last}", count=len(history.runs), first=first, last=last
    )


def change_blocks(history: History, names: Names, style: Style, level: int = 2) -> Iterator[Block]:
    points = history.change_points
    shown = points if style.details or style.document else points[-_MOST_CHANGE_POINTS:]
    if len(shown) < len(points):
        yield Heading(style.say("Earlier changes"), level)
        yield Paragraph(
            style.counted(
                "At {count:,} more run; --details lists them.",
                "At {count:,} more runs; --details lists them.",
                len(points) - len(shown),
            )
        )
    for point in shown:
        yield from _change_point_blocks(point, history, names, style, level)
    suspected = [(figure, figure.suspicion) for figure in history.figures if figure.suspicion]
    for (kind, run), shifts in grouped(suspected, lambda pair: _suspicion_key(*pair)).items():
        if kind == "departure":
            yield Heading(style.say("Unconfirmed since {run}", run=names.runs[run]), level)
            title = style.say(
                "Off their level, in too few runs to tell a change from bad luck; it takes three."
            )
        else:
            yield Heading(style.say("Drifting"), level)
            title = style.say("The first and the last third of the newest level differ, with no clear step.")
        yield _shift_table(shifts, names, style, title)


def _suspicion_key(figure: Figure, shift: Shift) -> tuple[str, int]:
    _, run = figure.runs_around(shift)
    return shift.kind, run if shift.kind == "departure" else 0


def _change_point_blocks(
    point: ChangePoint, history: History, names: Names, style: Style, level: int
) -> Iterator[Block]:
    leads, pair = point.leads, [names.runs[point.previous], names.runs[point.run]]
    header = history.runs[point.run].header
    day = header.created[:10]
    when = style.say("imported on {when}", when=day) if header.imported else day
    title = style.say(
        "Change at {run} (run {number}, {when})", run=pair[1], number=header.sequence, when=when
    )
    yield Heading(title, level)
    yield _shift_table(point.steps, names, style)
    if between := point.run - point.previous - 1:
        yield Paragraph(
            style.counted(
                "It may have come sooner: {count:,} run after {run} had no value that counts.",
                "It may have come sooner: {count:,} runs after {run} had no value that counts.",
                between,
                run=pair[0],
            )
        )
    yield from difference_blocks(leads.differences, pair, style)
    if leads.changed_suites:
        suites = style.join(leads.changed_suites)
        yield Paragraph(
            style.say(
                "The answers or the program of {suites} changed here, which alone can move a figure.",
                suites=suites,
            )
        )
    ids = [history.runs[index].header.id for index in (point.previous, point.run)]
    unrecorded = [name for name, run_id in zip(pair, ids) if run_id in leads.unrecorded]
    if not leads.differences and not unrecorded:
        yield Paragraph(
            style.say(
                "Nothing that is recorded differs between {first} and {last}.", first=pair[0], last=pair[1]
            )
        )
    yield from map(Paragraph, unrecorded_notes(unrecorded, leads.unread_parts, style))
    for sentence, topics in (
        ("A change can be placed one run off. One run earlier changed: {topics}.", leads.one_run_earlier),
        ("A change can be placed one run off. One run later changed: {topics}.", leads.one_run_later),
    ):
        if topics:
            yield Paragraph(style.say(sentence, topics=style.stored(some_names(topics, 5))))


def _shift_table(
    shifts: Sequence[tuple[Figure, Shift]], names: Names, style: Style, title: str = ""
) -> Table:
    shown = shifts if style.details or style.document else shifts[:_MOST_ROWS]
    rows = [
        [
            names.in_full(figure),
            *Style().figures([shift.before, shift.after]),
            figure.metric.unit,
            _change_text(figure, shift, style),
        ]
        for figure, shift in shown
    ]
    notes = more_note(len(shifts) - len(shown), style)
    header = ["", style.say("before"), style.say("after"), style.say("unit"), style.say("change")]
    return Table(title, header, rows, notes)


def _change_text(figure: Figure, shift: Shift, style: Style) -> str:
    is_worse = figure.is_worse(shift)
    if is_worse is None:
        word = "above" if shift.after > shift.before else "below"
    else:
        word = "worse" if is_worse else "better"
    text = factor_text(shift.ratio, word, style) if shift.ratio and shift.ratio > 0 else style.say(word)
    return text if shift.kind == "step" else f"{text}?"


def note_blocks(history: History, style: Style) -> Iterator[Block]:
    for run, name in zip(history.runs, run_names(history.runs)):
        if run.header.note:
            yield Paragraph(style.say("Note on {run}: {note}", run=name, note=run.header.note))
    yield from finding_blocks(history.findings, style)
    yield Paragraph(summary(history, style))


def summary(history: History, style: Style) -> str:
    judged = [figure for figure in history.figures if figure.is_judged]
    if not judged:
        return style.say("Whether a level changed is unknown: the runs are too few.")
    changed = sum(bool(figure.steps) for figure in judged)
    doubtful = sum(bool(figure.suspicion) for figure in judged)
    among = style.counted("{count:,} figure", "{count:,} figures", len(judged))
    if changed:
        verdict = style.say("The level changed in {count:,} of {among}.", count=changed, among=among)
        caveat = style.say(
            "Plain noise alone shows a change in at most {share:.0%} of histories.", share=FALSE_ALARMS
        )
    else:
        verdict = style.say(
            "No change of {percent:g}% or more is confirmed in {among}.",
            percent=history.least_percent,
            among=among,
        )
        caveat = style.say("One that is recent, or small beside the noise, takes more runs to show.")
    doubt = style.say("In doubt: {count:,}.", count=doubtful) if doubtful else ""
    return style.sentences([verdict, doubt, caveat])
