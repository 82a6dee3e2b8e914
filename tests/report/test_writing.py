import csv
import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support import sample_logs as logs
from tests.support.made_runs import BOARD, full_run, made_run, metric
from wizard.analysis.compare import compare_runs
from wizard.analysis.results import load_run
from wizard.importer.files import import_files
from wizard.model.errors import BadInput
from wizard.model.findings import Finding
from wizard.model.results import Result, Verdict
from wizard.report.writing import FORMATS, write_report

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


@pytest.fixture
def written(tmp_path):
    def write(extension, *runs, **options):
        path = tmp_path / f"report{extension}"
        write_report(runs or [full_run()], path, **options)
        return path.read_text(encoding="utf-8-sig")

    return write


def test_markdown_has_all_that_a_published_report_needs(written):
    text = written(".md", full_run("stock"), full_run("tuned", 1.1))
    assert re.findall("(?m)^## (.*)", text) == [
        *("Summary", "Systems", "STREAM", "Memory latency", "cyclictest", "Linux Test Project"),
        *("Findings", "Method"),
    ]
    for wanted in ("6.6.1", "7300 ±2.5%", "1.10x better", "newly failing", "./stream 4000000", "+int x;"):
        assert wanted in text
    assert text.count("./stream 4000000") == text.count("7300 ±2.5%") == 1
    assert "--set stream.array_size=4000000" in text


def test_a_report_says_why_it_has_no_comparison(written):
    text = written(".md", made_run([metric("a", 1)], "one"), made_run([metric("b", 1, suite="fio")], "two"))
    for wanted in ("no result in common", "In one: a is 1 MB/s", "In two: b is 1 MB/s"):
        assert wanted in text


def test_failed_and_skipped_steps_name_their_variant_load_and_repeat(written):
    cell = {"variant": "o2", "load": "cpu"}
    steps = [
        Result(str(repeat), "stream", "triad", status, "why", cell=cell, repeat=repeat)
        for repeat, status in enumerate(("failed", "skipped", "skipped"), 1)
    ]
    text = written(".md", made_run(steps=steps))
    assert "stream triad (variant o2, load cpu, repeat 1): why" in text
    assert "stream triad (variant o2, load cpu, repeat 2, 3): why" in text


def test_the_caption_of_stream_is_in_words(written):
    run = made_run([metric("copy", 1, labels={"variant": "o2", "code": "benchwiz-variant"})])
    assert "build o2, unofficial STREAM code (benchwiz-variant), MB/s" in written(".md", run)


def test_chinese(written):
    text = written(".md", full_run("stock"), full_run("tuned", 1.1), language="zh")
    for wanted in (
        "## 测试执行过程",
        "越高越好",
        "几何平均",
        "新增失败",
        "CPU 负载",
    ):
        assert wanted in text


def named(text):
    return made_run(
        [metric(text, 1, labels={"variant": text}), metric(text, 2, labels={"variant": "b"})],
        text,
        steps=[Result("1", "stream", "key", "failed", text, command=text, log_tail=["```", text])],
        verdicts=[Verdict(text, "fail", text, suite="ltp")],
        findings=[Finding("code", text, fails=True)],
    )


@pytest.mark.parametrize(
    "text",
    ["<b>x</b> &amp;", "a | b \\| c", "[a](b) ![c](d)", "*a* _b_ `c` ~~d~~", "# a #", "1. a", "- a", "> a"],
)
def test_users_text_stays_text_in_markdown(written, text):
    def shape(text):
        tokens = MARKDOWN.parse(written(".md", named(text)))
        inline = [child for token in tokens for child in token.children or ()]
        assert {child.type for child in inline} <= {"text", "image", "strong_open", "strong_close"}
        # Before version 4, markdown-it leaves an image's text in pieces at each escape.
        pieces = [child.children or [child] for child in inline]
        assert {part.type for parts in pieces if len(parts) > 1 for part in parts} <= {"text", "text_special"}
        texts = ["".join(part.content for part in parts) for parts in pieces]
        return [each.type for each in (*tokens, *inline)], sum(text in each for each in texts)

    assert shape(text) == shape("plain-words")


