"""What the runner is handed besides the run folder. With consent and a password, it is never stored."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wizard.model.codec import from_json, to_json
from wizard.model.source import Source
from wizard.values import replace


class Handover(NamedTuple):
    """Of a board on a cable."""

    known: Sequence[Sequence[str]]  # what it was asked, and each answer in hexadecimal
    password: str | None
    power_cycle: str | None


class Job(NamedTuple):
    sources: Mapping[str, Source]  # by suite
    folders: Mapping[str, str]  # of the builds, by their ids
    allowed: frozenset[str]
    build_locks: Sequence[int]  # inherited descriptors
    retry: bool = False
    board: Handover | None = None
    is_redo: bool = False  # its boots are then tried anew, as with `retry`

    def encode(self) -> bytes:
        return json.dumps(to_json(self)).encode()

    @classmethod
    def decode(cls, raw: bytes) -> Job:
        stored, folders, allowed, build_locks, retry, board, is_redo = json.loads(raw)
        sources = {name: from_json(Source, data) for name, data in stored.items()}
        sources = {
            name: replace(source, path=source.path and Path(source.path)) for name, source in sources.items()
        }
        handover = board and Handover(*board)
        return cls(sources, folders, frozenset(allowed), build_locks, retry, handover, is_redo)
