import json
import re
from pathlib import Path

import pytest

from tests.support.recipes import SUITE_TESTS
from wizard import catalog
from wizard.analysis.results import load_run
from wizard.api import Conventions, Finding, FindingKind, Metric, Output
from wizard.model.codec import from_json, to_json
from wizard.model.conventions import LONGEST_NAME
from wizard.model.findings import UNSTABLE
from wizard.model.run import RunHeader, SuiteRecord
from wizard.report import finding_text
from wizard.report.finding_list import ENGINE, declared_in
from wizard.report.patterns import filled, shown_values
from wizard.report.style import Style
from wizard.toml_suites.suite import make_suite
from wizard.values import replace

ZH = Style(language="zh")
BUSY = "During the measurement other programs (my (secret) app, pip) used 78% of a CPU"
STOP = "stop them or set tuning.wait_idle, and run it again"


def of(name, style=None):
    return (style or Style()).of(catalog.suite_record(name))


@pytest.mark.parametrize("name", catalog.suite_names())
def test_every_figure_of_a_captured_log_has_a_name_that_fits(name):
    suite, style = catalog.load_suite(name), of(name)
    assert suite.conventions.title and suite.conventions.measures.endswith(".")
    files = [*(SUITE_TESTS / name).glob("captured/*.txt"), *(SUITE_TESTS / name).glob("logs/*.txt")]
    outputs = (Output(file.read_text(), file.stem if "captured" in file.parts else "") for file in files)
    keys = {item.name for output in outputs for item in suite.parse(output) if isinstance(item, Metric)}
    unnamed = {key for key in keys if style.figure_name(key) == key}
    assert not unnamed or name == "openssl"  # an algorithm is its own name
    too_long = [key for key in keys if len(style.figure_name(key)) > LONGEST_NAME]
    assert not too_long or name == "unixbench"  # as its log prints them


@pytest.mark.parametrize(
    ("suite", "key", "english", "chinese"),
    [
        ("fio", "write_latency_p99.9", "Write latency, p99.9", "写延迟（99.9% 分位）"),
        ("lmbench", "ctx_8p_16k", "Context switch, 8 x 16 KiB", "上下文切换（8 个进程，各 16 KiB）"),
        ("lmbench", "mem_read_by_size", "Memory read (curve)", "读内存（曲线）"),
        ("unixbench", "spawn_index", "Process Creation, index", "进程创建指数"),
        ("openssl", "sha256", "sha256", "sha256"),
        ("micro", "novel_total", "novel_total", "novel_total"),
    ],
)
def test_names_by_pattern(suite, key, english, chinese):
    assert (of(suite).figure_name(key), of(suite, ZH).figure_name(key)) == (english, chinese)


def test_labels():
    assert of("micro").own_label("asked_us", "100") == "100 us sleep"
    assert [of("openssl", ZH).own_label("processes", count) for count in "14"] == ["单进程", "4 个进程"]
    assert of("micro").own_label("threads", "1") is None


def test_an_earlier_run_gets_todays_names_and_a_new_one_loads_no_suite(monkeypatch):
    released = load_run(Path(__file__).parents[1] / "store/format-1/run").header
    later = RunHeader("1", 1, "", suites=[SuiteRecord("stream", conventions=Conventions(rough=["add"]))])
    for header in (released, later):
        assert Style().of(catalog.record_of(header, "stream")).figure_name("triad") == "Triad"
    assert catalog.record_of(later, "stream").conventions.rough == ["add"]
    users = replace(later, suites=[SuiteRecord("stream", "Mine", digest="12")])
    assert Style().suite_title(catalog.record_of(users, "stream")) == "stream"

    stored = json.dumps(to_json(replace(later, suites=[catalog.suite_record("micro")])))
    monkeypatch.setattr(catalog, "_outcome", None)
    record = catalog.record_of(from_json(RunHeader, json.loads(stored)), "micro")
    assert (ZH.suite_title(record), ZH.of(record).figure_name("yield")) == ("操作系统基本操作", "单线程让出")


def toml_suite(**keys):
    metric = {"name": "t", "title": "Boot time", "pattern": "([0-9]+)", "unit": "s"}
    return make_suite("mine", {"summary": "Boots", "command": ["x"], "metrics": [metric], **keys}, Path())


def test_a_toml_suite_names_its_figures_in_both_languages():
    chinese = {"Boot time": "启动用时", "{value} disks": "{value} 块磁盘"}
    conventions = toml_suite(label_words={"disks": "{value} disks"}, chinese=chinese).conventions
    style = replace(ZH, conventions=conventions)
    assert (style.figure_name("t"), style.own_label("disks", "2")) == ("启动用时", "2 块磁盘")
    as_released = SuiteRecord("mine", "Boots", conventions=toml_suite(chinese="启动").conventions)
    assert (Style().suite_measures(as_released), ZH.suite_measures(as_released)) == ("Boots", "启动")
    with pytest.raises(ValueError, match=r"title.*34 characters"):
        toml_suite(title="x" * 35)
    with pytest.raises(ValueError, match=r"label_words.disks.*in quotes"):
        toml_suite(label_words={"disks": 2})


