"""What the author of a report may choose."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, get_args

from wizard.model.errors import BadInput, did_you_mean
from wizard.values import field, frozen

Section = Literal["summary", "systems", "results", "findings", "method"]
SECTIONS: tuple[Section, ...] = get_args(Section)
LONGEST_NOTE = 65_536  # characters


@frozen
class TableOptions:
    """Those of `compare`."""

    by: str | None = None
    baseline: str | None = None
    only: Sequence[str] = ()
    ratios: bool = False
    details: bool = False
    across_versions: bool = False


@frozen
class Contents:
    title: str = ""
    note: str = ""  # the author's own words
    sections: Sequence[Section] = SECTIONS
    brief: bool = False
    table: TableOptions = field(default=TableOptions())
    more_tables: Sequence[TableOptions] = ()


def sections_named(names: Sequence[str]) -> list[Section]:
    """In the report's own order. A name may be several, with commas."""
    wanted = [word for name in names for word in re.split(r"[\s,]+", name.lower()) if word]
    for word in wanted or [""]:
        if word not in SECTIONS:
            choices = f"; choose among {', '.join(SECTIONS)}"
            raise BadInput(f"a report has no section {word!r}{did_you_mean(word, SECTIONS) or choices}")
    return [section for section in SECTIONS if section in wanted]
