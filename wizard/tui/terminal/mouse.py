"""Clicks and turns of the wheel, from a terminal's reports. Motion is never asked for: it would wake us."""

from __future__ import annotations

import re

REPORT_MOUSE, STOP_REPORTING = "\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"
_SGR_REPORT = re.compile(r"\x1b\[<(\d{1,3});(\d{1,4});(\d{1,4})([Mm])")
_OLD_REPORT = re.compile(r"\x1b\[M(.)(.)(.)", re.DOTALL)  # from a terminal that lacks the SGR form
_OLD_OFFSET, _OLD_RELEASE = 32, 3
_LEFT_BUTTON = 0
_WHEEL_TURNS = {64: -1, 65: 1}


class Mouse(str):
    """A key that nothing is bound to. Its place counts from 0."""

    x = y = 0
    turn = 0  # of the wheel: 1 is down and -1 is up. A click has none.

    @classmethod
    def at(cls, x: int, y: int, turn: int = 0) -> Mouse:
        mouse = cls("the mouse")
        mouse.x, mouse.y, mouse.turn = x, y, turn
        return mouse


class Buttons:
    """A click counts when the button comes up where it went down.

    So a drag does nothing, and a click that ends benchwiz leaves no report for the shell.
    """

    def __init__(self) -> None:
        self._pressed_at: tuple[int, int] | None = None

    def take(self, report: str) -> Mouse | None:
        if found := _SGR_REPORT.fullmatch(report):
            button, column, row = map(int, found.groups()[:3])
            is_release = found[4] == "m"
        elif found := _OLD_REPORT.fullmatch(report):
            button, column, row = (ord(character) - _OLD_OFFSET for character in found.groups())
            is_release = button == _OLD_RELEASE
        else:
            return None
        place = column - 1, row - 1
        if button in _WHEEL_TURNS:
            return None if is_release else Mouse.at(*place, _WHEEL_TURNS[button])
        is_click = is_release and place == self._pressed_at
        self._pressed_at = place if button == _LEFT_BUTTON and not is_release else None
        return Mouse.at(*place) if is_click else None
