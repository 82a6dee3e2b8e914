"""openssl, 7-Zip and fio through benchwiz against the same command typed by hand."""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    answers: str
    metric: str
    command: str
    figure: str  # finds the same figure in the command's own output


CASES = {
    "openssl": Case(
        'algorithms = ["sha256"]\nsizes = [8192]\nseconds = 2',
        "sha256",
        "openssl speed -elapsed -seconds 2 -bytes 8192 -evp sha256",
        r"sha256 +([\d.]+)k",
    ),
    "7zip": Case('threads = [1]\ndictionary = "4M"', "total", "7zz b -mmt=1 -md=22", r"Tot:.* (\d+)\n"),
    "fio": Case(
        'patterns = ["randread"]\nblock_sizes = ["4K"]\nsize = "64M"\njobs = [1]\ndepths = [4]\nseconds = 2',
        "read_iops",
        "fio --name=a --filename=file --size=64M --rw=randread --bs=4k --ioengine=libaio --direct=1 "
        "--iodepth=4 --thread --runtime=2 --time_based --unlink=1 --output-format=json",
        r'"iops" : ([\d.]+)',
    ),
}


def output_of(argv: list[str], folder: Path) -> str:
    env = {**os.environ, "XDG_DATA_HOME": str(folder)}
    done = subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def by_hand(suite: str, folder: Path) -> float:
    case = CASES[suite]
    return float(re.findall(case.figure, output_of(case.command.split(), folder))[0])


def through_benchwiz(suite: str, folder: Path) -> float:
    case = CASES[suite]
    answers = f'suites = ["{suite}"]\nscratch = "{folder}"\n[{suite}]\nsource = "installed"\n{case.answers}\n'
    (folder / "answers.toml").write_text(answers)
    run = json.loads(
        output_of([sys.executable, "-m", "wizard", "--answers", "answers.toml", "--json"], folder)
    )
    return next(float(metric["value"]) for metric in run["metrics"] if metric["name"] == case.metric)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--suites", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    for suite in args.suites:
        ours: list[float] = []
        theirs: list[float] = []
        with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
            for pair in range(args.pairs):
                for values, measure in [(ours, through_benchwiz), (theirs, by_hand)][
                    :: 1 if pair % 2 else -1
                ]:
                    values.append(measure(suite, Path(folder)))
        ratio = statistics.median(ours) / statistics.median(theirs)
        spread = (max(theirs) - min(theirs)) / statistics.median(theirs)
        verdict = "met" if abs(ratio - 1) <= spread else "MISSED"
        print(
            f"{suite:8} {ratio:.3f}x by hand (target: within its spread of {spread:.1%}: {verdict})",
            flush=True,
        )


if __name__ == "__main__":
    main()
