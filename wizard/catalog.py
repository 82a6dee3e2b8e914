"""Finds the suites. Each is imported only when it is asked for, which keeps start-up short."""

from __future__ import annotations

import importlib
from functools import cache
from pathlib import Path

from wizard import suites
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.suite import Suite


@cache
def _folders() -> dict[str, str]:
    # A folder takes a leading underscore where its suite's name starts with a digit.
    found = (path.parent.name for root in suites.__path__ for path in Path(root).glob("*/__init__.py"))
    return dict(sorted((folder.lstrip("_"), folder) for folder in found))


def suite_names() -> list[str]:
    return list(_folders())


def load_suite(name: str) -> Suite:
    folder = _folders().get(name.lower())
    if folder is None:
        raise BadInput(f"there is no suite {name!r}{did_you_mean(name, _folders())}")
    suite: Suite = importlib.import_module(f"wizard.suites.{folder}").SUITE
    return suite


def all_suites() -> list[Suite]:
    return [load_suite(name) for name in _folders()]
