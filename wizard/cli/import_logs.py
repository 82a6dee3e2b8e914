"""benchwiz import"""

from __future__ import annotations

import argparse
import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from wizard.analysis.document import run_document
from wizard.analysis.results import load_run
from wizard.cli.option_forms import NUMBER, matched, parse_numbers
from wizard.cli.output import print_json, say, say_lines, text_width, warn_of_broken_suites
from wizard.cli.results import show_run
from wizard.importer.choices import Choices, Tag, machine_fact
from wizard.importer.contents import Contents, read_files
from wizard.importer.csv_file import label_value
from wizard.importer.exports import Exports, keep_runs, unpacked_exports
from wizard.importer.files import ACCOUNT, account_of, save_logs
from wizard.importer.listing import listing_lines
from wizard.model.errors import EXIT_DONE, EXIT_FAILED, BadInput
from wizard.model.kinds import Text
from wizard.report.terminal_text import one_line, wrap
from wizard.store.runs import check_run_folder
from wizard.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="a log, capture, mail, Markdown report, CSV or export; a folder of them; - for standard input",
    )
    parser.add_argument("--out", metavar="DIR", type=Path, help="the run's folder")
    parser.add_argument("--label", type=label, default="", help="the run's name (default: the file's)")
    parser.add_argument(
        "--repeats", action="store_true", help="the logs are repeats of one measurement: pool them as samples"
    )
    parser.add_argument(
        "--list", action="store_true", help="number the logs and show their lines; store nothing"
    )
    parser.add_argument("--logs", action="store_true", help="take the logs, and pass over exported runs")
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--only", metavar="N,N", help="keep only these logs", **repeatable)
    parser.add_argument("--drop", metavar="N,N", help="leave these logs out", **repeatable)
    parser.add_argument("--name", metavar="N=TEXT", help="what to call a log", **repeatable)
    parser.add_argument(
        "--tag",
        metavar="[N,N:]KEY=VALUE",
        help="a label for some logs or all, such as threads=1",
        **repeatable,
    )
    parser.add_argument("--split", action="store_true", help="make one run for each section or system")
    parser.add_argument(
        "--machine", metavar="KEY=VALUE", help="a fact of the machine, such as arch=riscv64", **repeatable
    )


def label(text: str) -> str:
    return Text().parse(text)


def run(args: argparse.Namespace) -> int:
    warn_of_broken_suites()
    choices = Choices(
        only=[number for text in args.only for number in parse_numbers("--only", text)],
        drop=[number for text in args.drop for number in parse_numbers("--drop", text)],
        names=dict(map(_name, args.name)),
        tags=[tag for text in args.tag for tag in _tags(text)],
        split=args.split,
        machine=dict(map(_machine_fact, args.machine)),
    )
    destination = None if args.list else check_run_folder(args.out)
    with read_files(args.files) as contents:
        unpacking = nullcontext(Exports()) if args.logs else unpacked_exports(contents, destination)
        with unpacking as exports:
            if args.list:
                return _list(contents, exports, choices, as_json=args.json)
            if exports.found:
                return _import_exports(contents, exports, choices, args)
        paths = save_logs(contents, args.label, args.out, args.repeats, choices)
    return _show_made(paths, args)


def _list(contents: Contents, exports: Exports, choices: Choices, *, as_json: bool) -> int:
    account = account_of(contents, choices, may_be_empty=exports.found)
    account["exports"] = [
        {"id": run.id, "label": run.label, "status": run.status, "suites": run.suites} for run in exports.runs
    ]
    account["problems"] = exports.problems
    if as_json:
        print_json(account)
        return EXIT_DONE
    for margin, text in listing_lines(account):
        say_lines(wrap(one_line(text), text_width(), margin, " " * len(margin)))
    for problem in exports.problems:
        say(problem)
    return EXIT_DONE


def _import_exports(contents: Contents, exports: Exports, choices: Choices, args: argparse.Namespace) -> int:
    if choices.concern_logs or choices.machine or args.repeats:
        raise BadInput(
            "an exported run is imported whole, and takes only --label and --out; "
            "to choose among logs beside it, add --logs"
        )
    notes = list(exports.notes)
    if contents.has_logs:
        notes.append("The logs beside the export were passed over; import them with --logs")
    if not exports.runs:
        raise BadInput("\n".join([*exports.problems, *notes]))
    paths, remarks = keep_runs(exports, args.label, args.out)
    runs = [load_run(path) for path in paths]
    if args.json:
        documents = [run_document(made) for made in runs]
        is_alone = len(documents) == 1 and not exports.problems
        print_json(documents[0] if is_alone else {"runs": documents, "problems": exports.problems})
    else:
        for number, path in enumerate(paths):
            if number:
                say()
            show_run(path, as_json=False)
    for note in (*remarks, *notes):
        say(note)
    for problem in exports.problems:
        print(printable(f"benchwiz: {problem}"), file=sys.stderr)
    is_sound = not exports.problems and all(made.status == "complete" for made in runs)
    return EXIT_DONE if is_sound else EXIT_FAILED


def _show_made(paths: list[Path], args: argparse.Namespace) -> int:
    statuses, documents = [], []
    for path in paths:
        if args.json:
            made = load_run(path)
            documents.append({**run_document(made), **json.loads((path / ACCOUNT).read_bytes())})
            statuses.append(made.exit_status)
            continue
        if statuses:
            say()
        statuses.append(show_run(path, as_json=False))
    if args.json:
        print_json({"runs": documents} if args.split else documents[0])
    return max(statuses)


def _name(text: str) -> tuple[int, str]:
    found = matched("--name", text, rf"({NUMBER})= *(\S.*)", "2=tuned")
    return int(found[1]), found[2]


def _tags(text: str) -> list[Tag]:
    found = matched("--tag", text, r"(?:([\d,-]+):)?([^\W\d][\w.-]*)= *(\S.*)", "threads=1 or 2,5:threads=1")
    key, value = found[2], label_value(found[3])
    return (
        [Tag(key, value, log) for log in parse_numbers("--tag", found[1])] if found[1] else [Tag(key, value)]
    )


def _machine_fact(text: str) -> tuple[str, Any]:
    found = matched("--machine", text, r"(?:machine\.)?(\w+)= *(\S.*)", "arch=riscv64")
    return found[1], machine_fact(found[1], found[2], "--machine")
