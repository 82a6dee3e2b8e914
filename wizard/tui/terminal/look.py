"""Chooses between the serial look (monochrome ASCII) and the modern one (colour and Unicode)."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wizard.values import frozen

_SERIAL_DEVICE = re.compile(r"/dev/(tty[A-Za-z]+\d+|hvc\d+|xvc\d+|rfcomm\d+|console)")
_SERIAL_TERM = re.compile(r"vt\d+\b.*")


@frozen
class Look:
    serial: bool
    colour: bool
    mouse: bool = False

    def glyph(self, modern: str, serial: str) -> str:
        return serial if self.serial else modern


def choose_look(device: str, environ: Mapping[str, str], serial: bool | None = None) -> Look:
    if serial is None:
        serial = bool(
            _SERIAL_DEVICE.fullmatch(device)
            or _SERIAL_TERM.fullmatch(environ.get("TERM", ""))
            or not _asks_for_utf8(environ)
        )
    colour, mouse = (not serial and not environ.get(name) for name in ("NO_COLOR", "BENCHWIZ_NO_MOUSE"))
    return Look(serial, colour, mouse)


def _asks_for_utf8(environ: Mapping[str, str]) -> bool:
    # Python turns the C locale into LC_CTYPE=C.UTF-8 by itself, which says nothing of the terminal.
    ctype = "" if environ.get("LC_CTYPE") == "C.UTF-8" else environ.get("LC_CTYPE")
    name = environ.get("LC_ALL") or ctype or environ.get("LANG") or ""
    return "utf8" in name.lower().replace("-", "")
