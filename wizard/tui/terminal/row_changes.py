"""The fewest VT100 bytes that turn one row of cells into another."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from wizard.tui.terminal.grid import BLANK, Row, marks_blanks

ERASE_REST = "\x1b[K"
_SKIP_COST = 4  # of moving right, against writing unchanged cells again
_WORTH_ERASING = 12  # bytes of changes, below which erasing first cannot pay


class Change(NamedTuple):
    column: int  # where the cursor must be
    text: str  # it ends with the plain pen


def right(columns: int) -> str:
    if columns == 1:
        return "\x1b[C"
    return f"\x1b[{columns}C" if columns else ""


def row_change(old: Row, new: Row) -> Change:
    """Writes over the cells that differ, or erases from the first of them and writes the rest anew."""
    over = _written_over(old, new)
    if len(over.text) < _WORTH_ERASING or new[-2:] != [BLANK, BLANK]:
        return over
    erased = old[: over.column] + [BLANK] * (len(old) - over.column)
    if erased == old:
        return over
    anew = _written_over(erased, new, over.column)
    return min(over, Change(over.column, ERASE_REST + anew.text), key=lambda change: len(change.text))


def _written_over(old: Row, new: Row, start: int | None = None) -> Change:
    changed = [x for x, (was, wanted) in enumerate(zip(old, new)) if was != wanted]
    if start is None:
        start = changed[0] if new[changed[0]][0] else changed[0] - 1
    end = len(new)
    while end and new[end - 1] == BLANK:
        end -= 1
    # A cell or two past the end are cheaper to blank than to erase.
    erases_rest = bool(changed) and changed[-1] - max(end, start) >= len(ERASE_REST) - 1
    parts, pen, cursor = [], "", start
    for x in changed:
        if erases_rest and x >= end:
            break
        first = x if new[x][0] else x - 1
        if first - cursor > _SKIP_COST:
            parts.append(right(first - cursor))
            cursor = first
        after = x + 2 if x + 1 < end and not new[x + 1][0] else x + 1
        for character, wanted_pen in new[cursor:after]:
            if wanted_pen != pen and (character != " " or wanted_pen or marks_blanks(pen)):
                parts.append(_pen_change(pen, wanted_pen))
                pen = wanted_pen
            parts.append(character)
        cursor = after
    if pen:
        parts.append("\x1b[m")
    if erases_rest:
        parts.append(pass_over(new, cursor, max(cursor, end)) + ERASE_REST)
    return Change(start, "".join(parts))


def pass_over(row: Row, start: int, end: int) -> str:
    """Moves right with the plain pen, over cells that are already as wanted."""
    jump = right(end - start)
    if end - start < len(jump) and all(_is_plain(*cell) for cell in row[start:end]):
        return "".join(character for character, _ in row[start:end])
    return jump


def _is_plain(character: str, pen: str) -> bool:
    return not pen and len(character) == 1 and character.isascii()


@lru_cache(maxsize=256)
def _pen_change(pen: str, wanted: str) -> str:
    """Attributes can be added and a colour replaced, but only a reset takes any away."""
    if not (pen and wanted):
        return f"\x1b[{wanted}m"
    old, new = pen.split(";"), wanted.split(";")
    replaced = {code[0] for code in new if len(code) == 2}
    if all(code in new or (len(code) == 2 and code[0] in replaced) for code in old):
        return f"\x1b[{';'.join(code for code in new if code not in old) or wanted}m"
    return f"\x1b[0;{wanted}m"
