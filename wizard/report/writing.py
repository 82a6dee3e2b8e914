"""Writes a report of one or more runs. The file's extension chooses the format."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wizard.analysis.compare_sides import run_names
from wizard.model.errors import BadInput
from wizard.model.formats import JSON_FORMAT
from wizard.model.run import Run
from wizard.report.choosing import choose_comparison, with_only
from wizard.report.options import LONGEST_NOTE, SECTIONS, Contents, TableOptions, sections_named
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
USUAL_FORMATS = (".md", ".html")
_ALSO = {".markdown": ".md", ".htm": ".html"}
_MOST_WORDS, _LONGEST_WORD = 3, 20  # in a default name


def report_format(path: Path) -> str:
    extension = _ALSO.get(path.suffix.lower(), path.suffix.lower())
    if extension not in FORMATS:
        raise BadInput(f"the name {path.name!r} tells no format; end it in one of {', '.join(FORMATS)}")
    if path.name == HEADER and (path.parent / "logs").is_dir():
        raise BadInput(f"{path} is part of a run; choose another name")
    return extension


def default_stem(runs: Sequence[Run], language: str) -> str:
    """A file's name without its extension, such as report-stock-vs-tuned-en."""
    words = [re.sub(r"\W+", "-", name)[:_LONGEST_WORD].strip("-") or "run" for name in run_names(runs)]
    if len(words) > _MOST_WORDS:
        words[1:] = [f"{len(words) - 1}-more"]
    return f"report-{'-vs-'.join(words)}-{language}"


def write_report(
    runs: Sequence[Run],
    path: Path,
    *,
    language: str = "en",
    anonymous: bool = False,
    title: str = "",
    note: str = "",
    sections: Sequence[str] = SECTIONS,
    brief: bool = False,
    by: str | None = None,
    baseline: str | None = None,
    only: Sequence[str] = (),
    ratios: bool = False,
    details: bool = False,
    across_versions: bool = False,
    more_tables: Sequence[TableOptions] = (),
) -> list[Path]:
    """Gives the files of charts that it wrote beside `path`. The first run is the baseline."""
    extension = report_format(path)
    if language not in LANGUAGES:
        raise BadInput(f"there is no language {language!r}; choose {' or '.join(LANGUAGES)}")
    if len(note) > LONGEST_NOTE:
        raise BadInput(f"the note is too long; it may have {LONGEST_NOTE:,} characters")
    if brief and details:
        raise BadInput("--brief and --details ask for opposite things; give one of them")
    if only:
        runs = with_only(runs, only)
    if anonymous:
        from wizard.report.anonymous import anonymise

        runs = anonymise(runs)
    table = TableOptions(by, baseline, only, ratios, details, across_versions)
    contents = Contents(title, note, sections_named(sections), brief, table, more_tables)
    try:
        if extension == ".md":
            return _write_markdown(runs, path, contents, language)
        write_whole(path, _report_text(runs, extension, contents, language))
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or path}: {error.strerror}") from None
    return []


def _write_markdown(runs: Sequence[Run], path: Path, contents: Contents, language: str) -> list[Path]:
    from wizard.report.chart_files import ChartFiles
    from wizard.report.document import make_document
    from wizard.report.markdown import markdown_text

    document = make_document(runs, contents, language)
    charts = ChartFiles(path, document.style)
    write_whole(path, markdown_text(document, charts.link_to))
    return charts.write()


def _report_text(runs: Sequence[Run], extension: str, contents: Contents, language: str) -> str:
    """Only the chosen format's writer is loaded."""
    if extension == ".csv":
        from wizard.report.csv_export import csv_text

        return csv_text(runs)
    if extension == ".xml":
        from wizard.report.junit import junit_text

        return junit_text(runs)
    if extension == ".json":
        return json.dumps(_json_document(runs, choose_comparison(runs, contents.table)), indent=1) + "\n"
    from wizard.report.document import make_document
    from wizard.report.html import html_text

    return html_text(make_document(runs, contents, language))


def _json_document(runs: Sequence[Run], comparison: Comparison | None) -> dict[str, Any]:
    from wizard.analysis.compare_document import comparison_document
    from wizard.analysis.document import run_document

    documents = [run_document(run) for run in runs]
    document = documents[0] if len(runs) == 1 else {"format": JSON_FORMAT, "runs": documents}
    return {**document, "comparison": comparison and comparison_document(comparison)}
