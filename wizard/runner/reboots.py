"""Gets the machine into the boot that a cell wants. The journal counts the tries, so it cannot loop."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, Protocol

from wizard.boots.checks import mismatch
from wizard.boots.questions import BOOT_SETTLE, LABEL_NAME, REBOOT_BACK, REBOOT_BY, boots_of
from wizard.boots.ways import Way, way_into, with_arguments
from wizard.host.host import Host
from wizard.model.findings import FindingKind
from wizard.model.setup import Setup
from wizard.plan.cells import Cell
from wizard.runner.recorder import Recorder
from wizard.store.journal import JournalReader
from wizard.text import printable, show_duration

Pause = Callable[[float, str], bool]
GOING_DOWN_SECONDS = 300
_LAST_OWN_STATUS = 128
_MOST_TRIES = 3  # for one boot in one repeat, whose steps may crash it

_BOOT_FAILED = FindingKind(
    "boot-failed",
    "The boot {name} was not measured in repeat {repeat}: {cause}",
    "mend that, then resume the run with --retry",
    "Another kernel or other arguments came up, or the machine did not reboot",
    severity="failure",
)


class Rebooter(Protocol):
    def reboot(self, way: Way, name: str) -> str:
        """Returns only if the machine stays up, and then says why."""

    def note_arrival(self) -> None: ...

    def close(self) -> None: ...

    def go_back(self) -> None:
        """To the default entry, once the run has ended."""


def complaint(code: str, status: int, said: str) -> str | None:
    """None for a command that succeeded, or that a shutdown killed."""
    if not 0 < status <= _LAST_OWN_STATUS:
        return None
    last_words = printable(said).strip().rpartition("\n")[2][:200]
    program = os.path.basename(code.split()[0])
    return f"{program} exited with status {status}" + (f" ({last_words})" if last_words else "")


def not_rebooted() -> str:
    return f"the machine was still up {show_duration(GOING_DOWN_SECONDS)} after it was told to reboot"


class Reboots:
    def __init__(
        self, setup: Setup, recorder: Recorder, host: Host, rebooter: Rebooter, *, retry: bool
    ) -> None:
        """`host` is as it is at each moment."""
        self._setup, self._recorder, self._host, self._rebooter = setup, recorder, host, rebooter
        self._boots = {boot["name"]: boot for boot in boots_of(setup)}
        self._boot_id = host.boot_id()
        events = [event for event in JournalReader(recorder.run).read() if event["event"] == "reboot"]
        self._events: list[dict[str, Any]] = []
        for event in events:
            self._take(event)
        # Of the arguments that the run began with, only those that a boot changes: others may be secret.
        self._varied = {
            word.partition("=")[0]
            for boot in self._boots.values()
            for word in boot.get("arguments", "").split()
        }
        if events:
            self._usual = [word for word in str(events[0].get("usual", "")).split() if self._is_varied(word)]
        else:
            self._usual = list(filter(self._is_varied, host.text("proc/cmdline").split()))
        if retry or not events:
            self._note("begun", "", 0, usual=" ".join(self._usual))

    @property
    def must_go_back(self) -> bool:
        """Whether this boot is one that we started. What the user's own command did is theirs to undo."""
        latest: dict[str, Any] = next(
            (event for event in reversed(self._events) if event.get("what") == "arrived"), {}
        )
        is_ours = latest.get("boot") == self._boot_id and not self._boots[latest["name"]].get("command")
        return is_ours and self._setup[REBOOT_BACK]

    def _is_varied(self, word: str) -> bool:
        return word.partition("=")[0] in self._varied

    def enter(self, cell: Cell, pause: Pause) -> str | None:
        """Why the cell cannot be measured, if it cannot. It does not return from a reboot."""
        name, repeat = str(cell.labels[LABEL_NAME]), cell.repeat
        named = [event for event in self._events if event.get("name") == name]
        own = [event for event in named if event.get("repeat") == repeat]
        failures = [event for event in named if event.get("what") == "failed"]
        has_come_up = any(event.get("what") == "arrived" for event in named)
        # One that has never come up would cost a power cycle in every repeat.
        if known := [event for event in failures if event in own or not has_come_up]:
            return str(known[0].get("cause"))
        latest: dict[str, Any] = own[-1] if own and own[-1] is self._events[-1] else {}
        if latest.get("what") == "arrived" and latest.get("boot") == self._boot_id:
            return None
        if latest.get("what") == "leaving" and latest.get("boot") != self._boot_id:
            cause = self._arrive(name, repeat, pause)
        elif sum(event.get("what") == "leaving" for event in own) >= _MOST_TRIES:
            cause = f"it was booted {_MOST_TRIES} times, and its steps still had not ended"
        else:
            cause = self._leave(name, repeat)
        if cause:
            self._note("failed", name, repeat, cause=cause)
            self._recorder.note([_BOOT_FAILED(name=name, repeat=repeat, cause=cause)])
        return cause

    def _arrive(self, name: str, repeat: int, pause: Pause) -> str | None:
        boots, machine = list(self._boots.values()), self._setup.machine
        try:
            if cause := mismatch(self._host, self._boots[name], boots, machine, self._usual):
                return cause
        except ValueError as error:
            return str(error)
        self._note("arrived", name, repeat)
        self._rebooter.note_arrival()
        if seconds := self._setup[BOOT_SETTLE]:
            pause(seconds, f"Booted {name}; waiting {show_duration(seconds)} for it to settle")
        return None

    def _leave(self, name: str, repeat: int) -> str:
        others = [word for word in self._host.text("proc/cmdline").split() if not self._is_varied(word)]
        setup, usual = self._setup, with_arguments(others, self._usual)
        try:
            way = way_into(self._host, setup[REBOOT_BY], self._boots[name], setup.machine, usual)
        except ValueError as error:
            return str(error)
        self._note("leaving", name, repeat)
        return self._rebooter.reboot(way, name)

    def _note(self, what: str, name: str, repeat: int, **more: Any) -> None:
        event = {"what": what, "name": name, "repeat": repeat, "boot": self._boot_id, **more}
        self._recorder.record("reboot", sync=True, **event)
        self._take(event)

    def _take(self, event: dict[str, Any]) -> None:
        self._events = [] if event.get("what") == "begun" else [*self._events, event]
