"""Every question on one page, or those that a search found."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.catalog import SUITES
from wizard.interview.outline import EVERYTHING, find_answers, find_suites, page_title
from wizard.tui.lists import Row
from wizard.tui.pages.editing import answer_row
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.prompts import Entry
from wizard.tui.ways import Stages
from wizard.values import replace


class FoundPage(QuestionsPage):
    def __init__(self, flow: Stages, text: str = "") -> None:
        super().__init__(flow, EVERYTHING, is_stage=False)
        self.title = f"Answers with: {text}" if text else "Every question"
        self._text = text

    def make_rows(self) -> Sequence[Row]:
        summaries = self.interview.answers[SUITES.key].question.kind.options
        rows = [
            Row(f"Add {name}", "", summaries[name], "Space adds it to the run.", act=partial(self._add, name))
            for name in find_suites(self.interview, self._text)
        ]
        for page, answers in find_answers(self.interview, self._text).items():
            rows.append(Row(page_title(page), is_heading=True))
            for answer in answers:
                row = answer_row(answer, self.change)
                rows.append(row if answer.asked else replace(row, remark="unused with the present answers"))
        return rows

    def _add(self, name: str) -> None:
        if problem := self.interview.set(SUITES.key, [*self.interview.suites, name]):
            self.app.say(problem, "bad")
        else:
            self.app.say(f"Added {name}.")
        self.reload()


def ask_what_to_find(flow: Stages) -> None:
    def accept(text: str) -> str | None:
        page = FoundPage(flow, text.strip())
        if not page.make_rows():
            return "No question has those words. An empty search lists them all."
        if isinstance(flow.app.page, FoundPage):
            flow.app.back()
        flow.app.open(page)
        return None

    flow.app.ask(Entry("Find an answer", "", accept, "Words of its name, key or help; or a suite's name."))
