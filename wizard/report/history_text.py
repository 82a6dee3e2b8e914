"""A history as lines of text, with a sparkline for each figure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import median

from wizard.analysis.history import Figure, History
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.history import Names, change_blocks, headline, note_blocks
from wizard.report.style import Style, show_figure
from wizard.report.terminal import block_lines
from wizard.report.terminal_text import cells, clip, one_line, pad, wrap

_ASCII_HEIGHTS = "_.-~^"
_UNICODE_HEIGHTS = "▁▂▃▄▅▆▇█"
_RISE, _FALL, _LEFT_OUT, _ABSENT = "/", "\\", "?", " "
_LEAST_SPAN = 0.1  # of the level, so that a steady figure looks steady
_LONGEST_NAME = 28
_LONGEST_UNIT = 10
_GAP = "  "


def history_lines(
    history: History, width: int = 79, *, unicode: bool = False, details: bool = False
) -> list[str]:
    """The changes come last, where a small screen still shows them."""
    style = Style(details)
    names = Names(history, style)
    heights = _UNICODE_HEIGHTS if unicode else _ASCII_HEIGHTS
    rows = _Rows(history, names, width)
    lines = wrap(one_line(headline(history, names)), width)
    for suite, figures in names.suites.items():
        lines += ["", *block_lines([Heading(suite)], width, unicode=False)]
        for figure in figures:
            lines += rows.lines(figure, heights)
    blocks: list[Block] = [
        Paragraph(_legend(history, rows.columns, heights)),
        *change_blocks(history, names, style),
        Heading("Notes"),
        *note_blocks(history, style),
    ]
    return [*lines, "", *block_lines(blocks, width, unicode=False)]


class _Rows:
    """All figures share their columns, so that a run is at the same place in each."""

    def __init__(self, history: History, names: Names, width: int) -> None:
        self._names, self._width, self._run_count = names, width, len(history.runs)
        longest = max(cells(one_line(names.in_suite(figure))) for figure in history.figures)
        self._name_width = min(longest, _LONGEST_NAME, width // 3)
        self._value_width = max(len(show_figure(figure.metric.value)) for figure in history.figures)
        unit_width = max(cells(_unit(figure)) for figure in history.figures)
        room = width - 3 * len(_GAP) - self._name_width - self._value_width - 1 - unit_width
        self.columns = max(1, min(self._run_count, room))

    def lines(self, figure: Figure, heights: str) -> list[str]:
        name = one_line(self._names.in_suite(figure))
        above = []
        if cells(name) > self._name_width:
            above, name = wrap(name, self._width, _GAP, _GAP), ""
        latest = f"{show_figure(figure.metric.value):>{self._value_width}} {_unit(figure)}"
        line = sparkline(figure, self._run_count, self.columns, heights)
        return [*above, _GAP.join(["", pad(name, self._name_width), line, latest]).rstrip()]


def _unit(figure: Figure) -> str:
    return clip(one_line(figure.metric.unit), _LONGEST_UNIT)


def sparkline(figure: Figure, run_count: int, columns: int, heights: str) -> str:
    """Where runs outnumber the columns, each column has the median of its runs."""

    def column_of(run: int) -> int:
        return run * columns // run_count

    by_column: dict[int, list[float]] = {}
    for point in figure.counted:
        by_column.setdefault(column_of(point.run), []).append(point.metric.value)
    line = [_ABSENT] * columns
    for point in figure.series.points:
        line[column_of(point.run)] = _LEFT_OUT
    values = [median(found) for found in by_column.values()]
    for column, share in zip(by_column, _shares(values)):
        line[column] = heights[min(int(share * len(heights)), len(heights) - 1)]
    for step in figure.steps:
        _, run = figure.runs_around(step)
        line[column_of(run)] = _RISE if step.after > step.before else _FALL
    return "".join(line)


def _shares(values: Sequence[float]) -> Iterator[float]:
    """From 0 for the lowest to 1 for the highest."""
    if values:
        middle = min(values) / 2 + max(values) / 2
        half_span = max(max(values) - middle, _LEAST_SPAN / 2 * abs(middle)) or 1
        yield from (max(0, 0.5 + (value - middle) / half_span / 2) for value in values)


def _legend(history: History, columns: int, heights: str) -> str:
    parts = [f"Oldest first, {heights[0]} low to {heights[-1]} high, then the newest value"]
    if columns < len(history.runs):
        parts.append(f"about {len(history.runs) / columns:.3g} runs a column")
    if history.change_points:
        parts.append(f"{_RISE} {_FALL} a change")
    if any(len(figure.counted) < len(figure.series.points) for figure in history.figures):
        parts.append(f"{_LEFT_OUT} does not count")
    return "; ".join(parts) + "."
