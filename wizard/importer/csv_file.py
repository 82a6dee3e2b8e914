"""Figures from a CSV of name, value and unit, for systems that no tool here runs on."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import get_args

from wizard.importer.csv_numbers import read_column, read_number
from wizard.importer.lines import UNREADABLE
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Metric
from wizard.model.step import Label
from wizard.text import MIB, printable
from wizard.units import Direction, direction_of, unit_named
from wizard.values import frozen, replace

LARGEST_CSV = 8 * MIB
SUITE = "csv"
_DELIMITERS = ",;\t|"
_TOP_LINES = 50
_HEADER_LINES = 12  # a spreadsheet keeps the line breaks in a cell
_COLUMNS = {
    "name": "name metric test benchmark 名称 测例 测试项",
    "value": "value result score 值 数值 结果",
    "unit": "unit units 单位",
    "better": "better",
    "suite": "suite",
    "verdict": "verdict",
    "": "note notes comment comments remark remarks description date samples min max 备注",
}
_MEANINGS = {word: meaning for meaning, words in _COLUMNS.items() for word in words.split()}
_NO_VALUE = ("", "-", "--", "n/a", "na", "#n/a", "nan", "null", "none")
_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean", "合计", "总计")
Row = tuple[int, list[str]]

_TOTAL_ROW = FindingKind(
    "total-row",
    "{file}: Line {line}, {name}, is left out as a total",
    "a unit would keep it",
    severity="note",
)
_MISSING_VALUE = FindingKind("missing-value", "{file}: Rows with no value are left out: line {lines}")
_NO_DIRECTION = FindingKind(
    "no-direction",
    "{file}: The unit {unit!r} does not tell whether higher or lower is better",
    "add a column called better",
)


@frozen
class Layout:
    delimiter: str
    columns: Sequence[str]  # name, value, unit, better, suite, a label's key, or "" to pass over
    top_lines: int  # those above the figures
    header: Sequence[str] = ()  # as written, since joined files repeat it


def find_layout(top: str, *, named_csv: bool) -> Layout | None:
    """By a header that has name and value, or else by rows that are all name, value and unit."""
    lines = re.split(r"\r\n?|\n", top.replace("\0", ""))[:_TOP_LINES]
    for start in range(len(lines)):
        for delimiter in _DELIMITERS if named_csv else _DELIMITERS[:-1]:
            cells, height = _record(lines[start : start + _HEADER_LINES], delimiter)
            keys = [_clean(cell).strip(f"{UNREADABLE}# ").lower() for cell in cells]
            columns = [_MEANINGS.get(key, key) for key in keys]
            # With a column called name, one called test is a label.
            columns = [key if it and key != it and it in keys else it for key, it in zip(keys, columns)]
            if "name" in columns and "value" in columns:
                return Layout(delimiter, columns, start + height, [_clean(cell).lower() for cell in cells])
    for delimiter in _DELIMITERS[:-1]:
        rows = [_cells(line, delimiter) for line in lines]
        fits = [len(row) >= 3 - named_csv and not any(row[3:]) and _is_figure_row(row) for row in rows]
        first = fits.index(True) if any(fits) else len(fits)
        others = [row for row, fit in zip(rows[:-1], fits) if any(row) and not fit]
        # Above the figures a title may stand, but no header of unknown meaning.
        titled = all(sum(map(bool, row)) <= 1 for row in rows[:first])
        if any(fits) and ((named_csv and titled) or (not others and delimiter != "\t")):
            return Layout(delimiter, ("name", "value", "unit"), first)
    return None


def _record(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The first record's cells, and how many lines it takes."""
    reader = csv.reader((line[:10_000] + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    cells = next(reader, [])
    if cells and cells[-1].endswith("\n") and reader.line_num == len(lines):  # a quote that is never closed
        return _cells(lines[0], delimiter), 1
    return cells, reader.line_num


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])


def _is_figure_row(row: list[str]) -> bool:
    is_number = [any(read_number(cell, mark) is not None for mark in ".,") for cell in row[:3]]
    return is_number[:2] == [False, True] and not any(is_number[2:]) and bool(row[0].strip())


def _clean(cell: str) -> str:
    text = " ".join(printable(cell).replace("\ufeff", "").split())
    return text[1:] if re.match(r"'[=+@-]", text) else text  # how a spreadsheet is told "this is text"


