"""The sentences that lead a report claim what the comparison supports, and no more."""

from dataclasses import replace

import pytest

from tests.support.made_runs import full_run, made_run, metric, worst_case
from wizard.model.findings import Finding
from wizard.model.results import Verdict
from wizard.report.choosing import choose_comparison
from wizard.report.options import TableOptions
from wizard.report.summary import summary_lines

STEADY = (100, 101, 102, 103, 104)


def told(*runs):
    return " ".join(" ".join(summary_lines(runs, choose_comparison(runs, TableOptions()), 200)).split())


def pair(before, after, **fields):
    return made_run([metric("triad", *before)], "old"), made_run([metric("triad", *after, **fields)], "new")


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        (STEADY, [2 * n for n in STEADY], "new did better than old beyond noise in 1 figure of 1, by 2.00x"),
        (STEADY, [n / 2 for n in STEADY], "new did worse than old beyond noise in 1 figure of 1, by 2.00x"),
        (STEADY, [n + 0.5 for n in STEADY], "The difference between old and new is within noise."),
        ([100], [200], "Against old, new came out 2.00x better (Triad). The samples are too few"),
    ],
)
def test_a_difference_is_claimed_only_beyond_noise(before, after, wanted):
    text = told(*pair(before, after))
    assert wanted in text
    assert ("beyond noise" in text) == ("beyond noise" in wanted)


@pytest.mark.parametrize(
    ("differing", "among", "is_doubted"), [(0, 7, False), (1, 7, True), (3, 7, False), (1, 6, False)]
)
def test_one_difference_among_several_figures_may_be_chance(differing, among, is_doubted):
    """Five a side give p = 0.008 at best, which survives a correction for six tests, but not for seven."""
    old = [metric(f"f{index}", *STEADY) for index in range(among)]
    new = [
        metric(f"f{index}", *(n * (2 if index < differing else 1) for n in STEADY)) for index in range(among)
    ]
    assert ("by chance alone" in told(made_run(old, "old"), made_run(new, "new"))) == is_doubted


def test_what_is_not_comparable_is_never_called_better():
    text = told(*pair(STEADY, [2 * n for n in STEADY], not_comparable="it failed"))
    assert "better" not in text
    assert "1 figure of STREAM is not comparable" in text


def test_a_claim_says_that_its_figure_was_disturbed():
    assert "from a disturbed measurement" in told(*pair(STEADY, [2 * n for n in STEADY], disturbed=True))


def test_latency_is_told_by_each_sides_worst_case():
    stock = made_run([*worst_case("idle", 31), *worst_case("cpu", 480)], "stock")
    tuned = made_run([*worst_case("idle", 40), *worst_case("cpu", 35)], "rt")
    assert "The worst case was 480 us for stock (CPU load) and 40 us for rt (idle)." in told(stock, tuned)
    assert "The worst case was 31 us for idle and 480 us for CPU load." in told(stock)


def test_one_run_gives_headline_figures_and_what_failed():
    tests = [Verdict("a", "pass", suite="ltp"), Verdict("zram01", "fail", suite="ltp")]
    missed = Finding("limit", "The limit was missed.", fails=True)
    run = made_run([metric("copy", 1), metric("triad", 7304)], verdicts=tests, findings=[missed])
    text = told(run)
    for wanted in ("Triad is 7304 MB/s.", "2 tests: 1 pass, 1 fail. Not passed: zram01.", "limit was missed"):
        assert wanted in text
    logged = replace(run, verdicts=tests[1:], header=replace(run.header, imported=True))
    assert "lists only tests that did not pass" in told(logged)


def test_changed_verdicts_and_doubts_are_told():
    text = told(full_run("old"), full_run("new", 1.1))
    for wanted in ("newly failing (1): fork13", "new: 1 step failed", "2 of 4 measurements were disturbed"):
        assert wanted in text


@pytest.mark.parametrize(
    ("samples", "wanted"), [(STEADY, "is best at stream.iterations = 2"), ([100], "too few to tell")]
)
def test_a_sweep_names_its_best_point(samples, wanted):
    points = [metric("triad", *(n * s for s in samples), labels={"stream.iterations": n}) for n in (1, 2)]
    assert wanted in told(made_run(points, header={"answers": {"sweep.stream.iterations": [1, 2]}}))
