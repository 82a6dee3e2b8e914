"""Comparisons, history, reports and exports, by line prompts."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from wizard.analysis.compare_sides import comparable_labels
from wizard.analysis.history import labelled_history
from wizard.analysis.naming import missing_results
from wizard.line.console import WIDTH, Console
from wizard.model.errors import BadInput
from wizard.model.run import Run, RunSummary
from wizard.portable.run_archive import plan_packing, write_archive
from wizard.report.advice import advice_lines
from wizard.report.choosing import compared
from wizard.report.comparison import comparison_lines
from wizard.report.history_text import history_lines
from wizard.report.options import TableOptions
from wizard.report.wording import language_named
from wizard.report.writing import FORMATS, USUAL_FORMATS, default_stem, write_report
from wizard.values import replace

_OPTIONS_HELP = (
    "Type w for a report of this; only NAMES, by LABEL or baseline SIDE; details, ratios or versions to "
    "switch those. Enter goes back."
)


def compare(console: Console, runs: Sequence[Run]) -> None:
    if len(runs) == 1 and not comparable_labels(runs[0]):
        raise BadInput("this run has nothing to set side by side; give the numbers of two runs")
    options = TableOptions()
    _show(console, runs, options)
    console.wrap(_OPTIONS_HELP)
    while typed := console.ask(">"):
        if typed.lower() == "w":
            report(console, runs, options)
            return
        try:
            wanted = _changed(options, typed)
            _show(console, runs, wanted)
            options = wanted
        except BadInput as error:
            console.wrap(f"! {error}")


def _show(console: Console, runs: Sequence[Run], options: TableOptions) -> None:
    comparison = compared(runs, options)
    console.lines(["", *comparison_lines(comparison, WIDTH, details=options.details, ratios=options.ratios)])


def _changed(options: TableOptions, typed: str) -> TableOptions:
    word, _, rest = typed.partition(" ")
    word, rest = word.lower().lstrip("-"), rest.strip()
    if word == "details":
        return replace(options, details=not options.details)
    if word == "ratios":
        return replace(options, ratios=not options.ratios)
    if word == "versions":
        return replace(options, across_versions=not options.across_versions)
    if word == "only":
        return replace(options, only=rest.replace(",", " ").split())
    if word == "by":
        return replace(options, by=rest or None, baseline=None)
    if word == "baseline":
        return replace(options, baseline=rest or None)
    raise BadInput(_OPTIONS_HELP)


def report(console: Console, runs: Sequence[Run], table: TableOptions) -> None:
    for missing in (note for run in runs for note in missing_results(run)):
        console.wrap(missing.message)
    language = language_named(console.ask("Language, en or zh [en]:") or "en")
    title, note = console.ask("Title [from the labels]:"), console.ask("Your note [none]:")
    usual = default_stem(runs, language)
    console.wrap(f"A name gives {' and '.join(USUAL_FORMATS)}; or end it in one of {', '.join(FORMATS)}.")
    name = os.path.expanduser(console.ask(f"File [{usual}]:") or usual)
    endings = [""] if Path(name).suffix.lower() in FORMATS else USUAL_FORMATS
    for path in (Path(name + ending) for ending in endings):
        if not os.path.lexists(path) or console.agrees(f"Replace {path}?", usually=False):
            write_report(runs, path, language=language, title=title, note=note, **vars(table))
            console.say(f"Wrote {path.absolute()}")
    for advice in advice_lines(runs):
        console.wrap(f"Before you publish: {advice}", hang="  ")


def history(console: Console, run: RunSummary) -> None:
    usual = run.label or "*"
    pattern = console.ask(f"Of which labels? * is a wildcard [{usual}]:") or usual
    console.lines(["", *history_lines(labelled_history(pattern), WIDTH)])


def export(console: Console, run: RunSummary) -> None:
    console.wrap(f"To print it as text for a terminal's capture instead: benchwiz export {run.id} --console")
    usual = f"{run.id}.tar.xz"
    path = Path(os.path.expanduser(console.ask(f"File [{usual}]:") or usual))
    write_archive(plan_packing(run.path), path)
    console.say(f"Wrote {path.absolute()}")
