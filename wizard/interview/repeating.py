"""The answers with which a past run is run again."""

from __future__ import annotations

from typing import Any

from wizard.common.run import BUDGET
from wizard.host.host import Host
from wizard.model.errors import BadInput
from wizard.model.run import RunHeader


def require_answers(header: RunHeader) -> None:
    if header.imported:
        raise BadInput(f"run {header.id} was imported from logs, so it has no answers to run again")
    if not header.answers.get("suites"):
        raise BadInput(
            f"the answers of run {header.id} are lost from its run.json; try: benchwiz --answers {header.id}"
        )


def require_repeatable(header: RunHeader, host: Host) -> None:
    require_answers(header)
    if header.cable and not host.is_on_a_cable:
        raise BadInput(
            f"that run measured a board on a cable; start benchwiz with: --port {header.cable.port}"
        )


def answers_to_review(header: RunHeader, host: Host) -> dict[str, Any]:
    """What was suggested is suggested again, so that it follows whatever the user now changes."""
    require_repeatable(header, host)
    return chosen_answers(header)


def chosen_answers(header: RunHeader) -> dict[str, Any]:
    """With what a budget chose in the budget's place: estimates change, so it would not choose that twice."""
    given = {key: value for key, value in header.given.items() if key != BUDGET.key}
    fitted = {key: header.answers[key] for key in fitted_keys(header)}
    return {**given, **fitted, "suites": header.answers["suites"]}


def fitted_keys(header: RunHeader) -> frozenset[str]:
    """Of the answers that its budget changed, and that nobody has given since."""
    if not header.budget:
        return frozenset()
    from wizard.store.budget import stored_fit

    fit = stored_fit(header)
    changed = {change.key for change in fit.changes} if fit else set()
    return frozenset(key for key in changed if key in header.answers and key not in header.given)
