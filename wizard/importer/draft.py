"""An import that is being put together a choice at a time, as the screens and line mode do."""

from __future__ import annotations

import contextlib
import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wizard.importer.choices import Choices, Tag, machine_fact
from wizard.importer.contents import STANDARD_INPUT, read_files
from wizard.importer.csv_file import label_value
from wizard.importer.exports import keep_runs, unpacked_exports
from wizard.importer.files import chosen_logs, machine_of_logs, save_logs
from wizard.importer.harvest import Found
from wizard.importer.reading import results_in
from wizard.model.errors import BadInput
from wizard.model.kinds import Text
from wizard.model.machine import Machine
from wizard.model.step import Label
from wizard.store.marking import checked_label
from wizard.store.runs import check_run_folder
from wizard.text import counted
from wizard.values import replace

_SYSTEM = "section"  # the label that --split goes by first
_TAG = re.compile(r"([^\W\d][\w.-]*)=(\S+)")
_MOST_NAMES = 4


def paths_meant(typed: str) -> list[str]:
    """A file or a folder; or, as in a shell, all that a pattern matches."""
    path = os.path.expanduser(typed.strip())
    if not path or path == STANDARD_INPUT:
        raise BadInput("give the path of a log, a report, an export or a folder of them")
    if found := [path] if os.path.exists(path) else sorted(glob.glob(path)):
        return found
    raise BadInput(f"there is no file or folder {path}")


class ImportDraft:
    """Nothing is stored until `store`. A choice that is refused changes nothing."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.label, self.repeats, self.choices = "", False, Choices()
        with contextlib.ExitStack() as stack:
            self._contents = stack.enter_context(read_files(paths))
            self.exports = stack.enter_context(unpacked_exports(self._contents, check_run_folder(None)))
            if self.exports.problems and not self.exports.runs:
                raise BadInput("\n".join(self.exports.problems))
            self.logs = [] if self.exports.runs else chosen_logs(self._contents, self.choices)
            self._stack = stack.pop_all()

    def close(self) -> None:
        self._stack.close()

    @property
    def default_label(self) -> str:
        if self.exports.runs:
            return self.exports.runs[0].label
        return self._contents.only_name or next((log.suite for log in self.logs), "")

    @property
    def remarks(self) -> list[str]:
        """Of what is there besides the logs."""
        found = [f"An exported run: {run.name} ({', '.join(run.suites)})." for run in self.exports.runs]
        if steps := sum(len(capture.results) for capture in self._contents.captures):
            found.append(f"A bundle's output, with {counted(steps, 'step')}.")
        if self.exports.runs and self._contents.has_logs:
            found.append("The logs beside the export are passed over; benchwiz import --logs takes them.")
        found += [*self.exports.problems, *self.exports.notes]
        return [*found, *(finding.message for finding in self._contents.harvest.findings)]

    @property
    def machine(self) -> Machine:
        """As far as the kept logs and the user tell."""
        return machine_of_logs([log for log in self.logs if self.is_kept(log)], self.choices)[0]

    def is_kept(self, log: Found) -> bool:
        return log.number not in self.choices.drop

    def name_of(self, log: Found) -> str:
        return self.choices.names.get(log.number, log.labels["log"])

    def system_of(self, log: Found) -> str:
        return str(self._tags_of(log).get(_SYSTEM, ""))

    def tags_of(self, log: Found) -> str:
        """As they would be typed."""
        return " ".join(f"{key}={value}" for key, value in self._tags_of(log).items() if key != _SYSTEM)

    def describe(self, log: Found) -> str:
        results = results_in(log.parsed)
        names = list(dict.fromkeys(result.name for result in results))
        shown = ", ".join([*names[:_MOST_NAMES], "..."] if len(names) > _MOST_NAMES else names)
        return f"{log.file}, lines {log.span[0]}-{log.span[1]}: {counted(len(results), 'result')} ({shown})."

    def toggle(self, log: Found) -> None:
        drop = set(self.choices.drop) ^ {log.number}
        if len(drop) == len(self.logs):
            raise BadInput("that is the last log, so it stays")
        self._choose(drop=sorted(drop))

    def set_label(self, text: str) -> None:
        self.label = checked_label(text)

    def set_name(self, log: Found, text: str) -> None:
        """An empty text gives it back the name that it was found with."""
        names = {**self.choices.names, log.number: _one_line(text)}
        self._choose(names={number: name for number, name in names.items() if name})

    def set_tags(self, log: Found, text: str) -> None:
        tags: dict[str, Label] = {}
        for word in _one_line(text).split():
            if not (found := _TAG.fullmatch(word)):
                raise BadInput(f"{word!r} is not understood; write labels as threads=1 cflags=-O2")
            tags[found[1]] = label_value(found[2])
        self._retag(log, {_SYSTEM: self.system_of(log), **tags})

    def set_system(self, log: Found, text: str) -> None:
        """Logs of another system are another run, so this turns the split on."""
        self._retag(log, {**self._tags_of(log), _SYSTEM: _one_line(text)})

    def toggle_split(self) -> None:
        self._choose(split=not self.choices.split)

    def set_fact(self, key: str, text: str) -> None:
        """An empty text leaves it to the logs again."""
        facts = {name: value for name, value in self.choices.machine.items() if name != key}
        if text.strip():
            facts[key] = machine_fact(key, text.strip())
        self._choose(machine=facts)

    def store(self) -> tuple[list[Path], list[str]]:
        """Gives the runs' folders, and what the user should know of them."""
        if self.exports.runs:
            return keep_runs(self.exports, self.label, None)
        return save_logs(self._contents, self.label, None, self.repeats, self.choices), []

    def _tags_of(self, log: Found) -> dict[str, Label]:
        return {tag.key: tag.value for tag in self.choices.tags if tag.log == log.number}

    def _retag(self, log: Found, own: dict[str, Label]) -> None:
        tags = [tag for tag in self.choices.tags if tag.log != log.number]
        tags += (Tag(key, value, log.number) for key, value in own.items() if value != "")
        if own[_SYSTEM] == self.system_of(log):
            self._choose(tags=tags)
        else:
            has_systems = any(tag.key == _SYSTEM for tag in tags)
            self._choose(tags=tags, split=has_systems, rest_keeps_label=has_systems)

    def _choose(self, **changes: Any) -> None:
        if self.exports.runs:
            raise BadInput("an exported run is imported whole, and takes only a label")
        choices = replace(self.choices, **changes)
        chosen_logs(self._contents, choices)
        self.choices = choices


def _one_line(text: str) -> str:
    try:
        return Text().parse(text)
    except ValueError as error:
        raise BadInput(str(error)) from None
