"""A terminal for tests: a pty of its own, with pyte to show what a user would see.

with Console(cwd=user.home) as console:
    console.wait("Machine")
    console.press(ENTER, until="Suites")
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Callable, Mapping, Sequence

import pyte

ENTER, ESCAPE, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
CTRL_C, CTRL_L, CTRL_U = "\x03", "\x0c", "\x15"
SERIAL = {"TERM": "vt220", "LANG": "C", "LC_ALL": "C"}
MODERN = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}
_OUTER_TERMINAL = ("COLUMNS", "LINES", "COLORTERM", "TMUX", "NO_COLOR", "LC_CTYPE")


class Console:
    """Runs `benchwiz ARGS`, or `command`, as on a serial line unless `env` says otherwise.

    tell_size: "ioctl" as a terminal window does, "report" as minicom does, or "never".
    baud: sets the line's speed, and reads no faster than that.
    """

    def __init__(
        self,
        *args: object,
        command: Sequence[str] = (sys.executable, "-m", "wizard"),
        env: Mapping[str, str] = SERIAL,
        cwd: os.PathLike[str] | None = None,
        size: tuple[int, int] = (80, 24),
        tell_size: str = "ioctl",
        baud: int | None = None,
        controlling: bool = True,
    ) -> None:
        self.fd, self._far_end = os.openpty()
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.seen = b""
        self.baud = baud
        self._is_open = True
        if tell_size == "ioctl":
            self.resize(*size)
        elif tell_size == "report":
            self.screen.write_process_input = self.send  # type: ignore[method-assign,assignment]
        if baud:
            settings = self.settings
            settings[4] = settings[5] = getattr(termios, f"B{baud}")
            termios.tcsetattr(self._far_end, termios.TCSANOW, settings)
        self.first_settings = self.settings
        inherited = {name: value for name, value in os.environ.items() if name not in _OUTER_TERMINAL}
        self.process = subprocess.Popen(
            [*command, *map(str, args)],
            stdin=self._far_end,
            stdout=self._far_end,
            stderr=self._far_end,
            env={**inherited, **env},
            cwd=cwd,
            start_new_session=True,
            preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if controlling else None,
        )

    def __enter__(self) -> Console:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self.screen.display)

    @property
    def settings(self) -> list:  # type: ignore[type-arg]
        return termios.tcgetattr(self._far_end)

    def line(self, containing: str) -> str:
        """The first line of the screen with that text, or ""."""
        return next((line for line in self.text.split("\n") if containing in line), "")

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def send(self, keys: str | bytes) -> None:
        os.write(self.fd, keys.encode() if isinstance(keys, str) else keys)

    def read(self, quiet: float = 0.3, most: float = 30) -> bytes:
        """What arrives until the line has been quiet for that long, or the time is up."""
        start, deadline = len(self.seen), time.monotonic() + most
        while (left := deadline - time.monotonic()) > 0 and self._receive(min(quiet, left)):
            pass
        return self.seen[start:]

    def wait(self, wanted: str | Callable[[], object], seconds: float = 90) -> bytes:
        """Reads until the screen shows the text or the condition holds, and the frame has ended."""
        holds = wanted if callable(wanted) else lambda: wanted in self.text
        start, deadline = len(self.seen), time.monotonic() + seconds
        while not holds():
            has_ended = self.process.poll() is not None
            if not self._receive(0.1) and has_ended and not holds():
                raise AssertionError(
                    f"it ended with {self.process.returncode} before {wanted!r}:\n{self.text}"
                )
            assert time.monotonic() < deadline, f"no {wanted!r} after {seconds} s:\n{self.text}"
        self.read(quiet=0.03, most=3)
        return self.seen[start:]

    def press(self, keys: str | bytes, until: str | Callable[[], object] | None = None) -> bytes:
        """Sends keys and returns the answer's bytes. By default it waits for any output."""
        before = len(self.seen)
        self.send(keys)
        return self.wait(until or (lambda: len(self.seen) > before))

    def place_of(self, text: str) -> str:
        """Where the screen first shows it, as a mouse report says that."""
        found = self.line(text)
        assert found, f"no {text!r} in:\n{self.text}"
        return f"{found.index(text) + 1};{self.text.splitlines().index(found) + 1}"

    def click_on(self, text: str) -> str:
        """The keys to press for that."""
        return f"\x1b[<0;{self.place_of(text)}M\x1b[<0;{self.place_of(text)}m"

    def wheel_on(self, text: str, *, down: bool) -> str:
        return f"\x1b[<{65 if down else 64};{self.place_of(text)}M"

    def exit_status(self, seconds: float = 60) -> int:
        if self._is_open:
            self.wait(lambda: self.process.poll() is not None, seconds)
        return self.process.wait(seconds)

    def pause_output(self) -> None:
        """As flow control does: nothing more can be written to the terminal."""
        termios.tcflow(self._far_end, termios.TCOOFF)

    def hang_up(self) -> None:
        if self._is_open:
            self._is_open = False
            os.close(self._far_end)
            os.close(self.fd)

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        self.process.wait()
        self.hang_up()

    def _receive(self, seconds: float) -> bool:
        if not select.select([self.fd], [], [], seconds)[0]:
            return False
        data = os.read(self.fd, self.baud // 200 if self.baud else 65536)
        self.seen += data
        self.stream.feed(data)
        if self.baud:
            time.sleep(len(data) * 10 / self.baud)
        return True
