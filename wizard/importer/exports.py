"""Reads back the runs that `export` wrote or printed."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from wizard.analysis.results import load_run
from wizard.importer.contents import Contents
from wizard.importer.files import part_folder
from wizard.importer.printed_runs import PrintedRun
from wizard.model.errors import BadInput
from wizard.model.findings import NO_RESULTS
from wizard.model.run import RunSummary
from wizard.sources.archives import unpack_plain
from wizard.store.adopted import adopt, listed_twin
from wizard.store.header import HEADER, is_run
from wizard.store.journal import JOURNAL
from wizard.store.notes import change_notes
from wizard.store.paths import DISK_FULL
from wizard.store.runs import summarise
from wizard.text import MIB, counted, show_size
from wizard.values import frozen

_MOST_RECORD_BYTES = 256 * MIB  # of a file that every list of runs may have to read
_UNUSED_ARCHIVE = NO_RESULTS.worded("An archive was passed over: {problem}")


@frozen
class Exports:
    runs: Sequence[RunSummary] = ()  # whole, and unpacked in a folder that lasts as long as the context
    problems: Sequence[str] = ()  # one for each export that cannot be used
    notes: Sequence[str] = ()

    @property
    def found(self) -> bool:
        return bool(self.runs or self.problems)


@contextlib.contextmanager
def unpacked_exports(contents: Contents, destination: Path | None) -> Iterator[Exports]:
    """They are unpacked inside `destination`, since /tmp may be memory, and to keep one is then a rename."""
    if not contents.archives and not contents.pieces.marked_files:
        yield Exports()
        return
    was_there = not destination or destination.exists()
    try:
        if destination:
            destination.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".benchwiz-", dir=destination) as work:
            yield _unpack_all(contents, Path(work))
    finally:
        if destination and not was_there:
            with contextlib.suppress(OSError):
                destination.rmdir()  # which only an empty one allows


def _unpack_all(contents: Contents, work: Path) -> Exports:
    runs: list[RunSummary] = []
    problems, notes = [], []
    for called, archive in contents.archives.items():
        try:
            runs += _unpack(archive, work, called)
        except BadInput as error:
            problems.append(str(error))
    if not runs and not contents.pieces.marked_files and contents.has_logs:
        # A folder of logs may hold some archive too.
        for problem in problems:
            contents.harvest.remark(_UNUSED_ARCHIVE(problem=problem))
        return Exports()
    printed = list(contents.pieces.runs.values())
    for index, export in enumerate(printed):
        if not export.is_whole and (later := _later_printing(export, printed[index + 1 :])):
            cure = "" if later.is_whole else ", and its pieces cannot mend the first"
            notes.append(
                f"An earlier printing of {export.name} is not whole. The run has changed since{cure}"
            )
            continue
        try:
            runs += _unpack(export.archive(), work, f"{export.name} in {' and '.join(export.files)}")
        except BadInput as error:
            problems.append(str(error))
    if not printed:
        problems += (
            f"{file} holds an export of which no line is intact; are its lines cut at the right?"
            for file in contents.pieces.marked_files
        )
    return Exports(runs, problems, notes)


def _later_printing(export: PrintedRun, later: Sequence[PrintedRun]) -> PrintedRun | None:
    return next((other for other in later if other.name == export.name), None)


def _unpack(archive: Path, work: Path, called: str) -> list[RunSummary]:
    try:
        into = Path(tempfile.mkdtemp(dir=work), "run")
        unpack_plain(archive, into, called)
    except OSError as error:
        cure = "; make room, or give another folder with --out" if error.errno in DISK_FULL else ""
        raise BadInput(f"cannot unpack {called} in {work.parent}: {error.strerror or error}{cure}") from None
    runs = [_checked(folder, called) for folder in _run_folders(into)]
    if not runs:
        raise BadInput(
            f"{called} holds no run; make one with benchwiz export, or unpack it and import its logs"
        )
    return runs


def _run_folders(top: Path) -> Iterator[Path]:
    """An archive that was made with tar may hold several, at any depth."""
    for folder, below, files in os.walk(top):
        below.sort()
        if JOURNAL in files and is_run(Path(folder)):
            below.clear()
            yield Path(folder)


def _checked(folder: Path, called: str) -> RunSummary:
    """It is read once before it is listed, so that one which cannot be read is never kept."""
    for name in (HEADER, JOURNAL):
        if (folder / name).exists() and (folder / name).stat().st_size > _MOST_RECORD_BYTES:
            raise BadInput(f"{called} is refused: its {name} is over {show_size(_MOST_RECORD_BYTES)}")
    try:
        load_run(folder)
    except BadInput as error:
        raise BadInput(str(error).replace(str(folder), called)) from None
    return summarise(folder)


def keep_runs(exports: Exports, label: str, out: Path | None) -> tuple[list[Path], list[str]]:
    """Gives the runs' folders, and what the user should know of them."""
    if label and len(exports.runs) > 1:
        raise BadInput(f"--label names one run, and there are {counted(len(exports.runs), 'exported run')}")
    paths, remarks = [], []
    for number, run in enumerate(exports.runs, 1):
        twin = None if out else listed_twin(run.path, label)
        folder = out and out.absolute()
        if folder and len(exports.runs) > 1:
            folder /= part_folder(number, run.label or run.id)
        path = twin or adopt(run.path, label, folder)
        kept_id = summarise(path).id
        if twin and run.note and not summarise(twin).note:
            change_notes(twin, note=run.note)
            remarks.append(f"This run was already here, as {kept_id}; only its note was added")
        elif twin:
            remarks.append(f"This run was already here, as {kept_id}; nothing was added")
        elif kept_id != run.id:
            remarks.append(f"Run {run.id} is {kept_id} here, so that it follows this machine's runs")
        paths.append(path)
    return list(dict.fromkeys(paths)), remarks
