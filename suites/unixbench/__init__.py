"""UnixBench: a whole-system index from twelve tests."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .scores import OLD_INDEX, TESTS, check, derive
from .steps import CHOSEN, COPIES, DEFAULT_CFLAGS, PASSES, build, measure, needs

_NOTES = """\
The recipe is written from its Makefile and `Run` script and tested on a stand-in; the parser is checked
against published logs. The archive's hash comes from AOSC OS.

Each test at each count of copies is a step of its own, `Run -i PASSES -c COPIES TEST`, so a run shows
progress and can be resumed. benchwiz then computes the score by UnixBench's formula: a test's index is ten
times its result over the baseline, and `index` is the geometric mean of the twelve. With fewer tests the
score is named `partial_index` and is kept out of comparisons. `scaling_efficiency` is the score of N copies
over N times that of one. shell8 starts eight processes a copy, so even one copy gains from more cores. One
copy of a test that has one process is pinned to the fastest of the chosen CPUs.

The default flags are the Makefile's: `-O3 -ffast-math`, with `-march=native` where the compiler takes it and
`-march=rv64g` on riscv64. `-std=gnu89` is added for GCC 15. `-flto` is refused, since it removes the counting
loops. The File Copy and shell tests use the file system of the scratch folder. Every `LC_*` variable is
unset.

`import` reads the reports of 4.1 and later, also with a cut right edge, and checks a score against its rows.
The FINAL SCORE of 4.1 covers other tests, so it is named `version_4_index`.

Scores of different versions are not comparable. UnixBench cannot be profiled or put into a bundle.
"""

SUITE = Suite(
    name="unixbench",
    summary="The UnixBench index, with one copy and with many",
    sources=(
        Source(
            "upstream",
            "byte-unixbench",
            "6.0.0",
            "GPL-2.0",
            urls=("https://github.com/kdlucas/byte-unixbench/archive/v6.0.0.tar.gz",),
            size_bytes=150_000,
            sha256="c151d28b6f4f3f40faad19e877c1ab06fbd4b3da006ccfa26b36200c741fc3ba",
            tried=False,
        ),
    ),
    questions=(CHOSEN, COPIES, PASSES),
    needs=needs,
    build=build,
    measure=measure,
    parse=parse,
    derive=derive,
    check=check,
    marks=MARKS,
    default_cflags=DEFAULT_CFLAGS,
    version_bound=True,
    notes=_NOTES,
    untried="This recipe has never run with the real UnixBench.",
    conventions=Conventions(
        headline=["index"],
        title="UnixBench",
        measures="The whole system's speed at arithmetic, files, pipes, processes and shell scripts. An "
        "index of 10 is a SPARCstation 20-61.",
        names={
            **{name: test.title for name, test in TESTS.items()},
            "index": "System Benchmarks Index Score",
            "partial_index": "Index Score (Partial Only)",
            OLD_INDEX: "Index Score of version 4",
            "scaling_efficiency": "Scaling efficiency",
            "{figure}_index": "{figure}, index",
        },
    ),
)
