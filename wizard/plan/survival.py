"""Warnings that a run may not outlive a logout, or its results a reboot."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path

from wizard.host.files import THIS_MACHINE
from wizard.host.tables import IN_MEMORY
from wizard.model.findings import Finding, FindingKind

_ENDS_AT_LOGOUT = FindingKind(
    "ends-at-logout",
    "This system ends a user's processes at logout (KillUserProcesses), so a hang-up would stop the run",
    "use loginctl enable-linger, and start with: systemd-run --user --scope benchwiz",
)
_VOLATILE_RUN_FOLDER = FindingKind(
    "volatile-run-folder",
    "The run folder is on {filesystem}, so a reboot loses the results",
    "use --out to keep it on a disk",
)


def logout_warnings(root: Path = Path("/")) -> list[Finding]:
    """A session of our own does not escape systemd-logind, which spares only root by default."""
    settings: list[str] = []
    for path in (root / "etc/systemd/logind.conf", *sorted(root.glob("etc/systemd/logind.conf.d/*.conf"))):
        with contextlib.suppress(OSError):
            settings += re.findall(r"(?m)^\s*KillUserProcesses\s*=\s*(\w+)", path.read_text(errors="replace"))
    if os.geteuid() == 0 or not settings or settings[-1].lower() not in ("yes", "true", "on", "1"):
        return []
    return [_ENDS_AT_LOGOUT()]


def run_folder_warnings(folder: Path) -> list[Finding]:
    filesystem = THIS_MACHINE.filesystem(folder.absolute())
    if filesystem not in IN_MEMORY:
        return []
    return [_VOLATILE_RUN_FOLDER(filesystem=str(filesystem))]
