"""Deletes a run: the files that benchwiz wrote, by name. Whatever else is in its folder stays."""

from __future__ import annotations

import contextlib
import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from wizard.model.errors import BadInput
from wizard.model.run import RunSummary
from wizard.model.verdicts import some_names
from wizard.store.confined import stays_inside
from wizard.store.files import write_whole
from wizard.store.header import HEADER
from wizard.store.journal import JOURNAL, JournalReader, steps_in
from wizard.store.logs import TRANSCRIPT, log_name
from wizard.store.marking import clear_baseline
from wizard.store.notes import DAMAGED_NOTES, NOTES
from wizard.store.paths import runs_dir
from wizard.store.runs import baseline_id, is_listed, is_passing_file, run_name, run_status

_FILES = ("answers.toml", "profile.toml", "runner.log", "import.json", TRANSCRIPT, NOTES, DAMAGED_NOTES)
_SYSTEM_RECORD = f"system-{'[0-9a-f]' * 8}.json"
_GRAVE = "deleted"  # N-deleted, an empty file among the runs, keeps the highest number from coming again


def require_deletable(run: RunSummary) -> None:
    if run_status(run.path)[0] == "running":
        raise BadInput(f"run {run.id} is still going; end it first with: benchwiz stop {run_name(run.path)}")
    if not os.access(run.path, os.W_OK):
        raise BadInput(f"cannot write in {run.path}; delete it as the user who made it")


def delete_run(run: RunSummary) -> list[str]:
    """Gives the names that are left in its folder. One that was named with --out stays, even if empty."""
    require_deletable(run)
    was_listed = is_listed(run)
    if was_listed:
        _retire_number(run.sequence)
    files = [name for name in dict.fromkeys(_own_files(run.path)) if stays_inside(run.path, name)]
    # The journal and the header go last, so that a deletion which is cut off can be done again.
    for name in files:
        (run.path / name).unlink(missing_ok=True)
    for folder in sorted(_folders_of(files), reverse=True):
        if _is_own_folder(run.path, folder):
            with contextlib.suppress(OSError):
                (run.path / folder).rmdir()  # which only an empty one allows
    left = sorted(os.listdir(run.path))
    if was_listed:
        _unlist(run, is_empty=not left)
    return left


def describe_deletion(run: RunSummary, left: Sequence[str]) -> str:
    if not left:
        return f"Deleted run {run.name}."
    return (
        f"Deleted run {run.name}. What it has no record of making is still in {run.path}: {some_names(left)}"
    )


def _own_files(run: Path) -> Iterator[str]:
    logs = set()
    for event in JournalReader(run).read():
        if (
            event["event"] == "exported"
            and event["path"].startswith("exports/")
            and ".." not in event["path"].split("/")
        ):
            yield event["path"]
        for step in steps_in(event):
            logs.add(log_name(step["id"]))
            if (step.get("log") or "").startswith("logs/"):
                logs.add(step["log"])
    for log in logs:
        stem = log.removesuffix(".log")
        yield from (log, f"{stem}.side.log", f"{stem}.perf.log")
        yield from _files_in(run, f"{stem}.profile", "*")
    yield from _files_in(run, "logs", "load-*-[0-9]*.log")
    yield from _FILES
    yield from (
        name for name in os.listdir(run) if is_passing_file(name) or fnmatchcase(name, _SYSTEM_RECORD)
    )
    yield from (JOURNAL, HEADER)


def _files_in(run: Path, folder: str, pattern: str) -> list[str]:
    """At any depth, where the pattern allows. Links are not followed."""
    if not _is_own_folder(run, folder):
        return []
    found = (Path(parent, name) for parent, _, names in os.walk(run / folder) for name in names)
    names = (str(path.relative_to(run)) for path in found)
    return [name for name in names if fnmatchcase(name.removeprefix(f"{folder}/"), pattern)]


def _is_own_folder(run: Path, folder: str) -> bool:
    path = run / folder
    return path.is_dir() and os.path.realpath(path) == f"{os.path.realpath(run)}/{folder}"


def _folders_of(files: Iterable[str]) -> set[str]:
    folders = set()
    for name in files:
        while name := posixpath.dirname(name):
            folders.add(name)
    return folders


def _retire_number(sequence: int) -> None:
    graves = {path: path.name.partition("-")[0] for path in runs_dir().glob(f"*-{_GRAVE}") if path.is_file()}
    numbers = {path: int(number) for path, number in graves.items() if number.isdecimal()}
    if sequence > max(numbers.values(), default=0):
        write_whole(runs_dir() / f"{sequence}-{_GRAVE}", "")
        for path in numbers:
            path.unlink(missing_ok=True)


def _unlist(run: RunSummary, *, is_empty: bool) -> None:
    entry = runs_dir() / run.id
    if entry.is_symlink():
        entry.unlink()
    elif is_empty:
        entry.rmdir()
    if baseline_id() == run.id:
        clear_baseline()
