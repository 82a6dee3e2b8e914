"""Our STREAM kernels against stream.c 5.10, at the same size, flags and threads."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict

from benchmarks.stream_source import stream_c
from wizard.store.paths import cache_dir

TARGET = 0.97


def rates(source: str, size: str, cflags: str) -> dict[tuple[int, str], float]:
    answers = {
        "suites": "stream",
        "stream.source": source,
        "stream.array_size": size,
        "variants": f'[{{name = "same", cflags = {json.dumps(cflags)}}}]',
    }
    settings = [f"--set={key}={value}" for key, value in answers.items()]
    with tempfile.TemporaryDirectory() as out:
        argv = [sys.executable, "-m", "wizard", "--answers", "quick", *settings, "--out", out, "--json"]
        done = subprocess.run(argv, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return {(m["labels"]["threads"], m["name"]): m["value"] for m in json.loads(done.stdout)["metrics"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=15)
    parser.add_argument("--size", default="auto", help="elements (default: as suggested)")
    parser.add_argument("--cflags", default="-O2", help="write it as --cflags=-O3")
    args = parser.parse_args()
    sources = ["builtin", str(stream_c(cache_dir()))]
    ratios: dict[tuple[int, str], list[float]] = defaultdict(list)
    for pair in range(args.pairs):
        found = {
            source: rates(source, args.size, args.cflags) for source in sources[:: 1 if pair % 2 else -1]
        }
        for case, ours in found[sources[0]].items():
            ratios[case].append(ours / found[sources[1]][case])
    for (threads, kernel), values in ratios.items():
        spread = f"{min(values):.2f} to {max(values):.2f}"
        print(
            f"{kernel:5} on {threads:2} threads: {statistics.median(values):.3f}x stream.c (pairs: {spread})"
        )
    worst = min(map(statistics.median, ratios.values()))
    print(f"worst kernel: {worst:.3f}x (target {TARGET}x: {'met' if worst >= TARGET else 'MISSED'})")


if __name__ == "__main__":
    main()
