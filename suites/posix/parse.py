"""Verdicts from one test's exit status, or from the logs of the suite's own runners."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from wizard.api import Finding, LogMarks, Metric, Output, Parsed, Verdict, kernel_fault

BUILD_FAILED = "build failed"
COMPILES = "compiles; it is not meant to run"
NOT_APPLICABLE = ("unsupported", "untested")
# The suite's own codes, which differ from those of the rest of LTP.
_BY_STATUS = {0: "PASS", 1: "FAILED", 2: "UNRESOLVED", 4: "UNSUPPORTED", 5: "UNTESTED"}
_BY_WORD = {
    "PASS": ("pass", None),
    "FAILED": ("fail", None),
    "FAIL": ("fail", None),
    "UNRESOLVED": ("broken", "unresolved"),
    "UNSUPPORTED": ("skip", "unsupported"),
    "UNTESTED": ("skip", "untested"),
    "HUNG": ("timeout", "hung"),
    "SIGNALED": ("broken", "killed by a signal"),
    "INTERRUPTED": ("broken", "killed by a signal"),
    "Segmentaion Fault": ("broken", "killed by a signal"),  # as execute.sh spells it
    "EXITED ABNORMALLY": ("broken", "exited abnormally"),
    "SKIPPED": ("broken", BUILD_FAILED),  # "test not present"
}
_NAME = r"(?<![\w./+-])([\w./+-]{1,200})"
_RESULT = re.compile(rf"{_NAME}: ?execution:\s?({'|'.join(_BY_WORD)})\b")
_BUILD_FAILURE = re.compile(rf"{_NAME}(?:: (?:build|link): FAILED| compile FAILED)")
_PREAMBLE = re.compile(r"^(?:\[[\d:?]+\])?Test (?:\S+ )?(?:FAILED|(?i:unresolved)|cannot test): ")
_BLOCK_COUNT = re.compile(r"^\W{0,8}(PASS|TOTAL)(?:ED:|:)?\s+(\d{1,7})\s*$")
_SUMMED_COUNT = re.compile(r"^\s*Total ?(PASS|FAIL):\s*(\d{1,7})\s*$")

MARKS = LogMarks(
    inside=r"\S: ?(?:execution|build|link): ?[A-Z]{4}|\S compile (?:PASSED|FAILED)"
    r"|^(?:PASS|FAIL|TOTAL)\s+\d+\s*$|^\s*\* (?:TOTAL|PASSED|UNRESOLVED|UNTESTED): +\d"
    r"|^\s*Total (?:PASS|FAIL): *\d"
)


def parse(output: Output) -> Iterable[Parsed]:
    if not output.key:
        return _read_log(output)
    verdict = _run_verdict(output.key, output)
    if verdict and verdict.verdict in ("pass", "skip") and (fault := kernel_fault(output.kernel_messages)):
        verdict = Verdict(output.key, "warn", f"the kernel logged: {fault}")
    return [verdict] if verdict else []


def short_name(path: str) -> str:
    """sigaction/16-1, however the runner spelled it. LTP's copy repeats the folder in the file's name."""
    path = re.sub(r"^.*?\bconformance/(?:interfaces/)?|^\./|\.(?:run-test|test|sh|c)$", "", path)
    folder, _, file = path.rpartition("/")
    file = re.sub(r"^\w+_(?=\d+-)", "", file)
    return f"{folder}/{file}" if folder else path


def _run_verdict(name: str, output: Output) -> Verdict | None:
    status = output.exit_status
    if output.ended == "crash":
        return Verdict(name, "crash", "the machine went down while it ran")
    if output.ended == "timeout":
        return Verdict(name, *_BY_WORD["HUNG"])
    if status is None:
        return None
    first_line = output.text.partition("\n")[0]
    if _BUILD_FAILURE.search(first_line):
        return Verdict(name, "broken", BUILD_FAILED)
    if first_line.endswith(": link: SKIP"):
        return Verdict(name, "pass", COMPILES)
    if status < 0 or 128 < status <= 192:
        return Verdict(name, "broken", f"killed by signal {abs(status) % 128}")
    if status not in _BY_STATUS:
        # Many old tests fail with `return -1`.
        return Verdict(name, "fail" if status == 255 else "broken", f"exit status {status}")
    verdict, note = _BY_WORD[_BY_STATUS[status]]
    last_words = _PREAMBLE.sub("", output.text.strip().rpartition("\n")[2].strip()[:300])[:120]
    if status and last_words:
        note = f"{note}: {last_words}" if note else last_words
    return Verdict(name, verdict, note)


def _read_log(output: Output) -> Iterator[Parsed]:
    verdicts = {}
    for line in output.text.split("\n"):
        if found := _RESULT.search(line):
            verdicts[short_name(found[1])] = _BY_WORD[found[2]]
        elif found := _BUILD_FAILURE.search(line):
            verdicts[short_name(found[1])] = ("broken", BUILD_FAILED)
    yield from (Verdict(name, *judged) for name, judged in verdicts.items())
    passed, tests = _totals(output.lines)
    if tests and passed <= tests:
        yield Metric("tests", tests, "tests", None)
        yield Metric("passed", passed, "tests")
    elif verdicts and not any(verdict == "pass" for verdict, _ in verdicts.values()):
        yield Finding(
            "partial-list",
            "The log names only tests that did not pass and has no totals, so it gives no pass rate.",
        )


def _totals(lines: Sequence[str]) -> tuple[int, int]:
    """The passes and all tests. The runner prints a block for each folder and no grand total."""
    summed = {found[1]: int(found[2]) for found in map(_SUMMED_COUNT.search, lines) if found}
    if len(summed) == 2:
        return summed["PASS"], summed["PASS"] + summed["FAIL"]
    counts: dict[str, list[int]] = {"PASS": [], "TOTAL": []}
    for found in filter(None, map(_BLOCK_COUNT.search, lines)):
        counts[found[1]].append(int(found[2]))
    blocks = list(zip(counts["PASS"], counts["TOTAL"]))
    return sum(passed for passed, _ in blocks), sum(total for _, total in blocks)
