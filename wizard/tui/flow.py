"""The way from the machine to the review, and the trail that shows where the user is on it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.catalog import SUITES
from wizard.interview.goals import Goal, Way, all_goals, default_way
from wizard.interview.interview import Interview
from wizard.interview.outline import EVERYTHING
from wizard.model.sweep import SWEEP
from wizard.tui.app import WizardApp
from wizard.tui.keys import MAJOR, Key
from wizard.tui.lines import Line, Span, line, width_of
from wizard.tui.page import Page
from wizard.tui.pages.finding import FoundPage, ask_what_to_find
from wizard.tui.pages.goals import GoalPage, WayPage
from wizard.tui.pages.loads import LoadsPage
from wizard.tui.pages.machine import MachinePage
from wizard.tui.pages.plan import PlanPage
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.pages.review import ReviewPage
from wizard.tui.pages.suites import SuitesPage
from wizard.tui.ways import Ways

_PAGES = {
    "Machine": MachinePage,
    "Goal": GoalPage,
    "Suites": SuitesPage,
    "Plan": PlanPage,
    "Review": ReviewPage,
}


class Flow:
    def __init__(self, app: WizardApp, ways: Ways, interview: Interview) -> None:
        self.app, self.ways, self.interview = app, ways, interview
        self.way: Way | None = default_way()
        self._goal: Goal | None = all_goals()[0]  # while it offers several ways
        self._saved = interview.given_values()
        self._stage = "Machine"
        self._unasked = ""  # what the way asks, until the plan has done so
        self._pages: dict[str, Page] = {}  # kept, so that going back finds the cursor where it was

    def begin(self, *, at_review: bool = False) -> None:
        if at_review:
            self._stage, self.way, self._goal = "Review", None, None
        self.app.has_unsaved_answers = self.has_unsaved_answers
        self.app.open(self._page(self._stage))

    def has_unsaved_answers(self) -> bool:
        return self.interview.given_values() != self._saved

    def mark_saved(self) -> None:
        self._saved = self.interview.given_values()

    def pursue(self, goal: Goal) -> None:
        self._goal = goal
        self._pages.pop("How", None)
        self._go_to("How")

    def follow(self, way: Way | None) -> None:
        """The answers are now that way's; with None, those of a profile or a run."""
        if way is None or way is not self.way:
            self._unasked = way.asks if way else ""
            for stage in ("Suites", "Plan"):
                self._pages.pop(stage, None)
        self.way = way
        if self._stage == "Goal":
            self._goal = None
        self.step(1)

    def step(self, by: int) -> None:
        stages = self._stages()
        self._go_to(stages[stages.index(self._stage) + by])

    def show_answer(self, key: str) -> None:
        self.open_aside(key if key == SUITES.key else self.interview.page_of(key))
        if isinstance(self.app.page, QuestionsPage):
            self.app.page.point_at(key)

    def open_aside(self, name: str) -> None:
        if name == SUITES.key:
            self.app.open(SuitesPage(self, is_stage=False))
        elif name == "loads":
            self.app.open(LoadsPage(self))
        elif name == EVERYTHING:
            self.app.open(FoundPage(self))
        elif name == SWEEP:
            from wizard.tui.pages.sides import SidesPage  # few runs need it

            self.app.open(SidesPage(self))
        else:
            self.app.open(QuestionsPage(self, name, is_stage=False))

    def find_key(self) -> Key:
        return Key("/", "find", partial(ask_what_to_find, self), "Find any answer, or a suite")

    def keys(self) -> Sequence[Key]:
        back = Key(
            "escape backspace left", "back", lambda: self.step(-1), "Previous page; nothing is lost", MAJOR
        )
        label = "" if self._stage == "Plan" else "review"
        review = Key("r", label, lambda: self._go_to("Review"), "Accept the rest and go to the review")
        if self._stage == "Machine":
            return [review]
        return [back] if self._stage in ("Goal", "How", "Review") else [back, review]

    def trail(self, width: int) -> Line:
        stages, arrow = self._stages(), self.app.look.glyph(" › ", " > ")
        spans = []
        for stage in stages:
            if stage == self._stage:
                spans.append(Span(self.app.look.glyph(stage, f"[{stage}]"), "accent"))
            else:
                spans.append(Span(stage, "muted"))
            spans.append(Span(arrow, "muted"))
        if width_of(spans[:-1]) <= width:
            return spans[:-1]
        place = f"  page {stages.index(self._stage) + 1} of {len(stages)}"
        return line(Span(self._stage, "accent"), Span(place, "muted"))

    def _stages(self) -> list[str]:
        stages = ["Machine", "Goal"]
        if self._goal:
            stages.append("How")
        is_chosen = not self._goal or self.way in self._goal.ways
        if self.way and self.way.picks_suites and is_chosen:
            stages.append("Suites")
        return [*stages, "Plan", "Review"]

    def _go_to(self, stage: str) -> None:
        self._stage = stage
        page = self._page(stage)
        self.app.replace(page)
        if isinstance(page, PlanPage) and self._unasked:
            key, self._unasked = self._unasked, ""
            if key == SWEEP:
                self.open_aside(SWEEP)
            else:
                page.ask(key)

    def _page(self, stage: str) -> Page:
        if stage not in self._pages:
            self._pages[stage] = (
                WayPage(self, self._goal) if stage == "How" and self._goal else _PAGES[stage](self)
            )
        return self._pages[stage]
