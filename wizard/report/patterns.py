"""Texts with {fields}: filling them in, and reading the values back out of a filled one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from string import Formatter

_NUMBER = r"\d[\d,]*(?:\.\d+)?"
NUMERIC_FIELDS = frozenset({"count", "number", "hours", "minutes", "seconds", "low", "high"})
# Patterns also come from imported runs, so none may ask for a huge width or take long to match.
_FORMAT = re.compile(r",?(\.\d)?[dfg%]?")
_MOST_OPEN_FIELDS = 3
_LONGEST_METRIC = 100
_WIDE = "\N{CJK RADICAL REPEAT}"  # from here on, scripts put no space between words


def _pieces(pattern: str) -> Iterator[tuple[str, str | None, str, str | None]]:
    for literal, name, form, conversion in Formatter().parse(pattern):
        yield literal, name, form or "", conversion


def literals_of(pattern: str) -> list[str]:
    return [literal for literal, _, _, _ in _pieces(pattern)]


def shown_values(pattern: str, values: Mapping[str, object]) -> dict[str, str]:
    """Each field as the pattern shows it. Raises ValueError where they do not fit each other."""
    shown = {}
    for _, name, form, conversion in _pieces(pattern):
        if name is None:
            continue
        if name not in values or not _FORMAT.fullmatch(form):
            raise ValueError(f"cannot fill in {name}")
        value = repr(values[name]) if conversion == "r" else values[name]
        shown[name] = format(value, form) if form and isinstance(value, (int, float)) else str(value)
    return shown


def filled(pattern: str, shown: Mapping[str, str]) -> str:
    """Beside a field, a space sets Latin text off from Chinese, and there is none within Chinese."""
    parts = []
    for literal, name, _, _ in _pieces(pattern):
        parts += [literal, "" if name is None else shown.get(name, f"{{{name}}}")]
    text = ""
    for part in filter(None, parts):
        if text[-1:] == " " and text[-2:-1] >= _WIDE and part[0] >= _WIDE:
            text = text[:-1]
        elif part[0] == " " and text[-1:] >= _WIDE and part[1:2] >= _WIDE:
            part = part[1:]
        elif _scripts_meet(text[-1:], part[0]):
            text += " "
        text += part
    return text


def _scripts_meet(before: str, after: str) -> bool:
    latin, chinese = sorted([before, after])
    return latin.isascii() and latin.isalnum() and chinese >= _WIDE and chinese.isalpha()


@lru_cache(maxsize=2048)
def _expression(pattern: str) -> re.Pattern[str]:
    expression, seen = "", set()
    for literal, name, _, _ in _pieces(pattern):
        expression += re.escape(literal)
        if name in seen:
            expression += f"(?P={name})"
        elif name is not None:
            expression += f"(?P<{name}>{_NUMBER if name in NUMERIC_FIELDS else '.+?'})"
            seen.add(name)
    return re.compile(expression, re.DOTALL)


def values_in(pattern: str, text: str) -> dict[str, str] | None:
    """What was filled in to give that text, if anything does."""
    try:
        if not all(literal in text for literal in literals_of(pattern)):
            return None
        found = _expression(pattern).fullmatch(text)
    except (ValueError, re.error):  # a user's pattern with a stray brace
        return None
    return found.groupdict() if found else None


def fitting_keys(names: Mapping[str, str], metric: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The patterns among a suite's names that fit a metric, the most exact first, each with its values."""
    if len(metric) > _LONGEST_METRIC:
        return
    fitting = [
        (key, values)
        for key in names
        if 0 < key.count("{") <= _MOST_OPEN_FIELDS and (values := values_in(key, metric))
    ]
    yield from sorted(fitting, key=lambda pair: sum(map(len, pair[1].values())))
