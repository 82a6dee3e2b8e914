"""The answers with which a past run is run again."""

from __future__ import annotations

from typing import Any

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
    given = {**header.given, "suites": header.answers["suites"]}
    if "budget" not in given:
        return given
    # Estimates change with every run, so the same budget would not buy the same measurements twice.
    suites = tuple(f"{name}." for name in header.answers["suites"])
    fitted = {
        key: value for key, value in header.answers.items() if key.startswith(suites) or key == "repeat"
    }
    return {**{key: value for key, value in fitted.items() if f"sweep.{key}" not in header.answers}, **given}
