"""Tells the failures that every healthy system shows from those of this system."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.api import Finding, FindingKind, Result, Verdict, counted, some_names

from .known import BLAMES, UNBUILT, Blame, known_by_name
from .parse import cause_of

# Facts of each test's step.
TREE, STAND_ALONE = "tree", "stand-alone"
PRIVILEGED = "privileged"
_CAUSES: dict[str, Blame] = {f"known-{blame}": blame for blame in BLAMES}
_LEAST_FOR_A_FUNCTION = 2  # one test alone may have lost a race

_KNOWN_FAULTS = FindingKind(
    "known-faults",
    "{tests} failed as on any healthy system ({test} wrong, {root} without root, {linux} where Linux differs "
    "from POSIX), which the pass rate without known faults leaves out",
    "--details gives each one's reason",
    severity="note",
)
_SYSTEM_FAULTS = FindingKind(
    "unexplained-failures",
    "{tests} failed for no known fault of the test: {names}",
    "see their logs",
)
_BROKEN_FUNCTION = FindingKind(
    "broken-function",
    "At least half of the sound POSIX tests failed for {names}, which fails the suite at any pass rate",
    "see their logs",
    "Two or more did, `judged_rate` is `sound`, and there is a pass mark",
    severity="failure",
)


def can_be_told(results: Sequence[Result]) -> bool:
    """A log does not say which copy of the suite ran, nor as whom."""
    return any(TREE in result.facts for result in results)


def explained(results: Sequence[Result]) -> Iterator[Verdict]:
    """The verdicts that a known fault accounts for, with that as their note."""
    for result in results:
        for verdict in result.verdicts:
            known = known_by_name().get(verdict.name)
            if not known or cause_of(verdict) != ("build-failed" if known.endings == UNBUILT else "as-known"):
                continue
            if known.blame == "root":
                applies = result.facts.get(PRIVILEGED) == "no"
            else:
                applies = result.facts.get(TREE) == STAND_ALONE
            if applies:
                note = f"{BLAMES[known.blame]}: {known.reason}"
                yield replace(verdict, note=note, cause=f"known-{known.blame}")


def fault_findings(verdicts: Sequence[Verdict], *, is_judged: bool) -> Iterator[Finding]:
    """`verdicts` are the final ones."""
    blames = Counter(_CAUSES[cause_of(verdict)] for verdict in verdicts if cause_of(verdict) in _CAUSES)
    if blames:
        tests = counted(sum(blames.values()), "POSIX test")
        yield _KNOWN_FAULTS(tests=tests, test=blames["test"], root=blames["root"], linux=blames["linux"])
    sound = [verdict for verdict in verdicts if cause_of(verdict) in ("ran", "as-known")]
    failed = [verdict for verdict in sound if verdict.verdict != "pass"]
    if names := list(dict.fromkeys(verdict.name for verdict in failed)):
        yield _SYSTEM_FAULTS(tests=counted(len(names), "POSIX test"), names=some_names(names))
    totals = Counter(map(_function, sound))
    broken = [
        function[0]
        for function, count in Counter(map(_function, failed)).items()
        if count >= max(_LEAST_FOR_A_FUNCTION, totals[function] / 2)
    ]
    if broken and is_judged:
        yield _BROKEN_FUNCTION(names=some_names(list(dict.fromkeys(broken))))


def _function(verdict: Verdict) -> tuple[str, object]:
    """Each variant and load is counted apart."""
    return verdict.name.rpartition("/")[0], frozenset(verdict.labels.items())
