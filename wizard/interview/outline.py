"""The answers as a plan on one page, and the search for those that it leaves out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Union

from wizard.axes.variant_questions import VARIANT_SET, VARIANTS
from wizard.boots import questions as boots
from wizard.catalog import SUITES, load_suite
from wizard.common.diagnostics import COUNTERS, TIMELINE
from wizard.common.run import BUDGET, LABEL, REPEAT
from wizard.common.tuning import COOL_TO, DROP_CACHES, GOVERNOR, PIN, UNTIL_STABLE, WAIT_IDLE
from wizard.interview.interview import COMMON_PAGES, Interview
from wizard.loads.choosing import LOADS
from wizard.model.question import Answer
from wizard.model.sweep import PREFIX, SWEEP
from wizard.sources.questions import PATCHES
from wizard.values import frozen

EVERYTHING = "everything"  # the page of all questions
_ALWAYS_SHOWN = (LABEL.key, REPEAT.key, BUDGET.key)
_SIDE_KEYS = tuple(question.key for question in (VARIANT_SET, VARIANTS, *boots.QUESTIONS))
_FOR_FIGURES = (
    *(REPEAT, UNTIL_STABLE, PIN, GOVERNOR, DROP_CACHES, WAIT_IDLE, COOL_TO),
    *(COUNTERS, TIMELINE, VARIANT_SET, VARIANTS),
)
_LINES_FOR_SUITES = 10  # so that the plan fits 80x24


@frozen
class Opening:
    """A line of the plan that stands for a page."""

    page: str
    title: str
    value: str
    about: str
    problem: str | None = None


PlanLine = Union[Answer, Opening]


def plan_lines(interview: Interview) -> list[PlanLine]:
    """What every run asks, whatever else was given or is wrong, and each suite's first questions."""
    lines: list[PlanLine] = [_suites_line(interview)]
    common = (answer for answer in interview.page("run") if _key_of(answer) in _ALWAYS_SHOWN)
    lines += (answer for answer in common if applies(answer, interview))
    lines += [_loads_line(interview), _sides_line(interview)]
    elsewhere = (SUITES.key, *_ALWAYS_SHOWN, *_SIDE_KEYS)
    rare = [*interview.page("run"), *interview.page("tuning")]
    lines += (answer for answer in rare if _stands_out(answer) and _key_of(answer) not in elsewhere)
    room = _LINES_FOR_SUITES // max(1, len(interview.suites)) - 1
    for suite in interview.suites:
        lines += _suite_lines(interview, suite, room)
    return [*lines, Opening(EVERYTHING, "More", "", "compiler, sources, pinning, governor and all the rest")]


def applies(answer: Answer, interview: Interview) -> bool:
    """Whether it is worth showing unasked. A search finds it all the same."""
    request = interview.request
    if _stands_out(answer):
        return True
    if answer.question is PATCHES:
        return request.sources[interview.page_of(answer.key)].is_built
    return answer.question not in _FOR_FIGURES or any(suite.repeats for suite in request.suites)


def side_answers(interview: Interview) -> list[Answer]:
    """Those that give a run sides, apart from the sweep."""
    asked = [*interview.page("variants"), *interview.page("run")]
    return [answer for answer in asked if answer.key in _SIDE_KEYS]


def page_title(page: str) -> str:
    return COMMON_PAGES.get(page, page)


def find_answers(interview: Interview, text: str = "") -> dict[str, list[Answer]]:
    """By page, those that have all the words. Names are searched first, and the help only if none fits."""
    words = text.casefold().split()
    pages = ["run", "loads", "variants", "tuning", *interview.suites, *(["machine"] if words else [])]

    def matches(*texts: str) -> bool:
        joined = " ".join(texts).casefold()
        return all(word in joined or word in joined.replace("_", " ") for word in words)

    for with_help in (False, True):
        found: dict[str, list[Answer]] = {}
        for page in pages:
            for answer in interview.page(page, unasked_too=bool(words)):
                question = answer.question
                more = [question.help, *question.kind.options] if with_help else []
                if matches(answer.key, question.title, *more):
                    found.setdefault(page, []).append(answer)
        if found:
            return found
    return {}


def find_suites(interview: Interview, text: str) -> list[str]:
    """Those that the text names and that are not run; their questions exist only once they are."""
    names = interview.answers[SUITES.key].question.kind.options
    words = text.casefold().replace(".", " ").split()
    return [name for name in names if name not in interview.suites and any(name.startswith(w) for w in words)]


def _key_of(answer: Answer) -> str:
    return answer.key.removeprefix(PREFIX)


def _stands_out(answer: Answer) -> bool:
    return bool(answer.problem) or answer.origin != "suggested"


def _first_problem(answers: Sequence[Answer]) -> str | None:
    return next((f"{answer.question.title}: {answer.problem}" for answer in answers if answer.problem), None)


def _suites_line(interview: Interview) -> Opening:
    answer = interview.answers[SUITES.key]
    return Opening(SUITES.key, "Suites", answer.shown, "", answer.problem)


def _loads_line(interview: Interview) -> Opening:
    answer = interview.answers[LOADS.key]
    about = "add CPU, memory, I/O or network load" if answer.origin == "suggested" else ""
    return Opening("loads", "Loads", answer.shown, about, _first_problem(interview.page("loads")))


def _sides_line(interview: Interview) -> Opening:
    sides = [interview.answers[question.key] for question in (VARIANTS, boots.BOOTS)]
    parts = [" / ".join(record["name"] for record in answer.value) for answer in sides if answer.value]
    swept = interview.page(SWEEP)
    parts += (f"{_key_of(answer)} at {len(answer.value)} values" for answer in swept if not answer.problem)
    about = "" if parts else "compilers, flags, kernels or settings"
    problem = _first_problem([*side_answers(interview), *swept])
    return Opening(SWEEP, "Compare", "; ".join(parts) or "nothing", about, problem)


def _suite_lines(interview: Interview, name: str, room: int) -> Iterator[PlanLine]:
    """A suite declares its weightiest questions first."""
    suite, answers = load_suite(name), interview.page(name)
    own_keys = {question.key_in(name) for question in suite.questions}
    shown = [answer for answer in answers if _stands_out(answer)]
    others = [answer for answer in answers if not _stands_out(answer) and _key_of(answer) in own_keys]
    shown_keys = {answer.key for answer in [*shown, *others[: max(0, room - len(shown))]]}
    yield Opening(name, name, "", suite.summary)
    yield from (answer for answer in answers if answer.key in shown_keys)
