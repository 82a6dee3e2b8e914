"""A run's notes.json: the label and the note that it was given later. No measurement depends on it."""

from __future__ import annotations

import json
from pathlib import Path

from wizard.store.confined import read_plain
from wizard.store.files import write_whole
from wizard.text import KIB
from wizard.values import frozen

NOTES = "notes.json"
DAMAGED_NOTES = "notes.json.damaged"
_MOST_BYTES = 256 * KIB


@frozen
class Notes:
    label: str | None = None  # None leaves the one that the run began with
    note: str = ""
    damage: str | None = None


_NO_NOTES = Notes()


def read_notes(run: Path) -> Notes:
    try:
        with read_plain(run / NOTES) as file:
            stored = json.loads(file.read(_MOST_BYTES))
    except FileNotFoundError:
        return _NO_NOTES
    except OSError as error:
        return Notes(damage=error.strerror)
    except (ValueError, RecursionError):
        return Notes(damage="it is not JSON")
    if not isinstance(stored, dict):
        return Notes(damage="it holds no JSON object")
    given = {name: stored[name] for name in ("label", "note") if stored.get(name) is not None}
    sound = {name: text for name, text in given.items() if isinstance(text, str)}
    lost = [name for name in given if name not in sound]
    return Notes(sound.get("label"), sound.get("note", ""), f"no sound {', '.join(lost)}" if lost else None)


def change_notes(run: Path, *, label: str | None = None, note: str | None = None) -> None:
    """A damaged file is set aside, since the user's words may still be read from it."""
    notes = read_notes(run)
    if notes.damage:
        (run / NOTES).replace(run / DAMAGED_NOTES)
    stored = {"label": notes.label if label is None else label, "note": notes.note if note is None else note}
    write_whole(run / NOTES, json.dumps(stored, indent=1, ensure_ascii=False) + "\n")
