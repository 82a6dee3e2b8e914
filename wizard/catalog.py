"""Finds the suites: the user's own, then ours, then entry points. Each is loaded when it is asked for."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from wizard import suites
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.handover import SuiteError
from wizard.model.kinds import Kind, LazyOptions, ListOf
from wizard.model.question import CommonQuestion, always
from wizard.model.run import RunHeader, SuiteRecord
from wizard.model.suite import Suite
from wizard.store.paths import own_suites_dir
from wizard.values import frozen, replace

# Tables and keys of answers files, pages of the wizard, and what imports call their own figures.
_TAKEN = frozenset(
    {
        "machine",
        "load",
        "tuning",
        "sweep",
        "format",
        "suites",
        "label",
        "repeat",
        "cc",
        "scratch",
        "pin",
        "budget",
    }
    | {"timeout_scale", "until_stable", "loads", "variants", "variant_set", "run", "review", "csv", "bundle"}
    | {"auto", "none", "sysctl", "env", "thp", "boots", "boot_settle", "reboot_by", "reboot_back"}
)


@frozen
class Entry:
    name: str
    paths: tuple[Path, ...] = ()  # more than one is a mistake; none for an entry point
    shipped: bool = False
    point: Any = None

    @property
    def where(self) -> str:
        return str(self.paths[0]) if self.paths else f"the entry point {self.point.value}"


@frozen
class _Loaded:
    suite: Suite
    digest: str | None = None  # None for our own Python, which only changes with benchwiz
    definition: str | None = None


def name_problem(name: str) -> str | None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name):
        return "a suite's name is up to 40 letters, digits, - and _"
    return f"{name} means something else to benchwiz" if name.replace("-", "_") in _TAKEN else None


def _entries_in(folders: Iterable[Path], *, shipped: bool) -> dict[str, Entry]:
    found: dict[str, list[Path]] = {}
    for folder in folders:
        for file in sorted(os.listdir(folder)) if os.access(folder, os.R_OK) and folder.is_dir() else ():
            path = folder / file
            is_suite = path.suffix.lower() in (".toml", ".py") or os.path.isfile(path / "__init__.py")
            # A leading underscore marks a helper, but for a name that starts with a digit.
            if is_suite and not re.match(r"\.|_\D", file):
                name = file if path.is_dir() else path.stem
                found.setdefault(name.lstrip("_").lower(), []).append(path)
    return {name: Entry(name, tuple(paths), shipped) for name, paths in found.items()}


@cache
def _shipped() -> dict[str, Entry]:
    return _entries_in(map(Path, suites.__path__), shipped=True)


@cache
def _own(folder: Path) -> dict[str, Entry]:
    return _entries_in([folder], shipped=False)


@cache
def _plugged_in() -> dict[str, Entry]:
    from wizard.plugins import entry_points

    return {name.lower(): Entry(name.lower(), point=point) for name, point in entry_points().items()}


def find_entry(name: str) -> Entry | None:
    """Letter case does not matter, and - is the same as _."""

    def among(entries: dict[str, Entry]) -> Entry | None:
        alike = (entry for entry in entries.values() if entry.name.replace("-", "_") == plain)
        return entries.get(name.lower()) or next(alike, None)

    plain = name.lower().replace("-", "_")
    entry = among(_own(own_suites_dir())) or among(_shipped())
    return entry if entry or plain in _TAKEN else among(_plugged_in())


def suite_names() -> list[str]:
    return sorted({*_own(own_suites_dir()), *_shipped(), *_plugged_in()})


def _read(entry: Entry) -> _Loaded:
    if problem := name_problem(entry.name):
        raise SuiteError(f"{entry.where}: {problem}; rename it")
    if len(entry.paths) > 1:
        raise SuiteError(f"{entry.paths[0]} and {entry.paths[1]} are both the suite {entry.name}; rename one")
    path = entry.paths[0] if entry.paths else None
    if path and path.suffix.lower() == ".toml":
        return _read_toml(entry.name, path)
    if path and entry.shipped:
        return _Loaded(importlib.import_module(f"wizard.suites.{path.stem}").SUITE)
    from wizard import plugins

    if path:
        return _Loaded(plugins.load_file(entry.name, path), plugins.digest(path))
    suite, path = plugins.load_entry_point(entry.name, entry.point)
    return _Loaded(suite, plugins.digest(path) if path else entry.point.value)


def _read_toml(name: str, path: Path) -> _Loaded:
    import zlib

    from wizard.store.toml_files import load_toml, read_text
    from wizard.toml_suites.suite import make_suite

    text = read_text(path, "a suite")
    try:
        suite = make_suite(name, load_toml(text), path.resolve().parent)
    except ValueError as error:
        raise SuiteError(f"{path}: {error}") from None
    return _Loaded(suite, f"{zlib.crc32(text.encode()):08x}", text)


@cache
def _outcome(entry: Entry) -> _Loaded | BadInput:
    """A broken suite too is tried only once."""
    try:
        return _read(entry)
    except BadInput as error:
        return error


def _load(name: str) -> _Loaded:
    entry = find_entry(name)
    if entry is None:
        cure = did_you_mean(name, suite_names()) or f"; your own go in {own_suites_dir()}"
        raise BadInput(f"there is no suite {name!r}{cure}")
    if isinstance(loaded := _outcome(entry), BadInput):
        raise SuiteError(str(loaded))
    return loaded


def load_suite(name: str) -> Suite:
    return _load(name).suite


def problem_with(name: str) -> str | None:
    try:
        _load(name)
    except BadInput as error:
        return str(error)
    return None


def all_suites() -> list[Suite]:
    """Those that are not broken."""
    return [load_suite(name) for name in suite_names() if not problem_with(name)]


def broken_suites() -> dict[str, str]:
    return {name: problem for name in suite_names() if (problem := problem_with(name))}


def _record(name: str, loaded: _Loaded | BadInput | None) -> SuiteRecord:
    if not isinstance(loaded, _Loaded):
        return SuiteRecord(name)
    suite = loaded.suite
    about = (suite.summary, suite.publishing, suite.version_bound, suite.conventions)
    return SuiteRecord(name, *about, loaded.digest, loaded.definition)


def suite_record(name: str) -> SuiteRecord:
    """What a new run keeps of the suite of that name here."""
    entry = find_entry(name)
    return _record(name, _outcome(entry) if entry else None)


def record_of(header: RunHeader, name: str) -> SuiteRecord:
    """A run that keeps none is from when all suites were ours."""
    kept = next((record for record in header.suites if record.name == name), None)
    if kept and (kept.conventions.title or name not in _shipped()):
        return kept
    ours = _record(name, _outcome(_shipped()[name]) if name in _shipped() else None)
    if kept is None:
        return ours
    is_users = kept.digest is not None and (ours.digest is None or kept.summary != ours.summary)
    return kept if is_users else _with_words_of(ours, kept)


def _with_words_of(ours: SuiteRecord, kept: SuiteRecord) -> SuiteRecord:
    """For a run from before suites named their figures. How its figures are judged stays as it was."""
    words = {
        key: getattr(ours.conventions, key)
        for key in ("title", "measures", "names", "labels", "phrases", "captions", "headline")
    }
    return replace(kept, conventions=replace(kept.conventions, **words))


def suite_of(header: RunHeader, name: str) -> Suite | None:
    """The suite here that the run was made with, if it is here unchanged. Nothing comes from the run."""
    wanted = record_of(header, name).digest
    entry = find_entry(name) if wanted else _shipped().get(name)
    loaded = _outcome(entry) if entry else None
    return loaded.suite if isinstance(loaded, _Loaded) and loaded.digest == wanted else None


def require_unchanged(header: RunHeader, name: str) -> None:
    if problem := problem_with(name):
        raise BadInput(f"run {header.id} needs the suite {name} installed here, but {problem}")
    entry = find_entry(name)
    if entry and _load(name).digest != record_of(header, name).digest:
        raise BadInput(
            f"the suite {name} ({entry.where}) has changed since run {header.id} began, so its figures would "
            "come from two programs; put it back as it was, or start a new run"
        )


class _SuiteName(Kind[str]):
    """Checking a name loads no other suite."""

    hint = "the name of a suite"
    options = LazyOptions(suite_names, lambda name: problem_with(name) or load_suite(name).summary)

    def parse(self, raw: object) -> str:
        try:
            return load_suite(str(raw).strip()).name
        except BadInput as error:
            raise ValueError(str(error)) from None


SUITES = CommonQuestion(
    "suites", "Suites", "The benchmarks to run, in this order.", ListOf(_SuiteName()), always([], "none")
)
