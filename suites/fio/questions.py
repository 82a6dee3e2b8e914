"""fio's matrix, and a test file that fits where it goes."""

from __future__ import annotations

import re

from wizard.api import (
    GIB,
    IN_MEMORY,
    KIB,
    MIB,
    Choice,
    Choices,
    Duration,
    FilePath,
    Flag,
    Integer,
    Labels,
    Leeway,
    ListOf,
    Question,
    Setup,
    Size,
    Suggestion,
    always,
    show_size,
)

_NO_DIRECT_IO = ("ubifs", "jffs2")
_LARGEST_SUGGESTED = 4 * GIB
_LIBAIO_PROBE = "#include <libaio.h>\nint main(void) { return io_destroy(0); }\n"


def folder(setup: Setup) -> str:
    return setup[TARGET] or str(setup.scratch.parent)


def is_device(setup: Setup) -> bool:
    path = setup[TARGET]
    if setup.host.is_live:
        return setup.host.kind(path) == "block device"
    return path.startswith("/dev/") and not path.startswith("/dev/shm")


def writes(setup: Setup) -> bool:
    return any(pattern not in ("read", "randread") for pattern in setup[PATTERNS])


def has_libaio(setup: Setup) -> bool:
    """A source build leaves the engine out, silently, where its headers are missing."""
    compiler = setup.compiler
    return not (setup.source.is_built and compiler.found) or compiler.compiles(_LIBAIO_PROBE, "-laio")


def filesystem(setup: Setup) -> str | None:
    return None if is_device(setup) else setup.filesystem(folder(setup))


def target_facts(setup: Setup) -> dict[str, str]:
    """The file system, and the version of ZFS, as far as they are known."""
    kind = filesystem(setup)
    version = setup.host.text("sys/module/zfs/version").strip() if kind == "zfs" else None
    return {name: value for name, value in (("filesystem", kind), ("zfs", version)) if value}


def ignores_direct(facts: Labels) -> bool:
    """Before 2.3 ZFS accepts direct I/O, and serves it from its cache all the same."""
    if facts.get("filesystem") != "zfs":
        return False
    version = re.match(r"(\d{1,3})\.(\d{1,3})", str(facts.get("zfs")))
    return not version or (int(version[1]), int(version[2])) < (2, 3)


def _room(setup: Setup) -> int | None:
    if is_device(setup):
        return setup.host.size_bytes(setup[TARGET])
    room = setup.free_bytes(folder(setup))
    if filesystem(setup) in IN_MEMORY:
        return min(filter(None, (room, setup.machine.available_bytes)), default=None)
    return room


def _validate_target(path: str, setup: Setup) -> str | None:
    if not path or not setup.host.is_live or setup.host.kind(path) == "block device":
        return None
    if setup.host.kind(path) != "folder":
        return f"{path} is neither a folder nor a block device; benchwiz makes its own file in a folder"
    return None if setup.host.may(path, write=True) else f"{path} cannot be written to; choose another folder"


