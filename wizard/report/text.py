"""Results as plain lines, for every front end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.model.findings import Finding
from wizard.model.machine import Machine
from wizard.model.results import Result
from wizard.model.run import Run
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.results import (
    finding_blocks,
    suite_blocks,
    suites_of,
    trouble_blocks,
    trust_line,
    verdict_counts,
)
from wizard.report.style import Style, show_figure, varying_keys
from wizard.report.terminal import block_lines
from wizard.report.terminal_text import clip, one_line, wrap
from wizard.text import counted, show_duration
from wizard.values import replace

_SUMMARY_WIDTH = 64


def result_lines(run: Run, width: int = 79, *, unicode: bool = False, details: bool = False) -> list[str]:
    """Tables, plots, verdicts, failed steps and findings. `details` adds every figure and every test."""
    head = [line for text in _headlines(run) if text for line in wrap(one_line(text), width, "", "  ")]
    return [*head, "", *block_lines(_blocks(run, Style(details)), width, unicode=unicode)]


def note_lines(findings: Sequence[Finding], width: int) -> list[str]:
    return [line for finding in findings for line in wrap(one_line(finding.message), width)]


def _headlines(run: Run) -> list[str]:
    state: str = "imported" if run.header.imported and run.status == "complete" else run.status
    if run.seconds >= 1:
        state += f" {'in' if run.status == 'complete' else 'after'} {show_duration(run.seconds)}"
    if run.findings:
        state += f", {counted(len(run.findings), 'finding')}"
    note = run.header.note and f"Note: {run.header.note}"
    return [f"{run.name}: {state}", note, run.reason or "", _machine_line(run.header.machine)]


def _machine_line(machine: Machine) -> str:
    count = machine.logical_cpus
    cpus = counted(count, "CPU") if count else ""
    kernel = machine.kernel and f"kernel {machine.kernel}"
    return ", ".join(filter(None, [machine.board or machine.cpu_model or machine.arch, cpus, kernel]))


def _blocks(run: Run, style: Style) -> Iterator[Block]:
    suites = suites_of(run)
    for suite in suites:
        yield Heading(suite)
        yield from suite_blocks(run, suite, style)
    if not suites:
        yield Paragraph("No results yet." if run.status == "running" else "No results.")
    if any(step.diagnostics for step in run.steps):
        from wizard.report.diagnostics import diagnostic_blocks

        yield from diagnostic_blocks(run, style)
    yield from trouble_blocks(run, style)
    trust = trust_line(run, style)
    if run.findings or trust:
        yield Heading("Findings")
        yield from finding_blocks(run.findings, style)
        yield Paragraph(trust if run.findings else f"None. {trust}")


def metric_summary(result: Result) -> str:
    """One short line for a step that has just finished."""
    return clip(one_line(_summary(result)), _SUMMARY_WIDTH)


def _summary(result: Result) -> str:
    scores = [metric for metric in result.metrics if not metric.detail] or list(result.metrics)
    if len(result.verdicts) == 1 and not scores:
        only = result.verdicts[0]
        return f"{only.verdict}: {only.note}" if only.note and only.verdict != "pass" else only.verdict
    if result.verdicts and not any(metric.better for metric in scores):
        return verdict_counts(result.verdicts, Style())
    if result.status != "ok" or not scores:
        return result.reason or ""
    first = scores[0]
    curve = [metric.value for metric in scores if metric.axis and metric.name == first.name]
    if len(curve) > 2:
        return f"{first.name} {show_figure(min(curve))} to {show_figure(max(curve))} {first.unit}"
    keys = varying_keys([metric.labels for metric in scores])
    one_unit = len({metric.unit for metric in scores}) == 1
    ending = f" {first.unit}" if one_unit else ""
    parts: list[str] = []
    for metric, figure in zip(scores, Style().cells([replace(metric, samples=()) for metric in scores[:6]])):
        words = [metric.name, Style().labels(metric.labels, keys), figure, "" if one_unit else metric.unit]
        part = " ".join(filter(None, words))
        if parts and len(", ".join([*parts, part]) + ending) > _SUMMARY_WIDTH:
            break
        parts.append(part)
    return ", ".join(parts) + ending
