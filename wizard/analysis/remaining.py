"""The time that a run still needs, corrected by how its finished steps compared with their estimates."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from wizard.model.results import Result, Role
from wizard.values import frozen

# An estimate is trusted as much as this many seconds of real steps.
_PRIOR_SECONDS = 5


@frozen
class _Sort:
    """Steps that are off by the same factor."""

    suite: str
    role: Role
    is_guess: bool  # it is not known which part of their time follows the machine's speed


class _Sums:
    fixed: float = 0  # this and `work` are of the unfinished steps
    work: float = 0
    expected: float = 0  # this and `real` are the work of the finished ones
    real: float = 0


def _sort(step: Result) -> _Sort:
    return _Sort(step.suite, step.role, step.work_share is None)


def _parts(step: Result) -> tuple[float, float]:
    """Its seconds that are fixed, and those that are work."""
    work = step.expected_seconds * (1 if step.work_share is None else step.work_share)
    return step.expected_seconds - work, work


class Remaining:
    """Keeps sums, so that an event costs the same however long the run is."""

    def __init__(self) -> None:
        self._unfinished: dict[str, dict[str, Result]] = defaultdict(dict)  # by group, then by step id
        self._sums: dict[_Sort, _Sums] = defaultdict(_Sums)
        self.by_boot: Counter[tuple[str, int]] = Counter()  # unfinished steps, by boot's name and repeat

    def __iter__(self) -> Iterator[Result]:
        """The unfinished steps as they were planned, in their order."""
        return (step for group in self._unfinished.values() for step in group.values())

    def plan(self, group: str, steps: Iterable[Result]) -> None:
        """These replace what the group still had to do."""
        for step in self._unfinished[group].values():
            self._count(step, -1)
        self._unfinished[group] = {}
        for step in steps:
            self._unfinished[group][step.id] = step
            self._count(step, 1)

    def finish(self, step: Result, seconds: float) -> None:
        """`seconds` have passed since the step before it ended, so steps that overlap add up rightly."""
        planned = self._unfinished[step.id.partition("/")[0]].pop(step.id, None)
        if planned is None:
            return
        self._count(planned, -1)
        fixed, work = _parts(planned)
        # Where work is the lesser part, the noise of the rest would hide its pace.
        if step.status == "ok" and work >= fixed:
            sums = self._sums[_sort(planned)]
            sums.expected += work
            sums.real += max(0, seconds - fixed)

    @property
    def seconds(self) -> float:
        """Of all unfinished steps in full, the running ones too."""
        return max(0, sum(sums.fixed + sums.work * self._factor(sort) for sort, sums in self._sums.items()))

    def seconds_of(self, step: Result) -> float:
        planned = self._unfinished[step.id.partition("/")[0]].get(step.id)
        if planned is None:
            return 0
        fixed, work = _parts(planned)
        return fixed + work * self._factor(_sort(planned))

    def _count(self, step: Result, sign: int) -> None:
        sums, (fixed, work) = self._sums[_sort(step)], _parts(step)
        sums.fixed += sign * fixed
        sums.work += sign * work
        if "boot" in step.cell:
            self.by_boot[str(step.cell["boot"]), step.repeat] += sign

    def _factor(self, sort: _Sort) -> float:
        """Until a suite has shown its own pace, it is taken to have that of the others."""
        others = [
            sums
            for other, sums in self._sums.items()
            if other != sort and other.role == sort.role and not (other.is_guess or sort.is_guess)
        ]
        return _ratio([self._sums[sort]], _ratio(others, 1))


def _ratio(finished: list[_Sums], prior: float) -> float:
    real, expected = sum(sums.real for sums in finished), sum(sums.expected for sums in finished)
    return (real + _PRIOR_SECONDS * prior) / (expected + _PRIOR_SECONDS)
