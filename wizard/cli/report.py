"""benchwiz report"""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NoReturn

from wizard.analysis.naming import find_runs, missing_results
from wizard.analysis.results import load_run
from wizard.cli.output import print_json, say, say_lines, text_width
from wizard.cli.results import say_notes
from wizard.cli.table_options import add_runs, add_table_options
from wizard.model.errors import EXIT_DONE, BadInput
from wizard.model.findings import Finding
from wizard.model.run import Run
from wizard.report.advice import advice_lines
from wizard.report.options import LONGEST_NOTE, SECTIONS, TableOptions
from wizard.report.terminal_text import one_line, wrap
from wizard.report.wording import LANGUAGES, language_named
from wizard.report.writing import FORMATS, USUAL_FORMATS, default_stem, report_format, write_report
from wizard.text import counted
from wizard.values import fields_of, replace

_ABOUT_A_NAME = "several-runs"  # that the author typed, which is nothing to a reader


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_runs(parser)
    add = parser.add_argument
    formats = "; ".join(f"{extension}: {what}" for extension, what in FORMATS.items())
    add(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        action="append",
        help=f"{formats}; repeatable (default: .md and .html, named after the labels)",
    )
    add("--lang", type=language_named, choices=LANGUAGES, default="en", help="English or Chinese")
    add("--anonymous", action="store_true", help="leave out host names, addresses and user names")
    add("--title", default="", help="the report's heading")
    note = parser.add_mutually_exclusive_group().add_argument
    note("--note", metavar="TEXT", default="", help="your own words, which follow the summary")
    note("--note-file", metavar="FILE", type=Path, help="the same, from a text file")
    add("--sections", metavar="NAMES", action="append", help=f"only these: {','.join(SECTIONS)}")
    add("--brief", action="store_true", help="no chart but the first, and no commands or patches")
    add_table_options(parser)
    add(
        "--table",
        metavar="OPTIONS",
        action="append",
        default=[],
        help="one more table, by options of compare in quotes: --table '--by threads --ratios'; repeatable",
    )


def run(args: argparse.Namespace) -> int:
    extensions = [report_format(path) for path in args.output or ()] or USUAL_FORMATS
    more_tables = [_table_options(text) for text in args.table]
    note = _read_note(args.note_file) if args.note_file else args.note
    runs, notes = _load(args.runs)
    say_notes([*notes, *(missing for run in runs for missing in missing_results(run))])
    paths = args.output or _free_paths(default_stem(runs, args.lang))
    charts: list[Path] = []
    for path in paths:
        beside = write_report(
            runs,
            path,
            language=args.lang,
            anonymous=args.anonymous,
            title=args.title,
            note=note,
            sections=args.sections or SECTIONS,
            brief=args.brief,
            more_tables=more_tables,
            **{name: getattr(args, name) for name in fields_of(TableOptions)},
        )
        say(f"Wrote {path}, with {counted(len(beside), 'chart')} beside it" if beside else f"Wrote {path}")
        charts += beside
    advice = advice_lines(runs) if set(extensions) & set(USUAL_FORMATS) else []
    if advice:
        items = (line for item in advice for line in wrap(one_line(item), text_width(), "  - ", "    "))
        say_lines(["Before you publish:", *items])
    if args.json:
        written, drawn = ([path.absolute() for path in files] for files in (paths, charts))
        print_json({"written": written, "charts": drawn, "advice": advice})
    return EXIT_DONE


def _load(names: Sequence[str]) -> tuple[list[Run], list[Finding]]:
    if not any(":" in name for name in names):  # pooling needs the statistics, which are slow to load
        paths, notes = find_runs(names)
        return [load_run(path) for path in paths], notes
    from wizard.analysis.compare_groups import load_sides

    (first, *others), notes = load_sides(names)
    of_pooling = [note for note in notes if note.code != _ABOUT_A_NAME]
    return [replace(first, findings=[*first.findings, *of_pooling]), *others], notes


def _free_paths(stem: str) -> list[Path]:
    """The user did not name these files, so none is replaced."""
    stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    choices = ([Path(f"{each}{extension}") for extension in USUAL_FORMATS] for each in stems)
    return next(paths for paths in choices if not any(map(os.path.lexists, paths)))


def _read_note(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(LONGEST_NOTE + 1)
    except OSError as error:
        raise BadInput(f"cannot read the note {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"the note {path} is not text in UTF-8") from None


class _TableParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _table_options(text: str) -> TableOptions:
    parser = _TableParser(add_help=False)
    add_table_options(parser)
    try:
        given = parser.parse_args(shlex.split(text))
    except ValueError as error:
        raise BadInput(f"--table {text!r}: {error}") from None
    return TableOptions(**{name: getattr(given, name) for name in fields_of(TableOptions)})
