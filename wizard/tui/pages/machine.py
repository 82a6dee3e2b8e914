"""What was detected and where each fact came from, with an offer to measure what firmware hides."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from wizard.catalog import all_suites, load_suite
from wizard.interview.interview import Interview
from wizard.model.errors import BoardWanted
from wizard.model.question import Answer
from wizard.model.suite import Suite
from wizard.tui.keys import Key
from wizard.tui.lines import Line, wrap
from wizard.tui.lists import Row
from wizard.tui.pages.editing import answer_row, shown_value
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.pages.text_entry import ask_text
from wizard.tui.ways import Stages
from wizard.values import replace


class MachinePage(QuestionsPage):
    def __init__(self, flow: Stages) -> None:
        super().__init__(flow, "machine")
        self._measured: dict[str, object] = {}

    def make_rows(self) -> Sequence[Row]:
        machine = self.interview.machine
        compiler = next(iter(machine.compilers.values()), "none found")
        others = ", ".join(machine.compilers)
        return [
            *map(self._fact_row, self.answers()),
            Row("Distribution", machine.distribution or "unknown", "", "It decides the install commands."),
            Row(
                "C compiler",
                compiler,
                "",
                f"Found: {others or 'none'}. To choose another, press / and type compiler.",
            ),
        ]

    def head(self, width: int) -> Sequence[Line]:
        if port := self.interview.request.host.port:
            return wrap(f"The board on {port}", width, "strong")
        if suite := self._measuring_suite():
            return wrap(
                f"Firmware reports no cache sizes. Press m to measure them with {suite.name}.", width, "warn"
            )
        return ()

    def own_keys(self) -> Sequence[Key]:
        keys = [Key("p", "past runs", self.flow.ways.open_runs, "Browse, compare and report past runs")]
        if self._measuring_suite():
            keys.insert(0, Key("m", "measure", self._measure, "Measure the caches, for better suggestions"))
        if self.interview.request.host.is_local:
            keys.append(Key("c", "cable", self._ask_port, "Measure a board on a serial port or SSH instead"))
        return keys

    def _ask_port(self) -> None:
        ask_text(
            self.app,
            "The board's port",
            "",
            lambda text: self.app.fail(BoardWanted(text)),
            BoardWanted.HINT,
            is_path=True,
        )

    def _fact_row(self, answer: Answer) -> Row:
        row = answer_row(answer, self.change, "detected")
        if row.key in self._measured and self._measured[row.key] == answer.value:
            return replace(row, remark="* measured just now")
        if answer.value is None:
            return replace(row, remark=f"{row.remark}; if you know it, press Space")
        return row

    def _measuring_suite(self) -> Suite | None:
        if self.interview.machine.last_level_total_bytes or not self.interview.request.host.is_local:
            return None
        # Loading every suite takes a slow board a second, so those already chosen are asked first.
        chosen = map(load_suite, self.interview.suites)
        return next(filter(self._missing, chosen), None) or next(filter(self._missing, all_suites()), None)

    def _missing(self, suite: Suite) -> list[str]:
        answers = (self.interview.answers.get(f"machine.{fact}") for fact in suite.measures_facts)
        return [answer.question.key for answer in answers if answer and answer.value is None]

    def _measure(self) -> None:
        if suite := self._measuring_suite():
            given = {"suites": [suite.name], "label": "cache-sizes"}
            alone = Interview(self.interview.machine, given, offline=self.interview.request.offline)
            self.flow.ways.start(alone, lambda path: self.flow.ways.watch(path, self._take_sizes))

    def _take_sizes(self, path: Path) -> None:
        from wizard.analysis.results import load_run

        run, suite, found = load_run(path), self._measuring_suite(), []
        missing = self._missing(suite) if suite else []
        for metric in run.metrics:
            key = f"machine.{metric.name}"
            if metric.name in missing and not self.interview.set(key, round(metric.value)):
                answer = self.interview.answers[key]
                self._measured[key] = answer.value
                found.append(f"{answer.question.title} {shown_value(answer, answer.value)}")
        self.app.back()
        if found:
            self.app.say(f"Measured: {', '.join(found)}. Suggestions now use this.")
        else:
            self.app.say(f"The run {run.name} ({run.status}) found no cache size; p shows it.", "warn")