def test_csv_has_a_row_per_result_and_runs_no_formula(written):
    rows = list(csv.DictReader(written(".csv").splitlines()))
    assert len(rows) == len(full_run().metrics) + len(full_run().verdicts)
    assert [rows[0][key] for key in ("name", "threads", "value", "samples")] == ["copy", "1", "7253.9", "5"]
    for start in ("=", "+", "-", "@", "\t=", " ="):
        cells = {
            cell for row in csv.reader(written(".csv", named(f"{start}SUM(1)")).splitlines()) for cell in row
        }
        assert {cell for cell in cells if "SUM" in cell} == {f"'{start.strip()}SUM(1)"}


def test_an_exported_csv_imports_again(written, tmp_path):
    written(".csv")
    again = load_run(import_files([tmp_path / "report.csv"]))
    rows = compare_runs([full_run(), again]).rows
    assert [row.cells[1].ratio for row in rows if row.cells[0]] == [1] * len(full_run().metrics)


def test_json(written):
    assert json.loads(written(".json"))["metrics"][0]["value"] == 7253.9
    several = json.loads(written(".json", full_run("a"), full_run("b", 2)))
    assert (several["format"], len(several["runs"]), several["comparison"]["rows"][0]["ratios"]) == (
        1,
        2,
        [1, 2],
    )


def test_junit(written):
    root = ElementTree.fromstring(written(".xml"))
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["6", "1", "1"]
    assert set(root.attrib) == {"name", "time", "tests", "failures", "errors"}
    assert sum(int(suite.get("skipped")) for suite in root) == 2
    assert root.find(".//testcase[@name='read']/failure").text == "fio: disk full"
    odd = ElementTree.fromstring(written(".xml", named('<a>"\0\x1b[1m\uffff&')))
    assert odd.find(".//testcase[@classname='ltp']").get("name") == '<a>"&'


@pytest.mark.parametrize("extension", FORMATS)
def test_an_anonymous_report_names_no_host_address_or_user(written, extension):
    secrets = ["lab-seven", "carol", "192.0.2.77", "2001:db8::77", "02:00:5e:10:00:01", "nas.example", "dave"]
    told = "lab-seven: /home/carol/x, carol at 192.0.2.77. 2001:db8::77 02:00:5e:10:00:01 dave@nas.example"
    run = replace(named(told), path=Path("/home/carol/runs/1"))
    assert all(secret in written(extension, run) for secret in secrets)
    text = written(extension, run, anonymous=True)
    assert [secret for secret in secrets if secret in text] == []


def test_anonymising_keeps_what_only_looks_like_a_name_or_an_address(written):
    machine = replace(BOARD, hostname="riscv64", kernel="5.15.167.4")
    hosts = [metric("fork", n, labels={"host": host}) for n, host in enumerate(("alpha", "beta"))]
    document = json.loads(written(".json", made_run(hosts, machine=machine), anonymous=True))
    assert [document["machine"][key] for key in ("hostname", "arch", "kernel")] == [
        None,
        "riscv64",
        "5.15.167.4",
    ]
    assert [figure["labels"]["host"] for figure in document["metrics"]] == ["host-2", "host-3"]


def test_runs_with_nothing_in_common_still_make_a_report(written):
    runs = [made_run([metric("a", 1)], "one"), made_run(label="none")]
    assert "## STREAM" in written(".md", *runs)
    with pytest.raises(BadInput, match="do not vary"):
        written(".md", *runs, by="load")


def test_the_command(user):
    user.json("import", user.file("".join(logs.BY_SUITE.values()), "all.txt"))
    outputs = [word for extension in FORMATS for word in ("-o", f"out/r{extension}")]
    paths = user.json("report", "last", "--lang", "zh_CN", *outputs)["written"]
    assert all(
        ("4100" if path.endswith((".md", ".html")) else "4100.5") in Path(path).read_text() for path in paths
    )
    assert ".md, .html" in user.refusal("report", "last", "-o", "r.pdf")
