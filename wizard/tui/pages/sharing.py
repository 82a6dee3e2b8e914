"""Comparing runs, and writing their report."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from wizard.model.run import Run
from wizard.tui.keys import Key
from wizard.tui.lists import ListPage, Row
from wizard.tui.page import App
from wizard.tui.pages.choosing import Menu
from wizard.tui.prompts import Confirm, Entry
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
    app.open(_ReportPage(app, runs, by))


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


class _ReportPage(ListPage):
    def __init__(self, app: App, runs: Sequence[Run], by: str | None) -> None:
        from wizard.report.wording import LANGUAGES
        from wizard.report.writing import FORMATS

        super().__init__(app)
        self.title = f"Report of {', '.join(run.name for run in runs)}"
        self._runs, self._by = runs, by
        self._formats, self._languages = FORMATS, list(LANGUAGES)
        self._path = Path(f"benchwiz-{runs[-1].header.id}.md")
        self._is_anonymous = False

    def make_rows(self) -> Sequence[Row]:
        suffix, row = self._path.suffix.lower(), partial(Row, style="strong")
        anonymous = "yes" if self._is_anonymous else "no"
        formats, languages = ", ".join(self._formats), ", ".join(sorted(self._languages))
        hidden = "Leaves out host names, addresses and user names."
        return [
            row("Format", suffix, self._formats[suffix], f"One of {formats}.", act=self._next_format),
            row("File", str(self._path), help=str(self._path.absolute()), act=self._ask_path),
            row("Language", self._languages[0], help=f"One of {languages}.", act=self._next_language),
            row("Anonymous", anonymous, help=hidden, act=self._toggle_names),
        ]

    def act(self) -> None:
        super().act()
        self.reload()

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter", "write", self._check_path, "Write the file"),
            Key("space e right", "change", self.act, "Change this row"),
            *super().keys(),
        ]

    def _next_format(self) -> None:
        suffixes = [*self._formats, *self._formats]
        self._path = self._path.with_suffix(suffixes[suffixes.index(self._path.suffix.lower()) + 1])

    def _next_language(self) -> None:
        self._languages.append(self._languages.pop(0))

    def _toggle_names(self) -> None:
        self._is_anonymous = not self._is_anonymous

    def _ask_path(self) -> None:
        def accept(text: str) -> str | None:
            path = Path(os.path.expanduser(text.strip()))
            if path.suffix.lower() not in self._formats:
                return f"End the name in one of {', '.join(self._formats)}."
            self._path = path
            self.reload()
            return None

        self.app.ask(Entry("File", str(self._path), accept, "Its ending chooses the format."))

    def _check_path(self) -> None:
        if self._path.exists():
            self.app.ask(Confirm(f"Replace {self._path}?", Key("y", "replace", self._write, "")))
        else:
            self._write()

    def _write(self) -> None:
        from wizard.report.writing import write_report

        def write(_: object) -> None:
            write_report(
                self._runs, self._path, language=self._languages[0], anonymous=self._is_anonymous, by=self._by
            )

        def written(_: None) -> None:
            self.app.back()
            self.app.say(f"Wrote {self._path.absolute()}")

        self.app.work("Writing the report", write, written)
