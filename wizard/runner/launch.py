"""Starts the runner as a detached process. All that can be refused is refused here, before anything runs."""

from __future__ import annotations

import contextlib
import os
import socket
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from wizard.analysis.live import LiveRun
from wizard.catalog import suite_record
from wizard.common.run import BUDGET, LABEL
from wizard.host.files import THIS_MACHINE
from wizard.host.host import Host
from wizard.interview.admission import admitted
from wizard.interview.interview import Interview
from wizard.interview.profiles import RESOLVED_ANSWERS, profile_toml
from wizard.model.codec import to_json
from wizard.model.errors import BadInput
from wizard.model.run import Cable, Redo
from wizard.plan.commands import remember_commands
from wizard.plan.plan import Plan, make_plan
from wizard.plan.request import Request
from wizard.runner.cached_builds import without_damaged_builds
from wizard.runner.job import Handover, Job
from wizard.runner.lock import take_lock
from wizard.runner.prepare import Progress, fetch_sources, laid_out_builds
from wizard.runner.programs import build_records, changed_builds
from wizard.runner.resuming import resume_request
from wizard.runner.standby import Standby, start_runner
from wizard.runner.undo import replay_left_over
from wizard.store import runs
from wizard.store.answers_text import answers_toml
from wizard.store.files import write_whole
from wizard.store.header import header_as_stored
from wizard.store.journal import Journal, open_for_writing
from wizard.store.logs import log_tail
from wizard.text import MIB, show_size
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.cable.board import Board

RUNNER_LOG = "runner.log"
_LEAST_FREE_BYTES = MIB


def _silent(_: str) -> None:
    pass


def start_run(
    interview: Interview,
    progress: Progress = _silent,
    standby: Standby | None = None,
    *,
    rerun_of: str | None = None,
    chosen: Container[str] | None = None,
) -> Path:
    """Returns the run's folder as soon as it has started.

    An exact replay gives every answer, so `chosen` names those that someone chose.
    """
    started = time.monotonic()
    interview = admitted(interview, progress)
    request = interview.resolved()
    _require_room(runs.check_run_folder(request.out))
    header = runs.new_header(
        label=request[LABEL],
        machine=request.machine,
        answers=request.answers,
        given={
            key: value for key, value in interview.given_values().items() if chosen is None or key in chosen
        },
        suites=[suite_record(suite.name) for suite in request.suites],
        cable=_cable_to(request.host),
        rerun_of=rerun_of,
    )
    with (
        _machine_lock(header.id, request.host, progress) as lock,
        _prepared(request, progress) as (plan, job),
    ):
        header = replace(header, builds=build_records(plan), findings=plan.warnings)
        if fit := request.fit:
            launch_seconds = round(fit.launch_seconds + time.monotonic() - started, 1)
            header = replace(header, budget=to_json(replace(fit, launch_seconds=launch_seconds)))
        run = runs.make_run_folder(header.id, request.out)
        with _journal(run) as journal:
            heading = f"The answers of run {header.id}, as resolved. This replays it exactly."
            exact = {**header.answers, BUDGET.key: "none"}  # they are fitted already
            write_whole(run / RESOLVED_ANSWERS, answers_toml(exact, heading))
            write_whole(run / "profile.toml", profile_toml(interview))
            runs.write_header(run, header)
            _spawn(run, _with_board(job, request.host), journal, lock, standby)
    return run


@contextlib.contextmanager
def _prepared(request: Request, progress: Progress) -> Iterator[tuple[Plan, Job]]:
    fetch_sources(request, progress)
    plan = without_damaged_builds(make_plan(request), progress)
    plan.require_needs()
    remember_commands(request)
    folders = {build.cell.id: str(build.setup.build_dir) for build in plan.builds}
    with laid_out_builds(plan, progress) as build_locks:
        yield plan, Job(request.sources, folders, request.allowed, build_locks)


