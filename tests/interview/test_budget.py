"""Fitting answers to a time budget."""

import re

import pytest

from tests.support.machines import MACHINES
from tests.support.own_suites import LEAST, install
from wizard.catalog import all_suites
from wizard.host.host import UNKNOWN_HOST
from wizard.interview.budget import timing
from wizard.interview.budget.ladders import ladders_of
from wizard.interview.interview import Interview
from wizard.interview.profiles import profile_toml
from wizard.interview.verdicts import verdicts_of
from wizard.model.errors import BadInput
from wizard.model.machine import Machine
from wizard.plan.plan import make_plan
from wizard.portable.planning import plan_bundle
from wizard.report.budget import budget_lines
from wizard.values import replace

PC = Machine(
    logical_cpus=2,
    online_cpus=(0, 1),
    usable_cpus=(0, 1),
    available_bytes=1 << 30,
    sizing_cache_bytes=32 << 20,
    measured_slowness=1,
)


def ask(suites, budget, machine=PC, **given):
    answers = {key.replace("__", "."): value for key, value in given.items()}
    return Interview(machine, {"suites": suites, "budget": budget, **answers})


def changed(interview):
    return {change.key: interview.answers[change.key].value for change in interview.resolved().fit.changes}


@pytest.mark.parametrize(
    ("suites", "budget", "given"),
    [
        ("stream,memlat", 8, {}),
        ("stream,memlat", 300, {}),
        ("stream,memlat", 60, {"repeat": 5}),
        ("stream", 120, {"variant_set": "levels"}),
        ("memlat", 30, {"sweep__memlat__stride": [64, 128, 256, 512]}),
        ("cyclictest", 100, {"loads": "idle,cpu,io"}),
        ("cyclictest", 86400, {}),
    ],
)
def test_the_plan_uses_most_of_the_budget(suites, budget, given):
    request = ask(suites, budget, **given).resolved()
    assert 0.6 * budget < make_plan(request).estimate_seconds <= 1.12 * budget
    assert request.fit.expected_seconds == pytest.approx(make_plan(request).estimate_seconds, abs=0.5)


def test_precision_goes_before_coverage_and_sizes_stay():
    usual, mild = ask("stream,openssl", "none"), ask("stream,openssl", "2m")
    harsh = ask("stream,openssl", "25s")
    assert {change.loses for change in mild.request.fit.changes} == {"precision"}
    assert changed(harsh)["openssl.seconds"] == 1 and len(changed(harsh)["openssl.sizes"]) < 6
    assert harsh.answers["stream.array_size"].value == usual.answers["stream.array_size"].value
    assert harsh.answers["openssl.seconds"].reason == "1s instead of 3s, to fit 25s"
    lines = budget_lines(harsh.request.fit)
    assert lines.index("It gives up coverage:") < lines.index("It gives up precision:")
    assert "  openssl.seconds is 1s instead of 3s: the rates scatter more." in lines


def test_spare_time_buys_repeats_but_a_latency_test_goes_on():
    assert set(changed(ask("memlat", 20))) == {"repeat"}
    assert changed(ask("cyclictest", "10m")) == {"cyclictest.duration": 540}
    assert changed(ask("cyclictest", "10m", sweep__cyclictest__interval=[200, 1000])) == {"repeat": 4}


def test_what_was_given_is_kept_and_the_least_time_is_enough():
    given = {"repeat": 2, "cyclictest__loops": 100_000, "cyclictest__priority": 70}
    with pytest.raises(BadInput) as refusal:
        ask("cyclictest,memlat", "1m", **given).resolved()
    said = str(refusal.value)
    assert "longest suite is cyclictest" in said and "repeat = 2; cyclictest.loops = 100,000." in said
    enough = ask("cyclictest,memlat", re.search(r"least time here is (.*?)\.", said)[1], **given)
    assert all(key.startswith("memlat.") for key in changed(enough))


def test_a_profile_keeps_auto_and_a_slower_board_fits_anew():
    interview = ask("stream", "1m")
    text = profile_toml(interview)
    assert "\nbudget = 60\n" in text and '\nrepeat = "auto"\n' in text
    interview.take_machine(replace(PC, measured_slowness=12))
    assert interview.answers["repeat"].value < ask("stream", "1m").answers["repeat"].value
    assert interview.set("budget", "none") is None
    assert (interview.answers["repeat"].value, interview.request.fit) == (1, None)


def test_a_change_plans_only_its_own_suite(monkeypatch):
    planned, suite_time = [], timing.suite_time
    monkeypatch.setattr(timing, "suite_time", lambda *both: planned.append(both[1]) or suite_time(*both))
    interview = ask("stream,memlat", "20s")
    assert len(planned) < 20
    planned.clear()
    interview.set("label", "other")
    assert not verdicts_of(interview).work_out(interview, ["cyclictest"]).problems
    assert not planned
    interview.set("memlat.stride", 128)
    assert "memlat" in planned and "stream" not in planned


def test_a_toml_suite_takes_part_by_repeats(user):
    install(user, LEAST)
    assert list(changed(ask("mine", "1m"))) == ["repeat"]


def test_a_toml_question_says_how_far_it_may_move(user):
    question = '\n[questions.seconds]\nkind = "duration"\ndefault = 20\nshortest = 5\n'
    install(user, 'estimate = "{seconds}"\n' + LEAST + question)
    assert changed(ask("mine", "11s")) == {"mine.seconds": 10}
    assert "least time here is 6s" in ask("mine", "4s").answers["budget"].problem


def test_a_bundle_is_fitted_without_what_it_leaves_out():
    given = {"suites": ["memlat", "posix"], "loads": ["idle", "cpu"], "budget": "30s"}
    bundle = plan_bundle(replace(PC, arch=None), given, {}, offline=True)
    assert 15 < sum(step.expected_seconds for step in bundle.plan.steps if step.role != "build") <= 30
    assert "budget-fitted" in [note.code for note in bundle.notes]


@pytest.mark.parametrize("machine", list(MACHINES.values())[:2])
def test_shipped_suites_have_leeway_whose_values_can_be_stored(machine):
    interview = Interview(machine, {"suites": [suite.name for suite in all_suites()]}, host=UNKNOWN_HOST)
    for suite in (suite for suite in all_suites() if suite.name != "hackbench"):  # it has only repeats
        assert any(question.shorter or question.longer for question in suite.questions), suite.name
    for shorter in (True, False):
        for key, rungs in ladders_of(interview.request, interview.answers, shorter=shorter).items():
            assert key not in ("stream.array_size", "lmbench.mb", "memlat.max_size", "fio.size")
            for rung in rungs:
                assert interview.answers[key].question.kind.parse(rung.value) == rung.value
