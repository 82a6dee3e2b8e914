"""Real cyclictest under real loads, through the whole command."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support.stand_in_system import StandInSystem
from tests.support.user import BENCHWIZ, codes, require, require_root, wait_for
from wizard.analysis.results import load_run
from wizard.runner.control import send

pytestmark = pytest.mark.real
SMALL_LOADS = '[load]\nmemory = "16M"\nfile_size = "4M"\nnetwork_mbits = 100\n'
CPUS = sorted(os.sched_getaffinity(0))


@pytest.fixture(autouse=True)
def tools():
    require_root()
    require("cyclictest", "stress", "iperf3")


def answers(loads, own):
    return f'suites = ["cyclictest"]\nloads = "{loads}"\n{SMALL_LOADS}[cyclictest]\n{own}\n'


def named(run, name):
    return [one for one in run["metrics"] if one["name"] == name and "cpu" not in one["labels"]]


class Detached:
    def __init__(self, user, text):
        user.replay(text, "--detach")
        newest = user.json("runs")["runs"][0]
        self.user, self.path, self.runner = user, Path(newest["path"]), psutil.Process(newest["pid"])

    def processes(self, name):
        found = []
        for process in self.runner.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                found += [process] * (process.name() == name)
        return found

    def measuring(self):
        """cyclictest's process, once its threads have had time to wake."""

        def has_woken():
            with contextlib.suppress(psutil.Error, OSError):
                for process in self.processes("cyclictest"):
                    status = Path(f"/proc/{process.pid}/task/{process.threads()[-1].id}/status").read_text()
                    if (
                        process.num_threads() > 1
                        and int(status.split("voluntary_ctxt_switches:")[1].split()[0]) > 50
                    ):
                        return process
            return None

        return wait_for(has_woken)

    def ended(self):
        wait_for(lambda: load_run(self.path).status != "running")
        return self.user.json("show", self.path, status=self.user.run("show", self.path).returncode)


def test_every_load_gives_latencies_for_every_cpu(user):
    loads = ["idle", "cpu", "memory", "io", "network", "cpu+io"]
    run = user.replay(answers(",".join(loads), "loops = 300"))
    assert [one["labels"]["load"] for one in named(run, "max")] == loads
    assert [one["labels"]["load"] for one in named(run, "max_over_idle")] == loads[1:]
    assert {one["labels"]["cpu"] for one in run["metrics"] if "cpu" in one["labels"]} == set(CPUS)
    for low, middle, high, cycles in zip(*(named(run, name) for name in ("min", "p99", "max", "cycles"))):
        assert 0 <= low["value"] <= middle["value"] <= high["value"]
        assert sum(high["histogram"].values()) == cycles["value"] >= 300
    assert named(run, "max")[4]["labels"]["network"] == "loopback"
    assert not codes(run) & {"load-died", "cut-short", "wrong-cpu"}


def test_a_missed_limit_sets_the_exit_status_and_an_overflow_is_owned_up_to(user):
    run = user.replay(answers("idle", "loops = 300\nlimit = 1\nhistogram = 1"), status=1)
    assert {"latency-limit", "histogram-overflow"} <= codes(run)
    assert named(run, "p99")[0]["at_least"]


def test_threads_sit_on_their_cpus_and_a_run_ended_from_outside_says_so(user):
    run = Detached(user, answers("idle", f"duration = 200\ncpus = {CPUS[-1]}"))
    process = run.measuring()
    thread = process.threads()[-1].id
    assert (os.sched_getaffinity(thread), os.sched_getparam(thread).sched_priority) == ({CPUS[-1]}, 80)
    process.terminate()
    ended = run.ended()
    assert "cut-short" in codes(ended)
    assert named(ended, "max")[0]["not_comparable"]


def test_a_load_that_dies_marks_the_result(user):
    run = Detached(user, answers("cpu", "duration = 200"))
    process = run.measuring()
    generator = run.processes("stress")[0]
    generator.kill()
    process.terminate()
    ended = run.ended()
    assert "load-died" in codes(ended)
    assert ended["steps"][0]["trust"] == "disturbed"


def test_windows_carry_the_loads_that_really_ran(user, tmp_path):
    user.env["BENCHWIZ_SYSTEM_ROOT"] = str(StandInSystem(tmp_path).root)
    run = Detached(user, answers("idle", "duration = 200\nwindow = 1"))

    def whole_windows():
        steps = load_run(run.path).steps
        return [one.labels["load"] for one in steps if one.metrics and not one.metrics[0].not_comparable]

    wait_for(whole_windows)
    run.measuring()
    send(run.path, "toggle cpu")
    wait_for(lambda: "cpu" in whole_windows())
    run.measuring()
    send(run.path, "toggle cpu")
    wait_for(lambda: whole_windows()[-1] == "idle")
    assert run.processes("stress") == []
    send(run.path, "stop")
    ended = run.ended()
    assert any("switched" in (one["not_comparable"] or "") for one in named(ended, "max"))
    assert [one["labels"]["load"] for one in named(ended, "max_over_idle")] == ["cpu"]


def test_no_load_outlives_a_killed_runner(user, tmp_path):
    text = f'scratch = "{tmp_path}"\n' + answers("cpu+memory+io+network", "duration = 200")
    run = Detached(user, text)
    run.measuring()
    everything = run.runner.children(recursive=True)
    assert {"stress", "iperf3"} <= {process.name() for process in everything}
    run.runner.send_signal(signal.SIGKILL)

    def survivors():
        for process in everything:
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    yield process

    wait_for(lambda: not any(survivors()) and not any(tmp_path.iterdir()), 30)


def test_root_without_the_capability_is_told_before_anything_runs(user):
    require("setpriv", "prlimit")
    contained = ["prlimit", "--rtprio=0", "setpriv", "--bounding-set=-sys_nice", "--inh-caps=-sys_nice"]
    done = subprocess.run(
        [*contained, *BENCHWIZ, "--answers", "realtime-minute"], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "SYS_NICE" in done.stderr
