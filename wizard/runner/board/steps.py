"""One step on the board, and one that an earlier life of the run left there."""

from __future__ import annotations

import json
import math
import os
import shlex
from collections.abc import Sequence

from wizard.cable.session import md5
from wizard.model.codec import from_json, to_json
from wizard.model.results import Result
from wizard.model.step import Step
from wizard.onboard.shell import network_word
from wizard.runner.board.jobs import Collected, Generators, Job
from wizard.runner.board.kit import Kit
from wizard.runner.board.line import Line
from wizard.runner.board.snapshots import BoardHealth
from wizard.runner.inbox import Stopped
from wizard.runner.local_site import tells_of_a_full_disk
from wizard.runner.recorder import Recorder, require_room
from wizard.runner.site import Ended
from wizard.runner.worker import Exit
from wizard.store.logs import log_path
from wizard.values import frozen

_SPARE_SECONDS = 2  # so that the runner, while it is there, is the one to end a step


@frozen
class Tag:
    """Kept with a step's job, for a runner that finds it there."""

    step: str
    digest: str  # of all that makes it the same measurement
    loads: Sequence[int]  # their jobs' processes
    agent: int


@frozen
class Salvage:
    tag: Tag
    collected: Collected


@frozen
class Workplace:
    """What the steps of one boot share."""

    line: Line
    kit: Kit
    health: BoardHealth
    generators: Generators
    recorder: Recorder
    folder: str  # the run's, on the board
    kernel: str


def left_job(place: Workplace) -> tuple[Job, Tag] | None:
    """The step that was started last, if the board still has it."""
    code = f'for j in {shlex.quote(place.folder)}/step-*/;do [ -e "$j/lock" ]&&echo "$j"&&cat "$j/tag";done'
    folder, _, tag = place.line.session.run(code).text.partition("\n")
    try:
        return Job(place.line, place.kit, folder.rstrip("/")), from_json(Tag, json.loads(tag))
    except (ValueError, TypeError, AttributeError):
        return None


class BoardStep:
    def __init__(
        self, place: Workplace, step: Step, result: Result, script: str, limit: float, salvage: Salvage | None
    ) -> None:
        self._place, self._step, self._result, self._limit = place, step, result, limit
        digest = md5(json.dumps(to_json([script, result.cell, result.cpus, place.kernel])).encode())
        self._tag = Tag(result.id, digest, place.generators.job_pids, place.line.session.agent_pid)
        self._job = Job(place.line, place.kit, f"{place.folder}/step-{os.urandom(4).hex()}")
        self._collected: Collected | None = None
        if salvage and (salvage.tag.step, salvage.tag.digest) == (result.id, digest):
            self._tag, self._collected = salvage.tag, salvage.collected
            return
        files = {"script": script, "tag": json.dumps(to_json(self._tag)), "watch": ""}
        self._job.write(files, first=f"rm -rf {shlex.quote(place.folder)}/step-*")

    @property
    def is_over(self) -> bool:
        return bool(self._collected) or self._job.is_over

    def start(self) -> None:
        line = self._place.line
        if self._collected:
            line.remark(f"{self._result.id} had ended on the board, and is collected")
            return
        line.remark(f"{self._result.id} starts")
        if console := line.session.console:
            console.kernel_messages.clear()
        self._job.start(math.ceil(self._limit) + _SPARE_SECONDS, self._result.cpus, network_word(self._step))

    def poll(self, *, loaded: bool) -> Ended | None:
        if not self.is_over:
            return None
        place, console = self._place, self._place.line.session.console
        heard = list(console.kernel_messages) if console and not self._collected else []
        collected = self._collected or self._job.collect()
        if place.recorder.state.activity:
            place.recorder.record("activity", text=None)
        log = log_path(place.recorder.run, self._result)
        log.write_bytes(collected.log)
        if collected.aside:
            log.with_suffix(".side.log").write_bytes(collected.aside)
        tag = self._tag
        ours = {collected.pid, tag.agent, place.line.session.agent_pid, *tag.loads}
        health = place.health.assess(
            collected.before,
            collected.after,
            ours.union(place.generators.job_pids),
            heard,
            measuring=self._result.role == "measure",
            cpus=self._result.cpus,
            loaded=loaded,
        )
        ending = collected.ending
        return Ended(_exit(collected), ending.seconds, health, overran=ending.how == "timeout")

    def end(self) -> None:
        if not self._collected:
            self._job.end()

    kill = end

    def checked(self, result: Result) -> Result:
        recorder = self._place.recorder
        require_room(recorder.run)
        if result.failed and tells_of_a_full_disk(result) and result.id not in recorder.state.cut_off_ids:
            self._place.line.session.run(f"rm -rf {shlex.quote(self._job.folder)}")
            raise Stopped("interrupted", "a disk of the board is full; free some space, then resume the run")
        return result


def _exit(collected: Collected) -> Exit:
    ending = collected.ending
    if ending.skipped:
        return Exit(skip=ending.skipped)
    if ending.failed:
        return Exit(problem=ending.failed)
    if not collected.is_whole:
        return Exit(problem="the board lost its output; its helper was killed, or its disk is full")
    return Exit(ending.status) if ending.how == "exit" else Exit()
