"""The values that a budget may give each answer, from what the suites declare."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wizard.model.kinds import Duration, Integer
from wizard.model.question import Answer, Leeway
from wizard.model.setup import Setup
from wizard.model.sweep import FOLLOWERS, PREFIX
from wizard.plan.request import Request
from wizard.values import frozen

# From 10 on, each is within a quarter of the last, so that one of them uses most of any budget.
_ROUND = (10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90)


@frozen
class Rung:
    value: Any
    leeway: Leeway[Any]


Ladders = dict[str, list[Rung]]  # by dotted key, from the suggestion outwards


def is_free(key: str, answers: Mapping[str, Answer], request: Request) -> bool:
    """Whether it has one value for the whole run, which nobody gave."""
    is_swept = PREFIX + key in answers or key in request.answers.get(FOLLOWERS, ())
    return answers[key].origin == "suggested" and answers[key].asked and not is_swept


def ladders_of(request: Request, answers: Mapping[str, Answer], *, shorter: bool) -> Ladders:
    ladders = {}
    for suite in request.suites:
        setup = request.setup(suite.name)
        for question in suite.questions:
            key = question.key_in(suite.name)
            if is_free(key, answers, request) and (rungs := list(_rungs(answers[key], setup, shorter))):
                ladders[key] = rungs
    return ladders


def _rungs(answer: Answer, setup: Setup, shorter: bool) -> Iterator[Rung]:
    question, last = answer.question, answer.value
    for leeway in question.shorter if shorter else question.longer:
        if leeway.when and not leeway.when(setup):
            continue
        for value in _values(answer, leeway, shorter):
            is_valid = not (question.validate and question.validate(value, setup))
            if _is_beyond(value, last, shorter) and is_valid:
                last = value
                yield Rung(value, leeway)


def _values(answer: Answer, leeway: Leeway[Any], shorter: bool) -> Sequence[Any]:
    kind = answer.question.kind
    if leeway.via or not isinstance(kind, Integer):
        return [*leeway.via, leeway.to]
    low, high = sorted((answer.value, leeway.to))
    numbers = _round_times(high) if isinstance(kind, Duration) else _round_numbers(high)
    return [*sorted((number for number in numbers if low < number < high), reverse=shorter), leeway.to]


def _is_beyond(value: Any, last: Any, shorter: bool) -> bool:
    """A suggestion for a small board may be past a rung already."""
    if type(value) in (int, float):
        return bool(value < last if shorter else value > last)
    if isinstance(value, list) and shorter:
        return len(value) < len(last) and all(item in last for item in value)
    return bool(value != last)


def _round_numbers(limit: int) -> list[int]:
    scales = (10**power for power in range(len(str(limit))))
    return [*range(1, 10), *(number * scale for scale in scales for number in _ROUND)]


def _round_times(limit: int) -> list[int]:
    numbers = _round_numbers(limit)
    seconds = [number for number in numbers if number <= 250]
    minutes = [60 * number for number in numbers if 5 <= number <= 250]
    return [*seconds, *minutes, *(3600 * number for number in numbers if number >= 5)]
