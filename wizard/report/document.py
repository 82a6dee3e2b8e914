"""A whole report as blocks: environment, comparison, results, findings, method and replay."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wizard import __version__
from wizard.analysis.compare_setups import machine_facts
from wizard.analysis.compare_sides import comparable_labels, run_names
from wizard.analysis.results import is_partial
from wizard.axes.labels import meaning_of
from wizard.catalog import record_of
from wizard.model.errors import BadInput
from wizard.model.results import Table
from wizard.model.run import Run
from wizard.report.blocks import Block, Heading, Items, Paragraph
from wizard.report.method import method_blocks, replay_blocks
from wizard.report.results import finding_blocks, suite_blocks, suites_of, trouble_blocks, trust_line
from wizard.report.style import Style
from wizard.text import show_duration
from wizard.values import frozen

if TYPE_CHECKING:  # the statistics are slow to load, and many reports compare nothing
    from wizard.analysis.compare import Comparison


@frozen
class Document:
    title: str
    blocks: Sequence[Block]
    style: Style


def choose_comparison(runs: Sequence[Run], by: str | None) -> Comparison | None:
    """The one asked for; or else run against run, or one run's variants or loads."""
    label = by
    if not label and len(runs) == 1:
        label = next((key for key in comparable_labels(runs[0]) if meaning_of(key).leads), None)
        if not label:
            return None
    from wizard.analysis.compare import compare_runs

    try:
        return compare_runs(runs, by=label)
    except BadInput:
        if by:
            raise
        return None  # runs of different suites still make one report


def make_document(
    runs: Sequence[Run], comparison: Comparison | None, style: Style, title: str = ""
) -> Document:
    names = run_names(runs)
    subject = style.join(names) if len(names) <= 4 else style.say("{count} runs", count=len(names))
    title = title or style.say("Benchmark report: {subject}", subject=subject)
    return Document(title, list(_blocks(runs, names, comparison, style)), style)


def _blocks(
    runs: Sequence[Run], names: Sequence[str], comparison: Comparison | None, style: Style
) -> Iterator[Block]:
    yield Items([_overview(run, name, style) for run, name in zip(runs, names)])
    for run, name in zip(runs, names):
        if run.header.note:
            yield Paragraph(style.say("Note on {run}: {note}", run=name, note=run.header.note))
        if is_partial(run):
            caveat = (
                "{run} has not reached its end ({status}), so this report has only a part of its results."
            )
            yield Items([style.say(caveat, run=name, status=style.say(run.status))], warning=True)
    yield Heading(style.say("Environment"))
    yield _environment(runs, names, style)
    compared: list[Block] = []
    if comparison:
        from wizard.report.comparison import comparison_blocks, headline

        compared += [Heading(style.say("Comparison")), Paragraph(headline(comparison, style))]
        compared += comparison_blocks(comparison, style, 3)
    elif len(runs) > 1:
        compared += _why_no_comparison(runs, names, style)
    if len(runs) > 1:
        yield from compared
    for run, name in zip(runs, names):

        def heading(topic: str, name: str = name) -> Heading:
            topic = style.say(topic)
            return Heading(style.say("{topic}: {text}", topic=topic, text=name) if len(runs) > 1 else topic)

        yield heading("Results")
        yield from _results(run, style)
        if any(step.diagnostics for step in run.steps):
            from wizard.report.diagnostics import diagnostic_blocks

            yield from diagnostic_blocks(run, style, 3)
        if len(runs) == 1:
            yield from compared
        yield heading("Findings")
        yield from finding_blocks(run.findings, style) if run.findings else [Paragraph(style.say("None."))]
        yield from map(Paragraph, filter(None, [trust_line(run, style)]))
        yield from trouble_blocks(run, style, 3)
        for topic, blocks in (("Method", method_blocks(run, style)), ("Replay", replay_blocks(run, style))):
            if found := list(blocks):
                yield from [heading(topic), *found]
    yield Paragraph(style.say("Written by benchwiz {version}.", version=__version__))


def _why_no_comparison(runs: Sequence[Run], names: Sequence[str], style: Style) -> Iterator[Block]:
    yield Heading(style.say("Comparison"))
    yield Paragraph(
        style.say("These runs have no result in common, so there is nothing to compare. They hold:")
    )
    held = (style.join(suites_of(run)) or style.say("No results.") for run in runs)
    yield Items([style.say("{topic}: {text}", topic=name, text=text) for name, text in zip(names, held)])


def _overview(run: Run, name: str, style: Style) -> str:
    when = run.header.created[:16].replace("T", " ")
    parts = [style.say("imported on {when}" if run.header.imported else "started on {when}", when=when)]
    if run.status != "complete" or not run.header.imported:
        parts.append(style.say(run.status))
    if run.seconds >= 1:
        parts.append(style.say("took {time}", time=show_duration(run.seconds)))
    parts += [run.reason or "", style.say("findings: {count}", count=len(run.findings))]
    return style.say("{topic}: {text}", topic=name, text=style.join(parts))


def _environment(runs: Sequence[Run], names: Sequence[str], style: Style) -> Block:
    facts = [{"host": run.header.machine.hostname or "", **machine_facts(run.header.machine)} for run in runs]
    topics = dict.fromkeys(topic for known in facts for topic, value in known.items() if value)
    if not topics:
        return Paragraph(
            style.say("These results were imported from logs, which do not describe the machine.")
        )
    rows = [
        [style.say(topic), *(style.word(known.get(topic) or "unknown") for known in facts)]
        for topic in topics
    ]
    return Table("", ["", *names], rows)


def _results(run: Run, style: Style) -> Iterator[Block]:
    suites = suites_of(run)
    if not suites:
        yield Paragraph(style.say("No results."))
    for name in suites:
        yield Heading(name, 3)
        suite = record_of(run.header, name)
        if suite.summary:
            yield Paragraph(style.of(suite).about("summary", suite.summary))
        yield from suite_blocks(run, name, style)
        if suite.publishing:
            rule = style.of(suite).about("publishing", suite.publishing)
            yield Paragraph(style.say("Before you publish: {rule}", rule=rule))
