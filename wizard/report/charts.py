"""Draws a chart as SVG, the same for a web page and for a file beside Markdown."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wizard.report.bar_charts import draw_bars, draw_gains
from wizard.report.blocks import Bars, Chart, Curves, Gains, Histograms
from wizard.report.scales import Scale
from wizard.report.style import Style
from wizard.report.svg import FAINT, INK, LINE, MARGIN, RULE, WIDTH, Sheet, colour

_LEFT, _RIGHT = 48, WIDTH - 2 * MARGIN
_HEIGHT = 170
_DASHED = "4 3"


def chart_svg(chart: Chart, style: Style, *, is_file: bool = False) -> str:
    sheet = Sheet()
    sheet.paragraph(chart.title, bold=True)
    if isinstance(chart, Gains):
        draw_gains(sheet, chart, style)
    else:
        if len(chart.series) > 1:
            sheet.legend(chart.series)
        if isinstance(chart, Bars):
            draw_bars(sheet, chart, style)
        elif isinstance(chart, Curves):
            _draw_curves(sheet, chart, style)
        else:
            _draw_histograms(sheet, chart, style)
    return sheet.svg(chart.title, is_file=is_file)


class _Axes:
    """Draws them, and then places points between them."""

    def __init__(self, sheet: Sheet, across: Scale, up: Scale, least_tick: float = -math.inf) -> None:
        self._across, self._up = across, up
        self.top = sheet.y + LINE + 4
        self.bottom = self.top + _HEIGHT
        for tick in (tick for tick in up.ticks(7) if tick >= least_tick):
            sheet.line(_LEFT, self.y(tick), _RIGHT, self.y(tick), RULE)
            sheet.text(_LEFT - 5, self.y(tick) + 4, up.show(tick), FAINT, text_anchor="end")
        sheet.line(_LEFT, self.bottom, _RIGHT, self.bottom, FAINT)
        for tick in across.ticks(7):
            sheet.line(self.x(tick), self.bottom, self.x(tick), self.bottom + 4, FAINT)
            sheet.text(self.x(tick), self.bottom + 16, across.show(tick), FAINT, text_anchor="middle")
        sheet.y = self.bottom + 22

    def x(self, value: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * self._across.place(value)

    def y(self, value: float) -> float:
        return self.bottom - _HEIGHT * self._up.place(value)


def _draw_curves(sheet: Sheet, plot: Curves, style: Style) -> None:
    points = [point for line in plot.series.values() for point in line]
    across = Scale.of((x for x, _ in points), sizes=plot.axis == "size")
    axes = _Axes(sheet, across, Scale.of((y for _, y in points), from_zero=True))
    for place, name in plot.marks:
        sheet.line(axes.x(place), axes.top, axes.x(place), axes.bottom, FAINT, stroke_dasharray=_DASHED)
        sheet.text(axes.x(place), axes.top - 4, name, INK, text_anchor="middle", class_="mark")
    for index, line in enumerate(plot.series.values()):
        places = [(axes.x(x), axes.y(y)) for x, y in line]
        sheet.path(places, colour(index), stroke_width=1.6, class_="series")
        for x, y in places:
            sheet.shape("circle", cx=x, cy=y, r=2, fill=colour(index))
    if plot.marks and plot.axis == "size":
        sheet.paragraph(style.say("Dashed lines mark the cache sizes."), FAINT)


def _draw_histograms(sheet: Sheet, plot: Histograms, style: Style) -> None:
    starts = [start for buckets in plot.series.values() for start, _ in buckets]
    end = max([max(starts) + 1, *plot.maxima.values(), *(limit for limit, _ in plot.overflow.values())])
    across = Scale(max(min(starts), 1), end, True) if end > 60 else Scale(0, end, False)
    counts = [count for buckets in (*plot.series.values(), plot.overflow.values()) for _, count in buckets]
    axes = _Axes(sheet, across, Scale(0.5, max(*counts, 10), log=True), least_tick=1)
    for index, (name, buckets) in enumerate(plot.series.items()):
        sheet.path(_outline(buckets, axes), colour(index), stroke_width=1.2, opacity=0.8, class_="series")
        if name in plot.overflow:
            limit, count = plot.overflow[name]
            left, right, top = axes.x(limit), axes.x(max(limit, plot.maxima.get(name, limit))), axes.y(count)
            box = [(left, axes.bottom), (left, top), (right, top), (right, axes.bottom)]
            sheet.path(box, colour(index), stroke_width=1.4, stroke_dasharray=_DASHED)
        if name in plot.maxima:
            x, y = axes.x(plot.maxima[name]), axes.top - 12 + 5 * index
            sheet.line(x, y, x, axes.bottom, colour(index), stroke_width=0.6)
            sheet.path([(x - 5, y), (x + 5, y), (x, y + 9)], "none", fill=colour(index), class_="maximum")
    sheet.paragraph(style.say("The height is the count of samples, on a logarithmic axis."), FAINT)
    if plot.maxima:
        sheet.paragraph(style.say("A triangle marks the maximum."), FAINT)
    if plot.overflow:
        sheet.paragraph(style.say("A dashed box holds the samples beyond the histogram's range."), FAINT)


def _outline(buckets: Sequence[tuple[float, int]], axes: _Axes) -> list[tuple[float, float]]:
    """The tops of the bars as one line, so that several histograms can lie over each other."""
    tallest: dict[int, int] = {}  # by the column of pixels
    for start, count in buckets:
        left, right = math.floor(axes.x(start)), math.floor(axes.x(start + 1))
        for column in range(left, max(right, left + 1)):
            tallest[column] = max(count, tallest.get(column, 0))
    points: list[tuple[float, float]] = []
    for column, count in tallest.items():
        if column - 1 not in tallest:
            points.append((column, axes.bottom))
        if tallest.get(column - 1) != count:
            points.append((column, axes.y(count)))
        if tallest.get(column + 1) != count:
            points.append((column + 1, axes.y(count)))
        if column + 1 not in tallest:
            points.append((column + 1, axes.bottom))
    return points
