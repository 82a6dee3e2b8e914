"""Measuring more in a run that has ended: some of its steps again, or further repeats.

Both are a resume, after the journal has been told what is now lacking. A resume keeps apart what it
measures on a changed setup; this is refused instead, since it would trade sound figures for such ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wizard.analysis.live import LiveRun
from wizard.boots.questions import boots_of
from wizard.common.run import REPEAT
from wizard.common.tuning import GOVERNOR, UNTIL_STABLE
from wizard.interview.profiles import RESOLVED_ANSWERS
from wizard.model.codec import to_json
from wizard.model.errors import BadInput
from wizard.model.run import Redo, RunHeader
from wizard.plan.plan import Plan
from wizard.plan.request import Request
from wizard.probe.machine import detect
from wizard.runner.programs import build_records, changed_aspects
from wizard.runner.recorder import spoilable_facts
from wizard.store.answers_text import answers_toml
from wizard.store.files import write_whole
from wizard.store.journal import Journal
from wizard.store.runs import run_name
from wizard.store.stages import machine_changes
from wizard.store.state import RunState
from wizard.values import replace


def request_for(redo: Redo, run: Path, request: Request) -> Request:
    """The run's own, with the further repeats."""
    live = LiveRun(run)
    live.refresh()
    _require_same_machine(live, request)
    if not redo.repeats:
        return request
    if not any(suite.repeats for suite in request.suites):
        names = ", ".join(suite.name for suite in request.suites)
        raise BadInput(f"a run does not repeat {names}; make a new one with: benchwiz rerun {run_name(run)}")
    try:
        repeats = REPEAT.kind.parse(_repeats_so_far(request, live.state) + redo.repeats)
    except ValueError as error:
        raise BadInput(f"that makes too many repeats: {error}") from None
    changes = {REPEAT.key: repeats}
    if 0 < request[UNTIL_STABLE] < repeats:
        changes[UNTIL_STABLE.key] = 0  # a cap below the count would be refused
    return replace(request, answers={**request.answers, **changes})


def _repeats_so_far(request: Request, state: RunState) -> int:
    """`until_stable` may have gone past the answer."""
    return max([request[REPEAT], *(step.repeat for step in state)])


def _require_same_machine(live: LiveRun, request: Request) -> None:
    then, host = live.header.machine, request.host
    hostname = detect(host).hostname
    if then.hostname and hostname != then.hostname and "machine.hostname" not in live.header.given:
        raise _changed(live.path, [f"the host name was {then.hostname} and is {hostname}"])
    if boots_of(request.setup()):
        return  # it starts its own kernels, and the runner checks each as it comes up
    first = dict(live.state.boots[0].facts) if live.state.boots else {"kernel": live.state.first_kernel}
    if request[GOVERNOR] != "keep":
        first.pop("governors", None)  # the run sets them again
    now = to_json(host.gather(lambda: spoilable_facts(host)))
    if changes := machine_changes(first, now) if live.state.first_kernel else []:
        raise _changed(live.path, [f"{fact} was {first[fact]} and is {now[fact]}" for fact in changes])


def require_same_programs(run: Path, plan: Plan) -> None:
    live = LiveRun(run)
    live.refresh()
    measured = {step.suite for step in live.state if step.metrics or step.verdicts}
    changes = [
        f"{old.suite} has another {aspect}"
        for old, new in zip(live.header.builds, build_records(plan))
        if old.suite in measured
        for aspect in changed_aspects(old, new)
    ]
    if changes:
        raise _changed(run, list(dict.fromkeys(changes)))


def _changed(run: Path, changes: Sequence[str]) -> BadInput:
    return BadInput(
        f"the setup has changed since this run ({'; '.join(changes)}), so new figures would not belong "
        f"with its own; make a new run with: benchwiz rerun {run_name(run)}"
    )


def note_redo(redo: Redo, live: LiveRun, journal: Journal, header: RunHeader, request: Request) -> RunHeader:
    """From here on, a plain resume does the rest. Gives the header that is to be written."""
    if redo.steps:
        journal.append("superseded", steps=list(redo.steps), sync=True)
    if not redo.repeats:
        return header
    before = _repeats_so_far(replace(request, answers=header.answers), live.state)
    journal.append("repeats-added", before=before, sync=True)
    changes = {key: value for key, value in request.answers.items() if header.answers.get(key) != value}
    header = replace(header, answers=request.answers, given={**header.given, **changes})
    heading = f"The answers of run {header.id}, with the repeats that were added. This replays it exactly."
    write_whole(live.path / RESOLVED_ANSWERS, answers_toml(header.answers, heading))
    return header
