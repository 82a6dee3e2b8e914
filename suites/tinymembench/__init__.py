"""tinymembench: one core's memory bandwidth by routine, and its random-read latency."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.api import (
    ARRAY_TOO_SMALL,
    MIB,
    Choice,
    Conventions,
    Done,
    Finding,
    Leeway,
    Need,
    Question,
    Result,
    Setup,
    Source,
    Step,
    Suite,
    always,
    fastest_cpu,
    make_variable,
    plain_flags_need,
    show_size,
    slowness,
)

from .parse import MARKS, parse

_COMMIT = "f12354df0930a92a26a028b3c77dbafafcba00a4"
_WORKING_SET = 64 * MIB
_LEAST_MEMORY = 76 * MIB  # one block holds the buffers and 9 MiB of padding, and all of it is written
_QUICK_OPTIONS = ("-b", "2", "-B", "3", "-l", "3", "-c", "1000000")

_NOTES = """\
An installed program is used first. Debian has one from 13 on, and this suite is tested with it. It is ssvb's
original, which has no options: `length` does nothing there, and it always takes the full time. A path to its
source works too.

The build is written from the Makefile and tested on a stand-in. No hash is known for the pinned commit of
nuumio's fork, so the download is unverified and the hash seen is recorded.

Bandwidth is the best repeat, in 10^6 bytes a second. A copy counts each byte once, where STREAM counts it
twice. libc's rows are named `memcpy`, `memset` and `memchr` in both forks. Rows that end in
`from_framebuffer` do not measure RAM, and show only with `--details`.

`single_random_read` and `dual_random_read` are the time **added to an L1 hit**, so 0 is a valid figure and
they cannot be compared with ramlat, memlat or lmbench. The label `pages` says whether huge pages were asked
for.

`import` also reads sbc-bench's summary of libc's rows, with the label `core`.

The program has one thread, which is pinned to the fastest of the chosen CPUs. Its buffers are fixed at 64 MiB
in all; where the last-level cache is over a quarter of that, the finding `array-too-small` says so. 32-bit
ARM is built with `-marm`.
"""

LENGTH = Question(
    "length",
    "Length",
    "How often each row is repeated. The program cannot run only some of its rows.",
    Choice({"quick": "2 or 3 repeats; a minute or two", "full": "3 to 10 repeats; 3 to 15 minutes"}),
    always("quick", "the setting of sbc-bench's published results"),
    longer=[Leeway("full", "precision", "each row is the best of more repeats")],
)


def _needs(setup: Setup) -> Iterator[Need]:
    if setup.source.is_built:
        yield setup.build_need("make", "builds tinymembench")
        yield plain_flags_need(setup)
    available = setup.machine.available_bytes
    enough = available is None or available >= _LEAST_MEMORY
    name = f"{show_size(_LEAST_MEMORY)} of free memory"
    yield Need(name, "its buffers are fixed", enough, cure="free some, or use memlat")


def _build(setup: Setup) -> Iterator[Step]:
    arm = (setup.compiler.target or "").startswith("arm")  # its assembly is not valid Thumb
    # The Makefile has no LDFLAGS; the compiler passes over linker flags when it does not link.
    flags = [*(["-marm"] if arm else []), *setup.cflags(), *setup.ldflags]
    argv = ["make", "-B", make_variable("CC", setup.compiler.command), make_variable("CFLAGS", flags)]
    yield Step("make", argv, "Compile tinymembench", seconds=slowness(setup.machine))


def _measure(setup: Setup, done: Done) -> Iterator[Step]:
    quick, is_built = setup[LENGTH] == "quick", setup.source.is_built
    program = setup.build_dir / "tinymembench" if is_built else setup.source.path or "tinymembench"
    rows = 20 if setup.machine.arch == "riscv64" else 35  # the others have rows in assembly
    yield Step(
        "all",
        [program, *(_QUICK_OPTIONS if quick else ())],
        "Bandwidth and latency",
        # Distributions package the original, which ignores the options.
        seconds=rows * 1.7 + 15 if quick and is_built else rows * 4.5 + 300,
        timeout=3 * 3600,
        cpus=[fastest_cpu(setup)],
        pty=True,
    )


def _check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    cache = setup.machine.last_level_total_bytes
    if cache and 4 * cache > _WORKING_SET and any(result.metrics for result in results):
        yield ARRAY_TOO_SMALL(
            tool="tinymembench",
            size="fixed 64 MiB",
            cache=show_size(cache),
            advice="use stream and ramspeed for RAM",
        )


SUITE = Suite(
    name="tinymembench",
    summary="Bandwidth of copy and fill routines, and read latency",
    sources=(
        Source("installed", "the system's tinymembench", licence="MIT", programs=("tinymembench",)),
        Source(
            "upstream",
            "nuumio's fork of tinymembench",
            "0.4.9-nuumio",
            "MIT",
            urls=(f"https://github.com/nuumio/tinymembench/archive/{_COMMIT}.tar.gz",),
            size_bytes=25_000,
            commit=_COMMIT,
            tried=False,
        ),
    ),
    questions=(LENGTH,),
    needs=_needs,
    build=_build,
    measure=_measure,
    parse=parse,
    check=_check,
    marks=MARKS,
    notes=_NOTES,
    untried="Its build has never run for real; an installed tinymembench has.",
    conventions=Conventions(
        headline=["memcpy", "memset"],
        title="tinymembench",
        measures="How fast one core copies and fills memory with various routines, and how much longer than "
        "a hit in L1 a random read takes.",
        names={
            "memcpy": "libc memcpy",
            "memset": "libc memset",
            "memchr": "libc memchr",
            "single_random_read": "One random read",
            "dual_random_read": "Two random reads at once",
            # A routine's name is made of these parts.
            "copy": "copy",
            "fill": "fill",
            "read": "read",
            "scan": "scan",
            "scan_{count}": "scan {count}",
            "copy_backwards": "backward copy",
            "c_{figure}": "C {figure}",
            "sse2_{figure}": "SSE2 {figure}",
            "avx2_{figure}": "AVX2 {figure}",
            "movsb_{figure}": "MOVSB {figure}",
            "movsd_{figure}": "MOVSD {figure}",
            "neon_{figure}": "NEON {figure}",
            "arm_{figure}": "ARM {figure}",
            "vfp_{figure}": "VFP {figure}",
            "ldp_stp_{figure}": "LDP/STP {figure}",
            "stp_{figure}": "STP {figure}",
            "stnp_{figure}": "STNP {figure}",
            "ld1_st1_{figure}": "LD1/ST1 {figure}",
            "2_pass_{figure}": "2-pass {figure}",
            "nontemporal_{figure}": "NT {figure}",
            "{figure}_prefetched_{count}_bytes_step": "{figure}, prefetch {count}",
            "{figure}_{count}_byte_blocks": "{figure}, {count} B blocks",
            "{figure}_shuffle_within_{count}_byte_blocks": "{figure}, shuffled in {count} B",
            "{figure}_from_framebuffer": "{figure}, framebuffer",
        },
        labels={
            "pages=small": "small pages",
            "pages=huge": "huge pages",
            "pages=default": "default pages",
            "core": "on {value}",
        },
    ),
)
