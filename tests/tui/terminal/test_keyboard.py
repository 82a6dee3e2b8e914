import pytest
from hypothesis import given
from hypothesis import strategies as st

from wizard.tui.terminal.keyboard import Keyboard, Position


def keys(*chunks):
    keyboard = Keyboard()
    return [key for chunk in chunks for key in keyboard.feed(chunk)] + keyboard.give_up()


@pytest.mark.parametrize("enter", [b"\r", b"\n", b"\r\n", b"\r\0", b"\x1bOM"])
def test_every_way_to_send_enter_is_one_key(enter):
    assert keys(enter * 2) == ["enter", "enter"]
    assert keys(*(bytes([byte]) for byte in enter * 2)) == ["enter", "enter"]


@pytest.mark.parametrize("noise", [b"\xff\xfe\0", b"\x1b[200~", b"\x1b[?2026;2$y", b"\x1b[27;5u", b"\x1b[[A"])
def test_noise_and_unknown_sequences_type_nothing_and_swallow_nothing(noise):
    assert keys(b"a" + noise + b"b") == ["a", "b"]


def test_a_lone_escape_is_a_key_but_a_cut_sequence_is_not():
    assert keys(b"\x1b") == ["escape"]
    assert keys(b"\x1b\x1bq") == ["escape", "escape", "q"]
    assert keys(b"\x1b[1;") == []


def test_both_cursor_modes_both_backspaces_and_utf8():
    assert keys(b"\x1b[A\x1bOB\x08\x7f\x0c\xe4", b"\xb8\xad") == [
        *["up", "down", "backspace", "backspace", "ctrl+l", "中"]
    ]


@pytest.mark.parametrize(
    ("report", "meant"),
    [
        (b"\x1b[<0;120;7M\x1b[<0;120;7m", [(119, 6, 0)]),
        (b"\x1b[<64;1;2M\x1b[<65;1;2M", [(0, 1, -1), (0, 1, 1)]),
        (b"\x1b[M qy\x1b[M#qy", [(80, 88, 0)]),  # the old form, whose place must not be typed
        (b"\x1b[M \xf0y\x1b[M#\xf0y", []),
        (b"\x1b[<0;3;7M\x1b[<0;9;7m", []),  # a drag
        (b"\x1b[<2;3;7M\x1b[<2;3;7m", []),  # the right button
    ],
)
def test_the_mouse_clicks_and_scrolls_and_types_nothing(report, meant):
    for chunks in ([report], [bytes([byte]) for byte in report]):
        assert [(mouse.x, mouse.y, mouse.turn) for mouse in keys(*chunks)] == meant


def test_a_size_report_is_no_key():
    assert keys(b"\x1b[40;132R") == [Position(40, 132)]


@given(
    st.lists(
        st.sampled_from([b"\x1b", b"[", b"O", b"B", b"5", b"~", b"\r", b"\n", b"\xff", b"x"]), max_size=20
    )
)
def test_keys_do_not_depend_on_how_the_line_splits_them(pieces):
    assert keys(*pieces) == keys(b"".join(pieces))
