"""What a run sets side by side: swept settings and answers, builds, and kernels."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.interview.outline import side_answers
from wizard.model.sweep import PREFIX, SWEEP, SYSCTL, VARIABLE
from wizard.tui.lists import Row
from wizard.tui.pages.editing import answer_row
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.prompts import Entry
from wizard.tui.ways import Stages
from wizard.values import replace

_HELP = "Every combination is measured. To sweep a question, press w on its row."
_SETTINGS = {
    SYSCTL: ("a sysctl...", "vm.swappiness"),
    "governor": ("the governor...", "performance, schedutil"),
    "thp": ("huge pages...", "always, madvise, never"),
    VARIABLE: ("a variable...", "MALLOC_ARENA_MAX"),
}


class SidesPage(QuestionsPage):
    def __init__(self, flow: Stages) -> None:
        super().__init__(flow, SWEEP, is_stage=False)
        self.title = "What to compare"

    def make_rows(self) -> Sequence[Row]:
        rows = [Row("Settings, each at several values", is_heading=True)]
        for answer in self.answers():
            rows.append(replace(answer_row(answer, self.change), label=answer.key.removeprefix(PREFIX)))
        for key, (label, example) in _SETTINGS.items():
            rows.append(Row(label, "", f"such as {example}", _HELP, act=partial(self._add, key, example)))
        rows.append(Row("Builds and kernels", is_heading=True))
        return [*rows, *(answer_row(answer, self.change) for answer in side_answers(self.interview))]

    def _add(self, key: str, example: str) -> None:
        def take_name(name: str) -> str | None:
            return self.ask_values(key + name.strip().removeprefix(key))

        if key in (SYSCTL, VARIABLE):
            self.app.ask(Entry("Name", "", take_name, f"Such as {example}."))
        else:
            self.ask_values(key)
