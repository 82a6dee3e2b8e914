"""ASCII lines out, lines in. No escape sequence is ever sent."""

from __future__ import annotations

import contextlib
import os
import re
import select
import sys
import textwrap
from collections.abc import Iterable

from wizard.model.errors import BadInput
from wizard.text import printable

WIDTH = 79
_SAME_PRESS_SECONDS = 0.02


class Quit(Exception):
    """The user has typed q."""


class Console:
    def __init__(self, *, json: bool = False) -> None:
        self._out = sys.stderr if json else sys.stdout
        self._typed = b""  # read but not yet taken; Python's own buffer would hide it from select
        self.is_terminal = os.isatty(0)
        self.closed = sys.stdin is None

    def fileno(self) -> int:
        return 0

    def say(self, text: str = "", end: str = "\n") -> None:
        print(printable(text).encode("ascii", "replace").decode(), end=end, file=self._out, flush=True)

    def lines(self, lines: Iterable[str]) -> None:
        self.say("\n".join(lines))

    def wrap(self, text: str, indent: str = "", hang: str | None = None) -> None:
        following = indent if hang is None else hang
        self.lines(textwrap.wrap(text, WIDTH, initial_indent=indent, subsequent_indent=following))

    def ask(self, prompt: str) -> str:
        self.say(prompt, end=" ")
        while (line := self.take_line()) is None:
            if self.closed:
                raise BadInput(
                    "the input ended at a question; for no questions use: benchwiz --answers quick"
                )
            try:
                self.receive()
            except KeyboardInterrupt:
                self.say()
                raise
        if not self.is_terminal:
            self.say(line)
        return line

    def agrees(self, question: str, *, usually: bool = True) -> bool:
        if usually:
            return not self.ask(f"{question} [yes]").lower().startswith(("n", "q"))
        return self.ask(f"{question} [no]").lower() in ("y", "yes")

    def receive(self) -> None:
        try:
            chunk = os.read(self.fileno(), 4096)
        except OSError:  # a terminal that has hung up
            chunk = b""
        self.closed = not chunk
        self._typed += chunk
        # A terminal that sends CR LF for Enter would press it twice. No hand is that quick.
        if chunk and self.is_terminal and select.select([self], [], [], _SAME_PRESS_SECONDS)[0]:
            with contextlib.suppress(OSError):
                self._typed += os.read(self.fileno(), 4096).removeprefix(b"\n")

    def take_line(self) -> str | None:
        line, ended, rest = self._typed.partition(b"\n")
        if not ended:
            return None
        self._typed = rest
        return re.sub("[\r\t]", " ", printable(line.decode(errors="ignore"))).strip()
