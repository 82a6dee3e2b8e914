"""The tests whose verdicts differ between the sides of a comparison, as blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from wizard.analysis.compare import Comparison
from wizard.analysis.compare_verdicts import CHANGES
from wizard.model.results import Table, Verdict
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.comparison_tables import side_names
from wizard.report.grouping import grouped
from wizard.report.results import more_note, verdict_counts
from wizard.report.style import Style, some_names, varying_keys

_SHORT_LIST = 30


def _tested(comparison: Comparison) -> dict[str, dict[int, list[Verdict]]]:
    """By suite, then by side."""
    tested: dict[str, dict[int, list[Verdict]]] = {}
    for index, side in enumerate(comparison.sides):
        for suite, verdicts in grouped((v for _, v in side.verdicts), lambda v: v.suite).items():
            tested.setdefault(suite, {})[index] = verdicts
    return tested


def verdict_blocks(comparison: Comparison, style: Style, level: int) -> Iterator[Block]:
    with_figures = {row.suite for row in comparison.rows if row.is_shared}
    for suite, by_side in _tested(comparison).items():
        if len(by_side) < 2:
            continue
        heading = Heading(style.say("{suite} tests", suite=suite), level)
        counts = {verdict_counts(verdicts, style) for verdicts in by_side.values()}
        if len(counts) > 1 or any(test.suite == suite for test in comparison.verdict_changes):
            yield heading
            yield from _changes(comparison, suite, by_side, style)
        elif suite not in with_figures:
            yield heading
            yield Paragraph(style.say("No verdict changed. Each side has {counts}.", counts=counts.pop()))


def _changes(
    comparison: Comparison, suite: str, by_side: dict[int, list[Verdict]], style: Style
) -> Iterator[Table]:
    names = side_names(comparison, style)
    tests = [test for test in comparison.verdict_changes if test.suite == suite]
    totals = [[names[side], verdict_counts(verdicts, style)] for side, verdicts in by_side.items()]
    if not tests:
        yield Table("", ["", style.say("verdicts")], totals)
        return
    for side, cells in zip(by_side, totals):
        counts = Counter(test.changes[side] for test in tests)
        changed = style.join(f"{counts[kind]} {style.stored(kind)}" for kind in CHANGES if counts[kind])
        cells.append(changed or (style.say("none") if side else style.say("baseline")))
    yield Table("", ["", style.say("verdicts"), style.say("changes")], totals)
    shown = tests if style.details or style.document else tests[:_SHORT_LIST]
    keys = varying_keys([test.labels for test in tests])
    rows = [
        [
            style.join([test.name, style.labels(test.labels, keys)]),
            *(style.stored(test.verdicts[side] or "-") for side in by_side),
            style.join(style.stored(kind) for kind in CHANGES if kind in test.changes),
        ]
        for test in shown
    ]
    header = [style.say("test"), *(names[side] for side in by_side), style.say("changes")]
    yield Table("", header, rows, more_note(len(tests) - len(shown), style))


def one_sided_tests(comparison: Comparison, style: Style) -> Iterator[str]:
    names = side_names(comparison, style)
    for suite, by_side in _tested(comparison).items():
        if lacking := [name for side, name in enumerate(names) if side not in by_side]:
            yield style.say(
                "No {suite} tests were run in {sides}.", suite=suite, sides=some_names(lacking, 4, style)
            )
