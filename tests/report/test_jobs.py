"""Reports of the kinds that people publish."""

import subprocess
from dataclasses import replace

import pytest

from tests.support.made_runs import BOARD, full_run, made_run, metric, worst_case
from wizard.analysis.compare import compare_runs
from wizard.model.budget import Change, Fit
from wizard.model.codec import to_json
from wizard.model.findings import UNSTABLE, Finding
from wizard.model.results import Result
from wizard.report.comparison import comparison_lines
from wizard.report.text import result_lines
from wizard.report.writing import write_report


@pytest.fixture
def report(tmp_path):
    def write(*runs, **options):
        write_report(runs, tmp_path / "r.md", **options)
        return "\n".join(" ".join(line.split()) for line in (tmp_path / "r.md").read_text().splitlines())

    return write


def latencies(worst, **labels):
    figures = [*worst_case("idle", worst), *worst_case("cpu", 2 * worst)]
    return [replace(each, labels={**each.labels, **labels}) for each in figures]


def test_each_board_is_set_against_itself(report):
    runs = [
        made_run(latencies(worst), f"{board}-{kernel}", replace(BOARD, board=board))
        for board, worsts in (("pi", (100, 50)), ("d1", (900, 30)))
        for kernel, worst in zip(("stock", "rt"), worsts)
    ]
    text = report(*runs)
    assert "| d1-rt against d1-stock | 30.0x better? | 30.0x better? |" in text
    assert "Against pi-stock, pi-rt ranged from 2.00x better" in text
    assert "against itself" not in report(*runs[:3])


def test_boards_with_boots_are_compared_by_boot_and_one_board_by_run(report):
    figures = [*latencies(100, boot="stock"), *latencies(25, boot="rt")]
    text = report(*(made_run(figures, name, replace(BOARD, board=name)) for name in ("pi", "d1")))
    assert text.count("| rt against stock | 4.00x better? | 4.00x better? |") == 2
    assert "as a multiple of idle, d1" in text
    assert "new is compared with old." in report(made_run(figures, "old"), made_run(figures, "new"))


def test_logs_that_pair_up_in_order_are_both_named(report):
    def run(compiler):
        return made_run([metric("a", 1, labels={"log": f"{compiler} -O{n}"}) for n in "23"], compiler)

    assert "gcc / clang -O3" in report(run("gcc"), run("clang"))


def test_the_direction_is_said_once_above_the_tables(report):
    text = report(made_run(latencies(100), "a"), made_run(latencies(50), "b"))
    prose = [line for line in text.splitlines() if not line.startswith("![")]
    assert sum("lower is better" in line.lower() for line in prose) == 1
    assert "rate" not in text


@pytest.mark.parametrize(
    ("language", "wanted"),
    [("en", "fio.seconds is 3s instead of 30s: the rates scatter more."), ("zh", "3s：速率的波动更大。")],
)
def test_the_method_tells_of_a_budget_and_of_measuring_again(report, language, wanted):
    fit = Fit(60, 50, [Change("fio.seconds", "3s", "30s", "the rates scatter more", "precision")])
    again = Finding("measured-again", "Once more.", severity="note")
    run = made_run([metric("triad", 1)], header={"budget": to_json(fit)}, findings=[again])
    rest, _, method = report(run, language=language).rpartition("\n## ")
    assert wanted in method
    assert "Once more" in method and "Once more" not in rest


@pytest.mark.parametrize("start", ["A=1 B=2 sh -c 'echo $A $B $0'", "echo " + "-option " * 8 + "x"])
def test_commands_that_are_shortened_still_do_the_same(report, start):
    commands = [f"{start} {number}" for number in range(7)]
    steps = [Result(command, "stream", "k", "ok", command=command) for command in commands]
    script = report(made_run([metric("triad", 1)], steps=steps)).split("```sh\n")[1].split("```")[0]
    short, long = (subprocess.check_output(["sh", "-c", text]) for text in (script, "\n".join(commands)))
    assert short == long
    assert len(script) < len("\n".join(commands))


def test_many_curves_are_told_by_their_largest_size():
    def run(label):
        sizes = [{"size": 16 << shift} for shift in range(6)]
        return made_run(
            [metric(f"n{n}", 1, labels=at, axis="size") for n in range(20) for at in sizes], label
        )

    comparison = compare_runs([run("a"), run("b")])
    short, whole = (" ".join(comparison_lines(comparison, details=each)) for each in (False, True))
    assert "Only the largest size" in short and "512 B" in short and "64 B" not in short
    assert "64 B" in whole


def test_a_terminal_leads_with_the_answer_where_there_are_sides():
    assert "STREAM: " in comparison_lines(compare_runs([full_run("a"), full_run("b", 2)]))[2]
    assert "The worst case was" in result_lines(made_run(latencies(100)))[3]
    assert result_lines(made_run([metric("triad", 1)]))[3].startswith("-- STREAM")


def test_a_terminal_names_the_figure_of_a_finding():
    found = UNSTABLE(figure="triad (threads 2, load idle)", spread=0.2, count=4, suite="stream")
    assert "Triad (2 threads) varied" in " ".join(
        result_lines(made_run([metric("triad", 1)], findings=[found]))
    )
