"""STREAM: sustained memory bandwidth."""

from pathlib import Path

from wizard.api import Conventions, Patch, Source, Suite

from .checks import check
from .parse import MARKS, parse
from .questions import ARRAY_SIZE, ITERATIONS, LIBC_COPY, THREADS
from .steps import build, measure, needs_heap

_HERE = Path(__file__).parent
_COMMIT = "6703f7504a38a8da96b353cadafa64d3c2d7a2d3"

_NOTES = """\
Four loops run over three arrays of doubles: `copy`, `scale`, `add` and `triad`. A rate is the bytes read and
written (16 an element for the first two, 24 for the others) over the best time, in units of 10^6 bytes a
second. The first pass is left out.

The default source is benchwiz's own C. It takes its sizes at run time, keeps the arrays on the heap and pins
POSIX threads, so it needs no download or OpenMP and has no 2 GiB limit. Its figures carry the label
`code = benchwiz-variant`.

`source = "upstream"`, or a path to `stream.c`, builds McCalpin's program with OpenMP. Past 89 million
elements its static arrays need a larger code model, which is probed. Where none links, as on riscv64
with GCC 12, a patch moves them to the heap and the figures carry `code = heap-variant`. The recipe is tested
with stream.c 5.10; the pinned archive's hash is taken from another project's build script.

`gcc -O2 -fopenmp stream.c` makes Copy a call of `memcpy`, and `-O` leaves it a loop; the two can be nearly a
factor of two apart. benchwiz probes what the compiler does with the chosen flags, builds either source to do
the same, and records the fact `copy_code` as `memcpy` or `loop`. `libc_copy = false` keeps the loop.
`compare` marks Copy as not comparable between runs that differ in it. An imported log does not say which it
had, so compare such logs by Triad.

`import` also reads the Fortran program, tables with no banner, and grepped rows; those of several runs get
the label `table`. A rate that is cut, or that the program could not time, is left out with a finding.
"""

SUITE = Suite(
    name="stream",
    summary="Memory bandwidth: copy, scale, add and triad",
    sources=(
        Source("builtin", "benchwiz's variant of STREAM", "1", "MIT", path=_HERE / "src"),
        Source(
            "upstream",
            "John McCalpin's stream.c",
            "5.10",
            "STREAM licence",
            urls=(f"https://codeload.github.com/jeffhammond/STREAM/tar.gz/{_COMMIT}",),
            size_bytes=20_000,
            sha256="977651ffb22de4f5a2fc8a0d8d647b84f3f007c0a77bbdc36ce583872b203f67",
            commit=_COMMIT,
        ),
    ),
    questions=(ARRAY_SIZE, THREADS, ITERATIONS, LIBC_COPY),
    patches=(
        Patch(
            _HERE / "patches" / "0001-heap-arrays.patch",
            "no code model links static arrays this large; the result is labelled a variant",
            needs_heap,
        ),
    ),
    build=build,
    measure=measure,
    parse=parse,
    check=check,
    marks=MARKS,
    publishing="Only unchanged stream.c, run by its rules, gives a STREAM benchmark result. Publish any "
    "other figure, those of benchwiz's own kernels too, as a variant of STREAM.",
    notes=_NOTES,
    conventions=Conventions(
        headline=["triad"],
        rests_on={"copy": ("copy_code", "loop")},
        captions=dict.fromkeys(
            ["code=benchwiz-variant", "code=heap-variant"], "unofficial STREAM code ({value})"
        ),
        title="STREAM",
        measures="The memory bandwidth that simple loops sustain over arrays far larger than the caches.",
        names={"copy": "Copy", "scale": "Scale", "add": "Add", "triad": "Triad"},
        labels={"table": "table {value}"},
    ),
)
