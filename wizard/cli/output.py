"""With --json, standard output holds exactly one document and all else goes to standard error."""

from __future__ import annotations

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from wizard.model.codec import to_json
from wizard.model.formats import JSON_FORMAT
from wizard.text import printable

_json_wanted = False


def reserve_stdout_for_json(wanted: bool) -> None:
    global _json_wanted
    _json_wanted = wanted


def say(text: str = "") -> None:
    print(printable(text), file=sys.stderr if _json_wanted else sys.stdout, flush=True)


def say_lines(lines: Iterable[str]) -> None:
    say("\n".join(lines))


def say_columns(rows: Sequence[Sequence[str]]) -> None:
    """The last column is wrapped to fit."""
    from wizard.report.terminal_text import cells as width_of
    from wizard.report.terminal_text import pad

    widths = [max(map(width_of, column)) for column in zip(*rows)]
    for *cells, last in rows:
        lead = "".join(f"{pad(cell, width)}  " for cell, width in zip(cells, widths))
        parts = textwrap.wrap(
            last, max(20, text_width() - width_of(lead)), break_long_words=False, break_on_hyphens=False
        )
        say((lead + f"\n{'':{width_of(lead)}}".join(parts)).rstrip() if lead else last)


def warn_of_broken_suites() -> None:
    from wizard.catalog import broken_suites

    for name, problem in broken_suites().items():
        print(printable(f"benchwiz: the suite {name} is skipped: {problem}"), file=sys.stderr)


def print_json(document: Mapping[str, Any]) -> None:
    json.dump({"format": JSON_FORMAT, **document}, sys.stdout, indent=1, default=to_json)
    print(flush=True)


def text_width() -> int:
    return max(40, min(120, shutil.get_terminal_size().columns - 1))
