"""The first page comes before Textual, and what a run needs is made ready while the user reads."""

import sys
from pathlib import Path

import psutil
import pytest

from tests.support.console import DOWN, ENTER, MODERN, SERIAL
from tests.support.scripted import await_step, processes_of, scripted, step
from tests.support.user import wait_for
from wizard.store.runs import list_runs

# Textual loads only once the file `go` exists, and the file `taken` tells that it is in charge.
HELD_BACK = """
import asyncio, os, pathlib, sys
from wizard.cli.main import main
from wizard.tui import warm_up

async def load_later(app):
    assert "textual" not in sys.modules
    pathlib.Path("prepared").touch()
    while not os.path.exists("go"):
        await asyncio.sleep(0.02)
    show_on = app.show_on
    app.show_on = lambda view: (show_on(view), pathlib.Path("taken").write_text(type(view).__name__))

warm_up.load_textual = load_later
sys.exit(main())
"""


def let_textual_take_over(console, home):
    wait_for((home / "prepared").exists)
    console.read(quiet=1)
    (home / "go").touch()
    assert wait_for(lambda: (home / "taken").exists() and (home / "taken").read_text()) == "TextualView"
    return console.read(quiet=0.5)


@pytest.mark.parametrize("env", [SERIAL, MODERN], ids=["serial", "modern"])
def test_pages_work_before_textual_which_takes_over_without_a_byte(launch, user, env):
    console = launch(command=[sys.executable, "-c", HELD_BACK], env=env)
    console.press(ENTER * 4, until="Takes about")
    console.press(DOWN * 7, until=" Array size ")
    assert let_textual_take_over(console, user.home) == b""
    console.press("?", until="stream.array_size")
    console.resize(100, 30)
    console.wait(lambda: "Esc" in console.screen.display[29])


def test_a_paste_is_still_known_for_one_under_textual(launch, user):
    console = launch(command=[sys.executable, "-c", HELD_BACK], env=MODERN)
    let_textual_take_over(console, user.home)
    console.press(" ", until="Esc cancel")
    console.press("\x1b[200~quiet board\r\x1b[201~", until="quiet board")
    assert "Esc cancel" in console.text


def review_of(launch, user, *steps):
    answers = scripted(user, *steps)
    return launch("--answers", answers, "--review", env={**user.env, **MODERN}, until="Enter start")


def test_a_machine_that_hides_its_caches_loads_no_other_suite_to_offer_a_measurement(launch, user):
    code = """
import sys
from wizard.cli.main import main
from wizard.probe import machine
from wizard.tui import warm_up
from wizard.values import replace

async def tell(app, routes, interview):
    open("loaded", "w").write(" ".join(sys.modules))

detect = machine.detect
hidden = {"caches": (), "last_level_total_bytes": None}
machine.detect = lambda *args, **options: replace(detect(*args, **options), **hidden)
warm_up.prepare_a_run = tell
main()
"""
    launch(command=[sys.executable, "-c", code], until="Press m to measure them with memlat")
    loaded = wait_for(lambda: (user.home / "loaded").exists() and (user.home / "loaded").read_text().split())
    assert "wizard.suites.memlat" in loaded
    assert "wizard.suites.fio" not in loaded


def standby_of(console):
    def standbys():
        return [child for child in psutil.Process(console.process.pid).children() if is_standby(child)]

    return wait_for(standbys)[0]


def is_standby(process):
    return b"--standby" in Path(f"/proc/{process.pid}/cmdline").read_bytes()


def test_the_waiting_runner_takes_the_run_and_can_be_stopped(launch, user):
    console = review_of(launch, user, step("slow", "sleep 600"))
    standby_of(console)
    console.press(ENTER, until="Running")
    await_step(list_runs()[0].path, "slow")
    sleeping = wait_for(lambda: [each for each in processes_of(user) if each.name() == "sleep"])
    assert any(map(is_standby, sleeping[0].parents()))
    assert user.json("stop")["status"] == "stopped"


def test_a_run_starts_although_the_waiting_runner_was_killed(launch, user):
    console = review_of(launch, user, step("brief"))
    standby = standby_of(console)
    standby.kill()
    wait_for(lambda: standby.status() == psutil.STATUS_ZOMBIE)
    console.press(ENTER, until="Results")
    assert list_runs()[0].status == "complete"


def test_the_waiting_runner_ends_with_the_screens(launch):
    console = launch()
    standby = standby_of(console)
    console.close()
    assert wait_for(lambda: not standby.is_running() or standby.status() == psutil.STATUS_ZOMBIE)
