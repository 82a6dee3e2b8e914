"""The last look before a run: the verdict, sources, patches and the estimate."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from wizard.common.run import LABEL
from wizard.interview.profiles import describe_answers, profile_path, save_profile
from wizard.interview.verdicts import drop_blocked, judge_interview, verdicts_of
from wizard.model.errors import BadInput
from wizard.plan.plan import Plan, make_plan
from wizard.plan.readiness import Readiness, judge_plan
from wizard.probe.neighbours import busy_programs
from wizard.report.review import Tone, recent_namesake, review_lines
from wizard.report.verdict import verdict_sentence
from wizard.store.runs import live_run
from wizard.text import counted
from wizard.tui.keys import Key
from wizard.tui.lines import Line, Span, StyleName, line, wrap
from wizard.tui.lists import Row
from wizard.tui.pages.choosing import Menu
from wizard.tui.pages.consent import ask_consent
from wizard.tui.pages.editing import Editor
from wizard.tui.prompts import Confirm, Entry
from wizard.tui.reader import Reader, verbatim
from wizard.tui.ways import Stages

_TONE_STYLES: dict[Tone, StyleName] = {"plain": "", "heading": "strong", "warning": "warn"}
_DIFF_STYLES: dict[str, StyleName] = {"+": "good", "-": "warn", "@": "key"}


class _Outcome(NamedTuple):
    plan: Plan | None = None
    readiness: Readiness | None = None
    refusal: str = ""


class ReviewPage(Reader):
    def __init__(self, flow: Stages) -> None:
        super().__init__(flow.app, "Review", self._write_review)
        self._flow, self._interview = flow, flow.interview
        self._plan: Plan | None = None
        self._readiness: Readiness | None = None
        self._refusal = ""
        self._busy: Sequence[str] = ()
        self._other_run: str | None = None
        self._namesake: int | None = None  # a recent run with this label
        self._planned_for: object = None

    def shown(self) -> None:
        if self._planned_for is not self._interview.request:  # every change of an answer makes a new one
            self._check()

    def heading(self, width: int) -> Line:
        return self._flow.trail(width)

    def head(self, width: int) -> Sequence[Line]:
        text, style = self._verdict()
        if not text:
            return ()
        lines = wrap(text, width, style, 3)
        if self._readiness and self._readiness.is_blocked and self._plan:
            names = ", ".join(self._readiness.droppable)
            way_on = f"x drops {names}" if names else "Enter checks again"
            lines += wrap(f"Cannot start like this; {way_on}.", width, most=1)
        if self._namesake:
            warning = f"Run {self._namesake} has the label {self._interview.request[LABEL]} too."
            lines += wrap(f"{warning} To tell the two apart, press l.", width, "warn", 2)
        return [*lines, line()]

    def keys(self) -> Sequence[Key]:
        view = Key("v", "view patches", self._list_patches, "Read each patch before it is applied")
        drop = Key("x", "drop", self._drop, "Leave out the suites and loads that cannot run here")
        return [
            self._enter_key(),
            *([drop] if self._readiness and self._readiness.droppable else []),
            *([view] if self._patches() else []),
            Key("l", "label", Editor(self.app, self._interview, LABEL.key).type, "Name this run"),
            Key("s", "save", self._ask_name, "Save these answers as a profile, for --answers NAME"),
            *self._flow.keys(),
            self._flow.find_key(),
            *super().keys(),
        ]

    def _enter_key(self) -> Key:
        if problems := self._interview.problems():
            fix = partial(self._flow.show_answer, problems[0].key)
            return Key("enter", "fix", fix, "Go to the first problem")
        if not self._plan or self._other_run or any(not need.consent for need in self._plan.missing):
            return Key("enter", "check again", self._check_again, "Look again for what is missing")
        if self._plan.missing:
            ask = partial(ask_consent, self.app, self._plan.missing, self._allow)
            return Key("enter", "consent", ask, "Allow it by name")
        return Key("enter", "start", self._start, "Fetch, build and run")

    def _verdict(self) -> tuple[str, StyleName]:
        if problems := self._interview.problems():
            return f"Cannot start: {counted(len(problems), 'answer')} to fix.", "bad"
        readiness = self._readiness
        if not self._plan or not readiness:
            return "Cannot start." if self._refusal else "", "bad"
        if readiness.is_blocked:
            return verdict_sentence(readiness), "bad"
        if self._other_run:
            return f"Cannot start while the run {self._other_run} is going.", "bad"
        if readiness.state == "consent":
            return "Needs consent: this can harm the machine. Enter asks for it.", "warn"
        style: StyleName = "good" if readiness.state == "ready" else "warn"
        return f"{verdict_sentence(readiness)} Enter starts the run.", style

    def _write_review(self, width: int) -> Sequence[Line]:
        texts = [f"{answer.key}: {answer.problem}" for answer in self._interview.problems()]
        if texts or not self._plan or not self._readiness:
            return [spans for text in texts or [self._refusal] for spans in wrap(text, width, indent="  ")]
        lines = review_lines(self._plan, self._readiness, width, self._busy)
        return verbatim((Span(each.text, _TONE_STYLES[each.tone]) for each in lines), width)

    def _check(self) -> None:
        def plan(_: object) -> _Outcome:
            self._busy = busy_programs(self._interview.request.host)
            self._other_run = going.name if (going := live_run(self._interview.request.host.port)) else None
            self._namesake = recent_namesake(self._interview.request[LABEL])
            if self._interview.problems():
                return _Outcome(readiness=judge_interview(self._interview))
            try:
                made = make_plan(self._interview.resolved())
            except BadInput as error:
                return _Outcome(refusal=str(error))
            return _Outcome(made, judge_plan(made))

        def show(outcome: _Outcome) -> None:
            self._plan, self._readiness, self._refusal = outcome
            self.rewrite()

        self._planned_for = self._interview.request
        show(_Outcome())
        self.app.work("Checking sources, compiler and needs", plan, show)

    def _check_again(self) -> None:
        self._interview.look_again()
        verdicts_of(self._interview).forget()
        self._check()

    def _drop(self) -> None:
        if self._readiness:
            self.app.say(drop_blocked(self._interview, self._readiness), "warn")
            self._check()

    def _start(self) -> None:
        self._flow.ways.start(self._interview, self._flow.ways.watch_alone)

    def _allow(self, words: list[str]) -> None:
        for word in words:
            self._interview.allow(word)
        self._check()

    def _patches(self) -> list[tuple[str, str, str]]:
        """Name, reason and text. Variants share their suite's patches."""
        records = [build.record for build in self._plan.builds] if self._plan else []
        found = ((f"{r.suite}/{p['name']}", p["reason"], p["text"]) for r in records for p in r.patches)
        return list(dict.fromkeys(found))

    def _list_patches(self) -> None:
        def read(name: str, reason: str, text: str) -> None:
            def write(width: int) -> Sequence[Line]:
                diff = verbatim(map(_diff_span, text.splitlines()), width)
                return [*wrap(reason, width, "strong"), line(), *diff]

            self.app.open(Reader(self.app, name, write))

        rows = [Row(patch[0], help=patch[1], act=partial(read, *patch)) for patch in self._patches()]
        self.app.open(Menu(self.app, "Patches, in the order that they apply", rows))

    def _ask_name(self) -> None:
        def save(name: str) -> None:
            def described(description: str) -> None:
                save_profile(name, self._interview, description)
                self._flow.mark_saved()
                self.app.say(f"Saved. Replay it with: benchwiz --answers {name}")

            hint = "The list of profiles shows it."
            self.app.ask(Entry("Description", describe_answers(self._interview), described, hint))

        def accept(text: str) -> str | None:
            name = text.strip()
            try:
                if profile_path(name).exists():
                    self.app.ask(
                        Confirm(f"Replace your profile {name}?", Key("y", "replace", partial(save, name), ""))
                    )
                else:
                    save(name)
            except BadInput as error:
                return str(error)
            return None

        self.app.ask(
            Entry("Profile name", "", accept, 'Accepted suggestions are saved as "auto", to suit any board.')
        )


def _diff_span(text: str) -> Span:
    return Span(text, "strong" if text.startswith(("+++", "---")) else _DIFF_STYLES.get(text[:1], ""))
