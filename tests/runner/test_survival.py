"""Kills, power cuts and full disks lose nothing that had finished, and leave nothing behind."""

import contextlib
import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from tests.support.scripted import await_end, await_step, live, processes_of, scripted, statuses, step
from tests.support.user import BENCHWIZ, codes, require_root, wait_for
from wizard.analysis.results import load_run
from wizard.host.files import THIS_MACHINE
from wizard.plan.survival import logout_warnings
from wizard.runner.undo import Undo, replay_left_over
from wizard.store.journal import JOURNAL, Journal, JournalReader, open_for_writing
from wizard.store.runs import run_status, runner_pid


def finished(path):
    return {step.key: step.metrics[0].value for step in live(path).steps if step.status == "ok"}


def stand_in_console_level(user):
    printk = user.file("7\t4\t1\t7\n", "system/proc/sys/kernel/printk")
    user.env["BENCHWIZ_SYSTEM_ROOT"] = str(user.home / "system")
    return printk


def test_kills_at_random_moments(user):
    require_root()  # for the tuning, although it only touches a stand-in
    printk, gate, moments = stand_in_console_level(user), user.home / "gate", random.Random(50)
    steps = [step(f"s{n}", f"setsid sleep 600 & sleep 0.01; echo s{n}=$$") for n in range(100)]
    last = step("last", f"test -e {gate} || sleep 600; echo last=1")
    answers = scripted(user, *steps, last, answers="tuning.quiet_console = true")
    path, kept = user.home / "run", {}
    command = ["--answers", answers, "--out", path]
    for _ in range(15):
        assert user.run(*command, "--detach").returncode == 0
        time.sleep(moments.uniform(0, 0.4))
        os.kill(runner_pid(path), signal.SIGKILL)
        assert await_end(path).status == "interrupted"
        wait_for(lambda: not processes_of(user), 10)
        assert printk.read_text() == "7\t4\t1\t7\n"
        assert not list((user.home / "scratch").iterdir())
        assert kept.items() <= finished(path).items()
        kept, command = finished(path), ["resume", path]
    gate.touch()
    run = user.json("resume", path)
    assert kept
    assert kept.items() <= finished(path).items()
    assert [len(metric["samples"]) for metric in run["metrics"]] == [1] * 101


def test_a_journal_cut_anywhere_keeps_every_finished_step(user):
    path = Path(user.json("--answers", scripted(user, step("one"), step("two")))["path"])
    whole = (path / JOURNAL).read_bytes()
    ends = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    near_ends = (size for end in ends for size in range(end - 2, min(end + 4, len(whole) + 1)))
    for size in sorted({*near_ends, *range(0, len(whole), 7)}, reverse=True):
        os.truncate(path / JOURNAL, size)
        kept = whole[:size].rpartition(b"\n")[0]
        run = load_run(path)
        assert len(run.metrics) == kept.count(b'"step-finished"')
        assert run.status == run_status(path)[0] == ("complete" if size == len(whole) else "interrupted")
    middle = whole.rindex(b'"step-finished"')
    (path / JOURNAL).write_bytes(whole[:middle] + bytes(300))
    assert statuses(user.json("resume", path)) == {"one": "ok", "two": "ok"}


def test_appending_goes_on_after_a_torn_line(tmp_path):
    (tmp_path / JOURNAL).write_bytes(b'{"seq":1,"event":"a"}\n\0\0\0\n{"seq":2,"event":"b"}\n{"seq":3,"ev')
    descriptor = open_for_writing(tmp_path)
    Journal(descriptor).append("c")
    os.close(descriptor)
    assert [(e["seq"], e["event"]) for e in JournalReader(tmp_path).read()] == [(1, "a"), (2, "b"), (3, "c")]


def cut_power_during(user, key, *steps):
    """Leaves the journal as a power cut would: no end, and another boot's id."""
    path = Path(user.json("--answers", scripted(user, *steps), "--detach")["path"])
    await_step(path, key)
    journal = (path / JOURNAL).read_text()
    os.kill(runner_pid(path), signal.SIGKILL)
    wait_for(lambda: not processes_of(user))
    (path / JOURNAL).write_text(journal.replace(json.loads(journal.splitlines()[0])["boot"], "earlier-boot"))
    return path


