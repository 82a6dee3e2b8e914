"""STREAM and lat_syscall by hand against the same under benchwiz with a screen attached, all on one CPU.

Also what runner and screens cost while a step measures. lmbench's source comes from the distribution.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.support.console import ENTER, Console
from wizard.analysis.results import load_run
from wizard.store.runs import list_runs

MEDIAN_TARGET, CPU_TARGET, BYTES_TARGET = 0.01, 0.003, 50
MEGABYTE_TARGETS = {"runner": 25, "screens": 50}
CPU = max(os.sched_getaffinity(0))
PINNED = ["taskset", "-c", str(CPU)]


@dataclass(frozen=True)
class Case:
    answers: str
    metric: str
    printed: str  # how the program itself prints that figure


CASES = {
    "STREAM triad": Case(
        'suites = ["stream"]\n[stream]\nthreads = [1]\niterations = 30\n', "triad", r"Triad:\s+([\d.]+)"
    ),
    "lat_syscall null": Case(
        'suites = ["lmbench"]\n[lmbench]\nsubset = "development"\ngroups = ["syscall"]\nenough = 50000\n',
        "null_call",
        r"Simple syscall: ([\d.]+)",
    ),
}
LONG_STEP = 'suites = ["stream"]\n[stream]\narray_size = 100000000\nthreads = [1]\niterations = 250\n'


@contextlib.contextmanager
def screens(answers: str) -> Iterator[Console]:
    """Starts a run from the review. This process, which plays the terminal, stays on another CPU."""
    file = Path(os.environ["XDG_DATA_HOME"], "answers.toml")
    file.write_text(answers)
    with Console("--answers", file, "--review", command=[*PINNED, sys.executable, "-m", "wizard"]) as console:
        console.wait("Ready.")
        console.press(ENTER)
        yield console


def under_benchwiz(case: Case) -> tuple[float, str]:
    """The figure, and the command that gave it."""
    with screens(case.answers) as console:
        console.wait("Results", 600)
    run = load_run(list_runs()[0].path)
    step, figure = next((s, m.value) for s in run.steps for m in s.metrics if m.name == case.metric)
    return figure, (step.command or "").split(" && ")[0]


def by_hand(case: Case, command: str) -> float:
    # A session of its own, as a step has: the scheduler may share CPU time by session.
    argv = [*PINNED, "sh", "-c", command]
    done = subprocess.run(argv, capture_output=True, text=True, check=True, start_new_session=True)
    return float(re.findall(case.printed, done.stdout + done.stderr)[0])


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def compare(name: str, pairs: int) -> None:
    case = CASES[name]
    command = under_benchwiz(case)[1]  # also builds it
    hand: list[float] = []
    watched: list[float] = []
    for pair in range(pairs):
        for side in (hand, watched)[:: 1 if pair % 2 else -1]:
            side.append(by_hand(case, command) if side is hand else under_benchwiz(case)[0])
    middle = statistics.median(hand)
    ratio, low, high = statistics.median(watched) / middle, min(hand) / middle, max(hand) / middle
    is_met = abs(ratio - 1) <= MEDIAN_TARGET or low <= ratio <= high
    print(
        f"{name}: {ratio:.3f}x by hand, whose own spread is {low:.3f} to {high:.3f} "
        f"(target within 1% or that spread: {verdict(is_met)})"
    )


def cpu_seconds(pid: int) -> float:
    return sum(int(f.read_text().split()[0]) for f in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def watch_costs(seconds: float) -> None:
    with screens(LONG_STEP) as console:
        console.wait("1 thread")
        try:
            console.read(quiet=5, most=5)
            pids = {"runner": list_runs()[0].pid or 0, "screens": console.process.pid}
            began, before = time.monotonic(), {name: cpu_seconds(pid) for name, pid in pids.items()}
            rate = len(console.read(quiet=seconds, most=seconds)) / seconds
            shares = {
                name: (cpu_seconds(pid) - before[name]) / (time.monotonic() - began)
                for name, pid in pids.items()
            }
            peaks = {name: peak_megabytes(pid) for name, pid in pids.items()}
        finally:
            console.press("sy", "Results")
    parts = ", ".join(f"{name} {share:.3%}" for name, share in shares.items())
    print(f"CPU: {parts} of a core (target 0.3% together: {verdict(sum(shares.values()) <= CPU_TARGET)})")
    print(f"line: {rate:.0f} bytes a second (target {BYTES_TARGET}: {verdict(rate <= BYTES_TARGET)})")
    for name, most in MEGABYTE_TARGETS.items():
        print(f"{name}: {peaks[name]:.1f} MB at its peak (target {most}: {verdict(peaks[name] <= most)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=20, help="over which the CPU share is measured")
    args = parser.parse_args()
    os.sched_setaffinity(0, os.sched_getaffinity(0) - {CPU} or {CPU})
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.environ["XDG_DATA_HOME"] = folder
        for name in CASES if args.pairs else ():
            compare(name, args.pairs)
        watch_costs(args.seconds)


if __name__ == "__main__":
    main()
