"""The undo list: each change is written down, and synced, before it is made."""

from __future__ import annotations

import contextlib
import errno
import fcntl
import json
import os
import re
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wizard.host.files import THIS_MACHINE
from wizard.model.findings import Finding, FindingKind
from wizard.runner.processes import end_marked
from wizard.runner.way_back import way_back
from wizard.store.files import has_room, sync_path
from wizard.store.paths import SHARED_FOLDERS, state_dir
from wizard.text import KIB, counted

_OWNER = "BENCHWIZ_OWNER"
_PREFIX = "benchwiz-undo-"
_PRIVATE_FILE = stat.S_IFREG | 0o600
_LEAST_FREE_BYTES = 256 * KIB

NOT_RESTORED = FindingKind(
    "not-restored",
    "benchwiz could not set {path} to {value} ({error})",
    "do it by hand",
)
_DAMAGED_LIST = NOT_RESTORED.worded(
    "benchwiz could not read {lines} of its undo list, so a setting or a scratch folder may be left",
    "a reboot resets the settings",
)


def _lists_dir() -> Path:
    return state_dir() / "undo"


class Undo:
    """Locked while its run lives. The runner, the guard or else a later launch replays it."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        self._path = path
        flags = os.O_RDWR | os.O_APPEND | os.O_NOFOLLOW | (os.O_CREAT | os.O_EXCL if new else 0)
        self._descriptor = os.open(path, flags, 0o600)
        self._folders: dict[Path, int] = {}  # each with the device that it was made on
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(self._descriptor)
            raise

    @classmethod
    def begin(cls, run: Path) -> Undo:
        """Always a new list. One in a run's folder is the last resort, and no later launch obeys it."""
        name = f"{_PREFIX}{os.getpid()}-{os.urandom(4).hex()}.jsonl"
        with contextlib.suppress(OSError):
            _lists_dir().mkdir(parents=True, exist_ok=True)
        for folder in (_lists_dir(), *map(Path, SHARED_FOLDERS)):
            with contextlib.suppress(OSError):
                if has_room(folder, _LEAST_FREE_BYTES):
                    return cls._begun_at(folder / name)
        return cls._begun_at(run / name)

    @classmethod
    def _begun_at(cls, path: Path) -> Undo:
        undo = cls(path, new=True)
        sync_path(path.parent)
        return undo

    def write(self, path: Path, text: str) -> None:
        file, earlier = way_back(str(path), lambda name: Path(name).read_text())
        self._note(sync=True, write=file, text=earlier)
        path.write_text(text)

    def make_folder(self, path: Path) -> None:
        """A private folder, which must not exist yet: only what we made is ever removed.

        One that has vanished is made again, unless its disk has gone with it.
        """
        if path in self._folders and _is_our_folder(path):
            return
        device = path.parent.stat().st_dev
        if self._folders.get(path, device) != device:
            raise FileNotFoundError(errno.ENOENT, "its disk is no longer mounted", str(path.parent))
        self.claim(path)
        try:
            path.mkdir(mode=0o700)
        except OSError:
            self._note(keep=str(path))
            raise
        self._folders[path] = device

    def claim(self, path: Path) -> None:
        """Notes a path that is about to be made."""
        if os.path.lexists(path):
            raise FileExistsError(f"{path} is in the way; move or remove it")
        self._note(sync=True, remove=str(path))

    def release(self, path: Path) -> None:
        """Removes a claimed path now; whatever takes its name later is not ours."""
        _remove(path)
        self._note(keep=str(path))

    def mark_children(self) -> None:
        """Lets a later launch find what was started from now on, should the guard be killed too."""
        os.environ[_OWNER] = os.urandom(8).hex()
        self._note(mark=f"{_OWNER}={os.environ[_OWNER]}")

    def _note(self, *, sync: bool = False, **entry: Any) -> None:
        # The line feed comes first, so that an entry torn by a full disk cannot spoil the next.
        line = b"\n" + json.dumps({**entry, "boot": THIS_MACHINE.boot_id()}).encode()
        try:
            while line:
                line = line[os.write(self._descriptor, line) :]
            if sync:
                os.fdatasync(self._descriptor)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None

    def replay(self, *, left_over: bool = False) -> list[Finding]:
        """Undoes everything, last change first, and names what could not be restored."""
        lines = os.pread(self._descriptor, os.fstat(self._descriptor).st_size, 0).splitlines()
        failures, kept, damaged = [], set(), 0
        for entry in map(_entry, filter(None, reversed(lines))):
            if entry is None:
                damaged += 1
            elif "mark" in entry and left_over:
                end_marked(entry["mark"])
            # A reboot has reset the settings and ended the processes, but files are still there.
            elif "write" in entry and entry["boot"] == THIS_MACHINE.boot_id():
                failures += _restore(Path(entry["write"]), entry["text"])
            elif "keep" in entry:
                kept.add(entry["keep"])
            elif "remove" in entry and entry["remove"] not in kept:
                path = Path(entry["remove"])
                # A lost line may have said that the name is no longer ours. A scratch folder's always is.
                if not damaged or path.name.startswith("benchwiz-"):
                    _remove(path)
        if damaged and left_over:
            failures.append(_DAMAGED_LIST(lines=counted(damaged, "line")))
        os.ftruncate(self._descriptor, 0)
        self._folders.clear()
        return failures

    def finish(self, *, left_over: bool = False) -> list[Finding]:
        failures = self.replay(left_over=left_over)
        self._path.unlink(missing_ok=True)
        os.close(self._descriptor)
        return failures


