"""Holding a budget when the estimate was wrong, through the real runner."""

from collections import Counter
from pathlib import Path

from tests.support.scripted import await_end, await_step, scripted, step
from tests.support.user import codes
from wizard.analysis.results import load_run
from wizard.store.runs import read_header
from wizard.tui.routes import new_interview


def repeats_by_side(run):
    return Counter(each["labels"].get("env.SIDE") for each in run["steps"])


def test_a_slow_run_leaves_out_whole_repeats_and_replays_as_it_ran(user):
    slow = step("slow", "sleep 1.4; echo slow=1", seconds=0.01)
    answers = scripted(user, slow, answers='budget = 5\n[sweep]\n"env.SIDE" = ["a", "b"]')
    planned = user.json("--answers", answers, "--dry-run")
    assert planned["budget"]["repeats"] == planned["answers"]["repeat"]["value"] > 5
    run = user.json("--answers", answers)
    assert run["status"] == "complete" and "budget-repeats" in codes(run)
    assert repeats_by_side(run) == {"a": 1, "b": 1}
    assert run["answers"]["repeat"] == 1 and run["budget"]["changes"] == []
    replay = user.json("--answers", Path(run["path"], "answers.toml"), "--dry-run")
    assert (len(replay["steps"]), replay["budget"]) == (2, None)


def test_a_quick_run_gets_further_repeats_also_after_a_resume(user):
    gate = user.home / "gate"
    quick = step("quick", f"until test -e {gate}; do sleep 0.05; done; echo quick=1", seconds=200)
    run = user.json("--answers", scripted(user, quick, answers='budget = "10m"'), "--detach")
    assert run["answers"]["repeat"] == 3
    await_step(run["path"], "quick")
    user.run("stop")
    await_end(run["path"])
    gate.touch()
    run = user.json("resume", "last")
    assert len(run["metrics"][0]["samples"]) == run["answers"]["repeat"] == 30
    assert run["budget"]["spent_seconds"] < 600


def test_a_rerun_measures_the_same_unless_it_gets_a_budget_of_its_own(user):
    answers = user.file('suites = ["command"]\nbudget = 2\nrepeat = 1\n[command]\nargv = ["true"]')
    first = user.json("--answers", answers, "--allow", "command")
    fitted = first["answers"]["command.samples"]
    assert fitted < 10
    again = user.json("rerun", "1")
    assert (again["answers"]["command.samples"], again["budget"]) == (fitted, None)
    assert set(read_header(Path(again["path"])).given) == {
        "suites",
        "repeat",
        "command.argv",
        "command.samples",
    }
    assert user.json("rerun", "1", "--set", "budget=20")["answers"]["command.samples"] > 10

    interview = new_interview(load_run(Path(first["path"])))
    assert interview.answers["command.samples"].value == fitted
    assert interview.set("budget", "20") is None
    assert interview.answers["command.samples"].value > 10


def test_given_repeats_are_all_made_and_the_overrun_is_told(user):
    slow = step("slow", "sleep 2; echo slow=1", seconds=0.01)
    answers = scripted(user, slow, answers="budget = 3\nrepeat = 2")
    run = user.json("--answers", answers)
    assert len(run["steps"]) == 2 and "over-budget" in codes(run)
    assert "least time" in user.refusal("--answers", answers, "--set", "repeat=1000")
