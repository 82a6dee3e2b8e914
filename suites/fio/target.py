"""Looks at the folder or block device to test. It only reads."""

from __future__ import annotations

import errno
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/")  # of /proc and /sys


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def device_number(path: str | Path) -> str | None:
    """major:minor of a block device; None for anything else."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return f"{os.major(status.st_rdev)}:{os.minor(status.st_rdev)}" if stat.S_ISBLK(status.st_mode) else None


def device_bytes(path: str) -> int | None:
    sectors = _read(ROOT / f"sys/dev/block/{device_number(path)}/size").strip()
    return int(sectors) * 512 if sectors.isdigit() else None


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _mounts() -> Iterator[tuple[str, str, str, str]]:
    """Device number, mount point, file system and source of each mount."""
    for line in _read(ROOT / "proc/self/mountinfo").splitlines():
        left, right = (part.split(" ") for part in line.partition(" - ")[::2])
        if len(left) > 4 and len(right) > 1:
            yield left[2], _unescaped(left[4]), right[0], _unescaped(right[1])


def filesystem(folder: str) -> str | None:
    real = Path(os.path.realpath(folder))
    kinds = {Path(point): kind for _, point, kind, _ in _mounts()}
    return next((kinds[path] for path in (real, *real.parents) if path in kinds), None)


def _open_devices() -> Iterator[tuple[str, str]]:
    """Block devices that processes hold open, such as a virtual machine's disk, with the process id."""
    for process in (ROOT / "proc").glob("[0-9]*"):
        try:
            targets = [(link, os.readlink(link)) for link in (process / "fd").iterdir()]
        except OSError:
            continue
        for link, target in targets:
            # A stat on other files could hang on a dead network mount.
            if "/dev/" in target and (number := device_number(link)):
                yield number, process.name


def _uses() -> dict[str | None, str]:
    uses: dict[str | None, str] = {number: f"open in process {pid}" for number, pid in _open_devices()}
    for backing in (ROOT / "sys/block").glob("loop*/loop/backing_file"):
        uses[device_number(_read(backing).strip())] = f"behind {backing.parent.parent.name}"
    for line in _read(ROOT / "proc/swaps").splitlines()[1:]:
        uses[device_number(_unescaped(line.split(" ")[0]))] = "used as swap"
    for number, point, _, source in _mounts():
        uses[number] = f"mounted on {point}"
        if source.startswith("/"):  # btrfs shows a number of its own
            uses[device_number(source)] = uses[number]
    return uses


def _is_claimed(path: str) -> bool:
    """The kernel's own answer, which also covers other mount namespaces, ZFS and btrfs members."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_EXCL | os.O_NONBLOCK))
    except OSError as error:
        return error.errno == errno.EBUSY
    return False


def why_busy(path: str) -> str | None:
    """Why this device must not be written to: it, a part of it, or the disk around it is in use."""
    node = (ROOT / f"sys/dev/block/{device_number(path)}").resolve()
    if not (node / "dev").is_file():
        return f"/sys does not list {path}, so nothing shows that it is unused"
    partitions = sorted(marker.parent for marker in node.glob("*/partition"))
    disk = [node.parent] if (node / "partition").exists() else []
    uses = _uses()
    for part in (node, *partitions, *disk):
        if use := uses.get(_read(part / "dev").strip()):
            return f"{part.name} is {use}"
        if holder := next(part.glob("holders/*"), None):
            return f"{part.name} is part of {holder.name}"
    return f"the kernel holds {path}" if _is_claimed(path) else None
