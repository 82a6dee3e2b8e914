"""A report's words, in its language. `Style` adds how figures and labels are written."""

from __future__ import annotations

from collections.abc import Iterable

from wizard.model.conventions import Conventions
from wizard.model.findings import Finding
from wizard.model.run import SuiteRecord

LANGUAGES = {"en": "English", "zh": "Chinese"}
_OWN_WORDS = ("yes", "no", "none", "unknown", "not set", "not built in")


class Wording:
    language: str
    conventions: Conventions  # of the suite that is being written about

    def say(self, english: str, **fields: object) -> str:
        if own := self.conventions.phrases.get(self.language, {}).get(english):
            english = own
        elif self.language == "zh":
            from wizard.report.chinese import PHRASES

            english = PHRASES.get(english, english)
        return english.format(**fields) if fields else english

    def counted(self, one: str, many: str, count: int, **fields: object) -> str:
        """`{count}` is filled in."""
        return self.say(one if count == 1 else many, count=count, **fields)

    def word(self, value: str) -> str:
        """A fact's value. Only our own few words are translated."""
        return self.say(value) if value in _OWN_WORDS else value

    def about(self, topic: str, english: str) -> str:
        """What a suite says of itself."""
        return self.conventions.phrases.get(self.language, {}).get(topic, english)

    def join(self, parts: Iterable[str]) -> str:
        return self.say(", ").join(part for part in parts if part)

    def figure_name(self, name: str) -> str:
        """What people call that metric of the suite."""
        return name

    def own_label(self, key: str, value: str) -> str | None:
        """The suite's words for a label of its own, such as asked_us=100, if it has any."""
        return None

    def suite_title(self, suite: SuiteRecord) -> str:
        return suite.name

    def suite_measures(self, suite: SuiteRecord) -> str:
        """A line for a reader who does not know the tool."""
        return self.about("summary", suite.summary)

    def finding(self, finding: Finding, *, with_advice: bool = True) -> str:
        """Advice is for whoever ran it, so a report goes without."""
        return finding.message

    def stored(self, text: str) -> str:
        """Words that were settled before the language was known: a step's title or reason, a table's text."""
        return text
