"""What the user says of a run afterwards: its label, its note, and that it is the baseline."""

from __future__ import annotations

import os
from pathlib import Path

from wizard.model.errors import BadInput
from wizard.model.kinds import Text
from wizard.model.run import RunSummary
from wizard.store.files import write_whole
from wizard.store.notes import change_notes
from wizard.store.paths import baseline_file
from wizard.store.runs import BASELINE, is_listed, iter_runs, summarise


def set_label(run: Path, text: str) -> list[str]:
    """Gives what the user should know of it. An empty text takes the label away."""
    label = checked_label(text)
    _require_writable(run)
    change_notes(run, label=label)
    remarks = []
    same = [str(each.sequence) for each in iter_runs() if label and each.label.lower() == label.lower()]
    if len(same) > 1:
        remarks.append(f"{len(same)} runs have this label now, and it names the newest: run {same[0]}.")
    if label.lower() == BASELINE:
        remarks.append(f"In commands, {BASELINE} now names this label, whichever run is marked.")
    return remarks


def checked_label(text: str) -> str:
    label = _one_line("label", text)
    if label.lower() == "last":
        raise BadInput('"last" always means the newest run; choose another label')
    return label


def set_note(run: Path, text: str) -> None:
    note = _one_line("note", text)
    _require_writable(run)
    change_notes(run, note=note)


def mark_baseline(run: Path) -> None:
    summary = summarise(run)
    if not is_listed(summary):
        raise BadInput(
            f"{run} is not among the runs that benchwiz lists, so it cannot be the baseline; "
            "bring it in with benchwiz export and benchwiz import"
        )
    write_whole(baseline_file(), f"{summary.id}\n")


def clear_baseline() -> None:
    baseline_file().unlink(missing_ok=True)


def toggle_baseline(run: RunSummary) -> str:
    """Gives what to tell the user."""
    if run.is_baseline:
        clear_baseline()
        return "No run is the baseline now."
    mark_baseline(run.path)
    return f"Run {run.name} is the baseline: a single run is compared with it."


def _one_line(what: str, text: str) -> str:
    try:
        return Text().parse(text)
    except ValueError as error:
        raise BadInput(f"that {what} cannot be used: {error}") from None


def _require_writable(run: Path) -> None:
    if not os.access(run, os.W_OK):
        raise BadInput(f"cannot write in {run}; change it as the user who made it")
