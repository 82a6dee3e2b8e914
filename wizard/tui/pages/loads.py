"""Checkboxes for the loads and their combinations, above the questions that size them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.loads.choosing import LOADS
from wizard.loads.load import all_loads, load_name
from wizard.tui.lists import Row, checkbox
from wizard.tui.pages.choosing import Checklist
from wizard.tui.pages.editing import answer_row
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.ways import Stages


class LoadsPage(QuestionsPage):
    def __init__(self, flow: Stages) -> None:
        super().__init__(flow, "loads", is_stage=False)
        self._offered = dict(LOADS.kind.options)

    @property
    def _chosen(self) -> list[str]:
        return list(self.interview.request[LOADS])

    def make_rows(self) -> Sequence[Row]:
        answer = self.interview.answers[LOADS.key]
        help_text = answer.question.help
        for name in self._chosen:
            self._offered.setdefault(name, "these at the same time")
        rows = [
            Row(f"! {answer.problem}" if answer.problem else "Measure once under each of", is_heading=True)
        ]
        for name, text in self._offered.items():
            mark = checkbox(name in self._chosen)
            rows.append(Row(name, text, "", help_text, mark, "muted", act=partial(self._toggle, name)))
        rows.append(
            Row("combine...", "several loads at once", "", help_text, "   ", "muted", act=self._combine)
        )
        sizing = [answer_row(other, self.change) for other in self.answers() if other is not answer]
        return [*rows, Row("How", is_heading=True), *sizing] if sizing else rows

    def _store(self, loads: set[str]) -> str | None:
        problem = self.interview.set(LOADS.key, [name for name in self._offered if name in loads])
        self.reload()
        return problem

    def _toggle(self, name: str) -> None:
        if problem := self._store(set(self._chosen) ^ {name}):
            self.app.say(f"Loads: {problem}.", "bad")

    def _combine(self) -> None:
        def add(kinds: list[str]) -> str | None:
            self._offered.setdefault(load_name(kinds), "these at the same time")
            return self._store({*self._chosen, load_name(kinds)})

        summaries = {name: load.summary for name, load in all_loads().items()}
        self.app.open(
            Checklist(self.app, "Loads at once", summaries, [], add, "Tick the loads to run together.")
        )
