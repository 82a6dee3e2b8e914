"""What users come to find out, and the answers that each way to it starts from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import tomli

from wizard.catalog import SUITES, find_entry
from wizard.common.run import LABEL
from wizard.interview.answer_files import read_answers
from wizard.interview.interview import Interview
from wizard.model.sweep import PREFIX
from wizard.store.paths import shipped_profiles_dir
from wizard.values import field, frozen

QUESTION = "What do you want to know?"


@frozen
class Way:
    title: str
    about: str = ""
    profile: str = ""  # a shipped one, whose answers come first
    answers: Mapping[str, Any] = field(default_factory=dict)  # by dotted key
    picks_suites: bool = False  # other suites would answer the goal as well, so they are offered
    asks: str = ""  # the key that only the user can answer, or "sweep"
    repeats: str | None = None  # the id of the run whose answers these are

    def given(self) -> dict[str, Any]:
        shipped = read_answers(shipped_profiles_dir() / f"{self.profile}.toml") if self.profile else {}
        return {**shipped, **self.answers}


@frozen
class Goal:
    title: str
    about: str
    ways: Sequence[Way]
    question: str = ""  # which way; a goal with one way asks none


@cache
def all_goals() -> Sequence[Goal]:
    text = (shipped_profiles_dir() / "goals" / "goals.toml").read_text(encoding="utf-8")
    return [
        Goal(**{**table, "ways": [Way(**way) for way in table["ways"]]})
        for table in tomli.loads(text)["goals"]
    ]


def default_way() -> Way:
    """Its answers are those that the wizard opens with."""
    return all_goals()[0].ways[0]


def would_lose_answers(interview: Interview) -> bool:
    """Whether `start_from` would drop something that the user typed."""
    typed = (key for key, (_, origin) in interview.given.items() if origin == "typed")
    return any(key != LABEL.key and not key.startswith("machine.") for key in typed)


def start_from(interview: Interview, given: Mapping[str, Any]) -> None:
    """Replaces the answers. What --set gave stays where it still applies, and so does a typed label."""
    before = dict(interview.given)
    interview.load(given)
    overrides = {
        key: raw
        for key, (raw, origin) in before.items()
        if origin == "set" and key != SUITES.key and _applies(key, interview.suites)
    }
    if overrides:
        interview.load(given, overrides)
    label, origin = before.get(LABEL.key, ("", "suggested"))
    if origin == "typed":
        interview.set(LABEL.key, label)


def _applies(key: str, suites: Sequence[str]) -> bool:
    table, dot, _ = key.removeprefix(PREFIX).partition(".")
    return not (dot and find_entry(table)) or table in suites
