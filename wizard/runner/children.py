"""Long-lived children of the runner: the load generators."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from wizard.runner.undo import Undo

_GRACE_SECONDS = 3


class Child:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self.pid = process.pid

    def poll(self) -> int | None:
        return self._process.poll()

    def end(self) -> None:
        """Ends its whole process group, and waits until it is gone."""
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(self.pid, number)
                self._process.wait(_GRACE_SECONDS)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-self.pid, 0)


class Children:
    def __init__(self, undo: Undo) -> None:
        self._undo = undo

    def spawn(
        self,
        argv: Sequence[str],
        *,
        log: Path,
        cwd: Path,
        env: Mapping[str, str] | None = None,
        cpus: Sequence[int] = (),
    ) -> Child:
        own = os.sched_getaffinity(0)
        os.sched_setaffinity(0, cpus or own)  # inherited
        try:
            with log.open("ab") as output:
                process = subprocess.Popen(
                    argv,
                    cwd=cwd,
                    env={**os.environ, "LC_ALL": "C", **(env or {})},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
        finally:
            os.sched_setaffinity(0, own)
        self._undo.note_session(process.pid)
        return Child(process)
