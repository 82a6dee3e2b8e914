"""Draws bars and sparklines with block characters."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wizard.report.blocks import Bars
from wizard.report.style import Style
from wizard.report.terminal_plots import Pen
from wizard.report.terminal_text import FAINT, ChartLine, Ink, cells, one_line, pad, wrap

_LEAST_BAR, _MOST_BAR = 10, 100
_LEAST_SPARK_SPAN = 0.1  # of the largest value, so that mere noise does not look like a trend


def bar(share: float, width: int, marks: str) -> str:
    """`marks` fill a cell from the least to full. A share above nothing always shows."""
    if share <= 0:
        return ""
    steps = len(marks)
    whole, part = divmod(max(1, round(min(1, share) * width * steps)), steps)
    return marks[-1] * whole + (marks[part - 1] if part else "")


def bar_shares(values: Sequence[float], *, log: bool) -> list[float]:
    """Of the longest bar. A log scale starts at the power of ten below the least value."""
    if log:
        start = math.ceil(math.log10(min(values))) - 1
        values = [math.log10(value) - start for value in values]
    most = max(values)
    return [value / most if most > 0 else 0 for value in values]


def sparkline(values: Sequence[float], pen: Pen) -> str:
    low, high, marks = min(values), max(values), pen.levels[1:7]  # the tallest would touch the row above
    span = max(high - low, _LEAST_SPARK_SPAN * abs(high)) or 1
    middle = low / 2 + high / 2
    places = (max(0, min(1, 0.5 + (value - middle) / span)) for value in values)
    return "".join(marks[round(place * (len(marks) - 1))] for place in places)


def bar_lines(plot: Bars, width: int, pen: Pen) -> list[str]:
    """Each bar is named, so that colour is never needed. A faint tail reaches to the largest repeat."""
    found = [
        (number, ink, one_line(name), cell)
        for number in range(len(plot.rows))
        for ink, (name, column) in enumerate(plot.series.items())
        if (cell := column[number])
    ]
    if not found:
        return []
    values, tops = [cell[0] for *_, cell in found], [max(cell) for *_, cell in found]
    is_log = min(values) > 0 and plot.is_wide
    shares = bar_shares([*values, *tops], log=is_log)
    figures = [plot.texts.get(value, text) for value, text in zip(values, Style().figures(values))]
    rows = [one_line(row) for row in plot.rows]
    row_width, figure_width = max(map(cells, rows)), max(map(len, figures))
    name_width = max(cells(name) for _, _, name, _ in found) if len(plot.series) > 1 else 0
    beside_rows = (name_width + 2 if name_width else 0) + figure_width + 3
    rows_stand_above = width - beside_rows - row_width - 2 < _LEAST_BAR
    row_width = 0 if rows_stand_above else row_width
    room = min(_MOST_BAR, width - beside_rows - row_width - 2)
    if room < 1:
        return []

    marks = pen.widths if len(plot.series) > 1 else pen.slim  # full bars of one colour would merge
    lines = wrap(one_line(plot.title) + (" (log scale)" if is_log else ""), width, "  ", "  ")
    for index, (number, ink, name, _) in enumerate(found):
        row = rows[number] if index == 0 or found[index - 1][0] != number else ""
        if row and rows_stand_above:
            lines += wrap(row, width, "  ", "  ")
        drawn = bar(shares[index], room, marks)
        tail = pen.rule * (round(shares[len(found) + index] * room) - len(drawn))
        parts: list[tuple[str, Ink]] = [
            (f"  {'' if rows_stand_above else pad(row, row_width)}  ", None),
            (pad(name, name_width) + "  " if name_width else "", ink),
            (f"{figures[index]:>{figure_width}} ", None),
        ]
        lines.append(ChartLine.of([*parts, (drawn, ink), (tail, FAINT)]))
    return lines
