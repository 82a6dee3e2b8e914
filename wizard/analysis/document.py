"""A run as the JSON that scripts read."""

from __future__ import annotations

from typing import Any

from wizard.model.codec import to_json
from wizard.model.formats import JSON_FORMAT
from wizard.model.results import Result
from wizard.model.run import Run
from wizard.model.sweep import swept


def run_document(run: Run) -> dict[str, Any]:
    header = run.header
    document = {
        "format": JSON_FORMAT,
        "id": header.id,
        "label": header.label,
        "note": header.note,
        "rerun_of": header.rerun_of,
        "path": run.path,
        "status": run.status,
        "reason": run.reason,
        "pid": run.pid,
        "created": header.created,
        "seconds": round(run.seconds, 1),
        "version": header.version,
        "imported": header.imported,
        "files": header.files,
        "machine": header.machine,
        "boots": run.boots,
        "suites": header.suites,
        "answers": header.answers,
        "budget": header.budget,
        "builds": header.builds,
        "steps": [_step(step) for step in run.steps],
        "superseded": [
            {**_step(step), "metrics": step.metrics, "verdicts": step.verdicts} for step in run.superseded
        ],
        "metrics": run.metrics,
        "verdicts": run.verdicts,
        "findings": run.findings,
        "tables": run.tables,
    }
    if swept(header.answers):
        from wizard.analysis.sweeps import sweeps_document  # the statistics are slow to load

        document["sweeps"] = sweeps_document(run)
    return {name: to_json(value) for name, value in document.items()}


def _step(step: Result) -> dict[str, Any]:
    listed_apart = ("metrics", "verdicts", "cell", "still", "window")
    return {name: value for name, value in vars(step).items() if name not in listed_apart}
