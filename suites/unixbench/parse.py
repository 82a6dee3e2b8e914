"""Reads the report of UnixBench 4.1, 5.1 and 6.0."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wizard.api import TRUNCATED, Fact, FindingKind, Label, LogMarks, Metric, Output, Parsed

from .scores import OLD_INDEX, TESTS, partial_score, score_of

_NUMBER = r"\d{1,15}\.\d"
_BANNER = r"BYTE UNIX Benchmarks \(Version (\d[\w.-]{0,16}(?=[),])|\d\.\d\.\d)?"
_COPIES = r"in system; running (\d{1,5}) p"
_SAMPLES = r"\(\d{1,9}(?:\.\d)? s(?:ecs)?, *\d{1,5} ?samples\)"
_FINAL_SCORE = r"^\s*FINAL SCORE +(\d{1,15}\.\d)\s*$"
# What follows the unit may be cut, wrapped or commented on. A second figure makes it somebody's own table.
_RESULT = re.compile(rf"(.{{3,70}}?) ({_NUMBER})(?: ?([A-Za-z]\w{{0,7}})( ?\(.*)?)?")
_INDEX_ROW = re.compile(
    rf"(.{{3,70}}?) ({_NUMBER}) ({_NUMBER})(?: ({_NUMBER})(?: [^\d\s].*)?| \d{{1,15}}\.?)?"
)
_SCORE = re.compile(
    rf"(System|[23]D Graphics) Benchmarks Index Score( \(Partial Only\))? ({_NUMBER})(?: [^\d\s].*)?"
)
_NAMES = {test.title: name for name, test in TESTS.items()}
_UNITS = {"whetstone-double": "MWIPS", "shell1": "lpm", "shell8": "lpm"}

MARKS = LogMarks(
    inside=rf"{_BANNER}|{_COPIES}|{_SAMPLES}|Benchmarks (Index (Values|Score)|Partial Index)|{_FINAL_SCORE}"
    rf"|^\s*(Start )?Benchmark Run: |^\s*({'|'.join(map(re.escape, _NAMES))}) +\d|^\s*INDEX VALUES\s*$",
    first=_BANNER,
)

_INDEX_MISMATCH = FindingKind(
    "index-mismatch",
    "UnixBench's rows give {recomputed}, not {score}",
    "rows are missing, or the log was altered",
    "An imported score differs by over 1% from what its own rows give",
)
_NO_ROWS = TRUNCATED.worded(
    "UnixBench's run of {copies} copies has no results",
    "5.1.3 skips all tests above 16 copies, and graphics tests above one",
)
_GAVE_UP = TRUNCATED.worded("UnixBench gave up: {reason}")
_LOCALE_MISSING = FindingKind(
    "locale-missing",
    "The locale en_US.utf8 is missing, which makes UnixBench's shell tests faster than in published scores",
    "generate it",
)


@dataclass
class _Run:
    labels: dict[str, Label] = field(default_factory=dict)
    results: dict[str, tuple[float, str]] = field(default_factory=dict)  # with their units
    table: dict[str, tuple[float, float, float | None]] = field(
        default_factory=dict
    )  # baseline, result, index
    scores: dict[str, tuple[float, bool]] = field(default_factory=dict)  # and whether partial


def _slug(title: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", title.lower()))


def _unit(name: str) -> str:
    return _UNITS.get(name, "KBps" if name.startswith("fs") else "lps")


def _result(line: str) -> tuple[str, float, str] | None:
    row = _RESULT.fullmatch(line)
    if not row:
        return None
    name, value, unit = _NAMES.get(row[1]), float(row[2]), row[3] or ""
    if name is None:
        return (_slug(row[1]), value, unit) if re.match(rf" ?{_SAMPLES}|.*secs,", row[4] or "") else None
    # Cut after its first number, a row of the index table gives the baseline.
    if not unit and value == TESTS[name].baseline:
        return None
    if row[4]:
        return name, value, unit
    return (name, value, _unit(name)) if _unit(name).startswith(unit) else None


def _is_index_row(row: re.Match[str]) -> bool:
    """A title that ends in a figure shows a column that somebody added."""
    if row[1] in _NAMES:
        return True
    return bool(row[4]) and row[1][0].isalnum() and not re.search(rf" {_NUMBER}$", row[1])


def _runs(lines: list[str]) -> list[_Run]:
    """There is one for each count of copies. Among picked rows, a name that comes again opens the next."""
    runs = [_Run()]
    for line in lines:
        if len(line) > 400:
            continue
        run = runs[-1]
        if copies := re.search(_COPIES, line):
            runs.append(_Run({"copies": int(copies[1])}))
        elif (row := _INDEX_ROW.fullmatch(line)) and _is_index_row(row):
            name = _NAMES.get(row[1]) or _slug(row[1])
            if name in run.table or (name in TESTS and run.scores.keys() & {"index", OLD_INDEX}):
                runs.append(_Run())
            runs[-1].table[name] = float(row[2]), float(row[3]), float(row[4]) if row[4] else None
        elif result := _result(line):
            if result[0] in run.results or result[0] in run.table:
                runs.append(_Run())
            runs[-1].results[result[0]] = result[1:]
        elif score := _score(line):
            if score[0] in run.scores:
                runs.append(_Run())
            runs[-1].scores[score[0]] = score[1:]
    return runs


def _score(line: str) -> tuple[str, float, bool] | None:
    if final := re.match(_FINAL_SCORE, line):
        return OLD_INDEX, float(final[1]), False
    score = _SCORE.fullmatch(line)
    if not score:
        return None
    return "index" if score[1] == "System" else f"{_slug(score[1])}_index", float(score[3]), bool(score[2])


def _printed_score(run: _Run, name: str) -> Iterator[Parsed]:
    value, is_partial = run.scores[name]
    rows = [row for test, row in run.table.items() if test in TESTS or name == OLD_INDEX]
    recomputed = score_of([10 * result / (baseline or 1) for baseline, result, _ in rows])
    # Version 4 does not say how many tests its score covers.
    has_all_rows = name == OLD_INDEX or (name == "index" and len(rows) == len(TESTS))
    if name == "index" and is_partial:
        yield from partial_score(value, run.labels)
    elif has_all_rows and recomputed and not math.isclose(value, recomputed, rel_tol=0.01):
        yield Metric(name, value, "index", labels=run.labels, not_comparable="its rows give another score")
        yield _INDEX_MISMATCH(recomputed=recomputed, score=value)
    else:
        yield Metric(name, value, "index", labels=run.labels)


def _read_run(run: _Run, live: bool) -> Iterator[Parsed]:
    labels = run.labels
    for name, (value, unit) in run.results.items():
        if value:  # a test that did not run scores 0.0
            yield Metric(name, value, unit, labels=labels)
    for name, (baseline, result, index) in run.table.items():
        if result and name in TESTS and name not in run.results:  # people often paste this table alone
            yield Metric(name, result, _unit(name), labels=labels)
        if index is not None and result:
            other = "it has another baseline" if name in TESTS and baseline != TESTS[name].baseline else None
            yield Metric(f"{name}_index", index, "index", labels=labels, detail=True, not_comparable=other)
    if not live:  # a live step is one test, and the score is made from all of them
        for name in run.scores:
            yield from _printed_score(run, name)
    if labels and not (run.results or run.table or run.scores):
        yield _NO_ROWS(copies=labels["copies"])
    elif not run.scores and (run.table or (labels and run.results.keys() & TESTS.keys())):
        yield TRUNCATED(tool="UnixBench", end="its score")


def parse(output: Output) -> Iterator[Parsed]:
    lines = [" ".join(line.split()) for line in output.lines]
    if re.search(r"\d secs,|INDEX VALUES", output.text):  # until a banner says more
        yield Fact("version", "4 or older")
    for line in lines:
        if (banner := re.search(_BANNER, line)) and banner[1]:
            yield Fact("version", banner[1])
        elif line.startswith(("Language: ", "OS: ")):
            yield Fact("kernel" if line.startswith("OS") else "locale", line.partition(" ")[2])
    found = [item for run in _runs(lines) for item in _read_run(run, bool(output.key))]
    yield from found
    if abort := next((line for line in lines if line.startswith("Run: ")), None):
        yield _GAVE_UP(reason=abort[5:200])
    elif not found:
        yield TRUNCATED(tool="UnixBench", end="its report")
    if re.search(r'charmap="?(ANSI_X3|ASCII)', output.text) and re.search(r"Shell Scripts", output.text):
        yield _LOCALE_MISSING()