def read_csv(
    text: str, layout: Layout, file: str = "", sources: list[int] | None = None
) -> Iterator[Metric | Finding]:
    """Adds each figure's line to `sources`. Raises ValueError with the line and the cure."""
    if UNREADABLE in text:
        raise ValueError("it is not UTF-8 text; save it as CSV UTF-8")
    named = [column for column in layout.columns if column]
    if twice := next((column for column in named if named.count(column) > 1), None):
        raise ValueError(f"line {layout.top_lines}: two columns hold the {twice}; rename or remove one")
    records = [(line, dict(zip(layout.columns, row))) for line, row in _rows(text, layout)]
    empty = [
        line for line, record in records if record["value"].lower() in _NO_VALUE and not record.get("verdict")
    ]
    records = [(line, record) for line, record in records if record["value"].lower() not in _NO_VALUE]
    if len(records) > 1 and _is_total(records[-1][1], records[-2][1]):
        line, total = records.pop()
        yield _TOTAL_ROW(file=file, suite=SUITE, line=line, name=total["name"])
    if len({record.get("run") for _, record in records}) == 1:  # as in our own export of one run
        records = [(line, {**record, "run": ""}) for line, record in records]
    values = read_column([(line, record["value"]) for line, record in records], layout.delimiter)
    metrics = [_metric(line, record, value) for (line, record), value in zip(records, values)]
    if sources is not None:
        sources += (line for line, _ in records)
    yield from _with_axis(metrics)
    if empty:
        lines = ", ".join(map(str, empty[:5])) + (", ..." if len(empty) > 5 else "")
        yield _MISSING_VALUE(file=file, suite=SUITE, lines=lines)
    unknown = dict.fromkeys(metric.unit for metric in metrics if not metric.better)
    if unknown and "better" not in layout.columns:
        yield _NO_DIRECTION(file=file, suite=SUITE, unit=next(iter(unknown)))


def _is_total(last: dict[str, str], above: dict[str, str]) -> bool:
    return last["name"].lower() in _TOTALS and not last.get("unit") and bool(above.get("unit"))


def _rows(text: str, layout: Layout) -> Iterator[Row]:
    source = io.StringIO(text, newline=None)
    for _ in range(layout.top_lines):
        source.readline()
    reader = csv.reader(source, delimiter=layout.delimiter, skipinitialspace=True, strict=False)
    width = len(layout.columns)
    try:
        for raw in reader:
            line, row = reader.line_num + layout.top_lines, [_clean(cell) for cell in raw]
            if any(
                cell.count("\n") and layout.delimiter in cell for cell in raw[:width] if cell[-1:] == "\n"
            ):
                raise ValueError(f"line {line}: a quote is not closed")
            if any(row[width:]):
                raise ValueError(
                    f"line {line} has more cells than the {width} columns; put quotes around a cell "
                    f"that holds {layout.delimiter!r}"
                )
            is_remark = row[:1] and row[0].startswith("#") and not any(row[1:])
            if any(row) and not is_remark and [cell.lower() for cell in row] != layout.header:
                yield line, (row + [""] * width)[:width]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num + layout.top_lines}: {error}") from None


def _metric(line: int, record: dict[str, str], value: float) -> Metric:
    if not record["name"]:
        raise ValueError(f"line {line} has a value and no name; name every row")
    unit = unicodedata.normalize("NFKC", record.get("unit", "")).removesuffix(".")
    if read_number(unit) is not None:
        raise ValueError(f"line {line}: the unit is the number {unit}; write the value with a decimal point")
    unit = unit_named(unit)
    better = record.get("better", "").lower().removesuffix(" is better")
    stated = next((word for word in get_args(Direction) if word == better), None)
    if better and not stated:
        raise ValueError(f"line {line}: better is {better!r}; write higher or lower, or leave it empty")
    labels = {key: label_value(text) for key, text in record.items() if key not in _COLUMNS and text}
    suite = record.get("suite", "").lower() or SUITE
    return Metric(record["name"], value, unit, stated or direction_of(unit), labels, suite=suite)


def label_value(text: str) -> Label:
    """Only whole numbers become numbers: kernel 6.10 is not kernel 6.1."""
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,14}", text) else text


def _with_axis(metrics: Sequence[Metric]) -> Iterator[Metric]:
    """A numeric label that takes many values makes a sweep."""
    taken: dict[str, set[int]] = {}
    for metric in metrics:
        for key, value in metric.labels.items():
            if isinstance(value, int):
                taken.setdefault(key, set()).add(value)
    axis = max(taken, key=lambda key: len(taken[key]), default="")
    for metric in metrics:
        is_point = len(taken.get(axis, ())) >= 3 and isinstance(metric.labels.get(axis), int)
        yield replace(metric, axis=axis) if is_point else metric
