"""A section for each suite, with each of its tables once. Suites that were not compared go last."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wizard.model.results import Metric
from wizard.model.run import Run
from wizard.model.sweep import swept
from wizard.report.blocks import CHARTS, Block, Folded, Heading, Paragraph
from wizard.report.choosing import compared
from wizard.report.legend import Legend
from wizard.report.options import Contents, TableOptions
from wizard.report.results import suite_blocks, suites_of
from wizard.report.style import Style
from wizard.report.subjects import (
    about,
    all_suites_of,
    licence_labels,
    named,
    record_in,
    title_of,
    with_case,
)
from wizard.report.summary_figures import suite_sentences
from wizard.units import is_time
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison


def suite_sections(
    runs: Sequence[Run], comparison: Comparison | None, contents: Contents, style: Style
) -> Iterator[Block]:
    suites = all_suites_of(runs)
    shared = [suite for suite in suites if sum(suite in suites_of(run) for run in runs) > 1]
    lone = [s for s in suites if s not in shared] if comparison and not comparison.by else []
    legend = Legend()
    for suite in (suite for suite in suites if suite not in lone):
        title = title_of(runs, suite, style)
        yield Heading(title)
        yield Paragraph(_introduction(runs, suite, style))
        own_style = replace(style, is_direction_said=len(_directions(runs, suite)) == 1)
        blocks = []
        if comparison and _is_told_by_comparing(comparison, suite, contents.table):
            blocks = list(_compared_blocks(comparison, suite, own_style, legend))
        for block in _charts_last(blocks) or _own_blocks(runs, suite, own_style, legend):
            # A chart is a file that may be shown by itself, so it names its suite.
            yield (
                replace(block, title=about(title, block.title, style)) if isinstance(block, CHARTS) else block
            )
    for options in contents.more_tables:
        yield from _another_table(runs, options, style)
    if lone:
        yield Heading(style.say("Measured on one side only"))
    for suite in lone:
        yield from _lone_blocks(runs, suite, style)
    for name, run in named(runs):
        if any(step.diagnostics.keys() - {"loads"} for step in run.steps):
            from wizard.report.diagnostics import diagnostic_blocks

            yield from (
                _of_run(block, name if len(runs) > 1 else "", style)
                for block in diagnostic_blocks(run, style)
            )


def _of_run(block: Block, name: str, style: Style) -> Block:
    return replace(block, text=about(name, block.text, style)) if isinstance(block, Heading) else block


def _introduction(runs: Sequence[Run], suite: str, style: Style) -> str:
    record = record_in(runs, suite)
    measures = style.of(record).suite_measures(record).strip()
    if measures and not measures.endswith((".", "。")):
        measures = style.say("{text}.", text=measures)
    ways = _directions(runs, suite)
    direction = ""
    if ways == {"higher"}:
        direction = style.say("Higher is better.")
    elif ways == {"lower"}:
        direction = style.say("Lower is better.")
    elif ways:
        direction = style.say("Lower is better for a time, and higher for a rate.")
        if any(is_time(metric.unit) != (metric.better == "lower") for metric in _scores(runs, suite)):
            direction = style.say("Which way is better depends on the figure.")
    return style.sentences([measures, direction, *licence_labels(runs, suite, style)])


def _scores(runs: Sequence[Run], suite: str) -> Iterator[Metric]:
    return (m for run in runs for m in run.metrics if m.suite == suite and m.better and not m.detail)


def _directions(runs: Sequence[Run], suite: str) -> set[str | None]:
    return {metric.better for metric in _scores(runs, suite)}


def _is_told_by_comparing(comparison: Comparison, suite: str, options: TableOptions) -> bool:
    run, *others = comparison.runs
    if others or options.by or options.baseline or options.ratios:
        return True
    # A sweep's tables have its best points, and a suite's own may have these very ratios.
    has_ratios = comparison.by in record_in([run], suite).conventions.ratios.values()
    has_tables = any(table.suite == suite for table in run.tables)
    return not swept(run.header.answers) and not (has_ratios and has_tables)


def _charts_last(blocks: Sequence[Block]) -> list[Block]:
    return sorted(blocks, key=lambda block: isinstance(block, CHARTS))


def _compared_blocks(comparison: Comparison, suite: str, style: Style, legend: Legend) -> Iterator[Block]:
    from wizard.report.suite_comparison import compared_suite

    runs = comparison.runs
    if not (blocks := list(compared_suite(comparison, suite, style, legend))):
        return
    yield from blocks
    for name, run in named(runs) if style.details else ():
        if own := [table for table in run.tables if table.suite == suite]:
            yield Folded(about(name, style.say("The tool's own tables"), style), own)


def _own_blocks(runs: Sequence[Run], suite: str, style: Style, legend: Legend) -> Iterator[Block]:
    for name, run in named(runs):
        if suite not in suites_of(run):
            continue
        if len(runs) > 1:
            yield Heading(name, 3)
        # A list of the tests that did not pass is of use only when it is whole.
        is_whole = style.details or any(verdict.suite == suite for verdict in run.verdicts)
        blocks = suite_blocks(run, suite, replace(style, details=is_whole), legend=legend)
        yield from (block for block in blocks if style.details or not isinstance(block, Folded))


def _lone_blocks(runs: Sequence[Run], suite: str, style: Style) -> Iterator[Block]:
    name, run = next(pair for pair in named(runs) if suite in suites_of(pair[1]))
    title = with_case(title_of(runs, suite, style), name, style)
    if style.details:
        yield Heading(title, 3)
        yield Paragraph(_introduction([run], suite, style))
        yield from suite_blocks(run, suite, style)
    else:
        told = style.sentences([*suite_sentences(run, suite, style), *licence_labels([run], suite, style)])
        yield Paragraph(about(title, told, style) if told else title)


def _another_table(runs: Sequence[Run], options: TableOptions, style: Style) -> Iterator[Block]:
    from wizard.report.comparison import headline
    from wizard.report.suite_comparison import compared_suite

    comparison, legend = compared(runs, options), Legend()
    style = replace(style, details=options.details, plain_ratios=options.ratios)
    yield Heading(headline(comparison, style))
    for suite in all_suites_of(comparison.runs):
        blocks = compared_suite(comparison, suite, style, legend)
        if tables := [block for block in blocks if not isinstance(block, CHARTS)]:
            yield Heading(title_of(runs, suite, style), 3)
            yield from map(Paragraph, licence_labels(runs, suite, style))
            yield from tables
