"""Lays metrics out as a table, by whichever labels vary."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from wizard.axes.labels import meaning_of
from wizard.model.results import Metric, Pool, Table
from wizard.model.step import Label
from wizard.report.grouping import grouped
from wizard.report.heads import short_heads
from wizard.report.style import Style, varying_keys
from wizard.values import replace

_FEW_NAMES = 6
_MOST_COLUMNS = 16
_LONG_UNIT = 8


def column_keys(metrics: Sequence[Metric]) -> list[str]:
    """The label to put across the top, and those that follow it; none if most cells would be empty."""
    varying = varying_keys([metric.labels for metric in metrics])
    axis = metrics[0].axis
    for key in sorted(varying, key=lambda key: (key != axis, meaning_of(key).column)):
        columns = grouped(metrics, partial(_label, key=key))
        keys = [k for k in varying if all(len({_label(m, k) for m in c}) == 1 for c in columns.values())]
        rows = len({(m.name, *(m.labels.get(k) for k in varying if k not in keys)) for m in metrics})
        if (
            len(columns) <= _MOST_COLUMNS
            and rows < len(metrics)
            and rows * len(columns) <= 2.5 * len(metrics)
        ):
            return keys
    return []


def _label(metric: Metric, key: str) -> Label | None:
    return metric.labels.get(key)


def row_names(metrics: Sequence[Metric], across: Sequence[str], style: Style) -> list[str]:
    keys = [key for key in varying_keys([metric.labels for metric in metrics]) if key not in across]
    return [style.join([style.name(metric.name), style.labels(metric.labels, keys)]) for metric in metrics]


def shared_title(metrics: Sequence[Metric], style: Style, unit: str = "") -> str:
    """What is true of every figure: the unit, the direction, and labels that do not vary."""
    first = metrics[0]
    varying = varying_keys([metric.labels for metric in metrics])
    keys = [k for k, v in first.labels.items() if k not in varying and meaning_of(k).usual != v]
    unit = first.unit if len({metric.unit for metric in metrics}) == 1 else unit
    better = first.better if len({metric.better for metric in metrics}) == 1 else None
    labels = dict.fromkeys(style.caption(key, first.labels[key]) for key in keys)
    return style.join([*labels, style.unit_phrase(unit, better)])


def metric_tables(metrics: Sequence[Metric], style: Style) -> list[Table]:
    if not metrics:
        return []
    if len(sections := _sections(metrics)) > 1:
        return [table for section in sections for table in metric_tables(section, style)]
    if len(shapes := grouped(metrics, _shape).values()) > 1:
        return [table for shape in shapes for table in metric_tables(shape, style)]
    if len({_label(metric, "section") for metric in metrics}) > 1:
        return [names_across([_without_log(metric) for metric in metrics], style)]
    keys = varying_keys([metric.labels for metric in metrics])
    names = len({(metric.name, metric.unit) for metric in metrics})
    cases = len({tuple(metric.labels.get(key) for key in keys) for metric in metrics})
    is_full = len(metrics) * 2 > names * cases
    if names <= _FEW_NAMES and cases > max(names, 3) and is_full and not metrics[0].axis:
        return [names_across(metrics, style)]
    across = column_keys(metrics)
    if "log" in keys and "log" not in across:
        logs = grouped(metrics, partial(_label, key="log")).values()
        return [table for log in logs for table in metric_tables(log, style)]
    return [_names_down(metrics, across, style)]


def _sections(metrics: Sequence[Metric]) -> list[list[Metric]]:
    """Sections that each hold one log of the same few figures are rows of one table."""
    parts: dict[object, list[Metric]] = {}
    for section, members in grouped(metrics, partial(_label, key="section")).items():
        is_row = len(members) <= _FEW_NAMES and not varying_keys([metric.labels for metric in members])
        names = frozenset(metric.name for metric in members)
        parts.setdefault(names if is_row and section else section, []).extend(members)
    return list(parts.values())


def _without_log(metric: Metric) -> Metric:
    return replace(metric, labels={key: value for key, value in metric.labels.items() if key != "log"})


def _shape(metric: Metric) -> object:
    """Points of curves get tables of their own."""
    return metric.axis and (metric.axis, metric.unit)


def names_across(metrics: Sequence[Metric], style: Style, down: str | None = None) -> Table:
    """One row per case, or with `down` one per value of that label."""
    metrics = style.rescaled(metrics)
    keys = varying_keys([metric.labels for metric in metrics])
    row_keys = [down] if down else keys
    one_unit = len({metric.unit for metric in metrics}) == 1

    def column(metric: Metric) -> str:
        labels = style.labels(metric.labels, (key for key in keys if key not in row_keys))
        name = style.join([style.name(metric.name), labels])
        unit = "" if one_unit else unit_beside(metric, style)
        return f"{name} ({unit})" if unit else name

    rows = [(style.labels(metric.labels, row_keys) or style.say("overall"),) for metric in metrics]
    return _grid(metrics, [""], rows, column, style)


def unit_beside(metric: Metric, style: Style) -> str:
    """Empty where the name has said it, as with a count of tests."""
    words = re.findall(r"[a-z]{4,}", f"{metric.name} {style.figure_name(metric.name)}".lower())
    is_said = metric.unit.lower() in words
    return "" if is_said else style.stored(metric.unit)


def leading_columns(
    metrics: Sequence[Metric], across: Sequence[str], style: Style
) -> tuple[str, list[tuple[str, list[str]]]]:
    """A title, and with their heads the columns that say what each figure is."""
    names = row_names(metrics, across, style)
    units = [unit_beside(metric, style) for metric in metrics]
    counts = Counter(metric.unit for metric in metrics)
    usual, count = counts.most_common(1)[0]
    title = shared_title(metrics, style)
    if len(counts) == 1 or not any(units):
        return title, [("", names)]
    if len(usual) < _LONG_UNIT or count < 0.6 * len(metrics) or "" in counts:
        return title, [("", names), (style.say("unit"), units)]
    # A wide column that is all but constant would push the figures off a terminal.
    odd = ["" if metric.unit == usual else unit for metric, unit in zip(metrics, units)]
    title = shared_title(metrics, style, style.say("{unit} unless stated", unit=style.stored(usual)))
    return title, [("", [f"{name} ({unit})" if unit else name for name, unit in zip(names, odd)])]


def _names_down(metrics: Sequence[Metric], across: Sequence[str], style: Style) -> Table:
    by_name = grouped(style.rescaled(metrics), lambda metric: metric.name)
    metrics = [metric for same in by_name.values() for metric in same]
    title, leading = leading_columns(metrics, across, style)
    if len({metric.better for metric in metrics} - {None}) > 1:
        words = {"higher": style.say("higher"), "lower": style.say("lower"), None: ""}
        leading.append((style.say("best is"), [words[metric.better] for metric in metrics]))

    def column(metric: Metric) -> str:
        return style.labels(metric.labels, across) or (style.say("overall") if across else style.say("value"))

    header, columns = zip(*leading)
    table = _grid(metrics, header, list(zip(*columns)), column, style)
    shared, heads = short_heads(table.header[len(header) :])
    return replace(table, title=style.join([shared, title]), header=[*header, *heads])


def _grid(
    metrics: Sequence[Metric],
    header: Sequence[str],
    row_heads: Sequence[tuple[str, ...]],
    column: Callable[[Metric], str],
    style: Style,
) -> Table:
    columns = dict.fromkeys(map(column, metrics))
    rows: dict[tuple[str, ...], list[dict[str, str]]] = {}
    for metric, head, cell in zip(metrics, row_heads, style.cells(metrics)):
        lines = rows.setdefault(head, [{}])
        if column(metric) in lines[-1]:  # two labels that read alike must not hide a figure
            lines.append({})
        lines[-1][column(metric)] = cell
    body = [[*head, *(line.get(name, "") for name in columns)] for head in rows for line in rows[head]]
    return Table(shared_title(metrics, style), [*header, *columns], body, sample_notes(metrics, style))


def sample_notes(metrics: Sequence[Metric], style: Style) -> list[str]:
    notes = []
    if count := _sample_counts(metrics, "median"):
        notes.append(style.say("Median of {count} samples; ± is half their range.", count=count))
    if count := _sample_counts(metrics, "max"):
        notes.append(style.say("Worst cases are the largest of {count} samples.", count=count))
    return notes


def _sample_counts(metrics: Sequence[Metric], pool: Pool) -> str:
    counts = sorted({len(m.samples) for m in metrics if m.pool == pool and len(m.samples) > 1})
    return "-".join(map(str, dict.fromkeys(counts[:1] + counts[-1:])))
