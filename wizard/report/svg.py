"""A sheet to draw a chart on. It carries its own colours and paper, so it reads the same on any page."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from wizard.report.terminal_text import cells, one_line, wrap

WIDTH = 440  # narrow, so that its text can still be read when a phone shrinks it
MARGIN = 10
LINE = 15
INK, FAINT, RULE, PAPER = "#1c2128", "#59636e", "#d1d9e0", "#fff"
# Told apart with the common kinds of colour blindness too.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#444", "#b5a900")
_CELL = 6.9  # the reader's font is unknown, so this allows for a wide one
_FILE_SCALE = 1.25


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def text_width(text: str) -> float:
    return cells(one_line(text)) * _CELL


class Sheet:
    """It is filled from the top, and `y` is where the free part begins."""

    def __init__(self) -> None:
        self.y: float = MARGIN / 2
        self._parts: list[str] = []

    def shape(self, tag: str, **attributes: float | str) -> None:
        self._parts.append(f"<{tag}{_attributes(attributes)}/>")

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: str, **more: float | str) -> None:
        self.shape("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)

    def path(self, points: Iterable[tuple[float, float]], stroke: str, **more: float | str) -> None:
        places = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.shape("polyline", **{"points": places, "fill": "none", "stroke": stroke, **more})

    def text(self, x: float, y: float, text: str, fill: str = INK, **more: float | str) -> None:
        words = _escaped(text)
        self._parts.append(f"<text{_attributes({'x': x, 'y': y, 'fill': fill, **more})}>{words}</text>")

    def paragraph(
        self, text: str, fill: str = INK, left: float = MARGIN, *, bold: bool = False, centred: bool = False
    ) -> None:
        """Wrapped, so that no name is ever cut."""
        room = (WIDTH - MARGIN - left) / _CELL / (1.1 if bold else 1)
        look = {"font_weight": "bold"} if bold else {}
        if centred:
            left, look["text_anchor"] = WIDTH / 2, "middle"
        for line in wrap(one_line(text), max(2, int(room))) if text else ():
            self.y += LINE
            self.text(left, self.y - 3, line, fill, **look)

    def legend(self, names: Iterable[str]) -> None:
        x: float = WIDTH
        for index, name in enumerate(names):
            needed = 14 + text_width(name)
            if x + needed > WIDTH - MARGIN:
                x = MARGIN
            else:
                self.y -= LINE
            self.shape("rect", x=x, y=self.y + 3, width=10, height=10, fill=colour(index))
            self.paragraph(name or "-", left=x + 14)
            x += needed + 16

    def svg(self, title: str, *, is_file: bool) -> str:
        height = round(self.y + MARGIN)
        outer: dict[str, float | str] = {"viewBox": f"0 0 {WIDTH} {height}", "role": "img"}
        outer.update(font_family="system-ui, sans-serif", font_size=12, aria_label=title)
        if is_file:
            outer.update(xmlns="http://www.w3.org/2000/svg")
            outer.update(width=round(WIDTH * _FILE_SCALE), height=round(height * _FILE_SCALE))
        paper = f'<rect width="{WIDTH}" height="{height}" rx="6" fill="{PAPER}"/>'
        return "\n".join([f"<svg{_attributes(outer)}>", paper, *self._parts, "</svg>"])


def _escaped(text: str) -> str:
    """XML has no way to write control characters, or the last two of the basic plane."""
    return escape(one_line(text)).replace("\ufffe", "").replace("\uffff", "")


def _attributes(values: dict[str, float | str]) -> str:
    """An underscore stands for a dash, and one at the end for nothing, as in `class_`."""
    pairs = []
    for name, value in values.items():
        shown = _escaped(value) if isinstance(value, str) else f"{round(value, 1):g}"
        pairs.append(f' {name.rstrip("_").replace("_", "-")}="{shown}"')
    return "".join(pairs)
