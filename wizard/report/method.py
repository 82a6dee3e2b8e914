"""How the runs were made, told once for all: tools, loads, commands, and how to repeat them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from wizard.common.run import BUDGET
from wizard.model.results import Table
from wizard.model.run import BuildRecord, Run
from wizard.report.blocks import Block, Code, Folded, Items, Paragraph
from wizard.report.budget import budget_lines
from wizard.report.commands import command_blocks
from wizard.report.grouping import grouped
from wizard.report.private import without_private_paths
from wizard.report.reader_findings import OF_THE_METHOD, finding_text
from wizard.report.replay import replay_blocks
from wizard.report.style import Style, some_names
from wizard.report.subjects import about, named, record_in, title_of
from wizard.store.budget import stored_fit
from wizard.store.shapes import is_text, list_of, table_of
from wizard.text import show_duration

_MOST_NAMED = 4
_Row = tuple[str, Sequence[str]]  # whose it is, and its cells


def method_blocks(runs: Sequence[Run], style: Style, *, brief: bool = False) -> Iterator[Block]:
    yield Items([about(name, _overview(run, style), style) for name, run in named(runs)])
    yield from _changes_of_plan(runs, style)
    stepped = (step.suite for run in runs for step in run.steps)
    suites = list(dict.fromkeys([*stepped, *(build.suite for run in runs for build in run.header.builds)]))
    tools = [row for suite in suites for row in _tool_rows(runs, suite, style)]
    header = [style.say("tool"), style.say("version"), style.say("source"), style.say("compiler")]
    yield from _table(tools, [*header, style.say("flags")], style)
    if logged := [title_of(runs, suite, style) for suite in suites if _has_bare_logs(runs, suite)]:
        yield Paragraph(style.say("The logs name no version of {tools}.", tools=style.listed(logged)))
    loads = [(name, cells) for name, run in named(runs) for cells in _load_rows(run, style)]
    yield from _table(loads, [style.say("load"), style.say("tool"), style.say("command")], style)
    if any(step.labels.get("network") == "loopback" for run in runs for step in run.steps):
        yield Paragraph(style.say("The network load ran over loopback: it did not touch the network card."))
    for suite in () if brief else suites:
        if parts := list(_suite_parts(runs, suite, style.of(record_in(runs, suite)))):
            yield Folded(
                style.say("{suite}: commands and sources", suite=title_of(runs, suite, style)), parts
            )
    yield from replay_blocks(runs, style)


def _overview(run: Run, style: Style) -> str:
    when = run.header.created[:16].replace("T", " ")
    if run.header.imported:
        parts = [style.say("imported on {when}", when=when)]
    else:
        parts = [style.say("started on {when}", when=when)]
    if run.status != "complete":
        parts.append(style.stored(run.status))
    if run.seconds >= 1:
        parts.append(style.say("took {time}", time=style.stored(show_duration(run.seconds))))
    if (repeats := max((step.repeat for step in run.steps if step.status == "ok"), default=1)) > 1:
        parts.append(style.say("{count} repeats", count=repeats))
    return style.join(parts)


def _changes_of_plan(runs: Sequence[Run], style: Style) -> Iterator[Block]:
    """What a time budget changed, and what was measured again."""
    for name, run in named(runs):
        name = name if len(runs) > 1 else ""
        if fit := stored_fit(run.header):
            first, *others = budget_lines(fit, style)
            if fit.spent_seconds is not None and any(each.code in OF_THE_METHOD for each in run.findings):
                first = style.say(
                    "Budget: {budget}. The run took {time} at first; what was measured later is outside it.",
                    budget=style.stored(BUDGET.kind.show(fit.seconds)),
                    time=style.stored(show_duration(fit.spent_seconds)),
                )
            yield Paragraph(about(name, first, style))
            for is_change, lines in groupby(others, lambda line: line.startswith(" ")):
                texts = [line.strip() for line in lines]
                yield Items(texts) if is_change else Paragraph(style.sentences(texts))
        for finding in (finding for finding in run.findings if finding.code in OF_THE_METHOD):
            yield Paragraph(about(name, finding_text(finding, runs, style), style))


def _table(rows: Sequence[_Row], header: Sequence[str], style: Style) -> Iterator[Table]:
    """Equal rows become one. Whose each is, is said only where one subject has several."""
    alike = grouped(rows, lambda row: tuple(row[1]))
    subjects = [cells[0] for cells in alike]
    body = []
    for cells, same in alike.items():
        owners = [owner for owner in dict.fromkeys(owner for owner, _ in same) if owner]
        whose = some_names(owners, _MOST_NAMED, style) if subjects.count(cells[0]) > 1 else ""
        body.append([cells[0], whose, *cells[1:]])
    heads = [header[0], style.say("in"), *header[1:]]
    blanks = ("", style.say("not recorded"))
    filled = [index for index in range(len(heads)) if any(row[index] not in blanks for row in body)]
    if body:
        shown = [[row[index] or "-" for index in filled] for row in body]
        yield Table("", [heads[index] for index in filled], shown, is_text=True)


def _tool_rows(runs: Sequence[Run], suite: str, style: Style) -> Iterator[_Row]:
    style, title = style.of(record_in(runs, suite)), title_of(runs, suite, style)
    for name, run in named(runs):
        name = name if len(runs) > 1 else ""
        steps = [step for step in run.steps if step.suite == suite]
        told = {
            fact: some_names(
                list(dict.fromkeys(str(s.facts[fact]) for s in steps if fact in s.facts)), 3, style
            )
            for fact in ("version", "compiler")
        }
        builds = [build for build in run.header.builds if build.suite == suite]
        for build in builds:
            source = build.source
            version = told["version"] or source.get("version") or style.say("not recorded")
            if source.get("kind") == "builtin":  # its own number tells a reader nothing
                version = f"benchwiz {run.header.version}".strip()
            origin = without_private_paths(style.stored(str(source.get("summary") or "")))
            if source.get("kind") == "installed":
                origin = style.say("installed program")
            flags = without_private_paths(" ".join(filter(None, [build.cflags, build.ldflags])))
            owner = " ".join(filter(None, [name, build.name if len(builds) > 1 else ""]))
            yield owner, [title, style.word(str(version)), origin, build.compiler or "", flags]
        if (
            steps
            and not builds
            and run.header.imported
            and (told["version"] or not _has_bare_logs(runs, suite))
        ):
            version = style.word(told["version"]) or style.say("not recorded")
            yield name, [title, version, style.say("imported log"), "", ""]


def _has_bare_logs(runs: Sequence[Run], suite: str) -> bool:
    """Whether all that is known of it comes from logs that name no version."""
    steps = [(run, step) for run in runs for step in run.steps if step.suite == suite]
    is_built = any(build.suite == suite for run in runs for build in run.header.builds)
    return not is_built and all(run.header.imported and "version" not in step.facts for run, step in steps)


def _load_rows(run: Run, style: Style) -> Iterator[list[str]]:
    """Runs of earlier releases kept only the generator's name."""
    recorded: dict[str, Mapping[str, Sequence[str]]] = {}
    generators: dict[str, str] = {}
    for step in run.steps:
        loads = step.diagnostics.get("loads", {})
        if table_of(table_of(list_of(is_text)))(loads):
            recorded.update(loads)
        for kind in str(step.labels.get("load", "idle")).split("+") if not run.header.imported else ():
            if kind != "idle" and step.command:
                is_alone = kind == step.labels["load"]  # or the label names the programs of several
                generators[kind] = (
                    str(step.labels.get("generator", "")) if is_alone else generators.get(kind, "")
                )
    for kind in dict.fromkeys([*generators, *recorded]):
        load = recorded.get(kind, {})
        tool = " ".join(load.get("tool", ())) or generators.get(kind, "")
        commands = " & ".join(map(without_private_paths, dict.fromkeys(load.get("commands", ()))))
        yield [style.label("load", kind), tool, commands or style.say("not recorded")]