def test_a_step_that_the_machine_died_under_is_not_rerun_unasked(user):
    gate = user.home / "gate"
    risky = step("risky", f"test -e {gate} || sleep 600; echo risky=1")
    path = cut_power_during(user, "risky", step("first"), risky, step("rest"))
    assert "suspected-crash" in codes(user.json("show", path))
    gate.touch()
    resumed = user.json("resume", path, status=1)
    assert statuses(resumed) == {"first": "ok", "risky": "interrupted", "rest": "ok"}
    assert "suspected crash" in resumed["steps"][1]["reason"]
    retried = user.json("resume", path, "--retry")
    assert set(statuses(retried).values()) == {"ok"}
    assert "suspected-crash" not in codes(retried)


def test_a_test_that_the_machine_died_under_gets_the_verdict_crash(user):
    steps = step("test_panic", "sleep 600", role="test"), step("test_next", "echo verdict=pass", role="test")
    run = user.json("resume", cut_power_during(user, "test_panic", *steps), status=1)
    assert {v["name"]: v["verdict"] for v in run["verdicts"]} == {"test_panic": "crash", "test_next": "pass"}


def test_a_killed_guard_stops_the_run_cleanly(user):
    run = user.json("--answers", scripted(user, step("slow", "setsid sleep 600 & sleep 600")), "--detach")
    await_step(run["path"], "slow")
    psutil.Process(run["pid"]).parent().kill()
    assert await_end(run["path"]).status == "interrupted"
    wait_for(lambda: not processes_of(user), 10)


def test_the_next_launch_cleans_up_after_guard_and_runner_were_both_killed(user):
    run = user.json("--answers", scripted(user, step("slow", "setsid sleep 600 & sleep 600")), "--detach")
    await_step(run["path"], "slow")
    runner = psutil.Process(run["pid"])
    guard = runner.parent()
    guard.suspend()
    runner.kill()
    guard.kill()
    wait_for(lambda: not processes_of(user), 10)
    assert list((user.home / "scratch").iterdir())
    user.json("--answers", scripted(user, step("other")))
    assert not list((user.home / "scratch").iterdir())


def test_after_a_reboot_files_are_removed_but_settings_are_left(tmp_path, monkeypatch):
    setting, folder = tmp_path / "governor", tmp_path / "scratch"
    setting.write_text("ondemand")
    undo = Undo.begin(tmp_path)
    undo.write(setting, "performance")
    undo.make_folder(folder)
    replay_left_over()
    assert folder.exists(), "a live run's list must be left alone"
    os.close(undo._descriptor)
    setting.write_text("set at boot")
    monkeypatch.setattr(THIS_MACHINE, "boot_id", lambda: "later-boot")
    replay_left_over()
    assert (setting.read_text(), folder.exists()) == ("set at boot", False)


def test_a_killed_viewer_leaves_the_run_going_and_ctrl_c_stops_it(user):
    gate = user.home / "gate"
    answers = scripted(user, step("gated", f"until test -e {gate}; do sleep 0.05; done; echo gated=1"))
    for out, number, status in (("a", signal.SIGINT, 130), ("b", signal.SIGHUP, -signal.SIGHUP)):
        viewer = subprocess.Popen(
            [*BENCHWIZ, "--answers", answers, "--out", user.home / out],
            env={**os.environ, **user.env},
            stdout=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=lambda number=number: signal.signal(number, signal.SIG_DFL),
        )
        with viewer:
            assert any(b"gated" in line for line in viewer.stdout)
            os.killpg(viewer.pid, number)
            viewer.communicate()
        assert viewer.returncode == status
    assert [run["status"] for run in user.json("runs")["runs"]] == ["running", "stopped"]
    gate.touch()
    assert user.json("attach")["status"] == "complete"


