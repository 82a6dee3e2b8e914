"""The line of keys at the bottom. It holds the most important that fit, in the page's order."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len

from wizard.tui.keys import MINOR, Key
from wizard.tui.lines import Line, Span

_GAP = "  "
_WIDE = 90  # columns, below which minor keys are left to the help even if they would fit


def key_bar(keys: Sequence[Key], width: int) -> Line:
    labelled = [key for key in keys if key.label and (key.importance > MINOR or width >= _WIDE)]
    kept: set[str] = set()
    room = width + len(_GAP)
    for key in sorted(labelled, key=lambda key: -key.importance):
        room -= cell_len(f"{Key.show(key.name)} {key.label}{_GAP}")
        if room < 0 and kept:
            break
        kept.add(key.name)
    spans = []
    for key in labelled:
        if key.name in kept:
            spans += [Span(Key.show(key.name), "key", key.name), Span(f" {key.label}", "", key.name)]
            spans.append(Span(_GAP))
    return spans
