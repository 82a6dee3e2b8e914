from dataclasses import replace

import pytest

from tests.support import sample_logs as logs
from tests.support.made_runs import BOARD, full_run, made_run, metric, worst_case
from wizard.analysis.compare import comparable_labels, compare_runs
from wizard.analysis.compare_document import comparison_document
from wizard.analysis.compare_gate import run_gate
from wizard.model.errors import BadInput
from wizard.model.results import Result, Verdict
from wizard.model.run import BuildRecord
from wizard.report.comparison import comparison_lines

LATENCY = {"unit": "us", "better": "lower"}


def compared(*sides, **options):
    runs = [made_run(metrics, f"run{number}") for number, metrics in enumerate(sides)]
    return compare_runs(runs, **options)


def rows(*sides, **options):
    return comparison_document(compared(*sides, **options))["rows"]


def shown(comparison, **options):
    return [" ".join(line.split()) for line in comparison_lines(comparison, **options)]


def regressions(comparison, percent=5):
    findings = run_gate(comparison, percent).comparison.findings
    return [finding.message for finding in findings if finding.fails]


def test_ratios_are_values_over_the_baseline_and_the_mean_knows_the_direction():
    comparison = compared(
        [metric("copy", 100), metric("wait", 8, **LATENCY)],
        [metric("copy", 200), metric("wait", 1, **LATENCY)],
    )
    document = comparison_document(comparison)
    assert [row["ratios"] for row in document["rows"]] == [[1, 2], [1, 0.125]]
    assert [row["significant"] for row in document["rows"]] == [[None, None]] * 2
    assert document["geometric_means"][0]["gains"] == pytest.approx([1, 4])
    assert "wait us 8 1 8.00x better?" in shown(comparison)
    assert "wait us 8 1 0.12x" in shown(comparison, ratios=True)


@pytest.mark.parametrize(
    ("fields", "words"),
    [({}, "4.00x worse?"), (LATENCY, "4.00x better?"), ({"better": None}, "4.00x below")],
)
def test_a_factor_is_never_under_one(fields, words):
    assert f"a 8 2 {words}" in shown(compared([metric("a", 8, **fields)], [metric("a", 2, **fields)]))


def test_one_sided_rows_fold_into_a_line():
    comparison = compared([metric(name, 1) for name in "abc"], [metric("a", 2)])
    assert "b 1" not in shown(comparison)
    assert "left out: 2 in run0 (stream)" in " ".join(shown(comparison))
    assert "b 1" in shown(comparison, details=True)


def test_a_section_with_one_log_has_no_table_and_the_sides_are_said_to_differ():
    places = (("linux", "o2"), ("linux", "o3"), ("lonely", "only"))
    figures = [metric("index", 1, labels={"section": section, "log": log}) for section, log in places]
    text = " ".join(shown(compared(figures, by="log")))
    assert "lonely" not in text
    assert "The sides differ by log" in text


def test_the_worst_case_leads_a_comparison_of_latencies():
    latency = {**LATENCY, "suite": "cyclictest"}
    figures = [
        metric(name, value, labels={"load": load}, pool="max" if name == "max" else "median", **latency)
        for load, worst in (("idle", 20), ("cpu", 40))
        for name, value in (("max", worst), ("avg", 5), ("min", 2))
    ]
    comparison = compared([*figures, metric("max_over_idle", 2, labels={"load": "cpu"}, **latency)])
    assert [row.name for row in comparison.rows] == ["max", "avg", "min"]
    assert comparison.means[0].gains == pytest.approx([1, 0.5])
    assert "Maximum latency 20 40 2.00x worse?" in shown(comparison)


@pytest.mark.parametrize(
    ("second", "significant", "mark"),
    [
        ((5, 6, 7), None, "x better?"),
        ((5, 6, 7, 8), True, "x better"),
        ((1.5, 2.5, 3.5, 4.5), False, "+20% ~"),
    ],
)
def test_significance_needs_four_a_side(second, significant, mark):
    comparison = compared([metric("copy", *(1, 2, 3, 4)[: len(second)])], [metric("copy", *second)])
    assert comparison.rows[0].cells[1].significant is significant
    assert any(f"{mark} " in line and line.startswith("Copy") for line in shown(comparison))


