"""Each load with its key and its state. A click on one presses its key."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.loads.load import all_loads
from wizard.tui.lines import Line, Span
from wizard.tui.pages.panes.pane import Pane
from wizard.tui.pages.progress import load_switch


class LoadsPane(Pane):
    title = "Loads"

    def __init__(self) -> None:
        super().__init__()
        self._on: Sequence[str] = ()

    def show(self, on: Sequence[str]) -> None:
        if on != self._on:
            self._on = on
            self.changed()

    def content(self, width: int, height: int) -> Sequence[Line]:
        lines = []
        for number, kind in enumerate(all_loads(), 1):
            is_on = kind in self._on
            switch = load_switch(number, kind.ljust(max(map(len, all_loads()))), is_on=is_on)
            lines.append([*switch, Span("  running" if is_on else "  off", switch[-1].style, str(number))])
        return lines
