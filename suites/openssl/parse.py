"""Reads `openssl speed`, as text or with -mr, from one process or from -multi."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from wizard.api import (
    NOT_COMPARABLE,
    TRUNCATED,
    Fact,
    Finding,
    FindingKind,
    Label,
    LogMarks,
    Metric,
    Output,
    Parsed,
)

from .calls import ELAPSED, HEADER, PUBLIC_KEY, Call, read_calls
from .ciphers import is_timed_by_version, size_problem
from .rows import KEY_HEADER, KEY_ROW, MACHINE_KEY_ROW, Row

_USUAL_SIZES = [16, 64, 256, 1024, 8192, 16384]
_LEAST_CPU_SHARE = 0.9

MARKS = LogMarks(
    inside=rf"{HEADER}|^\s*Doing \S.{{0,40}} for \d+s(?: on \d+ size blocks|: )|^\s*(Got: )?\+(F|H|DTP?):\w"
    r"|^\s*(Forked child \d+$|OpenSSL \d+\.\d+\.\d|version: \d+\.\d+\.\d+\S*$)"
    rf"|{ELAPSED}|The 'numbers' are in 1000s|{KEY_HEADER}|{KEY_ROW}|{MACHINE_KEY_ROW}"
    r"|^\s*(?:\* `?)?[A-Za-z][\w() /-]{1,40}?\d+\.\d\dk( +\d+\.\d\dk){4}",
    first=rf"{ELAPSED}|^\s*Forked child 0$",
)

_SHORT_ROW = TRUNCATED.worded(
    "In OpenSSL's output {name} has {figures} figures for {sizes} sizes, so that is left out"
)
_NO_LAST_SIZE = TRUNCATED.worded(
    "In OpenSSL's output {name} has no whole figure for 16 KiB, so that is left out"
)
_CUT_EDGE = TRUNCATED.worded("In OpenSSL's output the right edge is cut, so that is left out")
_CUT_KEY_ROW = TRUNCATED.worded(
    "In OpenSSL's output the row of {name} is cut or lacks its header, so that is left out"
)
_UNCLEAR_KEY_ROW = TRUNCATED.worded(
    "In OpenSSL's output a {name} row names no algorithm or may be in seconds, so that is left out",
    "run it without -mr",
)
_LOST_PROCESSES = TRUNCATED.worded(
    "In OpenSSL's output only {answered} of {forked} processes reported, so that is left out",
    when="A `-multi` process died, which OpenSSL's exit status hides",
)
_CALLS_FAILED = FindingKind(
    "calls-failed",
    "OpenSSL's calls of {name} failed ({error}), so their rate is left out",
    "use a size and an algorithm that this OpenSSL takes",
    "OpenSSL printed an error while it measured, or measured nothing. Its exit status hides both",
    effect="incomplete",
)
_CPU_TIME = FindingKind(
    "cpu-time",
    "OpenSSL divided by user CPU time, which was only {share:.0%} of the elapsed time, so those figures are "
    "too high",
    "run it with -elapsed",
    effect="excluded",
)
_ODD_SIZE = NOT_COMPARABLE.worded("{problem}, so its figures at other sizes are not comparable")
_WRONG_TOTAL = NOT_COMPARABLE.worded(
    "OpenSSL's total of {name} is not the sum of what its processes reported"
)
_VERSION_UNKNOWN = FindingKind(
    "version-unknown",
    "This log names no OpenSSL version, and patch releases changed how GCM, CCM, OCB and SIV are timed, so "
    "their sizes under 8 KiB are not comparable",
    "import it with its version line",
    effect="excluded",
)
_MASKED = FindingKind(
    "capability-mask",
    "OpenSSL ran with the capability mask {mask}, which can switch the CPU's extensions off",
    "the label mask keeps those figures apart",
)


class _Table:
    """The figures of one call."""

    def __init__(self, call: Call, labels: dict[str, Label], findings: dict[str, Finding]) -> None:
        self._call, self._labels, self._findings = call, labels, findings
        self._children: dict[str, list[Row]] = {}
        for row in call.children_rows:
            self._children.setdefault(row.name, []).append(row)
        # Progress that fits no row's name is held against all of them.
        names = {PUBLIC_KEY[0], *(self._name(row) for row in call.rows)}
        self._stray_error = next((text for (name, _), text in call.errors.items() if name not in names), None)
        self._stray_share = min((it for (name, _), it in call.shares.items() if name not in names), default=1)

    def _find(self, finding: Finding) -> None:
        self._findings.setdefault(finding.template or "", finding)

    def metrics(self) -> Iterator[Metric]:
        call = self._call
        if call.begun and not call.rows and not call.key_rows:
            self._find(TRUNCATED(tool="OpenSSL", end="its table"))
        elif call.answered and call.forked - call.answered and not call.shortened:
            self._find(_LOST_PROCESSES(answered=len(call.answered), forked=len(call.forked)))
        else:
            for row in call.rows:
                yield from self._throughputs(row)
            for row in call.key_rows:
                yield from self._operations(row)

    def _name(self, row: Row) -> str:
        if row.name != "evp":  # 1.1.1's name for the total of -multi
            return row.name
        last = self._call.children_rows[-1:]
        return last[0].name if last else (self._call.option("evp") or row.name).lower()

    def _sizes(self, row: Row) -> Sequence[int]:
        asked = self._call.option("bytes") or ""
        sizes = self._call.sizes or ([int(asked[:10])] if asked.isdecimal() else _USUAL_SIZES)
        if len(row.rates) == len(sizes):
            return sizes
        # Before 1.1.0 there is no 16 KiB. sbc-bench prints such rows under a header of all six.
        if sizes == _USUAL_SIZES and len(row.rates) == 5:
            if not self._call.version.startswith(("0.", "1.0.")):
                self._find(_NO_LAST_SIZE(name=row.name))
            return sizes
        if (row.cut or self._call.cut_header) and self._call.sizes:
            self._find(_CUT_EDGE())
            return sizes
        self._find(_SHORT_ROW(name=row.name, figures=len(row.rates), sizes=len(sizes)))
        return []

    def _is_sum(self, name: str, row: Row) -> bool:
        parts = self._children.get(name, [])
        if len(parts) != self._call.processes:
            return True
        sums = map(sum, zip(*(part.rates for part in parts)))
        return all(math.isclose(own, summed, rel_tol=0.01, abs_tol=1) for own, summed in zip(row.rates, sums))

    def _throughputs(self, row: Row) -> Iterator[Metric]:
        name, labels = self._name(row), dict(self._labels)
        if "-decrypt" in self._call.command.split():
            labels["direction"] = "decrypt"
        is_sum = self._is_sum(name, row)
        for size, rate in zip(self._sizes(row), row.rates):
            if self._failed(name, (name, size), rate):
                continue
            doubt = self._clock_doubt((name, size))
            if not is_sum:
                doubt = "its processes give another total"
                self._find(_WRONG_TOTAL(name=name))
            elif problem := size_problem(name, size):
                doubt = problem
                self._find(_ODD_SIZE(problem=problem))
            elif not self._call.version and is_timed_by_version(name, size):
                doubt = "its timing depends on OpenSSL's version, which is unknown"
                self._find(_VERSION_UNKNOWN())
            point = {**labels, "size": size}
            yield Metric(name, rate, "kB/s", labels=point, axis="size", not_comparable=doubt)

    def _operations(self, row: Row) -> Iterator[Metric]:
        if row.cut:
            self._find(_CUT_KEY_ROW(name=row.name))
        elif not row.rates:
            self._find(_UNCLEAR_KEY_ROW(name=row.name))
        elif not self._failed(row.name, PUBLIC_KEY, row.rates[0]):
            doubt = self._clock_doubt(PUBLIC_KEY)
            yield Metric(row.name, row.rates[0], "ops/s", labels=self._labels, not_comparable=doubt)

    def _failed(self, name: str, key: tuple[str, int], rate: float) -> bool:
        # The processes of -multi print in any order, so an error belongs to no one size.
        any_error = next(iter(self._call.errors.values()), None) if self._call.is_multi else None
        error = self._call.errors.get(key) or self._stray_error or any_error
        if error or not rate:
            self._find(_CALLS_FAILED(name=name, error=error or "it measured nothing"))
        return bool(error or not rate)

    def _clock_doubt(self, key: tuple[str, int]) -> str | None:
        share = self._call.shares.get(key, self._stray_share)
        if share >= _LEAST_CPU_SHARE or _is_wall_clock(self._call):
            return None
        self._find(_CPU_TIME(share=share))
        return "it was timed by CPU time, far below the elapsed time"


def _is_wall_clock(call: Call) -> bool:
    return call.elapsed or call.is_multi or "-elapsed" in call.command.split()


def _facts(lines: list[str], calls: list[Call]) -> Iterator[Fact]:
    if versions := dict.fromkeys(call.version for call in calls if call.version):
        yield Fact("version", ", ".join(list(versions)[:4]))
    if compiler := next((line for line in lines if line.startswith("compiler: ")), None):
        words = compiler.split()[1:]
        tuning = (word for word in words[1:] if word.startswith(("-O", "-m")))
        yield Fact("compiler", " ".join([*words[:1], *tuning]))
    if any(call.shares and not _is_wall_clock(call) for call in calls):
        yield Fact("clock", "user CPU")
    elif any(map(_is_wall_clock, calls)):
        yield Fact("clock", "wall")


def parse(output: Output) -> Iterator[Parsed]:
    lines = [line.strip() for line in output.lines]
    calls = read_calls(lines)
    versions = {call.version for call in calls if call.rows or call.key_rows}
    findings: dict[str, Finding] = {}
    metrics: list[Metric] = []
    for call in calls:
        labels = call.labels
        if len(versions) > 1 and call.version:
            labels["version"] = call.version
        if call.mask and not output.key:  # in a step of ours only a variant sets one, and that has its label
            labels["mask"] = call.mask
            findings.setdefault("mask", _MASKED(mask=call.mask))
        metrics += _Table(call, labels, findings).metrics()
    yield from _facts(lines, calls)
    yield from metrics
    yield from findings.values()
    if output.key and not metrics and not findings:
        yield TRUNCATED(tool="OpenSSL", end="its table")
