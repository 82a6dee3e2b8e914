"""A cell is one suite at one point of every axis, or one build."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from wizard.axes.axis import all_axes
from wizard.loads.load import IDLE
from wizard.model.findings import FindingKind
from wizard.model.handover import accepted, kept_apart
from wizard.model.recipes import slowness
from wizard.model.results import Done, Result
from wizard.model.setup import Setup
from wizard.model.step import Labels, Step
from wizard.model.suite import Suite
from wizard.plan.experience import Expected, Experience
from wizard.store.files import BUILT_MARK
from wizard.store.timings import Kind
from wizard.values import frozen, replace

_ONE_CORE = FindingKind(
    "one-core",
    "The cores differ, and measurements on a single one ran on {core}",
    when="It is the fastest that `pin` and the cpuset allow",
    severity="note",
)


@frozen
class Cell:
    id: str  # its steps' ids start with this
    suite: Suite
    setup: Setup
    labels: Labels
    repeat: int = 1
    is_build: bool = False
    sharers: Sequence[Setup] = ()  # of a build: the other points of a sweep that run it

    @property
    def later_seconds(self) -> float:
        return self.suite.later_seconds(self.setup) if self.suite.later_seconds and not self.is_build else 0

    @property
    def is_built(self) -> bool:
        """Whether its program is there to run."""
        return not self.setup.source.is_built or (self.setup.build_dir / BUILT_MARK).exists()

    def steps(self, done: Done) -> Iterator[Step]:
        """Those that the suite now wants, as the axes leave them."""
        if self.is_build:
            steps = (_as_build(step, self.setup) for step in self.suite.build(self.setup))
        else:
            steps = (accepted(self.suite.name, step, Step) for step in self.suite.measure(self.setup, done))
        for step in steps:
            for axis in all_axes():
                step = axis.change_step(step, self.setup)
            if step.work_share and self.setup.load != IDLE:
                step = replace(step, work_share=None)  # how much of a CPU the load leaves it is not known
            yield step

    @property
    def kind_of_work(self) -> Kind:
        return "build" if self.is_build else "work"

    def expected(self, step: Step, experience: Experience) -> Expected:
        return experience.expect(step, self.labels, self.kind_of_work)

    def pending(self, step: Step, experience: Experience) -> Result:
        seconds = self.expected(step, experience).seconds
        labels, findings = kept_apart(self.suite.name, step.labels, self.labels)
        facts = dict(step.facts)
        if core := self._core_of(step):
            facts["core"] = core
            findings = (*findings, _ONE_CORE(core=core))
        return Result(
            f"{self.id}/{step.key}",
            self.suite.name,
            step.key,
            title=step.title or step.key,
            role="build" if self.is_build else step.role,
            cell=self.labels,
            repeat=self.repeat,
            labels={**labels, **self.labels},
            expected_seconds=round(seconds, 3),
            cpus=step.cpus or self.setup.cpus,
            still=step.still,
            window=step.window,
            findings=findings,
            facts=facts,
            work_share=step.work_share,
            compiles=step.compiles,
        )

    def _core_of(self, step: Step) -> str | None:
        """Where it matters. It is no label, since the rows of two machines must still pair."""
        machine, cpus = self.setup.machine, step.cpus or self.setup.cpus
        if step.role != "measure" or step.skip or len(cpus) > 1 or not machine.has_unlike_cores:
            return None
        cluster = machine.cluster_of(cpus[0])
        if cluster is None:
            return f"CPU {cpus[0]}"
        clock = f", up to {cluster.max_mhz:.0f} MHz" if cluster.max_mhz else ""
        return f"CPU {cpus[0]} ({cluster.name}{clock})"


def _as_build(step: Step, setup: Setup) -> Step:
    is_work = step.work_share is None and step.seconds != Step.seconds
    if setup.static and setup.host.is_on_a_cable and step.seconds != Step.seconds:
        step = replace(step, seconds=step.seconds / slowness(setup.machine))  # a PC does it, not the board
    return replace(step, role="prepare", work_share=1 if is_work else step.work_share)


def show_command(step: Step) -> str:
    """The measuring commands as they would be typed."""
    env = [f"{name}={shlex.quote(value)}" for name, value in step.env.items() if value is not None]
    return " && ".join(" ".join([*env, shlex.join(map(str, argv))]) for argv in (step.argv, *step.then))
