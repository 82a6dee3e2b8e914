"""How long steps really took on this machine, so that estimates improve with use."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from wizard.model.step import Labels
from wizard.store.files import write_whole
from wizard.store.paths import state_dir

# A short step is mostly overhead, which says little about a step many times as long.
_SIMILAR_LENGTH = 4


class Timings:
    def __init__(self, suite: str) -> None:
        self._path: Path = state_dir() / "timings" / f"{suite}.json"
        self._known: dict[str, list[float]] = {}  # guessed and real seconds, by step
        with contextlib.suppress(OSError, ValueError):
            self._known = json.loads(self._path.read_bytes())

    def expect(self, key: str, cell: Labels, guess: float) -> float:
        guessed, real = self._known.get(_name(key, cell), (0, 0))
        if guess and 1 / _SIMILAR_LENGTH <= guessed / guess <= _SIMILAR_LENGTH:
            return guess * real / guessed
        return guess

    def learn(self, key: str, cell: Labels, guess: float, real: float) -> None:
        self._known[_name(key, cell)] = [guess, real]

    def save(self) -> None:
        with contextlib.suppress(OSError):  # only the next estimate is the worse for it
            write_whole(self._path, json.dumps(self._known))


def _name(key: str, cell: Mapping[str, object]) -> str:
    parts: Iterable[object] = (key, *cell.values())
    return " ".join(map(str, parts))
