"""A report's words, in its language. `Style` adds how figures and labels are written.

The catalogue and all that matches patterns are loaded only when they are needed, since every run ends here.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from wizard.model.conventions import Conventions
from wizard.model.run import SuiteRecord

if TYPE_CHECKING:
    from wizard.report.catalogue import Catalogue, Context
    from wizard.report.translating import Translator

LANGUAGES = {"en": "English", "zh": "Chinese"}
OWN_WORDS = ("yes", "no", "none", "unknown", "not set", "not built in")
# What earlier runs have stored of their sources and in their tables, and what is said now.
_REWORDED = {
    "our own four kernels, a STREAM variant": "benchwiz's variant of STREAM",
    "our own portable C": "benchwiz's test programs, in C",
    "our own pointer chase": "benchwiz's pointer-chasing program",
    "our own timer": "benchwiz's timing program",
    "A partial run by lmbench's rules; for publishing use the profile lmbench-full.": (
        "This is a partial run by lmbench's rules."
    ),
    "copy_code": "copy code",
    "sig in": "signal install",
    "sig hn": "signal handle",
    "0K new": "0K create",
    "0K del": "0K delete",
    "10K new": "10K create",
    "10K del": "10K delete",
    "prot flt": "prot fault",
    "page flt": "page fault",
    "by hand": "bcopy by hand",
}
_MOST_NAME_PARTS = 5


def language_named(text: str) -> str:
    """Also takes a locale's name, such as zh_CN."""
    return text.lower().replace("-", "_").partition("_")[0]


class Wording:
    language: str
    conventions: Conventions  # of the suite that is being written about

    def say(self, english: str, **fields: object) -> str:
        """A sentence of the report's own. It must be a literal, so that it can be extracted."""
        return self._filled(self._translated(english, "report", "stored", "suite"), fields)

    def counted(self, one: str, many: str, count: int, **fields: object) -> str:
        """`{count}` is filled in."""
        if self.language == "en":
            return (one if count == 1 else many).format(count=count, **fields)
        return self._filled(self._catalogue.plural_form(one, many, count), {"count": count, **fields})

    def word(self, value: str) -> str:
        """A fact's value. Only our own few words are translated."""
        return self.stored(value) if value in OWN_WORDS else value

    def about(self, topic: str, english: str) -> str:
        """What a suite says of itself."""
        return self._own_phrases.get(topic) or self._translated(english, "suite")

    def join(self, parts: Iterable[str]) -> str:
        return self.say(", ").join(part for part in parts if part)

    def enumerated(self, names: Iterable[str]) -> str:
        """Like things. Chinese parts them with another comma than it does clauses."""
        return self.say("{name}, {next}", name="", next="").join(name for name in names if name)

    def listed(self, parts: Iterable[str]) -> str:
        """As a sentence has them: a, b and c."""
        *most, last = [part for part in parts if part] or [""]
        return self.say("{first} and {rest}", first=self.enumerated(most), rest=last) if most else last

    def sentences(self, parts: Iterable[str]) -> str:
        """Chinese has no space after a full stop."""
        return " ".join(part for part in parts if part).replace("。 ", "。")

    def figure_name(self, name: str) -> str:
        """What people call that metric of the suite."""
        return self._name(name, _MOST_NAME_PARTS) or name

    def own_label(self, key: str, value: str) -> str | None:
        """The suite's words for a label of its own, such as asked_us=100, if it has any."""
        labels = self.conventions.labels
        words = labels.get(f"{key}={value}") or labels.get(key)
        return self._translated(words, "suite").replace("{value}", str(value)) if words else None

    def suite_title(self, suite: SuiteRecord) -> str:
        title = suite.conventions.title
        return self._translated(title, "suite", suite=suite) if title else suite.name

    def suite_measures(self, suite: SuiteRecord) -> str:
        """A line for a reader who does not know the tool."""
        english = suite.conventions.measures or suite.summary
        phrases = suite.conventions.phrases.get(self.language, {})
        return phrases.get(english) or phrases.get("summary") or self._translated(english, "suite")

    def stored(self, text: str) -> str:
        """Words that were settled before the language was known: a step's title or reason, a table's text."""
        text = _REWORDED.get(text, text)
        if self.language != "en":
            return self._translator().text(text)
        key, comma, labels = text.partition(", ")  # a suite's own table may name a row by its key
        return self.figure_name(key) + comma + labels if "_" in key and " " not in key else text

    @property
    def _own_phrases(self) -> Mapping[str, str]:
        return self.conventions.phrases.get(self.language, {})

    @property
    def _catalogue(self) -> Catalogue:
        from wizard.report.catalogue import catalogue_of

        return catalogue_of(self.language)

    def _translator(self) -> Translator:
        from wizard.report.translating import Translator

        return Translator(self._catalogue, self._own_phrases, self.figure_name)

    def _translated(self, english: str, *contexts: Context, suite: SuiteRecord | None = None) -> str:
        phrases = suite.conventions.phrases.get(self.language, {}) if suite else self._own_phrases
        if english in phrases or self.language == "en" or not english:
            return phrases.get(english, english)
        return self._catalogue.required(english, *contexts)

    def _filled(self, pattern: str, fields: Mapping[str, object]) -> str:
        if not fields or self.language == "en":
            return pattern.format(**fields) if fields else pattern
        from wizard.report.patterns import filled, shown_values

        return filled(pattern, shown_values(pattern, fields))

    def _name(self, metric: str, parts_left: int) -> str | None:
        names = self.conventions.names
        if metric in names:
            return self._translated(names[metric], "suite")
        if not parts_left or not any("{" in key for key in names):
            return None
        from wizard.report.patterns import filled, fitting_keys

        for key, values in fitting_keys(names, metric):
            if "figure" in values:
                values["figure"] = self._name(values["figure"], parts_left - 1) or ""
            if all(values.values()):
                return filled(self._translated(names[key], "suite"), values)
        return None
