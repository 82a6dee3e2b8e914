"""A pty for programs that buffer their output unless it is a terminal."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import subprocess
import tty
from typing import IO

_FLUSH_SECONDS = 0.05  # the kernel hands a pty's last bytes over a moment after they were written


class Terminal:
    def __init__(self, log: IO[bytes]) -> None:
        self._log = log
        self._outer, self.inner = os.openpty()
        tty.setraw(self.inner)
        self._wake, wake_up = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake_up, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def copy_until_end(self, process: subprocess.Popen[bytes]) -> None:
        """Ends with the program, not with the pty: a child that it leaves behind may keep that open."""
        while process.poll() is None:
            ready = select.select([self._outer, self._wake], [], [])[0]
            if self._wake in ready:
                os.read(self._wake, 4096)
            if self._outer in ready:
                self._log.write(os.read(self._outer, 65536))
        self.copy_rest()

    def copy_rest(self) -> None:
        with contextlib.suppress(OSError):
            while select.select([self._outer], [], [], _FLUSH_SECONDS)[0]:
                self._log.write(os.read(self._outer, 65536))
