"""Where a page's parts go on the screen, and how each style looks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from wizard.tui.lines import Line, Span, StyleName, cut
from wizard.tui.terminal.look import Look

# SGR parameters. Only the eight ANSI colours: minicom and GNU screen misread the rest, and these follow
# the user's theme.
PENS: Mapping[StyleName, str] = {
    "": "",
    "strong": "1",
    "muted": "2",
    "accent": "1;36",
    "good": "32",
    "warn": "33",
    "bad": "1;31",
    "cursor": "7;36",
    "key": "36",
    "brand": "1;7;36",
    "rule": "34",
    "cyan": "36",
    "yellow": "33",
    "green": "32",
    "magenta": "35",
    "blue": "34",
    "red": "31",
}
_WIDE, _TALL = 100, 32
_SERIAL_RULE = "--------"


class Parts(NamedTuple):
    """Those of the screen, from the top. The others may tell of the body, so they are drawn after it."""

    title: Callable[[], Line]
    head: Sequence[Line]
    body: Callable[[int], Sequence[Line]]  # of that height
    corner: Callable[[], str]
    note_height: int  # the least
    note: Callable[[int], Sequence[Line]]  # which may take that many rows more: the body left them empty
    keys: Callable[[], Line]


class Layout:
    """On a serial line every byte counts: no margins, and no rule that a blank line can stand for."""

    def __init__(self, size: tuple[int, int], look: Look) -> None:
        self.size = self._columns, self._rows = size
        self._is_serial = look.serial
        side = 3 if self._columns >= _WIDE else 1
        self.left, right = (0, 1) if look.serial else (side, side)
        self._is_tall = self._rows >= _TALL and not look.serial
        self.width = max(1, self._columns - self.left - right)
        self.note_height = 4 if self._is_tall else 2
        self.body_top = 0  # on the last screen
        self._body: dict[int, tuple[Line, Line]] = {}  # by row: as it was given, and as it was placed

    def screen(self, parts: Parts) -> list[Line]:
        """One line for each row, none of them wider than the screen."""
        margin: list[Line] = [()] if self._is_tall else []
        above = [() if self._is_serial else self._rule(""), *margin, *map(self._placed, parts.head)]
        self.body_top = len(margin) + 1 + len(above)
        room = max(1, self._rows - self.body_top - parts.note_height - 2 - len(margin))
        body = parts.body(room)
        note = parts.note(max(0, room - len(body)))
        body = filled(body, room + parts.note_height - len(note))
        placed = [self._placed_in_body(y, spans) for y, spans in enumerate(body)]
        below = [self._rule(parts.corner()), *map(self._placed, note)]
        title, keys = self._placed(parts.title()), self._placed(parts.keys())
        return filled([*margin, title, *above, *placed, *below, keys, *margin], self._rows)

    def _rule(self, words: str) -> Line:
        if self._is_serial:
            return cut([Span(f"{_SERIAL_RULE} {words}")], self.width)
        words = words and f" {words} "
        before = Span("─" * (self._columns - len(words) - self.left), "rule")
        return cut([before, Span(words, "key"), Span("─" * self.left, "rule")], self._columns)

    def _placed_in_body(self, y: int, spans: Line) -> Line:
        """A tick changes no row of the body, and so measures none."""
        if y not in self._body or self._body[y][0] != spans:
            self._body[y] = spans[:], self._placed(spans)
        return self._body[y][1]

    def _placed(self, spans: Line) -> Line:
        return cut([Span(" " * self.left), *spans], self.left + self.width)


def filled(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly that many."""
    return [*lines[:height], *[()] * (height - len(lines))]
