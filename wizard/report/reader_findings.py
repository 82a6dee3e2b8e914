"""Findings as a report's reader needs them: each kind once, with where it occurred, and no advice."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from wizard.analysis.compare_sides import runs_in
from wizard.model.findings import Finding, Severity
from wizard.model.results import Result
from wizard.model.run import Run
from wizard.report.blocks import Block, Code, Heading, Items, Paragraph
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.results import percentage_in, trouble_blocks
from wizard.report.style import Style, some_listed, some_names, varying_keys
from wizard.report.subjects import about, named, record_in, title_of, with_case
from wizard.values import replace

# The summary tells of these, or they only point to the others.
_TOLD_ELSEWHERE = ("run-findings", "incomplete-run")
OF_THE_METHOD = ("measured-again", "repeats-added")
_MOST_WORDINGS = 2
_MOST_PLACES = 6


class _Occurrence(NamedTuple):
    finding: Finding
    run: str = ""
    step: Result | None = None


def finding_text(finding: Finding, runs: Sequence[Run], style: Style) -> str:
    if finding.suite:
        style = style.of(record_in(runs, finding.suite))
    text = style.finding(finding, with_advice=False)
    for path in (path for run in runs for path in run.header.files if "/" in path.rstrip("/")):
        text = text.replace(path, os.path.basename(path.rstrip("/")))
    return without_private_paths(text)


def finding_section(runs: Sequence[Run], of_comparison: Sequence[Finding], style: Style) -> Iterator[Block]:
    found = [*_occurrences(runs), *map(_Occurrence, of_comparison)]
    found.sort(key=lambda each: get_args(Severity).index(each.finding.severity))
    untold = (each for each in found if each.finding.code not in (*_TOLD_ELSEWHERE, *OF_THE_METHOD))
    kinds = grouped(untold, _kind).values()
    for is_note, same in grouped(kinds, lambda kind: kind[0].finding.severity == "note").items():
        yield Items([_item(kind, runs, style) for kind in same], warning=not is_note)
    measured = [step for run in runs for step in run.steps if step.role == "measure" and step.status == "ok"]
    if measured and all(step.trust == "clean" for step in measured):
        yield Paragraph(style.say("Nothing disturbed the measurements."))
    elif not kinds and not any(step.failed for run in runs for step in run.steps):
        yield Paragraph(style.say("None."))
    for name, run in named(runs):
        topic = name if len(runs) > 1 else ""
        if run.reason:
            yield Paragraph(about(topic, without_private_paths(style.stored(run.reason)), style))
        for block in trouble_blocks(run, replace(style, details=True), 3):
            yield _for_a_reader(block, topic, style)


def _for_a_reader(block: Block, run: str, style: Style) -> Block:
    if isinstance(block, Heading):
        return replace(block, text=about(run, block.text, style))
    if isinstance(block, Items):
        return replace(block, items=[without_private_paths(item) for item in block.items])
    return replace(block, text=without_private_paths(block.text)) if isinstance(block, Code) else block


def _kind(occurrence: _Occurrence) -> tuple[str, Severity]:
    return occurrence.finding.code, occurrence.finding.severity


def _occurrences(runs: Sequence[Run]) -> Iterator[_Occurrence]:
    """A run says the same words once, so its steps are asked where each occurred."""
    for name, run in named(runs):
        steps = [step for member in runs_in(run) for step in member.steps]
        of_steps = [_Occurrence(finding, name, step) for step in steps for finding in step.findings]
        yield from of_steps
        told = {(each.finding.code, each.finding.message) for each in of_steps}
        by_id = {step.id: step for step in steps}
        for finding in run.findings:
            if (finding.code, finding.message) not in told:
                yield _Occurrence(finding, name, by_id.get(finding.step or ""))


def _item(kind: Sequence[_Occurrence], runs: Sequence[Run], style: Style) -> str:
    ranked = sorted(kind, key=lambda each: -percentage_in(each.finding))
    texts = list(dict.fromkeys(finding_text(each.finding, runs, style) for each in ranked))
    first = ranked[0].finding
    if first.effect == "disturbed" and len(texts) > 1 and all(percentage_in(each.finding) for each in kind):
        shown = [texts[0], style.say("That was the worst of {count} such measurements.", count=len(kind))]
    else:
        shown = texts if style.details or first.fails else texts[:_MOST_WORDINGS]
        if more := len(texts) - len(shown):
            shown.append(style.say("And {count} more of this kind.", count=more))
    places, text = _places(kind, runs, style), style.sentences(shown)
    return text if text.startswith(places) else about(places, text, style)


def _places(kind: Sequence[_Occurrence], runs: Sequence[Run], style: Style) -> str:
    """Such as "cyclictest in tuned (CPU load, I/O load)"."""
    suites = dict.fromkeys(each.finding.suite or (each.step.suite if each.step else "") for each in kind)
    titles = some_listed([title_of(runs, suite, style) for suite in suites if suite], _MOST_PLACES, style)
    names = list(dict.fromkeys(each.run for each in kind if each.run))
    having = some_listed(names, _MOST_PLACES, style) if len(runs) > 1 else ""
    where = (
        style.say("{suites} in {runs}", suites=titles, runs=having) if titles and having else titles or having
    )
    steps = [each.step for each in kind if each.step and each.step.role != "build"]
    peers = [
        step.cell
        for name, run in named(runs)
        for step in run.steps
        if name in names and step.suite in suites and step.role != "build"
    ]
    cases = []
    for key in varying_keys(peers):
        met, possible = (
            list(dict.fromkeys(style.labels(cell, [key]) for cell in cells if key in cell))
            for cells in ([step.cell for step in steps], peers)
        )
        if 0 < len(met) < len(possible):  # naming them all would say nothing
            cases.append(some_names(met, _MOST_PLACES, style))
    return with_case(where, style.say("; ").join(dict.fromkeys(cases)), style)
