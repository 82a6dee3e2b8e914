"""The pass rates, and the mark that one of them is held to."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from wizard.api import Finding, FindingKind, Metric, Result, Setup, Verdict, some_names

from .faults import can_be_told, explained, fault_findings
from .parse import cause_of
from .questions import JUDGED_RATE, PASS_MARK

_RATES = {"all": "pass_rate", "applicable": "pass_rate_applicable", "sound": "pass_rate_sound"}

_BUILD_FAILURES = FindingKind(
    "build-failures",
    "{count:,} of the POSIX tests did not build: {names}",
    "see their logs",
)
_MACHINE_CRASHED = FindingKind(
    "machine-crashed",
    "A crash fails the suite at any pass rate",
    "posix.skip can leave out {names}",
    severity="failure",
)
_BELOW_PASS_MARK = FindingKind(
    "below-pass-mark",
    "{rates}: the mark of {mark:g}% is missed",
    severity="failure",
)
_OLD_SUITE_BELOW_MARK = _BELOW_PASS_MARK.worded(
    _BELOW_PASS_MARK.text, "version 1.5.2 has wrong tests, which posix.judged_rate = sound leaves out"
)
_UNTESTED_BELOW_MARK = FindingKind(
    "untested-below-mark",
    "{rates}: the rate that is judged meets the mark of {mark:g}%",
    severity="note",
)


def _is_counted(verdict: Verdict) -> bool:
    """The suite's own runner counts what it runs, and what it would have run had it compiled."""
    only_compiles = verdict.name.startswith("definitions/") or "buildonly" in verdict.name
    return cause_of(verdict) != "compiles" and not (cause_of(verdict) == "build-failed" and only_compiles)


def derive(results: Sequence[Result]) -> Iterator[Metric | Verdict]:
    verdicts = [verdict for result in results for verdict in result.verdicts if _is_counted(verdict)]
    known = list(explained(results))
    yield from known
    totals = {metric.name: metric.value for result in results for metric in result.metrics}
    passes = sum(verdict.verdict == "pass" for verdict in verdicts)
    if not totals:
        if not verdicts or (not passes and "log" in results[0].cell):
            return
        totals = {"tests": len(verdicts), "passed": passes}
        yield Metric("tests", len(verdicts), "tests", None)
        yield Metric("passed", passes, "tests")
    tests, passed = totals["tests"], totals["passed"]
    yield Metric(_RATES["all"], _percent(passed, tests), "%")
    # Totals alone do not say why a test did not pass.
    if len(verdicts) - passes >= tests - passed:
        applicable = tests - sum(cause_of(verdict) in ("unsupported", "untested") for verdict in verdicts)
        if applicable > 0:
            yield Metric(_RATES["applicable"], _percent(passed, applicable), "%")
        known_names = {verdict.name for verdict in known}
        sound = applicable - sum(verdict.name in known_names for verdict in verdicts)
        if sound > 0 and can_be_told(results):
            yield Metric(_RATES["sound"], _percent(passed, sound), "%")


def _percent(part: float, whole: float) -> float:
    """Rounded down, so that 96.996 does not meet a mark of 97."""
    return math.floor(10_000 * part / whole) / 100


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    final = {(v.name, frozenset(v.labels.items())): v for result in results for v in result.verdicts}
    verdicts = list(final.values())
    if unbuilt := list(
        dict.fromkeys(verdict.name for verdict in verdicts if cause_of(verdict) == "build-failed")
    ):
        yield _BUILD_FAILURES(count=len(unbuilt), names=some_names(unbuilt, 5))
    mark = setup.get(PASS_MARK)
    if mark is None:  # an imported log
        return
    if crashes := [verdict.name for verdict in verdicts if verdict.verdict == "crash"]:
        yield _MACHINE_CRASHED(names=some_names(crashes))
    if can_be_told(results):
        yield from fault_findings(verdicts, is_judged=mark > 0 and setup[JUDGED_RATE] == "sound")
    for result in results:
        rates = {metric.name: metric.value for metric in result.metrics}
        if any(rates.get(name, 100) < mark for name in _RATES.values()):
            yield _below_mark(rates, mark, setup)


def _below_mark(rates: dict[str, float], mark: float, setup: Setup) -> Finding:
    fails = rates.get(_RATES[setup[JUDGED_RATE]], 100) < mark
    shown = f"{rates[_RATES['all']]:g}% of all POSIX tests passed"
    if _RATES["applicable"] in rates:
        shown += f", and {rates[_RATES['applicable']]:g}% without the unsupported and untested"
    if _RATES["sound"] in rates:
        shown += f", and {rates[_RATES['sound']]:g}% without the known faults too"
    if fails:
        counts_wrong_tests = setup.source.kind == "distro" and setup[JUDGED_RATE] != "sound"
        kind = _OLD_SUITE_BELOW_MARK if counts_wrong_tests else _BELOW_PASS_MARK
        return kind(rates=shown, mark=mark)
    return _UNTESTED_BELOW_MARK(rates=shown, mark=mark)
