"""A run's run.json. Of a damaged one, all that is sound is kept, and the rest is named in a finding."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wizard.model.codec import from_json, to_json
from wizard.model.errors import BadInput
from wizard.model.findings import FindingKind
from wizard.model.formats import RUN_FORMAT
from wizard.model.machine import Machine
from wizard.model.run import RunHeader
from wizard.model.sweep import FOLLOWERS, PREFIX
from wizard.store.confined import read_plain
from wizard.store.files import write_whole
from wizard.store.journal import is_being_written, last_event
from wizard.store.notes import read_notes
from wizard.store.shapes import Test, flawed_fields, is_text, list_of, table_of, whole
from wizard.text import MIB
from wizard.values import frozen, replace

HEADER = "run.json"
_MOST_BYTES = 256 * MIB
_ID = re.compile(r"\w[\w.+-]{0,59}", re.ASCII)  # it becomes part of the names of folders and of a socket

DAMAGED_RUN = FindingKind(
    "damaged-run",
    "This run's run.json is damaged ({damage}), so what it said of the setup is not all known",
    "its figures are from the journal, and it cannot be resumed",
)
_DAMAGED_NOTES = FindingKind(
    "damaged-notes",
    "This run's notes.json is damaged ({damage}), so a later label or a note may be lost",
    "the measurements are whole, and benchwiz label or note writes it anew",
    severity="note",
)


@frozen
class Stored:
    fields: dict[str, Any]  # of a RunHeader, all sound
    damage: str | None = None


def write_header(run: Path, header: RunHeader) -> None:
    write_whole(run / HEADER, json.dumps(to_json(header), indent=1) + "\n")


def read_header(run: Path) -> RunHeader:
    """With the label and the note that it has now."""
    header, notes = header_as_stored(run), read_notes(run)
    if notes.damage:
        header = replace(header, findings=(*header.findings, _DAMAGED_NOTES(damage=notes.damage)))
    if notes.label is not None:
        header = replace(header, label=notes.label)
        if "label" in header.answers:  # so that a report's answers do not bring the old one back
            label = {"label": notes.label}
            header = replace(header, answers={**header.answers, **label}, given={**header.given, **label})
    return replace(header, note=notes.note) if notes.note else header


def header_as_stored(run: Path) -> RunHeader:
    """For one that is to be written back."""
    stored = read_stored(run)
    header, damage = from_json(RunHeader, stored.fields), stored.damage
    return replace(header, findings=(*header.findings, DAMAGED_RUN(damage=damage))) if damage else header


def require_sound(header: RunHeader) -> None:
    """For one that is made of what a capture says of itself."""
    if flaws := _drop_flaws(to_json(header)):
        raise BadInput(f"what the log says of its run cannot be used: no sound {', '.join(flaws)}")


def is_run(folder: Path) -> bool:
    """One that has lost its run.json still is, unless it is only now being made."""
    return os.path.lexists(folder / HEADER) or (bool(last_event(folder)) and not is_being_written(folder))


def read_stored(run: Path, listed_as: str = "") -> Stored:
    """Where its id is lost, it goes by the name that it is listed under, or else by its folder's."""
    name = listed_as or run.name
    number = name.partition("-")[0]
    stand_ins = {
        "id": name if _ID.fullmatch(name) else "unknown",
        "sequence": int(number) if number.isdecimal() else 0,
        "created": "",
        "label": "",
        "answers": {},
        "format": RUN_FORMAT,
    }
    try:
        data = _load(run / HEADER)
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error)
        if not (is_run(run) and last_event(run)):
            raise BadInput(f"{run} is not a run folder: cannot read its {HEADER} ({cause})") from None
        return Stored(stand_ins, cause)
    if isinstance(data.get("format"), int) and data["format"] > RUN_FORMAT:
        raise BadInput(f"{run} has format {data['format']}, which needs a newer benchwiz")
    absent = stand_ins.keys() - data.keys()
    lost = sorted({*absent, *_drop_flaws(data)})
    return Stored({**stand_ins, **data}, f"no sound {', '.join(lost)}" if lost else None)


def _load(path: Path) -> dict[str, Any]:
    with read_plain(path) as file:
        if os.fstat(file.fileno()).st_size > _MOST_BYTES:
            raise ValueError("it is over 256 MiB")
        try:
            data = json.loads(file.read())
        except RecursionError:
            raise ValueError("it is nested too deeply") from None
    if not isinstance(data, dict):
        raise ValueError("it holds no JSON object")
    return data


def _has_whole_builds(builds: list[dict[str, Any]]) -> bool:
    return all(
        is_text(build["source"].get("kind"))
        and all({"name", "reason", "sha256", "text"} <= patch.keys() for patch in build.get("patches", ()))
        for build in builds
    )


def _has_sound_phrases(suites: list[dict[str, Any]]) -> bool:
    """A translation is filled in as a format string, so it may ask only for what its English does."""
    for suite in suites:
        for phrases in suite.get("conventions", {}).get("phrases", {}).values():
            for english, translated in phrases.items():
                for field in (fields := re.findall(r"{[^{}]*}", english)):
                    translated = translated.replace(field, "")
                if fields and re.search("[{}]", translated):
                    return False
    return True


def _is_variant(record: Any) -> bool:
    from wizard.model.setup import Variant  # a list of runs seldom needs it

    return whole(Variant)(record) and "name" in record


def _is_complete(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(item is not None and _is_complete(item) for item in items)


# The answers that readers use. A resume checks every one against its question.
_ANSWERS: Mapping[str, Test] = {
    "suites": list_of(is_text),
    "cc": is_text,
    "variants": list_of(_is_variant),
    FOLLOWERS: table_of(table_of(lambda value: value is not None and _is_complete(value))),
}
# What readers rely on beyond the declared shape.
_FURTHER: Mapping[str, Test] = {
    "id": lambda text: bool(_ID.fullmatch(text)),
    "builds": _has_whole_builds,
    "suites": _has_sound_phrases,
}


def _drop_flaws(data: dict[str, Any]) -> list[str]:
    """Gives their names. One bad fact does not cost the whole machine."""
    machine = data.get("machine")
    facts = list(flawed_fields(Machine, machine)) if isinstance(machine, dict) else []
    for fact in facts:
        del data["machine"][fact]
    flawed = list(flawed_fields(RunHeader, data))
    flawed += [
        name
        for name, test in _FURTHER.items()
        if name in data and name not in flawed and not test(data[name])
    ]
    for name in flawed:
        data.pop(name, None)
    for name in ("answers", "given"):
        for key, value in list(data.get(name, {}).items()):
            is_list_if_swept = isinstance(value, list) or not key.startswith(PREFIX)
            if not (is_list_if_swept and _ANSWERS.get(key, _is_complete)(value)):
                del data[name][key]
                flawed.append(f"{name}.{key}")
    return [*flawed, *(f"machine.{fact}" for fact in facts)]
