"""Starting, watching and steering real runs."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.console import CTRL_C, DOWN, ENTER
from tests.support.user import TINY_STREAM, require
from tests.tui.budgets import BYTES_PER_SECOND, falls_asleep, turn, wake_ups
from wizard.host.files import THIS_MACHINE
from wizard.model.codec import to_json
from wizard.model.results import Result
from wizard.store.journal import Journal, open_for_writing
from wizard.store.runs import list_runs, make_run_folder, new_header, write_header
from wizard.tui.follower import Allowance

LONG_STREAM = (
    f'repeat = 5\npin = "{min(os.sched_getaffinity(0))}"\nsuites = ["stream"]\n'
    "[stream]\narray_size = 40000000\nthreads = [1]\niterations = 250\n"
)


def newest():
    return list_runs()[0]


def start(user, answers):
    user.json("--answers", user.file(answers), "--detach")
    return newest()


def test_watching_loads_neither_the_questions_nor_the_report_writers():
    code = "import sys, wizard.tui.start, wizard.tui.pages.live; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    unwanted = {"wizard.interview", "wizard.tui.flow", "wizard.report.writing", "wizard.tui.pages.panes"}
    assert not unwanted & set(loaded)


def test_six_presses_of_enter_lead_to_results_even_when_typed_ahead(launch, user):
    quicker = ["stream.array_size=1000000", "memlat.max_size=1M", "micro.parts=getpid"]
    console = launch(*(word for setting in quicker for word in ("--set", setting)))
    console.press(ENTER * 6, until="Running")
    console.wait("Results", 250)
    assert "Triad" in console.text
    assert (newest().status, newest().suites) == ("complete", ["stream", "memlat", "micro"])
    assert falls_asleep(console, 0.5)
    assert psutil.Process(console.process.pid).num_threads() == 1
    console.send("q")
    assert console.exit_status() == 0
    assert f"benchwiz show {newest().id}" in console.text


@pytest.mark.real
def test_a_run_is_offered_watched_frugally_stilled_skipped_and_stopped(launch, user):
    start(user, LONG_STREAM)
    console = launch(until="is still going")
    turn(console, ENTER, "Running")
    console.wait("STREAM variant, 1 thread")
    console.read(quiet=1, most=1)
    assert 0 < len(console.read(quiet=4, most=4)) <= 4 * BYTES_PER_SECOND
    if len(usable := os.sched_getaffinity(0)) > 1:
        assert os.sched_getaffinity(console.process.pid) == usable - {min(usable)}

    turn(console, "l", "l results")
    turn(console, "lz", "screen is frozen")
    assert falls_asleep(console, 2.5)
    console.press("zk", until="Skip STREAM variant")
    console.press("y", until="skipped")
    console.press(CTRL_C, until="Stop the run?")
    console.press("n", until="s stop")
    assert newest().status == "running"
    console.press("sy", until="c resume")
    assert os.sched_getaffinity(console.process.pid) == usable
    console.press("c", until="Running")
    console.press("sy", until="c resume")
    console.send("q")
    assert console.exit_status() == 130


@pytest.mark.real
def test_the_run_outlives_a_detach_and_a_hang_up_and_is_resumed_after_a_kill(launch, user):
    run = start(user, LONG_STREAM)
    console = launch("attach")
    console.send("d")
    assert console.exit_status() == 0
    assert "benchwiz attach" in console.text
    console = launch("attach")
    console.hang_up()
    assert console.exit_status() == 129

    console = launch("attach")
    console.press("z", until="frozen")
    assert newest().status == "running"
    os.kill(run.pid, signal.SIGKILL)
    console.wait("interrupted")

    console = launch(until="was interrupted")
    console.press(ENTER, until=lambda: "Running" in console.text)
    assert (newest().id, newest().status) == (run.id, "running")


@pytest.mark.real
def test_a_second_run_is_refused_in_place(launch, user):
    run = start(user, LONG_STREAM)
    console = launch(until="is still going")
    console.press(DOWN + ENTER + "r", until=f"Cannot start while the run {run.id}")
    user.run("stop")
    console.press(ENTER, until="Ready.")


@pytest.mark.real
def test_a_failed_step_is_shown_with_its_cause_and_sets_the_status(launch, user):
    answers = user.file("timeout_scale = 0.001\n" + LONG_STREAM.replace("repeat = 5", ""), "short.toml")
    user.replay(TINY_STREAM)  # builds it, so that only the measurement meets the short limit
    console = launch("--answers", answers, "--review", until="Ready.")
    console.press(ENTER, until="Results")
    assert "1 step failed" in console.text
    turn(console, "l", "timeout")
    console.send("q")
    assert console.exit_status() == 1


@pytest.mark.real
def test_loads_are_switched_by_single_keys_under_the_latency_view(launch, user):
    require("cyclictest", "stress")
    console = launch("--answers", "live-latency", "--review", "--set", "cyclictest.window=1", until="Ready.")
    console.press(ENTER, until="Worst by load: idle")
    console.press("1", until="1 [x] cpu")
    console.wait(", cpu ")
    console.press("1", until="1 [ ] cpu")
    assert "#" in console.line("idle    ")
    console.press("sy", until="Results")


@pytest.mark.real
def test_a_latency_measurement_is_still_by_default(launch, user):
    require("cyclictest")
    start(user, 'suites = ["cyclictest"]\n[cyclictest]\nduration = 120\n')
    console = launch("attach", until="screen is frozen")
    assert falls_asleep(console, 2.5)


def test_an_allowance_is_overdrawn_and_then_waited_out():
    allowance = Allowance(per_second=50, burst=100, now=0)
    allowance.spend(100, now=1000)
    assert allowance.clear_at() == 1000
    allowance.spend(550, now=1001)
    assert allowance.clear_at() == 1011


def test_a_logged_kernel_message_repaints_and_stillness_outlasts_the_steps(launch):
    header = new_header()
    run = make_run_folder(header.id, None)
    descriptor = open_for_writing(run)  # this test plays the runner
    try:
        journal = Journal(descriptor)
        write_header(run, header)
        journal.append("started", boot=THIS_MACHINE.boot_id(), kernel="6.6")
        console = launch("attach")
        console.stream.feed(b"\x1b[15H[ 12.5] Oops: bad page\r\n")
        step = Result("cell/one", "stream", "first", "ok", kernel_messages=["Oops: bad page"])
        journal.append("step-finished", result=to_json(step))
        console.wait(lambda: "first" in console.text and "Oops" not in console.text)

        console.press("z", until="frozen")
        assert falls_asleep(console, 0.5)
        before = wake_ups(console)
        journal.append("step-finished", result=to_json(Result("cell/two", "stream", "second", "ok")))
        assert not console.read(quiet=1)
        assert wake_ups(console) == before
        console.press("x", until="second")
    finally:
        os.close(descriptor)
    console.wait("interrupted")
