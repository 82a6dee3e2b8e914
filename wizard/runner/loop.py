"""The order of a run: every build, then the schedule's cells, round by round.

A resumed run is this same loop: it executes the keys that the journal lacks.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wizard.analysis.pooling import pool_metrics
from wizard.analysis.trust import is_stable
from wizard.boots.questions import LABEL_NAME as BOOT_LABEL
from wizard.common.run import BUDGET, REPEAT
from wizard.common.tuning import COOL_TO, UNTIL_STABLE, WAIT_IDLE
from wizard.loads.load import IDLE
from wizard.model.findings import INTERNAL_ERROR, NOT_COMPARABLE
from wizard.model.handover import SuiteError
from wizard.model.parsed import marked, with_parsed
from wizard.model.results import Done, Output, Result
from wizard.model.step import Step
from wizard.model.suite import Suite, nothing
from wizard.model.sweep import swept
from wizard.plan.cells import Cell
from wizard.plan.estimate import experience_of
from wizard.plan.request import Request
from wizard.plan.reuse import note_made, with_copies
from wizard.plan.schedule import Schedule
from wizard.runner.executor import Executor
from wizard.runner.job import Job
from wizard.runner.judging import judge
from wizard.runner.local_site import profile_folder
from wizard.runner.recorder import Recorder
from wizard.runner.variant_effects import VariantEffects, with_variant_findings
from wizard.store.build_locks import unlock_builds
from wizard.store.built import mark_built
from wizard.store.files import write_whole
from wizard.store.logs import read_log
from wizard.store.state import FINISHED
from wizard.text import show_cpus
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.runner.reboots import Reboots

_MOVED = NOT_COMPARABLE.worded(
    "{key} began on CPU {first} and was resumed on CPU {now}, so the two sets of samples are kept apart",
    "run it anew in one go",
)


class Loop:
    def __init__(
        self, request: Request, job: Job, recorder: Recorder, executor: Executor, reboots: Reboots | None
    ) -> None:
        self._reboots, self._is_prepared = reboots, False
        self._recorder, self._executor, self._state = recorder, executor, recorder.state
        self._request, self._suites = request, request.suites
        self._schedule = Schedule(request, lambda build: Path(job.folders[build.id]))
        self._experience = experience_of(request)
        if job.retry and (failed := [step.id for step in self._state if _is_to_retry(step)]):
            recorder.record("superseded", steps=failed, sync=True)
        self._build_locks = job.build_locks
        self._effects = VariantEffects(self._schedule.builds)
        self._first_cpus = {
            _measurement(step): step.cpus for step in reversed(list(self._state)) if step.metrics
        }
        self._sweeper = None
        if swept(request.answers):
            from wizard.runner.sweeping import Sweeper  # few runs need it

            self._sweeper = Sweeper(request.setup(), recorder, executor)
        self._keeper = None
        if request[BUDGET]:
            from wizard.runner.budget import BudgetKeeper

            self._keeper = BudgetKeeper(request, self._schedule, recorder)

    def run(self) -> None:
        builds = [cell for cell in self._schedule.builds if not cell.is_built]
        for cell in builds:
            self._plan(cell, _build_steps(cell))
        for cell in self._schedule.cells():
            self._plan(cell, self._lacking(cell), cell.later_seconds)
        try:
            for cell in builds:
                self._build(cell)
            unlock_builds(self._build_locks)
            if not self._reboots:
                self._prepare_machine(None)
            for cell in self._cells():
                self._measure(cell)
            if self._keeper:
                self._keeper.finish()
        finally:
            for experience in self._experience.values():
                experience.save()

    def _prepare_machine(self, boot: str | None) -> None:
        site = self._executor.site
        cells = (cell for cell in self._schedule.cells() if cell.is_built)
        site.receive((cell, step) for cell in cells for step in self._lacking(cell))
        self._recorder.note(self._executor.tuning.apply())
        self._recorder.note_machine(site.settings.host, site.host.boot_id(), boot)
        self._is_prepared = True

    def _enter_boot(self, cell: Cell) -> bool:
        """Whether the cell can be measured now. If not, its steps have failed."""
        if not self._reboots or not self._lacking(cell):
            return True
        if cause := self._reboots.enter(cell, self._executor.pause):
            for _, result in self._plan(cell, self._lacking(cell)):
                failed = replace(result, status="failed", reason=f"its boot failed: {cause}")
                self._recorder.record("step-finished", result=failed)
            return False
        if not self._is_prepared:
            self._prepare_machine(str(cell.labels[BOOT_LABEL]))
        return True

    def _cells(self) -> Iterator[Cell]:
        yield from (self._keeper or self._schedule).cells()
        unsettled = [suite for suite in self._suites if suite.repeats]
        for repeat in range(self._request[REPEAT] + 1, self._request[UNTIL_STABLE] + 1):
            unsettled = [suite for suite in unsettled if not self._is_stable(suite, repeat)]
            if unsettled and self._keeper and not self._keeper.allows_further(repeat):
                return
            yield from self._schedule.further_repeat(unsettled, repeat)

    def _is_stable(self, suite: Suite, repeat: int) -> bool:
        earlier = (step for step in self._state if step.suite == suite.name and step.repeat < repeat)
        return is_stable(pool_metrics(earlier), suite.conventions)

    def _plan(self, cell: Cell, steps: Iterable[Step], later_seconds: float = 0) -> list[tuple[Step, Result]]:
        planned = [(step, cell.pending(step, self._experience[cell.suite.name])) for step in steps]
        self._recorder.plan(cell.id, [result for _, result in planned], later_seconds)
        return planned

    def _build(self, cell: Cell) -> None:
        """A half-built folder was laid out afresh at launch, so every step runs whatever the journal says."""
        planned = [] if cell.is_built else self._plan(cell, _build_steps(cell))
        for batch in _batches(planned):
            self._executor.run(cell, self._until_one_fails(batch), None)
            self._learn(cell, batch)
            if any(self._state.step(result.id).status != "ok" and not step.skip for step, result in batch):
                break
        else:
            self._executor.builder.finish_build(cell)
            note_made(cell.setup.build_dir, cell.steps({}))
            os.sync()  # a power cut must not leave the mark on programs that never reached the disk
            mark_built(cell.setup.build_dir)
        self._plan(cell, [])

    def _until_one_fails(self, batch: Sequence[tuple[Step, Result]]) -> Iterator[tuple[Step, Result]]:
        for planned in batch:
            if any(self._state.step(result.id).failed for _, result in batch):
                return
            yield planned

    def _done(self, cell: Cell) -> Done:
        steps = self._state.group(cell.id).values()
        done = (
            step for step in steps if (step.status in FINISHED or step.crashed) and step.role != "profile"
        )
        return {step.key: step for step in done}

    def _lacking(self, cell: Cell) -> list[Step]:
        done = self._done(cell)
        try:
            return list({step.key: step for step in cell.steps(done) if step.key not in done}.values())
        except SuiteError as error:  # the other suites go on
            self._recorder.note([INTERNAL_ERROR(suite=cell.suite.name, error=str(error))])
            return []

    def _measure(self, cell: Cell) -> None:
        if not cell.is_built:
            for _, result in self._plan(cell, self._lacking(cell)):
                # Left unfinished, so that a resume runs it once the build is mended.
                unbuilt = replace(
                    result, status="interrupted", reason="not run, since its build did not succeed"
                )
                self._recorder.record("step-finished", result=unbuilt)
            return
        self._settle_crashes(cell)
        if not self._enter_boot(cell):
            return
        while planned := self._plan(cell, self._lacking(cell)):
            if self._sweeper and not self._sweeper.reach(cell, [result for _, result in planned]):
                continue
            started = time.monotonic()
            self._executor.run(cell, planned, cell.suite.parse, self._reviewed)
            self._learn(cell, planned)
            self._learn_gap(cell, planned, time.monotonic() - started)
            if cell.setup.variant.profile:
                self._profile(cell, planned)
        self._export(cell)

    def _reviewed(self, cell: Cell, step: Step, result: Result) -> Result:
        """With what only the run as a whole tells of a step's figures."""
        if self._sweeper:
            result = self._sweeper.confirmed(cell, result)
        if not result.metrics:
            return result
        result = with_variant_findings(result, self._effects.findings(cell, step))
        first = self._first_cpus.get(_measurement(result))
        if first and set(first) != set(result.cpus) and cell.setup.machine.has_unlike_cores:
            moved = _MOVED(key=result.key, first=show_cpus(first), now=show_cpus(result.cpus))
            result = marked(with_parsed(result, [moved]), "moved", "it was resumed on other cores")
        return result

    def _settle_crashes(self, cell: Cell) -> None:
        """Lets the suite say what a step that took the machine down means, such as a crash verdict."""
        for result in self._done(cell).values():
            if result.crashed and not result.verdicts:
                output = replace(self._output(result), ended="crash")
                settled = judge(replace(result, findings=()), Step(result.key, ()), output, cell.suite.parse)
                if not settled.verdicts:  # that its output is cut short is no news
                    settled = replace(settled, findings=())
                self._recorder.record("step-finished", result=settled, sync=True)

    def _learn(self, cell: Cell, planned: Sequence[tuple[Step, Result]]) -> None:
        for step, pending in planned:
            result = self._state.step(pending.id)
            if result.status == "ok" and result.trust != "disturbed" and result.seconds:
                self._experience[cell.suite.name].learn(step, result.cell, cell.kind_of_work, result.seconds)

    def _learn_gap(self, cell: Cell, planned: Sequence[tuple[Step, Result]], seconds: float) -> None:
        """Not from a round with waits that the next run may be without, or whose steps overlap."""
        waits = cell.setup.load != IDLE or cell.setup[WAIT_IDLE] or cell.setup[COOL_TO]
        if not waits and all(step.parallel == 1 for step, _ in planned):
            lengths = [self._state.step(result.id).seconds or 0 for step, result in planned if not step.skip]
            self._experience[cell.suite.name].learn_gap(len(lengths), seconds - sum(lengths))

    def _profile(self, cell: Cell, planned: Sequence[tuple[Step, Result]]) -> None:
        from wizard.runner.profiling import parse_profile, profile_steps  # few runs need it

        experience = self._experience[cell.suite.name]
        for step, pending in planned:
            result = self._state.step(pending.id)
            if result.role == "measure" and result.status == "ok":
                steps = profile_steps(cell.setup, step, profile_folder(self._recorder.run, result))
                extra = ((each, replace(cell.pending(each, experience), role="profile")) for each in steps)
                self._executor.run(cell, extra, parse_profile)

    def _output(self, result: Result) -> Output:
        text = read_log(self._recorder.run / result.log) if result.log else ""
        return Output(text, result.key, result.labels, result.exit_status)

    def _export(self, cell: Cell) -> None:
        if cell.suite.exports is not nothing:
            # Thousands of tests' logs would not fit the runner's memory.
            results = self._done(cell).values()
            outputs = [(each, Output("") if each.role == "test" else self._output(each)) for each in results]
            try:
                for name, text in cell.suite.exports(cell.setup, outputs):
                    path = f"exports/{cell.id}/{name}"
                    self._recorder.record("exported", path=path)  # so that `delete` knows it for ours
                    write_whole(self._recorder.run / path, text)
            except SuiteError as error:
                self._recorder.note([INTERNAL_ERROR(suite=cell.suite.name, error=str(error))])


def _is_to_retry(step: Result) -> bool:
    return (step.failed or step.crashed) and step.role not in ("build", "profile")


def _build_steps(cell: Cell) -> list[Step]:
    return with_copies(cell.setup.build_dir, cell.steps({}))


def _batches(planned: Iterable[tuple[Step, Result]]) -> list[list[tuple[Step, Result]]]:
    """A build's steps, in groups that may run side by side."""
    batches: list[list[tuple[Step, Result]]] = []
    for step, result in planned:
        if not batches or step.waits or min(step.parallel, batches[-1][-1][0].parallel) == 1:
            batches.append([])
        batches[-1].append((step, result))
    return batches


def _measurement(result: Result) -> object:
    """What the repeats of a step have in common."""
    return result.suite, result.key, frozenset(result.cell.items())
