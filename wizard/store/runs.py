"""Run folders: making, listing and finding them."""

from __future__ import annotations

import contextlib
import os
import shlex
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wizard import __version__
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.run import RunHeader, RunStatus, RunSummary
from wizard.store.confined import read_plain
from wizard.store.events import is_sound
from wizard.store.header import HEADER as HEADER
from wizard.store.header import is_run, read_stored
from wizard.store.header import read_header as read_header
from wizard.store.header import write_header as write_header
from wizard.store.journal import is_being_written, last_event
from wizard.store.notes import read_notes
from wizard.store.paths import baseline_file, explain, runs_dir
from wizard.store.writers import writes_journal

BASELINE = "baseline"
PID_FILE = "runner.pid"
_PASSING_FILES = (PID_FILE, "reserve")
_PASSING_PREFIXES = ("benchwiz-undo-", ".benchwiz-")  # a list of changes to undo; a file half written


def is_passing_file(name: str) -> bool:
    """Whether a file of a run's folder means something only to its runner, on that machine."""
    return name in _PASSING_FILES or name.startswith(_PASSING_PREFIXES)


def _entries() -> list[tuple[int, str]]:
    """Sequence number and id of every listed run, newest first."""
    try:
        names = os.listdir(runs_dir())
    except OSError:  # a run can still be made elsewhere, with --out
        return []
    numbered = ((name.partition("-")[0], name) for name in names)
    return sorted(((int(number), name) for number, name in numbered if number.isdecimal()), reverse=True)


def new_header(**fields: Any) -> RunHeader:
    sequence = max((number for number, _ in _entries()), default=0) + 1
    run_id = f"{sequence}-{time.strftime('%Y%m%d')}-{os.urandom(2).hex()}"
    return RunHeader(run_id, sequence, time.strftime("%Y-%m-%dT%H:%M:%S%z"), version=__version__, **fields)


def check_run_folder(out: Path | None) -> Path:
    """Where the run will be written, once it is clear that it can be."""
    folder = out.absolute() if out else runs_dir()
    try:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not existing.is_dir():
            raise BadInput(f"{existing} is not a folder; give another with --out")
        if out and existing == folder and any(folder.iterdir()):
            raise BadInput(f"{folder} is not empty; give a new or empty folder with --out")
    except OSError as error:
        raise BadInput(f"cannot use {folder}: {error.strerror}; give another folder with --out") from None
    if not os.access(existing, os.W_OK | os.X_OK):
        raise BadInput(f"cannot write in {existing}; give another folder with --out")
    return folder


def make_run_folder(run_id: str, out: Path | None) -> Path:
    """A run kept elsewhere is linked from the runs folder, so that it is listed too."""
    folder = check_run_folder(out)
    path = folder if out else folder / run_id
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make {path}: {error.strerror}; give another folder with --out") from None
    if out:
        list_from_elsewhere(run_id, path)
    return path


def list_from_elsewhere(run_id: str, path: Path) -> None:
    with contextlib.suppress(OSError):  # a read-only home is a reason to use --out
        runs_dir().mkdir(parents=True, exist_ok=True)
        (runs_dir() / run_id).symlink_to(path)


def run_status(run: Path) -> tuple[RunStatus, int | None]:
    """The status and the runner's pid, from the end of the journal alone."""
    alive = is_being_written(run)  # asked first: a runner that ends in between has written its end
    last = last_event(run)
    if last and last["event"] == "ended" and is_sound(last):
        return last["status"], None
    return ("running", runner_pid(run)) if alive else ("interrupted", None)


def stored_pid(run: Path) -> int | None:
    """As the runner knows itself. In another PID namespace, the number is a stranger's."""
    try:
        with read_plain(run / PID_FILE) as file:
            return int(file.read(20))
    except (OSError, ValueError):
        return None


def runner_pid(run: Path) -> int | None:
    pid = stored_pid(run)
    return pid if pid and writes_journal(pid, run) is not False else None


def summarise(run: Path, listed_as: str = "") -> RunSummary:
    return _summary(run, listed_as, baseline_id())


def _summary(run: Path, listed_as: str, baseline: str | None) -> RunSummary:
    stored, notes = read_stored(run, listed_as), read_notes(run)
    data = stored.fields
    status, pid = run_status(run)
    return RunSummary(
        data["id"],
        run,
        data["label"] if notes.label is None else notes.label,
        status,
        pid,
        data["created"],
        data["answers"].get("suites", ()),
        data["sequence"],
        stored.damage,
        port=(data.get("cable") or {}).get("port"),
        note=notes.note,
        rerun_of=data.get("rerun_of"),
        imported=bool(data.get("imported")),
        is_baseline=data["id"] == baseline,
        notes_damage=notes.damage,
    )


