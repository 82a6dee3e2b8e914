"""One suite's figures with the ratios between a run's own boots, variants, sweep points or loads."""

from __future__ import annotations

from wizard.analysis.compare import compare_runs
from wizard.model.errors import BadInput
from wizard.model.run import Run
from wizard.report.blocks import Block
from wizard.report.comparison_rows import suite_rows
from wizard.report.comparison_tables import figure_blocks
from wizard.report.legend import Legend
from wizard.report.pivot import metric_tables
from wizard.report.style import Style
from wizard.values import replace


def side_blocks(run: Run, label: str, style: Style, legend: Legend) -> list[Block]:
    """`run` has only that suite's metrics. There are no blocks if no figure is on two sides."""
    try:
        comparison = compare_runs([replace(run, verdicts=())], by=label)
    except BadInput:
        return []
    rows = comparison.rows
    if style.conventions.worst_case and not style.details:
        rows = suite_rows(comparison, rows[0].suite, style).main
    sideless = [metric for metric in run.metrics if label not in metric.labels]
    return [*figure_blocks(comparison, rows, style, legend), *metric_tables(sideless, style)]
