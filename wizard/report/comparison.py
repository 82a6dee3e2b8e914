"""A comparison as blocks: what differs between the setups, then figures, ratios and changed verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from wizard.analysis.compare import Comparison, Row, scores, suite_records
from wizard.analysis.compare_sides import run_names
from wizard.analysis.compare_unstated import UNMET_CODES, import_files
from wizard.axes.labels import MARK
from wizard.model.findings import NOT_COMPARABLE, Finding
from wizard.model.results import Table
from wizard.report.blocks import Block, Folded, Heading, Paragraph
from wizard.report.choosing import with_only
from wizard.report.comparison_rows import SuiteRows, suite_rows
from wizard.report.comparison_tables import figure_blocks, side_names
from wizard.report.comparison_tests import one_sided_tests, verdict_blocks
from wizard.report.differences import difference_blocks, unrecorded_notes
from wizard.report.grouping import grouped
from wizard.report.legend import Legend
from wizard.report.machine_pairs import by_machine, machine_tables
from wizard.report.pivot import metric_tables
from wizard.report.ratios import repeats_advice
from wizard.report.results import finding_blocks
from wizard.report.style import Style, some_names, varying_keys
from wizard.report.summary import summary_lines
from wizard.report.terminal import block_lines
from wizard.report.terminal_text import one_line, wrap
from wizard.values import replace


def comparison_lines(
    comparison: Comparison,
    width: int = 79,
    *,
    unicode: bool = False,
    details: bool = False,
    ratios: bool = False,
    advice: bool = True,
) -> list[str]:
    """A gate gives its own advice on repeats, for its own test."""
    style = Style(details, plain_ratios=ratios, charts=unicode, width=width)
    head = wrap(one_line(headline(comparison, style)), width)
    blocks = comparison_blocks(comparison, style, advice=advice)
    runs = with_only(comparison.runs, comparison.only) if comparison.only else comparison.runs
    summary = summary_lines(runs, comparison, width)
    return [*head, "", *summary, *block_lines(blocks, width, unicode=unicode)]


def headline(comparison: Comparison, style: Style) -> str:
    if comparison.by:
        runs = style.join(run_names(comparison.runs))
        return style.say("{runs}, compared by {label}", runs=runs, label=style.stored(comparison.by))
    base, *others = (side.name for side in comparison.sides)
    named = style.join(others) if len(others) <= 4 else style.say("{count} runs", count=len(others))
    return style.say("{runs} against the baseline {base}", runs=named, base=base)


def comparison_blocks(
    comparison: Comparison, style: Style, level: int = 2, *, advice: bool = True
) -> Iterator[Block]:
    if not style.document:  # a report has them at its top
        for run, name in zip(comparison.runs, run_names(comparison.runs)):
            if run.header.note:
                yield Paragraph(style.say("Note on {run}: {note}", run=name, note=run.header.note))
    yield Heading(style.say("What differs"), level)
    yield from setup_blocks(comparison, style)
    legend = Legend()
    for suite in compared_suites(comparison, style):
        yield Heading(style.heading(suite_records(comparison.runs)[suite]), level)
        yield from suite_comparison_blocks(comparison, suite, style, legend)
    yield from verdict_blocks(comparison, style, level)
    if notes := list(note_blocks(comparison, style, advice=advice)):
        yield from [Heading(style.say("Notes"), level), *notes]


def setup_blocks(comparison: Comparison, style: Style) -> Iterator[Block]:
    yield from difference_blocks(comparison.run_differences, run_names(comparison.runs), style)
    yield from difference_blocks(comparison.differences, side_names(comparison, style), style)
    yield from map(Paragraph, _setup_notes(comparison, style))


def compared_suites(comparison: Comparison, style: Style) -> list[str]:
    """Those that have blocks. A terminal's details add the suites that only one side has."""
    unmet, lists_all = _unmet_suites(comparison), style.details and not style.document
    shown = (row for row in comparison.rows if row.is_shared or lists_all or row.suite in unmet)
    return list(dict.fromkeys(row.suite for row in shown))


