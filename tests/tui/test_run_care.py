"""Looking after runs from the screens, and the same by line prompts."""

import os

from tests.support.console import DOWN, ENTER, ESCAPE, TAB
from tests.support.sample_logs import stream_table
from tests.support.scripted import scripted, step
from wizard.analysis.results import load_run
from wizard.line.console import Console
from wizard.line.runs import browse
from wizard.store.runs import find_run, list_runs

REPORT = "".join(f"# {name}\n```\n{stream_table(triad)}```\n" for name, triad in zip("abc", (1, 2, 3)))


def test_a_run_is_named_repeated_compared_redone_and_deleted(launch, user, monkeypatch):
    user.json("--answers", scripted(user, step("one")))
    monkeypatch.setenv("PYTHONPATH", user.env["PYTHONPATH"])
    console = launch("attach", "last", until="r rerun")
    console.press(f"estock{ENTER}afan off{ENTER}", until="Note: fan off")
    console.press("r", until="Enter start")
    console.press(ENTER, until="Results of run 2")
    console.press("c", until="fan off")
    console.press(f"{ESCAPE}lr", until="y measure again")
    console.press("y", until="measured-again")
    console.press("D", until="y delete")
    console.press("y", until="Deleted run 2")
    console.press(f"B/fan{ENTER}", until="Filter: fan (1 of 1)")
    assert "BASELINE" in console.text
    assert [(run.label, run.note) for run in list_runs()] == [("stock", "fan off")]


def test_logs_are_chosen_named_and_labelled_on_import(launch, user):
    user.file(REPORT, "published.md")
    console = launch()
    console.press(f"pipubl{TAB}{ENTER}", until="3 of 3 logs")
    console.press(f"tthreads{ENTER}", until="is not understood")
    console.press(f"threads=1{ENTER}none core{ENTER}{DOWN} {DOWN} ", until="1 of 3 logs")
    console.press(f"m{ENTER}Pioneer{ENTER}", until="as you gave it")
    console.press(f"{ESCAPE}", until="Enter import")
    console.press(ESCAPE, until="lose what you changed?")
    console.press("n", until="Enter import")
    console.press(ENTER, until="Results of run 1 published")
    run = load_run(find_run("published"))
    assert run.header.machine.board == "Pioneer"
    assert [(m.value, m.labels) for m in run.metrics if m.name == "triad"] == [
        (1, {"log": "one core", "threads": 1})
    ]


def test_the_same_jobs_by_line_prompts(user, monkeypatch, capsys):
    report, out = user.file(REPORT, "published.md"), user.home / "out.md"
    importing = ["i", str(report), "d 9", "d 2", "y 3 other", "e board", ""]
    sharing = ["2", "2", "", "2", "3", "", "", "", str(out)]
    jobs = ["1", "8", "fan off", "1", "9", *sharing, "2", "4", "2", "10", "y", ""]
    reading, writing = os.pipe()
    os.write(writing, "\n".join([*importing, *jobs, ""]).encode())
    os.close(writing)
    monkeypatch.setattr(Console, "fileno", lambda _: reading)
    assert browse(Console()) is None
    os.close(reading)
    said = capsys.readouterr().out
    assert "takes the number of a log" in said and "4 run it again" not in said
    assert "3.00x" in said and "board-other" in out.read_text()
    assert [(run.label, run.note, run.is_baseline) for run in list_runs()] == [("board", "fan off", True)]
