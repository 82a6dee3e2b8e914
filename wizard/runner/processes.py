"""Finding and ending processes. A subreaper adopts every orphan below it, so none can get away."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import time
from collections.abc import Iterator
from typing import NamedTuple

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_STUCK_SECONDS = 20  # a process in uninterruptible sleep cannot be ended, and must not hang us
libc = ctypes.CDLL(None, use_errno=True)


class Process(NamedTuple):
    pid: int
    parent: int
    session: int


def adopt_orphans() -> None:
    libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def fork_tied() -> int:
    """Forks a child that gets SIGTERM when this process dies."""
    parent = os.getpid()
    if not (pid := os.fork()):
        libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM), 0, 0, 0)
        if os.getppid() != parent:
            os.kill(os.getpid(), signal.SIGTERM)
    return pid


def read_process(pid: int) -> Process | None:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
        return Process(pid, int(fields[1]), int(fields[3]))
    except (OSError, IndexError):
        return None


def all_processes() -> Iterator[Process]:
    return filter(None, (read_process(int(name)) for name in os.listdir("/proc") if name.isdigit()))


def descendants(root: int) -> list[int]:
    children: dict[int, list[int]] = {}
    for process in all_processes():
        children.setdefault(process.parent, []).append(process.pid)
    found = children.pop(root, [])
    for pid in found:
        found += children.pop(pid, [])
    return found


def send_signal(pids: list[int], number: int) -> None:
    for pid in pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def end_descendants(grace: float = 0) -> None:
    """Ends and reaps everything below this subreaper. With `grace`, it asks politely first."""
    started = time.monotonic()
    if grace and _has_children():
        send_signal(descendants(os.getpid()), signal.SIGTERM)
    while _has_children() and (waited := time.monotonic() - started) < grace + _STUCK_SECONDS:
        if waited >= grace:
            send_signal(descendants(os.getpid()), signal.SIGKILL)
        time.sleep(min(0.1, 0.002 + waited / 10))


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def end_marked(variable: str) -> None:
    """Kills every process that inherited this NAME=value. Unlike a pid, a mark is never reused."""
    mark = variable.encode()
    for process in all_processes():
        with contextlib.suppress(OSError), open(f"/proc/{process.pid}/environ", "rb") as environ:
            if process.pid != os.getpid() and mark in environ.read().split(b"\0"):
                os.kill(process.pid, signal.SIGKILL)
