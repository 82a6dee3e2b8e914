"""Narrows answers to what a shell script can do, and names all that is left out."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence

from wizard.axes.kinds.variant import variant_points
from wizard.axes.variant_questions import CC, VARIANTS
from wizard.catalog import SUITES
from wizard.common.run import BUDGET, SCRATCH
from wizard.common.tuning import UNTIL_STABLE
from wizard.host.host import UNKNOWN_HOST, Host
from wizard.interview.interview import Interview
from wizard.loads.choosing import LOADS
from wizard.loads.load import IDLE
from wizard.model.errors import BadInput
from wizard.model.findings import Finding, FindingKind
from wizard.model.machine import Machine
from wizard.model.results import Result
from wizard.model.setup import Setup
from wizard.model.step import Step
from wizard.model.sweep import PREFIX
from wizard.plan.builds import build_folder
from wizard.plan.cells import Cell
from wizard.plan.commands import program_findings
from wizard.plan.plan import Plan, make_plan
from wizard.plan.schedule import Schedule
from wizard.portable.target import as_built_for, require_compiler
from wizard.probe.compiler import compiler
from wizard.runner.prepare import Progress, fetch_sources
from wizard.runner.variant_effects import VariantEffects
from wizard.values import frozen, replace

MOST_STEPS = 10_000

_LEFT_OUT = FindingKind("left-out", "The bundle leaves out {what}: {why}", when="Its suite skips a step")
_FITTED = FindingKind(
    "budget-fitted",
    "For a budget of {budget}, {key} is {value} instead of {usual}: {effect}",
    when="A bundle was made with `budget`",
    severity="note",
)
_NO_LOADS = _LEFT_OUT.worded("The bundle leaves out the loads {names}: it measures an idle board only")
_NO_TUNING = _LEFT_OUT.worded(
    "The bundle leaves out {key}: it changes no setting of the board and waits for nothing"
)
_NO_SWEEP = _LEFT_OUT.worded(
    "The bundle leaves out the sweep of {key}: it measures one point, with the plain answers",
    "sweep through the board's console with --port",
)
_FIXED_REPEATS = _LEFT_OUT.worded("The bundle leaves out {key}: it repeats a fixed number of times")
_NO_VARIANTS = _LEFT_OUT.worded(
    "The bundle leaves out the variants {names}: profiling needs the runner, and a static program takes no "
    "preload"
)
_NO_TESTS = _LEFT_OUT.worded(
    "The bundle leaves out {name}: its tests need the runner to contain, watch and rerun them"
)
_INSTALLED = _LEFT_OUT.worded(
    "The bundle leaves out {name}: it would run an installed program, which a bundle cannot carry"
)
_NOT_BUILT = _LEFT_OUT.worded(_INSTALLED.text, "set {name}.source to {source} to build it for the board")
_NO_CONSENT = _LEFT_OUT.worded(
    "The bundle leaves out {name}: it needs --allow {consent}, which is checked only on the machine that "
    "runs it"
)
_NO_LATER_ROUNDS = _LEFT_OUT.worded(
    "The bundle leaves out the later rounds of {name}: they depend on the results of the first"
)
NO_SCRIPT = _LEFT_OUT.worded(
    "The bundle leaves out run.sh: its helper does not build ({complaint})", "use commands.txt"
)
_SAFE_DEFAULTS = FindingKind(
    "safe-defaults",
    "Nothing is known of the board's {facts}, so suggested sizes are safe defaults",
    "give bundle --facts, --sysroot or machine.* answers to fit them",
)


@frozen
class BundledStep:
    step: Step
    setup: Setup
    pending: Result

    @property
    def skip(self) -> str | None:
        return self.step.skip or (
            "run.sh cannot drop root's rights for it" if self.step.unprivileged else None
        )


@frozen
class BundlePlan:
    plan: Plan
    notes: Sequence[Finding]
    scratch_given: bool


def plan_bundle(
    machine: Machine,
    given: Mapping[str, object],
    overrides: Mapping[str, object],
    *,
    offline: bool,
    host: Host = UNKNOWN_HOST,
    progress: Progress = lambda _: None,
) -> BundlePlan:
    changes = {**overrides, BUDGET.key: "none"}  # until it is known what the bundle holds

    def unreleased() -> Interview:
        return Interview(machine, given, overrides=changes, offline=offline, host=host, static=True)

    def ask() -> Interview:
        return unreleased().released()

    for finding in program_findings(unreleased().request):
        progress(finding.message)
    cc = str({**given, **overrides}.get(CC.key, "auto"))
    chosen = compiler("" if cc.lower() == "auto" else cc)
    machine = as_built_for(machine, chosen)
    changes[CC.key] = shlex.join(chosen.command)
    interview = ask()
    notes = list(_blind_spots(interview.machine))
    for key in [key for key in interview.answers if key.startswith(PREFIX)]:
        changes[key] = "none"
        notes.append(_NO_SWEEP(key=key.removeprefix(PREFIX)))
        interview.set(key, None)
    for key, value, note in _narrowings(interview):
        changes[key] = value
        notes += [note] if note else []
    interview = ask()
    for point in variant_points(interview.request.setup()):
        require_compiler(point.changes["compiler"], interview.machine.arch)
    reasons = {
        build.suite.name: _why_not(build) for build in Schedule(interview.resolved(), build_folder).builds
    }
    dropped = [why for why in reasons.values() if why]
    changes[SUITES.key] = [name for name, why in reasons.items() if not why]
    if not changes[SUITES.key]:
        raise BadInput("\n  ".join(["nothing is left to bundle:", *(note.message for note in dropped)]))
    changes[BUDGET.key] = {**given, **overrides}.get(BUDGET.key, "auto")
    request = ask().resolved()
    notes += (
        _FITTED(
            budget=BUDGET.kind.show(request[BUDGET]),
            key=change.key,
            value=change.value,
            usual=change.instead_of,
            effect=change.effect,
        )
        for change in (request.fit.changes if request.fit else ())
    )
    fetch_sources(request, progress)
    plan = make_plan(request)
    plan.require_needs()
    if len(plan.steps) > MOST_STEPS:
        raise BadInput(f"a bundle holds at most {MOST_STEPS:,} steps; lower repeat, or choose fewer variants")
    return BundlePlan(plan, [*notes, *dropped, *_step_notes(plan)], SCRATCH.key in interview.given_values())


def _blind_spots(machine: Machine) -> Iterator[Finding]:
    known = {
        "caches": machine.sizing_cache_bytes,
        "memory": machine.available_bytes or machine.memory_bytes,
        "CPUs": machine.logical_cpus,
    }
    if unknown := [name for name, value in known.items() if not value]:
        yield _SAFE_DEFAULTS(facts=", ".join(unknown))


def _narrowings(interview: Interview) -> Iterator[tuple[str, object, Finding | None]]:
    """Each answer that must change, its new value, and what to tell the user."""
    given = interview.given_values()
    if loads := [load for load in interview.request[LOADS] if load != IDLE]:
        yield LOADS.key, [IDLE], _NO_LOADS(names=", ".join(loads))
    for key in given:
        if key.startswith("tuning.") and given[key] != interview.answers[key].suggestion.value:
            yield key, "auto", _NO_TUNING(key=key)
    if interview.request[UNTIL_STABLE]:
        yield UNTIL_STABLE.key, 0, _FIXED_REPEATS(key=UNTIL_STABLE.key)
    variants = interview.request[VARIANTS]
    kept = [variant for variant in variants if not variant.get("profile") and not variant.get("preload")]
    if names := [variant["name"] for variant in variants if variant not in kept]:
        yield VARIANTS.key, kept, _NO_VARIANTS(names=", ".join(names))


def _why_not(build: Cell) -> Finding | None:
    suite = build.suite
    if not suite.repeats:
        return _NO_TESTS(name=suite.name)
    if not build.setup.source.is_built:
        built = next((source.kind for source in suite.sources if source.is_built), None)
        return _NOT_BUILT(name=suite.name, source=built) if built else _INSTALLED(name=suite.name)
    if consent := next((need.consent for need in suite.needs(build.setup) if need.consent), None):
        return _NO_CONSENT(name=suite.name, consent=consent)
    return None


def _step_notes(plan: Plan) -> Iterator[Finding]:
    keys_by_reason: dict[tuple[str, str], dict[str, None]] = {}
    for item in planned_steps(plan):
        if item.skip:
            keys_by_reason.setdefault((item.pending.suite, item.skip), {})[item.step.key] = None
    for (suite, why), keys in keys_by_reason.items():
        yield _LEFT_OUT(what=f"{suite} {', '.join(keys)}", why=why)
    for suite in dict.fromkeys(cell.suite.name for cell in plan.cells if cell.later_seconds):
        yield _NO_LATER_ROUNDS(name=suite)


def planned_steps(plan: Plan, effects: VariantEffects | None = None) -> list[BundledStep]:
    """`effects` checks the variants, once they are built."""
    items = []
    for planned in (planned for planned in plan.rounds if not planned.cell.is_build):
        for step, pending in zip(planned.steps, planned.pending):
            found = effects.findings(planned.cell, step) if effects and not step.skip else ()
            checked = replace(pending, findings=[*pending.findings, *found])
            items.append(BundledStep(step, planned.cell.setup, checked))
    return items
