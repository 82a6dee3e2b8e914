"""Runs steps, alone or side by side, and records what becomes of each."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wizard.common.run import TIMEOUT_SCALE
from wizard.model.parsed import not_comparable, with_parsed
from wizard.model.results import Ending, Output, Result, StepStatus
from wizard.model.setup import Setup
from wizard.model.step import Step
from wizard.plan.cells import Cell, show_command
from wizard.runner.conditions import Conditions, Watch
from wizard.runner.inbox import Inbox, Stopped, stop_for
from wizard.runner.judging import Parser, judge
from wizard.runner.loads import Loads
from wizard.runner.recorder import DISK_FULL, Recorder, require_room
from wizard.runner.site import Ended, Execution, Site
from wizard.runner.tuning import Tuning
from wizard.runner.worker import GRACE_SECONDS, TIDY_SECONDS
from wizard.store.files import sync_path
from wizard.store.logs import log_name, log_path, read_log
from wizard.text import show_duration
from wizard.values import replace

_LEAST_BUILD_SECONDS = 1800  # compiling is what a slow or swapping board is worst at
_ENDING_SECONDS = GRACE_SECONDS + TIDY_SECONDS + 30
Review = Callable[[Cell, Step, Result], Result]  # the last word on a step that has ended


@dataclass
class _Active:
    cell: Cell
    step: Step
    result: Result
    parse: Parser | None
    review: Review | None
    watch: Watch
    execution: Execution
    limit: float
    deadline: float
    cut: tuple[StepStatus, str] | None = None  # the status and reason, once we have asked it to end

    @property
    def overrun(self) -> tuple[StepStatus, str]:
        return "timeout", f"no end after {show_duration(self.limit)}; if it is only slow, raise timeout_scale"


class Executor:
    def __init__(self, setup: Setup, recorder: Recorder, inbox: Inbox, site: Site, builder: Site) -> None:
        """Builds run on `builder`, and all else on `site`."""
        self._recorder, self._inbox, self.site, self.builder = recorder, inbox, site, builder
        self._timeout_scale = setup[TIMEOUT_SCALE]
        self.tuning = Tuning(setup, site.settings)
        loads = Loads(replace(setup, target=site.host), site.children, site.folders, recorder.run / "logs")
        self.conditions = Conditions(loads, recorder)
        self._active: list[_Active] = []
        self._stopping: Stopped | None = None

    def run(
        self,
        cell: Cell,
        steps: Iterable[tuple[Step, Result]],
        parse: Parser | None,
        review: Review | None = None,
    ) -> None:
        site = self.builder if cell.is_build else self.site
        for step, result in steps:
            while self._active and len(self._active) >= min(
                step.parallel, self._active[-1].step.parallel, site.most_steps
            ):
                self._wait(site)
            self._obey(self._inbox.wait(0))
            if self._stopping:
                break
            self._start(site, cell, step, result, parse, review)
        while self._active:
            self._wait(site)
        if self._stopping:
            raise self._stopping

    def _start(
        self, site: Site, cell: Cell, step: Step, result: Result, parse: Parser | None, review: Review | None
    ) -> None:
        if step.skip:
            self._recorder.record("step-finished", result=replace(result, status="skipped", reason=step.skip))
            return
        require_room(self._recorder.run)
        site.receive([(cell, step)])
        limit = max(step.time_limit, _LEAST_BUILD_SECONDS if cell.is_build else 0) * self._timeout_scale
        if result.role == "measure" and not step.window:
            result = with_parsed(result, self.tuning.before_step(self.pause))
            if self._stopping:
                return
        self.conditions.prepare(None if cell.is_build else cell.setup.load, result.cpus, limit)
        result = replace(
            self.conditions.labelled(result),
            command=show_command(step),
            log=log_name(result.id, len(self._recorder.state.earlier.get(result.id, ())) + 1),
            boot=len(self._recorder.state.boots) or None,
        )
        if absent := self.conditions.failures(result):
            result = replace(
                result,
                status="failed",
                reason="its load did not start",
                log=None,
                findings=(*result.findings, *absent),
            )
            self._recorder.record("step-finished", result=result)
            return
        try:
            log_path(self._recorder.run, result).parent.mkdir(parents=True, exist_ok=True)
            execution = site.prepare(cell, step, result, limit)
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            self._recorder.record("step-finished", result=replace(result, status="failed", reason=str(error)))
            return
        watch = self.conditions.watch()
        # Synced, so that a step that takes the machine down can be named afterwards.
        self._recorder.record("step-started", result=result, sync=True)
        execution.start()
        deadline = time.monotonic() + limit
        self._active.append(_Active(cell, step, result, parse, review, watch, execution, limit, deadline))

    def pause(self, seconds: float, text: str) -> bool:
        self.conditions.prepare(None, (), 0)  # a loaded machine neither cools nor idles
        if text != self._recorder.state.activity:
            self._recorder.record("activity", text=text)
        deadline = time.monotonic() + seconds
        while not self._stopping and (left := deadline - time.monotonic()) > 0:
            commands = self._inbox.wait(left)
            self._obey(commands)
            if "skip" in commands:
                return False
        return not self._stopping

    def _wait(self, site: Site) -> None:
        """Sleeps until something happens to a running step."""
        self._obey(self._inbox.wait(0))  # first, since a shutdown ends the runner and its steps at once
        count = len(self._active)
        for active in list(self._active):
            if ended := active.execution.poll(loaded=bool(active.watch.efforts)):
                self._active.remove(active)
                self._finish(active, ended)
        if len(self._active) < count:
            return
        for active in self._active:
            if time.monotonic() < active.deadline:
                continue
            if active.cut:
                active.execution.kill()
                active.deadline += _ENDING_SECONDS
            else:
                self._cut(active, *active.overrun)
        self._obey(site.wait(min(active.deadline for active in self._active) - time.monotonic()))

    def _obey(self, commands: Iterable[str]) -> None:
        for command in commands:
            if stop := stop_for(command):
                self._stopping = stop
                for active in self._active:
                    self._cut(active, "interrupted", "the run was stopped")
            elif command == "skip":
                for active in self._active[:1]:
                    self._cut(active, "skipped", "you skipped it")
            else:
                self.conditions.toggle(command.removeprefix("toggle "))

    def _cut(self, active: _Active, status: StepStatus, reason: str) -> None:
        if not active.cut:
            active.cut = (status, reason)
            active.execution.end()
            active.deadline = time.monotonic() + _ENDING_SECONDS

    def _finish(self, active: _Active, ended: Ended) -> None:
        step, outcome, health = active.step, ended.outcome, ended.health
        lapses = self.conditions.lapses(active.watch)
        status, reason = _ending(active, ended)
        result = replace(
            active.result,
            status=status,
            reason=reason,
            seconds=round(ended.seconds, 3),
            exit_status=outcome.exit_status,
        )
        log = log_path(self._recorder.run, result)
        ending: Ending = "timeout" if status == "timeout" else "exit"
        labels, messages = {**result.labels, **step.labels}, health.kernel_messages
        output = Output(read_log(log), result.key, labels, outcome.exit_status, ending, messages)
        result = judge(result, step, output, None if outcome.problem or outcome.skip else active.parse)
        if result.role != "build":
            result = with_parsed(
                replace(result, trust=health.trust, kernel_messages=messages), health.findings
            )
        result = self.conditions.judged(result, active.watch, lapses)
        if active.review:
            result = active.review(active.cell, step, result)
        if active.cell.setup.variant.profile:
            result = not_comparable(result, "built for profiling")
        result = active.execution.checked(result)
        if log.exists():
            sync_path(log)
        self._recorder.record("step-finished", result=result, sync=True)


def _ending(active: _Active, ended: Ended) -> tuple[StepStatus, str | None]:
    outcome = ended.outcome
    if outcome.skip:
        return "skipped", outcome.skip
    if ended.overran:
        return active.overrun
    if active.cut and outcome.exit_status in (None, -signal.SIGTERM):
        return active.cut
    if outcome.exit_status is None:
        return "failed", outcome.problem or "it was ended from outside"
    return "ok", None
