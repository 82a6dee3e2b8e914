"""A run's journal: one JSON event a line, only ever appended to.

Order comes from sequence numbers. Times are monotonic, so they mean something only between one
"started" event and the next. Whoever writes the journal holds a lock on it, which is how readers
know that a run lives.
"""

from __future__ import annotations

import fcntl
import json
import os
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wizard.store.confined import open_plain, read_plain, stays_inside
from wizard.store.events import Event, is_sound

JOURNAL = "journal.jsonl"
DAMAGE = "damage"  # an event that is never stored: a reader gives it in place of what it cannot use
# A changed digit in these would otherwise read as a result.
_SUMMED = ("step-finished", "concluded", "finding")
_SUM_FIELD = b',"crc":"'


def open_for_writing(run: Path) -> int:
    """A locked descriptor. The lock lasts until every process that inherited it has closed it."""
    descriptor = open_plain(run / JOURNAL, os.O_RDWR | os.O_CREAT | os.O_APPEND)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    return descriptor


def is_being_written(run: Path) -> bool:
    try:
        with read_plain(run / JOURNAL) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        pass  # a reader says what is wrong with it
    return False


def _event(line: bytes) -> Event | None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None  # a power cut can leave a block of zeros anywhere after the last sync
    if isinstance(event, dict) and isinstance(event.get("event"), str) and isinstance(event.get("seq"), int):
        return event
    return None


def _summed_ending(start: bytes | memoryview) -> bytes:
    """The last field of a line and its end. It holds the checksum of all that goes before."""
    return b'%s%08x"}\n' % (_SUM_FIELD, zlib.crc32(start))


def _was_changed(line: bytes) -> bool:
    size = len(_summed_ending(b""))
    ending = line[-size:]
    return ending.startswith(_SUM_FIELD) and ending != _summed_ending(memoryview(line)[:-size])


def _tail(descriptor: int) -> tuple[Event | None, int]:
    """The last whole event, and the offset where it ends."""
    size, span = os.fstat(descriptor).st_size, 1024
    while True:
        start = max(0, size - span)
        *lines, torn = os.pread(descriptor, size - start, start).split(b"\n")
        end = size - len(torn)
        for line in reversed(lines[1:] if start else lines):
            if event := _event(line):
                return event, end
            end -= len(line) + 1
        if not start:
            return None, 0
        span *= 8


def last_event(run: Path) -> Event | None:
    """Its fields are unchecked; see `is_sound`."""
    try:
        with read_plain(run / JOURNAL) as file:
            return _tail(file.fileno())[0]
    except OSError:
        return None


class Journal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.last, self._size = _tail(descriptor)
        os.ftruncate(descriptor, self._size)

    def append(self, event: str, *, sync: bool = False, **fields: Any) -> Event:
        sequence = self.last["seq"] + 1 if self.last else 1
        entry = {"seq": sequence, "event": event, "time": round(time.monotonic(), 3), **fields}
        line = json.dumps(entry, separators=(",", ":")).encode().removesuffix(b"}")
        line += _summed_ending(line) if event in _SUMMED else b"}\n"
        try:
            written = 0
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
            if sync:
                os.fdatasync(self._descriptor)
        except OSError:
            os.ftruncate(self._descriptor, self._size)  # half a line would spoil the next one
            raise
        self.last, self._size = entry, self._size + len(line)
        return entry


class JournalReader:
    """Gives each whole and sound event once, however often it is asked, and a DAMAGE event for each loss."""

    def __init__(self, run: Path) -> None:
        self._run = run
        self._offset = self._lines = self._sequence = 0  # up to the last event
        self._told: set[str] = set()

    def read(self) -> Iterator[Event]:
        try:
            with read_plain(self._run / JOURNAL) as file:
                file.seek(self._offset)
                yield from self._events(file)
        except OSError as error:
            yield from self._damage(f"it cannot be read: {error.strerror}")

    def _events(self, lines: Iterator[bytes]) -> Iterator[Event]:
        offset, number = self._offset, self._lines
        for line in lines:
            if not line.endswith(b"\n"):
                break  # it is being written, or was when the power went
            offset, number = offset + len(line), number + 1
            if event := _event(line):
                yield from self._gap(number, event["seq"])
                self._offset, self._lines, self._sequence = offset, number, event["seq"]
                yield from self._checked(event, line, number)
        if number > self._lines:
            yield from self._damage(f"line {self._lines + 1} is unreadable")

    def _gap(self, number: int, sequence: int) -> Iterator[Event]:
        if sequence > self._sequence + 1 and number > self._lines + 1:
            yield from self._damage(f"line {self._lines + 1} is unreadable")
        elif sequence > self._sequence + 1:
            yield from self._damage(f"lines are missing before line {number}")

    def _checked(self, event: Event, line: bytes, number: int) -> Iterator[Event]:
        if event["event"] == DAMAGE or not is_sound(event):
            yield from self._damage(f"line {number} is unreadable")
            return
        if _was_changed(line):
            yield from self._damage(f"line {number} has changed since it was written")
        for step in steps_in(event):
            if step.get("log") and not stays_inside(self._run, step["log"]):
                step["log"] = None
                yield from self._damage(f"line {number} names a log that is no plain file of this run")
        yield event

    def _damage(self, what: str) -> Iterator[Event]:
        if what not in self._told:
            self._told.add(what)
            yield {"event": DAMAGE, "what": what}


def steps_in(event: Event) -> list[dict[str, Any]]:
    if event["event"] in ("step-started", "step-finished"):
        return [event["result"]]
    return list(event["steps"]) if event["event"] == "planned" else []
