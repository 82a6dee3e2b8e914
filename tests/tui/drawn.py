"""The app with no terminal: what it draws, as text."""

import asyncio
import contextlib
from types import SimpleNamespace

from wizard.tui.app import WizardApp
from wizard.tui.terminal.frames import frame
from wizard.tui.terminal.grid import Grid
from wizard.tui.terminal.look import Look
from wizard.tui.terminal.mouse import Mouse
from wizard.tui.views import DirectView

SERIAL, MODERN = Look(serial=True, colour=False), Look(serial=False, colour=True, mouse=True)


class Drawn:
    """To be made inside an event loop."""

    def __init__(self, size, look):
        self._grid, self._sent = Grid(*size, look), None
        self.app = WizardApp(look, SimpleNamespace(size=size, bytes_sent=0, repaint=lambda: None))
        self.app.show_on(DirectView(self._grid))

    def open(self, page):
        self.app.open(page)
        self.app.redraw()
        self.bytes_to_send()
        return page

    @property
    def lines(self):
        assert not self.app.failure, self.app.failure
        return ["".join(character for character, _ in row).rstrip() for row in self._grid.rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def place_of(self, text):
        (y, *_) = (y for y, line in enumerate(self.lines) if text in line)
        return self.lines[y].index(text), y

    def press(self, *keys):
        for key in keys:
            self.app.press(key)

    def click(self, text):
        self.press(Mouse.at(*self.place_of(text)))

    def wheel(self, text, turn):
        self.press(Mouse.at(*self.place_of(text), turn))

    def bytes_to_send(self):
        sent, self._sent = self._sent, [row[:] for row in self._grid.rows]
        return len(frame(sent, self._sent).encode())


@contextlib.contextmanager
def drawn(size=(80, 24), look=MODERN):
    """The loop never turns, so only keys change the screen."""
    loop = asyncio.new_event_loop()
    asyncio.events._set_running_loop(loop)
    screen = Drawn(size, look)
    try:
        yield screen
    finally:
        screen.app.close_pages()
        asyncio.events._set_running_loop(None)
        loop.close()
