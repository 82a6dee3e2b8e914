"""Draws curves and histograms with characters."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence

from wizard.report.blocks import Curves, Histograms
from wizard.report.scales import Scale
from wizard.report.terminal_canvas import Canvas
from wizard.report.terminal_text import FAINT, ChartLine, Ink, cells, one_line, wrap
from wizard.values import frozen, replace

_HEIGHT = 9
_MARGIN = 8
_STRIP_HEIGHT = 3
_MOST_SYMBOLS = 12  # on a line of dots


@frozen
class Pen:
    rule: str
    upright: str
    corner: str
    tick: str
    mark: str
    points: str
    trail: str
    levels: str  # a cell filled upwards, from empty to full
    widths: str  # and from the left, from the least to full
    slim: str  # leaves a gap to the row above
    has_braille: bool = False


ASCII = Pen("-", "|", "+", "+", ":", "*o+x#@%&", ".", " .:#", "#", "#")
_CONSOLE = Pen("─", "│", "└", "┬", ":", "•o+x#@%&", "·", " _▄█", "▌█", "■")
_FINE = replace(_CONSOLE, levels=" ▁▂▃▄▅▆▇█", widths="▏▎▍▌▋▊▉█", slim="▆", has_braille=True)


def unicode_pen() -> Pen:
    """The Linux console's own font has neither eighths of a block nor braille."""
    return _CONSOLE if os.environ.get("TERM") == "linux" else _FINE


def curve_lines(plot: Curves, width: int, pen: Pen, rows: int = _HEIGHT) -> list[str]:
    columns = max(width - _MARGIN - 2, 8)
    points = [point for line in plot.series.values() for point in line]
    across = Scale.of((x for x, _ in points), sizes=plot.axis == "size")
    up = Scale.of((y for _, y in points), from_zero=True)
    canvas = Canvas(columns, rows)
    marks = [(canvas.column_of(across.place(x)), name) for x, name in plot.marks]
    for column, _ in marks:
        canvas.upright(column, pen.mark, FAINT)
    placed = [[(across.place(x), up.place(y)) for x, y in line] for line in plot.series.values()]
    for ink, line in enumerate(placed):
        if pen.has_braille:
            canvas.dotted(line, ink)
        else:
            canvas.trail(line, pen.trail, ink)
    if len(placed) > 1 or not pen.has_braille:  # symbols tell lines apart where there is no colour
        for ink, (line, symbol) in reversed(list(enumerate(zip(placed, pen.points)))):
            for x, y in line[:: 1 + len(line) // _MOST_SYMBOLS] if pen.has_braille else line:
                canvas.put(canvas.column_of(x), y, symbol, ink)

    lines = wrap(one_line(plot.title), width, "  ", "  ")
    if marks:
        lines.append(_captions(marks, columns))
    for row in reversed(range(rows)):
        figure = "" if (rows - 1 - row) % 2 else up.show(up.value(row / (rows - 1)))
        lines.append(_plot_row(figure, canvas.cells[row], pen))
    return lines + _axis(across, columns, pen) + _legend(list(plot.series), width, pen)


def _plot_row(figure: str, drawn: Iterable[tuple[str, Ink]], pen: Pen) -> str:
    return ChartLine.of([(f"{figure:>{_MARGIN - 1}} {pen.upright}", FAINT), *drawn])


def _legend(names: Sequence[str], width: int, pen: Pen) -> list[str]:
    if len(names) < 2:
        return []
    keys = [f"{symbol} {one_line(name)}" for symbol, name in zip(pen.points, names)]
    indent = " " * (_MARGIN + 1)
    if cells("   ".join(keys)) + _MARGIN < width:
        return [ChartLine.of([(indent, None), *((f"{key}   ", ink) for ink, key in enumerate(keys))])]
    return [
        ChartLine.of([(text, ink)])
        for ink, key in enumerate(keys)
        for text in wrap(key, width, indent, indent + "  ")
    ]


def histogram_scale(plot: Histograms) -> Scale:
    starts = [start for buckets in plot.series.values() for start, _ in buckets]
    return (
        Scale(max(min(starts), 1), max(starts), True)
        if max(starts) > 60
        else Scale(0, max(starts) + 1, False)
    )


def histogram_lines(plot: Histograms, width: int, pen: Pen, rows: int = _STRIP_HEIGHT) -> list[str]:
    columns = max(width - _MARGIN - 2, 8)
    across = histogram_scale(plot)
    strips = {name: _binned(buckets, across, columns) for name, buckets in plot.series.items()}
    peak = max(max(strip) for strip in strips.values())
    steps = len(pen.levels) - 1
    lines = wrap(one_line(plot.title), width, "  ", "  ")
    for ink, (name, strip) in enumerate(strips.items()):
        limit, beyond = plot.overflow.get(name, (0, 0))
        total = sum(count for _, count in plot.series[name]) + beyond
        caption = f"{total:,} samples" + (f", {beyond:,} at {limit:g} {plot.unit} or more" if beyond else "")
        lines += wrap(one_line(f"{name}: {caption}" if name else caption), width, "  ", "    ")
        # A single sample is the whole point of a latency test, so it always shows.
        tall = rows * steps - 1
        heights = [1 + round(tall * math.log(n) / math.log(max(peak, 2))) if n else 0 for n in strip]
        for row in reversed(range(rows)):
            figure = {0: "1", rows - 1: across.show(peak)}.get(row, "")
            drawn = "".join(pen.levels[max(0, min(steps, height - row * steps))] for height in heights)
            lines.append(_plot_row(figure, [(drawn, ink)], pen))
    return lines + _axis(across, columns, pen)


def _binned(buckets: Sequence[tuple[float, int]], across: Scale, columns: int) -> list[int]:
    """A bucket wider than a column fills all of its columns."""
    strip = [0] * columns
    for start, count in buckets:
        first, last = (
            min(columns, max(0, round(across.place(x) * (columns - 1)))) for x in (start, start + 1)
        )
        for column in range(first, max(last, first + 1)):
            strip[column] += count
    return strip


def _axis(scale: Scale, columns: int, pen: Pen) -> list[str]:
    ticks = {round(scale.place(x) * (columns - 1)): scale.show(x) for x in scale.ticks(max(columns // 7, 2))}
    rule = "".join(pen.tick if column in ticks else pen.rule for column in range(columns))
    return [ChartLine.of([(" " * _MARGIN + pen.corner + rule, FAINT)]), _captions(ticks.items(), columns)]


def _captions(captions: Iterable[tuple[int, str]], columns: int) -> str:
    line = ""
    for column, text in captions:
        start = _MARGIN + 1 + min(column - (len(text) - 1) // 2, columns + 1 - len(text))
        if start > len(line):
            line = line.ljust(start) + text
    return line
