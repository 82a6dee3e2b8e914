"""The verdict on answers that are still being given, and on each suite that could be ticked."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from wizard.catalog import SUITES, find_entry, suite_names
from wizard.common.run import BUDGET
from wizard.interview.interview import Interview
from wizard.model.errors import BadInput
from wizard.model.setup import NO_FOLDER
from wizard.model.sweep import PREFIX
from wizard.plan.builds import Build, build_folder, plan_build, was_ever_built
from wizard.plan.cells import Cell
from wizard.plan.needs import gather_needs
from wizard.plan.readiness import Readiness, judge
from wizard.plan.request import Request
from wizard.plan.schedule import Schedule
from wizard.values import replace


def judge_interview(interview: Interview) -> Readiness:
    """As for its plan, without the cost of listing the steps. A wrong answer counts against its suite."""
    suites = interview.suites
    problems: dict[str, list[str]] = {}
    for answer in interview.problems():
        owner = answer.key.partition(".")[0]
        problems.setdefault(owner if owner in suites else "", []).append(f"{answer.key}: {answer.problem}")
    builds: list[Build] = []
    for name in [name for name in suites if name not in problems]:
        try:
            builds += _builds_to_judge(interview.request, name)
        except BadInput as error:
            problems[name] = [str(error)]
    try:
        readiness = judge(interview.request, builds, gather_needs(interview.request, builds))
    except BadInput as error:  # a mistake in a user's own suite
        return Readiness(suites, problems={name: [str(error)] for name in suites})
    return replace(readiness, problems=problems)


def _builds_to_judge(request: Request, suite: str) -> list[Build]:
    """Listing a build's steps probes the compiler, for seconds on a slow board.

    For a first build of our own code with a compiler that works, they cannot change the verdict.
    """
    setup, entry = request.setup(suite), find_entry(suite)
    is_our_code = setup.source.kind == "builtin" and entry is not None and entry.shipped
    if is_our_code and not was_ever_built(suite) and setup.compiler.accepts():
        return planned_builds(request, suite, lambda _: NO_FOLDER, with_steps=False)
    return planned_builds(request, suite)


def planned_builds(
    request: Request, suite: str, folder_of: Callable[[Cell], Path] = build_folder, *, with_steps: bool = True
) -> list[Build]:
    alone = replace(request, answers={**request.answers, SUITES.key: [suite]})
    return [plan_build(cell, with_steps=with_steps) for cell in Schedule(alone, folder_of).builds]


def drop_blocked(interview: Interview, readiness: Readiness) -> str:
    """Leaves out what cannot run, and says what that was."""
    if not readiness.droppable:
        all_blocked = all(readiness.of_suite(name).is_blocked for name in readiness.suites)
        raise BadInput("No suite would be left." if all_blocked else "There is nothing to drop.")
    for key, value in readiness.answers_that_drop.items():
        if problem := interview.set(key, value):
            raise BadInput(problem)
    return f"Dropped {', '.join(readiness.droppable)}."


class Verdicts:
    """Keeps verdicts until an answer that they rest on changes. One thread may work while another reads."""

    def __init__(self) -> None:
        self._known: dict[str, Readiness] = {}
        self._working = threading.Lock()

    def known(self, interview: Interview, suites: Sequence[str]) -> Readiness | None:
        """On a run of just these suites. It never waits."""
        return self._known.get(_key(interview, suites))

    def unknown(self, interview: Interview) -> list[Sequence[str]]:
        """Of those that the suites page shows: the ticked suites together, then each of the others."""
        ticked = interview.suites
        shown = [ticked, *([name] for name in suite_names() if name not in ticked)]
        return [suites for suites in shown if not self.known(interview, suites)]

    def work_out(self, interview: Interview, suites: Sequence[str]) -> Readiness:
        """This may take seconds on a slow board. Give a thread its own copy of the interview."""
        with self._working:
            known, key = self._known, _key(interview, suites)
            if key not in known:
                known[key] = _judge_with(interview.copy(), suites)
            return known[key]

    def forget(self) -> None:
        """The machine may have changed."""
        self._known = {}


_VERDICTS: WeakKeyDictionary[Interview, Verdicts] = WeakKeyDictionary()


def verdicts_of(interview: Interview) -> Verdicts:
    return _VERDICTS.setdefault(interview, Verdicts())


def _key(interview: Interview, suites: Sequence[str]) -> str:
    irrelevant = {SUITES.key, *suite_names()}.difference(suites)
    given = {
        key: value
        for key, value in interview.given.items()
        if key.removeprefix(PREFIX).partition(".")[0] not in irrelevant
    }
    wrong_list = interview.answers[SUITES.key].problem if list(suites) == interview.suites else None
    return repr((list(suites), given, wrong_list, sorted(interview.request.allowed)))


def _judge_with(interview: Interview, suites: Sequence[str]) -> Readiness:
    """It changes `interview`."""
    if list(suites) != interview.suites and interview.answers[BUDGET.key].value:
        interview.set(BUDGET.key, None)  # it is for the ticked suites, and fitting each other one is slow
    if list(suites) != interview.suites and (problem := interview.set(SUITES.key, list(suites))):
        return Readiness(suites, problems={name: [problem] for name in suites})
    return judge_interview(interview)
