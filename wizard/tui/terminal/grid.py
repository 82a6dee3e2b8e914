"""The cells that are wanted on the screen: drawn directly, or read from what Textual writes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import get_character_cell_size

from wizard.tui.terminal.look import Look

# A character and its SGR parameters. The right half of a wide character is "".
Cell = tuple[str, str]
Row = list[Cell]
BLANK: Cell = (" ", "")

_TOKEN = re.compile(r"\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|(\n)|([^\x00-\x1f]+)")
_MANY_COLOURS = re.compile(r"\b[34]8;(?:5;\d+|2;\d+;\d+;\d+)")
_DRAWING = re.compile("[ -~\\u2500-\\u259f\\u2800-\\u28ff]*")  # boxes, blocks and braille take one cell each
_MONOCHROME = frozenset({"1", "4", "7"})
_EIGHT_COLOURS = _MONOCHROME | {"2"} | {f"{ground}{colour}" for ground in "34" for colour in range(8)}
_LOOKALIKES = dict(zip("…µμ×–—‘’“”·─│°±", "~uux--''\"\".-|'~"))


@lru_cache(maxsize=256)
def marks_blanks(pen: str) -> bool:
    """Whether a space looks different in this pen: underline, reverse video or a background."""
    return any(code[0] in "47" for code in pen.split(";") if code)


@lru_cache(maxsize=256)
def _safe_pen(parameters: str, colour: bool) -> str:
    allowed = _EIGHT_COLOURS if colour else _MONOCHROME
    return ";".join(code for code in _MANY_COLOURS.sub("", parameters).split(";") if code in allowed)


def _folded(character: str) -> str:
    letter = unicodedata.normalize("NFD", character)[0]
    return letter if letter.isascii() else _LOOKALIKES.get(character, "?")


class Grid:
    """Textual writes only cursor moves, SGR, line feeds and text. All else is dropped here."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.rows: list[Row] = [[BLANK] * width for _ in range(height)]
        self._look = look
        self._x = self._y = 0
        self._pen = ""
        self._drawn: dict[int, Sequence[tuple[str, str]]] = {}  # by row, so that a tick fills only its own

    def draw(self, rows: Sequence[Sequence[tuple[str, str]]]) -> None:
        for y, (row, texts) in enumerate(zip(self.rows, rows)):
            if self._drawn.get(y) == texts:
                continue
            self._drawn[y] = texts
            row[:] = [BLANK] * len(row)
            self._x, self._y = 0, y
            for text, parameters in texts:
                self._pen = _safe_pen(parameters, self._look.colour)
                self._put(text)
        self._pen = ""

    def write(self, data: str) -> None:
        self._drawn.clear()
        for parameters, command, line_feed, text in _TOKEN.findall(data):
            if text:
                self._put(text)
            elif line_feed:
                self._x, self._y = 0, self._y + 1
            elif command == "m":
                self._pen = _safe_pen(parameters, self._look.colour)
            elif command == "H":
                row, _, column = parameters.partition(";")
                self._x, self._y = int(column or 1) - 1, int(row or 1) - 1

    def _put(self, text: str) -> None:
        pen = self._pen
        space = (" ", pen) if marks_blanks(pen) else BLANK
        characters = text if text.isascii() else self._one_per_cell(text)
        cells = [space if character == " " else (character, pen) for character in characters]
        if self._y < len(self.rows):
            row = self.rows[self._y]
            row[self._x : self._x + len(cells)] = cells[: max(0, len(row) - self._x)]
        self._x += len(cells)

    def _one_per_cell(self, text: str) -> Sequence[str]:
        if not self._look.serial and _DRAWING.fullmatch(text):
            return text
        cells: list[str] = []
        for character in text:
            width = get_character_cell_size(character)
            if self._look.serial:
                cells += _folded(character) * width
            elif width:
                cells += [character, ""][:width]
            elif cells and unicodedata.combining(character):
                cells[-1] += character
        return cells
