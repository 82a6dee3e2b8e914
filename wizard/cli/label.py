"""benchwiz label"""

from __future__ import annotations

import argparse

from wizard.cli.named_runs import RUN_HELP, listed_document, named_run
from wizard.cli.output import print_json, say
from wizard.model.errors import EXIT_DONE
from wizard.store.marking import set_label
from wizard.store.runs import summarise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help=RUN_HELP)
    parser.add_argument("text", metavar="TEXT", help='the new label; "" takes it away')


def run(args: argparse.Namespace) -> int:
    path = named_run(args.run)
    remarks = set_label(path, args.text)
    now = summarise(path)
    say(f"Run {now.id} has the label {now.label}." if now.label else f"Run {now.id} has no label.")
    for remark in remarks:
        say(remark)
    if args.json:
        print_json(listed_document(path))
    return EXIT_DONE
