"""Where English that a run stores is written, if not in the call that stores it."""

import re

from wizard.suites.lmbench.layout import LAYOUTS
from wizard.suites.lmbench.sweeps import SWEEPS
from wizard.suites.micro.parts import PARTS
from wizard.suites.nbench.indices import TESTS

# By call: the places and the keywords of the arguments that reach a report. Any call's `KEYWORDS` do, too.
ARGUMENTS = {
    "Step": [2, "title"],
    "step": [1],  # lmbench's
    "Patch": [1],
    "Source": [1],
    "Suite": ["summary", "publishing"],
    "Verdict": [2],
    "Table": [0, 1, 2, 3, "notes"],
    "Known": [1],
    "marked": [2],
    "not_comparable": [1],
    "Meaning": ["caption"],
    "Fact": [1],
    "Leeway": [2],
}
# Arguments that may be a single word.
WORD_ARGUMENTS = {"Fact": 0, "marked": 1}
KEYWORDS = ("skip", "reason", "not_comparable", "note", "title")
# What these pass by such names is not stored.
NOT_IN_REPORTS = (
    "wizard/tui/",
    "wizard/line/",
    "wizard/cli/",
    "wizard/fleet/",
    "wizard/interview/",
    "wizard/report/",
    "wizard/cable/",
    "wizard/sources/",
)

# Constants and functions whose texts get there by way of another module, an exception or an attribute.
NAMED = {
    "suites/cyclictest/causes.py": "_PARTS _cause_words",
    "suites/cyclictest/summary.py": "tables",
    "suites/fio/figures.py": "_check_totals",
    "suites/fio/questions.py": "why_no_queue",
    "suites/lmbench/network_steps.py": "NO_RPC_LIBRARY network_steps",
    "suites/lmbench/tables.py": "_why_blank",
    "suites/ltp/judge.py": "_settle",
    "suites/micro/fit.py": "fit_line",
    "suites/openssl/ciphers.py": "size_problem",
    "suites/posix/known.py": "BLAMES",
    "suites/posix/parse.py": "_run_verdict",
    "suites/trinity/parse.py": "_judge",
    "wizard/analysis/compare_cells.py": "cell_against _flaw",
    "wizard/analysis/compare_gaps.py": "of",
    "wizard/analysis/compare_obstacles.py": "between _counts_differ",
    "wizard/analysis/compare_options.py": "difference",
    "wizard/analysis/compare_systems.py": "_WORDING",
    "wizard/analysis/series.py": "_unlikeness",
    "wizard/model/budget.py": "repeats_change",
    "wizard/model/handover.py": "describe_error",
    "wizard/model/kernel.py": "taint_causes",
    "wizard/plan/builds.py": "patches_of",
    "wizard/runner/board/line.py": "listen _recover _seen_to_go_down await_board",
    "wizard/runner/board/steps.py": "checked _exit",
    "wizard/runner/executor.py": "overrun _start _obey _ending",
    "wizard/runner/health_throttling.py": "_zones_past_trip",
    "wizard/runner/inbox.py": "stop_for",
    "wizard/runner/judging.py": "_CAUSES",
    "wizard/runner/loads.py": "_launch _confirm _cause_of_death _last_words",
    "wizard/runner/local_site.py": "_scratch_gone",
    "wizard/runner/loop.py": "_enter_boot _measure",
    "wizard/runner/programs.py": "changed_aspects",
    "wizard/runner/reboots.py": "complaint not_rebooted enter",
    "wizard/runner/swept_settings.py": "take difference",
    "wizard/runner/tuning.py": "_heat",
    "wizard/runner/worker.py": "read_exit _enter_network _must_succeed _start_server",
    "wizard/store/header.py": "read_stored",
    "wizard/store/journal.py": "read _events _gap _checked",
    "wizard/store/state.py": "CRASH_REASON apply cut_off",
}

# What is found on the way to those, and is not ours to translate or never stands alone.
IGNORED = re.compile(
    r"[A-Z ]+|rm -rf.*|Printing one line per|; .*|{title} under .*|unrecognized command.*"
    "|relocation truncated to fit|Exec format error|Read-only file system|Address already in use"
)

# What is put together from pieces, or is a key that also serves as a word.
PHRASES = (
    "{hours}h {minutes}m",
    "{minutes}m {seconds}s",
    "{seconds}s",
    "{first} and {rest}",
    "{first} or {rest}",
    "{low} to {high}",
    "{names} and {count} more",
    "{first}+{rest}",
    "threads differ ({first} and {rest})",
    "copies differ ({first} and {rest})",
    "{first} *",
    "{first} **",
    "{title} x{count}",
    "{count} thread",
    "{count} threads",
    "Compile {name}",
    "source package {name}",
    "your own copy",
    "its output was damaged in the capture",
    "its output is missing from the capture",
    "the capture ends during it",
    "after the step",
    "read and write do not add up to the table's total",
    "its rows give another index",
    "the log does not show that all its tests ran",
    "it was timed by CPU time, far below the elapsed time",
    "fio met an I/O error",
    "the child ended on signal {number}",
    "the child ended with status {number}",
    "the child ran on",
    "{name} is not implemented",
)
_WORDS = """
    host; board; processor; architecture; CPUs; clock; caches; memory; distribution; kernel; C library
    governor; isolated CPUs; file system; disk; source; version; from; compiler; flags; linker flags; patches
    program; definition; preload; objects; kernel build; clock source; preemption; transparent huge pages
    frequency driver; copy code; seed; transparent huge pages defrag; transparent huge pages shmem
    energy preference; idle driver; idle governor; least frequency; most frequency; default IRQ affinity
    same-page merging; huge pages of {size}; variant; load; threads; copies; log; section; size; count
    repeat; boot; cpus; job; algorithm; test; marked; generator; code; os; time; duration; priority
    interval; iterations; array_size; element_bytes; hostname; arch; locale; mb; enough; processors
    placement; most_repeats; latency_accesses; loads; function; idle; io; network; idle load; cpu load
    io load; memory load; network load; max/idle; self_time; part; mostly; share; guesses; level; value
    unit; NMIs; interrupts; softirqs; given; advertised; samples; tests; index; calls; iterations/s
    events/s; ops/s; integer; float; nothing; I/O; SHA-256; better; worse; above; below
"""
WORDS = [word.strip() for line in _WORDS.strip().splitlines() for word in line.split(";")]


def computed():
    """Titles that only the running code knows."""
    yield from (layout.title for layout in LAYOUTS)
    heads = (column.header for layout in LAYOUTS for column in layout.columns)
    yield from (head for head in heads if head[0].islower() or " " in head)
    yield from (sweep.title for sweep in SWEEPS)
    yield from (part.summary for part in PARTS.values())
    yield from (test.title.capitalize() for test in TESTS.values())
