"""benchwiz runs"""

from __future__ import annotations

import argparse

from wizard.cli.output import print_json, say, say_columns
from wizard.model.errors import EXIT_DONE
from wizard.model.run import RunSummary
from wizard.store.runs import list_runs, require_listable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: argparse.Namespace) -> int:
    require_listable()
    runs = list_runs()
    if args.json:
        print_json({"runs": runs})
    elif runs:
        say_columns(
            [("Run", "Began", "Status", "Label", "Suites"), *(row for run in runs for row in _rows(run))]
        )
        for run in runs:
            for file, damage in (("run.json", run.damage), ("notes.json", run.notes_damage)):
                if damage:
                    say_columns([(f"Run {run.id} has a damaged {file}:", damage)])
    else:
        say("No runs yet. Start one with: benchwiz")
    return EXIT_DONE


def _rows(run: RunSummary) -> list[tuple[str, ...]]:
    suites = " ".join([*run.suites, "(baseline)"] if run.is_baseline else run.suites)
    first = (run.id, run.created[11:16], run.status, run.label[:24], suites)
    return [first, ("", "", "", "", f"Note: {run.note}")] if run.note else [first]
