"""The files that hold a Markdown report's charts, beside it and named after it."""

from __future__ import annotations

import os
import re
import zlib
from pathlib import Path
from urllib.parse import quote

from wizard.report.blocks import Chart
from wizard.report.charts import chart_svg
from wizard.report.style import Style
from wizard.store.files import write_whole
from wizard.text import MIB

_LARGEST = 4 * MIB


class ChartFiles:
    """Only a file that is still as benchwiz drew it is ever replaced or removed."""

    def __init__(self, report: Path, style: Style) -> None:
        self._report, self._style = report, style
        self._drawn: dict[Path, str] = {}
        self._number = 0

    def link_to(self, chart: Chart) -> str:
        path = self._next_path()
        while os.path.lexists(path) and not _is_ours(path):
            path = self._next_path()
        svg = chart_svg(chart, self._style, is_file=True) + "\n"
        self._drawn[path] = svg + _seal(svg.encode())
        return quote(os.fsencode(path.name))

    def write(self) -> list[Path]:
        """It also removes those left from an earlier report of this name."""
        for path, text in self._drawn.items():
            write_whole(path, text)
        named = re.compile(rf"{re.escape(self._report.stem)}-chart-\d+\.svg")
        for path in self._report.parent.glob("*.svg"):
            if named.fullmatch(path.name) and path not in self._drawn and _is_ours(path):
                path.unlink()
        return list(self._drawn)

    def _next_path(self) -> Path:
        self._number += 1
        return self._report.with_name(f"{self._report.stem}-chart-{self._number}.svg")


def _seal(drawing: bytes) -> str:
    return f"<!-- Drawn by benchwiz: {zlib.crc32(drawing):08x} -->\n"


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        content = file.read(_LARGEST)
    drawing = content[: -len(_seal(b""))]
    return content == drawing + _seal(drawing).encode()
