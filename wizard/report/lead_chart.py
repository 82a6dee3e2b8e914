"""The one chart that goes with a report's summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wizard.axes.labels import meaning_of
from wizard.model.run import Run
from wizard.model.sweep import swept
from wizard.report import plots
from wizard.report.blocks import CHARTS, Bars, Block, Chart, Curves, Gain, Gains
from wizard.report.grouping import grouped
from wizard.report.heads import short_logs
from wizard.report.style import Style
from wizard.report.subjects import about, all_suites_of, named, record_in, title_of
from wizard.report.summary_figures import case_keys, headline_figures
from wizard.values import replace

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison
    from wizard.report.summary_sides import Change

_MOST_GAINS = 10
_MOST_BARS = 24


def lead_chart(
    runs: Sequence[Run], comparison: Comparison | None, results: Sequence[Block], style: Style
) -> Chart | None:
    """Where nothing better can be drawn, it is one of those among the `results`."""
    drawn = [block for block in results if isinstance(block, CHARTS)]
    if len(runs) == 1 and swept(runs[0].header.answers):
        keys = swept(runs[0].header.answers)
        if curves := [chart for chart in drawn if isinstance(chart, Curves) and chart.axis in keys]:
            return curves[0]
    suites = all_suites_of(runs)
    topped = [suite for suite in suites if record_in(runs, suite).conventions.worst_case]
    gains = _gains(comparison, style) if comparison else None
    if gains and topped != suites:
        return gains
    bars = (chart for suite in (*topped, *suites) for chart in _headline_bars(runs, suite, style))
    short = (chart for chart in drawn if not isinstance(chart, Bars) or len(chart.rows) <= _MOST_GAINS)
    return next(bars, None) or gains or next(short, None) or next(iter(drawn), None)


def shows_the_same(chart: Chart, other: Chart) -> bool:
    if isinstance(chart, Bars) and isinstance(other, Bars):  # their rows may be the other's series
        return _bars_in(chart) == _bars_in(other)
    return replace(chart, title="") == replace(other, title="")


def _bars_in(chart: Bars) -> list[tuple[float, float, float]]:
    return sorted(cell for column in chart.series.values() for cell in column if cell)


def _headline_bars(runs: Sequence[Run], suite: str, style: Style) -> Iterator[Bars]:
    """A row for each case, such as a load, and in it a bar for each run."""
    style = style.of(record_in(runs, suite))
    metrics = [
        replace(metric, labels={**metric.labels, "side": name} if len(runs) > 1 else metric.labels)
        for name, run in named(runs)
        for metric in run.metrics
        if metric.suite == suite and metric.value > 0
    ]
    for family in headline_figures(metrics, style.conventions)[:1]:
        keys = case_keys(family)
        down = [key for key in keys if key != "side"] or keys
        across = [key for key in keys if key not in down]
        if not across and len(down) > 1 and meaning_of(down[0]).pairing == "each":
            across, down = down[:1], down[1:]
        logs = short_logs([metric.labels for metric in family])
        chart = plots.bars_of(family, [style.labels(logs(m.labels), down) for m in family], across, style)
        if 1 < len(family) <= _MOST_BARS and len(chart.series) <= plots.MOST_SERIES:
            yield replace(chart, title=about(title_of(runs, suite, style), chart.title, style))


def _gains(comparison: Comparison, style: Style) -> Gains | None:
    from wizard.report.comparison_tables import side_names
    from wizard.report.ratios import ratio_text
    from wizard.report.summary_sides import change_name, changes_in, sides_text

    changes = [change for change in changes_in(comparison) if change.cell.gain]
    if not changes:
        return None
    names, runs = side_names(comparison, style), comparison.runs
    shown, suites = _clearest(changes), list(dict.fromkeys(change.row.suite for change in changes))
    topic = title_of(runs, suites[0], style) if len(suites) == 1 else ""
    rows = []
    for change in sorted(shown, key=lambda change: -(change.cell.gain or 1)):
        name = change_name(change, changes, names, style.of(record_in(runs, change.row.suite)))
        text = ratio_text(change.cell, replace(style, plain_ratios=False))
        suite = title_of(runs, change.row.suite, style) if len(suites) > 1 else ""
        rows.append(
            Gain(about(suite, name, style), change.cell.gain or 1, text, bool(change.cell.significant))
        )
    sides = sides_text((names[change.side] for change in changes), style)
    base = sides_text((names[change.row.baseline] for change in changes), style)
    if len(shown) == len(changes):
        return Gains(about(topic, style.say("{side} against {base}", side=sides, base=base), style), rows)
    title = style.say(
        "{side} against {base}: {count} of {total} figures, with the best and the worst",
        side=sides,
        base=base,
        count=len(shown),
        total=len(changes),
    )
    return Gains(about(topic, title, style), rows)


def _clearest(changes: Sequence[Change]) -> list[Change]:
    """Both ends come first, then each suite's and each figure's clearest, so none crowds out the rest."""
    ranked = sorted(changes, key=lambda change: (not change.cell.significant, -change.factor))
    ends = [choose(changes, key=lambda change: change.cell.gain or 1) for choose in (max, min)]
    by_suite = grouped(ranked, lambda change: change.row.suite).values()
    by_figure = grouped(ranked, lambda change: (change.row.suite, change.row.name)).values()
    wanted = [*ends, *(same[0] for same in (*by_suite, *by_figure)), *ranked]
    return list({id(change): change for change in wanted}.values())[:_MOST_GAINS]
