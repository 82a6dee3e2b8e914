"""Puts a TOML suite together. docs/own-suites.md describes every key."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wizard.model import kinds
from wizard.model.need import Need
from wizard.model.question import Question, always
from wizard.model.results import Done, Fact, Output, Parsed
from wizard.model.setup import Setup
from wizard.model.step import Step
from wizard.model.suite import LogMarks, Suite
from wizard.toml_suites.commands import (
    BUILT_IN,
    built_in_words,
    fill,
    names_in,
    names_in_scripts,
    read_command,
)
from wizard.toml_suites.jobs import ONLY_STEP, Job, read_job
from wizard.toml_suites.origin import installed_source, read_build, read_requirements, read_source
from wizard.toml_suites.questions import read_parameters
from wizard.toml_suites.reading import METRIC_KEYS, Reading, read_figure, read_labels
from wizard.toml_suites.table import Table
from wizard.toml_suites.words import WORD_KEYS, read_conventions
from wizard.values import replace

SUITE_FORMAT = 1
_OF_A_STEP = ("command", "env", "estimate", "timeout", "ok_statuses", "metrics", "labels", "pass", "fail")
_OF_THE_SUITE = ("format", "summary", "notes", "publishing", "questions", "steps", "needs")
_OF_THE_PROGRAM = ("package", "source", "build", "cflags", "version", "first_line")
_CHOSEN_STEPS = "steps"
_STAYS_HERE = "its files in {here} stay on this machine, so put them into the source"


def make_suite(name: str, document: Mapping[str, Any], folder: Path) -> Suite:
    """Raises ValueError with the key and the cure."""
    top = Table("", document, (*_OF_THE_SUITE, *WORD_KEYS, *_OF_A_STEP, *_OF_THE_PROGRAM))
    if top.get("format", kinds.Integer(), SUITE_FORMAT) > SUITE_FORMAT:
        raise top.mistake("format", f"this benchwiz reads format {SUITE_FORMAT}, so upgrade it")
    top.require("summary", '"What it measures"')
    definition = _Definition(name, top, folder)
    first_line = top.pattern("first_line")
    return Suite(
        name,
        top.text("summary"),
        [definition.source],
        list(definition.questions()),
        definition.measure,
        definition.parse,
        definition.build,
        needs=definition.needs,
        marks=LogMarks(first_line.pattern, first_line.pattern) if first_line else None,
        default_cflags=definition.cflags,
        publishing=top.prose("publishing") or None,
        notes=top.prose("notes"),
        conventions=read_conventions(top, definition.titles()),
    )


class _Definition:
    def __init__(self, name: str, top: Table, folder: Path) -> None:
        self._name, self._folder = name, folder
        self._parameters = read_parameters(top, folder, (*BUILT_IN, "source", "patches", _CHOSEN_STEPS))
        self._requirements = list(read_requirements(top, name, folder))
        self._version = top.pattern("version")
        if self._version and self._version.groups != 1:
            raise top.mistake("version", "put one pair of round brackets around the version's number")
        self.cflags = top.get("cflags", kinds.Words(), "-O2")
        self._own_source = read_source(top, folder)
        self._builds = list(self._read_builds(top))
        self._jobs: dict[str, Job] = {}
        self._readings: dict[str, Reading] = {}
        steps = top.tables("steps", ("name", *_OF_A_STEP))
        for table in steps or [top]:
            self._read_step(table, top)
        self._chooser = Question(
            _CHOSEN_STEPS,
            "Steps",
            "Which of the suite's commands run.",
            kinds.Choices(list(self._jobs)),
            always(list(self._jobs), "all of them"),
        )
        names = [figure.blank.name for reading in self._readings.values() for figure in reading.figures]
        self._shares_names = len(set(names)) < len(names)  # only a label then keeps the steps' figures apart
        first = next(iter(self._jobs.values()))
        self._program = first.command[0]
        self.source = self._own_source or installed_source(top, self._located(self._program, folder))

    def _read_builds(self, top: Table) -> Iterator[Job]:
        for number, (table, command) in enumerate(read_build(top, [*BUILT_IN, *self._parameters]), 1):
            job = read_job(f"build-{number}", command, [table], self._parameters)
            if listed := next((name for name, used in job.parameters.items() if used.is_list), None):
                raise table.mistake(
                    "command", f"a build takes one value, and {listed} is a list; use variants"
                )
            yield job

    def _read_step(self, table: Table, top: Table) -> None:
        def holder(key: str) -> Table:
            return table if key in table else top

        name = ONLY_STEP
        if table is not top:
            table.require("name", '"read"')
            name = table.text("name")
            if not re.fullmatch(r"\w{1,40}", name, re.ASCII) or name in self._jobs:
                raise table.mistake("name", "give each step its own name, of letters, digits and _")
        source = table if "command" in table or "command" not in top else top
        command = read_command(source, "command", [*BUILT_IN, *self._parameters])
        allowed = {"here", "build"} if "source" in top else {"here"}
        if not command[0] or set(names_in(command[:1])) - allowed:
            cure = f"name the program itself; the answer {self._name}.source can choose another copy"
            raise source.mistake("command", f"its first word cannot be {command[0]!r}; {cure}")
        if "source" not in top and "build" in names_in(command):
            raise source.mistake(
                "command", "there is no {build} without a [source]; {here} is this file's folder"
            )
        self._require_findable(source, command)
        figures = [read_figure(each) for each in holder("metrics").tables("metrics", METRIC_KEYS)]
        if len({figure.blank.name for figure in figures}) < len(figures):
            raise holder("metrics").mistake(
                "metrics", "two have the same name, and would be pooled; rename one"
            )
        passing, failing = holder("pass").pattern("pass"), holder("fail").pattern("fail")
        if not (figures or passing or failing):
            cure = "add [[metrics]] with a name, a pattern and a unit, or a pass pattern"
            raise table.mistake("metrics", f"nothing is read from the output; {cure}")
        statuses = holder("ok_statuses").get("ok_statuses", kinds.ListOf(kinds.Integer(0, 255)), [0])
        labels = {**read_labels(top), **read_labels(table)}
        lists = [name for name, parameter in self._parameters.items() if parameter.is_list]
        verdict_name = self._name if table is top else name
        self._readings[name] = Reading(
            self._name, verdict_name, figures, passing, failing, labels, statuses, lists
        )
        self._jobs[name] = read_job(name, command, [table, top], self._parameters)

    def _require_findable(self, table: Table, command: Sequence[str]) -> None:
        """A command runs in the scratch folder, where a relative name finds nothing."""
        places = {"here": self._folder}
        if self._own_source and self._own_source.path:
            places = {"build": self._own_source.path, **places}
        for word in (word for word in command[1:] if re.search("[./]", word) and not os.path.isabs(word)):
            for name, folder in places.items():
                if os.path.isfile(folder / word):
                    raise table.mistake("command", f"it runs in a scratch folder, so write {{{name}}}/{word}")

    def _located(self, program: str, start: Path) -> str:
        program = os.path.expanduser(fill(program, {"here": [str(self._folder)], "build": [str(start)]}))
        return os.path.abspath(start / program) if "/" in program else program

    def titles(self) -> dict[str, str]:
        figures = (figure for reading in self._readings.values() for figure in reading.figures)
        return {figure.blank.name: figure.title for figure in figures if figure.title}

    def questions(self) -> Iterator[Question[Any]]:
        if len(self._jobs) > 1:
            yield self._chooser
        jobs = [*self._builds, *self._jobs.values()]
        scripted = {name for job in jobs for name in names_in_scripts(job.command)}
        scripted.update(name for job in jobs if job.command[0] == "make" for name in job.parameters)
        for name, parameter in self._parameters.items():
            is_free_text = isinstance(parameter.item_kind, kinds.Text)
            check = _plain_words if name in scripted and is_free_text else None
            yield replace(parameter.question, validate=check)

    def _chosen(self, setup: Setup) -> list[Job]:
        return [self._jobs[name] for name in setup.get(self._chooser) or self._jobs]

    def needs(self, setup: Setup) -> Iterator[Need]:
        yield from (requirement.need(setup) for requirement in self._requirements)
        for job in self._builds if setup.source.is_built else ():
            if re.fullmatch(r"[\w.+-]+", job.command[0]):
                yield setup.build_need(job.command[0], f"to build {self._name}")
        for program in dict.fromkeys(job.command[0] for job in self._chosen(setup)):
            is_the_source = program == self._program and not setup.source.is_built
            if "/" not in program and not is_the_source:
                yield setup.program_need(program, f"the program that {self._name} runs")

    def build(self, setup: Setup) -> Iterator[Step]:
        words = built_in_words(setup, self._folder, self.cflags)
        # For makefiles and configure scripts, which take these from the environment.
        flags = {name.upper(): shlex.join(words[name]) for name in ("cc", "cflags", "ldflags")}
        for job in self._builds:
            for step in job.steps(setup, words):
                yield replace(step, title=f"Build {self._name}: {step.argv[0]}", env={**flags, **step.env})

    def measure(self, setup: Setup, done: Done) -> Iterator[Step]:
        words = built_in_words(setup, self._folder, self.cflags)
        is_carried = setup.static or setup.host.is_on_a_cable
        for job in self._chosen(setup):
            reading = self._readings[job.name]
            program = self._located(
                job.command[0], setup.build_dir if setup.source.is_built else self._folder
            )
            if job.command[0] == self._program and not setup.source.is_built:
                program = str(setup.source.path or program)
            for step in job.steps(setup, words):
                yield replace(
                    step,
                    argv=[program, *step.argv[1:]],
                    title=step.title or " ".join(map(str, step.argv))[:60],
                    ok_statuses=reading.ok_statuses,
                    role="measure" if reading.figures else "test",
                    labels={"step": job.name, **step.labels} if self._shares_names else step.labels,
                    skip=_STAYS_HERE
                    if is_carried and "here" in names_in([*job.command, *job.env.values()])
                    else None,
                    # A bundle carries what a step names, and any file of the build may be needed.
                    env={**step.env, "BENCHWIZ_BUILD": str(setup.build_dir)} if is_carried else step.env,
                )

    def parse(self, output: Output) -> Iterator[Parsed]:
        # A program that came to its own end has finished its last line, with a line feed or without.
        is_whole = output.ended == "exit" and output.exit_status is not None and output.exit_status >= 0
        text = output.text if is_whole else output.text[: output.text.rfind("\n") + 1]
        if self._version and (version := self._version.search(text)) and version[1]:
            yield Fact("version", version[1][:80])
        if output.key:
            readings = [
                reading for name, reading in self._readings.items() if name == output.key.split("-")[0]
            ]
        else:
            readings = [reading for reading in self._readings.values() if reading.recognises(text)]
        if readings:
            yield from readings[0].read(text, output)


def _plain_words(answer: str | list[str], setup: Setup) -> str | None:
    for text in [answer] if isinstance(answer, str) else answer:
        if not re.fullmatch(r"[\w@%+=:,./ -]*", text):
            cure = 'keep to letters, digits and plain signs, or let the suite pass it as an argument, "$1"'
            return f"this suite puts it into a script, where {text!r} would be read as code; {cure}"
    return None
