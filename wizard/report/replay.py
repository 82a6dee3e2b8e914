"""The short command that repeats a report's runs."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from wizard.model.run import Run
from wizard.report.blocks import Block, Code, Folded, Paragraph
from wizard.report.commands import wrapped
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.replay_answers import MOST_SETTINGS, chosen_for, resolved
from wizard.report.style import Style, some_listed
from wizard.report.subjects import named
from wizard.store.answers_text import answers_toml

_BASE_PROFILE = "quick"  # with it nothing is asked; it only chooses suites, which the run's own replace
_MOST_CHANGES = 3
_MOST_NAMED = 4
_PLAIN_WORD = re.compile(r"\w[\w.+-]*")


class _Made(NamedTuple):
    name: str
    run: Run
    answers: Mapping[str, Any]


def replay_blocks(runs: Sequence[Run], style: Style) -> Iterator[Block]:
    ours = [(name, run) for name, run in named(runs) if not run.header.imported or run.header.builds]
    made: list[_Made] = []
    for same in grouped(ours, lambda pair: _fingerprint(resolved(pair[1]))).values():
        if answers := chosen_for([run for _, run in same]):
            made += (_Made(name, run, answers) for name, run in same)
    last_whole: _Made | None = None
    for group in grouped(made, lambda each: _fingerprint(each.answers)).values():
        first, names = group[0], some_listed([each.name for each in group], _MOST_NAMED, style)
        if last_whole and (changes := _few_changes(last_whole, first)):
            yield Paragraph(style.say("To repeat {run}, add to that command:", run=names))
            yield Code(wrapped(_settings(changes)), "sh")
        else:
            last_whole = first
            if len(group) > 1:
                yield Paragraph(style.say("The runs {runs} were made alike. To repeat one:", runs=names))
            elif len(runs) == 1:
                yield Paragraph(style.say("To repeat this run:"))
            else:
                yield Paragraph(style.say("To repeat {run}:", run=names))
            yield from _command_blocks(first.answers, first.run, style)
        if style.details:
            every = without_private_paths(answers_toml(resolved(first.run)).rstrip("\n"))
            yield Folded(style.say("Every answer, with those chosen for this machine"), [Code(every, "toml")])


def _fingerprint(answers: Mapping[str, Any]) -> str:
    return json.dumps(answers, sort_keys=True, default=str)


def _few_changes(base: _Made, other: _Made) -> dict[str, Any]:
    """What turns the one's command into the other's. Nothing, where a command of its own is plainer."""
    before, after = resolved(base.run), resolved(other.run)
    if before.keys() != after.keys() or bool(base.run.header.cable) != bool(other.run.header.cable):
        return {}
    keys = (key for key in {**base.answers, **other.answers} if key in after)
    changes = {key: after[key] for key in keys if before[key] != after[key]}
    return changes if len(changes) <= _MOST_CHANGES and all(map(_is_flat, changes.values())) else {}


def _command_blocks(answers: Mapping[str, Any], run: Run, style: Style) -> Iterator[Block]:
    port = " --port PORT" if run.header.cable else ""
    if len(answers) <= MOST_SETTINGS and all(map(_is_flat, answers.values())):
        yield Code(wrapped(f"benchwiz{port} --answers {_BASE_PROFILE} {_settings(answers)}"), "sh")
    else:
        yield Code(f"benchwiz{port} --answers answers.toml", "sh")
        yield Code(without_private_paths(answers_toml(answers).rstrip("\n")), "toml", "answers.toml")


def _settings(answers: Mapping[str, Any]) -> str:
    settings = (without_private_paths(f"{key}={_typed(key, value)}") for key, value in answers.items())
    return " ".join(f"--set {shlex.quote(setting)}" for setting in settings)


def _is_flat(value: object) -> bool:
    items = value if isinstance(value, (list, tuple)) else [value]
    return all(isinstance(item, (str, int, float)) for item in items)


def _typed(key: str, value: object) -> str:
    """JSON's texts, numbers and lists are TOML too."""
    if isinstance(value, str) and _PLAIN_WORD.fullmatch(value):
        return value
    items = value if isinstance(value, (list, tuple)) else []
    # A suite's list of words may be a command line, which commas would not part.
    takes_commas = (
        "." not in key or len(items) == 1 or all(item == "all" or type(item) is int for item in items)
    )
    if items and takes_commas and all(_PLAIN_WORD.fullmatch(str(item)) for item in items):
        return ",".join(map(str, items))
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
