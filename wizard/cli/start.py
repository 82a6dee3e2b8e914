"""benchwiz with no verb: the wizard, or a headless replay.

Imports wait until they are needed, so that a slow board says something at once.
"""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from wizard.cli.front_ends import add_terminal_arguments, announce_loading, open_screens, wants_lines
from wizard.cli.output import say, say_lines
from wizard.cli.port import add_port_arguments, board_from
from wizard.model.errors import EXIT_DONE, BadInput, BoardWanted

if TYPE_CHECKING:
    from wizard.interview.interview import Interview


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--answers", metavar="FILE|NAME", help="replay a file, a profile or a run; never prompts")
    add("--set", metavar="KEY=VALUE", action="append", default=[], help="override one answer; repeatable")
    add("--review", action="store_true", help="open the wizard filled in from those answers")
    add(
        "--dry-run", action="store_true", help="show answers, steps, needs and time; run and download nothing"
    )
    add("--check", action="store_true", help="with --dry-run: exit with 2 if the run could not start")
    add(
        "--sysroot",
        metavar="DIR",
        type=Path,
        help="with --dry-run: plan for the machine whose /proc and /sys are here",
    )
    add("--save", metavar="NAME", help="also save the answers as a profile")
    add("--out", metavar="DIR", type=Path, help="the run's folder (default: under the user data directory)")
    add_launch_arguments(parser)
    add_terminal_arguments(parser)


def add_launch_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--detach", action="store_true", help="return as soon as the run has started")
    add("--offline", action="store_true", help="open no network connection for sources")
    add(
        "--allow",
        metavar="WHAT",
        action="append",
        default=[],
        help="consent to something dangerous; repeatable",
    )
    add_port_arguments(parser, for_a_run=True)


def run(args: argparse.Namespace, typed: Mapping[str, object] | None = None) -> int:
    """`typed` are answers that the verb itself gives."""
    headless = args.dry_run or ((args.answers is not None or typed is not None) and not args.review)
    if args.sysroot and not args.dry_run:
        raise BadInput("--sysroot describes another machine, so it goes only with --dry-run")
    if args.check and not args.dry_run:
        raise BadInput("--check goes with --dry-run, as in: benchwiz --answers quick --dry-run --check")
    if not headless and (args.detach or args.save):
        raise BadInput("--detach and --save go with --answers, as in: benchwiz --answers quick --detach")
    if not headless:
        announce_loading(args)
    # That page measures the clock itself, once it is drawn.
    opens_on_machine_page = not (headless or args.review or wants_lines(args))
    measure = not (args.dry_run or opens_on_machine_page)
    interview = _interview(args, typed or {}, measure=measure, interactive=not headless)
    if headless:
        return _replay(args, interview)
    try:
        return _ask(args, interview)
    except BoardWanted as board:
        args.port, args.baud, args.login = board.port, board.baud, board.login
    return run(args, typed)


def _ask(args: argparse.Namespace, interview: Interview) -> int:
    if not wants_lines(args):
        return open_screens(args, interview)
    from wizard.cli.watching import after_lines
    from wizard.line.wizard import guide

    return after_lines(guide(interview, review=args.review, json=args.json), args)


def _interview(
    args: argparse.Namespace, typed: Mapping[str, object], *, measure: bool, interactive: bool
) -> Interview:
    from wizard.interview.answer_files import read_override
    from wizard.interview.interview import Interview
    from wizard.interview.profiles import DEFAULT_PROFILE, read_answers
    from wizard.probe.machine import detect, host_at

    overrides = {**typed, **dict(map(read_override, args.set))}
    given = read_answers(DEFAULT_PROFILE if args.answers is None else args.answers)
    host = board_from(args) or host_at(args.sysroot)
    machine = detect(host, measure=measure)
    return Interview(
        machine,
        given,
        overrides=overrides,
        offline=args.offline,
        allowed=args.allow,
        host=host,
        out=args.out,
        interactive=interactive,
    )


def _replay(args: argparse.Namespace, interview: Interview) -> int:
    request = interview.resolved()
    if args.save:
        from wizard.interview.profiles import save_profile

        say(f"Saved {save_profile(args.save, interview)}")
    if args.dry_run:
        from wizard.cli.dry_run import show_plan
        from wizard.plan.plan import make_plan

        plan = make_plan(request)
        show_plan(interview, plan, as_json=args.json)
        if args.check:
            plan.require_needs()
        return EXIT_DONE
    from wizard.cli.watching import watch_headless
    from wizard.interview.admission import admitted
    from wizard.runner.launch import start_run

    interview = admitted(interview, say)  # a compiler that a file names may change the fit
    if fit := interview.resolved().fit:
        from wizard.report.budget import budget_lines

        say_lines(budget_lines(fit))
    return watch_headless(start_run(interview, say), args)
