"""A history as one web page, with a chart for each figure."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from statistics import median

from wizard import __version__
from wizard.analysis.history import Figure, History
from wizard.analysis.series import Point
from wizard.model.results import Table
from wizard.report.blocks import Block, Drawing, Folded, Heading, Paragraph
from wizard.report.document import Document
from wizard.report.history import Names, change_blocks, headline, note_blocks
from wizard.report.html import html_text
from wizard.report.scales import Scale
from wizard.report.style import Style, show_figure
from wizard.report.terminal_text import clip, one_line

_WIDTH, _HEIGHT = 440, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 432, 8, 146
_LEAST_SPAN = 0.1  # of the level, so that a steady figure looks steady
_MOST_DOTS = 120
_LONGEST_RUN_NAME = 26


def history_html(history: History, pattern: str | None, language: str = "en") -> str:
    style = Style(details=True, document=True, language=language)
    title = style.say("History of {pattern}", pattern=pattern) if pattern else style.say("History")
    return html_text(Document(title, list(_blocks(history, style)), style))


def _blocks(history: History, style: Style) -> Iterator[Block]:
    names = Names(history, style)
    yield Paragraph(style.say("{text}.", text=headline(history, names)))
    yield from note_blocks(history, style)
    if changes := list(change_blocks(history, names, style, 3)):
        yield Heading(style.say("Changes"))
        yield from changes
    yield Heading(style.say("Figures"))
    yield Paragraph(
        style.say(
            "Oldest first. A solid line is the median of a level, and a dashed one marks a change. A hollow "
            "dot does not count. The axes do not start at zero."
        )
    )
    for suite, figures in names.suites.items():
        yield Heading(names.of_suite(suite), 3)
        for figure in figures:
            unit = style.unit_phrase(figure.metric.unit, figure.metric.better)
            caveat = "" if figure.is_judged else style.say("too few runs")
            yield Drawing(style.join([names.in_suite(figure), unit, caveat]), _Chart(figure, names).svg())
    yield Heading(style.say("Runs"))
    rows = [
        [
            run.header.id,
            run.header.label,
            run.header.created[:16].replace("T", " "),
            style.stored(run.status),
            kernel,
        ]
        for run in history.runs
        for kernel in [run.header.machine.kernel or style.say("unknown")]
    ]
    header = [style.say(word) for word in ("run", "label", "started or imported", "status", "kernel")]
    table = Table("", header, rows, is_text=True)
    yield Folded(headline(history, names), [table])
    yield Paragraph(style.say("Written by benchwiz {version}.", version=__version__))


class _Chart:
    """A history has thousands of points, so they are one line, with few dots."""

    def __init__(self, figure: Figure, names: Names) -> None:
        self._figure, self._run_names, self._style = figure, names.runs, names.style
        values = [point.metric.value for point in figure.counted or figure.series.points]
        middle = min(values) / 2 + max(values) / 2
        half_span = max(1.1 * (max(values) - middle), _LEAST_SPAN / 2 * abs(middle)) or 1
        self._scale = Scale(middle - half_span, middle + half_span, log=False)

    def svg(self) -> str:
        line = " ".join(f"{self._x(p.run)},{self._y(p.metric.value)}" for p in self._figure.counted)
        parts = [*self._axes(), f'<polyline class="values" points="{line}"/>', *self._dots(), *self._levels()]
        return f'<svg class="trend" viewBox="0 0 {_WIDTH} {_HEIGHT}">{"".join(parts)}</svg>'

    def _x(self, run: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (run + 0.5) / len(self._run_names), 1)

    def _y(self, value: float) -> float:
        """A value that does not count may lie outside, and is then drawn at the edge."""
        return round(_BOTTOM - (_BOTTOM - _TOP) * min(1, max(0, self._scale.place(value))), 1)

    def _axes(self) -> Iterator[str]:
        for tick in self._scale.ticks(5):
            y = self._y(tick)
            yield f'<line class="guide" x1="{_LEFT}" x2="{_RIGHT}" y1="{y}" y2="{y}"/>'
            yield f'<text x="{_LEFT - 5}" y="{y + 4:.1f}" text-anchor="end">{self._scale.show(tick)}</text>'
        for x, anchor, name in ((_LEFT, "start", self._run_names[0]), (_RIGHT, "end", self._run_names[-1])):
            text = escape(clip(one_line(name), _LONGEST_RUN_NAME))
            yield f'<text x="{x}" y="{_HEIGHT - 6}" text-anchor="{anchor}">{text}</text>'

    def _dots(self) -> Iterator[str]:
        counted = {point.run for point in self._figure.counted}
        for point in self._figure.series.points:
            if point.run not in counted:
                yield self._dot(point, "left-out")
            elif len(counted) <= _MOST_DOTS:
                yield self._dot(point, "counted")

    def _dot(self, point: Point, kind: str) -> str:
        metric = point.metric
        tip = f"{self._run_names[point.run]}: {show_figure(metric.value)} {metric.unit}"
        if point.doubt:
            tip += f" ({self._style.stored(point.doubt)})"
        place = f'cx="{self._x(point.run)}" cy="{self._y(metric.value)}"'
        return f'<circle class="{kind}" {place} r="2.6"><title>{escape(one_line(tip))}</title></circle>'

    def _levels(self) -> Iterator[str]:
        figure = self._figure
        if not figure.is_judged:
            return
        bounds = [0, *(step.at for step in figure.steps), len(figure.counted)]
        for start, end in zip(bounds, bounds[1:]):
            points = figure.counted[start:end]
            left, right = self._x(points[0].run - 0.5), self._x(points[-1].run + 0.5)
            y = self._y(median(point.metric.value for point in points))
            yield f'<line class="level" x1="{left}" x2="{right}" y1="{y}" y2="{y}"/>'
            if start:
                yield f'<line class="change" x1="{left}" x2="{left}" y1="{_TOP}" y2="{_BOTTOM}"/>'
