"""A run's results as they arrive."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.analysis.live import LiveRun
from wizard.model.results import Result
from wizard.report.grouping import grouped
from wizard.tui.lines import Line, line
from wizard.tui.pages.panes.pane import Pane, waiting
from wizard.tui.pages.panes.sections import Figures, Section, Tests


class ResultsPane(Pane):
    """What has changed last is at the end, and so in view."""

    title = "Results"

    def __init__(self, live: LiveRun) -> None:
        super().__init__()
        self._live = live
        self._figures: dict[object, Figures] = {}
        self._tests: dict[str, Tests] = {}
        self._order: dict[Section, None] = {}
        self._is_scrolled = False

    def add(self, step: Result) -> None:
        if step.verdicts:
            if step.suite not in self._tests:
                self._tests[step.suite] = Tests(step.suite, self._live.verdicts_of(step.suite))
            self._tests[step.suite].add(step)
            self._bring_forward(self._tests[step.suite])
        scores = [metric for metric in step.metrics if not (metric.detail or step.window)]
        families = grouped(scores, lambda metric: (step.suite, metric.unit, metric.better, metric.axis))
        for key, family in reversed(families.items()):  # a step gives its main figure first
            if key not in self._figures:
                self._figures[key] = Figures(self._live.header, step.suite)
            self._figures[key].add(family, is_disturbed=step.trust == "disturbed")
            self._bring_forward(self._figures[key])

    def scroll(self, lines: int) -> None:
        super().scroll(lines)
        self._is_scrolled = True

    def content(self, width: int, height: int) -> Sequence[Line]:
        if not self._order:
            return waiting("Each result appears here when its step ends.", width)
        if not self._is_scrolled:
            last = next(reversed(self._order))
            self.back = max(0, len(last.lines(width, height)) - height - max(0, last.news_at - 1))
        lines: list[Line] = []
        headings: list[Line] = []  # of each line's section
        for section in reversed(self._order):
            if len(lines) > height + self.back:
                break
            own = section.lines(width, height)
            gap = [line()] if lines else []
            lines[:0], headings[:0] = [*own, *gap], [*own[:1] * len(own), *gap]
        # Figures mean nothing without their unit, so a heading that has scrolled away stays on top.
        return [self.window(headings, height)[0], *self.window(lines, height)[1:]]

    def _bring_forward(self, section: Section) -> None:
        self._order.pop(section, None)
        self._order[section] = None
        self._is_scrolled = self._is_scrolled and self.back > 0
        self.changed()
