"""Draws blocks as lines of text."""

from __future__ import annotations

from collections.abc import Iterable

from wizard.model.results import Table
from wizard.report.blocks import Bars, Block, Code, Curves, Heading, Histograms, Items, LogPath, Paragraph
from wizard.report.terminal_plots import ASCII, Pen, curve_lines, histogram_lines, unicode_pen
from wizard.report.terminal_table import table_lines
from wizard.report.terminal_text import cells, clip, one_line, wrap
from wizard.values import replace

_FIGURES = (Table, Curves, Histograms, Bars)


class HeadingLine(str):
    """A screen colours a line by its type. Everywhere else it is plain text."""


class WarningLine(str):
    pass


def block_lines(blocks: Iterable[Block], width: int, *, unicode: bool) -> list[str]:
    pen = unicode_pen() if unicode else ASCII
    lines: list[str] = []
    previous: Block | None = None
    for block in blocks:
        drawn = _draw(block, max(width, 20), pen)
        if not drawn:
            continue
        stands_apart = isinstance(block, (Heading, *_FIGURES)) or isinstance(previous, _FIGURES)
        if lines and stands_apart and (isinstance(block, Heading) or not isinstance(previous, Heading)):
            lines.append("")
        lines += drawn
        previous = block
    return lines


def _draw(block: Block, width: int, pen: Pen) -> list[str]:
    if isinstance(block, Heading):
        title = clip(f"{pen.rule * 2} {one_line(block.text)}", width - 3) + " "
        return [HeadingLine(title + pen.rule * (width - cells(title)))]
    if isinstance(block, Paragraph):
        return wrap(one_line(block.text), width, "  ", "  ")
    if isinstance(block, LogPath):
        return [one_line(f"    log: {block.path}")]
    if isinstance(block, Items):
        bullet = "  ! " if block.warning else "  - "
        lines = [line for item in block.items for line in wrap(one_line(item), width, bullet, "    ")]
        return [WarningLine(line) for line in lines] if block.warning else lines
    if isinstance(block, Code):
        return [
            clip(f"    {pen.upright} {one_line(line)}".rstrip(), width) for line in block.text.split("\n")
        ]
    if isinstance(block, Table):
        return table_lines(_in_ascii(block) if pen is ASCII else block, width, pen.rule)
    if isinstance(block, Curves):
        return curve_lines(block, width, pen)
    if isinstance(block, Histograms):
        return histogram_lines(block, width, pen)
    if isinstance(block, Bars) and pen is not ASCII:  # a serial line has the table, and no bytes to spare
        from wizard.report.terminal_bars import bar_lines

        return bar_lines(block, width, pen)
    return []


def _in_ascii(table: Table) -> Table:
    rows = [[cell.replace("±", "+-") for cell in row] for row in table.rows]
    return replace(table, rows=rows, notes=[note.replace("±", "+-") for note in table.notes])
