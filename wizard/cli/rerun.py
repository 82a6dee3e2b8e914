"""benchwiz rerun"""

from __future__ import annotations

import argparse
from pathlib import Path

from wizard.analysis.redoing import disturbed_steps, failed_steps, more_repeats, named_steps, step_ids
from wizard.analysis.results import load_run
from wizard.cli.named_runs import RUN_HELP, named_run
from wizard.cli.output import say
from wizard.cli.port import board_from
from wizard.cli.results import show_run
from wizard.cli.start import add_launch_arguments
from wizard.cli.watching import watch_headless
from wizard.common.run import BUDGET
from wizard.host.files import THIS_MACHINE
from wizard.host.host import Host
from wizard.interview.answer_files import read_override
from wizard.interview.interview import Interview
from wizard.interview.profiles import read_answers
from wizard.interview.repeating import chosen_answers, fitted_keys, require_answers
from wizard.model.errors import EXIT_DONE, BadInput
from wizard.model.run import Redo, RunHeader
from wizard.probe.machine import detect
from wizard.runner.launch import resume_run, start_run
from wizard.store.runs import read_header, run_status
from wizard.text import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", nargs="?", default="last", help=RUN_HELP)
    add = parser.add_argument_group("a new run of the same answers (the default)").add_argument
    add("--label", help="the new run's name (default: the same)")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="override one answer; repeatable")
    add("--out", metavar="DIR", type=Path, help="the new run's folder")
    add = parser.add_argument_group("more measuring in the same run").add_argument
    add("--failed", action="store_true", help="the steps and tests that failed")
    add("--disturbed", action="store_true", help="the steps that were disturbed, or had a load switched")
    add("--step", action="append", default=[], help="one step, by its key or id; * is a wildcard; repeatable")
    add("--add-repeats", metavar="N", type=more_repeats, default=0, help="N more repeats of everything")
    add_launch_arguments(parser)


def run(args: argparse.Namespace) -> int:
    path = named_run(args.run)
    header = read_header(path)
    require_answers(header)
    if args.failed or args.disturbed or args.step or args.add_repeats:
        return _in_the_same_run(path, header, args)
    overrides = dict(map(read_override, args.set))
    if args.label is not None:
        overrides["label"] = args.label
    given, chosen = read_answers(path), chosen_answers(header)
    if BUDGET.key in overrides:  # it may move all that nobody gave
        given = {key: value for key, value in given.items() if key in chosen.keys() - fitted_keys(header)}
    given["label"] = header.label
    host = _host(header, args)
    interview = Interview(
        detect(host, measure=True),
        given,
        overrides=overrides,
        offline=args.offline,
        allowed=args.allow,
        host=host,
        out=args.out,
    )
    return watch_headless(start_run(interview, say, rerun_of=header.id, chosen={*chosen, *overrides}), args)


def _in_the_same_run(path: Path, header: RunHeader, args: argparse.Namespace) -> int:
    if args.set or args.label is not None or args.out:
        raise BadInput(
            "--set, --label and --out make a new run, so they do not go with --failed, --disturbed, --step "
            "or --add-repeats"
        )
    if args.port is not None and not header.cable:
        raise BadInput("that run measured this machine, so more is measured in it without --port")
    if run_status(path)[0] == "running":
        raise BadInput(f"run {header.id} is still going; watch it with: benchwiz attach")
    past = load_run(path)
    steps = step_ids(
        failed_steps(past) if args.failed else (),
        disturbed_steps(past) if args.disturbed else (),
        *(named_steps(past, name) for name in args.step),
    )
    if not steps and not args.add_repeats:
        what = " or ".join(["failed"] * args.failed + ["was disturbed"] * args.disturbed)
        say(f"No step of run {header.id} {what}, so nothing was measured.")
        if args.json:
            show_run(path, as_json=True)
        return EXIT_DONE
    redo = Redo(steps, args.add_repeats)
    resume_run(path, say, allowed=args.allow, offline=args.offline, host=_host(header, args), redo=redo)
    if steps:
        say(f"Measuring {counted(len(steps), 'step')} again; the earlier logs are kept.")
    return watch_headless(path, args)


def _host(header: RunHeader, args: argparse.Namespace) -> Host:
    return board_from(args, header.cable) or THIS_MACHINE
