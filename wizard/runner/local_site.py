"""Executes steps on this machine, each in a worker."""

from __future__ import annotations

import errno
import os
import signal
import stat
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from wizard.common.diagnostics import TIMELINE, is_counted
from wizard.host.files import THIS_MACHINE, watched_machine
from wizard.host.host import Host, Place
from wizard.model.findings import Finding
from wizard.model.results import Result
from wizard.model.step import Step
from wizard.plan.cells import Cell
from wizard.runner import processes
from wizard.runner.children import Children
from wizard.runner.health import Health
from wizard.runner.inbox import Inbox, Stopped
from wizard.runner.pacing import keep_off
from wizard.runner.recorder import Recorder, require_room
from wizard.runner.site import Ended
from wizard.runner.turns import Viewers
from wizard.runner.undo import Undo
from wizard.runner.worker import Task, environment, read_exit, start_worker
from wizard.store.files import has_room
from wizard.store.logs import log_path
from wizard.text import MIB
from wizard.values import replace

if TYPE_CHECKING:  # few runs need it
    from wizard.runner.observer import Observer

_COMPILER_BYTES = 16 * MIB  # for its temporary files


class LocalSettings:
    def __init__(self, undo: Undo, host: Host) -> None:
        self._undo, self.host = undo, host

    def change(self, path: Place, text: str) -> None:
        self._undo.write(Path(self.host.locate(path)), text)

    def is_changeable(self, path: Place) -> bool:
        return bool(os.stat(self.host.locate(path)).st_mode & stat.S_IWUSR)

    def drop_caches(self) -> None:
        with open(os.open(self.host.locate("proc/sys/vm/drop_caches"), os.O_WRONLY), "w") as control:
            os.sync()  # only clean pages are dropped
            control.write("3")


class LocalSite:
    host: Host = THIS_MACHINE
    most_steps = 1 << 16

    def __init__(self, recorder: Recorder, undo: Undo, inbox: Inbox) -> None:
        self.recorder, self.folders, self._inbox = recorder, undo, inbox
        self.settings = LocalSettings(undo, watched_machine())
        self.children = Children()
        self.health = Health(watched_machine())
        self.viewers = Viewers(recorder.run)
        self.workers: set[int] = set()
        self.observers: set[Observer] = set()  # of the running steps
        self.retried = recorder.state.cut_off_ids

    def note_start(self) -> None:
        self.recorder.record("started", boot=THIS_MACHINE.boot_id(), kernel=os.uname().release, sync=True)

    def carry_out(self, work: Callable[[], None]) -> None:
        work()

    def receive(self, steps: Iterable[tuple[Cell, Step]]) -> None:
        """It was built here."""

    def finish_build(self, cell: Cell) -> None:
        """It was built in the cache."""

    def wait(self, seconds: float) -> list[str]:
        for observer in self.observers:
            seconds = min(seconds, observer.read_if_due())
        return self._inbox.wait(seconds)

    def close(self) -> list[Finding]:
        processes.end_descendants()
        return self.folders.replay()

    def prepare(self, cell: Cell, step: Step, result: Result, limit: float) -> _Worker:
        setup, log = cell.setup, log_path(self.recorder.run, result)
        scratch, cpus = step.scratch or setup.scratch, result.cpus
        if setup.static:  # a cross build, whose answers are of the board's folders and CPUs
            scratch, cpus = setup.scratch_in(setup.build_dir.parent), sorted(os.sched_getaffinity(0))
        try:
            self.folders.make_folder(scratch)
        except FileNotFoundError:
            raise _scratch_gone(scratch.parent) from None
        for path in step.temporary:
            self.folders.claim(path)
        for path in map(Path, step.restores):
            self.folders.write(path, path.read_text())  # which notes its value in the undo list
        env = environment(step)
        if cell.is_build and not _compiler_has_room(env):
            env["TMPDIR"] = str(scratch)
        if not cell.is_build and setup.variant.profile:
            env["GMON_OUT_PREFIX"] = str(profile_folder(self.recorder.run, result) / "gmon")
        if result.role == "measure" and setup.variant.profile:
            profile_folder(self.recorder.run, result).mkdir(exist_ok=True)
        cwd = step.cwd or (setup.build_dir if cell.is_build else scratch)
        task = Task(step, log, cwd, scratch, env, cpus)
        observer = None
        if result.role == "measure" and (is_counted(step, setup) or setup[TIMELINE]):
            from wizard.runner.observer import Observer

            observer = Observer(setup, step, result, self.recorder)
            task = task._replace(counting=observer.counting())
        return _Worker(self, task, observer, measures=result.role == "measure", shares_cpus=not setup.static)


