"""nbench (BYTEmark): ten one-thread CPU tests."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from wizard.api import (
    Choices,
    Conventions,
    Done,
    Duration,
    Leeway,
    Question,
    Setup,
    Source,
    Step,
    Suite,
    always,
    fastest_cpu,
    slowness,
)

from .indices import TESTS, derive
from .parse import MARKS, parse

_DEFAULT_CFLAGS = "-O3"
_FILES = ("emfloat.c", "misc.c", "nbench0.c", "nbench1.c", "sysspec.c", "hardware.c")
_OVERLAY = ("pointer.h", "sysinfo.c", "sysinfoc.c")
_FEWEST_SAMPLES = 5

_NOTES = """\
The recipe is written from nbench's Makefile and sources and tested on a stand-in; the parser is checked
against published logs. The archive's hash comes from OpenEmbedded.

Each test is a step of its own, chosen through a command file, and gives iterations a second of CPU time.
nbench takes 5 to 30 samples until they agree within 5%, so a noisy machine takes up to six times the
estimate. It is pinned to the fastest of the chosen CPUs.

| Index | Geometric mean against an AMD K6/233 of |
|---|---|
| `memory_index` | string_sort, bitfield, assignment |
| `integer_index` | numeric_sort, fp_emulation, idea, huffman |
| `float_index` | fourier, neural_net, lu_decomposition |

`--details` adds the two original indices, against a Pentium 90. An index is given only when its whole group
ran. nbench itself counts a skipped test as 1.0; such indices in an imported log are dropped, with the finding
`partial-index`.

The six C files are compiled in one command, without the Makefile, which runs a target program to size its
types and so breaks cross builds. The program is linked dynamically, so a variant's `preload` works; add
`-static` to `ldflags` for upstream's way. string_sort depends heavily on libc's `memmove`.
"""

CHOSEN = Question(
    "tests",
    "Tests",
    "An index is given only where all the tests of its group are chosen.",
    Choices({name: f"{test.group} index" for name, test in TESTS.items()}),
    always(list(TESTS), "all ten, which the three indices need"),
)
SECONDS = Question(
    "seconds",
    "Time for each sample",
    "Each test takes 5 to 30 samples of at least this length.",
    Duration(1, 600),
    always(5, "nbench's own default"),
    shorter=[Leeway(1, "precision", "shorter samples scatter more")],
    longer=[Leeway(15, "precision", "longer samples scatter less")],
)


def _build(setup: Setup) -> Iterator[Step]:
    # The code is from 1995, and recent compilers refuse what C89 allowed.
    flags = ["-std=gnu89", "-DLINUX", *setup.cflags(_DEFAULT_CFLAGS)]
    yield Step(
        "compile",
        [*setup.compiler.command, *flags, *_FILES, "-o", "nbench", *setup.ldflags, "-lm"],
        "Compile nbench",
        seconds=2 * slowness(setup.machine),
        before=[["cp", *(f"benchwiz/{name}" for name in _OVERLAY), "."]],
    )


def _measure(setup: Setup, done: Done) -> Iterator[Step]:
    for name in setup[CHOSEN]:
        # CUSTOMRUN switches all tests off, so it comes first. nbench drops the last character of each line.
        commands = f"CUSTOMRUN=T\nMINSECONDS={setup[SECONDS]}\n{TESTS[name].switch}=T\n"
        yield Step(
            name,
            [setup.build_dir / "nbench", "-cCOM.DAT"],  # it turns the whole argument into upper case
            TESTS[name].title.capitalize(),
            seconds=_FEWEST_SAMPLES * setup[SECONDS] * 1.1,
            work_share=0.1,
            cpus=[fastest_cpu(setup)],
            files={"COM.DAT": commands},
            before=[["cp", "-f", setup.build_dir / "NNET.DAT", "."]] if name == "neural_net" else [],
        )


SUITE = Suite(
    name="nbench",
    summary="BYTEmark's integer, floating-point and memory indices",
    sources=(
        Source(
            "upstream",
            "Uwe Mayer's Linux port of BYTEmark",
            "2.2.3",
            "freely distributable, with BYTE's disclaimer",
            urls=("https://www.math.utah.edu/~mayer/linux/nbench-byte-2.2.3.tar.gz",),
            size_bytes=111_791,
            sha256="723dd073f80e9969639eb577d2af4b540fc29716b6eafdac488d8f5aed9101ac",
            tried=False,
        ),
    ),
    questions=(CHOSEN, SECONDS),
    overlay=Path(__file__).with_name("overlay"),
    build=_build,
    measure=_measure,
    parse=parse,
    derive=derive,
    marks=MARKS,
    default_cflags=_DEFAULT_CFLAGS,
    notes=_NOTES,
    untried="This recipe has never run with the real nbench.",
    conventions=Conventions(
        headline=["memory_index", "integer_index", "float_index"],
        title="nbench",
        measures="The speed of one core in BYTEmark's ten algorithms. An index of 1 is an AMD K6 at 233 MHz.",
        names={
            "numeric_sort": "Numeric sort",
            "string_sort": "String sort",
            "bitfield": "Bitfield",
            "fp_emulation": "Floating-point emulation",
            "fourier": "Fourier",
            "assignment": "Assignment",
            "idea": "IDEA cipher",
            "huffman": "Huffman",
            "neural_net": "Neural net",
            "lu_decomposition": "LU decomposition",
            "memory_index": "Memory index",
            "integer_index": "Integer index",
            "float_index": "Floating-point index",
            "original_{figure}": "{figure} (Pentium 90)",
        },
    ),
)
