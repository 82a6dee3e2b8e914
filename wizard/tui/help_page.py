"""The help of any page: what it says of itself, and all its keys."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, line, wrap, wrapped
from wizard.tui.page import App, Page
from wizard.tui.reader import Reader

_NAMES_WIDTH = 25
_MOUSE = (
    "Click a row to go to it, and again to act on it. The keys at the bottom can be clicked, and the wheel "
    "scrolls. Hold Shift to select text; BENCHWIZ_NO_MOUSE=1 leaves the mouse to the terminal."
)


class HelpPage(Reader):
    def __init__(self, app: App, page: Page, keys: Sequence[Key]) -> None:
        def write(width: int) -> Sequence[Line]:
            lines = list(page.help(width))
            if lines:
                lines.append(line())
            lines.append(line(Span("Keys", "accent")))
            for key in keys:
                names = "  " + ", ".join(map(Key.show, key.names.split()))
                for text in wrapped(key.help, width - _NAMES_WIDTH) or [""]:
                    lines.append(line(Span(names.ljust(_NAMES_WIDTH), "key"), text))
                    names = ""
            if app.look.mouse:
                lines += [line(), line(Span("Mouse", "accent")), *wrap(_MOUSE, width)]
            return lines

        super().__init__(app, f"Help: {page.title}", write)
        self._page = page

    def keys(self) -> Sequence[Key]:
        return [Key("enter", "", self.app.back, ""), *super().keys()]

    def interrupt(self) -> None:
        self.app.back()
        self._page.interrupt()
