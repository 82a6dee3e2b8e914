"""Keeps unlike things apart where one stretch of a tool's output gives the same figure more than once."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from wizard.importer.leads import changed_leads
from wizard.importer.looks import caption_of, has_decimal, is_filler, is_sentence, looks_like_result
from wizard.importer.reading import Parse, Row, identity, results_in
from wizard.model.findings import Finding, FindingKind
from wizard.model.results import Metric, Parsed, Verdict

_MOST_JOINS = 30  # each parses all that came before it again
_AGREEING = 1.1
_FAR_APART = 1.5
_MANY = 20

_TAKEN_AS_REPEATS = FindingKind(
    "taken-as-repeats",
    "Lines {first} to {last} give {name} up to {count} times with nothing to tell them apart, and the "
    "figures mostly agree, so they are pooled as repeats",
    "if they are not, put a caption above each",
    "Three in four of the figures that a log gives more than once agree within 10%, and among fewer than "
    "twenty none differs by half",
    severity="note",
)
KEPT_APART = FindingKind(
    "kept-apart",
    "Lines {first} to {last} give {name} as both {low:g} and {high:g} with nothing to tell them apart, so "
    "they are kept as separate logs, in order",
    "name them with --name, or pool them with --repeats",
)


class _Start(NamedTuple):
    at: int
    kind: Literal["caption", "header", "row"]
    caption: str = ""
    earlier_caption: str = ""  # what stood in its place above the rows before


class Share(NamedTuple):
    """Some of a log's results, by their position among them."""

    note: str
    members: Sequence[int]
    findings: Sequence[Finding] = ()


def split_rows(rows: list[Row], parse: Parse, *, tests: bool) -> Iterator[tuple[str, list[Row]]]:
    """Cuts at a caption or a header where reading on would pool figures or lose them. Gives captions too."""
    starts = list(_starts(rows, parse, tests))
    if not tests:
        starts = _with_changed_leads(starts, rows)
    if not starts:
        yield "", rows
        return
    caption, part, joins = "", rows[: starts[0].at], 0
    for start, end in zip(starts, [*(start.at for start in starts[1:]), len(rows)]):
        following = rows[start.at : end]
        apart = _apart(part, following, start, parse) if joins < _MOST_JOINS else None
        if apart:
            yield caption or start.earlier_caption, part
            caption, part, joins = start.caption, apart, 0
        else:
            part += following
            joins += 1
    yield caption, part


def _starts(rows: Sequence[Row], parse: Parse, tests: bool) -> Iterator[_Start]:
    """Where another log may begin."""
    own = [row.marked or (not tests and looks_like_result(row.text)) for row in rows]
    opening = next((row for row in rows if row.marked), rows[0])
    first_test = _test_word(opening, parse)
    headers: set[str] = set()  # since the last start, as is `first_row`
    first_row = ""
    above = -1  # the last line with words
    set_off = begun = False
    for index, row in enumerate(rows):
        if is_filler(row.text):
            continue
        start = None
        if own[index] and begun:
            words = caption_of(rows[above].text, set_off=set_off and not tests)
            is_header = row.text in headers or (row.text == opening.text and _is_header(row, tests))
            if words and (not rows[above].marked or (is_header and "./" in words)):
                start = _Start(above, "caption", words)
            elif is_header:
                start = _Start(index, "header")
            elif not tests and not own[above] and is_sentence(rows[above].text):
                start = _Start(above, "caption")
            elif _shape(row.text) == first_row or row.text.split()[0] == first_test:
                start = _Start(index, "row")
        if start:
            headers, first_row = set(), ""
            yield start
        if _is_header(row, tests):
            headers.add(row.text)
        elif row.marked and not first_row and "=" not in row.text and looks_like_result(row.text):
            first_row = _shape(row.text)
        begun = begun or own[index]
        set_off = above < index - 1 or own[above]
        above = index


def _with_changed_leads(starts: Sequence[_Start], rows: Sequence[Row]) -> list[_Start]:
    """A caption that stands just above its rows says most. Any other start gives way to a changed lead."""
    by_row = {start.at: start for start in starts}
    for lead in changed_leads(rows):
        within = [by_row[index] for index in lead.rows if index in by_row]
        if not any(start.caption for start in within):
            for start in within:
                del by_row[start.at]
            by_row[lead.rows.start] = _Start(lead.rows.start, "caption", lead.words, lead.earlier_words)
    return sorted(by_row.values())


def _is_header(row: Row, tests: bool) -> bool:
    return row.marked and not tests and not has_decimal(row.text)


