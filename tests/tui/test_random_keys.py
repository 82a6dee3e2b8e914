"""No order of keys breaks a page. Starting is refused here, so that no key can run anything."""

import random
import sys

import pytest

from tests.support.console import BACKSPACE, CTRL_L, DOWN, END, ENTER, LEFT, RIGHT, UP
from tests.tui.test_results import saved

SCRIPT = """
import wizard.runner.launch as launch
from wizard.model.errors import BadInput, BoardWanted
from wizard.tui.start import run_screens

def refuse(*args, **options):
    raise BadInput("refused")

launch.start_run = launch.resume_run = BoardWanted.__init__ = refuse
raise SystemExit(run_screens())
"""
KEYS = [
    *[ENTER, " ", DOWN] * 5,
    *[LEFT] * 3,
    UP,
    RIGHT,
    END,
    BACKSPACE,
    "\x1b\x1b",
    *"abcdefgGlmnprstvwxy136/?BR+",
]


@pytest.mark.parametrize(("seed", "start"), [(1, ""), (2, "p"), (3, ENTER * 4 + DOWN * 5 + " ")])
def test_random_keys(launch, seed, start):
    saved("one", 1.0)
    saved("two", 2.0)
    console = launch(command=[sys.executable, "-c", SCRIPT])
    console.send(start)
    keys = random.Random(seed).choices(KEYS, k=200)
    for first in range(0, len(keys), 20):
        painted = console.seen.count(b"[2J")
        console.press(
            "".join(keys[first : first + 20]) + CTRL_L, lambda n=painted: console.seen.count(b"[2J") > n
        )
    console.process.terminate()
    assert console.exit_status() == 143, console.text
