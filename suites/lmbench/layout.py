"""The tables of lmbench's summary: each cell's metric, and the step that fills it."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.api import Direction, Labels, Metric, direction_of, frozen


@frozen
class Column:
    name: str  # of its metric
    header: str
    step: str  # the start of the key of the step that measures it
    group: str = ""


@frozen
class Layout:
    title: str
    stock_title: str  # a regular expression
    unit: str
    columns: Sequence[Column]
    older_count: int | None = None  # lmbench 2 prints only this many of the columns


def _operations(kind: str, title: str, *operations: str) -> Layout:
    columns = [Column(f"{kind}_{operation}", operation, "ops", "ops") for operation in operations]
    return Layout(f"{title.capitalize()} operations", f"Basic {title} operations - ", "ns", columns)


def _switch(processes: int, kb: int) -> Column:
    return Column(f"ctx_{processes}p_{kb}k", f"{processes}p/{kb}K", f"ctx-{kb}k", "ctx")


_MHZ = Column("mhz", "MHz", "settings")
_NETWORK = (
    Column("udp_latency", "UDP", "udp", "udp"),
    Column("rpc_udp_latency", "RPC/UDP", "rpc", "rpc"),
    Column("tcp_latency", "TCP", "tcp-latency", "tcp"),
    Column("rpc_tcp_latency", "RPC/TCP", "rpc", "rpc"),
    Column("tcp_connect", "TCP conn", "connect", "connect"),
)
BASIC = Layout(
    "Basic system parameters",
    "Basic system parameters",
    "",
    (
        _MHZ,
        Column("tlb_pages", "TLB pages", "tlb", "mem"),
        Column("line_size", "line bytes", "settings"),
        Column("mem_parallelism", "mem par", "mem-parallelism", "mem"),
        Column("copies", "copies", "settings"),
    ),
    older_count=1,
)
REMOTE = Layout(
    "Remote communication latencies",
    r"\*?Remote\*? Communication latencies in ",
    "us",
    [Column(f"remote_{local.name}", local.header, "remote-latency", local.group) for local in _NETWORK],
)
MEMORY = Layout(
    "Memory latencies",
    "Memory latencies in nanoseconds",
    "ns",
    (
        _MHZ,
        Column("l1_latency", "L1", "load-stride-128", "mem"),
        Column("l2_latency", "L2", "load-stride-128", "mem"),
        Column("main_memory_latency", "main mem", "load-stride-128", "mem"),
        Column("random_memory_latency", "rand mem", "load-random", "mem"),
    ),
    older_count=4,
)
SWITCHES = Layout(
    "Context switching",
    "Context switching - times in ",
    "us",
    [_switch(*cell) for cell in ((2, 0), (2, 16), (2, 64), (8, 16), (8, 64), (16, 16), (16, 64))],
)
LAYOUTS = (
    BASIC,
    Layout(
        "Processor and processes",
        "Processor, Processes - ",
        "us",
        (
            _MHZ,
            Column("null_call", "null call", "syscall", "syscall"),
            Column("null_io", "null I/O", "syscall", "syscall"),
            Column("stat", "stat", "syscall", "syscall"),
            Column("open_close", "open close", "syscall", "syscall"),
            Column("select_tcp_100", "select TCP", "select-tcp", "select"),
            Column("signal_install", "signal install", "signals", "sig"),
            Column("signal_catch", "signal handle", "signals", "sig"),
            Column("fork", "fork", "processes", "proc"),
            Column("exec", "exec", "processes", "proc"),
            Column("shell", "shell", "processes", "proc"),
        ),
    ),
    _operations("int", "integer", "bit", "add", "mul", "div", "mod"),
    _operations("int64", "uint64", "bit", "add", "mul", "div", "mod"),
    _operations("float", "float", "add", "mul", "div", "bogo"),
    _operations("double", "double", "add", "mul", "div", "bogo"),
    SWITCHES,
    Layout(
        "Local communication latencies",
        r"\*?Local\*? Communication latencies in ",
        "us",
        (
            _switch(2, 0),
            Column("pipe_latency", "pipe", "pipe-latency", "pipe"),
            Column("unix_latency", "AF UNIX", "unix-latency", "unix"),
            *_NETWORK,
        ),
    ),
    REMOTE,
    Layout(
        "File and VM system latencies",
        "File & VM system latencies in ",
        "us",
        (
            Column("file_create_0k", "0K create", "file-system", "file"),
            Column("file_delete_0k", "0K delete", "file-system", "file"),
            Column("file_create_10k", "10K create", "file-system", "file"),
            Column("file_delete_10k", "10K delete", "file-system", "file"),
            Column("mmap_latency", "mmap", "mmap-latency", "mmap"),
            Column("protection_fault", "prot fault", "signals", "sig"),
            Column("page_fault", "page fault", "page-fault", "pagefault"),
            Column("select_file_100", "select 100 fd", "select-file", "select"),
        ),
        older_count=7,
    ),
    Layout(
        "Local communication bandwidths",
        r"\*?Local\*? Communication bandwidths in ",
        "MB/s",
        (
            Column("pipe_bandwidth", "pipe", "pipe-bandwidth", "pipe"),
            Column("unix_bandwidth", "AF UNIX", "unix-bandwidth", "unix"),
            Column("tcp_bandwidth", "TCP", "tcp-bandwidth", "tcp"),
            Column("file_reread", "file reread", "file-reread", "file"),
            Column("mmap_reread", "mmap reread", "mmap-reread", "mmap"),
            Column("bcopy_libc", "bcopy libc", "bcopy-libc", "bcopy"),
            Column("bcopy_hand", "bcopy by hand", "bcopy-hand", "bcopy"),
            Column("mem_read", "memory read", "mem-read", "bcopy"),
            Column("mem_write", "memory write", "mem-write", "bcopy"),
        ),
    ),
    MEMORY,
)
SETTINGS = {"mhz": "MHz", "line_size": "B", "copies": ""}
CELL_UNITS = {
    **{column.name: layout.unit for layout in LAYOUTS for column in layout.columns},
    **SETTINGS,
    "tlb_pages": "pages",
    "mem_parallelism": "x",
}


def better(unit: str) -> Direction | None:
    return "higher" if unit == "x" else None if unit == "MHz" else direction_of(unit)


def metric(name: str, value: float, unit: str = "", labels: Labels | None = None) -> Metric:
    """Every reader makes its metrics here, so that a cell is the same wherever it was read."""
    unit = unit or CELL_UNITS[name]
    is_detail = name not in CELL_UNITS or name in SETTINGS
    return Metric(name, value, unit, better(unit), labels or {}, detail=is_detail)
