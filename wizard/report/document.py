"""A whole report as blocks: the summary, the systems, each suite, the findings and the method."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wizard import __version__
from wizard.analysis.compare_sides import run_names
from wizard.model.findings import Finding
from wizard.model.run import Run
from wizard.report.blocks import CHARTS, Block, Chart, Heading, Paragraph, Quote
from wizard.report.choosing import choose_comparison
from wizard.report.lead_chart import lead_chart, shows_the_same
from wizard.report.method import method_blocks
from wizard.report.options import Contents
from wizard.report.reader_findings import finding_section
from wizard.report.style import Style
from wizard.report.subjects import about, machine_name, named
from wizard.report.suite_sections import suite_sections
from wizard.report.summary import summary_blocks
from wizard.report.systems import system_blocks
from wizard.values import frozen

if TYPE_CHECKING:
    from wizard.analysis.compare import Comparison

_MOST_NAMED = 4


@frozen
class Document:
    title: str
    blocks: Sequence[Block]
    style: Style


def make_document(runs: Sequence[Run], contents: Contents, language: str = "en") -> Document:
    table = contents.table
    style = Style(details=table.details, document=True, language=language, plain_ratios=table.ratios)
    names = run_names(runs)
    subject = (
        style.enumerated(names) if len(names) <= _MOST_NAMED else style.say("{count} runs", count=len(names))
    )
    if len(runs) == 1 and not runs[0].header.label:  # an id tells a reader nothing
        subject = machine_name(runs[0]) or subject
    title = contents.title or style.say("Benchmark report: {subject}", subject=subject)
    return Document(title, list(_blocks(runs, contents, style)), style)


def _blocks(runs: Sequence[Run], contents: Contents, style: Style) -> Iterator[Block]:
    comparison = choose_comparison(runs, contents.table)
    results = list(suite_sections(runs, comparison, contents, style))
    chart = None
    if "summary" in contents.sections:
        yield Heading(style.say("Summary"))
        yield from summary_blocks(runs, comparison, style)
        if chart := lead_chart(runs, comparison, results, style):
            yield chart
    if contents.note.strip():
        yield Quote(contents.note.strip())
    for name, run in named(runs):
        if note := run.header.note:
            yield Quote(about(name, note, style))
    if "systems" in contents.sections:
        yield Heading(style.counted("System", "Systems", len(runs)))
        yield from system_blocks(runs, comparison, style)
    if "results" in contents.sections:
        yield from (block for block in results if not _is_left_out(block, chart, contents))
    if "findings" in contents.sections:
        yield Heading(style.say("Findings"))
        yield from finding_section(runs, _findings_of(comparison), style)
    if "method" in contents.sections:
        yield Heading(style.say("Method"))
        yield from method_blocks(runs, style, brief=contents.brief)
    yield Paragraph(style.say("Written by benchwiz {version}.", version=__version__))


def _is_left_out(block: Block, lead: Chart | None, contents: Contents) -> bool:
    if not isinstance(block, CHARTS):
        return False
    return contents.brief or (lead is not None and shows_the_same(block, lead))


def _findings_of(comparison: Comparison | None) -> Sequence[Finding]:
    if comparison is None:
        return ()
    from wizard.report.suite_comparison import untold_findings

    return untold_findings(comparison)
