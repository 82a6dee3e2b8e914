"""The cells of a plot. Where the pen has braille, a line is drawn with eight dots to a cell."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.report.terminal_text import Ink

Point = tuple[float, float]  # each from 0 to 1, from the bottom left
_NO_DOTS = 0x2800
_DOT_BITS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))  # by column, from the bottom up


class Canvas:
    def __init__(self, columns: int, rows: int) -> None:
        self._columns, self._rows = columns, rows
        self.cells: list[list[tuple[str, Ink]]] = [[(" ", None)] * columns for _ in range(rows)]

    def column_of(self, x: float) -> int:
        return round(x * (self._columns - 1))

    def put(self, column: int, y: float, character: str, ink: Ink) -> None:
        self.cells[round(y * (self._rows - 1))][column] = character, ink

    def upright(self, column: int, character: str, ink: Ink) -> None:
        for row in self.cells:
            row[column] = character, ink

    def trail(self, points: Sequence[Point], character: str, ink: Ink) -> None:
        """One character in each column between the points."""
        placed = [(self.column_of(x), y) for x, y in points]
        for (left, low), (right, high) in zip(placed, placed[1:]):
            for column in range(left + 1, right):
                self.put(column, low + (high - low) * (column - left) / (right - left), character, ink)

    def dotted(self, points: Sequence[Point], ink: Ink) -> None:
        """An unbroken line. Its ends lie in the middle of their cells, as the axes' figures do."""
        dots = [(0.5 + x * 2 * (self._columns - 1), 1.5 + y * 4 * (self._rows - 1)) for x, y in points]
        for (left, low), (right, high) in zip(dots, dots[1:] or dots):
            steps = 1 + int(max(abs(right - left), abs(high - low)))
            for step in range(steps + 1):
                share = step / steps
                self._dot(round(left + (right - left) * share), round(low + (high - low) * share), ink)

    def _dot(self, x: int, y: int, ink: Ink) -> None:
        row, column = self.cells[y // 4], x // 2
        row[column] = chr(max(_NO_DOTS, ord(row[column][0])) | _DOT_BITS[x % 2][y % 4]), ink
