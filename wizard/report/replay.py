"""The short command that repeats a report's runs."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wizard.common.run import LABEL, SCRATCH
from wizard.model.run import Run
from wizard.model.sweep import FOLLOWERS
from wizard.report.blocks import Block, Code, Folded, Paragraph
from wizard.report.commands import wrapped
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.style import Style, some_listed
from wizard.report.subjects import named
from wizard.store.answers_text import answers_toml

_BASE_PROFILE = "quick"  # with it nothing is asked; it only chooses suites, which the run's own replace
_MOST_SETTINGS = 10  # more read better as a file
_MOST_NAMED = 4
_PLAIN_WORD = re.compile(r"\w[\w.+-]*")


def replay_blocks(runs: Sequence[Run], style: Style) -> Iterator[Block]:
    ours = [(name, run) for name, run in named(runs) if not run.header.imported or run.header.builds]
    groups = grouped(ours, lambda pair: repr(sorted(_chosen(pair[1]).items())))
    for group in groups.values():
        run, names = group[0][1], some_listed([name for name, _ in group], _MOST_NAMED, style)
        if not (answers := _chosen(run)):
            continue
        if len(group) > 1:
            yield Paragraph(style.say("The runs {runs} were made alike. To repeat one:", runs=names))
        elif len(runs) == 1:
            yield Paragraph(style.say("To repeat this run:"))
        else:
            yield Paragraph(style.say("To repeat {run}:", run=names))
        yield from _command_blocks(answers, run, style)
        if style.details:
            every = without_private_paths(answers_toml(_that_matter(run.header.answers, run)).rstrip("\n"))
            yield Folded(style.say("Every answer, with those chosen for this machine"), [Code(every, "toml")])


def _command_blocks(answers: Mapping[str, Any], run: Run, style: Style) -> Iterator[Block]:
    port = " --port PORT" if run.header.cable else ""
    if len(answers) <= _MOST_SETTINGS and all(map(_is_flat, answers.values())):
        settings = (without_private_paths(f"{key}={_typed(key, value)}") for key, value in answers.items())
        words = " ".join(f"--set {shlex.quote(setting)}" for setting in settings)
        yield Code(wrapped(f"benchwiz{port} --answers {_BASE_PROFILE} {words}"), "sh")
    else:
        yield Code(f"benchwiz{port} --answers answers.toml", "sh")
        yield Code(without_private_paths(answers_toml(answers).rstrip("\n")), "toml", "answers.toml")


def _chosen(run: Run) -> dict[str, Any]:
    """What the author chose. The rest is suggested anew on the reader's machine."""
    header = run.header
    chosen = {"suites": header.answers.get("suites"), **header.given} if header.given else header.answers
    return {key: value for key, value in _that_matter(chosen, run).items() if key != FOLLOWERS}


def _that_matter(answers: Mapping[str, Any], run: Run) -> dict[str, Any]:
    is_loaded = any(step.cell.get("load", "idle") != "idle" for step in run.steps)
    idle = ("machine.",) if is_loaded else ("machine.", "load.")
    return {
        key: value
        for key, value in answers.items()
        if value is not None and key not in (LABEL.key, SCRATCH.key) and not key.startswith(idle)
    }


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