def suite_comparison_blocks(
    comparison: Comparison, suite: str, style: Style, legend: Legend | None = None
) -> Iterator[Block]:
    """One suite's figures and ratios. Give all suites one `legend`, and each mark is explained once."""
    style = style.of(suite_records(comparison.runs)[suite])
    legend = legend or Legend()
    if suite in _unmet_suites(comparison):
        yield from _unmet_blocks(comparison, suite, style)
        return
    yield from machine_tables(by_machine(comparison), suite, style, legend)
    rows = suite_rows(comparison, suite, style)
    yield from figure_blocks(comparison, rows.main, style, legend)
    yield from map(Paragraph, _set_apart_notes(comparison, suite, style))
    if rows.is_cut_to_last_points and not style.details:
        note = style.say("Only the largest size is shown.")
        yield Paragraph(note if style.document else f"{note} --details adds the others.")
    if style.details and not style.document:
        yield from figure_blocks(comparison, [*rows.more, *rows.lone], style, legend, draws=False)
    elif style.details and rows.more:
        style = replace(style, is_direction_said=False)  # that was said of the scores alone
        blocks = figure_blocks(comparison, rows.more, style, legend, draws=False)
        yield Folded(style.say("More figures"), [block for block in blocks if isinstance(block, Table)])
    elif rows.folded_names and not style.document:
        yield Paragraph(f"--details adds {style.join(map(style.name, rows.folded_names))}.")


def note_blocks(comparison: Comparison, style: Style, *, advice: bool = True) -> Iterator[Block]:
    """What was left out, and the findings that no table has told of."""
    unmet = _unmet_suites(comparison)
    findings = [finding for finding in comparison.findings if not _is_told_elsewhere(finding, unmet, style)]
    styles = {suite: style.of(record) for suite, record in suite_records(comparison.runs).items()}
    yield from finding_blocks(findings, style, styles=styles)
    suites = dict.fromkeys(row.suite for row in comparison.rows if row.suite not in unmet)
    parted = [suite_rows(comparison, suite, styles[suite]) for suite in suites]
    if style.document or not style.details:
        yield from map(Paragraph, _one_sided(parted, side_names(comparison, style), style))
    yield from map(Paragraph, one_sided_tests(comparison, style))
    if advice and not style.document:
        yield from map(
            Paragraph, repeats_advice([row for rows in parted for row in rows.main], styles, style)
        )


def _is_told_elsewhere(finding: Finding, unmet: set[str], style: Style) -> bool:
    counts_rows = finding.code == NOT_COMPARABLE.code and "count" in finding.values
    # The summary tells of each run's own findings, and a report lists them.
    is_summed_up = finding.code == "run-findings" and (style.document or not style.details)
    return counts_rows or _explains(finding, unmet) or is_summed_up


def _explains(finding: Finding, unmet: set[str]) -> bool:
    return finding.suite in unmet and finding.code in UNMET_CODES


def _unmet_suites(comparison: Comparison) -> set[str]:
    """Those that several runs have, with no row in common. Their figures are shown, with no ratio."""
    if comparison.by:
        return set()
    having = Counter(suite for side in comparison.sides for suite in {m.suite for _, m in side.metrics})
    met = {row.suite for row in comparison.rows if row.is_shared}
    return {suite for suite, count in having.items() if count > 1} - met


def _unmet_blocks(comparison: Comparison, suite: str, style: Style) -> Iterator[Block]:
    causes = [finding for finding in comparison.findings if _explains(finding, {suite})]
    yield from finding_blocks(causes, style)
    if not causes:
        yield Paragraph(style.say("No figure was measured alike on both sides, so none gets a ratio."))
    for side in comparison.sides:
        # A figure is listed for each log or variant that it might have met.
        metrics = list({id(metric): metric for _, metric in side.metrics if metric.suite == suite}.values())
        if not style.details or style.document:
            metrics = [metric for metric in metrics if not metric.detail] or metrics
        for table in metric_tables(metrics, style):
            yield replace(table, title=style.say("{topic}: {text}", topic=side.name, text=table.title))


