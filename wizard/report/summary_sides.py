"""A comparison in sentences. They claim no more than its cells' own verdicts do."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wizard.analysis.compare import Cell, Comparison, Row, scores
from wizard.analysis.statistics import SIGNIFICANCE_LEVEL
from wizard.model.sweep import swept
from wizard.report.comparison_rows import labels_of
from wizard.report.comparison_tables import side_names
from wizard.report.differences import topic_text
from wizard.report.grouping import grouped
from wizard.report.heads import short_logs
from wizard.report.ratios import factor_text
from wizard.report.style import Style, some_listed, some_names, varying_keys
from wizard.report.subjects import all_suites_of, record_in, title_of, with_case
from wizard.report.summary_figures import amount, suite_sentences

_MOST_SIDES = 3  # that get sentences of their own
_MOST_NAMED = 6
_LONGEST_LIST = 60  # characters


class Change(NamedTuple):
    """One figure of one side, against its baseline."""

    row: Row
    side: int
    cell: Cell

    @property
    def factor(self) -> float:
        """A change to or from zero has no factor, and counts as the least."""
        gain = self.cell.gain or 1
        return max(gain, 1 / gain)


def changes_in(comparison: Comparison) -> list[Change]:
    """Of scores alone. Where a suite has a worst case, only that counts."""
    rows = scores(comparison.rows)
    topped = {row.suite for row in rows if row.is_worst_case}
    return [
        Change(row, side, cell)
        for row in rows
        if row.better and (row.is_worst_case or row.suite not in topped)
        for side, cell in enumerate(row.cells)
        if cell and cell.base and side != row.baseline
    ]


def change_name(change: Change, among: Sequence[Change], names: Sequence[str], style: Style) -> str:
    """With what tells it from the others of its suite."""
    kin = [each for each in among if each.row.suite == change.row.suite]
    labelled = [labels_of(each.row) for each in kin]
    labels = style.labels(short_logs(labelled)(labels_of(change.row)), varying_keys(labelled))
    side = names[change.side] if len({each.side for each in among}) > 1 else ""
    is_the_only_name = change.row.is_worst_case and len(kin) == len(among) and (labels or side)
    return style.join(["" if is_the_only_name else style.figure_name(change.row.name), labels, side])


def sides_text(names: Iterable[str], style: Style) -> str:
    """Logs have long names, of which a sentence can bear only one."""
    distinct = list(dict.fromkeys(names))
    listed = style.listed(distinct)
    if len(distinct) > 1 and len(listed) > _LONGEST_LIST:
        return style.say("{count} sides", count=len(distinct))
    return listed


def subject(comparison: Comparison, by_machine: Sequence[Comparison], style: Style) -> str:
    names = side_names(comparison, style)
    bases = dict.fromkeys(row.baseline for row in comparison.rows if row.is_shared) or [0]
    others = [name for side, name in enumerate(names) if side not in bases] or names[1:]
    base = sides_text((names[side] for side in bases), style)
    compared = style.counted(
        "{sides} is compared with {base}.",
        "{sides} are each compared with {base}.",
        len(others),
        sides=sides_text(others, style),
        base=base,
    )
    if by_machine:
        compared = style.say("The runs of each of {count} machines are compared.", count=len(by_machine))
    return style.sentences([compared, *_setups(comparison, style)])


def _setups(comparison: Comparison, style: Style) -> Iterator[str]:
    known = [each for each in comparison.differences if len(set(each.values) - {None}) > 1]
    topics = list(dict.fromkeys(topic_text(each, style) for each in known if each.topic != comparison.by))
    if len(topics) > 1:  # a variant's name only stands for the others
        topics = [topic for topic in topics if topic != style.stored("variant")]
    unknown = comparison.unknowns
    if topics:
        yield style.say("The setups differ in {topics}.", topics=some_listed(topics, _MOST_NAMED, style))
    if unstated := [*unknown.machines, *unknown.processors]:
        sides = sides_text(unstated, style)
        yield style.say("The hardware of {sides} is not recorded, so it may differ in any way.", sides=sides)
    elif not topics and not comparison.by:
        yield style.say("No difference between the setups is known.")


def answers(comparison: Comparison, by_machine: Sequence[Comparison], style: Style) -> dict[str, list[str]]:
    """By suite. Where each machine has a comparison of its own, those are told."""
    names, found = side_names(comparison, style), {}
    compared = {change.row.suite for change in changes_in(comparison)}
    for suite in all_suites_of(comparison.runs):
        own_style = style.of(record_in(comparison.runs, suite))
        changes = _counted(comparison, suite)
        told = [*_worst_cases(comparison, suite, names, own_style)]
        if suite in compared and not changes:
            told.append(style.say("None of its figures is comparable between the sides."))
        pairs = list(grouped(changes, lambda change: (change.row.baseline, change.side)).values())
        is_each_told = len(pairs) <= _MOST_SIDES and not (told and len(pairs) > 1)
        groups = [(group, names) for group in (pairs if is_each_told else [changes])]
        if by_machine:
            groups = [(_counted(each, suite), side_names(each, style)) for each in by_machine]
        for group, own_names in groups:
            told += _verdicts(group, own_names, own_style) if group else ()
        told += _cautions(changes, style)
        told += _tests(comparison, suite, names, own_style, has_figures=bool(told))
        if told and len(comparison.runs) == 1 and swept(comparison.runs[0].header.answers):
            told += suite_sentences(comparison.runs[0], suite, style)
        found[suite] = told
    return found


def _counted(comparison: Comparison, suite: str) -> list[Change]:
    return [
        each for each in changes_in(comparison) if each.row.suite == suite and not each.cell.not_comparable
    ]


def _worst_cases(comparison: Comparison, suite: str, names: Sequence[str], style: Style) -> Iterator[str]:
    rows = [row for row in scores(comparison.rows) if row.suite == suite and row.is_worst_case]
    if not any(row.is_shared for row in rows):
        return
    keys, parts = varying_keys([row.labels for row in rows]), []
    for side, name in enumerate(names):
        if having := [(row, cell.metric) for row in rows if (cell := row.cells[side])]:
            choose = min if rows[0].better == "higher" else max
            row, worst = choose(having, key=lambda pair: pair[1].value)
            part = style.say("{value} for {side}", value=amount(worst, style), side=name)
            parts.append(with_case(part, style.labels(row.labels, keys), style))
    yield style.say("The worst case was {values}.", values=some_listed(parts, _MOST_NAMED, style))


def _verdicts(changes: Sequence[Change], names: Sequence[str], style: Style) -> Iterator[str]:
    sides = list(dict.fromkeys(names[change.side] for change in changes))
    side, base = sides_text(sides, style), sides_text((names[each.row.baseline] for each in changes), style)
    total = len(changes)

    def told(change: Change, *, is_worded: bool = True) -> str:
        if change.cell.gain or not change.cell.loss:
            size = factor_text(change.cell.gain or 1, "", style)
            if is_worded and size != "1.00x" and change.cell.loss > 0:
                size = style.say("{factor} worse", factor=size)
            elif is_worded and size != "1.00x":
                size = style.say("{factor} better", factor=size)
        else:
            before, after = (
                amount(each, style) for each in (change.cell.base or change.cell.metric, change.cell.metric)
            )
            size = f"{before} -> {after}"
        return with_case(size, change_name(change, changes, names, style), style)

    clear = [change for change in changes if change.cell.significant and change.cell.loss]
    parts = grouped(clear, lambda change: change.cell.loss > 0)
    quoted = [max(part, key=lambda change: change.factor) for part in parts.values()]
    are_both_disturbed = sum(change.cell.disturbed for change in quoted) > 1
    for (is_worse, part), largest in zip(parts.items(), quoted):
        most = told(largest, is_worded=False)
        having = sides_text((names[change.side] for change in part), style)
        fields = {"side": having, "base": base, "total": total, "most": most}
        if is_worse:
            yield style.counted(
                "{side} did worse than {base} beyond noise in {count} figure of {total}, by {most}.",
                "{side} did worse than {base} beyond noise in {count} figures of {total}, by up to {most}.",
                len(part),
                **fields,
            )
        else:
            yield style.counted(
                "{side} did better than {base} beyond noise in {count} figure of {total}, by {most}.",
                "{side} did better than {base} beyond noise in {count} figures of {total}, by up to {most}.",
                len(part),
                **fields,
            )
        if largest.cell.disturbed and not are_both_disturbed:
            yield style.say("That figure comes from a disturbed measurement.")
    if are_both_disturbed:
        yield style.say("Both figures come from disturbed measurements.")
    untold = _untested(changes)
    if not untold:
        if not clear:
            yield style.counted(
                "The difference between {base} and {side} is within noise.",
                "No difference between {base} and {side} is beyond noise, in {count} figures.",
                total,
                side=side,
                base=base,
            )
        return
    if len(sides) > 1 and all(change.row.is_worst_case for change in untold):
        return  # each side's worst case has been told
    # One late wake-up would otherwise stand at each end of the range.
    typical = [change for change in untold if change.cell.metric.pool == "median"] or untold
    ranked = sorted(typical, key=lambda change: change.factor * (-1 if change.cell.loss > 0 else 1))
    least, most = told(ranked[0]), told(ranked[-1])
    if factor_text(max(change.factor for change in untold), "", style) == "1.00x" and all(
        change.cell.gain or not change.cell.loss for change in untold
    ):
        yield style.say("Against {base}, {side} came out the same.", base=base, side=side)
    elif len(ranked) == 1:
        yield style.say("Against {base}, {side} came out {change}.", base=base, side=side, change=least)
    elif len(typical) < len(untold):
        yield style.say(
            "Against {base}, and leaving worst cases aside, {side} ranged from {least} to {most}.",
            base=base,
            side=side,
            least=least,
            most=most,
        )
    else:
        yield style.say(
            "Against {base}, {side} ranged from {least} to {most}.",
            base=base,
            side=side,
            least=least,
            most=most,
        )


def _untested(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if change.cell.significant is None and not change.cell.within_noise]


def _cautions(changes: Sequence[Change], style: Style) -> Iterator[str]:
    count = len(_untested(changes))
    if count and count == len(changes):
        yield style.say("The samples are too few to tell a difference from noise.")
    elif count:
        yield style.say(
            "In {count} of {total} figures, the samples are too few to tell a difference from noise.",
            count=count,
            total=len(changes),
        )


def _tests(
    comparison: Comparison, suite: str, names: Sequence[str], style: Style, *, has_figures: bool
) -> Iterator[str]:
    if sum(any(verdict.suite == suite for _, verdict in side.verdicts) for side in comparison.sides) < 2:
        return
    tests = [test for test in comparison.verdict_changes if test.suite == suite]
    if not tests and not has_figures:
        yield style.say("No test changed its verdict.")
    changed = [(side, kind, test.name) for test in tests for side, kind in enumerate(test.changes) if kind]
    for (side, kind), same in list(grouped(changed, lambda each: each[:2]).items())[:_MOST_NAMED]:
        yield style.say(
            "In {side}, {change} ({count}): {tests}.",
            side=names[side],
            change=style.stored(kind),
            count=len(same),
            tests=some_names([name for _, _, name in same], _MOST_NAMED, style),
        )


def doubts(comparison: Comparison, style: Style) -> Iterator[str]:
    changes = changes_in(comparison)
    if unlike := [change for change in changes if change.cell.not_comparable]:
        suites = dict.fromkeys(title_of(comparison.runs, change.row.suite, style) for change in unlike)
        yield style.counted(
            "{count} figure of {suites} is not comparable, and is not counted above.",
            "{count} figures of {suites} are not comparable, and are not counted above.",
            len(unlike),
            suites=style.listed(suites),
        )
    tested = [change.cell.p_value for change in changes if change.cell.p_value is not None]
    survives = any(p * len(tested) < SIGNIFICANCE_LEVEL for p in tested)  # Bonferroni's correction
    if not survives and _could_be_chance(sum(p < SIGNIFICANCE_LEVEL for p in tested), len(tested)):
        yield style.say(
            "Among {total} figures, some can differ by chance alone, and no difference here is certain "
            "enough to rule that out.",
            total=len(tested),
        )


def _could_be_chance(significant: int, tested: int) -> bool:
    """Whether equal sides would often give that many, by Poisson's approximation."""
    if not significant or tested < 2:
        return False
    expected = SIGNIFICANCE_LEVEL * tested
    fewer = (
        math.exp(count * math.log(expected) - expected - math.lgamma(count + 1))
        for count in range(significant)
    )
    return 1 - sum(fewer) > SIGNIFICANCE_LEVEL
