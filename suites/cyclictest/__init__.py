"""cyclictest, from rt-tests: how late a real-time thread wakes up."""

from wizard.api import Conventions, Source, Suite

from .parse import MARKS, parse
from .questions import QUESTIONS
from .steps import build, measure, needs
from .summary import check, tables

_RELEASES = "https://mirrors.edge.kernel.org/pub/linux/utils/rt-tests"
_NOTES = """\
One SCHED_FIFO thread on each measured CPU sleeps until a set time and records how late it woke. All threads
have the same priority and interval. The profile `realtime` runs 5 million loops under each of five loads
(about 7 hours), `realtime-minute` does the same in a minute, and `live-latency` draws the latency while you
switch loads on and off.

| Metric | Meaning |
|---|---|
| `max`, `avg`, `min` | Over all threads; with the label `cpu`, of one. Repeats keep the worst `max` |
| `p99`, `p99.9`, `p99.99` | Nearest-rank percentiles from the histogram, to the microsecond |
| `max_over_idle`, `avg_over_idle` | The figure under a load, divided by the same figure with none |
| `cycles`, `overflows` | All samples, and those beyond the histogram |

Samples beyond the histogram count in `max`, `avg` and the ranks. A percentile among them is shown as `>=N`
and has `at_least` in JSON. The histogram has at most 80,000 buckets for all threads together.

With `isolcpus` or `nohz_full`, the CPUs set aside are suggested. They are named to cyclictest one by one,
since its `-S` would miss them, and its main thread is kept on the others.

With `cyclictest.trace_above`, rtla timerlat runs after each measurement until a wake-up is that late, and the
results say what held the CPU. See [Why a figure moved](../diagnostics.md).

cyclictest exits with 0 on SIGTERM, so a run is known to be cut short only by its count of samples.

Versions without `--json` are read from their text, which does not name CPUs, so their results have the label
`thread`. `import` reads summary lines (also a captured live display), histograms from `-h` and `-H`, and
JSON. A histogram with rows missing gives no percentiles.

The installed cyclictest 2.4 is tested. The build from source follows rt-tests' Makefile, but has not been
run. Isolated CPUs are tested only as far as the command line.
"""

SUITE = Suite(
    name="cyclictest",
    summary="Real-time wake-up latency, idle and under load",
    sources=(
        Source(
            "installed",
            "the cyclictest of this machine",
            licence="GPL-2.0",
            programs=("cyclictest",),
            # dnf finds it by its file, whether as rt-tests or as realtime-tests. Alpine has no package.
            packages={**dict.fromkeys(("apt", "zypper", "pacman"), "rt-tests"), "dnf": "/usr/bin/cyclictest"},
        ),
        Source(
            "distro",
            "the distribution's rt-tests source",
            licence="GPL-2.0",
            package="rt-tests",
            size_bytes=120_000,
            rpm_packages=("rt-tests", "realtime-tests"),
            tried=False,
        ),
        Source(
            "upstream",
            "rt-tests from kernel.org",
            version="2.8",
            licence="GPL-2.0",
            urls=(f"{_RELEASES}/rt-tests-2.8.tar.xz", f"{_RELEASES}/older/rt-tests-2.8.tar.xz"),
            size_bytes=120_000,
            sha256="13190fda63fae640a354d3378c16030f1bd4c243e514515810145dd9d1ae16d8",
            tried=False,
        ),
    ),
    questions=QUESTIONS,
    measure=measure,
    parse=parse,
    build=build,
    needs=needs,
    check=check,
    tables=tables,
    marks=MARKS,
    notes=_NOTES,
    conventions=Conventions(
        worst_case="max",
        ratios={"max_over_idle": "load", "avg_over_idle": "load"},
        title="cyclictest",
        measures="How late a real-time thread wakes up after its timer expires. The maximum decides whether "
        "a deadline can be kept.",
        names={
            "max": "Maximum latency",
            "avg": "Average latency",
            "min": "Minimum latency",
            "p99": "99th percentile",
            "p99.9": "99.9th percentile",
            "p99.99": "99.99th percentile",
            "max_over_idle": "Maximum, relative to idle",
            "avg_over_idle": "Average, relative to idle",
            "cycles": "Samples",
            "overflows": "Samples beyond the histogram",
        },
        labels={"cpu": "CPU {value}", "thread": "thread {value}"},
    ),
)