def _test_word(row: Row, parse: Parse) -> str:
    """Its first word, if the row is a test's whole entry in a list, and that word is the test's name."""
    names = tuple(item.name for item in parse([row]) if isinstance(item, Verdict))
    word = "".join(row.text.split()[:1])
    return word if word.rstrip(":").endswith(names) else ""


def _shape(text: str) -> str:
    """A row without its figures."""
    return " ".join(re.sub(r"\d+\.\d*", "0", text[:400]).split())


def _apart(part: list[Row], following: list[Row], start: _Start, parse: Parse) -> list[Row] | None:
    """The following rows as a log of their own, if they are one."""
    alone, later = following, results_in(parse(following))
    if not later and start.kind == "caption":
        # Rows under a second caption often go without the header that the first ones have.
        headers = [row for row in part if row.marked and not has_decimal(row.text)]
        alone = [*(row._replace(number=following[0].number) for row in headers[-1:]), *following]
        later = results_in(parse(alone))
    earlier = results_in(parse(part)) if later else []
    if not earlier:
        return None
    together = results_in(parse([*part, *following]))
    if start.kind == "row":  # rows that the parser keeps may be repeats, or two logs that take turns
        lost = len(earlier) + len(later) - len(together)
        fewer = min(len(earlier), len(later))
    else:
        counts = [len(set(map(identity, results))) for results in (earlier, later, together)]
        lost, fewer = counts[0] + counts[1] - counts[2], min(counts[:2])
    if start.caption:  # a parser may keep the two apart by a number, but a caption says more
        lost = max(lost, len(set(map(identity, earlier)) & set(map(identity, later))))
    names = {result.name for result in earlier}
    lost = min(lost, sum(result.name in names for result in later))
    is_summary = len(together) == len(earlier) and _said(later) <= _said(earlier)
    return alone if 2 * lost > fewer and not is_summary else None


def _said(results: Sequence[Metric | Verdict]) -> set[object]:
    return {(item.name, item.value if isinstance(item, Metric) else item.verdict) for item in results}


def share_out(
    parsed: Sequence[Parsed], notes: Sequence[str], span: tuple[int, int], *, repeated: bool
) -> list[Share]:
    """The last guard: no figure that is given twice is pooled without a word. `notes` has one per result."""
    results = results_in(parsed)
    everything = range(len(results))
    if not _doubles(results, everything):
        return [Share(notes[0] if len(set(notes)) == 1 else "", everything)]
    by_note: dict[str, list[int]] = {}
    for index, note in enumerate(notes):
        by_note.setdefault(note, []).append(index)
    return [
        share
        for note, members in by_note.items()
        for share in _guarded(results, Share(note, members), span, repeated)
    ]


def _doubles(results: Sequence[Metric | Verdict], members: Sequence[int]) -> list[list[Metric]]:
    alike: dict[object, list[Metric]] = {}
    for index in members:
        if isinstance(metric := results[index], Metric):
            alike.setdefault(identity(metric), []).append(metric)
    return [metrics for metrics in alike.values() if len(metrics) > 1]


def _spread(metrics: Sequence[Metric]) -> float:
    low, high = min(metric.value for metric in metrics), max(metric.value for metric in metrics)
    if low == high:
        return 1
    return high / low if low > 0 else float("inf")


def _guarded(
    results: Sequence[Metric | Verdict], share: Share, span: tuple[int, int], repeated: bool
) -> list[Share]:
    doubles = _doubles(results, share.members)
    if not doubles:
        return [share]
    widest = max(doubles, key=_spread)
    name, count = widest[0].name, max(map(len, doubles))
    agree = statistics.fmean(_spread(metrics) <= _AGREEING for metrics in doubles) >= 0.75
    # Among many figures, a few are always noisy.
    agree = agree and (_spread(widest) <= _FAR_APART or len(doubles) >= _MANY)
    if agree and repeated:
        return [share]
    if agree:
        return [
            share._replace(findings=[_TAKEN_AS_REPEATS(first=span[0], last=span[1], name=name, count=count)])
        ]
    values = [metric.value for metric in widest]
    finding = KEPT_APART(first=span[0], last=span[1], name=name, low=min(values), high=max(values))
    seen: Counter[object] = Counter()
    turns: list[list[int]] = [[] for _ in range(count)]
    for index in share.members:
        key = identity(results[index])
        turns[seen[key]].append(index)
        if isinstance(results[index], Metric):
            seen[key] += 1
    return [Share(share.note, members, [finding]) for members in turns]
