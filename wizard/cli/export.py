"""benchwiz export"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wizard.analysis.naming import find_runs
from wizard.cli.option_forms import parse_numbers
from wizard.cli.output import print_json, say
from wizard.model.errors import EXIT_DONE, BadInput
from wizard.model.verdicts import some_names
from wizard.portable.pieces import MOST_BYTES, Heading, console_lines, tag_of
from wizard.portable.run_archive import Packing, packed, plan_packing, write_archive
from wizard.store.paths import runs_dir
from wizard.text import counted, printable, show_duration, show_size

_STANDARD_OUTPUT = "-"
_BAUD = 115200
_BITS_A_CHARACTER = 10  # with its start and stop bits


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "run", metavar="RUN", nargs="?", default="last", help="a folder, id, number, label or last"
    )
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("-o", "--output", metavar="FILE", help="a .tar.xz to write, or - for standard output")
    where.add_argument("--console", action="store_true", help="print it as text, for a terminal's capture")
    parser.add_argument("--pieces", metavar="N,N-N", help="with --console: only those that import asks for")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def run(args: argparse.Namespace) -> int:
    if args.pieces is not None and not args.console:
        raise BadInput("--pieces goes with --console; a file always holds the whole run")
    numbers = None if args.pieces is None else sorted(set(parse_numbers("--pieces", args.pieces)))
    (path,), notes = find_runs([args.run])
    for note in notes:
        _remark(note.message)
    packing = plan_packing(path)
    if packing.left_out:
        _remark(f"Left out, as links or special files: {some_names(packing.left_out)}")
    if args.console:
        done = _print_pieces(packing, numbers)
    elif args.output == _STANDARD_OUTPUT:
        _send(packing, as_json=args.json)
        return EXIT_DONE
    else:
        done = _write(packing, Path(args.output), force=args.force)
    if args.json:
        print_json({"id": packing.run_id, "files": len(packing.files), "left_out": packing.left_out, **done})
    return EXIT_DONE


def _remark(text: str) -> None:
    """Standard output may be the export itself."""
    print(printable(text), file=sys.stderr, flush=True)


def _send(packing: Packing, *, as_json: bool) -> None:
    if as_json:
        raise BadInput("-o - and --json both want standard output; give -o FILE.tar.xz")
    if sys.stdout.isatty():
        raise BadInput("an archive cannot cross a terminal; use --console, or send it to a pipe")
    sys.stdout.buffer.writelines(packed(packing))
    sys.stdout.buffer.flush()


def _write(packing: Packing, path: Path, *, force: bool) -> dict[str, Any]:
    write_archive(packing, path, force=force)
    size = path.stat().st_size
    say(f"Wrote {path}: run {packing.run_id}, {counted(len(packing.files), 'file')} in {show_size(size)}")
    return {"written": [path.absolute()], "bytes": size}


def _print_pieces(packing: Packing, numbers: Sequence[int] | None) -> dict[str, Any]:
    archive = _in_memory(packing)
    heading = Heading(tag_of(archive), _name_to_type(packing), len(archive))
    count = heading.piece_count
    if numbers is None:
        numbers = range(1, count + 1)
    elif numbers[-1] > count:
        raise BadInput(
            f"run {packing.run_id} has {count} pieces, so there is no piece {numbers[-1]}; "
            "if it has changed since it was printed, print all of it again"
        )
    characters = sum(len(line) + len("\r\n") for line in console_lines(archive, heading, numbers))
    seconds = characters * _BITS_A_CHARACTER / _BAUD
    amount = counted(count, "piece") if len(numbers) == count else f"{len(numbers):,} of {count:,} pieces"
    _remark(
        f"Run {packing.run_id}, {amount}: {show_size(characters)}, "
        f"about {show_duration(max(seconds, 1))} at {_BAUD} baud"
    )
    for line in console_lines(archive, heading, numbers):
        say(line)
    _remark("Save the terminal's capture, and read it with: benchwiz import FILE")
    return {
        "bytes": len(archive),
        "pieces": count,
        "printed": len(numbers),
        "characters": characters,
        "seconds": round(seconds, 1),
    }


def _in_memory(packing: Packing) -> bytes:
    """No file is made, so that a run can leave a board whose disk is full or read-only."""
    archive = bytearray()
    for chunk in packed(packing):
        archive += chunk
        if len(archive) > MOST_BYTES:
            raise BadInput(
                f"run {packing.run_id} packs to over {show_size(MOST_BYTES)}, the limit for a console; "
                "use -o FILE.tar.xz, or move its largest logs away"
            )
    return bytes(archive)


def _name_to_type(packing: Packing) -> str:
    """A copy of a run has its id too, and may differ from it."""
    is_listed = os.path.realpath(runs_dir() / packing.run_id) == os.path.realpath(packing.run)
    return packing.run_id if is_listed else str(packing.run)
