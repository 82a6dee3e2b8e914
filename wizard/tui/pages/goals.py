"""What the user wants to know, and by which way. Each way fills in the plan."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from wizard.interview.goals import QUESTION, Goal, Way, all_goals, start_from, would_lose_answers
from wizard.interview.profiles import find_answers, list_profiles, read_answers
from wizard.tui.keys import Key
from wizard.tui.lines import Line, line, wrap
from wizard.tui.lists import ListPage, Row
from wizard.tui.pages.choosing import Menu
from wizard.tui.pages.text_entry import ask_text
from wizard.tui.prompts import Confirm
from wizard.tui.ways import Stages
from wizard.values import replace


class _NumberedPage(ListPage):
    """A digit chooses its row at once."""

    question = ""
    has_note = False
    most_label_width = 30

    def __init__(self, flow: Stages) -> None:
        super().__init__(flow.app)
        self.flow = flow

    def choices(self) -> Sequence[Row]:
        raise NotImplementedError

    def make_rows(self) -> Sequence[Row]:
        return [replace(row, mark=str(number)) for number, row in enumerate(self.choices(), 1)]

    def heading(self, width: int) -> Line:
        return self.flow.trail(width)

    def head(self, width: int) -> Sequence[Line]:
        return [*wrap(self.question, width, "strong"), line()]

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter space right", "choose", self.act, "Choose this row; its number does so at once"),
            *self.flow.keys(),
            *super().keys(),
        ]

    def unbound(self, key: str) -> None:
        for index, row in enumerate(self.rows):
            if row.mark == key:
                self.move_to(index)
                self.act()

    def _replace_answers(self, name: str, given: Mapping[str, Any], then: Callable[[], None]) -> None:
        def load() -> None:
            start_from(self.flow.interview, given)
            self.flow.mark_saved()
            then()

        if would_lose_answers(self.flow.interview):
            question = f"Replace the answers that you changed with those of {name}?"
            self.app.ask(Confirm(question, Key("y", "replace", load, "")))
        else:
            load()

    def _take(self, way: Way) -> None:
        if way is self.flow.way:
            self.flow.follow(way)
        else:
            self._replace_answers(f'"{way.title}"', way.given(), partial(self.flow.follow, way))


class GoalPage(_NumberedPage):
    title = "Goal"
    question = QUESTION

    def shown(self) -> None:
        super().shown()
        if self.flow.way is None:
            self.move_to(len(self.rows) - 1)

    def choices(self) -> Sequence[Row]:
        ways = self.flow.ways
        rows = [Row(goal.title, "", goal.about, act=partial(self._choose, goal)) for goal in all_goals()]
        rows += [
            Row(
                "Repeat an earlier run", "", "after a change, to compare the two", act=ways.pick_run_to_repeat
            ),
            Row("Start from a profile", "", "answers that were saved, or a file", act=self._list_profiles),
            Row("Import logs", "", "from another board or system, or a report", act=ways.open_import),
        ]
        if self.flow.way is None:
            suites = ", ".join(self.flow.interview.suites)
            rows.append(Row("Keep the present answers", "", suites, act=partial(self.flow.follow, None)))
        return rows

    def keys(self) -> Sequence[Key]:
        past = Key("p", "past runs", self.flow.ways.open_runs, "Browse, compare and report past runs")
        first, *others = super().keys()
        return [first, past, *others]

    def _choose(self, goal: Goal) -> None:
        if len(goal.ways) == 1:
            self._take(goal.ways[0])
        else:
            self.flow.pursue(goal)

    def _list_profiles(self) -> None:
        rows = [
            Row(
                profile.name,
                "",
                profile.summary,
                "Comes with benchwiz." if profile.shipped else f"Yours: {profile.path}",
                act=partial(self._load, profile.path),
            )
            for profile in sorted(list_profiles(), key=lambda profile: profile.shipped)
        ]
        rows.append(
            Row("a file...", "", "answers in TOML, or a tool's own configuration", act=self._ask_path)
        )
        self.app.open(Menu(self.app, "Profiles", rows))

    def _ask_path(self) -> None:
        def load(text: str) -> None:
            self._load(find_answers(os.path.expanduser(text.strip())))

        ask_text(self.app, "Answers file", "", load, "A path, or a past run.", is_path=True)

    def _load(self, path: Path) -> None:
        def go_on() -> None:
            self.app.back()
            self.flow.follow(None)

        self._replace_answers(path.stem, read_answers(path), go_on)


class WayPage(_NumberedPage):
    def __init__(self, flow: Stages, goal: Goal) -> None:
        super().__init__(flow)
        self.title, self.question, self._goal = goal.title, f"{goal.title} {goal.question}", goal
        self.cursor = next((index for index, way in enumerate(goal.ways) if way is flow.way), 0)

    def choices(self) -> Sequence[Row]:
        return [Row(way.title, "", way.about, act=partial(self._take, way)) for way in self._goal.ways]
