"""The steps that are done, running and to come. Only those in view are worded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from wizard.analysis.live import LiveRun
from wizard.model.results import Result
from wizard.text import show_duration
from wizard.tui.lines import Line, Span, StyleName, line, spread, wrapped
from wizard.tui.pages.panes.pane import Pane
from wizard.tui.pages.progress import step_mark, step_name
from wizard.tui.terminal.look import Look

_MOST_LINES = 2  # for one step


class StepsPane(Pane):
    title = "Steps"

    def __init__(
        self, live: LiveRun, done: Sequence[Result], look: Look, on_pick: Callable[[], None]
    ) -> None:
        super().__init__()
        self._live, self._done, self._look, self._on_pick = live, done, look, on_pick
        self.picked: Result | None = None  # one that is done
        self._picked_at = 0
        self._top: int | None = None  # None follows the run
        self._in_view: list[int] = []  # by line

    def content(self, width: int, height: int) -> Sequence[Line]:
        done, live = len(self._done), self._live
        top = self._following_top(width, height) if self._top is None else self._top
        lines: list[Line] = []
        self._in_view = []
        for index, step in enumerate(self._steps(top, height), top):
            drawn = self._lines(step, width)
            if len(lines) + len(drawn) > height:
                break
            lines += drawn
            self._in_view += [index] * len(drawn)
        self.footer = f"{done:,} done, {live.waiting_count:,} to come"
        return lines

    def scroll(self, lines: int) -> None:
        if self._in_view:
            count = len(self._done) + len(self._live.running) + self._live.waiting_count
            top = self._in_view[0] if self._top is None else self._top
            self._top = max(0, min(top + min(lines, count - 1 - self._in_view[-1]), count - 1))
            self.changed()

    def click(self, row: int) -> None:
        if 0 <= row < len(self._in_view):
            is_again = self.picked and self._in_view[row] == self._picked_at
            self.pick(len(self._done) if is_again else self._in_view[row])

    def move(self, by: int) -> None:
        self.pick(max(0, (self._picked_at if self.picked else len(self._done)) + by))

    def pick(self, index: int) -> None:
        """Any but a finished step goes back to following the run."""
        if index >= len(self._done):
            self.picked = self._top = None
        else:
            self.picked, self._picked_at = self._done[index], index
            self._top = self._in_view[0] if index in self._in_view else index
        self.changed()
        self._on_pick()

    def _following_top(self, width: int, height: int) -> int:
        """A third of the pane is kept for what runs and what is to come."""
        top = len(self._done)
        ahead = sum(len(self._lines(step, width)) for step in self._steps(top, height // 3))
        room = height - min(ahead, max(_MOST_LINES, height // 3))
        while top and (room := room - len(self._lines(self._done[top - 1], width))) >= 0:
            top -= 1
        return top

    def _steps(self, top: int, count: int) -> list[Result]:
        steps = list(self._done[top : top + count])
        skipped = max(0, top - len(self._done))
        return [*steps, *islice(self._live.unfinished(), skipped, skipped + count - len(steps))]

    def _lines(self, step: Result, width: int) -> list[Line]:
        style: StyleName = "cursor" if step is self.picked else ""
        if step.status == "running":
            mark, style = Span("▶", "accent"), "accent"
        elif step.status == "pending":
            mark, style = Span("·", "muted"), "muted"
        else:
            mark = step_mark(step, self._look)
        seconds = step.expected_seconds if step.seconds is None else step.seconds
        time = ("~" if step.seconds is None else "") + show_duration(seconds) if seconds >= 1 else ""
        name = step_name(step, names_idle=self._live.has_loads)
        first, *rest = wrapped(name, width - 2 - (len(time) + 1 if time else 0), _MOST_LINES) or [""]
        return [
            spread(line(mark, " ", Span(first, style)), [Span(time, "muted")], width),
            *(line("  ", Span(text, style)) for text in rest),
        ]
