"""Keys in and frames out, with no thread and no idle timer, and one frame on the wire at a time."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence

from wizard.tui.terminal.frames import CLEAR, frame
from wizard.tui.terminal.grid import Grid, Row
from wizard.tui.terminal.keyboard import BRACKET_PASTES, STOP_BRACKETING, Keyboard, Position
from wizard.tui.terminal.look import Look
from wizard.tui.terminal.mouse import REPORT_MOUSE, STOP_REPORTING, Mouse
from wizard.tui.terminal.port import Port

_SIZE_ANSWER_SECONDS = 0.5
_ASK_SIZE = "\x1b7\x1b[999;999H\x1b[6n\x1b8"
_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


class Terminal:
    def __init__(self, port: Port, look: Look) -> None:
        self.bytes_sent = 0
        self.drawn = asyncio.Event()  # once the first frame has been sent
        self._loop = asyncio.get_running_loop()
        self._port, self._look = port, look
        self._keyboard = Keyboard()
        self.size = port.size or (80, 24)
        self._wanted = Grid(*self.size, look)
        self._sent: list[Row] | None = None
        self._is_stale = self._is_active = self._asked_size = False
        self._outgoing = b""
        self._line_free_at = 0.0
        self._frame_timer: asyncio.TimerHandle | None = None
        self._escape_timer: asyncio.TimerHandle | None = None

    @contextlib.contextmanager
    def opened(
        self,
        *,
        on_key: Callable[[str], object],
        on_resize: Callable[[], object],
        on_end: Callable[[int], object],
    ) -> Iterator[None]:
        """`on_end` gets an exit status, when a signal or a hang-up has closed it."""
        self.on_key, self._on_resize, self._on_end = on_key, on_resize, on_end
        self._open()
        try:
            yield
        finally:
            self._close()

    def _open(self) -> None:
        self._is_active = True
        self._port.make_raw()
        self._loop.add_reader(self._port.fd, self._read)
        for number in _ENDING_SIGNALS:
            self._loop.add_signal_handler(number, self._end, number)
        self._loop.add_signal_handler(signal.SIGWINCH, lambda: self._resize(self._port.size))
        self._loop.add_signal_handler(signal.SIGCONT, self._come_back)
        if not self._look.serial:  # GNU screen ignores the alternate screen
            self._send("\x1b[?1049h" + BRACKET_PASTES)
        self._ask_for_mouse()
        self._ask_size()

    def _close(self) -> None:
        if not self._is_active:
            return
        self._is_active = False
        self._loop.remove_reader(self._port.fd)
        self._loop.remove_writer(self._port.fd)
        leave = CLEAR + "\x1b[?25h" + ("" if self._look.serial else STOP_BRACKETING + "\x1b[?1049l")
        if self._look.mouse:
            leave = STOP_REPORTING + leave
        self._port.say(self._outgoing + leave.encode())
        self._port.restore()

    def draw(self, rows: Sequence[Sequence[tuple[str, str]]]) -> None:
        """The whole screen, as texts and their SGR parameters."""
        self._wanted.draw(rows)
        self._is_stale = True
        self.flush()

    def write(self, data: str) -> None:
        """What Textual would send to a terminal."""
        self._wanted.write(data)
        self._is_stale = True

    def flush(self) -> None:
        if self._is_stale and not self._outgoing and not self._frame_timer:
            self._frame_timer = self._loop.call_at(self._line_free_at, self._send_frame)

    def repaint(self) -> None:
        """Draws everything again, over whatever else was written to the terminal."""
        self._sent, self._is_stale = None, True
        self._ask_size()
        self.flush()

    def _send_frame(self) -> None:
        self._frame_timer = None
        if not self._is_active:
            return
        if queued := self._port.queued_bytes:
            self._line_free_at = self._loop.time() + queued / self._port.bytes_per_second
        if self._loop.time() < self._line_free_at or self._outgoing:
            self.flush()
            return
        text = ("" if self._sent else "\x1b[?25l") + frame(self._sent, self._wanted.rows)
        self._sent, self._is_stale = [row[:] for row in self._wanted.rows], False
        if self._look.serial:
            self._line_free_at = self._loop.time() + len(text) / self._port.bytes_per_second
        self._send(text)
        self.drawn.set()

    def _send(self, text: str = "") -> None:
        self._outgoing += text.encode()
        try:
            written = os.write(self._port.fd, self._outgoing) if self._outgoing else 0
        except BlockingIOError:
            written = 0
        except OSError:
            self._end(signal.SIGHUP)
            return
        self.bytes_sent += written
        self._outgoing = self._outgoing[written:]
        if self._outgoing:
            self._loop.add_writer(self._port.fd, self._send)
        else:
            self._loop.remove_writer(self._port.fd)
            self.flush()

    def _read(self) -> None:
        try:
            data = os.read(self._port.fd, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:  # SIGHUP does not reach a process that has no controlling terminal
            self._end(signal.SIGHUP)
            return
        if self._escape_timer:
            self._escape_timer.cancel()
        self._deliver(self._keyboard.feed(data))
        if self._keyboard.waiting:
            self._escape_timer = self._loop.call_later(
                self._keyboard.patience, lambda: self._deliver(self._keyboard.give_up())
            )

    def _deliver(self, received: Iterable[str | Position]) -> None:
        for item in received:
            if isinstance(item, Mouse) and not self._look.mouse:
                continue
            if isinstance(item, str):
                self.on_key(item)
            elif self._asked_size and item.column >= 40 and item.row >= 10:
                self._asked_size = False
                self._line_free_at = 0
                if self._frame_timer:
                    self._frame_timer.cancel()
                    self._frame_timer = None
                self._resize((item.column, item.row))
                self.flush()

    def _ask_for_mouse(self) -> None:
        if self._look.mouse:
            self._send(REPORT_MOUSE)

    def _ask_size(self) -> None:
        if not self._port.size and not self._asked_size:  # one that never answered is not asked again
            self._asked_size = True
            self._line_free_at = max(self._line_free_at, self._loop.time() + _SIZE_ANSWER_SECONDS)
            self._send(_ASK_SIZE)

    def _resize(self, size: tuple[int, int] | None) -> None:
        if size and size != self.size:
            self.size = size
            self._wanted, self._sent, self._is_stale = Grid(*size, self._look), None, False
            self._on_resize()

    def _come_back(self) -> None:
        """The shell had the terminal while this process was stopped."""
        if self._is_active:
            self._port.make_raw()
            self._ask_for_mouse()
            self.repaint()

    def _end(self, signal_number: int) -> None:
        self._close()
        self._on_end(128 + signal_number)
