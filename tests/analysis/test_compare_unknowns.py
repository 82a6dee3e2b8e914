"""What a comparison says where it does not know, and where it is not sure."""

import random
from dataclasses import replace

import pytest

from tests.support.made_runs import BOARD, made_run, metric
from wizard.analysis.compare import compare_runs
from wizard.analysis.intervals import ratio_interval
from wizard.analysis.pooling import pool_metrics
from wizard.model.errors import BadInput
from wizard.model.machine import Machine
from wizard.model.results import Result
from wizard.model.run import BuildRecord
from wizard.report.comparison import comparison_lines
from wizard.report.writing import write_report

UNKNOWN = Machine()


def imported(*figures, label="posted", machine=UNKNOWN):
    return made_run(figures, label, machine, {"imported": True})


def copy(value, **labels):
    return metric("copy", value, labels=labels)


def ours(*counts):
    return made_run([copy(100 * count, threads=count) for count in counts], "ours")


def said(*runs, **options):
    return " ".join(" ".join(comparison_lines(compare_runs(runs, **options), 200)).split())


@pytest.mark.parametrize("key", ["threads", "block"])
def test_an_unstated_label_matches_the_only_value_with_a_note(key):
    runs = [imported(copy(50, log="a")), made_run([copy(100, **{key: 1})], "ours")]
    for ordered, ratio in ((runs, 2), (runs[::-1], 0.5)):
        comparison = compare_runs(ordered)
        assert [row.cells[1].ratio for row in comparison.rows] == [ratio]
        assert [finding.code for finding in comparison.findings] == ["label-assumed"]


@pytest.mark.parametrize(
    ("posted", "run", "command"),
    [
        ([copy(50)], ours(1, 4), "--tag N:threads=1"),
        ([copy(50, log="one"), copy(900, log="all")], ours(1), "--tag N:threads=1"),
        ([copy(900, threads=64)], ours(1), "--machine logical_cpus=N"),
        ([copy(900, threads=64)], ours(1, 4), "--machine logical_cpus=N"),
    ],
)
def test_figures_that_may_be_unlike_get_no_ratio_but_a_command(posted, run, command):
    with pytest.raises(BadInput, match=command):
        compare_runs([imported(*posted), run])
    other = metric("rate", 1, suite="other")
    text = said(imported(*posted, other), replace(run, metrics=[*run.metrics, other]))
    assert command in text
    assert text.index(command) < text.index("is better") < text.index(f" {posted[-1].value} ")
    assert text.count(" 100 ") == 1


def test_a_stated_machine_lets_all_threads_meet():
    posted = imported(copy(800, threads=64), machine=Machine(logical_cpus=64))
    shared = [row for row in compare_runs([posted, ours(1, 4)]).rows if row.is_shared]
    assert [(row.labels, row.cells[1].ratio) for row in shared] == [({"threads": "all"}, 0.5)]


def test_no_mean_spans_two_logs():
    figures = [metric(name, n, labels={"log": log}) for log, n in (("a", 1), ("b", 4)) for name in "xy"]
    comparison = compare_runs([imported(*figures), made_run([metric("x", 2), metric("y", 2)])])
    assert [mean.gains[1] for mean in comparison.means] == pytest.approx([2, 0.5])


def test_unknown_is_not_equal():
    text = said(imported(copy(1)), made_run([copy(1)]))
    assert "architecture unknown riscv64" in text
    for shown in (text, said(imported(copy(1)), imported(copy(1), label="other"))):
        assert "machine is unknown for posted" in shown
        assert "No difference" not in shown
    twin = made_run([copy(1)], "twin", replace(BOARD, hostname="lab-eight"))
    assert "host lab-seven lab-eight" in said(made_run([copy(1)]), twin)


def test_what_a_variant_changes_is_named():
    variants = [{"name": "a"}, {"name": "b", "env": {"ARENAS": "1"}, "preload": "/m.so", "objects": ["/c.o"]}]
    header = {"answers": {"variants": variants}, "builds": [BuildRecord("stream", name, {}) for name in "ab"]}
    text = said(made_run([copy(1, variant="a"), copy(2, variant="b")], header=header))
    assert "environment none ARENAS=1 stream preload none /m.so stream objects none /c.o" in text


def test_a_row_from_a_disturbed_step_is_marked():
    steps = [
        Result("1", "stream", "a", "ok", trust="clean", metrics=[metric("a", 2), metric("b", 2)]),
        Result("2", "stream", "a", "ok", trust="disturbed", metrics=[metric("a", 2)]),
    ]
    text = said(made_run(pool_metrics(steps)), made_run([metric("a", 4), metric("b", 6)], "new"))
    assert "2.00x better? * b 2 6 3.00x better? geometric" in text


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_difference_within_noise_is_neither_better_nor_worse(count):
    samples = (90, 110, 100, 95, 105)[:count]
    runs = [made_run([metric(name, *(s + more for s in samples)) for name in "ab"]) for more in (0, 5)]
    table, _, notes = said(*runs).partition("Notes")
    assert table.count(" +5% ~") == 3 and "geometric mean +5% ~" in table
    assert "x better" not in table
    assert "More repeats on each side" in notes


