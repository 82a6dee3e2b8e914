"""The real runner, with a BusyBox shell behind a pty as its board."""

import shutil
import time
from pathlib import Path

from tests.support.console import ENTER, Console
from tests.support.scripted import await_end, await_step, live, scripted, statuses, step
from tests.support.stand_in_system import POLICY, StandInSystem
from tests.support.uart import Uart
from tests.support.user import TINY_STREAM, codes, require, wait_for
from wizard.runner.control import send


def left_on(board):
    return sorted(path.name for path in board.disk.iterdir()), list(board.disk.glob("*/runs/*"))


def test_detect_reads_the_board_as_it_would_this_machine_and_leaves_nothing(user, board):
    here, there = user.json("detect"), user.json("detect", "--port", board.port)
    facts = ("arch", "bits", "cpu_model", "caches", "online_cpus", "memory_bytes", "kernel", "is_root")
    assert [there[fact] for fact in facts] == [here[fact] for fact in facts]
    require("cyclictest")
    verdict = user.json("suites", "cyclictest", "--offline", "--port", board.port)["suites"][0]
    assert not verdict["can_run"]  # this machine has it, and the board has not
    assert left_on(board) == ([], [])


def test_programs_are_sent_once_and_one_command_removes_them(user, make_board):
    board = make_board(Uart(over_socket=True))
    first = user.replay(TINY_STREAM, "--port", board.port)
    assert {metric["name"] for metric in first["metrics"]} == {"copy", "scale", "add", "triad"}
    assert "sent 3 files" in Path(first["path"], "console.log").read_text()
    next(board.disk.glob("*/builds/stream-*/stream")).write_bytes(b"spoiled")
    second = user.replay(TINY_STREAM, "--port", board.port)
    assert "sent 1 files" in Path(second["path"], "console.log").read_text()
    assert left_on(board) == (["benchwiz-cache-0"], [])
    assert user.json("clean", "--port", board.port)["removed"] == ["/var/tmp/benchwiz-cache-0"]
    assert left_on(board) == ([], [])


def test_the_boards_own_compiler_builds_where_it_is_asked_for(user, make_board):
    board = make_board(more=["gcc", "as", "ld"], without=["xzcat", "stty"])
    user.env["XDG_CACHE_HOME"] = str(user.home / "cache")
    answers = 'cc = "board:gcc"\n' + TINY_STREAM
    assert len(user.replay(answers, "--port", board.port)["metrics"]) == 4
    assert list(board.disk.glob("*/builds/stream-*/kernels.c"))
    shutil.rmtree(next(board.disk.glob("*/builds/stream-*")))
    assert [each["status"] for each in user.replay(answers, "--port", board.port)["steps"]] == ["ok"]
    assert "build" in [each["role"] for each in user.replay(TINY_STREAM, "--dry-run")["steps"]]


def test_a_compiler_for_another_architecture_is_refused(user, board):
    require("riscv64-linux-gnu-gcc")
    said = user.refusal("--port", board.port, "--answers", "quick", "--set", "cc=riscv64-linux-gnu-gcc")
    assert "builds for riscv64-linux-gnu" in said and "set cc to gcc" in said


def test_steps_end_in_every_way_that_they_do_here(user, board):
    answers = scripted(
        user,
        step(
            "first",
            "cat note; cat; echo done=1 >out",
            files={"note": "a=1\n"},
            stdin="b=2\n",
            collect=["out"],
        ),
        step("later", once_done="first"),
        step("fails", "echo oops; exit 3"),
        step("killed", "kill -9 $$"),
        step("slow", "sleep 60 & sleep 60", timeout=0.3),
        step("demoted", "echo user=$(id -u); touch file /var/tmp/made", unprivileged=True, ok_statuses=None),
        step("tidy", "echo x=1 >/var/tmp/made; cat /var/tmp/made", temporary=["/var/tmp/made"]),
        step("skipped", "sleep 60"),
        step("stopped", "sleep 60"),
    )
    path = user.json("--port", board.port, "--answers", answers, "--detach")["path"]
    await_step(path, "skipped")
    assert "in use by a run" in user.refusal("detect", "--port", board.port)
    send(Path(path), "skip")
    await_step(path, "stopped")
    run = user.json("stop")
    assert statuses(run) == {
        "first": "ok",
        "fails": "failed",
        "killed": "failed",
        "slow": "timeout",
        "demoted": "ok",
        "tidy": "ok",
        "skipped": "skipped",
        "stopped": "interrupted",
    }
    figures = {metric["name"]: metric["value"] for metric in run["metrics"]}
    assert figures == {"a": 1, "b": 2, "done": 1, "user": 65534, "x": 1}
    reasons = {each["key"]: each["reason"] for each in run["steps"]}
    assert reasons["fails"] == "exit status 3" and "signal 9" in reasons["killed"]
    assert left_on(board) == (["benchwiz-cache-0"], []) and not list((user.home / "scratch").iterdir())


