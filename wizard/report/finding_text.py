"""Says a stored finding again: in a report's language, with people's names for figures, for a reader."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol

from wizard.axes.labels import meaning_of
from wizard.model.findings import Finding
from wizard.model.step import Label
from wizard.report.patterns import filled, shown_values, values_in

if TYPE_CHECKING:
    from wizard.report.translating import Translator

_FIGURE_FIELDS = ("figure", "name", "metric")
# Texts as earlier runs have stored them, and as they are now.
_REWORDED = {
    "{name} has no one cost per operation: {flaw}": 'The figure for "{name}" is rough, since {flaw}',
    "the time hardly depends on the count": "more operations took hardly more time",
    "the time for {count} is off the line by {share} of the longest": (
        "a batch of {count} operations was out of proportion to the other batches"
    ),
    "nbench counted each skipped test as 1.0, so its indices {names} are left out": (
        "nbench counted each skipped test as 1.0, so the indices that rest on one are left out"
    ),
    "{tests} failed as on any healthy system ({test} wrong, {root} without root, {linux} where Linux differs "
    "from POSIX), which pass_rate_sound leaves out": (
        "{tests} failed as on any healthy system ({test} wrong, {root} without root, {linux} where Linux "
        "differs from POSIX), which the pass rate without known faults leaves out"
    ),
    "Take these off ltp.known_failures, as they pass: {names}": (
        "Tests that are listed as known failures passed: {names}"
    ),
    "The machine went down during {suite} {key}, which is not run again unless you resume with --retry": (
        "The machine went down during {suite} {key}"
    ),
}
_PROGRAM_NAMES = re.compile(r"(?<=other programs) \(.*\)(?= used )")
# Cures that tell what a finding means and ask nothing of anybody, by how they begin. A reader needs them.
_EXPLANATIONS = (
    "STREAM's rules ask",
    "either one core",
    "if one was meant",
    "it may be shared",
    "its samples as a whole",
    "equal figures may",
    "rows are missing",
    "the log was altered",
    "what it does not show",
)
# With no template, only a clause that gives an order is known to be advice.
_ORDER = re.compile(
    r"; (?:add|check|choose|cool|enable|find|generate|give|import|isolate|leave|look|lower|mend|never|put"
    r'|raise|read|remove|run|save|see|set|stop|suspect|take|try|use) [^"]*$'
)


class Words(Protocol):
    @property
    def language(self) -> str: ...
    def figure_name(self, name: str) -> str: ...
    def label(self, key: str, value: Label) -> str: ...
    def join(self, parts: Iterable[str]) -> str: ...
    def say(self, english: str, **fields: object) -> str: ...


class Parts(NamedTuple):
    """Both are patterns, and neither has a full stop."""

    text: str
    cure: str
    values: Mapping[str, str]


def said(finding: Finding, words: Words, translator: Translator | None, *, with_advice: bool) -> str:
    """`translator` is None for English."""
    stored = _parts_of(finding)
    if translator and not stored.values:
        stored = _recognised(stored, translator)
    parts = stored if with_advice else _for_a_reader(stored)
    values = {**parts.values, **_named_figures(parts.values, words)}
    english = filled(f"{parts.text}; {parts.cure}" if parts.cure else parts.text, values)
    english += "." if finding.message.endswith(".") else ""
    if translator is None:
        return english
    values = {field: translator.value(field, value) for field, value in parts.values.items()}
    values.update(_named_figures(parts.values, words))
    text = translator.sentence(parts.text, values, "finding")
    if text is None:  # a user's suite's, or one that an earlier version worded otherwise
        text = translator.text(english)
        has_gloss = finding.chinese and words.language == "zh"
        return words.say("{topic}: {text}", topic=finding.chinese, text=text) if has_gloss else text
    if not parts.cure:
        return words.say("{text}.", text=text)
    cure = translator.sentence(parts.cure, values, "advice") or translator.text(filled(parts.cure, values))
    return words.say("{text}; {advice}.", text=text, advice=cure)


def _parts_of(finding: Finding) -> Parts:
    parts = _from_template(finding) or _from_message(finding.message)
    if not parts.values:
        for former, present in _REWORDED.items():
            if values := values_in(former, filled(parts.text, {})):
                parts = Parts(present, parts.cure, values)
    values = {field: _reworded(value) for field, value in parts.values.items()}
    return Parts(_REWORDED.get(parts.text, parts.text), parts.cure, values)


def _from_template(finding: Finding) -> Parts | None:
    template = finding.template or ""
    try:
        values = shown_values(template, {"suite": finding.suite, **finding.values})
    except ValueError:
        return None
    # Its message may have been replaced since. Only spaces may differ: see `filled`.
    if filled(template, values).replace(" ", "") != finding.message.replace(" ", ""):
        return None
    body = template.removesuffix(".")
    if finding.cure is None:
        text, _, cure = body.partition("; ")
        return Parts(text, cure, values)
    return Parts(body.removesuffix(f"; {finding.cure}"), finding.cure, values)


def _from_message(message: str) -> Parts:
    body = message.removesuffix(".").replace("{", "{{").replace("}", "}}")
    order = _ORDER.search(body)
    return Parts(body[: order.start()], order[0][2:], {}) if order else Parts(body, "", {})


def _recognised(parts: Parts, translator: Translator) -> Parts:
    """With no template, the catalogue's own patterns tell its cure and its values."""
    text, _, rest = parts.text.partition("; ")
    cure = "; ".join(filter(None, [rest, parts.cure]))
    if rest and translator.pattern_of(filled(cure, {}), "advice"):
        parts = Parts(text, cure, {})
    found = translator.pattern_of(filled(parts.text, {}), "finding")
    return Parts(found[0], parts.cure, found[1]) if found else parts


def _reworded(text: str) -> str:
    for former, present in _REWORDED.items():
        if (values := values_in(former, text)) is not None:
            return filled(present, values)
    return text


def _for_a_reader(parts: Parts) -> Parts:
    """Without the advice, and without the names of the author's other programs."""
    values = {field: _PROGRAM_NAMES.sub("", value) for field, value in parts.values.items()}
    explanation = parts.cure if parts.cure.startswith(_EXPLANATIONS) else ""
    return Parts(_PROGRAM_NAMES.sub("", parts.text), explanation, values)


def _named_figures(values: Mapping[str, str], words: Words) -> dict[str, str]:
    """Of the values, those that are figures of the suite, such as "sleep_late (asked_us 100)"."""
    named = {}
    for field in _FIGURE_FIELDS:
        key, _, labels = values.get(field, "").removesuffix(")").partition(" (")
        name = words.figure_name(key)
        if labels and field == "figure":
            case = words.join(_label(each, words) for each in labels.split(", "))
            named[field] = words.say("{text} ({case})", text=name, case=case) if case else name
        elif name != key and not labels:
            named[field] = name
    return named


def _label(label: str, words: Words) -> str:
    """Nothing for what goes without saying, such as an idle machine."""
    key, _, value = label.partition(" ")
    if key in ("code", "generator") or meaning_of(key).usual == value:
        return ""
    return words.label(key, int(value) if value.isdecimal() else value).rstrip()
