"""Reading /proc and /sys, where any file may be missing, forbidden or gone a moment later."""

from __future__ import annotations

import os
from pathlib import Path

CPU_FOLDER = "sys/devices/system/cpu"


def system_root() -> Path:
    """Where proc, sys and dev are. BENCHWIZ_SYSTEM_ROOT names a stand-in, for tests."""
    return Path(os.environ.get("BENCHWIZ_SYSTEM_ROOT") or "/")


def read_text(path: str | Path) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode(errors="replace").strip()
    except OSError:
        return ""


def read_number(path: Path, base: int = 10) -> int | None:
    try:
        return int(read_text(path), base)
    except ValueError:
        return None


def read_counters(path: Path) -> dict[str, int]:
    """A file with a name and a count on each line."""
    rows = (line.split() for line in read_text(path).splitlines())
    return {row[0]: int(row[1]) for row in rows if len(row) > 1 and row[1].isdecimal()}


def cpufreq_policies(root: Path) -> list[Path]:
    # Kernels before 4.3 have no policy folders, only links between the CPUs.
    folders = (root / CPU_FOLDER).glob("cpufreq/policy[0-9]*"), (root / CPU_FOLDER).glob("cpu[0-9]*/cpufreq")
    return sorted(folders[0]) or sorted({folder.resolve() for folder in folders[1]})
