"""The fewest VT100 bytes that turn the cells that were sent into the cells that are wanted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wizard.tui.terminal.grid import BLANK, Row, marks_blanks

# Also undoes what line noise or a kernel message may have set: pen and scroll region.
CLEAR = "\x1b[m\x1b[r\x1b[H\x1b[2J"
_SKIP_COST = 4  # of moving right, against writing unchanged cells again


def frame(sent: Sequence[Row] | None, wanted: Sequence[Row]) -> str:
    """`sent` is None where the screen's content is unknown."""
    if sent is None:
        return CLEAR + _patch([[BLANK] * len(row) for row in wanted], wanted)
    plain = _patch(sent, wanted)
    scroll = _scroll(sent, wanted)
    return min(plain, scroll[0] + _patch(scroll[1], wanted), key=len) if scroll else plain


def _patch(sent: Sequence[Row], wanted: Sequence[Row]) -> str:
    parts = []
    last_written = None  # a frame never trusts the cursor: a kernel message may have moved it
    for y, (old, new) in enumerate(zip(sent, wanted)):
        if y == len(wanted) - 1:
            old, new = old[:-1], new[:-1]  # writing the very last cell scrolls some terminals
        if old == new:
            continue
        x, changes = _row_changes(old, new)
        if last_written == y - 1:
            parts.append(min(_move(y, x) + changes, "\r\n" + _right(x) + changes, key=len))
        else:
            parts.append(_move(y, x) + changes)
        if len(changes) > 20:
            x, text = _row_changes([BLANK] * len(new), new)
            start = "\r\n" if last_written == y - 1 else _move(y, 0)
            parts[-1] = min(parts[-1], f"{start}\x1b[K{_right(x)}{text}", key=len)
        last_written = y
    return "".join(parts)


def _move(y: int, x: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H" if x else f"\x1b[{y + 1}H"


def _right(columns: int) -> str:
    return f"\x1b[{columns}C" if columns else ""


def _row_changes(old: Row, new: Row) -> tuple[int, str]:
    """The first column to write at, and what to send from there. It ends with the plain pen."""
    end = len(new)
    while end and new[end - 1] == BLANK:
        end -= 1
    changed = [x for x in range(end) if old[x] != new[x]]
    stale = next((x for x in range(end, len(old)) if old[x] != BLANK), None)
    start = changed[0] if changed else stale or 0
    if start and not new[start][0]:
        start -= 1
    parts, pen, cursor = [], "", start
    for x in changed:
        first = x if new[x][0] else x - 1
        if first - cursor > _SKIP_COST:
            parts.append(_right(first - cursor))
            cursor = first
        after = x + 2 if x + 1 < end and not new[x + 1][0] else x + 1
        for character, wanted_pen in new[cursor:after]:
            if wanted_pen != pen and (character != " " or wanted_pen or marks_blanks(pen)):
                parts.append(f"\x1b[{'0;' if pen and wanted_pen else ''}{wanted_pen}m")
                pen = wanted_pen
            parts.append(character)
        cursor = after
    if pen:
        parts.append("\x1b[m")
    if stale is not None:
        parts.append(_right(max(0, end - cursor)) + "\x1b[K")
    return start, "".join(parts)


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
