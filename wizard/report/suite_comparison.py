"""One suite's part of a comparison. The setups and the findings have sections of their own."""

from __future__ import annotations

from collections.abc import Iterator

from wizard.analysis.compare import Comparison
from wizard.model.findings import NOT_COMPARABLE, Finding
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.comparison import compared_suites, suite_comparison_blocks
from wizard.report.comparison_tests import verdict_blocks
from wizard.report.legend import Legend
from wizard.report.style import Style
from wizard.values import replace


def compared_suite(comparison: Comparison, suite: str, style: Style, legend: Legend) -> Iterator[Block]:
    """Nothing, if the sides do not both have it."""
    if suite in compared_suites(comparison, style):
        yield from suite_comparison_blocks(replace(comparison, findings=()), suite, style, legend)
    rows = [row for row in comparison.rows if row.suite == suite and not row.detail]
    lone = [row for row in rows if not row.is_shared]
    if lone and len(lone) < len(rows):
        yield Paragraph(
            style.counted(
                "{count} figure was measured on one side only, and has no ratio.",
                "{count} figures were measured on one side only, and have no ratio.",
                len(lone),
            )
        )
    sides = [
        replace(side, verdicts=[pair for pair in side.verdicts if pair[1].suite == suite])
        for side in comparison.sides
    ]
    tests = verdict_blocks(replace(comparison, sides=sides), style, 3)
    yield from (block for block in tests if not isinstance(block, Heading))


def untold_findings(comparison: Comparison) -> list[Finding]:
    """Without the counts of rows that are not comparable, which the tables' notes tell of."""
    return [
        finding
        for finding in comparison.findings
        if finding.code != NOT_COMPARABLE.code or "count" not in finding.values
    ]
