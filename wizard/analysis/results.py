"""Reads a run folder into a Run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from wizard.analysis.live import LiveRun
from wizard.analysis.pooling import final_verdicts, pool_metrics
from wizard.model.findings import Finding, FindingKind
from wizard.model.machine import Machine
from wizard.model.results import Result
from wizard.model.run import Boot, Run, RunHeader
from wizard.store.runs import runner_pid
from wizard.values import replace

_SUSPECTED_CRASH = FindingKind(
    "suspected-crash",
    "The machine went down during {suite} {key}",
    "it is not run again unless you resume with --retry",
)


def load_run(path: Path) -> Run:
    live = LiveRun(path)
    live.refresh()
    state, steps = live.state, live.steps
    header = as_measured(live.header, state.boots)
    conclusions = state.conclusions
    if not conclusions:
        from wizard.analysis.conclude import conclude  # an ended run keeps them, and needs no suite

        conclusions = conclude(header, steps)
    results = [*steps, *conclusions.derived]
    findings = [
        *live.header.findings,
        *state.findings,
        *_crash_findings(steps),
        *(finding for result in results for finding in result.findings),
        *conclusions.findings,
    ]
    if state.earlier or state.first_repeats:
        from wizard.analysis.redoing import redo_findings  # few runs need it

        findings += redo_findings(state)
    return Run(
        header,
        path,
        live.status,
        state.reason,
        runner_pid(path) if live.status == "running" else None,
        live.elapsed_seconds,
        steps,
        pool_metrics(results),
        final_verdicts(results),
        _distinct(findings),
        conclusions.tables,
        state.boots,
        [attempt for attempts in state.earlier.values() for attempt in attempts],
    )


def as_measured(header: RunHeader, boots: Sequence[Boot]) -> RunHeader:
    """With the machine as it was after tuning, in the first boot. The user's corrections stand."""
    seen = boots[0].facts if boots else {}
    facts = {
        name: seen[name]
        for name in vars(header.machine)
        if name in seen and f"machine.{name}" not in header.given
    }
    named = [boot.facts for boot in boots if boot.name]
    for name in facts:
        values = [each.get(name) for each in named]
        if any(value != values[0] for value in values):  # no one value is true of this run
            is_text = all(isinstance(value, str) for value in values)
            facts[name] = " / ".join(dict.fromkeys(map(str, values))) if is_text else getattr(Machine, name)
    return replace(header, machine=replace(header.machine, **facts))


def is_partial(run: Run) -> bool:
    """Whether it has yet to reach its last step."""
    return run.status not in ("complete", "failed")


def _crash_findings(steps: Sequence[Result]) -> Iterator[Finding]:
    for step in steps:
        if step.crashed:
            yield _SUSPECTED_CRASH(key=step.key, suite=step.suite, step=step.id)


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    """The same words from many steps are said once; each step keeps its own."""
    first: dict[Finding, Finding] = {}
    for finding in findings:
        first.setdefault(replace(finding, step=None), finding)
    return list(first.values())
