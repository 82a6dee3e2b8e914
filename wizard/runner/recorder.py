"""The runner's side of the journal."""

from __future__ import annotations

import contextlib
import errno
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wizard.host.host import CPU_FOLDER, Host
from wizard.model.codec import to_json
from wizard.model.findings import NOT_COMPARABLE, Finding
from wizard.model.results import Result
from wizard.model.run import Boot, RunHeader
from wizard.probe.machine import changeable_facts
from wizard.probe.settings import read_settings
from wizard.store.files import has_room
from wizard.store.header import read_header
from wizard.store.journal import Journal, JournalReader
from wizard.store.paths import DISK_FULL as DISK_FULL
from wizard.store.stages import machine_changes
from wizard.store.state import RunState
from wizard.store.system import RECORD_FACT, write_record
from wizard.text import KIB

_RESERVE = "reserve"
_RESERVE_BYTES = 128 * KIB
_LEAST_FREE_BYTES = 256 * KIB
_CHANGED_MACHINE = NOT_COMPARABLE.worded(
    "This run began on {fact} {first} and was resumed on {now}",
    "later figures are kept apart, so run it anew in one go",
)


def require_room(folder: Path) -> None:
    if not has_room(folder, _LEAST_FREE_BYTES):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))


def _kernel_settings(host: Host) -> dict[str, str | None]:
    """What a rebuilt or retuned kernel changes, though its release stays the same."""
    arguments = host.text("proc/cmdline")
    boost = host.text(f"{CPU_FOLDER}/cpufreq/boost")
    no_turbo = host.text(f"{CPU_FOLDER}/intel_pstate/no_turbo")
    return {
        "kernel_build": host.text("proc/sys/kernel/version") or None,
        # Only a checksum, since the arguments can hold addresses and serial numbers.
        "kernel_arguments": f"crc {zlib.crc32(arguments.encode()):08x}" if arguments else None,
        "boost": boost or {"0": "1", "1": "0"}.get(no_turbo),
        "huge_pages": host.text("sys/kernel/mm/transparent_hugepage/enabled") or None,
    }


def spoilable_facts(host: Host) -> dict[str, Any]:
    """Those of a Boot."""
    return {**changeable_facts(host), **_kernel_settings(host)}


def _folders_in_use(header: RunHeader) -> dict[str, str]:
    """Named by their answers, since two runs' paths may differ where their mounts do not."""
    folders = {"/": "/", "/tmp": "/tmp"}
    for key, value in header.answers.items():
        if isinstance(value, str) and value.startswith("/"):
            folders[key] = value
    return folders


class Recorder:
    """Keeps the same state that a reader of the journal would have."""

    def __init__(self, run: Path, descriptor: int) -> None:
        self.run = run
        self.state = RunState()
        self._journal = Journal(descriptor)
        for event in JournalReader(run).read():
            self.state.apply(event)

    def record(self, event: str, *, sync: bool = False, **fields: Any) -> None:
        self.state.apply(self._journal.append(event, sync=sync, **to_json(fields)))

    def plan(self, group: str, steps: Sequence[Result], later_seconds: float = 0) -> None:
        known = [step.id for step in self.state.group(group).values() if step.status == "pending"]
        if known != [step.id for step in steps] or self.state.later_seconds.get(group) != later_seconds:
            self.record("planned", group=group, steps=steps, later_seconds=later_seconds)

    def note(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.record("finding", finding=finding)

    def note_machine(self, host: Host, boot_id: str, name: str | None = None) -> None:
        """Once for each boot, or again if a resume in the same boot finds it changed."""
        folders = _folders_in_use(read_header(self.run))
        facts, settings = host.gather(lambda: (spoilable_facts(host), read_settings(host, folders)))
        boot = Boot(boot_id, {**to_json(facts), RECORD_FACT: write_record(self.run, settings)}, name)
        # A run from before boots were recorded has only its kernel.
        first: Mapping[str, Any] = {} if name else {"kernel": self.state.first_kernel}
        first = next((earlier.facts for earlier in self.state.boots if earlier.name == name), first)
        if boot not in self.state.boots[-1:]:
            self.record("machine", boot=boot)
            self.note(
                _CHANGED_MACHINE(fact=fact, first=str(first[fact]), now=str(boot.facts[fact]))
                for fact in machine_changes(first, boot.facts)
            )

    def reserve_room(self) -> None:
        """Room for the last words, should the disk fill."""
        self.release_room()
        with (self.run / _RESERVE).open("xb") as file:
            file.write(os.urandom(_RESERVE_BYTES))

    def release_room(self) -> None:
        with contextlib.suppress(OSError):
            (self.run / _RESERVE).unlink()
