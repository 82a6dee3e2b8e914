"""The Linux Test Project: kernel function tests."""

import os

from wizard.api import Conventions, Source, Suite

from .judge import check, derive, exports
from .logs import MARKS
from .parse import parse
from .questions import QUESTIONS
from .steps import build, later_parts, later_seconds, measure, needs, outline
from .tree import PROGRAMS

_VERSION = "20260529"
_TREES = filter(None, (os.environ.get("LTPROOT"), "/opt/ltp", "/usr/lib/ltp", "/usr/local/ltp"))

_NOTES = """\
Each test is a step of its own, with its own log and the kernel messages seen while it ran. The source is an
installed tree (`$LTPROOT`, `/opt/ltp`, or `source = "/path/to/tree"`), or a release that is built in the
cache.

A verdict comes from the bits of the exit status, and counts tests, not assertions.

| Verdict | When |
|---|---|
| `pass` | Status 0 |
| `fail` | Bit 1, so 3 and 7 too |
| `broken` | Bit 2 without bit 1, a signal, or a missing program. runltp printed these as FAIL |
| `warn` | Status 4, or a pass during which the kernel logged a bug or a warning |
| `skip` | Status 32: it does not apply here |
| `timeout` | Still running at `ltp.timeout` |
| `crash` | The machine went down under it. `resume` records that and goes on |

Tests that fail, break, warn or hang are then rerun alone. One that never passes is consistent. One that
does is flaky: `pass` if every rerun was clean, `warn` otherwise, and it links to the log of its failure.
Skipped and crashing tests are not rerun. If the machine goes down while several tests run, each is a
suspect; use `workers = 1` to find which.

A consistent `fail`, `broken`, `timeout` or `crash` sets exit status 1 unless it is in `ltp.known_failures`.
A run writes its failures to `ltp-failures.txt`, which that key reads.

Only `math`, `nptl`, `fcntl-locktests`, `fs_perms_simple` and `dio` run without `--allow ltp`.
`fcntl-locktests` is started directly, with its file moved from `/tmp` to the scratch folder.

kirk starts each test, applies its time limit and reports its status. benchwiz does the rest, since kirk
saves progress only after a test has ended, does not rerun failures or keep kernel messages, counts
assertions in its totals and exits with 0 when tests fail. Starting kirk once a test is slow on a small
board, so `runner = "direct"` is suggested where it would add over 20 minutes. kirk holds a test's output in
memory.

The tree's own kirk is used, or else the one on the PATH, if it is version 2.2 or later. Where neither is,
tests are started directly.

Limits: this suite is tested with real kirk 4.2.0 on a stand-in tree, not with LTP proper, and the build
recipe and the scenarios' times are unverified. A few tests give up root and then start a helper, so they
break if other users cannot reach the tree, as in a cache under `/root`; set `XDG_CACHE_HOME=/var/cache` to
avoid that.
"""

SUITE = Suite(
    name="ltp",
    summary="Kernel function tests of the Linux Test Project",
    sources=(
        Source(
            "installed",
            "an installed LTP tree",
            programs=[f"{tree}/{PROGRAMS}/tst_test.sh" for tree in _TREES],
            tree_mark=PROGRAMS,
            tried=False,
        ),
        Source(
            "upstream",
            "the Linux Test Project",
            _VERSION,
            "GPL-2.0-or-later",
            urls=(
                f"https://github.com/linux-test-project/ltp/releases/download/{_VERSION}/ltp-full-{_VERSION}.tar.xz",
            ),
            size_bytes=3_100_000,
            build_bytes=1_000_000_000,
            sha256="685d83c6e370ac09201fb79593412f868fe031ee2890e204b5727fedcf51fb47",
            tried=False,
        ),
    ),
    questions=QUESTIONS,
    build=build,
    measure=measure,
    parse=parse,
    needs=needs,
    later_seconds=later_seconds,
    later_parts=later_parts,
    outline=outline,
    derive=derive,
    check=check,
    exports=exports,
    marks=MARKS,
    repeats=False,
    notes=_NOTES,
    untried="This recipe has never run with the real LTP, only with the real kirk.",
    judges_tests=True,
    conventions=Conventions(
        title="Linux Test Project",
        measures="Whether the kernel's system calls and subsystems work as they are specified.",
        names={
            "tests": "Tests",
            "passed": "Tests passed",
            "skipped": "Tests skipped",
            "not_passed": "Tests not passed",
        },
    ),
)
