"""What every list, reader and entry does: using the room, the key bar, the mouse and Tab."""

import pytest

from tests.tui.budgets import MOVE_BYTES
from tests.tui.drawn import MODERN, SERIAL, drawn
from wizard.tui.completion import complete_path
from wizard.tui.keys import Key
from wizard.tui.lines import line
from wizard.tui.lists import Row
from wizard.tui.pages.choosing import Checklist, Menu
from wizard.tui.prompts import Confirm, Entry
from wizard.tui.reader import Reader


def words(letter, count):
    return " ".join(f"{letter}{number}" for number in range(count))


@pytest.mark.parametrize("look", [SERIAL, MODERN])
def test_nothing_is_cut_while_there_is_room(look):
    row = Row(words("l", 15), words("v", 25), words("r", 40), words("h", 40))
    with drawn(look=look) as screen:
        screen.open(Menu(screen.app, "List", [row, Row("short", "1", "why")]))
        assert set(f"{row.label} {row.value} {row.remark} {row.help}".split()) <= set(screen.text.split())


def test_spare_lines_go_round_and_the_note_has_the_rest():
    rows = [Row(f"row{n}", "1", words(letter, 60)) for n, letter in enumerate("abcdefghijkl")]
    with drawn() as screen:
        screen.open(Menu(screen.app, "List", rows))
        assert [screen.place_of(f"row{n} ")[1] for n in (0, 1, 5, 6, 7, 11)] == [2, 4, 12, 14, 15, 19]
        assert "a35" in screen.text


def test_the_note_grows_into_empty_rows_and_keeps_its_place():
    with drawn() as screen:
        screen.open(Menu(screen.app, "List", [Row("one", help="brief"), Row("two", help=words("h", 100))]))
        place = screen.place_of("brief")
        screen.press("down")
        assert screen.place_of("h0") == place
        assert "h99" in screen.text


def test_a_long_value_moves_no_remark():
    rows = [
        Row("Board", "none", "first " * 5),
        Row("CPU", "x" * 50, "second"),
        Row("Memory", "2 GiB", "third"),
    ]
    with drawn() as screen:
        screen.open(Menu(screen.app, "List", rows))
        assert len({screen.place_of(remark)[0] for remark in ("first", "second", "third")}) == 1
        assert "x" * 50 in screen.text


@pytest.mark.parametrize("label_width", [10, 36, 70])
def test_a_move_keeps_to_its_bytes_however_long_the_texts(label_width):
    rows = [Row(letter * label_width, help=f"{letter * 12} " * 60) for letter in "abc"]
    with drawn(look=SERIAL) as screen:
        screen.open(Menu(screen.app, "List", rows))
        screen.press("down")
        assert 200 < screen.bytes_to_send() <= MOVE_BYTES


def test_the_wheel_scrolls_lists_and_readers_which_say_what_is_out_of_view():
    with drawn() as screen:
        screen.open(Menu(screen.app, "List", [Row(f"row{n}") for n in range(30)]))
        assert "12 more below" in screen.text
        screen.wheel("row5", 1)
        assert "❯ row3" in screen.lines[2]
        screen.press("G")
        assert "12 more above" in screen.text
        screen.open(Reader(screen.app, "Text", lambda _: [line(f"line{n}") for n in range(50)]))
        screen.wheel("line5", 1)
        assert "line3" in screen.lines[2]


def test_a_click_goes_to_a_row_and_then_acts_and_a_checkbox_acts_at_once():
    kept = []
    with drawn() as screen:
        screen.open(Menu(screen.app, "List", [Row("behind")]))
        options = {"one": words("long", 30), "two": "", "three": ""}
        screen.open(Checklist(screen.app, "Pick", options, [], kept.append))
        screen.click("two")
        assert "❯ [ ] two" in screen.text
        screen.click("two")
        screen.click("[ ] three")
        screen.click("done")
        assert kept == [["two", "three"]]
        assert "behind" in screen.text


def test_a_double_click_does_not_answer_its_own_question(monkeypatch):
    deleted, clock = [], [100.0]
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    with drawn() as screen:
        confirm = Confirm("Sure?", Key("y", "yes", lambda: deleted.append(1), ""))
        screen.open(Menu(screen.app, "List", [Row("delete", act=lambda: screen.app.ask(confirm))]))
        screen.click("choose")
        screen.click("yes")
        assert not deleted
        clock[0] += 1
        screen.click("yes")
        assert deleted


@pytest.mark.parametrize(("size", "shown"), [((80, 24), 3), ((140, 45), 4)])
def test_the_key_bar_keeps_the_way_back_and_the_help(size, shown):
    class Busy(Reader):
        def keys(self):
            return [*(Key(str(n), "something long", print, "") for n in range(4)), *super().keys()]

    with drawn(size) as screen:
        screen.open(Menu(screen.app, "List", []))
        screen.open(Busy(screen.app, "Text", lambda _: [line("text")] * 99))
        bar = screen.lines[screen.place_of("? help")[1]]
        assert (bar.count("something"), "Esc back" in bar, "b up" in bar) == (shown, True, shown == 4)


def test_tab_completes_paths(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my logs").mkdir()
    for name in ("stream-1.log", "stream-2.log", ".hidden"):
        (tmp_path / "my logs" / name).touch()
    taken = []
    with drawn() as screen:
        screen.open(Menu(screen.app, "List", []))
        screen.app.ask(Entry("File", "~/m", taken.append, complete=complete_path))
        screen.press("tab", "tab")
        assert "2 match: stream-1.log, stream-2.log" in screen.text
        screen.press("x", "tab")
        assert "Nothing begins like that." in screen.text
        screen.press("backspace", "2", "tab", "enter")
    assert taken == ["~/my logs/stream-2.log"]
