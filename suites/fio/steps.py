"""Builds fio and runs its matrix on a file of our own, or on a device that the user has given up."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wizard.api import (
    IN_MEMORY,
    MIB,
    Argv,
    Done,
    Finding,
    FindingKind,
    Need,
    Result,
    Setup,
    Step,
    disk_need,
    fastest_cpu,
    make_jobs,
    make_variable,
    plain_flags_need,
    show_size,
    slowness,
)

from . import questions as ask
from .figures import block_size_label

DEFAULT_CFLAGS = "-O3"
_FILE = "fio.data"  # relative, since fio splits a path at its colons
_BUILD_SECONDS = 25  # on one core of a PC
_FILES_BUILT = 108  # in 3.33; the libraries found add some
_START_SECONDS = 0.4
_ONE_THREAD_ENGINES = ("libaio", "psync")  # the others hand work to threads
_SEQUENTIAL = {"read", "write"}
_SLOWEST_WRITE_RATE = MIB  # of a worn SD card

_NOT_STORAGE = FindingKind(
    "not-storage",
    "fio's file was on {filesystem}, which is memory",
    "set fio.target to a disk's folder",
)
_PAGE_CACHE = FindingKind(
    "page-cache",
    "fio's file fits in the page cache, so its figures are partly memory's",
    "use direct I/O, or a size of twice the memory",
)
_ZFS_CACHE = _PAGE_CACHE.worded(
    "ZFS before 2.3 answers direct I/O from its cache, which fio's file fits in, so its figures are partly "
    "memory's",
    "use a size of twice the memory",
)
_DEPTH_NOT_REAL = FindingKind(
    "depth-not-real",
    "fio's depth of {depth} never reached the storage, and its latency is mostly queueing: {reason}",
    "use depth 1, libaio with direct I/O, or io_uring",
)
_JOBS_OVERLAP = FindingKind(
    "jobs-overlap",
    "fio's {size} has less than a block for each sequential job, so they all went over the same blocks",
    "raise fio.size",
)


def _device_needs(setup: Setup) -> Iterator[Need]:
    device, writing = setup[ask.TARGET], ask.writes(setup)
    usable = setup.host.may(device, write=writing)
    yield Need.of(f"access to {device}", "fio opens it", usable, cure="run benchwiz as root")
    if writing:
        busy = setup.host.why_busy(device)
        cure = "unmount or release it, or keep to the patterns read and randread"
        yield Need(f"{device} to be unused", busy or "fio overwrites it", not busy, cure=cure)
        yield setup.consent_need(device, f"fio destroys all data on {device}")


def needs(setup: Setup) -> Iterator[Need]:
    if setup.source.is_built:
        yield setup.build_need("make", "builds fio")
        yield plain_flags_need(setup)
        if setup[ask.ENGINE] == "libaio":
            packages = {"*": "libaio-devel", "apt": "libaio-dev", "apk": "libaio-dev", "pacman": "libaio"}
            yield Need("libaio.h", "fio's libaio engine is built from it", ask.has_libaio(setup), packages)
    if ask.is_device(setup):
        yield from _device_needs(setup)
    else:
        yield disk_need(setup, ask.folder(setup), "fio's figures", cure="set fio.target to another folder")


def build(setup: Setup) -> Iterator[Step]:
    jobs, slow = make_jobs(setup.machine), slowness(setup.machine)
    configure = [
        *("sh", "./configure", "--disable-native"),
        f"--cc={' '.join(setup.compiler.command)}",
        f"--extra-cflags={' '.join(setup.cflags(DEFAULT_CFLAGS))}",
        *(["--build-static"] if "-static" in setup.board_link_flags else []),
    ]
    yield Step("configure", configure, "Configure fio", seconds=3 * slow)
    make = ["make", f"-j{jobs}", make_variable("EXTLIBS", setup.ldflags), "fio"]
    yield Step("make", make, "Compile fio", seconds=_BUILD_SECONDS * slow / jobs, compiles=_FILES_BUILT)


def _program(setup: Setup) -> str | Path:
    return setup.build_dir / "fio" if setup.source.is_built else setup.source.path or "fio"


def _extent(size: int, pattern: str, block_size: int, jobs: int) -> list[str]:
    """Sequential jobs get a part each. In step on the same blocks, all but one would be served by a cache."""
    part = size // jobs // block_size * block_size
    if pattern in _SEQUENTIAL and jobs > 1 and part:
        return [f"--size={part}", f"--offset_increment={part}"]
    return [f"--size={size}"]


def _tests(setup: Setup, filename: str, *options: str) -> Iterator[Step]:
    direct, seconds, pause = setup[ask.DIRECT], setup[ask.SECONDS], setup[ask.PAUSE]
    matrix = itertools.product(
        setup[ask.PATTERNS], setup[ask.BLOCK_SIZES], setup[ask.JOBS], setup[ask.DEPTHS]
    )
    for pattern, block_size, jobs, depth in matrix:
        block = block_size_label(block_size)
        only_reads = pattern in ("read", "randread")
        argv: Argv = [
            _program(setup),
            *(["--readonly"] if only_reads else []),
            *("--output-format=json", "--eta=never", f"--name={pattern}", f"--filename={filename}", *options),
            *_extent(setup[ask.SIZE], pattern, block_size, jobs),
            *(f"--rw={pattern}", f"--bs={block}", "--lat_percentiles=1"),
            *([f"--rwmixread={setup[ask.READ_PERCENT]}"] if pattern == "randrw" else []),
            *(f"--ioengine={setup[ask.ENGINE]}", f"--direct={direct:d}", f"--iodepth={depth}"),
            *(f"--numjobs={jobs}", "--thread", "--group_reporting", f"--runtime={seconds}", "--time_based"),
            *([] if direct or only_reads else ["--end_fsync=1"]),
        ]
        yield Step(
            f"{pattern}-{block}-jobs-{jobs}-depth-{depth}",
            argv,
            f"{pattern} {block}, {jobs} x depth {depth}",
            seconds=seconds + pause + _START_SECONDS,
            work_share=_START_SECONDS / (seconds + pause + _START_SECONDS),
            before=[["sleep", str(pause)]] if pause else [],
            cpus=[fastest_cpu(setup)] if jobs == 1 and setup[ask.ENGINE] in _ONE_THREAD_ENGINES else [],
        )


def _file_steps(setup: Setup) -> Iterator[Step]:
    size, scratch = setup[ask.SIZE], setup.scratch_in(ask.folder(setup))
    # A file that is only allocated reads back zeros without touching the disk, so all of it is written. This
    # does nothing once the file is whole, and makes it again for a resumed run.
    layout: Argv = [
        *(_program(setup), "--output=/dev/null", "--name=layout", f"--filename={_FILE}", f"--size={size}"),
        *("--rw=read", "--bs=1M", "--fallocate=none", "--create_only=1"),
    ]
    longest_layout = size / _SLOWEST_WRITE_RATE
    write_rate = 800 * MIB if setup.machine.arch == "x86_64" else 40 * MIB
    yield Step(
        "layout",
        layout,
        f"Write a test file of {show_size(size)}",
        seconds=_START_SECONDS + size / write_rate,
        timeout=120 + longest_layout,
        scratch=scratch,
        role="prepare",
        labels=ask.target_facts(setup),  # for `check`, which may run on another machine
    )
    tests = list(_tests(setup, _FILE))
    for step in tests:
        yield replace(
            step,
            seconds=step.seconds + _START_SECONDS,
            timeout=step.time_limit + longest_layout,
            scratch=scratch,
            before=[layout, *step.before],
            after=[["rm", "-f", _FILE]] if step is tests[-1] else [],  # the next suite may need the room
        )


def _device_steps(setup: Setup) -> Iterator[Step]:
    # Asked again here: hours may have passed since the plan.
    unmet = next((need for need in _device_needs(setup) if not need.met), None)
    for step in _tests(setup, setup[ask.TARGET].replace(":", "\\:"), "--allow_file_create=0"):
        refused = unmet and "--readonly" not in step.argv
        yield replace(step, skip=f"it needs {unmet.name}: {unmet.why}" if unmet and refused else None)


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    return _device_steps(setup) if ask.is_device(setup) else _file_steps(setup)


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    size, memory = setup.get(ask.SIZE), setup.machine.memory_bytes
    if not size or not any(result.metrics for result in results):
        return
    fits_in_memory = size < 2 * (memory or size)
    layout = next((result.labels for result in results if result.key == "layout"), {})
    facts = {**ask.target_facts(setup), **layout}
    if facts.get("filesystem") in IN_MEMORY:
        yield _NOT_STORAGE(filesystem=facts["filesystem"])
    elif re.fullmatch(r"/dev/z?ram\d+", setup[ask.TARGET]):
        yield _NOT_STORAGE(filesystem="a RAM disk")
    elif fits_in_memory and not setup[ask.DIRECT]:
        yield _PAGE_CACHE()
    elif fits_in_memory and ask.ignores_direct(facts):
        yield _ZFS_CACHE()
    if _SEQUENTIAL & set(setup[ask.PATTERNS]) and size < max(setup[ask.JOBS]) * max(setup[ask.BLOCK_SIZES]):
        yield _JOBS_OVERLAP(size=show_size(size))
    if max(setup[ask.DEPTHS]) > 1 and (reason := ask.why_no_queue(setup)):
        yield _DEPTH_NOT_REAL(depth=max(setup[ask.DEPTHS]), reason=reason)
