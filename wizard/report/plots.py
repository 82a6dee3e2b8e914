"""Chooses what to plot: curves, histograms and bars."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from wizard.model.machine import Machine
from wizard.model.results import Metric
from wizard.report.blocks import Bars, Curves, Histograms
from wizard.report.grouping import grouped
from wizard.report.pivot import column_keys, row_names, shared_title
from wizard.report.style import Style, some_listed, varying_keys
from wizard.units import is_time
from wizard.values import replace

MOST_SERIES = 8
_MOST_BARS = 60
_FEW_POINTS = 8
_MOST_UNITS = 3
_MOST_NAMED = 2


def curve_families(metrics: Sequence[Metric]) -> list[list[Metric]]:
    """Points that can share a pair of axes, the scores first."""
    points = (m for m in metrics if m.axis and isinstance(m.labels.get(m.axis), (int, float)))
    families = grouped(points, lambda metric: (metric.axis, metric.unit, metric.better)).values()
    return sorted(families, key=lambda family: all(metric.detail for metric in family))


def is_long(family: Sequence[Metric]) -> bool:
    """A short curve reads better as a table."""
    return len({metric.labels[metric.axis or ""] for metric in family}) > _FEW_POINTS


def curves(family: Sequence[Metric], machine: Machine, style: Style) -> Iterator[Curves]:
    axis = family[0].axis or ""
    lines = grouped(family, lambda m: (m.name, *(item for item in m.labels.items() if item[0] != axis)))
    drawn = [line for line in lines.values() if len(line) >= 3]
    main = [line for line in drawn if not all(metric.detail for metric in line)]
    drawn = drawn if not main or (style.details and len(drawn) <= MOST_SERIES) else main
    if style.document and len(drawn) > MOST_SERIES:  # the tables have the rest
        drawn = [line for line in drawn if line[0].name in style.conventions.headline] or drawn
    # Too many lines for one plot are parted by the log or the variant that they come from, if any.
    parts = [drawn]
    if len(drawn) > MOST_SERIES:
        parts = list(grouped(drawn, lambda line: tuple(map(line[0].labels.get, ("log", "variant")))).values())
    most = MOST_SERIES if style.document else 4
    for part in parts:
        for start in range(0, len(part), most):
            yield _plot(part[start : start + most], axis, machine, style)


def _plot(lines: list[list[Metric]], axis: str, machine: Machine, style: Style) -> Curves:
    if style.document:  # in the unit of the table beside it
        scaled = iter(_in_one_unit([metric for line in lines for metric in line], style))
        lines = [[next(scaled) for _ in line] for line in lines]
    first = lines[0][0]
    keys = [key for key in varying_keys([line[0].labels for line in lines]) if key != axis]
    one_name = all(line[0].name == first.name for line in lines)
    series = {
        style.join(
            ["" if one_name else style.figure_name(line[0].name), style.labels(line[0].labels, keys)]
        ): sorted((float(metric.labels[axis]), metric.value) for metric in line)
        for line in lines
    }
    title = style.join(
        [
            style.say("{name} by {axis}", name=style.figure_name(first.name), axis=style.stored(axis))
            if one_name
            else style.say("By {axis}", axis=style.stored(axis)),
            _title([metric for line in lines for metric in line], style),
        ]
    )
    spanned = [x for points in series.values() for x, _ in points]
    # Block sizes of a cipher or a disk are no working set, so cache levels mean nothing there.
    is_working_set = axis == "size" and max(spanned) >= 1 << 20
    marks = [
        mark for mark in _cache_marks(machine) if is_working_set and min(spanned) <= mark[0] <= max(spanned)
    ]
    return Curves(title, axis, first.unit, series, marks)


def _title(metrics: Sequence[Metric], style: Style) -> str:
    """A chart may be shown away from its section, so it always says which way is better."""
    return shared_title(metrics, replace(style, is_direction_said=False))


def _in_one_unit(metrics: Sequence[Metric], style: Style) -> Sequence[Metric]:
    rescaled = style.rescaled(metrics)
    return rescaled if len({metric.unit for metric in rescaled}) == 1 else metrics


def _cache_marks(machine: Machine) -> list[tuple[float, str]]:
    caches = (cache for cache in machine.caches if cache.type != "instruction")
    return sorted({(float(cache.size_bytes), f"L{cache.level}") for cache in caches if cache.size_bytes})


def histograms(metrics: Sequence[Metric], style: Style) -> Iterator[Histograms]:
    having = [metric for metric in metrics if metric.histogram]
    chosen = [metric for metric in having if not metric.detail] or having
    for (name, unit), family in grouped(chosen, lambda metric: (metric.name, metric.unit)).items():
        keys = varying_keys([metric.labels for metric in family])
        # Each case gets a plot in which the sides meet, so that a side has one colour in all of them.
        of_case = [key for key in keys if key != "side"] if "side" in keys else []
        for case, members in grouped(family, partial(_words, keys=of_case, style=style)).items():
            title = style.say("{name} ({unit})", name=style.figure_name(name), unit=unit)
            if is_time(unit) and style.document:
                title = style.say("Distribution of latencies in {unit}", unit=unit)
            elif is_time(unit):
                title = style.say("Samples by latency ({unit}), on a log scale", unit=unit)
            title = style.join([title, case])
            own_keys = [key for key in keys if key not in of_case]
            for start in range(0, len(members), MOST_SERIES):
                part = members[start : start + MOST_SERIES]
                plot = _histograms(title, {_words(metric, own_keys, style): metric for metric in part})
                if any(plot.series.values()):
                    yield plot


def _words(metric: Metric, keys: Sequence[str], style: Style) -> str:
    return style.labels(metric.labels, keys)


def _histograms(title: str, metrics: Mapping[str, Metric]) -> Histograms:
    series, overflow = {}, {}
    for name, metric in metrics.items():
        counts = {bucket: count for bucket, count in (metric.histogram or {}).items() if count > 0}
        series[name] = sorted((float(b), n) for b, n in counts.items() if not b.startswith(">="))
        for bucket, count in counts.items():
            if bucket.startswith(">="):
                overflow[name] = (float(bucket[2:]), count)
    maxima = {name: metric.value for name, metric in metrics.items() if metric.pool == "max"}
    return Histograms(title, next(iter(metrics.values())).unit, series, overflow, maxima)


def bars(metrics: Sequence[Metric], style: Style) -> Iterator[Bars]:
    scores = [metric for metric in metrics if metric.better and not metric.detail and metric.value > 0]
    if style.document and style.conventions.worst_case:  # histograms show the rest
        scores = [metric for metric in scores if metric.name == style.conventions.worst_case]
    if style.document:  # bars of pass rates would all be about as long
        scores = [metric for metric in scores if metric.unit != "%"]
    by_unit = grouped(scores, lambda metric: (metric.unit, metric.better)).values()
    families = [family for family in by_unit if len(family) > 1]
    if style.document and len(families) > _MOST_UNITS:  # a chart for each would bury the table
        headline = style.conventions.headline
        families = [each for each in families if any(m.name in headline for m in each)] or families
    for family in families:
        values = [metric.value for metric in family]
        # Past three decades the small bars vanish, unless the axis is logarithmic, as a report's is.
        if len(family) <= _MOST_BARS and (style.document or max(values) <= 1000 * min(values)):
            across = column_keys(family)
            plot = bars_of(family, row_names(family, across, style), across, style)
            if len(plot.series) <= MOST_SERIES:
                yield plot


def bars_of(family: Sequence[Metric], names: Sequence[str], across: Sequence[str], style: Style) -> Bars:
    """`names` has each metric's row, and the labels `across` give its series."""
    rows = list(dict.fromkeys(names))
    family = _in_one_unit(family, style)
    cells: dict[str, dict[str, tuple[float, float, float]]] = {}
    for metric, name in zip(family, names):
        samples = metric.samples or [metric.value]
        column = cells.setdefault(style.labels(metric.labels, across), {})
        column[name] = (metric.value, min(samples), max(samples))
    series = {column: [found.get(row) for row in rows] for column, found in cells.items()}
    figures = list(dict.fromkeys(style.figure_name(metric.name) for metric in family))
    title = style.join([some_listed(figures, _MOST_NAMED, style), _title(family, style)])
    texts = {metric.value: cell.partition(" ±")[0] for metric, cell in zip(family, style.cells(family))}
    return Bars(title, family[0].unit, rows, series, texts)
