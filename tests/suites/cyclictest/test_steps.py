from dataclasses import replace

import pytest

from wizard.api import Finding, Machine, Metric, Result, Source
from wizard.host.files import THIS_MACHINE
from wizard.host.host import UNKNOWN_HOST
from wizard.interview.answer_files import read_answers
from wizard.interview.interview import Interview
from wizard.plan.plan import make_plan
from wizard.store.paths import shipped_profiles_dir
from wizard.suites.cyclictest import SUITE

BOARD = Machine(online_cpus=range(4), usable_cpus=range(4), preempt_rt=True)
ISOLATING = replace(BOARD, usable_cpus=(0, 1), isolated_cpus=(2, 3))


def interview(machine=BOARD, common=None, **answers):
    own = {f"cyclictest.{key}": value for key, value in answers.items()}
    return Interview(machine, {"suites": ["cyclictest"], **(common or {}), **own}, host=UNKNOWN_HOST)


def setup_for(machine=BOARD, **answers):
    return make_plan(interview(machine, **answers).resolved()).cells[0].setup


def command(setup):
    (step,) = SUITE.measure(setup, {})
    return " ".join(map(str, step.argv)) + " "


def test_isolated_cpus_are_named_and_the_main_thread_kept_off_them():
    assert " -a 2-3 -t 2 " in command(setup_for(ISOLATING))
    assert " --mainaffinity=0-1 " in command(setup_for(ISOLATING))
    assert " -a 0-1 -t 2 " in command(setup_for(ISOLATING, cpus="all"))


def test_tickless_cpus_are_suggested_too():
    assert " -a 3 -t 1 " in command(setup_for(replace(BOARD, nohz_full_cpus=(3,))))


def test_pin_chooses_the_cpus():
    assert " -a 1 -t 1 " in command(setup_for(ISOLATING, common={"pin": 1}))


@pytest.mark.parametrize(
    ("answers", "length"),
    [
        ({"duration": "10m"}, " -D 600 "),
        ({"loops": 5_000_000}, " -l 5000000 "),
        ({"loops": 5_000_000, "duration": 2}, " -D 2 "),
        ({"loops": 100, "duration": 60}, " -l 100 "),
    ],
)
def test_the_shorter_of_loops_and_duration_counts(answers, length):
    assert command(setup_for(**answers)).endswith(length)


def test_windows_cover_the_duration():
    steps = list(SUITE.measure(setup_for(duration=5, window=2), {}))
    assert [(step.argv[-1], step.window) for step in steps] == [("2", True), ("2", True), ("1", True)]


def test_a_version_without_json_is_not_given_the_option(tmp_path):
    old = tmp_path / "cyclictest"
    old.write_bytes(b"\x7fELF -h --histogram=US --histfile=<path>")
    setup = replace(setup_for(ISOLATING), local=True, source=Source("installed", "", path=old))
    assert "--" not in command(setup).replace(str(old), "")


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("cpus", "isolated", "isolcpus"),
        ("cpus", 9, "not online"),
        ("histogram", 50_000, "20000"),
        ("window", 1, "3600"),
    ],
)
def test_bad_answers(key, value, words):
    assert words in interview(duration="2h").set(f"cyclictest.{key}", value)


def test_missing_privileges_are_explained_beforehand(monkeypatch):
    monkeypatch.setattr("resource.getrlimit", lambda limit: (0, 0))
    monkeypatch.setattr(THIS_MACHINE, "text", lambda path: "CapEff: 0")
    missing = [need for need in SUITE.needs(replace(setup_for(), local=True)) if not need.met]
    assert "ulimit -r to 80" in missing[0].remedy("apt")
    assert "ulimit -l" in missing[1].remedy("apt")


@pytest.mark.parametrize(
    ("name", "steps", "seconds"),
    [("realtime", 5, 25_000), ("realtime-minute", 5, 55), ("live-latency", 300, 600)],
)
def test_profiles(name, steps, seconds):
    plan = make_plan(
        Interview(BOARD, read_answers(shipped_profiles_dir() / f"{name}.toml"), host=UNKNOWN_HOST).resolved()
    )
    assert len(plan.steps) == steps
    assert sum(step.seconds for planned in plan.rounds for step in planned.steps) == seconds


def result(load, peak, flaw=None, **labels):
    labels = {"load": load, **labels}
    metric = Metric("max", peak, "us", "lower", labels, pool="max", not_comparable=flaw)
    return Result(f"{load}-{peak}", "cyclictest", "60s", "ok", labels=labels, metrics=[metric])


def test_the_ratio_to_idle_is_of_the_worst_repeats_on_the_same_cpus():
    results = [
        result("idle", 10, cpus="0"),
        result("idle", 20, cpus="0"),
        result("idle", 99, cpus="1"),
        result("cpu", 50, cpus="0", generator="stress"),
        result("io", 70, "cut short", cpus="0"),
    ]
    (ratio,) = SUITE.check(setup_for(), results)
    assert (ratio.name, ratio.value, ratio.labels["load"]) == ("max_over_idle", 2.5, "cpu")


@pytest.mark.parametrize(
    ("loaded", "words"),
    [
        (result("io", 100), None),
        (result("io", 101), "reached 101 us with the load io"),
        (result("io", 9, "cut short"), "unproven"),
    ],
)
def test_the_limit(loaded, words):
    found = [
        one
        for one in SUITE.check(setup_for(limit=100), [result("idle", 5), loaded])
        if isinstance(one, Finding)
    ]
    assert [(one.code, one.fails, words in one.message) for one in found] == [
        ("latency-limit", True, True)
    ] * bool(words)


def test_the_table_owns_up_to_bounds_thin_samples_and_loopback():
    labels = {"load": "network", "network": "loopback"}
    peak = Metric("max", 900, "us", "lower", labels, histogram={"7": 1990, ">=400": 10})
    (table,) = SUITE.tables(setup_for(), [peak], [])
    assert dict(zip(table.header, *table.rows)) == {
        "load": "network",
        "p99": "7",
        "p99.9": ">=400",
        "p99.99": "900",
        "max": "900",
    }
    for words in ("PREEMPT_RT: yes", "did not touch the network card", "2,000 samples, p99.99"):
        assert words in " ".join(table.notes)


def test_each_flaw_has_its_own_mark_and_thin_rows_are_named():
    peaks = [
        Metric("max", 9, "us", "lower", {"load": load}, histogram={"9": count}, not_comparable=flaw)
        for load, count, flaw in (("idle", 20_000, "a load was switched"), ("cpu", 699, "cut short"))
    ]
    (table,) = SUITE.tables(setup_for(), peaks, [])
    assert [row[0] for row in table.rows] == ["idle !", "cpu !!"]
    assert table.notes[-3:] == [
        "In cpu !!: with only 699 samples, p99.9 and p99.99 cannot differ from the max.",
        "! Kept out of comparisons: a load was switched.",
        "!! Kept out of comparisons: cut short.",
    ]
