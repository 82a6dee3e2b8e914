"""The stock dialogue's prompts, and the values that it measured without asking."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from wizard.api import (
    MIB,
    Choice,
    Choices,
    FilePath,
    Flag,
    Integer,
    Leeway,
    ListOf,
    Question,
    Setup,
    Suggestion,
    Text,
    Words,
    always,
    show_cpus,
    show_size,
)

from .groups import FILE_GROUPS, GROUPS, SUBSET_GROUPS
from .room import available_mb, free_mb, most_mb

LEAST_MB = 8


def chosen_groups(setup: Setup) -> frozenset[str]:
    return SUBSET_GROUPS.get(setup[SUBSET]) or frozenset(setup[GROUP_CHOICE])


def is_full(setup: Setup) -> bool:
    return setup[DETAIL] == "full"


def scratch(setup: Setup) -> Path:
    return setup.scratch_in(setup[FSDIR]) if setup[FSDIR] else setup.scratch


SUBSET = Question(
    "subset",
    "Subset",
    "Which benchmarks run. lmbench's licence asks that published results come from all, hardware or os.",
    Choice(
        {
            "all": "everything",
            "hardware": "arithmetic and memory",
            "os": "system calls, processes, files and communication",
            "development": "the groups that you pick",
        }
    ),
    always("all", "fills every table"),
    # Its licence allows results of this subset to be published, as it does not those of a few groups.
    shorter=[Leeway("os", "coverage", "memory latency and arithmetic are not measured")],
)
GROUP_CHOICE = Question(
    "groups",
    "Groups",
    'The groups that run when the subset is "development".',
    Choices(GROUPS),
    always(list(GROUPS), "all 18, as in the stock dialogue"),
    when=lambda setup: setup[SUBSET] == "development",
)
DETAIL = Question(
    "detail",
    "Detail",
    "full makes every call of the stock script and keeps all curves. summary makes only the calls that "
    "the tables need, and measures only the tables' rows of the three long memory sweeps.",
    Choice({"summary": "only what the tables need", "full": "stock programs, stock arguments, all curves"}),
    always("summary", "the same tables in a fraction of the time"),
)
COPIES = Question(
    "copies",
    "Copies",
    "How many copies of each benchmark run at once (SYNC_MAX). With more than one, every call takes "
    "seconds, and the TLB, memory parallelism and TCP connection benchmarks are left out.",
    Integer(1, 999),
    always(1, "lmbench calls more than one experimental"),
)
PLACEMENT = Question(
    "placement",
    "Placement",
    "How lmbench pins its processes (LMBENCH_SCHED). Whether a benchmark shares a CPU with its helper "
    "processes changes the context switch and pipe figures severalfold.",
    Choice(
        {
            "default": "the scheduler places them",
            "balanced": "a CPU for each copy, shared with its helpers",
            "balanced_spread": "the same, with the copies far apart",
            "unique": "a CPU for each process",
            "unique_spread": "the same, far apart",
            "custom": "your CPUs, one for each copy",
            "custom_spread": "your CPUs, one for each process",
        }
    ),
    always("default", "as the stock dialogue suggests"),
)


def _check_cpus(cpus: list[int], setup: Setup) -> str | None:
    usable = setup.machine.usable_cpus
    strangers = [cpu for cpu in cpus if usable and cpu not in usable]
    return f"CPU {strangers[0]} cannot be used here; choose from {show_cpus(usable)}" if strangers else None


CUSTOM_CPUS = Question(
    "custom_cpus",
    "Placement CPUs",
    "CPU numbers for a custom placement, in the order in which they are handed out.",
    ListOf(Integer(0, 8191)),
    lambda setup: Suggestion(list(setup.machine.usable_cpus or setup.cpus), "every usable CPU, in order"),
    _check_cpus,
    when=lambda setup: setup[PLACEMENT].startswith("custom"),
)


def _check_folder(folder: str, setup: Setup) -> str | None:
    if not (folder and setup.host.is_live):
        return None
    existing = setup.host.nearest_existing(folder)
    writable = setup.host.kind(existing) == "folder" and setup.host.may(existing, write=True)
    return None if writable else f"{existing} is not a folder that you can write to; choose another"


FSDIR = Question(
    "fsdir",
    "File system folder",
    "Where the file benchmarks work (FSDIR). It should be on the local disk that you want measured. "
    "Only benchwiz's own files are made there, and they are removed.",
    FilePath("a folder; empty for the scratch folder"),
    always("", "the run's scratch folder"),
    _check_folder,
)


def _file_room_mb(setup: Setup) -> int | None:
    return free_mb(setup, scratch(setup).parent) if chosen_groups(setup) & FILE_GROUPS else None


def _within_limits(setup: Setup, wanted: int, reason: str) -> Suggestion[int]:
    memory, disk, copies = available_mb(setup), _file_room_mb(setup), setup[COPIES]
    limits = [(wanted, reason), (most_mb(setup), "the most that lmbench's counters hold")]
    if memory is not None:
        limits.append((int(0.7 * memory / copies), f"70% of the {show_size(memory * MIB)} available"))
    if disk is not None:
        limits.append((int(0.8 * disk / copies), f"what fits the {show_size(disk * MIB)} of free disk"))
    mb, why = min(limits, key=lambda limit: limit[0])
    return Suggestion(max(mb, LEAST_MB), why)


def _suggest_mb(setup: Setup) -> Suggestion[int]:
    cache = setup.machine.sizing_cache_bytes
    if not cache:
        return _within_limits(setup, 64, "the caches are unknown; 4 x 16 MiB")
    # The sweeps double, so they reach only the power of two at or below the range.
    wanted = 1 << (4 * cache - 1).bit_length() >> 20
    origin = setup.machine.origins.get("sizing_cache_bytes") or f"{show_size(cache)} of cache"
    if wanted < 32:
        return _within_limits(setup, 32, f"well past 4 x {origin}")
    return _within_limits(setup, wanted, f"at least 4 x {origin}")


def _check_mb(mb: int, setup: Setup) -> str | None:
    memory, disk = available_mb(setup), _file_room_mb(setup)
    if mb > most_mb(setup):
        return (
            f"{mb} overflows lmbench's counters and gives false numbers; set it to {most_mb(setup)} or less"
        )
    if memory is not None and mb > memory:
        return f"{mb} MiB is more than the {memory} MiB of memory available; lower it"
    if disk is not None and mb > disk:
        return f"a file of {mb} MiB does not fit in {scratch(setup).parent}; lower it or set lmbench.fsdir"
    return None


def _offer_mb(setup: Setup) -> Mapping[str, Suggestion[int]]:
    return {
        "quick": _within_limits(setup, 16, "a first look; large caches will flatter it"),
        "stock": _within_limits(setup, 1 << 30, ""),
    }


MB = Question(
    "mb",
    "Range in MiB",
    "The largest memory range and file (MB). It should be at least 4 times the caches. The mmap, "
    "bandwidth and main memory figures depend on it, so compare only runs with the same range.",
    Integer(LEAST_MB, 1 << 30),
    _suggest_mb,
    _check_mb,
    offers=_offer_mb,
)
FASTMEM = Question(
    "fastmem",
    "One stride only",
    "Measure memory latency at the 128-byte stride only, and not at seven strides (FASTMEM). "
    "The tables use only that stride.",
    Flag(),
    always(False, "seven strides, as in the stock dialogue"),
    when=lambda setup: is_full(setup) and "mem" in chosen_groups(setup),
)
SLOWFS = Question(
    "slowfs",
    "Skip file creation",
    "Leave out the file create and delete benchmark (SLOWFS), which is slow on some file systems.",
    Flag(),
    always(False, "it takes seconds on current file systems"),
    when=lambda setup: "file" in chosen_groups(setup),
)


def _check_disks(disks: list[str], setup: Setup) -> str | None:
    if disks and setup[COPIES] > 1:
        return "lmbench measures disks only with one copy; set lmbench.copies = 1"
    for disk in disks if setup.host.is_live else ():
        if setup.host.kind(disk) not in ("file", "block device"):
            return f"{disk} is neither a block device nor a file"
        size = setup.host.size_bytes(disk)
        if size is None or not setup.host.may(disk):
            return f"{disk} cannot be read; run as root or join its group"
        if size < 4 * MIB:
            return f"{disk} holds only {show_size(size)}; at least 4 MiB are needed"
    return None


DISKS = Question(
    "disks",
    "Disks",
    "Block devices, such as /dev/sda, whose seek times and read speed by zone are measured (DISKS). "
    "They are only read.",
    ListOf(FilePath("a device"), allow_empty=True),
    always([], "none, as in the stock dialogue"),
    _check_disks,
)
DISK_DESCRIPTION = Question(
    "disk_description",
    "Disk description",
    "A line about the disks, kept in the raw results file (DISK_DESC).",
    Text(),
    always("", "optional"),
    when=lambda setup: bool(setup[DISKS]),
)


def _check_hosts(hosts: list[str], setup: Setup) -> str | None:
    if hosts and setup[COPIES] > 1:
        return "lmbench measures remote hosts only with one copy; set lmbench.copies = 1"
    for host in hosts:
        if not re.fullmatch(r"(\w[\w.-]{0,63}@)?\w[\w.-]{0,199}", host, re.ASCII):
            return f"{host!r} is not a host name, an IPv4 address or user@host"
        if address_of(host).lower() == "localhost":
            return "localhost is measured anyway; name another machine"
    if len({address_of(host) for host in hosts}) < len(hosts):
        return "a host is named twice"
    return None


def address_of(host: str) -> str:
    return host.rpartition("@")[2]


REMOTE = Question(
    "remote",
    "Remote hosts",
    "Machines of the same architecture to measure the network against (REMOTE), as host or user@host. "
    "They must accept your SSH key. Each server is copied to a temporary folder there, listens on all "
    "of that machine's interfaces during its step, and is removed.",
    ListOf(Text("a host"), allow_empty=True),
    always([], "none, as in the stock dialogue"),
    _check_hosts,
)
REMOTE_SHELL = Question(
    "remote_shell",
    "Remote shell",
    "The command that reaches a remote host (RSH). It also carries the programs, so no copy tool is needed.",
    Words("a command"),
    always("ssh -o BatchMode=yes -o ConnectTimeout=15", "SSH that never waits for a password"),
    lambda command, setup: None if command else "give a command, such as ssh",
    when=lambda setup: bool(setup[REMOTE]),
)


def _suggest_mhz(setup: Setup) -> Suggestion[int]:
    for mhz, how in ((setup.machine.measured_mhz, "measured"), (setup.machine.max_mhz, "advertised")):
        if mhz:
            return Suggestion(round(mhz), f"the {how} clock")
    return Suggestion(0, "the clock is unknown")


def _suggest_line(setup: Setup) -> Suggestion[int]:
    line = setup.machine.line_bytes
    if line and not _check_line(line, setup):
        return Suggestion(line, "this machine's cache line")
    return Suggestion(64, "the line is unknown; most are 64 bytes")


def _check_line(line: int, setup: Setup) -> str | None:
    return None if line in (8, 16, 32, 64, 128, 256, 512) else "give a power of two from 8 to 512"


MHZ = Question(
    "mhz",
    "Processor MHz",
    "Only a label for the tables: no figure is computed from it. 0 means unknown.",
    Integer(0, 1_000_000),
    _suggest_mhz,
)
LINE_SIZE = Question(
    "line_size",
    "Cache line bytes",
    "The step of the TLB and memory parallelism benchmarks (LINE_SIZE).",
    Integer(),
    _suggest_line,
    _check_line,
    when=lambda setup: "mem" in chosen_groups(setup),
)
ENOUGH = Question(
    "enough",
    "Sample microseconds",
    "The length of one timed sample (ENOUGH). Most benchmarks take the median of 11, or a single sample "
    "from 1000000 up. The stock dialogue calibrates it, and on a noisy machine falls back to 1000000, "
    "which makes a run take hours.",
    Integer(1000, 10_000_000),
    always(5000, "what lmbench picks on a quiet machine"),
    offers=lambda setup: {
        "longer": Suggestion(50_000, "for a coarse clock or a noisy machine"),
        "fallback": Suggestion(1_000_000, "what lmbench picks when its calibration fails"),
    },
    longer=[Leeway(50_000, "precision", "longer samples scatter less")],
)
QUESTIONS = (
    *(SUBSET, GROUP_CHOICE, DETAIL, COPIES, PLACEMENT, CUSTOM_CPUS, FSDIR, MB, FASTMEM, SLOWFS),
    *(DISKS, DISK_DESCRIPTION, REMOTE, REMOTE_SHELL, MHZ, LINE_SIZE, ENOUGH),
)
