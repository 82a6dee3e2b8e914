"""Whole runs on a stand-in tree, through real kirk and without it."""

import json
from pathlib import Path

import pytest

from tests.support.ltp_tree import EVERY_KIND, FAILS, PASSES, make_tree
from tests.support.user import codes, require, wait_for

pytestmark = pytest.mark.real


def answers(tree, **more):
    rows = {"source": str(tree), "runner": "direct", **more}
    return 'suites = ["ltp"]\n[ltp]\n' + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in rows.items()
    )


def by_name(run):
    return {verdict["name"]: verdict for verdict in run["verdicts"]}


@pytest.mark.parametrize("runner", ["kirk", "direct"])
def test_every_kind_of_test_gets_one_verdict(user, runner):
    if runner == "kirk":
        require("kirk")
    tree = make_tree(user.home / "ltp", {"math": EVERY_KIND}, {"pass01": {}, "skip01": {}, "flaky01": {}})
    run = user.replay(answers(tree, runner=runner, timeout=3, workers=3, reruns=1), status=1)
    verdicts = by_name(run)
    assert len(run["verdicts"]) == 7
    assert {name: verdict["verdict"] for name, verdict in verdicts.items()} == {
        "pass01": "pass",
        "fail01": "fail",
        "broken01": "broken",
        "warn01": "warn",
        "skip01": "skip",
        "flaky01": "pass",
        "hang01": "timeout",
    }
    assert verdicts["fail01"]["note"] == "consistent in 2 runs: wrong result"
    assert verdicts["flaky01"]["note"] == "flaky (fail, pass): lost a race"
    steps = {step["id"]: step for step in run["steps"]}
    assert ("kirk " in steps[verdicts["pass01"]["step"]]["command"]) == (runner == "kirk")
    assert "lost a race" in Path(run["path"], steps[verdicts["flaky01"]["step"]]["log"]).read_text()
    assert codes(run) >= {"new-failures", "flaky-tests"}


def test_known_failures_keep_the_exit_status_for_new_ones(user):
    tree = make_tree(user.home / "ltp", {"math": {"old01": FAILS, "mended01": FAILS, "pass01": PASSES}})
    first = user.replay(answers(tree, reruns=0), status=1)
    (listed,) = Path(first["path"]).glob("exports/*/ltp-failures.txt")

    make_tree(tree, {"math": {"old01": FAILS, "mended01": PASSES}})
    run = user.replay(answers(tree, reruns=0, known_failures=str(listed)))
    assert run["answers"]["ltp.known_failures"] == ["old01", "mended01"]
    assert codes(run) >= {"known-failures", "fixed-failures"}

    make_tree(tree, {"math": {"old01": FAILS, "new01": FAILS}})
    run = user.replay(answers(tree, reruns=0, known_failures=str(listed)), status=1)
    (failing,) = [finding["message"] for finding in run["findings"] if finding["fails"]]
    assert "new01" in failing and "old01" not in failing


def test_only_independent_tests_overlap_and_a_rerun_is_alone(user):
    meets = (
        'touch "$TMPDIR/$(basename "$0")"; until [ -e "$TMPDIR/a01" -a -e "$TMPDIR/b01" ]; do sleep 0.1; done'
    )
    hogs = (
        f'touch "$TMPDIR/busy"; {meets}; until [ -e "$TMPDIR/tried" ]; do sleep 0.1; done; rm "$TMPDIR/busy"'
    )
    alone = '[ ! -e "$TMPDIR/busy" ]'
    minds = f'{meets}; {alone}; status=$?; touch "$TMPDIR/tried"; exit $status'
    tests = {"root01": alone, "a01": hogs, "b01": minds}
    tree = make_tree(
        user.home / "ltp", {"math": tests}, {"a01": {}, "b01": {}, "root01": {"needs_root": "1"}}
    )
    run = user.replay(answers(tree, workers=4, timeout=60))
    assert [step["key"] for step in run["steps"]] == ["a01", "b01", "root01", "b01@rerun1", "b01@rerun2"]
    assert by_name(run)["b01"]["note"] == "flaky (fail, pass, pass)"
    assert by_name(run)["root01"]["note"] is None


def test_a_stopped_run_resumes_without_repeating_or_blaming_a_test(user):
    count, gate = user.home / "count", user.home / "gate"
    tests = {"first01": f"echo ran >>{count}", "slow01": f"touch {gate}.reached; [ -e {gate} ] || sleep 600"}
    user.json("--answers", user.file(answers(make_tree(user.home / "ltp", {"math": tests}))), "--detach")
    wait_for(gate.with_suffix(".reached").exists)
    user.run("stop")
    gate.touch()
    run = user.json("resume", "last")
    assert [(v["name"], v["verdict"], v["note"]) for v in run["verdicts"]] == [
        ("first01", "pass", None),
        ("slow01", "pass", None),
    ]
    assert count.read_text() == "ran\n"


def test_a_release_is_configured_built_and_installed_in_the_cache(user):
    require("make", "gcc")
    source = user.home / "ltp-full"
    make_tree(source / "payload", {"math": {"abs01": PASSES}})
    (source / "configure").write_text('echo "PREFIX=${1#--prefix=}" >config.mk\n')
    (source / "Makefile").write_text("include config.mk\nall:\ninstall:\n\tcp -R payload $(PREFIX)\n")
    run = user.replay(answers(source, scenarios=["math", "nptl"]))
    assert by_name(run)["abs01"]["verdict"] == "pass"
    assert "missing-scenario" in codes(run)
