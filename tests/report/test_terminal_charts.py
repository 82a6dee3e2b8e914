"""Bars and curves in a terminal that has Unicode."""

import pytest

from wizard.report.blocks import Bars, Curves
from wizard.report.terminal import block_lines
from wizard.report.terminal_text import cells
from wizard.tui.reader import report_lines

BARS = Bars(
    "MB/s",
    "MB/s",
    ["copy", "三元组"],
    {"old": [(500, 500, 500), None], "new": [(1000, 1000, 1000), (255, 1, 400)]},
)
CURVE = Curves("latency", "size", "ns", {"": [(2.0**power, 1 + power) for power in range(10, 20)]})


@pytest.fixture(autouse=True)
def modern_font(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


def test_bars_are_in_proportion_to_an_eighth_and_coloured_by_series():
    lines = block_lines([BARS], 60, unicode=True)
    assert lines[1:] == [
        "  copy    old   500 " + "█" * 20,
        "          new  1000 " + "█" * 40,
        "  三元组  new   255 " + "█" * 10 + "▎─────",
    ]
    styles = [next(span.style for span in spans if "█" in span.text) for spans in report_lines(lines, 60)[1:]]
    assert styles == ["cyan", "yellow", "yellow"]
    assert block_lines([BARS], 60, unicode=False) == []


def test_a_wide_range_says_that_its_scale_is_logarithmic():
    plot = Bars("ns", "ns", ["a", "b"], {"": [(10, 10, 10), (1000, 1000, 1000)]})
    title, short, long = block_lines([plot], 42, unicode=True)
    assert ("log scale" in title, short.count("▆"), long.count("▆")) == (True, 11, 32)


@pytest.mark.parametrize("width", [20, 40, 79, 134])
def test_charts_keep_to_the_width(width):
    wordy = Bars("", "", ["a long name " * 5, "none"], {"": [(3.5, 3, 4), (0, 0, 0)]})
    assert max(map(cells, block_lines([BARS, wordy, CURVE], width, unicode=True))) <= width


def test_a_curve_is_an_unbroken_line_of_dots_but_not_on_the_linux_console(monkeypatch):
    def dotted_columns():
        lines = block_lines([CURVE], 80, unicode=True)
        return {x for line in lines for x, mark in enumerate(line) if "\u2800" < mark <= "\u28ff"}

    assert dotted_columns() == set(range(9, 79))
    monkeypatch.setenv("TERM", "linux")
    assert not dotted_columns()
