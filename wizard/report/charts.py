"""Draws plots as inline SVG, with pygal. The page's own stylesheet colours them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import pygal
from pygal.style import Style as ChartStyle

from wizard.report.blocks import Bars, Curves, Histograms
from wizard.report.scales import Scale
from wizard.report.terminal_plots import histogram_scale
from wizard.report.terminal_text import one_line

# Narrow, so that its text can still be read when a phone shrinks it.
_WIDTH = 440
_HEIGHT = 280
_LONGEST_LABEL = 26
_UNWANTED = ("defs", "desc", "script", "title")


def _chart(kind: Any, **options: Any) -> Any:
    style = ChartStyle(label_font_size=12, major_label_font_size=12)
    options.setdefault("height", _HEIGHT)
    return kind(
        width=_WIDTH, js=[], css=[], style=style, show_legend=False, margin=12, truncate_label=-1, **options
    )


def _ticks(scale: Scale, most: int) -> list[dict[str, Any]]:
    return [{"value": scale.place(tick), "label": scale.show(tick)} for tick in scale.ticks(most)]


def _unit_square(across: Scale, up: Scale, **options: Any) -> Any:
    """pygal has no logarithmic x axis, so points are placed by our own scales."""
    chart = _chart(pygal.XY, xrange=(0, 1), range=(0, 1.06), show_x_guides=False, **options)
    chart.x_labels, chart.y_labels = _ticks(across, 7), _ticks(up, 7)
    return chart


def curves_svg(plot: Curves) -> str:
    points = [point for line in plot.series.values() for point in line]
    across = Scale.of((x for x, _ in points), sizes=plot.axis == "size")
    up = Scale.of((y for _, y in points), from_zero=True)
    chart = _unit_square(across, up, margin_top=24, dots_size=2.2, print_labels=True)
    for line in plot.series.values():
        chart.add("", [(across.place(x), up.place(y)) for x, y in line])
    for size, name in plot.marks:
        chart.add(
            "",
            [(across.place(size), 0), {"value": (across.place(size), 1.06), "label": name}],
            dots_size=0.01,
        )
    return _inline(chart, marks_from=len(plot.series))


def histograms_svg(plot: Histograms) -> str:
    across = histogram_scale(plot)
    peak = max(count for buckets in plot.series.values() for _, count in buckets)
    up = Scale(0.5, max(peak, 10), log=True)
    chart = _unit_square(across, up, show_dots=False)
    chart.y_labels = [tick for tick in chart.y_labels if tick["label"] != "0.5"]
    for buckets in plot.series.values():
        chart.add("", _outline(buckets, across, up))
    return _inline(chart)


def _outline(buckets: Sequence[tuple[float, int]], across: Scale, up: Scale) -> list[tuple[float, float]]:
    """The tops of the bars as one line, so that several histograms can lie over each other."""
    tallest: dict[tuple[int, int], int] = {}  # by the pixels that a bucket covers
    for start, count in buckets:
        left, right = (min(_WIDTH, math.floor(across.place(x) * _WIDTH)) for x in (start, start + 1))
        span = (left, max(right, left + 1))
        tallest[span] = max(count, tallest.get(span, 0))
    points: list[tuple[float, float]] = []
    for (left, right), count in tallest.items():
        if points and points[-1][0] >= left / _WIDTH:
            points.pop()
        else:
            points.append((left / _WIDTH, 0))
        points += [(left / _WIDTH, up.place(count)), (right / _WIDTH, up.place(count)), (right / _WIDTH, 0)]
    return points


def bars_svg(plot: Bars) -> str:
    cells = [cell for column in plot.series.values() for cell in column if cell]
    top = max(most for _, _, most in cells)
    # A logarithmic axis starts below the smallest bar, which would otherwise have no length.
    scale = Scale(min(cells)[0] / 2, top, True) if plot.is_wide else Scale(0, top, False)
    height = 50 + len(plot.rows) * (10 + 12 * len(plot.series))
    chart = _chart(pygal.HorizontalBar, height=height, range=(0, 1.02))
    chart.x_labels = [_shortened(one_line(row)) for row in reversed(plot.rows)]
    chart.y_labels = _ticks(scale, 5)
    for column in plot.series.values():
        chart.add("", [cell and _bar(*map(scale.place, cell)) for cell in reversed(column)])
    return _inline(chart)


def _shortened(name: str) -> str:
    """Names that start alike differ at the end, so the middle goes."""
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _bar(value: float, least: float, most: float) -> dict[str, Any]:
    return {"value": value, "ci": {"low": least, "high": most}} if least < most else {"value": value}


def _inline(chart: Any, *, marks_from: int = 1000) -> str:
    """Only the drawing: no script, link or identifier that the page would have to share."""
    svg = ElementTree.fromstring(chart.render())
    for element in list(svg.iter()):
        element.tag = element.tag.rpartition("}")[2]
        element.attrib.pop("id", None)
        element[:] = [child for child in element if child.tag.rpartition("}")[2] not in _UNWANTED]
        for word in element.get("class", "").split():
            if word.startswith("serie-"):
                index = int(word.removeprefix("serie-"))
                element.set("class", "mark" if index >= marks_from else f"series colour-{index}")
    return ElementTree.tostring(svg, encoding="unicode")
