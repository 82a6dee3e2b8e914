"""A run's progress as plain lines. It sleeps on the journal, and seldom speaks during a step."""

from __future__ import annotations

import contextlib
import re
import select
import time
from collections.abc import Callable
from pathlib import Path

from wizard.analysis.live import LiveRun
from wizard.axes.labels import meaning_of
from wizard.catalog import record_of
from wizard.model.results import Result
from wizard.report.style import Style
from wizard.report.text import metric_summary
from wizard.runner.control import send
from wizard.runner.pacing import Pacer, has_one_cpu, keep_off
from wizard.runner.turns import Turn
from wizard.store.watch import JournalWatch
from wizard.text import show_duration

Say = Callable[[str], None]
_TICK_SECONDS = 30
_TESTS_EVERY_SECONDS = _BUILD_TICK_SECONDS = 10
_HISTORY = 20
_LEVELS = "_.-=+*#"


class Progress:
    def __init__(self, run: Path, say: Say) -> None:
        self.live = LiveRun(run)
        self._turn = Turn(run)
        if has_one_cpu():
            self._turn.claim()
        self.live.refresh()
        self.still: bool | None = None  # None: as the running step asks
        self._say, self._watch, self._pacer = say, JournalWatch(run), Pacer(_TICK_SECONDS, 600)
        self._announced: set[str] = set()
        self._loads: list[str] = []
        self._activity: str | None = None
        self._told = "", 0.0
        self._windows: list[float] = []
        self._spoke = 0.0
        self._above: str | None = None  # the step that the last line announced
        self._build: str | None = None  # the last one that was announced
        self._due = time.monotonic() + _TICK_SECONDS

    @property
    def is_still(self) -> bool:
        return any(step.still for step in self.live.running) if self.still is None else self.still

    def begin(self) -> None:
        self._say(f"Run {self.live.header.id}")
        for finding in self.live.header.findings:
            self._say(f"Warning: {finding.message}")
        self.update()

    def wait(self, *others: int) -> bool:
        """Sleeps until the run moves on, or one of `others` is readable; says whether one is."""
        timeout = None if self.is_still else max(0, self._due - time.monotonic())
        ready = select.select([self._watch.fileno(), *others], [], [], timeout)[0]
        if self._watch.fileno() in ready:
            self.update()
        elif not ready:
            self.tell_time()
        return any(each in ready for each in others)

    def update(self) -> None:
        self._watch.drain()
        self._turn.note_news()
        for result in self.live.refresh():
            self._finished(result)
        if self.live.loads_on != self._loads and self.live.status == "running":
            self._loads = self.live.loads_on
            self._say(f"Loads on: {', '.join(self._loads) or 'none'}")
            self._above = None
        if self.live.activity != self._activity:
            self._activity = self.live.activity
            self._tell_activity(self._activity or "")
        for step in self.live.running:
            if step.id not in self._announced:
                self._started(step)
        keep_off(cpu for step in self.live.running for cpu in step.cpus)
        self._turn.pass_on()

    def _tell_activity(self, text: str) -> None:
        """One that only counts up, as a transfer does, would flood the lines."""
        wording, now = re.sub(r"[\d.]+", "", text), time.monotonic()
        told_wording, told_at = self._told
        if text and (wording != told_wording or now - told_at >= _BUILD_TICK_SECONDS):
            self._line(text)
            self._told = wording, now

    def tell_time(self) -> None:
        live = self.live
        counts = ", ".join(f"{count} {verdict}" for verdict, count in live.verdict_counts.items())
        counts = counts and f"tests so far: {counts}"
        if files := live.files_built:
            counts = f"{live.running[0].suite}: {files}"
        gone, left = show_duration(live.elapsed_seconds), show_duration(live.remaining_seconds)
        ahead = f"past this step's estimate, {left} after it" if live.is_overdue else f"about {left} left"
        times = f"{self._position()} {gone} gone, {ahead}"
        self._line(f"{times}; {counts}" if counts else times)

    def _position(self) -> str:
        total = self.live.step_count
        return f"[{min(total, self.live.finished_count + 1)}/{total}]"

    def _line(self, text: str) -> None:
        self._say(text)
        self._above = None
        self._spoke = time.monotonic()
        delay = self._pacer.next_delay()
        self._due = self._spoke + (_BUILD_TICK_SECONDS if self.live.is_building else delay)

    def _started(self, step: Result) -> None:
        if step.role == "test" or step.window:
            # Thousands of short tests would flood a slow line.
            if step.role == "test" and time.monotonic() - self._spoke > _TESTS_EVERY_SECONDS:
                self.tell_time()
            self._due = max(self._due, time.monotonic() + _TICK_SECONDS)
            return
        build = step.id.partition("/")[0] if step.compiles == 1 else None
        if build and build == self._build:
            return  # the ticks count the further files
        self._build = build
        self._announced.add(step.id)
        left = show_duration(self.live.remaining_seconds)
        files = f", {count}" if (count := self.live.files_built) else ""
        self._line(f"{self._position()} {self._name(step)}{files}; {left} left")
        self._above = step.id
        if self.is_still and step.expected_seconds > _TICK_SECONDS:
            ends = time.strftime("%H:%M:%S", time.localtime(time.time() + step.expected_seconds))
            self._say(f"    Silent until about {ends}, so as not to disturb it")

    def _finished(self, result: Result) -> None:
        lead = "    " if result.id == self._above else f"    {self._name(result)}: "
        self._announced.discard(result.id)
        if result.window and result.metrics:
            self._say(self._window(result))
        elif result.verdicts and result.role == "test":
            for verdict in [v for v in result.verdicts if v.verdict not in ("pass", "skip")][:10]:
                self._say(f"    {verdict.name}: {verdict.verdict}")
        elif result.status != "ok":
            self._say(f"{lead}{result.status}: {result.reason}")
        elif result.metrics or result.verdicts:
            doubt = " (disturbed)" if result.trust == "disturbed" else ""
            self._say(lead + metric_summary(result, self.live.header) + doubt)

    def _window(self, result: Result) -> str:
        metric = result.metrics[0]
        self._windows.append(metric.value)
        worst, recent = max(self._windows), self._windows[-_HISTORY:]
        history = "".join(_LEVELS[round(value / (max(recent) or 1) * (len(_LEVELS) - 1))] for value in recent)
        name = Style().of(record_of(self.live.header, result.suite)).name(metric.name)
        load = f" ({result.cell['load']})" if "load" in result.cell else ""
        return f"{name} {metric.value:6g} {metric.unit}{load}, worst {worst:g} {history}"

    def _name(self, step: Result) -> str:
        unsaid = ["default"]
        if step.role == "build" or set(self.live.header.answers.get("loads", ())) <= {"idle"}:
            unsaid.append("idle")
        context = [
            meaning_of(key).wording.format(name=key, value=value)
            for key, value in step.cell.items()
            if value not in unsaid
        ]
        if step.repeat > 1:
            context.append(f"repeat {step.repeat}")
        return f"{step.suite}: {step.title}" + (f" ({', '.join(context)})" if context else "")

    def close(self) -> None:
        self._watch.close()
        self._turn.close()
        keep_off(())


def follow(run: Path, say: Say) -> None:
    """Never reads the keyboard. Ctrl-C stops the run; a second one leaves it to finish stopping alone."""
    with contextlib.closing(Progress(run, say)) as progress:
        try:
            progress.begin()
            while progress.live.status == "running":
                progress.wait()
        except KeyboardInterrupt:
            send(run, "stop")
            say("Stopping ...")
            progress.update()
            while progress.live.status == "running":
                progress.wait()
