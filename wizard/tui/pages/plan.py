"""The whole run on one page. Any line can be opened and changed."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial

from wizard.common.run import LABEL
from wizard.interview.outline import EVERYTHING, Opening, PlanLine, plan_lines
from wizard.model.errors import BadInput
from wizard.model.sweep import PREFIX
from wizard.plan.plan import make_plan
from wizard.plan.readiness import judge_plan
from wizard.plan.request import Request
from wizard.report.verdict import verdict_words
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, wrap
from wizard.tui.lists import Row
from wizard.tui.pages.editing import Editor, answer_row
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.ways import Stages
from wizard.tui.work import in_thread
from wizard.values import replace

_WORKING = Span("Working out the time", "muted")


class PlanPage(QuestionsPage):
    def __init__(self, flow: Stages) -> None:
        super().__init__(flow, "plan")
        self.title = "Plan"
        self._outlook = _WORKING
        self._outlook_for: Request | None = None
        self._task: asyncio.Future[None] | None = None

    def make_rows(self) -> Sequence[Row]:
        return [self._row(entry) for entry in plan_lines(self.interview)]

    def reload(self) -> None:
        super().reload()
        if self.interview.problems():
            self._outlook, self._outlook_for = Span("An answer is wrong; it is marked with !", "bad"), None
        elif self._outlook_for is not self.interview.request:  # every change of an answer makes a new one
            self._outlook, self._outlook_for = _WORKING, self.interview.request
            self._task = self._task or asyncio.ensure_future(self._look_ahead())

    def head(self, width: int) -> Sequence[Line]:
        return wrap(self._outlook.text, width, self._outlook.style, 2)

    def own_keys(self) -> Sequence[Key]:
        return [
            Key("l", "label", Editor(self.app, self.interview, LABEL.key).type, "Name this run"),
            Key("m", "more", partial(self.flow.open_aside, EVERYTHING), "Every question, on one page"),
        ]

    def _row(self, entry: PlanLine) -> Row:
        if isinstance(entry, Opening):
            opens = partial(self.flow.open_aside, entry.page)
            row = Row(
                entry.title, entry.value, entry.about, "Space opens its page.", style="strong", act=opens
            )
            if entry.problem:
                return replace(row, remark=f"! {entry.problem}", style="bad", remark_style="bad")
            return replace(row, remark_style="accent") if entry.page in self.interview.suites else row
        row = answer_row(entry, self.change)
        is_of_a_suite = self.interview.page_of(entry.key.removeprefix(PREFIX)) in self.interview.suites
        return replace(row, label=f"  {row.label}") if is_of_a_suite else row

    async def _look_ahead(self) -> None:
        """One plan at a time, and the page never waits for it."""
        try:
            while request := self._outlook_for:
                outlook = await in_thread(partial(_outlook_of, request))
                if request is self._outlook_for:
                    with self.app.handling():
                        self._outlook = outlook
                    return
        except Exception:
            with self.app.handling():
                raise
        finally:
            self._task = None


def _outlook_of(request: Request) -> Span:
    try:
        plan = make_plan(request)
    except BadInput as error:
        return Span(str(error), "bad")
    readiness = judge_plan(plan)
    text = f"Takes {plan.estimate}; {verdict_words(readiness)}"
    return Span(text, "bad" if readiness.is_blocked else "good" if readiness.state == "ready" else "warn")
