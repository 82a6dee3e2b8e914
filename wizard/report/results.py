"""A run's results as blocks: per suite its tables, plots and verdicts; then what went wrong."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from wizard.axes.labels import meaning_of
from wizard.model.findings import Finding, Severity
from wizard.model.results import Result
from wizard.model.run import Run
from wizard.report.blocks import Block, Code, Heading, Items, LogPath, Paragraph
from wizard.report.grouping import grouped
from wizard.report.style import Style, label_value, some_names, varying_keys
from wizard.report.suite_results import more_note, suite_blocks, verdict_counts

__all__ = [
    "finding_blocks",
    "more_note",
    "suite_blocks",
    "suites_of",
    "trouble_blocks",
    "trust_line",
    "verdict_counts",
]

_SHORT_LIST = 12
_SHORT_TAIL = 6
_MOST_PLACES = 5


def suites_of(run: Run) -> list[str]:
    """Those with something to show, in the order that they ran."""
    having = {m.suite for m in run.metrics} | {v.suite for v in run.verdicts} | {t.suite for t in run.tables}
    in_order = [step.suite for step in run.steps if step.role != "build"]
    return [suite for suite in dict.fromkeys([*in_order, *sorted(having)]) if suite in having]


def trouble_blocks(run: Run, style: Style, level: int = 2) -> Iterator[Block]:
    """Steps that failed, with cause and log tail, and steps that were skipped."""
    varying = varying_keys([step.cell for step in run.steps if step.cell and step.role != "build"])
    repeated = any(step.repeat > 1 for step in run.steps)

    def case(step: Result, repeats: Iterable[int]) -> str:
        words = [
            f"{style.stored(key)} {label_value(key, value)}"
            for key, value in step.cell.items()
            if key in varying or meaning_of(key).usual not in (None, value)
        ]
        if repeated and step.role != "build":
            words.append(f"{style.say('repeat')} {style.join(map(str, repeats))}")
        return f" ({style.join(words)})" if words else ""

    failed = [step for step in run.steps if step.failed]
    shown = failed if style.details else failed[:5]
    if failed:
        yield Heading(style.say("Failed steps"), level)
    for step in shown:
        name = f"{step.suite} {style.stored(step.title or step.key)}{case(step, [step.repeat])}"
        why = style.stored(step.reason) if step.reason else style.stored(step.status)
        cause = style.say("{topic}: {text}", topic=name, text=why)
        yield Items([cause], warning=True)
        tail = step.log_tail if style.details else step.log_tail[-_SHORT_TAIL:]
        if tail:
            yield Code("\n".join(tail))
        if step.log and not style.document:
            yield LogPath(run.path / step.log)
    yield from map(Paragraph, more_note(len(failed) - len(shown), style))

    skipped = (step for step in run.steps if step.status == "skipped")
    lines = []
    for steps in grouped(skipped, lambda step: (step.suite, step.reason, *step.cell.items())).values():
        first = steps[0]
        titles = {
            repeat: tuple(dict.fromkeys(style.stored(step.title or step.key) for step in same))
            for repeat, same in grouped(steps, lambda step: step.repeat).items()
        }
        for alike, repeats in grouped(titles, titles.__getitem__).items():
            names = [style.stored(title) for title in alike]
            if len(names) > 3 and not style.details:
                names[2:] = [style.say("{count} more", count=len(names) - 2)]
            topic = f"{first.suite} {style.join(names)}{case(first, repeats)}"
            why = style.stored(first.reason) if first.reason else style.say("skipped")
            lines.append(style.say("{topic}: {text}", topic=topic, text=why))
    if lines:
        listed = lines if style.details else lines[:_SHORT_LIST]
        yield Heading(style.say("Skipped steps"), level)
        yield Items(listed)
        yield from map(Paragraph, more_note(len(lines) - len(listed), style))


def finding_blocks(
    findings: Sequence[Finding],
    style: Style,
    steps: Sequence[Result] = (),
    styles: Mapping[str, Style] | None = None,
) -> Iterator[Block]:
    """The short form gives the worst of a kind. With the run's `steps`, a line says where it arose.

    `styles` has each suite's, for the names of its figures.
    """
    lines = []
    by_severity = sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))
    cases = _cases(steps, style)
    for code, group in grouped(by_severity, lambda finding: finding.code).items():
        ranked = group if style.details else worst_first(group)
        alike = list(grouped(ranked, lambda finding: (finding.suite, finding.message)).values())
        most = len(alike) if style.details else _most_of_a_kind(group[0], len(alike))
        for same in alike[:most]:
            # A line that stands for the whole kind names all the places.
            spoken_for = group if most == 1 else same
            suites = style.join(dict.fromkeys(finding.suite or "" for finding in spoken_for))
            places = dict.fromkeys(
                case for f in spoken_for for case in cases.get((code, f.suite, f.message), ())
            )
            where = some_names(list(places), _MOST_PLACES, style, "; ")
            topic = " ".join(filter(None, [suites, where and f"({where})", f"[{code}]"]))
            own_style = (styles or {}).get(same[0].suite or "", style)
            text = own_style.finding(same[0], with_advice=not style.document)
            lines.append(style.say("{topic}: {text}", topic=topic, text=text))
        if len(alike) > most:
            lines[-1] += " " + style.say("And {count} more of this kind.", count=len(alike) - most)
    if lines:
        yield Items(lines, warning=True)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: (get_args(Severity).index(each.severity), -percentage_in(each)))


def percentage_in(finding: Finding) -> int:
    """The largest that it tells of. It only chooses which of many alike is quoted."""
    return max(map(int, re.findall(r"(?<![\d.])(\d{1,9})(?:\.\d+)?%", finding.message)), default=0)


def _most_of_a_kind(first: Finding, count: int) -> int:
    if first.fails:
        return _SHORT_LIST
    if first.effect == "disturbed":  # a busy machine says the same of every step, with another percentage
        return 1
    return 3 if count == 3 else 2


def _cases(steps: Sequence[Result], style: Style) -> dict[tuple[str, str | None, str], list[str]]:
    """By code, suite and message: the loads, variants and the like of the steps that had the finding."""
    cases: dict[tuple[str, str | None, str], list[str]] = {}
    for own in grouped((step for step in steps if step.role != "build"), lambda step: step.suite).values():
        keys = varying_keys([step.cell for step in own])
        for step in own:
            for finding in step.findings:
                if case := style.labels(step.cell, keys):
                    cases.setdefault((finding.code, finding.suite, finding.message), []).append(case)
    return cases


def trust_line(run: Run, style: Style) -> str:
    counts = Counter(step.trust for step in run.steps if step.role == "measure" and step.status == "ok")
    total = sum(counts.values())
    if run.header.imported and counts["unknown"] == total:
        return (
            style.say("Trust: unknown; a log does not tell whether the machine was quiet.") if total else ""
        )
    if counts["clean"] == total:
        return style.say("Trust: nothing disturbed the measurements.") if total else ""
    states = style.join(
        f"{counts[s]} {style.stored(s)}" for s in ("disturbed", "clean", "unknown") if counts[s]
    )
    return style.say("Trust, by measured step: {states}.", states=states)
