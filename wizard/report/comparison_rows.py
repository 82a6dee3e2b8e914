"""Which of a suite's rows a comparison leads with, and which are details."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wizard.analysis.compare import Comparison, Row, is_named, scores
from wizard.axes.labels import MARK, meaning_of
from wizard.report.style import Style, varying_keys
from wizard.values import frozen

_MOST_POINTS = 8


@frozen
class SuiteRows:
    main: Sequence[Row]
    more: Sequence[Row]
    lone: Sequence[Row]  # only one side has them
    folded_names: Sequence[str]  # of the figures among `more` that their suite does not call details


def suite_rows(comparison: Comparison, suite: str, style: Style) -> SuiteRows:
    rows = [row for row in comparison.rows if row.suite == suite]
    shared = scores([row for row in rows if row.is_shared])
    asked = {row.name for row in shared if any(is_named(suite, row.name, each) for each in comparison.only)}

    def keeping(rows: list[Row], is_main: Callable[[Row], object]) -> list[Row]:
        return [row for row in rows if row.name in asked or is_main(row)] or rows

    main = [row for row in shared if MARK not in row.labels] or shared
    main = keeping(main, lambda row: row.name not in style.conventions.ratios)
    main = keeping(main, lambda row: row.better)
    across = across_label(main)
    if any(row.is_worst_case for row in main) and (across or comparison.by == "load"):
        # Under each load, a distribution is told by its top and by the figure that the suite gives next.
        typical = next((row.name for row in main if not row.is_worst_case), None)
        main = keeping(main, lambda row: row.is_worst_case or row.name == typical)
    names = {row.name for row in main}
    chosen = {id(row) for row in main}
    if across and meaning_of(across).leads:  # a load that one side lacks is still a column
        sound = (row for row in rows if not row.is_shared and not row.detail and MARK not in row.labels)
        chosen.update(id(row) for row in sound if row.name in names)
    rest = [row for row in rows if id(row) not in chosen]
    folded = (
        row.name for row in shared if row.name not in names and row.name not in style.conventions.ratios
    )
    return SuiteRows(
        [row for row in rows if id(row) in chosen],
        [row for row in rest if row.is_shared],
        [row for row in rest if not row.is_shared],
        list(dict.fromkeys(folded)),
    )


def across_label(rows: Sequence[Row]) -> str | None:
    """The label whose values are the columns, with a row for each side: the load, the boot or a size."""
    varying = varying_keys([row.labels for row in rows])
    leading = sorted(
        (key for key in varying if meaning_of(key).leads), key=lambda key: -meaning_of(key).column
    )
    axes = {cell.metric.axis for row in rows for cell in row.cells if cell}
    for key in [*leading, *(key for key in varying if axes == {key})]:
        points = {row.labels.get(key) for row in rows}
        if None not in points and len(points) <= _MOST_POINTS:
            return key
    return None
