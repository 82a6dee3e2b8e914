"""Results as plain lines, for every front end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wizard.axes.labels import meaning_of
from wizard.catalog import record_of
from wizard.model.findings import Finding
from wizard.model.machine import Machine
from wizard.model.results import Metric, Result
from wizard.model.run import Run, RunHeader
from wizard.model.sweep import swept
from wizard.report.blocks import Block, Heading, Paragraph
from wizard.report.grouping import grouped
from wizard.report.legend import Legend
from wizard.report.results import (
    finding_blocks,
    suite_blocks,
    suites_of,
    trouble_blocks,
    trust_line,
    verdict_counts,
)
from wizard.report.style import Style, varying_keys
from wizard.report.terminal import block_lines
from wizard.report.terminal_text import clip, one_line, wrap
from wizard.text import counted, show_duration
from wizard.values import replace

_SUMMARY_WIDTH = 64


def result_lines(run: Run, width: int = 79, *, unicode: bool = False, details: bool = False) -> list[str]:
    """Tables, plots, verdicts, failed steps and findings. `details` adds every figure and every test."""
    head = [line for text in _headlines(run) if text for line in wrap(one_line(text), width, "", "  ")]
    style = Style(details, charts=unicode, width=width)
    return [*head, "", *_answer_lines(run, width), *block_lines(_blocks(run, style), width, unicode=unicode)]


def _answer_lines(run: Run, width: int) -> list[str]:
    """Only for a run with sides, so that no other loads the statistics."""
    by_suite = grouped(run.metrics, lambda metric: metric.suite).values()
    keys = (key for metrics in by_suite for key in varying_keys([metric.labels for metric in metrics]))
    if not (swept(run.header.answers) or any(meaning_of(key).leads for key in keys)):
        return []
    from wizard.report.choosing import choose_comparison
    from wizard.report.options import TableOptions
    from wizard.report.summary import summary_lines

    return summary_lines([run], choose_comparison([run], TableOptions()), width)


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
    legend = Legend()
    for suite in suites:
        yield Heading(style.heading(record_of(run.header, suite)))
        yield from suite_blocks(run, suite, style, with_ratios=True, legend=legend)
    if not suites:
        yield Paragraph("No results yet." if run.status == "running" else "No results.")
    if any(step.diagnostics for step in run.steps):
        from wizard.report.diagnostics import diagnostic_blocks

        yield from diagnostic_blocks(run, style)
    yield from trouble_blocks(run, style)
    trust = trust_line(run, style)
    if run.findings or trust:
        yield Heading("Findings")
        styles = {suite: style.of(record_of(run.header, suite)) for suite in suites}
        yield from finding_blocks(run.findings, style, run.steps, styles)
        yield Paragraph(trust if run.findings else f"None. {trust}")


def metric_summary(result: Result, header: RunHeader | None = None) -> str:
    """One short line for a step that has just finished. Its run's `header` has the names of the figures."""
    style = Style().of(record_of(header, result.suite)) if header else Style()
    return clip(one_line(_summary(result, style)), _SUMMARY_WIDTH)


def _summary(result: Result, style: Style) -> str:
    scores = [metric for metric in result.metrics if not metric.detail] or list(result.metrics)
    if len(result.verdicts) == 1 and not scores:
        only = result.verdicts[0]
        return f"{only.verdict}: {only.note}" if only.note and only.verdict != "pass" else only.verdict
    if result.verdicts and not any(metric.better for metric in scores):
        return f"{counted(len(result.verdicts), 'test')}: {verdict_counts(result.verdicts, style)}"
    if result.status != "ok" or not scores:
        return result.reason or ""
    first = scores[0]
    curve = [metric for metric in scores if metric.name == first.name and metric.axis in metric.labels]
    if len(curve) > 2:
        return _range_summary(curve, style)
    keys = varying_keys([metric.labels for metric in scores])
    scores = style.rescaled([replace(metric, samples=()) for metric in scores[:6]])
    one_unit = len({metric.unit for metric in scores}) == 1
    ending = f" {scores[0].unit}" if one_unit else ""
    parts: list[str] = []
    for metric, figure in zip(scores, style.cells(scores)):
        name, labels = style.name(metric.name), style.labels(metric.labels, keys)
        words = [name, labels and f"({labels})", figure, "" if one_unit else metric.unit]
        part = " ".join(filter(None, words))
        if parts and len(", ".join([*parts, part]) + ending) > _SUMMARY_WIDTH:
            break
        parts.append(part)
    return ", ".join(parts) + ending


def _range_summary(curve: Sequence[Metric], style: Style) -> str:
    axis = curve[0].axis or ""
    by_value = sorted(curve, key=lambda metric: metric.value)
    ends = style.rescaled([replace(metric, samples=()) for metric in (by_value[0], by_value[-1])])
    least, most = style.cells(ends)
    first, last = (style.label(axis, metric.labels[axis]) for metric in (curve[0], curve[-1]))
    over = f"sizes {first} to {last}" if axis == "size" else f"{first} to {last}"
    return f"{style.name(curve[0].name)} {least} to {most} {ends[0].unit} over {over}"
