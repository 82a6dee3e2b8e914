"""What must still hold before a run is carried on."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from wizard.analysis.live import LiveRun
from wizard.catalog import SUITES, require_unchanged
from wizard.common.run import SCRATCH
from wizard.host.files import THIS_MACHINE
from wizard.host.host import Host
from wizard.interview.repeating import require_repeatable
from wizard.model.errors import BadInput
from wizard.model.run import Redo, RunHeader
from wizard.plan.commands import require_consent_to_programs
from wizard.plan.named_programs import words_to_hold
from wizard.plan.request import Request
from wizard.probe.machine import detect
from wizard.runner.stored_answers import damaged, require_readable_answers, require_valid_answers
from wizard.sources.questions import source_question
from wizard.sources.resolve import choose_source
from wizard.store.confined import make_safe_to_write
from wizard.store.header import read_stored
from wizard.store.journal import JOURNAL
from wizard.store.logs import TRANSCRIPT
from wizard.store.runs import read_header, run_status
from wizard.values import replace

_WRITTEN = (JOURNAL, "runner.log", TRANSCRIPT, "logs", "exports")  # the run's other files are replaced whole


def resume_request(
    run: Path,
    *,
    allowed: Iterable[str] = (),
    offline: bool = False,
    host: Host = THIS_MACHINE,
    redo: Redo | None = None,
) -> Request:
    """The folder may be someone else's, so it is trusted no more than an answers file."""
    header = read_header(run)
    request = Request(
        header.machine,
        header.answers,
        {},
        offline,
        frozenset(allowed),
        host,
        run_id=header.id,
        out=run,
        held=words_to_hold(header.answers),
    )
    if redo:
        require_repeatable(header, host)
    _require_resumable(run, header, request)
    require_consent_to_programs(request, _command(run, redo))
    request = _with_sources(replace(request, programs="shown", held=frozenset()))
    require_valid_answers(run, request)
    if redo:
        from wizard.runner.redoing import request_for  # few launches need it

        request = request_for(redo, run, request)
    make_safe_to_write(run, _WRITTEN)
    return request


def _command(run: Path, redo: Redo | None) -> str:
    if not redo:
        return f"benchwiz resume {shlex.quote(str(run))}"
    more = f"--add-repeats {redo.repeats}" if redo.repeats else "(with the same choice of steps)"
    return f"benchwiz rerun {shlex.quote(str(run))} {more}"


def has_lost_steps(run: Path) -> bool:
    """Whether damage to its journal has cost it a result that can be measured again."""
    live = LiveRun(run)
    live.refresh()
    unfinished = any(step.status in ("pending", "interrupted") and not step.crashed for step in live.steps)
    return bool(live.state.damage) and unfinished and not live.header.imported


def _with_sources(request: Request) -> Request:
    offline = request.offline
    sources = {}
    for suite in request.suites:
        answer = str(request.setup(suite.name).get(source_question(suite, offline)))
        try:
            sources[suite.name] = choose_source(suite, answer, request.host, offline).value
        except ValueError as error:
            raise BadInput(f"{suite.name}.source: {error}") from None
    return replace(request, sources=sources)


def _require_resumable(run: Path, header: RunHeader, request: Request) -> None:
    if header.imported:
        raise BadInput(f"run {header.id} was imported, so there is nothing to resume")
    if damage := read_stored(run).damage:
        raise damaged(run, damage)
    if SUITES.key not in header.answers:
        raise damaged(run, "it names no suite")
    if run_status(run)[0] == "running":
        raise BadInput(f"run {header.id} is still going; watch it with: benchwiz attach")
    if not os.access(run, os.W_OK):
        raise BadInput(f"cannot write in {run}; resume it as the user who started it")
    if bool(header.cable) != request.host.is_on_a_cable:
        where = f"the board on {header.cable.port}" if header.cable else "this machine"
        raise BadInput(f"this run measures {where}; carry it on with: benchwiz resume {header.id}")
    for name in request[SUITES]:
        require_unchanged(header, name)
    require_readable_answers(run, request)
    if not request.host.may(scratch := request[SCRATCH], write=True):
        raise BadInput(f"cannot write in this run's scratch folder {scratch}; mount or make it, then resume")
    here = detect(request.host)
    for fact in ("arch", "cpu_model"):
        then, now = getattr(header.machine, fact), getattr(here, fact)
        if then != now and f"machine.{fact}" not in header.given:
            raise BadInput(
                f"this run began on {then}, not {now}; replay it here with: benchwiz --answers {run}"
            )
