"""The differences between recorded systems."""

import pytest

from tests.support.made_runs import BOARD, made_run, metric, worst_case
from tests.support.recorded_runs import recorded_boot, recorded_run
from tests.support.stand_in_system import StandInSystem
from wizard.analysis.compare import compare_runs
from wizard.model.results import Result
from wizard.report.comparison import comparison_lines
from wizard.report.writing import write_report
from wizard.values import replace

RATE = [metric("triad", 100)]
STOCK = {
    "kernel configuration": {"ACORN": "y", "HZ": "250"},
    "sysctls": {"net.core.rmem_max": "1", "kernel.sched_latency_ns": "5"},
    "huge pages": {"transparent huge pages": "always"},
    "disks": {"sda scheduler": "bfq"},
    "idle states": {"idle state C6": "enabled"},
}
TUNED = {
    "kernel configuration": {"HZ": "1000", "PREEMPT_RT": "y"},
    "sysctls": {"net.core.rmem_max": "2"},
    "huge pages": {"transparent huge pages": "never"},
    "disks": {"sda scheduler": "none"},
    "idle states": {"idle state C6": "disabled"},
}


def pair(folder, metrics=RATE, unread=None):
    standard = replace(BOARD, preempt_rt=False)
    realtime = replace(BOARD, preempt_rt=True, kernel="6.6.1-rt", memory_bytes=7 << 30)
    return [
        recorded_run(folder, "stock", metrics, STOCK, machine=standard),
        recorded_run(folder, "rt", metrics, TUNED, unread, machine=realtime),
    ]


def text_of(runs, **options):
    return " ".join(" ".join(comparison_lines(compare_runs(runs), **options)).split())


@pytest.mark.parametrize(
    ("metrics", "first_lead"),
    [
        (RATE, "transparent huge pages"),
        (worst_case("idle", 30), "idle state C6"),
        ([metric("read", 5, suite="own", unit="IOPS"), metric("read rate", 5, suite="own")], "sda scheduler"),
    ],
)
def test_preempt_rt_comes_first_and_the_leads_follow_what_is_measured(tmp_path, metrics, first_lead):
    found = compare_runs(pair(tmp_path, metrics)).differences
    assert [each.topic for each in found[:3]] == ["PREEMPT_RT", "memory", "kernel"]
    assert (found[3].topic, found[3].likely) == (first_lead, True)
    assert (found[-1].topic, found[-1].values, found[-1].likely) == (
        "CONFIG_ACORN",
        ["y", "not built in"],
        False,
    )
    assert not {"CONFIG_PREEMPT_RT", "sysctl.kernel.sched_latency_ns"} & {each.topic for each in found}


def test_a_part_that_was_not_read_is_unknown_and_not_unset(tmp_path):
    runs = pair(tmp_path, unread={"kernel configuration": "too large"})
    assert "CONFIG_ACORN" not in [each.topic for each in compare_runs(runs).differences]
    assert "may differ unseen: kernel configuration" in text_of(runs)


@pytest.mark.parametrize(
    "content", [None, "", "[]", '{"facts": {"sysctls": {"a": 1}}}', "[" * 100_000], ids=range(5)
)
def test_a_lost_or_damaged_record_is_unknown(tmp_path, content):
    runs = [recorded_run(tmp_path, label, RATE, STOCK) for label in ("old", "new")]
    assert "No difference between the setups is known" in text_of(runs)
    (file,) = runs[0].path.iterdir()
    file.unlink()
    if content is not None:
        file.write_text(content)
    assert compare_runs(runs).unknowns.systems == ["old"]
    assert "No system was recorded for old" in text_of(runs) and "No difference" not in text_of(runs)


def test_the_terminal_shows_a_few_and_details_show_all(tmp_path):
    many = {"kernel configuration": {f"OPTION_{number:03}": "y" for number in range(400)}}
    runs = [recorded_run(tmp_path, "a", RATE, {}), recorded_run(tmp_path, "b", RATE, many)]
    short = text_of(runs)
    assert short.count("CONFIG_") == 6 and "And 394 more (kernel configuration 394)" in short
    assert "leads, not causes" in short
    assert text_of(runs, details=True).count("CONFIG_") == 400
    write_report(runs, tmp_path / "report.md", language="zh", details=True)
    assert "另有 85 项，见 JSON 输出" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_the_sides_of_one_run_have_the_systems_of_their_own_boots(tmp_path):
    boots = [recorded_boot(tmp_path, {}, preempt_rt=False), recorded_boot(tmp_path, {}, preempt_rt=True)]
    steps = [Result(name, "stream", "k", "ok", labels={"os": name}, boot=n) for n, name in enumerate("ab", 1)]
    metrics = [metric("triad", 5, labels={"os": name}) for name in "ab"]
    run = replace(made_run(metrics, boots=boots, steps=steps), path=tmp_path)
    first = compare_runs([run], by="os").differences[0]
    assert (first.topic, first.values) == ("PREEMPT_RT", ["no", "yes"])


@pytest.mark.parametrize("name", ["report.md", "report.html", "report.json"])
def test_anonymous_reports_hide_names_in_the_record(tmp_path, name):
    paths = {"environment": {"LD_PRELOAD": "/home/alice/<b>.so:/mnt/lab-seven/10.1.2.3/a.so"}}
    runs = [recorded_run(tmp_path, "a", RATE, {}), recorded_run(tmp_path, "b", RATE, paths)]
    write_report(runs, tmp_path / name, anonymous=True)
    text = (tmp_path / name).read_text(encoding="utf-8")
    assert ("/home/user/" if name.endswith(".json") else "~/") in text and "/mnt/host-1/" in text
    assert not [word for word in ("alice", "lab-seven", "10.1.2.3") if word in text]
    assert name.endswith(".json") or "<b>" not in text


def test_a_run_records_its_system_and_compare_finds_the_change(user):
    system = StandInSystem(user.home / "system")
    user.env = {"BENCHWIZ_SYSTEM_ROOT": str(system.root)}
    for swappiness in (60, 1):
        system.write("proc/sys/vm/swappiness", swappiness)
        run = user.run("run", "--json", "--set", "repeat=1", "--", "true")
    assert run.returncode == 0 and "swappiness" not in run.stdout
    (found,) = user.json("compare", "1", "2")["differences"]
    assert (found["topic"], found["values"], found["part"]) == (
        "sysctl.vm.swappiness",
        ["60", "1"],
        "sysctls",
    )
