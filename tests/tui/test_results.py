"""Past runs, their logs and tests, comparisons and reports."""

from dataclasses import replace

from tests.support.console import BACKSPACE, DOWN, END, ENTER, ESCAPE, MODERN
from tests.support.made_runs import metric
from tests.support.user import TINY_STREAM
from tests.tui.budgets import CHARACTER_BYTES, MOVE_BYTES, turn
from wizard.model.findings import Finding
from wizard.model.results import Result, Verdict
from wizard.store.imported import save_imported

HOSTILE = "[bold red]x[/] \x1b[2J\x1b]0;owned\x07\x9b31m\u202e中é"


def saved(label, triad, log="a log\n", **fields):
    metrics = [replace(metric("triad", triad), samples=())]
    step = Result("log/1", "stream", "one", "ok", metrics=metrics, **fields)
    return save_imported([step], [log], label)


def test_runs_are_picked_compared_and_reported(launch, user):
    saved("before", 1000.0)
    saved("after", 1500.0)
    console = launch()
    turn(console, "p", "2 after")
    console.press(f"{DOWN} k ", until="[x] 2 after")
    assert "[B] 1 before" in console.text
    turn(console, "c", "1.50x")
    turn(console, "w", "Anonymous")
    console.press(ENTER, until="Before you publish")
    assert "1.50x" in (user.home / "report-before-vs-after-en.html").read_text()
    console.press(ESCAPE, until="1.50x")
    turn(console, "w", "Anonymous")
    console.press(f" Mine{ENTER}{DOWN * 3} out.md{ENTER}{ENTER}", until="Before you publish")
    assert (user.home / "out.md").read_text().startswith("# Mine")
    assert not (user.home / "out.html").exists()

    user.file("precious", "out.md")
    console.press(ESCAPE, until="1.50x")
    turn(console, "w", "Mine")
    console.press(ENTER, until="Replace out.md?")
    console.press(f"n{DOWN * 3}", until="> File")
    assert (user.home / "out.md").read_text() == "precious"
    console.press(f" out.md/x.md{ENTER}{ENTER}", until="cannot")
    console.press(f"{ESCAPE}{ESCAPE}{ENTER}", until="Results")
    assert "1500" in console.text


def test_the_options_of_compare_reach_the_report_and_a_run_has_its_history_and_export(launch, user):
    for label, triad in (("nightly-1", 1000.0), ("nightly-2", 2000.0)):
        saved(label, triad)
    console = launch()
    console.press("pc", until="2.00x better")
    console.press(f"onothing{ENTER}", until="nothing")
    console.press(f"B{DOWN}{ENTER}", until="2.00x worse")
    console.press("x", until="0.50x")
    console.press(f"w{ENTER}", until="Wrote")
    assert "0.50x" in next(user.home.glob("report-*.md")).read_text()
    console.press(f"{BACKSPACE * 2}hnightly-*{ENTER}", until="History of nightly-*")
    assert "2 runs" in console.text
    console.press(f"{BACKSPACE}Xaway.tar.xz{ENTER}", until="Wrote")
    assert (user.home / "away.tar.xz").stat().st_size


def test_no_past_runs(launch):
    turn(launch(), "p", "Nothing has been run yet")


def test_a_rerun_opens_the_review_of_the_same_answers(launch, user):
    user.replay(TINY_STREAM)
    console = launch("attach", "last", until="Triad")
    console.press("r", until="Ready.")
    console.press(ESCAPE, until="1,000,000")
    console.press(BACKSPACE * 2, until="c cable")
    console.send(f"c{user.home}/no-such-port{ENTER}")
    assert console.exit_status() == 2
    assert b"no-such-port" in console.seen.rpartition(b"benchwiz: ")[2]


def test_labels_logs_and_findings_stay_text(launch):
    saved(HOSTILE, 1.0, f"{HOSTILE}\n{'y' * 200}end\n", findings=[Finding("throttled", HOSTILE)])
    for env, ending in (({}, "??e"), ({"env": MODERN}, "中é")):
        console = launch("attach", "last", until="1 finding: throttled", **env)
        shown = f"[bold red]x[/] 31m{ending}"
        console.press("f", until="Findings")
        assert shown in console.text
        console.press(f"{ESCAPE}l{ENTER}", until="yend")
        assert console.text.count(shown) == 2
        assert b"owned" not in console.seen


def test_three_thousand_verdicts_are_filtered_and_a_log_is_read_within_the_budgets(launch):
    outcomes = {7: "fail", 2999: "broken"}
    steps = [Result(f"log/{n}", "ltp", f"test{n:04}", "ok", role="test") for n in range(3000)]
    steps = [
        replace(step, verdicts=[Verdict(step.key, outcomes.get(n, "pass"), suite="ltp", step=step.id)])
        for n, step in enumerate(steps)
    ]
    long_log = "".join(f"line {n}: {'text ' * (n % 14)}\n" for n in range(5000))
    save_imported(steps, (long_log if n == 1234 else "short\n" for n in range(3000)))
    console = launch("attach", "last", until="t tests")
    turn(console, "t", "> test0007")
    turn(console, END, "2,984 more above")
    assert max(len(console.press("k")) for _ in range(20)) <= MOVE_BYTES
    turn(console, "vv", "[1 broken]")
    assert "test2999" in console.text
    assert "test0007" not in console.text
    turn(console, "vv/", "Filter:")
    assert max(len(console.press(digit)) for digit in "1234") <= CHARACTER_BYTES
    turn(console, ENTER, "> test1234")
    turn(console, ENTER, "line 0:")
    assert max(len(console.press(DOWN)) for _ in range(5)) <= 120
    console.press(f"/LINE 4321{ENTER}", until="line 4321:")
