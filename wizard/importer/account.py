"""An import's account of itself: which lines gave which figures, and which were not understood."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.importer.containers import Containers
from wizard.importer.lines import Line
from wizard.importer.looks import looks_like_result
from wizard.importer.reading import Reading
from wizard.importer.tracing import figure_key, restates
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Metric
from wizard.text import counted
from wizard.values import frozen

_MOST_LINES = 5_000  # of one file that are kept
_MOST_VALUES = 100_000
_SHOWN = 160

_NOT_UNDERSTOOD = FindingKind(
    "not-understood",
    '{file}: {lines} like results gave no figure, such as line {line}, "{text}"',
    "import --list shows them, and a CSV can add their figures",
    "A line has a rate, a score or a row of figures, and no parser made anything of it",
)


@frozen
class Unread:
    file: str
    line: int
    text: str


class Survey:
    """Follows one file for the lines that no log accounts for."""

    def __init__(self, containers: Containers) -> None:
        self.containers = containers
        self._waiting: dict[int, str] = {}  # by line number; a log may still claim them
        self._unread: dict[int, str] = {}
        self._values: set[str] = set()

    def notice(self, line: Line) -> None:
        if not looks_like_result(line.text) or self.containers.in_diagnostics:
            return
        # Such a row is no summary, even if its figure equals one that was read.
        if self.containers.in_unread_table and "|" in line.text:
            self._keep(self._unread, line.number, line.text)
        else:
            self._keep(self._waiting, line.number, line.text)

    def settle(self, reading: Reading) -> None:
        if len(reading.understood) < len(self._waiting):
            claimed = [number for number in reading.understood if number in self._waiting]
        else:
            claimed = [number for number in self._waiting if number in reading.understood]
        for number in claimed:
            del self._waiting[number]
        for number, text in reading.unread.items():
            self._keep(self._unread, number, text)
        if len(self._values) < _MOST_VALUES:
            self._values.update(figure_key(item.value) for item in reading.parsed if isinstance(item, Metric))

    def _keep(self, lines: dict[int, str], number: int, text: str) -> None:
        if len(lines) < _MOST_LINES:
            lines[number] = text

    def unread(self, file: str) -> list[Unread]:
        outside = {n: text for n, text in self._waiting.items() if not restates(text, self._values)}
        lines = sorted({**outside, **self._unread}.items())
        return [Unread(file, number, " ".join(text.split())[:_SHOWN]) for number, text in lines]


def unread_finding(lines: Sequence[Unread], file: str) -> Finding:
    count = counted(len(lines), "line")
    if len(lines) >= _MOST_LINES:
        count = f"At least {count}"
    return _NOT_UNDERSTOOD(file=file, lines=count, line=lines[0].line, text=lines[0].text[:80])
