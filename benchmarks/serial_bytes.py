"""Bytes per action on an 80x24 vt220: our driver against the same screens on Textual's stock driver.

The stock driver is driven in two ways. "widget" is an ordinary Textual app, which repaints the whole page.
"rows" is handed only the rows that changed, as benchwiz hands them to Textual.
"""

from __future__ import annotations

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Iterator
from statistics import mean, median

from tests.support.console import DOWN, ENTER, SERIAL, Console
from wizard.interview.interview import Interview

TARGET = 10
BUDGETS = {
    "first paint": 2000,
    "page change": 2000,
    "list move": 300,
    "typed character": 40,
    "progress, a second": 50,
}
DRIVERS = ("ours", "widget", "rows")
_MOST_PAGES = 12
ANSWERS = {"suites": ["stream", "memlat", "micro"], "stream.array_size": 40_000_000, "stream.iterations": 250}


def show_screens(driver: str) -> None:
    from wizard.probe.machine import detect
    from wizard.tui.start import run_screens

    interview = Interview(detect(), ANSWERS)
    if driver == "ours":
        run_screens(interview=interview)
    else:
        from benchmarks.stock_views import show_on_stock_driver

        asyncio.run(show_on_stock_driver(interview, as_widget=driver == "widget"))


def actions(console: Console, seconds: float) -> Iterator[tuple[str, float]]:
    def cost(keys: str, until: str | None = None) -> int:
        return len(console.press(keys, until) + console.read(quiet=0.3))

    yield "first paint", len(console.wait("? help") + console.read(quiet=0.6))
    yield from (("list move", cost(DOWN)) for _ in range(20))
    cost("g ", "Board:")
    cost("x")
    yield from (("typed character", cost(letter)) for letter in "abcdefgh")
    cost(ENTER)
    for _ in range(_MOST_PAGES):
        yield "page change", len(console.press(ENTER) + console.read(quiet=1.5))
        if "Ready." in console.text:
            break
    console.press(ENTER, "1 thread")
    try:
        console.read(quiet=2, most=2)
        yield "progress, a second", len(console.read(quiet=seconds, most=seconds)) / seconds
    finally:
        console.press("sy", "Results")


def measure(driver: str, seconds: float) -> dict[str, list[float]]:
    found: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        env = {**SERIAL, "XDG_DATA_HOME": folder, "XDG_STATE_HOME": folder}
        command = [sys.executable, "-m", "benchmarks.serial_bytes", "--show", driver]
        with Console(command=command, env=env) as console:
            for action, size in actions(console, seconds):
                found.setdefault(action, []).append(size)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="of progress to watch")
    parser.add_argument("--show", choices=DRIVERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.show:
        show_screens(args.show)
        return
    ours, widget, rows = (measure(driver, args.seconds) for driver in DRIVERS)
    print(f"{'bytes':20}{'mean':>7}{'worst':>7}{'budget':>7}{'widget':>7}{'ratio':>8}{'rows':>7}{'ratio':>8}")
    for action, budget in BUDGETS.items():
        own = mean(ours[action])
        stock = "".join(_beside(mean(found[action]), own) for found in (widget, rows))
        print(f"{action:20}{own:7.0f}{max(ours[action]):7.0f}{budget:7}{stock}")
    own, *totals = (sum(map(sum, found.values())) for found in (ours, widget, rows))
    print(f"{'all actions':20}{own:7.0f}{'':14}{''.join(_beside(total, own) for total in totals)}")
    over = [action for action, budget in BUDGETS.items() if max(ours[action]) > budget]
    print(f"budgets: {'MISSED for ' + ', '.join(over) if over else 'met'}")
    for driver, found in zip(DRIVERS, (ours, widget, rows)):
        print(f"each page change, {driver}: {', '.join(f'{size:.0f}' for size in found['page change'])}")
    # A page that shows its progress first is painted several times, which must not flatter us.
    ratio = min(middle(widget["page change"]) / middle(ours["page change"]) for middle in (mean, median))
    verdict = "met" if ratio >= TARGET else "MISSED"
    print(f"a page change in {TARGET}x fewer bytes than an ordinary app: {verdict}, at {ratio:.1f}x")


def _beside(stock: float, own: float) -> str:
    return f"{stock:7.0f}{stock / own:7.1f}x" if own else f"{stock:7.0f}{'':8}"


if __name__ == "__main__":
    main()
