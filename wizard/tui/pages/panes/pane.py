"""A titled box whose lines are kept until what it shows has changed."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.tui.layout import filled
from wizard.tui.lines import Line, Span, crop, cut, line, width_of, wrap

_FRAME_COLUMNS, FRAME_ROWS = 4, 2


class Pane:
    """It shows the end of its content, or `back` lines before that."""

    title = ""

    def __init__(self) -> None:
        self.back = 0
        self.footer = ""
        self._boxed: list[Line] = []
        self._size: tuple[int, int] | None = None

    def content(self, width: int, height: int) -> Sequence[Line]:
        raise NotImplementedError

    def changed(self) -> None:
        self._size = None

    def scroll(self, lines: int) -> None:
        self.back = max(0, self.back - lines)
        self.changed()

    def click(self, row: int) -> None:
        """On that line of its content."""

    def box(self, width: int, height: int) -> list[Line]:
        if self._size != (width, height):
            self._size, inner = (width, height), width - _FRAME_COLUMNS
            lines = filled(self.content(inner, height - FRAME_ROWS), height - FRAME_ROWS)
            self._boxed = [
                _edge("╭", Span(self.title, "accent"), "╮", width),
                *(_walled(cut(spans, inner), inner) for spans in lines),
                _edge("╰", Span(self.footer, "muted"), "╯", width),
            ]
        return self._boxed

    def window(self, lines: Sequence[Line], height: int) -> Sequence[Line]:
        """The part of them that is in view."""
        self.back = min(self.back, max(0, len(lines) - height))
        top = max(0, len(lines) - height - self.back)
        self.footer = f"{self.back:,} more below" if self.back else "more above" if top else ""
        return lines[top : top + height]


def waiting(text: str, width: int) -> list[Line]:
    return wrap(text, width, "muted")


def _edge(left: str, words: Span, right: str, width: int) -> Line:
    text = words.text and f" {crop(words.text, width - 6)} "
    start = line(Span(f"{left}─", "rule"), Span(text, words.style))
    return [*start, Span("─" * (width - 1 - width_of(start)) + right, "rule")]


def _walled(spans: Line, width: int) -> Line:
    return [Span("│ ", "rule"), *spans, Span(" " * (width - width_of(spans))), Span(" │", "rule")]