def baseline_id() -> str | None:
    try:
        return baseline_file().read_text("ascii", "replace").strip()
    except OSError:
        return None


def baseline_run() -> RunSummary | None:
    run_id = baseline_id()
    return listed_run(run_id) if run_id else None


def listed_run(run_id: str) -> RunSummary | None:
    is_there = any(name == run_id for _, name in _entries())  # a stored id is never made into a path unseen
    return _listed(runs_dir() / run_id, baseline_id()) if is_there else None


def is_listed(run: RunSummary) -> bool:
    """A copy of a listed run has its id, and is not it."""
    return os.path.realpath(runs_dir() / run.id) == os.path.realpath(run.path)


def _listed(path: Path, baseline: str | None) -> RunSummary | None:
    """None for a run that was moved or deleted, or is still being made."""
    name = path.name
    with contextlib.suppress(BadInput, OSError):
        is_link = path.is_symlink()
        run = _summary(path.parent / path.readlink() if is_link else path, name, baseline)
        if run.id == name or not is_link:  # else its --out folder now holds another run
            return run
    return None


def iter_runs(below: int | None = None) -> Iterator[RunSummary]:
    """Newest first; all, or those with a lower number."""
    folder, baseline = runs_dir(), baseline_id()
    names = (name for number, name in _entries() if below is None or number < below)
    return filter(None, (_listed(folder / name, baseline) for name in names))


def list_runs() -> list[RunSummary]:
    return list(iter_runs())


def require_listable() -> None:
    """Before "there are no runs" is said of a folder that cannot be looked into."""
    try:
        os.listdir(runs_dir())
    except FileNotFoundError:
        pass
    except OSError as error:
        raise BadInput(f"cannot list runs in {explain(error)}") from None


def find_run(name: str) -> Path:
    """By folder, id, number, label (the newest with it), "last", or "baseline" if no run has that label."""
    if not name.strip():
        raise BadInput("the name of a run is empty; is a shell variable unset?")
    if is_run(Path(name)):
        return Path(name).resolve()
    listed = runs_dir() / name
    if is_run(listed) and (not listed.is_symlink() or summarise(listed).id == name):
        return listed.resolve()
    if name.isdecimal():
        meant = {run.id for run in iter_runs() if name in (str(run.sequence), run.label)}
        if len(meant) > 1 and any(run_id.startswith(f"{name}-") for run_id in meant):
            raise BadInput(
                f"{name} is one run's number and another's label; give an id: {', '.join(sorted(meant))}"
            )
    labels = []
    for run in iter_runs():
        if name.lower() in ("last", str(run.sequence), run.label.lower()):
            return run.path
        labels.append(run.label)
    if not labels:
        require_listable()
        raise BadInput(f"there is no run {name!r}: nothing has been run yet")
    if name.lower() == BASELINE:
        if marked := baseline_run():
            return marked.path
        raise BadInput("no run is the baseline; mark one with: benchwiz baseline RUN")
    raise BadInput(f"there is no run {name!r} (benchwiz runs lists them){did_you_mean(name, labels)}")


def older_with_label(name: str, found: Path) -> list[RunSummary]:
    """The runs that `name` passed over, if it was as a label that it gave `found`."""
    if name.lower() == "last" or summarise(found).label.lower() != name.lower():
        return []
    same = [run for run in iter_runs() if run.label.lower() == name.lower()]
    return same[1:] if same and same[0].path.resolve() == found.resolve() else []


def live_run(port: str | None) -> Path | None:
    """The one that measures the board on that port, or else this machine."""
    return next((run.path for run in iter_runs() if run.status == "running" and run.port == port), None)


def only_live_run() -> Path | None:
    going = [run for run in iter_runs() if run.status == "running"]
    if len(going) > 1:
        names = ", ".join(f"{run.id} on {run.port or 'this machine'}" for run in going)
        raise BadInput(f"several runs are going, so name one: {names}")
    return going[0].path if going else None


def run_name(run: Path) -> str:
    """What to type for it: its id, or its folder where it could not be listed."""
    run_id = summarise(run).id
    return run_id if os.path.exists(runs_dir() / run_id) else shlex.quote(str(run))
