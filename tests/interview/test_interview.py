import dataclasses

import pytest

from wizard.host.host import UNKNOWN_HOST
from wizard.interview.interview import Interview
from wizard.interview.profiles import list_profiles, read_answers, save_profile
from wizard.model.errors import BadInput
from wizard.model.machine import Cache, Machine
from wizard.plan.plan import make_plan
from wizard.probe.machine import detect
from wizard.store.answers_text import answers_toml
from wizard.text import GIB, MIB

BOARD = Machine(
    arch="riscv64",
    bits=64,
    logical_cpus=4,
    online_cpus=(0, 1, 2, 3),
    usable_cpus=(0, 1, 2, 3),
    caches=(Cache(2, "unified", MIB, 2, "sysfs"),),
    last_level_total_bytes=2 * MIB,
    sizing_cache_bytes=2 * MIB,
    memory_bytes=8 * GIB,
    available_bytes=7 * GIB,
)


def interview(given=None, machine=BOARD, **options):
    return Interview(machine, {"suites": ["stream"], **(given or {})}, host=UNKNOWN_HOST, **options)


def size(state):
    return state.answers["stream.array_size"]


def test_a_corrected_cache_changes_the_suggestions_and_says_so():
    state = interview()
    assert state.set("machine.l3_bytes", "64M") is None
    assert state.machine.last_level_total_bytes == 64 * MIB
    assert state.machine.origins["last_level_total_bytes"] == "corrected by you"
    assert size(state).value >= 33_554_432
    assert "as you gave it" in size(state).reason
    state.set("machine.l3_bytes", "auto")
    assert state.machine.last_level_total_bytes == 2 * MIB


def test_a_refused_answer_changes_nothing():
    state = interview({"stream.array_size": 4_000_000})
    assert "not a number" in state.set("stream.array_size", "lots")
    assert state.set("stream.array_size", 9e12)
    assert (size(state).value, size(state).origin) == (4_000_000, "file")
    assert not state.problems()


def test_answers_outlast_leaving_their_suite():
    state = interview()
    state.set("stream.array_size", "2,000,000")
    state.set("suites", "memlat")
    assert "stream.array_size" not in state.answers
    state.set("suites", "stream")
    assert size(state).value == 2_000_000


def test_set_beats_the_file():
    state = interview({"repeat": 3}, overrides={"repeat": 5})
    assert (state.answers["repeat"].value, state.answers["repeat"].origin) == (5, "set")


def test_tables_alone_choose_their_suites():
    assert Interview(BOARD, {"stream.iterations": 5}, host=UNKNOWN_HOST).suites == ["stream"]


@pytest.mark.parametrize(
    ("key", "hint"),
    [
        ("stream.aray_size", "did you mean stream.array_size"),
        ("strem.threads", "did you mean stream.threads"),
        ("stream.repeat", "repeat belongs above the first"),
        ("allow", "an answers file cannot give consent"),
    ],
)
def test_unknown_keys_are_errors_with_a_hint(key, hint):
    with pytest.raises(BadInput, match=hint):
        interview({key: 1})


def test_a_saved_profile_suggests_afresh_on_another_board():
    variants = [{"name": "o3", "cflags": "-O3", "env": {"A": "x y"}}]
    here = interview({"label": 'a "b" # c', "stream.iterations": 7, "variants": variants})
    text = save_profile("mine", here).read_text()
    assert 'array_size = "auto"' in text
    assert 'array_size = "auto"' in text
    there = interview(read_answers("mine"), dataclasses.replace(BOARD, sizing_cache_bytes=64 * MIB))
    assert there.given_values() == here.given_values()
    assert size(there).value > size(here).value


def test_saving_over_a_profile_keeps_the_old_one():
    first = save_profile("mine", interview({"repeat": 2})).read_text()
    path = save_profile("mine", interview({"repeat": 3}))
    assert path.with_name("mine.toml.old").read_text() == first
    with pytest.raises(BadInput, match="cannot name a profile"):
        save_profile("../mine", interview())


@pytest.mark.parametrize("profile", list_profiles(), ids=lambda profile: profile.name)
def test_shipped_profiles_plan_here_and_their_resolved_answers_replay_exactly(profile, user):
    machine = detect()
    plan = make_plan(Interview(machine, read_answers(profile.path)).resolved())
    assert profile.summary
    assert plan.estimate_seconds > 0
    again = make_plan(Interview(machine, read_answers(user.file(answers_toml(plan.answers)))).resolved())
    assert again.answers == plan.answers
    assert [step.id for step in again.steps] == [step.id for step in plan.steps]
