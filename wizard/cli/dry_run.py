"""--dry-run: the verdict, the plan and the resolved answers."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

from wizard.axes.variant_questions import VARIANTS
from wizard.catalog import SUITES
from wizard.cli.output import print_json, say, say_lines, text_width
from wizard.common.run import REPEAT
from wizard.interview.interview import Interview
from wizard.loads.choosing import LOADS
from wizard.loads.load import IDLE
from wizard.model.results import Result
from wizard.model.sweep import FOLLOWERS
from wizard.plan.cells import show_command
from wizard.plan.estimate import Part
from wizard.plan.plan import Plan
from wizard.plan.readiness import judge_plan
from wizard.report.review import PART_WORDS, review_lines, verdict_lines
from wizard.report.verdict import drop_option, need_document, verdict_document
from wizard.sources.questions import PATCHES
from wizard.text import show_duration

_MOST_STEPS_SHOWN = 60


def show_plan(interview: Interview, plan: Plan, *, as_json: bool) -> None:
    answers = [answer for key, answer in interview.stated().items() if key in plan.request.answers]
    readiness = judge_plan(plan)
    if as_json:
        print_json(
            {
                "verdict": verdict_document(readiness),
                "answers": {
                    a.key: {"value": a.value, "origin": a.origin, "reason": a.reason} for a in answers
                },
                "steps": _steps(plan),
                "later_seconds": {name: round(time, 1) for name, time in _by_suite(plan, "later").items()},
                **plan.estimate.document(),
                "budget": plan.request.fit,
                "needs": [need_document(need, plan.machine.package_manager) for need in plan.needs],
                "builds": [{**vars(build.record), "cached": build.cached} for build in plan.builds],
                "findings": plan.warnings,
                "machine": plan.machine,
            }
        )
        return
    from wizard.interview.outline import applies  # the JSON has every answer

    say_lines(line.text for line in verdict_lines(readiness, text_width(), drop_option(readiness)))
    say_lines(["", *(line.text for line in review_lines(plan, readiness, text_width()))])
    say("\nSteps")
    say_lines(f"  {show_duration(seconds):>7}  {what}" for seconds, what in _times(plan))
    say(f"  {show_duration(plan.estimate_seconds):>7}  in all")
    say("\nAnswers")
    for answer in answers:
        is_unpatched = answer.question is PATCHES and not answer.value
        if answer.asked and applies(answer, interview) and not is_unpatched:
            line = f"{answer.key} = {answer.shown or 'none'}  ({answer.reason})"
            if answer.key in plan.request.answers.get(FOLLOWERS, ()):
                line += "; at the first point, and suggested anew at each other"
            say_lines(textwrap.wrap(line, text_width(), initial_indent="  ", subsequent_indent="      "))


def _by_suite(plan: Plan, part: Part) -> dict[str, float]:
    times = {name: plan.estimate.of(name, part).seconds for name in plan.request[SUITES]}
    return {name: seconds for name, seconds in times.items() if round(seconds, 1)}


def _times(plan: Plan) -> Iterator[tuple[float, str]]:
    """Every second of the estimate is in one row."""
    steps = plan.steps
    yield from _part_rows(plan, "download")
    yield from _part_rows(plan, "unpack")
    yield from _part_rows(plan, "send")
    yield from ((step.expected_seconds, _step_name(step, plan)) for step in steps[:_MOST_STEPS_SHOWN])
    if rest := steps[_MOST_STEPS_SHOWN:]:
        seconds = sum(step.expected_seconds for step in rest)
        yield seconds, f"and {len(rest):,} more; --json lists them all, with their commands"
    yield from _later_rows(plan)
    if seconds := plan.estimate.of(part="reboot").seconds:
        yield seconds, "to reboot and settle"


def _step_name(step: Result, plan: Plan) -> str:
    """With what tells it from the same step elsewhere in the run."""
    has_variants = bool(plan.request.answers[VARIANTS.key])
    has_loads = plan.request.answers[LOADS.key] != [IDLE]
    plain = {"variant": not has_variants, "load": not has_loads}
    places = [f"{key} {label}" for key, label in step.cell.items() if not plain.get(key)]
    if step.role != "build" and plan.request.answers[REPEAT.key] > 1:
        places.append(f"repeat {step.repeat}")
    return f"{step.suite}: {step.title}" + (f" ({', '.join(places)})" if places else "")


def _later_rows(plan: Plan) -> Iterator[tuple[float, str]]:
    for name, total in _by_suite(plan, "later").items():
        parts: dict[str, float] = {}
        for cell in (cell for cell in plan.cells if cell.suite.name == name and cell.later_seconds):
            for title, seconds in cell.suite.later_parts(cell.setup):
                parts[title] = parts.get(title, 0) + seconds
        yield from ((seconds, f"{name}: {title}") for title, seconds in parts.items())
        if (rest := total - sum(parts.values())) >= 1 or not parts:
            yield rest, f"{name}: {PART_WORDS['later']}"


def _part_rows(plan: Plan, part: Part) -> Iterator[tuple[float, str]]:
    for name, seconds in _by_suite(plan, part).items():
        yield seconds, f"{name}: {PART_WORDS[part]}"


def _steps(plan: Plan) -> list[dict[str, Any]]:
    fields = ("id", "suite", "key", "title", "role", "status", "labels", "repeat", "cpus", "expected_seconds")
    return [
        {
            **{name: getattr(result, name) for name in fields},
            "command": show_command(step),
            "reason": step.skip,
        }
        for planned in plan.rounds
        for step, result in zip(planned.steps, planned.pending)
    ]
