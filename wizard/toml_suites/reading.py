"""Figures and verdicts from a command's output, by pattern or from JSON."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, cast, get_args

from wizard.model.findings import TRUNCATED, FindingKind
from wizard.model.handover import kept_apart
from wizard.model.kinds import Choice, Flag
from wizard.model.results import Metric, Output, Parsed, Pool, Verdict
from wizard.model.step import Label, Labels
from wizard.toml_suites.table import Table, compiled
from wizard.toml_suites.words import read_title
from wizard.units import Direction, convert, direction_of, is_convertible, unit_named
from wizard.values import frozen, replace

METRIC_KEYS = ("name", "title", "pattern", "json", "unit", "better", "pool", "match", "optional", "detail")
_MATCHES = ("first", "last", "all")
_WHOLE = "whole number"  # no group can have this name
_MOST_MATCHES = 100_000
_MOST_BROKEN_DOCUMENTS = 100
_DOCUMENT_START = re.compile(r'^[ \t]*(\{\s*"|\[\s*[{["]|\[[-\d., e]+\]$)', re.MULTILINE)
_NUMBER = re.compile(r"[+-]?([1-9]\d{0,2}(,\d{3})+(\.\d+)?|\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_REST_OF_A_NUMBER = re.compile(r"\d*([eE][+-]?\d+|[.:]\d[\d.:]*|,\d{3}\b[\d,.]*)|\d+")
_START_OF_A_NUMBER = re.compile(r"(\d[\d.,:]*([eE][+-]?)?|(?<!\S)-)\Z")

_NO_MATCH = TRUNCATED.worded(
    "The output has no figure for {metric}", "try its pattern or path with benchwiz suites --check"
)
_UNREADABLE = TRUNCATED.worded(
    "{metric} was given as {text!r}, which is no number in {unit}", "mend its pattern or path"
)
_PART_OF_A_NUMBER = TRUNCATED.worded(
    "The pattern of {metric} takes only {part!r} of {whole!r}",
    "widen its group, or say what stands beside it",
)
_SEVERAL_MATCHES = FindingKind(
    "several-matches",
    "The output has {count} figures for {metric}, and the last is taken",
    'say match = "first", "last" or "all" in the suite',
)


@frozen
class Figure:
    blank: Metric
    pattern: re.Pattern[str] | None
    path: Sequence[str]  # into a JSON document, where there is no pattern
    match: str | None
    optional: bool
    title: str = ""

    def sightings(self, text: str) -> Iterator[dict[str, str]]:
        """Each with its value, and maybe a unit and labels."""
        if self.pattern is None:
            values = (_follow(document, self.path) for document in _documents(text))
            return ({"value": str(value)} for value in values if value is not None)
        found = islice(self.pattern.finditer(text), _MOST_MATCHES)
        return (groups for groups in (self._groups(match) for match in found) if "value" in groups)

    def _groups(self, match: re.Match[str]) -> dict[str, str]:
        group = "value" if "value" in match.re.groupindex else _unnamed_groups(match.re)[0]
        found = {**match.groupdict(), "value": match[group], _WHOLE: _whole_number(match, group)}
        return {name: text.strip() for name, text in found.items() if text is not None}

    def read(self, text: str, labels: Labels) -> Iterator[Parsed]:
        name, unit = self.blank.name, self.blank.unit
        cases: dict[tuple[tuple[str, Label], ...], list[float]] = {}
        for groups in self.sightings(text):
            number, given_unit = groups.pop("value").removesuffix("."), groups.pop("unit", "")
            value = _value(number, unit_named(given_unit or unit), unit)
            if _WHOLE in groups:
                yield _PART_OF_A_NUMBER(metric=name, part=number[:60], whole=groups[_WHOLE][:60])
                return
            if value is None and self.optional and not re.search(r"\d", number):  # such as n/a
                continue
            if value is None:
                yield _UNREADABLE(
                    metric=name, text=f"{number} {given_unit}".strip()[:60], unit=unit or "any unit"
                )
                return
            cases.setdefault(tuple((key, _label(word)) for key, word in groups.items()), []).append(value)
        if not cases and not self.optional:
            yield _NO_MATCH(metric=name)
        for own_labels, values in cases.items():
            if self.match is None and len(set(values)) > 1:
                yield _SEVERAL_MATCHES(metric=name, count=len(values))
            taken = values if self.match == "all" else [values[0 if self.match == "first" else -1]]
            yield from (
                replace(self.blank, value=value, labels={**labels, **dict(own_labels)}) for value in taken
            )


@frozen
class Reading:
    """All that is read from one command's output."""

    suite: str
    name: str  # of its verdict
    figures: Sequence[Figure]
    passing: re.Pattern[str] | None
    failing: re.Pattern[str] | None
    labels: Mapping[str, re.Pattern[str]]
    ok_statuses: Sequence[int]
    lists: Sequence[str]  # the questions that label its results

    def recognises(self, text: str) -> bool:
        if self.figures:
            return next(self.figures[0].sightings(text), None) is not None
        return any(pattern.search(text) for pattern in (self.passing, self.failing) if pattern)

    def read(self, text: str, output: Output) -> Iterator[Parsed]:
        found = {name: pattern.search(text) for name, pattern in self.labels.items()}
        labels = {name: _label(match[1]) for name, match in found.items() if match and match[1]}
        asked = {name: output.labels[name] for name in self.lists if name in output.labels}
        verdicts = list(self._verdicts(text, output)) if self.passing or self.failing else []
        yield from (replace(verdict, labels=asked) for verdict in verdicts)
        # What a run that failed has measured is no result.
        has_failed = output.ended != "exit" or output.exit_status not in (None, *self.ok_statuses)
        if has_failed or any(verdict.verdict != "pass" for verdict in verdicts):
            return
        for item in (item for figure in self.figures for item in figure.read(text, labels)):
            if isinstance(item, Metric):
                own, findings = kept_apart(self.suite, item.labels, output.labels)
                yield replace(item, labels=own)
                yield from findings
            else:
                yield item

    def _verdicts(self, text: str, output: Output) -> Iterator[Verdict]:
        verdicts: dict[str, Verdict] = {}
        for match in self.passing.finditer(text) if self.passing else ():
            name = match.groupdict().get("name") or self.name
            verdicts[name] = Verdict(name, "pass")
        for match in self.failing.finditer(text) if self.failing else ():
            name = match.groupdict().get("name") or self.name
            line = text[text.rfind("\n", max(0, match.start() - 200), match.start()) + 1 :][:400]
            verdicts[name] = Verdict(name, "fail", line.partition("\n")[0].strip()[:160])
        has_failure = any(verdict.verdict == "fail" for verdict in verdicts.values())
        if output.ended != "exit":
            verdicts[self.name] = Verdict(self.name, output.ended, "it did not come to its end")
        elif not has_failure and output.exit_status not in (None, *self.ok_statuses):
            verdicts[self.name] = Verdict(self.name, "fail", f"exit status {output.exit_status}")
        elif not verdicts and self.passing:
            verdicts[self.name] = Verdict(self.name, "fail", "its output does not match the pass pattern")
        elif not verdicts and output.exit_status is not None:
            verdicts[self.name] = Verdict(self.name, "pass")
        return iter(verdicts.values())


