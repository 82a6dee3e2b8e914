"""Where the panes go, and which of them the mouse means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wizard.analysis.live import LiveRun
from wizard.loads.load import all_loads
from wizard.model.results import Result
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span
from wizard.tui.page import WHEEL_LINES
from wizard.tui.pages.panes.latency import HistogramPane, WindowsPane
from wizard.tui.pages.panes.loads import LoadsPane
from wizard.tui.pages.panes.log import LogPane
from wizard.tui.pages.panes.pane import FRAME_ROWS, Pane
from wizard.tui.pages.panes.results import ResultsPane
from wizard.tui.pages.panes.steps import StepsPane
from wizard.tui.pages.progress import LatencyHistory
from wizard.tui.terminal.look import Look

_LEFT_SHARE, _MOST_LEFT = 0.37, 64


class _Place(NamedTuple):
    pane: Pane
    x: int
    y: int
    width: int
    height: int


class Dashboard:
    """`done` is the page's list of finished steps, which only grows."""

    def __init__(self, live: LiveRun, done: Sequence[Result], history: LatencyHistory, look: Look) -> None:
        self._live, self._done = live, done
        self._steps = StepsPane(live, done, look, self._show_log)
        self._loads, self._log = LoadsPane(), LogPane(live)
        self._results, self._histogram = ResultsPane(live), HistogramPane()
        self._windows = WindowsPane(history, look)
        self._taken = 0  # of the finished steps
        self._events = -1
        self._has_windows = self._measures_latency = False
        self._places: list[_Place] = []

    def lines(self, width: int, height: int, *, log_only: bool) -> list[Line]:
        self._catch_up()
        self._places = [_Place(self._log, 0, 0, width, height)] if log_only else self._arranged(width, height)
        rows: list[list[Span]] = [[] for _ in range(height)]
        for place in self._places:
            for row, spans in zip(rows[place.y :], place.pane.box(place.width, place.height)):
                row += [Span(" "), *spans] if place.x else spans
        return list(rows)

    def keys(self) -> Sequence[Key]:
        steps = self._steps
        follow = "follow" if steps.picked else ""
        return [
            Key("up", "earlier log", lambda: steps.move(-1), "Show the log of the step before"),
            Key("down", "", lambda: steps.move(1), "Show the log of the next step"),
            Key("end", follow, lambda: steps.pick(len(self._done)), "Follow the running step again"),
            Key("b pageup", "", lambda: self._page(-1), "Scroll the results, or the full log, up"),
            Key("f pagedown", "", lambda: self._page(1), "Scroll them down"),
        ]

    def click(self, x: int, y: int) -> None:
        if place := self._place_at(x, y):
            place.pane.click(y - place.y - 1)

    def scroll(self, x: int, y: int, turn: int) -> None:
        if place := self._place_at(x, y):
            place.pane.scroll(turn * WHEEL_LINES)

    def _page(self, direction: int) -> None:
        for place in [place for place in self._places if place.y == 0][-1:]:
            place.pane.scroll(direction * (place.height - FRAME_ROWS - 1))

    def _place_at(self, x: int, y: int) -> _Place | None:
        inside = (at for at in self._places if 0 <= x - at.x < at.width and 0 <= y - at.y < at.height)
        return next(inside, None)

    def _catch_up(self) -> None:
        """With no news, as on a tick, this only asks for the size of the log."""
        live = self._live
        if self._events != live.event_count:
            self._events = live.event_count
            for step in self._done[self._taken :]:
                self._results.add(step)
                self._histogram.add(step)
            self._taken = len(self._done)
            for pane in (self._steps, self._windows):
                pane.changed()
            self._loads.show(live.loads_on)
            if running := live.running:
                self._has_windows, self._measures_latency = running[0].window, running[0].still
        self._show_log()

    def _show_log(self) -> None:
        running = self._live.running
        latest = running[0] if running else self._done[-1] if self._done else None
        self._log.show(self._steps.picked or latest)

    def _arranged(self, width: int, height: int) -> list[_Place]:
        left_width = min(_MOST_LEFT, round(width * _LEFT_SHARE))
        loads = len(all_loads()) + FRAME_ROWS
        right_at, right_width = left_width + 1, width - left_width - 1
        left: list[tuple[Pane, int]]
        right: list[tuple[Pane, int]]
        if self._has_windows:  # they are the steps, and a second list of them would double each one's cost
            top = height // 2
            return [
                _Place(self._windows, 0, 0, width, top),
                *_stacked([(self._loads, loads), (self._log, height - top - loads)], 0, top, left_width),
                _Place(self._histogram, right_at, top, right_width, height - top),
            ]
        if self._histogram.count or self._measures_latency:  # it needs the log's place
            log, histogram = height // 4, height // 2
            left = [(self._steps, height - loads - log), (self._loads, loads), (self._log, log)]
            right = [(self._results, height - histogram), (self._histogram, histogram)]
        else:
            log = max(loads, height // 4)
            left = [(self._steps, height - loads), (self._loads, loads)]
            right = [(self._results, height - log), (self._log, log)]
        return [*_stacked(left, 0, 0, left_width), *_stacked(right, right_at, 0, right_width)]


def _stacked(heights: Sequence[tuple[Pane, int]], x: int, y: int, width: int) -> list[_Place]:
    places = []
    for pane, height in heights:
        places.append(_Place(pane, x, y, width, height))
        y += height
    return places
