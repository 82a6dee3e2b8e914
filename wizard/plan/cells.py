"""The matrix: each suite is measured once per repeat, load, CPU placement and variant."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wizard.model.results import Result
from wizard.model.setup import Setup
from wizard.model.step import Label, Labels, Step
from wizard.model.suite import Suite
from wizard.plan.loads import placements
from wizard.store.timings import Timings


@dataclass(frozen=True)
class Cell:
    id: str  # its steps' ids start with this
    suite: Suite
    setup: Setup
    labels: Labels
    repeat: int = 1
    is_build: bool = False

    @property
    def later_seconds(self) -> float:
        return self.suite.later_seconds(self.setup) if self.suite.later_seconds and not self.is_build else 0

    def pending(self, step: Step, timings: Timings) -> Result:
        seconds = 0 if step.skip else timings.expect(step.key, self.labels, step.seconds) / step.parallel
        return Result(
            f"{self.id}/{step.key}",
            self.suite.name,
            step.key,
            title=step.title or step.key,
            role="build" if self.is_build else step.role,
            cell=self.labels,
            repeat=self.repeat,
            labels={**step.labels, **self.labels},
            expected_seconds=round(seconds, 3),
            cpus=step.cpus or self.setup.cpus,
            still=step.still,
            window=step.window,
        )


def build_cell(suite: Suite, setup: Setup) -> Cell:
    name = setup.variant.name
    return Cell(f"{suite.name}.{name}.build", suite, setup, {"variant": name}, is_build=True)


def repeats_of(suite: Suite, setup: Setup) -> range:
    return range(1, (setup.answers["repeat"] if suite.repeats else 1) + 1)


def cells_of(suite: Suite, variants: Sequence[Setup], repeat: int) -> Iterator[Cell]:
    """One repeat. Variants change fastest, so that slow drift falls on all of them alike."""
    for load in variants[0].answers["loads"]:
        for place, cpus in placements(replace(variants[0], suite="")):
            for setup in variants:
                labels: dict[str, Label] = {"variant": setup.variant.name} if setup.source.is_built else {}
                labels.update({"load": load, "cpus": place} if place else {"load": load})
                name = ".".join(map(str, [suite.name, *labels.values(), repeat])).replace("/", "_")
                yield Cell(name, suite, replace(setup, cpus=cpus, load=load), labels, repeat)


def show_command(step: Step) -> str:
    """The measuring commands as they would be typed."""
    env = [f"{name}={shlex.quote(value)}" for name, value in step.env.items() if value is not None]
    return " && ".join(" ".join([*env, shlex.join(map(str, argv))]) for argv in (step.argv, *step.then))
