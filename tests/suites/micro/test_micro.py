import subprocess
from dataclasses import replace

import pytest

from tests.support.machines import D1
from tests.support.recipes import Reading, captured, interview_for, problems_of, values_of
from wizard.catalog import load_suite
from wizard.model.findings import Finding
from wizard.model.results import Output, Verdict
from wizard.suites.micro.parts import PARTS

SUITE = load_suite("micro")
SOURCES = SUITE.sources[0].path
BRIEF = 'suites = ["micro"]\n[micro]\nmilliseconds = 5\nthreads = 4\n'


def sweep(times):
    rows = "".join(f"micro getpid count {count} took {time} ns\n" for count, time in times.items())
    last = f"micro getpid swept {len(times)} fitted counts, each of 1 operations\nmicro finished\n"
    return Reading("micro", rows + last)


def test_the_cost_is_the_slope_without_the_fixed_part():
    reading = sweep({count: 900 + 50 * count for count in (10, 20, 40, 80, 160)})
    assert reading.value("getpid") == 50
    assert not reading.findings


@pytest.mark.parametrize(
    ("times", "flaw"),
    [
        ({1: 90_000, 10: 88_000, 50: 91_000, 100: 92_000}, "hardly more time"),
        ({1: 90_000, 10: 88_000, 50: 80_000}, "hardly more time"),
        ({count: count**2 for count in (10, 20, 40, 80, 120, 160)}, "out of proportion"),
    ],
)
def test_times_that_are_not_linear_are_named(times, flaw):
    reading = sweep(times)
    assert flaw in reading.findings["nonlinear"].message
    assert reading.value("getpid") > 0


def test_a_yield_among_threads_is_counted_per_thread():
    assert Reading("micro", captured("micro", "switch")).value("yield_threads", yielders=50) == 1480.949


def test_a_sweep_that_lost_a_line_gives_no_cost():
    lines = captured("micro", "file").splitlines(True)
    reading = Reading("micro", "".join(lines[:2] + lines[3:]))
    assert reading.names == {"file_read", "file_write"}
    assert "truncated" in reading.findings


def test_waking_early_is_named():
    assert (
        "woke-early" in Reading("micro", captured("micro", "sleep").replace("least 4", "least -4")).findings
    )


@pytest.mark.parametrize(
    ("more", "ending", "verdict"),
    [
        ("micro fault illegal_access missed: the child ran on\n", {}, "fail"),
        ("", {"exit_status": -11}, "crash"),
        ("", {"ended": "crash"}, "crash"),
        ("", {"ended": "timeout"}, "timeout"),
    ],
)
def test_a_fault_that_is_not_contained_fails_the_run(more, ending, verdict):
    items = list(SUITE.parse(Output(f"micro fault illegal_access begins\n{more}", **ending)))
    assert [item.verdict for item in items if isinstance(item, Verdict)] == [verdict]
    assert any(isinstance(item, Finding) and item.fails for item in items)


@pytest.mark.parametrize("counts", [[10, 20], [10, 20, 100_000_000]])
def test_counts_must_make_a_line_and_fit(counts):
    assert "micro.counts" in problems_of(interview_for("micro", D1, counts=counts))


def test_every_part_is_strict_c99():
    files = [SOURCES / f"{name}.c" for name in PARTS]
    flags = ["-std=c99", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    done = subprocess.run(["cc", *flags, *files], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_call_that_does_not_link_skips_its_parts():
    class WithoutThreads:
        command = ("cc",)

        def accepts(self, *flags):
            return False

        def compiles(self, code, *flags):
            return "pthread_" not in code

    setup = replace(interview_for("micro", D1).request.setup("micro"), compiler=WithoutThreads())
    skipped = {step.key: step.skip for step in SUITE.measure(setup, {}) if step.skip}
    assert skipped == dict.fromkeys(["thread", "switch"], "the C library has no pthread_create")
    assert len(list(SUITE.build(setup))) == len(PARTS) - 2


def test_a_call_that_the_kernel_lacks_skips_its_part(user):
    stub = user.file("#include <errno.h>\nint fork(void) { errno = ENOSYS; return -1; }\n", "no_fork.c")
    variant = f'[[variants]]\nname = "bare"\nldflags = "{stub}"\n'
    run = user.replay(f'{BRIEF}parts = ["fault"]\n{variant}')
    assert [(v["name"], v["verdict"], v["note"]) for v in run["verdicts"]] == [
        ("fault", "skip", "fork is not implemented")
    ]


def test_every_part_runs(user):
    run = user.replay(BRIEF + "counts = [10, 40, 100]\n")
    costs = {metric["name"]: metric["value"] for metric in run["metrics"] if not metric["axis"]}
    assert set(costs) == {
        *("file_open", "file_read", "file_write", "alloc_all_free", "alloc_free", "thread_create"),
        *("yield_threads", "yield", "getpid", "sleep_late", "sleep_late_max"),
    }
    assert min(costs.values()) > 0
    assert list(values_of(run, "getpid_total", "count")) == [10, 40, 100]
    verdicts = {verdict["name"]: verdict["verdict"] for verdict in run["verdicts"]}
    assert verdicts == {"illegal_access": "pass", "stack_overflow": "pass"}
