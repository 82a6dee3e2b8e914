"""The ways into a comparison and into the report form. Both are loaded only when they are taken."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.model.run import Run
from wizard.tui.lists import Row
from wizard.tui.page import App
from wizard.tui.pages.choosing import Menu


def compare(app: App, runs: Sequence[Run]) -> None:
    """Several runs against the first; or one run, split by a label that the user picks."""
    from wizard.analysis.compare_sides import comparable_labels
    from wizard.tui.pages.comparison import open_comparison

    labels = comparable_labels(runs[0]) if len(runs) == 1 else []
    if len(runs) > 1 or len(labels) == 1:
        open_comparison(app, runs, next(iter(labels), None))
    elif labels:
        rows = [Row(name, act=partial(open_comparison, app, runs, name)) for name in labels]
        app.open(Menu(app, f"Compare {runs[0].name} by", rows))
    else:
        app.say("This run has nothing to set side by side. Pick two runs from the past runs.", "warn")


def ask_report(app: App, runs: Sequence[Run]) -> None:
    from wizard.report.options import TableOptions
    from wizard.tui.pages.report_form import ReportForm

    app.open(ReportForm(app, runs, TableOptions()))
