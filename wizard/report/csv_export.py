"""Results as one long CSV: a row per figure or verdict, a column per label."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from wizard.analysis.compare_sides import run_names
from wizard.model.run import Run
from wizard.model.step import Labels
from wizard.report.terminal_text import one_line

_BEFORE = ("run", "suite", "name")
_AFTER = ("value", "unit", "better", "min", "max", "samples", "verdict", "note")


def csv_text(runs: Sequence[Run]) -> str:
    rows: list[dict[str, object]] = []
    for run, name in zip(runs, run_names(runs)):
        for metric in run.metrics:
            samples = metric.samples or [metric.value]
            note = metric.not_comparable or ("a lower bound" if metric.at_least else "")
            after = (
                metric.value,
                metric.unit,
                metric.better,
                min(samples),
                max(samples),
                len(samples),
                "",
                note,
            )
            rows.append(_row((name, metric.suite, metric.name), metric.labels, after))
        for test in run.verdicts:
            rows.append(
                _row((name, test.suite, test.name), test.labels, (*[""] * 6, test.verdict, test.note))
            )
    labels = dict.fromkeys(key for row in rows for key in row if key not in _BEFORE + _AFTER)
    columns = [*_BEFORE, *labels, *_AFTER]
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    writer.writerows([_as_text(row.get(column)) for column in columns] for row in rows)
    text = buffer.getvalue()
    # Without the mark, Excel takes UTF-8 for the local code page.
    return text if text.isascii() else "\ufeff" + text


def _row(before: Sequence[object], labels: Labels, after: Sequence[object]) -> dict[str, object]:
    named = {f"label {key}" if key in _BEFORE + _AFTER else key: value for key, value in labels.items()}
    return {**dict(zip(_BEFORE, before)), **named, **dict(zip(_AFTER, after))}


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
