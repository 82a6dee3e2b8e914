"""A plan in words: whether it will run, and what will be fetched, patched, built and run."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from wizard.boots.questions import boots_of
from wizard.common.run import LABEL, REPEAT
from wizard.loads.choosing import LOADS
from wizard.model.sweep import swept
from wizard.plan.builds import Build
from wizard.plan.estimate import Part
from wizard.plan.needs import explain_missing
from wizard.plan.plan import Plan
from wizard.plan.readiness import Readiness
from wizard.report.grouping import grouped
from wizard.report.verdict import download_words, verdict_details, verdict_sentence
from wizard.sources.cache import cached
from wizard.store.runs import iter_runs
from wizard.text import counted, printable, show_duration
from wizard.values import frozen

Tone = Literal["plain", "heading", "warning"]
PART_WORDS: Mapping[Part, str] = {
    "download": "to download",
    "unpack": "to unpack",
    "build": "to build",
    "send": "to send",
    "steps": "to run",
    "later": "for steps that are listed once it is built",
}


@frozen
class ReviewLine:
    text: str
    tone: Tone = "plain"


_MOST_VALUES = 8
_MOST_ANSWERS = 6
_LONGEST_COMMAND = 200
_RECENT_RUNS = 20
_BLANK = ReviewLine("")


def verdict_lines(readiness: Readiness, width: int = 79, drop_with: str = "") -> list[ReviewLine]:
    """What goes above `review_lines`. `drop_with` is the key or option that leaves out what cannot run."""
    lines = [ReviewLine(verdict_sentence(readiness), "heading")]
    if drop_with and readiness.droppable:
        offer = f"To go on without {', '.join(readiness.droppable)}:"
        fits = len(offer) + len(drop_with) < width
        lines += map(ReviewLine, [f"{offer} {drop_with}"] if fits else [offer, f"  {drop_with}"])
    return _wrapped(lines, width)


def review_lines(
    plan: Plan, readiness: Readiness, width: int = 79, busy: Sequence[str] = ()
) -> list[ReviewLine]:
    """`busy` names other programs that are using the CPU now."""
    return _wrapped(_lines(plan, readiness, busy), width)


def recent_namesake(label: str) -> int | None:
    """The number of a recent run with that label."""
    recent = islice(iter_runs(), _RECENT_RUNS) if label else ()
    return next((run.sequence for run in recent if run.label == label), None)


def _wrapped(lines: Iterable[ReviewLine], width: int) -> list[ReviewLine]:
    wrapped: list[ReviewLine] = []
    for line in lines:
        text = printable(line.text)
        indent = " " * (len(text) - len(text.lstrip()) + 2)
        parts = textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False) or [""]
        wrapped += (ReviewLine(part, line.tone) for part in parts)
    return wrapped


def _lines(plan: Plan, readiness: Readiness, busy: Sequence[str]) -> Iterator[ReviewLine]:
    if readiness.missing:
        yield ReviewLine("Missing, so the run cannot start:", "warning")
        yield from (ReviewLine(f"  {line}") for line in verdict_details(readiness))
        yield _BLANK
    more = " or more" if any(cell.later_seconds for cell in plan.cells) else ""
    yield ReviewLine(f"{counted(len(plan.steps), 'step')}{more}, {plan.estimate}.", "heading")
    request = plan.request
    repeats = f" Repeats: {request[REPEAT]}." if any(suite.repeats for suite in request.suites) else ""
    yield ReviewLine(f"Label: {request[LABEL] or 'none'}. Loads: {', '.join(request[LOADS])}.{repeats}")
    for key, values in swept(request.answers).items():
        yield ReviewLine(f"Sweeps {key} over {counted(len(values), 'value')}: {_swept_values(plan, key)}.")
    if port := request.host.port:
        yield ReviewLine(f"Measures the board on {port}.")
    if boots := boots_of(request.setup()):
        names, waits = ", ".join(boot["name"] for boot in boots), plan.estimate.of(part="reboot").seconds
        yield ReviewLine(f"Boots: {names}. Rebooting and settling take about {show_duration(waits)} of that.")
    if request.fit:
        from wizard.report.budget import budget_lines  # few runs need it

        yield from map(ReviewLine, budget_lines(request.fit))
    if busy:
        names = ", ".join(busy)
        yield ReviewLine(f"Busy now: {names}. That would disturb the figures; stop it first.", "warning")
    for name in readiness.suites:
        yield _BLANK
        yield from _suite_lines(plan, name, readiness.of_suite(name))
    if readiness.lacking:
        yield from (_BLANK, ReviewLine("It runs without these, but gives less:", "heading"))
        yield from (ReviewLine(f"  {line}") for line in explain_missing(readiness.lacking, readiness.manager))
    if unchecked := [need.name for need in readiness.unchecked]:
        yield from (_BLANK, ReviewLine(f"Not checked on that machine: {', '.join(unchecked)}.", "warning"))
    if given := [need for need in plan.needs if need.consent and need.met]:
        yield _BLANK
        yield from (ReviewLine(f"Allowed: {need.consent} ({need.why})", "warning") for need in given)
    if plan.warnings:
        yield from (_BLANK, *(ReviewLine(f"Warning: {found.message}", "warning") for found in plan.warnings))


def _swept_values(plan: Plan, key: str) -> str:
    labels = [str(label) for label in dict.fromkeys(c.labels[key] for c in plan.cells if key in c.labels)]
    if len(labels) > _MOST_VALUES:
        labels[_MOST_VALUES - 2 : -1] = ["..."]
    return ", ".join(labels)


def _point_count(plan: Plan, suite: str) -> str:
    keys = swept(plan.request.answers)
    cells = (cell for cell in plan.cells if cell.suite.name == suite)
    points = {tuple(cell.labels[key] for key in keys if key in cell.labels) for cell in cells} - {()}
    return f"{counted(len(points), 'point')}, " if points else ""


def _suite_lines(plan: Plan, name: str, readiness: Readiness) -> Iterator[ReviewLine]:
    steps = [step for step in plan.steps if step.suite == name]
    parts = {words: plan.estimate.of(name, part).seconds for part, words in PART_WORDS.items()}
    more = " or more" if plan.estimate.of(name, "later").seconds else ""
    heading = f"{name}: {_point_count(plan, name)}{counted(len(steps), 'step')}{more}, "
    heading += show_duration(sum(parts.values()))
    if readiness.is_blocked:
        yield ReviewLine(f"{heading}; cannot run yet", "warning")
    else:
        yield ReviewLine(heading, "heading")
    times = [f"{show_duration(seconds)} {what}" for what, seconds in parts.items() if round(seconds)]
    if len(times) > 1:
        yield ReviewLine(f"  Time: {', '.join(times)}")
    builds = [build for build in plan.builds if build.suite.name == name]
    if builds and (answers := _main_answers(builds[0])):
        yield ReviewLine(f"  {answers}")
    for alike in grouped(builds, lambda build: repr(build.setup.source)).values():
        yield from map(ReviewLine, _origin(alike, readiness))
    if command := _command_line(plan, name):
        yield ReviewLine(
            f"  First command: {textwrap.shorten(command, _LONGEST_COMMAND, placeholder=' ...')}"
        )
    for build in builds[:1]:
        yield from (ReviewLine(f"  {line}") for line in build.suite.outline(build.setup))
    if name in readiness.untried:
        yield ReviewLine(f"  Untried: {readiness.untried[name]}", "warning")


def _main_answers(build: Build) -> str:
    """A suite declares its weightiest questions first."""
    setup, parts = build.setup, []
    for question in build.suite.questions:
        is_swept = question.key_in(setup.suite) in swept(setup.answers)
        if setup[question] and not is_swept and (not question.when or question.when(setup)):
            parts.append(f"{question.title}: {question.kind.describe(setup[question])}")
    return "; ".join(parts[:_MOST_ANSWERS])


def _command_line(plan: Plan, name: str) -> str:
    """That of the first measurement, without the folders."""
    planned = (each for each in plan.rounds if each.cell.suite.name == name and not each.cell.is_build)
    steps = [step for each in planned for step in each.steps if step.role == "measure" and not step.skip]
    words = (word.name if isinstance(word, Path) else str(word) for step in steps[:1] for word in step.argv)
    return shlex.join(words)


def _origin(builds: list[Build], readiness: Readiness) -> Iterator[str]:
    source = builds[0].setup.source
    where = f" ({source.path})" if source.path and source.kind == "installed" else ""
    if found := cached(source):
        where = f" ({' '.join(filter(None, [found.version or source.version, 'in the cache']))})"
    yield f"  Source: {source.kind}, {source.summary}{where}"
    for download in (each for each in readiness.downloads if each.source == source):
        origin = source.urls[0].split("/")[2] if source.urls else "the distribution's mirror"
        yield f"  Download: {download_words(download)} from {origin or source.urls[0]}"
    if source.kind == "upstream" and not source.sha256:
        yield "  Unverified: no published hash is known; the one seen is recorded."
    for patch in dict.fromkeys(patch for build in builds for patch in build.patches):
        yield f"  Patch {patch.file.name}: {patch.reason}"
    for build in builds if source.is_built else ():
        name = f" {build.record.name}" if len(builds) > 1 else ""
        words = [*build.setup.compiler.command, build.record.cflags, build.record.ldflags]
        yield f"  Build{name}: {' '.join(filter(None, words))}{' (already built)' if build.cached else ''}"
