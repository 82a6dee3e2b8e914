"""Rows of a comparison that are shown together, with their values in the units that read best."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare import Row
from wizard.axes.labels import meaning_of
from wizard.model.results import Metric
from wizard.report import ratios
from wizard.report.comparison_rows import labels_of
from wizard.report.legend import Legend
from wizard.report.pivot import sample_notes
from wizard.report.style import Style, some_names
from wizard.values import replace


class Panel:
    def __init__(self, rows: Sequence[Row], names: Sequence[str], style: Style, legend: Legend) -> None:
        self.rows, self.names, self.style, self.legend = rows, names, style, legend
        self.base = rows[0].baseline
        self.sides = [side for side in range(len(names)) if any(row.cells[side] for row in rows)]
        if any(row.is_shared for row in rows):
            self.sides = sorted({self.base, *self.sides})
        self.others = [side for side in self.sides if side != self.base]
        given = [cell.metric for row in rows for cell in row.cells if cell]
        scaled = style.rescaled(given)
        self._scaled = dict(zip(map(id, given), scaled))
        self._values = dict(zip(map(id, given), style.cells(scaled)))

    def figure(self, row: Row) -> Metric:
        """The row's name, labels and direction, with the unit in which it is shown."""
        first = next(cell.metric for cell in row.cells if cell)
        return replace(self._scaled[id(first)], name=row.name, labels=labels_of(row))

    def value(self, row: Row | None, side: int) -> str:
        cell = row.cells[side] if row else None
        return self._values[id(cell.metric)] if cell else "-"

    def notes(self, rows: Sequence[Row]) -> list[str]:
        metrics = [cell.metric for row in rows for cell in row.cells if cell]
        legend = [*sample_notes(metrics, self.style), *ratios.legend(rows, self.style)]
        return [*dict.fromkeys(self._count_warnings(rows)), *self.legend.unsaid(legend)]

    def _count_warnings(self, rows: Sequence[Row]) -> Iterator[str]:
        """All CPUs of one machine meet all of another, however many each has."""
        style = self.style
        for row in rows:
            having = [(name, cell.metric.labels) for name, cell in zip(self.names, row.cells) if cell]
            for key in having[0][1]:
                if meaning_of(key).pairing != "cpu count":
                    continue
                counts = {name: style.label(key, labels[key]) for name, labels in having if key in labels}
                # Where the counts are the sides, their heads say so.
                if len(set(counts.values())) > 1 and list(counts) != list(counts.values()):
                    parts = [style.say("{count} in {side}", count=n, side=name) for name, n in counts.items()]
                    yield style.say(
                        "Unlike counts are compared: {counts}.", counts=some_names(parts, 4, style)
                    )
