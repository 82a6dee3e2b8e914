import random

import pytest

from tests.support.made_runs import made_run, metric
from tests.support.own_suites import LEAST, install, run_of
from tests.support.user import codes
from wizard.analysis.compare import compare_runs
from wizard.analysis.compare_gate import run_gate
from wizard.model.errors import BadInput
from wizard.model.results import Result, Verdict
from wizard.report.comparison import comparison_lines
from wizard.report.gate import gate_lines
from wizard.store.runs import find_run

LATENCY = {"unit": "us", "better": "lower"}
STEADY = metric("steady", 1)


def gate_of(before, after, percent=5, allow_unjudged=False, **fields):
    runs = [made_run(before, "old"), made_run(after, "new", **fields)]
    return run_gate(compare_runs(runs), percent, allow_unjudged=allow_unjudged)


def states(gate):
    return {each.row.name: each.state for each in gate.judgements}


def said(gate):
    return " ".join(" ".join([*comparison_lines(gate.comparison), *gate_lines(gate)]).split())


def drawn(chance, counts, loss=0):
    return [
        metric(f"f{n}", *((1 if n else 1 - loss) * chance.lognormvariate(5, 0.05) for _ in range(count)))
        for n, count in enumerate(counts)
    ]


@pytest.mark.parametrize("counts", [[5] * 20, [4] * 5 + [8] * 5 + [40] * 2])
def test_many_figures_bring_no_more_false_alarms_and_a_loss_is_still_found(counts):
    chance, counts = random.Random(1), [5, *counts]
    alarms = sum(not gate_of(drawn(chance, counts), drawn(chance, counts), 1).passed for _ in range(100))
    losses = [states(gate_of(drawn(chance, counts), drawn(chance, counts, 0.3)))["f0"] for _ in range(20)]
    assert alarms <= 5
    assert losses.count("regressed") >= 18


@pytest.mark.parametrize("counts", [(4, 4), (2, 8), (9, 3), (12, 12), (5, 200), (200, 200)])
@pytest.mark.parametrize(("fields", "bad"), [({}, 0.7), (LATENCY, 1.3)])
def test_any_counts_of_samples_tell_a_loss_from_a_gain(counts, fields, bad):
    chance = random.Random(2)
    before, after = ([chance.gauss(100, 1) for _ in range(count)] for count in counts)
    for factor, state in ((bad, "regressed"), (1 / bad, "passed")):
        changed = metric("a", *(factor * sample for sample in after), **fields)
        assert states(gate_of([metric("a", *before, **fields)], [changed])) == {"a": state}


def test_figures_with_few_digits_do_not_hide_a_loss():
    chance = random.Random(3)

    def coarse():
        return [metric(f"c{n}", *chance.choices((0.12, 0.13), k=4)) for n in range(100)]

    gate = gate_of([*coarse(), metric("a", 99, 100, 101, 102)], [*coarse(), metric("a", 69, 70, 71, 72)])
    assert [name for name, state in states(gate).items() if state == "regressed"] == ["a"]


def test_a_doubtful_figure_passes_and_the_repeats_advised_settle_it():
    before, after = (88, 95, 100, 105, 112), (80, 87, 92, 97, 104)
    gate = gate_of([metric("a", *before)], [metric("a", *after)])
    (judgement,) = gate.judgements
    assert (gate.passed, judgement.doubtful) == (True, True)
    assert f"about {judgement.more_repeats} more repeats on each side" in said(gate)
    assert 1 <= judgement.more_repeats <= 10
    assert not gate_of([metric("a", *before * 3)], [metric("a", *after * 3)]).passed


@pytest.mark.parametrize(
    ("before", "after", "better", "state", "words"),
    [
        (-10, -20, "higher", "regressed", "2.00x worse?"),
        (-20, -10, "higher", "passed", "2.00x better?"),
        (-10, -20, "lower", "passed", "2.00x better?"),
        (-1, 1, "lower", "regressed", "-1 1 worse?"),
        (1, -1, "lower", "passed", "1 -1 better?"),
        (0, 5000, "lower", "regressed", "went from 0 to 5000"),
        (0, 5000, "higher", "passed", "0 5000 better?"),
        (7, 0, "higher", "regressed", "100.0% worse"),
        (0, 0, "lower", "passed", "0 0 both 0"),
    ],
)
def test_zero_and_negative_values(before, after, better, state, words):
    gate = gate_of([metric("a", before, better=better)], [metric("a", after, better=better)])
    assert states(gate) == {"a": state}
    assert words in said(gate)
    assert "threshold alone decided 1 figure" in said(gate)


