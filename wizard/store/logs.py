"""The steps' raw logs. Reading one costs the same memory however large it is."""

from __future__ import annotations

import os
import re
import zlib
from pathlib import Path

from wizard.model.errors import BadInput
from wizard.model.results import Result
from wizard.text import MIB, printable

TRANSCRIPT = "console.log"  # of a board on a cable
_TAIL_BYTES = 32 * 1024


def log_name(step_id: str, attempt: int = 1) -> str:
    """Where a step's log goes, relative to the run folder. An earlier attempt keeps its own."""
    cell, _, key = step_id.partition("/")
    again = f"attempt-{attempt}/" if attempt > 1 else ""
    return f"logs/{_file_name(cell)}/{again}{_file_name(key)}.log"


def log_path(run: Path, step: Result) -> Path:
    return run / (step.log or log_name(step.id))


def _file_name(text: str) -> str:
    safe = re.sub(r"[^\w.+-]|^\.", "_", text, flags=re.ASCII)[:100]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"


def _text(raw: bytes) -> str:
    return printable(re.sub("\r+\n?", "\n", raw.decode(errors="replace")))


def read_log(path: Path) -> str:
    """All of a log up to 2 MiB; of a longer one, the whole lines of its first and last MiB."""
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size <= 2 * MIB:
                return _text(file.read(2 * MIB))
            head = _text(file.read(MIB).rpartition(b"\n")[0])
            file.seek(-MIB, os.SEEK_END)
            return head + "\n[...]\n" + _text(file.read(MIB).partition(b"\n")[2])
    except FileNotFoundError:
        return ""


def read_saved_log(path: Path) -> str:
    """One that a user names, which an editor may have saved."""
    if not path.is_file():
        raise BadInput(f"there is no file {path}; save the program's output in one")
    return read_log(path).removeprefix("\ufeff")


def log_tail(path: Path, count: int) -> list[str]:
    try:
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL_BYTES))
            lines = _text(file.read(_TAIL_BYTES)).split("\n")
    except FileNotFoundError:
        return []
    return [line.expandtabs()[:300] for line in lines if line.strip()][-count:]
