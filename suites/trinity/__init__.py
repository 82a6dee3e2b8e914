"""trinity: a system call fuzzer."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .questions import QUESTIONS
from .steps import build, measure, needs

_VERSION = "v1.9-82-g294c46522620afffd7b57af7ef743131ff55a488"

_NOTES = """\
trinity makes random system calls. **Nothing makes that safe**: it can crash the kernel, and damage any file
that the user nobody can write, on network mounts too. Run it on a system that you can throw away.

It needs root and `--allow trinity`, which no answers file can give. It then runs as nobody, in an empty
folder and a network namespace that has only loopback, until `calls` or `duration` is reached. The seed is
in the verdict's note and in the run's answers.

| Verdict | When |
|---|---|
| `pass` | A bound was reached, and the kernel logged no bug and gained no taint that marks one |
| `fail` | An oops, a warning, a lock-up or a stall was logged, or such a taint was added |
| `crash` | The machine went down; `resume` records it |
| `timeout` | trinity could not be ended, so a call may be stuck in the kernel |
| `warn` | trinity gave up early, for a reason of its own |
| `broken` | trinity made no calls |

All but `pass` and `warn` set exit status 1. The calls that trinity counts as "Failures" only returned an
error, which is normal. Reboot afterwards: the calls load modules and can set harmless taint flags.

It is tested with Debian 12's package in a QEMU guest. The pinned source is built only as a stand-in.
"""

SUITE = Suite(
    name="trinity",
    summary="System call fuzzer; can crash the machine",
    sources=(
        Source("installed", "the installed trinity", programs=("trinity",), packages={"*": "trinity"}),
        Source(
            "upstream",
            "trinity, at Buildroot's pin",
            "1.9-82",
            "GPL-2.0",
            urls=(f"https://github.com/kernelslacker/trinity/archive/{_VERSION}/trinity-{_VERSION}.tar.gz",),
            size_bytes=350_000,
            build_bytes=10_000_000,
            sha256="df32531560a63cf9b5b7714152aa5e82aaed0a58a1dafc6baf9ca67ea8ad3ec2",
            commit=_VERSION.rpartition("-g")[2],
            tried=False,
        ),
    ),
    questions=QUESTIONS,
    build=build,
    measure=measure,
    parse=parse,
    needs=needs,
    marks=MARKS,
    repeats=False,
    notes=_NOTES,
    judges_tests=True,
    conventions=Conventions(
        title="Trinity",
        measures="Whether the kernel survives system calls with random arguments.",
        names={"calls": "System calls made"},
    ),
)
