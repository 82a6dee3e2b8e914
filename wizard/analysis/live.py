"""A run's progress, kept up to date from its journal."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from wizard.analysis.building import BuildProgress, FileCount
from wizard.analysis.remaining import Remaining
from wizard.host.files import THIS_MACHINE
from wizard.loads.load import IDLE
from wizard.model.results import Outcome, Result
from wizard.model.run import RunStatus
from wizard.store.events import Event
from wizard.store.journal import JournalReader, is_being_written
from wizard.store.logs import log_tail
from wizard.store.runs import read_header
from wizard.store.state import RunState

# A build's estimate is trusted as much as this many of its files.
_PRIOR_FILES = 5
_OVERDUE_SECONDS = 10
SWITCH_WARNING = "The step that is measuring would be kept out of comparisons."


class LiveRun:
    """Call `refresh` first, and again whenever the journal changes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header = read_header(path)
        self.state = RunState()
        self.status: RunStatus = "running"
        self._reader = JournalReader(path)
        self._verdicts: dict[object, Outcome] = {}
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)  # of the verdicts, by suite
        self.event_count = 0
        self.has_loads = False  # whether any step so far, or any that is planned, has one
        self._switched_in: set[str] = set()  # the steps that ran when a load last changed
        self._arrival: tuple[object, object] | None = None  # the name and repeat of this boot
        self._settled_at = 0.0  # in elapsed seconds
        self._last_log: str | None = None
        self._remaining, self._build = Remaining(), BuildProgress(path)
        self._stint_began = 0.0  # the elapsed seconds when a step last ended, or a round began

    def refresh(self) -> list[Result]:
        """Gives the steps that have finished since the last call."""
        alive = is_being_written(self.path)  # asked first: a runner that ends in between has said so
        finished = []
        for event in self._reader.read():
            result = self.state.apply(event)
            self.event_count += 1
            self._time(event, result)
            self._note_loads(event)
            if result:
                finished.append(result)
                self._last_log = result.log or self._last_log
                self._count_verdicts(result)
        if not alive and self.state.started_at:
            self.state.cut_off(crashed=not self.header.cable and self.state.boot != THIS_MACHINE.boot_id())
        self.status = self.state.status or ("running" if alive else "interrupted")
        return finished

    def _count_verdicts(self, step: Result) -> None:
        for test in step.verdicts:
            key, counts = (test.suite, test.name, *test.labels.values()), self._counts[step.suite]
            if key in self._verdicts:
                counts[self._verdicts[key]] -= 1
            self._verdicts[key] = test.verdict
            counts[test.verdict] += 1

    def _note_loads(self, event: Event) -> None:
        if event["event"] == "loads":
            self._switched_in = set(self.state.started_at)
            self.has_loads = self.has_loads or bool(event["on"])
        elif event["event"] == "planned" and not self.has_loads:
            steps = self.state.group(event["group"]).values()
            self.has_loads = any(step.cell.get("load", IDLE) != IDLE for step in steps)

    def _time(self, event: Event, finished: Result | None) -> None:
        if finished:
            self._remaining.finish(finished, self.state.seconds - self._stint_began)
        elif event["event"] == "planned":
            steps = self.state.group(event["group"]).values()
            self._remaining.plan(event["group"], (step for step in steps if step.status == "pending"))
        elif event["event"] == "reboot":
            has_arrived = event.get("what") == "arrived"
            self._arrival = (event.get("name"), event.get("repeat")) if has_arrived else None
            self._settled_at = self.state.seconds + (self._settle_seconds if has_arrived else 0)
        if finished or event["event"] in ("started", "planned", "reboot"):
            # The wait after a boot is no part of the step that follows it.
            self._settled_at = min(self._settled_at, self.state.seconds) if finished else self._settled_at
            self._stint_began = max(self.state.seconds, self._settled_at)

    @property
    def steps(self) -> list[Result]:
        return list(self.state)

    @property
    def step_count(self) -> int:
        return self.state.count

    @property
    def finished_count(self) -> int:
        return self.state.finished_count

    @property
    def running(self) -> list[Result]:
        return [self.state.step(step_id) for step_id in self.state.started_at]

    def unfinished(self) -> Iterator[Result]:
        """The running steps, and then those to come."""
        yield from self.running
        yield from (step for step in self._remaining if step.id not in self.state.started_at)

    @property
    def waiting_count(self) -> int:
        return self.step_count - self.finished_count - len(self.state.started_at)

    @property
    def is_switch_costly(self) -> bool:
        """Whether switching a load now would spoil a measurement. Windows are made for it."""
        return any(
            step.role == "measure" and not step.window and step.id not in self._switched_in
            for step in self.running
        )

    @property
    def loads_on(self) -> list[str]:
        return self.state.loads_on

    @property
    def activity(self) -> str | None:
        """What the runner is doing between steps, such as waiting for the machine to cool."""
        return self.state.activity

    @property
    def verdict_counts(self) -> Counter[str]:
        return sum(self._counts.values(), Counter())

    @property
    def tested_suites(self) -> list[str]:
        return list(self._counts)

    def verdicts_of(self, suite: str) -> Counter[str]:
        """It is kept up to date."""
        return self._counts[suite]

    @property
    def elapsed_seconds(self) -> float:
        if self.status != "running" or self.state.last_time is None:
            return self.state.seconds
        return self.state.seconds + max(0, time.monotonic() - self.state.last_time)

    @property
    def remaining_seconds(self) -> float:
        if self.status != "running":
            return 0
        running = self.running
        expected = sum(map(self._remaining.seconds_of, running))
        waiting = max(0, self._remaining.seconds - expected) + sum(self.state.later_seconds.values())
        return waiting + self._rest_of(running, expected) + self._reboot_seconds

    @property
    def _reboot_seconds(self) -> float:
        """Of the reboots that are still to come, each with its wait."""
        count = sum(1 for boot, steps in self._remaining.by_boot.items() if steps and boot != self._arrival)
        if not count:
            return 0
        from wizard.boots.questions import REBOOT_SECONDS  # few runs reboot

        return count * (REBOOT_SECONDS + self._settle_seconds)

    @property
    def _settle_seconds(self) -> float:
        seconds = self.header.answers.get("boot_settle")
        return seconds if isinstance(seconds, (int, float)) else 0

    def _rest_of(self, running: list[Result], expected: float) -> float:
        spent = self._stint_seconds
        if done := self._files_done(running):
            files = running[0].compiles
            each = (spent + expected * _PRIOR_FILES / files) / (done + _PRIOR_FILES)
            return each * max(1, files - done)
        return max(0, expected - spent)

    @property
    def is_overdue(self) -> bool:
        """Whether the running step is so far past its estimate that the time left means little."""
        running = self.running
        if not running or self._files_done(running):
            return False
        return self._stint_seconds > 2 * sum(map(self._remaining.seconds_of, running)) + _OVERDUE_SECONDS

    @property
    def _stint_seconds(self) -> float:
        return self.elapsed_seconds - self._stint_began

    def _files_done(self, running: list[Result]) -> int:
        """Of a step that runs alone and has told how many it compiles."""
        return self._build.done_in(running[0]) if len(running) == 1 and running[0].compiles else 0

    @property
    def is_building(self) -> bool:
        return any(step.role == "build" for step in self.running)

    @property
    def files_built(self) -> FileCount | None:
        """Of the build that is running."""
        if not self.is_building:
            return None
        return self._build.count(self.state.group(self.running[0].id.partition("/")[0]).values())

    def log_tail(self, count: int) -> list[str]:
        """Of the running step, or else of the last one."""
        log = next((step.log for step in self.running), self._last_log)
        return log_tail(self.path / log, count) if log else []
