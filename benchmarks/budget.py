"""The real time of runs with a budget, from the command's start to its end, over that budget."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEAST_SHARE, MOST_SHARE = 0.5, 1.25
CASES = {
    "quick": 'suites = ["stream", "memlat", "micro"]',
    "variants": 'suites = ["stream", "micro"]\nvariant_set = "levels"',
    "latency": 'suites = ["cyclictest"]\nloads = ["idle", "cpu"]',
    "openssl": 'suites = ["openssl"]',
    "7zip": 'suites = ["7zip"]',
    "lmbench": 'suites = ["lmbench"]',
    "command": 'suites = ["command"]\n[command]\nargv = ["sleep", "0.05"]',
}


def measure(home: Path, budget: int) -> tuple[float | None, str]:
    """The share of the budget that the run took, and what the budget did; or None and the refusal."""
    env = {**os.environ, "XDG_STATE_HOME": str(home), "XDG_DATA_HOME": str(home)}  # no earlier timings
    answers = ["--answers", str(home / "answers.toml"), "--set", f"budget={budget}", "--allow", "command"]
    started = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-m", "wizard", *answers, "--json"], env=env, capture_output=True, text=True
    )
    seconds = time.monotonic() - started
    if done.returncode == 2:
        return None, done.stderr.strip().splitlines()[-1]
    if done.returncode:
        sys.exit(done.stderr)
    changes = json.loads(done.stdout)["budget"]["changes"]
    return seconds / budget, ", ".join(f"{change['key']} {change['value']}" for change in changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--budgets", nargs="+", type=int, default=[20, 45, 90], help="in seconds")
    parser.add_argument("--runs", type=int, default=1, help="each after the first knows the earlier timings")
    args = parser.parse_args()
    shares = []
    for case in args.cases:
        for budget in args.budgets:
            with tempfile.TemporaryDirectory() as folder:
                (Path(folder) / "answers.toml").write_text(f"{CASES[case]}\n")
                for run in range(1, args.runs + 1):
                    share, said = measure(Path(folder), budget)
                    figure = "refused" if share is None else f"{share:.2f}x"
                    print(f"{case:9} {budget:4} s, run {run}: {figure:7} {said}", flush=True)
                    shares += [share] if share else []
    if shares:
        verdict = "met" if min(shares) > LEAST_SHARE and max(shares) <= MOST_SHARE else "MISSED"
        target = f"over {LEAST_SHARE}x and at most {MOST_SHARE}x"
        print(f"{min(shares):.2f}x to {max(shares):.2f}x of the budget (target {target}: {verdict})")


if __name__ == "__main__":
    main()