def replay_left_over() -> list[Finding]:
    """Cleans up after runs whose guard was killed too, or lost its power."""
    failures = []
    for path in _left_lists():
        with contextlib.suppress(OSError):
            failures += Undo(path).finish(left_over=True)
    return failures


def _left_lists() -> Iterator[Path]:
    yield from (_lists_dir() / name for name in THIS_MACHINE.names(_lists_dir()) if name.endswith(".jsonl"))
    for folder in SHARED_FOLDERS:
        for path in (Path(folder, name) for name in THIS_MACHINE.names(folder) if name.startswith(_PREFIX)):
            with contextlib.suppress(OSError):
                # Anyone can put a file here.
                status = path.lstat()
                if (status.st_uid, status.st_mode, status.st_nlink) == (os.geteuid(), _PRIVATE_FILE, 1):
                    yield path


def _entry(line: bytes) -> dict[str, str] | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(entry, dict) or not all(isinstance(value, str) for value in entry.values()):
        return None
    fields = entry.keys() - {"boot"}
    if fields == {"mark"}:  # a part of one would match strangers
        return entry if re.fullmatch(f"{_OWNER}=[0-9a-f]{{16}}", entry["mark"]) else None
    if fields not in ({"write", "text"}, {"keep"}, {"remove"}) or "boot" not in entry:
        return None
    path = entry["write" if "write" in fields else fields.pop()]
    return entry if os.path.isabs(path) and os.path.basename(path) and "\0" not in path else None


def _restore(path: Path, text: str) -> list[Finding]:
    try:
        if path.read_text(errors="replace") != text:
            path.write_text(text, errors="replace")
    except OSError as error:
        return [NOT_RESTORED(path=str(path), value=text.strip(), error=str(error.strerror))]
    return []


def _is_our_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _remove(path: Path) -> None:
    if not _is_our_folder(path):
        with contextlib.suppress(OSError):
            path.unlink()
        return
    # A test may have left a file system mounted in here, and its files are not ours to delete.
    if any(Path(mount.point).is_relative_to(path.resolve()) for mount in THIS_MACHINE.mounts()):
        return
    for parent, folders, _ in os.walk(path):
        for folder in (os.path.join(parent, name) for name in folders):
            with contextlib.suppress(OSError):
                if not os.path.islink(folder):
                    os.chmod(folder, stat.S_IRWXU)  # a test may have locked its own folder
    shutil.rmtree(path, ignore_errors=True)
