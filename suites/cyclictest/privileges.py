"""What this user may do. Root in a container often lacks the capabilities, so those are what count."""

from __future__ import annotations

import re
import resource
from pathlib import Path

from wizard.api import MIB, Setup

_CAP_IPC_LOCK, _CAP_SYS_NICE = 14, 23
_LOCKED_PER_THREAD = 9 * MIB  # its whole stack, and its histogram


def may_run_realtime(setup: Setup, priority: int) -> bool:
    return _may(setup, _CAP_SYS_NICE, resource.RLIMIT_RTPRIO, priority)


def may_lock_memory(setup: Setup, threads: int) -> bool:
    return _may(setup, _CAP_IPC_LOCK, resource.RLIMIT_MEMLOCK, (threads + 1) * _LOCKED_PER_THREAD)


def _may(setup: Setup, capability: int, limit: int, wanted: int) -> bool:
    if not setup.local:
        return True
    allowed = resource.getrlimit(limit)[0]
    return allowed == resource.RLIM_INFINITY or allowed >= wanted or _has(setup, capability)


def _has(setup: Setup, capability: int) -> bool:
    status = Path("/proc/self/status")
    effective = status.exists() and re.search(rb"CapEff:\s*(\w+)", status.read_bytes())
    return bool(int(effective[1], 16) >> capability & 1 if effective else setup.machine.is_root)
