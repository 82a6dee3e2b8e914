"""benchwiz stop"""

from __future__ import annotations

import argparse
import time
from pathlib import Path

from wizard.cli.named_runs import named_run
from wizard.cli.output import say
from wizard.cli.results import show_run
from wizard.model.errors import EXIT_DONE, BadInput
from wizard.model.run import RunStatus
from wizard.runner.control import send
from wizard.store.runs import only_live_run, run_name, run_status
from wizard.store.writers import journal_writers

_PATIENCE_SECONDS = 180  # a step's tidy-up and the killing of what ignores it have limits of their own


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", nargs="?", help="default: the run that is going")


def run(args: argparse.Namespace) -> int:
    path = named_run(args.run) if args.run else only_live_run()
    if path is None:
        raise BadInput("no run of yours is going; benchwiz runs lists the others")
    status = _stop(path)
    run_id = run_name(path)
    advice = f" Carry on with: benchwiz resume {run_id}" if status == "stopped" else ""
    say(f"Run {run_id} is {status}.{advice}")
    if args.json:
        show_run(path, as_json=True)
    return EXIT_DONE


def _stop(run: Path) -> RunStatus:
    began, times_sent = time.monotonic(), 0
    while (status := run_status(run)[0]) == "running":
        waited = time.monotonic() - began
        if waited >= times_sent:  # each second, since a runner that is only starting cannot hear it
            send(run, "stop")
            times_sent += 1
            if times_sent == 2:
                say("Stopping: waiting for its step to end, and for the machine to be as it was ...")
        if waited > _PATIENCE_SECONDS:
            pids = ", ".join(map(str, journal_writers(run)))
            raise BadInput(
                f"the run has not ended after {_PATIENCE_SECONDS} s; its processes ({pids}) may be frozen, "
                "traced or waiting for a disk. It stops once they go on; if you kill them, the next launch "
                "restores the machine"
            )
        time.sleep(0.1)
    return status
