"""A question is declared once; screens, line prompts, --set and TOML are its front ends."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

from wizard.model.kinds import Kind
from wizard.model.setup import Setup
from wizard.values import frozen, replace

T = TypeVar("T")
Origin = Literal["suggested", "file", "set", "typed"]
# What a shorter run loses, the cheapest first: figures scatter more; they are no longer like others' figures;
# something is not measured or not found at all.
Worth = Literal["precision", "comparability", "coverage"]


@frozen
class Suggestion(Generic[T]):
    value: T
    reason: str


@frozen
class Leeway(Generic[T]):
    """How far a time budget may move an answer that nobody gave. The figures must stay valid all the way."""

    to: T
    worth: Worth  # what is lost on the way, or gained
    effect: str  # the same for the user, such as "rare peaks are more easily missed"
    via: Sequence[T] = ()  # the values before `to`, in order; default for a whole number: all round ones
    when: Callable[[Setup], bool] | None = None


def is_auto(raw: object) -> bool:
    return isinstance(raw, str) and raw.strip().lower() == "auto"


def always(value: T, reason: str) -> Callable[[Setup], Suggestion[T]]:
    """A suggestion that is the same on every machine."""
    return lambda setup: Suggestion(value, reason)


@frozen
class Question(Generic[T]):
    """Its callables see the answers to the questions declared before it."""

    key: str  # without the suite's name
    title: str  # at most 22 characters, so that a row fits 80 columns
    help: str
    kind: Kind[T]
    suggest: Callable[[Setup], Suggestion[T]]
    validate: Callable[[T, Setup], str | None] | None = None  # the problem and its cure
    when: Callable[[Setup], bool] | None = None  # if false it is not asked, but still has its value
    # Ready-made values for this machine, by name, that a front end offers beside the suggestion.
    offers: Callable[[Setup], Mapping[str, Suggestion[T]]] | None = None
    # For a time budget; each goes on from where the one before it ends.
    shorter: Sequence[Leeway[T]] = ()
    longer: Sequence[Leeway[T]] = ()

    # Each question is declared once, so it equals only itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def key_in(self, suite: str) -> str:
        """Its dotted key, as a question of that suite."""
        return f"{suite}.{self.key}" if suite else self.key

    def answer_in(self, setup: Setup) -> T:
        answer: T = setup.answers[self.key_in(setup.suite)]
        return answer

    def stored_in(self, answers: Mapping[str, Any], suite: str = "") -> T | None:
        """Its answer among a stored run's, if that has one."""
        return answers.get(self.key_in(suite))

    def answer(
        self, setup: Setup, raw: object, origin: Origin, fitted: Suggestion[T] | None = None
    ) -> Answer:
        """`fitted` is what a time budget suggests instead."""
        suggestion, asked = fitted or self.suggest(setup), not self.when or self.when(setup)
        suggested = Answer(self.key_in(setup.suite), self, suggestion.value, "suggested", suggestion, asked)
        try:
            answer = (
                suggested if is_auto(raw) else replace(suggested, value=self.kind.parse(raw), origin=origin)
            )
        except ValueError as error:
            return replace(suggested, problem=str(error), asked=True)
        problem = (
            self.validate(answer.value, setup)
            if asked and self.validate and answer.value is not None
            else None
        )
        return replace(suggested, problem=problem) if problem else answer


@frozen
class CommonQuestion(Question[T]):
    """A question of the whole run. Its key is complete, and any suite's Setup reads it."""

    def key_in(self, suite: str) -> str:
        return self.key

    def answer_in(self, setup: Setup) -> T:
        """A run stored before the question existed has no answer to it, and takes the suggestion."""
        return super().answer_in(setup) if self.key in setup.answers else self.suggest(setup).value


@frozen
class Answer:
    key: str  # dotted
    question: Question[Any]
    value: Any
    origin: Origin
    suggestion: Suggestion[Any]
    asked: bool = True
    problem: str | None = None  # with one, `value` falls back to the suggestion

    @property
    def reason(self) -> str:
        given = {"file": "from the profile or file", "set": "from --set", "typed": "your answer"}
        return given.get(self.origin, self.suggestion.reason)

    @property
    def shown(self) -> str:
        return "unknown" if self.value is None else self.question.kind.describe(self.value)
