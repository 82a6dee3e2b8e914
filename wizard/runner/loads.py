"""Starts and stops the load generators. It does nothing while a step measures."""

from __future__ import annotations

import contextlib
import shlex
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wizard.host.host import Host
from wizard.host.tables import descendants
from wizard.loads.choosing import load_cpus
from wizard.loads.load import Family, Generator, all_loads
from wizard.model.findings import Finding, FindingKind
from wizard.model.setup import Setup
from wizard.runner.load_effort import Effort, lapse, read_effort
from wizard.runner.load_tools import tool_and_version
from wizard.runner.site import Child, Folders, Spawner
from wizard.text import printable

_SPARE_SECONDS = 600  # beyond one step's limit, so that a load lasts through many short steps

_LOAD_DIED = FindingKind(
    "load-died",
    "The {load} load died during the step ({cause}), so the result is not one under it",
    "{advice}",
    effect="excluded",
)
_NOT_STARTED = _LOAD_DIED.worded(
    "The {load} load did not start ({cause}), so the result is not one under it", "{advice}"
)


class _Running(NamedTuple):
    children: list[tuple[Child, Path]]  # each with its log
    cpus: Sequence[int]
    deadline: float
    workers: set[int]

    def effort(self, host: Host) -> Effort:
        return host.gather(lambda: read_effort(host, [child for child, _ in self.children], self.cpus))


class Loads:
    def __init__(self, setup: Setup, children: Spawner, folders: Folders, log_dir: Path) -> None:
        self._setup, self._children, self._folders, self._log_dir = setup, children, folders, log_dir
        self._host = setup.host
        self._running: dict[str, _Running] = {}
        self._deaths: dict[str, tuple[FindingKind, str]] = {}  # what became of each, since the last switch
        self._has_folder = False
        self._methods: dict[str, dict[str, list[str]]] = {}
        self._tools: dict[str, list[str]] = {}  # by program

    @property
    def on(self) -> set[str]:
        return set(self._running)

    def switch(self, kinds: Iterable[str], measured_cpus: Sequence[int], seconds: float) -> None:
        """Leaves just these loads at work, for `seconds` at least. One that will not start counts as dead."""
        wanted, cpus = set(kinds), load_cpus(self._setup, measured_cpus)
        self.dead()
        self._deaths.clear()
        for kind, load in list(self._running.items()):
            is_spent = load.deadline < time.monotonic() + seconds
            if kind not in wanted or load.cpus != cpus or is_spent or load.effort(self._host).suspended:
                self._stop(kind)
        for kind in sorted(wanted - self.on, key=list(all_loads()).index):
            self._start(kind, cpus, round(seconds) + _SPARE_SECONDS)

    def dead(self) -> list[str]:
        """The loads that have died, or failed to start, since the last switch."""
        for kind, load in list(self._running.items()):
            if cause := _cause_of_death(self._host, load):
                self._deaths[kind] = (_LOAD_DIED, cause)
                self._stop(kind)
        return list(self._deaths)

    def death_finding(self, kind: str) -> Finding:
        """What became of one of the `dead` loads."""
        cure = all_loads()[kind].cure(self._setup) or "mend that and run it again"
        fate, cause = self._deaths[kind]
        return fate(load=kind, cause=cause, advice=cure)

    def efforts(self) -> dict[str, Effort]:
        return {kind: load.effort(self._host) for kind, load in self._running.items()}

    def lapses(self, before: Mapping[str, Effort]) -> Iterator[Finding]:
        """A finding for each living load that has not worked since those `efforts`. It is then stopped."""
        self.dead()
        quota = self._setup.machine.cpu_quota
        for kind, load in list(self._running.items()):
            if kind not in before:
                continue
            busy, rate = all_loads()[kind].busy_cpus(load.cpus), all_loads()[kind].byte_rate(self._setup)
            wanted = min(busy, quota or busy)
            if found := lapse(kind, before[kind], load.effort(self._host), wanted, len(load.cpus), rate):
                self._stop(kind)
                yield found

    def labels(self) -> dict[str, str]:
        """What results must say about the loads that are on, besides their names."""
        values: dict[str, dict[str, None]] = {}
        for load in (load for kind, load in all_loads().items() if kind in self._running):
            own = load.labels(self._setup) if load.labels else {"generator": load.program(self._setup)}
            for name, value in own.items():
                values.setdefault(name, {})[value] = None
        return {name: "+".join(taken) for name, taken in values.items()}

    def methods(self) -> dict[str, dict[str, list[str]]]:
        """For a report: the "tool" and the "commands" of each load that is on."""
        return {kind: self._methods[kind] for kind in self._running}

    def close(self) -> None:
        for kind in list(self._running):
            self._stop(kind)

    def _start(self, kind: str, cpus: Sequence[int], seconds: int) -> None:
        self._running[kind] = _Running([], cpus, time.monotonic() + seconds, set())
        try:
            problem = self._launch(kind, cpus, seconds)
        except OSError as error:
            problem = str(error)
        if problem:
            self._deaths[kind] = (_NOT_STARTED, problem)
            self._stop(kind)

    def _launch(self, kind: str, cpus: Sequence[int], seconds: int) -> str | None:
        load = all_loads()[kind]
        program = self._setup.which(load.program(self._setup))
        if not program:
            return f"the package {load.program(self._setup)} is not installed"
        if not self._has_folder:
            self._folders.make_folder(self._setup.scratch)
            self._has_folder = True
        if shortage := load.shortage(self._setup):
            return shortage
        self._log_dir.mkdir(parents=True, exist_ok=True)
        if program not in self._tools:
            self._tools[program] = tool_and_version(self._host, load.program(self._setup), program)
        generators = list(load.generators(self._setup, program, cpus, seconds))
        commands = [shlex.join(generator.argv) for generator in generators]
        self._methods[kind] = {"tool": self._tools[program], "commands": commands}
        for number, generator in enumerate(generators, 1):
            log = self._log_dir / f"load-{kind}-{number}.log"
            log.write_bytes(b"")
            child = self._children.spawn(
                generator.argv, log=log, cwd=self._setup.scratch, cpus=generator.cpus
            )
            self._running[kind].children.append((child, log))
            if problem := _confirm(self._host, child, generator, log, load.start_seconds):
                return problem
            self._running[kind].workers.update(
                pid for pid, one in self._host.processes().items() if one.parent == child.pid
            )
        return None

    def _stop(self, kind: str) -> None:
        for child, _ in reversed(self._running.pop(kind).children):
            child.end()


