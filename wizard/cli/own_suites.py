"""benchwiz suites --new and --check"""

from __future__ import annotations

import shlex
from pathlib import Path

from wizard.analysis.pooling import pool_metrics
from wizard.catalog import load_suite
from wizard.cli.output import print_json, say, say_columns, say_lines
from wizard.interview.interview import Interview
from wizard.interview.new_suite import write_suite
from wizard.kit import Trial
from wizard.model.errors import EXIT_DONE, EXIT_FAILED
from wizard.model.results import Result
from wizard.model.suite import Suite
from wizard.plan.cells import show_command
from wizard.plan.needs import explain_missing
from wizard.plan.plan import make_plan
from wizard.probe.machine import detect
from wizard.store.logs import read_saved_log

_MOST_SHOWN = 20


def write_new(typed: str, *, as_json: bool) -> int:
    path = write_suite(typed)
    name = path.stem
    say(f"Wrote {path}\nIt runs as it is. Edit it, then try it with: benchwiz suites --check {name}")
    if as_json:
        print_json({"name": name, "path": path})
    return EXIT_DONE


def check(name: str, log: Path | None, *, as_json: bool) -> int:
    """It runs nothing. A mistake in the suite is bad input; a log that it cannot read gives 1."""
    suite = load_suite(name)
    plan = make_plan(Interview(detect(), {"suites": [suite.name]}).resolved())
    commands = [show_command(step) for planned in plan.rounds for step in planned.steps]
    say(f"{suite.name} has no mistake. With the suggested answers it runs:")
    say_lines(f"  {command}" for command in commands[:_MOST_SHOWN])
    if len(commands) > _MOST_SHOWN:
        say(f"  and {len(commands) - _MOST_SHOWN:,} more")
    if missing := explain_missing(plan.missing, plan.machine.package_manager):
        say_lines(["Missing on this machine:", *(f"  {line}" for line in missing)])
    result = _read(suite, log) if log else Result("", suite.name, "")
    metrics = pool_metrics([result])
    if log:
        say(f"\nFrom {log} it reads{':' if metrics or result.verdicts else ' no result.'}")
        rows = [
            (m.name, f"{m.value:.12g} {m.unit}", f"{m.better or 'neither'} is better", m.labels)
            for m in metrics
        ]
        rows += [(test.name, test.verdict, test.note or "", test.labels) for test in result.verdicts]
        if rows:
            say_columns(
                [
                    (f"  {a}", b, " ".join([c, *(f"{k}={v}" for k, v in labels.items())]))
                    for a, b, c, labels in rows
                ]
            )
        for fact, value in result.facts.items():
            say(f"  {fact}: {value}")
        for finding in result.findings:
            say(f"  ! {finding.message}")
    else:
        say(
            f"To see what it reads from a saved output: benchwiz suites --check {shlex.quote(suite.name)} LOG"
        )
    if as_json:
        read = {
            "metrics": metrics,
            "verdicts": result.verdicts,
            "findings": result.findings,
            "facts": result.facts,
        }
        print_json({"name": suite.name, "commands": commands, "missing": missing, **read})
    is_whole = (metrics or result.verdicts) and all(
        finding.effect != "incomplete" for finding in result.findings
    )
    return EXIT_DONE if is_whole or not log else EXIT_FAILED


def _read(suite: Suite, log: Path) -> Result:
    text, trial = read_saved_log(log), Trial(suite)
    result = trial.read(text)
    steps = trial.steps()
    if not (result.metrics or result.verdicts) and steps:
        # As a step's own output it also tells which figures are missing.
        return trial.read(text, steps[0].key)
    return result
