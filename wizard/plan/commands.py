"""Consent to what the answers execute. A file or a run may be someone else's, and gives none.

A command always takes consent. So do compilers, flags, libraries and sources, except in a headless replay,
which shows them and goes on.
"""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from wizard.boots.questions import BOOTS, boots_of
from wizard.model.errors import BadInput
from wizard.model.findings import Finding, FindingKind
from wizard.model.kinds import CommandLine, FilePath
from wizard.model.need import Need
from wizard.plan.named_programs import Named, at_any_point, named_programs, swept_sysctls
from wizard.plan.request import Request
from wizard.sources.cache import sha256
from wizard.store.paths import state_dir

CONSENT = "command"

_NAMED_PROGRAMS = FindingKind(
    "named-programs",
    "These answers came from a file, and running them executes or loads what it names: {programs}",
    when="A profile or a run names a compiler, a flag, a variable, a library, a source or a patch",
    severity="note",
)


def _commands(request: Request) -> list[Named]:
    return [*at_any_point(request, _answered_commands), *swept_sysctls(request)]


def _answered_commands(request: Request) -> Iterator[Named]:
    """The folder that a command runs in decides what it does, too."""
    for boot in boots_of(request.setup()):
        for field in ("command", "arguments"):  # init= and others name a program
            if boot.get(field) and (field == "command" or "/" in boot[field]):
                yield Named(BOOTS.key, f"{BOOTS.key}.{boot['name']}.{field}", boot[field])
    for suite in request.suites:
        if any(isinstance(question.kind, CommandLine) for question in suite.questions):
            setup = request.setup(suite.name)
            for question in suite.questions:
                if isinstance(question.kind, (CommandLine, FilePath)) and setup[question]:
                    key = question.key_in(suite.name)
                    yield Named(key, key, question.kind.show(setup[question]))


def _is_from_a_file(named: Named, request: Request) -> bool:
    """Editing one variant makes the whole list the user's answer, with the file's words still in it."""
    return named.key not in request.own_keys or any(word in named.value for word in request.held)


def _mark(named: Named) -> Path:
    return state_dir() / "commands" / sha256(json.dumps([named.part, named.value]).encode()).hexdigest()


def command_needs(request: Request) -> Iterator[Need]:
    doubted = [named for named in _commands(request) if named.key not in request.own_keys]
    if request.programs == "ask":
        doubted += (named for named in named_programs(request) if _is_from_a_file(named, request))
    if why := _why_doubted(doubted):
        yield request.setup().consent_need(CONSENT, why)


def require_consent_to_programs(request: Request, command: str) -> None:
    """For a run's answers, before any file that they name is even read. `command` is the user's own."""
    if CONSENT not in request.allowed and (why := _why_doubted(named_programs(request))):
        raise BadInput(f"nothing ran, since {why}\nIf you trust that: {command} --allow {CONSENT}")


def _why_doubted(doubted: Iterable[Named]) -> str | None:
    unknown = [str(named) for named in doubted if not named.is_installed and not os.path.exists(_mark(named))]
    if not unknown:
        return None
    return f"these answers came from a file or a run, and you have not run them here: {'; '.join(unknown)}"


def program_findings(request: Request) -> list[Finding]:
    """None where a need for consent already names them."""
    if request.programs == "shown" or (request.programs == "ask" and any(command_needs(request))):
        return []
    shown = [str(named) for named in named_programs(request) if _is_from_a_file(named, request)]
    return [_NAMED_PROGRAMS(programs="; ".join(shown))] if shown else []


def remember_commands(request: Request) -> None:
    """What the user has once typed or allowed can be replayed and resumed without asking again."""
    for named in (*_commands(request), *named_programs(request)):
        with contextlib.suppress(OSError):
            _mark(named).parent.mkdir(parents=True, exist_ok=True)
            _mark(named).touch()
