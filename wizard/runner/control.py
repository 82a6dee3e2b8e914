"""Steering a live run. Commands are signals, so they work on a full disk too."""

from __future__ import annotations

import contextlib
import os
import signal
from pathlib import Path

from wizard.model.errors import BadInput
from wizard.plan.loads import LOAD_KINDS
from wizard.store.runs import run_status

SIGNALS: dict[str, int] = {
    "stop": signal.SIGUSR2,
    "skip": signal.SIGUSR1,
    **{f"toggle {kind}": signal.SIGRTMIN + 1 + number for number, kind in enumerate(LOAD_KINDS)},
}


def send(run: Path, command: str) -> None:
    """Does nothing to a run that has ended."""
    if pid := run_status(run)[1]:
        try:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, SIGNALS[command])
        except PermissionError:
            raise BadInput("that run belongs to another user, so you can only watch it") from None
