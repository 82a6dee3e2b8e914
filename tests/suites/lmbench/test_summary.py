import re
from pathlib import Path

import pytest

from tests.support.recipes import Reading

LOGS = Path(__file__).with_name("logs")
SUMMARY = (LOGS / "stock-summary.txt").read_text()
SWITCHES = """\
Context switching - times in microseconds - smaller is better
Host                 OS  2p/0K 2p/16K 2p/64K 8p/16K 8p/64K 16p/16K 16p/64K
--------- ------------- ------ ------ ------ ------ ------ ------- -------
"""
OLD_MEMORY = """\
Memory latencies in nanoseconds - smaller is better
Host                 OS   Mhz  L1 $   L2 $    Main mem    Guesses
--------- -------------  ---- ----- ------    --------    -------
"""


def read(text):
    return Reading("lmbench", text)


def test_a_summary_gives_the_same_metrics_as_its_raw_file():
    raw, summary = read((LOGS / "stock-raw.txt").read_text()), read(SUMMARY)
    assert len(summary.metrics) == len(summary.names) > 60
    for metric in summary.metrics:
        if metric.name != "mem_parallelism":
            (twin,) = raw.all(metric.name)
            assert (metric.unit, metric.better, metric.labels) == (twin.unit, twin.better, twin.labels)
            assert metric.value == pytest.approx(twin.value, rel=0.05), metric.name
    assert "int64_add" not in summary.names and not summary.findings


def test_blank_cells_do_not_shift_their_neighbours():
    run = read(SWITCHES + "one         Linux 6.6.0        1.5000         12.3K                   500.\n")
    assert {m.name: m.value for m in run.metrics} == {
        "ctx_2p_16k": 1.5,
        "ctx_8p_16k": 12300,
        "ctx_16p_64k": 500,
    }


def test_squeezed_spaces_lose_only_the_rows_with_blanks():
    whole, squeezed = read(SUMMARY), read(re.sub(" +", " ", SUMMARY))
    assert whole.names - squeezed.names == {"int64_bit", "int64_mul", "int64_div", "int64_mod"}
    assert all(metric in whole.metrics for metric in squeezed.metrics) and "damaged" in squeezed.findings


def test_indentation_and_a_repeated_table_change_nothing():
    again = SUMMARY[SUMMARY.index("Context switching") : SUMMARY.index("*Local* Communication lat")]
    assert read(re.sub("(?m)^", "    ", SUMMARY + "\n" + again)).metrics == read(SUMMARY).metrics


def test_repeats_are_samples_and_other_machines_get_labels():
    rows = [("one", "6.6.0", 1), ("one", "6.6.0", 2), ("one", "6.9.0", 3), ("two", "6.6.0", 4)]
    run = read(
        SWITCHES + "".join(f"{host:9}   Linux {release} {value:6.4f}\n" for host, release, value in rows)
    )
    assert [m.value for m in run.all("ctx_2p_0k", host="one", os="Linux 6.6.0")] == [1, 2]
    assert run.value("ctx_2p_0k", os="Linux 6.9.0") == 3 and run.value("ctx_2p_0k", host="two") == 4


def test_lmbench_2_has_fewer_columns_and_guesses_are_no_values():
    run = read(OLD_MEMORY + "old        Linux 2.4.20   400 7.500 7.5100  190.2    No L1 cache?\n")
    assert [(m.name, m.value) for m in run.metrics][1:] == [
        ("l1_latency", 7.5),
        ("l2_latency", 7.51),
        ("main_memory_latency", 190.2),
    ]


def test_an_unfinished_run_is_named():
    table = SUMMARY[SUMMARY.index("Memory latencies") : SUMMARY.rindex("board")]
    run = read(table + "board       Linux 6.6.0  3000     -      -           -    Bad mhz?\n")
    assert run.names == {"mhz"} and set(run.findings) == {"incomplete-run"}


def test_a_table_with_unknown_columns_is_not_guessed_at():
    run = read(SWITCHES.rstrip() + " ------\none         Linux 6.6.0" + " 1.0000" * 8 + "\n")
    assert not run.metrics and "damaged" in run.findings


def test_a_banner_alone_has_no_results():
    assert set(read("   L M B E N C H  3 . 0   S U M M A R Y\n").findings) == {"no-results"}


def test_a_cut_last_row_is_left_out():
    run = read(SUMMARY.rstrip()[:-2])
    assert "l1_latency" not in run.names and "truncated" in run.findings
