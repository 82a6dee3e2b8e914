"""One tool's output, gathered line by line and read by that tool's own parser."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence

from wizard.importer.cuts import without_cut_numbers
from wizard.importer.lines import UNREADABLE, Line
from wizard.importer.parts import share_out, split_rows
from wizard.importer.reading import NO_LINE_END, Place, Reading, Row, results_in
from wizard.importer.repairs import repaired
from wizard.importer.tracing import trace, unread_rows, unread_tests
from wizard.model.findings import CUT_SHORT, INTERNAL_ERROR, NO_RESULTS, TRUNCATED, Finding, FindingKind
from wizard.model.handover import accepted, describe_error
from wizard.model.kernel import is_trouble, kernel_finding
from wizard.model.results import Fact, Metric, Output, Parsed, Verdict
from wizard.model.suite import Suite
from wizard.text import MIB
from wizard.values import replace

PIECE = 4 * MIB  # a longer log is parsed in pieces that overlap
LINE_COST = 56  # what a line takes in memory besides its characters
_OVERLAP = MIB // 2
_MOST_KERNEL_MESSAGES = 20
_MOST_TEST_LINES = 5000  # a longer log of tests was not pasted by hand, and is parsed as it is
_CUT_FINDINGS = (TRUNCATED.code, CUT_SHORT.code, NO_RESULTS.code)

DAMAGED_LOG = FindingKind(
    "damaged-log",
    "Lines with a number that is cut or touches bytes that are not UTF-8 are left out ({count})",
    "check the serial line, or save the file as UTF-8",
)

_Traced = tuple[Parsed, "int | None"]  # with the number of its line


class Log:
    def __init__(self, suite: Suite, place: Place, opening: Line) -> None:
        self.suite, self.place, self.opening = suite, place, opening
        self.has_first = False
        self.marked = 0
        self.kernel_messages: list[str] = []
        self._indent = LINE_COST
        # Side by side, since a tuple for each line would double a long log's memory.
        self._lines: list[str] = []
        self._numbers = array("L")
        self._marks = bytearray()
        self._broken: set[int] = set()
        self._size = 0
        self._garbled = 0
        self._earlier: dict[object, list[_Traced]] = {}
        self._beginning = ""

    def add(self, line: Line, *, marked: bool = False) -> None:
        text = line.text
        if line.stamp:
            self.hear(text)
            if not self.opening.stamp:
                return
        if marked:
            self.marked += 1
            self._indent = min(self._indent, len(text) - len(text.lstrip(" \t")))
        # Line noise where a digit was, or beside one, would leave another number.
        if UNREADABLE in text and re.search(f"[0-9.]{UNREADABLE}|{UNREADABLE}[0-9.]", text):
            if marked or not _is_foreign_prose(text):
                self._garbled += 1
            return
        if self._size > PIECE:
            self._parse_piece()
        self._lines.append(text.lstrip(UNREADABLE))
        self._numbers.append(line.number)
        self._marks.append(marked)
        self._size += len(text) + LINE_COST
        if not line.whole:
            self._broken.add(line.number)

    def hear(self, kernel_message: str) -> None:
        has_room = len(self.kernel_messages) < _MOST_KERNEL_MESSAGES
        if has_room and is_trouble(kernel_message, measuring=self.suite.repeats):
            self.kernel_messages.append(kernel_message[:200])

    def has_results(self) -> bool:
        return bool(self._earlier or results_in(self._parse_text(self._joined())))

    def finish(self, is_known: Callable[[str], bool]) -> list[Reading]:
        """Several, where the output turns out to hold several logs."""
        rows = [
            Row(text, number, bool(marked), number not in self._broken)
            for text, number, marked in zip(self._unindented(), self._numbers, self._marks)
        ]
        self._lines = []
        tests = not self.suite.repeats
        if self._beginning or not rows or (tests and len(rows) > _MOST_TEST_LINES):
            return list(self._readings(self.place, rows, self._parse(rows)))
        rows, parsed = repaired(rows, self._parse, is_known)
        parts = list(split_rows(rows, self._parse, tests=tests))
        if len(parts) == 1:
            return list(self._readings(self.place, rows, parsed))
        readings: list[Reading] = []
        for caption, part in parts:
            place = replace(self.place, note=caption) if readings or caption else self.place
            readings += self._readings(place, part, self._parse(part))
        return readings

    def _readings(self, place: Place, rows: list[Row], parsed: list[Parsed]) -> Iterator[Reading]:
        texts, marks = [row.text for row in rows], [row.marked for row in rows]
        parsed = without_cut_numbers(rows, parsed, self._parse)
        indices = trace(texts, marks, results_in(parsed))
        if self.suite.repeats:
            unread = unread_rows(rows, parsed, set(indices), self._parse)
        else:
            unread = unread_tests(rows, parsed, set(indices))
        sources = [None if index is None else rows[index].number for index in indices]
        own = [row.number for row in rows if row.marked] + [number for number in sources if number]
        span = (min(own, default=self.opening.number), max(own, default=self.opening.number))
        if self._beginning:
            merged = [pair for pairs in self._merged(parsed, sources).values() for pair in pairs]
            parsed = [item for item, _ in merged]
            sources = [number for item, number in merged if isinstance(item, (Metric, Verdict))]
            span = (self.opening.number, span[1])
        # A test may print what it likes. Of a measurement, `unread` has all that was not understood.
        last = rows[-1].number if rows and self.suite.repeats else span[1]
        whole = Reading(
            self.suite,
            place,
            parsed,
            self._beginning + "\n".join([*texts, ""]),
            span,
            sources,
            self.has_first,
            self.marked,
            {row.number: row.text for row in unread},
            range(min(span[0], rows[0].number) if rows else span[0], last + 1),
        )
        noted = {row.number: row.note for row in rows if row.note}
        results = results_in(parsed)
        others = [item for item in parsed if isinstance(item, (Finding, Fact))]
        notes = [noted.get(number or 0, "") for number in sources]
        shares = share_out(parsed, notes, span, repeated=place.repeated)
        for share in shares:
            kept = [*(results[n] for n in share.members), *others, *share.findings, *self._damage_findings()]
            if len(shares) > 1:
                # Figures that were kept apart must not be pooled after all.
                place = replace(place, repeated=False)
            own_place = replace(place, note=share.note or place.note)
            yield replace(whole, place=own_place, parsed=kept, sources=[sources[n] for n in share.members])

    def _unindented(self) -> list[str]:
        if not self._indent:
            return self._lines
        # As in Markdown's code blocks.
        return [line[self._indent :] if line[: self._indent].isspace() else line for line in self._lines]

    def _joined(self) -> str:
        return "\n".join([*self._unindented(), ""])

    def _parse(self, rows: Sequence[Row]) -> list[Parsed]:
        text = "\n".join([*(row.text for row in rows), ""])
        return self._parse_text(text.removesuffix(NO_LINE_END + "\n"))

    def _parse_text(self, text: str) -> list[Parsed]:
        try:
            items = self.suite.parse(Output(text, kernel_messages=self.kernel_messages))
            return [accepted(self.suite.name, item, Metric, Verdict, Finding, Fact) for item in items]
        except Exception as error:  # a fault in one parser must not cost the other logs of the file
            return [
                INTERNAL_ERROR(
                    suite=self.suite.name, error=describe_error(self.suite.name, error), fails=False
                )
            ]

    def _parse_piece(self) -> None:
        text = self._joined()
        self._beginning = self._beginning or text[:MIB].rpartition("\n")[0] + "\n[...]\n"
        parsed = [item for item in self._parse_text(text) if getattr(item, "code", "") not in _CUT_FINDINGS]
        del text
        indices = trace(self._lines, self._marks, results_in(parsed))
        self._merged(parsed, [None if index is None else self._numbers[index] for index in indices])
        kept, self._size = 0, 0
        while self._size < _OVERLAP:
            kept += 1
            self._size += len(self._lines[-kept]) + LINE_COST
        del self._lines[:-kept], self._numbers[:-kept], self._marks[:-kept]

    def _merged(self, parsed: Iterable[Parsed], sources: Iterable[int | None]) -> dict[object, list[_Traced]]:
        """What a piece says of a test or a figure replaces what the piece before it said."""
        latest: dict[object, list[_Traced]] = {}
        numbers = iter(sources)
        for item in parsed:
            if isinstance(item, (Metric, Verdict)):
                key = (type(item), item.name, frozenset(item.labels.items()))
                latest.setdefault(key, []).append((item, next(numbers)))
            else:
                latest.setdefault(item if isinstance(item, Finding) else item.name, []).append((item, None))
        self._earlier.update(latest)
        return self._earlier

    def _damage_findings(self) -> Iterable[Finding]:
        if self._garbled:
            yield DAMAGED_LOG(count=self._garbled)
        if self.kernel_messages:
            yield kernel_finding(self.kernel_messages)


def _is_foreign_prose(text: str) -> bool:
    """Words in another encoding, such as GBK, which no tool's row is mistaken for."""
    words = text.strip()
    return "  " not in words and 3 * sum(not character.isascii() for character in words) >= len(words)