def resume_run(
    run: Path,
    progress: Progress = _silent,
    *,
    allowed: Iterable[str] = (),
    offline: bool = False,
    retry: bool = False,
    host: Host = THIS_MACHINE,
    redo: Redo | None = None,
) -> Path:
    """Consent is asked anew: after a reboot, a device's name can mean another disk."""
    request = resume_request(run, allowed=allowed, offline=offline, host=host, redo=redo)
    _require_room(run)
    with (
        _machine_lock(request.run_id, host, progress) as lock,
        _prepared(request, progress) as (plan, job),
        _journal(run) as journal,
    ):
        if redo:
            from wizard.runner.redoing import require_same_programs  # few launches need it

            require_same_programs(run, plan)
        (run / runs.PID_FILE).unlink(missing_ok=True)
        _note_resuming(run, Journal(journal), plan, redo)
        _spawn(run, _with_board(job._replace(retry=retry, is_redo=bool(redo)), host), journal, lock)
    return run


def _note_resuming(run: Path, journal: Journal, plan: Plan, redo: Redo | None) -> None:
    live = LiveRun(run)
    live.refresh()
    measured = {step.suite for step in live.state if step.metrics or step.verdicts}
    records = build_records(plan)
    digests, findings = changed_builds(live.header.builds, records)
    journal.append("resuming", programs={suite: digests[suite] for suite in digests if suite in measured})
    for finding in findings:
        if finding.suite in measured:
            journal.append("finding", finding=to_json(finding))
    builds = [old if old.suite in measured else new for old, new in zip(live.header.builds, records)]
    header = replace(header_as_stored(run), builds=builds, cable=_cable_to(plan.request.host))
    if redo:
        from wizard.runner.redoing import note_redo

        header = note_redo(redo, live, journal, header, plan.request)
    runs.write_header(run, header)


def _cable_to(host: Host) -> Cable | None:
    return cast("Board", host).session.cable if host.is_on_a_cable else None


def _with_board(job: Job, host: Host) -> Job:
    """Lets go of the port, which only one process can read."""
    if not host.is_on_a_cable:
        return job
    board = cast("Board", host)
    board.gather(lambda: (board.boot_id(), board.timings_folder(), board.cache_folders()))
    known = [[*question, answer.hex()] for question, answer in board.known.items()]
    board.session.release()
    return job._replace(board=Handover(known, board.session.password, board.power_cycle))


def _require_room(folder: Path) -> None:
    free = THIS_MACHINE.free_bytes(folder.absolute())
    if free is not None and free < _LEAST_FREE_BYTES:
        raise BadInput(f"the disk of {folder} is full ({show_size(free)} free); make room there")


@contextlib.contextmanager
def _machine_lock(run_id: str, host: Host, progress: Progress) -> Iterator[Sequence[socket.socket]]:
    with contextlib.ExitStack() as stack:
        lock = [stack.enter_context(holder) for holder in take_lock(run_id, host.port)]
        for failure in replay_left_over():
            progress(f"After an earlier run, {failure.message}")
        yield lock


@contextlib.contextmanager
def _journal(run: Path) -> Iterator[int]:
    """Locked before the run is listed, so that it never looks interrupted while it starts."""
    try:
        descriptor = open_for_writing(run)
        try:
            yield descriptor
        finally:
            os.close(descriptor)
    except OSError as error:
        raise BadInput(f"cannot write in {run}: {error.strerror}; make room there") from None


def _spawn(
    run: Path, job: Job, journal: int, lock: Sequence[socket.socket], standby: Standby | None = None
) -> None:
    arguments = [str(run), str(journal)]
    descriptors = [journal, *job.build_locks, *(holder.fileno() for holder in lock)]
    with (run / RUNNER_LOG).open("ab") as log:
        runner = standby.hand_over(arguments, descriptors, log.fileno()) if standby else None
        runner = runner or start_runner(arguments, descriptors, log.fileno())
    said, _ = runner.communicate(job.encode())
    if said != b"started":
        raise BadInput(f"the runner did not start: {' '.join(log_tail(run / RUNNER_LOG, 1))}")
