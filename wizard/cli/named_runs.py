"""A verb's RUN argument."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from wizard.analysis.naming import find_runs
from wizard.cli.output import say
from wizard.model.codec import to_json
from wizard.store.runs import summarise

RUN_HELP = "a folder, id, number, label, last or baseline"


def named_run(name: str) -> Path:
    """Where a label has several, it says which it took."""
    (path,), notes = find_runs([name])
    for note in notes:
        say(note.message)
    return path


def listed_document(run: Path) -> dict[str, Any]:
    """As `runs --json` lists it."""
    document: dict[str, Any] = to_json(summarise(run))
    return document
