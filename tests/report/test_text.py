import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.made_runs import full_run, latency_curve, made_run, metric
from wizard.model.findings import Finding
from wizard.model.results import Result, Table, Verdict
from wizard.report.terminal import HeadingLine, WarningLine
from wizard.report.terminal_text import cells, wrap
from wizard.report.text import metric_summary, result_lines


def words(run, **options):
    return [" ".join(line.split()) for line in result_lines(run, **options)]


def test_the_first_screen_has_stream_by_threads_with_its_spread():
    top = words(full_run())[:20]
    assert top[0] == "full: complete in 1m 23s, 1 finding"
    assert {"1 thread 4 threads", "Scale 8610 +-2.5% 34400 +-2.5%"} <= set(top)


def test_all_that_went_wrong_is_shown():
    assert {
        "4 tests: 2 pass, 1 broken, 1 skip",
        "zram01 broken no zram module",
        "! fio read: exit status 1",
        "| fio: disk full",
        "- lmbench rpc: rpcbind is not running",
        "! memlat [busy-machine]: Other programs used 40% of a CPU; stop them.",
        "Trust, by measured step: 1 disturbed, 1 clean.",
    } <= set(words(full_run()))


@pytest.mark.parametrize("width", [40, 79, 120])
@pytest.mark.parametrize("details", [False, True])
def test_it_fits_and_is_ascii(width, details):
    lines = result_lines(full_run(), width, details=details)
    assert all(line.isascii() and len(line) <= width for line in lines)
    assert "±" in "".join(result_lines(full_run(), width, unicode=True))


def test_cache_marks_stand_where_the_curve_steps_up():
    lines = result_lines(made_run(list(latency_curve())))
    marks = next(line for line in lines if "L1" in line)
    lowest = next(line for line in lines if line.strip().startswith("2 |"))
    assert marks.split() == ["L1", "L2"]
    assert marks.index("L1") == lowest.rindex("*")


def test_one_late_sample_shows_in_a_histogram():
    lines = result_lines(full_run())
    below = lines[lines.index("  CPU load: 99,724 samples") + 3]
    assert (len(below), below[-1]) == (78, ".")


def test_long_names_of_logs_move_to_a_legend():
    figures = [metric("index", n, labels={"log": f"-march=rv64gc_zba_zbb_{n}"}) for n in range(1, 4)]
    lines = words(made_run([*figures, *(replace(figure, name="other") for figure in figures)]), width=50)
    assert {"[1] [2] [3]", "index 1 2 3", "[3] -march=rv64gc_zba_zbb_3"} <= set(lines)


def test_a_suites_own_table_replaces_the_general_one_and_details_add_the_rest():
    figures = [metric("copy", 11), metric("extra", 22, detail=True)]
    run = made_run(figures, tables=[Table("Own", ["a", "b"], [["row", "33"]], suite="stream")])
    assert "row 33" in words(run)
    assert not {"copy 11", "extra 22"} & set(words(run))
    assert "extra 22" in words(run, details=True)


def test_many_findings_of_a_kind_are_counted():
    run = made_run(findings=[Finding("busy-machine", f"Busy {n}.") for n in range(20)])
    assert "! [busy-machine]: Busy 1. And 18 more of this kind." in words(run)
    assert "! [busy-machine]: Busy 19." in words(run, details=True)


LABELS = st.dictionaries(
    st.sampled_from(["variant", "load", "size", "log"]), st.text(max_size=40) | st.integers(0, 9)
)


@given(st.lists(st.tuples(st.sampled_from("abc"), LABELS), max_size=30), st.integers(60, 100))
def test_whatever_the_labels_every_figure_shows_and_no_line_overflows(cases, width):
    figures = [metric(name, 70_000 + number, labels=labels) for number, (name, labels) in enumerate(cases)]
    lines = result_lines(made_run(figures), width)
    assert all(f"{figure.value}" in "\n".join(lines) for figure in figures)
    assert all(cells(line) <= width and "\x1b" not in line and "\n" not in line for line in lines)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=9, max_size=12))
def test_any_values_can_be_plotted(values):
    curve = [metric("x", value, axis="size", labels={"size": size}) for size, value in enumerate(values)]
    assert any("*" in line for line in result_lines(made_run(curve)))


def test_a_finished_step_in_one_line():
    def summary(status="ok", **fields):
        return metric_summary(Result("1", "stream", "key", status, **fields))

    assert summary(metrics=[metric("copy", 7253.9), metric("scale", 8610.0)]) == "copy 7254, scale 8610 MB/s"
    assert summary(metrics=list(latency_curve())) == "latency 2 to 116 ns over sizes 4 KiB to 64 MiB"
    assert summary(verdicts=[Verdict("a", "pass"), Verdict("b", "fail")]) == "2 tests: 1 pass, 1 fail"
    assert summary("failed", reason="exit status 2") == "exit status 2"


def test_only_an_html_report_loads_the_template_and_chart_libraries():
    modules = "wizard.report.text, wizard.cli.compare, wizard.cli.report, wizard.cli.import_logs"
    code = f"import sys, {modules}; print(*{{'jinja2', 'textual'}} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()


def test_a_command_is_not_broken_over_lines_that_could_hold_it():
    assert wrap("State it with `benchwiz import a.log --list`.", 35) == [
        "State it with",
        "`benchwiz import a.log --list`.",
    ]
    assert max(map(len, wrap("`benchwiz import a.log --list`", 20))) <= 20


def test_headings_and_warnings_are_known_by_their_type():
    lines = result_lines(full_run(label="-- full"))
    headings = [line.strip("- ") for line in lines if isinstance(line, HeadingLine)]
    assert headings[:2] == ["STREAM", "Memory latency (memlat)"]
    assert any("busy-machine" in line for line in lines if isinstance(line, WarningLine))
