"""benchwiz attach"""

from __future__ import annotations

import argparse
from pathlib import Path

from wizard.cli.front_ends import add_terminal_arguments, open_screens, wants_lines
from wizard.cli.named_runs import named_run
from wizard.model.errors import BoardWanted
from wizard.store.runs import find_run, only_live_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "run", metavar="RUN", nargs="?", help="default: the run that is going, or else the last"
    )
    add_terminal_arguments(parser)


def run(args: argparse.Namespace) -> int:
    path = named_run(args.run) if args.run else only_live_run() or find_run("last")
    if not wants_lines(args):
        return _watch(args, path)
    from wizard.cli.watching import after_lines
    from wizard.line.console import Console
    from wizard.line.steering import steer

    steer(Console(json=args.json), path)
    return after_lines(path, args)


def _watch(args: argparse.Namespace, path: Path) -> int:
    try:
        return open_screens(args, attach=path)
    except BoardWanted as board:  # for the next run
        from wizard.cli import start

        parser = argparse.ArgumentParser()
        start.add_arguments(parser)
        parser.set_defaults(
            port=board.port, baud=board.baud, login=board.login, serial=args.serial, json=False
        )
    return start.run(parser.parse_args([]))
