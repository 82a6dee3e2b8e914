"""All that a serial line, or the program at its other end, does to a terminal application."""

import signal
import sys
import termios
import time

import pytest

from tests.support.console import CTRL_C, CTRL_L, DOWN, END, ENTER, ESCAPE, HOME, MODERN, UP, Console
from tests.support.user import wait_for
from tests.tui.budgets import PAGE_BYTES, falls_asleep, wake_ups


def test_the_first_paint_is_small_and_then_nothing_stirs(launch):
    console = launch(tell_size="never")
    assert console.seen.startswith(b"benchwiz: looking")
    assert len(console.seen) <= PAGE_BYTES
    assert b"?1049" not in console.seen
    assert falls_asleep(console)
    console.press(" ", until="Board:")
    assert falls_asleep(console), "the entry's cursor must not blink"


def test_noise_a_stray_paste_and_a_split_sequence_harm_nothing(launch):
    console = launch()
    console.press(b"\xff\xfe\x00\x13\x1b[200~" + DOWN.encode(), until="> CPU ")
    console.press(b"\r\n", until="[Goal]")
    console.send(b"\x1b")
    time.sleep(0.15)
    console.press(b"[B", until="> 2 Is it")
    console.press(b"\n", until="[How]")
    console.press(b"\r\0", until="[Plan]")
    console.press(ESCAPE, until="[How]")


def test_ctrl_l_repairs_what_a_kernel_message_did(launch):
    console = launch()
    before = console.text
    console.stream.feed(b"\x1b[3;9r\x1b[7m" + b"[ 1855.323147] lat_rpc[5594]: unhandled signal 11\r\n" * 30)
    assert len(console.press(CTRL_L, until=lambda: console.text == before)) <= PAGE_BYTES
    assert not console.screen.buffer[3][2].reverse


@pytest.mark.parametrize(
    ("ending", "status"),
    [("q", 0), (CTRL_C, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129), (signal.SIGINT, 130)],
)
def test_every_exit_restores_the_terminal(launch, ending, status):
    console = launch()
    assert not console.settings[3] & termios.ECHO
    assert console.screen.cursor.hidden
    console.send(ending) if isinstance(ending, str) else console.process.send_signal(ending)
    assert console.exit_status() == status
    assert console.settings == console.first_settings
    assert not console.screen.cursor.hidden
    assert not console.text.strip()


def test_a_bug_in_a_page_restores_the_terminal_and_is_reported_plainly(user):
    broken = "from wizard.tui import flow, start; flow.Flow.step = None; start.run_screens()"
    with Console("-c", broken, command=[sys.executable]) as console:
        console.wait("? help")
        console.send(ENTER)
        assert console.exit_status() == 1
        assert console.settings == console.first_settings
        assert "TypeError" in console.text
        assert console.seen.isascii()


def test_it_ends_with_the_line_even_where_no_sighup_comes(launch):
    console = launch(controlling=False)
    console.hang_up()
    assert console.exit_status(20) == 129


def test_a_terminal_with_no_size_is_asked_for_it(launch):
    console = launch(size=(120, 40), tell_size="report")
    wait_for(lambda: console.read() == b"" and "Enter next" in console.screen.display[39])
    console.press(" " + "x" * 90, until="x" * 90)  # on one line, so the width is known too


def test_it_follows_a_resize_and_survives_a_tiny_one(launch):
    console = launch(env=MODERN)
    console.resize(12, 4)
    console.read()
    console.resize(120, 40)
    console.wait(lambda: "Enter next" in console.screen.display[38])
    assert "C compiler" in console.text


def test_at_9600_baud_frames_are_dropped_instead_of_queued(launch):
    console = launch(baud=9600)
    console.press(ENTER * 4, until="Takes about")
    before = len(console.seen)
    for key in [END, HOME, "?", "?"] * 10:  # about 25 kB, if every frame were sent
        console.send(key)
        console.read(quiet=0.03, most=0.03)
    console.press(DOWN * 5 + UP + " ", until="Measure once under")
    assert len(console.seen) - before < 4 * PAGE_BYTES


def test_a_reader_that_has_stopped_blocks_neither_keys_nor_the_exit(launch):
    console = launch(env=MODERN)
    console.pause_output()
    console.send(ENTER + "?")
    before = wake_ups(console)
    wait_for(lambda: wake_ups(console) > before)
    console.send(CTRL_C)
    assert console.process.wait(30) == 130
    assert console.settings == console.first_settings


def test_a_modern_terminal_gets_colour_unicode_and_its_screen_back(launch):
    console = launch(env=MODERN)
    assert "❯ Board" in console.text
    assert console.screen.buffer[0][2].fg == "cyan"
    assert falls_asleep(console, 0.5)
    console.send("q")
    console.exit_status()
    assert console.seen.index(b"\x1b[?1049h") < console.seen.index(b"\x1b[?1049l")


def test_no_color_keeps_the_highlight(launch):
    console = launch(env={**MODERN, "NO_COLOR": "1"})
    cell = console.screen.buffer[2][3]
    assert (cell.data, cell.reverse, cell.fg, cell.bg) == ("B", True, "default", "default")


def test_the_flags_override_the_choice(launch):
    assert launch("--serial", env=MODERN).seen.isascii()
    assert "❯" in launch("--no-serial").text
