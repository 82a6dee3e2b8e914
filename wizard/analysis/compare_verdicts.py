"""Tests whose verdict differs between the sides of a comparison."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wizard.analysis.compare_sides import Side
from wizard.model.step import Labels

FAILING = ("fail", "broken", "timeout", "crash")
NEWLY_FAILING = "newly failing"
NEWLY_PASSING = "newly passing"
# In the order of their weight.
CHANGES = (NEWLY_FAILING, NEWLY_PASSING, "changed", "failing, not in the baseline", "failed, now not listed")


@dataclass(frozen=True)
class VerdictChange:
    suite: str
    name: str
    labels: Labels
    verdicts: Sequence[str | None]  # one per side; None where it was not run
    changes: Sequence[str | None]  # one of CHANGES per side, against the first


def verdict_changes(sides: Sequence[Side]) -> list[VerdictChange]:
    tests: dict[object, tuple[str, str, Labels, list[str | None]]] = {}
    for index, side in enumerate(sides):
        for labels, verdict in side.verdicts:
            key = (verdict.suite, verdict.name, frozenset(labels.items()))
            if key not in tests:
                tests[key] = (verdict.suite, verdict.name, labels, [None] * len(sides))
            tests[key][3][index] = verdict.verdict
    ran = [{verdict.suite for _, verdict in side.verdicts} for side in sides]
    found = []
    for suite, name, labels, verdicts in tests.values():
        changes = [
            _change(verdicts[0], verdict) if suite in ran[0] and suite in suites else None
            for verdict, suites in zip(verdicts, ran)
        ]
        if any(changes):
            found.append(VerdictChange(suite, name, labels, verdicts, changes))
    return sorted(found, key=lambda test: min(CHANGES.index(change) for change in test.changes if change))


def _change(before: str | None, now: str | None) -> str | None:
    if before == now:
        return None
    if before is None:
        return CHANGES[3] if now in FAILING else None
    if now is None:
        return CHANGES[4] if before in FAILING else None
    if now in FAILING and before not in FAILING:
        return NEWLY_FAILING
    return NEWLY_PASSING if now == "pass" and before in FAILING else "changed"
