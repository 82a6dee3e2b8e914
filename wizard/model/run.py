"""A run as readers see it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from wizard.model.conventions import Conventions
from wizard.model.errors import EXIT_DONE, EXIT_FAILED, EXIT_STOPPED
from wizard.model.findings import Finding
from wizard.model.formats import RUN_FORMAT
from wizard.model.machine import Machine
from wizard.model.results import Metric, Result, Table, Verdict
from wizard.model.step import Labels
from wizard.values import field, frozen

RunStatus = Literal["running", "complete", "failed", "stopped", "interrupted"]


@frozen
class BuildRecord:
    """What a program was made from. An installed one has only its source."""

    suite: str
    variant: str | None
    source: Mapping[str, Any]  # kind, summary, version, location, sha256, verified
    patches: Sequence[Mapping[str, str]] = ()  # name, reason, sha256, text
    compiler: str | None = None
    cflags: str | None = None
    ldflags: str | None = None
    commands: Sequence[str] = ()
    folder: str | None = None
    point: Labels = field(default_factory=dict)  # the swept answers that make it differ from the others

    @property
    def name(self) -> str:
        """Among its suite's builds."""
        swept = [f"{key} {label}" for key, label in self.point.items()]
        return ", ".join(filter(None, [self.variant, *swept]))


@frozen
class SuiteRecord:
    """What a run keeps of a suite, to read the same where the suite is not. None of it is ever run."""

    name: str
    summary: str = ""
    publishing: str | None = None
    version_bound: bool = False
    conventions: Conventions = field(default=Conventions())
    digest: str | None = None  # of the files of a user's suite
    definition: str | None = None  # the text of one in TOML


@frozen
class Boot:
    """The facts that can change under a run, as they were while it measured: after tuning."""

    id: str
    facts: Mapping[str, Any]  # fields of Machine, and some settings of the kernel
    name: str | None = None  # in a run that reboots


@frozen
class Cable:
    """The way to a board. It holds no password."""

    port: str  # a device, or a URL
    baud: int = 115200
    user: str | None = None  # to log in as
    prompt: str | None = None  # that the user has said is a shell's


@frozen
class RunHeader:
    """What is fixed when a run starts. Only its label and its note can be changed."""

    id: str
    sequence: int  # orders runs, since board clocks jump
    created: str
    label: str = ""
    version: str = ""
    imported: bool = False
    machine: Machine = field(default=Machine())  # as stored, from before tuning; a Run has it from after
    answers: Mapping[str, Any] = field(default_factory=dict)  # resolved, by dotted key
    given: Mapping[str, Any] = field(default_factory=dict)  # only those that were not suggestions
    builds: Sequence[BuildRecord] = ()
    findings: Sequence[Finding] = ()  # warnings from before the start
    format: int = RUN_FORMAT
    suites: Sequence[SuiteRecord] = ()
    files: Sequence[str] = ()  # what was imported: the paths as they were given
    cable: Cable | None = None  # how the board was reached, if it was not the machine that ran benchwiz
    note: str = ""  # the user's own words, on one line
    rerun_of: str | None = None  # the id of the run whose answers it repeats
    budget: Mapping[str, Any] | None = None  # what a time budget did; `store.budget.stored_fit` reads it


@frozen
class RunSummary:
    id: str
    path: Path
    label: str
    status: RunStatus
    pid: int | None
    created: str
    suites: Sequence[str]
    sequence: int
    damage: str | None = None  # what is wrong with its run.json
    port: str | None = None  # of the board that it measures through a cable
    note: str = ""
    rerun_of: str | None = None
    imported: bool = False
    is_baseline: bool = False
    notes_damage: str | None = None  # what is wrong with its notes.json

    @property
    def name(self) -> str:
        """Its number and label, which no other run has together."""
        return f"{self.sequence} {self.label}".rstrip()

    def matches(self, words: str) -> bool:
        """Whether each of them is in what a list shows of it."""
        mark = "baseline" if self.is_baseline else ""
        text = " ".join([self.name, self.status, self.created[:16], mark, *self.suites, self.note]).casefold()
        return all(word in text for word in words.casefold().split())


@frozen
class Redo:
    """What is to be measured in a run that has ended."""

    steps: Sequence[str] = ()  # by id: their results give way to new ones
    repeats: int = 0  # how many more


@frozen
class Run:
    header: RunHeader
    path: Path
    status: RunStatus
    reason: str | None = None
    pid: int | None = None
    seconds: float = 0
    steps: Sequence[Result] = ()
    metrics: Sequence[Metric] = ()  # pooled over repeats
    verdicts: Sequence[Verdict] = ()
    findings: Sequence[Finding] = ()
    tables: Sequence[Table] = ()
    boots: Sequence[Boot] = ()
    superseded: Sequence[Result] = ()  # earlier attempts at steps that were measured again

    @property
    def name(self) -> str:
        return self.header.label or self.header.id

    @property
    def exit_status(self) -> int:
        by_status = {"complete": EXIT_DONE, "running": EXIT_DONE, "stopped": EXIT_STOPPED}
        return by_status.get(self.status, EXIT_FAILED)
