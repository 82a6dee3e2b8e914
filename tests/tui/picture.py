"""Makes docs/screens.svg and docs/live.svg from real runs: python -m tests.tui.picture"""

import itertools
import re
import tempfile
import time
from html import escape
from pathlib import Path

from tests.support.console import ENTER, MODERN, SERIAL, Console

CELL_WIDTH, CELL_HEIGHT, MARGIN, CAPTION = 8.4, 17, 14, 26
GROUND = "#14181f"
COLOURS = {
    "default": "#d8dee9",
    "red": "#ef6b73",
    "green": "#8fd694",
    "brown": "#f0c674",
    "blue": "#4a6fa5",
    "magenta": "#c792ea",
    "cyan": "#6cd0e0",
}


def look_at(console):
    """A copy of the cells. pyte has no dim attribute, so it is replayed as italics."""
    screen = type(console.screen)(console.screen.columns, console.screen.lines)
    type(console.stream)(screen).feed(console.seen.replace(b"[2m", b"[3m").replace(b"[0;2m", b"[0;3m"))
    return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]


def draw_row(cells, y):
    x = 0
    for pen, group in itertools.groupby(cells, lambda cell: (cell.fg, cell.bold, cell.italics, cell.reverse)):
        (colour, bold, dim, reverse), text = pen, "".join(cell.data for cell in group)
        fill = "#8591a3" if dim else COLOURS[colour]
        if reverse:
            box = f'x="{x * CELL_WIDTH:.1f}" y="{y - 13}" width="{len(text) * CELL_WIDTH:.1f}"'
            yield f'<rect {box} height="{CELL_HEIGHT}" fill="{fill}"/>'
        if words := text.strip():
            left = (x + text.index(words)) * CELL_WIDTH
            place = f'x="{left:.1f}" y="{y}" textLength="{len(words) * CELL_WIDTH:.1f}"'
            weight = ' font-weight="bold"' if bold else ""
            yield f'<text {place} fill="{GROUND if reverse else fill}"{weight}>{escape(words)}</text>'
        x += len(text)


def draw(views):
    rows = next(iter(views.values()))
    width = len(rows[0]) * CELL_WIDTH + 2 * MARGIN
    height = len(rows) * CELL_HEIGHT + CAPTION + 2 * MARGIN
    across, down = min(2, len(views)), (len(views) + 1) // 2
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" font-size="13.95" viewBox="0 0 '
        f'{across * (width + MARGIN) - MARGIN:.0f} {down * (height + MARGIN) - MARGIN}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace"><style>text{white-space:pre}</style>'
    )
    for index, (caption, rows) in enumerate(views.items()):
        left, top = index % 2 * (width + MARGIN), index // 2 * (height + MARGIN)
        yield f'<g transform="translate({left:.0f} {top})">'
        yield f'<rect width="{width:.0f}" height="{height}" rx="8" fill="{GROUND}"/>'
        yield f'<text x="{width / 2:.0f}" y="20" text-anchor="middle" fill="#8591a3">{caption}</text>'
        yield f'<g transform="translate({MARGIN} {CAPTION + MARGIN})">'
        for y, cells in enumerate(rows):
            yield from draw_row(cells, y * CELL_HEIGHT + 13)
        yield "</g></g>"
    yield "</svg>\n"


def watch_until(console, pattern):
    """It looks seldom, since reading the screen would disturb the run."""
    for _ in range(150):
        time.sleep(2)
        console.read(quiet=0.01, most=0.1)
        if re.search(pattern, console.text):
            return
    raise TimeoutError(console.text)


def capture_wizard(env):
    views = {}
    with Console("--set", "label=flags", env={**MODERN, **env}) as console:
        console.wait("Enter next")
        console.press(ENTER, until="What do you want")
        views["Start from what you want to know"] = look_at(console)
        console.press("33" + ENTER, until="Takes about")
        views["The plan: every answer is suggested, with its reason"] = look_at(console)
        console.press(ENTER, until="Ready.")
        views["The review"] = look_at(console)
        console.press(ENTER, until="Running")
        watch_until(console, "w report")
    with Console("attach", "last", env={**SERIAL, **env}) as console:
        console.wait("w report")
        console.read(quiet=1)
        views["The results, as a serial console shows them"] = look_at(console)
    return views


def capture_panes(env):
    answers = [
        "suites=stream,cyclictest,memlat",
        "loads=idle,cpu",
        "cyclictest.duration=5",
        "label=under-load",
    ]
    words = [word for answer in answers for word in ("--set", answer)]
    with Console("--answers", "quick", "--review", *words, env={**MODERN, **env}, size=(140, 45)) as console:
        console.wait("Ready.")
        console.press(ENTER, until="Running")
        watch_until(console, r"Step (\d+) of \1 ")
        console.read(quiet=1, most=1)
        view = look_at(console)
        console.wait("w report", 600)
    return {"A live run in a modern terminal": view}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        own = {"XDG_DATA_HOME": scratch, "XDG_CONFIG_HOME": scratch, "XDG_STATE_HOME": scratch}
        for name, capture in (("screens", capture_wizard), ("live", capture_panes)):
            Path(f"docs/{name}.svg").write_text("\n".join(draw(capture(own))))
