"""Starts a suite of the user's own."""

from __future__ import annotations

from pathlib import Path

from wizard import toml_suites
from wizard.catalog import find_entry, name_problem
from wizard.model.errors import BadInput
from wizard.store.paths import own_suites_dir


def write_suite(typed: str) -> Path:
    """A TOML file that runs as it is."""
    name = typed.strip().lower().removesuffix(".toml")
    if problem := name_problem(name):
        raise BadInput(f"{typed!r} cannot name a suite: {problem}")
    path, entry = own_suites_dir() / f"{name}.toml", find_entry(name)
    if entry or path.exists():
        cure = "choose another name" if entry and entry.shipped else "edit that, or choose another name"
        raise BadInput(f"there is a suite {name} already, in {entry.where if entry else path}; {cure}")
    start = Path(toml_suites.__file__).with_name("start.toml").read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(start.replace("NAME", name))
    return path


def next_steps(path: Path) -> str:
    return f"Wrote {path}. Edit it; it is among the suites when benchwiz is next started."
