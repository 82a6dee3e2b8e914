"""On one CPU the runner starts no measurement while a viewer still has drawing to do."""

import asyncio
import os

import pytest

from tests.support.scripted import await_end, await_step, live, scripted, step
from wizard.runner import turns
from wizard.runner.turns import Turn, Viewers
from wizard.store.journal import JOURNAL
from wizard.tui import follower


class Waited(Exception):
    pass


@pytest.fixture
def run(tmp_path):
    return tmp_path


@pytest.fixture
def add_news(run):
    with (run / JOURNAL).open("ab", buffering=0) as journal:
        journal.write(b"started\n")
        yield lambda: journal.write(b"news\n")


def must_wait(viewers):
    def sleep(_):
        raise Waited

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(turns.time, "sleep", sleep)
        try:
            viewers.wait()
        except Waited:
            return True
    return False


def test_the_runner_waits_until_the_newest_event_has_been_dealt_with(run, add_news):
    viewers, turn = Viewers(run), Turn(run)
    assert not must_wait(viewers)
    turn.claim()
    turn.note_news()
    os.listdir(run)  # closing another descriptor must not drop the lock
    assert must_wait(viewers)
    add_news()
    turn.pass_on()
    assert must_wait(viewers)
    turn.note_news()
    turn.pass_on()
    assert not must_wait(viewers)
    add_news()
    turn.close()
    assert not must_wait(viewers)


def test_a_stuck_viewer_is_waited_for_once(run, add_news, monkeypatch):
    monkeypatch.setattr(turns, "_MOST_WAIT_SECONDS", 0)
    viewers, turn = Viewers(run), Turn(run)
    turn.claim()
    viewers.wait()
    add_news()
    assert not must_wait(viewers)
    turn.note_news()
    turn.pass_on()
    add_news()
    assert must_wait(viewers)
    turn.close()


def test_the_screens_draw_before_they_pass_and_keep_nobody_waiting_when_still(run, add_news, monkeypatch):
    monkeypatch.setattr(follower, "has_one_cpu", lambda: True)
    viewers, waiting_while_drawn = Viewers(run), []

    async def watch():
        def update():
            waiting_while_drawn.append(must_wait(viewers))
            following.expect(
                ticks=False, news=True, measuring=True, steady=False, building=False, panes=False
            )

        following = follower.Follower(run, update, lambda: 0)
        update()
        for _ in range(2):
            while must_wait(viewers):
                await asyncio.sleep(0.01)
            add_news()
        following.expect(ticks=False, news=False, measuring=True, steady=False, building=False, panes=False)
        assert not must_wait(viewers)
        following.close()

    asyncio.run(watch())
    assert waiting_while_drawn == [True, True]


def test_a_real_runner_waits_for_its_viewer(user):
    gate, mark = user.home / "gate", user.home / "mark"
    first = step("first", f"until [ -e {gate} ]; do sleep 0.02; done", role="prepare")
    answers = scripted(user, first, step("second", f"touch {mark}; echo second=1"))
    user.json("--answers", answers, "--detach", "--out", "run")
    turn = Turn(user.home / "run")
    turn.claim()
    gate.touch()
    await_step(user.home / "run", "second")
    assert live(user.home / "run").status == "running" and not mark.exists()
    turn.close()
    assert await_end(user.home / "run").status == "complete"
