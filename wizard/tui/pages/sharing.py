"""Comparing runs, and writing their report."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from wizard.model.run import Run
from wizard.tui.keys import Key
from wizard.tui.lists import Row
from wizard.tui.page import App
from wizard.tui.pages.choosing import Menu
from wizard.tui.reader import ReportReader

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison


def compare(app: App, runs: Sequence[Run]) -> None:
    """Several runs against the first; or one run, split by a label that the user picks."""
    from wizard.analysis.compare import comparable_labels, compare_runs

    def show(by: str | None) -> None:
        app.work(
            "Comparing",
            lambda _: compare_runs(runs, by=by),
            lambda found: app.open(_ComparisonPage(app, found, runs, by)),
        )

    labels = comparable_labels(runs[0]) if len(runs) == 1 else []
    if len(runs) > 1 or len(labels) == 1:
        show(next(iter(labels), None))
    elif labels:
        rows = [Row(name, act=partial(show, name)) for name in labels]
        app.open(Menu(app, f"Compare {runs[0].name} by", rows))
    else:
        app.say("This run has nothing to set side by side. Pick two runs from the past runs.", "warn")


def ask_report(app: App, runs: Sequence[Run], by: str | None = None) -> None:
    from wizard.tui.pages.report_form import ReportForm

    app.open(ReportForm(app, runs, by))


class _ComparisonPage(ReportReader):
    def __init__(self, app: App, comparison: Comparison, runs: Sequence[Run], by: str | None) -> None:
        from wizard.report.comparison import comparison_lines

        super().__init__(app, "Comparison", partial(comparison_lines, comparison))
        self._runs, self._by = runs, by

    def keys(self) -> Sequence[Key]:
        return [
            Key("w", "report", partial(ask_report, self.app, self._runs, self._by), "Write it as a report"),
            Key("d", "details", self.toggle_details, "Show or hide every figure"),
            *super().keys(),
        ]
