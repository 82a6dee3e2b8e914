"""A suite's own tables, which a run stores as text, made to read like the others.

A head that is the name of a metric or of a label is taken as that metric or label.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from wizard.model.results import Metric, Table
from wizard.report.blocks import Block, Paragraph
from wizard.report.style import Style
from wizard.values import frozen, replace


@frozen
class OwnTables:
    tables: Sequence[Table]
    metrics: Sequence[Metric]
    style: Style
    replaced: Sequence[Table] = ()  # by tables that have their figures with ratios

    def main_blocks(self) -> Iterator[Block]:
        for table in self.replaced:
            # Notes on a table of metrics are about the measurement, and hold without the table.
            if self._names() & set(table.header) and not self.style.details:
                yield from (Paragraph(self.style.stored(note)) for note in table.notes)
        yield from (self._worded(table) for table in self.tables if not self._is_detail(table))

    def detail_tables(self) -> list[Table]:
        return [self._worded(table) for table in (*self.replaced, *filter(self._is_detail, self.tables))]

    def has(self, metric: Metric) -> bool:
        return any(metric.name in table.header for table in (*self.tables, *self.replaced))

    def beside_ratios(self, label: str) -> OwnTables:
        """Without the tables that have a row for each value of the label."""
        sides = {str(metric.labels[label]) for metric in self.metrics if label in metric.labels}

        def lists_sides(table: Table) -> bool:
            words = {word for row in table.rows for cell in row[:1] for word in (cell, *cell.split())}
            return label in table.header or sides <= words

        replaced = [table for table in self.tables if lists_sides(table)]
        return replace(
            self, tables=[table for table in self.tables if table not in replaced], replaced=replaced
        )

    def _names(self) -> set[str]:
        return {metric.name for metric in self.metrics}

    def _labels(self) -> set[str]:
        return {key for metric in self.metrics for key in metric.labels}

    def _is_detail(self, table: Table) -> bool:
        """Its rows go by a label that only details have, such as the CPU."""
        of_scores = {key for metric in self.metrics if not metric.detail for key in metric.labels}
        return bool(self._names() & set(table.header) and (self._labels() - of_scores) & set(table.header))

    def _worded(self, table: Table) -> Table:
        style, names = self.style, self._names()
        columns = [
            list(column)
            for column in zip_longest(table.header, *table.rows, fillvalue="")
            if any(column[1:]) or not table.rows
        ]
        labels = [column[0] for column in columns if column[0] in self._labels()]
        for column in columns:
            head, *body = column
            column[0] = style.name(head) if head in names else style.stored(head)
            column[1:] = map(self._load if head == "load" else style.stored, body)
        lines: list[Sequence[str]] = list(zip(*columns)) or [[]]
        if labels == ["load"] and table.header[0] == "load" and len(table.rows) > 1:
            lines = [["", *columns[0][1:]], *columns[1:]]  # loads are columns
        notes = [style.stored(note) for note in table.notes]
        return replace(table, title=style.stored(table.title), header=lines[0], rows=lines[1:], notes=notes)

    def _load(self, cell: str) -> str:
        load, _, marks = cell.partition(" ")
        return f"{self.style.label('load', load)} {marks}".rstrip()
