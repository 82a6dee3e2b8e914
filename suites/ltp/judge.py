"""Settles each test's verdict from its attempts, and tells new failures from known ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from wizard.api import Finding, Output, Result, Setup, Verdict, name_matcher, some_names

from .parse import KERNEL_NOTE
from .questions import KNOWN_FAILURES
from .steps import MISSING_SCENARIO

FAILURES = ("fail", "broken", "timeout", "crash")
_FLAKY = "flaky"


def derive(results: Sequence[Result]) -> Iterator[Verdict]:
    attempts: dict[str, list[Verdict]] = {}
    for result in results:
        if "log" not in result.cell:
            for verdict in result.verdicts:
                attempts.setdefault(verdict.name, []).append(verdict)
    return (_settle(verdicts) for verdicts in attempts.values() if len(verdicts) > 1)


def _settle(attempts: Sequence[Verdict]) -> Verdict:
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
    if faulted := next((a for a in attempts if (a.note or "").startswith(KERNEL_NOTE)), None):
        return _noted(faulted, "warn", history)
    is_clean_alone = set(words[1:]) <= {"pass", "skip"}
    return _noted(last_bad, words[-1] if is_clean_alone else "warn", f"{_FLAKY} ({history})")


def _noted(attempt: Verdict, verdict: str, summary: str) -> Verdict:
    return replace(attempt, verdict=verdict, note=f"{summary}: {attempt.note}" if attempt.note else summary)


def _final(results: Iterable[Result]) -> list[Verdict]:
    return list({(v.name, frozenset(v.labels.items())): v for r in results for v in r.verdicts}.values())


def _names(verdicts: Iterable[Verdict]) -> list[str]:
    return list(dict.fromkeys(verdict.name for verdict in verdicts))


def _counted(names: Sequence[str], what: str) -> str:
    return f"{len(names):,} {what}{'s' * (len(names) != 1)}"


def check(setup: Setup, results: Sequence[Result]) -> Iterator[Finding]:
    known = setup.get(KNOWN_FAILURES)
    if known is None:  # an imported log
        return
    verdicts, is_known = _final(results), name_matcher(known)
    failing = _names(verdict for verdict in verdicts if verdict.verdict in FAILURES)
    if new := [name for name in failing if not is_known(name)]:
        yield Finding(
            "new-failures",
            f"{_counted(new, 'new LTP failure' if known else 'LTP failure')}: {some_names(new)}; "
            "those listed in ltp.known_failures leave the exit status alone.",
            fails=True,
        )
    if old := [name for name in failing if is_known(name)]:
        yield Finding("known-failures", f"{_counted(old, 'known LTP failure')}: {some_names(old)}.")
    flaky = _names(verdict for verdict in verdicts if (verdict.note or "").startswith(f"{_FLAKY} ("))
    if flaky:
        message = f"{_counted(flaky, 'flaky LTP test')} failed, but not on every rerun: {some_names(flaky)}."
        yield Finding("flaky-tests", message)
    passing = _names(v for v in verdicts if v.verdict == "pass" and is_known(v.name))
    if fixed := sorted(set(passing) - {*failing, *flaky}):
        yield Finding(
            "fixed-failures", f"Take these off ltp.known_failures, as they pass: {some_names(fixed)}."
        )
    for result in results:
        if result.key.startswith(MISSING_SCENARIO):
            yield Finding(
                "missing-scenario", f"Not all ran: {result.reason}; check ltp.scenarios.", not verdicts
            )


def exports(setup: Setup, results: Sequence[tuple[Result, Output]]) -> Iterator[tuple[str, str]]:
    """The failures, in the form that `ltp.known_failures` reads."""
    attempts = [result for result, _ in results]
    settled = {v.name: v for v in (*_final(attempts), *derive(attempts))}
    rows = [f"{v.name}  # {v.verdict}\n" for v in settled.values() if v.verdict in FAILURES]
    if rows:
        yield "ltp-failures.txt", "".join(rows)
