"""A sweep's figures as blocks: a curve for one key, a grid for more, and the best points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from wizard.analysis.compare_cells import Cell, cell_against
from wizard.analysis.statistics import LEAST_SAMPLES
from wizard.analysis.sweeps import Figure, Place, Standing, swept_figures
from wizard.model.results import Metric, Table
from wizard.model.run import Run
from wizard.report.blocks import Block, Curves
from wizard.report.grouping import grouped
from wizard.report.legend import Legend
from wizard.report.pivot import sample_notes, shared_title
from wizard.report.plots import MOST_SERIES
from wizard.report.ratios import ratio_notes, ratio_text
from wizard.report.style import Style, label_value, varying_keys

_FEW_FIGURES = 4  # grids, or lines of a plot, that the short form shows
_MOST_TABLED = 16
_MOST_COLUMNS = 2  # figures in a table; each has its ratios beside it
_MOST_PLOTS = 12
_FEW_PLACES = 6


def sweep_blocks(run: Run, suite: str, style: Style, legend: Legend) -> tuple[list[Block], set[int]]:
    """With the ids of the metrics that their tables hold. Many figures are left to the usual table."""
    figures = swept_figures(run, suite)
    if not figures:
        return [], set()
    keys = varying_keys([figure.labels for figure in figures])
    named = [
        (style.join([style.name(each.first.name), style.labels(each.labels, keys)]), each) for each in figures
    ]
    is_full = style.details or style.document
    tabled = named if is_full or len(named) <= _MOST_TABLED else []
    blocks: list[Block] = []
    if len(figures[0].keys) == 1:
        for family in _families(tabled):
            blocks += (
                _points_down(family[at : at + _MOST_COLUMNS], style, legend)
                for at in range(0, len(family), _MOST_COLUMNS)
            )
        blocks += islice(_curves(named, style), _MOST_PLOTS if is_full else 1)
    else:
        blocks += (_grid(figure, style, legend) for _, figure in tabled or named[:_FEW_FIGURES])
    if ranked := [(name, figure) for name, figure in named if figure.best]:
        blocks.append(_best_points(ranked, style))
    return blocks, {id(metric) for _, figure in tabled for metric in figure.points.values()}


def _families(named: Sequence[tuple[str, Figure]]) -> list[list[tuple[str, Figure]]]:
    return list(grouped(named, lambda pair: (pair[1].first.unit, pair[1].first.better)).values())


def _values(figures: Sequence[Figure], style: Style) -> tuple[list[Metric], list[dict[Place, str]]]:
    """The metrics as they are shown, and each figure's cells."""
    metrics = style.rescaled([metric for figure in figures for metric in figure.points.values()])
    cells = iter(style.cells(metrics))
    marks: dict[Standing | None, str] = {"best": style.say("best"), "alike": "=", "invalid": "!"}
    return metrics, [
        {
            place: f"{next(cells)} {marks.get(figure.standings.get(place), '')}".rstrip()
            for place in figure.points
        }
        for figure in figures
    ]


def _against_first(figure: Figure) -> dict[Place, Cell]:
    """As `compare --by` has them."""
    base, *others = figure.points
    return {place: cell_against(figure.points[place], figure.points[base], None) for place in others}


def _ratio(cells: dict[Place, Cell], place: Place, style: Style) -> str:
    return ratio_text(cells[place], style) if place in cells else ""


def _shown(place: Place) -> list[str]:
    return [label_value("", label) for label in place]


def _notes(metrics: Sequence[Metric], cells: Sequence[Cell], style: Style, legend: Legend) -> list[str]:
    base = [style.say("Ratios are to the first point that has a figure.")] if cells else []
    return legend.unsaid([*sample_notes(metrics, style), *base, *ratio_notes(cells, style)])


def _points_down(named: Sequence[tuple[str, Figure]], style: Style, legend: Legend) -> Table:
    metrics, values = _values([figure for _, figure in named], style)
    units = {metric.name: metric.unit for metric in metrics}
    places = dict.fromkeys(place for column in values for place in column)
    columns = [[named[0][1].keys[0], *(_shown(place)[0] for place in places)]]
    compared: list[Cell] = []
    for (name, figure), column in zip(named, values):
        head = name if len(set(units.values())) == 1 else f"{name} ({units[figure.first.name]})"
        columns.append([head, *(column.get(place, "-") for place in places)])
        if cells := _against_first(figure):
            columns.append([style.say("ratio"), *(_ratio(cells, place, style) for place in places)])
            compared += cells.values()
    header, *rows = zip(*columns)
    return Table(shared_title(metrics, style), header, rows, _notes(metrics, compared, style, legend))


