"""What a first reader took the wrong way."""

from dataclasses import replace

from tests.support.made_runs import BOARD, made_run, metric
from wizard.host.host import UNKNOWN_HOST
from wizard.interview.interview import Interview
from wizard.model.findings import Finding
from wizard.model.results import Result
from wizard.report.advice import advice_lines
from wizard.report.choosing import choose_comparison
from wizard.report.comparison import comparison_lines
from wizard.report.document import make_document
from wizard.report.method import method_blocks
from wizard.report.options import Contents, TableOptions
from wizard.report.plots import bars
from wizard.report.reader_findings import finding_section
from wizard.report.replay import replay_blocks
from wizard.report.results import finding_blocks
from wizard.report.style import Style
from wizard.report.summary import summary_lines
from wizard.report.systems import system_blocks

STEP = Result("1", "stream", "a", "ok")


def words(lines):
    return " ".join(" ".join(lines).split())


def compared(*runs, **options):
    return words(comparison_lines(choose_comparison(runs, TableOptions()), 120, **options))


def replay(*runs):
    return words(block.text for block in replay_blocks(runs, Style()))


def answered(label, *, is_replayed=False, **more):
    given = {"suites": ["command"], "command.argv": ["sleep", "1"], **more}
    answers = dict(Interview(BOARD, given, offline=True, host=UNKNOWN_HOST).request.answers)
    return made_run(label=label, header={"answers": answers, "given": answers if is_replayed else given})


def test_a_budget_is_repeated_by_what_it_chose():
    change = {"key": "micro.milliseconds", "value": "600", "instead_of": "500", "effect": "more rounds"}
    given = {"suites": ["micro"], "budget": 8}
    fit = {"seconds": 8, "expected_seconds": 7.0, "changes": [change], "repeats": 1, "spent_seconds": 9.0}
    header = {"given": given, "answers": {**given, "micro.milliseconds": 600, "repeat": 1}, "budget": fit}
    added = Finding("repeats-added", "The repeats were raised.")
    run = made_run(header=header, steps=[replace(STEP, repeat=2)], findings=[added])
    assert replay(run).endswith("--set suites=micro --set micro.milliseconds=600 --set repeat=2")
    assert "took 9s at first" in str(list(method_blocks([run], Style())))


def test_a_replayed_run_gets_a_short_command():
    first, again = answered("a"), answered("b", is_replayed=True)
    command = replay(first).removeprefix("To repeat this run: ")
    assert replay(again) == replay(first)
    assert replay(first, again) == f"The runs a and b were made alike. To repeat one: {command}"
    other = answered("c", is_replayed=True, repeat=3)
    assert replay(first, other) == f"To repeat a: {command} To repeat c, add to that command: --set repeat=3"


def test_a_change_within_noise_has_the_sign_of_its_figure():
    def side(label, *samples):
        return made_run([metric(name, *samples, unit="s", better="lower") for name in "ab"], label)

    text = compared(side("old", 80, 95, 105, 120), side("new", 70, 84, 92, 110), unicode=True)
    assert "geometric mean -12% ~" in text
    assert "a: -12% ~ 0.88" in text
    assert "above (+) or below (-)" in text


def test_a_failure_is_put_to_its_run():
    failed = made_run(label="bad", steps=[replace(STEP, status="failed")])
    assert "bad: 1 step failed" in words(summary_lines([failed, made_run()], None, 200))
    assert "None." not in str(list(finding_section([failed], (), Style())))


def test_a_stopped_step_with_figures_is_a_measurement():
    steps = [replace(STEP, trust="disturbed"), replace(STEP, status="stopped", metrics=[metric("a", 1)])]
    assert "1 of 2 measurements" in words(summary_lines([made_run(steps=steps)], None, 200))


def test_the_worst_finding_stands_for_its_kind():
    found = [Finding("busy", f"Others used {n}% of a CPU.", effect="disturbed") for n in (23, 30, 9)]
    assert "30%" in advice_lines([made_run(findings=found)])[0]
    assert "30%" in next(finding_blocks(found, Style())).items[0]


def test_a_timed_command_is_named():
    def side(label, seconds):
        same = {"suite": "command", "unit": "s", "better": "lower"}
        figures = [metric("wall", seconds, **same), metric("system", 0.0, **same)]
        header = {"answers": {"command.argv": ["sleep", str(seconds)]}}
        return made_run(figures, label, header=header, findings=[Finding("unstable", "It varied.")])

    alone = words(summary_lines([side("a", 0.01)], None, 200))
    assert "Command (sleep 0.01): Elapsed time is 10 ms. System CPU time is 0 ms." in alone
    text = compared(side("a", 0.01), side("b", 0.05))
    assert "command sleep 0.01 sleep 0.05" in text
    assert "both 0" in text
    assert "run-findings" not in text


def test_a_chart_names_its_figures_and_has_the_digits_of_its_table():
    (chart,) = bars([metric("copy", 11.0, 11.96, 13.0), metric("add", 5.5)], Style())
    assert chart.title.startswith("copy and add, MB/s")
    assert chart.texts[11.96] == "12.0"


def test_a_kernel_that_the_tool_also_prints_differs_once():
    runs = [
        made_run([metric("a", 1)], kernel, replace(BOARD, kernel=kernel), steps=[step])
        for kernel in ("6.1", "6.6")
        for step in [replace(STEP, facts={"kernel": kernel})]
    ]
    differing = next(system_blocks(runs, choose_comparison(runs, TableOptions()), Style()))
    assert [row[0] for row in differing.table.rows] == ["kernel"]


def test_a_run_without_a_label_is_titled_by_its_board_and_its_caveat_is_said_once():
    answers = {"lmbench.subset": "development", "lmbench.detail": "summary"}
    run = made_run([metric("null_call", 1, suite="lmbench")], "", header={"answers": answers})
    assert make_document([run], Contents()).title == f"Benchmark report: {BOARD.board}"
    assert "Note on these figures: partial lmbench results." in " ".join(summary_lines([run], None, 200))
