"""A page of the interview's questions, each with its answer and the reason for it."""

from __future__ import annotations

from collections.abc import Sequence

from wizard.catalog import load_suite
from wizard.interview.interview import sweep_question
from wizard.interview.outline import applies, page_title
from wizard.model.errors import BadInput
from wizard.model.kinds import Integer, Number
from wizard.model.question import Answer
from wizard.model.sweep import PREFIX, SWEEP
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, crop, line
from wizard.tui.lists import ListPage, Row
from wizard.tui.pages.editing import Editor, answer_row
from wizard.tui.prompts import Entry
from wizard.tui.ways import Stages


class QuestionsPage(ListPage):
    """As a stage of the flow, Enter goes on; opened from another page, Enter goes back to it."""

    def __init__(self, flow: Stages, name: str, *, is_stage: bool = True) -> None:
        super().__init__(flow.app)
        self.flow, self.interview, self.name = flow, flow.interview, name
        self.title = page_title(name)
        self._is_stage = is_stage

    def answers(self) -> Sequence[Answer]:
        answers = (answer for answer in self.interview.page(self.name) if answer.key != "suites")
        return [answer for answer in answers if applies(answer, self.interview)]

    def make_rows(self) -> Sequence[Row]:
        return [answer_row(answer, self.change) for answer in self.answers()]

    def heading(self, width: int) -> Line:
        return self.flow.trail(width) if self._is_stage else super().heading(width)

    def head(self, width: int) -> Sequence[Line]:
        if self.name not in self.interview.suites:
            return ()
        summary = crop(load_suite(self.name).summary, width - len(self.name) - 2)
        return [line(Span(self.name, "accent"), f": {summary}"), line()]

    def help(self, width: int) -> Sequence[Line]:
        lines = list(super().help(width))
        if answer := self.interview.answers.get(self.row.key):
            lines.append(line(Span(crop(f"In an answers file or after --set: {answer.key}", width), "muted")))
        return lines

    def keys(self) -> Sequence[Key]:
        auto = "auto" if any(row.key for row in self.rows) else ""
        sweep = "sweep" if auto and self.name not in ("machine", SWEEP) else ""
        return [
            Key("enter", "next" if self._is_stage else "done", self._go_on, "Accept this page and go on"),
            Key("space e right", "change", self.act, "Change this row; a digit starts typing a number"),
            *self.own_keys(),
            *(self.flow.keys() if self._is_stage else ()),
            self.flow.find_key(),
            Key("a", auto, self._reset, "Take the suggestion again"),
            Key("w", sweep, self._sweep, "Measure at several values of this row; elsewhere: what to compare"),
            *super().keys(),
        ]

    def own_keys(self) -> Sequence[Key]:
        return ()

    def unbound(self, key: str) -> None:
        answer = self.interview.answers.get(self.row.key)
        if key.isdecimal() and answer and isinstance(answer.question.kind, (Integer, Number)):
            Editor(self.app, self.interview, answer.key).type().unbound(key)
        elif (
            answer and key.isalpha() and len(key) == 1
        ):  # other letters are commands, so none starts an entry
            self.app.say(f"To type the {answer.question.title.lower()}, press Space first.", "warn")

    def ask(self, key: str) -> None:
        self.point_at(key)
        Editor(self.app, self.interview, key).open()

    def change(self) -> None:
        Editor(self.app, self.interview, self.row.key).open()

    def point_at(self, key: str) -> None:
        self.move_to(next((index for index, row in enumerate(self.rows) if row.key == key), self.cursor))

    def ask_values(self, key: str) -> str | None:
        """Gives the reason if that key cannot be swept."""
        try:
            kind = sweep_question(key).kind
        except BadInput as error:
            return str(error)
        present = self.interview.answers.get(PREFIX + key)
        shown = present.shown if present else ""

        def accept(text: str) -> str | None:
            if present and text == shown:  # untouched, so a file's values stay the file's
                return present.problem
            problem = self.interview.sweep(key, text)
            self.shown()
            return problem

        self.app.ask(Entry(f"Sweep {key}", shown, accept, f"Type {kind.hint}; or none."))
        return None

    def _sweep(self) -> None:
        if self.row.key and self.name != "machine":
            if problem := self.ask_values(self.row.key.removeprefix(PREFIX)):
                self.app.say(problem, "bad")
        elif self.name != SWEEP:
            self.flow.open_aside(SWEEP)

    def _reset(self) -> None:
        if self.row.key:
            self.interview.set(self.row.key, None)
            self.reload()

    def _go_on(self) -> None:
        if self._is_stage:
            self.flow.step(1)
        else:
            self.app.back()
