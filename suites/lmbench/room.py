"""How much memory and disk there is for lmbench's range."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from wizard.api import MIB, Setup

MOST_MB = 2047  # stream, tlb and lat_pagefault keep a length in an int
MOST_MB_32_BIT = 1024


def most_mb(setup: Setup) -> int:
    return MOST_MB_32_BIT if setup.machine.bits == 32 else MOST_MB


def available_mb(setup: Setup) -> int | None:
    available = setup.machine.available_bytes or setup.machine.memory_bytes
    return available // MIB if available else None


def nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if os.path.exists(path))


def free_mb(setup: Setup, folder: Path) -> int | None:
    if setup.local:
        return shutil.disk_usage(nearest_existing(folder)).free // MIB
    known = setup.machine.free_bytes if str(folder) == setup.machine.scratch_dir else None
    return None if known is None else known // MIB


def is_in_memory(setup: Setup, folder: Path) -> bool:
    mounts = Path("/proc/self/mounts")
    if not (setup.local and mounts.exists()):
        return str(folder) == setup.machine.scratch_dir and setup.machine.filesystem in ("tmpfs", "ramfs")
    kinds = {Path(line.split()[1]): line.split()[2] for line in os.fsdecode(mounts.read_bytes()).splitlines()}
    real = Path(os.path.realpath(folder))
    return next((kinds[path] for path in (real, *real.parents) if path in kinds), "") in ("tmpfs", "ramfs")


def disk_bytes(setup: Setup, disk: str) -> int | None:
    if not (setup.local and os.access(disk, os.R_OK)):
        return None
    with open(disk, "rb", buffering=0) as device:
        return device.seek(0, os.SEEK_END)
