"""What parsers read and what they give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Union, get_args

from wizard.model.findings import Finding
from wizard.model.step import Labels, StepRole
from wizard.units import Direction
from wizard.values import field, frozen

Outcome = Literal["pass", "fail", "broken", "warn", "skip", "timeout", "crash"]
StepStatus = Literal["pending", "running", "ok", "failed", "timeout", "skipped", "interrupted"]
Role = Literal[StepRole, "build", "profile", "derived"]
Trust = Literal["clean", "disturbed", "unknown"]
Ending = Literal["exit", "timeout", "crash"]
Pool = Literal["median", "max", "min"]
VERDICTS: tuple[Outcome, ...] = get_args(Outcome)
FAILURES: tuple[Outcome, ...] = ("fail", "broken", "timeout", "crash")


@frozen
class Output:
    """Standard output and error together, with line feeds only and no escape sequences.

    Of a live log past 2 MiB, the first and the last MiB are given.
    """

    text: str
    key: str = ""  # the step's; empty for an imported log
    labels: Labels = field(default_factory=dict)
    exit_status: int | None = None  # negative for a signal; None where unknown
    ended: Ending = "exit"  # crash: the machine went down under it
    kernel_messages: Sequence[str] = ()  # logged while it ran

    @property
    def lines(self) -> list[str]:
        """Whole lines only: a last line with no line feed may be cut inside a number."""
        return self.text.split("\n")[:-1]


@frozen
class Metric:
    name: str
    value: float
    unit: str
    better: Direction | None = "higher"  # None for a figure that is no score
    labels: Labels = field(default_factory=dict)
    pool: Pool = "median"  # how repeats become one value
    axis: str | None = None  # the label that makes it a point of a curve; "size" is in bytes
    detail: bool = False  # left out of short tables
    histogram: Mapping[str, int] | None = None  # count by bucket start, in `unit`; ">=N" for overflow
    at_least: bool = False  # the true value is only known to be this or more
    not_comparable: str | None = None  # why it must stay out of comparisons
    suite: str = ""  # this and `samples` are filled in by the engine
    samples: Sequence[float] = ()
    disturbed: bool = False  # filled in by the engine: a step that gave a sample was disturbed


@frozen
class Verdict:
    """A later verdict with the same name and labels replaces an earlier one."""

    name: str
    verdict: Outcome
    note: str | None = None  # for people
    labels: Labels = field(default_factory=dict)
    suite: str = ""  # this and `step` are filled in by the engine
    step: str | None = None  # the id of the step whose log shows it
    cause: str | None = None  # a fixed word of the suite's own, for rules that ask why


@frozen
class Fact:
    """Something about the setup that a log tells, such as "version" or "array_size"."""

    name: str
    value: str | int | float


@frozen
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    suite: str = ""
    is_text: bool = False  # no column is set to the right, however like figures it looks


Parsed = Union[Metric, Verdict, Finding, Fact]


@frozen
class Result:
    """One step of one cell, or one imported log."""

    id: str  # unique in its run
    suite: str
    key: str
    status: StepStatus = "pending"
    reason: str | None = None
    title: str = ""
    role: Role = "measure"
    cell: Labels = field(default_factory=dict)  # variant, load and cpus; log for an import
    repeat: int = 1
    labels: Labels = field(default_factory=dict)  # the cell's and the step's
    expected_seconds: float = 0
    seconds: float | None = None
    cpus: Sequence[int] = ()
    still: bool = False
    window: bool = False
    command: str | None = None
    exit_status: int | None = None
    log: str | None = None  # relative to the run folder
    log_tail: Sequence[str] = ()  # of a step that failed
    crashed: bool = False  # the machine went down under it
    trust: Trust = "unknown"
    kernel_messages: Sequence[str] = ()
    metrics: Sequence[Metric] = ()
    verdicts: Sequence[Verdict] = ()
    findings: Sequence[Finding] = ()
    facts: Mapping[str, str | int | float] = field(default_factory=dict)
    boot: int | None = None  # which of its run's, from 1
    stage: int = 1  # a resume with another program, kernel or tuning begins another
    work_share: float | None = None  # this and `compiles` are the Step's
    compiles: int = 0
    diagnostics: Mapping[str, Any] = field(default_factory=dict)  # see model/diagnostics.py

    @property
    def failed(self) -> bool:
        """A test that hangs or crashes is a verdict, which its suite judges; it is no failed step."""
        return (self.status in ("failed", "timeout") or bool(self.crashed)) and not self.verdicts


Done = Mapping[str, Result]  # the finished steps of one cell, by key


@frozen
class Conclusions:
    """What the suites make of a run's steps taken together."""

    derived: Sequence[Result] = ()
    findings: Sequence[Finding] = ()
    tables: Sequence[Table] = ()
