"""benchwiz history"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from wizard.analysis.history import LEAST_PERCENT, History, history_of
from wizard.analysis.history_document import history_document
from wizard.analysis.history_runs import UNNAMED_UNREADABLE_RUN, matching_runs
from wizard.cli.output import print_json, say, say_lines, text_width
from wizard.model.errors import EXIT_DONE, BadInput
from wizard.model.kinds import Number
from wizard.report.history_text import history_lines
from wizard.report.wording import LANGUAGES, language_named
from wizard.store.files import write_whole
from wizard.tui.terminal.look import choose_look
from wizard.values import replace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pattern", metavar="PATTERN", help="a label; * and ? are wildcards, so quote it")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write a web page (.html) instead")
    parser.add_argument(
        "--lang", type=language_named, choices=LANGUAGES, default="en", help="the web page's language"
    )
    parser.add_argument(
        "--only",
        metavar="NAME",
        action="append",
        default=[],
        help="only this suite, result or suite.result; * is a wildcard; repeatable",
    )
    parser.add_argument("--details", action="store_true", help="every figure, change and difference")
    parser.add_argument(
        "--least-change",
        metavar="PERCENT",
        type=percent,
        default=LEAST_PERCENT,
        help=f"pass over smaller changes (default: {LEAST_PERCENT:g})",
    )
    parser.add_argument("--with-disturbed", action="store_true", help="count values from disturbed steps too")
    parser.add_argument(
        "--across-versions", action="store_true", help="follow a figure although the tool's version changed"
    )
    parser.add_argument(
        "--anonymous", action="store_true", help="leave out host names, addresses and user names"
    )
    parser.add_argument("--ascii", action="store_true", help="draw sparklines without block characters")


def percent(text: str) -> float:
    return Number().parse(text.removesuffix("%"))


def run(args: argparse.Namespace) -> int:
    if args.output and args.output.suffix.lower() not in (".html", ".htm"):
        raise BadInput(
            f"a history is written as a web page, so end {args.output.name!r} in .html; or use --json"
        )
    if args.lang != "en" and not args.output:
        raise BadInput("--lang is the language of the web page; add -o FILE.html")
    runs, notes = matching_runs(args.pattern)
    if args.anonymous:
        from wizard.report.anonymous import anonymise

        runs = anonymise(runs)
        notes = [UNNAMED_UNREADABLE_RUN() for _ in notes]
    history = history_of(
        runs,
        only=args.only,
        details=args.details,
        least_percent=args.least_change,
        with_disturbed=args.with_disturbed,
        across_versions=args.across_versions,
    )
    history = replace(history, findings=[*notes, *history.findings])
    if args.output:
        # The pattern is often a host's name.
        _write_page(history, args.output, None if args.anonymous else args.pattern, args.lang)
    if args.json:
        print_json(history_document(history))
    elif not args.output:
        unicode = not args.ascii and _shows_blocks()
        say_lines(history_lines(history, text_width(), unicode=unicode, details=args.details))
    return EXIT_DONE


def _write_page(history: History, path: Path, pattern: str | None, language: str) -> None:
    from wizard.report.history_page import history_html

    try:
        write_whole(path, history_html(history, pattern, language))
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    say(f"Wrote {path}")


def _shows_blocks() -> bool:
    """The Linux console's own font has only two of the eight."""
    if not sys.stdout.isatty() or os.environ.get("TERM") in ("linux", "dumb"):
        return False
    return not choose_look(os.ttyname(sys.stdout.fileno()), os.environ).serial
