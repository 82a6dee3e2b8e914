"""Finds and reads the runs whose labels match a pattern."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from wizard.analysis.results import load_run
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.findings import Finding, FindingKind
from wizard.model.run import Run, RunSummary
from wizard.store.runs import list_runs, require_listable

_UNREADABLE_RUN = FindingKind(
    "unreadable-run",
    "Run {run} is left out, since it cannot be read: {cause}",
    when="Among the runs that a label or a pattern names",
)
UNNAMED_UNREADABLE_RUN = _UNREADABLE_RUN.worded("A run is left out, since it cannot be read")


def matching_runs(pattern: str) -> tuple[list[Run], list[Finding]]:
    """Oldest first, by their numbers, since board clocks jump."""
    if not pattern.strip():
        raise BadInput("the pattern is empty; is a shell variable unset?")
    require_listable()
    listed = list_runs()[::-1]
    if not listed:
        raise BadInput(f"no run's label matches {pattern!r}: nothing has been run yet")
    wanted = pattern.lower()
    matching = [
        run for run in listed if run.label.lower() == wanted or fnmatchcase(run.label.lower(), wanted)
    ]
    if not matching:
        raise BadInput(
            f"no run's label matches {pattern!r} (benchwiz runs lists them){_hint(pattern, listed)}"
        )
    notes: list[Finding] = []
    return list(readable_runs(matching, notes)), notes


def _hint(pattern: str, listed: Iterable[RunSummary]) -> str:
    labels = dict.fromkeys(run.label for run in listed)
    if any(label.lower().startswith(pattern.lower()) for label in labels):
        return f"; did you mean '{pattern}*'?"
    return did_you_mean(pattern, labels)


def readable_runs(summaries: Iterable[RunSummary], notes: list[Finding]) -> Iterator[Run]:
    """Each of the others adds to `notes`."""
    for summary in summaries:
        try:
            yield load_run(summary.path)
        except (BadInput, OSError) as error:
            notes.append(_UNREADABLE_RUN(run=summary.id, cause=str(error).rstrip(".")))
