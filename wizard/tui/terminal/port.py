"""The tty itself: raw mode and its undoing, its size, its speed, and writes that never block."""

from __future__ import annotations

import contextlib
import fcntl
import os
import select
import struct
import termios
import time
from collections.abc import Iterator

_BAUDS = {
    getattr(termios, name): int(name[1:]) for name in dir(termios) if name[0] == "B" and name[1:].isdigit()
}
_NO_REAL_SPEED = (0, 38400)  # what ptys and virtual consoles report
_LAST_WORDS_SECONDS = 2.0


class Port:
    """It is opened anew, because a non-blocking standard input would also be the shell's."""

    def __init__(self, descriptor: int) -> None:
        self.device = os.ttyname(descriptor)
        flags = os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK
        try:
            self.fd = os.open(self.device, flags)
        except PermissionError:  # after su, the device still belongs to the user who logged in
            self.fd = os.open("/dev/tty", flags)
        self._settings = termios.tcgetattr(self.fd)

    @property
    def bytes_per_second(self) -> float:
        baud = _BAUDS.get(self._settings[5], 0)
        return (115200 if baud in _NO_REAL_SPEED else baud) / 10

    @property
    def size(self) -> tuple[int, int] | None:
        """Columns and rows; a serial line has none until someone sets them."""
        with _unless_hung_up():
            columns, rows = os.get_terminal_size(self.fd)
            if columns and rows:
                return columns, rows
        return None

    @property
    def queued_bytes(self) -> int:
        with _unless_hung_up():
            return int(struct.unpack("i", fcntl.ioctl(self.fd, termios.TIOCOUTQ, bytes(4)))[0])
        return 0

    def make_raw(self) -> None:
        """Leaves speed, parity and hardware flow control alone, which tty.setraw does not."""
        iflag, oflag, cflag, lflag, ispeed, ospeed, characters = self._settings
        iflag &= ~(termios.IXON | termios.ICRNL | termios.INLCR | termios.IGNCR | termios.BRKINT)
        lflag &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
        characters = list(characters)
        characters[termios.VMIN], characters[termios.VTIME] = 1, 0
        raw = [iflag, oflag & ~termios.OPOST, cflag, lflag, ispeed, ospeed, characters]
        with _unless_hung_up():
            termios.tcsetattr(self.fd, termios.TCSANOW, raw)

    def say(self, data: bytes) -> None:
        """Waits for a slow line, but not for a dead one."""
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        with _unless_hung_up():
            while data and select.select([], [self.fd], [], max(0, deadline - time.monotonic()))[1]:
                data = data[os.write(self.fd, data) :]

    def restore(self) -> None:
        with _unless_hung_up():
            termios.tcflush(self.fd, termios.TCIFLUSH)  # keys meant for us must not reach the shell
            termios.tcsetattr(self.fd, termios.TCSANOW, self._settings)

    def close(self) -> None:
        os.close(self.fd)


@contextlib.contextmanager
def _unless_hung_up() -> Iterator[None]:
    with contextlib.suppress(OSError, termios.error):
        yield
