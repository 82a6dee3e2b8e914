"""The pass mark of a comparison, for CI."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare import Cell, Comparison, Row
from wizard.analysis.compare_gaps import lost_tests
from wizard.analysis.compare_judging import Doubt, Judgement, judge_figures
from wizard.model.errors import BadInput
from wizard.model.findings import NOT_COMPARABLE, Finding, FindingKind
from wizard.model.verdicts import some_names
from wizard.text import counted
from wizard.values import frozen, replace

_REGRESSION = FindingKind(
    "regression",
    "{figure} is {share:.1%} worse in {side}",
    when="With `--fail-on-regression`",
    severity="failure",
)
_REGRESSION_FROM_ZERO = _REGRESSION.worded("{figure} went from 0 to {value} in {side}")
_TEST_REGRESSION = _REGRESSION.worded("{test} went from {before} to {after} in {side}")
_UNJUDGED = FindingKind(
    "unjudged",
    "{figure} has no result in {side}",
    when="With `--fail-on-regression`, a figure of the baseline is missing, incomplete or not comparable. "
    "`--allow-unjudged` makes it a warning",
    severity="failure",
)
_INVALID = _UNJUDGED.worded("{figure} is no longer valid ({reason}) in {side}")
_UNLIKE = _UNJUDGED.worded("{figure} is not comparable ({reason}) in {side}")
_UNDIRECTED = _UNJUDGED.worded(
    "{figure} has changed in {side}, and nothing says whether higher or lower is better"
)
_INCOMPLETE = _UNJUDGED.worded("{figure} is incomplete ({reason}) in {side}")
_BY_DOUBT: dict[Doubt, FindingKind] = {
    "missing": _UNJUDGED,
    "invalid": _INVALID,
    "unlike": _UNLIKE,
    "no direction": _UNDIRECTED,
    "incomplete": _INCOMPLETE,
}
_UNJUDGED_TESTS = _UNJUDGED.worded("{tests} that passed in the baseline did not run in {side}: {names}")
_DOUBTFUL = FindingKind(
    "doubtful",
    "{figure} is {share:.1%} worse in {side}, which noise can explain",
    "about {repeats} on each side would settle it",
    "With `--fail-on-regression`, a figure is past the threshold but the test does not confirm it",
    severity="note",
)
_SCATTERED = _DOUBTFUL.worded(_DOUBTFUL.text, "its samples as a whole are no worse")
_DOUBTFUL_FROM_ZERO = _DOUBTFUL.worded("{figure} went from 0 to {value} in {side}, which noise can explain")
_DISTURBED = FindingKind(
    "disturbed-figure",
    "A step behind {figure} was disturbed, in {side} or in the baseline",
    "measure it again on a quiet machine",
    "With `--fail-on-regression`, that figure is past the threshold",
    severity="note",
)


@frozen
class Gate:
    comparison: Comparison  # with the gate's findings first
    percent: float
    judgements: Sequence[Judgement]
    failed_tests: int
    lost_tests: int

    @property
    def passed(self) -> bool:
        return not any(finding.fails for finding in self.comparison.findings)


def run_gate(comparison: Comparison, percent: float, *, allow_unjudged: bool = False) -> Gate:
    """A gate that could judge nothing never passes, whatever is allowed."""
    judgements = judge_figures(comparison, percent)
    failed_tests = list(_failed_tests(comparison))
    lost = list(lost_tests(comparison))
    found = [*_figure_findings(comparison, judgements, allow_unjudged), *failed_tests]
    for side, tests in lost:
        found.append(
            _UNJUDGED_TESTS(
                tests=counted(len(tests), "test"),
                side=side.name,
                names=some_names([test.name for test in tests]),
                suite=tests[0].suite,
                fails=not allow_unjudged,
            )
        )
    has_losses = not allow_unjudged and (lost or any(each.basis == "lost" for each in judgements))
    if not has_losses and not _judged_any(comparison, judgements):
        reasons = [finding.message for finding in comparison.findings if finding.code == NOT_COMPARABLE.code]
        reasons += [finding.message for finding in found]
        cause = reasons[0] if reasons else "No figure says whether higher or lower is better."
        raise BadInput(f"--fail-on-regression has nothing to judge. {cause}")
    gated_comparison = replace(comparison, findings=[*found, *comparison.findings])
    return Gate(gated_comparison, percent, judgements, len(failed_tests), sum(len(t) for _, t in lost))


def _judged_any(comparison: Comparison, judgements: Sequence[Judgement]) -> bool:
    tested = [
        {test.suite for _, test in side.verdicts if test.verdict != "skip"} for side in comparison.sides
    ]
    if any(tested[0] & suites for suites in tested[1:]):
        return True
    return any(each.state != "unjudged" and each.row.better for each in judgements)


def figure_name(row: Row) -> str:
    return " ".join([row.name, *(f"{key}={value}" for key, value in row.labels.items())])


def _figure_findings(
    comparison: Comparison, judgements: Sequence[Judgement], allow_unjudged: bool
) -> Iterator[Finding]:
    # Only the first few of a kind are shown, so those nearest to failing come first.
    for each in sorted(judgements, key=lambda each: each.doubtful and (each.p_value or 1)):
        figure, side, suite = figure_name(each.row), comparison.sides[each.side].name, each.row.suite
        cell = each.row.cells[each.side]
        if each.doubt:
            kind, reason = _BY_DOUBT[each.doubt], each.reason.rstrip(".")
            yield kind(figure=figure, reason=reason, side=side, suite=suite, fails=not allow_unjudged)
        elif cell and (each.state == "regressed" or each.doubtful):
            yield _loss_finding(each, cell, side)
            if cell.disturbed:
                yield _DISTURBED(figure=figure, side=side, suite=suite)


def _loss_finding(judgement: Judgement, cell: Cell, side: str) -> Finding:
    row = judgement.row
    figure = figure_name(row)
    if not cell.base or not cell.base.value:
        kind = _DOUBTFUL_FROM_ZERO if judgement.doubtful else _REGRESSION_FROM_ZERO
        value = f"{cell.metric.value:g} {row.unit}".rstrip()
        return kind(figure=figure, value=value, side=side, suite=row.suite)
    share = cell.loss / abs(cell.base.value)
    if not judgement.doubtful:
        return _REGRESSION(figure=figure, share=share, side=side, suite=row.suite)
    kind = _DOUBTFUL if judgement.more_repeats else _SCATTERED
    repeats = counted(judgement.more_repeats or 0, "more repeat")
    return kind(figure=figure, share=share, side=side, repeats=repeats, suite=row.suite)


def _failed_tests(comparison: Comparison) -> Iterator[Finding]:
    for test in comparison.verdict_changes:
        for side, verdict, change in zip(comparison.sides, test.verdicts, test.changes):
            if change in ("newly failing", "failing, not in the baseline"):
                before = test.verdicts[0] or "not listed"
                yield _TEST_REGRESSION(
                    test=test.name, before=before, after=str(verdict), side=side.name, suite=test.suite
                )
