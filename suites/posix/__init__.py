"""The Open POSIX Test Suite: conformance of the kernel and the C library."""

from pathlib import Path

from wizard.api import Conventions, Source, Suite

from .known import known_table
from .parse import MARKS, parse
from .questions import QUESTIONS
from .rates import check, derive
from .steps import build, later_parts, later_seconds, measure, needs, outline

_LTP = "20260529"

_NOTES = """\
The chosen areas are compiled, and each test runs as a step of its own, one at a time: they share the names
of semaphores and queues, and many are timed. Debian's source is the stand-alone 1.5.2 of 2005, in which
some tests are wrong; `source = "upstream"` takes the copy that LTP maintains. Do not compare totals between
the two.

| The suite's word | Verdict |
|---|---|
| PASS | `pass` |
| FAILED | `fail` |
| UNRESOLVED, a signal, any other status | `broken` |
| UNSUPPORTED, UNTESTED | `skip` |
| HUNG | `timeout` |
| It did not compile or link | `broken`, noted "build failed", with the compiler's output as its log |

| Rate | Passes over |
|---|---|
| `pass_rate` | All tests, as adding up the runner's PASS and FAIL blocks gives it |
| `pass_rate_applicable` | Those that are neither unsupported nor untested |
| `pass_rate_sound` | Those that also did not fail by a known fault, listed below. An imported log has none |

Header tests that only compile have a verdict but, as in the suite's own runner, are in no rate; nor are tests
that were not run. `judged_rate` says which rate must meet `pass_mark`. With `sound`, a function also fails
the suite if two or more of its sound tests fail, and they are at least half. Any other failure is named in
the finding `unexplained-failures`; set `pass_mark = 100` to let each one fail the run.

Without `--allow posix`, tests that set the clock are not run, and root runs the rest as nobody. Most tests of
receiving from a message queue, and of real-time scheduling, then test nothing. With 1.5.2 asynchronous I/O is
never tested, since those tests call any C library after 2008 unsupported.

`shm_open/23-1` starts 1,000 processes and `pthread_cond_broadcast/1-2` up to 10,000 threads; skip them on a
small board. Tests that fail can leave files in `/tmp` and `/dev/shm`, which benchwiz does not remove.

benchwiz compiles the tests itself, since the makefiles of 1.5.2 stop at every warning of today's compilers.
The stress tests and the priority-inheritance and robust-mutex tests are left out: they need arguments or a
person to judge them. The recipe is tested with 1.5.2, against its own runner; for LTP's copy, only with a
stand-in.

## Known faults

These fail on a healthy Linux with glibc. They still run and keep their verdicts, with the reason as their
note. One that fails in another way than the known one, or while the kernel logs a bug, counts against the
system. The kind "needs root" applies only without privilege, and is the only one that applies to LTP's copy.
A test that is known to hang gets 20 seconds. The list is model-labelled from the tests' sources and from runs
without privilege on x86-64 with glibc 2.36; tests that fail only as root are not in it.

"""

SUITE = Suite(
    name="posix",
    summary="POSIX conformance, with a pass rate",
    sources=(
        Source(
            "distro",
            "the stand-alone Open POSIX suite",
            "1.5.2",
            "GPL-2.0-or-later",
            package="posixtestsuite",
            size_bytes=1_092_856,
            build_bytes=15_000_000,
        ),
        Source(
            "upstream",
            "the Open POSIX suite in LTP's tree",
            _LTP,
            "GPL-2.0-or-later",
            urls=(
                f"https://github.com/linux-test-project/ltp/releases/download/{_LTP}/ltp-full-{_LTP}.tar.xz",
            ),
            size_bytes=3_100_000,
            build_bytes=50_000_000,
            sha256="685d83c6e370ac09201fb79593412f868fe031ee2890e204b5727fedcf51fb47",
            tried=False,
        ),
    ),
    questions=QUESTIONS,
    overlay=Path(__file__).with_name("src"),
    build=build,
    measure=measure,
    parse=parse,
    needs=needs,
    later_seconds=later_seconds,
    later_parts=later_parts,
    outline=outline,
    derive=derive,
    check=check,
    marks=MARKS,
    repeats=False,
    notes=_NOTES + known_table(),
    judges_tests=True,
    conventions=Conventions(
        headline=["pass_rate", "pass_rate_sound"],
        title="Open POSIX Test Suite",
        measures="Whether the kernel and the C library behave as POSIX requires. Tests that only have to "
        "compile do not count towards the rates.",
        names={
            "tests": "Tests that count",
            "passed": "Tests passed",
            "pass_rate": "Pass rate",
            "pass_rate_applicable": "Pass rate of applicable tests",
            "pass_rate_sound": "Pass rate without known faults",
        },
    ),
)
