"""benchwiz compare"""

from __future__ import annotations

import argparse

from wizard.analysis.compare import compare_runs
from wizard.analysis.compare_document import comparison_document, gate_document
from wizard.analysis.compare_gate import run_gate
from wizard.analysis.compare_groups import load_sides
from wizard.cli.output import print_json, say_lines, text_width
from wizard.cli.table_options import add_runs, add_table_options
from wizard.model.errors import EXIT_DONE, EXIT_FAILED, BadInput
from wizard.model.kinds import Number
from wizard.report.comparison import comparison_lines
from wizard.report.gate import gate_lines
from wizard.values import replace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_runs(parser)
    add_table_options(parser)
    parser.add_argument(
        "--fail-on-regression",
        metavar="PERCENT",
        type=percent,
        help="exit with 1 if a figure is worse by more than this or is unjudged, or a test newly fails",
    )
    parser.add_argument(
        "--allow-unjudged",
        action="store_true",
        help="pass although a figure of the baseline is missing, incomplete or not comparable",
    )


def percent(text: str) -> float:
    return Number().parse(text.removesuffix("%"))


def run(args: argparse.Namespace) -> int:
    limit = args.fail_on_regression
    if args.allow_unjudged and limit is None:
        raise BadInput("--allow-unjudged goes with --fail-on-regression PERCENT")
    runs, notes = load_sides(args.runs)
    if limit is not None and len({run.path.resolve() for run in runs}) == 1 < len(runs) and not args.by:
        raise BadInput(f"{' and '.join(args.runs)} are the same run, so there is nothing to judge")
    comparison = compare_runs(
        runs, by=args.by, baseline=args.baseline, only=args.only, across_versions=args.across_versions
    )
    comparison = replace(comparison, findings=[*notes, *comparison.findings])
    gate = None if limit is None else run_gate(comparison, limit, allow_unjudged=args.allow_unjudged)
    if gate:
        comparison = gate.comparison
    if args.json:
        print_json({**comparison_document(comparison), "gate": gate and gate_document(gate)})
    else:
        lines = comparison_lines(
            comparison, text_width(), details=args.details, ratios=args.ratios, advice=gate is None
        )
        say_lines(lines)
    if gate:
        say_lines(["", *gate_lines(gate, text_width())])
    return EXIT_FAILED if gate and not gate.passed else EXIT_DONE
