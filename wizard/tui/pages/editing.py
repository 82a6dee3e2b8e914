"""How each kind of answer is shown and changed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from wizard.interview.interview import Interview
from wizard.model.kinds import Choice, FilePath, Flag, ListOf, Records, Size
from wizard.model.question import Answer
from wizard.model.sweep import PREFIX
from wizard.text import counted
from wizard.tui.completion import complete_path
from wizard.tui.lines import crop
from wizard.tui.lists import Row, radio
from wizard.tui.page import App
from wizard.tui.pages.choosing import Checklist, Menu
from wizard.tui.pages.records import RecordsPage
from wizard.tui.prompts import Entry
from wizard.values import replace

_LONGEST_SWEEP = 60


def shown_value(answer: Answer, value: Any) -> str:
    kind = answer.question.kind
    if value is None:
        return "unknown"
    return (kind.show(value) if isinstance(kind, Size) and not value else kind.describe(value)) or "none"


def answer_row(answer: Answer, change: Callable[[], None], auto: str = "auto is") -> Row:
    """`auto` introduces the suggestion that a given answer has replaced."""
    question, value = answer.question, shown_value(answer, answer.value)
    row = Row(question.title, value, answer.reason, question.help, act=change, key=answer.key)
    if answer.problem:
        return replace(row, remark=f"! {answer.problem}", style="bad", remark_style="bad")
    if answer.key.startswith(PREFIX):
        count, remark = counted(len(answer.value), "value"), f"* swept: {crop(value, _LONGEST_SWEEP)}"
        return replace(row, value=count, remark=remark, style="warn")
    if answer.origin != "suggested" and answer.value == answer.suggestion.value:
        return replace(row, remark=answer.suggestion.reason, style="strong")
    if answer.origin != "suggested":
        suggested = f"{shown_value(answer, answer.suggestion.value)}: {answer.suggestion.reason}"
        whose = "preset" if answer.origin == "file" else answer.reason  # by a goal, a profile or a run
        return replace(row, remark=f"* {whose}; {auto} {suggested}", style="warn")
    return replace(row, style="muted" if answer.value is None else "strong")


class Editor:
    """Changes one answer, in the way that suits its kind."""

    def __init__(self, app: App, interview: Interview, key: str) -> None:
        self._app, self._interview = app, interview
        self._answer = interview.answers[key]
        self._question = self._answer.question

    def open(self) -> None:
        answer, kind = self._answer, self._question.kind
        if isinstance(kind, Flag):
            if problem := self._set(not answer.value):
                self._app.say(problem, "bad")
        elif isinstance(kind, Records):
            self._app.open(RecordsPage(self._app, self._interview, answer.key, kind))
        elif isinstance(kind, ListOf) and kind.options:
            title, help_text = self._question.title, self._question.help
            self._app.open(Checklist(self._app, title, kind.options, answer.value, self._set, help_text))
        elif kind.options or self._interview.offers(answer.key):
            self._open_menu()
        else:
            self.type()

    def type(self) -> Entry:
        text = "" if self._answer.value is None else self._answer.shown
        kind = self._question.kind
        is_path = isinstance(kind.item if isinstance(kind, ListOf) else kind, FilePath)
        hint = f"Type {kind.hint}; or auto."
        entry = Entry(self._question.title, text, self._set, hint, complete_path if is_path else None)
        self._app.ask(entry)
        return entry

    def _set(self, raw: object) -> str | None:
        answer = self._answer
        if raw == answer.shown and not answer.problem:  # untouched, so a suggestion stays "auto"
            return None
        problem = self._interview.set(answer.key, raw)
        self._app.page.shown()
        return problem

    def _open_menu(self) -> None:
        answer, kind, help_text = self._answer, self._question.kind, self._question.help
        suggestion = answer.suggestion
        is_an_option = isinstance(suggestion.value, str) and suggestion.value in kind.options
        is_given = answer.origin != "suggested" and not (is_an_option and answer.value == suggestion.value)

        def row(name: str, value: object, shown: str, remark: str) -> Row:
            mark = radio(value == answer.value if is_given else value is None)
            return Row(name, shown, remark, help_text, mark, "strong", act=partial(self._choose, value))

        rows = (
            []
            if is_an_option
            else [row("auto", None, shown_value(answer, suggestion.value), suggestion.reason)]
        )
        for name, text in kind.options.items():
            if name == suggestion.value:
                rows.append(row(name, None, "", f"suggested: {suggestion.reason}"))
            else:
                rows.append(row(name, name, "", text))
        for name, offer in self._interview.offers(answer.key).items():
            rows.append(row(name, offer.value, shown_value(answer, offer.value), offer.reason))
        if not isinstance(kind, Choice):
            is_other = all(row.mark == radio(False) for row in rows)
            shown, mark = answer.shown if is_other else "", radio(is_other)
            rows.append(
                Row("type it...", shown, kind.hint, help_text, mark, "strong", act=self._type_in_menu)
            )
        self._app.open(Menu(self._app, self._question.title, rows))

    def _type_in_menu(self) -> None:
        self._app.back()
        self.type()

    def _choose(self, value: object) -> None:
        if problem := self._interview.set(self._answer.key, value):
            self._app.say(problem, "bad")
        else:
            self._app.back()
