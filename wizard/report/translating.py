"""Translates English that a run has stored, with its values already filled in.

A text is looked up whole, then matched against the catalogue's patterns, then taken apart at its punctuation.
What is not recognised stays as it is, which keeps the output of tools intact.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from wizard.report.catalogue import Catalogue, Context
from wizard.report.patterns import NUMERIC_FIELDS, filled, literals_of, values_in

# Fields that hold a user's or a tool's own text, even where that is also a word of ours.
_VERBATIM = """
    blocking_thread codes complaint complaints example fault file files heading holder host key killed label
    libraries machines message name names newest other panic path program programs run side stack suite test
    text unit variant
"""
VERBATIM_FIELDS = NUMERIC_FIELDS | frozenset(_VERBATIM.split())
_LONGEST_TEXT = 600
_DEEPEST = 16
_WORDS_IN_A_ROW = re.compile(r"(?<![\w./=-])[A-Za-z]{2,},? [a-z]+(?![\w./=-]\w)")
_MORE = "{names} and {count} more"
# Ways to take a text apart, the loosest joint first.
JOINTS = ("{first}.", "{first}; {rest}", "{first}: {rest}", "{first} ({rest})", "{first}, {rest}")


class _Reading(NamedTuple):
    text: str
    unread: int  # the characters of prose that are still English


class Translator:
    def __init__(
        self, catalogue: Catalogue, own_phrases: Mapping[str, str], figure_name: Callable[[str], str]
    ) -> None:
        self._catalogue, self._own_phrases, self._figure_name = catalogue, own_phrases, figure_name
        self._read: dict[str, _Reading] = {}

    def text(self, english: str) -> str:
        return self._reading(english, 0).text

    def value(self, field: str, english: str) -> str:
        return self._value(field, english, 0).text

    def sentence(self, english: str, values: Mapping[str, str], context: Context) -> str | None:
        """A finding's text or cure, if there is a translation."""
        if pattern := self._own_phrases.get(english) or self._catalogue.find(english, context):
            return filled(pattern, values)
        if not re.search("[A-Za-z]", "".join(literals_of(english))):
            return filled(english, values)
        return None

    def pattern_of(self, english: str, context: Context) -> tuple[str, dict[str, str]] | None:
        """The message of the catalogue that gives this text, with its values."""
        if self._catalogue.find(english, context):
            return english, {}
        fitting = self._fitting(english, context) if len(english) <= _LONGEST_TEXT else []
        return fitting[0][1:] if fitting else None

    def _value(self, field: str, english: str, depth: int) -> _Reading:
        if field not in VERBATIM_FIELDS:
            return self._reading(english, depth)
        if field == "names" and (values := values_in(_MORE, english)):
            return _Reading(filled(self._catalogue.required(_MORE, "stored"), values), 0)
        return _Reading(english, 0)

    def _reading(self, english: str, depth: int) -> _Reading:
        if english not in self._read:
            self._read[english] = self._best_reading(english, depth)
        return self._read[english]

    def _best_reading(self, english: str, depth: int) -> _Reading:
        if not re.search("[A-Za-z]", english):
            return _Reading(english, 0)
        if whole := self._whole(english):
            return _Reading(whole, 0)
        best = _Reading(english, len(english) if _WORDS_IN_A_ROW.search(english) else 0)
        if len(english) > _LONGEST_TEXT or depth > _DEEPEST:
            return best
        for reading in self._readings(english, depth + 1):
            if not reading.unread:
                return reading
            if reading.unread < best.unread:
                best = reading
        return best

    def _whole(self, english: str) -> str | None:
        found = self._own_phrases.get(english) or self._catalogue.find(english, "stored", "suite", "advice")
        if not found and (name := self._figure_name(english)) != english:
            return name
        return found or self._catalogue.find(english, "finding", "report")

    def _readings(self, english: str, depth: int) -> Iterator[_Reading]:
        for context, pattern, values in self._fitting(english, "stored", "finding", "advice"):
            parts = {field: self._value(field, value, depth) for field, value in values.items()}
            unread = sum(part.unread for part in parts.values())
            # One word in common, such as "and", does not make a tool's sentence ours.
            has_prose = unread or any(_WORDS_IN_A_ROW.search(part.text) for part in parts.values())
            if not has_prose or len("".join(literals_of(pattern)).split()) > 1:
                shown = {field: part.text for field, part in parts.items()}
                translated = filled(self._catalogue.required(pattern, context), shown)
                if translated not in values.values():  # as when "the" would only be dropped
                    yield _Reading(translated, unread)
        for joint in JOINTS:
            if pieces := values_in(joint, english):
                yield from self._joined(joint, pieces, depth)

    def _joined(self, joint: str, values: Mapping[str, str], depth: int) -> Iterator[_Reading]:
        parts = {field: self._reading(value, depth) for field, value in values.items()}
        ours = [value for field, value in values.items() if parts[field].text != value]
        unread = sum(part.unread for part in parts.values())
        # Ours come first, and a tool's words after them. A lone word among others' may be anybody's.
        is_ours = ours and (not unread or (ours[0] == values["first"] and not parts["first"].unread))
        if is_ours and (":" not in joint or any(" " in value for value in ours)):
            shown = {field: part.text for field, part in parts.items()}
            yield _Reading(filled(self._catalogue.required(joint, "stored"), shown), unread)

    def _fitting(self, english: str, *contexts: Context) -> list[tuple[Context, str, dict[str, str]]]:
        """The patterns that give this text, each with its values; first those that explain most of it."""
        found = [
            (context, pattern, values)
            for context in contexts
            for clue, pattern in _clues(self._catalogue, context)
            if clue in english and (values := values_in(pattern, english))
        ]
        return sorted(found, key=lambda each: sum(map(len, each[2].values())))


@cache
def _clues(catalogue: Catalogue, context: Context) -> list[tuple[str, str]]:
    """Each pattern with its longest fixed part, which rules nearly all of them out cheaply."""
    longest = ((max(literals_of(pattern), key=len), pattern) for pattern in catalogue.patterns(context))
    return [(clue, pattern) for clue, pattern in longest if pattern not in JOINTS]
