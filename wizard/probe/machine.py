"""What a machine is, with the origin of each fact."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any

from wizard.host.files import THIS_MACHINE, Sysroot
from wizard.host.host import CPU_FOLDER, Host
from wizard.host.tables import IN_MEMORY
from wizard.model.errors import BadInput
from wizard.model.machine import Machine
from wizard.probe.caches import add_caches, listed_caches
from wizard.probe.chips import known_chip
from wizard.probe.clock import add_measured_clock
from wizard.probe.compiler import installed_compilers
from wizard.probe.cpuinfo import CpuInfo
from wizard.probe.cpus import add_clusters, add_cpus
from wizard.probe.disk import disk_under
from wizard.probe.facts import Facts
from wizard.probe.memory import add_memory
from wizard.probe.speed import add_slowness
from wizard.probe.system import add_system, compatible_names
from wizard.store.paths import cache_dir
from wizard.text import MIB

_ROOMY_BYTES = 256 * MIB
# What tuning or a reboot can change.
_CHANGEABLE: tuple[str, ...] = (
    "kernel",
    "preempt_rt",
    "distribution",
    "libc",
    "governors",
    "isolated_cpus",
    "nohz_full_cpus",
)
_CHANGEABLE += ("logical_cpus", "memory_bytes", "swap_bytes", "cpu_quota")


def detect(host: Host = THIS_MACHINE, *, measure: bool = False) -> Machine:
    """Of another host, nothing comes from this machine.

    `measure` also measures the clock, once per boot. Without it, an earlier measurement is still used.
    """
    facts = host.gather(lambda: _read_facts(host))
    if host.is_local:
        facts.offer("compilers", installed_compilers(), "PATH")
        add_measured_clock(facts, measure=measure)
        add_slowness(facts)
    elif host.is_on_a_cable:
        from wizard.probe.cabled import add_board_slowness, add_compilers

        add_compilers(facts, host)
        add_board_slowness(facts, host)
    return Machine(**facts.values, origins=facts.origins)


def _read_facts(host: Host) -> Facts:
    facts = Facts()
    info = CpuInfo(host.text("proc/cpuinfo"))
    add_system(facts, host, info)
    add_cpus(facts, host, info)
    add_memory(facts, host)
    online = facts.get("online_cpus") or ()
    caches = listed_caches(host, online)
    chip = known_chip(compatible_names(host), info, len(host.cpus(f"{CPU_FOLDER}/present") or online))
    add_caches(facts, caches, chip, info)
    add_clusters(facts, host, info, caches)
    if chip:
        facts.offer("max_mhz", chip.mhz, f"chip table ({chip.name})")
        facts.offer("board", chip.name, "chip table")
    if host.is_live:
        _add_workplace(facts, host)
    if host.is_on_a_cable:  # every plan asks these, and here they come in the same batches
        host.which("cc")
        host.cache_folders()
    return facts


def changeable_facts(host: Host) -> dict[str, Any]:
    """As they are now. It starts no program, so the runner can ask."""
    facts, info = Facts(), CpuInfo(host.text("proc/cpuinfo"))
    add_system(facts, host, info)
    add_cpus(facts, host, info)
    add_memory(facts, host)
    return {name: facts.values.get(name, getattr(Machine, name)) for name in _CHANGEABLE}


def host_at(sysroot: Path | None) -> Host:
    """The machine whose /proc and /sys were copied there, or else this one."""
    if sysroot is None:
        return THIS_MACHINE
    if not sysroot.is_dir():
        cure = "unpack it first" if sysroot.exists() else "give a folder that holds copies of proc/ and sys/"
        raise BadInput(f"the sysroot {sysroot} is not a folder; {cure}")
    host = Sysroot(sysroot)
    if not any(map(host.has, ("proc", "sys", "etc", "bin"))):
        inner = next((name for name in host.names("") if host.has(f"{name}/proc")), None)
        cure = f"did you mean {sysroot / inner}?" if inner else "copy them from the board"
        raise BadInput(f"the sysroot {sysroot} holds neither proc/ nor sys/; {cure}")
    return host


def _add_workplace(facts: Facts, host: Host) -> None:
    """Steps keep their files somewhere writable, and if possible roomy, on a disk and not noexec."""

    def merit(folder: str) -> tuple[bool, bool, bool]:
        is_roomy = (host.free_bytes(folder) or 0) >= _ROOMY_BYTES
        return is_roomy, host.filesystem(folder) not in IN_MEMORY, host.may_execute_in(folder) is not False

    own = str(cache_dir() / "scratch")

    def is_usable(folder: str) -> bool:
        if folder == own and host.is_local:
            with contextlib.suppress(OSError):
                os.makedirs(own, exist_ok=True)
        return host.kind(folder) == "folder" and bool(host.may(folder, write=True))

    usual = ("/var/tmp", own, os.path.abspath(os.environ.get("TMPDIR") or "/tmp"))
    if not host.is_local:
        usual = ("/var/tmp", host.says('echo "$HOME"').rstrip("/") or "/tmp", "/tmp")
    if folder := next(filter(is_usable, sorted(usual, key=merit, reverse=True)), None):
        facts.offer("scratch_dir", folder, "best writable folder")
        facts.offer("free_bytes", host.free_bytes(folder), "statvfs")
        facts.offer("filesystem", host.filesystem(folder), "mount table")
        facts.offer("disk", disk_under(host, folder), "sysfs")
