import subprocess

import pytest

from tests.support import sample_logs as logs
from tests.support.user import TINY_STREAM, codes
from wizard.analysis.results import load_run
from wizard.importer import harvest
from wizard.importer.files import import_files
from wizard.model.errors import BadInput
from wizard.store.runs import list_runs


def triads(run, key="log"):
    return {metric.labels.get(key): metric.value for metric in run.metrics if metric.name == "triad"}


def fenced(text):
    return f"```log\n{text}```\n"


def test_logs_take_the_heading_above_them(imported):
    run = imported(
        f"# Report\n\nSTREAM version 5.10 was used.\n\n##Stock **kernel**\n{fenced(logs.stream(1000))}"
        f"```sh\n# not a heading\nmake\n```\nTuned\n-----\n\n{fenced(logs.stream(2000))}",
        "report.md",
    )
    assert triads(run) == {"Stock kernel": 1000, "Tuned": 2000}
    assert not run.findings
    assert "Triad:" in (run.path / run.steps[1].log).read_text()


def test_under_one_heading_captions_commands_or_numbers_tell_logs_apart(imported):
    one, two = logs.stream(1000), logs.stream(2000)
    assert triads(imported(f"# R\n单线程：\n{fenced(one)}\n多线程：\n{fenced(two)}", "r.md")) == {
        "单线程": 1000,
        "多线程": 2000,
    }
    assert triads(imported(f"me@pc:~$ ./small\n{one}me@pc:~$ ./big\n{two}")) == {
        "./small": 1000,
        "./big": 2000,
    }
    assert triads(imported(one + two)) == {"capture #1": 1000, "capture #2": 2000}


def test_systems_with_several_logs_each_become_sections(imported):
    text = "".join(
        f"## {system}\n"
        + "".join(f"### {flags}\n{fenced(logs.stream(base + n))}" for n, flags in enumerate(["-O2", "-O3"]))
        for system, base in (("Linux", 1000), ("RTOS", 2000))
    )
    labels = [
        (m.labels["section"], m.labels["log"], m.value) for m in imported(text).metrics if m.name == "triad"
    ]
    assert labels == [
        ("Linux", "-O2", 1000),
        ("Linux", "-O3", 1001),
        ("RTOS", "-O2", 2000),
        ("RTOS", "-O3", 2001),
    ]


def test_a_quoted_part_of_a_log_is_no_second_log(imported):
    part = "".join(logs.stream_table().splitlines(True)[1:3])
    assert len(imported(f"# Whole\n{fenced(logs.stream())}# Again\n{fenced(part)}", "r.md").steps) == 1


def test_files_of_one_name_stay_apart_or_pool_as_repeats(user):
    files = [user.file(logs.stream(rate), f"{rate}/out.txt") for rate in (1000, 2000, 6000)]
    assert triads(load_run(import_files(files))) == {f"{n}/out.txt": n for n in (1000, 2000, 6000)}
    pooled = load_run(import_files([file.parent for file in files], repeats=True)).metrics[-1]
    assert (pooled.value, pooled.samples) == (2000, [1000, 2000, 6000])


def test_a_command_at_roots_prompt_stays_with_its_log(imported):
    run = imported("# cyclictest -N -q\n" + logs.CYCLICTEST)
    assert (run.path / run.steps[0].log).read_text().startswith("# cyclictest -N")


def test_garbled_headings_are_named(imported):
    run = imported(f"## 单线程\n{logs.stream()}".encode("gbk"), "r.md")
    assert (run.metrics[-1].value, run.findings[0].code) == (4100.5, "damaged-log")


def test_the_checks_of_live_runs_apply(imported):
    run = imported(logs.stream(verdict="Failed Validation on array a[]") + logs.UNIXBENCH)
    assert {"validation-failed", "partial-index"} <= {finding.code for finding in run.findings}
    assert [f.code for f in imported(logs.stream(4000, 1) + logs.stream(4001, 64)).findings] == ["no-scaling"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("Dear all,\nnothing here.\n", "no output of a known tool"),
        (b"\x1f\x8b\x08\x00\x00\x00\xff", "not UTF-8 text"),
        ("STREAM version $Revision: 5.10 $\nKilled\n", "stream log in capture holds no result"),
    ],
)
def test_a_file_with_no_result_says_so_and_makes_no_run(imported, content, cause):
    with pytest.raises(BadInput, match=cause):
        imported(content)
    assert not list_runs()


def test_one_file_with_no_result_does_not_cost_the_others(user):
    run = load_run(import_files([user.file("words\n", "notes.txt"), user.file(logs.stream(), "s.txt")]))
    assert triads(run) == {"s": 4100.5}
    assert "notes.txt" in run.findings[0].message


def test_limits(imported, monkeypatch):
    run = imported(logs.stream() * 30)
    assert (len(run.steps), run.findings[0].code) == (10, "repeated-log")
    monkeypatch.setattr(harvest, "MOST_LOGS", 3)
    with pytest.raises(BadInput, match="at most 3 logs"):
        imported("".join(logs.stream(1000 + number) for number in range(4)))


def test_the_command(user):
    run = user.json("import", user.file(b"\xef\xbb\xbf" + logs.stream().encode(), "s.log"), "--out", "kept")
    assert (run["label"], run["imported"], run["metrics"][-1]["value"]) == ("kept", True, 4100.5)
    assert not codes(run)
    assert "4100" in user.run("import", "-", input=logs.stream()).stdout
    assert "missing.log: No such file" in user.refusal("import", "missing.log")


@pytest.mark.real
def test_two_bundles_in_one_capture_stay_apart(user, imported):
    console = "board login: root\n"
    for label in ("stock", "rt"):
        answers = user.file(f'label = "{label}"\n{TINY_STREAM}')
        assert user.run("bundle", "--answers", answers, "--cc", "cc", "-o", label).returncode == 0
        console += subprocess.check_output(["sh", "run.sh"], cwd=user.home / label, text=True)
    assert list(triads(imported(console.replace("\n", "\r\n")))) == ["stock", "rt"]


def test_a_file_of_unknown_tables_is_told_the_form_of_a_csv(user):
    done = user.run("import", user.file("# Timings\n\nOur own figures follow.\n", "notes.md"))
    assert done.returncode == 2
    assert "name,value,unit" in done.stderr
    assert "getpid,61.4,ns" in done.stderr
    (figure,) = user.json("import", user.file("name,value,unit\ngetpid,61.4,ns\n", "own.csv"))["metrics"]
    assert figure["value"] == 61.4
