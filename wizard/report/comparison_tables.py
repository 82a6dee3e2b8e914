"""A comparison's rows as tables, in which each value stands by its ratio."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare import Comparison, Mean, Row
from wizard.axes.labels import meaning_of
from wizard.model.results import Table
from wizard.report.blocks import Block
from wizard.report.comparison_across import across_tables
from wizard.report.comparison_charts import ratio_bars, value_plots
from wizard.report.comparison_panel import Panel
from wizard.report.comparison_rows import across_label
from wizard.report.grouping import grouped
from wizard.report.heads import short_heads
from wizard.report.legend import Legend
from wizard.report.pivot import leading_columns
from wizard.report.ratios import interval_text, mean_texts, ratio_text
from wizard.report.style import Style
from wizard.report.terminal_table import natural_width
from wizard.values import replace

_MOST_CHARTED = 2  # tables that each get charts of their own


def side_names(comparison: Comparison, style: Style) -> list[str]:
    by = comparison.by
    return [style.label(by, side.selection[by]) if by else side.name for side in comparison.sides]


def figure_blocks(
    comparison: Comparison, rows: Sequence[Row], style: Style, legend: Legend, *, draws: bool = True
) -> Iterator[Block]:
    """`rows` are of one suite, and `style` is that suite's."""
    names = side_names(comparison, style)
    means = {(mean.suite, mean.panel): mean for mean in comparison.means}
    panels = grouped(rows, lambda row: row.panel)
    # One figure of several runs reads best as one table, with a row for each; so do runs under loads.
    is_one_table = len(panels) == len(rows) or (comparison.by and meaning_of(comparison.by).unstated)
    if is_one_table and len(panels) > 1 and len({row.baseline for row in rows}) == 1:
        panels = {(): list(rows)}
        means = {}
    # Many tables share one chart, of the figures that stand for the suite.
    headline = [row for row in rows if len(panels) > _MOST_CHARTED and row.name in style.conventions.headline]
    printed: set[int] = set()
    for key, part in panels.items():
        by_name = grouped(sorted(part, key=lambda row: not row.is_worst_case), lambda row: row.name)
        panel = Panel([row for same in by_name.values() for row in same], names, style, legend)
        if across := across_label(part):
            yield from across_tables(panel, across, printed)
        else:
            yield _listed(panel, means.get((part[0].suite, key)) if draws else None)
        if draws and style.document and not headline:
            yield from value_plots(comparison, panel.rows, names, style)
        elif draws and style.charts:
            yield from ratio_bars(panel.rows, names, style)
    if draws and style.document and headline:
        yield from value_plots(comparison, headline, names, style)


def _listed(panel: Panel, mean: Mean | None) -> Table:
    """A row for each figure, and a column for each side."""
    style, rows = panel.style, panel.rows
    shared, heads = short_heads([panel.names[side] for side in panel.sides])
    title, leading = leading_columns([panel.figure(row) for row in rows], (), style)
    header = [*(head for head, _ in leading), *heads]
    starts = zip(*(cells for _, cells in leading))
    body = [[*start, *(panel.value(row, side) for side in panel.sides)] for start, row in zip(starts, rows)]
    table = Table(style.join([shared, title]), header, body, panel.notes(rows))
    if not any(row.is_shared for row in rows):
        return table
    gains = mean_texts(mean, rows, panel.others, style)
    if len(panel.others) == 1:
        return _with_ratio_column(table, panel, gains[0])
    return _with_ratio_rows(table, panel, gains)


def _with_ratio_column(table: Table, panel: Panel, gain: str) -> Table:
    style, (side,) = panel.style, panel.others
    body = [[*cells, ratio_text(row.cells[side], style)] for cells, row in zip(table.rows, panel.rows)]
    if gain:
        body.append([style.say("geometric mean"), *[""] * (len(table.header) - 1), gain])
    table = replace(table, header=[*table.header, style.say("ratio")], rows=body)
    intervals = [interval_text(row.cells[side], style) for row in panel.rows]
    if not any(intervals):
        return table
    wider = replace(
        table,
        header=[*table.header, style.say("95% interval")],
        rows=[[*cells, interval] for cells, interval in zip(body, [*intervals, ""])],
    )
    return wider if style.details or not style.width or natural_width(wider) <= style.width else table


def _with_ratio_rows(table: Table, panel: Panel, gains: Sequence[str]) -> Table:
    """Several ratios a figure would be too wide, so each goes below its value."""
    style = panel.style
    blanks = [""] * (len(table.header) - len(panel.sides) - 1)

    def line(name: str, texts: Sequence[str]) -> list[str]:
        by_side = dict(zip(panel.others, texts))
        return [name, *blanks, *(by_side.get(side, "") for side in panel.sides)]

    body = []
    for cells, row in zip(table.rows, panel.rows):
        compared = [row.cells[side] for side in panel.others]
        body.append(cells)
        if row.is_shared:
            body.append(line(f"  {style.say('ratio')}", [ratio_text(cell, style) for cell in compared]))
        intervals = [interval_text(cell, style) for cell in compared]
        if style.details and any(intervals):
            body.append(line(f"  {style.say('95% interval')}", intervals))
    if any(gains):
        body.append(line(style.say("geometric mean"), gains))
    base = table.header[len(blanks) + 1 + panel.sides.index(panel.base)]
    return replace(
        table, title=style.join([table.title, style.say("ratios to {base}", base=base)]), rows=body
    )
