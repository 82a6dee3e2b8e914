"""Several machines that each have several runs, such as two kernels on three boards.

What their reader wants is each machine against itself, which one baseline for all does not give.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare import Comparison, compare_runs
from wizard.analysis.compare_cells import Cell
from wizard.model.errors import BadInput
from wizard.model.results import Table
from wizard.report.grouping import grouped
from wizard.report.legend import Legend
from wizard.report.ratios import ratio_notes, ratio_text
from wizard.report.style import Style
from wizard.report.subjects import machine_name, with_case
from wizard.report.summary_sides import change_name, changes_in

_MOST_COLUMNS = 8


def by_machine(comparison: Comparison) -> list[Comparison]:
    """Empty, unless every one of two or more known machines has two or more runs."""
    groups = grouped(comparison.runs, machine_name)
    if comparison.by or len(groups) < 2 or None in groups or min(map(len, groups.values())) < 2:
        return []
    try:
        return [compare_runs(runs, only=comparison.only) for runs in groups.values()]
    except BadInput:  # a machine's runs have nothing in common
        return []


def machine_tables(pairs: Sequence[Comparison], suite: str, style: Style, legend: Legend) -> Iterator[Table]:
    ratios: dict[str, dict[str, Cell]] = {}
    figures: dict[str, None] = {}
    for pair in pairs:
        names = [side.name for side in pair.sides]
        changes = [change for change in changes_in(pair) if change.row.suite == suite]
        for side, own in grouped(changes, lambda change: change.side).items():
            title = style.say("{side} against {base}", side=names[side], base=names[0])
            ratios[title] = {change_name(change, own, names, style): change.cell for change in own}
            figures.update(dict.fromkeys(ratios[title]))
    if not ratios:
        return
    lines = [["", *figures]]
    lines += (
        [title, *(ratio_text(own.get(each), style) for each in figures)] for title, own in ratios.items()
    )
    header, *rows = lines if len(figures) <= _MOST_COLUMNS else map(list, zip(*lines))
    notes = legend.unsaid(ratio_notes([cell for own in ratios.values() for cell in own.values()], style))
    worst_case = style.figure_name(style.conventions.worst_case or "")
    yield Table(with_case(style.say("Each machine against itself"), worst_case, style), header, rows, notes)
