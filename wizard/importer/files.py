"""Makes runs of the logs that an import found."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from wizard.analysis.conclude import conclude
from wizard.catalog import suite_record
from wizard.importer.bundles import merged_capture
from wizard.importer.choices import Choices, chosen, results_of, split_up
from wizard.importer.contents import Contents, read_files
from wizard.importer.described import machine_of
from wizard.importer.harvest import Found
from wizard.importer.listing import account_document
from wizard.interview.machine_questions import corrected
from wizard.model.errors import BadInput
from wizard.model.findings import Finding
from wizard.model.machine import Machine
from wizard.model.results import Result
from wizard.store.imported import save_imported
from wizard.store.runs import check_run_folder
from wizard.values import replace

ACCOUNT = "import.json"


def import_files(
    paths: Sequence[str | Path], *, label: str = "", out: Path | None = None, repeats: bool = False
) -> Path:
    """One run of all the logs."""
    check_run_folder(out)
    with read_files(paths) as contents:
        return save_logs(contents, label, out, repeats, Choices())[0]


def save_logs(
    contents: Contents, label: str, out: Path | None, repeats: bool, choices: Choices
) -> list[Path]:
    """Returns the runs' folders: one, unless the user splits."""
    logs = chosen_logs(contents, choices)
    groups = split_up(logs) if choices.split else {"": logs}
    # All that can be refused is, before the first run is made.
    results = [list(results_of(group, repeats=repeats)) for group in groups.values()]
    runs = []
    for number, (name, own) in enumerate(zip(groups, results), 1):
        run_label, folder = label, out
        if choices.split:
            is_rest = choices.rest_keeps_label and name == groups[name][0].file
            if not (label and is_rest):
                run_label = f"{label}-{name}" if label else name
            folder = out and out / part_folder(number, name)
        runs.append(_save(contents, groups[name], own, choices, run_label, folder))
    return runs


def account_of(contents: Contents, choices: Choices, *, may_be_empty: bool = False) -> dict[str, Any]:
    """The account that an import would give. Nothing is stored."""
    logs = chosen_logs(contents, choices, may_be_empty=may_be_empty or bool(contents.unread))
    document = account_document(contents, logs)
    document["machine"], findings = machine_of_logs(logs, choices)
    document["findings"] = [*contents.harvest.findings, *findings]
    document["bundle_steps"] = sum(len(capture.results) for capture in contents.captures)
    return document


def chosen_logs(contents: Contents, choices: Choices, *, may_be_empty: bool = False) -> list[Found]:
    logs = contents.harvest.logs()
    if contents.captures and choices.concern_logs:
        raise BadInput("a bundle's output names and labels its own results; import it without choosing logs")
    if not logs and not may_be_empty and not any(capture.results for capture in contents.captures):
        raise contents.nothing_found()
    return chosen(logs, choices)


def part_folder(number: int, name: str) -> str:
    """For one of several runs inside --out."""
    return f"{number}-" + re.sub(r"[^\w.+-]+", "-", name)[:60].strip("-")


def machine_of_logs(logs: Sequence[Found], choices: Choices) -> tuple[Machine, list[Finding]]:
    """Only the chosen logs speak, since a file may hold other machines' too."""
    systems = {id(log.system): log.system for log in logs}.values()
    sources = [("the imported report", system.statements) for system in systems]
    sources += ((f"imported log {log.number} ({log.suite})", log.statements) for log in logs)
    unsettled = [
        (origin, {key: values for key, values in statements.items() if key not in choices.machine})
        for origin, statements in sources
    ]
    machine, findings = machine_of(unsettled)
    findings += (finding for system in systems for finding in system.findings)
    return _as_stated(machine, choices), findings


def _as_stated(machine: Machine, choices: Choices) -> Machine:
    if not choices.machine:
        return machine
    stated = corrected(machine, choices.machine)
    if "available_bytes" in choices.machine:
        return stated
    # A guess serves to size a run's arrays, but would pass for a fact here.
    return replace(stated, available_bytes=machine.available_bytes)


def _save(
    contents: Contents,
    logs: Sequence[Found],
    results: list[Result],
    choices: Choices,
    label: str,
    out: Path | None,
) -> Path:
    texts: Iterable[str] = map(contents.harvest.text_of, logs)
    machine, findings = machine_of_logs(logs, choices)
    header: dict[str, Any] = {"machine": machine, "findings": [*contents.harvest.findings, *findings]}
    if contents.captures:
        capture = merged_capture(contents.captures)
        texts = chain(texts, (capture.texts.get(result.id, "") for result in capture.results))
        results += capture.results
        label = label or capture.label
        header.update(machine=_as_stated(capture.machine, choices), answers=capture.answers)
        header.update(builds=capture.builds, findings=[*contents.harvest.findings, *capture.findings])
    header["files"] = contents.given
    header["given"] = {f"machine.{key}": value for key, value in choices.machine.items()}
    header["suites"] = [suite_record(name) for name in dict.fromkeys(result.suite for result in results)]
    # What a user's suite makes of its results is kept, since the run may be read where the suite is not.
    concluding = conclude if any(record.digest for record in header["suites"]) else None
    if not label:
        label = out.absolute().name if out else contents.only_name or results[0].suite
    account = json.dumps(account_document(contents, logs), ensure_ascii=True)
    return save_imported(results, texts, label, out, concluding, beside={ACCOUNT: account}, **header)
