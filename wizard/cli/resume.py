"""benchwiz resume"""

from __future__ import annotations

import argparse

from wizard.cli.named_runs import RUN_HELP, named_run
from wizard.cli.output import say
from wizard.cli.port import board_from
from wizard.cli.start import add_launch_arguments
from wizard.cli.watching import conclude, watch_headless
from wizard.host.files import THIS_MACHINE
from wizard.model.errors import BadInput
from wizard.runner.launch import resume_run
from wizard.runner.resuming import has_lost_steps
from wizard.store.runs import read_header, run_status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", nargs="?", default="last", help=RUN_HELP)
    parser.add_argument(
        "--retry", action="store_true", help="also rerun steps that failed or crashed the machine"
    )
    add_launch_arguments(parser)


def run(args: argparse.Namespace) -> int:
    path = named_run(args.run)
    if run_status(path)[0] == "complete" and not args.retry and not has_lost_steps(path):
        say("That run is complete, so there is nothing to resume.")
        return conclude(path, args)
    header = read_header(path)
    if args.port is not None and not header.cable:
        raise BadInput("that run measures this machine, so it is resumed without --port")
    # A run that is going, or was imported, is refused without touching its port.
    is_cut_off = run_status(path)[0] != "running" and not header.imported
    host = (board_from(args, header.cable) if is_cut_off else None) or THIS_MACHINE
    resume_run(path, say, allowed=args.allow, offline=args.offline, retry=args.retry, host=host)
    return watch_headless(path, args)
