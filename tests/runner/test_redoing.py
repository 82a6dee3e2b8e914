"""Measuring steps again, and adding repeats, through the real runner."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.support.scripted import await_end, await_step, scripted, step
from tests.support.user import codes
from wizard.analysis.redoing import disturbed_steps, failed_steps, named_steps
from wizard.model.errors import BadInput
from wizard.model.parsed import marked
from wizard.model.results import Metric, Result, Verdict
from wizard.model.run import Run, RunHeader
from wizard.store.marking import set_label


def test_a_failed_step_is_redone_past_a_kill_and_repeats_are_added(user):
    flag, hold = user.home / "mended", user.home / "hold"
    flaky = f"test -e {flag} || {{ echo broke; exit 1; }}; test -e {hold} && sleep 60; echo flaky=2"
    answers = scripted(user, step("flaky", flaky), step("sound"))
    first = user.json("--answers", answers, status=1)
    path = Path(first["path"])
    journal = (path / "journal.jsonl").read_bytes()
    set_label(path, "later")
    flag.touch()
    hold.touch()
    pid = user.json("rerun", "later", "--failed", "--add-repeats", "1", "--detach")["pid"]
    await_step(path, "flaky")
    os.kill(pid, signal.SIGKILL)
    await_end(path)
    hold.unlink()

    run = user.json("resume", "later")
    assert (path / "journal.jsonl").read_bytes().startswith(journal)
    assert {metric["name"]: metric["samples"] for metric in run["metrics"]} == {
        "flaky": [2, 2],
        "sound": [1, 1],
    }
    assert [each["key"] for each in run["steps"]] == ["flaky", "sound"] * 2
    assert run["steps"][1] == first["steps"][1]
    (old,) = run["superseded"]
    assert old["status"] == "failed" and (path / old["log"]).read_text() == "broke\n"
    assert (path / run["steps"][0]["log"]).read_text() == "flaky=2\n"
    assert {"measured-again", "repeats-added"} <= codes(run)
    assert run["answers"]["repeat"] == 2 and "repeat = 2" in (path / "answers.toml").read_text()
    header = json.loads((path / "run.json").read_text())
    assert header["label"] == ""

    journal = (path / "journal.jsonl").read_text()
    header["builds"][0]["source"]["programs"][0]["sha256"] = "0" * 64
    (path / "run.json").write_text(json.dumps(header))
    assert "scripted has another program" in user.refusal("rerun", "--add-repeats", "1")
    journal = journal.replace(os.uname().release, "0.1-old")
    (path / "journal.jsonl").write_text(journal)
    assert "kernel was 0.1-old" in user.refusal("rerun", "--step", "*/sound")
    assert (path / "journal.jsonl").read_text() == journal

    new = user.json("rerun", "--set", "repeat=1")
    assert (new["label"], new["rerun_of"], len(new["steps"])) == ("later", run["id"], 2)
    user.json("delete", new["id"], run["id"], "--yes")
    assert not path.exists() and not Path(new["path"]).exists()


def test_which_steps_are_chosen():
    def measured(cell, key, load="idle", **fields):
        figures = [Metric("max", 1, "us")]
        return Result(f"s.{cell}.1/{key}", "s", key, "ok", cell={"load": load}, metrics=figures, **fields)

    def tested(key, name, verdict):
        return Result(
            f"s.idle.1/{key}", "s", key, "ok", role="test", verdicts=[Verdict(name, verdict, suite="s")]
        )

    steps = [
        measured("idle", "clean"),
        measured("cpu", "clean", "cpu"),
        measured("idle", "busy", trust="disturbed"),
        marked(measured("idle", "toggled"), "toggled", "a load was switched during it"),
        measured("idle", "after", "cpu"),
        measured("idle", "window", "cpu", window=True),
        tested("bad", "bad", "fail"),
        tested("flaky", "flaky", "fail"),
        tested("flaky-2", "flaky", "pass"),
    ]
    verdicts = [*steps[-3].verdicts, *steps[-1].verdicts]
    run = Run(RunHeader("1-a", 1, ""), Path(), "failed", steps=steps, verdicts=verdicts)
    assert [each.key for each in disturbed_steps(run)] == ["busy", "toggled", "after"]
    assert [each.key for each in failed_steps(run)] == ["bad"]
    assert named_steps(run, "*/clean") == steps[:2]
    with pytest.raises(BadInput, match="2 steps are called clean"):
        named_steps(run, "clean")
