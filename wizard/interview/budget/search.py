"""Chooses how far each answer moves, and the repeats."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import get_args

from wizard.interview.budget.ladders import Ladders, Rung
from wizard.interview.budget.timing import RunTime, Timer
from wizard.model.budget import MOST_OVERRUN, WELL_USED, has_time
from wizard.model.question import Worth

Moves = Mapping[str, int]  # how many rungs each answer has gone along its ladder
_TRIFLE = 0.02  # of the budget: nothing is given up only to be this much safer
_MOST_EFFORT = 3000  # planned steps, after which a fit is not refined


class Search:
    def __init__(self, timer: Timer, ladders: Ladders, budget: int, repeats: int, certain: int) -> None:
        """Of the `repeats`, the runner may leave out all but `certain`, so only those need a margin."""
        self._timer, self._ladders, self._budget = timer, ladders, budget
        self._repeats, self._certain = repeats, certain

    @property
    def _has_tried_enough(self) -> bool:
        return self._timer.effort > _MOST_EFFORT

    def rungs(self, moves: Moves) -> dict[str, Rung]:
        return {key: self._ladders[key][count - 1] for key, count in moves.items() if count}

    def time(self, moves: Moves) -> RunTime | None:
        return self._timer.time({key: rung.value for key, rung in self.rungs(moves).items()})

    def _fits_surely(self, moves: Moves) -> bool:
        """What is merely added must not spend the overrun that is allowed."""
        time = self.time(moves)
        return time is not None and time.cautious(self._certain) <= self._budget and self.fits(moves)

    def _seconds(self, moves: Moves) -> float:
        time = self.time(moves)
        return time.expected(self._repeats) if time else math.inf

    def fits(self, moves: Moves) -> bool:
        time = self.time(moves)
        is_safe = time is not None and time.cautious(self._certain) <= MOST_OVERRUN * self._budget
        return is_safe and self._seconds(moves) <= self._budget

    def shortened(self) -> Moves:
        """One kind of worth is spent in full before the next is touched. If nothing fits, the shortest."""
        moves: Moves = dict.fromkeys(self._ladders, 0)
        for count in range(1, len(get_args(Worth)) + 1):
            ends = self._ends(get_args(Worth)[:count])
            if self.fits(ends):
                return self._given_back(_first(_path(moves, ends), self.fits))
            if self._seconds(ends) < self._seconds(moves):
                moves = ends
        return self._given_back(moves) if self._seconds(moves) <= self._budget else moves

    def _ends(self, worths: tuple[Worth, ...]) -> Moves:
        return {
            key: next((at for at, rung in enumerate(rungs) if rung.leeway.worth not in worths), len(rungs))
            for key, rungs in self._ladders.items()
        }

    def _given_back(self, moves: Moves) -> Moves:
        """Answers moved together, and some by large steps, so the dearest get back what there is time for."""
        dearness = {key: get_args(Worth).index(rung.leeway.worth) for key, rung in self.rungs(moves).items()}
        is_safe = self.fits(moves)
        trifling = min(self._budget, self._seconds(moves) + _TRIFLE * self._budget)

        def is_affordable(trial: Moves) -> bool:
            return self.fits(trial) or (not is_safe and self._seconds(trial) <= trifling)

        for key in sorted(dearness, key=lambda key: -dearness[key]):
            if self._has_tried_enough:
                break
            moves = _first(_path({**moves, key: 0}, moves), is_affordable)
        return moves

    def lengthened(self) -> Moves:
        moves: Moves = dict.fromkeys(self._ladders, 0)
        # All together, and then each alone, since one large step may have stopped the others.
        for keys in (list(self._ladders), *([key] for key in self._ladders)):
            is_refining = len(keys) < len(self._ladders)
            if self._seconds(moves) >= WELL_USED * self._budget or (is_refining and self._has_tried_enough):
                break
            longest = {**moves, **{key: len(self._ladders[key]) for key in keys}}
            moves = _first(_path(longest, moves), self._fits_surely)
        for key in self.rungs(moves):
            if self._seconds({**moves, key: 0}) == self._seconds(moves):  # another answer ends it sooner
                moves = {**moves, key: 0}
        return moves


def repeats_within(time: RunTime, budget: int, most: int, *, may_go_over: bool) -> int:
    count, each = 1, time.each_repeat.seconds
    while count < most and each:
        spent = time.expected(count)
        if not (has_time(budget, spent, each) if may_go_over else spent + each <= budget):
            break
        count += 1
    return count


def _path(start: Moves, end: Moves) -> list[Moves]:
    """Every answer goes the same share of its way at each point."""
    length = max([1, *(abs(end[key] - start[key]) for key in start)])
    return [
        {key: start[key] + round((end[key] - start[key]) * at / length) for key in start}
        for at in range(length + 1)
    ]


def _first(path: list[Moves], holds: Callable[[Moves], bool]) -> Moves:
    """The first point at which it holds, by bisection; the last if there is none."""
    low, high = 0, len(path) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(path[middle]) else (middle + 1, high)
    return path[low]
