"""What must be there before a run, and what makes its figures doubtful after it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from wizard.api import (
    ARRAY_TOO_SMALL,
    IN_MEMORY,
    MIB,
    Finding,
    FindingKind,
    Need,
    Result,
    Setup,
    exec_need,
    show_size,
)

from .groups import FILE_GROUPS, GROUPS
from .network_steps import rpcbind_kind
from .questions import COPIES, GROUP_CHOICE, MB, REMOTE, REMOTE_SHELL, SUBSET, chosen_groups, is_full, scratch
from .room import available_mb, free_mb
from .rpc import rpc_flags

_TIRPC_PACKAGES = {"apt": "libtirpc-dev", "apk": "libtirpc-dev", "pacman": "libtirpc", "*": "libtirpc-devel"}
_RANGE_BOUND = {"main_memory_latency", "mem_read", "mem_write", "bcopy_libc", "file_reread", "mmap_reread"}

_SMALL_RANGE = ARRAY_TOO_SMALL.worded(
    "lmbench's range of {mb} MiB is under 4 times the {cache} of cache, so its memory and reread figures "
    "are partly the cache's",
    "raise lmbench.mb",
)
_OPTIMISED_AWAY = FindingKind(
    "optimised-away",
    "The compiler shortened or removed lmbench's arithmetic loops, so those figures are not the processor's",
    "only gcc -O keeps them",
)


def needs(setup: Setup) -> Iterator[Need]:
    groups, folder = chosen_groups(setup), scratch(setup).parent
    if setup[SUBSET] != "development" and len(setup[GROUP_CHOICE]) < len(GROUPS):
        why, cure = "without it lmbench.groups is ignored", "set lmbench.subset=development"
        yield Need("the subset development", why, False, cure=cure, optional=True)
    if "rpc" in groups and not setup.static:
        why = "for lmbench's two RPC cells"
        yield Need("libtirpc", why, rpc_flags(setup) is not None, _TIRPC_PACKAGES, optional=True)
        idle = "start the rpcbind service, or run as root" if setup.which("rpcbind") else None
        yield Need("rpcbind", why, bool(rpcbind_kind(setup)), {"*": "rpcbind"}, idle, optional=True)
    if setup[REMOTE]:
        program, why = shlex.split(setup[REMOTE_SHELL])[0], "to reach lmbench's remote hosts"
        yield setup.program_need(
            program, why, "openssh-clients", apt="openssh-client", apk="openssh-client", pacman="openssh"
        )
    if groups & FILE_GROUPS and setup.filesystem(folder) in IN_MEMORY:
        why = f"{folder} is in memory, so lmbench's file figures say nothing about a disk"
        yield Need("a folder on a disk", why, False, cure="set lmbench.fsdir", optional=True)
    if "proc" in groups:
        why, cure = "lmbench's fork and exec figures need /tmp/hello", "mount -o remount,exec /tmp"
        yield exec_need(setup, "/tmp", why, cure=cure, optional=True)
    if setup[COPIES] > 1:
        total, cure = setup[COPIES] * setup[MB], "lower lmbench.mb or lmbench.copies"
        why = f"for {setup[COPIES]} copies of lmbench's {setup[MB]} MiB"
        if groups & {"bcopy", "mem"}:
            yield Need(
                f"{show_size(total * MIB)} of memory", why, total <= (available_mb(setup) or total), cure=cure
            )
        if "file" in groups and is_full(setup):
            yield Need(
                f"{show_size(total * MIB)} in {folder}",
                why,
                total <= (free_mb(setup, folder) or total),
                cure=cure,
            )


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    mb, cache = setup.get(MB), setup.machine.sizing_cache_bytes
    measured = {metric.name for result in results for metric in result.metrics}
    if mb and cache and mb * MIB < 4 * cache and measured & _RANGE_BOUND:
        yield _SMALL_RANGE(mb=mb, cache=show_size(cache))


def derive(results: Sequence[Result]) -> Iterator[Finding]:
    values = {metric.name: metric.value for result in results for metric in result.metrics}
    if "int_div" not in values or "host" in next(m for r in results for m in r.metrics).labels:
        return
    # No core finishes a multiplication that depends on the last one in under a cycle.
    cycle = 1000 / values["mhz"] if "mhz" in values else 0.15
    if values.get("int_mul", 0) < 0.7 * cycle:
        yield _OPTIMISED_AWAY()
