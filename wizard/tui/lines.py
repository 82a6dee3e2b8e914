"""What pages draw: lines of text in named styles. Text is never read as markup."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from rich.cells import cell_len, chop_cells, set_cell_size

from wizard.report.terminal_text import cells, one_line
from wizard.text import printable

# layout.PENS says how each looks.
Colour = Literal["cyan", "yellow", "green", "magenta", "blue", "red"]  # of a chart's series, in turn
COLOURS: Sequence[Colour] = get_args(Colour)
StyleName = Literal[
    "", "strong", "muted", "accent", "good", "warn", "bad", "cursor", "key", "brand", "rule", Colour
]


class Span(NamedTuple):
    text: str
    style: StyleName = ""
    key: str = ""  # that a click on it presses


Line = Sequence[Span]


def line(*parts: str | Span) -> list[Span]:
    return [Span(part) if isinstance(part, str) else part for part in parts]


def width_of(spans: Line) -> int:
    return sum(cells(span.text) for span in spans)


def crop(text: str, width: int) -> str:
    text = one_line(text)
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 3) + "..." if width > 3 else ""


def cut(spans: Line, width: int) -> list[Span]:
    """What fits of them, with nothing that could steer a terminal."""
    kept = []
    for span in spans:
        text = one_line(span.text)
        size = cells(text)
        if size > width:
            text, size = set_cell_size(text, width), width
        if text:
            kept.append(span if text is span.text else span._replace(text=text))
        width -= size
    return kept


def span_at(spans: Line, column: int) -> Span:
    for span in spans:
        column -= cells(span.text)
        if column < 0:
            return span
    return Span("")


def spread(left: Line, right: Line, width: int) -> list[Span]:
    """One line with `right` against the right edge."""
    return [*left, Span(" " * max(1, width - width_of(left) - width_of(right))), *right]


def wrap(
    text: str, width: int, style: StyleName = "", most: int | None = None, indent: str = ""
) -> list[Line]:
    """Breaks at spaces; `indent` goes before all lines but the first. Past `most` lines it is cropped."""
    texts = wrapped(text, width - len(indent), most)
    return [[Span((indent if index else "") + text, style)] for index, text in enumerate(texts)]


def wrapped(text: str, width: int, most: int | None = None) -> list[str]:
    room = max(8, width)
    texts = list(_broken(text, room))
    if most is not None and len(texts) > most:
        texts[max(0, most - 1) :] = [crop(" ".join(texts[most - 1 :]), room)][:most]
    return texts


@lru_cache(maxsize=256)  # a list wraps the same texts at every move
def _broken(text: str, room: int) -> Sequence[str]:
    texts: list[str] = []
    for paragraph in printable(text).expandtabs().split("\n") if text else ():
        texts.append("")
        for word in paragraph.split():
            for piece in [word] if cells(word) <= room else chop_cells(word, room):
                if texts[-1] and cells(texts[-1]) + 1 + cells(piece) > room:
                    texts.append("")
                texts[-1] += f" {piece}" if texts[-1] else piece
    return texts
