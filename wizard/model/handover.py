"""Refuses a wrong value where a suite hands it over. mypy does not see a user's suite."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TypeVar, get_args

from wizard.model.errors import BadInput
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import VERDICTS, Fact, Metric, Pool, Verdict
from wizard.model.source import Source, SourceKind
from wizard.model.step import Labels, Step, StepRole
from wizard.units import Direction

T = TypeVar("T")

_CLOSED_SETS: Mapping[type, Mapping[str, Sequence[object]]] = {
    Metric: {"better": (*get_args(Direction), None), "pool": get_args(Pool)},
    Verdict: {"verdict": VERDICTS},
    Step: {"role": (*get_args(StepRole), "build")},
    Source: {"kind": get_args(SourceKind)},
}
_PLAIN: Mapping[type, Mapping[str, tuple[type, ...]]] = {
    Metric: {"name": (str,), "value": (int, float), "unit": (str,)},
    Verdict: {"name": (str,)},
    Finding: {"code": (str,), "message": (str,)},
    Fact: {"name": (str,)},
    Step: {"key": (str,), "seconds": (int, float)},
}
_LISTS: Mapping[type, Mapping[str, str]] = {
    Step: {"argv": "a list of strings and paths, with str() around a number"},
    Source: {"programs": "a list of names", "urls": "a list of addresses"},
}
_LABEL_RENAMED = FindingKind(
    "label-renamed",
    "The suite {suite} has a label {label} of its own, which is also one of the run's, "
    "so it is shown as own_{label}",
    "give it another name",
    severity="note",
)


class SuiteError(BadInput):
    """A suite's own mistake."""


def describe_error(suite: str, error: Exception) -> str:
    return str(error) if isinstance(error, SuiteError) else f"the suite {suite} failed with {error!r}"


def accepted(suite: str, item: T, *kinds: type) -> T:
    kind = next((kind for kind in kinds if isinstance(item, kind)), None)
    if kind is None:
        wanted = " or ".join(kind.__name__ for kind in kinds)
        raise SuiteError(f"the suite {suite} gave {item!r:.60} where a {wanted} belongs")

    def refusal(field: str, wanted: str) -> SuiteError:
        given = f"a {kind.__name__} with {field}={getattr(item, field)!r:.60}"
        return SuiteError(f"the suite {suite} gave {given}; it must be {wanted}")

    for field, values in _CLOSED_SETS.get(kind, {}).items():
        if (getattr(item, field) or None) not in values:
            raise refusal(field, f"one of {', '.join(map(repr, values))}")
    for field, types in _PLAIN.get(kind, {}).items():
        if not isinstance(getattr(item, field), types):
            raise refusal(field, "text" if str in types else "a number")
    if not all(isinstance(label, (str, int, float)) for label in getattr(item, "labels", {}).values()):
        raise refusal("labels", "text and numbers only")
    for field, wanted in _LISTS.get(kind, {}).items():
        words = getattr(item, field)
        if isinstance(words, str) or not all(isinstance(word, (str, os.PathLike)) for word in words):
            raise refusal(field, wanted)
    return item


def kept_apart(suite: str, labels: Labels, cell: Labels) -> tuple[Labels, tuple[Finding, ...]]:
    """A suite's labels, with those renamed that would replace an axis's."""
    clashing = [name for name, value in labels.items() if cell.get(name, value) != value]
    if not clashing:
        return labels, ()
    renamed = {f"own_{name}" if name in clashing else name: value for name, value in labels.items()}
    return renamed, tuple(_LABEL_RENAMED(suite=suite, label=name) for name in clashing)
