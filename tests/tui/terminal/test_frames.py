import random
import re

import pyte
from hypothesis import given, settings
from hypothesis import strategies as st

from wizard.tui.terminal.frames import frame
from wizard.tui.terminal.grid import Grid
from wizard.tui.terminal.look import Look

WIDTH, HEIGHT = 30, 8
SERIAL, MODERN = Look(serial=True, colour=False), Look(serial=False, colour=True)
SPANS = st.tuples(st.text("ab  -─中", max_size=7), st.sampled_from(["", "", "1", "7", "1;31", "32", "7;32"]))
ROWS = st.lists(SPANS, max_size=2)


def grid_of(rows, look=MODERN, width=WIDTH, height=HEIGHT):
    grid = Grid(width, height, look)
    grid.write("\n".join("".join(f"\x1b[{pen}m{text}\x1b[0m" for text, pen in row) for row in rows))
    return grid.rows


def seen(*frames):
    screen = pyte.Screen(WIDTH, HEIGHT)
    stream = pyte.Stream(screen)
    for text in frames:
        stream.feed(text + "\x1b[5;9H")  # a kernel message can leave the cursor anywhere
    cells = (screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH))
    return [(c.data, c.reverse) if c.data == " " else (c.data, c.reverse, c.bold, c.fg) for c in cells]


@settings(max_examples=200)
@given(
    st.lists(ROWS, min_size=12, max_size=12), st.integers(0, 4), st.integers(0, 4), ROWS, st.integers(0, 7)
)
def test_a_difference_draws_the_same_as_a_full_paint(text, old_top, new_top, changed_row, changed_at):
    wanted = text[new_top : new_top + HEIGHT]
    wanted[changed_at] = changed_row
    old, new = grid_of(text[old_top : old_top + HEIGHT]), grid_of(wanted)
    assert seen(frame(None, old), frame(old, new)) == seen(frame(None, new))


def test_a_change_of_page_is_right_in_every_cell_however_it_is_erased():
    chance, erasures = random.Random(1), set()

    def made_row():
        pens = ["", "", "1", "7", "1;31", "32"]
        return [
            ("".join(chance.choices("abc  ", k=chance.randrange(11))), chance.choice(pens)) for _ in "abc"
        ]

    for _ in range(150):
        before, kept = [made_row() for _ in range(HEIGHT)], chance.choice([0, HEIGHT - 1])
        after = [row if y == kept else made_row()[: chance.randrange(3)] for y, row in enumerate(before)]
        before[-1][2:] = after[-1][2:] = []  # the very last cell is never written
        old, new = grid_of(before), grid_of(after)
        change = frame(old, new)
        erasures.update(re.findall(r"\[1?J", change))
        plainly = "".join(
            f"\x1b[{y + 1}H" + "".join(f"\x1b[0;{pen or 0}m{text}" for text, pen in row)
            for y, row in enumerate(after)
        )
        assert seen(frame(None, old), change) == seen(plainly)
    assert erasures == {"[J", "[1J"}


def test_a_full_paint_shows_the_text():
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed(frame(None, grid_of([[("one", "1"), ("        two", "")], [], [("中x", "7")]])))
    assert [line.rstrip() for line in screen.display[:3]] == ["one        two", "", "中x"]


def test_nothing_changed_costs_nothing():
    rows = grid_of([[("same", "1")]])
    assert frame(rows, rows) == ""


def test_a_new_log_line_costs_little_more_than_itself():
    log = [[(f"{number:x}" * 60, "")] for number in range(1, 16)]
    head = [[("title", "1")]]
    old, new = (grid_of(head + lines, width=80, height=24) for lines in (log[:-1], log[1:]))
    assert len(frame(old, new)) <= 60 + 25
    assert len(frame(new, old)) <= 60 + 25


def test_the_serial_look_is_ascii_with_no_colour():
    sent = frame(
        None, grid_of([[("café 5 µs… 中", "1;38;2;9;9;9;44"), ("\x1b]22;default\x07!", "")]], SERIAL)
    )
    assert sent.endswith("\x1b[1mcafe 5 us~ ??\x1b[m!")


def test_the_modern_look_keeps_to_eight_colours():
    sent = frame(None, grid_of([[("a", "38;5;1;48;2;1;4;7"), ("b", "91"), ("c", "31")]]))
    assert sent.endswith("ab\x1b[31mc\x1b[m")
