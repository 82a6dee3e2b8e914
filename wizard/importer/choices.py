"""What the user says of an import's logs: which to keep, what to call them, and which belong together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wizard.importer.harvest import Found
from wizard.importer.parts import KEPT_APART
from wizard.importer.reading import identity, results_in
from wizard.interview.machine_questions import QUESTIONS
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.findings import Finding
from wizard.model.parsed import with_parsed
from wizard.model.results import Result
from wizard.model.step import Label
from wizard.text import parse_cpus
from wizard.values import field, frozen, replace


@frozen
class Tag:
    key: str
    value: Label
    log: int | None = None  # None for every log


@frozen
class Choices:
    """Logs go by their numbers in the list."""

    only: Sequence[int] = ()
    drop: Sequence[int] = ()
    names: Mapping[int, str] = field(default_factory=dict)
    tags: Sequence[Tag] = ()
    split: bool = False
    machine: Mapping[str, Any] = field(default_factory=dict)  # by the keys of machine.*
    rest_keeps_label: bool = False  # the run of the logs with no section tag takes the label as it is

    @property
    def concern_logs(self) -> bool:
        return bool(self.only or self.drop or self.names or self.tags or self.split)


def machine_fact(key: str, text: str, called: str = "machine") -> Any:
    kinds = {question.key: question.kind for question in QUESTIONS}
    if key not in kinds:
        raise BadInput(f"{called} has no key {key}{did_you_mean(key, kinds)}; it has {', '.join(kinds)}")
    try:
        value = kinds[key].parse(text)
        if key == "clusters":
            parse_cpus(value)
    except ValueError as error:
        raise BadInput(f"{called} {key}: {error}") from None
    return value


def chosen(logs: Sequence[Found], choices: Choices) -> list[Found]:
    numbers = [*choices.only, *choices.drop, *choices.names, *(tag.log for tag in choices.tags if tag.log)]
    for number in numbers:
        if not 1 <= number <= len(logs):
            raise BadInput(f"there is no log {number}: the last is {len(logs)} (import --list numbers them)")
    wanted = set(choices.only or range(1, len(logs) + 1)) - set(choices.drop)
    if logs and not wanted:
        raise BadInput("--only and --drop leave no log")
    return [_relabelled(log, choices) for log in logs if log.number in wanted]


def _relabelled(log: Found, choices: Choices) -> Found:
    given: dict[str, Label] = {tag.key: tag.value for tag in choices.tags if tag.log is None}
    given.update((tag.key, tag.value) for tag in choices.tags if tag.log == log.number)
    if log.number in choices.names:
        given["log"] = choices.names[log.number]
    for result in results_in(log.parsed):
        for key, value in given.items():
            if result.labels.get(key, value) != value:
                raise BadInput(
                    f"log {log.number} itself says {key}={result.labels[key]}, not {value}; "
                    f"tag only the logs that do not say, as in --tag N:{key}={value}"
                )
    return replace(log, given=given)


def results_of(logs: Sequence[Found], *, repeats: bool) -> Iterator[Result]:
    """With `repeats`, a tool's logs are samples of one measurement, unless the user's labels part them."""
    counts: dict[str, int] = {}
    cells: dict[object, list[Found]] = {}
    for log in logs:
        counts[log.suite] = counts.get(log.suite, 0) + 1
        cell = dict(log.given) if repeats else log.all_labels
        alike = cells.setdefault((log.suite, frozenset(cell.items())), [])
        if alike and not repeats:
            _refuse_pooling(alike, log)
        alike.append(log)
        blank = Result(
            log.step,
            log.suite,
            f"log-{counts[log.suite]}",
            "ok",
            title=str(log.all_labels["log"]),
            cell=cell,
            labels=cell,
            repeat=len(alike),
            command=log.place.command or None,
        )
        parsed = log.parsed
        if repeats:  # the user has settled it
            parsed = [
                item for item in parsed if not (isinstance(item, Finding) and item.code == KEPT_APART.code)
            ]
        yield with_parsed(blank, parsed)


def _refuse_pooling(alike: Sequence[Found], log: Found) -> None:
    own = set(map(identity, results_in(log.parsed)))
    for other in alike:
        if other.labels != log.labels and not own.isdisjoint(map(identity, results_in(other.parsed))):
            raise BadInput(
                f"logs {other.number} and {log.number} would have the same name and labels, and be pooled; "
                "tell them apart with --name or --tag, or add --repeats"
            )


def split_up(logs: Sequence[Found]) -> dict[str, list[Found]]:
    """By the first of these that parts them: the user's sections, systems, sections, names and files."""
    ways = (
        [str(log.given.get("section", "")) for log in logs],
        [log.system_name for log in logs],
        [log.labels.get("section", "") for log in logs],
        [str(log.given.get("log", "")) for log in logs],
        [log.file for log in logs],
        [log.labels["log"] for log in logs],
    )
    names = next((way for way in ways if len(set(way)) > 1), ways[0])
    if names is ways[-1] and not _are_systems(names, logs):
        raise BadInput(
            "--split cannot tell which logs are of one system, since each tool's have names of their own. "
            "Number them with --list, and tag each other system's, as in --tag 6,10-12:section=NAME; "
            "the rest stay together"
        )
    groups: dict[str, list[Found]] = {}
    for name, log in zip(names, logs):
        # The run's name says it now.
        labels = {key: value for key, value in log.labels.items() if (key, value) != ("section", name)}
        given = {key: value for key, value in log.given.items() if key != "section"}
        groups.setdefault(name or log.file, []).append(replace(log, labels=labels, given=given))
    return groups


def _are_systems(names: Sequence[str], logs: Sequence[Found]) -> bool:
    """Names such as Before and After come again with each tool, and so can stand for systems."""
    by_suite: dict[str, set[str]] = {}
    for name, log in zip(names, logs):
        by_suite.setdefault(log.suite, set()).add(name)
    return set(names) in by_suite.values()
