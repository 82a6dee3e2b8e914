"""Named answer files: finding, listing and writing them."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Any

from wizard.interview import answer_files
from wizard.interview.interview import Interview
from wizard.model.errors import BadInput, did_you_mean
from wizard.store.answers_text import answers_toml
from wizard.store.confined import own_file
from wizard.store.files import write_whole
from wizard.store.paths import profiles_dir, shipped_profiles_dir
from wizard.text import printable
from wizard.values import frozen

RESOLVED_ANSWERS = "answers.toml"  # in a run folder
DEFAULT_PROFILE = "quick"
_LONGEST_SUMMARY = 77  # one line of comment


@frozen
class Profile:
    name: str
    summary: str
    path: Path
    shipped: bool


def list_profiles() -> list[Profile]:
    """The default first, then the user's own, which hide shipped ones of the same name."""
    found: dict[str, Profile] = {}
    for folder, shipped in ((profiles_dir(), False), (shipped_profiles_dir(), True)):
        for path in sorted(folder.glob("*.toml")) if os.path.isdir(folder) else ():
            found.setdefault(path.stem.lower(), Profile(path.stem, _summary(path), path, shipped))
    return sorted(found.values(), key=lambda profile: profile.name != DEFAULT_PROFILE)


def _summary(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            first = file.readline(200)
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return printable(first).strip("# \n") if first.startswith("#") else ""


def find_answers(name: str | Path) -> Path:
    """A file, a saved profile, a shipped one, or a run, in that order."""
    if os.path.exists(name) and not os.path.isdir(name):
        return Path(name)
    profiles = {profile.name.lower(): profile.path for profile in list_profiles()}
    if path := profiles.get(str(name).lower()):
        return path
    from wizard.store.runs import find_run, read_header

    try:
        run = find_run(str(name))
    except BadInput:
        nearest = did_you_mean(str(name), profiles) or " (benchwiz profiles lists them)"
        raise BadInput(f"there is no answers file, profile or run {str(name)!r}{nearest}") from None
    if read_header(run).imported:
        raise BadInput(f"run {name} was imported from logs, so it has no answers to run again")
    return own_file(run, RESOLVED_ANSWERS)


def read_answers(name: str | Path) -> dict[str, Any]:
    return answer_files.read_answers(find_answers(name))


def profile_path(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.+-]{0,63}", name):
        raise BadInput(f"{name!r} cannot name a profile; use up to 64 letters, digits, dots and dashes")
    return profiles_dir() / f"{name.removesuffix('.toml')}.toml"


def save_profile(name: str, interview: Interview, description: str = "") -> Path:
    """A profile that this replaces is kept beside it, as NAME.toml.old."""
    path, text = profile_path(name), profile_toml(interview, description)
    try:
        if path.exists():
            shutil.copy(path, path.with_name(f"{path.name}.old"))
        write_whole(path, text)
    except OSError as error:
        raise BadInput(f"cannot save {path}: {error.strerror}") from None
    return path


def describe_answers(interview: Interview) -> str:
    """The suites, and what is not as suggested."""
    changed = (
        f"{key} {answer.shown}"
        for key, answer in interview.stated().items()
        if key not in ("suites", "label") and answer.value != answer.suggestion.value
    )
    text = "; ".join([", ".join(interview.suites), *changed])
    return text if len(text) <= _LONGEST_SUMMARY else text[: _LONGEST_SUMMARY - 3] + "..."


def profile_toml(interview: Interview, description: str = "") -> str:
    """Accepted suggestions stay "auto", so that the profile replays rightly on another board."""
    values: dict[str, Any] = {}
    comments = {}
    for key, answer in interview.stated().items():
        suggested = answer.origin == "suggested" and key != "suites"
        if suggested and (key.startswith("machine.") or not answer.asked):
            continue
        values[key] = "auto" if suggested else answer.value
        if not suggested:
            comments[key] = answer.question.title
    legend = (
        '"auto" means: suggest it on the machine that runs this. `benchwiz suites NAME` explains the keys.'
    )
    return answers_toml(values, f"{description.strip() or describe_answers(interview)}\n{legend}", comments)
