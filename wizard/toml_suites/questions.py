"""The [questions.NAME] tables, and how each answer is written into a command."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wizard.model import kinds
from wizard.model.question import Leeway, Question, always
from wizard.model.setup import Setup
from wizard.model.step import Label
from wizard.store.toml_files import Decimal
from wizard.toml_suites.table import Mistake, Table, plain_key
from wizard.values import frozen

_KEYS = ("default", "kind", "min", "max", "choices", "title", "help", "reason", "if_yes", "if_no")
_KEYS_OF_A_BUDGET = ("shortest", "longest")
_BOUNDED = {"integer": kinds.Integer, "number": kinds.Number, "size": kinds.Size, "duration": kinds.Duration}
_PLAIN = {"flag": kinds.Flag, "text": kinds.Text, "path": kinds.FilePath, "threads": kinds.Threads}
_LARGEST = 1 << 53
_LONGEST_TITLE = 22


@frozen
class Parameter:
    question: Question[Any]
    if_yes: str = "true"
    if_no: str = "false"

    @property
    def is_list(self) -> bool:
        """The command then runs once for each of its values, which labels the results."""
        return isinstance(self.question.kind, kinds.ListOf)

    @property
    def item_kind(self) -> kinds.Kind[Any]:
        kind = self.question.kind
        return kind.item if isinstance(kind, kinds.ListOf) else kind

    def values(self, setup: Setup) -> Sequence[Label]:
        answer = setup[self.question]
        if isinstance(self.question.kind, kinds.Threads):
            return setup.thread_counts(answer)
        return list(answer) if self.is_list else [answer]

    def word(self, value: Label) -> str:
        if isinstance(value, bool):
            return self.if_yes if value else self.if_no
        return f"{value:.15g}" if isinstance(value, float) else str(value)


def read_parameters(top: Table, folder: Path, reserved: Sequence[str]) -> dict[str, Parameter]:
    parameters: dict[str, Parameter] = {}
    for typed, raw in top.named("questions").items():
        name, place = plain_key(typed), f"questions.{typed}"
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
            raise Mistake(place, "a name is a letter and up to 39 letters, digits and _; rename it")
        if name in reserved or name in parameters:
            raise Mistake(place, "that name is taken; rename it")
        parameters[name] = _parameter(
            name,
            folder,
            Table(place, raw if isinstance(raw, dict) else {"default": raw}, (*_KEYS, *_KEYS_OF_A_BUDGET)),
        )
    return parameters


def _parameter(name: str, folder: Path, table: Table) -> Parameter:
    if "default" not in table:
        raise table.mistake("default", "it is missing; add a line such as default = 10")
    kind = _kind(table)
    default = table.get("default", kind, None)
    if default and isinstance(kind, kinds.FilePath):  # from the suite's folder, wherever benchwiz is started
        default = os.path.abspath(folder / os.path.expanduser(table.text("default")))
    title = table.text("title", name.replace("_", " ").capitalize()[:_LONGEST_TITLE])
    if len(title) > _LONGEST_TITLE:
        raise table.mistake("title", f"shorten it to {_LONGEST_TITLE} characters, and put the rest in help")
    help_text = " ".join(table.prose("help").split()) or f"Goes into the command as {{{name}}}."
    question = Question(
        name,
        title,
        help_text,
        kind,
        always(default, table.text("reason", "the suite's default")),
        shorter=_leeway(table, "shortest", kind, "the figures scatter more"),
        longer=_leeway(table, "longest", kind, "the figures scatter less"),
    )
    for key in ("if_yes", "if_no"):
        if key in table and not isinstance(kind, kinds.Flag):
            raise table.mistake(key, "it is for a default of true or false; remove it")
    has_words = "if_yes" in table or "if_no" in table
    return (
        Parameter(question, table.text("if_yes"), table.text("if_no")) if has_words else Parameter(question)
    )


def _leeway(table: Table, key: str, kind: kinds.Kind[Any], effect: str) -> list[Leeway[Any]]:
    if key not in table:
        return []
    if not isinstance(kind, kinds.Integer):
        raise table.mistake(key, "it is for one whole number, size or duration; remove it")
    return [Leeway(table.get(key, kind, 0), "precision", effect)]


def _kind(table: Table) -> kinds.Kind[Any]:
    default = table.raw("default")
    examples = default if isinstance(default, list) else [default]
    name = table.get("kind", kinds.Choice([*_BOUNDED, *_PLAIN, "choice"]), _implied_kind(table, examples))
    for key in ("min", "max"):
        if key in table and name not in _BOUNDED:
            raise table.mistake(key, f"a {name} has no limits; set kind to one of {', '.join(_BOUNDED)}")
    if "choices" in table and name != "choice":
        raise table.mistake("choices", f"a {name} has no choices; remove them, or remove kind")
    kind: kinds.Kind[Any]
    if name in _BOUNDED:
        kind = _bounded(table, name, examples)
    else:
        kind = kinds.Choice(_choices(table)) if name == "choice" else _PLAIN[name]()
    return kinds.ListOf(kind) if isinstance(default, list) and name != "threads" else kind


def _implied_kind(table: Table, examples: Sequence[object]) -> str:
    if "choices" in table:
        return "choice"
    if any(isinstance(example, Decimal) for example in examples):
        return "number"
    if examples and isinstance(examples[0], bool):
        return "flag"
    return "integer" if examples and isinstance(examples[0], int) else "text"


def _bounded(table: Table, name: str, examples: Sequence[object]) -> kinds.Kind[Any]:
    make: Any = _BOUNDED[name]
    unbounded = make(-_LARGEST, _LARGEST)
    is_signed = any(str(example).startswith("-") for example in examples)
    least = table.get("min", unbounded, -_LARGEST if is_signed else 0)
    most = table.get("max", unbounded, _LARGEST)
    if least > most:
        raise table.mistake("min", "it is above max; swap them")
    kind: kinds.Kind[Any] = make(least, most)
    return kind


def _choices(table: Table) -> dict[str, str]:
    table.require("choices", '["fast", "slow"]')
    described = table.raw("choices")
    if isinstance(described, dict):
        return {name: " ".join(str(about).split()) for name, about in described.items()}
    return dict.fromkeys(table.get("choices", kinds.ListOf(kinds.Text()), []), "")
