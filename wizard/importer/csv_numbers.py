"""Numbers as spreadsheets write them. Where a column could be read two ways, it is refused."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence

_EXPONENT = r"(?:[eE][+-]?\d{1,3})?"
_WRITTEN = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group} '’_]\d{{3}})+|\d+|(?=[{mark}]\d))(?:[{mark}]\d*)?{_EXPONENT}",
        re.ASCII,
    )
    for mark, group in ((".", ","), (",", "."))
}


def read_number(text: str, mark: str = ".") -> float | None:
    text = re.sub(r"\s", " ", unicodedata.normalize("NFKC", text).strip()).replace("−", "-").removeprefix("'")
    if len(text) > 40 or not _WRITTEN[mark].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(",", "."))
    return value if math.isfinite(value) else None


def read_column(cells: Sequence[tuple[int, str]], delimiter: str) -> list[float]:
    """`cells` are line numbers with text. Raises ValueError with the line, the value and the cure."""
    readings = {mark: [read_number(text, mark) for _, text in cells] for mark in ".,"}
    for (line, text), point, comma in zip(cells, readings["."], readings[","]):
        if point is None and comma is None:
            raise ValueError(f"line {line}: {text[:40]!r} is not a number; correct it, or leave it empty")
    possible = [
        [value for value in found if value is not None] for found in readings.values() if None not in found
    ]
    if not possible:
        line, text = cells[readings["."].index(None)]
        raise ValueError(f"line {line}: {text!r} has a decimal comma and others a point; write all alike")
    for (line, text), one, other in zip(cells, possible[0], possible[-1]):
        # Only where commas are the decimal mark do semicolons part the cells, and points the thousands.
        if one != other and ("," in text or delimiter == ";"):
            raise ValueError(
                f"line {line}: {text!r} could be {one:.15g} or {other:.15g}; write numbers without "
                "thousands separators, and with a decimal point in a file with commas between cells"
            )
    return possible[0]
