"""Fits a table to a terminal. Words wrap or move to a legend; a figure is never cut."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from wizard.model.results import Table
from wizard.report.terminal_text import cells, one_line, pad, wrap

_FIGURE = re.compile(r"((?:>=|[<>~+-])?\d[\d.,]*(?:e[+-]?\d+)?[%xkKM]?|[-?]|n/a)((?: [^ ]{1,12}){0,3}|\*)")
_NUMBER_AND_WORD = re.compile(r"(?:\S+ +(?=[\d.]+,?$)|[\d.]+ +)?\S+")  # "yielders 50", "16 B"
_LEAST_NAME = 16
_INDENT = "  "
_GAP = 2
_HEADER_LINES = 3


def is_figures(column: Sequence[str]) -> bool:
    filled = [cell for cell in column if cell]
    return sum(bool(_FIGURE.fullmatch(cell)) for cell in filled) * 2 > len(filled)


@dataclass
class _Column:
    head: str
    given: list[str]
    figures: bool
    body: list[str] = field(init=False)  # a line feed parts a figure from the words below it
    width: int = field(init=False)

    def __post_init__(self) -> None:
        self.lay_out(stacked=False)

    def lay_out(self, *, stacked: bool) -> None:
        self.body = self.given
        if self.figures:
            split = [(m[1], m[2]) if (m := _FIGURE.fullmatch(cell)) else (cell, "") for cell in self.given]
            if stacked:
                self.body = [
                    f"{figure}\n{words[1:]}" if len(words) > 2 else figure + words for figure, words in split
                ]
            else:
                # A spread or a mark after a figure must not push its digits out of line.
                after = max(cells(suffix) for _, suffix in split)
                self.body = [figure + pad(suffix, after) for figure, suffix in split]
        self.width = max(cells(self.head), self.body_width)

    @property
    def body_width(self) -> int:
        return max((cells(line) for cell in self.body for line in cell.split("\n")), default=0)

    @property
    def least_width(self) -> int:
        if self.figures:
            return min(self.width, _wrapped_width(self.head, max(3, self.body_width)))
        return min(self.width, _LEAST_NAME)


def table_lines(table: Table, width: int, rule: str) -> list[str]:
    room = width - len(_INDENT)
    columns = _columns(table)
    _stack_if_it_helps(columns, room)
    legend = _narrow(columns, room)
    lines = wrap(one_line(table.title), width, _INDENT, _INDENT) if table.title else []
    for number, part in enumerate(_parts(columns, room)):
        if number:
            lines.append("")
        lines += _draw(part, rule)
    for note in [*legend, *table.notes]:
        lines += wrap(one_line(note), width, _INDENT, _INDENT * 2)
    return lines


def natural_width(table: Table) -> int:
    """With nothing wrapped, and each ± written in ASCII."""
    columns = _columns(table)
    return len(_INDENT) + _span(columns) + sum("±" in "".join(column.given) for column in columns)


def _columns(table: Table) -> list[_Column]:
    columns = []
    for index, column in enumerate(zip_longest(table.header, *table.rows, fillvalue="")):
        head, *body = map(one_line, column)
        columns.append(_Column(head, body, index > 0 and not table.is_text and is_figures(body)))
    return columns


def _span(columns: Sequence[_Column]) -> int:
    return sum(column.width + _GAP for column in columns) - _GAP


def _can_fit(columns: Sequence[_Column], room: int) -> bool:
    return sum(column.least_width + _GAP for column in columns) - _GAP <= room


def _stack_if_it_helps(columns: Sequence[_Column], room: int) -> None:
    """Spreads and verdicts go below their figures, if that keeps the table in one piece."""
    for stacked in (True, False):
        if not _can_fit(columns, room):
            for column in columns:
                column.lay_out(stacked=stacked)


def _narrow(columns: list[_Column], room: int) -> list[str]:
    """Narrows headings, then text, until the table fits. Returns the legend of headings that had to go."""
    if _span(columns) <= room:
        return []
    figures = [column for column in columns if column.figures]
    least = {id(column): max(3, column.body_width) for column in figures}
    narrowest = {id(column): column.least_width for column in figures}
    excess = _span(columns) - room
    while excess > 0 and (loose := [column for column in figures if column.width > narrowest[id(column)]]):
        widest_head = max(column.width for column in loose)
        for column in loose:
            if column.width == widest_head:
                column.width, excess = column.width - 1, excess - 1
    legend = []
    if not _can_fit(columns, room) and any(column.width > max(least[id(column)], 12) for column in figures):
        for number, column in enumerate(figures, 1):
            legend.append(f"[{number}] {column.head}")
            column.head, column.width = f"[{number}]", max(least[id(column)], len(f"[{number}]"))
    words = [column for column in columns if not column.figures]
    # Where the figures will be split over several parts anyway, names keep more room.
    floor = _LEAST_NAME if _can_fit(columns, room) else room // 3
    while words and _span(columns) > room and (widest := max(words, key=lambda c: c.width)).width > floor:
        widest.width = max(floor, min(room, widest.width - 1))
    return legend


def _wrapped_width(head: str, least: int) -> int:
    width = max([least, *(cells(word) for word in _NUMBER_AND_WORD.findall(head) if word.isascii())])
    while len(_wrap_name(head, width)) > _HEADER_LINES:
        width += 1
    return width


def _wrap_name(text: str, width: int, rest: str = "") -> list[str]:
    """It breaks after a comma if it can, and not between a number and its word."""
    if cells(text) <= width:
        return [text]
    indent = _INDENT if text.startswith(_INDENT) else ""
    rest = indent + rest
    lines: list[str] = []
    for part in re.split(r"(?<=,) +", text.strip()):
        for piece in [part] if cells(rest + part) <= width else _NUMBER_AND_WORD.findall(part):
            if lines and cells(f"{lines[-1]} {piece}") <= width:
                lines[-1] += f" {piece}"
            else:
                lines += wrap(piece, width, rest if lines else indent, rest)
    return lines


def _parts(columns: list[_Column], room: int) -> list[list[_Column]]:
    """Columns that still do not fit go on below, under the same row names."""
    parts = [columns[:2]]
    for column in columns[2:]:
        if _span([*parts[-1], column]) > room:
            parts.append(columns[:1])
        parts[-1].append(column)
    return parts


def _draw(columns: list[_Column], rule: str) -> list[str]:
    def line(texts: Sequence[str]) -> str:
        padded = (pad(text, column.width, right=column.figures) for column, text in zip(columns, texts))
        return (_INDENT + (" " * _GAP).join(padded)).rstrip()

    def fold(text: str, column: _Column, rest: str = "") -> list[str]:
        return [line for part in text.split("\n") for line in _wrap_name(part, column.width, rest)]

    heads = [fold(column.head, column)[::-1] for column in columns]
    lines = [line(texts) for texts in zip_longest(*heads, fillvalue="")][::-1]
    lines = [*lines, line([rule * column.width for column in columns])] if any(lines) else []
    for row in zip(*(column.body for column in columns)):
        folded = [fold(text, column, " ") for text, column in zip(row, columns)]
        lines += [line(texts) for texts in zip_longest(*folded, fillvalue="")]
    return lines
