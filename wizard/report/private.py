"""Takes the author's own folders out of commands and messages, since they mean nothing to a reader."""

from __future__ import annotations

import os
import re

_PATH = r"(?<![\w.~$/])/(?:[^\s'\"=:,;/]{1,255}/){0,40}?"
# A folder with a space in its name is written within quotes.
_QUOTED_PATH = r"(?<=')/(?:[^'\n/]{1,255}/){0,40}?"
_START = f"(?:{_QUOTED_PATH}|{_PATH})"
_REST = r"[^\s'\"/]+"
_STAND_INS = (
    (re.compile(rf"{_START}(?:builds|sources)/[\w.+-]+-[0-9a-f]{{16}}\b"), "."),
    (re.compile(rf"{_START}benchwiz-\d+-\d{{8}}-[0-9a-f]{{4}}{_REST}"), "SCRATCH"),
    (re.compile(rf"{_START}benchwiz/runs/{_REST}"), "RUN"),
    (re.compile(r"(?<![\w.~$/])(?:/(?:var/)?home/[\w.-]+|/Users/[\w.-]+|/root)(?![\w.-])"), "~"),
)


def without_private_paths(text: str, *build_folders: str | None) -> str:
    """A program's build folder becomes `.`, so that the command reads as if it were typed there."""
    if "/" not in text:
        return text
    for folder in filter(None, build_folders):
        text = text.replace(folder, ".")
    for pattern, stand_in in _STAND_INS:
        text = pattern.sub(stand_in, text)
    home = os.path.expanduser("~").rstrip("/")
    return re.sub(rf"(?<![\w.~$/]){re.escape(home)}(?![\w.-])", "~", text) if home.count("/") > 1 else text
