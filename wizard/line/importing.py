"""Importing logs by line prompts."""

from __future__ import annotations

import contextlib
from pathlib import Path

from wizard.importer.draft import ImportDraft, paths_meant
from wizard.line.console import Console
from wizard.model.errors import BadInput

_HELP = (
    "Enter imports the ticked logs. With a log's number N: d N drops it or takes it back, n N TEXT names it, "
    "t N threads=1 labels it, y N TEXT names its system. e TEXT labels the run, m KEY=VALUE gives a "
    "fact of the machine (m board=Pioneer), s splits by system, r pools the logs as repeats, q gives up."
)


def import_logs(console: Console) -> list[Path]:
    """Gives the runs that were made."""
    typed = console.ask("File or folder to import (Enter for none):")
    if not typed:
        return []
    with contextlib.closing(ImportDraft(paths_meant(typed))) as draft:
        _show(console, draft)
        console.wrap(_HELP)
        while (typed := console.ask("Enter imports, ? for help >")).lower() != "q":
            try:
                if not typed:
                    paths, remarks = draft.store()
                    for remark in remarks:
                        console.wrap(remark)
                    return paths
                if typed == "?":
                    console.wrap(_HELP)
                else:
                    _obey(draft, typed)
                    _show(console, draft)
            except BadInput as error:
                console.wrap(f"! {error}")
    return []


def _show(console: Console, draft: ImportDraft) -> None:
    for log in draft.logs:
        system = draft.system_of(log)
        words = [draft.name_of(log), draft.tags_of(log), system and f"system {system}", draft.describe(log)]
        start = f"[{'x' if draft.is_kept(log) else ' '}] {log.number:>2} {log.suite}: "
        console.wrap(start + ", ".join(filter(None, words)), hang=" " * 7)
    for remark in draft.remarks:
        console.wrap(remark)
    ways = [("split by system", draft.choices.split), ("pooled as repeats", draft.repeats)]
    facts = (f"{key}={value}" for key, value in draft.choices.machine.items())
    label = f"Label: {draft.label or draft.default_label}"
    console.wrap("; ".join([label, *(words for words, is_on in ways if is_on), *facts]))


def _obey(draft: ImportDraft, typed: str) -> None:
    command, _, rest = typed.partition(" ")
    number, _, text = rest.strip().partition(" ")
    setters = {"n": draft.set_name, "t": draft.set_tags, "y": draft.set_system}
    if command in ("d", *setters):
        log = next((log for log in draft.logs if str(log.number) == number), None)
        if not log:
            raise BadInput(f"{command} takes the number of a log, as in: {command} 1")
        if command == "d":
            draft.toggle(log)
        else:
            setters[command](log, text)
    elif command == "e":
        draft.set_label(rest)
    elif command == "m":
        key, _, value = rest.partition("=")
        if "=" not in rest:
            raise BadInput("write it as: m board=Pioneer")
        draft.set_fact(key.strip(), value)
    elif command == "s":
        draft.toggle_split()
    elif command == "r":
        draft.repeats = not draft.repeats
    else:
        raise BadInput(f"{command!r} is no command. {_HELP}")
