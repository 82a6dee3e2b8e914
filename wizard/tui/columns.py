"""Fits a list's labels, values and remarks into three columns, cutting them only where room is lacking."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from wizard.report.terminal_text import one_line
from wizard.tui.lines import crop, wrapped

GAP = 2
_LEAST_CROPPED = 12  # columns, below which a remark is left to the note


class Cells(NamedTuple):
    label: str
    value: str
    remark: str


class Columns:
    def __init__(self, rows: Sequence[Cells], width: int, usual_label_width: int) -> None:
        """Labels get more than the usual width where the other columns leave it."""
        self._width = width
        labels = [cell_len(row.label) for row in rows if row.value or row.remark]
        values = [cell_len(row.value) for row in rows if row.remark]
        remark = max((cell_len(row.remark) for row in rows), default=0)
        lone_value = max((cell_len(row.value) for row in rows if not row.remark), default=0)
        rest = max(max(values, default=0) + GAP + remark, lone_value)
        most = max(usual_label_width, width // 3, width - GAP - rest)
        self.value_at = min(max(labels, default=0), most, width * 2 // 3) + GAP
        # A value that is far longer than the others runs on alone, and moves no remark.
        room = width - self.value_at
        most = max(room // 3, room - GAP - remark)
        value = max((each for each in values if each <= most), default=0)
        self.remark_at = self.value_at + (value + GAP if value else 0)

    def fit(self, row: Cells, most: int | None) -> list[Cells]:
        """The row on at most that many lines."""
        if not (row.value or row.remark):
            return [Cells(label, "", "") for label in _fitted(row.label, self._width, most)]
        labels = _fitted(row.label, self.value_at - GAP, most)
        values = _fitted(row.value, self._width - self.value_at, most)
        runs_on = row.value and self.value_at + cell_len(row.value) + GAP > self.remark_at
        remarks = [""] * len(values) if runs_on else []
        room, lines_left = self._width - self.remark_at, None if most is None else most - len(remarks)
        if row.remark and lines_left != 0 and room >= min(_LEAST_CROPPED, cell_len(row.remark)):
            remarks += _fitted(row.remark, room, lines_left)
        return [Cells(*texts) for texts in zip_longest(labels, values, remarks, fillvalue="")]

    def share_out(self, rows: Sequence[Cells], height: int) -> list[int]:
        """The lines that each row gets. Spare ones go round, so that one long row cannot take them all."""
        wanted = [len(self.fit(row, None)) for row in rows]
        given, spare = [1] * len(rows), height - len(rows)
        while spare > 0 and given != wanted:
            short = [index for index in range(len(rows)) if given[index] < wanted[index]][:spare]
            for index in short:
                given[index] += 1
            spare -= len(short)
        return given


def _fitted(text: str, room: int, most: int | None) -> list[str]:
    text = one_line(text)
    if most == 1 or cell_len(text) <= room:
        return [crop(text, room)]
    return [crop(piece, room) for piece in wrapped(text, room, most)]
