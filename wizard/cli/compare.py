"""benchwiz compare"""

from __future__ import annotations

import argparse

from wizard.analysis.compare import compare_runs
from wizard.analysis.compare_document import comparison_document
from wizard.analysis.compare_gate import gated
from wizard.analysis.results import load_run
from wizard.cli.output import print_json, say, say_lines, text_width
from wizard.model.errors import EXIT_DONE, EXIT_FAILED
from wizard.model.kinds import Number
from wizard.report.comparison import comparison_lines
from wizard.store.runs import find_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", metavar="RUN", nargs="+", help="a folder, id, number, label or last")
    parser.add_argument(
        "--by",
        metavar="LABEL",
        help="compare within each run: by variant, load, threads, log or another label",
    )
    parser.add_argument("--baseline", metavar="NAME", help="the side to divide by (default: the first)")
    parser.add_argument(
        "--only",
        metavar="NAME",
        action="append",
        default=[],
        help="only this suite, result or suite.result; * is a wildcard; repeatable",
    )
    parser.add_argument(
        "--details", action="store_true", help="every figure, also those that only one side has"
    )
    parser.add_argument(
        "--ratios",
        action="store_true",
        help="plain ratios, value over baseline, in place of better and worse",
    )
    parser.add_argument(
        "--across-versions", action="store_true", help="compare figures although the tool's version differs"
    )
    parser.add_argument(
        "--fail-on-regression",
        metavar="PERCENT",
        type=percent,
        help="exit with 1 if a figure is worse by more than this or is lost, or a test newly fails",
    )


def percent(text: str) -> float:
    return Number().parse(text.removesuffix("%"))


def run(args: argparse.Namespace) -> int:
    runs = [load_run(find_run(name)) for name in args.runs]
    comparison = compare_runs(
        runs, by=args.by, baseline=args.baseline, only=args.only, across_versions=args.across_versions
    )
    limit = args.fail_on_regression
    if limit is not None:
        comparison = gated(comparison, limit)
    if args.json:
        print_json(comparison_document(comparison))
    else:
        say_lines(comparison_lines(comparison, text_width(), details=args.details, ratios=args.ratios))
    regressions = sum(finding.fails for finding in comparison.findings)
    if limit is not None:
        say(f"\nRegressions beyond {limit:g}%: {regressions or 'none'}")
    return EXIT_FAILED if regressions else EXIT_DONE