@pytest.mark.parametrize(
    ("after", "fields"),
    [
        ([], {}),
        ([metric("a", 100, unit="IOPS")], {}),
        ([metric("a", 100, better="lower")], {}),
        ([metric("a", 100, not_comparable="validation failed")], {}),
        ([metric("a", 50, at_least=True)], {}),
        ([metric("a", 100), metric("a", 1, labels={"marked": "setup-2"}, not_comparable="changed")], {}),
        (
            [metric("a", 100)],
            {
                "steps": [
                    Result("1", "stream", "a", "ok", metrics=[metric("a", 100)]),
                    Result("2", "stream", "a", "failed", repeat=2),
                    Result("3", "stream", "other", "ok", metrics=[STEADY]),
                ]
            },
        ),
    ],
)
def test_an_unjudged_figure_fails_the_gate_unless_allowed(after, fields):
    sides = [STEADY, metric("a", 100)], [STEADY, *after]
    gate = gate_of(*sides, **fields)
    assert (states(gate), gate.passed) == ({"steady": "passed", "a": "unjudged"}, False)
    assert gate_lines(gate)[-1] == "Regressions beyond 5%: unknown, with 1 unjudged"
    assert gate_of(*sides, allow_unjudged=True, **fields).passed


def test_a_gate_that_judged_nothing_cannot_be_allowed_to_pass():
    with pytest.raises(BadInput, match="nothing to judge"):
        gate_of([metric("a", 1)], [metric("a", 1, not_comparable="wrong")], allow_unjudged=True)


def test_a_figure_with_no_direction_is_unjudged_only_where_no_suite_says_that_it_is_no_score():
    for suite, expected in (("table", {"a": "unjudged"}), ("stream", {})):
        before, after = ([STEADY, metric("a", value, better=None, suite=suite)] for value in (100, 50))
        assert states(gate_of(before, after)) == {"steady": "passed", **expected}


@pytest.mark.parametrize(("system", "passes"), [(0.002, True), (0.5, False)])
def test_a_rough_time_near_zero_counts_against_the_wall_time(system, passes):
    def timed(seconds):
        same = {"suite": "command", "unit": "s", "better": "lower"}
        return [metric("wall", *[1.0] * 10, **same), metric("system", *[seconds] * 10, **same)]

    assert gate_of(timed(0.0), timed(system)).passed is passes


@pytest.mark.parametrize("now", [{}, {"b": "skip"}])
def test_a_test_that_no_longer_runs_is_unjudged(now):
    runs = [
        made_run(verdicts=[Verdict(name, verdict, suite="ltp") for name, verdict in tests.items()])
        for tests in ({"a": "pass", "b": "pass"}, {"a": "pass", **now})
    ]
    gate = run_gate(compare_runs(runs), 5)
    assert (gate.passed, gate.lost_tests) == (False, 1)


def test_an_empty_name_is_no_run():
    with pytest.raises(BadInput, match="empty"):
        find_run("")


def test_through_the_runner(user):
    """The program prints the next line of a file, and fails at a line that is no number."""
    script = "t=$(head -n 1 {here}/times); sed -i 1d {here}/times; [ $t != x ] && echo Time: $t"
    suite = install(user, LEAST.replace('"echo", "Time: {groups}.5"', f'"sh", "-c", "{script}"'))

    def measure(label, times, status=0):
        suite.with_name("times").write_text("\n".join(times.split()) + "\n")
        run_of(user, "repeat=4", f"label={label}", status=status)

    def gate(*more, status):
        return user.json("compare", "old", "new", "--fail-on-regression", "3", *more, status=status)

    measure("old", "9 10 11 12")
    measure("new", "13 14 15 16")
    slower = gate(status=1)
    assert [(each["state"], each["basis"]) for each in slower["gate"]["figures"]] == [("regressed", "test")]
    assert slower["rows"][0]["intervals"][1] == pytest.approx([13 / 12, 16 / 9])
    measure("new", "10 x 11 9", status=1)
    assert {"unjudged", "several-runs"} <= codes(gate(status=1))
    assert "same run" in user.refusal("compare", "new", "last", "--fail-on-regression", "3")