def _grid(figure: Figure, style: Style, legend: Legend) -> Table:
    """The last key goes across, and the others down."""
    metrics, (values,) = _values([figure], style)
    cells = _against_first(figure)
    across = list(dict.fromkeys(place[-1] for place in values))
    rows = []
    for down in dict.fromkeys(place[:-1] for place in values):
        rows.append([*_shown(down), *(values.get((*down, label), "-") for label in across)])
        if any(ratios := [_ratio(cells, (*down, label), style) for label in across]):
            rows.append([*[""] * len(down), *ratios])
    topic = style.say("{name} by {axis}", name=style.name(figure.first.name), axis=figure.keys[-1])
    header = [*figure.keys[:-1], *_shown(tuple(across))]
    notes = _notes(metrics, list(cells.values()), style, legend)
    return Table(style.join([topic, shared_title(metrics, style)]), header, rows, notes)


def _curves(named: Sequence[tuple[str, Figure]], style: Style) -> Iterator[Curves]:
    """Words have no order, so only values that are numbers are joined by a line."""
    key = named[0][1].keys[0]
    most = MOST_SERIES if style.document else _FEW_FIGURES
    for family in _families(named):
        lines = [(name, line) for name, figure in family if len(line := _line(figure)) > 1]
        metrics = [metric for _, figure in family for metric in figure.points.values()]
        for start in range(0, len(lines), most):
            series = dict(lines[start : start + most])
            topic = style.say("By {axis}", axis=key)
            if len(series) == 1:
                topic = style.say("{name} by {axis}", name=next(iter(series)), axis=key)
            yield Curves(style.join([topic, shared_title(metrics, style)]), key, metrics[0].unit, series)


def _line(figure: Figure) -> list[tuple[float, float]]:
    points = figure.points.items()
    return sorted(
        (float(place[0]), metric.value) for place, metric in points if not isinstance(place[0], str)
    )


def _best_points(named: Sequence[tuple[str, Figure]], style: Style) -> Table:
    shown = named if style.details or style.document else named[:_MOST_TABLED]
    rows = [[name, _places(figure.having("best"), style), _rivals(figure, style)] for name, figure in shown]
    notes = list(_caveats([figure for _, figure in shown], style))
    if len(shown) < len(named):
        notes.append(style.say("And {count} more; --details lists them all.", count=len(named) - len(shown)))
    title = style.say("The best {keys}", keys=" / ".join(named[0][1].keys))
    header = ["", style.say("best"), style.say("cannot be told from it (=)")]
    return Table(title, header, rows, notes, is_text=True)


def _rivals(figure: Figure, style: Style) -> str:
    alike, untested = figure.having("alike"), figure.having("untested")
    if untested and not alike and not figure.having("worse"):
        return style.say("any: too few samples to tell")
    parts = [_places(alike, style)]
    if untested:
        parts.append(style.say("too few samples of {points}", points=_places(untested, style)))
    return style.join(parts) or style.say("none")


def _places(places: Sequence[Place], style: Style) -> str:
    names = [" / ".join(_shown(place)) for place in places]
    if len(names) > _FEW_PLACES and not (style.details or style.document):
        names[_FEW_PLACES - 1 :] = [style.say("{count} more", count=len(names) - _FEW_PLACES + 1)]
    return "; ".join(names)


def _caveats(figures: Sequence[Figure], style: Style) -> Iterator[str]:
    if any(figure.having("untested") for figure in figures):
        yield style.say(
            "With under {count} samples a point, the best may be so by chance; set repeat to 5.",
            count=LEAST_SAMPLES,
        )
    if any(figure.having("invalid") for figure in figures):
        yield style.say("Figures that are not valid (!) are not ranked; see the findings.")
    if any(len(figure.points) < figure.planned for figure in figures):
        yield style.say("Some points have no figure, and one of those may be better.")
    if any(metric.disturbed for figure in figures for metric in figure.points.values()):
        yield style.say("Some samples were disturbed, which may have changed the order.")
