"""The fewest VT100 bytes that turn the cells that were sent into the cells that are wanted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from wizard.tui.terminal.grid import BLANK, Row
from wizard.tui.terminal.row_changes import ERASE_REST, Change, pass_over, row_change

# Also undoes what line noise or a kernel message may have set: pen and scroll region.
CLEAR = "\x1b[m\x1b[r\x1b[H\x1b[2J"
_ERASE_BELOW, _ERASE_ABOVE = "\x1b[J", "\x1b[1J"
_NEW_PAGE_ROWS = 6  # so many changed rows may be cheaper to erase at once


def frame(sent: Sequence[Row] | None, wanted: Sequence[Row]) -> str:
    """`sent` is None where the screen's content is unknown."""
    if sent is None:
        return CLEAR + _joined(_changes(_blank(wanted), wanted), wanted, last_written=0)
    changes = _changes(sent, wanted)
    ways = [_joined(changes, wanted, last_written=None)]
    if scroll := _scroll(sent, wanted):
        ways.append(scroll[0] + _joined(_changes(scroll[1], wanted), wanted, last_written=None))
    elif sum(ERASE_REST in change.text for change in changes.values()) >= _NEW_PAGE_ROWS:
        ways += _erasing_first(changes, wanted)
    return min(ways, key=len)


def _blank(like: Sequence[Row]) -> list[Row]:
    return [[BLANK] * len(row) for row in like]


def _changes(sent: Sequence[Row], wanted: Sequence[Row]) -> dict[int, Change]:
    """By row."""
    changes = {}
    for y, (old, new) in enumerate(zip(sent, wanted)):
        if y == len(wanted) - 1:
            old, new = old[:-1], new[:-1]  # writing the very last cell scrolls some terminals
        if old != new:
            changes[y] = row_change(old, new)
    return changes


def _joined(changes: Mapping[int, Change], wanted: Sequence[Row], last_written: int | None) -> str:
    """A frame never trusts the cursor until it has placed it: a kernel message may have moved it."""
    parts = []
    for y, (x, text) in changes.items():
        move = _move(y, x)
        if last_written is not None:
            move = min(move, "\r" + "\n" * (y - last_written) + pass_over(wanted[y], 0, x), key=len)
        parts += [move, text]
        last_written = y
    return "".join(parts)


def _erasing_first(changes: Mapping[int, Change], wanted: Sequence[Row]) -> list[str]:
    """Two frames: one erases from the best row down, and one from the best row up."""
    anew, rows = _changes(_blank(wanted), wanted), range(len(wanted))

    def cost(change: Change | None) -> int:
        return len(change.text) + len("\r\n") + min(change.column, 5) if change else 0

    def mixed(erased: range, part: range) -> dict[int, Change]:
        found = ((y, (anew if y in erased else changes).get(y)) for y in part)
        return {y: change for y, change in found if change}

    savings = [cost(changes.get(y)) - cost(anew.get(y)) for y in rows]
    top = max(rows, key=lambda y: sum(savings[y:]))
    bottom = max(rows[1:], key=lambda y: sum(savings[:y]))
    erased = {**mixed(rows[top:], rows[:top]), top: Change(0, _ERASE_BELOW)}
    below = _joined(erased, wanted, None) + _joined(mixed(rows[top:], rows[top:]), wanted, top)
    # Erasing upwards stops at the cursor, so that stands at the end of the last row to go.
    above = _move(bottom - 1, len(wanted[0]) - 1) + _ERASE_ABOVE
    return [below, above + _joined(mixed(rows[:bottom], rows), wanted, None)]


def _move(y: int, x: int) -> str:
    if x:
        return f"\x1b[{y + 1};{x + 1}H"
    return f"\x1b[{y + 1}H" if y else "\x1b[H"


def _scroll(sent: Sequence[Row], wanted: Sequence[Row]) -> tuple[str, list[Row]] | None:
    """Scrolls the region where most rows have moved by one distance; gives the screen after that."""
    changed = [y for y, row in enumerate(wanted) if row != sent[y]]
    if len(changed) < 3:
        return None
    blank = [BLANK] * len(wanted[0])
    was_at = {tuple(sent[y]): y for y in changed if sent[y] != blank}
    moves = [(y, was_at[row] - y) for y in changed if (row := tuple(wanted[y])) in was_at]
    if not moves:
        return None
    up = Counter(distance for _, distance in moves).most_common(1)[0][0]
    ends = [end for y, distance in moves if distance == up for end in (y, y + up)]
    top, bottom = min(ends), max(ends)
    # A row beside the region that differs only in its highlight has moved along with it.
    while top > 0 and _alike(wanted[top - 1 - min(up, 0)], sent[top - 1 + max(up, 0)]):
        top -= 1
    while bottom < len(sent) - 1 and _alike(wanted[bottom + 1 - max(up, 0)], sent[bottom + 1 + min(up, 0)]):
        bottom += 1
    rows = list(sent)
    region = rows[top : bottom + 1]
    if up > 0:
        rows[top : bottom + 1] = region[up:] + [blank] * up
        steps = _move(bottom, 0) + "\n" * up
    else:
        rows[top : bottom + 1] = [blank] * -up + region[:up]
        steps = _move(top, 0) + "\x1bM" * -up
    return f"\x1b[{top + 1};{bottom + 1}r{steps}\x1b[r", rows


def _alike(one: Row, other: Row) -> bool:
    same = [a[0] == b[0] for a, b in zip(one, other) if a[0] != " " or b[0] != " "]
    return bool(same) and sum(same) >= 0.7 * len(same)
