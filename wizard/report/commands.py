"""The commands that built and ran a suite, each once and short enough to read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from wizard.model.run import Run
from wizard.report.blocks import Code
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.style import Style, some_names, varying_keys
from wizard.report.subjects import named, with_case

_WIDTH = 96
_TEST_COMMANDS = 5  # a test suite has thousands, all alike
_MOST_CASES = 6
_MANY_COMMANDS = 6
_ASSIGNMENTS = re.compile(r"(?:[A-Z_]+=[\w.,:/+-]* )+")
_PLAIN_WORDS = re.compile(r"(?:[\w.,:/+=-]+ )+")
_WORD = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+""", re.DOTALL)


def wrapped(command: str) -> str:
    """Broken only between words, and with an option kept by its value, so the shell reads it the same."""
    if len(command) <= _WIDTH or "\n" in command:
        return command
    pieces: list[str] = []
    for word in _WORD.findall(command):
        if pieces and re.fullmatch(r"-[\w-]+", pieces[-1]) and not word.startswith("-"):
            pieces[-1] += f" {word}"
        else:
            pieces.append(word)
    lines = pieces[:1]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) < _WIDTH - 2:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"  {piece}")
    return " \\\n".join(lines)


def command_blocks(runs: Sequence[Run], suite: str, style: Style) -> Iterator[Code]:
    builds: dict[str, list[str]] = {}
    measures: dict[str, list[str]] = {}
    tests: list[str] = []
    for name, run in named(runs):
        name = name if len(runs) > 1 else ""
        own = [build for build in run.header.builds if build.suite == suite]
        folders = [build.folder for build in own]
        for build in own:
            case = style.join([name, build.name if len(own) > 1 else ""])
            builds[case] = [without_private_paths(command, *folders) for command in build.commands]
        ran = [
            step
            for step in run.steps
            if step.suite == suite and step.role != "build" and step.status not in ("pending", "skipped")
        ]
        keys = varying_keys([step.cell for step in ran])
        for step in (step for step in ran if step.command):
            command = without_private_paths(step.command or "", *folders)
            case = style.join([name, style.labels(step.cell, keys)])
            (tests if step.role == "test" else measures.setdefault(case, [])).append(command)
    yield from _once_each(builds, style.say("Build"), style)
    yield from _once_each(measures, style.say("Run"), style)
    if tests := list(dict.fromkeys(tests)):
        title = style.say("Test commands")
        if len(tests) > _TEST_COMMANDS:
            title = style.say(
                "The first {shown} of {count} test commands", shown=_TEST_COMMANDS, count=len(tests)
            )
        yield Code(_script(tests[:_TEST_COMMANDS]), "sh", title)


def _once_each(by_case: dict[str, list[str]], title: str, style: Style) -> Iterator[Code]:
    """Cases that ran the same commands, as under each load, are listed together."""
    scripts = grouped((case for case in by_case if by_case[case]), lambda case: _script(by_case[case]))
    for script, cases in scripts.items():
        which = some_names(cases, _MOST_CASES, style, style.say("; "))
        yield Code(script, "sh", with_case(title, which if len(scripts) > 1 else "", style))


def _script(commands: Iterable[str]) -> str:
    return "\n".join(map(wrapped, _without_repetition(list(dict.fromkeys(commands)))))


def _without_repetition(commands: list[str]) -> list[str]:
    """What many commands all begin with is said once: their environment, or a compiler with its options."""
    if len(commands) < _MANY_COMMANDS:
        return commands
    places = zip(*(command.split(" ")[:-1] for command in commands))
    start = "".join(f"{words[0]} " for words in takewhile(lambda words: len(set(words)) == 1, places))
    if found := _ASSIGNMENTS.match(start):
        rests = (command.removeprefix(found[0]).replace(f" && {found[0]}", " && ") for command in commands)
        return [f"export {found[0].rstrip()}", *rests]
    if (found := _PLAIN_WORDS.match(start)) and len(found[0]) > _WIDTH / 2:
        return [f'run() {{ {found[0]}"$@"; }}', *(f"run {each.removeprefix(found[0])}" for each in commands)]
    return commands
