"""Latency as it is measured: a histogram for each load, and the worst case of each window."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.axes.labels import MARK
from wizard.model.results import Metric, Result
from wizard.report import plots
from wizard.report.style import Style
from wizard.report.terminal_plots import histogram_lines, unicode_pen
from wizard.tui.lines import Line
from wizard.tui.pages.panes.pane import Pane, waiting
from wizard.tui.pages.panes.sections import pooled
from wizard.tui.pages.progress import LatencyHistory
from wizard.tui.reader import report_lines
from wizard.tui.terminal.look import Look
from wizard.values import replace

_AXIS_ROWS, _MOST_STRIP_ROWS = 2, 6
_WINDOWS_A_DRAWING = 5  # a histogram costs more to draw than all else, and one window hardly moves it


class HistogramPane(Pane):
    title = "Latency histogram"

    def __init__(self) -> None:
        super().__init__()
        self._metrics: dict[object, Metric] = {}
        self._windows = 0

    @property
    def count(self) -> int:
        return len(self._metrics)

    def add(self, step: Result) -> None:
        self._windows += step.window
        for metric in step.metrics:
            if metric.histogram and not metric.detail:
                # A window in which a load was switched counts for its load, as in the pane above.
                labels = {key: value for key, value in metric.labels.items() if key != MARK}
                key = metric.name, frozenset(labels.items())
                if not step.window or key not in self._metrics or self._windows % _WINDOWS_A_DRAWING == 0:
                    self.changed()
                self._metrics[key] = pooled(self._metrics.get(key), replace(metric, labels=labels))
                if self.count > plots.MOST_SERIES:
                    del self._metrics[next(iter(self._metrics))]

    def content(self, width: int, height: int) -> Sequence[Line]:
        found = list(plots.histograms(list(self._metrics.values()), Style()))
        if not found:
            return waiting(
                "It appears when the step ends: reading it sooner would add to the latency.", width
            )
        plot = found[-1]
        self.title = plot.title
        rows = max(1, min(_MOST_STRIP_ROWS, (height - _AXIS_ROWS) // len(plot.series) - 1))
        _, *drawn = histogram_lines(replace(plot, title=""), width, unicode_pen(), rows)
        lines = self.window(report_lines(drawn, width), height)
        if self._windows and not self.footer:
            self.footer = f"drawn again every {_WINDOWS_A_DRAWING} windows"
        return lines


class WindowsPane(Pane):
    title = "Worst latency of each window"

    def __init__(self, history: LatencyHistory, look: Look) -> None:
        super().__init__()
        self._history, self._look = history, look

    def content(self, width: int, height: int) -> Sequence[Line]:
        head = self._history.head(width)
        room = height - len(head)
        return [*head, *self.window(self._history.bars(room + self.back + 1, self._look), room)]