class _Worker:
    def __init__(
        self, site: LocalSite, task: Task, observer: Observer | None, *, measures: bool, shares_cpus: bool
    ) -> None:
        self._site, self._task, self._measures, self._shares_cpus = site, task, measures, shares_cpus
        self._observer = observer

    def start(self) -> None:
        if self._measures and not self._task.step.window:
            self._site.viewers.wait()
        if self._shares_cpus:
            keep_off(self._task.cpus)
        self._snapshot, self._started = self._site.health.before(), time.monotonic()
        self._pid, self._pipe = start_worker(self._task)
        self._site.workers.add(self._pid)
        if self._observer:
            self._observer.start()
            self._site.observers.add(self._observer)

    def poll(self, *, loaded: bool) -> Ended | None:
        if not os.waitpid(self._pid, os.WNOHANG)[0]:
            return None
        site, outcome = self._site, read_exit(self._pipe)
        seconds = time.monotonic() - self._started
        if self._observer:
            self._observer.stop()
            site.observers.remove(self._observer)
        health = site.health.after(
            self._snapshot, measuring=self._measures, cpus=self._task.cpus, loaded=loaded
        )
        site.workers.remove(self._pid)
        if outcome.exit_status is None:
            site.children.end_strays(site.workers)
        return Ended(outcome, seconds, health)

    def end(self) -> None:
        os.kill(self._pid, signal.SIGTERM)
        os.kill(self._pid, signal.SIGCONT)

    def kill(self) -> None:
        processes.kill_family(self._pid)

    def checked(self, result: Result) -> Result:
        for path in self._task.step.temporary:
            self._site.folders.release(path)
        result = self._with_vanished_scratch(result)
        self._raise_if_disk_filled(result)
        return self._observer.added_to(result) if self._observer else result

    def _with_vanished_scratch(self, result: Result) -> Result:
        """A step that lost its folder is left unfinished; only once, as it may have removed it itself."""
        scratch = self._task.scratch
        if not result.failed or os.path.isdir(scratch):
            return result
        if result.id not in self._site.retried:
            raise _scratch_gone(scratch.parent)
        return replace(result, reason=f"its scratch folder {scratch} vanished ({result.reason})")

    def _raise_if_disk_filled(self, result: Result) -> None:
        """A step that a full disk spoiled is left unfinished, so that resume runs it again."""
        task = self._task
        require_room(task.log.parent)
        if result.failed:
            for folder in filter(os.path.isdir, (task.scratch, task.cwd)):
                require_room(folder)
            # It may have freed the space again. But other limits give these words too, so only once.
            if tells_of_a_full_disk(result) and result.id not in self._site.retried:
                if os.path.isdir(temporary := _temporary_folder(task.env)):
                    require_room(temporary)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(task.cwd))


def tells_of_a_full_disk(result: Result) -> bool:
    return any(os.strerror(errno.ENOSPC) in line for line in (result.reason or "", *result.log_tail))


def _scratch_gone(folder: Path) -> Stopped:
    cure = "see that that place is mounted, and that nothing cleans it"
    return Stopped("interrupted", f"the scratch folder in {folder} vanished; {cure}, then resume the run")


def _temporary_folder(env: Mapping[str, str]) -> Path:
    return Path(env.get("TMPDIR") or "/tmp")


def _compiler_has_room(env: Mapping[str, str]) -> bool:
    folder = _temporary_folder(env)
    return os.access(folder, os.W_OK) and has_room(folder, _COMPILER_BYTES)


def profile_folder(run: Path, result: Result) -> Path:
    return log_path(run, result).with_suffix(".profile")
