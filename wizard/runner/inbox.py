"""Where the runner sleeps: it wakes only for a command, a child's end or a deadline."""

from __future__ import annotations

import contextlib
import os
import select
import signal

from wizard.runner.control import SIGNALS

# SIGTERM comes from a shutdown or from the guard's death, not from the user's wish to stop.
_COMMANDS = {number: command for command, number in SIGNALS.items()}
_COMMANDS.update({signal.SIGINT: "stop", signal.SIGTERM: "terminate"})


class Inbox:
    def __init__(self) -> None:
        self._read, write = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(write, warn_on_full_buffer=False)
        for number in (*_COMMANDS, signal.SIGCHLD):
            signal.signal(number, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])

    def wait(self, seconds: float) -> list[str]:
        select.select([self._read], [], [], max(0, seconds))
        with contextlib.suppress(BlockingIOError):
            return [_COMMANDS[number] for number in os.read(self._read, 4096) if number in _COMMANDS]
        return []
