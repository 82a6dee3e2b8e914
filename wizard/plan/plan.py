"""Everything that a run will do, worked out before it starts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from wizard.axes.variant_questions import VARIANTS
from wizard.model.errors import BadInput
from wizard.model.findings import Finding, FindingKind
from wizard.model.machine import Machine
from wizard.model.need import Need
from wizard.model.results import Result
from wizard.model.step import Step
from wizard.plan.builds import Build, build_folder, plan_build
from wizard.plan.cells import Cell
from wizard.plan.clock_check import clock_findings
from wizard.plan.commands import program_findings
from wizard.plan.estimate import Estimate, experience_of
from wizard.plan.needs import gather_needs, missing_of, require
from wizard.plan.request import Request
from wizard.plan.schedule import Schedule
from wizard.plan.survival import logout_warnings, run_folder_warnings
from wizard.store.paths import runs_dir
from wizard.values import frozen

MOST_STEPS = 100_000

_VARIANTS_UNUSED = FindingKind(
    "variants-unused",
    "{suite} uses the installed program, so the variants do not apply to it",
    "choose a source that is built",
)


@frozen
class Planned:
    """A cell's first round."""

    cell: Cell
    steps: Sequence[Step]
    pending: Sequence[Result]


@frozen
class Plan:
    request: Request
    builds: Sequence[Build]
    rounds: Sequence[Planned]  # the builds that are not cached, then the cells
    needs: Sequence[Need]
    warnings: Sequence[Finding]

    @property
    def machine(self) -> Machine:
        return self.request.machine

    @property
    def answers(self) -> dict[str, Any]:
        return dict(self.request.answers)

    @property
    def cells(self) -> list[Cell]:
        return [planned.cell for planned in self.rounds if not planned.cell.is_build]

    @property
    def steps(self) -> list[Result]:
        return [step for planned in self.rounds for step in planned.pending]

    @property
    def missing(self) -> list[Need]:
        """The needs that keep the run from starting."""
        return missing_of(self.needs)

    @cached_property
    def estimate(self) -> Estimate:
        return Estimate(self.request, self.builds, ((each.cell, each.steps) for each in self.rounds))

    @property
    def estimate_seconds(self) -> float:
        return self.estimate.total.seconds

    def require_needs(self) -> None:
        require(self.needs, self.machine.package_manager)


def make_plan(request: Request) -> Plan:
    schedule = Schedule(request, build_folder)
    builds = [plan_build(cell) for cell in schedule.builds]
    timings = experience_of(request)
    rounds: list[Planned] = []
    count = 0

    def add(cell: Cell, steps: Sequence[Step]) -> None:
        nonlocal count
        count += len(steps)
        if count > MOST_STEPS:
            raise BadInput(
                f"these answers make over {MOST_STEPS:,} steps; lower repeat, loads, variants or the sweep"
            )
        rounds.append(Planned(cell, steps, [cell.pending(step, timings[cell.suite.name]) for step in steps]))

    for build in builds:
        if not build.cached:
            add(build.cell, build.steps)
    for cell in schedule.cells():
        add(cell, list(islice(cell.steps({}), MOST_STEPS + 1)))
    warnings = (
        [*run_folder_warnings(request.out or runs_dir()), *logout_warnings()] if request.host.is_local else []
    )
    warnings += _unused_variants(request, builds)
    warnings += clock_findings(request.machine)
    warnings += program_findings(request)
    return Plan(request, builds, rounds, gather_needs(request, builds), warnings)


def _unused_variants(request: Request, builds: Sequence[Build]) -> list[Finding]:
    installed = [build.suite.name for build in builds if not build.setup.source.is_built]
    return [_VARIANTS_UNUSED(suite=name) for name in installed if request[VARIANTS]]
