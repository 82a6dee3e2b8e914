"""The time left and the files built, as a viewer works them out from a journal."""

import pytest

from tests.support.played import playing
from wizard.line.progress import Progress


@pytest.fixture
def played(monkeypatch):
    with playing(monkeypatch, boot_settle=30) as runner:
        yield runner


def test_a_slow_build_corrects_the_other_builds_and_no_set_time(played):
    first = played.plan("one.build", 1, 1000, role="build", work_share=1)
    played.plan("two.build", 1, 100, role="build", work_share=1)
    played.plan("two", 1, 600, work_share=0)
    assert played.live.remaining_seconds == 1700
    played.run(first, 3000)
    assert played.live.remaining_seconds == pytest.approx(900, abs=2)


def test_a_mere_guess_corrects_only_its_own_suite(played):
    guessed = played.plan("one", 2, 1000)
    played.plan("two", 1, 100, work_share=1)
    played.run(guessed[:1], 2000)
    assert played.live.remaining_seconds == pytest.approx(2100, abs=10)


def test_steps_that_overlap_count_by_the_time_that_passed(played):
    steps = played.plan("one.build", 8, 25, role="build", work_share=1)
    played.run(steps[:4], 100)
    assert played.live.remaining_seconds == pytest.approx(100)


def test_a_step_far_past_its_estimate_is_called_so(played):
    played.record("step-started", result=played.plan("one", 1, 10)[0])
    played.now += 4
    assert (played.live.remaining_seconds, played.live.is_overdue) == (6, False)
    played.now += 60
    assert (played.live.remaining_seconds, played.live.is_overdue) == (0, True)


@pytest.mark.parametrize(
    ("compiles", "said"),
    [(100, "50 of about 100 files done"), (20, "50 of about 51 files done"), (0, "50 files done")],
)
def test_the_files_of_a_makefile_are_counted_in_its_log(played, compiles, said):
    (step,) = played.plan("one.build", 1, 100, role="build", work_share=1, compiles=compiles, log="make.log")
    played.record("step-started", result=step)
    log = played.path / "make.log"
    log.write_text("make: Entering directory\n" + "    CC lib/a.o\n" * 25 + "gcc -O2 -")
    assert played.live.files_built.done == 24
    with log.open("a") as file:
        file.write("c a.c\n" + "g++ -c -o b.o b.cpp\nb.cpp:1: warning: unused\n" * 25 + "gcc -o all a.o\n")
    played.now += 500
    assert str(played.live.files_built) == said
    if compiles == 100:
        assert played.live.remaining_seconds == pytest.approx(460, abs=5)


def test_line_mode_counts_files_without_a_line_for_each(played):
    steps = played.plan("one.build", 30, 4, role="build", work_share=1, compiles=1)
    said = []
    progress = Progress(played.path, said.append)
    for step in steps[:12]:
        played.record("step-started", result=step)
        progress.update()
        played.run([step], 4)
    played.record("step-started", result=steps[12])
    progress.update()
    progress.wait()  # its tick is overdue
    progress.close()
    assert said == [
        "[1/30] one: part 0, 0 of 30 files done; 2m 00s left",
        "[13/30] 48s gone, about 1m 12s left; one: 12 of 30 files done",
    ]


def test_the_time_left_counts_each_reboot_and_its_wait(played):
    first = played.plan("stream.a", 1, 100, cell={"boot": "a"}, work_share=1)
    played.plan("stream.b", 1, 100, cell={"boot": "b"}, work_share=1)
    played.plan("stream.a2", 1, 100, cell={"boot": "a"}, repeat=2, work_share=1)
    assert played.live.remaining_seconds == 300 + 3 * 90
    played.record("reboot", what="arrived", name="a", repeat=1)
    played.now += 10
    assert played.live.remaining_seconds == 20 + 300 + 2 * 90
    played.now += 20
    played.run(first, 100)
    assert played.live.remaining_seconds == 200 + 2 * 90, "the wait is not taken for a slow step"


@pytest.mark.parametrize(
    ("fields", "is_costly"), [({}, True), ({"window": True}, False), ({"role": "build"}, False)]
)
def test_only_the_first_switch_of_a_load_in_a_whole_measurement_is_costly(played, fields, is_costly):
    played.record("step-started", result=played.plan("cyclictest.a", 1, 100, **fields)[0])
    assert played.live.is_switch_costly == is_costly
    played.record("loads", on=["cpu"])
    assert not played.live.is_switch_costly
