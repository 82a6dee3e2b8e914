"""A sweep's best point, its curve and its grid."""

import random
from pathlib import Path
from statistics import median

from wizard.analysis.compare import compare_runs
from wizard.analysis.sweeps import swept_figures
from wizard.model.results import Metric
from wizard.model.run import Run, RunHeader
from wizard.report.text import result_lines
from wizard.report.writing import write_report


def sweep_run(samples, keys=("env.N",), *, labels=lambda _: {}, **fields):
    """`samples` by point, which is a tuple where there are several keys."""
    places = {place if isinstance(place, tuple) else (place,): each for place, each in samples.items()}
    answers = {f"sweep.{key}": list({place[at]: 0 for place in places}) for at, key in enumerate(keys)}
    metrics = [
        Metric(
            "rate",
            median(each),
            "op/s",
            labels={**dict(zip(keys, place)), **labels(place)},
            suite="mine",
            samples=each,
            **fields,
        )
        for place, each in places.items()
        if each
    ]
    return Run(RunHeader("1", 1, "", answers=answers), Path("run"), "complete", metrics=metrics)


def around(level, count=5):
    return [level + offset for offset in range(count)]


def standings(run):
    (figure,) = swept_figures(run, "mine")
    return list(figure.standings.values())


def text(run):
    return " ".join(" ".join(result_lines(run)).split())


def test_the_best_point_and_those_that_cannot_be_told_from_it():
    samples = {1: around(50), 2: around(100), 4: around(101)}
    assert standings(sweep_run(samples)) == ["worse", "alike", "best"]
    assert standings(sweep_run(samples, better="lower")) == ["best", "worse", "worse"]
    shown = text(sweep_run(samples))
    assert "rate by env.N" in shown and "rate 4 2" in shown and "too few" not in shown


def test_too_few_samples_and_missing_points_are_said():
    run = sweep_run({1: around(50, 3), 2: around(100, 3), 4: []})
    assert standings(run) == ["untested", "best"]
    assert "any: too few samples to tell" in text(run) and "Some points have no figure" in text(run)


def test_figures_that_are_not_valid_have_no_best():
    assert standings(sweep_run({1: around(50), 2: around(100)}, not_comparable="it failed")) == []


def test_a_point_as_good_as_any_is_seldom_ruled_out():
    chance = random.Random(1)
    runs = (sweep_run({n: [chance.gauss(100, 2) for _ in range(5)] for n in range(6)}) for _ in range(100))
    assert sum(standings(run)[0] == "worse" for run in runs) <= 8


def test_a_label_that_follows_the_point_parts_no_figure():
    run = sweep_run({1: around(50), 2: around(100)}, labels=lambda place: {"threads": place[0]})
    assert standings(run) == ["worse", "best"]


def test_two_keys_make_a_grid_and_values_stay_text(tmp_path):
    samples = {(1, "<b>"): [10], (1, "z"): [20], (2, "<b>"): [40], (2, "z"): [30]}
    run = sweep_run(samples, ("env.N", "env.M"))
    assert "1 10 20 2.00x better? 2 40 best 30 4.00x better? 3.00x better?" in text(run)
    write_report([run], tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "rate by env.M" in page and "&lt;b&gt;" in page and "<b>" not in page


def test_a_key_is_named_by_its_end_in_a_comparison():
    run = sweep_run({1: [10], 60: [20]}, ("sysctl.vm.swappiness",))
    (row,) = compare_runs([run], by="swappiness").rows
    assert [cell.metric.value for cell in row.cells] == [10, 20]


def test_two_sweeps_are_compared_point_by_point_and_a_plain_run_with_each_point():
    first, second = sweep_run({1: [10], 2: [20]}), sweep_run({2: [60], 1: [20]})
    plain = sweep_run({(): [40]}, ())
    for other, expected in ((second, {1: 20, 2: 60}), (plain, {1: 40, 2: 40})):
        rows = compare_runs([first, other]).rows
        assert {row.labels["env.N"]: row.cells[1].metric.value for row in rows} == expected
