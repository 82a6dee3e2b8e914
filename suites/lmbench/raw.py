"""Reads a raw results file, or one step's part of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wizard.api import Fact, FindingKind, Metric, Parsed

from .by_hand import Command, read_command
from .layout import metric
from .raw_blocks import HEADING, IMPOSSIBLE_VALUE, Block, read_block
from .raw_lines import NUMBER, is_result, read_line
from .sweeps import RANDOM_HEADING, STRIDED_HEADING

BANNER = r"\[lmbench(\d\.\d)\S* results for (\S+) (\S+) (\S+)"
_HEADING = re.compile(HEADING)
_ROW = re.compile(rf"({NUMBER})\s+(\S+)(?: MB/sec)?")
_SETTING = re.compile(r"\[([A-Z_]+): (.*)\]")
_SETTING_METRICS = {"MHZ": "mhz", "LINE_SIZE": "line_size", "SYNC_MAX": "copies"}
_SETTING_FACTS = {"MB": "mb", "ENOUGH": "enough", "PROCESSORS": "processors"}
_SETTING_WORDS = {"LMBENCH_VER": "version", "LMBENCH_SCHED": "placement", "MACHINE": "arch"}
# Errors share standard error with the results, and the programs exit with 0 regardless.
_ERROR = re.compile(
    r"(?:bind|connect|listen|sched_[gs]etaffinity:?|[\w: ]{0,24}[mv]alloc|lat_\w+(?: client)?): [A-Za-z/]"
    r"|\S{1,253}: RPC: |Recv timed out|Input file too small|unable to register|No RPC on "
)
_FIRST_WRAPPING_MB = 2148  # stream keeps its length in an int
MOST_ROWS = 100_000

_TOOL_ERROR = FindingKind("tool-error", "lmbench complained: {complaints}")
_UNREADABLE = IMPOSSIBLE_VALUE.worded("Left out of lmbench's results: {lines}")
_WRONG_STREAM_SIZE = IMPOSSIBLE_VALUE.worded(
    "With MB above 2147 lmbench's stream measures the wrong size, so its figures are left out"
)


def read_raw(lines: Iterable[str], mb: int | None = None) -> list[Parsed]:
    reader = _Reader(mb)
    for line in lines:
        reader.feed(line.strip())
    reader.keep(reader.end_block(closed=False))
    found = reader.found
    found += _null_io(found)
    if (reader.mb or 0) >= _FIRST_WRAPPING_MB:
        found = _without_stream(found)
    if reader.errors:
        found.append(_TOOL_ERROR(complaints="; ".join(reader.errors)))
    if reader.unreadable:
        found.append(_UNREADABLE(lines="; ".join(reader.unreadable)))
    return found


class _Reader:
    def __init__(self, mb: int | None) -> None:
        self.mb = mb
        self.block: Block | None = None
        self.load_heading: str | None = None
        self.errors: list[str] = []
        self.unreadable: list[str] = []
        self.command: Command | None = None  # the last one typed, while its output goes on
        self.found: list[Parsed] = []

    def keep(self, items: Iterable[Parsed]) -> None:
        for item in items:
            if self.command and isinstance(item, Metric):
                item = replace(item, labels={**item.labels, **self.command.labels})
            self.found.append(item)

    def feed(self, line: str) -> None:
        command, typed = self.command, read_command(line)
        if command and (figure := command.lone_figure(line)):
            self.keep([figure])
            self.command = None
            return
        is_output = not line or line.startswith(('"', "stride=")) or _ROW.fullmatch(line) or is_result(line)
        if typed or (command and not is_output and not _ERROR.match(line)):
            self.keep(self.end_block())
            self.command = command = typed
        if not (command and command.prints_rows and self._read_bare(command, line)):
            self.keep(self.read(line))

    def _read_bare(self, command: Command, line: str) -> bool:
        if stride := re.fullmatch(r'"?stride=(\d{1,9})', line):
            command.stride = int(stride[1])
        elif jobs := re.fullmatch(r'"pmake jobs=(\d{1,6})', line):
            command.jobs = int(jobs[1])
        elif row := _ROW.fullmatch(line):
            point = command.point(float(row[1]), row[2]) if re.fullmatch(NUMBER, row[2]) else None
            if point is None:
                _note(self.unreadable, f"{command.program}: {line}")
            elif len(self.found) < MOST_ROWS:
                self.keep([point])
        else:
            return False
        return True

    def read(self, line: str) -> Iterator[Parsed]:
        if self.block and (row := _ROW.fullmatch(line)):
            if not re.fullmatch(NUMBER, row[2]) or not float(row[2]):
                _note(self.unreadable, f"{self.block.heading.lstrip(chr(34))}: {line}")
            elif len(self.block.rows) < MOST_ROWS:
                self.block.rows.append((float(row[1]), float(row[2])))
        elif not line:
            # Pasted text may have a blank line under a heading.
            if self.block and self.block.rows:
                yield from self.end_block()
        elif line in (STRIDED_HEADING, RANDOM_HEADING):
            yield from self.end_block()
            self.load_heading = line
        elif _HEADING.fullmatch(line):
            yield from self.end_block()
            self.block = Block(line, self.load_heading, self.mb)
        elif line.startswith('"'):
            yield from self.end_block()
        elif line.startswith("["):
            yield from self._header(line)
        elif results := list(read_line(line)):
            yield from self.end_block()
            yield from results
        elif is_result(line):
            _note(self.unreadable, line)
        elif _ERROR.match(line):
            _note(self.errors, line)

    def end_block(self, closed: bool = True) -> Iterator[Parsed]:
        block, self.block = self.block, None
        if block:
            block.closed = closed
            yield from read_block(block)

    def _header(self, line: str) -> Iterator[Parsed]:
        if banner := re.match(BANNER, line):
            yield Fact("hostname", banner[3])
            yield Fact("kernel", banner[4])
        if not (setting := _SETTING.fullmatch(line)):
            return
        key, text = setting[1], setting[2].strip()
        digits = re.match(r"\d{1,7}\b", text)
        number = int(digits[0]) if digits else 0
        if key in _SETTING_METRICS and number:
            yield metric(_SETTING_METRICS[key], number)
        elif key in _SETTING_FACTS and number:
            yield Fact(_SETTING_FACTS[key], number)
            self.mb = number if key == "MB" else self.mb
        elif key in _SETTING_WORDS and text:
            yield Fact(_SETTING_WORDS[key], text[:80])


def _note(notes: list[str], line: str) -> None:
    if len(notes) < 3 and line[:120] not in notes:
        notes.append(line[:120])


def _null_io(found: list[Parsed]) -> list[Metric]:
    reads, writes = (
        [item for item in found if isinstance(item, Metric) and item.name == name]
        for name in ("null_read", "null_write")
    )
    return [
        metric("null_io", round((read.value + write.value) / 2, 5), labels=read.labels)
        for read, write in zip(reads, writes)
        if read.labels == write.labels
    ]


def _without_stream(found: list[Parsed]) -> list[Parsed]:
    kept = [item for item in found if not (isinstance(item, Metric) and item.name.startswith("stream"))]
    if len(kept) < len(found):
        kept.append(_WRONG_STREAM_SIZE())
    return kept
