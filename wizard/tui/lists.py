"""A page of rows with a cursor. Only the rows in view are drawn, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from wizard.report.terminal_text import one_line
from wizard.tui.columns import Cells, Columns
from wizard.tui.keys import MINOR, Key
from wizard.tui.lines import Line, Span, StyleName, crop, line, width_of, wrap
from wizard.tui.page import WHEEL_LINES, App, Page, out_of_view
from wizard.values import frozen

_POINTER_WIDTH = 2
# On a serial line a move may cost 300 bytes, for two highlights and the note.
_SERIAL_HIGHLIGHT, _SERIAL_MOVE_TEXT, _SERIAL_NOTE_LINES = 36, 255, 3


@frozen
class Row:
    label: str
    value: str = ""
    remark: str = ""
    help: str = ""
    mark: str = ""  # from `checkbox` or `radio`
    style: StyleName = ""  # of the value
    remark_style: StyleName = "muted"
    act: Callable[[], object] | None = None  # on Space
    key: str = ""  # for the page's own use
    is_heading: bool = False


def checkbox(is_on: bool) -> str:
    return "[x]" if is_on else "[ ]"


def radio(is_on: bool) -> str:
    return "(*)" if is_on else "( )"


class ListPage(Page):
    empty = "Nothing here."
    most_label_width = 26  # where the other columns need the rest

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self._top = 0
        self._height = 1
        self._cells: Sequence[Cells] = ()
        self._columns = Columns((), 0, 0)
        self._fitted_for = (0, 0)  # width and height
        self._lines_of: Sequence[int] = ()  # by row, where all rows are in view
        self._row_at: list[int] = []  # by line of the body

    def make_rows(self) -> Sequence[Row]:
        raise NotImplementedError

    @property
    def row(self) -> Row:
        return self.rows[self.cursor] if self.rows else Row("")

    def shown(self) -> None:
        self.reload()

    def reload(self) -> None:
        self.rows = self.make_rows()
        self._fitted_for = (0, 0)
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

        down, up, first, last = ("down", "up", "first", "last") if len(self.rows) > self._height else [""] * 4
        return [
            Key("down j tab", "", by(1), "Next row"),
            Key("up k shift+tab", "", by(-1), "Previous row"),
            Key("f pagedown", down, lambda: self._turn(1), "Next screenful", MINOR),
            Key("b pageup", up, lambda: self._turn(-1), "Previous screenful", MINOR),
            Key("g home", first, by(-len(self.rows)), "First row", MINOR),
            Key("G end", last, by(len(self.rows)), "Last row", MINOR),
            *super().keys(),
        ]

    def click(self, x: int, y: int) -> str | None:
        """A click goes to a row. On its mark, or on the current row, it does what Space or Right would."""
        if not (self.rows and 0 <= y < len(self._row_at)) or self.rows[self._row_at[y]].is_heading:
            return None
        was_current, self.cursor = self.cursor == self._row_at[y], self._row_at[y]
        if 0 <= x - _POINTER_WIDTH < len(self.row.mark):
            return "space"
        if not was_current:
            return None
        has_right = any("right" in key.names.split() for key in self.keys())
        return "right" if has_right else "space"

    def scroll(self, x: int, y: int, turn: int) -> None:
        lines = turn * (WHEEL_LINES if len(self.rows) > self._height else 1)
        self._top += lines
        self.move_to(self.cursor + lines, turn)

    def corner(self) -> str:
        return out_of_view(self._top, self._height, len(self.rows))

    def body(self, width: int, height: int) -> Sequence[Line]:
        self._height = height
        first = self.cursor - 1 if self.cursor > 0 and self.rows[self.cursor - 1].is_heading else self.cursor
        self._top = max(0, min(self._top, first, len(self.rows) - height), self.cursor - height + 1)
        if not self.rows:
            return wrap(self.empty, width, "muted")
        self._fit(width)
        in_view = range(self._top, min(self._top + height, len(self.rows)))
        drawn = [(index, spans) for index in in_view for spans in self._draw(index)]
        self._row_at = [index for index, _ in drawn]
        return [spans for _, spans in drawn]

    def note(self, width: int, height: int) -> Sequence[Line]:
        if not self.rows:
            return ()
        self._fit(width)
        lines = self._note_of(self.cursor, width, height)
        if self.app.look.serial and len(lines) >= _SERIAL_NOTE_LINES:
            highlight = min(
                _SERIAL_HIGHLIGHT, max(cell_len(self._fitted(at)[0].label) for at in self._row_at)
            )
            *whole, (last, *_) = lines
            room = _SERIAL_MOVE_TEXT - 2 * highlight - sum(map(width_of, whole))
            return [*whole, line(Span(crop(last.text, room), last.style))]
        return lines

    def note_height(self, width: int, most: int) -> int:
        """That of the longest note, so that nothing jumps as the cursor moves."""
        most = min(most, _SERIAL_NOTE_LINES) if self.app.look.serial else most
        others = (len(self._note_of(index, width, most)) for index in range(len(self.rows)))
        return max([super().note_height(width, most), *others])

    def help(self, width: int) -> Sequence[Line]:
        row = self.row
        title = f"{row.label}: {row.value}" if row.value else row.label
        return [*wrap(title, width, "strong"), *wrap(row.remark, width), *wrap(row.help, width)]

    def _turn(self, direction: int) -> None:
        self._top += direction * self._height
        self.move_to(self.cursor + direction * self._height, direction)

    def _fit(self, width: int) -> None:
        if self._fitted_for == (width, self._height):
            return
        if self._fitted_for[0] != width:
            self._cells = [Cells(_marked(row), row.value, row.remark) for row in self.rows]
            self._columns = Columns(self._cells, width - _POINTER_WIDTH, self.most_label_width)
        has_spare_lines = len(self.rows) < self._height
        self._lines_of = self._columns.share_out(self._cells, self._height) if has_spare_lines else ()
        self._fitted_for = (width, self._height)

    def _fitted(self, index: int) -> list[Cells]:
        return self._columns.fit(self._cells[index], self._lines_of[index] if self._lines_of else 1)

    def _note_of(self, index: int, width: int, height: int) -> list[Line]:
        """What did not fit on the row, then its help."""
        row = self.rows[index]
        shown = Cells(*map("".join, zip(*self._fitted(index))))
        styles: list[StyleName] = ["", "", "" if row.remark_style == "muted" else row.remark_style]
        lines: list[Line] = []
        for whole, part, style in reversed(list(zip(self._cells[index], shown, styles))):
            if _letters(whole) != _letters(part):
                lines += wrap(whole, width, style, height - len(lines))
        return [*lines, *wrap(row.help, width, most=height - len(lines))]

    def _draw(self, index: int) -> list[Line]:
        row, look, columns = self.rows[index], self.app.look, self._columns
        if row.is_heading:
            return [line(Span(cells.label, "accent")) for cells in self._fitted(index)]
        # Bold on every value would be a tenth of a page's bytes.
        value_style = "" if look.serial and row.style == "strong" else row.style
        lines: list[Line] = []
        for label, value, remark in self._fitted(index):
            spans = line(" " * _POINTER_WIDTH, label)
            if index == self.cursor and not lines:
                lit = label[:_SERIAL_HIGHLIGHT] if look.serial else label
                spans = line(Span(look.glyph("❯ ", "> "), "key"), Span(lit, "cursor"), label[len(lit) :])
            for column, span in (
                (columns.value_at, Span(value, value_style)),
                (columns.remark_at, Span(remark, row.remark_style)),
            ):
                if span.text:
                    spans += line(" " * (_POINTER_WIDTH + column - width_of(spans)), span)
            lines.append(spans)
        return lines


def _letters(text: str) -> str:
    return "".join(one_line(text).split())


def _marked(row: Row) -> str:
    return f"{row.mark} {row.label}" if row.mark else row.label