@pytest.fixture
def small_disk(user):
    require_root()
    disk = user.home / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]).returncode:
        pytest.skip("cannot mount here")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_stops_the_run_cleanly_and_it_resumes(user, small_disk):
    filler, once = small_disk / "filler", user.home / "once"
    fill = step("fill", f"test -e {once} || cat /dev/zero > {filler}; touch {once}; echo fill=1")
    answers = scripted(user, step("first"), fill, step("rest"))
    run = user.json("--answers", answers, "--out", small_disk / "run", status=1)
    assert run["status"] == "interrupted"
    assert "is full" in run["reason"]
    assert "volatile-run-folder" in codes(run)
    assert statuses(run) == {"first": "ok", "fill": "interrupted", "rest": "pending"}
    assert "is full" in user.refusal("resume", "last")
    assert "is full" in user.refusal("--answers", answers, "--out", small_disk / "other")
    filler.unlink()
    assert set(statuses(user.json("resume", "last")).values()) == {"ok"}


def test_a_mount_left_in_the_scratch_folder_is_not_emptied(user, small_disk):
    precious = small_disk / "precious"
    precious.touch()
    answers = scripted(user, step("bind", f"mkdir m && mount --bind {small_disk} m && echo bound=1"))
    try:
        user.json("--answers", answers)
        assert precious.exists()
    finally:
        for mount in (user.home / "scratch").glob("*/m"):
            with contextlib.suppress(OSError):
                subprocess.run(["umount", mount])


def test_runs_stay_in_order_when_the_clock_jumps_back(user, monkeypatch):
    from wizard.store.imported import save_imported
    from wizard.store.runs import find_run, list_runs

    for number, date in enumerate(["20261225", "19700101"] * 6):
        monkeypatch.setattr("wizard.store.runs.time.strftime", lambda _, date=date: date)
        newest = save_imported([], [], f"run{number}")
    assert [run.label for run in list_runs()] == [f"run{number}" for number in reversed(range(12))]
    assert find_run("last") == newest


def test_a_login_manager_that_kills_at_logout_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    settings = tmp_path / "etc/systemd/logind.conf"
    settings.parent.mkdir(parents=True)
    settings.write_text("#KillUserProcesses=yes\n")
    assert not logout_warnings(tmp_path)
    settings.write_text("KillUserProcesses=yes\n")
    assert [finding.code for finding in logout_warnings(tmp_path)] == ["ends-at-logout"]


def test_a_shutdown_interrupts_the_run_and_resume_checks_its_scratch_folder(user):
    gate = user.home / "gate"
    answers = scripted(user, step("gated", f"test -e {gate} || exec sleep 600; echo gated=1"))
    run = user.json("--answers", answers, "--detach")
    wait_for(lambda: "sleep" in [process.name() for process in processes_of(user)])
    for process in processes_of(user):
        with contextlib.suppress(psutil.NoSuchProcess):
            process.terminate()
    assert await_end(run["path"]).status == "interrupted"
    gate.touch()
    (user.home / "scratch").rmdir()
    assert "scratch folder" in user.refusal("resume")
    (user.home / "scratch").mkdir()
    assert statuses(user.json("resume")) == {"gated": "ok"}


def test_the_next_launch_ends_a_program_that_outlived_all_its_supervisors(user):
    user.json("--answers", scripted(user, step("slow", "exec sleep 600")), "--detach")
    wait_for(lambda: "sleep" in [process.name() for process in processes_of(user)])
    supervisors = [process for process in processes_of(user) if process.name() != "sleep"]
    for end in (psutil.Process.suspend, psutil.Process.kill):
        for process in reversed(supervisors):
            with contextlib.suppress(psutil.NoSuchProcess):
                end(process)
    user.json("--answers", scripted(user, step("other")))
    wait_for(lambda: not processes_of(user), 10)


def test_resuming_with_another_program_says_so(user):
    program = user.file("#!/bin/sh\n", "tool")
    program.chmod(0o755)
    gate = user.home / "gate"
    answers = scripted(user, step("first"), step("gated", f"test -e {gate} || sleep 600; echo gated=1"))
    run = user.json("--answers", answers, "--set", f"scripted.source={program}", "--detach")
    await_step(run["path"], "gated")
    user.json("stop")
    gate.touch()
    program.write_text("#!/bin/sh\n# a newer one\n")
    assert "not-comparable" in codes(user.json("resume"))
