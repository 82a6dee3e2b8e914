from pathlib import Path

import pytest

from tests.support.recipes import Reading
from wizard.suites.lmbench.layout import CELL_UNITS

RAW = (Path(__file__).with_name("logs") / "stock-raw.txt").read_text()
READ_ROWS = "0.000512 900.00\n1.05 800.00\n2.10 700.00\n4.19 600.00\n"


def read(text, key=""):
    return Reading("lmbench", text, key)


def test_a_stock_run_fills_every_local_cell_but_the_impossible_one():
    run = read(RAW)
    assert {name for name in CELL_UNITS if not name.startswith("remote_")} - run.names == {"mem_parallelism"}
    assert set(run.findings) == {"impossible-value"}
    assert run.facts["version"] == "3.0-a9" and run.facts["mb"] == 16 and run.facts["kernel"] == "6.6.0"


@pytest.mark.parametrize(
    ("name", "value", "unit", "better"),
    [
        ("null_io", (0.5309 + 0.2265) / 2, "us", "lower"),
        ("int64_add", 0.14, "ns", "lower"),
        ("file_delete_10k", 1e6 / 68193, "us", "lower"),
        ("file_write", 816.887, "MB/s", "higher"),
        ("bcopy_hand", 11608.52, "MB/s", "higher"),
        ("tcp_bandwidth", 3099.81, "MB/s", "higher"),
        ("http_bandwidth", 21.71, "MB/s", "higher"),
        ("stream2_sum_latency", 0.96, "ns", "lower"),
        ("float_add_parallelism", 5.99, "x", "higher"),
        ("random_memory_latency", 143.761, "ns", "lower"),
        ("tlb_pages", 60, "pages", None),
    ],
)
def test_values_units_and_directions(name, value, unit, better):
    (metric,) = read(RAW).all(name)
    assert (metric.value, metric.unit, metric.better) == (pytest.approx(value, rel=1e-4), unit, better)


def test_curves_have_exact_sizes_in_bytes():
    run = read(RAW)
    assert [m.labels["size"] for m in run.all("mem_read_by_size")] == [1 << n for n in range(9, 25)]
    assert [m.labels["size"] for m in run.all("load_latency_by_size")][:6] == [
        512,
        1024,
        2048,
        3072,
        4096,
        6144,
    ]
    assert run.value("tcp_bandwidth_by_size", size=1437) == 1187.7
    assert run.value("ctx_by_processes", kb=4, processes=96) == 37.14


def test_a_sweep_that_stops_early_gives_no_cell():
    cut = read(RAW[: RAW.rindex("8.00000 ")] + "\n")
    assert "random_memory_latency" not in cut.names and "truncated" in cut.findings
    assert "main_memory_latency" in cut.names and cut.all("random_load_latency_by_size")


def test_a_live_sweep_knows_its_last_row_from_its_key():
    assert read(READ_ROWS + "8.39 500.00\n", "mem-read-15mb").value("mem_read") == 500
    short = read(READ_ROWS, "mem-read-15mb")
    assert "mem_read" not in short.names and "truncated" in short.findings
    assert read(READ_ROWS, "bcopy-libc-15mb").value("bcopy_libc") == 600


def test_a_pasted_sweep_counts_only_if_it_was_closed():
    assert read(f"Memory read bandwidth\n{READ_ROWS}\n").value("mem_read") == 600
    assert "mem_read" not in read(f"Memory read bandwidth\n{READ_ROWS}").names


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("8.39 inf\n", "file-reread-8mb"),
        ('"stride=16\n8.00000 0.000\n\n', "load-random-8mb"),
        ("STREAM copy bandwidth: 0.00 MB/sec\nSTREAM copy latency: inf nanoseconds\n", ""),
        ("[MB: 4400]\nSTREAM copy bandwidth: 90000.00 MB/sec\n", ""),
        ("4.194304 132.00\n", "mem-parallelism-8mb"),
    ],
)
def test_false_numbers_are_left_out(text, key):
    run = read(text, key)
    assert not run.metrics and "impossible-value" in run.findings


def test_errors_among_the_results_are_named():
    run = read("lat_udp client: recv failed: Connection refused\nPipe latency: 5.0 microseconds\n")
    assert run.names == {"pipe_latency"} and "Connection refused" in run.findings["tool-error"].message


def test_any_host_but_localhost_is_remote():
    run = read("TCP latency using localhost: 20.0 microseconds\nTCP latency using b2: 90.0 microseconds\n")
    assert run.value("tcp_latency") == 20 and run.value("remote_tcp_latency", remote="b2") == 90


def test_the_failure_text_of_mhz_is_no_clock():
    assert read("[MHZ: -1 System too busy]\n[SYNC_MAX: 2]\n").names == {"copies"}


def test_only_the_second_http_pass_counts():
    line = "Avg xfer: 3.2KB, 41.8KB in 9.0 millisecs, {} MB/sec\n"
    assert read(line.format(4.6) + line.format(21.7), "http").value("http_bandwidth") == 21.7


def test_exec_is_not_compared_where_hello_does_not_start():
    text = (
        "Process fork+exit: 9.0 microseconds\nProcess fork+execve: 9.1 microseconds\nhello does not start\n"
    )
    assert [bool(metric.not_comparable) for metric in read(text, "processes").metrics] == [False, True]


@pytest.mark.parametrize(("multiply", "flagged"), [("1.03", False), ("0.12", True), (None, True)])
def test_removed_loops_are_noticed(multiply, flagged):
    line = f"integer mul: {multiply} nanoseconds\n" if multiply else ""
    run = read(f"[MHZ: 3000 MHz]\n{line}integer div: 3.00 nanoseconds\n")
    assert ("optimised-away" in run.findings) == flagged
