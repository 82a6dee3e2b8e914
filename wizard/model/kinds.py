"""The kinds of answer. Each reads a TOML value or typed text, and gives a plain JSON value.

`parse` raises ValueError with a clause for the user, and accepts whatever `show` prints.
"""

from __future__ import annotations

import math
import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar, Union

from wizard.model.errors import did_you_mean
from wizard.text import MOST_CPUS, parse_cpus, printable, show_cpus, show_size
from wizard.units import convert, prefix_factor

T = TypeVar("T")
ThreadCount = Union[int, str]
MOST_ITEMS = 10_000


class TypedInteger(int):
    """As a number it is that number. As text it stays as it was typed, such as the mask 0x10."""

    typed = ""


class Kind(Generic[T]):
    hint = ""  # what may be typed
    options: Mapping[str, str] = {}  # names to pick from, each with a description

    def parse(self, raw: object) -> T:
        raise NotImplementedError

    def show(self, value: T) -> str:
        return str(value)

    def describe(self, value: T) -> str:
        """For reading only, so it may be rounded."""
        return self.show(value)


class LazyOptions(Mapping[str, str]):
    """Options that are loaded only when they are looked at, and described only when they are shown."""

    def __init__(self, names: Callable[[], Sequence[str]], describe: Callable[[str], str]) -> None:
        self._names, self._describe = names, describe

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __contains__(self, name: object) -> bool:
        return name in self._names()

    def __getitem__(self, name: str) -> str:
        if name not in self:
            raise KeyError(name)
        return self._describe(name)


def _number(raw: object) -> float:
    text = str(raw).strip()
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
        text = text.replace(",", "")
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < 1e30:  # also false for nan, and leaves room to scale it
        suffixed = re.fullmatch(r"[\d.]+ ?[a-zA-Z]+", text)
        cure = "; write it out in full, with no unit" if suffixed else ""
        raise ValueError(f"{raw!r} is not a number{cure}")
    return value


def _within(value: float, least: float, most: float) -> None:
    if value < least:
        raise ValueError(f"{value:,.15g} is too small; the least is {least:,.15g}")
    if value > most:
        raise ValueError(f"{value:,.15g} is too large; the most is {most:,.15g}")


def _items(raw: object, separators: str = r"[,\s]+") -> list[object]:
    if isinstance(raw, str):
        items: list[object] = [part.strip() for part in re.split(separators, raw) if part.strip()]
    else:
        items = list(raw) if isinstance(raw, (list, tuple)) else [raw]
    if len(items) > MOST_ITEMS:
        raise ValueError(f"a list holds at most {MOST_ITEMS:,} items")
    return items


class Integer(Kind[int]):
    hint = "a whole number"

    def __init__(self, least: int = 1, most: int = 1 << 53) -> None:
        self.least, self.most = least, most

    def parse(self, raw: object) -> int:
        value = _number(raw)
        if not value.is_integer():
            raise ValueError(f"{raw!r} is not a whole number")
        _within(value, self.least, self.most)
        return int(value)

    def show(self, value: int) -> str:
        return f"{value:,}" if value > 99_999 else str(value)


class Number(Kind[float]):
    hint = "a number"

    def __init__(self, least: float = 0, most: float = 1e15) -> None:
        self.least, self.most = least, most

    def parse(self, raw: object) -> float:
        value = _number(raw)
        _within(value, self.least, self.most)
        return value

    def show(self, value: float) -> str:
        return f"{value:.15g}"


class Size(Integer):
    """Bytes. K, M, G and T are powers of 1024, however they are spelled."""

    hint = "bytes, or a size such as 64M"

    def parse(self, raw: object) -> int:
        scaled = re.fullmatch(r"(\d[\d.,]*)\s*([kmgt]?)(?:i?b)?", str(raw).strip().lower())
        if not scaled:
            raise ValueError(f"{raw!r} is not a size; write it as 4096, 512K or 64M")
        value = round(_number(scaled[1]) * prefix_factor(scaled[2], 1024))
        if not self.least <= value <= self.most:
            raise ValueError(f"{raw!r} is not between {show_size(self.least)} and {show_size(self.most)}")
        return value

    def show(self, value: int) -> str:
        for shift, name in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
            if value and value % (1 << shift) == 0:
                return f"{value >> shift}{name}"
        return str(value)

    def describe(self, value: int) -> str:
        return show_size(value)


