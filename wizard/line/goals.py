"""The goal, and the way to it, as numbered lines."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.common.run import LABEL
from wizard.interview.goals import QUESTION, Way, all_goals, start_from, would_lose_answers
from wizard.interview.interview import Interview
from wizard.interview.profiles import list_profiles, read_answers
from wizard.interview.repeating import answers_to_review, fitted_keys
from wizard.line.console import Console, Quit
from wizard.model.errors import BadInput
from wizard.store.runs import read_header

_KEPT = Way("Keep the present answers")
_FROM_A_PROFILE = ("Start from a profile", "answers that were saved, or a file")
_FROM_A_RUN = ("Repeat an earlier run", "or compare, report, label or delete runs; import logs")


def ask_goal(console: Console, interview: Interview, present: Way | None) -> Way | None:
    """Fills in the answers, and gives the way that they came from. None means: go back.

    `present` is None where the answers are those of a profile or a run.
    """
    goals = all_goals()
    choices = [*((goal.title, goal.about) for goal in goals), _FROM_A_RUN, _FROM_A_PROFILE]
    usual = next((index for index, goal in enumerate(goals) if present in goal.ways), len(choices))
    if usual == len(choices):
        choices.append((_KEPT.title, ", ".join(interview.suites)))
    while (index := _choose(console, QUESTION, choices, usual)) is not None:
        if index < len(goals):
            way = _ask_way(console, interview, index, present)
        elif choices[index] is _FROM_A_PROFILE:
            way = _KEPT if load_profile(console, interview) else None
        elif choices[index] is _FROM_A_RUN:
            way = _repeat_a_run(console, interview)
        else:
            way = present or _KEPT
        if way:
            return way
    return None


def load_profile(console: Console, interview: Interview) -> bool:
    profiles = {str(number): profile for number, profile in enumerate(list_profiles(), 1)}
    for number, profile in profiles.items():
        console.wrap(f"{number:>2} {profile.name}: {profile.summary}", hang="     ")
    while typed := console.ask("Number, name or file (Enter for none):"):
        try:
            start_from(interview, read_answers(profiles[typed].path if typed in profiles else typed))
        except BadInput as error:
            console.wrap(f"! {error}")
        else:
            return True
    return False


def _repeat_a_run(console: Console, interview: Interview) -> Way | None:
    from wizard.line.runs import browse  # it loads the results and comparisons

    request = interview.request
    path = browse(console, host=request.host, offline=request.offline, allowed=request.allowed)
    if not path:
        return None
    header = read_header(path)
    start_from(interview, answers_to_review(header, request.host))
    interview.fitted_before = fitted_keys(header)
    return Way(header.id, asks=LABEL.key, repeats=header.id)


def _ask_way(console: Console, interview: Interview, index: int, present: Way | None) -> Way | None:
    goal = all_goals()[index]
    chosen: int | None = 0
    if len(goal.ways) > 1:
        usual = goal.ways.index(present) if present in goal.ways else 0
        chosen = _choose(console, goal.question, [(way.title, way.about) for way in goal.ways], usual)
    if chosen is None:
        return None
    way = goal.ways[chosen]
    if way is not present:
        if would_lose_answers(interview) and not console.agrees("Replace the answers that you changed?"):
            return None
        start_from(interview, way.given())
    return way


def _choose(console: Console, question: str, choices: Sequence[tuple[str, str]], usual: int) -> int | None:
    console.say(f"\n== {question} ==")
    for number, (title, about) in enumerate(choices, 1):
        console.wrap(f"{number:2} {title} ({about})", hang="     ")
    numbers = [str(number) for number in range(1, len(choices) + 1)]
    while True:
        typed = console.ask(f"A number, or b for back [{usual + 1}]:").lower()
        if typed in ("q", "quit"):
            raise Quit
        if typed in ("b", "back"):
            return None
        if not typed or typed in numbers:
            return int(typed) - 1 if typed else usual
        console.wrap(f"Type a number from 1 to {len(choices)}, b or q.")
