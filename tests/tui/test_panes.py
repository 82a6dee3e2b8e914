"""The live page's panes and words, with this test as the runner."""

import re
import signal
import sys
from dataclasses import replace

import pytest

from tests.support.console import MODERN
from tests.support.played import playing
from tests.tui import drawn as looks
from tests.tui.budgets import falls_asleep
from tests.tui.drawn import drawn
from wizard.model.results import Metric, Verdict
from wizard.tui.pages.live import LivePage

WIDE = (140, 45)


@pytest.fixture
def runner(monkeypatch):
    with playing(monkeypatch) as played:
        yield played


def finish(runner, step, log="", **fields):
    name = f"{step.id.replace('/', '-')}.log"
    (runner.path / name).write_text(log)
    runner.record("step-finished", result=replace(step, status="ok", seconds=2, log=name, **fields))


def watch(screen, runner):
    return screen.open(LivePage(screen.app, runner.path, print))


def latency(worst, load):
    return Metric("max", worst, "us", "lower", {"load": load}, "max", histogram={"5": 900, str(worst): 1})


@pytest.mark.parametrize("size", [WIDE, (100, 30)])
def test_the_panes_show_steps_results_latency_loads_and_log(runner, size):
    idle, loaded = (
        runner.plan(f"wake.{load}", 2, 60, cell={"load": load}, still=True) for load in ("idle", "io")
    )
    for step, worst in zip(idle, (70, 90)):
        finish(runner, step, f"the log of {worst}\n", metrics=[latency(worst, "idle")])
    runner.record("loads", on=["io"])
    runner.record("step-started", result=loaded[0])
    with drawn(size) as screen:
        watch(screen, runner)
        for text in (
            "✓ wake: part 1 (idle)",
            "▶ wake: part 0 (io)",
            "· wake: part 1 (io)",
            "1,802 samples",
            "[x] io",
        ):
            assert text in screen.text
        assert re.search("max +90 +▁▆", screen.text)
        assert "ends about" in screen.lines[screen.place_of("frozen")[1] - 1]
        assert len({len(line) for line in screen.lines if "│" in line}) == 1
        screen.click("part 0 (idle)")
        assert "the log of 70" in screen.text
        screen.press("down")
        assert "the log of 90" in screen.text
        screen.click("follow")
        assert "No output yet" in screen.text


def test_windows_get_a_bar_each_and_a_histogram_for_each_load(runner):
    *done, running = runner.plan("wake.a", 6, 2, window=True, still=True)
    with drawn((100, 30)) as screen:
        watch(screen, runner)
        for step, load in zip(done, ["idle", "idle", "io", "io", "io"]):
            finish(runner, step, metrics=[latency(100 * (1 + int(step.key)), load)])
            screen.press("x")
        runner.record("step-started", result=running)
        screen.press("x")
        assert "Worst by load: idle 200, io 500" in screen.text
        assert "I/O load: 2,703 samples" in screen.text


def test_the_wheel_scrolls_only_the_pane_under_it(runner):
    for step in runner.plan("ltp.a", 100, 1, role="test")[:60]:
        verdict = Verdict(f"case{step.key}", "fail" if step.key == "7" else "pass")
        finish(runner, step, "".join(f"said {n}.\n" for n in range(50)), verdicts=[verdict])
    with drawn(WIDE) as screen:
        watch(screen, runner)
        assert "ltp tests  59 pass  1 fail" in screen.text
        assert "fail    case7" in screen.text
        place = screen.place_of("✓ ltp: part 59")
        screen.wheel("said 49.", -1)
        assert ("said 47." in screen.text, "said 46." in screen.text) == (False, True)
        assert screen.place_of("✓ ltp: part 59") == place
        screen.wheel("✓ ltp: part 59", 1)
        assert screen.place_of("✓ ltp: part 59")[1] == place[1] - 3
        assert "3 more below" in screen.text


def test_a_step_costs_the_same_late_in_a_long_run_and_a_tick_reads_no_log(runner, monkeypatch):
    steps = runner.plan("ltp.a", 1200, 1, role="test")

    def calls_for(some):
        for step in some:
            verdicts = [Verdict(f"case{step.key}", "fail")]
            finish(
                runner, step, "output\n", verdicts=verdicts, metrics=[Metric(f"m{int(step.key) % 9}", 1, "s")]
            )
            if step is some[-2]:
                screen.press("x")
        calls = []
        sys.setprofile(lambda *_: calls.append(1))
        screen.press("x")
        sys.setprofile(None)
        return len(calls)

    with drawn(WIDE) as screen:
        watch(screen, runner)
        early, late = calls_for(steps[:100]), calls_for(steps[100:1100])
        assert late < 1.3 * early
        monkeypatch.setattr("wizard.tui.pages.panes.log.log_tail", None)
        before = screen.lines
        runner.now += 1
        screen.press("x")
        (changed,) = set(screen.lines) - set(before)
        assert "1s elapsed" in changed


@pytest.mark.parametrize("size", [WIDE, (80, 24)])
def test_a_click_on_a_load_asks_before_it_spoils_a_step(runner, monkeypatch, size):
    sent = []
    monkeypatch.setattr("wizard.tui.pages.live.send", lambda _, command: sent.append(command))
    first, second = runner.plan("stream.a", 2, 60)
    runner.record("step-started", result=first)
    with drawn(size) as screen:
        watch(screen, runner)
        screen.click("memory")
        assert "kept out of" in screen.text
        screen.press("n", "1", "y")
        finish(runner, first)
        runner.record("step-started", result=replace(second, window=True))
        screen.press("3")
    assert sent == ["toggle cpu", "toggle io"]


def test_the_serial_page_has_no_panes_names_its_tests_and_counts_down(runner):
    first, second = runner.plan("micro.a", 2, 630)
    finish(runner, first, verdicts=[Verdict("segv", "pass")])
    runner.record("step-started", result=second)
    with drawn(WIDE, looks.SERIAL) as screen:
        watch(screen, runner)
        assert "Tests of micro:  1 pass" in screen.text
        assert "Steps" not in screen.text
        runner.now += 1
        screen.press("x")
        before = screen.lines[3].rpartition(",")[2]
        runner.now += 5
        screen.press("x")
        assert screen.lines[3].rpartition(",")[2] != before


def test_on_a_real_terminal_panes_follow_the_size_sleep_and_give_the_mouse_back(launch):
    with playing() as runner:
        runner.record("step-started", result=runner.plan("wake.a", 1, 60, still=True)[0])
        console = launch("attach", env=MODERN, size=(80, 24))
        assert "Steps" not in console.text
        console.resize(*WIDE)
        console.wait("Latency histogram")
        assert falls_asleep(console, 0.5)
        console.press(console.click_on("? help"), until="Hold Shift")
        console.process.send_signal(signal.SIGTERM)
        assert console.exit_status() == 143
        assert console.seen.rfind(b"\x1b[?1000l") > console.seen.rfind(b"\x1b[?1000h") >= 0
