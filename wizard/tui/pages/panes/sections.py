"""The parts of the results pane: bars with a sparkline over the repeats, a curve, or a suite's tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import cycle

from wizard.analysis.pooling import pool_metrics
from wizard.catalog import record_of
from wizard.model.results import FAILURES, VERDICTS, Metric, Result
from wizard.model.run import RunHeader
from wizard.report import plots
from wizard.report.grouping import grouped
from wizard.report.style import Style, varying_keys
from wizard.report.terminal_bars import bar, bar_shares, sparkline
from wizard.report.terminal_plots import curve_lines, unicode_pen
from wizard.report.terminal_text import cells, pad
from wizard.text import show_size
from wizard.tui.lines import COLOURS, Line, Span, crop, line
from wizard.tui.pages.progress import STATE_STYLES
from wizard.tui.reader import report_lines
from wizard.values import replace

# These keep a step's cost the same however long the run is. The results page has everything.
_MOST_FIGURES, _MOST_POINTS, _MOST_FAILURES = 60, 400, 50
_MOST_SPARKS = 10
_LEAST_BAR, _WIDE_RANGE = 8, 50
_CURVE_FRAME, _MOST_CURVE_ROWS = 6, 7
_Key = tuple[str, frozenset[object]]  # a figure's name and labels


def pooled(earlier: Metric | None, metric: Metric) -> Metric:
    """With the earlier repeats, as the results will have it."""
    return pool_metrics([Result("", "", "", metrics=[earlier, metric] if earlier else [metric])])[0]


class Section:
    """Its first line is its heading."""

    def __init__(self) -> None:
        self.news_at = 0  # the line that must be in view
        self._lines: list[Line] = []
        self._size: tuple[int, int] | None = None

    def changed(self) -> None:
        self._size = None

    def lines(self, width: int, height: int) -> list[Line]:
        if self._size != (width, height):
            self._size, self._lines = (width, height), self.draw(width, height)
        return self._lines

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError


class Figures(Section):
    """Those of one suite that can share a scale."""

    def __init__(self, header: RunHeader, suite: str) -> None:
        super().__init__()
        self._suite, self._machine = suite, header.machine
        self._style = Style().of(record_of(header, suite))
        self._metrics: dict[_Key, Metric] = {}
        self._disturbed: set[_Key] = set()
        self._latest: _Key | None = None

    def add(self, metrics: Sequence[Metric], *, is_disturbed: bool) -> None:
        keys = [(metric.name, frozenset(metric.labels.items())) for metric in metrics]
        for key, metric in zip(keys, metrics):
            self._metrics[key] = pooled(self._metrics.get(key), metric)
        while len(self._metrics) > _MOST_POINTS:
            del self._metrics[next(iter(self._metrics))]
        if is_disturbed:
            self._disturbed.update(keys)
        self._latest = keys[0]
        self.changed()

    def draw(self, width: int, height: int) -> list[Line]:
        families = plots.curve_families(list(self._metrics.values()))
        curves = [plot for family in families for plot in plots.curves(family, self._machine, self._style)]
        if not curves:
            by_name = grouped(list(self._metrics)[-_MOST_FIGURES:], lambda key: key[0])
            keys = [key for group in by_name.values() for key in group]
            self.news_at = 1 + keys.index(self._latest) if self._latest in keys else 0
            return self._bars(keys, width)
        rows = max(3, min(_MOST_CURVE_ROWS, height - _CURVE_FRAME))
        _, *drawn = curve_lines(replace(curves[-1], title=""), width, unicode_pen(), rows)
        self.news_at = 0
        return [self._heading(curves[-1].title, width), *report_lines(drawn, width)]

    def _heading(self, about: str, width: int) -> Line:
        return line(Span(self._suite, "strong"), Span(crop(f"  {about}", width - len(self._suite)), "muted"))

    def _bars(self, keys: Sequence[_Key], width: int) -> list[Line]:
        style, pen = self._style, unicode_pen()
        metrics = [self._metrics[key] for key in keys]
        varying = varying_keys([metric.labels for metric in metrics])
        cases = [style.labels(metric.labels, varying) for metric in metrics]
        colours = dict(zip(dict.fromkeys(cases), cycle(COLOURS)))
        names = [style.join([style.figure_name(m.name), case]) for m, case in zip(metrics, cases)]
        values, unit, better = [metric.value for metric in metrics], metrics[0].unit, metrics[0].better
        texts = list(map(show_size, values)) if unit == "B" else style.figures(values)
        figures = [(">=" if metric.at_least else "") + text for metric, text in zip(metrics, texts)]
        sparks = [sparkline(m.samples[-_MOST_SPARKS:], pen) if len(m.samples) > 1 else "" for m in metrics]
        has_bars = bool(better) and len(metrics) > 1  # a bar says something only beside another
        is_log = has_bars and min(values) > 0 and max(values) > _WIDE_RANGE * min(values)
        figure_width, spark_width = max(map(len, figures)), max(map(len, sparks))
        room = width - figure_width - 4 - (spark_width + 2 if spark_width else 0)
        name_width = min(max(map(cells, names)), room - _LEAST_BAR)
        bar_width = room - name_width if has_bars else 0

        about = [
            "" if unit == "B" else style.unit_phrase(unit, better),
            "log scale" if is_log else "",
            "! disturbed" if self._disturbed.intersection(keys) else "",
        ]
        lines = [self._heading(style.join(about), width)]
        for index, share in enumerate(bar_shares(values, log=is_log)):
            drawn = bar(share, bar_width, pen.slim) if has_bars else ""
            lines.append(
                line(
                    pad(crop(names[index], name_width), name_width),
                    Span(f"  {figures[index]:>{figure_width}}", "strong"),
                    Span("! " if keys[index] in self._disturbed else "  ", "warn"),
                    Span(drawn.ljust(bar_width), colours[cases[index]]),
                    Span(f"  {sparks[index]}", colours[cases[index]]),
                )
            )
        return lines


class Tests(Section):
    """One suite's verdicts: a bar of them all, and the latest failures."""

    def __init__(self, suite: str, counts: Counter[str]) -> None:
        super().__init__()
        self._suite, self._counts = suite, counts
        self._failures: dict[str, str] = {}

    def add(self, step: Result) -> None:
        for test in step.verdicts:
            self._failures.pop(test.name, None)
            if test.verdict in FAILURES:
                self._failures[test.name] = test.verdict
            if len(self._failures) > _MOST_FAILURES:
                del self._failures[next(iter(self._failures))]
        self.changed()

    def draw(self, width: int, height: int) -> list[Line]:
        counts = {word: self._counts[word] for word in VERDICTS if self._counts[word]}
        total, room = sum(counts.values()), width - len(counts)
        failures = [
            line(Span(f"{verdict:<8}", "bad"), crop(name, width - 8))
            for name, verdict in reversed(self._failures.items())
        ]
        words = [Span(f"  {count:,} {word}", STATE_STYLES[word]) for word, count in counts.items()]
        shares = [
            Span("■" * (1 + count * room // total), STATE_STYLES[word]) for word, count in counts.items()
        ]
        heading = [Span(f"{self._suite} tests", "strong"), *words]
        bars = [shares] if len(shares) > 1 else []
        return [heading, *bars, *failures[: height // 3]]
