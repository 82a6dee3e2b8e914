"""Lists a whole run folder from another machine among this one's runs."""

from __future__ import annotations

import contextlib
import filecmp
import json
import re
from pathlib import Path
from typing import Any

from wizard.model.errors import BadInput
from wizard.store.confined import read_plain
from wizard.store.files import sync_path, write_whole
from wizard.store.header import HEADER
from wizard.store.journal import JOURNAL
from wizard.store.notes import NOTES, change_notes, read_notes
from wizard.store.paths import runs_dir
from wizard.store.runs import is_passing_file, iter_runs, list_from_elsewhere, new_header, summarise

_ID = re.compile(r"([1-9][0-9]{0,5})-(.{1,40})")


def adopt(folder: Path, label: str = "", out: Path | None = None) -> Path:
    """Moves `folder`, which holds only plain files and is on the disk that it is to stay on."""
    sequence, run_id = _place_in_list(summarise(folder).id)
    changes = {"id": run_id, "sequence": sequence}
    if label:
        changes["label"] = label
    fields = _header_fields(folder)
    if fields is None and label:
        raise BadInput(f"the run's {HEADER} is damaged, so it cannot take a label; import it without --label")
    if fields is not None and {**fields, **changes} != fields:
        write_whole(folder / HEADER, json.dumps({**fields, **changes}, indent=1) + "\n")
    if label and read_notes(folder).label is not None:
        change_notes(folder, label=label)
    for path in list(folder.iterdir()):
        if is_passing_file(path.name) and path.is_file():
            path.unlink()
    sync_path(folder / JOURNAL)
    if not out:
        run = folder.rename(runs_dir() / run_id)
        sync_path(run.parent)
        return run
    out.mkdir(exist_ok=True)
    for path in list(folder.iterdir()):
        path.rename(out / path.name)
    sync_path(out)
    list_from_elsewhere(run_id, out)
    return out


def _place_in_list(run_id: str) -> tuple[int, str]:
    """Every board counts its runs from 1. A run keeps its number only where that makes it the newest."""
    new = new_header()
    found = _ID.fullmatch(run_id)
    if not found:
        return new.sequence, new.id
    sequence = max(int(found[1]), new.sequence)
    return sequence, f"{sequence}-{found[2]}"


def listed_twin(folder: Path, label: str = "") -> Path | None:
    """The run that adopting `folder` would only repeat."""
    summary = summarise(folder)
    for run in iter_runs():
        is_alike = run.id.partition("-")[2] == summary.id.partition("-")[2]
        with contextlib.suppress(OSError):
            if is_alike and label in ("", run.label) and _holds_all_of(run.path, folder):
                return run.path
    return None


def _holds_all_of(run: Path, folder: Path) -> bool:
    for path in folder.rglob("*"):
        name = str(path.relative_to(folder))
        if path.is_dir() or name in (HEADER, NOTES) or is_passing_file(name):
            continue
        if not filecmp.cmp(path, run / name, shallow=False):
            return False
    own = dict.fromkeys(("id", "sequence", "label"))
    return {**(_header_fields(run) or {}), **own} == {**(_header_fields(folder) or {}), **own}


def _header_fields(run: Path) -> dict[str, Any] | None:
    """As they are stored, so that those of a later release are kept. None if there are none to read."""
    try:
        with read_plain(run / HEADER) as file:
            fields = json.load(file)
    except (OSError, ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