def test_the_line_is_silent_while_a_step_measures_and_rounds_follow(user, board):
    gate = user.home / "gate"
    waits = step("waits", f"touch {gate}.in; until [ -e {gate} ]; do echo noise; sleep 0.1; done; echo w=1")
    answers = scripted(user, waits, step("later", once_done="waits"))
    path = user.json("--port", board.port, "--answers", answers, "--detach")["path"]
    wait_for(gate.with_suffix(".in").exists)
    wait_for(board.uart.is_idle)
    traffic = len(board.uart.typed), len(board.uart.printed)
    time.sleep(1.5)
    assert (len(board.uart.typed), len(board.uart.printed)) == traffic
    gate.touch()
    assert [(each.key, each.status) for each in await_end(path).steps] == [("waits", "ok"), ("later", "ok")]


def test_tuning_is_undone_and_health_is_the_boards(user, board):
    system = StandInSystem(user.home / "system")
    system.policy(0, "ondemand")
    user.env["BENCHWIZ_SYSTEM_ROOT"] = str(system.root)
    tuned = f"grep -q performance {system.root}/{POLICY}0/scaling_governor && echo tuned=1"
    answers = scripted(
        user,
        step("tuned", tuned),
        step("swaps", f"printf 'pswpout 900\\n' >{system.root}/proc/vmstat; echo x=1"),
        answers='[tuning]\ngovernor = "performance"\nquiet_console = true\ndrop_caches = true',
    )
    run = user.json("--port", board.port, "--answers", answers)
    assert statuses(run) == {"tuned": "ok", "swaps": "ok"} and "swapped" in codes(run)
    assert system.read(f"{POLICY}0/scaling_governor") == "ondemand"
    assert system.read("proc/sys/kernel/printk") == "7\t4\t1\t7"
    assert system.read("proc/sys/vm/drop_caches") == "3"


def test_loads_need_no_program_on_the_board_and_can_be_switched(user, board):
    count = "echo workers=$(grep -l -e '--cpu' /proc/[0-9]*/cmdline | wc -l)"
    gate = user.home / "gate"
    answers = scripted(
        user,
        step("counts", count.replace("--cpu", "--[c]pu")),
        step("waits", f"until [ -e {gate} ]; do sleep 0.1; done; echo w=1"),
        answers='loads = ["cpu+memory+io"]\n[load]\nmemory = "4M"\nfile_size = "1M"',
    )
    path = user.json("--port", board.port, "--answers", answers, "--detach")["path"]
    await_step(path, "waits")
    send(Path(path), "toggle cpu")
    wait_for(lambda: live(path).loads_on == ["io", "memory"])
    gate.touch()
    counts, waits = await_end(path).steps
    assert counts.metrics[0].value >= 2 and counts.labels["generator"] == "builtin"
    assert waits.metrics[0].labels["marked"] == "toggled"
    assert left_on(board) == (["benchwiz-cache-0"], [])


def test_the_screens_turn_to_the_board_and_run_it_with_enter_alone(user, board):
    small = ("--set", "suites=stream", "--set", "stream.array_size=100000", "--set", "stream.threads=1")
    with Console(*small, cwd=user.home) as console:
        console.wait("c cable")
        console.press(f"c{board.port} 115200{ENTER}", until=f"The board on {board.port}")
        for page in ("[Goal]", "[How]", "[Suites]", "[Plan]", "Measures the board on"):
            console.press(ENTER, until=page)
        console.press(ENTER)
        console.wait("higher is better")
        console.press("q")
        assert console.exit_status() == 0
    wait_for(lambda: b"/ # " in board.uart.printed[-20:])
