"""What benchwiz spends on each test of a suite, at 3,000 tests against 300."""

from __future__ import annotations

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wizard.runner.processes import adopt_orphans

TARGET = 1.25


def make_tree(root: Path, count: int) -> Path:
    """A stand-in LTP tree whose tests do nothing. One in twenty fails, and so is rerun."""
    (root / "runtest").mkdir(parents=True)
    (root / "testcases/bin").mkdir(parents=True)
    rows = (f"test{number:05} exit {int(number % 20 == 0)}\n" for number in range(count))
    (root / "runtest/math").write_text("".join(rows))
    return root


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(count: int) -> tuple[float, float]:
    """CPU and wall seconds of a whole headless run: the runner, its viewer and the tests."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        homes = {f"XDG_{kind}_HOME": f"{folder}/{kind}" for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
        answers = ["suites=ltp", f"ltp.source={make_tree(Path(folder, 'ltp'), count)}", "ltp.runner=direct"]
        argv = [sys.executable, "-m", "wizard", "--answers", "kernel-tests", "--json"]
        argv += [word for answer in answers for word in ("--set", answer)]
        cpu, wall = cpu_seconds(), time.monotonic()
        done = subprocess.run(argv, env={**os.environ, **homes}, capture_output=True, text=True)
        wall = time.monotonic() - wall
        try:
            while True:
                os.wait()  # the detached runner's time counts only once it is reaped
        except ChildProcessError:
            pass
        if not done.stdout or len(json.loads(done.stdout).get("verdicts", ())) != count:
            sys.exit(f"the run of {count} tests failed: {done.stderr[-500:]}")
        return cpu_seconds() - cpu, wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, nargs=2, default=[300, 3000], metavar=("FEW", "MANY"))
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    adopt_orphans()
    # A run of one test gives the start-up cost, which would otherwise flatter the larger run.
    counts = [1, *args.tests]
    rounds = [[cost(count) for count in counts] for _ in range(args.rounds)]
    for index, kind in enumerate(("CPU", "wall")):
        start, *totals = (statistics.median(run[index] for run in runs) for runs in zip(*rounds))
        few, many = (1000 * (total - start) / (count - 1) for total, count in zip(totals, args.tests))
        verdict = "met" if many / few <= TARGET else "MISSED"
        print(
            f"{kind} time a test: {few:.1f} ms at {args.tests[0]}, {many:.1f} ms at {args.tests[1]}: "
            f"{many / few:.2f}x (target {TARGET}x: {verdict})"
        )


if __name__ == "__main__":
    main()
