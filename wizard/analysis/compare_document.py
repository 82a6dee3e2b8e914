"""A comparison as the JSON that scripts read."""

from __future__ import annotations

from typing import Any

from wizard.analysis.compare import Comparison, Row
from wizard.analysis.compare_gate import Gate
from wizard.analysis.compare_sides import runs_in
from wizard.model.codec import to_json
from wizard.model.formats import JSON_FORMAT
from wizard.model.run import Run


def comparison_document(comparison: Comparison) -> dict[str, Any]:
    document = {
        "format": JSON_FORMAT,
        "runs": [_run(run) for run in comparison.runs],
        "by": comparison.by,
        "sides": [side.name for side in comparison.sides],
        "differences": comparison.differences,
        "run_differences": comparison.run_differences,
        "unknown": comparison.unknowns,
        "rows": [_row(row) for row in comparison.rows],
        "geometric_means": [
            {
                "suite": mean.suite,
                "labels": dict(mean.panel),
                "gains": mean.gains,
                "counts": mean.counts,
                "of_worst_cases": mean.of_worst_cases,
            }
            for mean in comparison.means
        ],
        "verdict_changes": comparison.verdict_changes,
        "findings": comparison.findings,
    }
    return {name: to_json(value) for name, value in document.items()}


def _run(run: Run) -> dict[str, Any]:
    members = [member.header.id for member in runs_in(run)]
    header = run.header
    return {"id": header.id, "label": header.label, "note": header.note, "path": run.path, "members": members}


def _row(row: Row) -> dict[str, Any]:
    return {
        "suite": row.suite,
        "name": row.name,
        "labels": row.labels,
        "unit": row.unit,
        "better": row.better,
        "baseline": row.baseline,
        "values": [cell and cell.metric.value for cell in row.cells],
        "ratios": [cell and cell.ratio for cell in row.cells],
        "gains": [cell and cell.gain for cell in row.cells],
        "significant": [cell and cell.significant for cell in row.cells],
        "p_values": [cell and cell.p_value for cell in row.cells],
        "not_comparable": [cell and cell.not_comparable for cell in row.cells],
        "intervals": [cell and cell.interval for cell in row.cells],
        "more_repeats": [cell and cell.more_repeats for cell in row.cells],
        "disturbed": [cell and cell.metric.disturbed for cell in row.cells],
    }


def gate_document(gate: Gate) -> dict[str, Any]:
    figures = [
        {
            "suite": each.row.suite,
            "name": each.row.name,
            "labels": each.row.labels,
            "side": each.side,
            "state": each.state,
            "basis": each.basis,
            "doubtful": each.doubtful,
            "p_value": each.p_value,
            "more_repeats": each.more_repeats,
        }
        for each in gate.judgements
    ]
    return {"percent": gate.percent, "passed": gate.passed, "figures": figures}