def read_figure(table: Table) -> Figure:
    table.require("name", '"time"')
    pattern = table.pattern("pattern")
    if ("json" in table) == bool(pattern):
        raise table.mistake(
            "pattern", "give one of pattern = 'Time: ([\\d.]+)' and json = \"results.0.time\""
        )
    if pattern and "value" not in pattern.groupindex and len(_unnamed_groups(pattern)) != 1:
        cure = "put round brackets around the number alone, and write other groups as (?:...)"
        raise table.mistake("pattern", f"it must have one group for the figure; {cure}")
    path = table.raw("json", [])
    path = (
        [str(part) for part in path] if isinstance(path, list) else table.text("json").strip("$.").split(".")
    )
    unit = unit_named(table.text("unit"))
    better = table.get("better", Choice([*get_args(Direction), "none"]), direction_of(unit) or "")
    if not better:
        raise table.mistake("better", 'the unit does not tell; add better = "higher", "lower" or "none"')
    blank = Metric(
        table.text("name"),
        0,
        unit,
        None if better == "none" else cast(Direction, better),
        pool=cast(Pool, table.get("pool", Choice(get_args(Pool)), "median")),
        detail=table.get("detail", Flag(), False),
    )
    match = table.get("match", Choice(_MATCHES), "") or None
    return Figure(blank, pattern, path, match, table.get("optional", Flag(), False), read_title(table))


def read_labels(table: Table) -> dict[str, re.Pattern[str]]:
    labels = {
        name: compiled(table.key_of(f"labels.{name}"), text) for name, text in table.named("labels").items()
    }
    for name, pattern in labels.items():
        if pattern.groups != 1:
            raise table.mistake(f"labels.{name}", "put one pair of round brackets around the label's value")
    return labels


def _whole_number(match: re.Match[str], group: int | str) -> str | None:
    """Where the pattern says nothing of what is beside its group, the number may go on there."""
    (start, end), text = match.span(group), match.string
    before = start == match.start() and _START_OF_A_NUMBER.search(text, max(0, start - 20), start)
    after = end == match.end() and _REST_OF_A_NUMBER.match(text, end, end + 20)
    if not before and not after:
        return None
    return text[before.start() if before else start : after.end() if after else end]


def _unnamed_groups(pattern: re.Pattern[str]) -> list[int]:
    return [number for number in range(1, pattern.groups + 1) if number not in pattern.groupindex.values()]


def _value(text: str, unit: str, wanted: str) -> float | None:
    if not _NUMBER.fullmatch(text) or not (unit == wanted or is_convertible(unit, wanted)):
        return None
    value = float(text.replace(",", ""))
    if not math.isfinite(value):
        return None
    return value if unit == wanted else convert(value, unit, wanted)


def _label(text: str) -> Label:
    """Only whole numbers become numbers: kernel 6.10 is not kernel 6.1."""
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,14}", text) else text[:200]


def _documents(text: str) -> Iterator[Any]:
    """Standard error is mixed in, so there may be other lines around them."""
    position, broken = 0, 0
    while broken < _MOST_BROKEN_DOCUMENTS and (start := _DOCUMENT_START.search(text, position)):
        try:
            document, position = json.JSONDecoder().raw_decode(text, start.start(1))
        except json.JSONDecodeError as error:
            # Its inner objects are not documents of their own.
            position, broken = max(error.pos, start.end()), broken + 1
        except (ValueError, RecursionError):
            return
        else:
            yield document


def _follow(value: Any, path: Sequence[str]) -> Any:
    for part in path:
        if isinstance(value, list) and re.fullmatch(r"-?[0-9]{1,9}", part):
            value = value[int(part)] if -len(value) <= int(part) < len(value) else None
        else:
            value = value.get(part) if isinstance(value, dict) else None
    return value
