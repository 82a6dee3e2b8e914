"""What a machine is, with the origin of each fact."""

from __future__ import annotations

from pathlib import Path

from wizard.model.errors import BadInput
from wizard.model.machine import Machine
from wizard.probe.caches import add_caches, listed_caches
from wizard.probe.chips import known_chip
from wizard.probe.clock import add_measured_clock
from wizard.probe.compiler import installed_compilers
from wizard.probe.cpuinfo import CpuInfo
from wizard.probe.cpus import add_clusters, add_cpus
from wizard.probe.memory import add_memory
from wizard.probe.root import CPU_FOLDER, Facts, Root
from wizard.probe.storage import scratch_folder, storage
from wizard.probe.system import add_system, compatible_names


def detect(root: Path | None = None, *, measure: bool = False) -> Machine:
    """This machine, or the one whose /proc and /sys were copied to `root`; then nothing comes from this one.

    `measure` also measures the clock, once per boot. Without it, an earlier measurement is still used.
    """
    files = Root(root)
    if root is not None:
        _check_sysroot(root, files)
    facts = Facts()
    info = CpuInfo(files.text("proc/cpuinfo"))
    add_system(facts, files, info)
    add_cpus(facts, files, info)
    add_memory(facts, files)
    online = facts.get("online_cpus") or ()
    caches = listed_caches(files, online)
    chip = known_chip(compatible_names(files), info, len(files.cpus(f"{CPU_FOLDER}/present") or online))
    add_caches(facts, caches, chip, info)
    add_clusters(facts, files, info, caches)
    if chip:
        facts.offer("max_mhz", chip.mhz, f"chip table ({chip.name})")
        facts.offer("board", chip.name, "chip table")
    if files.live:
        _add_workplace(facts)
        add_measured_clock(facts, measure=measure)
    return Machine(**facts.values, origins=facts.origins)


def _check_sysroot(root: Path, files: Root) -> None:
    if not root.is_dir():
        cure = "unpack it first" if root.exists() else "give a folder that holds copies of proc/ and sys/"
        raise BadInput(f"the sysroot {root} is not a folder; {cure}")
    if not any(map(files.has, ("proc", "sys", "etc", "bin"))):
        inner = next((name for name in files.names("") if files.has(f"{name}/proc")), None)
        cure = f"did you mean {root / inner}?" if inner else "copy them from the board"
        raise BadInput(f"the sysroot {root} holds neither proc/ nor sys/; {cure}")


def _add_workplace(facts: Facts) -> None:
    facts.offer("compilers", installed_compilers(), "PATH")
    if folder := scratch_folder():
        found = storage(folder)
        facts.offer("scratch_dir", str(folder), "best writable folder")
        facts.offer("free_bytes", found.free_bytes, "statvfs")
        facts.offer("filesystem", found.filesystem, "mount table")
