"""Remembers the notes under a page's tables, so that each stands only under the first that needs it."""

from __future__ import annotations

from collections.abc import Iterable


class Legend:
    def __init__(self) -> None:
        self._said: set[str] = set()

    def unsaid(self, notes: Iterable[str]) -> list[str]:
        new = [note for note in dict.fromkeys(notes) if note not in self._said]
        self._said.update(new)
        return new
