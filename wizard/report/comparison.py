"""A comparison as blocks: what differs between the setups, then figures, ratios and changed verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from wizard.analysis.compare import Comparison, Mean, Row, scores, suite_records
from wizard.analysis.compare_sides import run_names
from wizard.analysis.compare_unstated import import_files
from wizard.analysis.compare_verdicts import CHANGES
from wizard.model.results import Metric, Table
from wizard.report import plots
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.differences import difference_blocks, some_names, unrecorded_notes
from wizard.report.grouping import grouped
from wizard.report.pivot import shared_title
from wizard.report.ratios import interval_text, legend, mean_name, mean_text, ratio_text, repeats_advice
from wizard.report.results import finding_blocks, more_note, verdict_counts
from wizard.report.style import Style, varying_keys
from wizard.report.terminal import block_lines
from wizard.report.terminal_text import one_line, wrap
from wizard.values import replace

_SHORT_LIST = 30
_LONG_NAME = 12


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
    style = Style(details, plain_ratios=ratios)
    head = wrap(one_line(headline(comparison, style)), width)
    blocks = comparison_blocks(comparison, style, advice=advice)
    return [*head, "", *block_lines(blocks, width, unicode=unicode)]


def headline(comparison: Comparison, style: Style) -> str:
    if comparison.by:
        runs = style.join(run_names(comparison.runs))
        return style.say("{runs}, compared by {label}", runs=runs, label=style.say(comparison.by))
    base, *others = (side.name for side in comparison.sides)
    named = style.join(others) if len(others) <= 4 else style.say("{count} runs", count=len(others))
    return style.say("{runs} against the baseline {base}", runs=named, base=base)


def comparison_blocks(
    comparison: Comparison, style: Style, level: int = 2, *, advice: bool = True
) -> Iterator[Block]:
    by = comparison.by
    names = [style.label(by, side.selection[by]) if by else side.name for side in comparison.sides]
    if not style.document:  # a report has them at its top
        for run, name in zip(comparison.runs, run_names(comparison.runs)):
            if run.header.note:
                yield Paragraph(style.say("Note on {run}: {note}", run=name, note=run.header.note))
    yield Heading(style.say("What differs"), level)
    yield from difference_blocks(comparison.run_differences, run_names(comparison.runs), style)
    yield from difference_blocks(comparison.differences, names, style)
    yield from map(Paragraph, _setup_notes(comparison, style))

    # A written report has the one-sided figures under each run's results.
    folds = style.document or not style.details
    unmet = _unmet_suites(comparison)
    kept = [row for row in comparison.rows if row.is_shared or not folds or row.suite in unmet]
    shown = kept if style.details else scores(kept)
    means = {(mean.suite, mean.panel): mean for mean in comparison.means}
    records = suite_records(comparison.runs)
    for suite, rows in grouped(shown, lambda row: row.suite).items():
        yield Heading(suite, level)
        if suite in unmet:
            rows = _each_once(rows)
        panels = grouped(rows, lambda row: row.panel)
        # One figure of several runs reads best as one table, with a row for each.
        is_one_table = suite in unmet or len(panels) == len(rows) > 1
        if is_one_table and len({row.baseline for row in rows}) == 1:
            panels = {(): rows}
        for panel, part in panels.items():
            yield from _figure_blocks(
                comparison, part, names, means.get((suite, panel)), style.of(records[suite])
            )
    yield from _verdict_blocks(comparison, names, style, level)

    left_out = [row for row in comparison.rows if folds and row.suite not in unmet]
    notes = [*_one_sided(left_out, names, style), *legend(shown, style)]
    if advice:
        notes += repeats_advice(shown, style)
    if notes or comparison.findings:
        yield Heading(style.say("Notes"), level)
        yield from finding_blocks(comparison.findings, style)
        yield from map(Paragraph, notes)


def _unmet_suites(comparison: Comparison) -> set[str]:
    """Those that several runs have, with no row in common. Their figures are shown, with no ratio."""
    if comparison.by:
        return set()
    having = Counter(suite for side in comparison.sides for suite in {m.suite for _, m in side.metrics})
    met = {row.suite for row in comparison.rows if row.is_shared}
    return {suite for suite, count in having.items() if count > 1} - met


def _each_once(rows: Sequence[Row]) -> list[Row]:
    """A figure has a row for each log or variant that it might have met; with none met, one will do."""
    once: dict[int, Row] = {}
    for row in rows:
        metric = next(cell.metric for cell in row.cells if cell)
        labels = {key: metric.labels[key] for key in row.labels if key in metric.labels}
        once.setdefault(id(metric), replace(row, labels=labels))
    return list(once.values())


def _setup_notes(comparison: Comparison, style: Style) -> Iterator[str]:
    unknown, by = comparison.unknowns, comparison.by
    for names, text in (
        (unknown.machines, "The machine is unknown for {sides}, so it may differ in any way."),
        (unknown.processors, "The board and processor are unknown for {sides}."),
    ):
        if not names:
            continue
        line = style.say(text, sides=some_names(names, 4, style))
        if not style.document and not by:
            side = next(side for side in comparison.sides if side.name == names[0])
            line += f" To state facts: `benchwiz import {import_files(side.runs[0])} --machine KEY=VALUE`."
        yield line
    if unknown.topics:
        topics = style.join(style.say(topic) for topic in unknown.topics)
        yield style.say("Unknown on a side, and so not compared: {topics}.", topics=topics)
    unrecorded = [name for name in unknown.systems if name not in unknown.machines]
    yield from unrecorded_notes(unrecorded, unknown.system_parts, style)
    has_unknowns = unknown.machines or unknown.processors or unknown.topics
    if has_unknowns or comparison.differences or comparison.run_differences:
        return
    if by:
        yield style.say("The sides differ by {label}; no other difference is known.", label=style.say(by))
    elif unknown.systems:
        yield style.say("What is stated of the setups agrees; all else is unknown.")
    else:
        yield style.say("No difference between the setups is known.")


def _one_sided(rows: Sequence[Row], names: Sequence[str], style: Style) -> Iterator[str]:
    lone = [row for row in (rows if style.details else scores(rows)) if not row.is_shared]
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


def _figure_blocks(
    comparison: Comparison, rows: Sequence[Row], names: Sequence[str], mean: Mean | None, style: Style
) -> Iterator[Block]:
    base = rows[0].baseline
    present = [i for i in range(len(names)) if i == base or any(row.cells[i] for row in rows)]
    others = [index for index in present if index != base]
    heads, key = _column_heads([names[index] for index in present], style)
    rows = [row for same in grouped(rows, lambda row: row.name).values() for row in same]
    keys = varying_keys([row.labels for row in rows])
    title = shared_title([Metric(row.name, 0, row.unit, row.better, row.labels) for row in rows], style)
    row_names = [style.join([row.name, style.labels(row.labels, keys)]) for row in rows]

    figures = iter(style.cells([cell.metric for row in rows for i in present if (cell := row.cells[i])]))
    leading = [[name] for name in ("", *row_names)]
    if len({row.unit for row in rows}) > 1:
        for cells, unit in zip(leading, (style.say("unit"), *(row.unit for row in rows))):
            cells.append(unit)
    header = [*leading[0], *heads]
    values = [
        [*cells, *(next(figures) if row.cells[index] else "-" for index in present)]
        for cells, row in zip(leading[1:], rows)
    ]
    ratios = [[ratio_text(row.cells[index], style) for index in others] for row in rows]
    intervals = [[interval_text(row.cells[index], style) for index in others] for row in rows]
    has_intervals = any(map(any, intervals))
    gains = [mean_text(mean, rows, index, style) for index in others]
    last = mean_name(mean, style)
    if len(others) == 1 and any(row.is_shared for row in rows):
        if has_intervals:
            header.append(style.say("95% interval"))
            values = [[*left, *right] for left, right in zip(values, intervals)]
        body = [[*left, *right] for left, right in zip(values, ratios)]
        if any(gains):
            body.append([last, *[""] * (len(header) - 1), *gains])
        yield Table(title, [*header, style.say("ratio")], body, key)
    elif any(row.is_shared for row in rows):
        yield Table(title, header, values)
        body = [[name, *cells] for name, cells in zip(row_names, ratios)]
        if any(gains):
            body.append([last, *gains])
        yield Table(style.say("Ratio to {base}", base=heads[0]), ["", *heads[1:]], body, key)
        if has_intervals:
            body = [[name, *cells] for name, cells in zip(row_names, intervals)]
            yield Table(style.say("95% interval"), ["", *heads[1:]], body)
    else:
        yield Table(title, header, values, key)
    if style.document:
        yield from _plots(comparison, rows, names, style)


def _column_heads(names: Sequence[str], style: Style) -> tuple[list[str], list[str]]:
    """Long names become numbers with a legend, the same in the table of values and that of ratios."""
    if len(names) < 3 or max(map(len, names)) <= (_LONG_NAME * 3 if style.document else _LONG_NAME):
        return list(names), []
    heads = [f"[{number}]" for number in range(1, len(names) + 1)]
    return heads, [f"{head} {name}" for head, name in zip(heads, names)]


def _plots(
    comparison: Comparison, rows: Sequence[Row], names: Sequence[str], style: Style
) -> Iterator[Block]:
    metrics = [
        replace(cell.metric, labels={**row.labels, "side": name})
        for row in rows
        for name, cell in zip(names, row.cells)
        if cell and cell.metric.unit == row.unit
    ]
    families = plots.curve_families(metrics)
    plotted = {id(metric) for family in families for metric in family}
    yield from plots.bars([metric for metric in metrics if id(metric) not in plotted], style)
    machines = [run.header.machine for run in comparison.runs]
    # Cache levels are marked only where they hold for every line.
    machine = machines[0] if all(m.caches == machines[0].caches for m in machines) else type(machines[0])()
    yield from islice((plot for family in families for plot in plots.curves(family, machine, style)), 6)
    yield from islice(plots.histograms(metrics, style), 6)


def _verdict_blocks(
    comparison: Comparison, names: Sequence[str], style: Style, level: int
) -> Iterator[Block]:
    tested = [grouped((v for _, v in side.verdicts), lambda v: v.suite) for side in comparison.sides]
    for suite in dict.fromkeys(suite for by_suite in tested for suite in by_suite):
        tests = [test for test in comparison.verdict_changes if test.suite == suite]
        yield Heading(style.say("{suite} tests", suite=suite), level)
        totals = []
        for index, (name, by_suite) in enumerate(zip(names, tested)):
            counts = Counter(test.changes[index] for test in tests)
            changed = style.join(f"{counts[kind]} {style.say(kind)}" for kind in CHANGES if counts[kind])
            verdicts = verdict_counts(by_suite.get(suite, ()), style) or style.say("not run")
            unchanged = "none" if suite in by_suite and suite in tested[0] else "-"
            totals.append([name, verdicts, changed or style.say(unchanged if index else "baseline")])
        yield Table("", ["", style.say("verdicts"), style.say("changes")], totals)
        shown = tests if style.details or style.document else tests[:_SHORT_LIST]
        keys = varying_keys([test.labels for test in tests])
        rows = [
            [
                style.join([test.name, style.labels(test.labels, keys)]),
                *(style.say(verdict or "-") for verdict in test.verdicts),
                style.join(style.say(kind) for kind in CHANGES if kind in test.changes),
            ]
            for test in shown
        ]
        if rows:
            header = [style.say("test"), *names, style.say("changes")]
            yield Table("", header, rows, more_note(len(tests) - len(shown), style))
