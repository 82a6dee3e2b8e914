"""Turns what a noisy line delivers into keys. Whatever is not a key is dropped, never typed."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"\x1b\[\[[A-E]|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[@-~]|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[\[|\[[0-?]{0,32}[ -/]{0,4}|O)?\Z")
_POSITION = re.compile(r"\x1b\[(\d{1,4});(\d{1,4})R")
_BY_LETTER = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end", "M": "enter"}
_BY_NUMBER = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_NAMES = {
    **{f"\x1b{lead}{letter}": name for letter, name in _BY_LETTER.items() for lead in "[O"},
    **{f"\x1b[{number}~": name for number, name in _BY_NUMBER.items()},
    **{chr(code): f"ctrl+{chr(96 + code)}" for code in range(1, 27)},
    "\x1b[Z": "shift+tab",
    "\x1b": "escape",
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\b": "backspace",
    "\x7f": "backspace",
    " ": "space",
}


class Position(NamedTuple):
    """The terminal's answer to a cursor-position request."""

    row: int
    column: int


class Keyboard:
    """A key is a name such as "up" or "ctrl+l", or the one character that was typed."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        self._held = ""
        self._previous = ""

    @property
    def waiting(self) -> bool:
        """Whether the start of an escape sequence is held; call `give_up` if no more comes."""
        return bool(self._held)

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
            elif token in _NAMES:
                yield _NAMES[token]
            elif token.isprintable():
                yield token

    def give_up(self) -> list[str]:
        held, self._held = self._held, ""
        return ["escape"] if held == "\x1b" else []
