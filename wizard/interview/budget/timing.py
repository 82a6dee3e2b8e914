"""How long a run would take with other answers. A suite is planned anew only when its own answers change."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wizard.catalog import SUITES
from wizard.common.run import BUDGET, LABEL, REPEAT
from wizard.model.question import Answer, Suggestion
from wizard.model.recipes import slowness
from wizard.model.suite import Suite
from wizard.plan.experience import Expected
from wizard.plan.request import Request
from wizard.plan.suite_time import SuiteTime, suite_time
from wizard.values import frozen, replace

Values = Mapping[str, Any]  # by dotted key, in place of suggestions
_LAUNCH_SECONDS = 0.4  # to load benchwiz and start the runner, on a PC
# First runs have taken 1.75 times their estimate. The range's own end, up to 3 times, would leave most of
# a budget unused.
_MOST_CAUTION = 1.8


@frozen
class RunTime:
    once: Expected
    each_repeat: Expected
    suites: Mapping[str, SuiteTime]

    def expected(self, repeats: int) -> float:
        return self.once.seconds + repeats * self.each_repeat.seconds

    def cautious(self, repeats: int) -> float:
        return self.once.most + repeats * self.each_repeat.most


class Timer:
    def __init__(self, request: Request, answers: Mapping[str, Answer], known: dict[str, Any]) -> None:
        """`known` outlives it, so that a change of one answer costs only the plans of that suite."""
        self._request, self._answers, self._known = request, answers, known
        self._suites = request.suites
        self._contexts = {suite.name: self._context(suite.name) for suite in self._suites}
        self.launch_seconds = _LAUNCH_SECONDS * slowness(request.machine) if not request.static else 0.0
        self._steps_tried: dict[str, int] = {}

    @property
    def effort(self) -> int:
        """The steps of all plans asked for. Known ones count too, so that a fit comes out the same."""
        return sum(self._steps_tried.values())

    def time(self, values: Values) -> RunTime | None:
        """None if a rule forbids these values."""
        once, times = [Expected.within(self.launch_seconds, 1)], {}
        each: list[Expected] = []
        for suite in self._suites:
            time = self._time_of(suite, values)
            if time is None:
                return None
            times[suite.name] = time
            once.append(_with_caution(time.preparing))
            (each if suite.repeats else once).append(_with_caution(time.measuring))
        rebooting = [_with_caution(time.rebooting) for time in times.values()][:1]
        (each if each else once).extend(rebooting)
        return RunTime(Expected.total(once), Expected.total(each), times)

    def _context(self, suite: str) -> str:
        request = self._request
        irrelevant = {SUITES.key, LABEL.key, REPEAT.key, BUDGET.key, *request[SUITES]} - {suite}
        answers = {k: v for k, v in request.answers.items() if k.partition(".")[0] not in irrelevant}
        is_first = suite == request[SUITES][0]
        return repr((suite, is_first, answers, sorted(request.held), sorted(request.allowed)))

    def _time_of(self, suite: Suite, values: Values) -> SuiteTime | None:
        own = sorted(pair for pair in values.items() if pair[0].partition(".")[0] == suite.name)
        key = f"{self._contexts[suite.name]} {own}"
        if key not in self._known:
            request = self._request_with(suite, dict(own)) if own else self._request
            self._known[key] = request and suite_time(request, suite.name)
        time: SuiteTime | None = self._known[key]
        self._steps_tried[key] = time.steps if time else 0
        return time

    def _request_with(self, suite: Suite, values: Values) -> Request | None:
        """The suite's other suggestions follow, and all its answers are checked again."""
        answers = dict(self._request.answers)
        request = replace(self._request, answers=answers)
        setup = request.setup(suite.name)
        for question in suite.questions:
            key = question.key_in(suite.name)
            before = self._answers[key]
            if before.origin == "suggested" or key in values:
                fitted = Suggestion(values[key], "") if key in values else None
                answer = question.answer(setup, "auto", "suggested", fitted)
                answers[key], problem = answer.value, answer.problem
            else:
                has_value = before.asked and before.value is not None
                problem = question.validate(before.value, setup) if question.validate and has_value else None
            if problem:
                return None
        return request


def _with_caution(time: Expected) -> Expected:
    return replace(time, most=min(time.most, _MOST_CAUTION * time.seconds))
