"""How many runs on an idle machine are called disturbed. The target is at most 1 of 20.

The runs take turns at what could fool the checks: very short steps, a long one, our own loads, and a
viewer that starts during the measurement. A last run beside a busy process shows that the checks are awake.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BENCHWIZ = [sys.executable, "-m", "wizard"]
TARGET = 1 / 20
_STREAM = 'suites = ["stream"]\n{}[stream]\narray_size = {}\niterations = {}\n'
LONG = _STREAM.format("", 20_000_000, 30)
CASES = {
    "short steps": _STREAM.format("repeat = 5\n", 1_000_000, 3),
    "long steps": LONG,
    "our own loads": _STREAM.format('loads = ["cpu+memory+io+network"]\n', 10_000_000, 10),
    "a viewer joins": LONG,
}


@contextmanager
def beside(argv: list[str]) -> Iterator[None]:
    with subprocess.Popen(
        argv, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield
        finally:
            process.kill()


def measure(answers: str, folder: Path, *, viewer: bool = False) -> list[dict[str, Any]]:
    """The measuring steps of one run."""
    file = folder / "answers.toml"
    file.write_text(answers)
    command = [*BENCHWIZ, "--answers", str(file), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        if viewer:
            time.sleep(1.5)
            with beside([*BENCHWIZ, "attach", "--plain"]):
                output = run.communicate()[0]
        else:
            output = run.communicate()[0]
    if run.returncode:
        raise SystemExit(
            f"a run ended with status {run.returncode}; it needs a C compiler, stress and iperf3"
        )
    document = json.loads(output)
    steps = [step for step in document["steps"] if step["role"] == "measure"]
    return [
        {**step, "findings": [f for f in document["findings"] if f["step"] == step["id"]]} for step in steps
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    runs = parser.parse_args().runs
    alarms = 0
    trust: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update({f"XDG_{kind}_HOME": str(folder / kind) for kind in ("DATA", "STATE", "CACHE")})
        for number in range(runs):
            case = list(CASES)[number % len(CASES)]
            steps = measure(CASES[case], folder, viewer=case == "a viewer joins")
            trust.update(step["trust"] for step in steps)
            if disturbed := [step for step in steps if step["trust"] == "disturbed"]:
                alarms += 1
                print(f"run {number + 1}, {case}:", *(one["message"] for one in disturbed[0]["findings"]))
        with beside([sys.executable, "-c", "while True: pass"]):
            noticed = all(step["trust"] == "disturbed" for step in measure(LONG, folder))
    met = alarms <= runs * TARGET and noticed
    print("steps:", ", ".join(f"{count} {word}" for word, count in trust.most_common()))
    print(f"a busy process was {'noticed' if noticed else 'MISSED'}")
    print(
        f"{alarms} of {runs} idle runs called disturbed; target at most 1 of 20: {'met' if met else 'MISSED'}"
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
