"""The state of the questions: what was given, and what every answer therefore is."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wizard.axes.axis import all_axes
from wizard.axes.variant_questions import CC
from wizard.catalog import SUITES, all_suites, find_entry, load_suite, name_problem, problem_with
from wizard.common import tuning
from wizard.common.run import BUDGET, LABEL, REPEAT, SCRATCH, TIMEOUT_SCALE
from wizard.host.files import THIS_MACHINE
from wizard.host.host import UNKNOWN_HOST, Host
from wizard.interview import machine_questions
from wizard.interview.answer_files import read_answers
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.machine import Machine
from wizard.model.question import Answer, Origin, Question, Suggestion, is_auto
from wizard.model.setup import Setup
from wizard.model.source import Source
from wizard.model.sweep import PREFIX, SWEEP
from wizard.plan.named_programs import words_to_hold
from wizard.plan.request import Request
from wizard.sources.questions import PATCHES, source_question
from wizard.sources.resolve import choose_source
from wizard.store.paths import shipped_profiles_dir
from wizard.values import replace

Given = Mapping[str, tuple[object, Origin]]
COMMON_PAGES = {
    "machine": "Machine",
    "run": "Options",
    "loads": "Loads",
    "tuning": "Preparing the machine",
    "variants": "Compiler variants",
    SWEEP: "Sweep",
}


class Interview:
    """What was given is kept even while its suite is not chosen, so going back loses nothing."""

    def __init__(
        self,
        machine: Machine,
        given: Mapping[str, object] | None = None,
        *,
        overrides: Mapping[str, object] | None = None,
        offline: bool = False,
        allowed: Iterable[str] = (),
        host: Host = THIS_MACHINE,
        static: bool = False,
        out: Path | None = None,
        interactive: bool = False,
    ) -> None:
        self.detected = machine
        self.request = Request(machine, {}, {}, offline, frozenset(allowed), host, static, out=out)
        self.request = replace(self.request, programs="ask" if interactive else "show")
        self.answers: dict[str, Answer] = {}
        self.fitted_before: frozenset[str] = frozenset()  # keys from a repeated run, which a new budget frees
        self._pages: dict[str, list[str]] = {}
        self._given: dict[str, tuple[object, Origin]] = {}  # the raw value and its origin
        self._fitted: Mapping[str, Suggestion[Any]] = {}  # what the budget suggests instead
        self._suite_times: dict[str, Any] = {}  # of the plans that fitting has made; copies share them
        self.load(given or {}, overrides)

    @property
    def machine(self) -> Machine:
        return self.request.machine

    @property
    def suites(self) -> list[str]:
        return list(self.request[SUITES])

    def load(self, given: Mapping[str, object], overrides: Mapping[str, object] | None = None) -> None:
        """Replaces every answer but the corrections typed for this machine."""
        given, overrides = _by_suite_name(given), _by_suite_name(overrides or {})
        self._check_keys({**given, **overrides})
        typed = {k: v for k, v in self._given.items() if k.startswith("machine.") and v[1] == "typed"}
        self._given = {key: (raw, "file") for key, raw in given.items()}
        self._given.update(typed)
        self.fitted_before = frozenset()
        for key in overrides:
            self._given.pop(PREFIX + key, None)  # one value for a swept answer ends its sweep
        self._given.update({key: (raw, "set") for key, raw in overrides.items()})
        from_file = {key: raw for key, raw in given.items() if key not in overrides}
        self.request = replace(self.request, held=words_to_hold(from_file))
        self._resolve()
        for key in overrides.keys() - self.answers.keys() if not self.answers[SUITES.key].problem else ():
            if key.startswith(PREFIX) and _ends_a_sweep(overrides[key]):
                continue
            suites = ",".join([*self.suites, key.removeprefix(PREFIX).partition(".")[0]])
            raise BadInput(
                f"--set {key} would do nothing, as that suite is not run; add --set suites={suites}"
            )

    def set(self, key: str, raw: object) -> str | None:
        """Takes an answer, or gives the problem with it and changes nothing. None resets it."""
        before = dict(self._given)
        self._given.pop(PREFIX + key, None)
        for freed in self.fitted_before if key == BUDGET.key else ():
            if freed in before and before[freed][1] == "file":
                del self._given[freed]
        self._given[key] = ("auto" if raw is None else raw, "typed")
        try:
            self._resolve()
            answer = self.answers.get(key)
            problem = answer.problem if answer and not is_auto(self._given[key][0]) else None
        except BadInput as error:
            problem = str(error)
        if problem:
            self._given = before
            self._resolve()
        return problem

    def sweep(self, key: str, raw: object) -> str | None:
        """As `set`, for the values of any key that can be swept."""
        (key,) = _by_suite_name({PREFIX + key: raw})
        problem = self.set(key, raw)
        if not problem and key not in self.answers and not _ends_a_sweep(self._given[key][0]):
            del self._given[key]
            self._resolve()
            return "that suite is not run"
        return problem

    def take_machine(self, machine: Machine) -> None:
        self.detected, self._suite_times = machine, {}
        self._resolve()

    @property
    def given(self) -> Mapping[str, tuple[object, Origin]]:
        """All that was given, with its origin, also for suites that are not chosen."""
        return self._given

    def copy(self) -> Interview:
        """One that can be changed apart from this."""
        other = copy.copy(self)
        other._given = dict(self._given)
        return other

    def look_again(self) -> None:
        """After a program was installed or the network came up, suggestions and sources may differ."""
        self.request.host.forget()
        self._suite_times = {}
        self._resolve()

    def allow(self, word: str) -> None:
        self.request = replace(self.request, allowed=self.request.allowed | {word})
        self._resolve()

    def released(self) -> Interview:
        """A copy that may execute what a file named, once that has been shown."""
        twin = self.copy()
        twin.request = replace(self.request, programs="shown", held=frozenset())
        if self.request.held:
            twin._resolve()
        return twin

    def page(self, name: str, *, unasked_too: bool = False) -> list[Answer]:
        """A swept question is stood for by its sweep."""
        answers = (self.answers.get(PREFIX + key, self.answers[key]) for key in self._pages[name])
        return [answer for answer in answers if answer.asked or unasked_too]

    def page_of(self, key: str) -> str:
        return next(name for name, keys in self._pages.items() if key in keys)

    def offers(self, key: str) -> Mapping[str, Suggestion[Any]]:
        offers, page = self.answers[key].question.offers, self.page_of(key)
        return offers(self.request.setup("" if page in COMMON_PAGES else page)) if offers else {}

    def problems(self) -> list[Answer]:
        return [answer for answer in self.answers.values() if answer.problem]

    def given_values(self) -> dict[str, Any]:
        """The answers that are not suggestions."""
        return {key: answer.value for key, answer in self.stated().items() if answer.origin != "suggested"}

    def stated(self) -> dict[str, Answer]:
        """Without the swept ones, which only hold their first value."""
        return {key: answer for key, answer in self.answers.items() if PREFIX + key not in self.answers}

    def resolved(self) -> Request:
        """What a plan is made from."""
        if problems := self.problems():
            raise BadInput("\n".join(f"{answer.key}: {answer.problem}" for answer in problems))
        return self.request

    def _check_keys(self, given: Mapping[str, object]) -> None:
        known = questions_by_key()
        listed = re.findall(r"[\w-]+", str(given.get(SUITES.key, "")).lower())
        listed += [name.replace("-", "_") for name in listed]
        for key in given:
            if key == SWEEP:
                raise BadInput("a sweep is given key by key, such as --set sweep.stream.iterations=5,10")
            if key.startswith(PREFIX):
                sweep_question(key.removeprefix(PREFIX))
                continue
            if key not in known:
                known.update(questions_by_key(key.partition(".")[0]))
            table = key.partition(".")[0]
            if key not in known and table in listed and (problem := problem_with(table)):
                raise BadInput(problem)
            if key not in known:
                every = [key for suite in all_suites() for key in questions_by_key(suite.name)]
                raise BadInput(f"unknown key {key}{_nearest_key(key, every)}")

    def _resolve(self) -> None:
        self._fitted, self.request = {}, replace(self.request, fit=None)
        self._resolve_answers()
        # Answers that are only passed on to a board are fitted there.
        is_passed_on = self.request.host is UNKNOWN_HOST and not self.request.static
        if self.answers[BUDGET.key].value and not is_passed_on and not self.problems():
            self._fit_budget()

    def _fit_budget(self) -> None:
        from wizard.interview.budget.fitting import fit_budget

        try:
            fit, self._fitted = fit_budget(self.request, self.answers, self._suite_times)
        except BadInput as error:
            self.answers[BUDGET.key] = replace(self.answers[BUDGET.key], problem=str(error))
            return
        if self._fitted:
            self._resolve_answers()
        self.request = replace(self.request, fit=fit)

    def _resolve_answers(self) -> None:
        keys = [key for key in self._given if key.startswith(PREFIX)]
        if keys := [key.removeprefix(PREFIX) for key in keys if not _ends_a_sweep(self._given[key][0])]:
            self._resolve_sweep(keys)
        else:
            self._answer_all(self._given)
        own_keys = frozenset(key for key, answer in self.answers.items() if answer.origin != "file")
        self.request = replace(self.request, own_keys=own_keys)

    def _resolve_sweep(self, keys: Sequence[str]) -> None:
        from wizard.interview.sweeping import at_first_point, check_points, concerns

        questions = {key: sweep_question(key) for key in keys}
        first = at_first_point(self._given, questions)
        values = self._answer_all(first)
        asked = [question for key, question in questions.items() if concerns(key, self.suites)]
        self._ask(SWEEP, asked, self.request.setup(), values, first)

        def answers_at(suite: str, point: Mapping[str, Any]) -> Mapping[str, Answer]:
            twin = self.copy()
            twin._answer_all({**first, **{key: (raw, "typed") for key, raw in point.items()}}, only=suite)
            return twin.answers

        check_points(self.request, self.answers, values, answers_at)

    def _answer_all(self, given: Given, only: str | None = None) -> dict[str, Any]:
        """`only` names the one suite to ask about. It gives the values that the request holds."""
        values: dict[str, Any] = {}
        sources: dict[str, Source] = {}
        self.answers, self._pages = {}, {SWEEP: []}
        self.request = replace(self.request, machine=self.detected, answers=values, sources=sources)
        common = common_questions(self._suggest_suites())
        self._ask("machine", machine_questions.QUESTIONS, self.request.setup("machine"), {}, given)
        corrections = {key.partition(".")[2]: value for key, value in self.given_values().items()}
        values.update(self.given_values())
        self.request = replace(self.request, machine=machine_questions.corrected(self.detected, corrections))
        for page, questions in common.items():
            self._ask(page, questions, self.request.setup(), values, given)
            if (
                page == "run"
                and self.request.host.is_live
                and self.answers[SCRATCH.key].origin != "suggested"
            ):
                self._move_scratch(self.request[SCRATCH], corrections)
        for suite in map(load_suite, [only] if only else self.suites):
            source, setup = source_question(suite, self.request.offline), self.request.setup(suite.name)
            self._ask(suite.name, [source], setup, values, given)
            answer = setup[source]
            sources[suite.name] = choose_source(suite, answer, self.request.host, self.request.offline).value
            self._ask(suite.name, [*suite.questions, PATCHES], self.request.setup(suite.name), values, given)
        return values

    def _move_scratch(self, folder: str, corrections: Mapping[str, Any]) -> None:
        from wizard.probe.disk import disk_under

        host = self.request.host
        machine = replace(
            self.machine,
            scratch_dir=folder,
            free_bytes=corrections.get("free_bytes", host.free_bytes(folder)),
            filesystem=corrections.get("filesystem", host.filesystem(folder)),
            disk=disk_under(host, folder),
        )
        self.request = replace(self.request, machine=machine)

    def _suggest_suites(self) -> Suggestion[list[str]]:
        keys = (key.removeprefix(PREFIX) for key in self._given)
        tables = dict.fromkeys(key.partition(".")[0] for key in keys if "." in key)
        if named := [table for table in tables if find_entry(table) and not name_problem(table)]:
            return Suggestion(named, "those that the answers speak of")
        quick = read_answers(shipped_profiles_dir() / "quick.toml")[SUITES.key]
        return Suggestion(
            [name for name in quick if not problem_with(name)], "the quick profile: needs only a C compiler"
        )

    def _ask(
        self,
        page: str,
        questions: Iterable[Question[Any]],
        setup: Setup,
        values: dict[str, Any],
        given: Given,
    ) -> None:
        for question in questions:
            key = question.key_in(setup.suite)
            raw, origin = given.get(key, ("auto", "suggested"))
            self.answers[key] = question.answer(setup, raw, origin, self._fitted.get(key))
            values[key] = self.answers[key].value
            self._pages.setdefault(page, []).append(key)


def common_questions(suites: Suggestion[list[str]] | None = None) -> Mapping[str, Sequence[Question[Any]]]:
    chooser = replace(SUITES, suggest=lambda _: suites) if suites else SUITES
    pages: dict[str, list[Question[Any]]] = {
        "run": [chooser, LABEL, REPEAT, BUDGET, CC, SCRATCH, TIMEOUT_SCALE],
        "loads": [],
        "tuning": [*tuning.QUESTIONS],
        "variants": [],
    }
    for axis in all_axes():
        pages[axis.page] += axis.questions
    return pages


def questions_by_key(suite: str = "") -> dict[str, Question[Any]]:
    """The common ones, and that suite's if there is one."""
    found = {question.key_in("machine"): question for question in machine_questions.QUESTIONS}
    found.update({question.key: question for page in common_questions().values() for question in page})
    if suite and find_entry(suite):
        own = load_suite(suite)
        found.update({q.key_in(own.name): q for q in (source_question(own, False), *own.questions, PATCHES)})
    return found


