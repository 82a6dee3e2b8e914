"""benchwiz report"""

from __future__ import annotations

import argparse
from pathlib import Path

from wizard.analysis.naming import find_runs, missing_results
from wizard.analysis.results import load_run
from wizard.cli.output import print_json, say
from wizard.cli.results import say_notes
from wizard.model.errors import EXIT_DONE
from wizard.report.wording import LANGUAGES
from wizard.report.writing import FORMATS, report_format, write_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        metavar="RUN",
        nargs="+",
        help="a folder, id, number, label or last; the first is the baseline",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        action="append",
        required=True,
        help="; ".join(f"{extension}: {what}" for extension, what in FORMATS.items()) + "; repeatable",
    )
    parser.add_argument("--lang", type=language, choices=LANGUAGES, default="en", help="English or Chinese")
    parser.add_argument(
        "--anonymous", action="store_true", help="leave out host names, addresses and user names"
    )
    parser.add_argument("--by", metavar="LABEL", help="compare within each run, as compare --by does")
    parser.add_argument("--brief", action="store_true", help="only the main figures")
    parser.add_argument("--title", default="", help="the report's heading")


def language(text: str) -> str:
    """Also takes a locale's name, such as zh_CN."""
    return text.lower().replace("-", "_").partition("_")[0]


def run(args: argparse.Namespace) -> int:
    for path in args.output:
        report_format(path)
    paths, notes = find_runs(args.runs)
    runs = [load_run(path) for path in paths]
    notes += (note for run in runs for note in missing_results(run))
    say_notes(notes)
    for path in args.output:
        write_report(
            runs,
            path,
            language=args.lang,
            anonymous=args.anonymous,
            by=args.by,
            brief=args.brief,
            title=args.title,
        )
        say(f"Wrote {path}")
    if args.json:
        print_json({"written": [path.absolute() for path in args.output]})
    return EXIT_DONE
