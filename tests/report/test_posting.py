"""What makes a report fit to post as it is."""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.made_runs import BOARD, full_run, made_run, metric, worst_case
from tests.support.user import TINY_STREAM, require
from wizard.model.errors import BadInput
from wizard.model.findings import FindingKind
from wizard.model.machine import Machine
from wizard.model.results import Result
from wizard.report.commands import wrapped
from wizard.report.private import without_private_paths
from wizard.report.writing import write_report

BUSY = FindingKind("busy-machine", "During the measurement {work}", "stop them", effect="disturbed")


@pytest.fixture
def markdown(tmp_path):
    def write(*runs, **options):
        write_report(runs, tmp_path / "r.md", **options)
        return (tmp_path / "r.md").read_text()

    return write


def section(text, name):
    return text.split(f"\n## {name}\n")[1].split("\n## ")[0]


def test_equal_facts_come_once_and_differences_are_stressed(markdown):
    other = made_run([metric("a", 2)], "rt", replace(BOARD, kernel="6.6.1-rt"))
    log = made_run([metric("a", 3)], "log", Machine(), {"imported": True})
    text = section(markdown(made_run([metric("a", 1)], "stock"), other, log), "Systems")
    assert text.count("Test board") == 1
    assert re.search(r"\| kernel +\| \*\*6.6.1\*\* +\| \*\*6.6.1-rt\*\*", text)
    assert "**unknown**" not in text
    assert "Nothing is recorded of the machine of log." in text


def test_a_finding_comes_once_with_its_places_and_no_advice(markdown):
    steps = [
        Result(load, "cyclictest", "k", "ok", cell={"load": load}, findings=[BUSY(work=work)])
        for load, work in (
            ("cpu", "other programs (secretd) used 20% of a CPU"),
            ("io", "other programs (secretd) used 70% of a CPU"),
        )
    ]
    quiet = Result("idle", "cyclictest", "k", "ok", cell={"load": "idle"})
    found = [step.findings[0] for step in steps]
    text = markdown(made_run(worst_case("idle", 9), steps=[quiet, *steps], findings=found))
    (line,) = section(text, "Findings").strip().splitlines()
    assert line.startswith("- cyclictest (CPU load, I/O load): ")
    assert line.endswith("70% of a CPU. That was the worst of 2 such measurements.")
    assert not re.search("secretd|stop them|busy-machine", text)


def test_an_imported_file_is_named_without_its_folder(markdown):
    path = "/srv/private/notes.txt"
    finding = FindingKind("unknown-file", "{path} holds no output")(path=path)
    run = made_run([metric("a", 1)], header={"imported": True, "files": [path]}, findings=[finding])
    assert "- notes.txt holds no output." in markdown(run)


def test_a_variant_of_stream_is_labelled_wherever_its_figures_stand(markdown):
    ours = made_run([metric("triad", 2, labels={"code": "benchwiz-variant"})], "ours")
    text = markdown(made_run([metric("triad", 1)], "theirs"), ours)
    for name in ("Summary", "STREAM"):
        assert "figures of ours: unofficial STREAM code" in section(text, name)


def test_a_suite_of_one_side_goes_last(markdown):
    fio = metric("read", 5, suite="fio")
    text = markdown(made_run([fio, metric("a", 1)], "one"), made_run([metric("a", 2)], "two"))
    assert re.findall("(?m)^## (.*)", text)[2:4] == ["STREAM", "Measured on one side only"]


def test_the_authors_choices(markdown):
    runs = full_run("stock"), full_run("tuned", 1.1)
    text = markdown(*runs, title="Ours", note="# One\n\nTwo", sections=["results"], only=["cyclictest.max"])
    assert re.findall("(?m)^#+ (.*)", text) == ["Ours", "cyclictest"]
    assert "> \\# One\n>\n> Two" in text
    assert "Average" not in text
    assert "0.91x" in markdown(*runs, baseline="tuned", ratios=True)
    assert markdown(*runs, brief=True).count("![") == 1
    with pytest.raises(BadInput, match=r"mean .?method"):
        markdown(*runs, sections=["metod"])


def test_charts_lie_beside_markdown_and_spare_the_users_files(tmp_path):
    report, taken = tmp_path / "my (r).md", tmp_path / "my (r)-chart-1.svg"
    taken.write_text("the user's")
    charts = write_report([full_run()], report)
    images = [each for token in MarkdownIt().parse(report.read_text()) for each in token.children or ()]
    links = [image.attrs["src"] for image in images if image.type == "image"]
    assert links == [f"my%20%28r%29-chart-{n + 2}.svg" for n in range(len(charts))]
    assert all(ElementTree.parse(chart).getroot()[0].get("fill") == "#fff" for chart in charts)
    charts[1].write_text(charts[1].read_text().replace("#fff", "#eee"))
    assert write_report([full_run()], report, brief=True) == charts[:1]
    assert set(tmp_path.glob("*.svg")) == {taken, *charts[:2]}
    assert taken.read_text() == "the user's"


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("/srv/c/benchwiz/builds/stream-fa757bb3b1674ffd/stream 1", "./stream 1"),
        ("'/my disk/benchwiz/builds/micro-17ffa24faa17a007-aaac0f76b21155f1/x' 1", "'./x' 1"),
        ("fio --directory=/mnt/a/benchwiz-3-20250102-ab12-fio/f", "fio --directory=SCRATCH/f"),
        ("/home/carol/bin/x /root/y /usr/bin/z /opt/root", "~/bin/x ~/y /usr/bin/z /opt/root"),
    ],
)
def test_no_private_path_is_shown(command, shown):
    assert without_private_paths(command) == shown


def test_a_long_command_is_broken_only_between_words():
    words = ["prog", *(["--name", "two words; 'quoted'"] * 20)]
    lines = wrapped(shlex.join(words))
    assert max(map(len, lines.splitlines())) <= 100
    assert shlex.split(lines.replace("\\\n", "")) == words


@pytest.mark.real
def test_a_real_run_is_reported_and_can_be_repeated_from_its_report(user):
    require("stress")
    run = user.json("--answers", user.file(TINY_STREAM), "--set", "label=a/b", "--set", "loads=idle,cpu")
    user.file("the user's", "report-a-b-1-en.html")
    options = ["--note-file", user.file("Mine.", "note.txt"), "--table", "--by load --only triad --ratios"]
    done = user.json("report", "a/b:1", *options)
    assert [Path(path).name for path in done["written"]] == ["report-a-b-1-en-2.md", "report-a-b-1-en-2.html"]
    text = Path(done["written"][0]).read_text()
    assert "> Mine." in text
    assert "compared by load" in text
    assert re.search(r"\| CPU load \| stress \d[\d.]+ \| \S*stress --timeout \d+s --cpu \d+ +\|", text)
    assert "Only unchanged stream.c" in done["advice"][0]
    assert "Only unchanged" not in text
    assert "/builds/" not in text

    assert "--set loads=idle,cpu" in text.replace(" \\\n ", "")
    command = re.search(r"(?ms)^benchwiz (.*?)\n```", text)[1].replace("\\\n", "")
    planned = user.json(*shlex.split(command), "--dry-run")["answers"]
    for key in ("suites", "loads", "stream.array_size", "stream.threads"):
        assert planned[key]["value"] == run["answers"][key]
