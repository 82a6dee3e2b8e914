"""The answer in a few sentences. A report, `compare` and the results page all lead with these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wizard.analysis.compare_sides import runs_in
from wizard.analysis.results import is_partial
from wizard.model.run import Run
from wizard.report.blocks import Block, Items, Paragraph
from wizard.report.reader_findings import finding_text
from wizard.report.results import suites_of
from wizard.report.style import Style, some_listed
from wizard.report.subjects import (
    about,
    all_suites_of,
    licence_labels,
    machine_name,
    named,
    timed_commands,
    title_of,
    with_case,
)
from wizard.report.summary_figures import suite_sentences
from wizard.values import frozen

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison

_MOST_RUNS = 4  # that get sentences of their own
_MOST_FAILURES = 3


@frozen
class Summary:
    subject: str  # what was measured or compared
    answers: Sequence[str]
    doubts: Sequence[str]  # what cannot be trusted


def summary_lines(runs: Sequence[Run], comparison: Comparison | None, width: int) -> list[str]:
    """For a terminal, whose own head names the subject. An empty line follows."""
    from wizard.report.terminal import block_lines

    lines = block_lines(summary_blocks(runs, comparison, Style())[1:], width, unicode=False)
    return [*lines, ""] if lines else []


def summary_blocks(runs: Sequence[Run], comparison: Comparison | None, style: Style) -> list[Block]:
    summary = summarise(runs, comparison, style)
    lists = [Items(summary.answers), Items(summary.doubts, warning=True)]
    return [Paragraph(summary.subject), *(items for items in lists if items.items)]


def summarise(runs: Sequence[Run], comparison: Comparison | None, style: Style) -> Summary:
    doubts = list(_doubts(runs, style))
    if comparison:
        from wizard.report import summary_sides
        from wizard.report.machine_pairs import by_machine

        pairs = by_machine(comparison)
        subject = style.sentences([_machine(runs, style), summary_sides.subject(comparison, pairs, style)])
        told = summary_sides.answers(comparison, pairs, style)
        doubts += summary_sides.doubts(comparison, style)
    else:
        subject, told = _subject(runs, style), {}
    answers = []
    for suite in all_suites_of(runs):
        own = told.get(suite, [])
        # Where runs meet, the answer is about the suites that they share.
        is_shared = sum(suite in suites_of(run) for run in runs) > 1
        if not own and (is_shared or len(runs) == 1 or not comparison):
            if is_shared:
                own.append(style.say("The runs have no figure in common, so no ratio is given."))
            # Under a terminal's comparison, the tables are only a few lines further.
            for name, run in named(runs)[:_MOST_RUNS] if style.document or not comparison else ():
                if suite in suites_of(run):
                    found = style.sentences(suite_sentences(run, suite, style))
                    if found and len(runs) > 1:
                        found = style.say("In {run}: {text}", run=name, text=found)
                    own += filter(None, [found])
        if own:
            text = style.sentences([*own, *licence_labels(runs, suite, style)])
            topic = with_case(title_of(runs, suite, style), timed_commands(runs, suite, style), style)
            answers.append(about(topic, text, style))
    return Summary(subject, answers, doubts)


def _subject(runs: Sequence[Run], style: Style) -> str:
    if not all_suites_of(runs):
        return style.say("No results.")
    if len(runs) > 1:
        return style.say("These runs have no result in common, so nothing is compared.")
    if runs[0].header.imported:
        logs = len({step.cell["log"] for step in runs[0].steps if "log" in step.cell}) or 1
        return style.counted("Results read from {count} log.", "Results read from {count} logs.", logs)
    return _machine(runs, style) or style.say("The machine was not recorded.")


def _machine(runs: Sequence[Run], style: Style) -> str:
    """Nothing, unless the runs agree on it."""
    machines = [run.header.machine for run in runs]
    kinds = {
        (machine_name(run) or machine.arch, machine.logical_cpus) for run, machine in zip(runs, machines)
    }
    (name, count), *others = kinds
    if others or not name:
        return ""
    system = with_case(name, style.counted("{count} CPU", "{count} CPUs", count) if count else "", style)
    kernel, *other_kernels = {machine.kernel for machine in machines}
    if kernel and not other_kernels:
        return style.say("Measured on {system}, with kernel {kernel}.", system=system, kernel=kernel)
    return style.say("Measured on {system}.", system=system)


def _doubts(runs: Sequence[Run], style: Style) -> Iterator[str]:
    for name, run in named(runs):
        if is_partial(run):
            yield style.say(
                "{run} has not reached its end ({status}), so these are only a part of its results.",
                run=name,
                status=style.stored(run.status),
            )
    failures = dict.fromkeys(
        about(name if len(runs) > 1 else "", finding_text(finding, runs, style), style)
        for name, run in named(runs)
        for finding in run.findings
        if finding.fails
    )
    yield from list(failures)[:_MOST_FAILURES]
    for name, run in named(runs):
        if failed := sum(step.failed for member in runs_in(run) for step in member.steps):
            text = style.counted(
                "{count} step failed, so its results are missing.",
                "{count} steps failed, so their results are missing.",
                failed,
            )
            yield about(name if len(runs) > 1 else "", text, style)
    steps = [step for run in runs for member in runs_in(run) for step in member.steps]
    # A step that was stopped may have left figures too.
    measured = [step for step in steps if step.role == "measure" and (step.status == "ok" or step.metrics)]
    disturbed = [step for step in measured if step.trust == "disturbed"]
    is_all_disturbed = len(disturbed) == len(measured) > 0
    if is_all_disturbed:
        yield style.counted(
            "The measurement was disturbed, so every figure is in doubt.",
            "Every measurement was disturbed, so every figure is in doubt.",
            len(measured),
        )
    elif disturbed:
        yield style.counted(
            "{count} of {total} measurements was disturbed, in {suites}, so its figures are in doubt.",
            "{count} of {total} measurements were disturbed, in {suites}, so their figures are in doubt.",
            len(disturbed),
            total=len(measured),
            suites=style.listed(title_of(runs, s, style) for s in dict.fromkeys(s.suite for s in disturbed)),
        )
    doubted = dict.fromkeys(
        title_of(runs, finding.suite, style)
        for run in runs
        for finding in run.findings
        if finding.suite and finding.severity == "warning" and finding.effect != "disturbed"
    )
    if doubted and disturbed and not is_all_disturbed:
        yield style.say("Other findings also cast doubt on {suites}.", suites=style.listed(doubted))
    elif doubted and not disturbed:
        yield style.say("Findings cast doubt on some figures of {suites}.", suites=style.listed(doubted))
    if logs := [name for name, run in named(runs) if run.header.imported and not run.header.builds]:
        yield style.say(
            "The figures of {runs} come from logs, which do not tell whether the machine was quiet.",
            runs=some_listed(logs, _MOST_RUNS, style),
        )