def test_every_finding_is_said_whole_with_or_without_its_template():
    for kind in {kind for package in (*ENGINE, "suites") for kind in declared_in(package)}:
        names = shown_values(kind.template, _Sevens())
        finding = kind(suite="7", **{name: 7 for name in names if name != "suite"})
        shown = shown_values(kind.template, {**finding.values, "suite": "7"})
        assert Style().finding(finding) == finding.message
        is_explained = kind.cure.startswith(finding_text._EXPLANATIONS)
        wanted = finding.message if is_explained else filled(kind.text, shown) + "."
        assert Style().finding(finding, with_advice=False) == wanted
        for said in (ZH.finding(finding), ZH.finding(Finding(kind.code, finding.message))):
            assert said.endswith("。") and not re.search(r"\b(the|is|it|its|of|so|and)\b", said), said


class _Sevens(dict):
    def __contains__(self, name):
        return True

    def __missing__(self, name):
        return 7


@pytest.mark.parametrize("has_template", [True, False])
def test_a_reader_gets_no_advice_and_no_names_of_programs(has_template):
    finding = FindingKind("busy-machine", "During the measurement {work}", STOP)(work=BUSY[23:])
    finding = finding if has_template else Finding(finding.code, finding.message)
    assert Style().finding(finding) == f"{BUSY}; {STOP}."
    english = "During the measurement other programs used 78% of a CPU."
    assert Style().finding(finding, with_advice=False) == english
    assert ZH.finding(finding, with_advice=False) == "测量期间，其他程序占用了单个 CPU 78% 的时间。"


def test_what_only_looks_like_advice_stays():
    logged = Finding("kernel-message", 'The kernel logged "bad page; run fsck".')
    own = FindingKind("own", "It ran; it was slow", "wait")()
    said = [Style().finding(finding, with_advice=False) for finding in (logged, own)]
    assert said == [logged.message, "It ran; it was slow."]


def test_findings_use_peoples_names_and_todays_words():
    wide = UNSTABLE(figure="sleep_late (asked_us 100, load cpu)", spread=0.25, count=4)
    assert of("micro").finding(wide).startswith("Sleep overshoot, median (100 us sleep, CPU load) varied")
    flaw = "the time for 262,144 is off the line by 15% of the longest"
    earlier = Finding("nonlinear", f"alloc_free has no one cost per operation: {flaw}; see its log.")
    assert of("micro").finding(earlier, with_advice=False) == (
        'The figure for "malloc, then free at once" is rough, since a batch of 262,144 operations was out of '
        "proportion to the other batches."
    )
    assert of("micro", ZH).finding(earlier, with_advice=False) == (
        "“分配后立即释放”的数据只是粗略值，因为 262,144 次操作的那一批耗时与其他各批不成比例。"
    )


def test_a_users_finding_is_translated_by_its_phrases_or_else_glossed():
    finding = FindingKind("worn", "The card is {share:.0%} worn", chinese="存储卡磨损")(share=0.5)
    assert ZH.finding(finding) == "存储卡磨损：The card is 50% worn."
    own = Conventions(phrases={"zh": {"The card is {share:.0%} worn": "存储卡已磨损 {share:.0%}"}})
    assert replace(ZH, conventions=own).finding(finding) == "存储卡已磨损 50%。"


@pytest.mark.parametrize("template", ["{a:>999999999}.", "{a.real}.", "{missing}.", "{", "Other."])
def test_a_template_that_does_not_give_the_message_is_not_used(template):
    finding = Finding("x", "Plain {words}.", template=template, values={"a": 1})
    assert Style().finding(finding) == ZH.finding(finding) == "Plain {words}."


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("no end after 1m 30s; if it is only slow, raise timeout_scale", "1 分 30 秒后仍未结束；若只是"),
        (
            "exit status 2: the header numa.h is missing; install its development package",
            "退出状态 2：缺少头文件",
        ),
        (
            "consistent in 3 runs: a.c:9: TFAIL: no file, got none",
            "3 次运行结果一致：a.c:9: TFAIL: no file, got none",
        ),
        ("wrong test: it raises a hard limit", "测试本身有误：它要调高硬限制"),
        ("LZMA on 2 threads", "LZMA（2 线程）"),
        ("cpu+io *", "CPU+IO *"),
    ],
)
def test_stored_texts_with_values(english, chinese):
    assert Style().stored(english) == english
    assert ZH.stored(english).startswith(chinese)


@pytest.mark.parametrize(
    "text",
    ["open: Permission denied", "the child and the parent differ", "read: EINVAL", "mmap01", "MB/s", "{a"],
)
def test_a_tools_own_words_stay(text):
    assert ZH.stored(text) == text
