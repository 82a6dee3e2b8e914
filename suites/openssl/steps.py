"""What to ask, build and run for `openssl speed`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from wizard.api import (
    MIB,
    Done,
    Duration,
    Leeway,
    ListOf,
    Need,
    Question,
    Setup,
    Size,
    Step,
    Text,
    Threads,
    always,
    fastest_cpu,
    make_jobs,
    make_variable,
    plain_flags_need,
    show_size,
    slowness,
)

from .ciphers import size_problem

DEFAULT_CFLAGS = "-O3"
_DIGESTS = ["sha1", "sha256", "sha512", "md5"]
_AES = [f"aes-{bits}-{mode}" for mode in ("cbc", "gcm") for bits in (128, 192, 256)]
_USUAL = [*_DIGESTS, *_AES, "chacha20", "chacha20-poly1305"]
_OTHERS = ["sha3-256", "blake2b512", "aes-128-ctr", "aes-256-xts", "sm3", "sm4-cbc"]
_BUILT_IN_SIZES = [16, 64, 256, 1024, 8192, 16384]
_MASKS = [f"OPENSSL_{cpu}cap" for cpu in ("ia32", "arm", "riscv", "ppc", "s390x", "sparcv9")]
_BUILD_SECONDS = 140  # on one core of a PC
_FILES_BUILT = 1030  # in 3.0
# OpenSSL's own guess goes by the kernel, which is wrong for a cross compiler or a 32-bit user space.
_TARGETS = {
    r"x86_64-.*(?<!x32)": "linux-x86_64",
    r"i\d86-.*": "linux-x86",
    r"aarch64-.*": "linux-aarch64",
    r"arm.*": "linux-armv4",
    r"riscv64-.*": "linux64-riscv64",
    r"loongarch64-.*": "linux64-loongarch64",
    r"powerpc64le-.*": "linux-ppc64le",
}


class _Algorithm(Text):
    def parse(self, raw: object) -> str:
        name = super().parse(raw).lower()
        if not re.fullmatch(r"[a-z][a-z0-9-]{1,39}", name):
            raise ValueError(
                f"{name!r} is not a name such as sha256 or aes-128-gcm; put commas between names"
            )
        return name


def _validate_sizes(sizes: list[int], setup: Setup) -> str | None:
    for name, size in product(setup[ALGORITHMS], sizes):
        if problem := size_problem(name, size):
            return f"{problem}, not {size} bytes; change the size, or leave that algorithm out"
    return None


ALGORITHMS = Question(
    "algorithms",
    "Algorithms",
    "Digests and ciphers, by any name that `openssl list` shows.",
    ListOf(_Algorithm("a digest or cipher", dict.fromkeys([*_USUAL, *_OTHERS], ""))),
    always(_USUAL, "the usual digests, AES modes and ChaCha20"),
)
SIZES = Question(
    "sizes",
    "Block sizes",
    "Bytes handed over in one call. Small blocks show the cost of a call, large ones that of the algorithm.",
    ListOf(Size(1, 64 * MIB)),
    always(_BUILT_IN_SIZES, "OpenSSL's own six, as in published tables"),
    validate=_validate_sizes,
    shorter=[
        Leeway(
            [16384],
            "coverage",
            "the other block sizes are not measured",
            via=[[16, 256, 1024, 16384], [16, 1024, 16384], [16, 16384]],
        )
    ],
)
SECONDS = Question(
    "seconds",
    "Time for each size",
    "Wall-clock time spent on each size of each algorithm.",
    Duration(1, 3600),
    always(3, "OpenSSL's own default"),
    shorter=[Leeway(1, "precision", "the rates scatter more")],
    longer=[Leeway(10, "precision", "the rates scatter less")],
)
PROCESSES = Question(
    "processes",
    "Processes",
    "Counts of processes to run at once. Their rates are added up.",
    Threads(),
    always([1], "one core, as in published tables; add all for the whole machine"),
)


def needs(setup: Setup) -> Iterator[Need]:
    if setup.source.is_built:
        yield setup.build_need("make", "builds OpenSSL")
        yield setup.build_need("perl", "configures OpenSSL", dnf="perl-core")
        yield plain_flags_need(setup)


def build(setup: Setup) -> Iterator[Step]:
    triplet = setup.compiler.target or ""
    target = next((name for pattern, name in _TARGETS.items() if re.fullmatch(pattern, triplet)), None)
    libraries = [word for word in setup.ldflags if word.startswith("-l")]
    configure = [
        *(["perl", "Configure", target] if target else ["sh", "config"]),
        *("no-shared", "no-tests"),  # one program that never loads the system's libcrypto
        make_variable("CC", setup.compiler.command),
        make_variable("CFLAGS", setup.cflags(DEFAULT_CFLAGS)),
        make_variable("LDFLAGS", (word for word in setup.ldflags if word not in libraries)),
        make_variable("LDLIBS", libraries),
    ]
    jobs, slow = make_jobs(setup.machine), slowness(setup.machine)
    yield Step("configure", configure, "Configure OpenSSL", seconds=3 * slow)
    yield Step(
        "make",
        ["make", f"-j{jobs}", "build_generated"],
        "Compile OpenSSL",
        seconds=_BUILD_SECONDS * slow / jobs,
        compiles=_FILES_BUILT,
        then=[["make", f"-j{jobs}", "apps/openssl"]],
    )


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    program = setup.build_dir / "apps/openssl" if setup.source.is_built else setup.source.path or "openssl"
    seconds, sizes = setup[SECONDS], setup[SIZES]
    # One call covers OpenSSL's own sizes; -bytes takes a single one.
    calls = [0] if sorted(sizes) == _BUILT_IN_SIZES else sizes
    # A mask left in the user's shell would switch the CPU's extensions off unseen. A variant may ask for one.
    unset = dict.fromkeys(name for name in _MASKS if name not in setup.variant.env)
    for processes, algorithm, size in product(
        setup.thread_counts(setup[PROCESSES]), setup[ALGORITHMS], calls
    ):
        multi = ["-multi", str(processes)] if processes > 1 else []
        one_size = ["-bytes", str(size)] if size else []
        yield Step(
            f"{algorithm}{f'-bytes-{size}' if size else ''}-processes-{processes}",
            [program, "speed", "-elapsed", "-seconds", str(seconds), *multi, *one_size, "-evp", algorithm],
            algorithm
            + (f", {show_size(size)}" if size else "")
            + (f", {processes} processes" if multi else ""),
            seconds=seconds * (1 if size else len(sizes)) + 0.05,
            work_share=0,
            env=unset,
            cpus=[] if multi else [fastest_cpu(setup)],
        )
