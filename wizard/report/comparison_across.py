"""Tables with a column for each load, boot or size, and a row for each side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.analysis.compare import Row
from wizard.analysis.compare_cells import Cell, cell_against
from wizard.axes.labels import MARK, meaning_of
from wizard.model.results import Metric, Table
from wizard.model.step import Label
from wizard.report.comparison_panel import Panel
from wizard.report.comparison_rows import labels_of
from wizard.report.grouping import grouped
from wizard.report.pivot import row_names, shared_title, unit_beside
from wizard.report.ratios import mark_notes, ratio_text
from wizard.report.style import varying_keys
from wizard.values import frozen, replace

_FEW_FIGURES = 2  # each of so few gets a table of its own
_SYSTEMS = ("run", "host", "section")  # labels that give each their own tables
_Line = list[str]


@frozen
class _Figure:
    metric: Metric  # its name and unit, and the labels that hold for all its points
    points: dict[Label, Row]


def across_tables(panel: Panel, key: str, printed: set[int]) -> Iterator[Table]:
    """`printed` has the ids of the metrics in earlier tables: one run may meet each of several logs."""
    by_point = grouped(panel.rows, lambda row: row.labels[key])
    # Such as the program that makes a load.
    followers = [
        label
        for label in varying_keys([row.labels for row in panel.rows])
        if all(len({row.labels.get(label) for row in rows}) == 1 for rows in by_point.values())
    ]
    usual = meaning_of(key).unstated
    order = sorted(by_point, key=lambda point: (point != usual, 0 if isinstance(point, str) else point))
    named = [key, *(label for label in followers if label not in (key, MARK))]
    heads = {point: panel.style.labels(by_point[point][0].labels, named) for point in order}
    figures = _figures(panel, key, followers)
    for part in [[figure] for figure in figures] if len(figures) <= _FEW_FIGURES else [figures]:
        yield _side_by_side(panel, part, heads, printed)
    if usual is not None and usual in heads:
        chosen = [figure for figure in figures if any(row.is_worst_case for row in figure.points.values())]
        yield from _against_usual(panel, chosen or figures, heads, usual)


def _figures(panel: Panel, key: str, followers: Sequence[str]) -> list[_Figure]:
    figures: dict[object, _Figure] = {}
    for row in panel.rows:
        labels = {label: value for label, value in labels_of(row).items() if label not in followers}
        identity = (row.name, row.unit, frozenset(labels.items()))
        figure = figures.setdefault(identity, _Figure(replace(panel.figure(row), labels=labels), {}))
        figure.points[row.labels[key]] = row
    return list(figures.values())


def _side_by_side(
    panel: Panel, figures: Sequence[_Figure], heads: dict[Label, str], printed: set[int]
) -> Table:
    style = panel.style
    groups: list[list[_Line]] = []
    repeated: dict[str, None] = {}
    for figure in figures:
        rows = [figure.points.get(point) for point in heads]
        lines = []
        for side in panel.sides:
            metrics = {id(cell.metric) for row in rows if row and (cell := row.cells[side])}
            if not metrics <= printed:
                lines.append([panel.names[side], *(panel.value(row, side) for row in rows)])
            elif metrics:
                repeated[panel.names[side]] = None
            printed |= metrics
        for side in panel.others if any(row and row.is_shared for row in rows) else ():
            name = style.say("ratio")
            if len(panel.others) > 1 or len(figures) == 1:
                name = style.say(
                    "{side} against {base}", side=panel.names[side], base=panel.names[panel.base]
                )
            lines.append([name, *(ratio_text(row.cells[side] if row else None, style) for row in rows)])
        groups.append(lines)
    metrics_shown = [figure.metric for figure in figures]
    name = style.name(metrics_shown[0].name) if len(figures) == 1 else ""
    notes = panel.notes([row for figure in figures for row in figure.points.values()])
    if repeated:
        notes.append(style.say("The figures of {sides} are in a table above.", sides=style.join(repeated)))
    body = _under_names(panel, metrics_shown, groups, with_units=True)
    return Table(
        style.join([name, shared_title(metrics_shown, style)]),
        _header(list(heads.values()), body),
        body,
        notes,
    )


def _header(heads: Sequence[str], body: Sequence[_Line]) -> _Line:
    leading = max(map(len, body), default=0) - len(heads)
    return [*[""] * max(1, leading), *heads]


def _under_names(
    panel: Panel, metrics: Sequence[Metric], groups: Sequence[list[_Line]], *, with_units: bool
) -> list[_Line]:
    if len(groups) == 1:
        return groups[0]
    with_units = with_units and len({metric.unit for metric in metrics}) > 1
    body: list[_Line] = []
    for name, metric, lines in zip(row_names(metrics, (), panel.style), metrics, groups):
        unit = unit_beside(metric, panel.style) if with_units else ""
        head = f"{name} ({unit})" if unit else name
        if panel.style.document:  # a page has room for a column of names, and keeps no indent
            body += (["" if number else head, *line] for number, line in enumerate(lines))
        elif lines:
            body.append([head, *[""] * (len(lines[0]) - 1)])
            body += ([f"  {side}", *cells] for side, *cells in lines)
    return body


def _against_usual(
    panel: Panel, figures: Sequence[_Figure], heads: dict[Label, str], usual: Label
) -> Iterator[Table]:
    """Each side against itself, so these are plain multiples and no verdicts."""
    style = replace(panel.style, plain_ratios=True)
    points = [point for point in heads if point != usual]
    groups: list[list[_Line]] = []
    compared: list[Cell] = []
    for figure in figures:
        groups.append([])
        for side in panel.sides:
            own = {point: cell.metric for point, row in figure.points.items() if (cell := row.cells[side])}
            if usual in own and len(own) > 1:
                cells = {
                    point: cell_against(own[point], own[usual], None) for point in points if point in own
                }
                groups[-1].append([panel.names[side], *(ratio_text(cells.get(p), style) for p in points)])
                compared += cells.values()
    if not compared:
        return
    metrics = [figure.metric for figure in figures]
    if len(metrics) == 1:
        title = style.say(
            "{name}, as a multiple of {base}", name=style.name(metrics[0].name), base=heads[usual]
        )
    else:
        title = style.say("As a multiple of {base}", base=heads[usual])
    varying = varying_keys([metric.labels for metric in metrics])
    title = style.join(
        [title, style.labels(metrics[0].labels, (key for key in _SYSTEMS if key not in varying))]
    )
    body = _under_names(panel, metrics, groups, with_units=False)
    notes = panel.legend.unsaid(mark_notes(compared, style))
    yield Table(title, _header([heads[point] for point in points], body), body, notes)
