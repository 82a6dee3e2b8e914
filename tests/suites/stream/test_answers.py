from dataclasses import replace

import pytest

from tests.support.machines import CONTAINER, D1, MACHINES, PI4_32_BIT, SG2042, UNKNOWN
from tests.support.recipes import interview_for, problems_of, steps_of


def size_on(machine):
    return interview_for("stream", machine).answers["stream.array_size"]


def test_the_suggestion_gives_its_reason():
    assert size_on(SG2042).reason == "33,554,432 elements: 4 x 64 MiB L3; needs 768 MiB"


@pytest.mark.parametrize("name", [name for name in MACHINES if name not in ("container", "unknown")])
def test_the_suggestion_obeys_the_run_rule_and_fits(name):
    machine = MACHINES[name]
    elements = size_on(machine).value
    assert elements >= max(1_000_000, machine.sizing_cache_bytes / 2)
    assert 24 * elements <= 0.75 * machine.available_bytes


def test_memory_caps_the_suggestion_and_it_holds_still():
    capped = size_on(CONTAINER)
    assert 0.7 < 24 * capped.value / CONTAINER.available_bytes <= 0.75
    assert "under the rule" in capped.reason
    assert size_on(replace(CONTAINER, available_bytes=CONTAINER.available_bytes + 4096)).value == capped.value


@pytest.mark.parametrize("machine", [D1, replace(PI4_32_BIT, available_bytes=7 << 30)])
def test_arrays_that_cannot_fit_are_refused(machine):
    problems = problems_of(interview_for("stream", machine, array_size=100_000_000))
    assert "use at most" in problems["stream.array_size"]


def test_threads_are_pinned_to_usable_cpus():
    steps = steps_of(interview_for("stream", CONTAINER))
    assert {key: tuple(step.cpus) for key, step in steps.items()} == {
        "threads-1": (8,),
        "threads-4": (8, 9, 72, 73),
    }


def test_one_cpu_is_measured_once():
    assert list(steps_of(interview_for("stream", D1, threads=[1, "all"]))) == ["threads-1"]


def test_unknown_cpus_are_counted_by_the_program():
    steps = steps_of(interview_for("stream", UNKNOWN, threads=[4, "all"]))
    assert [(step.argv[2], step.cpus) for step in steps.values()] == [("4", ()), ("all", ())]
