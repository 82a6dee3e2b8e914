"""The list of findings, gathered from where each is declared."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Iterator

from wizard.model.findings import FindingKind

ENGINE = ("runner", "plan", "analysis", "importer", "portable", "toml_suites", "store", "model")


def declared_in(package: str) -> Iterator[FindingKind]:
    """Those that the modules of a package of ours declare or import."""
    top = importlib.import_module(f"wizard.{package}")
    names = (found.name for found in pkgutil.walk_packages(top.__path__, f"{top.__name__}."))
    for module in (top, *map(importlib.import_module, names)):
        yield from (value for value in vars(module).values() if isinstance(value, FindingKind))
