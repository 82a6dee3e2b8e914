"""The screens as a Textual app. It takes over from the direct view, whose last frame it draws first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import Any, cast

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip

from wizard.tui.app import WizardApp
from wizard.tui.layout import PENS
from wizard.tui.lines import Line, StyleName
from wizard.tui.terminal.terminal import Terminal


class _Frame(Screen[None], inherit_bindings=False):
    """Pages share it: mounting a Textual screen for each would take a slow board a second a page."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "_Frame { background: ansi_default; color: ansi_default; overflow: hidden hidden; }"
    _lines: Sequence[Line] = ()

    def show(self, lines: Sequence[Line]) -> None:
        rows = enumerate(zip_longest(self._lines, lines))
        changed = [Region(0, y, self.size.width, 1) for y, (old, new) in rows if old != new]
        self._lines = lines
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        spans = self._lines[y] if y < len(self._lines) else ()
        segments = [Segment(span.text, rich_style(span.style)) for span in spans]
        return Strip(segments).adjust_cell_length(self.size.width, rich_style(""))


@cache
def rich_style(name: StyleName) -> Style:
    codes = PENS[name].split(";")
    colour = next((Color.from_ansi(int(code) - 30) for code in codes if len(code) == 2), None)
    return Style(color=colour, bold="1" in codes, dim="2" in codes, reverse="7" in codes)


class _FrugalDriver(Driver):
    """The terminal outlives it, and so is neither set up nor restored here."""

    def __init__(self, app: TextualView, *, terminal: Terminal, **options: Any) -> None:
        super().__init__(app, **options)
        self._view, self._terminal = app, terminal

    def write(self, data: str) -> None:
        if self._view.is_in_charge:
            self._terminal.write(data)

    def flush(self) -> None:
        self._terminal.flush()

    def start_application_mode(self) -> None:
        pass

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass


class TextualView(App[None], inherit_bindings=False):
    """With no terminal it runs on Textual's stock driver, which a benchmark compares with ours."""

    ENABLE_COMMAND_PALETTE = False

    def __init__(self, wizard: WizardApp, terminal: Terminal | None) -> None:
        driver = cast("type[Driver]", partial(_FrugalDriver, terminal=terminal)) if terminal else None
        super().__init__(driver_class=driver, ansi_color=True)
        self.is_in_charge = False
        self._wizard, self._terminal = wizard, terminal
        self._frame = _Frame()

    def show(self, lines: Sequence[Line]) -> None:
        if self.size != self._wizard.size:
            self._post_size()
        self._frame.show(lines)

    def soon(self, action: Callable[[], object]) -> None:
        self.call_later(action)

    def get_default_screen(self) -> _Frame:
        return self._frame

    def on_ready(self) -> None:
        self._post_size()
        self.call_after_refresh(self._take_over)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._wizard.press(_typed(event))
        else:
            await super().on_event(event)

    def _post_size(self) -> None:
        size = Size(*self._wizard.size)
        self.post_message(events.Resize(size, size))

    def _take_over(self) -> None:
        self.is_in_charge = True
        self._wizard.show_on(self)
        if self._terminal:
            self._terminal.on_key = lambda key: self.post_message(events.Key(key, None))

    def _handle_exception(self, error: Exception) -> None:
        self._wizard.fail(error)  # Textual's own report of it would be hundreds of lines of Unicode


def _typed(event: events.Key) -> str:
    """Textual's own drivers name punctuation, such as "question_mark"."""
    is_named_character = event.is_printable and len(event.key) > 1 and event.key != "space"
    return event.character if event.character and is_named_character else event.key
