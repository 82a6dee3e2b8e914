"""Pictures of a comparison's table: its values for a report, and its ratios for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from wizard.analysis.compare import Comparison, Row
from wizard.report import plots
from wizard.report.blocks import Bars, Block
from wizard.report.comparison_rows import labels_of
from wizard.report.heads import short_logs
from wizard.report.ratios import compared_cells, ratio_text
from wizard.report.style import Style, varying_keys
from wizard.values import replace

_MOST_RATIO_BARS = 24


def value_plots(
    comparison: Comparison, rows: Sequence[Row], names: Sequence[str], style: Style
) -> Iterator[Block]:
    logs = short_logs([labels_of(row) for row in rows])
    metrics = [
        replace(cell.metric, labels={**logs(labels_of(row)), "side": name})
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


def ratio_bars(rows: Sequence[Row], names: Sequence[str], style: Style) -> Iterator[Bars]:
    """The baseline's bar comes first, as the measure of the others."""
    rated = [row for row in rows if any(cell.gain for cell in compared_cells([row]))]
    if not 1 < len(compared_cells(rated)) <= _MOST_RATIO_BARS:
        return
    base = rated[0].baseline
    keys = varying_keys([row.labels for row in rated])
    others = [side for side in range(len(names)) if side != base and any(row.cells[side] for row in rated)]
    bars = [(names[base], (1.0, 1.0, 1.0))]
    for row in rated:
        for side in others:
            if (cell := row.cells[side]) and cell.gain and cell.ratio:
                words = [
                    style.name(row.name),
                    style.labels(row.labels, keys),
                    names[side] * (len(others) > 1),
                ]
                ends = cell.interval or (cell.ratio, cell.ratio)
                bars.append((f"{style.join(words)}: {ratio_text(cell, style)}", (cell.ratio, *ends)))
    sides = style.join(names[side] for side in others)
    title = style.say(
        "The figures of {sides}, as multiples of those of {base}", sides=sides, base=names[base]
    )
    yield Bars(title, "x", [name for name, _ in bars], {"": [ratios for _, ratios in bars]})
