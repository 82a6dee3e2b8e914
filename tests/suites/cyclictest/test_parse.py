import json
import math
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wizard.api import Fact, Finding, Metric, Output
from wizard.suites.cyclictest import SUITE

LOGS = {path.stem: path.read_text() for path in Path(__file__).with_name("logs").glob("*.txt")}
LOGS["json"] = Path(__file__).with_name("captured").joinpath("500-loops.txt").read_text()
LINE = "T: 0 (  771) P:90 I:1000 C:   5000 Min:      4 Act:    6 Avg:    7 Max:     142\n"
SPARSE = """\
# Histogram
000004 000090\t000000
000005 000009\t000098
000031 000001\t000000
# Min Latencies: 00004 00005
# Avg Latencies: 00004 00019
# Max Latencies: 00031 00900
# Histogram Overflows: 00000 00002
"""


class Parsed:
    def __init__(self, text, key=""):
        self.items = list(SUITE.parse(Output(text, key)))
        self.metrics = [item for item in self.items if isinstance(item, Metric)]
        self.codes = [item.code for item in self.items if isinstance(item, Finding)]

    def metric(self, name, **labels):
        return next((one for one in self.metrics if (one.name, one.labels) == (name, labels)), None)

    def values(self, *names, **labels):
        return [self.metric(name, **labels).value for name in names]


def document(samples, options="-h 100", buckets=100, cpus=(0,)):
    thread = {
        "histogram": Counter(str(sample) for sample in samples if sample < buckets),
        "cycles": len(samples),
        "min": min(samples),
        "max": max(samples),
        "avg": sum(samples) / len(samples),
    }
    threads = {str(index): {**thread, "cpu": cpu} for index, cpu in enumerate(cpus)}
    return json.dumps({"file_version": 1, "cmdline:": f"cyclictest {options}", "thread": threads}, indent=2)


def test_json_gives_each_cpu_and_all_together():
    parsed = Parsed(LOGS["json"])
    assert parsed.values("max", "min", "cycles") == [104, 9, 1000]
    assert parsed.values("max", "avg", cpu=0) == [80, 22.19]
    assert (parsed.metrics[0].name, parsed.metrics[0].pool) == ("max", "max")
    assert sum(parsed.metrics[0].histogram.values()) == 1000
    assert Fact("preempt_rt", "no") in parsed.items
    assert parsed.codes == []


def test_the_sum_column_is_not_a_thread():
    parsed = Parsed(LOGS["histogram-with-sum"])
    assert parsed.values("max", "cycles", "overflows") == [81, 1000, 51]
    assert parsed.values("max", "overflows", thread=0) == [60, 33]
    assert parsed.metric("max", thread=2) is None
    assert parsed.metric("max").histogram[">=40"] == 51


def test_the_last_frame_of_a_live_display_counts_and_nanoseconds_are_noticed():
    parsed = Parsed(LOGS["live-nanoseconds"])
    assert parsed.values("min", "max", "cycles") == [14058, 41190, 50]
    assert parsed.values("avg") == [pytest.approx((30 * 27007 + 20 * 20098) / 50)]
    assert parsed.metric("max").unit == "ns"
    assert parsed.metric("p99") is None


def test_a_sparse_histogram_bounds_its_overflow_by_what_is_known():
    assert Parsed(SPARSE).values("p99") == [31]
    assert Parsed(SPARSE).values("p99", "p99.9", thread=1) == [6, 900]
    parsed = Parsed("$ cyclictest -q -h400\n" + SPARSE)
    assert (parsed.metric("p99", thread=1).value, parsed.metric("p99", thread=1).at_least) == (400, True)
    assert not parsed.metric("p99", thread=0).at_least


@given(st.lists(st.integers(0, 130), min_size=1, max_size=300), st.integers(1, 60))
def test_percentiles_are_those_of_the_samples_or_honest_bounds(some, times):
    samples = sorted(some * times)
    parsed = Parsed(document(samples))
    for name, per_10000 in (("p99", 9900), ("p99.9", 9990), ("p99.99", 9999)):
        true = samples[math.ceil(len(samples) * per_10000 / 10000) - 1]
        is_last = math.ceil(len(samples) * per_10000 / 10000) == len(samples)
        wanted = (true, False) if true < 100 or is_last else (100, True)
        assert (parsed.metric(name).value, parsed.metric(name).at_least) == wanted


