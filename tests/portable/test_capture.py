import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.bundles import TINY, make_kit, read_capture, read_captures, run_kit
from tests.support.user import codes
from wizard.portable.capture import CaptureReader

KERNEL_LINE = "[   12.345678] eth0: link up\r\n"
_said = []


@pytest.fixture(autouse=True)
def two_runs(tmp_path_factory, home):
    """The console output of two runs of a three-step bundle. Made once; it needs a test's home."""
    if not _said:
        kit = make_kit(tmp_path_factory.mktemp("board") / "kit", {**TINY, "repeat": 3, "label": "board"})
        _said.extend([run_kit(kit), run_kit(kit)])


def figures(capture):
    return [(result.id, metric.name, metric.value) for result in capture.results for metric in result.metrics]


def statuses(capture):
    return [result.status for result in capture.results]


def finding(capture, code):
    return next(finding.message for finding in capture.findings if finding.code == code)


def with_wrong_digit(said):
    """Changes the second step's Triad rate."""
    at = [found.end() for found in re.finditer(r"Triad: +\d", said)][1]
    return said[:at] + "0" + said[at:]


def test_a_clean_capture_is_a_full_run():
    capture = read_capture(_said[0])
    assert (capture.label, capture.answers["repeat"], statuses(capture)) == ("board", 3, ["ok"] * 3)
    assert capture.builds[0].ldflags == "-static"
    assert capture.machine.kernel and capture.machine.memory_bytes
    assert "Solution Validates" in capture.texts[capture.results[0].id]
    assert max(len(line) for line in _said[0].splitlines() if line.startswith("bw")) < 80


@given(st.data())
def test_kernel_messages_anywhere_change_nothing(data):
    said = _said[0].replace("\n", "\r\n")
    places = data.draw(st.sets(st.integers(said.index("\n"), len(said)), max_size=30))
    for at in sorted(places, reverse=True):
        said = said[:at] + KERNEL_LINE + said[at:]
    assert figures(read_capture(said)) == figures(read_capture(_said[0]))


def test_a_kernel_message_in_the_first_line_keeps_the_header():
    said = _said[0].replace("\n", KERNEL_LINE + "\n", 1)
    assert read_capture(said).label == "board"


def test_noise_in_the_name_of_the_run_loses_nothing():
    for mark in re.finditer(r"benchwiz ([0-9a-f])", _said[0]):
        noisy = _said[0][: mark.start(1)] + "01"[mark[1] == "0"] + _said[0][mark.end(1) :]
        assert statuses(read_capture(noisy, _said[0])) == statuses(read_capture(noisy)) == ["ok"] * 3


@given(st.data())
def test_damage_never_gives_a_wrong_figure(data):
    said = _said[0]
    at = data.draw(st.integers(0, len(said)))
    said = (
        said[:at]
        + data.draw(st.text("0123456789abc |+\n\\x", max_size=3))
        + said[at + data.draw(st.integers(0, 9)) :]
    )
    capture = read_capture(said)
    assert set(figures(capture)) <= set(figures(read_capture(_said[0])))
    assert len(figures(capture)) == 4 * statuses(capture).count("ok") >= 4
    assert len(capture.results) == 3


@pytest.mark.parametrize("prefix", ["[2024-05-01 10:00:00] ", "> ", "[   55.000001] ", "    ", "^C"])
def test_what_loggers_put_before_each_line_changes_nothing(user, prefix):
    said = "".join(f"{prefix}{line}  \r\n{KERNEL_LINE}" for line in _said[0].splitlines())
    run = user.json("import", user.file("\ufeffboard login: root\r\n" + said, "capture.txt"))
    assert sorted(sample for metric in run["metrics"] for sample in metric["samples"]) == sorted(
        value for _, _, value in figures(read_capture(_said[0]))
    )


def test_a_damaged_step_is_named_and_the_rest_is_read(user):
    run = user.json("import", user.file(with_wrong_digit(_said[0]), "capture.txt"), status=1)
    assert [step["status"] for step in run["steps"]] == ["ok", "failed", "ok"]
    assert "damaged-step" in codes(run)
    assert {len(metric["samples"]) for metric in run["metrics"]} == {2}


def test_a_line_that_lost_its_mark_reaches_no_other_parser():
    reader = CaptureReader()
    lines = _said[0].replace("bw| Triad", "bx| Triad").splitlines()
    assert all(reader.feed(line) for line in lines[:-1])
    assert not reader.feed("Triad: 1.0 1.0 1.0 1.0")


def test_the_boards_copy_repairs_the_console():
    damaged = with_wrong_digit(_said[0])
    assert "stream threads-1" in finding(read_capture(damaged), "damaged-step")
    assert figures(read_capture(damaged, _said[0])) == figures(read_capture(_said[0], damaged))
    assert statuses(read_capture(damaged, _said[0])) == ["ok"] * 3


def test_a_second_run_adds_repeats_but_another_kernel_does_not():
    capture = read_capture(*_said)
    assert [result.repeat for result in capture.results] == [1, 2, 3, 4, 5, 6]
    assert len({result.id for result in capture.results}) == 6
    assert len(read_captures(_said[0], _said[1].replace(" end 0 ", " and 0 "))) == 2


def test_the_last_header_serves_where_the_scrollback_lost_the_first():
    capture = read_capture(_said[0][_said[0].index("Triad") :])
    assert (capture.label, statuses(capture)) == ("board", ["failed", "ok", "ok"])
    assert finding(capture, "damaged-step")


def test_steps_are_read_without_any_header():
    capture = read_capture(_said[0].replace(" end 0 crc ", " end 0 crc 0"))
    assert figures(capture) == figures(read_capture(_said[0]))
    assert finding(capture, "damaged-header")


def test_a_capture_that_ends_early_says_where():
    cut = _said[0][: _said[0].index("\n", _said[0].index("step 2/3")) + 1]
    assert statuses(read_capture(cut)) == ["ok", "failed", "interrupted"]
    assert statuses(read_capture(cut[: cut.rindex("benchwiz")])) == ["ok", "failed", "interrupted"]
    assert "during stream threads-1" in finding(read_capture(cut), "truncated")
    crashed = read_capture(cut + "[   99.000000] Kernel panic - not syncing: Fatal exception\n").results[1]
    assert crashed.crashed and "Kernel panic" in crashed.reason
