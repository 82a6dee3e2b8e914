"""Lays metrics out as a table, by whichever labels vary."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from wizard.model.results import Metric, Table
from wizard.report.style import Style, varying_keys

_COLUMN_LABELS = ("variant", "load", "log", "threads", "copies", "cpus")
_FEW_NAMES = 6
_MOST_COLUMNS = 16


def column_key(metrics: Sequence[Metric]) -> str | None:
    """The label to put across the top: one that most metrics have, and that fills most cells."""
    for key in sorted(varying_keys([metric.labels for metric in metrics]), key=_rank):
        having = [metric for metric in metrics if key in metric.labels]
        columns = len({metric.labels[key] for metric in having})
        rows = len({(m.name, *((k, v) for k, v in m.labels.items() if k != key)) for m in metrics})
        if 1 < columns <= _MOST_COLUMNS and len(having) * 2 > len(metrics) and rows * 5 < len(metrics) * 4:
            return key
    return None


def _rank(key: str) -> int:
    return _COLUMN_LABELS.index(key) if key in _COLUMN_LABELS else len(_COLUMN_LABELS)


def row_names(metrics: Sequence[Metric], across: str | None, style: Style) -> list[str]:
    keys = [key for key in varying_keys([metric.labels for metric in metrics]) if key != across]
    return [style.join([metric.name, style.labels(metric.labels, keys)]) for metric in metrics]


def shared_title(metrics: Sequence[Metric], style: Style) -> str:
    """What is true of every figure: the unit, the direction, and labels that do not vary."""
    first = metrics[0]
    varying = varying_keys([metric.labels for metric in metrics])
    usual = {"variant": "default", "load": "idle"}
    keys = [k for k, v in first.labels.items() if k not in varying and k != "log" and usual.get(k) != v]
    unit = first.unit if len({metric.unit for metric in metrics}) == 1 else ""
    better = first.better if len({metric.better for metric in metrics}) == 1 else None
    return style.join([style.labels(first.labels, keys), style.unit_phrase(unit, better)])


def metric_tables(metrics: Sequence[Metric], style: Style) -> list[Table]:
    if not metrics:
        return []
    across = column_key(metrics)
    if across:
        apart = [metric for metric in metrics if across not in metric.labels]
        if apart:
            having = [metric for metric in metrics if across in metric.labels]
            return [*metric_tables(having, style), *metric_tables(apart, style)]
    keys = varying_keys([metric.labels for metric in metrics])
    names = len({(metric.name, metric.unit) for metric in metrics})
    cases = len({tuple(metric.labels.get(key) for key in keys) for metric in metrics})
    if names <= _FEW_NAMES and cases > max(names, 3) and len(metrics) * 2 > names * cases:
        return [names_across(metrics, style)]
    return [_names_down(metrics, across, style)]


def names_across(metrics: Sequence[Metric], style: Style, down: str | None = None) -> Table:
    """One row per case, or with `down` one per value of that label."""
    keys = varying_keys([metric.labels for metric in metrics])
    row_keys = [down] if down else keys
    one_unit = len({metric.unit for metric in metrics}) == 1

    def column(metric: Metric) -> str:
        name = style.join([metric.name, style.labels(metric.labels, (k for k in keys if k not in row_keys))])
        return name if one_unit or not metric.unit else f"{name} ({metric.unit})"

    rows = [(style.labels(metric.labels, row_keys) or style.say("overall"),) for metric in metrics]
    return _grid(metrics, [""], rows, column, style)


def _names_down(metrics: Sequence[Metric], across: str | None, style: Style) -> Table:
    leading: list[tuple[str, Iterable[str]]] = [("", row_names(metrics, across, style))]
    if len({metric.unit for metric in metrics}) > 1:
        leading.append((style.say("unit"), [metric.unit for metric in metrics]))
    if len({metric.better for metric in metrics} - {None}) > 1:
        leading.append((style.say("better"), [style.say(metric.better or "") for metric in metrics]))

    def column(metric: Metric) -> str:
        return style.label(across, metric.labels[across]) if across else style.say("value")

    header, columns = zip(*leading)
    return _grid(metrics, header, list(zip(*columns)), column, style)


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
    return Table(shared_title(metrics, style), [*header, *columns], body, _notes(metrics, style))


def _notes(metrics: Sequence[Metric], style: Style) -> list[str]:
    notes = []
    for pool, sentence in (
        ("median", "Median of {count} samples; ± is half their range."),
        ("max", "Worst cases are the largest of {count} samples."),
    ):
        counts = {len(m.samples) for m in metrics if m.pool == pool and len(m.samples) > 1}
        if counts:
            span = "-".join(map(str, sorted({min(counts), max(counts)})))
            notes.append(style.say(sentence, count=span))
    return notes
