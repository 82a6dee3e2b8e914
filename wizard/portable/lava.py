"""A test definition and result lines for LAVA, the board-farm scheduler."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from wizard.model.run import Run
from wizard.model.step import Labels

_RESULTS = {"pass": "pass", "warn": "pass", "skip": "skip"}


def case_name(*parts: object) -> str:
    """LAVA splits a result line at spaces and equals signs, and puts the name into URLs."""
    return re.sub(r"[^\w-]+", "_", "-".join(map(str, parts)), flags=re.ASCII)


def definition(label: str, suites: list[str]) -> str:
    # A JSON string is a YAML string too.
    return f"""\
metadata:
  format: Lava-Test Test Definition 1.0
  name: {json.dumps(case_name("benchwiz", label) if label else "benchwiz")}
  description: {json.dumps("benchwiz bundle: " + ", ".join(suites))}
  scope:
    - performance
params:
  # Where the bundle is in the repository or archive that the job fetches.
  BUNDLE: "."
run:
  steps:
    - 'sh "$BUNDLE/run.sh" --lava || true'
"""


def _line(suite: str, name: str, labels: Labels, result: str, more: str = "") -> str:
    case = case_name(suite, name, *(f"{key}_{value}" for key, value in sorted(labels.items())))
    return f"<LAVA_SIGNAL_TESTCASE TEST_CASE_ID={case} RESULT={result}{more}>"


def result_lines(run: Run) -> Iterator[str]:
    for metric in run.metrics:
        unit = re.sub(r"[^\w/%.-]", "_", metric.unit, flags=re.ASCII)
        figure = f" MEASUREMENT={metric.value:.15g}" + (f" UNITS={unit}" if unit else "")
        yield _line(
            metric.suite, metric.name, metric.labels, "unknown" if metric.not_comparable else "pass", figure
        )
    for verdict in run.verdicts:
        yield _line(verdict.suite, verdict.name, verdict.labels, _RESULTS.get(verdict.verdict, "fail"))
    for step in run.steps:
        if step.failed:
            yield _line(step.suite, step.key, {**step.cell, "repeat": step.repeat}, "fail")
