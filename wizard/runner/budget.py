"""Holds a run to its time budget: the measured pace, not the estimate, decides the repeats that it chose."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from itertools import count

from wizard.boots.questions import BOOT_SETTLE, boots_of
from wizard.common.run import BUDGET, REPEAT
from wizard.model.budget import MOST_OVERRUN, Fit, has_time, repeats_change
from wizard.model.codec import to_json
from wizard.model.findings import FindingKind
from wizard.model.results import Result
from wizard.plan.cells import Cell
from wizard.plan.request import Request
from wizard.plan.schedule import Schedule
from wizard.runner.recorder import Recorder
from wizard.store.budget import stored_fit
from wizard.store.confined import own_file
from wizard.store.files import write_whole
from wizard.store.header import header_as_stored, write_header
from wizard.text import show_duration
from wizard.values import replace

_REPEATS_CHANGED = FindingKind(
    "budget-repeats",
    "At the pace that was measured, the budget of {budget} set the repeats to {made} instead of {planned}",
    when="The run was slower or quicker than its estimate. Every side has the same repeats",
    severity="note",
)
_STILL_UNSTABLE = _REPEATS_CHANGED.worded(
    "The budget of {budget} left no time to repeat until the figures were stable"
)
_OVERRUN = FindingKind(
    "over-budget",
    "The run took {spent}, and its budget was {budget}",
    "the next one is fitted by the times that this one measured, unless they were disturbed",
    "It took over a quarter more than `budget`, and no repeat was left to leave out",
    severity="note",
)


class BudgetKeeper:
    """Repeats are outermost, so a whole one is begun or left out, and the sides stay balanced."""

    def __init__(self, request: Request, schedule: Schedule, recorder: Recorder) -> None:
        self._request, self._schedule, self._recorder = request, schedule, recorder
        self._repeated = {suite.name for suite in request.suites if suite.repeats}
        header = header_as_stored(recorder.run)
        fit = stored_fit(header)
        # What is done to a run after its end is no part of its budget.
        self._fit = fit if fit and fit.spent_seconds is None else None
        self._repeats: int = header.answers.get(REPEAT.key, 1)
        self._timed: dict[int, float] = {}  # by repeat, with the waits between its steps

    def cells(self) -> Iterator[Cell]:
        """In place of the schedule's own."""
        fit = self._fit
        if not fit or fit.repeats != self._repeats:  # the count is the user's
            for cell in self._schedule.cells():
                yield from self._timing(cell)
            return
        planned = self._repeats
        for repeat in count(1):
            if not self._may_begin(fit, repeat):
                break
            if repeat > self._repeats:
                self._store_repeats(repeat)
            for cell in self._schedule.further_repeat(self._request.suites, repeat):
                yield from self._timing(cell)
        for cell in self._schedule.cells():
            if cell.repeat >= repeat:
                self._recorder.plan(cell.id, [])
        if (made := repeat - 1) != planned:
            self._store_repeats(made)
            self._recorder.note([_REPEATS_CHANGED(budget=_shown(fit), made=made, planned=planned)])

    def allows_further(self, repeat: int) -> bool:
        """Of those that until_stable adds."""
        if not self._fit or self._has_begun(repeat) or self._has_time(self._fit, repeat):
            return True
        self._recorder.note([_STILL_UNSTABLE(budget=_shown(self._fit))])
        return False

    def finish(self) -> None:
        if not (fit := self._fit):
            return
        spent = self._spent(fit, max((step.repeat for step in self._recorder.state), default=1))
        if spent > MOST_OVERRUN * fit.seconds:
            self._recorder.note([_OVERRUN(spent=show_duration(spent), budget=_shown(fit))])
        run, ended = self._recorder.run, replace(fit, spent_seconds=round(spent, 1))
        write_header(run, replace(header_as_stored(run), budget=to_json(ended)))

    def _timing(self, cell: Cell) -> Iterator[Cell]:
        started = time.monotonic()
        yield cell
        if cell.suite.repeats:
            self._timed[cell.repeat] = self._timed.get(cell.repeat, 0) + time.monotonic() - started

    def _may_begin(self, fit: Fit, repeat: int) -> bool:
        if repeat == 1 or self._has_begun(repeat):
            return True
        if repeat > self._repeats:
            # A step that fails is quick, and nobody was told of more reboots.
            statuses = {step.status for step in self._steps_of(repeat - 1)} - {"skipped"}
            if repeat > fit.most_repeats or statuses != {"ok"} or boots_of(self._request.setup()):
                return False
        return self._has_time(fit, repeat)

    def _has_begun(self, repeat: int) -> bool:
        """In an earlier life of the runner."""
        return any(step.status != "pending" for step in self._steps_of(repeat))

    def _has_time(self, fit: Fit, repeat: int) -> bool:
        in_steps = sum(step.seconds or 0 for step in self._steps_of(repeat - 1))
        settling = len(boots_of(self._request.setup())) * self._request[BOOT_SETTLE]
        pace = max(in_steps + settling, self._timed.get(repeat - 1, 0)) + fit.reboot_seconds
        return has_time(fit.seconds, self._spent(fit, repeat - 1), pace)

    def _steps_of(self, repeat: int) -> Iterator[Result]:
        steps = (step for step in self._recorder.state if step.role != "build")
        return (step for step in steps if step.repeat == repeat and step.suite in self._repeated)

    def _spent(self, fit: Fit, repeats: int) -> float:
        return fit.launch_seconds + self._recorder.state.seconds + repeats * fit.reboot_seconds

    def _store_repeats(self, repeats: int) -> None:
        """So that a resume, a replay and a report all have the count that was really made."""
        assert self._fit
        others = [change for change in self._fit.changes if change.key != REPEAT.key]
        changes = [repeats_change(repeats), *others] if repeats > 1 else others
        self._repeats, self._fit = repeats, replace(self._fit, repeats=repeats, changes=changes)
        run = self._recorder.run
        header, file = header_as_stored(run), own_file(run, "answers.toml")
        answers = {**header.answers, REPEAT.key: repeats}
        write_header(run, replace(header, answers=answers, budget=to_json(self._fit)))
        write_whole(file, re.sub(r"(?m)^repeat = \d+$", f"repeat = {repeats}", file.read_text(), count=1))


def _shown(fit: Fit) -> str:
    return BUDGET.kind.show(fit.seconds)
