"""CPU time of --dry-run against that of importing the libraries that benchwiz is built on."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile

TARGET = 2.5
IMPORTS = [sys.executable, "-c", "import argparse, psutil, plumbum, tomli, platformdirs"]


def cpu_seconds(argv: list[str], env: dict[str, str]) -> float:
    process = subprocess.Popen(argv, env=env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{argv} failed")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=15)
    parser.add_argument("profiles", nargs="*", default=["quick", "lmbench-full"])
    args = parser.parse_args()
    for profile in args.profiles:
        dry_run = [sys.executable, "-m", "wizard", "--answers", profile, "--dry-run"]
        with tempfile.TemporaryDirectory() as cache:
            env = {**os.environ, "XDG_CACHE_HOME": cache}
            first = cpu_seconds(dry_run, env)
            pairs = [(cpu_seconds(dry_run, env), cpu_seconds(IMPORTS, env)) for _ in range(args.pairs)]
        ours, imports = map(statistics.median, zip(*pairs))
        verdict = "met" if ours / imports <= TARGET else "MISSED"
        print(
            f"{profile}: {ours / imports:.2f}x the imports (target {TARGET}x: {verdict}); "
            f"{first / imports:.2f}x the first time, which probes the compiler"
        )


if __name__ == "__main__":
    main()
