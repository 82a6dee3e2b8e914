"""Writes a report of one or more runs. The file's extension chooses the format."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wizard.analysis.document import run_document
from wizard.model.errors import BadInput
from wizard.model.formats import JSON_FORMAT
from wizard.model.run import Run
from wizard.report.document import choose_comparison, make_document
from wizard.report.style import Style
from wizard.report.wording import LANGUAGES
from wizard.store.files import write_whole
from wizard.store.runs import HEADER

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison

FORMATS = {
    ".md": "Markdown, ready to publish",
    ".html": "one web page with charts",
    ".csv": "a row per figure, for spreadsheets",
    ".json": "everything, for scripts",
    ".xml": "JUnit, for CI",
}
_ALSO = {".markdown": ".md", ".htm": ".html"}


def report_format(path: Path) -> str:
    extension = _ALSO.get(path.suffix.lower(), path.suffix.lower())
    if extension not in FORMATS:
        raise BadInput(f"the name {path.name!r} tells no format; end it in one of {', '.join(FORMATS)}")
    if path.name == HEADER and (path.parent / "logs").is_dir():
        raise BadInput(f"{path} is part of a run; choose another name")
    return extension


def write_report(
    runs: Sequence[Run],
    path: Path,
    *,
    language: str = "en",
    anonymous: bool = False,
    by: str | None = None,
    brief: bool = False,
    title: str = "",
) -> None:
    """The first run is the baseline. `brief` leaves out the figures that are only details."""
    extension = report_format(path)
    if language not in LANGUAGES:
        raise BadInput(f"there is no language {language!r}; choose {' or '.join(LANGUAGES)}")
    if anonymous:
        from wizard.report.anonymous import anonymise

        runs = anonymise(runs)
    text = _report_text(runs, extension, Style(not brief, True, language), by, title)
    try:
        write_whole(path, text)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None


def _report_text(runs: Sequence[Run], extension: str, style: Style, by: str | None, title: str) -> str:
    """Only the chosen format's writer is loaded."""
    if extension == ".csv":
        from wizard.report.csv_export import csv_text

        return csv_text(runs)
    if extension == ".xml":
        from wizard.report.junit import junit_text

        return junit_text(runs)
    comparison = choose_comparison(runs, by)
    if extension == ".json":
        return json.dumps(_json_document(runs, comparison), indent=1) + "\n"
    document = make_document(runs, comparison, style, title)
    if extension == ".md":
        from wizard.report.markdown import markdown_text

        return markdown_text(document)
    from wizard.report.html import html_text

    return html_text(document)


def _json_document(runs: Sequence[Run], comparison: Comparison | None) -> dict[str, Any]:
    from wizard.analysis.compare_document import comparison_document

    documents = [run_document(run) for run in runs]
    document = documents[0] if len(runs) == 1 else {"format": JSON_FORMAT, "runs": documents}
    return {**document, "comparison": comparison and comparison_document(comparison)}
