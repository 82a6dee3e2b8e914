"""What a time budget gave up or added, in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import get_args

from wizard.common.run import BUDGET
from wizard.model.budget import Change, Fit
from wizard.model.question import Worth
from wizard.report.style import Style
from wizard.text import show_duration

_MOST = 0.6  # of the budget; below it, the run is said to leave time unused


def budget_lines(fit: Fit, style: Style | None = None) -> list[str]:
    """Unwrapped, with the changes indented. `fit` is a request's, or `stored_fit` of a run's header."""
    return list(_lines(fit, style or Style()))


def _lines(fit: Fit, style: Style) -> Iterator[str]:
    budget = style.stored(BUDGET.kind.show(fit.seconds))
    if fit.spent_seconds is None:
        yield style.say(
            "Budget: {budget}, of which about {time} is planned.",
            budget=budget,
            time=style.stored(show_duration(fit.expected_seconds)),
        )
    elif fit.spent_seconds > fit.seconds:
        time = style.stored(show_duration(fit.spent_seconds))
        yield style.say("Budget: {budget}, but {time} was used.", budget=budget, time=time)
    else:
        yield style.say(
            "Budget: {budget}, of which {time} was used.",
            budget=budget,
            time=style.stored(show_duration(fit.spent_seconds)),
        )
    for worth in reversed(get_args(Worth)):
        if changes := [change for change in fit.changes if change.loses == worth]:
            yield _heading(worth, style)
            yield from (_change(change, style) for change in changes)
    if changes := [change for change in fit.changes if not change.loses]:
        yield style.say("It adds:")
        yield from (_change(change, style) for change in changes)
    if not fit.changes:
        yield style.say("It changes no answer.")
    if fit.spent_seconds is None and fit.is_tight:
        yield style.say("The estimate is uncertain and little is left to cut, so the run may take longer.")
    elif fit.spent_seconds is None and fit.expected_seconds < _MOST * fit.seconds:
        yield style.say("Nothing that a budget may change would make good use of the rest.")


def _heading(worth: Worth, style: Style) -> str:
    return {
        "precision": style.say("It gives up precision:"),
        "comparability": style.say("It gives up comparing with runs of the usual length:"),
        "coverage": style.say("It gives up coverage:"),
    }[worth]


def _change(change: Change, style: Style) -> str:
    said = style.say(
        "{key} is {value} instead of {usual}: {effect}.",
        key=change.key,
        value=change.value,
        usual=change.instead_of,
        effect=style.stored(change.effect),
    )
    return f"  {said}"
