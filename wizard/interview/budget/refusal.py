"""Why a run cannot fit its budget."""

from __future__ import annotations

import math
from collections.abc import Mapping

from wizard.axes.variant_questions import VARIANT_SET, VARIANTS
from wizard.boots.questions import BOOTS
from wizard.common.run import BUDGET, REPEAT
from wizard.interview.budget.timing import Timer, Values
from wizard.loads.choosing import LOADS
from wizard.model.errors import BadInput
from wizard.model.question import Answer
from wizard.model.sweep import PREFIX
from wizard.plan.request import Request
from wizard.text import show_duration

_WORTH_NAMING = 0.05  # of the least time


def refusal(request: Request, answers: Mapping[str, Answer], timer: Timer, shortest: Values) -> str:
    time, repeats = timer.time(shortest), request[REPEAT]
    assert time
    least = time.expected(repeats)
    unit = 60 if least > 3600 else 1  # as it is shown, so that the figure does as a budget
    enough = show_duration(unit * math.ceil(least / unit))
    said = [f"{BUDGET.kind.show(request[BUDGET])} is too short; the least time here is {enough}"]
    cures = ["Give more time"]
    if len(request.suites) > 1:
        seconds = {
            suite.name: time.suites[suite.name].preparing.seconds
            + time.suites[suite.name].measuring.seconds * (repeats if suite.repeats else 1)
            for suite in request.suites
        }
        longest = max(seconds, key=lambda name: seconds[name])
        said.append(f"The longest suite is {longest}, with {show_duration(seconds[longest])}")
        cures.append("choose fewer suites")
    preparing = sum(each.preparing.seconds for each in time.suites.values())
    if preparing >= max(1, _WORTH_NAMING * least):
        said.append(f"Getting and building the programs takes {show_duration(preparing)}, once")

    def takes_time(answer: Answer) -> bool:
        if answer.key.partition(".")[0] not in time.suites:
            return _multiplies(answer)
        ways = answer.question.shorter
        try:
            freed = timer.time({**shortest, answer.key: ways[-1].to if ways else answer.suggestion.value})
        except (BadInput, OSError):  # the suite cannot do without that answer
            return False
        return freed is not None and freed.expected(repeats) < (1 - _WORTH_NAMING) * least

    given = (a for key, a in answers.items() if a.origin != "suggested" and PREFIX + key not in answers)
    if holding := [f"{answer.key} = {answer.shown}" for answer in given if takes_time(answer)]:
        said.append(f"A budget keeps what was given: {'; '.join(holding)}")
        cures.append("set some of that to auto")
    return ". ".join([*said, ", or ".join(cures)])


def _multiplies(answer: Answer) -> bool:
    if answer.key == REPEAT.key:
        return bool(answer.value > 1)
    if answer.key == VARIANT_SET.key:
        return bool(answer.value != answer.suggestion.value)
    is_an_axis = answer.key in (LOADS.key, VARIANTS.key, BOOTS.key) or answer.key.startswith(PREFIX)
    return is_an_axis and len(answer.value) > 1
