"""What each event of a journal must hold before anything is made of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wizard.model.findings import Finding
from wizard.model.machine import Machine
from wizard.model.results import Conclusions, Result
from wizard.model.run import Boot, RunStatus
from wizard.store.shapes import (
    Test,
    flawed_fields,
    is_number,
    is_text,
    list_of,
    one_of,
    optional,
    table_of,
    whole,
)

Event = dict[str, Any]


def _is_boot(value: Any) -> bool:
    return whole(Boot)(value) and not any(flawed_fields(Machine, value["facts"]))


def _is_ending(status: Any) -> bool:
    return status != "running" and one_of(RunStatus)(status)


_FIELDS: Mapping[str, Mapping[str, Test]] = {
    "resuming": {"programs": optional(table_of(is_text))},
    "started": {"boot": is_text, "kernel": is_text},
    "planned": {"group": is_text, "later_seconds": is_number, "steps": list_of(whole(Result))},
    "superseded": {"steps": list_of(is_text)},
    "repeats-added": {"before": lambda count: isinstance(count, int)},
    "step-started": {"result": whole(Result)},
    "step-finished": {"result": whole(Result)},
    "machine": {"boot": _is_boot},
    "exported": {"path": is_text},
    "loads": {"on": list_of(is_text)},
    "activity": {"text": optional(is_text)},
    "finding": {"finding": whole(Finding)},
    "concluded": {"conclusions": whole(Conclusions)},
    "ended": {"status": _is_ending, "reason": optional(is_text)},
}


def is_sound(event: Event) -> bool:
    """An event of a later release passes, since nothing but its time is read."""
    if event["event"] not in _FIELDS:
        return is_number(event.get("time", 0))
    tests = _FIELDS[event["event"]]
    return is_number(event.get("time")) and all(test(event.get(name)) for name, test in tests.items())