def _set_apart_notes(comparison: Comparison, suite: str, style: Style) -> Iterator[str]:
    """Samples with a mark meet none of the other side's, so no ratio tells of them."""
    rows = [row for row in comparison.rows if row.suite == suite and not row.detail]
    keys = [key for key in varying_keys([row.labels for row in rows]) if key != MARK]
    cases: dict[tuple[str, str], dict[str, None]] = {}
    for row in rows:
        for name, cell in zip(side_names(comparison, style), row.cells) if MARK in row.labels else ():
            if cell and cell.metric.not_comparable:
                cases.setdefault((name, cell.metric.not_comparable), {})[style.labels(row.labels, keys)] = (
                    None
                )
    for (name, reason), places in cases.items():
        where = some_names([place for place in places if place], 4, style, "; ")
        yield style.say(
            "Samples of {side} are set apart: {reason}.",
            side=f"{name} ({where})" if where else name,
            reason=style.stored(reason.rstrip(".")),
        )


def _setup_notes(comparison: Comparison, style: Style) -> Iterator[str]:
    unknown, by = comparison.unknowns, comparison.by
    if unknown.machines:
        # Sides of one run's logs are many, and have long names.
        is_all = by and len(unknown.machines) == len(comparison.sides)
        sides = some_names(run_names(comparison.runs) if is_all else unknown.machines, 4, style)
        line = style.say("The machine is unknown for {sides}, so it may differ in any way.", sides=sides)
        yield line + _how_to_state(comparison, unknown.machines[0], style)
    if unknown.processors:
        sides = some_names(unknown.processors, 4, style)
        line = style.say("The board and processor are unknown for {sides}.", sides=sides)
        yield line + _how_to_state(comparison, unknown.processors[0], style)
    if unknown.topics:
        topics = style.join(style.stored(topic) for topic in unknown.topics)
        yield style.say("Unknown on a side, and so not compared: {topics}.", topics=topics)
    unrecorded = [name for name in unknown.systems if name not in unknown.machines]
    yield from unrecorded_notes(unrecorded, unknown.system_parts, style)
    has_unknowns = unknown.machines or unknown.processors or unknown.topics
    if has_unknowns or comparison.differences or comparison.run_differences:
        return
    if by:
        yield style.say("The sides differ by {label}; no other difference is known.", label=style.stored(by))
    elif unknown.systems:
        yield style.say("What is stated of the setups agrees; all else is unknown.")
    else:
        yield style.say("No difference between the setups is known.")


def _how_to_state(comparison: Comparison, name: str, style: Style) -> str:
    if style.document or comparison.by:
        return ""
    side = next(side for side in comparison.sides if side.name == name)
    return f" To state facts: `benchwiz import {import_files(side.runs[0])} --machine KEY=VALUE`."


def _one_sided(parted: Sequence[SuiteRows], names: Sequence[str], style: Style) -> Iterator[str]:
    lone: list[Row] = []
    for rows in parted:
        has_scores = any(not row.detail for row in rows.main)
        unmarked = [row for row in rows.lone if MARK not in row.labels]
        lone += [row for row in unmarked if not row.detail] if has_scores else scores(unmarked)
    by_side = grouped(lone, lambda row: next(name for name, cell in zip(names, row.cells) if cell))
    parts = [
        style.say(
            "{count} in {side} ({suites})",
            count=len(own),
            side=name,
            suites=style.join(dict.fromkeys(row.suite for row in own)),
        )
        for name, own in by_side.items()
    ]
    if len(parts) > 4:
        parts[3:] = [style.say("{count} more", count=sum(map(len, list(by_side.values())[3:])))]
    if parts:
        line = style.say("Figures that only one side has are left out: {parts}.", parts=style.join(parts))
        yield line if style.document else f"{line} --details lists them."