class Duration(Integer):
    """Whole seconds."""

    hint = "seconds, or a time such as 10m or 1h30m"
    _UNITS: Mapping[str, str] = {"d": "d", "h": "h", "m": "min", "s": "s"}
    _PART = r"(\d{1,12}(?:\.\d+)?)\s*(d|h|min|m|sec|s)\s*"

    def __init__(self, least: int = 1, most: int = 30 * 86400) -> None:
        super().__init__(least, most)

    def parse(self, raw: object) -> int:
        text = str(raw).strip().lower()
        if re.fullmatch(f"(?:{self._PART})+", text):
            parts = re.findall(self._PART, text)
            raw = round(sum(convert(float(count), self._UNITS[unit[0]], "s") for count, unit in parts))
        elif re.search("[a-z]", text):
            raise ValueError(f"{raw!r} is not a time; write it as 90, 10m or 1h30m")
        if _number(raw) > self.most:
            raise ValueError(f"{text} is too long; the most is {self.show(self.most)}")
        return super().parse(raw)

    def show(self, value: int) -> str:
        counts = ((convert(value, "s", unit), letter) for letter, unit in self._UNITS.items())
        return next((f"{count:.0f}{letter}" for count, letter in counts if count and not count % 1), "0")


class Flag(Kind[bool]):
    hint = "yes or no"

    def parse(self, raw: object) -> bool:
        word = str(raw).strip().lower()
        if word not in ("yes", "y", "true", "on", "1", "no", "n", "false", "off", "0"):
            raise ValueError(f"{raw!r} is neither yes nor no")
        return word in ("yes", "y", "true", "on", "1")

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


class Text(Kind[str]):
    """One line, maybe empty. `options` are examples to pick from, not a limit."""

    def __init__(self, hint: str = "text", options: Mapping[str, str] | None = None) -> None:
        self.hint, self.options = hint, options or {}

    def parse(self, raw: object) -> str:
        if isinstance(raw, bool) or not isinstance(raw, (str, int, float)):
            raise ValueError(f"{raw!r} is not text; put it in quotes")
        text = raw.typed if isinstance(raw, TypedInteger) else str(raw).strip()
        if len(text) > 4096 or "\n" in text or "\t" in text or printable(text) != text:
            raise ValueError("it must be one line of at most 4,096 printable characters")
        return text


class Pattern(Text):
    """A regular expression that narrows a choice, so the empty one takes all."""

    def describe(self, value: str) -> str:
        return value or "any"


class FilePath(Text):
    """A path, made absolute so that it means the same to the runner. Empty stays empty."""

    def __init__(self, hint: str = "a path", options: Mapping[str, str] | None = None) -> None:
        super().__init__(hint, options)

    def parse(self, raw: object) -> str:
        text = super().parse(raw)
        if text.lower() in self.options:
            return text.lower()
        return text and os.path.abspath(os.path.expanduser(text))


class Choice(Kind[str]):
    def __init__(self, options: Mapping[str, str] | Sequence[str]) -> None:
        self.options = options if isinstance(options, Mapping) else dict.fromkeys(options, "")
        self.hint = "one of " + ", ".join(self.options)

    def parse(self, raw: object) -> str:
        word = str(raw).strip()
        for option in self.options:
            if option.lower() == word.lower():
                return option
        raise ValueError(f"{word!r} is not {self.hint}{did_you_mean(word, self.options)}")


class ListOf(Kind[list[T]]):
    """Distinct items, typed with commas between them."""

    def __init__(self, item: Kind[T], *, allow_empty: bool = False) -> None:
        self.item, self.allow_empty = item, allow_empty
        self.hint = f"a list with commas, each {item.hint}"
        self.options = item.options

    def parse(self, raw: object) -> list[T]:
        if self.allow_empty and isinstance(raw, str) and raw.strip().lower() == "none":
            return []
        items = _items(raw, "," if isinstance(self.item, (Text, Size)) else r"[,\s]+")
        if not items and not self.allow_empty:
            raise ValueError("give at least one")
        return list(dict.fromkeys(self.item.parse(item) for item in items))

    def show(self, value: list[T]) -> str:
        shown = (self.item.show(item) for item in value)
        if isinstance(self.item, Integer):
            shown = (text.replace(",", "") for text in shown)
        return ", ".join(shown) or "none"


class Narrowing(ListOf[T]):
    """Items that narrow a choice, so the empty list takes all."""

    def __init__(self, item: Kind[T]) -> None:
        super().__init__(item, allow_empty=True)

    def parse(self, raw: object) -> list[T]:
        return [] if isinstance(raw, str) and raw.strip().lower() == "all" else super().parse(raw)

    def show(self, value: list[T]) -> str:
        return super().show(value) if value else "all"


class Choices(ListOf[str]):
    """Any number of fixed options: checkboxes."""

    def __init__(self, options: Mapping[str, str] | Sequence[str], *, allow_empty: bool = False) -> None:
        super().__init__(Choice(options), allow_empty=allow_empty)
        self.hint = "any of " + ", ".join(self.options)


class _ThreadCount(Kind[ThreadCount]):
    hint = "a count or all"

    def parse(self, raw: object) -> ThreadCount:
        return "all" if str(raw).strip().lower() == "all" else Integer(1, MOST_CPUS).parse(raw)


