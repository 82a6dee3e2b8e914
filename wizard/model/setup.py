"""All that a suite may know when it suggests, builds and measures."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from wizard.model.kinds import ThreadCount
from wizard.model.machine import Machine
from wizard.model.need import Need
from wizard.model.question import Question
from wizard.model.source import Source

T = TypeVar("T")
NO_FOLDER = Path("/nonexistent")


class Compiler(Protocol):
    """A C compiler. Probes are cached, and are false or None where it is missing."""

    @property
    def command(self) -> Sequence[str]: ...

    @property
    def found(self) -> bool: ...

    @property
    def version(self) -> str | None:
        """The first line of --version."""

    @property
    def target(self) -> str | None:
        """The triplet, such as riscv64-linux-gnu."""

    def accepts(self, *flags: str) -> bool:
        """Whether an empty program compiles and links with these flags."""

    def compiles(self, code: str, *flags: str) -> bool:
        """Whether this program compiles and links. The flags come after it, so -l works."""


@dataclass(frozen=True)
class Variant:
    name: str = "default"
    cc: str = ""
    cflags: str = ""  # empty: the suite's own
    ldflags: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    objects: Sequence[str] = ()  # linked in ahead of libc
    preload: str = ""
    profile: bool = False


@dataclass(frozen=True)
class Setup:
    suite: str
    machine: Machine
    answers: Mapping[str, Any]  # by dotted key; empty for imported logs
    compiler: Compiler
    source: Source = field(default=Source("builtin", ""))
    variant: Variant = field(default=Variant())
    cpus: Sequence[int] = (0,)  # those to measure on; never empty
    load: str = "idle"
    build_dir: Path = NO_FOLDER  # the private, patched copy of the source; empty until the run
    run_id: str = "planned"
    allowed: frozenset[str] = frozenset()
    # False when planning for another machine (a sysroot or a bundle): do not look at this one.
    local: bool = True
    static: bool = False  # a bundle's build: link statically, and never run what was built

    def __getitem__(self, question: Question[T]) -> T:
        return cast(T, self.answers[self._key(question)])

    def get(self, question: Question[T]) -> T | None:
        return cast("T | None", self.answers.get(self._key(question)))

    def _key(self, question: Question[Any]) -> str:
        return f"{self.suite}.{question.key}" if self.suite else question.key

    def cflags(self, default: str = "-O2") -> list[str]:
        """The variant's flags, or else the suite's `default`."""
        return [*shlex.split(self.variant.cflags or default), *(["-pg"] if self.variant.profile else [])]

    @property
    def ldflags(self) -> list[str]:
        added = ["-pg"] * self.variant.profile + ["-static"] * self.static
        return [*self.variant.objects, *shlex.split(self.variant.ldflags), *added]

    @property
    def scratch(self) -> Path:
        """A step's default folder: made for it, kept between steps, removed when the runner ends."""
        return self.scratch_in(self.answers.get("scratch") or "/var/tmp")

    def scratch_in(self, folder: str | Path) -> Path:
        """The same on another file system; give it as `Step.scratch`."""
        return Path(folder, f"benchwiz-{self.run_id}-{self.suite or 'loads'}")

    def thread_counts(self, wanted: Iterable[ThreadCount]) -> list[int]:
        return list(dict.fromkeys(len(self.cpus) if count == "all" else int(count) for count in wanted))

    def which(self, *programs: str) -> str | None:
        return find_program(*programs)

    def program_need(self, program: str, why: str, package: str = "", **by_manager: str) -> Need:
        return Need(program, why, bool(self.which(program)), {"*": package or program, **by_manager})

    def consent_need(self, word: str, why: str) -> Need:
        return Need(f"consent to {word}", why, word in self.allowed, consent=word)


def find_program(*names: str) -> str | None:
    """The first of these that is installed. An ordinary user's PATH often lacks sbin."""
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)
