"""benchwiz delete"""

from __future__ import annotations

import argparse
import os

from wizard.cli.named_runs import RUN_HELP
from wizard.cli.output import print_json, say
from wizard.line.console import Console
from wizard.model.errors import EXIT_DONE, EXIT_STOPPED, BadInput
from wizard.model.run import RunSummary
from wizard.model.verdicts import some_names
from wizard.store.deleting import delete_run, describe_deletion, require_deletable
from wizard.store.runs import find_run, older_with_label, summarise
from wizard.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="+", help=RUN_HELP)
    parser.add_argument("--yes", action="store_true", help="do not ask; needed where there is no terminal")


def run(args: argparse.Namespace) -> int:
    runs = list({each.path.resolve(): each for each in map(_only_run, args.runs)}.values())
    for each in runs:
        require_deletable(each)
    if not args.yes and not _agrees(runs, as_json=args.json):
        say("Nothing was deleted.")
        if args.json:
            print_json({"deleted": []})
        return EXIT_STOPPED
    deleted = []
    for each in runs:
        left = delete_run(each)
        say(describe_deletion(each, left))
        deleted.append({"id": each.id, "label": each.label, "path": each.path, "left": left})
    if args.json:
        print_json({"deleted": deleted})
    return EXIT_DONE


def _only_run(name: str) -> RunSummary:
    """Other verbs take a label's newest run. A wrong guess here could not be undone."""
    found = summarise(find_run(name))
    if older := older_with_label(name, found.path):
        numbers = some_names([str(each.sequence) for each in (found, *older)], 20)
        raise BadInput(
            f"{len(older) + 1} runs have the label {name}; name those to delete by number: {numbers}"
        )
    return found


def _agrees(runs: list[RunSummary], *, as_json: bool) -> bool:
    if not os.isatty(0):
        names = some_names([each.name for each in runs])
        raise BadInput(f"there is no terminal to ask on; to delete {names} for good, add --yes")
    for each in runs:
        say(f"  {each.name}: {each.status}, {each.created[:10]}, {', '.join(each.suites)}")
    answer = Console(json=as_json).ask(f"Delete {counted(len(runs), 'run')} with all logs, for good? [no]")
    return answer.lower() in ("y", "yes")