def _suite_parts(runs: Sequence[Run], suite: str, style: Style) -> Iterator[Table | Code]:
    builds = [build for run in runs for build in run.header.builds if build.suite == suite]
    yield from command_blocks(runs, suite, style)
    if sources := list(dict.fromkeys(line for build in builds for line in _source_lines(build, style))):
        yield Code("\n".join(sources), "text", style.say("Source, and its SHA-256"))
    for patch in {(p["name"], p.get("text")): p for build in builds for p in build.patches}.values():
        name, reason = os.path.basename(patch["name"]), style.stored(patch.get("reason", ""))
        title = style.say("Patch {name}: {reason}", name=name, reason=reason)
        yield Code(patch.get("text", "").rstrip("\n"), "diff", title)
    records = (record for run in runs for record in run.header.suites if record.name == suite)
    for definition in dict.fromkeys(record.definition for record in records if record.definition):
        yield Code(definition.strip("\n"), "toml", f"{suite}.toml")
    told = [step for run in runs for step in run.steps if step.suite == suite and step.cell.get("log")]
    if names := list(dict.fromkeys(name for step in told for name in step.facts)):
        rows = [
            [str(step.cell["log"]), *(style.stored(str(step.facts.get(name, "-"))) for name in names)]
            for step in told
        ]
        header = [style.say("log"), *map(style.stored, names)]
        yield Table(style.say("What the logs tell"), header, rows, is_text=True)


def _source_lines(build: BuildRecord, style: Style) -> Iterator[str]:
    source = build.source
    if source.get("sha256"):
        location = str(source.get("location") or "")
        is_public = "://" in location or location.startswith(("/usr/", "/bin/", "/sbin/"))
        yield f"{source['sha256']}  {location if is_public else os.path.basename(location)}".rstrip()
    if source.get("kind") == "upstream" and source.get("verified") is False:
        yield style.say("It was not checked against a known hash.")
