"""The end of a step's log. It is read again only when it has grown."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wizard.analysis.live import LiveRun
from wizard.model.results import Result
from wizard.store.logs import log_tail
from wizard.tui.lines import Line, wrap
from wizard.tui.pages.panes.pane import Pane, waiting
from wizard.tui.pages.progress import NO_OUTPUT, step_name
from wizard.tui.reader import verbatim


class LogPane(Pane):
    title = "Log"

    def __init__(self, live: LiveRun) -> None:
        super().__init__()
        self._live = live
        self._step: Result | None = None
        self._bytes = 0

    def show(self, step: Result | None) -> None:
        size = _size_of(self._live.path / step.log) if step and step.log else 0
        if step is not self._step:
            self._step, self.back = step, 0
            self.title = f"Log of {step_name(step, names_idle=self._live.has_loads)}" if step else "Log"
        elif size == self._bytes:
            return
        self._bytes = size
        self.changed()

    def content(self, width: int, height: int) -> Sequence[Line]:
        step, texts = self._step, []
        if step and step.log and self._bytes:
            texts = log_tail(self._live.path / step.log, height + self.back + 1)
        lines = [*verbatim(texts, width), *wrap((step and step.reason) or "", width, "warn")]
        is_over = step and step.status != "running"
        return self.window(lines or waiting("It printed nothing." if is_over else NO_OUTPUT, width), height)


def _size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
