"""Draws a document as Markdown. Users' text is escaped, so it can never become markup."""

from __future__ import annotations

import html
import re
from collections.abc import Callable
from itertools import zip_longest

from wizard.model.results import Table
from wizard.report.blocks import (
    CHARTS,
    Block,
    Chart,
    Code,
    Folded,
    Heading,
    Items,
    Paragraph,
    Quote,
    Stressed,
)
from wizard.report.document import Document
from wizard.report.terminal_table import is_figures
from wizard.report.terminal_text import cells, one_line, pad
from wizard.text import printable

_INLINE = re.compile(
    r"[\\`\[\]|$]|#(?=\s*$)|(?<=\w):(?=//)|(?<=\bwww)\."
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is no emphasis, and names are full of them
    r"|(?<! )[*~]|[*~](?! |$)"  # nor is a mark that stands by itself
)
_STARTS_A_TAG = re.compile(r"<(?=[^\s=\d])|<(?=\S*@)")
_STARTS_AN_ENTITY = re.compile(r"&(?=#?\w+;)")
_LINE_START = re.compile(r"^(?:[#+=>-]|\d+[.)](?=\s|$))")
_WIDEST_PADDING = 40
_INDENT = "\N{BULLET} "


def markdown_text(document: Document, link_to: Callable[[Chart], str]) -> str:
    """`link_to` gives the address of a chart's file."""
    parts = [f"# {_escape(document.title)}"]
    previous: Block | None = None
    for block in document.blocks:
        if isinstance(block, CHARTS):
            parts.append(f"![{_escape(block.title)}]({link_to(block)})")
        elif isinstance(block, Items) and isinstance(previous, Items):
            parts[-1] += f"\n{_draw(block)}"  # or the two would be drawn as one list with gaps
        else:
            parts.append(_draw(block))
        previous = block
    return "\n\n".join(filter(None, parts)) + "\n"


def _escape(text: str) -> str:
    escaped = _INLINE.sub(r"\\\g<0>", one_line(text).strip())
    return _STARTS_A_TAG.sub("&lt;", _STARTS_AN_ENTITY.sub("&amp;", escaped))


def _paragraph(text: str) -> str:
    return _LINE_START.sub(lambda start: f"{start[0][:-1]}\\{start[0][-1]}", _escape(text))


def _draw(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escape(block.text)}"
    if isinstance(block, Paragraph):
        return _paragraph(block.text)
    if isinstance(block, Quote):
        return "\n".join(f"> {_paragraph(line)}".rstrip() for line in block.text.splitlines())
    if isinstance(block, Items):
        return "\n".join(f"- {_paragraph(item)}" for item in block.items)
    if isinstance(block, Code):
        return "\n\n".join(filter(None, [_paragraph(block.title), _fenced(block.text, block.language)]))
    if isinstance(block, Table):
        return _captioned(block, _escape)
    if isinstance(block, Stressed):
        return _captioned(block.table, _bold)
    if isinstance(block, Folded):
        summary = f"<details>\n<summary>{html.escape(one_line(block.title), quote=False)}</summary>"
        return "\n\n".join([summary, *map(_draw, block.tables), "</details>"])
    return ""


def _bold(text: str) -> str:
    escaped = _escape(text)
    if escaped.endswith((" *", " ~")):  # no longer by itself
        escaped = f"{escaped[:-1]}\\{escaped[-1]}"
    return f"**{escaped}**" if escaped not in ("", "-") else escaped


def _captioned(table: Table, write_value: Callable[[str], str]) -> str:
    parts = [_bold(table.title), _table(table, write_value), _paragraph(" ".join(table.notes))]
    return "\n\n".join(filter(None, parts))


def _fenced(text: str, language: str) -> str:
    text = printable(text)
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _table(table: Table, write_value: Callable[[str], str]) -> str:
    columns = []
    for index, column in enumerate(zip_longest(table.header, *table.rows, fillvalue="")):
        right = index > 0 and not table.is_text and is_figures(column[1:])
        escaped = [_escape(column[0]), *map(write_value if index else _escape, column[1:])]
        if index == 0:  # a row may stand indented under the name of its group
            escaped = [_INDENT * cell.startswith("  ") + text for cell, text in zip(column, escaped)]
        width = min(max(3, *map(cells, escaped)), _WIDEST_PADDING)
        head, *body = (pad(cell, width, right=right) for cell in escaped)
        columns.append([head, "-" * (width - 1) + ("-", ":")[right], *body])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns))
