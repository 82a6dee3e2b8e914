"""Measures, cuts and wraps text by terminal cells. A Chinese character takes two."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Optional

from wizard.text import printable

# No line starts with a Chinese stop, or ends with an opening bracket.
_PIECES = re.compile(r" +|（?(?:[!-~]+|.)[，。：；、）]*")
_COMMAND = re.compile(r"(`[^`]{1,200}`[.,;]?)")

Ink = Optional[int]  # the number of a chart's series, FAINT for its axes, or None for plain text
FAINT = -1


class ChartLine(str):
    """A screen colours its parts. Everywhere else it is plain text."""

    parts: Sequence[tuple[str, Ink]] = ()

    @classmethod
    def of(cls, parts: Iterable[tuple[str, Ink]]) -> ChartLine:
        joined: list[tuple[str, Ink]] = []
        for text, ink in parts:
            if joined and (joined[-1][1] == ink or text.isspace()):
                joined[-1] = joined[-1][0] + text, joined[-1][1]
            elif text:
                joined.append((text, ink))
        line = cls("".join(text for text, _ in joined).rstrip())
        line.parts = joined
        return line


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).expandtabs().replace("\n", " ")


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # most reports are ASCII, and a slow board would feel this import

    return cell_len(text)


def pad(text: str, width: int, *, right: bool = False) -> str:
    blanks = " " * (width - cells(text))
    return blanks + text if right else text + blanks


def clip(text: str, width: int) -> str:
    return text if cells(text) <= width else _head(text, width - 2) + ".."


def _head(text: str, width: int) -> str:
    text = text[: max(width, 1)]
    while len(text) > 1 and cells(text) > width:
        text = text[:-1]
    return text


def _pieces(text: str, room: int) -> Iterator[str]:
    """A command stays whole if a line can hold it, so that it can be copied."""
    for number, part in enumerate(_COMMAND.split(text)):
        is_command = number % 2 == 1
        yield from [part] if is_command and cells(part) <= room else _PIECES.findall(part)


def wrap(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    lines, line, room = [], "", max(width - len(first), 2)
    for piece in _pieces(text, width - len(rest)):
        if line.strip() and cells(line + piece) > room:
            lines.append(line.rstrip())
            line, piece, room = "", piece.strip(), max(width - len(rest), 2)
        line += piece
        while cells(line) > room:
            lines.append(_head(line, room))
            line, room = line[len(lines[-1]) :], max(width - len(rest), 2)
    if line or not lines:
        lines.append(line.rstrip())
    return [(rest if number else first) + line for number, line in enumerate(lines)]
