"""Which steps of a run to measure again, and the notes which tell that it was done."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from wizard.loads.load import load_kinds
from wizard.model.errors import BadInput, did_you_mean
from wizard.model.findings import Finding, FindingKind
from wizard.model.kinds import Integer
from wizard.model.results import FAILURES, Result
from wizard.model.run import Run
from wizard.model.verdicts import some_names
from wizard.store.state import RunState

_MEASURED_AGAIN = FindingKind(
    "measured-again",
    "{count} steps were measured again, and {attempts} earlier attempts are left out, which can flatter "
    "the results",
    when="After `rerun --failed`, `--disturbed` or `--step`, or `resume --retry`",
    severity="note",
)
_ONE_MEASURED_AGAIN = _MEASURED_AGAIN.worded(
    "1 step was measured again, and only its attempt {attempt} counts, which can flatter the results"
)
_REPEATS_ADDED = FindingKind(
    "repeats-added",
    "The repeats were raised from {first} to {now} after results had been seen",
    when="After `rerun --add-repeats`. Adding them until a difference shows can make one out of noise",
    severity="note",
)


def redo_findings(state: RunState) -> Iterator[Finding]:
    again = [step for step in state if step.id in state.earlier and step.status not in ("pending", "running")]
    attempts = sum(len(state.earlier[step.id]) for step in again)
    if len(again) == 1:
        yield _ONE_MEASURED_AGAIN(attempt=attempts + 1)
    elif again:
        yield _MEASURED_AGAIN(count=len(again), attempts=attempts)
    highest = max((step.repeat for step in state), default=1)
    if state.first_repeats and highest > state.first_repeats:
        yield _REPEATS_ADDED(first=state.first_repeats, now=highest)


def failed_steps(run: Run) -> list[Result]:
    """Those that failed or took the machine down, and the tests that did not pass in the end."""
    tests = {(test.suite, test.name) for test in run.verdicts if test.verdict in FAILURES}

    def has_failed_test(step: Result) -> bool:
        return any(test.verdict in FAILURES and (test.suite, test.name) in tests for test in step.verdicts)

    steps = (step for step in run.steps if step.role != "profile")
    return [step for step in steps if step.failed or step.crashed or has_failed_test(step)]


def disturbed_steps(run: Run) -> list[Result]:
    """Also those whose figures are kept apart, as when a load was switched."""
    return [
        step
        for step in run.steps
        if step.role == "measure"
        and step.status == "ok"
        and (step.trust == "disturbed" or _is_kept_apart(step) or _had_other_load(step))
    ]


def _is_kept_apart(step: Result) -> bool:
    return any("marked" in metric.labels for metric in step.metrics)


def _had_other_load(step: Result) -> bool:
    """A switch lasts into later steps, whose ids keep the planned load. Windows are made for switching."""
    if step.window or "load" not in step.cell:
        return False
    planned = step.id.partition("/")[0].split(".")
    return load_kinds(str(step.cell["load"])) not in map(load_kinds, planned)


def why_not_again(step: Result) -> str | None:
    if step.role in ("build", "profile"):
        return f"{step.id} is a {step.role} step, and no measurement"
    if step.status in ("pending", "running"):
        return f"{step.id} has yet to be measured; resume the run"
    return None


def named_steps(run: Run, name: str) -> list[Result]:
    """One by its id or key, or all that a pattern with * matches."""
    steps = [step for step in run.steps if not why_not_again(step)]
    found = [step for step in run.steps if name == step.id] or [step for step in steps if name == step.key]
    if len(found) > 1:
        alike = some_names([step.id for step in found], 12)
        raise BadInput(f"{len(found)} steps are called {name}; name one, or all as '*/{name}': {alike}")
    if found and (problem := why_not_again(found[0])):
        raise BadInput(problem)
    found = found or [step for step in steps if fnmatchcase(step.id, name)]
    if not found:
        ids = [step.id for step in steps]
        hint = did_you_mean(name, ids) or f"; it has {some_names(ids, 12) or 'none that has ended'}"
        raise BadInput(f"run {run.header.id} has no step {name!r}{hint}")
    return found


def redo_choices(run: Run) -> dict[str, list[str]]:
    """The sets of steps to offer, by a word for each. The first holds all the others."""
    found = {"failed": failed_steps(run), "disturbed": disturbed_steps(run)}
    choices = {kind: step_ids(steps) for kind, steps in found.items() if steps}
    return {"in all": step_ids(*found.values()), **choices} if len(choices) > 1 else choices


def more_repeats(typed: str) -> int:
    try:
        return Integer(1, 999).parse(typed)
    except ValueError as error:
        raise BadInput(f"the repeats to add: {error}") from None


def step_ids(*choices: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(step.id for steps in choices for step in steps))
