"""The few answers that make a run again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from wizard.common.run import BUDGET, LABEL, REPEAT, SCRATCH
from wizard.model.errors import BadInput
from wizard.model.run import Run
from wizard.model.sweep import FOLLOWERS
from wizard.store.budget import stored_fit

MOST_SETTINGS = 10  # more read better as a file


def resolved(run: Run) -> dict[str, Any]:
    """Every answer that bears on the figures. A budget fits anew, so what it chose stands for it."""
    answers = _that_matter(run.header.answers, run)
    fit = stored_fit(run.header)
    if fit or not answers.get(BUDGET.key):
        answers.pop(BUDGET.key, None)
    if fit and fit.repeats:
        answers[REPEAT.key] = max((step.repeat for step in run.steps if step.status == "ok"), default=1)
    return answers


def chosen_for(runs: Sequence[Run]) -> dict[str, Any]:
    """For runs whose resolved answers agree. What is left out is suggested anew on the reader's machine."""
    run = min(runs, key=lambda each: len(_chosen(each)))
    chosen = _chosen(run)
    # A run that was replayed from stored answers was given them all, so its author's choices are not known.
    if len(chosen) > max(MOST_SETTINGS, len(resolved(run)) / 2):
        suggested = _as_suggested(run)
        return {key: value for key, value in chosen.items() if key == "suites" or key not in suggested}
    return chosen


def _chosen(run: Run) -> dict[str, Any]:
    header, every = run.header, resolved(run)
    given = {"suites": header.answers.get("suites"), **header.given} if header.given else header.answers
    chosen = _that_matter(given, run)
    chosen.pop(FOLLOWERS, None)
    if BUDGET.key not in every:
        chosen.pop(BUDGET.key, None)
    if fit := stored_fit(header):
        keys = [change.key for change in fit.changes]
        if every.get(REPEAT.key, 1) > 1:
            keys.append(REPEAT.key)
        chosen.update({key: every[key] for key in keys if key in every})
    return chosen


def _as_suggested(run: Run) -> set[str]:
    """The keys whose answers are what the run's machine would be offered."""
    from wizard.host.host import UNKNOWN_HOST
    from wizard.interview.interview import Interview  # slow to load

    try:
        interview = Interview(run.header.machine, resolved(run), offline=True, host=UNKNOWN_HOST)
    except BadInput:  # its suite or one of its questions is gone
        return set()
    return {
        key
        for key, answer in interview.answers.items()
        if not answer.problem and answer.value == answer.suggestion.value
    }


def _that_matter(answers: Mapping[str, Any], run: Run) -> dict[str, Any]:
    is_loaded = any(step.cell.get("load", "idle") != "idle" for step in run.steps)
    idle = ("machine.",) if is_loaded else ("machine.", "load.")
    return {
        key: value
        for key, value in answers.items()
        if value is not None and key not in (LABEL.key, SCRATCH.key, "format") and not key.startswith(idle)
    }
