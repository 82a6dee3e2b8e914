"""benchwiz note"""

from __future__ import annotations

import argparse

from wizard.cli.named_runs import RUN_HELP, listed_document, named_run
from wizard.cli.output import print_json, say
from wizard.model.errors import EXIT_DONE
from wizard.store.marking import set_note
from wizard.store.runs import summarise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help=RUN_HELP)
    parser.add_argument(
        "text",
        metavar="TEXT",
        nargs="?",
        help='one line, in place of its note; "" takes it away (default: show it)',
    )


def run(args: argparse.Namespace) -> int:
    path = named_run(args.run)
    if args.text is not None:
        set_note(path, args.text)
    now = summarise(path)
    if args.json:
        print_json(listed_document(path))
    elif now.note:
        say(now.note if args.text is None else f"Run {now.id} has the note: {now.note}")
    elif now.notes_damage:
        say(f"The notes.json of run {now.id} is damaged ({now.notes_damage}); a new note writes it anew.")
    else:
        say(f"Run {now.id} has no note.")
    return EXIT_DONE
