"""The user's directories. The XDG variables move them."""

from __future__ import annotations

import errno
import os
import stat
from pathlib import Path
from typing import Literal

from wizard.model.errors import BadInput

Base = Literal["DATA", "CONFIG", "CACHE", "STATE"]
SHARED_FOLDERS = ("/var/tmp", "/tmp")  # where anyone may write; the first outlives a reboot
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_NAME = "benchwiz"
_BASES: tuple[Base, ...] = ("DATA", "CONFIG", "CACHE", "STATE")


def _folder(base: Base) -> Path:
    if _has_home() or os.path.isabs(os.environ.get(f"XDG_{base}_HOME", "")):
        import platformdirs

        return Path(getattr(platformdirs, f"user_{base.lower()}_dir")(_NAME))
    return _stand_in_home() / base.lower()


def _has_home() -> bool:
    return os.path.isabs(os.path.expanduser("~"))


def _stand_in_home() -> Path:
    """For a user with no HOME and no entry in /etc/passwd, as in a container."""
    for shared in SHARED_FOLDERS:
        home = Path(shared, f"{_NAME}-home-{os.geteuid()}")
        try:
            if not os.path.lexists(home):
                home.mkdir(mode=0o700)
            status = home.lstat()
        except OSError:
            continue
        # Suites and programs are taken from here, so nobody else may have made it.
        if stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and not status.st_mode & 0o022:
            return home
    raise BadInput("HOME is not set, and no folder can be made in its place; set HOME to a folder of yours")


def runs_dir() -> Path:
    return _folder("DATA") / "runs"


def baseline_file() -> Path:
    return _folder("DATA") / "baseline"


def profiles_dir() -> Path:
    return _folder("CONFIG") / "profiles"


def own_suites_dir() -> Path:
    return _folder("CONFIG") / "suites"


def cache_dir() -> Path:
    return _folder("CACHE")


def state_dir() -> Path:
    return _folder("STATE")


def shipped_profiles_dir() -> Path:
    return Path(__file__).parent.with_name("answers")


def explain(error: OSError) -> str:
    """Where and what; and the cure, where the place is one that a variable moves."""
    if not isinstance(error.filename, (str, Path)):
        return str(error)
    path, said = Path(error.filename), f"{error.filename}: {error.strerror}"
    for base in _BASES:
        if path.is_relative_to(_folder(base)):
            mend = "make room there" if error.errno in DISK_FULL else "mend that"
            return f"{said}; {mend}, or set XDG_{base}_HOME to a folder that you can write in"
    return said
