"""The suites to run, each with whether it can."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from wizard.catalog import SUITES
from wizard.interview.verdicts import drop_blocked, verdicts_of
from wizard.plan.readiness import Readiness, State
from wizard.report.verdict import verdict_details, verdict_sentence, verdict_words
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, StyleName, crop, line, wrap
from wizard.tui.lists import Row, checkbox
from wizard.tui.pages.checking import Checker
from wizard.tui.pages.questions import QuestionsPage
from wizard.tui.ways import Stages

_SUITE_HELP = "Space ticks a suite. The plan, on the next page, has its questions."
_STATES: dict[State | None, tuple[str, StyleName]] = {
    None: ("checking", "muted"),
    "ready": ("ready", "good"),
    "unchecked": ("unknown", "warn"),
    "download": ("download", ""),
    "consent": ("consent", "warn"),
    "packages": ("packages", "warn"),
    "cannot": ("cannot run", "bad"),
}
# With one width, a verdict that comes in does not move the summaries, which a serial line would send again.
_STATE_WIDTH = max(len(word) for word, _ in _STATES.values())


class SuitesPage(QuestionsPage):
    def __init__(self, flow: Stages, *, is_stage: bool = True) -> None:
        super().__init__(flow, "suites", is_stage=is_stage)
        self.title = "Suites"
        self._order: list[str] = []
        self._checker = Checker(self.app, self.interview, self.reload)

    def shown(self) -> None:
        super().shown()
        self._checker.start()

    def closed(self) -> None:
        self._checker.stop()

    def head(self, width: int) -> Sequence[Line]:
        readiness = self._checker.ticked()
        words = verdict_words(readiness) if readiness else "checking"
        style = _STATES[readiness.state if readiness else None][1]
        return [line("Ticked: ", Span(crop(words, width - len("Ticked: ")), style))]

    def note(self, width: int, height: int) -> Sequence[Line]:
        readiness = self._checker.of_suite(self.row.label) if self.row.mark else None
        if readiness and readiness.state != "ready":
            return wrap(verdict_sentence(readiness), width, most=height)
        return super().note(width, height)

    def help(self, width: int) -> Sequence[Line]:
        readiness = self._checker.of_suite(self.row.label) if self.row.mark else None
        texts = []
        if readiness:
            texts = [verdict_sentence(readiness), *verdict_details(readiness), *readiness.untried.values()]
        return [*super().help(width), *(spans for text in texts for spans in wrap(text, width, indent="  "))]

    def keys(self) -> Sequence[Key]:
        first, *others = super().keys()
        return [first, Key("space", "tick", self.act, "Tick or untick this suite"), *others]

    def own_keys(self) -> Sequence[Key]:
        readiness = self._checker.ticked()
        label = "drop" if readiness and readiness.droppable else ""
        return [
            Key("x", label, self._drop, "Untick the suites and loads that cannot run here"),
            Key("n", "new", self._ask_for_new, "Start a suite of your own, as a file to edit"),
        ]

    def make_rows(self) -> Sequence[Row]:
        answer, chosen = self.interview.answers[SUITES.key], self.interview.suites
        summaries = answer.question.kind.options
        # The chosen suites come first, and rows then stay where they are while boxes are ticked.
        self._order = self._order or list(dict.fromkeys([*chosen, *summaries]))
        rows = [Row(f"! {answer.problem}", is_heading=True)] if answer.problem else []
        for name in self._order:
            mark, toggle = checkbox(name in chosen), partial(self._toggle, name)
            readiness = self._checker.of_suite(name)
            word, style = _STATES[readiness.state if readiness else None]
            about: StyleName = "" if name in chosen else "muted"
            value = word.ljust(_STATE_WIDTH)
            rows.append(Row(name, value, summaries[name], _SUITE_HELP, mark, style, about, toggle))
        return rows

    def _toggle(self, name: str) -> None:
        chosen = self.interview.suites
        wanted = [suite for suite in chosen if suite != name] if name in chosen else [*chosen, name]
        if not wanted:
            self.app.say("A run needs a suite: tick another first.", "warn")
        elif problem := self.interview.set(SUITES.key, wanted):
            self.app.say(problem, "bad")
        self.shown()

    def _ask_for_new(self) -> None:
        from wizard.interview.new_suite import next_steps, write_suite
        from wizard.tui.pages.text_entry import ask_text

        hint = "It becomes about ten lines of TOML, which name a command and its figures."
        ask_text(self.app, "Its name", "", lambda name: self.app.say(next_steps(write_suite(name))), hint)

    def _drop(self) -> None:
        def drop(readiness: Readiness) -> None:
            self.app.say(drop_blocked(self.interview, readiness), "warn")
            self.shown()

        judge = partial(verdicts_of(self.interview).work_out, self.interview, self.interview.suites)
        self.app.work("Checking the ticked suites", lambda _: judge(), drop)