@pytest.mark.parametrize("counts", [(2, 2), (3, 3), (5, 5), (3, 9), (100, 60)])
def test_the_interval_holds_the_true_ratio_about_95_times_in_100(counts):
    chance, held = random.Random(1), 0
    for _ in range(400):
        base, other = ([chance.lognormvariate(0, 0.1) for _ in range(count)] for count in counts)
        low, high = ratio_interval(base, [2 * sample for sample in other])
        held += low <= 2 <= high
    assert 0.92 <= held / 400 <= 0.99


@pytest.mark.parametrize(("status", "is_partial"), [("running", True), ("stopped", True), ("failed", False)])
def test_a_report_says_that_its_run_has_not_ended(tmp_path, status, is_partial):
    write_report([made_run([copy(1)], status=status)], tmp_path / "r.md")
    assert ("only a part of its results" in (tmp_path / "r.md").read_text()) is is_partial


def copying_by(code, label):
    facts = {"copy_code": code} if code else {}
    step = Result("1", "stream", "threads-1", "ok", facts=facts)
    return made_run([copy(100), metric("triad", 100)], label, steps=[step])


@pytest.mark.parametrize(
    ("before", "after", "is_marked"),
    [("loop", "memcpy", True), (None, "memcpy", True), (None, "loop", False), ("memcpy", "memcpy", False)],
)
def test_stream_s_copy_is_comparable_only_where_it_was_the_same_code(before, after, is_marked):
    rows = compare_runs([copying_by(before, "a"), copying_by(after, "b")]).rows
    assert {row.name: bool(row.cells[1].not_comparable) for row in rows} == {
        "copy": is_marked,
        "triad": False,
    }


def test_a_log_does_not_say_how_it_copied():
    step = Result("1", "stream", "log", "ok")
    posted = replace(imported(copy(50)), steps=[step])
    assert "copy_code" in compare_runs([posted, copying_by("memcpy", "b")]).unknowns.topics


@pytest.mark.parametrize(("one", "other"), [(1, 64), (2, 64), (1, 4)])
def test_two_runs_of_ours_never_meet_across_thread_counts(one, other):
    runs = [made_run([copy(count, threads=count)], f"on-{count}") for count in (one, other)]
    with pytest.raises(BadInput, match=f"on-{one}: {one}; on-{other}: {other}.*--by threads"):
        compare_runs(runs)


def test_all_cpus_of_two_machines_meet_as_the_only_counts():
    runs = [made_run([copy(n, threads=n)], str(n), replace(BOARD, logical_cpus=n)) for n in (4, 64)]
    assert [row.cells[1].ratio for row in compare_runs(runs).rows] == [16]


def test_stated_counts_are_not_called_unknown():
    posted = imported(copy(50, threads=1, log="one"), copy(900, threads=64, log="all"))
    assert "stream threads 1, 64 1" in said(posted, ours(1))


def test_a_machine_that_is_known_in_part_is_not_called_unknown():
    text = said(imported(copy(1), machine=Machine(arch="riscv64", kernel="6.1")), made_run([copy(1)]))
    assert "board and processor are unknown for posted" in text and "machine is unknown" not in text
    assert "not compared: caches, memory" in text


@pytest.mark.parametrize(("gain", "is_warned"), [(0, True), (50, False)])
def test_a_swap_with_no_visible_effect_is_not_called_equal(gain, is_warned):
    variants = [{"name": "a"}, {"name": "b", "preload": "/m.so"}]
    header = {"answers": {"variants": variants}, "builds": [BuildRecord("stream", name, {}) for name in "ab"]}
    figures = [
        metric("copy", *range(100 + more, 105 + more), labels={"variant": name})
        for name, more in (("a", 0), ("b", gain))
    ]
    assert ("does not show that /m.so makes no" in said(made_run(figures, header=header))) == is_warned


@pytest.mark.parametrize(("copies", "meets"), [(1, True), (4, False)])
def test_a_run_of_ours_with_no_count_ran_one(copies, meets):
    other = metric("rate", 1, suite="other")
    rows = compare_runs([made_run([copy(1), other]), made_run([copy(2, copies=copies), other], "new")]).rows
    assert any(row.is_shared for row in rows if row.name == "copy") == meets


def test_one_copy_is_not_rated_against_many_where_the_count_is_an_answer():
    figures = [metric("null_call", 1, suite="lmbench")]
    runs = [made_run(figures, str(n), header={"answers": {"lmbench.copies": n}}) for n in (1, 64)]
    assert compare_runs(runs).rows[0].cells[1].not_comparable == "copies differ (1 and 64)"
