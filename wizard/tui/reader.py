"""A page of text to scroll through and search: results, logs, patches and help."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from rich.cells import chop_cells

from wizard.report.terminal_text import FAINT, ChartLine, Ink, one_line
from wizard.tui.keys import MINOR, Key
from wizard.tui.lines import COLOURS, Line, Span, StyleName, cut, line
from wizard.tui.page import WHEEL_LINES, App, Page, out_of_view
from wizard.tui.prompts import Entry

Write = Callable[[int], Sequence[Line]]  # width to lines


def verbatim(texts: Iterable[str | Span], width: int) -> list[Line]:
    """Keeps spacing, and folds long lines so that nothing is hidden."""
    lines: list[Line] = []
    for span in line(*texts):
        text = one_line(span.text)
        pieces = [text] if text.isascii() and len(text) <= width else chop_cells(text, width)
        lines += [(Span(piece, span.style),) for piece in pieces]
    return lines


class Reader(Page):
    has_note = False

    def __init__(self, app: App, title: str, write: Write) -> None:
        super().__init__(app)
        self.title, self._write = title, write
        self._lines: Sequence[Line] = ()
        self._width = self._height = 0
        self._top = 0
        self._sought = ""
        self._found: int | None = None

    def rewrite(self) -> None:
        self._lines = self._write(self._width) if self._width else ()

    def corner(self) -> str:
        return out_of_view(self._top, self._height, len(self._lines))

    def body(self, width: int, height: int) -> Sequence[Line]:
        self._height = height
        if width != self._width:
            self._width = width
            self.rewrite()
        self._scroll(0)
        return [
            line(*(Span(span.text, "cursor") for span in spans)) if index == self._found else spans
            for index, spans in enumerate(self._lines[self._top : self._top + height], self._top)
        ]

    def keys(self) -> Sequence[Key]:
        is_long = len(self._lines) > self._height
        more, up, top, end, find = ("more", "up", "top", "end", "find") if is_long else [""] * 5
        return [
            Key("space pagedown", more, lambda: self._scroll(self._height - 1), "Next screenful"),
            Key("b pageup", up, lambda: self._scroll(1 - self._height), "Previous screenful", MINOR),
            Key("down j", "", lambda: self._scroll(1), "One line down"),
            Key("up k", "", lambda: self._scroll(-1), "One line up"),
            Key("g home", top, lambda: self._scroll(-len(self._lines)), "To the top", MINOR),
            Key("G end", end, lambda: self._scroll(len(self._lines)), "To the end", MINOR),
            *super().keys(),
            Key("/", find, self._ask_what, "Find text; Enter there again finds the next"),
        ]

    def scroll(self, x: int, y: int, turn: int) -> None:
        self._scroll(turn * WHEEL_LINES)

    def _scroll(self, lines: int) -> None:
        if self._width:
            self._top = max(0, min(self._top + lines, len(self._lines) - self._height))

    def _ask_what(self) -> None:
        self.app.ask(Entry("Find", self._sought, self._find))

    def _find(self, text: str) -> str | None:
        start = self._found + 1 if self._found is not None and text == self._sought else self._top
        self._sought, self._found = text, None
        for index in (*range(start, len(self._lines)), *range(min(start, len(self._lines)))) if text else ():
            if text.casefold() in "".join(span.text for span in self._lines[index]).casefold():
                self._found, self._top = index, max(0, index - 2)
                return None
        return "Not found." if text else None


class ReportReader(Reader):
    """Shows what `result_lines` or `comparison_lines` writes, with or without the details."""

    def __init__(self, app: App, title: str, report: Callable[..., list[str]]) -> None:
        def write(width: int) -> Sequence[Line]:
            texts = report(width, unicode=not app.look.serial, details=self._details)
            return report_lines(texts, width)

        super().__init__(app, title, write)
        self._details = False

    def toggle_details(self) -> None:
        self._details = not self._details
        self.rewrite()


def report_lines(texts: Iterable[str], width: int) -> list[Line]:
    """Colours a report's lines by their types."""
    from wizard.report.terminal import HeadingLine, WarningLine  # help pages need no tables or plots

    lines: list[Line] = []
    for text in texts:
        if isinstance(text, ChartLine):
            lines.append(cut([Span(part, _ink_style(ink)) for part, ink in text.parts], width))
        elif isinstance(text, HeadingLine):
            lines += verbatim([Span(text, "accent")], width)
        else:
            lines += verbatim([Span(text, "warn" if isinstance(text, WarningLine) else "")], width)
    return lines


def _ink_style(ink: Ink) -> StyleName:
    if ink is None:
        return ""
    return "muted" if ink == FAINT else COLOURS[ink % len(COLOURS)]
