"""The whole job in line prompts: machine, goal, plan, review, run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wizard.catalog import SUITES
from wizard.common.run import LABEL
from wizard.interview.answer_files import normal_key
from wizard.interview.goals import default_way
from wizard.interview.interview import COMMON_PAGES, Interview
from wizard.interview.new_suite import next_steps, write_suite
from wizard.interview.outline import (
    EVERYTHING,
    Opening,
    PlanLine,
    find_answers,
    find_suites,
    page_title,
    plan_lines,
    side_answers,
)
from wizard.interview.profiles import describe_answers, profile_path, save_profile
from wizard.interview.verdicts import drop_blocked, judge_interview
from wizard.line.consent import ask_consents
from wizard.line.console import WIDTH, Console, Quit
from wizard.line.goals import ask_goal, load_profile
from wizard.line.questions import ask_question, ask_sweep, show_page
from wizard.line.steering import steer
from wizard.model.errors import BadInput, BoardWanted
from wizard.model.sweep import PREFIX, SWEEP
from wizard.plan.plan import make_plan
from wizard.plan.readiness import judge_plan
from wizard.probe.neighbours import busy_programs
from wizard.report.review import recent_namesake, review_lines, verdict_lines
from wizard.runner.launch import resume_run, start_run
from wizard.runner.resuming import resume_request
from wizard.store.runs import iter_runs, live_run

_GOAL, _PLAN, _REVIEW = "goal", "plan", "review"
_STAGES = ["machine", _GOAL, _PLAN, _REVIEW]
_TITLES = {_PLAN: "Plan", _REVIEW: "Review", SWEEP: "What to compare", EVERYTHING: "Answers"}
_SIDE_PAGES = {"l": "loads", "t": "tuning", "v": "variants", "w": SWEEP, "m": EVERYTHING}
_HELP = (
    "Enter goes on. A number changes or opens that line, ?number explains it, KEY=VALUE sets any answer, "
    "and /words finds one. b back, r review, m every question, p load a profile, s save as a profile, "
    "l loads, t prepare the machine, v compiler variants, w what to compare, wnumber sweeps that answer, "
    "d show the patches, x drop what cannot run, n start a suite of your own, c a board on a cable, q quit."
)
_SWEEP_HELP = (
    "Every combination is measured. Type KEY=VALUES, such as sysctl.vm.swappiness=1,60 or "
    "env.JOBS=1..8 x2. A key is any answer, sysctl.NAME, env.NAME, governor or thp; KEY=none ends its sweep."
)


def guide(interview: Interview, *, review: bool, json: bool) -> Path | None:
    """Gives the run, or None if the user quit before one started."""
    console = Console(json=json)
    try:
        run = _earlier_run(console, interview) or _Wizard(console, interview, review).start()
    except Quit:
        return None
    steer(console, run)
    return run


def _earlier_run(console: Console, interview: Interview) -> Path | None:
    host = interview.request.host
    if run := live_run(host.port):
        return run if console.agrees(f"Run {run.name} is going. Watch it?") else None
    last = next((run for run in iter_runs() if run.port == host.port), None)
    if (
        not last
        or last.status != "interrupted"
        or not console.agrees(f"Run {last.id} was cut off. Resume it?")
    ):
        return None
    allowed, offline = set(interview.request.allowed), interview.request.offline
    try:
        allowed.update(
            ask_consents(
                console, make_plan(resume_request(last.path, allowed=allowed, offline=offline, host=host))
            )
        )
        return resume_run(last.path, console.say, allowed=allowed, offline=offline, host=host)
    except BadInput as error:
        console.wrap(f"Cannot resume: {error}")
        return None


class _Wizard:
    def __init__(self, console: Console, interview: Interview, review: bool) -> None:
        self._console, self._interview = console, interview
        self._page = _REVIEW if review else "machine"
        self._way = None if review else default_way()  # that the answers came from
        self._came_from = _PLAN  # where a side page leads back to
        self._sought = ""
        self._is_blocked = False  # as the last review found

    def start(self) -> Path:
        self._console.wrap(f"benchwiz. {_HELP}")
        while True:
            try:
                if run := self._visit():
                    return run
            except BadInput as error:
                if self._console.closed or not self._console.is_terminal:
                    raise
                self._console.lines(f"! {line}" for line in str(error).splitlines())
                self._await_move()

    def _visit(self) -> Path | None:
        """Shows the page, and takes commands until one leads elsewhere or changes it."""
        console, interview = self._console, self._interview
        if self._page == _GOAL:
            self._ask_goal()
            return None
        if self._page == _REVIEW and interview.problems():
            self._page = _PLAN
        if self._page not in (*_STAGES, EVERYTHING, *COMMON_PAGES, *interview.suites):  # a suite was dropped
            self._page = _PLAN
        console.say(f"\n== {_TITLES.get(self._page) or page_title(self._page)} ==")
        if self._page == _REVIEW:
            self._review()
        else:
            show_page(console, self._lines(), by_key=self._page in (SWEEP, EVERYTHING))
        if self._page == SWEEP:
            console.wrap(_SWEEP_HELP, "   ")
        return self._launch() if self._await_move() else None

    def _review(self) -> None:
        self._interview.look_again()
        plan = make_plan(self._interview.resolved())
        readiness = judge_plan(plan)
        self._is_blocked = readiness.is_blocked
        self._console.lines(line.text for line in verdict_lines(readiness, WIDTH, "type x"))
        self._console.lines(
            line.text for line in review_lines(plan, readiness, WIDTH, busy_programs(plan.request.host))
        )
        if number := recent_namesake(plan.request[LABEL]):
            self._console.wrap(f"Run {number} has the label {plan.request[LABEL]} too.")
        self._console.say("To name this run, type label=NAME.")

    def _await_move(self) -> bool:
        """True if the user wants to start the run."""
        # A script that presses Enter all the same is refused by the launch, with status 2.
        checks_again = self._page == _REVIEW and self._is_blocked and self._console.is_terminal
        action = "checks again" if checks_again else "starts the run" if self._page == _REVIEW else "goes on"
        while True:
            typed = self._console.ask(f"Enter {action}, ? for help >")
            if not typed and self._page == _REVIEW:
                return not checks_again
            try:
                if self._obey(typed):
                    return False
            except BadInput as error:
                if self._console.closed:
                    raise
                self._console.wrap(f"! {error}")

    def _obey(self, typed: str) -> bool:
        """True if the page must be shown anew."""
        console, interview, command = self._console, self._interview, typed.lower()
        numbered = {str(number): line for number, line in enumerate(self._lines(), 1)}
        answers = {number: line for number, line in numbered.items() if not isinstance(line, Opening)}
        if command in ("", "b", "back"):
            self._turn(-1 if command else 1)
        elif command in ("r", _REVIEW):
            self._page = _REVIEW
        elif command in _SIDE_PAGES:
            self._open_aside(_SIDE_PAGES[command])
        elif command.startswith("/"):
            self._find(command[1:])
        elif command in numbered:
            self._open(numbered[command])
        elif command.startswith("w") and (answer := answers.get(command[1:].strip())):
            ask_sweep(console, interview, answer.key.removeprefix(PREFIX))
        elif "=" in typed:
            self._set(*typed.split("=", 1))
        elif command == "p":
            if load_profile(console, interview):
                self._way, self._page = None, _PLAN
        elif command == "x":
            readiness = judge_interview(interview)
            console.wrap(drop_blocked(interview, readiness))
        elif command in ("q", "quit"):
            raise Quit
        else:
            self._tell(command, {f"?{number}": answer.question.help for number, answer in answers.items()})
            return False
        return True

    def _tell(self, command: str, helps: dict[str, str]) -> None:
        console, interview = self._console, self._interview
        if command == "s":
            if name := console.ask("Name of the profile:"):
                profile_path(name)  # a bad name is refused before more is asked
                description = console.ask(f"Description [{describe_answers(interview)}]:")
                path = save_profile(name, interview, description)
                console.wrap(f"Saved {path}; replay it with: benchwiz --answers {name}")
        elif command == "d":
            patches = {
                p["name"]: p["text"]
                for build in make_plan(interview.resolved()).builds
                for p in build.record.patches
            }
            console.say("\n".join(f"== {name} ==\n{text}" for name, text in patches.items()) or "No patches.")
        elif command == "n":
            if name := console.ask("Name of the new suite:"):
                console.wrap(next_steps(write_suite(name)))
        elif command == "c" and interview.request.host.is_local:
            console.wrap(BoardWanted.HINT)
            if port := console.ask("The board's port:"):
                raise BoardWanted(port)
        elif command in ("?", "h", "help"):
            console.wrap(_HELP)
        else:
            unknown = f"{command!r} is no number on this page, and no command. {_HELP}"
            console.wrap(helps.get(command.replace(" ", ""), unknown))

    def _turn(self, direction: int) -> None:
        if self._page in _STAGES:
            self._page = _STAGES[max(0, _STAGES.index(self._page) + direction)]
        else:
            self._page = self._came_from

    def _open_aside(self, page: str, sought: str = "") -> None:
        if self._page in _STAGES:
            self._came_from = self._page
        self._page, self._sought = page, sought

    def _open(self, line: PlanLine) -> None:
        if not isinstance(line, Opening):
            ask_question(self._console, self._interview, line.key)
        elif line.page == SUITES.key:
            ask_question(self._console, self._interview, SUITES.key)
        else:
            self._open_aside(line.page)

    def _ask_goal(self) -> None:
        before = self._way
        way = ask_goal(self._console, self._interview, before)
        self._way, self._page = way or before, _PLAN if way else "machine"
        if not way or way is before:
            return
        if way.asks == SWEEP:
            self._open_aside(SWEEP)
        elif way.asks:
            ask_question(self._console, self._interview, way.asks)

    def _lines(self) -> Sequence[PlanLine]:
        interview = self._interview
        if self._page == _PLAN:
            return plan_lines(interview)
        if self._page == SWEEP:
            return [*interview.page(SWEEP), *side_answers(interview)]
        if self._page == EVERYTHING:
            return [answer for page in find_answers(interview, self._sought).values() for answer in page]
        return [] if self._page == _REVIEW else interview.page(self._page)

    def _set(self, key: str, value: str) -> None:
        is_a_side = normal_key(key) in (answer.key for answer in side_answers(self._interview))
        if self._page == SWEEP and not is_a_side and not key.strip().lower().startswith(PREFIX):
            key = PREFIX + key.strip()
        if normal_key(key).startswith(PREFIX):
            if problem := self._interview.sweep(normal_key(key).removeprefix(PREFIX), value):
                raise BadInput(f"Not taken: {problem}")
            return
        key = key.strip().lower()
        key = next((k for k in (key, f"{self._page}.{key}") if k in self._interview.answers), "")
        if not key:
            raise BadInput("no question of the chosen suites has that key")
        if problem := self._interview.set(key, value):
            raise BadInput(f"Not taken: {problem}")

    def _find(self, text: str) -> None:
        if suites := find_suites(self._interview, text):
            listed = ",".join([*self._interview.suites, suites[0]])
            self._console.wrap(f"{suites[0]} is not among the suites; to add it, type suites={listed}")
        if find_answers(self._interview, text):
            self._open_aside(EVERYTHING, text)
        elif not suites:
            raise BadInput("No question has those words; m lists them all.")

    def _launch(self) -> Path:
        for word in ask_consents(self._console, make_plan(self._interview.resolved())):
            self._interview.allow(word)
        rerun_of = self._way.repeats if self._way else None
        return start_run(self._interview, self._console.say, rerun_of=rerun_of)
