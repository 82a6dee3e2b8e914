"""A history as the JSON that scripts read."""

from __future__ import annotations

from typing import Any

from wizard.analysis.history import ChangePoint, Figure, History, Shift
from wizard.model.codec import to_json
from wizard.model.run import Run


def history_document(history: History) -> dict[str, Any]:
    runs = history.runs
    document = {
        "runs": [_run(run) for run in runs],
        "figures": [_figure(figure, len(runs)) for figure in history.figures],
        "changes": [
            _shift(figure, step, history) for point in history.change_points for figure, step in point.steps
        ],
        "suspicions": [
            {"kind": figure.suspicion.kind, **_shift(figure, figure.suspicion, history)}
            for figure in history.figures
            if figure.suspicion
        ],
        "change_points": [_change_point(point, history) for point in history.change_points],
        "findings": history.findings,
    }
    return {name: to_json(value) for name, value in document.items()}


def _run(run: Run) -> dict[str, Any]:
    header = run.header
    return {
        "id": header.id,
        "label": header.label,
        "note": header.note,
        "path": run.path,
        "created": header.created,
        "status": run.status,
        "imported": header.imported,
    }


def _identity(figure: Figure) -> dict[str, Any]:
    metric = figure.metric
    return {"suite": metric.suite, "name": metric.name, "labels": metric.labels, "unit": metric.unit}


def _figure(figure: Figure, run_count: int) -> dict[str, Any]:
    by_run = {point.run: point for point in figure.series.points}
    points = [by_run.get(index) for index in range(run_count)]
    return {
        **_identity(figure),
        "better": figure.metric.better,
        "values": [point and point.metric.value for point in points],
        "doubts": [point and point.doubt for point in points],
        "judged": figure.is_judged,
        "apart": figure.series.apart,
    }


def _place(previous: int, run: int, history: History) -> dict[str, str]:
    header = history.runs[run].header
    return {"run": header.label, "run_id": header.id, "previous_run_id": history.runs[previous].header.id}


def _shift(figure: Figure, shift: Shift, history: History) -> dict[str, Any]:
    return {
        **_identity(figure),
        **_place(*figure.runs_around(shift), history),
        "ratio": shift.ratio,
        "before": shift.before,
        "after": shift.after,
        "worse": figure.is_worse(shift),
    }


def _change_point(point: ChangePoint, history: History) -> dict[str, Any]:
    return {**_place(point.previous, point.run, history), **vars(point.leads)}
