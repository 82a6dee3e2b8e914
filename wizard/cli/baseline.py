"""benchwiz baseline"""

from __future__ import annotations

import argparse

from wizard.cli.named_runs import RUN_HELP, named_run
from wizard.cli.output import print_json, say
from wizard.model.errors import EXIT_DONE
from wizard.store.marking import clear_baseline, mark_baseline
from wizard.store.runs import BASELINE, baseline_run, iter_runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("run", metavar="RUN", nargs="?", help=f"{RUN_HELP} (default: show which it is)")
    either.add_argument("--clear", action="store_true", help="let no run be the baseline")


def run(args: argparse.Namespace) -> int:
    if args.clear:
        clear_baseline()
    elif args.run is not None:
        mark_baseline(named_run(args.run))
    marked = baseline_run()
    labelled = next((each for each in iter_runs() if each.label.lower() == BASELINE), None)
    if not marked:
        say("No run is the baseline. Mark one with: benchwiz baseline RUN")
    elif labelled and labelled.id != marked.id:
        say(f"Run {marked.name} is the baseline in the screens.")
        say(f"In commands, {BASELINE} still names run {labelled.sequence}, which has that label.")
    else:
        say(f"Run {marked.name} is the baseline, as in: benchwiz compare baseline last")
    if args.json:
        print_json({"baseline": marked})
    return EXIT_DONE
