"""A whole session on an emulated UART: the screens, a power cut in mid-run, and the rest after a reboot."""

import re

import pytest

from tests.support.console import ENTER

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]
PATIENCE = 900


def test_a_run_started_in_the_screens_survives_a_power_cut(guest):
    guest.boot()
    console = guest.console
    # An emulated CPU on a busy host is slower than any board.
    console.send(f"clear; benchwiz --set repeat=2 --set timeout_scale=10{ENTER}")
    console.wait("Enter next", PATIENCE)
    start = len(console.seen)
    for _ in range(12):
        print(console.text, end="\n\n")
        if "Ready." in console.text:
            break
        console.press(ENTER)
        console.read(quiet=4, most=60)
    console.send(ENTER)
    console.wait("Running", PATIENCE)

    def is_well_into_the_run():
        console.read(quiet=1, most=2)
        console.send("x")  # on so slow a machine the screen seldom refreshes by itself
        assert "Results" not in console.text
        count = re.search(r"Step (\d+) of (\d+)", console.text)
        return count and int(count[1]) > 6

    console.wait(is_well_into_the_run, PATIENCE)
    print(console.text, end="\n\n")
    assert console.seen[start:].isascii()
    guest.cut_power()

    guest.boot()
    before = guest.json("show last")
    finished = {step["id"]: step["seconds"] for step in before["steps"] if step["status"] == "ok"}
    assert before["status"] == "interrupted"
    assert before["metrics"]
    assert len(finished) >= 6

    console = guest.console
    console.send(f"clear; benchwiz{ENTER}")
    console.wait("was interrupted", PATIENCE)
    print(console.text, end="\n\n")
    console.send(ENTER)
    console.wait("Running", PATIENCE)
    console.wait("Results", PATIENCE)
    console.read(quiet=3)
    print(console.text, end="\n\n")
    console.press("q", until="guest#")

    crashed = [step["id"] for step in before["steps"] if step["crashed"]]
    after = guest.json("show last")
    assert finished.items() <= {step["id"]: step["seconds"] for step in after["steps"]}.items()
    assert [step["id"] for step in after["steps"] if step["status"] not in ("ok", "skipped")] == crashed
    assert len(after["metrics"]) > len(before["metrics"])
    assert "benchwiz-" not in guest.output("ls /var/tmp")
    assert {"icanon", "echo"} <= set(guest.output("stty -a").split())
