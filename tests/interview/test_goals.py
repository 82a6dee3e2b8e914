"""Every way to a goal gives answers that can run, and every question can be found."""

import pytest

from wizard.interview.goals import all_goals, default_way, start_from
from wizard.interview.interview import Interview
from wizard.interview.outline import Opening, find_answers, plan_lines
from wizard.interview.profiles import DEFAULT_PROFILE, profile_toml, read_answers
from wizard.model.sweep import SWEEP
from wizard.probe.machine import detect

WAYS = [way for goal in all_goals() for way in goal.ways]
ROWS_AT_80X24 = 17


@pytest.mark.parametrize("way", WAYS, ids=lambda way: way.title)
def test_a_way_fills_in_a_plan(user, way):
    interview = Interview(detect())
    start_from(interview, way.given())
    assert set(way.given()) - {"format"} <= set(interview.answers)
    assert way.asks in ("", SWEEP, *interview.answers)
    lines = plan_lines(interview)
    assert [line.page for line in lines if isinstance(line, Opening)][3:-1] == interview.suites
    assert len(lines) <= ROWS_AT_80X24 or len(interview.suites) > 5


def test_enter_alone_keeps_the_answers_that_the_wizard_opens_with():
    assert default_way().given() == read_answers(DEFAULT_PROFILE)


def test_every_answer_is_found_by_its_key_and_by_its_title(user):
    interview = Interview(detect(), {"suites": ["stream", "cyclictest"]})
    for key, answer in interview.answers.items():
        for text in (key.upper(), answer.question.title):
            assert key in [found.key for page in find_answers(interview, text).values() for found in page]


def test_a_saved_profile_is_short_and_says_what_it_is(user):
    interview = Interview(detect(), {"suites": ["stream", "micro"], "variant_set": "levels", "repeat": 5})
    lines = profile_toml(interview).splitlines()
    assert lines[0] == "# stream, micro; repeat 5; variant_set levels"
    assert len(lines) < 70
