"""Resolved answers, with all else that decides a plan."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from wizard.axes.variant_questions import CC
from wizard.catalog import SUITES, load_suite
from wizard.host.files import THIS_MACHINE
from wizard.host.host import Host
from wizard.model.machine import Machine
from wizard.model.question import CommonQuestion
from wizard.model.setup import Setup
from wizard.model.source import Source
from wizard.model.suite import Suite
from wizard.probe.compiler import ON_BOARD, compiler
from wizard.values import field, frozen

if TYPE_CHECKING:
    from wizard.model.budget import Fit

T = TypeVar("T")
NO_SOURCE = Source("builtin", "")


@frozen
class Request:
    machine: Machine
    answers: Mapping[str, Any]
    sources: Mapping[str, Source] = field(default_factory=dict)  # by suite
    offline: bool = False
    allowed: frozenset[str] = frozenset()
    host: Host = THIS_MACHINE
    static: bool = False
    run_id: str = "planned"
    out: Path | None = None
    own_keys: frozenset[str] = frozenset()  # of the answers that came from no file or run
    # Before the programs that a file names are executed, "show" names them, and "ask" takes consent too.
    programs: Literal["show", "ask", "shown"] = "show"
    held: frozenset[str] = frozenset()  # words of theirs, with which no compiler is probed until then
    fit: Fit | None = None  # what a time budget did to the answers

    def __getitem__(self, question: CommonQuestion[T]) -> T:
        return self.setup()[question]

    @property
    def suites(self) -> list[Suite]:
        return [load_suite(name) for name in self[SUITES]]

    def setup(self, suite: str = "") -> Setup:
        command = self.answers.get(CC.key, "")
        is_cross_built = self.host.is_on_a_cable and not command.startswith(ON_BOARD)
        return Setup(
            suite,
            self.machine,
            self.answers,
            compiler(command, self.held, self.host),
            self.sources.get(suite, NO_SOURCE),
            cpus=self.machine.usable_cpus or self.machine.online_cpus or (0,),
            run_id=self.run_id,
            allowed=self.allowed,
            local=self.host.is_local,
            target=self.host,
            static=self.static or is_cross_built,
        )
