"""Willy Tarreau's ramlat and rambw."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .steps import AREA, DEFAULT_CFLAGS, MILLISECONDS, PROGRAMS, THREADS, build, check, measure

_COMMIT = "00dc8e8f646644f574ff8faadcc0dc88d0547f1b"

_NOTES = """\
The recipe is written from their Makefile and sources and tested on a stand-in; the parser is checked against
published ramlat logs. No hash is known for the pinned commit, so the download is unverified and the hash seen
is recorded. The repository states no licence: download it on the board, and do not pass it on. Packages named
`ramspeed` are an unrelated program.

`latency` comes from `ramlat -s -n`, pinned to the fastest of the chosen CPUs. Its label `chains` names the
column: `1xPTR` is the plain load-to-use time, L1 included. The other columns, shown with `--details`, are the
time of one step of several chains together. ramlat's own 16 MiB stays inside a large cache, so the suggested
area is at least four times the last level; a smaller one gives the finding `array-too-small`.
So does a last level of over 16 MiB, since one chain touches at most 2^20 cache lines whatever the area.

`read_bandwidth` is the median of ten samples of `rambw -s`, in 10^6 bytes a second, summed over the threads.
rambw picks its SSE, AVX or ARM routine when it is compiled, so flags change the result. On a 32-bit system
its count of bytes wraps at 4 GiB, so a sample there lasts at most 250 ms.

Each program is one C file and is compiled directly. `-march=native` is added as in the Makefile, but only
where the compiler takes it, so riscv64 needs no patch.

ramlat prints no unit. In an imported table, decimals mean nanoseconds; whole numbers need the command line
above them, or else get the finding `unit-unknown`. rambw's bare numbers always need it.
The rows that sbc-bench repeats in its summary get the label `core`.
"""

SUITE = Suite(
    name="ramspeed",
    summary="ramlat's latency by size, and rambw's read bandwidth",
    sources=(
        Source(
            "upstream",
            "Willy Tarreau's ramspeed",
            licence="none stated",
            urls=(f"https://github.com/wtarreau/ramspeed/archive/{_COMMIT}.tar.gz",),
            size_bytes=20_000,
            commit=_COMMIT,
            tried=False,
        ),
    ),
    questions=(PROGRAMS, AREA, MILLISECONDS, THREADS),
    build=build,
    measure=measure,
    parse=parse,
    check=check,
    marks=MARKS,
    default_cflags=DEFAULT_CFLAGS,
    notes=_NOTES,
    untried="This recipe has never run with the real ramlat and rambw.",
    conventions=Conventions(
        title="ramspeed",
        measures="How long a read takes as the data outgrows the caches, and how fast the memory can be "
        "read.",
        names={
            "latency": "Read latency",
            "read_bandwidth": "Read bandwidth",
            "chain_bandwidth": "Bandwidth of the chains",
            "accesses": "Accesses",
            "figure": "Figure in an unknown unit",
        },
        labels={"chains": "{value} chains", "core": "on {value}"},
    ),
)
