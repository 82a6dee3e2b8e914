"""Reads the tables that `make see` writes to summary.out, of lmbench 2 and 3."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wizard.api import INCOMPLETE_RUN, NO_RESULTS, Fact, FindingKind, Parsed, prefix_factor

from .layout import BASIC, LAYOUTS, MEMORY, Layout, metric

BANNER = r"L M B E N C H +(\d) \. (\d) +S U M M A R Y"
TITLE = "|".join(layout.stock_title for layout in LAYOUTS)
_TITLE = re.compile(rf"\s*(?:{TITLE})")
_RULE = re.compile(r"\s*-{9} -{13}(?: +-{3,}){1,20}\s*")
_VALUE = re.compile(r"(\d{1,9}(?:\.\d{0,9})?(?:e-\d\d)?)([KM]?)")
_BLANK = re.compile(r"-|-1|0")
_GUESS = re.compile(r"\s+(No L[12] cache|Bad mhz)\?\s*$")

_DAMAGED = FindingKind(
    "damaged",
    "A row of {host} in lmbench's table '{table}' does not fit the columns, so it is left out",
    "import the raw results file instead",
)
_NO_LATENCIES = INCOMPLETE_RUN.worded(
    "A run of {host} has no memory latencies: lmbench guesses 'Bad mhz?', but the run was stopped early "
    "or left that group out"
)
_EMPTY = NO_RESULTS.worded("lmbench's summary has no results: no run had finished when it was made")


@dataclass
class _Table:
    layout: Layout
    ends: list[int] = field(default_factory=list)  # where each column's dashes end
    rows: list[str] = field(default_factory=list)


def read_summary(lines: Sequence[str]) -> Iterator[Parsed]:
    """Rows of one host and system are repeats, and become samples. Others are told apart by labels."""
    tables = _tables(lines)
    machines = {_machine(row) for table in tables for row in table.rows}
    hosts = {host for host, _ in machines}
    owners: dict[str, Layout] = {}  # MHz and 2p/0K stand in several tables
    for table in tables:
        for row in table.rows:
            host, system = _machine(row)
            labels = {"host": host} if len(hosts) > 1 else {}
            if len(machines) > len(hosts):
                labels["os"] = system
            values = _values(table, row)
            if values is None:
                yield _DAMAGED(host=host, table=table.layout.title)
            for name, value in (values or {}).items():
                if owners.setdefault(name, table.layout) is table.layout:
                    yield metric(name, value, labels=labels)
            if "Bad mhz?" in row:
                yield _NO_LATENCIES(host=host)
    if banner := next(filter(None, (re.search(BANNER, line) for line in lines)), None):
        yield Fact("version", f"{banner[1]}.{banner[2]}")
        if not machines:
            yield _EMPTY()
    if len(machines) == 1:
        host, system = next(iter(machines))
        yield Fact("hostname", host)
        yield Fact("kernel", system.partition(" ")[2])


def _tables(lines: Sequence[str]) -> list[_Table]:
    tables: list[_Table] = []
    table = None
    for line in lines:
        if _TITLE.match(line):
            table = _Table(next(layout for layout in LAYOUTS if re.match(layout.stock_title, line.lstrip())))
            tables.append(table)
        elif table and not table.ends and _RULE.fullmatch(line):
            table.ends = [dashes.end() for dashes in re.finditer("-+", line)]
        elif table and table.ends and _is_row(line):
            table.rows.append(line)
        elif table and table.rows:
            table = None
    # Reports often print a table once more where they explain it.
    return list({(t.layout.title, *(row.strip() for row in t.rows)): t for t in tables}.values())


def _is_row(line: str) -> bool:
    """A host, a system and its release, then values."""
    words = line.split(maxsplit=3)
    return (
        len(words) >= 3 and len(words[0]) <= 9 and len(words[1]) + len(words[2]) <= 12 and words[1].isalpha()
    )


def _machine(row: str) -> tuple[str, str]:
    host, *system = row.split()[:3]
    return host, " ".join(system)


def _values(table: _Table, row: str) -> dict[str, float] | None:
    """None where it is not certain which column a value is in."""
    layout, skipped = table.layout, 3 if table.layout is BASIC else 2  # host, system and description
    ends = table.ends[skipped : -1 if layout is MEMORY else None]
    if len(ends) not in (len(layout.columns), layout.older_count):
        return None
    words = list(re.finditer(r"\S+", _GUESS.sub("", row.rstrip()[:400])))
    if len(words) < 3:
        return None
    aligned = words[2].end() == table.ends[1]
    if layout is BASIC and aligned:
        words = [word for word in words if word.end() > table.ends[2]]
    else:
        words = words[skipped + 1 :]
    if len(words) > len(ends) or not all(_VALUE.fullmatch(w[0]) or _BLANK.fullmatch(w[0]) for w in words):
        return None
    places = list(range(len(words)))
    if 0 < len(words) < len(ends):
        # Blank cells: only the position tells, and some dashes are a column off.
        places = [min(range(len(ends)), key=lambda n: abs(ends[n] - word.end())) for word in words]
        near = all(abs(ends[n] - w.end()) <= 1 for n, w in zip(places, words) if not _BLANK.fullmatch(w[0]))
        if not (aligned and near):
            return None
    cells = ((layout.columns[place].name, _VALUE.fullmatch(word[0])) for place, word in zip(places, words))
    return {name: round(float(v[1]) * prefix_factor(v[2]), 9) for name, v in cells if v and float(v[1])}
