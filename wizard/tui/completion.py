"""Tab completion of paths, for an `Entry`."""

from __future__ import annotations

import os
from collections.abc import Sequence


def complete_path(text: str) -> Sequence[str]:
    """The paths that begin as `text` does, spelt as it is. A folder ends in a slash."""
    if text == "~":
        return ["~/"]
    start = text.rpartition("/")[2]
    folder = text[: len(text) - len(start)]
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as entries:
            return sorted(
                folder + entry.name + ("/" if os.path.isdir(entry) else "")
                for entry in entries
                if entry.name.startswith(start) and entry.name.isprintable()
                if start or not entry.name.startswith(".")
            )
    except OSError:
        return []
