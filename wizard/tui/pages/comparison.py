"""Runs side by side, with the options of `compare` as keys. A report takes the table as it is shown."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.analysis.compare import Comparison
from wizard.analysis.compare_sides import comparable_labels
from wizard.model.run import Run
from wizard.report.choosing import compared
from wizard.report.comparison import comparison_lines
from wizard.report.options import TableOptions
from wizard.tui.keys import MINOR, Key
from wizard.tui.lists import Row, radio
from wizard.tui.page import App
from wizard.tui.pages.choosing import Menu
from wizard.tui.prompts import Entry
from wizard.tui.reader import ReportReader
from wizard.values import replace


def open_comparison(app: App, runs: Sequence[Run], by: str | None) -> None:
    options = TableOptions(by=by)
    app.work(
        "Comparing",
        lambda _: compared(runs, options),
        lambda found: app.open(ComparisonPage(app, runs, options, found)),
    )


class ComparisonPage(ReportReader):
    def __init__(self, app: App, runs: Sequence[Run], options: TableOptions, comparison: Comparison) -> None:
        super().__init__(app, "Comparison", self._lines_of)
        self._runs, self._options, self._comparison = runs, options, comparison

    def keys(self) -> Sequence[Key]:
        options = self._options
        ratios = partial(self._take, replace(options, ratios=not options.ratios))
        versions = partial(self._take, replace(options, across_versions=not options.across_versions))
        more, *common = super().keys()
        return [
            more,
            Key("w", "report", self._report, "Write it as a report, with these options"),
            Key("d", "details", self.toggle_details, "Show or hide every figure"),
            Key("o", "only", self._ask_only, "Keep only some suites or figures"),
            Key("s", "split", self._ask_label, "Compare by variant, load, threads or another label"),
            Key("B", "baseline", self._ask_baseline, "Choose the side to divide by", MINOR),
            Key("x", "ratios", ratios, "Plain ratios, or better and worse", MINOR),
            Key("V", "", versions, "Compare although a tool's version differs, or stop doing so"),
            *common,
        ]

    def _lines_of(self, width: int, *, unicode: bool, details: bool) -> list[str]:
        ratios = self._options.ratios
        return comparison_lines(self._comparison, width, unicode=unicode, details=details, ratios=ratios)

    def _take(self, options: TableOptions) -> None:
        """Options that give no comparison are refused, and the page stays as it was."""

        def show(comparison: Comparison) -> None:
            self._options, self._comparison = options, comparison
            self.rewrite()
            self.title = "Comparison, across versions" if options.across_versions else "Comparison"

        self.app.work("Comparing", lambda _: compared(self._runs, options), show)

    def _offer(self, title: str, choices: dict[str, TableOptions]) -> None:
        def choose(options: TableOptions) -> None:
            self.app.back()
            self._take(options)

        rows = [
            Row(name, mark=radio(options == self._options), act=partial(choose, options))
            for name, options in choices.items()
        ]
        self.app.open(Menu(self.app, title, rows))

    def _ask_only(self) -> None:
        def accept(text: str) -> None:
            self._take(replace(self._options, only=text.replace(",", " ").split()))

        hint = "Suites or keys, such as stream.triad; * is a wildcard, and d shows the keys. Empty keeps all."
        self.app.ask(Entry("Only", " ".join(self._options.only), accept, hint))

    def _ask_label(self) -> None:
        plain = replace(self._options, by=None, baseline=None)
        choices = {"run": plain} if len(self._runs) > 1 else {}
        for run in self._runs:
            choices.update({label: replace(plain, by=label) for label in comparable_labels(run)})
        self._offer("Compare by", choices)

    def _ask_baseline(self) -> None:
        names = (side.name for side in self._comparison.sides)
        first, *others = names
        choices = {first: None, **{name: name for name in others}}
        self._offer(
            "Divide by", {name: replace(self._options, baseline=side) for name, side in choices.items()}
        )

    def _report(self) -> None:
        from wizard.tui.pages.report_form import ReportForm

        self.app.open(ReportForm(self.app, self._runs, self._options))