def test_json_without_a_histogram_has_no_overflow():
    parsed = Parsed(document([5, 9], "-p 80", buckets=0))
    assert parsed.metric("p99") is parsed.metric("overflows") is None


def test_lost_rows_give_no_percentiles():
    parsed = Parsed(re.sub(r"000022 .*\n", "...\n", LOGS["histogram-with-sum"]))
    assert (parsed.values("max"), parsed.metric("p99"), parsed.codes) == ([81], None, ["truncated"])


def test_a_footer_quoted_alone_is_enough():
    parsed = Parsed(SPARSE[SPARSE.index("# Min") :])
    assert (parsed.values("min", "max"), parsed.codes) == ([4, 900], [])


@pytest.mark.parametrize(
    "text", [LINE, LINE.rstrip(), LINE.replace("Max:     ", "Max:\n"), re.sub(": +", ":", LINE)]
)
def test_summary_lines_as_people_paste_them(text):
    assert Parsed(text).values("min", "avg", "max") == [4, 7, 142]


def test_two_runs_in_one_log_stay_apart():
    parsed = Parsed(LINE + LINE.replace("771", "790").replace("142", " 55") + SPARSE + SPARSE)
    assert [one.value for one in parsed.metrics if one.name == "max" and not one.detail] == [142, 900, 900]


@pytest.mark.parametrize("name", LOGS)
def test_a_log_cut_anywhere_gives_no_figure_that_the_whole_lacks(name):
    text = LOGS[name]
    true = {int(number) for number in re.findall(r"\d+", text)}
    for end in range(0, len(text), 3):
        assert {one.value for one in Parsed(text[:end]).metrics if one.name == "max"} <= true


@given(
    st.sampled_from(list(LOGS.values())),
    st.integers(0, 3000),
    st.integers(0, 40),
    st.text('019-"{[\n e', max_size=9),
)
def test_damage_never_raises(text, start, length, noise):
    assert all(
        math.isfinite(one.value) for one in Parsed(text[:start] + noise + text[start + length :]).metrics
    )


@pytest.mark.parametrize(
    ("options", "samples", "is_short"),
    [
        ("-l 1000", [9] * 1000, False),
        ("-l 1000", [9] * 999, True),
        ("-D 2", [9] * 1995, False),
        ("-D 1m", [9] * 1995, True),
        ("-D 2 -i 500", [9] * 2000, True),
        ("-D 2", [9] * 1000 + [1_000_000], False),  # a stall skips the periods that it covers
        ("-D 1h -l 100", [9] * 100, False),
    ],
)
def test_a_run_that_was_cut_short(options, samples, is_short):
    parsed = Parsed(document(samples, options))
    assert parsed.codes == ["cut-short"] * is_short
    assert parsed.metrics[0].not_comparable == ("cut short" if is_short else None)
    assert parsed.metrics[0].labels == ({"marked": "cut-short"} if is_short else {})


@pytest.mark.parametrize(
    ("key", "codes"), [("500-loops", []), ("900-loops", ["cut-short"]), ("9s-every-1000us", ["cut-short"])]
)
def test_without_json_the_key_tells_the_length(key, codes):
    assert Parsed(LOGS["histogram-with-sum"], key).codes == codes


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (document([5], "-a 2-3 -t 2", cpus=(0, 2)), "wrong-cpu"),
        ("WARN: Could not set CPU affinity to CPU #3\n" + LINE, "wrong-cpu"),
        ("WARNING: High resolution timers not available\n" + LINE, "no-hrtimers"),
        (LINE.replace("P:90", "P: 0"), "not-realtime"),
        ("Unable to change scheduling policy!\n", "no-privilege"),
        (LINE[:-2], "truncated"),
        (LOGS["json"][:700], "truncated"),
    ],
)
def test_findings(text, code):
    assert Parsed(text).codes == [code]


def test_a_window_is_brief():
    assert [one.name for one in Parsed(LOGS["json"], "window-at-4s").metrics] == ["max", "avg", "min"]


@pytest.mark.parametrize(
    ("name", "most"), [("json", 104), ("histogram-with-sum", 81), ("live-nanoseconds", 41190)]
)
def test_import_knows_each_form(user, name, most):
    run = user.json(
        "import", user.file("My board, yesterday:\r\n\r\n" + LOGS[name].replace("\n", "\r\n"), "log.txt")
    )
    assert [one["value"] for one in run["metrics"] if one["name"] == "max" and not one["detail"]] == [most]
    assert {step["suite"] for step in run["steps"]} == {"cyclictest"}
