"""Which of a suite's rows a comparison leads with, and which are details."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wizard.analysis.compare import Comparison, Row, is_named, scores
from wizard.axes.labels import MARK, meaning_of
from wizard.model.step import Labels
from wizard.report.style import Style, varying_keys
from wizard.values import frozen

_MOST_POINTS = 8
_MOST_ROWS = 100  # beyond this, each curve is told by its last point


@frozen
class SuiteRows:
    main: Sequence[Row]
    more: Sequence[Row]
    lone: Sequence[Row]  # only one side has them
    folded_names: Sequence[str]  # of the figures among `more` that their suite does not call details
    is_cut_to_last_points: bool = False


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
    sizes = [size for row in main if not isinstance(size := row.labels.get("size", ""), str)]
    is_cut = across == "size" and len(main) == len(sizes) > _MOST_ROWS
    if is_cut:
        main = [row for row in main if row.labels["size"] == max(sizes)]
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
        is_cut,
    )


def labels_of(row: Row) -> Labels:
    """Where logs of unlike names meet, all are named, and the words that they end with only once."""
    logs = dict.fromkeys(str(c.metric.labels["log"]) for c in row.cells if c and "log" in c.metric.labels)
    if len(logs) < 2 or "log" not in row.labels:
        return row.labels
    names, ending = [log.split() for log in logs], list[str]()
    while all(len(words) > 1 and words[-1] == names[0][-1] for words in names):
        ending.insert(0, names[0][-1])
        names = [words[:-1] for words in names]
    return {**row.labels, "log": " ".join([" / ".join(map(" ".join, names)), *ending])}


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