def _confirm(host: Host, child: Child, generator: Generator, log: Path, seconds: float) -> str | None:
    """Waits until the generator is at work; otherwise says why it is not."""
    deadline = time.monotonic() + seconds
    while (status := child.poll()) is None:
        processes = host.processes()
        members = {
            pid: processes[pid]
            for pid in (child.pid, *descendants(child.pid, processes))
            if pid in processes and not processes[pid].ended
        }
        if host.is_local:  # on a board it does that itself
            _offer_to_oom_killer(members)
        if generator.is_working(members):
            return None
        if time.monotonic() > deadline:
            return f"no sign of work after {seconds} s"
        time.sleep(0.03)
    return _last_words(log, status)


def _cause_of_death(host: Host, load: _Running) -> str | None:
    for child, log in reversed(load.children):
        if (status := child.poll()) is not None:
            return _last_words(log, status)
    # stress-ng carries on with the workers that it has left.
    workers = host.gather(lambda: [host.process(pid) for pid in load.workers])
    return "one of its workers ended" if any(not worker or worker.ended for worker in workers) else None


def _offer_to_oom_killer(members: Family) -> None:
    """Should memory run out after all, a load goes before the benchmark or anything of the user's."""
    for pid in members:
        with contextlib.suppress(OSError):
            Path(f"/proc/{pid}/oom_score_adj").write_text("1000")


def _last_words(log: Path, status: int) -> str:
    ending = f"signal {-status}" if status < 0 else f"exit status {status}"
    with contextlib.suppress(OSError), log.open(errors="replace") as lines:
        for line in lines:
            if any(word in line.lower() for word in ("fail", "error", "killed")):
                return f"{ending}: {printable(line).strip()[:120]}"
    return ending