def sweep_question(key: str) -> Question[list[Any]]:
    """Which values `key` takes. One that cannot be swept is refused."""
    from wizard.interview.sweeping import question_of_values

    known = questions_by_key(key.partition(".")[0])
    if "." not in key and key not in known:  # its suite may have been left out
        known.update(pair for suite in all_suites() for pair in questions_by_key(suite.name).items())
    return question_of_values(key, known)


def _ends_a_sweep(raw: object) -> bool:
    return isinstance(raw, str) and raw.strip().lower() in ("auto", "none")


def _by_suite_name(given: Mapping[str, object]) -> dict[str, object]:
    """Keys are read with _ for -, which a suite's name may hold."""

    def renamed(key: str) -> str:
        if key.startswith(PREFIX):
            return PREFIX + renamed(key.removeprefix(PREFIX))
        table, dot, rest = key.partition(".")
        entry = find_entry(table) if dot else None
        return f"{entry.name}.{rest}" if entry else key

    return {renamed(key): value for key, value in given.items()}


def _nearest_key(key: str, known: list[str]) -> str:
    # In TOML, a line added at the end of a file belongs to the last table: a common slip.
    last = key.rpartition(".")[2]
    if last == "allow":
        return "; an answers file cannot give consent, so use --allow"
    if last != key and last in known:
        return f"; {last} belongs above the first [table]"
    return did_you_mean(key, known)