def test_a_zero_baseline_and_a_missing_figure_have_no_ratio():
    found = rows([metric("a", 0), metric("b", 1)], [metric("a", 2), metric("c", 1)])
    assert [(row["values"], row["ratios"][1]) for row in found] == [
        ([0, 2], None),
        ([1, None], None),
        ([None, 1], None),
    ]


def test_what_differs_comes_first():
    def run(label, kernel, flags, size):
        build = BuildRecord("stream", "default", {"kind": "builtin"}, compiler="gcc 12", cflags=flags)
        header = {"builds": [build], "answers": {"label": label, "stream.array_size": size}}
        return made_run([metric("copy", 1)], label, replace(BOARD, kernel=kernel), header)

    comparison = compare_runs([run("a", "6.1", "-O2", 10), run("b", "6.6", "-O3", 20)])
    assert [difference.topic for difference in comparison.differences] == ["kernel", "flags", "array_size"]
    lines = shown(comparison)
    assert lines.index("kernel 6.1 6.6") < lines.index("Copy 1 1 1.00x")


@pytest.mark.parametrize(
    "flaw", [{"not_comparable": "validation failed"}, {"at_least": True}, {"unit": "IOPS"}]
)
def test_rows_that_are_not_comparable_are_marked_and_left_out_of_the_mean(flaw):
    comparison = compared([metric("a", 1), metric("b", 1)], [metric("a", 9, **flaw), metric("b", 2)])
    assert comparison.means[0].gains[1] == 2
    assert comparison.findings[0].code == "not-comparable"
    assert any(line.startswith("a ") and line.endswith("!") for line in shown(comparison))


def test_time_units_are_converted():
    assert rows([metric("a", 2, **LATENCY)], [metric("a", 3000, unit="ns", better="lower")])[0]["values"] == [
        2,
        3,
    ]


def test_some_tools_compare_within_one_version_only():
    runs = [
        made_run(
            [metric("total", 1, suite="7zip")],
            steps=[Result("1", "7zip", "b", "ok", facts={"version": version})],
        )
        for version in ("16.02", "23.01")
    ]
    assert "16.02 and 23.01" in compare_runs(runs).rows[0].cells[1].not_comparable
    assert compare_runs(runs, across_versions=True).rows[0].cells[1].gain == 1
    with pytest.raises(BadInput, match="nothing to judge"):
        run_gate(compare_runs(runs), 5)


def test_an_import_meets_a_live_run():
    live = [
        metric("copy", n, labels={"variant": "default", "load": load, "code": "x"})
        for n, load in ((4, "idle"), (3, "cpu"))
    ]
    found = rows([metric("copy", 2, labels={"log": "old"})], live)
    assert [(row["labels"], row["values"]) for row in found] == [
        ({"load": "idle"}, [2, 4]),
        ({"load": "cpu"}, [None, 3]),
    ]


def test_one_baseline_serves_every_variant_and_logs_pair_up_in_order():
    def several(key, **values):
        return [metric("copy", value, labels={key: name}) for name, value in values.items()]

    found = rows(several("variant", default=1), several("variant", o2=2, o3=3))
    assert [row["values"] for row in found] == [[1, 2], [1, 3]]
    found = rows(several("log", a=1, b=2), several("log", c=3, d=4))
    assert [row["values"] for row in found] == [[1, 3], [2, 4]]


def test_all_threads_of_one_machine_meet_all_of_another():
    runs = [
        made_run(
            [metric("copy", n, labels={"threads": n}) for n in (1, cpus)],
            str(cpus),
            replace(BOARD, logical_cpus=cpus),
        )
        for cpus in (4, 64)
    ]
    assert [(r.labels["threads"], r.cells[1].ratio) for r in compare_runs(runs).rows] == [(1, 1), ("all", 16)]


KERNELS = [
    made_run(
        [m for load, worst in zip(("cpu", "idle", "io"), worsts) for m in worst_case(load, worst)], label
    )
    for label, worsts in (("rt", (30, 20, 40)), ("stock", (30_000, 200, 800)))
]


