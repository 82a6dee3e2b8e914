"""The runs of a report and their suites, as a reader is told of them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from wizard.analysis.compare_sides import run_names
from wizard.catalog import record_of
from wizard.model.run import Run, SuiteRecord
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.results import suites_of
from wizard.report.style import Style, some_names

_LONGEST_COMMAND = 60  # characters; the method has it whole
_MOST_COMMANDS = 3


def named(runs: Sequence[Run]) -> list[tuple[str, Run]]:
    return list(zip(run_names(runs), runs))


def machine_name(run: Run) -> str | None:
    return run.header.machine.board or run.header.machine.cpu_model


def all_suites_of(runs: Sequence[Run]) -> list[str]:
    return list(dict.fromkeys(suite for run in runs for suite in suites_of(run)))


def record_in(runs: Sequence[Run], suite: str) -> SuiteRecord:
    having = (run for run in runs if any(step.suite == suite for step in run.steps))
    return record_of(next(having, runs[0]).header, suite)


def title_of(runs: Sequence[Run], suite: str, style: Style) -> str:
    record = record_in(runs, suite)
    return style.of(record).suite_title(record)


def timed_commands(runs: Sequence[Run], suite: str, style: Style) -> str:
    """Nothing, unless the suite times a command of the user's."""
    lines = []
    for name, run in named(runs):
        argv = run.header.answers.get(f"{suite}.argv")
        if argv and isinstance(argv, (list, tuple)) and f"sweep.{suite}.argv" not in run.header.answers:
            line = " ".join(without_private_paths(shlex.join(map(str, argv))).split())
            lines.append((name, line if len(line) <= _LONGEST_COMMAND else f"{line[:_LONGEST_COMMAND]}..."))
    alike = grouped(lines, lambda pair: pair[1])
    if len(alike) == 1:
        return lines[0][1]
    parts = [
        style.say(
            "{value} for {side}",
            value=line,
            side=some_names([name for name, _ in same], _MOST_COMMANDS, style),
        )
        for line, same in alike.items()
    ]
    return some_names(parts, _MOST_COMMANDS, style) if parts else ""


def about(topic: str, text: str, style: Style) -> str:
    return style.say("{topic}: {text}", topic=topic, text=text) if topic else text


def with_case(text: str, case: str, style: Style) -> str:
    return style.say("{text} ({case})", text=text, case=case) if case else text


def licence_labels(runs: Sequence[Run], suite: str, style: Style) -> Iterator[str]:
    """What a suite with rules on publishing has its figures called, for a label or an answer of theirs."""
    record = record_in(runs, suite)
    if not record.publishing:
        return
    style, having = style.of(record), dict[str, list[str]]()
    for name, run in named(runs):
        stated = {pair for metric in run.metrics if metric.suite == suite for pair in metric.labels.items()}
        for selector in record.conventions.captions:
            key, _, value = selector.partition("=")
            if (key, value) in stated or run.header.answers.get(f"{suite}.{key}") == value:
                having.setdefault(style.caption(key, value), []).append(name)
    for caption, stating in having.items():
        names = list(dict.fromkeys(stating))  # a run may state it in several ways
        if len(names) == len(runs):
            yield style.say("Note on these figures: {label}.", label=caption)
        else:
            yield style.say("Note on the figures of {runs}: {label}.", runs=style.join(names), label=caption)
