"""A run in progress. It only reads the journal, so closing it never harms the run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from wizard.analysis.live import SWITCH_WARNING, LiveRun
from wizard.loads.load import all_loads
from wizard.model.errors import EXIT_DONE
from wizard.model.results import Result
from wizard.runner.control import send
from wizard.runner.pacing import keep_off
from wizard.store.logs import log_tail
from wizard.tui.follower import Follower
from wizard.tui.keys import MAJOR, Key
from wizard.tui.lines import Line, Span, crop, line, wrap
from wizard.tui.page import App, Page
from wizard.tui.pages.live_head import clock_lines, loads_line, place_lines, verdict_lines
from wizard.tui.pages.progress import NO_OUTPUT, FinishedSteps, LatencyHistory, step_name
from wizard.tui.prompts import Confirm

if TYPE_CHECKING:
    from wizard.tui.pages.panes.dashboard import Dashboard

_PANES_COLUMNS, _PANES_ROWS = 100, 30


class LivePage(Page):
    has_note = False
    watches_a_run = True
    takes_bursts = False

    def __init__(self, app: App, path: Path, ended: Callable[[Path], None]) -> None:
        super().__init__(app)
        self._live, self._ended = LiveRun(path), ended
        self._name = self._live.header.label or self._live.header.id
        self.title = f"Running {self._name}"
        self._done: list[Result] = []
        self._finished = FinishedSteps(self._done, self._live.header)
        self._picked: Result | None = None  # whose log is shown, where there are no panes
        self._history = LatencyHistory()
        self._shows_log = self._is_stopping = self._is_closed = False
        self._wants_still: bool | None = None  # None: as each step asks
        self._is_latency_step = self._has_windows = False
        self._follower = Follower(path, self._wake, lambda: app.bytes_sent)

    def shown(self) -> None:
        self.app.farewell = f"The run {self._name} goes on. Watch it again with: benchwiz attach"
        self._read()
        if self._live.status != "running":
            self.app.soon(self._wake)

    def closed(self) -> None:
        self._is_closed, self.app.farewell = True, ""
        self._follower.close()
        keep_off(())  # or the next run would inherit the narrower set

    def key_pressed(self) -> None:
        self._follower.key_pressed()
        self._read()

    def head(self, width: int) -> Sequence[Line]:
        live = self._live
        place, activity = place_lines(live, width, is_stopping=self._is_stopping)
        lines = [place, *clock_lines(live, width, self.app.look, is_still=self._is_still)]
        findings = (
            wrap(f"! {live.state.findings[-1].message}", width, "warn", 2) if live.state.findings else []
        )
        if self._has_panes:  # they would all be drawn again if a blank line came and went
            return [*lines, *([*activity, *findings] or [line()])]
        return [*lines, loads_line(live), *activity, *verdict_lines(live), *findings, line()]

    def body(self, width: int, height: int) -> Sequence[Line]:
        if self._has_panes:
            return self._dashboard.lines(width, height, log_only=self._shows_log)
        if self._shows_log:
            log = self._picked and self._picked.log
            texts = log_tail(self._live.path / log, height) if log else self._live.log_tail(height)
            return [line(crop(text, width)) for text in texts] or [line(Span(NO_OUTPUT, "muted"))]
        if self._has_windows:
            return self._history.lines(width, height, self.app.look)
        return self._finished.lines(width, height, self.app.look, names_idle=self._live.has_loads)

    def click(self, x: int, y: int) -> None:
        if self._has_panes:
            self._dashboard.click(x, y)
        elif not (self._shows_log or self._has_windows):
            self._picked = self._finished.step_at(y)
            self._shows_log = bool(self._picked and self._picked.log)

    def scroll(self, x: int, y: int, turn: int) -> None:
        if self._has_panes:
            self._dashboard.scroll(x, y, turn)

    def help(self, width: int) -> Sequence[Line]:
        return wrap(
            "The run is a process of its own: it goes on if this screen or the line closes. The screen ticks "
            "only as often as it can without disturbing the measurement, and any key refreshes it.",
            width,
        )

    def keys(self) -> Sequence[Key]:
        log, still = "results" if self._shows_log else "log", "live" if self._is_still else "freeze"
        keys = [
            Key("l", log, self._toggle_log, "Show the log, or the results"),
            Key("z", still, self._toggle_still, "Freeze the screen, so that it never wakes"),
            Key("k", "skip", self._ask_skip, "Skip this step"),
            Key("s", "stop", self.interrupt, "Stop the run; it can be resumed"),
            Key("d q", "detach", self._detach, "Leave, and let the run go on"),
        ]
        if self.app.can_go_back:
            keys.append(Key("escape", "back", self.app.back, "Go back; the run goes on", MAJOR))
        for number, kind in enumerate(all_loads(), 1):
            keys.append(
                Key(str(number), "", partial(self._ask_toggle, kind), f"Switch the {kind} load on or off")
            )
        return [*keys, *self._dashboard.keys()] if self._has_panes else keys

    def interrupt(self) -> None:
        if self._is_stopping:
            self._detach()
            return
        stop, detach = Key("y ctrl+c", "stop it", self._stop, ""), Key("d", "detach", self._detach, "")
        self.app.ask(Confirm("Stop the run? Finished steps are kept, and it can be resumed.", stop, detach))

    @property
    def _has_panes(self) -> bool:
        columns, rows = self.app.size
        return not self.app.look.serial and columns >= _PANES_COLUMNS and rows >= _PANES_ROWS

    @cached_property
    def _dashboard(self) -> Dashboard:
        from wizard.tui.pages.panes.dashboard import Dashboard

        return Dashboard(self._live, self._done, self._history, self.app.look)

    @property
    def _is_still(self) -> bool:
        return self._is_latency_step if self._wants_still is None else self._wants_still

    def _wake(self) -> None:
        if self._is_closed:
            return
        with self.app.handling():
            self._read()
            if self._live.status != "running":
                self.app.return_to(LivePage)
                self._ended(self._live.path)

    def _read(self) -> None:
        live = self._live
        for step in live.refresh():
            self._history.add(step)
            self._done.append(step)
            if step.kernel_messages:  # they may have been printed over this screen
                self.app.repaint()
        if running := live.running:
            self._has_windows = running[0].window
            self._is_latency_step = running[0].still and not self._has_windows
            keep_off(cpu for step in running for cpu in step.cpus)
        self._pace()

    def _pace(self) -> None:
        self._follower.expect(
            ticks=not self._is_still and not self._has_windows,
            news=not self._wants_still,
            measuring=any(step.role == "measure" for step in self._live.running),
            steady=self._has_windows,
            building=self._live.is_building,
            panes=self._has_panes,
        )

    def _ask_toggle(self, kind: str) -> None:
        if self._live.is_switch_costly:
            word = "off" if kind in self._live.loads_on else "on"
            switch = Key("y", f"switch it {word}", partial(self._toggle, kind), "")
            self.app.ask(Confirm(f"Switch the {kind} load {word} now? {SWITCH_WARNING}", switch))
        else:
            self._toggle(kind)

    def _toggle(self, kind: str) -> None:
        send(self._live.path, f"toggle {kind}")
        self._wants_still = self._wants_still and None  # or the change would not be shown
        self._pace()

    def _toggle_log(self) -> None:
        self._shows_log, self._picked = not self._shows_log, None

    def _toggle_still(self) -> None:
        self._wants_still = not self._is_still
        self._pace()

    def _ask_skip(self) -> None:
        asked_about = [step.id for step in self._live.running]

        def skip() -> None:
            if asked_about == [step.id for step in self._live.running]:
                send(self._live.path, "skip")
            else:
                self.app.say("That step has already ended.", "warn")

        name = (
            step_name(self._live.running[0], names_idle=self._live.has_loads) if asked_about else "this wait"
        )
        self.app.ask(Confirm(f"Skip {name}?", Key("y", "skip it", skip, "")))

    def _stop(self) -> None:
        send(self._live.path, "stop")
        self._is_stopping = True

    def _detach(self) -> None:
        self.app.leave(EXIT_DONE)
