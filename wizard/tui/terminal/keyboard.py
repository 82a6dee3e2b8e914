"""Turns what a noisy line delivers into keys. Whatever is not a key is dropped, never typed.

Pasted text is no keys either. Where the terminal brackets it, it comes as one `Pasted`. Elsewhere it can
only be told by its speed, like keys that were typed ahead, so each of those keys comes as `Rushed`.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wizard.tui.terminal.mouse import Buttons

BRACKET_PASTES, STOP_BRACKETING = "\x1b[?2004h", "\x1b[?2004l"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_MOST_PASTED = 8192
_LEAST_BURST = 3  # characters; a key and its confirmation can be typed ahead
_BURST_SECONDS = 0.025  # longer than a USB adapter's 16 ms between packets, and shorter than a key's repeat
_ESCAPE_SECONDS = 0.3  # a slow line or a USB adapter can split a sequence by 150 ms
_TOKEN = re.compile(r"\x1b\[M[^\x1b]{0,3}|\x1b\[\[[A-E]|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[@-~]|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[M[^\x1b]{0,2}|\[\[|\[[0-?]{0,32}[ -/]{0,4}|O)?\Z")
_POSITION = re.compile(r"\x1b\[(\d{1,4});(\d{1,4})R")
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_BY_NUMBER = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_NAMES = {
    **{f"\x1b{lead}{letter}": name for letter, name in _BY_LETTER.items() for lead in "[O"},
    **{f"\x1b[{number}~": name for number, name in _BY_NUMBER.items()},
    **{chr(code): f"ctrl+{chr(96 + code)}" for code in range(1, 27)},
    "\x1bOM": "enter",
    "\x1b[Z": "shift+tab",
    "\x1b": "escape",
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\b": "backspace",
    "\x7f": "backspace",
    " ": "space",
}
_BLANKS = ("space", "enter", "tab")


class Position(NamedTuple):
    """The terminal's answer to a cursor-position request."""

    row: int
    column: int


class Rushed(str):
    """A key that came in a burst of characters, faster than anyone types."""


class Pasted(str):
    """A whole paste, as a key that nothing is bound to."""

    text = ""

    @classmethod
    def of(cls, keys: Sequence[str]) -> Pasted:
        pasted = cls("pasted text")
        characters = (" " if key in _BLANKS else key for key in keys if _is_text(key))
        pasted.text = "".join(characters).strip()
        return pasted


def typed_by(key: str) -> str:
    """What a key adds to a line that is being typed."""
    if isinstance(key, Pasted):
        return key.text
    if key == "space":
        return " "
    return key if len(key) == 1 else ""


def _is_text(key: str) -> bool:
    return len(key) == 1 or key in _BLANKS


class Keyboard:
    """A key is a name such as "up" or "ctrl+l", or the one character that was typed."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._held = ""  # the start of an escape sequence
        self._previous = ""
        self._buttons = Buttons()
        self._paste: list[str] | None = None
        self._queue: list[str] = []  # from the first character of what may become a burst
        self._characters = 0  # since the line was last quiet

    @property
    def waiting(self) -> bool:
        """Whether `give_up` must be called if nothing more comes within `patience`."""
        return bool(self._held or self._characters) or self._paste is not None

    @property
    def patience(self) -> float:
        return _ESCAPE_SECONDS if self._held or self._paste is not None else _BURST_SECONDS

    def feed(self, data: bytes) -> Iterator[str | Position]:
        text = self._held + self._decoder.decode(data).replace("\0", "")
        unfinished = _UNFINISHED.search(text)
        self._held = unfinished[0] if unfinished else ""
        for token in _TOKEN.findall(text[: len(text) - len(self._held)]):
            is_line_feed_of_enter = self._previous + token == "\r\n"
            self._previous = token
            if is_line_feed_of_enter:
                continue
            if position := _POSITION.fullmatch(token):
                yield Position(int(position[1]), int(position[2]))
            elif token == _PASTE_START and self._paste is None:
                self._paste = []
            elif token == _PASTE_END and self._paste is not None:
                pasted, self._paste = Pasted.of(self._paste), None
                yield from self._take(pasted)
            elif token in _NAMES or token.isprintable():
                yield from self._take(_NAMES.get(token, token))
            elif mouse := self._buttons.take(token):
                yield from self._take(mouse)

    def give_up(self) -> list[str]:
        """A paste that never ends began with noise, and must not swallow the keys after it."""
        unended, self._paste = self._paste or [], None
        if self._held == "\x1b":
            unended.append("escape")
        keys = [key for each in unended for key in self._take(each)]
        keys += self._queue
        self._held, self._queue, self._characters = "", [], 0
        return keys

    def _take(self, key: str) -> list[str]:
        """Gives the keys of which it is now known whether they are part of a burst."""
        if self._paste is not None:
            if len(self._paste) < _MOST_PASTED:
                self._paste.append(key)
            return []
        if len(key) == 1 or key == "space":
            self._characters += 1
        self._queue.append(key)
        if 0 < self._characters < _LEAST_BURST:
            return []
        keys, self._queue = self._queue, []
        return [Rushed(each) if self._characters and _is_text(each) else each for each in keys]
