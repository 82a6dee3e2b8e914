"""A sweep's questions, and the check of each of its points before anything runs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from wizard.axes.sweep_points import (
    MOST_POINTS,
    combinations,
    labels_of,
    only_answers,
    point_name,
    suite_of_key,
    sweep_of,
)
from wizard.axes.sweep_settings import (
    GOVERNORS,
    HUGE_PAGES,
    KEEP,
    UNSET,
    is_setting,
    setting_kind,
    setting_problem,
)
from wizard.axes.sweep_values import Values
from wizard.axes.variant_questions import CC, VARIANTS
from wizard.catalog import SUITES
from wizard.common.run import BUDGET, LABEL, REPEAT, TIMEOUT_SCALE
from wizard.common.tuning import UNTIL_STABLE
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.question import Answer, CommonQuestion, Origin, Question, Suggestion, always, is_auto
from wizard.model.setup import Setup
from wizard.model.sweep import FOLLOWERS, PREFIX, VARIABLE, swept
from wizard.plan.request import Request
from wizard.probe.compiler import ON_BOARD
from wizard.values import replace

Given = Mapping[str, tuple[object, Origin]]
# The answers of the whole run and of one suite, with these in place of those that were given.
Resolve = Callable[[str, Mapping[str, Any]], Mapping[str, Answer]]

_NOT_SWEPT: Callable[[Setup], Suggestion[list[Any]]] = always([], "not swept")
_OF_THE_WHOLE_RUN = {
    SUITES.key: "list them in suites, and each is run",
    VARIANTS.key: "list them in variants, and each is built and run",
    **dict.fromkeys(
        (LABEL.key, REPEAT.key, BUDGET.key, UNTIL_STABLE.key, TIMEOUT_SCALE.key),
        "it changes nothing that is measured",
    ),
}


def question_of_values(key: str, known: Mapping[str, Question[Any]]) -> CommonQuestion[list[Any]]:
    """The question of which values `key` takes. `known` has the questions that it may name."""
    try:
        return _setting_question(key) if is_setting(key) else _answer_question(key, known)
    except ValueError as error:
        raise BadInput(f"{key} cannot be swept: {error}") from None


def _setting_question(key: str) -> CommonQuestion[list[Any]]:
    if key.startswith(VARIABLE):
        about = f"Set for every step but the builds. The value {UNSET} leaves it out."
    else:
        about = f"Set, read back and restored afterwards. The value {KEEP} is what it is now. Needs root."
    kind = Values(key, setting_kind(key))
    return CommonQuestion(PREFIX + key, key, about, kind, _NOT_SWEPT, partial(setting_problem, key))


def _answer_question(key: str, known: Mapping[str, Question[Any]]) -> CommonQuestion[list[Any]]:
    if key.rpartition(".")[0] in known:
        raise ValueError("a range is written as {from = 1, to = 64, step = 1}, or with a factor")
    if key not in known:
        if key.startswith(("vm.", "kernel.", "net.", "fs.")):
            raise ValueError(f"a sysctl is written as sysctl.{key}")
        whole = [each for each in known if each.endswith(f".{key}")]
        nearest = did_you_mean(whole[0] if whole else key, [*known, *GOVERNORS, *HUGE_PAGES])
        raise ValueError(f"it is no answer, sysctl.NAME, env.NAME, governor or thp{nearest}")
    if key in _OF_THE_WHOLE_RUN:
        raise ValueError(f"{_OF_THE_WHOLE_RUN[key]}; as a plain answer it belongs above the first [table]")
    if key.startswith("machine."):
        raise ValueError("it only describes the machine; sweep the answer that is suggested from it")
    question = known[key]
    return CommonQuestion(PREFIX + key, question.title, question.help, Values(key, question.kind), _NOT_SWEPT)


def at_first_point(given: Given, questions: Mapping[str, Question[Any]]) -> Given:
    """Whatever looks at the run as a whole then sees answers that some point has."""
    first = dict(given)
    for key, question in questions.items():
        raw, origin = given[PREFIX + key]
        if key in GOVERNORS:
            first.pop(GOVERNORS[1], None)
        try:
            if not is_setting(key):
                first[key] = (question.kind.parse(raw)[0], origin)
        except ValueError:  # the sweep's own answer says so
            first.pop(key, None)
    return first


def check_points(
    request: Request, answers: dict[str, Answer], values: dict[str, Any], resolve: Resolve
) -> None:
    """Gives a sweep's answer the problem of its first bad point, and notes the suggestions that follow it."""
    problem = problem_of_the_whole(request)
    if not problem:
        points = _resolved_points(request, resolve)
        problem = _problem_of_a_point(points, answers) or _idle_key(request, points)
        if not problem and (followers := _followers(points, answers)):
            values[FOLLOWERS] = followers
    for key in only_answers(swept(values)):  # the sweep's answer has said it, with the point
        answers[key] = replace(answers[key], problem=None)
    if problem:
        key, text = problem
        answers[PREFIX + key] = replace(answers[PREFIX + key], problem=text)
        # Nothing is planned from a sweep that is refused, however large it is.
        values.update(dict.fromkeys((PREFIX + key for key in swept(values)), ()))


_Problem = tuple[str, str]  # a swept key, and what is wrong
_Points = list[tuple[Mapping[str, Any], Mapping[str, Answer]]]


def problem_of_the_whole(request: Request) -> _Problem | None:
    sweep = swept(request.answers)
    if all(key in sweep for key in GOVERNORS):
        return GOVERNORS[0], f"{GOVERNORS[1]} is the same setting; leave one out"
    if len({command.startswith(ON_BOARD) for command in sweep.get(CC.key, ())}) > 1:
        return CC.key, "a run builds either here or on the board; make it two runs"
    for suite in request[SUITES]:
        own = sweep_of(request.setup(suite))
        counts = [len(values) for values in own.values()]
        if (count := math.prod(counts)) > MOST_POINTS:
            return list(own)[-1], (
                f"{suite} would have {count:,} points ({' x '.join(map(str, counts))}), and the limit is "
                f"{MOST_POINTS:,}; take fewer values or fewer keys"
            )
    return None


def _resolved_points(request: Request, resolve: Resolve) -> _Points:
    return [
        (combination, resolve(suite, combination))
        for suite in request[SUITES]
        for combination in combinations(only_answers(sweep_of(request.setup(suite))))
        if combination
    ]


def _problem_of_a_point(points: _Points, first: Mapping[str, Answer]) -> _Problem | None:
    for combination, answers in points:
        for key, answer in answers.items():
            if not answer.problem:
                continue
            place = point_name(labels_of(combination))
            if key in combination:
                return key, f"at {place}: {answer.problem}"
            if answer.problem != first[key].problem:
                return list(combination)[-1], f"at {place}, {key}: {answer.problem}"
    return None


def _idle_key(request: Request, points: _Points) -> _Problem | None:
    for key in only_answers(swept(request.answers)):
        if not any(key in combination and answers[key].asked for combination, answers in points):
            return key, "the other answers leave it unused, so all its points would be the same"
    return None


def _followers(points: _Points, first: Mapping[str, Answer]) -> dict[str, dict[str, Any]]:
    followers: dict[str, dict[str, Any]] = {}
    for combination, answers in points:
        name = point_name(labels_of(combination))
        for key, answer in answers.items():
            if key in combination:
                follows = is_auto(combination[key])
            else:
                follows = answer.value != first[key].value and not key.startswith("machine.")
            if follows and answer.value is not None:
                followers.setdefault(key, {})[name] = answer.value
    return followers


def concerns(key: str, suites: list[str]) -> bool:
    return suite_of_key(key) in (None, *suites)
