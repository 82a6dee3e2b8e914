"""Consent to something dangerous is typed out in full."""

from __future__ import annotations

from wizard.line.console import Console
from wizard.plan.plan import Plan


def ask_consents(console: Console, plan: Plan) -> list[str]:
    given = []
    for need in plan.missing:
        if need.consent:
            console.wrap(f"Dangerous: {need.why}")
            if console.ask(f"To allow it, type {need.consent}:") == need.consent:
                given.append(need.consent)
    return given
