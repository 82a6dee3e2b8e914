"""A page of rows with a cursor. Only the rows in view are drawn, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.cells import cell_len

from wizard.tui.lines import Line, Span, crop, line, one_line, padding, wrap
from wizard.tui.page import Key, Page

if TYPE_CHECKING:
    from wizard.tui.app import WizardApp


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    remark: str = ""
    help: str = ""
    mark: str = ""  # from `checkbox` or `radio`
    style: str = ""  # of the value
    remark_style: str = "muted"
    act: Callable[[], object] | None = None  # on Space
    key: str = ""  # for the page's own use
    is_heading: bool = False


def checkbox(is_on: bool) -> str:
    return "[x]" if is_on else "[ ]"


def radio(is_on: bool) -> str:
    return "(*)" if is_on else "( )"


class ListPage(Page):
    empty = "Nothing here."
    most_label_width = 26

    def __init__(self, app: WizardApp) -> None:
        super().__init__(app)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self._top = 0
        self._height = 1
        self._widths = (0, 0)

    def make_rows(self) -> Sequence[Row]:
        raise NotImplementedError

    @property
    def row(self) -> Row:
        return self.rows[self.cursor] if self.rows else Row("")

    def shown(self) -> None:
        self.reload()

    def reload(self) -> None:
        self.rows = self.make_rows()
        items = [row for row in self.rows if not row.is_heading]
        self._widths = (
            min(self.most_label_width, max((cell_len(_marked(row)) for row in items), default=0)),
            max((cell_len(row.value) for row in items if row.remark), default=0),
        )
        self.move_to(self.cursor)

    def move_to(self, index: int, direction: int = 1) -> None:
        index = max(0, min(index, len(self.rows) - 1))
        ahead, behind = range(index, len(self.rows)), range(min(index, len(self.rows) - 1), -1, -1)
        order = (ahead, behind) if direction > 0 else (behind, ahead)
        self.cursor = next((at for part in order for at in part if not self.rows[at].is_heading), 0)

    def act(self) -> None:
        if self.row.act:
            self.row.act()

    def keys(self) -> Sequence[Key]:
        def by(step: int) -> Callable[[], None]:
            return lambda: self.move_to(self.cursor + step, step)

        return [
            Key("down j tab", "", by(1), "Next row"),
            Key("up k shift+tab", "", by(-1), "Previous row"),
            Key("f pagedown", "", lambda: self._turn(1), "Next screenful"),
            Key("b pageup", "", lambda: self._turn(-1), "Previous screenful"),
            Key("g home", "", by(-len(self.rows)), "First row"),
            Key("G end", "", by(len(self.rows)), "Last row"),
            *super().keys(),
        ]

    def corner(self) -> str:
        return f"{self.cursor + 1}/{len(self.rows)}" if len(self.rows) > self._height else ""

    def body(self, width: int, height: int) -> Sequence[Line]:
        if not self.rows:
            return wrap(self.empty, width, "muted")
        self._height = height
        first = self.cursor - (self.cursor > 0 and self.rows[self.cursor - 1].is_heading)
        self._top = max(0, min(self._top, first, len(self.rows) - height), self.cursor - height + 1)
        in_view = range(self._top, min(self._top + height, len(self.rows)))
        return [self._draw(self.rows[index], width, index == self.cursor) for index in in_view]

    def note(self, width: int, height: int) -> Sequence[Line]:
        """What did not fit on the row, then its help."""
        row = self.row
        _, value, remark = self._cells(row, width)
        cropped = []
        if remark != one_line(row.remark):
            cropped = wrap(row.remark, width, row.remark_style.replace("muted", ""))
        elif value != one_line(row.value):
            cropped = wrap(row.value, width)
        if len(cropped) > height:
            return wrap(" ".join(spans[0].text for spans in cropped), width, cropped[0][0].style, height)
        return [*cropped, *wrap(row.help, width, most=height - len(cropped))]

    def help(self, width: int) -> Sequence[Line]:
        row = self.row
        texts = (f"{row.label}: {row.value}" if row.value else row.label, row.remark, row.help)
        return [spans for text, style in zip(texts, ("strong", "", "")) for spans in wrap(text, width, style)]

    def _turn(self, direction: int) -> None:
        self._top += direction * self._height
        self.move_to(self.cursor + direction * self._height, direction)

    def _cells(self, row: Row, width: int) -> tuple[str, str, str]:
        label_width, value_width = self._widths
        label = crop(_marked(row), label_width if row.value or row.remark else width - 2)
        room = width - label_width - 4
        value = crop(row.value, room)
        value_width = max(min(value_width, room // 3), cell_len(value))
        remark = crop(row.remark, room - value_width - 2 * bool(value_width))
        return label, value, remark if len(remark) > 8 or remark == row.remark else ""

    def _draw(self, row: Row, width: int, is_current: bool) -> Line:
        if row.is_heading:
            return line(Span(crop(row.label, width), "accent"))
        label, value, remark = self._cells(row, width)
        value_width = min(self._widths[1], (width - self._widths[0] - 4) // 3)
        return line(
            Span(self.app.look.glyph("❯ ", "> "), "key") if is_current else "  ",
            Span(label, "cursor" if is_current else ""),
            padding(label, self._widths[0]) + "  ",
            Span(value, row.style),
            padding(value, value_width) + "  " * bool(value_width or value),
            Span(remark, row.remark_style),
        )


def _marked(row: Row) -> str:
    return f"{row.mark} {row.label}" if row.mark else row.label
