"""The screens inside real minicom and GNU screen, over a null modem made of two ptys."""

import os
import select
import subprocess
import threading
import tty

import pytest

from tests.support.console import DOWN, ENTER, Console
from tests.support.user import require

pytestmark = pytest.mark.real
WINDOW = {"TERM": "linux", "LANG": "C", "LC_ALL": "C"}


def cross(one, other, done):
    while not done.is_set():
        for ready in select.select([one, other], [], [], 0.1)[0]:
            os.write(one + other - ready, os.read(ready, 4096))


@pytest.mark.parametrize("program", ["minicom", "screen"])
def test_the_pages_look_the_same_as_on_a_bare_line(launch, user, program):
    require(program)
    bare = launch()
    bare.press(ENTER + "G" + "k" * 3, until="> 5 Measure")
    bare.read()

    cable, port = os.openpty()
    tty.setraw(port)
    sockets = user.home / "s"
    sockets.mkdir(mode=0o700)
    env = {**WINDOW, "HOME": str(user.home), "SCREENDIR": str(sockets)}
    command, size = {
        "minicom": (["minicom", "-o", "-b", "115200", "-D", os.ttyname(port)], (80, 25)),
        "screen": (["screen", "-c", os.devnull, "-S", "t", os.ttyname(port), "115200"], (80, 24)),
    }[program]
    done = threading.Event()
    with Console(command=command, env=env, size=size) as window:
        window.wait(lambda: window.seen)
        window.read(quiet=1)
        board = launch(until=None, tell_size="never")
        wire = threading.Thread(target=cross, args=(cable, board.fd, done))
        wire.start()
        try:
            window.wait("? help")
            window.press(
                ENTER + DOWN * 30 + "k" * 3,
                until=lambda: window.text.split("\n")[:24] == bare.text.split("\n"),
            )
        finally:
            done.set()
            wire.join()
            if program == "screen":
                subprocess.run(["screen", "-S", "t", "-X", "quit"], env={**os.environ, **env}, check=False)
            os.close(cable)
            os.close(port)
