"""The arguments that choose a comparison's tables, which `compare` and `report` share."""

from __future__ import annotations

import argparse


def add_runs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        metavar="RUN",
        nargs="+",
        help="a folder, id, number, label or last; LABEL:N pools the last N runs with a label, LABEL:all all",
    )


def add_table_options(parser: argparse.ArgumentParser) -> None:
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
        "--details",
        action="store_true",
        help="every figure, also those that only one side has, and every difference between the systems",
    )
    parser.add_argument(
        "--ratios",
        action="store_true",
        help="plain ratios, value over baseline, in place of better and worse",
    )
    parser.add_argument(
        "--across-versions", action="store_true", help="compare figures although the tool's version differs"
    )