class Threads(ListOf[ThreadCount]):
    """Thread counts, where "all" follows the machine. Resolve with `Setup.thread_counts`."""

    def __init__(self) -> None:
        super().__init__(_ThreadCount())


class Cpus(Kind[list[int]]):
    hint = "CPU numbers such as 0-3,6"

    def parse(self, raw: object) -> list[int]:
        text = ",".join(map(str, _items(raw)))
        return [] if text.lower() == "none" else list(parse_cpus(text))

    def show(self, value: list[int]) -> str:
        return show_cpus(value) or "none"


class ShortName(Text):
    """It becomes part of labels, step ids and file names."""

    def parse(self, raw: object) -> str:
        name = super().parse(raw)
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,39}", name):
            raise ValueError(f"{name!r} must be 1 to 40 of A-Z a-z 0-9 . _ + -, a letter or digit first")
        return name


class Words(Text):
    """Compiler flags or a command: split as a shell would, never run by one."""

    def parse(self, raw: object) -> str:
        if isinstance(raw, list):
            raw = shlex.join(Text().parse(word) for word in raw)
        text = super().parse(raw)
        try:
            shlex.split(text)
        except ValueError:
            raise ValueError(f"{text!r} has an unclosed quote") from None
        return text


class Command(Words):
    """A relative path to the program is made absolute, since builds run in another folder."""

    def parse(self, raw: object) -> str:
        words = shlex.split(super().parse(raw))
        if words and "/" in words[0]:
            words[0] = os.path.abspath(os.path.expanduser(words[0]))
        return shlex.join(words)


class CommandLine(Kind[list[str]]):
    """Arguments that a suite executes as they are. Unless the user typed them here, that takes consent."""

    hint = "a command with its arguments"

    def parse(self, raw: object) -> list[str]:
        words = (
            [str(word) for word in _items(raw)] if isinstance(raw, list) else self._split(Words().parse(raw))
        )
        if any(re.search("[\0\ud800-\udfff]", word) for word in words):
            raise ValueError("its arguments must be UTF-8 text; put the command in a script")
        return words

    def _split(self, text: str) -> list[str]:
        """Passed on as an argument, the && of `rm -r a && cp b a` would have b removed too."""
        unquoted = re.sub(r"""\\.|"(?:\\.|[^"\\])*"|'[^']*'""", "x", text)
        if sign := re.search(r"[;&|<>*?$`(\[]|(?<!\S)[~#]", unquoted):
            raise ValueError(
                f"no shell runs it, so {sign[0]} would be an argument; write sh -c {shlex.quote(text)}"
            )
        return shlex.split(text)

    def show(self, value: list[str]) -> str:
        return shlex.join(value)


class Environment(Kind[dict[str, str]]):
    hint = "NAME=value pairs"

    def parse(self, raw: object) -> dict[str, str]:
        if not isinstance(raw, dict):
            pairs = [word.partition("=") for word in shlex.split(Words().parse(raw))]
            if not all(equals for _, equals, _ in pairs):
                raise ValueError("write each variable as NAME=value")
            raw = {name: value for name, _, value in pairs}
        for name in raw:
            if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
                raise ValueError(f"{name!r} is not a variable name")
        return {name: Text().parse(value) for name, value in raw.items()}

    def show(self, value: dict[str, str]) -> str:
        return " ".join(f"{name}={shlex.quote(text)}" for name, text in value.items())


class Records(Kind[list[dict[str, Any]]]):
    """Named tables of `fields`, each a kind with its help. A front end edits them field by field."""

    hint = "a list of tables"
    MOST = 64

    def __init__(self, fields: Mapping[str, tuple[Kind[Any], str]]) -> None:
        self.fields = fields

    def parse(self, raw: object) -> list[dict[str, Any]]:
        if isinstance(raw, str) and raw.strip().lower() in ("", "none"):
            return []
        tables = [raw] if isinstance(raw, dict) else raw
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise ValueError('it must be a list of tables, such as [{name = "a"}]')
        if len(tables) > self.MOST:
            raise ValueError(f"there can be at most {self.MOST}")
        records = [dict(self._field(key, value) for key, value in table.items()) for table in tables]
        names = [record.get("name") for record in records]
        if not all(names) or len(set(names)) < len(names):
            raise ValueError("each one needs a name of its own")
        return records

    def _field(self, key: str, raw: object) -> tuple[str, Any]:
        key = key.lower()
        if key not in self.fields:
            raise ValueError(f"unknown key {key!r}{did_you_mean(key, self.fields)}")
        try:
            return key, self.fields[key][0].parse(raw)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None

    def show(self, value: list[dict[str, Any]]) -> str:
        return ", ".join(record["name"] for record in value) or "none"
