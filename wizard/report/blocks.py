"""What a page is made of. The terminal, Markdown and HTML each draw the same blocks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Union

from wizard.model.results import Table
from wizard.values import field, frozen


@frozen
class Heading:
    text: str
    level: int = 2


@frozen
class Paragraph:
    text: str


@frozen
class LogPath:
    """Only for a terminal, which keeps it on one line: a path is of no use in pieces."""

    path: Path


@frozen
class Items:
    items: Sequence[str]
    warning: bool = False


@frozen
class Code:
    text: str
    language: str = "text"
    title: str = ""


@frozen
class Curves:
    title: str
    axis: str  # "size" is in bytes
    unit: str
    series: Mapping[str, Sequence[tuple[float, float]]]  # points in order of x
    marks: Sequence[tuple[float, str]] = ()  # cache levels


@frozen
class Histograms:
    title: str
    unit: str
    series: Mapping[str, Sequence[tuple[float, int]]]  # counts in order of bucket start
    overflow: Mapping[str, tuple[float, int]]  # by series: the limit, and the count at or past it
    maxima: Mapping[str, float] = field(default_factory=dict)  # by series, where they are known


@frozen
class Bars:
    """A picture of what a table beside it says, so a terminal leaves it out."""

    title: str
    unit: str
    rows: Sequence[str]
    series: Mapping[str, Sequence[tuple[float, float, float] | None]]  # value, least and most, by row
    texts: Mapping[float, str] = field(
        default_factory=dict
    )  # by value, with the digits that a table gives it

    @property
    def is_wide(self) -> bool:
        """Whether the values need a logarithmic axis."""
        values = [cell[0] for column in self.series.values() for cell in column if cell]
        return max(values) > 50 * min(values)

    @property
    def has_spread(self) -> bool:
        return any(cell and cell[1] < cell[2] for column in self.series.values() for cell in column)


@frozen
class Gain:
    name: str
    gain: float  # above 1 is better
    text: str  # as the table has it
    is_significant: bool


@frozen
class Gains:
    """How much better or worse than the baseline each figure is. A terminal leaves it out."""

    title: str
    rows: Sequence[Gain]


@frozen
class Stressed:
    """A table whose cells a written report sets in bold."""

    table: Table


@frozen
class Quote:
    """The author's own words. An empty line parts its paragraphs."""

    text: str


@frozen
class Drawing:
    """A chart that is already drawn, for HTML alone. All text in `svg` is escaped."""

    title: str
    svg: str


@frozen
class Folded:
    """What few readers want. A written report shows it on a click."""

    title: str
    tables: Sequence[Table | Code]


Chart = Union[Curves, Histograms, Bars, Gains]
CHARTS = (Curves, Histograms, Bars, Gains)
Block = Union[Heading, Paragraph, LogPath, Items, Code, Table, Chart, Stressed, Quote, Drawing, Folded]