def _suggest_size(setup: Setup) -> Suggestion[int]:
    room = _room(setup)
    if room is None:
        return Suggestion(256 * MIB, "the free space is unknown")
    if is_device(setup):
        return Suggestion(max(MIB, room // MIB * MIB), "the whole device")
    size = max(MIB, min(_LARGEST_SUGGESTED, 1 << (room // 4 or 1).bit_length() - 1))
    return Suggestion(size, f"at most a quarter of the {show_size(room)} free in {folder(setup)}")


def _validate_size(size: int, setup: Setup) -> str | None:
    room = _room(setup)
    if size < max(setup[BLOCK_SIZES]):
        return f"it must hold a block of {show_size(max(setup[BLOCK_SIZES]))}"
    if room is not None and size > room * (1 if is_device(setup) else 0.9):
        return f"{folder(setup)} has room for {show_size(room)}; use less, or another target"
    return None


def _suggest_direct(setup: Setup) -> Suggestion[bool]:
    if (kind := filesystem(setup)) in IN_MEMORY:
        return Suggestion(False, f"{kind} is memory, so no storage is measured either way")
    if kind in _NO_DIRECT_IO:
        return Suggestion(False, f"{kind} has no direct I/O")
    if ignores_direct(target_facts(setup)):
        return Suggestion(True, "but ZFS before 2.3 answers from its cache all the same")
    return Suggestion(True, "measures the storage, not the page cache")


def _validate_direct(direct: bool, setup: Setup) -> str | None:
    if direct and any(size % 512 for size in setup[BLOCK_SIZES]):
        return "direct I/O needs block sizes that are multiples of 512 bytes; change them, or answer no"
    return None


def _suggest_engine(setup: Setup) -> Suggestion[str]:
    if not has_libaio(setup):
        return Suggestion("posixaio", "libaio's headers are missing, so a source build lacks that engine")
    return Suggestion("libaio", "Linux's usual asynchronous I/O")


def _buffer_room(setup: Setup) -> int:
    """How many blocks may be in flight: fio keeps a buffer for each."""
    return (setup.machine.available_bytes or 1 << 62) // max(setup[BLOCK_SIZES])


def _suggest_jobs(setup: Setup) -> Suggestion[list[int]]:
    jobs = max(1, min(10, _buffer_room(setup) // 40))
    return Suggestion([jobs], "enough to keep an SSD busy" if jobs == 10 else "more would not fit in memory")


def why_no_queue(setup: Setup) -> str | None:
    """Why the storage sees one request from each job, whatever the depth."""
    if setup[ENGINE] == "psync":
        return "psync waits for each request"
    if setup[ENGINE] == "libaio" and not setup[DIRECT]:
        return "without direct I/O, libaio waits for each request"
    if setup[ENGINE] == "posixaio" and "musl" not in (setup.machine.libc or ""):
        return "glibc's posixaio serves a job's requests one at a time"
    return None


def _suggest_depths(setup: Setup) -> Suggestion[list[int]]:
    if reason := why_no_queue(setup):
        return Suggestion([1], reason)
    depth = max(1, min(10, _buffer_room(setup) // 2 // max(setup[JOBS])))
    return Suggestion(
        [depth], "enough to keep an SSD busy" if depth == 10 else "more would not fit in memory"
    )


def _validate_depths(depths: list[int], setup: Setup) -> str | None:
    if setup[ENGINE] == "psync" and max(depths) > 1:
        return "psync has one request in flight whatever the depth; use 1, or another engine"
    if max(depths) * max(setup[JOBS]) > _buffer_room(setup):
        return "jobs x depth x block size is more than the free memory; lower one of them"
    return None


TARGET = Question(
    "target",
    "Folder or device",
    "A folder gets a test file, which is removed afterwards. Writing to a block device destroys its contents "
    "and needs --allow with its path.",
    FilePath("a folder or a block device"),
    always("", "a file in the scratch folder"),
    validate=_validate_target,
)
PATTERNS = Question(
    "patterns",
    "Patterns",
    "Each is run at every block size, job count and depth.",
    Choices(
        {
            "read": "sequential reads",
            "write": "sequential writes",
            "randread": "random reads",
            "randwrite": "random writes",
            "randrw": "random reads and writes",
        }
    ),
    always(["read", "write", "randread", "randwrite", "randrw"], "sequential, random and mixed"),
)
READ_PERCENT = Question(
    "read_percent",
    "Reads in randrw (%)",
    "The share of reads in the mixed pattern.",
    Integer(1, 99),
    always(70, "the usual 70/30 mix"),
    when=lambda setup: "randrw" in setup[PATTERNS],
)
BLOCK_SIZES = Question(
    "block_sizes",
    "Block sizes",
    "Bytes in one request. Large blocks show bandwidth, and 4K shows IOPS.",
    ListOf(Size(512, 256 * MIB)),
    always([128 * KIB, 512 * KIB, MIB], "large blocks, for bandwidth; add 4K for IOPS"),
    shorter=[Leeway([MIB], "coverage", "the other block sizes are not measured", via=[[128 * KIB, MIB]])],
)
SIZE = Question(
    "size",
    "Size",
    "Of the test file, or of the part of the device that is used. Sequential jobs each take a part of it.",
    Size(MIB),
    _suggest_size,
    validate=_validate_size,
)
DIRECT = Question(
    "direct",
    "Direct I/O",
    "Bypass the page cache. Without it, reads of a small file measure memory.",
    Flag(),
    _suggest_direct,
    validate=_validate_direct,
)
ENGINE = Question(
    "engine",
    "I/O engine",
    "How requests reach the kernel.",
    Choice(
        {
            "libaio": "Linux's native asynchronous I/O",
            "io_uring": "needs Linux 5.1",
            "posixaio": "libc's asynchronous I/O, done by threads",
            "psync": "plain pread and pwrite",
        }
    ),
    _suggest_engine,
)
JOBS = Question(
    "jobs", "Jobs", "Counts of threads that issue requests.", ListOf(Integer(1, 1024)), _suggest_jobs
)
DEPTHS = Question(
    "depths",
    "Queue depths",
    "Requests that each job keeps in flight.",
    ListOf(Integer(1, 4096)),
    _suggest_depths,
    validate=_validate_depths,
)
SECONDS = Question(
    "seconds",
    "Time for each test",
    "Each test runs for this long, going over the file again if it must.",
    Duration(1, 86400),
    always(30, "long enough to get past short bursts"),
    shorter=[
        Leeway(10, "precision", "the rates scatter more"),
        Leeway(3, "comparability", "a drive's cache may flatter so short a burst"),
    ],
    longer=[Leeway(120, "precision", "nearer to the rate that the drive sustains")],
)
PAUSE = Question(
    "pause",
    "Pause between tests",
    "Lets an SSD empty its write cache and cool down.",
    Duration(0, 3600),
    always(0, "none; 20 s suits an SSD that slows down after heavy writes"),
)
QUESTIONS = (TARGET, PATTERNS, READ_PERCENT, BLOCK_SIZES, SIZE, DIRECT, ENGINE, JOBS, DEPTHS, SECONDS, PAUSE)
