"""A line to type a path in, which Tab completes."""

from __future__ import annotations

import os
from collections.abc import Sequence

from wizard.model.verdicts import some_names
from wizard.tui.keys import Key
from wizard.tui.prompts import Entry


class PathEntry(Entry):
    def keys(self) -> Sequence[Key]:
        accept, *others = super().keys()
        return [accept, Key("tab", "complete", self._complete, ""), *others]

    def _complete(self) -> None:
        """As far as the names agree; and it shows them, if there are several."""
        folder, start = os.path.split(self._text)
        names = _names_in(os.path.expanduser(folder) or ".", start)
        end = len(self._text)
        shared = os.path.commonprefix(names)  # noqa: RUF071 (letter by letter is what is wanted)
        self._edit(end, end, shared[len(start) :])
        self._problem = None if names else "No file or folder begins like that."
        self._hint = some_names(names, 12) if len(names) > 1 else ""


def _names_in(folder: str, start: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    fitting = (name for name in names if name.startswith(start) and name.isprintable())
    shown = (name for name in fitting if start or not name.startswith("."))
    return [f"{name}/" if os.path.isdir(os.path.join(folder, name)) else name for name in shown]
