"""Draws a document as one HTML file that needs nothing else."""

from __future__ import annotations

import contextlib
import pickle
from itertools import zip_longest
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from wizard.model.results import Table
from wizard.report.blocks import CHARTS
from wizard.report.charts import chart_svg
from wizard.report.document import Document
from wizard.report.style import Style
from wizard.report.terminal_table import is_figures
from wizard.text import printable

_KEPT_IN = Path(__file__).with_name("__pycache__")


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """It only saves time, so a damaged file or a full or read-only disk stops no report."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


def html_text(document: Document) -> str:
    return printable(page_template().render(document=document)) + "\n"


def page_template() -> jinja2.Template:
    """Compiling it takes a slow board half a second, so it is kept beside Python's own compiled files."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("wizard.report"),
        bytecode_cache=_CompiledTemplates(str(_KEPT_IN)),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        kind=lambda block: type(block).__name__,
        figure_columns=_figure_columns,
        is_chart=lambda block: isinstance(block, CHARTS),
        chart_svg=chart_svg,
        rating=_rating,
    )
    return environment.get_template("page.html")


def _figure_columns(table: Table) -> list[int]:
    if table.is_text:
        return []
    columns = enumerate(zip_longest(*table.rows, fillvalue=""))
    return [index for index, column in columns if index and is_figures(column)]


def _rating(cell: str, style: Style) -> str:
    """The classes of a cell that holds a ratio. Only a change that is beyond doubt is made to stand out."""
    for rating, word in (("better", style.say("better")), ("worse", style.say("worse"))):
        if word in cell and any(character.isdigit() for character in cell):
            return f"{rating} unsure" if set(cell) & set("?~!*") else rating
    return ""
