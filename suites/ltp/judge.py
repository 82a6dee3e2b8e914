"""Settles each test's verdict from its attempts, and tells new failures from known ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from wizard.api import (
    FAILURES,
    Finding,
    FindingKind,
    Outcome,
    Output,
    Result,
    Setup,
    Verdict,
    counted,
    kernel_fault,
    name_matcher,
    some_names,
)

from .questions import KNOWN_FAILURES
from .steps import MISSING_SCENARIO

_FLAKY = "flaky"

_NEW_FAILURES = FindingKind(
    "new-failures",
    "{failures}: {names}",
    "those listed in ltp.known_failures leave the exit status alone",
    "A test failed in every attempt",
    severity="failure",
)
_KNOWN_FAILURES = FindingKind(
    "known-failures",
    "{failures}: {names}",
    when="A test of `ltp.known_failures` failed",
    severity="note",
)
_FLAKY_TESTS = FindingKind("flaky-tests", "{tests} failed, but not on every rerun: {names}")
_FIXED_FAILURES = FindingKind(
    "fixed-failures",
    "Tests that are listed as known failures passed: {names}",
    "take them off ltp.known_failures",
    severity="note",
)
_MISSING_SCENARIO = FindingKind(
    "missing-scenario",
    "Not all ran: {reason}",
    "check ltp.scenarios",
    "It fails the run only if no test ran",
    severity="failure",
)


def derive(results: Sequence[Result]) -> Iterator[Verdict]:
    attempts: dict[str, list[Verdict]] = {}
    faulted = {result.id for result in results if kernel_fault(result.kernel_messages)}
    for result in results:
        if "log" not in result.cell:
            for verdict in result.verdicts:
                attempts.setdefault(verdict.name, []).append(verdict)
    return (_settle(verdicts, faulted) for verdicts in attempts.values() if len(verdicts) > 1)


def _settle(attempts: Sequence[Verdict], faulted: set[str]) -> Verdict:
    """It keeps the step of the attempt whose log is worth reading."""
    words = [attempt.verdict for attempt in attempts]
    history = ", ".join(words)
    last_bad = next((a for a in reversed(attempts) if a.verdict not in ("pass", "skip")), attempts[0])
    if "crash" in words:
        return _noted(last_bad, "crash", history)
    if "pass" not in words and "skip" not in words:
        worst = next((a for a in reversed(attempts) if a.verdict in FAILURES), last_bad)
        return _noted(worst, worst.verdict, f"consistent in {len(words)} runs")
    # Many kernel warnings print once a boot, so a clean rerun does not clear one.
    if warned := next((a for a in attempts if a.step in faulted), None):
        return _noted(warned, "warn", history)
    is_clean_alone = set(words[1:]) <= {"pass", "skip"}
    flaky = _noted(last_bad, words[-1] if is_clean_alone else "warn", f"flaky ({history})")
    return replace(flaky, cause=_FLAKY)


def _noted(attempt: Verdict, verdict: Outcome, summary: str) -> Verdict:
    return replace(attempt, verdict=verdict, note=f"{summary}: {attempt.note}" if attempt.note else summary)


def _final(results: Iterable[Result]) -> list[Verdict]:
    return list({(v.name, frozenset(v.labels.items())): v for r in results for v in r.verdicts}.values())


def _names(verdicts: Iterable[Verdict]) -> list[str]:
    return list(dict.fromkeys(verdict.name for verdict in verdicts))


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    known = setup.get(KNOWN_FAILURES)
    if known is None:  # an imported log
        return
    verdicts, is_known = _final(results), name_matcher(known)
    failing = _names(verdict for verdict in verdicts if verdict.verdict in FAILURES)
    if new := [name for name in failing if not is_known(name)]:
        yield _NEW_FAILURES(
            failures=counted(len(new), "new LTP failure" if known else "LTP failure"), names=some_names(new)
        )
    if old := [name for name in failing if is_known(name)]:
        yield _KNOWN_FAILURES(failures=counted(len(old), "known LTP failure"), names=some_names(old))
    flaky = _names(verdict for verdict in verdicts if verdict.cause == _FLAKY)
    if flaky:
        yield _FLAKY_TESTS(tests=counted(len(flaky), "flaky LTP test"), names=some_names(flaky))
    passing = _names(v for v in verdicts if v.verdict == "pass" and is_known(v.name))
    if fixed := sorted(set(passing) - {*failing, *flaky}):
        yield _FIXED_FAILURES(names=some_names(fixed))
    for result in results:
        if result.key.startswith(MISSING_SCENARIO):
            yield _MISSING_SCENARIO(reason=str(result.reason), fails=not verdicts)


def exports(setup: Setup, results: Sequence[tuple[Result, Output]]) -> Iterator[tuple[str, str]]:
    """The failures, in the form that `ltp.known_failures` reads."""
    attempts = [result for result, _ in results]
    settled = {v.name: v for v in (*_final(attempts), *derive(attempts))}
    rows = [f"{v.name}  # {v.verdict}\n" for v in settled.values() if v.verdict in FAILURES]
    if rows:
        yield "ltp-failures.txt", "".join(rows)
