"""What to ask, build and run for UnixBench."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from wizard.api import (
    Argv,
    Choices,
    Done,
    Integer,
    Leeway,
    Need,
    Question,
    Setup,
    Step,
    ThreadCount,
    Threads,
    always,
    disk_need,
    fastest_cpu,
    make_jobs,
    make_variable,
    native_flags,
    slowness,
)

from .scores import TESTS

DEFAULT_CFLAGS = "-O3 -ffast-math"
_PAUSE_SECONDS = 3  # Run syncs and sleeps before every pass
_SEVERAL_PROCESSES = ("context1", "spawn", "shell1", "shell8")  # in each copy
_PERL_MODULES = ("POSIX", "Time::HiRes", "IO::Handle", "File::Path", "FindBin")
# Run sets only LANG. If any of these names a locale that is missing, the shell tests sort in C instead.
_LOCALE_PARTS = (
    "ALL COLLATE CTYPE MESSAGES MONETARY NUMERIC TIME ADDRESS IDENTIFICATION MEASUREMENT NAME PAPER TELEPHONE"
)
_UNSET = (*(f"LC_{part}" for part in _LOCALE_PARTS.split()), "MULTI_SH_WORK_FACTOR", "UB_BINDIR")

CHOSEN = Question(
    "tests",
    "Tests",
    "Fewer than all twelve give a partial score, which cannot be compared with a full one.",
    Choices({name: test.title for name, test in TESTS.items()}),
    always(list(TESTS), "the twelve that make the index"),
)
COPIES: Question[list[ThreadCount]] = Question(
    "copies",
    "Copies",
    "Counts of copies to run at once. Each count takes the same time on any machine.",
    Threads(),
    always([1, "all"], "one copy, then one for each CPU, as UnixBench does"),
    shorter=[Leeway([1], "coverage", "there is no index of the whole machine")],
)
PASSES = Question(
    "passes",
    "Passes",
    "Passes of each 10-second test; longer tests get a third as many. 1 takes about 8 minutes, 10 about 28.",
    Integer(1, 100),
    always(10, "UnixBench's own default, as in published scores"),
    shorter=[Leeway(1, "precision", "the index scatters more than a published one")],
)


def _folder(setup: Setup) -> str:
    given = setup.source.path
    return "." if given and (given / "Run").is_file() else "UnixBench"


def _options(setup: Setup) -> list[str]:
    """UB_GCC_OPTIONS is the only safe way in: CFLAGS or LDFLAGS would discard the Makefile's own."""
    tuning = native_flags(setup)
    if (setup.compiler.target or "").startswith("riscv64") and not setup.variant.cflags:
        tuning = ["-march=rv64g", "-mabi=lp64d"]
    # 6.0.0 is not valid C23, which GCC 15 assumes.
    return ["-std=gnu89", *setup.cflags(DEFAULT_CFLAGS), *tuning, *setup.ldflags]


def needs(setup: Setup) -> Iterator[Need]:
    yield setup.build_need("make", "builds UnixBench, which also calls it when it starts")
    yield setup.program_need("perl", "UnixBench's Run is a Perl script", dnf="perl-core")
    yield disk_need(setup, setup.scratch.parent, "UnixBench's File Copy figures")
    yield Need(
        "a build on the board",
        "Run calls Perl and make",
        not setup.static,
        cure="set cc to board:gcc" if setup.host.is_on_a_cable else "leave unixbench out of a bundle",
    )
    yield Need(
        "flags without -flto",
        "link-time optimisation removes UnixBench's counting loops",
        not any(flag.startswith("-flto") for flag in [*setup.cflags(), *setup.ldflags]),
        cure=f"take -flto out of the variant {setup.variant.name}",
    )
    yield Need(
        "a plain scratch path",
        "Run puts it into shell commands",
        not re.search(r'["$`\\]', str(setup.scratch)),
        cure='choose a scratch folder without " $ ` or \\ in its path',
    )


def build(setup: Setup) -> Iterator[Step]:
    argv = [
        *("make", "-C", _folder(setup), f"-j{make_jobs(setup.machine)}"),
        make_variable("CC", setup.compiler.command),
        make_variable("UB_GCC_OPTIONS", _options(setup)),
    ]
    # Some distributions split Perl up; this names a missing module now, and not in the first test.
    modules = ["perl", *(f"-M{module}" for module in _PERL_MODULES), "-e1"]
    yield Step("make", argv, "Compile UnixBench", seconds=3 * slowness(setup.machine), before=[modules])


def measure(setup: Setup, done: Done) -> Iterator[Step]:
    passes = setup[PASSES]
    env: dict[str, str | None] = {
        **dict.fromkeys(_UNSET),
        "UB_TMPDIR": str(setup.scratch),
        "UB_TESTDIR": str(setup.scratch / "testdir"),
        "UB_RESULTDIR": str(setup.scratch),
        "UB_OUTPUT_FILE_NAME": "report",
        "UB_GCC_OPTIONS": shlex.join(_options(setup)).replace("$", "$$"),
    }
    # Every test starts in testdir, where the shell tests read a text and write their files.
    copy_inputs: Argv = ["cp", "-Rf", "testdir", setup.scratch]
    for copies in setup.thread_counts(setup[COPIES]):
        for name in setup[CHOSEN]:
            test = TESTS[name]
            count = passes if test.many_passes else max(1, (passes + 1) // 3)
            yield Step(
                f"{name}-copies-{copies}",
                ["perl", "./Run", "-i", str(passes), "-c", str(copies), name],
                f"{test.title} x{copies}",
                seconds=0.5 + count * (test.seconds + _PAUSE_SECONDS),
                cwd=setup.build_dir / _folder(setup),
                env=env,
                before=[copy_inputs],
                cpus=[fastest_cpu(setup)] if copies == 1 and name not in _SEVERAL_PROCESSES else [],
                skip="each of its many processes would write a profile" if setup.variant.profile else None,
            )
