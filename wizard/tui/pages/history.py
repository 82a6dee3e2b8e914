"""Figures over many runs, and where their level changed."""

from __future__ import annotations

from functools import partial

from wizard.analysis.history import History, labelled_history
from wizard.report.history_text import history_lines
from wizard.tui.page import App
from wizard.tui.prompts import Entry
from wizard.tui.reader import ReportReader


def ask_for_history(app: App, label: str) -> None:
    def accept(text: str) -> None:
        pattern = text.strip()
        app.work("Reading the runs", lambda _: labelled_history(pattern), partial(show, pattern))

    def show(pattern: str, history: History) -> None:
        app.open(ReportReader(app, f"History of {pattern}", partial(history_lines, history)))

    app.ask(Entry("History of the label", label or "*", accept, "* is a wildcard, as in nightly-*."))
