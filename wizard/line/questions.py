"""A page of questions as numbered lines, and one question as a prompt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wizard.interview.interview import Interview, sweep_question
from wizard.interview.outline import Opening, PlanLine
from wizard.line.console import Console
from wizard.model.kinds import ListOf, Records
from wizard.model.question import Answer
from wizard.model.sweep import PREFIX


def show_page(console: Console, lines: Sequence[PlanLine], *, by_key: bool = False) -> None:
    for number, line in enumerate(lines, 1):
        text = _opening_text(line) if isinstance(line, Opening) else _answer_text(line, by_key)
        console.wrap(f"{number:2} {text}", hang="     ")
        if line.problem:
            console.wrap(f"Problem: {line.problem}", "     ")


def _opening_text(line: Opening) -> str:
    text = f"{line.title}: {line.value}" if line.value else f"{line.title}..."
    return f"{text} ({line.about})" if line.about else text


def _answer_text(answer: Answer, by_key: bool) -> str:
    title = answer.key.removeprefix(PREFIX) if by_key else answer.question.title
    if answer.key.startswith(PREFIX) and not by_key:
        title += ", swept"
    reason = answer.reason if answer.asked else "unused with the present answers"
    return f"{title}: {answer.shown or 'none'} ({reason})"


def ask_sweep(console: Console, interview: Interview, key: str) -> None:
    question = sweep_question(key)
    console.wrap(f"Sweep {key}: {question.help}")
    console.wrap(f"Type {question.kind.hint}; none ends the sweep, Enter changes nothing.")
    while typed := console.ask("Values:"):
        if not (problem := interview.sweep(key, typed)):
            return
        console.wrap(f"Not taken: {problem}")


def ask_question(console: Console, interview: Interview, key: str) -> None:
    """Until the answer is valid, or left as it was."""
    if key.startswith(PREFIX):
        ask_sweep(console, interview, key.removeprefix(PREFIX))
        return
    answer = interview.answers[key]
    question, kind = answer.question, answer.question.kind
    console.wrap(f"{question.title} ({key}): {question.help}")
    if answer.suggestion.value is not None:
        console.wrap(
            f"auto: {kind.show(answer.suggestion.value) or 'none'} ({answer.suggestion.reason})", "  ", "    "
        )
    offers = interview.offers(key)
    for name, about in (
        *kind.options.items(),
        *((name, f"{kind.show(offer.value)} ({offer.reason})") for name, offer in offers.items()),
    ):
        console.wrap(f"{name}: {about}" if about else name, "  ", "    ")
    takes = "the name of a set, or new" if isinstance(kind, Records) else kind.hint
    if kind.options:
        takes = "names with commas between" if isinstance(kind, ListOf) else takes
    console.wrap(f"Type {takes}; auto takes the suggestion, Enter keeps it.")
    while typed := console.ask(f"{question.title} [{answer.shown}]:"):
        raw: object = offers[typed].value if typed in offers else typed
        if isinstance(kind, Records) and typed.lower() == "new":
            raw = _with_record(console, kind, answer.value)
        elif isinstance(kind, Records) and typed.lower() not in (*offers, "auto", "none"):
            console.wrap(f"Not taken: type one of {', '.join([*offers, 'none'])}, or new to make your own")
            continue
        if problem := interview.set(key, raw):
            console.wrap(f"Not taken: {problem}")
        elif isinstance(kind, Records) and typed.lower() == "new":
            answer = interview.answers[key]
            console.wrap("Type new for another, or press Enter.")
        else:
            return


def _with_record(console: Console, kind: Records, records: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """One more record; one of the same name is replaced."""
    record = {}
    for name, (_, about) in kind.fields.items():
        console.wrap(about, "  ")
        if typed := console.ask(f"{name}:"):
            record[name] = typed
    return [*(old for old in records if old["name"] != record.get("name")), record]
