"""Lets a viewer sleep until the journal changes, with no polling."""

from __future__ import annotations

import contextlib
import ctypes
import os
import time
from pathlib import Path

from wizard.model.errors import BadInput
from wizard.store.journal import JOURNAL, is_being_written

_IN_MODIFY = 0x2
_IN_CLOSE_WRITE = 0x8
_EVENT_BYTES = 16
_MASK_OFFSET = 4


class JournalWatch:
    """Readable when the journal grows, and when its last writer is gone."""

    def __init__(self, run: Path, *, end_only: bool = False) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        self._run = run
        self._descriptor: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        mask = _IN_CLOSE_WRITE if end_only else _IN_MODIFY | _IN_CLOSE_WRITE
        path = os.fsencode(run / JOURNAL)
        if self._descriptor < 0 or libc.inotify_add_watch(self._descriptor, path, mask) < 0:
            cause = os.strerror(ctypes.get_errno())
            self.close()
            raise BadInput(f"cannot watch {run} (inotify: {cause}); follow it with: benchwiz show")

    def fileno(self) -> int:
        return self._descriptor

    def drain(self) -> None:
        with contextlib.suppress(BlockingIOError):
            events = os.read(self._descriptor, 4096)
            masks = memoryview(events)[_MASK_OFFSET:].cast("I")[:: _EVENT_BYTES // 4]
            if any(mask & _IN_CLOSE_WRITE for mask in masks):
                self._await_unlock()

    def _await_unlock(self) -> None:
        # The kernel announces the close just before it drops the lock.
        for _ in range(50):
            if not is_being_written(self._run):
                return
            time.sleep(0.02)

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1
