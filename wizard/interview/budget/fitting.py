"""Whether a run is shortened, lengthened or refused, and the record of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from wizard.axes.variant_questions import VARIANTS
from wizard.boots.questions import BOOT_SETTLE, MOST_REBOOTS, boots_of
from wizard.common.run import BUDGET, REPEAT
from wizard.common.tuning import UNTIL_STABLE
from wizard.interview.budget.ladders import Ladders, Rung, is_free, ladders_of
from wizard.interview.budget.refusal import refusal
from wizard.interview.budget.search import Search, repeats_within
from wizard.interview.budget.timing import RunTime, Timer, Values
from wizard.model.budget import MOST_OVERRUN, WELL_USED, Change, Fit, repeats_change
from wizard.model.errors import BadInput
from wizard.model.question import Answer, Suggestion
from wizard.model.sweep import swept
from wizard.plan.request import Request

_GOOD_REPEATS = 10  # beyond these, longer measurements buy more than further ones
_MOST_REPEATS = 30
_MOST_REPEATED_STEPS = 2000  # each is planned, journalled and read again, which a slow board feels


def fit_budget(
    request: Request, answers: Mapping[str, Answer], known: dict[str, Any]
) -> tuple[Fit, dict[str, Suggestion[Any]]]:
    """Also gives the suggestions that it changes. Raises BadInput if the suites cannot fit."""
    fitting = _Fitting(request, answers, Timer(request, answers, known))
    return fitting.fit(), fitting.suggestions()


class _Fitting:
    def __init__(self, request: Request, answers: Mapping[str, Answer], timer: Timer) -> None:
        self._request, self._answers, self._timer = request, answers, timer
        self._budget, self._repeats = request[BUDGET], request[REPEAT]
        self._rungs: dict[str, Rung] = {}
        self._is_shortened = False
        # A bundle has no runner that could leave out a repeat.
        self._is_held = not request.static or request.host.is_on_a_cable
        self._most_repeats = self._limit_of_repeats()
        if self._search({}).fits({}):
            self._lengthen()
        else:
            self._shorten()

    def _limit_of_repeats(self) -> int:
        """0 where their count is not the budget's to choose."""
        request, times = self._request, self._time().suites
        steps = [times[suite.name].steps for suite in request.suites if suite.repeats]
        if not steps or request[UNTIL_STABLE] or not is_free(REPEAT.key, self._answers, request):
            return 0
        by_boots = MOST_REBOOTS // max(1, len(boots_of(request.setup())))
        return max(1, min(_MOST_REPEATS, by_boots, _MOST_REPEATED_STEPS // max(1, sum(steps))))

    @property
    def _values(self) -> Values:
        return {key: rung.value for key, rung in self._rungs.items()}

    def _time(self) -> RunTime:
        time = self._timer.time(self._values)
        assert time, "only values that were timed are chosen"
        return time

    @property
    def _certain_repeats(self) -> int:
        return 1 if self._most_repeats and self._is_held else self._repeats

    def _search(self, ladders: Ladders) -> Search:
        return Search(self._timer, ladders, self._budget, self._repeats, self._certain_repeats)

    def _shorten(self) -> None:
        search = self._search(ladders_of(self._request, self._answers, shorter=True))
        self._rungs, self._is_shortened = search.rungs(search.shortened()), True
        if self._time().expected(self._repeats) > self._budget:
            raise BadInput(refusal(self._request, self._answers, self._timer, self._values))
        self._add_repeats(self._most_repeats, may_go_over=False)

    def _lengthen(self) -> None:
        ladders = ladders_of(self._request, self._answers, shorter=False)
        if not self._gains_most_by_going_on(ladders):
            self._add_repeats(min(_GOOD_REPEATS, self._most_repeats), may_go_over=False)
        search = self._search(ladders)
        self._rungs = search.rungs(search.lengthened())
        if self._time().expected(self._repeats) < WELL_USED * self._budget:
            self._add_repeats(self._most_repeats, may_go_over=self._is_held)

    def _gains_most_by_going_on(self, ladders: Ladders) -> bool:
        """As a latency test does. Sides still get repeats, which make them alternate."""
        request = self._request
        if request[VARIANTS] or boots_of(request.setup()) or swept(request.answers):
            return False
        finders = {key.partition(".")[0] for key in ladders if ladders[key][0].leeway.worth == "coverage"}
        return all(suite.name in finders for suite in request.suites if suite.repeats)

    def _add_repeats(self, most: int, *, may_go_over: bool) -> None:
        if not self._most_repeats:
            return
        time = self._time()
        self._repeats = repeats_within(time, self._budget, most, may_go_over=may_go_over)
        while self._certain_repeats > 1 and time.cautious(self._repeats) > MOST_OVERRUN * self._budget:
            self._repeats -= 1

    def _changes(self) -> Iterator[Change]:
        if self._repeats != self._request[REPEAT]:
            yield repeats_change(self._repeats)
        for key, rung in self._rungs.items():
            answer = self._answers[key]
            loses = rung.leeway.worth if self._is_shortened else None
            shown = answer.question.kind.describe(rung.value)
            yield Change(key, shown, answer.shown, rung.leeway.effect, loses)

    def suggestions(self) -> dict[str, Suggestion[Any]]:
        values = {REPEAT.key: self._repeats, **self._values}
        budget, suggestions = BUDGET.kind.show(self._budget), {}
        for change in self._changes():
            aim = "fit" if change.loses else "use"
            reason = f"{change.value} instead of {change.instead_of}, to {aim} {budget}"
            if isinstance(values[change.key], list):  # the row has just shown it
                count = len(self._answers[change.key].value)
                reason = f"{len(values[change.key])} instead of {count} of them, to {aim} {budget}"
            suggestions[change.key] = Suggestion(values[change.key], reason)
        return suggestions

    def fit(self) -> Fit:
        time, request = self._time(), self._request
        reboot_seconds = 0.0
        if (boots := boots_of(request.setup())) and not request.host.is_on_a_cable:
            rebooting = next(iter(time.suites.values())).rebooting.seconds
            reboot_seconds = rebooting - len(boots) * request[BOOT_SETTLE]
        return Fit(
            self._budget,
            round(time.expected(self._repeats), 1),
            list(self._changes()),
            is_tight=time.cautious(self._certain_repeats) > MOST_OVERRUN * self._budget,
            repeats=self._repeats if self._most_repeats else 0,
            most_repeats=self._most_repeats,
            reboot_seconds=reboot_seconds,
            launch_seconds=round(self._timer.launch_seconds, 1),
        )
