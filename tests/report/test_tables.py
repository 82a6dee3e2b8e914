"""Tables of figures: loads as columns, digits, verdict words, and ratios that need no asking."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.made_runs import BOARD, made_run, metric
from tests.support.user import TINY_STREAM
from wizard.analysis.compare import compare_runs
from wizard.analysis.compare_sides import run_names
from wizard.analysis.conclude import conclude
from wizard.analysis.pooling import pool_metrics
from wizard.model.errors import BadInput
from wizard.model.findings import Finding
from wizard.model.results import Result, Table, Verdict
from wizard.report.blocks import Bars
from wizard.report.comparison import comparison_blocks, comparison_lines
from wizard.report.heads import short_heads
from wizard.report.results import suite_blocks
from wizard.report.style import Style
from wizard.report.terminal_table import table_lines
from wizard.report.text import result_lines

LOADS = ("idle", "cpu", "memory", "io", "network")
TIME = {"unit": "ns", "better": "lower"}


def squeezed(lines):
    return [" ".join(line.split()) for line in lines]


def results(run, **options):
    return squeezed(result_lines(run, **options))


def compared(*runs, details=False, **options):
    return squeezed(comparison_lines(compare_runs(runs, **options), details=details))


def latency_step(load, worst, trust="clean", flaw=None, **cell):
    cell = {**cell, "load": load}
    labels = {**cell, **({"marked": "toggled"} if flaw else {})}
    same = {"suite": "cyclictest", "unit": "us", "better": "lower", "not_comparable": flaw}
    metrics = [
        metric("max", worst, pool="max", labels=labels, **same),
        metric("avg", 135.79, labels=labels, **same),
        metric("min", 2, pool="min", labels=labels, **same),
        *(metric("max", 7, pool="max", labels={**labels, "cpu": n}, detail=True, **same) for n in (0, 1)),
    ]
    return Result(load, "cyclictest", "a", "ok", cell=cell, labels=cell, trust=trust, metrics=metrics)


def latency_run(label, steps):
    conclusions = conclude(made_run().header, steps)
    assert not conclusions.findings
    metrics = pool_metrics([*steps, *conclusions.derived])
    return made_run(metrics, label, steps=steps, tables=conclusions.tables)


def under_loads(label, *worsts, disturbed=""):
    trust = {disturbed: "disturbed"}
    return latency_run(label, [latency_step(k, n, trust.get(k, "clean")) for k, n in zip(LOADS, worsts)])


def test_two_kernels_under_five_loads_fit_80_columns_with_a_column_for_each_load():
    runs = (
        under_loads("stock", 100, 32819, 900, 400, 110),
        under_loads("rt", 10, 20, 30, 40, 11, disturbed="io"),
    )
    lines = compared(*runs)
    assert lines.count("idle CPU load memory load I/O load network load") == 2
    assert {"stock 100 32819 900 400 110", "rt 10 20 30 40 11"} <= set(lines)
    at = lines.index("rt against stock 10.0x 1641x 30.0x 10.0x 10.0x")
    assert lines[at + 1] == "better? better? better? better? * better?"
    assert {"stock 328x 9.00x 4.00x 1.10x", "rt 2.00x 3.00x 4.00x * 1.10x"} <= set(lines)
    assert (
        lines[at + 2].startswith("Here, 2x better means half")
        and sum("A * means" in line for line in lines) == 1
    )
    assert not any(word in line for line in lines for word in ("CPU 0", "over_idle", "geometric"))
    assert "CPU 0" in " ".join(compared(*runs, details=True))
    assert "stock 2 2 2 2 2" in compared(*runs, only=["max", "avg", "min"])


def test_one_run_has_its_loads_as_columns_and_the_digits_of_a_comparison():
    run = under_loads("rt", 10, 25, disturbed="idle")
    lines = results(run)
    assert "idle CPU load" in lines
    for ending in (" 135.8 135.8", " 10 25", " - 2.50x *"):
        assert any(line.endswith(ending) for line in lines)
    assert "rt 135.8 135.8" in compared(run, under_loads("other", 1, 2))
    assert "each CPU" not in " ".join(lines) and "each CPU" in " ".join(results(run, details=True))


def test_a_window_in_which_a_load_was_switched_is_told_of_and_is_no_column():
    steps = [
        latency_step("idle", 800),
        latency_step("cpu", 4170, flaw="it was switched"),
        latency_step("cpu", 1518),
    ]
    run = latency_run("live", steps)
    assert "idle CPU load" in results(run)
    assert "leaves out a measurement that reached 4170 us (cpu): it was switched." in " ".join(results(run))
    assert "Samples of live (CPU load) are set apart" in " ".join(compared(under_loads("other", 1, 2), run))


def test_boots_under_loads_show_their_ratios_in_place_of_the_suites_table():
    cases = (("old", "idle", 50), ("old", "cpu", 500), ("new", "idle", 25), ("new", "cpu", 50))
    lines = results(
        latency_run("boots", [latency_step(load, worst, boot=boot) for boot, load, worst in cases])
    )
    assert {"new against old 2.00x better? 10.0x better?", "old 10.0x"} <= set(lines)
    assert "Wake-up" not in " ".join(lines)


@pytest.mark.parametrize(("key", "sides"), [("variant", ("o2", "o3")), ("load", ("idle", "cpu"))])
def test_a_run_with_sides_shows_each_figure_once_with_its_ratio(key, sides):
    figures = [
        metric(name, rate, labels={key: side}) for name in "ab" for side, rate in zip(sides, (111, 222))
    ]
    lines = results(made_run([*figures, metric("lone", 333, labels={key: sides[1]})]))
    assert {"a 111 222 2.00x better?", "lone - 333 -"} <= set(lines)
    assert " ".join(lines).count("111") == 2


def test_a_headless_run_under_loads_names_idle_and_ends_with_ratios(user):
    said = user.run("--answers", user.file(TINY_STREAM), "--set", "loads=idle,cpu").stdout
    assert "(idle);" in said and "(cpu);" in said
    assert "idle CPU load ratio" in squeezed(said.splitlines())


def test_a_plain_run_loads_no_statistics(user):
    user.json("--answers", user.file(TINY_STREAM))
    code = (
        "import sys; from wizard.cli.main import main; main(['show']); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=user.home)
    assert "MB/s" in done.stdout or "GB/s" in done.stdout
    assert not {"statistics", "wizard.analysis.compare"} & set(done.stderr.split())


@pytest.mark.parametrize(
    ("unit", "samples", "shown"),
    [
        ("ns", [[4184.9025]], ["4185 ns"]),
        ("ns", [[4000.0, 4184.9025, 4300.0]], ["4180 ±3.6% ns"]),
        ("ns", [[36358.369], [9000.0]], ["36.36 us", "9 us"]),
        ("s", [[0.00123456]], ["1.235 ms"]),
        ("kB/s", [[8213.4], [1108558.0]], ["8.213 MB/s", "1109 MB/s"]),
        ("lps", [[462020000.0], [5715882.0]], ["462.0 million lps", "5.716 million lps"]),
        ("us", [[0.61], [13.2]], ["0.61 us", "13.2 us"]),
        ("MIPS", [[104840]], ["104840 MIPS"]),
    ],
)
def test_digits_and_units(unit, samples, shown):
    scaled = Style().rescaled([metric("a", *each, unit=unit) for each in samples])
    assert [f"{cell} {each.unit}" for cell, each in zip(Style().cells(scaled), scaled)] == shown


def test_long_names_and_values_and_ratios_stay_in_one_table(monkeypatch):
    monkeypatch.setattr(Style, "figure_name", lambda self, name: "Creating and joining a long thread")
    figures = [
        metric("create", *(level + n for n in range(4)), labels={"variant": side, "yielders": count}, **TIME)
        for count in (5, 50)
        for side, level in (("o2", 100.0), ("o3", 200.0))
    ]
    lines = results(made_run(figures))
    assert sum(line.endswith("102 +-1.5% 202 +-0.7% 1.99x worse") for line in lines) == 2
    assert "yielders 50" in lines
    assert "[create]" in " ".join(results(made_run(figures), details=True, width=140))


def test_a_number_stays_by_its_word():
    table = Table("", ["", "value"], [["aes-128-gcm with a long caption 16 B", "1"]])
    for width in range(26, 46):
        assert any("16 B" in line for line in table_lines(table, width, "-"))


def test_alike_heads_keep_what_tells_them_apart():
    flags = ["cc -mcpu=a8 -mfpu=neon -ffast-math -O3", "cc -mcpu=a8 -O2"]
    assert short_heads(flags) == ("cc -mcpu=a8", ["neon -ffast-math -O3", "-O2"])
    flags = ["long-name-of-a-compiler -march=x", "long-name-of-a-compiler -mtune=x"]
    assert short_heads(flags)[1] == ["-march=x", "-mtune=x"]


@pytest.mark.parametrize("odd", [{"pool": "max"}, {"not_comparable": "wrong"}, {"unit": "IOPS"}])
def test_no_mean_of_unlike_things(odd):
    def run(label, rate, **fields):
        return made_run([metric("a", rate), metric("b", rate), metric("c", rate, **fields)], label)

    assert "geometric mean 2.00x better?" in compared(run("x", 1), run("y", 2))
    assert "geometric" not in " ".join(compared(run("x", 1, **odd), run("y", 2, **odd)))


def test_a_figure_with_no_direction_is_a_detail():
    runs = [made_run([metric("a", n), metric("count", n, better=None)], str(n)) for n in (4, 1)]
    assert "below" not in " ".join(compared(*runs))
    assert "count 4 1 4.00x below" in compared(*runs, details=True)


def test_tests_get_a_table_only_where_verdicts_differ():
    plain, tested = (
        made_run([metric("a", 1)], "plain"),
        made_run([metric("a", 1)], verdicts=[Verdict("t", "pass", suite="stream")]),
    )
    assert "verdicts" not in " ".join(compared(plain, tested) + compared(tested, tested))
    assert "No stream tests were run in plain." in compared(plain, tested)


def test_unlike_thread_counts_are_warned_of():
    runs = [
        made_run(
            [metric("a", n, labels={"threads": n}) for n in (1, cpus)],
            label,
            replace(BOARD, logical_cpus=cpus),
        )
        for label, cpus in (("big", 64), ("small", 2))
    ]
    assert "Unlike counts are compared: 64 threads in big, 2 threads in small." in compared(*runs)


def test_two_runs_with_one_label_get_their_numbers():
    def run(number):
        made = made_run([metric("a", number)], "flags")
        return replace(
            made, header=replace(made.header, id=f"{number}-x", sequence=number), path=Path(f"{number}-x")
        )

    assert run_names([run(6), run(7)]) == ["flags #6", "flags #7"]
    assert compare_runs([run(6), run(7)], baseline="7-x").sides[0].name == "flags #7"
    with pytest.raises(BadInput, match=r"takes keys: stream\.a"):
        compare_runs([run(6), run(7)], only=["Some long name"])


def test_findings_fold_by_kind_and_name_their_loads():
    busy = [Finding("busy-machine", f"Busy {n}.", suite="stream", effect="disturbed") for n in range(3)]
    steps = [
        Result(load, "stream", "a", "ok", cell={"load": load}, findings=found)
        for load, found in (("idle", busy[:2]), ("cpu", ()), ("io", busy[2:]))
    ]
    lines = results(made_run(steps=steps, findings=busy))
    assert "! stream (idle; I/O load) [busy-machine]: Busy 0. And 2 more of this kind." in lines


def test_only_a_modern_terminal_gets_bars():
    runs = [made_run([metric("a", n), metric("b", n, disturbed=True, **TIME)], str(n)) for n in (1, 4)]
    (bars,) = (b for b in comparison_blocks(compare_runs(runs), Style(charts=True)) if isinstance(b, Bars))
    assert dict(zip(bars.rows, (cell[0] for cell in bars.series[""]))) == {
        "1": 1,
        "a: 4.00x better?": 4,
        "b: 4.00x worse? *": 4,
    }
    run = made_run([metric("a", 1), metric("b", 2)])
    for charts in (False, True):
        assert any(isinstance(b, Bars) for b in suite_blocks(run, "stream", Style(charts=charts))) is charts