def test_kernel_against_kernel_per_load():
    assert "stock against rt 10.0x worse? 1000x worse? 20.0x worse?" in shown(
        compare_runs(KERNELS, only=["max"])
    )


def test_each_load_against_idle():
    lines = shown(compare_runs(KERNELS, by="loads", only=["cyclictest.max"]))
    at = lines.index("Maximum latency, stock 200 30000 800")
    assert lines[at + 1] == "ratio 150x worse? 4.00x worse?"


def test_one_run_is_compared_by_what_varies():
    assert comparable_labels(full_run()) == ["load", "threads"]
    assert [side.name for side in compare_runs(KERNELS[:1], baseline="io").sides] == ["io", "idle", "cpu"]
    assert compare_runs([full_run()], by="threads").rows[0].cells[1].ratio == pytest.approx(4)


def test_flags_by_system_give_a_table_per_system():
    figures = [
        metric("index", value, labels={"section": system, "log": f"{system}-gcc {flags}"})
        for system, values in (("linux", (4, 5)), ("rtos", (2, 1)))
        for flags, value in zip(("-O2", "-O3"), values)
    ]
    assert [[r for r in row["ratios"] if r] for row in rows(figures, by="log")] == [[1, 1.25], [1, 0.5]]


@pytest.mark.parametrize(
    ("runs", "options", "cause"),
    [
        ([made_run([metric("a", 1)])], {}, "name a second run"),
        ([made_run([metric("a", 1)]), KERNELS[0]], {}, "made has stream; rt has cyclictest"),
        (KERNELS, {"by": "lod"}, "did you mean load"),
        (KERNELS, {"only": ["mux"]}, "did you mean max"),
        (KERNELS, {"baseline": "other"}, "one of rt, stock"),
    ],
)
def test_refusals(runs, options, cause):
    with pytest.raises(BadInput, match=cause):
        compare_runs(runs, **options)


def test_newly_failing_and_newly_passing():
    def tested(**verdicts):
        return made_run(verdicts=[Verdict(name, verdict, suite="ltp") for name, verdict in verdicts.items()])

    comparison = compare_runs(
        [tested(a="fail", b="pass", c="fail", d="fail"), tested(a="pass", b="crash", c="fail", e="pass")]
    )
    changes = {test.name: test.changes[1] for test in comparison.verdict_changes}
    assert changes == {"b": "newly failing", "a": "newly passing", "d": "failed, now not listed"}
    assert len(regressions(comparison)) == 1


@pytest.mark.parametrize(
    ("before", "after", "fields", "fails"),
    [
        ((100,), (94,), {}, True),
        ((100,), (95,), {}, False),
        ((100,), (200,), {}, False),
        ((100,), (106,), LATENCY, True),
        ((100,), (50,), LATENCY, False),
        ((60, 100, 110, 140), (50, 90, 95, 150), {}, False),
        ((100, 101, 102, 103), (90, 91, 92, 93), {}, True),
        ((10, 11, 12, 13), (10, 11, 12, 900), {**LATENCY, "pool": "max"}, True),
    ],
)
def test_the_gate(before, after, fields, fails):
    assert (
        bool(regressions(compared([metric("a", *before, **fields)], [metric("a", *after, **fields)])))
        is fails
    )


def test_a_lost_or_invalid_figure_does_not_pass_the_gate():
    before = made_run([metric("a", 1), metric("b", 1)])
    after = made_run(
        [metric("a", 9, not_comparable="wrong")], "new", steps=[Result("1", "stream", "b", "failed")]
    )
    assert regressions(compare_runs([before, after])) == [
        "a is no longer valid (wrong) in new.",
        "b has no result in new.",
    ]


def test_the_command(user):
    for name, rate in (("old", 4000), ("new", 3000)):
        user.json("import", user.file(logs.stream(rate), f"{name}.txt"))
    assert user.json("compare", "old", "new", "--fail-on-regression", "30%")["rows"][3]["ratios"] == [1, 0.75]
    done = user.run("compare", "old", "last", "--fail-on-regression", "5")
    assert done.returncode == 1
    assert "triad threads=1 is 25.0% worse in new" in done.stdout
