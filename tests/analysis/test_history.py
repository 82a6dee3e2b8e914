"""Changes of level over many runs, and what is said where that is in doubt."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.made_runs import BOARD, made_run, metric
from tests.support.recorded_runs import recorded_run
from wizard.analysis.history import history_of
from wizard.analysis.history_levels import Levels
from wizard.model.errors import BadInput
from wizard.model.results import Result
from wizard.model.run import SuiteRecord
from wizard.report.history_page import history_html
from wizard.report.history_text import history_lines
from wizard.values import replace


def noisy(*levels, seed=1, scatter=0.01):
    """Each level is a value and a count."""
    chance = random.Random(seed)
    return [value * chance.gauss(1, scatter) for value, count in levels for _ in range(count)]


def runs_of(values, **fields):
    return [made_run([metric("triad", value, **fields)], f"n{number}") for number, value in enumerate(values)]


def steps_of(history):
    return [point.run for point in history.change_points]


def text_of(history, **options):
    return " ".join(" ".join(history_lines(history, **options)).split())


def codes(history):
    return {finding.code for finding in history.findings}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (noisy((100, 30)), []),
        (noisy((100, 17), (92, 13)), [17]),
        (noisy((100, 27), (80, 3)), [27]),
        (noisy((100, 10), (90, 8), (100, 12)), [10, 18]),
        (noisy((100, 10), (110, 10), (125, 10)), [10, 20]),
        (noisy((100, 8), (50, 1), (100, 11), (110, 10)), [20]),
        (noisy((100, 15), (50, 2), (100, 13)), []),
        (noisy((100, 15), (110, 13), (300, 2)), [15]),
        (noisy((100, 500), (105, 495), (90, 5)), [500, 995]),
        (noisy((-100, 10), (50, 10)), [10]),
        ([100] * 5 + [80] * 5, [5]),
        ([0] * 10 + [4] * 10, [10]),
        ([5] * 4 + [6] * 2 + [5] * 9 + [6, 5, 6, 6, 6], []),
        ([7] * 30, []),
    ],
    ids=range(14),
)
def test_where_the_level_changes(values, expected):
    assert Levels(values).changes(0.05) == expected


def test_many_figures_bring_no_more_false_alarms():
    alarms = 0
    for trial in range(40):
        figures = [noisy((100, 20), seed=f"{trial} {number}", scatter=0.02) for number in range(25)]
        runs = [
            made_run([metric(f"f{place}", value) for place, value in enumerate(values)])
            for values in zip(*figures)
        ]
        alarms += bool(history_of(runs).change_points)
    assert alarms <= 2


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=14))
def test_any_values_can_be_drawn(values):
    history = history_of(runs_of(values))
    assert "triad" in text_of(history)
    assert '"nan"' not in history_html(history, "title")


def test_a_change_has_its_size_and_what_differed_there(tmp_path):
    runs = []
    for number, value in enumerate(noisy((100, 8), (80, 8))):
        facts = {
            "huge pages": {"transparent huge pages": "always" if number < 8 else "never"},
            "sysctls": {"vm.swappiness": "60" if number < 9 else "1"},
        }
        runs.append(recorded_run(tmp_path, f"n{number}", [metric("triad", value)], facts))
    history = history_of(runs)
    ((figure, step),) = history.change_points[0].steps
    assert step.ratio == pytest.approx(0.8, abs=0.02) and figure.is_worse(step)
    text = text_of(history)
    assert "Change at n8" in text and "transparent huge pages always never" in text
    assert "One run later changed: sysctl.vm.swappiness" in text


def test_a_change_of_answers_is_named_and_a_missing_record_is_unknown():
    step = Result("1", "stream", "k", "ok")
    runs = [
        replace(run, steps=[step], header=replace(run.header, answers={"stream.array_size": 1 + number // 8}))
        for number, run in enumerate(runs_of(noisy((100, 8), (80, 8))))
    ]
    text = text_of(history_of(runs))
    assert "stream array_size 1 2" in text and "The answers or the program of stream changed here" in text
    assert "No system was recorded for n7 and n8" in text and "Nothing that is recorded differs" not in text


def test_too_few_runs_are_not_called_steady():
    history = history_of(runs_of([100, 100, 50, 50, 50]))
    assert codes(history) == {"too-few-runs"} and "is unknown" in text_of(history)


def test_the_last_two_runs_and_a_drift_are_only_suspected():
    for values, kind in ((noisy((100, 20), (70, 2)), "departure"), (range(100, 130), "drift")):
        history = history_of(runs_of(values))
        assert history.figures[0].suspicion.kind == kind and not history.change_points


def test_a_change_under_the_least_is_passed_over():
    runs = runs_of(noisy((1000, 10), (1005, 10), scatter=0.0001))
    assert steps_of(history_of(runs)) == [] and steps_of(history_of(runs, least_percent=0)) == [10]


@pytest.mark.parametrize(
    ("doubt", "of_metric", "of_run"),
    [
        ("disturbed", {"disturbed": True}, {}),
        ("invalid", {"not_comparable": "validation failed"}, {}),
        ("lower bound", {"at_least": True}, {}),
        ("unfinished", {}, {"status": "stopped"}),
        ("failed", {}, {"status": "failed", "steps": [Result("1", "stream", "k", "failed")]}),
    ],
)
def test_doubtful_values_make_no_change(doubt, of_metric, of_run):
    bad = [made_run([metric("triad", value, **of_metric)], **of_run) for value in noisy((50, 5))]
    runs = [*runs_of(noisy((100, 10))), *bad]
    history = history_of(runs)
    assert history.figures[0].series.points[-1].doubt == doubt
    assert not history.change_points and codes(history) == {"values-left-out"}
    assert "?????" in text_of(history)
    assert steps_of(history_of(runs, with_disturbed=True)) == ([10] if doubt == "disturbed" else [])


def test_units_are_converted_or_kept_apart():
    runs = [*runs_of(noisy((2, 8)), unit="GB/s"), *runs_of(noisy((2000, 8))), *runs_of([3], unit="points")]
    history = history_of(runs)
    assert [len(figure.counted) for figure in history.figures] == [1, 16]
    assert not history.change_points and "not-comparable" in codes(history)


def test_another_version_of_a_bound_tool_is_kept_apart():
    runs = []
    for number, run in enumerate(runs_of(noisy((100, 8), (400, 8)))):
        step = Result("1", "stream", "k", "ok", facts={"version": "1.1" if number < 8 else "3.0"})
        header = replace(run.header, suites=[SuiteRecord("stream", version_bound=True)])
        runs.append(replace(run, steps=[step], header=header))
    assert steps_of(history_of(runs)) == [] and "versions differ (1.1 and 3.0)" in text_of(history_of(runs))
    assert steps_of(history_of(runs, across_versions=True)) == [8]


def test_a_log_and_a_run_are_one_series_but_thread_counts_are_not():
    logs = [made_run([metric("triad", 9, labels={"log": f"day{day}", "threads": 1})]) for day in range(3)]
    own = [made_run([metric("triad", 9, labels={"load": "idle", "threads": count}) for count in (1, 4)])]
    assert [len(figure.counted) for figure in history_of([*logs, *own]).figures] == [4, 1]


def test_other_machines_and_lost_figures_are_named():
    runs = [*runs_of([1, 2]), made_run([metric("copy", 3)], machine=replace(BOARD, board="Another"))]
    assert {"unlike-machines", "not-in-newest-run"} <= codes(history_of(runs))
    with pytest.raises(BadInput, match="no figure"):
        history_of([made_run()])


@pytest.mark.parametrize("count", [12, 400])
def test_sparklines_fit_a_plain_terminal(count):
    runs = runs_of(noisy((100, count // 2), (150, count // 2)))
    runs = [replace(run, metrics=[*run.metrics, metric("long name " * 9, 1e9)]) for run in runs]
    lines = history_lines(history_of(runs), 79)
    assert all(line.isascii() and len(line) <= 79 for line in lines)
    assert "___/^^^" in next(line for line in lines if line.startswith("  triad"))


def test_users_text_stays_text():
    name = "<script>\x1b[2J\n"
    history = history_of([made_run([metric(name, 1, unit="<i>")], f"{name}{day}") for day in range(7)])
    page = history_html(history, name)
    assert "<script" not in page and "<i>" not in page and "&lt;script&gt;" in page and "://" not in page
    assert all(line.isprintable() for line in history_lines(history))
