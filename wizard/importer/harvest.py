"""Collects the logs of an import. Their text waits on disk, so memory does not grow with the files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import IO

from wizard.importer.columns import ADDED, REMOVED
from wizard.importer.containers import System
from wizard.importer.described import Statements, statements_of_log
from wizard.importer.lines import UNREADABLE
from wizard.importer.log import DAMAGED_LOG
from wizard.importer.naming import log_labels, numbered
from wizard.importer.reading import Place, Reading, results_in
from wizard.model.errors import BadInput
from wizard.model.findings import NO_RESULTS, Finding, FindingKind
from wizard.model.results import Metric, Parsed
from wizard.model.step import Label
from wizard.values import field, frozen, replace

MOST_LOGS = 5_000
MOST_RESULTS = 100_000
_MOST_COPIES = 10
_MOST_REMARKS = 20

_GARBLED_NAMES = DAMAGED_LOG.worded(
    "{file} is not UTF-8, so the names of its logs are garbled", "save it as UTF-8"
)
_EMPTY_LOG = NO_RESULTS.worded("The {suite} log in {file} holds no result")
_EMPTY_SECTION = NO_RESULTS.worded("The {suite} log under {heading!r} in {file} holds no result")
_REPEATED_LOG = FindingKind(
    "repeated-log",
    "{file} repeats a log with the very same results",
    "only {most} copies are kept",
    severity="note",
)
_FROM_DIFF = FindingKind(
    "from-diff",
    "{file} holds a diff, whose two sides are read as separate logs",
    "what it does not show is missing from both",
    severity="note",
)


@frozen
class Found:
    """A log with results."""

    suite: str
    path: str  # of its file
    file: str  # the short name for that
    parsed: Sequence[Parsed]
    span: tuple[int, int]
    sources: Sequence[int | None]
    place: Place = field(default=Place())
    system: System = field(default_factory=System)
    statements: Statements = field(default_factory=dict)
    shelved: tuple[int, int] = (0, 0)  # where its text starts, and its size
    # These take all the logs to settle.
    number: int = 0
    system_name: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    given: Mapping[str, Label] = field(default_factory=dict)  # the user's labels

    @property
    def step(self) -> str:
        return f"imported/{self.number}-{self.suite}"

    @property
    def all_labels(self) -> dict[str, Label]:
        return {**self.labels, **self.given}


class Harvest:
    def __init__(self, shelf: IO[bytes]) -> None:
        self.findings: list[Finding] = []
        self.count = 0  # of the logs that had results, kept or not
        self._shelf = shelf
        self._entries: list[Found] = []
        self._results = 0
        self._copies: Counter[int] = Counter()
        self._holders: dict[tuple[str, str, float], set[tuple[str, float]]] = {}

    def add_log(self, log: Reading, path: str, file: str, system: System) -> None:
        results = results_in(log.parsed)
        if not results:
            # Prose and commands mention tools too.
            if not log.place.in_prose and (log.has_first or log.marked > 2):
                self._remark_empty(log, file)
            return
        self.count += 1
        if any(UNREADABLE in heading for heading in log.place.headings):
            self.remark(_GARBLED_NAMES(file=file))
        if log.place.stream.startswith((REMOVED, ADDED)):
            self.remark(_FROM_DIFF(file=file))
        elif self._is_quotation(log, file):
            return
        copy = hash((file, log.place, repr(results)))
        self._copies[copy] += 1
        if self._copies[copy] <= _MOST_COPIES or len(results) < 2:
            found = Found(log.suite.name, path, file, log.parsed, log.span, log.sources, log.place, system)
            self.add(replace(found, statements=statements_of_log(log.text, log.parsed)), log.text)
        else:
            self.remark(_REPEATED_LOG(file=file, most=_MOST_COPIES, suite=log.suite.name))

    def add(self, found: Found, text: str) -> None:
        self._results += len(found.parsed)
        if len(self._entries) >= MOST_LOGS or self._results > MOST_RESULTS:
            raise BadInput(
                f"{found.file}: one import holds at most {MOST_LOGS:,} logs and {MOST_RESULTS:,} results; "
                "import it in parts"
            )
        start = self._shelf.tell()
        self._entries.append(replace(found, shelved=(start, self._shelf.write(text.encode()))))

    def remark(self, finding: Finding) -> None:
        if len(self.findings) < _MOST_REMARKS and finding not in self.findings:
            self.findings.append(finding)

    def _remark_empty(self, log: Reading, file: str) -> None:
        if log.place.headings:
            self.remark(_EMPTY_SECTION(heading=log.place.headings[-1], file=file, suite=log.suite.name))
        else:
            self.remark(_EMPTY_LOG(file=file, suite=log.suite.name))
        for item in log.parsed:
            if isinstance(item, Finding) and item.code != NO_RESULTS.code:
                self.remark(replace(item, suite=log.suite.name))

    def _is_quotation(self, log: Reading, file: str) -> bool:
        """Reports and mails quote parts of a log that they have given in full."""
        figures = [(item.name, item.value) for item in log.parsed if isinstance(item, Metric)]
        if not figures:
            return False
        own = set(figures)
        quotes = (self._holders.get((file, *figure), set()) for figure in figures[:3])
        if not log.has_first and any(own < earlier for earlier in quotes):
            return True
        if log.has_first and len(self._holders) < MOST_RESULTS:
            self._holders.update({(file, *figure): own for figure in figures})
        return False

    def logs(self) -> list[Found]:
        """Numbered as they stand in the files, and labelled so that they stay apart."""
        order = {path: index for index, path in enumerate(dict.fromkeys(log.path for log in self._entries))}
        logs = _with_system_names(sorted(self._entries, key=lambda log: (order[log.path], log.span[0])))
        systems = Counter(path for path, _ in {(log.path, log.system_name) for log in logs})
        by_suite: dict[str, list[tuple[str, Place]]] = {}
        for log in logs:
            place = log.place
            if log.system_name and systems[log.path] > 1:
                place = replace(place, headings=(log.system_name, *place.headings))
            by_suite.setdefault(log.suite, []).append((log.file, place))
        labels = {suite: iter(log_labels(places)) for suite, places in by_suite.items()}
        return [replace(log, number=n, labels=next(labels[log.suite])) for n, log in enumerate(logs, 1)]

    def text_of(self, log: Found) -> str:
        start, size = log.shelved
        self._shelf.seek(start)
        return self._shelf.read(size).decode()


def _with_system_names(logs: Sequence[Found]) -> list[Found]:
    titles: dict[tuple[str, int], str] = {}
    for log in logs:
        if log.place.system:
            processor = log.system.statements.get("cpu_model", [log.file])[0]
            titles.setdefault((log.path, log.place.system), log.system.name or str(processor))
    names = dict(zip(titles, numbered(list(titles.values()), [""] * len(titles))))
    return [replace(log, system_name=names.get((log.path, log.place.system), "")) for log in logs]
