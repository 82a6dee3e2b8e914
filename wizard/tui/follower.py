"""Decides when a watched run is drawn again, so that watching it does not change its figures."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from wizard.runner.pacing import BUILD_CPU_SHARE, CPU_SHARE, Pacer, has_one_cpu
from wizard.runner.turns import Turn
from wizard.store.watch import JournalWatch

_BYTES_PER_SECOND = 45  # of a budget of 50
_NEWS_BYTES = 2000  # the results of short steps may come in a burst of one screenful
_PANES_DISCOUNT = 20  # panes are never on a serial line, so what holds them back is their CPU time
_NEWS_CPU_SHARE, _NEWS_CPU_SECONDS = 0.001, 0.25
_PANE_WINDOWS_CPU_SHARE = 0.0025  # for a series of windows: that of ticks and news together, with no burst
_GATHER_SECONDS = 0.05  # one step's end and the next one's start are one piece of news
_NEWS_GAP_SECONDS = 0.5
_REST_SECONDS = 0.04  # a drawing is over when this long, two frames, passes with hardly any work
_IN_STEP_CPU_SHARE = 0.01  # of the step so far, for a drawing that is out of turn


class Allowance:
    """Refills at a steady rate up to `burst`. Spending may overdraw it, and the debt is then waited out."""

    def __init__(self, per_second: float, burst: float, now: float) -> None:
        self._rate, self._burst, self._balance, self._time = per_second, burst, burst, now

    def spend(self, amount: float, now: float) -> None:
        self._balance = min(self._burst, self._balance + (now - self._time) * self._rate) - amount
        self._time = now

    def clear_at(self) -> float:
        return self._time + max(0, -self._balance) / self._rate


class Follower:
    """Calls `update` on ticks and on news in the journal. What a drawing cost is known only once it has
    been sent, so each one is paid for when the next is due."""

    def __init__(self, run: Path, update: Callable[[], None], bytes_sent: Callable[[], int]) -> None:
        self._loop = asyncio.get_running_loop()
        self._update, self._bytes_sent = update, bytes_sent
        self._has_panes = False
        self._turn = Turn(run)
        self._takes_turns = False
        self._take_turns(has_one_cpu())
        self._news, self._end = JournalWatch(run), JournalWatch(run, end_only=True)
        self._loop.add_reader(self._end, self._on_end)
        self._pacer = Pacer()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._is_steady = self._is_measuring = self._is_building = False
        self._drawing_cost = 0.0
        self._forgive()
        self._turn.note_news()

    def expect(
        self, *, ticks: bool, news: bool, measuring: bool, steady: bool, building: bool, panes: bool
    ) -> None:
        """With neither ticks nor news, nothing wakes this process until the run ends.

        `steady` news, such as a series of windows, stands in for ticks and may not come in a burst.
        """
        self._is_steady = steady
        self._has_panes = panes
        self._is_measuring = measuring
        self._take_turns(has_one_cpu() and news and not steady)
        # Counted from a step's start, a tick can only fall in a step that is long enough to bear it.
        if not ticks or building != self._is_building or (self._takes_turns and measuring):
            self._cancel("tick")
        self._is_building = building
        if ticks and "tick" not in self._timers:
            delay = self._pacer.next_delay(BUILD_CPU_SHARE if building else CPU_SHARE)
            if self._takes_turns and measuring:  # the pacer knows no cost until it has seen two ticks
                delay = max(delay, self._drawing_cost / _IN_STEP_CPU_SHARE)
            self._timers["tick"] = self._loop.call_later(delay, self._on_tick)
        if self._last_cause != "tick":
            self._pacer.restart()
        if not news:
            self._cancel("news")
            self._loop.remove_reader(self._news)
        elif "news" not in self._timers:
            self._loop.add_reader(self._news, self._on_growth)
        if self._takes_turns:
            self._await_rest(time.process_time())

    def key_pressed(self) -> None:
        """What the user asks for is not charged, and its effect is shown at once."""
        self._cancel("news")
        self._pacer.restart()
        self._forgive()

    def close(self) -> None:
        for name in list(self._timers):
            self._cancel(name)
        for watch in (self._news, self._end):
            self._loop.remove_reader(watch)
            watch.close()
        self._turn.close()

    def _take_turns(self, wanted: bool) -> None:
        if wanted and not self._takes_turns:
            self._turn.claim()
            self._turn.note_news()
        elif self._takes_turns and not wanted:
            self._turn.waive()
        self._takes_turns = wanted

    def _await_rest(self, began: float) -> None:
        """Passes the turn once the page has been painted, which happens some time after `update`."""
        cpu = time.process_time()

        def look() -> None:
            if time.process_time() - cpu > _REST_SECONDS / 8:
                self._await_rest(began)
            else:
                self._drawing_cost = cpu - began
                self._turn.pass_on()

        self._cancel("rest")
        self._timers["rest"] = self._loop.call_later(_REST_SECONDS, look)

    @property
    def _bytes_for_news(self) -> Allowance:
        return self._tick_bytes if self._is_steady else self._news_bytes

    @property
    def _cpu_for_news(self) -> Allowance:
        return self._window_cpu if self._is_steady and self._has_panes else self._news_cpu

    def _forgive(self) -> None:
        now = self._loop.time()
        self._tick_bytes = Allowance(_BYTES_PER_SECOND, 0, now)
        self._news_bytes = Allowance(_BYTES_PER_SECOND, _NEWS_BYTES, now)
        self._news_cpu = Allowance(_NEWS_CPU_SHARE, _NEWS_CPU_SECONDS, now)
        self._window_cpu = Allowance(_PANE_WINDOWS_CPU_SHARE, 0, now)
        self._mark("")

    def _mark(self, cause: str) -> None:
        self._last_cause = cause
        self._marked = self._loop.time(), self._bytes_sent(), time.process_time()

    def _settle(self) -> None:
        when, sent, cpu = self._marked
        charged = (self._bytes_sent() - sent) / (_PANES_DISCOUNT if self._has_panes else 1)
        if self._last_cause == "tick":
            self._tick_bytes.spend(charged, when)
        elif self._last_cause == "news" and self._is_measuring:
            self._bytes_for_news.spend(charged, when)
            if not self._takes_turns:
                self._cpu_for_news.spend(time.process_time() - cpu, when)
        self._marked = when, self._bytes_sent(), time.process_time()

    def _on_tick(self) -> None:
        self._settle()
        self._when_due("tick", self._tick_bytes.clear_at())

    def _on_growth(self) -> None:
        self._loop.remove_reader(self._news)
        self._settle()
        is_awaited = self._takes_turns and self._is_measuring
        gap = _NEWS_GAP_SECONDS if self._last_cause == "news" and not is_awaited else 0
        soonest = max(self._loop.time() + _GATHER_SECONDS, self._marked[0] + gap)
        if self._takes_turns:
            self._cancel("news")
            self._timers["news"] = self._loop.call_at(soonest, self._on_turn)
        else:
            self._when_due(
                "news", max(soonest, self._bytes_for_news.clear_at(), self._cpu_for_news.clear_at())
            )

    def _on_turn(self) -> None:
        """News that the line cannot bear now waits for the next turn, or until the step can bear it."""
        now, clear_at = self._loop.time(), self._bytes_for_news.clear_at()
        if clear_at <= now:
            self._draw("news")
            return
        for name in ("news", "tick"):
            self._cancel(name)
        self._news.drain()
        self._turn.note_news()
        self._turn.pass_on()
        self._loop.add_reader(self._news, self._on_growth)
        due = max(clear_at, now + self._drawing_cost / _IN_STEP_CPU_SHARE)
        self._timers["tick"] = self._loop.call_at(due, self._draw, "tick")

    def _on_end(self) -> None:
        self._end.drain()
        self._update()

    def _when_due(self, cause: str, due: float) -> None:
        if due > self._loop.time():
            self._timers[cause] = self._loop.call_at(due, self._draw, cause)
        else:
            self._draw(cause)

    def _draw(self, cause: str) -> None:
        self._cancel(cause)
        if cause == "news":
            self._news.drain()
            self._pacer.restart()
        self._settle()
        self._mark(cause)
        self._turn.note_news()
        self._update()

    def _cancel(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()
